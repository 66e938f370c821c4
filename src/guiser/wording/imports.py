"""What an import brought, with the working of each number that it derived."""

from guiser.campaign.reports import Arrival, Imported
from guiser.wording.page import Line, Page, line, say
from guiser.wording.sums import working

MOST_SHOWN = 40


def imported_page(imported: Imported, *, whole: bool) -> Page:
    page: Page = []
    for one in imported.arrivals if whole else imported.arrivals[:MOST_SHOWN]:
        name = [*say(who(one), "strong"), *say(f" ({change(one)})", "quiet")]
        if one.working:
            page += [Line(name, 1), *(line(text, indent=2) for text in numbers(one))]
        else:
            page.append(Line([*name, *say("".join(f": {text}" for text in numbers(one)))], 1))
    if not whole and (rest := len(imported.arrivals) - MOST_SHOWN) > 0:
        where = f"log {imported.number} shows" if imported.number else "--json gives"
        page.append(line(f"and {rest:,} more; {where} them all", "quiet", 1))
    return page + [line(f"! Ignored {text}.", "note") for text in imported.ignored]


def who(arrival: Arrival) -> str:
    return arrival.name if arrival.count is None else f"{arrival.name} 1 to {arrival.count}"


def change(arrival: Arrival) -> str:
    return "new" if not arrival.updated else f"{arrival.added} new" if arrival.added else "updated"


def numbers(arrival: Arrival) -> list[str]:
    said = {stat: f"{stat} {value}" for stat, value in arrival.stats.items()}
    said |= {stat: f"{said[stat]} (was {old})" for stat, old in arrival.was.items()}
    if arrival.working:
        return [f"{text}: {working(arrival.working[stat])}" for stat, text in said.items()]
    return [", ".join(said.values())] if said else []
