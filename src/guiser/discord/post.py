"""What each person has yet to hear. Nothing counts as heard until it was delivered or fetched."""

from collections.abc import Iterator

from guiser import Campaign
from guiser.discord.messages import Message, messages
from guiser.wording.page import line
from guiser.wording.people import notice_lines
from guiser.wording.reports import report_page

LINKS = "discord"  # the door whose keys are users' ids, each held by a player
_MARKS = "discord-heard"
RECEIPTS = ("rolled", "asked")  # a player gets these in answer to their own button or command


def as_player(user: int) -> str:
    return f"player {user}"


def as_gm(user: int) -> str:
    return f"gm {user}"


class Post:
    """A mark is a notice's number for a player, and a log entry's for a GM. Marks outlive a restart."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign

    def mark(self, reader: str, number: int, *, replace: bool = True) -> None:
        self._campaign.doors.admit(_MARKS, {reader: f"{reader} {number}"}, replace=replace)

    def settle(self, reader: str, number: int) -> None:
        """A fetch and a delivery may cross, and the earlier must not undo the later."""
        if number > self.marked(reader):
            self.mark(reader, number)

    def marked(self, reader: str) -> int:
        marks = {holder: int(key.split()[-1]) for key, holder in self._campaign.doors.keys(_MARKS).items()}
        return marks.get(reader, 0)

    def for_player(self, user: int) -> Iterator[list[Message]]:
        """Each notice that they have yet to hear, if they are still linked."""
        if not (player := self._campaign.doors.keys(LINKS).get(str(user))):
            return
        reader, view = as_player(user), self._campaign.seat(player).view()
        heard = self.marked(reader)
        for notice in view.notices:
            if notice.number > heard and notice.kind not in RECEIPTS:
                # A retraction may have given them a roll back.
                offers = [one for one in view.offers if one.number == notice.offer or notice.kind == "retracted"]
                yield messages(notice_lines(notice), offers, (reader, notice.number))

    def for_gm(self, user: int) -> Iterator[list[Message]]:
        reader = as_gm(user)
        for entry in self._campaign.by_players(after=self.marked(reader)):
            answer = [line("/don says yes, and /decline says no.", "quiet")] if entry.command == "ask" else []
            yield messages(report_page(entry.report) + answer, settles=(reader, entry.number))
