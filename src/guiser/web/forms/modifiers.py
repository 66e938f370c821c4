"""Modifiers as the scene and the planner show them: a chip for each that the games know, and the rest as text."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from guiser.campaign.model.rulebooks import Game
from guiser.rules.info import Modifier, Phase
from guiser.rules.modifiers import USING, name_of
from guiser.wording.comma_lists import as_list


class Chips(Struct):
    offered: list[Modifier]
    chosen: dict[str, str]  # by name, each as it was typed
    others: str
    has_using: bool  # there is a chip for the stat that is rolled rather than the usual

    def chosen_but(self, names: Collection[str]) -> list[str]:
        return [typed for name, typed in self.chosen.items() if name not in names]


def as_chips(given: Sequence[str], games: Collection[Game], phase: Phase, *, using: bool = False) -> Chips:
    """Where two games have a modifier of the same name, it is described as the first has it."""
    offered: dict[str, Modifier] = {}
    for game in games:
        offered |= {name: modifier for name, modifier in game.modifiers(phase).items() if name not in offered}
    has_using = using and any(phase in game.info.using.at for game in games)

    chosen: dict[str, str] = {}
    others = []
    for typed in given:
        name = name_of(typed)
        has_value = bool(typed.partition("=")[2].strip())
        is_using = has_using and name == USING and has_value
        if name not in chosen and (is_using or _fits(offered.get(name), has_value)):
            chosen[name] = typed
        else:
            others.append(typed)
    return Chips(list(offered.values()), chosen, as_list(others), has_using)


def _fits(modifier: Modifier | None, has_value: bool) -> bool:
    """What its chip could not show stays as text, so that nothing that was typed is lost."""
    if not modifier:
        return False
    return (has_value or modifier.bare is not None) if modifier.range else not has_value
