"""Adding, changing and removing characters, and who knows whom."""

from collections.abc import Mapping

from msgspec.structs import replace

from guiser import limits
from guiser.campaign import disclosure
from guiser.campaign.cast import Character
from guiser.campaign.personas import near_miss, rename_persona
from guiser.campaign.reports import Done
from guiser.campaign.state import State
from guiser.campaign.stats import Stats, check_new_skill, find_stat, read_stat
from guiser.errors import Refusal, blame
from guiser.rules.info import FAMILIARITY
from guiser.text import Names, choose, clean_name, each, fold, listed, quote, slug

FORGET = "forget"


def add(
    state: State,
    name: str,
    stats: Stats | None = None,
    *,
    player: str | None = None,
    tags: Names = (),
    groups: Names = (),
    count: int | None = None,
    new_skill: bool = False,
) -> Done:
    """Add a character, or `count` of them numbered from 1.

    `new_skill` accepts a stat that no game lists even when it looks like a slip for one that is.
    """
    notes: list[str] = []
    numbers = _read_stats(state, stats or {}, notes, new_skill=new_skill)
    names = numbered(state, name, count)
    for one in names:
        refuse_taken(state, one)
        enlist(state, None, amend(state, newcomer(state, one), numbers, player=player, tags=tags, groups=groups))
    who = names[0] if len(names) == 1 else f"{names[0]} to {names[-1]}"
    return Done(summary=f"Added {who}{_described(state.cast.one(names[0]))}.", notes=notes)


def set_(
    state: State,
    name: str,
    stats: Mapping[str, int | str | None] | None = None,
    *,
    player: str | None = None,
    tags: Names = (),
    groups: Names = (),
    untag: Names = (),
    ungroup: Names = (),
    new_skill: bool = False,
) -> Done:
    """Change a character, or each member of a group. No recorded roll or belief changes.

    A stat of None is removed, and a `player` of "" makes the character the GM's.
    """
    members, stats = state.cast.some(name), stats or {}
    if not (stats or player is not None or tags or groups or untag or ungroup):
        raise Refusal("Say what to change: a stat such as STAT=N, a player, a tag or a group.")
    notes: list[str] = []
    given = {stat: value for stat, value in stats.items() if value is not None}
    numbers = _read_stats(state, given, notes, new_skill=new_skill)
    no_stats = _held("stat", [stat for stat in stats if stat not in given], members)
    no_tags, no_groups = _held("tag", untag, members), _held("group", ungroup, members)
    for before in members:
        kept = replace(
            before,
            stats={stat: value for stat, value in before.stats.items() if stat not in no_stats},
            tags=tuple(tag for tag in before.tags if tag not in no_tags),
            groups=tuple(group for group in before.groups if group not in no_groups),
        )
        after = amend(state, kept, numbers, player=player, tags=tags, groups=groups)
        enlist(state, before, after)
    changed = ", ".join(f"{stat} {value}" for stat, value in numbers.items())
    what = _described(after) if len(members) == 1 else changed and f": {changed}"
    return Done(summary=f"Changed {listed(one.name for one in members)}{what}.", notes=notes)


def rename(state: State, name: str, new_name: str) -> Done:
    """Rename a character or a group. Whoever impersonates that character follows."""
    new_name = clean_name(new_name)
    if fold(new_name) != fold(name):
        with blame("new_name"):
            refuse_taken(state, new_name)
    if group := state.cast.group(name):
        for member in state.cast.some(group):
            state.cast.put(replace(member, groups=tuple(new_name if g == group else g for g in member.groups)))
        return Done(summary=f"Renamed the group {group} to {new_name}.")
    before = state.cast.one(name)
    state.cast.put(after := replace(before, name=new_name))
    rename_persona(state, before.name, new_name)
    disclosure.renamed(state, before, after)
    return Done(summary=f"Renamed {before.name} to {new_name}.")


def remove(state: State, name: str) -> Done:
    """Take a character, or each member of a group, out of the cast. Their history stays in the log."""
    members = state.cast.some(name)
    for member in members:
        disclosure.handed_over(state, member, None)
        state.settle_ask(member)
        state.cast.drop(member)
    return Done(summary=f"Removed {listed(one.name for one in members)}.")


def knows(state: State, observer: str, whom: str, level: str) -> Done:
    """Record how well an observer knows a character or a persona, worn yet or not.

    `level` is stranger, passing, familiar, close or intimate; `forget` clears the record.
    """
    level = choose("level of familiarity", level, (*FAMILIARITY, FORGET))
    observers, in_cast = state.cast.some(observer), state.cast.find(whom) or state.cast.group(whom)
    names = [one.name for one in state.cast.some(whom)] if in_cast else [clean_name(whom, "persona")]
    if len(observers) * len(names) > limits.CHECKS:
        raise Refusal(f"That is more than {limits.CHECKS:,} pairs at once. Name smaller groups.")
    notes = []
    if not in_cast:
        notes = near_miss(state, names[0])
        state.note_persona(None, names[0])
    info = state.books.get().info
    if "persona" not in info.knows and not in_cast:
        notes.append(f"In {info.title}, knowing a persona has no number.")
    elif info.knows == ("persona",) and in_cast:
        notes.append(f"In {info.title} this counts when someone is disguised as {listed(names, 'or')}.")
    for one in observers:
        for name in names:
            state.facts.put(("knows", fold(name), one.id), None if level == FORGET else level)
    who, verb = listed(one.name for one in observers), "knows" if len(observers) == 1 else "know"
    what = listed(names) if in_cast else f"the persona {quote(names[0])}"
    return Done(summary=f"{who} {verb} {what}: {'not recorded' if level == FORGET else level}.", notes=notes)


def numbered(state: State, name: str, count: int | None) -> list[str]:
    if count is not None and count < 1:
        raise Refusal(f"The count must be 1 or more, not {count}.", "count")
    if len(state.cast.by_id) + (count or 1) > limits.CAST:
        room = limits.CAST - len(state.cast.by_id)
        raise Refusal(f"A campaign's limit is {limits.CAST:,} characters: there is room for {room:,} more.", "count")
    name = clean_name(name)
    return [name] if count is None else [clean_name(f"{name} {n}") for n in range(1, count + 1)]


def enlist(state: State, before: Character | None, after: Character) -> None:
    state.cast.put(after)
    if after.player != (before and before.player):
        disclosure.handed_over(state, before, after)
        state.settle_ask(after)


def newcomer(state: State, name: str) -> Character:
    if len(state.cast.by_id) >= limits.CAST:
        raise Refusal(f"A campaign's limit is {limits.CAST:,} characters, and {name} would be past it. Remove some.")
    return Character(name, id=state.entry * limits.CAST + len(state.cast.by_id))


@blame("name")
def refuse_taken(state: State, name: str) -> None:
    if taken := state.cast.find(name):
        raise Refusal(f"{taken.name} already exists. Use another name, or change them with set.")
    if group := state.cast.group(name):
        raise Refusal(f"A group called {group} already exists. Use another name.")


def amend(
    state: State, character: Character, stats: dict[str, int], *, player: str | None, tags: Names, groups: Names
) -> Character:
    """The character with these added to what they have."""
    joined = {fold(group): group for group in character.groups}
    for group in (clean_name(group, "group") for group in each(groups)):
        if state.cast.find(group) or fold(group) == fold(character.name):
            raise Refusal(f"{quote(group)} is a character's name. Call the group something else.", "groups")
        joined.setdefault(fold(group), state.cast.group(group) or group)
    tagged = dict.fromkeys([*character.tags, *(slug(clean_name(tag, "tag")) for tag in each(tags))])
    if max(len(joined), len(tagged), len(character.stats | stats)) > limits.TRAITS:
        raise Refusal(f"A character has at most {limits.TRAITS} stats, and as many tags and groups.")
    if player is not None:
        character = replace(character, player=state.cast.player(clean_name(player, "player")) if player else None)
    return replace(character, stats=character.stats | stats, tags=tuple(tagged), groups=tuple(joined.values()))


def _read_stats(state: State, stats: Stats, notes: list[str], *, new_skill: bool) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for name, value in stats.items():
        stat = find_stat(name, state.books.everything())
        if not stat and not any(slug(name) in one.stats for one in state.cast.by_id.values()):
            check_new_skill(name, state.books.at_hand(), insist=new_skill)
            notes.append(f"{slug(name)} is new to this campaign; it is kept as a skill for follow-ups.")
        if slug(name) in numbers:
            raise Refusal(f"{slug(name)} is given twice. Give it once.")
        numbers[slug(name)] = read_stat(slug(name), value, stat)
    return numbers


def _held(what: str, typed: Names, members: list[Character]) -> set[str]:
    """The stats, tags or groups to take away, each of which someone must have."""
    held = {slug(trait): trait for one in members for trait in getattr(one, f"{what}s")}
    for trait in each(typed):
        if slug(trait) not in held:
            raise Refusal(f"There is no {what} {quote(trait)} to take away. They have: {listed(held) or 'none'}.")
    return {held[slug(trait)] for trait in each(typed)}


def _described(character: Character) -> str:
    parts = [
        ", ".join(f"{stat} {value}" for stat, value in character.stats.items()),
        character.player and f"played by {character.player}",
        character.tags and f"tagged {listed(character.tags)}",
        character.groups and f"in {listed(character.groups)}",
    ]
    return ": " + "; ".join(str(part) for part in parts if part) if any(parts) else ""
