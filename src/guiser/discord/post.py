"""What each person has yet to hear. Nothing counts as heard until it was delivered or fetched."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from guiser import Campaign
from guiser.campaign.dispatch import declared_for, is_press
from guiser.campaign.queries.players import Pending
from guiser.campaign.reports import Entry
from guiser.discord.buttons import drafted_by, reply_buttons, with_offers
from guiser.discord.messages import ChatMessage, followed_by, hints_page, messages
from guiser.errors import Refusal
from guiser.text import fold
from guiser.wording.page import Page, line
from guiser.wording.players import notice_lines
from guiser.wording.reports import report_page

LINKS = "discord"  # the door whose keys are users' ids, each held by a player
_MARKS = "discord-heard"
RECEIPTS = ("rolled", "asked")  # a player gets these in answer to their own button or command


def as_player(user: int) -> str:
    return f"player {user}"


def as_gm(user: int) -> str:
    return f"gm {user}"


def name_of(campaign: Campaign, player: int) -> str:
    return campaign.seat(player).view(last=0).player


class Failure(Struct, frozen=True):
    """A private message that did not reach a player."""

    user: int
    player: int
    notices: int  # how many they had by then, which tells this failure from the next
    refusal: str | None  # why Discord would not take it, around the player's `{name}`; None if it was lost on the way

    def warning(self, name: str) -> str:
        if self.refusal:
            return f"Not delivered: {self.refusal.format(name=name)}"
        return f"Not delivered yet: a private message to {name} failed. Tell them to use /view."

    def mark_for(self, gm: int) -> str:
        return _told_of(gm, self.user, refused=bool(self.refusal))


def _told_of(gm: int, user: int, *, refused: bool) -> str:
    return f"{as_gm(gm)} told of {'refusal' if refused else 'loss'} for {as_player(user)}"


class Post:
    """Each reader has a mark for the last thing that they heard: a notice's number, or for a GM a log entry's.

    Marks are stored in the campaign, so they outlive a restart.
    """

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self.failures: dict[int, Failure] = {}  # by user; a restart tries each again, and so finds them again

    def mark(self, reader: str, number: int, *, replace: bool = True) -> None:
        self._campaign.doors.admit(_MARKS, {reader: f"{reader} {number}"}, replace=replace, players=False)

    def start(self, user: int, heard: int, gms: Iterable[int]) -> None:
        """Reset the marks of a user who is being linked, since the old ones may count another player's notices."""
        self.mark(as_player(user), heard)
        for gm in gms:
            self.mark(_told_of(gm, user, refused=True), 0)
            self.mark(_told_of(gm, user, refused=False), 0)

    def settle(self, reader: str, number: int) -> None:
        """Move a mark forward only, since a fetch and a delivery may cross."""
        if number > self.marked(reader):
            self.mark(reader, number)

    def marked(self, reader: str) -> int:
        marks = {fold(holder): int(key.split()[-1]) for key, holder in self._campaign.doors.keys(_MARKS).items()}
        return marks.get(fold(reader), 0)

    def for_player(self, user: int) -> Iterator[list[ChatMessage]]:
        """Each notice that they have yet to hear, if they are still linked."""
        player = self._campaign.doors.players(LINKS).get(str(user))
        if not player:
            return
        reader = as_player(user)
        view = self._campaign.seat(player).view()
        heard = self.marked(reader)
        for notice in view.notices:
            if notice.number > heard and notice.kind not in RECEIPTS:
                # A retraction may have given them a roll back.
                offers = [offer for offer in view.offers if offer.number == notice.offer or notice.kind == "retracted"]
                yield with_offers(self._campaign, player, notice_lines(notice), offers, {reader: notice.number})

    def for_gm(self, user: int) -> Iterator[list[ChatMessage]]:
        """The failures and alerts that they have not been told of, and what players did."""
        untold = [failure for failure in self.undelivered() if failure.notices > self.marked(failure.mark_for(user))]
        if untold:
            yield self._warnings(user, untold)
        for alert in self._campaign.alerts():
            sources = " ".join(hint.arguments["file"] for hint in alert.hints)
            reader = f"{as_gm(user)} told of {sources}"
            if not self.marked(reader):
                yield messages([line(alert.message, "strong"), *hints_page(alert.hints, None)], settles={reader: 1})
        for entry in self.by_players(user):
            replies = reply_buttons(self._campaign, self._waiting_on(entry))
            page = report_page(entry.report) + ([] if replies else _how_to_reply(entry))
            yield messages(page, replies, {as_gm(user): entry.number})

    def with_warnings(self, gm: int, said: list[ChatMessage]) -> list[ChatMessage]:
        """An answer, and whom private messages are failing to reach."""
        try:
            failures = self.undelivered()
            return followed_by(said, self._warnings(gm, failures)) if failures else said
        except Refusal:  # the file is busy. The answer must not be lost, and the warnings come by post.
            return said

    def _warnings(self, gm: int, failures: list[Failure]) -> list[ChatMessage]:
        told = {failure.mark_for(gm): failure.notices for failure in failures}
        warnings = [failure.warning(name_of(self._campaign, failure.player)) for failure in failures]
        return messages([line(warning, "strong") for warning in warnings], settles=told)

    def undelivered(self) -> list[Failure]:
        """The failures that still matter: the player is still linked, and has not fetched the message."""
        links = self._campaign.doors.players(LINKS)
        return [
            failure
            for user, failure in self.failures.copy().items()
            if links.get(str(user)) == failure.player and any(self.for_player(user))
        ]

    def by_players(self, gm: int) -> list[Entry]:
        """The rolls and requests that this GM has yet to hear of."""
        return self._campaign.by_players(after=self.marked(as_gm(gm)))

    def _waiting_on(self, entry: Entry) -> Pending:
        """The wish that it made, or the clues that it drafted, if they still wait."""
        if is_press(entry):
            return drafted_by(self._campaign, entry.report)
        asked = [fold(entry.inputs.get(name, "")) for name in ("character", "whom")]
        wishes = self._campaign.pending().studies
        return Pending([], [], studies=[wish for wish in wishes if [fold(wish.character), fold(wish.whom)] == asked])


def _how_to_reply(entry: Entry) -> Page:
    declared = declared_for(entry)
    if not (declared and declared.answers):
        return []
    yes, no = declared.answers
    return [line(f"/{yes} says yes, and /{no} says no.", "quiet")]
