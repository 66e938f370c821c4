"""A d100 with bonus or penalty dice."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import product

from guiser.dice import Die, Faces


class Percentile(Die, frozen=True):
    """The d100 is typed first, then each extra tens die."""

    extra: int  # bonus dice above 0, and penalty dice below

    def read(self, faces: Faces) -> int:
        [roll] = faces.take(100)
        return self._choose(roll, *faces.take(10, abs(self.extra), tens=True))

    @cache  # noqa: B019 (there are only five such dice)
    def table(self) -> Mapping[int, float]:
        ways = Counter(self._choose(*dice) for dice in product(range(1, 101), *[range(0, 100, 10)] * abs(self.extra)))
        return {value: count / ways.total() for value, count in sorted(ways.items())}

    def _choose(self, roll: int, *tens: int) -> int:
        results = [roll, *((ten + roll % 10) or 100 for ten in tens)]  # 00 with 0 is 100
        return min(results) if self.extra > 0 else max(results)
