"""The Cast page, its dialogs and their forms."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from guiser import Campaign
from guiser.campaign.model.rulebooks import Game
from guiser.campaign.queries.cast import Member, by_group
from guiser.errors import Refusal
from guiser.text import clean_name, fold, searchable
from guiser.web.forms.fields import Fields, edited, edited_entries, text, ticked, unticked
from guiser.web.forms.ids import Ids
from guiser.web.pages.frame import Frame
from guiser.web.pages.render import NOTHING_CHANGED, news, remark, render
from guiser.wording.comma_lists import split

MOST_LISTED = 200

_NUMBERED = re.compile(r"(.+) ([0-9]{1,9})")
MOST_GROUPS = 12  # offered as ticks; any other can be typed


def page(campaign: Campaign, links: dict[str, str], search: str = "") -> str:
    frame = Frame(campaign)
    everyone = frame.overview.cast
    found = [member for member in everyone if _answers_to(member, search)]
    return frame.around(
        "cast",
        listed=found[:MOST_LISTED],
        found=len(found),
        q=search,
        blank=sheet([], frame.overview.games, by_group(everyone)),
        personas=campaign.personas(),
        links=links,
        talk=campaign.word(),
    )


def _answers_to(member: Member, search: str) -> bool:
    return searchable(search) in searchable(" ".join([member.name, member.player or "", *member.groups, *member.tags]))


def dialog(campaign: Campaign, name: str) -> str:
    """For a character or a group."""
    members = campaign.cast(name)
    overview = campaign.overview()
    everyone = overview.cast
    games = overview.games
    groups = by_group(everyone)
    ids = Ids(overview.named)
    group = next((group for group in groups if fold(group) == fold(name)), None)
    if group is None:
        return render("character.html", name=members[0].name, sheet=sheet(members, games, groups), ids=ids)
    return render(
        "group.html",
        name=group,
        sheet=sheet(members, games, ()),
        members=members,
        series=_usual_name(members),
        outsiders=[member.name for member in everyone if group not in member.groups],
        most=MOST_LISTED,
        ids=ids,
    )


def player_dialog(campaign: Campaign, name: str) -> str:
    player = campaign.view(name).player
    characters = [member.name for member in campaign.cast() if member.player == player]
    return render("player_dialog.html", name=player, characters=characters, ids=Ids(campaign.names()))


def _usual_name(members: list[Member]) -> str:
    """`Guard`, for a group of Guard 1, Guard 2 and their captain."""
    numbered = filter(None, (_NUMBERED.fullmatch(member.name) for member in members))
    names = Counter(match[1] for match in numbered)
    return max(names, key=names.__getitem__, default="")


# What the forms for a character, or for all of a group at once, show


class StatField(Struct, frozen=True):
    name: str
    about: str
    value: int | None  # if they all have the same
    varies: bool


class Checkbox(Struct, frozen=True):
    name: str
    about: str
    holders: int
    all_hold: bool


class SheetForm(Struct, frozen=True):
    stats: list[StatField]
    traits: list[Checkbox]
    groups: list[Checkbox]
    player: str  # if they all have the same
    players_vary: bool


def sheet(members: Sequence[Member], games: Sequence[Game], groups: Iterable[str]) -> SheetForm:
    """All that the games in play ask for, and whatever else they have. With no members it is blank."""
    stats: dict[str, str] = {}
    traits: dict[str, str] = {}
    for info in (game.info for game in games):
        for stat in info.stats:
            stats.setdefault(stat.name, stat.about)
        for trait in info.traits:
            traits.setdefault(trait.name, trait.about)
        for tag in info.tags:
            traits.setdefault(tag, "")
    for member in members:
        stats |= {name: "" for name in member.stats if name not in stats}

    offered = dict.fromkeys(list(groups)[:MOST_GROUPS], "")
    players = {member.player or "" for member in members}
    return SheetForm(
        stats=[_stat_field(name, about, members) for name, about in stats.items()],
        traits=_ticks(traits, [member.tags for member in members]),
        groups=_ticks(offered, [member.groups for member in members]),
        player=next(iter(players)) if len(players) == 1 else "",
        players_vary=len(players) > 1,
    )


def _stat_field(name: str, about: str, members: Sequence[Member]) -> StatField:
    values = {member.stats.get(name) for member in members}
    shared = next(iter(values)) if len(values) == 1 else None
    return StatField(name, about, shared, varies=len(values) > 1)


def _ticks(offered: dict[str, str], holdings: list[tuple[str, ...]]) -> list[Checkbox]:
    holders = Counter(name for held in holdings for name in held)
    return [
        Checkbox(name, offered.get(name, ""), holders[name], all_hold=0 < holders[name] == len(holdings))
        for name in dict.fromkeys([*offered, *holders])
    ]


# Forms


def add(campaign: Campaign, fields: Fields) -> dict[str, object]:
    added = campaign.add(
        **_naming(campaign, fields),
        stats=edited_entries(fields, "stats") | _other_stat(fields),
        player=text(fields, "player") or None,
        tags=_added(fields, "tags"),
        groups=_added(fields, "groups"),
        new_skill=bool(text(fields, "new_skill")),
    )
    return news(added)


def save(campaign: Campaign, fields: Fields) -> dict[str, object]:
    """Whatever was edited, as one entry. A stat that was emptied is taken away."""
    stats = {stat: value or None for stat, value in edited_entries(fields, "stats").items()}
    changes: dict[str, Any] = {
        "new_name": edited(fields, "new_name"),
        "player": edited(fields, "player"),
        "stats": stats | _other_stat(fields) or None,
        "tags": _added(fields, "tags") or None,
        "groups": _added(fields, "groups") or None,
        "untag": unticked(fields, "tags") or None,
        "ungroup": unticked(fields, "groups") or None,
    }
    given = {name: change for name, change in changes.items() if change is not None}
    if not given:
        return remark(NOTHING_CHANGED)
    return news(campaign.set(text(fields, "name"), **given, new_skill=bool(text(fields, "new_skill"))))


def save_player(campaign: Campaign, fields: Fields) -> dict[str, object]:
    new_name = edited(fields, "new_name")
    if new_name is None:
        return remark(NOTHING_CHANGED)
    return news(campaign.rename(text(fields, "name"), new_name, player=True))


def reinforce(campaign: Campaign, fields: Fields) -> dict[str, object]:
    """New members for a group, like the last of that name, or else with what all of the group have in common."""
    group = text(fields, "group")
    members = campaign.cast(group)
    namesakes = [member for member in members if _number_in(member.name, text(fields, "name"))]
    like = sheet(namesakes[-1:] or members, (), ())
    added = campaign.add(
        **_naming(campaign, fields),
        stats={stat.name: stat.value for stat in like.stats if stat.value is not None},
        tags=[trait.name for trait in like.traits if trait.all_hold],
        groups=[group],
    )
    return news(added)


def join(campaign: Campaign, fields: Fields) -> dict[str, object]:
    name = text(fields, "name")
    if not name:
        raise Refusal("Choose who joins them.", "name")
    return news(campaign.set(name, groups=text(fields, "group")))


def add_line(campaign: Campaign, fields: Fields) -> dict[str, object]:
    name = text(fields, "name")
    listener = text(fields, "reports_to")
    if not name:
        raise Refusal("Choose who reports.", "name")
    if not listener:
        raise Refusal("Choose whom they report to.", "reports_to")
    return news(campaign.set(name, reports_to=listener, after=text(fields, "after") or None))


def _naming(campaign: Campaign, fields: Fields) -> dict[str, Any]:
    """One captain is Captain. Several are numbered, and so is one more of those who are numbered already."""
    name = clean_name(text(fields, "name"))
    typed = text(fields, "count")
    if not typed:
        return {"name": name}
    if not re.fullmatch("[1-9][0-9]{0,8}", typed):
        raise Refusal("How many? Type a whole number, 1 or more.", "count")
    count = int(typed)
    last = max((_number_in(member.name, name) for member in campaign.cast()), default=0)
    if last:
        return {"name": name, "count": count, "first": last + 1}
    return {"name": name, "count": count if count > 1 else None}


def _number_in(name: str, series: str) -> int:
    """4 for Guard 4 among the guards, and 0 for anyone else."""
    match = _NUMBERED.fullmatch(name)
    return int(match[2]) if match and fold(match[1]) == fold(series) else 0


def _other_stat(fields: Fields) -> dict[str, str]:
    name = text(fields, "other_stat")
    value = text(fields, "other_value")
    if name and not value:
        raise Refusal("Give that stat a number.", "other_value")
    if value and not name:
        raise Refusal("Say which stat that number is for.", "other_stat")
    return {name: value} if name else {}


def _added(fields: Fields, name: str) -> list[str]:
    """Those newly ticked, and those typed with commas between."""
    return [*ticked(fields, name), *split(text(fields, f"{name},"))]


FORMS = {
    "add_to_cast": add,
    "save_sheet": save,
    "save_player": save_player,
    "reinforce": reinforce,
    "join": join,
    "add_line": add_line,
}
