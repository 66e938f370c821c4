"""What a game is: everything that a system's author needs is importable from here."""

from guiser.rules.beliefs import Belief
from guiser.rules.check import Check, Judge, Result, Side, Verdict
from guiser.rules.info import Info, read_info
from guiser.rules.modifiers import Happening, Mod, Mods, Term, named, stack, total
from guiser.rules.system import Account, Attempt, Condition, Details, Donning, FollowUp, Scene, Sheet, System

__all__ = [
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
    "Mod",
    "Mods",
    "Result",
    "Scene",
    "Sheet",
    "Side",
    "System",
    "Term",
    "Verdict",
    "named",
    "read_info",
    "stack",
    "total",
]
