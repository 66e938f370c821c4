"""Names are for people. Nothing depends on one, so renaming changes nothing else."""

from collections.abc import Iterable, Iterator

from guiser.store.facts import Facts
from guiser.store.identities import Identities, Kind
from guiser.text import by_key, fold, matches

_FIRST_SUPPOSED = 10**12


class NameRegister:
    def __init__(self, facts: Facts, identities: Identities, entry: int) -> None:
        self._facts = facts
        self._unnoted = facts.unnoted()
        self._identities = identities
        self._entry = entry
        self._names: dict[int, str] = {}
        self._of_kind: dict[Kind, dict[int, str]] = {}
        self._folded: dict[Kind, dict[str, list[int]]] = {}
        self._supposed: dict[int, Kind] | None = None

    def only_suppose(self) -> None:
        """For a question: from now on, what is coined is known to this view alone, by an id that nothing has."""
        self._supposed = self._supposed or {}

    def of(self, identity: int) -> str:
        if identity not in self._names:
            self._names[identity] = self._unnoted.peek(("name", identity), str) or self._identities.get(identity)[1]
        return self._names[identity]

    def joined(self, identities: Iterable[int]) -> str:
        """As a list of wearers is typed."""
        return ", ".join(map(self.of, identities))

    def kind(self, identity: int) -> Kind:
        return (self._supposed or {}).get(identity) or self._identities.get(identity)[0]

    def every(self, kind: Kind) -> dict[int, str]:
        """All that there have ever been, oldest first."""
        if kind not in self._of_kind:
            renamed = {int(identity): name for (identity,), name in self._unnoted.peek_all(("name",), str)}
            first = self._identities.of_kind(kind)
            self._of_kind[kind] = {identity: renamed.get(identity, name) for identity, name in first.items()}
            self._names |= self._of_kind[kind]
        return self._of_kind[kind]

    def renamings(self) -> Iterator[tuple[int, str, str]]:
        """Each name that was given up: the entry that changed it, the name, and what they are called today."""
        for (identity,), today in self._unnoted.peek_all(("name",), str):
            _, before = self._identities.get(int(identity))
            for entry, name in self._unnoted.peek_since(("name", identity), 0, str):
                yield entry, before, today
                before = name

    def called(self, kind: Kind, name: str) -> list[int]:
        """All that are or were last called so: any spelled just so first, and otherwise the newest first."""
        if kind not in self._folded:
            self._folded[kind] = by_key((fold(spelled), identity) for identity, spelled in self.every(kind).items())
        alike = self._folded[kind].get(fold(name), ())
        return matches(name, {identity: self.of(identity) for identity in alike}) if alike else []

    def coin(self, kind: Kind, name: str, *, findable: bool = True) -> int:
        if self._supposed is None:
            identity = self._identities.coin(kind, name, self._entry)
        else:
            self.every(kind)  # read now, since the file will not list this one
            identity = _FIRST_SUPPOSED + len(self._supposed)
            self._supposed[identity] = kind
        if findable:
            self._note(kind, identity, name)
        else:
            self._names[identity] = name
        return identity

    def credit(self, entry: int) -> None:
        """What this view has coined belongs to that entry instead."""
        self._identities.credit(self._entry, entry)

    def rename(self, identity: int, name: str) -> None:
        self._facts.put(("name", identity), name)
        self._note(self.kind(identity), identity, name)

    def _note(self, kind: Kind, identity: int, name: str) -> None:
        self._names[identity] = name
        if kind in self._of_kind:
            self._of_kind[kind][identity] = name
        if kind in self._folded:
            self._folded[kind].setdefault(fold(name), []).append(identity)


class NamedFacts:
    """The base of a class whose facts are about things with names."""

    def __init__(self, facts: Facts, names: NameRegister) -> None:
        self._facts = facts
        self._names = names
