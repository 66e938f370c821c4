"""An arc as Markdown: the GM's, with every secret roll, or one player's, with only what they know."""

from itertools import groupby

from guiser import Campaign
from guiser.campaign.reports import Reversed
from guiser.errors import Refusal
from guiser.wording.markdown import escape, markdown
from guiser.wording.people import notice_lines
from guiser.wording.reports import moment, report_page
from guiser.wording.status import status_page


def recap(campaign: Campaign, player: str | None = None, first: int = 1, last: int | None = None) -> str:
    """Of the log's entries from `first` to `last`."""
    latest = campaign.log(1)[0].number
    if not 1 <= first <= (last := latest if last is None else last) <= latest:
        raise Refusal(f"An arc runs from one entry of the log to a later one, within 1 to {latest}.")
    if player is not None:
        notices = [line for notice in campaign.heard(player, first, last) for line in notice_lines(notice)]
        parts = [f"# What {escape(campaign.view(player).player)} knows", markdown(notices) or "Nothing yet."]
    else:
        entries = [
            entry for entry in campaign.log(latest - first + 1) if entry.number <= last and entry.number >= first
        ]
        played = [entry for entry in entries if not entry.undone and not isinstance(entry.report, Reversed)]
        parts = [f"# {escape(campaign.path.stem)}", "The GM's recap. It holds every secret roll."]
        for clock, then in groupby(played, lambda entry: entry.clock):
            parts += [f"## {moment(clock)}", *(markdown(report_page(entry.report, whole=True)) for entry in then)]
        if last == latest:
            parts += ["## Where things stand", markdown(status_page(campaign.status()))]
    return "\n\n".join(parts) + "\n"
