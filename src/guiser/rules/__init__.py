"""What a game is: everything that a system's author needs is importable from here."""

from guiser.rules.beliefs import Belief
from guiser.rules.check import Check, Judge, Result, Side, Stance, Verdict
from guiser.rules.info import Info, Role, read_info
from guiser.rules.modifiers import PUSHED, Happening, Mod, Mods, Term, mark, named, stack, total
from guiser.rules.sides import Rolled, advantage, fixed, roll_side, rolled_later, rolling, traits, used, without_a_roll
from guiser.rules.system import (
    STRANGER,
    Account,
    Attempt,
    Condition,
    Details,
    Donning,
    FollowUp,
    Lie,
    Scene,
    Sheet,
    System,
)

__all__ = [
    "PUSHED",
    "STRANGER",
    "Account",
    "Attempt",
    "Belief",
    "Check",
    "Condition",
    "Details",
    "Donning",
    "FollowUp",
    "Happening",
    "Info",
    "Judge",
    "Lie",
    "Mod",
    "Mods",
    "Result",
    "Role",
    "Rolled",
    "Scene",
    "Sheet",
    "Side",
    "Stance",
    "System",
    "Term",
    "Verdict",
    "advantage",
    "fixed",
    "mark",
    "named",
    "read_info",
    "roll_side",
    "rolled_later",
    "rolling",
    "stack",
    "total",
    "traits",
    "used",
    "without_a_roll",
]
