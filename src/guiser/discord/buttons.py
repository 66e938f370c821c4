"""Buttons that outlive a restart: a player's Roll, and the GM's replies to a drafted clue or a wish to study someone.

Discord shows a button for ever. So its id is a digest of what it would do, in which campaign and to whom. It works
through a rename, and does nothing once the matter has changed.
"""

import hmac
import secrets
from hashlib import sha256
from typing import Any

from msgspec import Struct, json

from guiser import Campaign
from guiser.campaign.commands.study import decline_study, decoy, study
from guiser.campaign.commands.tell import dismiss, tell
from guiser.campaign.declarations import Command
from guiser.campaign.queries.players import Pending
from guiser.campaign.reports import Report
from guiser.discord.messages import ChatButton, ChatMessage, messages
from guiser.errors import Refusal
from guiser.player import Offer
from guiser.wording.page import Page, line
from guiser.wording.phrases import shortened

# How each kind of button's id begins.
PRESS = "press:"
ANSWER = "answer:"
EDIT = "edit:"

LONGEST_NAME = 30  # so that a label with two stays within Discord's 80 characters
MOST_FITTING = 3
_DOOR = "discord-rolls"


class Action(Struct, frozen=True):
    """A command that one of the GM's buttons carries out."""

    declared: Command[..., Any]
    arguments: dict[str, Any]
    latest: int | None = None  # the log's last entry when ids were turned into the names in `arguments`
    shown: Report | None = None  # its preview, if it had one
    ids: dict[str, int | list[int]] = {}  # of whom some of the arguments name

    def renamed(self, campaign: Campaign) -> dict[str, Any]:
        """Its arguments with today's names, since an old name may have passed to someone else."""
        named = campaign.names()
        names = named.cast | named.personas | named.players
        try:
            now = {
                key: names[who] if isinstance(who, int) else [names[one] for one in who]
                for key, who in self.ids.items()
            }
        except KeyError:
            raise Refusal("That button is about someone who has been removed. Run the command again.") from None
        return self.arguments | now


def with_offers(
    campaign: Campaign, player: int, page: Page, offers: list[Offer], settles: dict[str, int] | None
) -> list[ChatMessage]:
    """A page for a player, with a button for each blind roll and a word on how to answer each open one."""
    tips = [line(f"Give your total for roll {offer.number} with /total.", "note") for offer in offers if offer.die]
    return messages([*page, *tips], roll_buttons(campaign, player, offers), settles)


def roll_buttons(campaign: Campaign, player: int, offers: list[Offer]) -> dict[ChatButton, Offer]:
    blind = [offer for offer in offers if not offer.die]
    buttons = {}
    for offer in blind:
        seal = hmac.digest(_token(campaign, player), json.encode([_place(campaign), offer]), "sha256")[:16]
        buttons[ChatButton(PRESS + seal.hex(), "Roll" if len(blind) == 1 else f"Roll {offer.number}")] = offer
    return buttons


def _token(campaign: Campaign, player: int) -> bytes:
    """A key follows its player through a rename. A namesake gets another, and so does a restored campaign."""
    if player not in campaign.doors.players(_DOOR).values():
        campaign.doors.admit(_DOOR, {player: secrets.token_urlsafe(24)}, replace=False)
    for token, holder in campaign.doors.players(_DOOR).items():
        if holder == player:
            return token.encode()
    raise Refusal("The table has just changed. Use /view again.")


def _place(campaign: Campaign) -> str:
    """A copy of the file has the same ids and keys, but is another campaign."""
    return ascii(str(campaign.path.resolve()))


def reply_buttons(campaign: Campaign, pending: Pending) -> dict[ChatButton, Action]:
    if not (pending.clues or pending.studies):
        return {}
    named = campaign.names()
    players = by_name(named.players)
    cast = by_name(named.cast)
    buttons = {}

    def add(label: str, declared: Command[..., Any], about: object, prefix: str = ANSWER, **arguments: str) -> None:
        digest = sha256(json.encode([_place(campaign), declared.name, about])).hexdigest()[:32]
        buttons[ChatButton(prefix + digest, label)] = Action(declared, arguments)

    for clue in pending.clues:
        about = (players.get(clue.player), cast.get(clue.wearer), clue.text)
        which = f"{_short(clue.player)}'s clue on {_short(clue.wearer)}"
        for prefix, verb in ((ANSWER, "Send"), (EDIT, "Edit")):
            add(f"{verb} {which}", tell, about, prefix, player=clue.player, text=clue.text, clue=clue.wearer)
        add(f"Dismiss {which}", dismiss, about, player=clue.player, wearer=clue.wearer)
    for wish in pending.studies:
        about = (players.get(wish.player), cast.get(wish.character), wish.whom)
        who = _short(wish.character)
        for whom in wish.fitting[:MOST_FITTING]:
            add(f"{who} studies {_short(whom)}", study, (*about, cast.get(whom)), character=wish.character, whom=whom)
        add(f"Nothing for {who} to find", decoy, about, name=wish.character)
        add(f"Say no to {who}", decline_study, about, character=wish.character)
    return buttons


def by_name(names: dict[int, str]) -> dict[str, int]:
    return {name: who for who, name in names.items()}


def _short(name: str) -> str:
    return shortened(name, LONGEST_NAME)


def reply_to(campaign: Campaign, pressed: str) -> Action:
    for button, action in reply_buttons(campaign, campaign.pending()).items():
        if button.id == pressed:
            return action
    raise Refusal("That has been answered, or has changed. Use /status to see what is waiting.")


def drafted_by(campaign: Campaign, report: Report) -> Pending:
    """The clues that this report speaks of, and that still wait."""
    drafted = {(hint.arguments.get("player"), hint.arguments.get("clue")) for hint in report.hints}
    clues = campaign.pending().clues if drafted else []
    return Pending([], [], [clue for clue in clues if (clue.player, clue.wearer) in drafted])
