"""Disguise for tabletop role-playing games: secret rolls, who believes what, exact odds."""

from guiser.campaign.api import Campaign
from guiser.errors import BadDice, BadFile, MissingStat, NeedDice, Refusal
from guiser.rules import Belief

__all__ = ["BadDice", "BadFile", "Belief", "Campaign", "MissingStat", "NeedDice", "Refusal"]
