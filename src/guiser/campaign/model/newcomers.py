"""People who are made up as they are named: `Barmaid:commoner`, `Doorman:guard,count=2`, `Mira:deception=5`.

A parser finds its wearers and observers here, and from then on sees them as if they were in the cast already. They are
added in the command's own entry, before its order is applied.
"""

import re
from collections.abc import Iterable
from itertools import count as counting
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from guiser import limits
from guiser.campaign.model.cast import Character, Introduction, Newcomer
from guiser.campaign.model.finder import split_at
from guiser.campaign.model.rulebooks import Game
from guiser.campaign.model.state import State
from guiser.campaign.model.stats import DC, Stats, find_stat, read_stat, stat_list
from guiser.errors import BadDescription, NobodyCalled, Refusal, blame
from guiser.rules.info import Role, Scale
from guiser.rules.system import ORDINARY
from guiser.text import Names, clean_name, each, listed, nearest, quote, read_number, slug, unknown


def find_observer(state: State, typed: str, system: str | None = None) -> int:
    """A character or a group. A name that holds a colon of its own is found first."""
    return state.find.character_or_group(typed) or introduce(state, typed, state.books.get(system), "observer")


def find_wearers(state: State, typed: str, system: str | None = None) -> tuple[int, ...]:
    """Such as `Mira:deception=5; Nix,Lute`. A description has commas of its own, so semicolons set it apart."""

    def is_known(text: str) -> bool:
        return all(map(state.find.character_or_group, state.find.names_in(text)))

    def is_whole(text: str) -> bool:
        return is_known(text) or bool(state.find.character_or_group(text.rpartition(":")[0]))

    game = state.books.get(system)
    found: list[int] = []
    described = 0
    for part in split_at(";", ";".join(each(typed)), is_whole):
        if ":" not in part or is_known(part):
            names = state.find.names_in(part)
            found += [state.find.character_or_group(name) or introduce(state, name, game, "wearer") for name in names]
            continue
        described += 1
        if described > limits.PARTY:
            raise Refusal(f"At most {limits.PARTY} wearers can be described at once. Add the rest to the cast first.")
        found.append(introduce(state, part, game, "wearer"))
    return tuple(dict.fromkeys(found))


def _refuse_a_list(state: State, name: str, what: str, game: Game, role: Role) -> None:
    """`Nix,Mira:deception=5` would otherwise make up someone called Nix,Mira."""
    holds_a_description = re.search(r":\S+ |:.*[,;=]", name[: limits.NAME])
    is_several = (holds_a_description or state.find.seems_a_list(name)) and not state.find.character_or_group(name)
    beside = [item for item in what.split(",")[1:] if slug(item) not in game.stocks]
    if role == "wearer" and (is_several or any(map(state.find.character_or_group, beside))):
        raise Refusal('A wearer who is described stands alone. Put ; between them, as in "NAME:STAT=N; OTHER".')
    if is_several:
        raise Refusal(f"{quote(f'{name}:{what}')} seems to describe several. Give each by themselves.")


def introduce(state: State, typed: str, game: Game, role: Role) -> int:
    """Whom `NAME:WHAT` stands for, once they are supposed to have those stats."""
    name, colon, what = typed.rpartition(":")
    if not colon:
        raise _nobody_called(state, typed, game, role)
    _refuse_a_list(state, name, what, game, role)
    description = read_description(state, what, game, role)
    who, newcomers = _gather(state, clean_name(name), description.count)
    tags = game.info.tags[:1] if role == "wearer" and newcomers else ()  # in a game where a wearer needs one
    for new in newcomers:
        state.cast.suppose(state.cast.peek(new.id) or Character(state.names.of(new.id), {}, tags, id=new.id))
    if state.cast.is_group(who):
        state.cast.suppose_members(who, [new.id for new in newcomers])
    for member in state.cast.some(who):
        state.cast.suppose(_filled(member, description.stats))
    state.arrivals.append(Introduction(who, description.stats, newcomers, tags))
    return who


def _nobody_called(state: State, typed: str, game: Game, role: Role) -> NobodyCalled:
    names = state.find.cast_names()
    close = nearest(typed, names)
    message = unknown("character or group", typed, names, "See the cast.").problem
    if not close:
        message += f" For someone new, follow the name with a colon and {examples(game, role)}."
    slip = f" Did you mean {listed(close, 'or')}?" if close else ""
    stat = next(iter(game.info.stats_of(role)), "")
    on_screen = f"Nobody is called {quote(typed)}.{slip} If they are new, say {'what they are' if stat else 'so'}."
    stocks = [name for name, stock in game.stocks.items() if role == "observer" or stat in stock.stats]
    return NobodyCalled(message, typed.strip(), stat, stocks if stat else [], on_screen=on_screen)


@blame("observers")
def find_observers(state: State, names: Names, system: str | None = None) -> tuple[int, ...]:
    if not each(names):
        raise Refusal("Name at least one character or group.")
    return tuple(dict.fromkeys(find_observer(state, name, system) for name in each(names)))


def take_described(state: State) -> None:
    """Fill in the stats that were given beside the command. They may be for someone whom it has just made up."""
    while state.described:
        text = state.described.pop(0)
        state.find.who(text.rpartition(":")[0])  # these add nobody
        find_observer(state, text)


def _gather(state: State, name: str, count: int | None) -> tuple[int, tuple[Newcomer, ...]]:
    """Whom the name stands for, and who must be added. A count makes a group, or brings one up to that size."""
    who = state.find.character_or_group(name)
    if who and count is None:
        return who, ()
    if who is None and count in (None, 1):
        [new] = _newcomers(state, [name])
        return new.id, (new,)
    assert count
    members = state.cast.some(who) if who else []
    if who and len(members) == count:
        return who, ()
    if who and not state.cast.is_group(who):
        raise Refusal(f"{state.names.of(who)} is one character. Leave out the count, or use another name.")
    if len(members) > count:
        raise Refusal(f"{quote(name)} already has {len(members):,} in it. Leave out the count, or name each one.")
    taken = {member.id for member in members}
    numbered = (clean_name(f"{name} {number}") for number in counting(1))
    wanted = islice((name for name in numbered if state.find.character(name) not in taken), count - len(members))
    return state.find.group_to_join(name), _newcomers(state, list(wanted))


def _newcomers(state: State, names: list[str]) -> tuple[Newcomer, ...]:
    """One of a numbered run may be in the cast already, and then only joins the group."""
    found = {name: state.find.character(name) for name in names}
    room = limits.CAST - len(state.cast.ids())
    if sum(character is None for character in found.values()) > room:
        raise Refusal(f"A campaign's limit is {limits.CAST:,} characters: there is room for {room:,} more.")
    return tuple(Newcomer(character) if character else newcomer(state, name) for name, character in found.items())


def newcomer(state: State, name: str) -> Newcomer:
    return Newcomer(state.find.new_character(name), state.find.persona(name))


def arrive(state: State, new: Newcomer) -> Character:
    if new.known_as:
        state.familiarity.inherit(new.id, new.known_as)
    return Character(state.names.of(new.id), id=new.id)


def admit(state: State, arrivals: Iterable[Introduction]) -> list[str]:
    """Put them on record, with a note for the GM of what that changed."""
    sentences = [sentence for arrival in arrivals for sentence in _admit(state, arrival)]
    return [" ".join(sentences)] if sentences else []


def _admit(state: State, arrival: Introduction) -> list[str]:
    added = []
    for new in arrival.newcomers:
        character = state.cast.get(new.id)
        if character is None:
            character = replace(_filled(arrive(state, new), arrival.stats), tags=arrival.tags)
            state.cast.put(character)
            added.append(character.name)
        if new.id != arrival.who:
            state.cast.join(character, arrival.who, rank=state.entry * limits.TRAITS)
    given: dict[str, list[str]] = {}
    kept: dict[str, list[str]] = {}
    for member in state.cast.some(arrival.who):
        lacking = {stat: value for stat, value in arrival.stats.items() if stat not in member.stats}
        own = {
            stat: member.stats[stat] for stat, value in arrival.stats.items() if member.stats.get(stat, value) != value
        }
        if lacking:
            state.cast.put(_filled(member, lacking))
            given.setdefault(stat_list(lacking), []).append(member.name)
        if own:
            kept.setdefault(stat_list(own), []).append(member.name)
    with_stats = f": {stat_list(arrival.stats)}" if arrival.stats else ""
    with_stats += f", with the tag {listed(arrival.tags)}" if arrival.tags else ""
    return [
        *([f"Added {listed(added)}{with_stats}."] if added else []),
        *(f"Gave {listed(names)} {stats}." for stats, names in given.items()),
        *(f"{listed(names)} already had {stats}, which stands." for stats, names in kept.items()),
    ]


def _filled(character: Character, stats: dict[str, int]) -> Character:
    lacking = {stat: value for stat, value in stats.items() if stat not in character.stats}
    if len(character.stats) + len(lacking) > limits.TRAITS:
        raise Refusal(f"A character has at most {limits.TRAITS} stats.")
    return replace(character, stats=character.stats | lacking)


COUNT = "count"
NEW = "new"  # in place of a stock, for someone with no stats


class Description(Struct, frozen=True):
    stats: dict[str, int]
    count: int | None = None


def read_description(state: State, text: str, game: Game, role: Role = "observer") -> Description:
    """A stock is looked for in `game`, and then in the campaign's own. A stat that is typed replaces the stock's."""
    try:
        return _read(state, text, game, role)
    except Refusal as refusal:
        raise BadDescription(str(refusal)) from refusal


def _read(state: State, text: str, game: Game, role: Role) -> Description:
    bases: dict[str, dict[str, int]] = {}  # whatever gives a whole set of stats, by how it was typed
    typed: dict[str, int] = {}
    count = None
    for key, value in _items(text, game, role).items():
        scale = next((scale for scale in game.info.scales if scale.name == key), None)
        if value is None:
            bases[key] = _stock(state, key, game, role)
        elif key == COUNT:
            count = _count(value)
        elif key == DC:
            bases[f"{key}={value}"] = _at_dc(value, game)
        elif scale and role == "observer":
            bases[f"{key}={value}"] = _on_scale(scale, value)
        else:
            typed[key] = _stat(state, key, value, game, role)
    if len(bases) > 1:
        raise Refusal(f"{listed(map(quote, bases))} would each set the same stats. Give one of them.")
    return Description(next(iter(bases.values()), {}) | typed, count)


def off_their_scales(state: State, stats: Stats) -> Stats:
    """An observer's stats, with those that a number such as `level=N` stands for in its place."""
    scales = {scale.name: scale for scale in state.books.get().info.scales}
    plain: dict[str, int | str] = {}
    for name, value in stats.items():
        plain |= _on_scale(scales[slug(name)], str(value)) if slug(name) in scales else {name: value}
    return plain


def examples(game: Game, role: Role = "observer") -> str:
    """What can be typed, as the end of a sentence."""
    stat = next(iter(game.info.stats_of(role)), None)
    if stat is None:
        return f"the word {NEW}"
    if role == "wearer":
        return f"{stat}=N"
    scales = [f"{scale.name}=N" for scale in game.info.scales]
    return listed([f"a stock such as {ORDINARY}", f"{stat}=N", *([f"{DC}=N"] if game.at_dc(10) else []), *scales], "or")


def _items(text: str, game: Game, role: Role) -> dict[str, str | None]:
    items: dict[str, str | None] = {}
    for item in filter(str.strip, text.split(",")):
        key, equals, value = item.partition("=")
        if slug(key) in items:
            raise Refusal(f"{quote(slug(key))} is given twice. Give it once.")
        items[slug(key)] = value.strip() if equals else None
        if len(items) > limits.TRAITS:
            raise Refusal(f"A character has at most {limits.TRAITS} stats.")
    if not items:
        raise Refusal(f"Say what they are: {examples(game, role)}.")
    return items


def _stock(state: State, name: str, game: Game, role: Role) -> dict[str, int]:
    stocks = state.books.get().stocks | game.stocks
    if name in stocks:
        return stocks[name].stats
    if name == NEW:
        return {}
    if name in (COUNT, DC) or find_stat(name, [type(game)]):
        raise Refusal(f"{name} needs a number. Type {name}=N.")
    if name.lstrip("+-").isdecimal():
        raise Refusal(f"Say what {quote(name)} is: type {examples(game, role)}.")
    raise unknown("stock", name, stocks, f"Type {examples(game, role)}. The rules list every stock.")


def _count(value: str) -> int:
    count = int(value) if value.isdecimal() and len(value) < 9 else 0
    if not 1 <= count <= limits.CROWD:
        raise Refusal(f"count must be from 1 to the limit of {limits.CROWD:,}, not {quote(value)}.")
    return count


def _at_dc(value: str, game: Game) -> dict[str, int]:
    stats = game.at_dc(int(read_number(value, DC)))
    if not stats:
        raise Refusal(f"{game.info.title} has no DCs. Type {examples(game)}.")
    return {stat: read_stat(stat, number, find_stat(stat, [type(game)])) for stat, number in stats.items()}


def _on_scale(scale: Scale, value: str) -> dict[str, int]:
    step = int(read_number(value, scale.name))
    if step not in scale.steps:
        raise Refusal(f"{scale.name} must be from {scale.steps[0]} to {scale.steps[-1]}, not {step}.")
    return scale.at(step)


def _stat(state: State, name: str, value: str, game: Game, role: Role) -> int:
    stat = find_stat(name, [type(game)]) or find_stat(name, state.books.everything())
    if stat is None:
        usual = [stat.name for stat in game.info.stats if role in stat.of]
        raise unknown("stat", name, [*usual, *(scale.name for scale in game.info.scales), COUNT])
    return read_stat(name, value, stat)
