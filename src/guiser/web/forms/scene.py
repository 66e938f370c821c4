"""The scene's form, which is the whole scene in hand: reading it, and the changes that its buttons make.

Each person's fields start with their key, as in `w12:persona`. The box for adding someone to a side has that side's
name for its key. Once the GM has finished with a box, the page empties it and sends what it held as `adding-SIDE`.
"""

from collections.abc import Iterable
from typing import Any, Literal
from zlib import crc32

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from guiser.campaign.model.modifiers import with_mods
from guiser.campaign.model.rulebooks import Game
from guiser.campaign.queries.overview import Overview
from guiser.campaign.scene.in_hand import Present, SceneInHand
from guiser.dice.called import as_totals
from guiser.errors import MissingStat, Refusal
from guiser.rules import STRANGER
from guiser.rules.modifiers import name_of, read_free
from guiser.rules.system import ORDINARY
from guiser.text import by_key, clean_name, fold, quote, searchable, slug
from guiser.web.forms.fields import Fields, arguments, text, texts

Side = Literal["party", "here"]
SIDES: tuple[Side, ...] = ("party", "here")

LEAD = "lead"
_WHO_ROLLS = ("as_one", "crowd", "together")
_ADDING = "adding-"
_MOST_MATCHES = 8


def key_of(side: Side, one: Present) -> str:
    letter = "w" if side == "party" else "o"
    return f"{letter}{one.who}" if one.who else f"{letter}new{crc32(fold(one.name).encode())}"


def on(scene: SceneInHand, side: Side) -> tuple[Present, ...]:
    return scene.party if side == "party" else scene.here


def by_keys(scene: SceneInHand) -> dict[str, Present]:
    return {key_of(side, one): one for side in SIDES for one in on(scene, side)}


def who_rolls(scene: SceneInHand) -> str:
    """As the one choice on the form has it. A plan's scene may hold two at once."""
    chosen = [way for way in _WHO_ROLLS if getattr(scene, way)]
    return " ".join([*chosen, f"{LEAD}{scene.lead}"] if scene.lead else chosen)


# Reading


def read_scene(fields: Fields) -> SceneInHand:
    typed_last = sorted(fields, key=lambda field: field[0].endswith(","))
    own = _by_prefix(typed_last)
    given = _each_once(arguments([field for field in typed_last if field[0] not in SIDES], SceneInHand))
    given["place"] = texts(fields, "place") or None
    for side in SIDES:
        given[side] = [_read_present(own.get(key, [])) for key in texts(fields, side)]
    for way in text(fields, "who_rolls").split():
        given |= {LEAD: way.removeprefix(LEAD)} if way.startswith(LEAD) else {way: True}
    try:
        return msgspec.convert(given, SceneInHand, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal("The scene could not be read. Reload the page.") from error


def _by_prefix(fields: Fields) -> dict[str, Fields]:
    split = ((name.partition(":"), value) for name, value in fields)
    return by_key((prefix, (rest, value)) for (prefix, _, rest), value in split)


def _each_once(given: dict[str, Any]) -> dict[str, Any]:
    """A modifier that is being typed by name has its chip ticked too. The later of the two stands."""
    for field in given.keys() & {"mods", "observer_mods", "prep"}:
        by_name = {place if read_free(mod) else name_of(mod): mod for place, mod in enumerate(given[field])}
        given[field] = list(by_name.values())
    return given


def _read_present(fields: Fields) -> dict[str, Any]:
    given = _each_once(arguments(fields, Present))
    if fold(text(fields, "persona")) == fold(text(fields, "worn")):
        given.pop("persona", None)
    if "count" in given and given["count"].strip() == "1":
        del given["count"]
    return given


def typed_dice(fields: Fields, rollers: dict[str, Present]) -> str | None:
    """As `dice` takes them by name. `rollers` are by key."""
    dice = []
    for key, one in rollers.items():
        if faces := text(fields, f"{key}:dice"):
            dice.append(f"{one.name}: {as_totals(faces) if text(fields, f'{key}:total') else faces}")
    return "; ".join(dice) or None


# Adding someone


class Typed(Struct):
    """What is in the box for adding someone to one side, and whom that could mean."""

    side: Side
    new: Present  # who it would be if they are not in the cast
    matches: dict[int, str]  # the likeliest first
    is_exact: bool  # the first is called just that

    @property
    def is_a_guess(self) -> bool:
        return bool(self.new.name and self.matches and not self.is_exact and not self.is_described)

    @property
    def is_described(self) -> bool:
        """The GM has given an observer a number, which says that they are new."""
        return self.side == "here" and bool(self.new.stats or self.new.count)


def read_added(fields: Fields, scene: SceneInHand, overview: Overview) -> list[Typed]:
    """What the boxes held when the GM finished with them."""
    added = [(name.removeprefix(_ADDING), value) for name, value in fields if name.startswith(_ADDING)]
    return [read_typed(added, side, scene, overview) for side in SIDES]


def read_typed(fields: Fields, side: Side, scene: SceneInHand, overview: Overview) -> Typed:
    box = _read_present(_by_prefix(fields).get(side, []))
    new = Present(name=box.get("name", ""), **{key: box[key] for key in box.keys() & {"persona", "stats", "count"}})
    wanted = searchable(new.name)
    if not wanted:
        return Typed(side, replace(new, name=""), _likely(side, scene, overview), is_exact=False)
    spelled = {who: searchable(name) for who, name in overview.named.cast.items()}
    found = [who for who, name in spelled.items() if f" {wanted}" in f" {name}"]
    found.sort(key=lambda who: (fold(overview.named.cast[who]) != fold(new.name), len(spelled[who])))
    matches = {who: overview.named.cast[who] for who in found[:_MOST_MATCHES]}
    return Typed(side, new, matches, is_exact=bool(found) and spelled[found[0]] == wanted)


def _likely(side: Side, scene: SceneInHand, overview: Overview) -> dict[int, str]:
    """With nothing typed: the players' characters and other wearers for the party, and the newest of the rest."""
    wearers = {member.name for member in overview.cast if member.player}
    wearers |= {wearer.wearer for wearer in overview.status.wearers}
    grouped = {member.name for member in overview.cast if member.groups}
    groups = overview.status.groups
    present = {one.name for one in (*scene.party, *scene.here)}

    def suits(name: str) -> bool:
        if side == "party":
            return name in wearers
        others = set(groups.get(name, [name])) - wearers - present
        return bool(others) and name not in grouped

    likely = [who for who, name in sorted(overview.named.cast.items()) if name not in present and suits(name)]
    newest = likely[:_MOST_MATCHES] if side == "party" else likely[: -_MOST_MATCHES - 1 : -1]
    return {who: overview.named.cast[who] for who in newest}


def stock_for(name: str, game: Game) -> str:
    """A "Gate guard" is a guard, in a game that has one. Where observers have no stats there is no stock."""
    if not game.info.stats_of("observer"):
        return ""
    words = f"-{slug(name)}-"
    named = (stock for stock in game.stocks if f"-{stock}-" in words or f"-{stock}s-" in words)
    return max(named, key=len, default=ORDINARY)


def is_plural(new: Present, game: Game) -> bool:
    """Only a stock's name tells: "Guards" are several, and "Thomas" is not."""
    return not new.count and slug(new.name).endswith(f"{stock_for(new.name, game) or ORDINARY}s")


def with_typed(scene: SceneInHand, typed: Typed, overview: Overview, choice: str = "") -> SceneInHand:
    """`choice` is the button that was pressed, if any: someone's id, or a stock or "new" for someone new."""
    if choice.isdecimal():
        return _with_known(scene, typed, int(choice), overview)
    if not typed.new.name:
        return scene
    if typed.is_exact or (typed.is_a_guess and not choice):
        return _with_known(scene, typed, next(iter(typed.matches)), overview)
    new = replace(typed.new, name=clean_name(typed.new.name))
    game = overview.games[0]
    if typed.side == "party":
        _refuse_a_list(new.name, overview)
        new = replace(new, persona=new.persona or STRANGER)
    elif choice or not new.stats:
        new = replace(new, stock=choice if choice in game.stocks else stock_for(new.name, game))
    if typed.side == "here" and is_plural(new, game):
        new = replace(new, count="2")
    return _with(scene, typed.side, [new])


def _refuse_a_list(name: str, overview: Overview) -> None:
    """A command would read such a new name as several wearers."""
    cast = set(map(fold, overview.named.cast.values()))
    if ";" in name or "=" in name or not cast.isdisjoint(map(fold, name.split(","))):
        message = f"Add one wearer at a time. If {quote(name)} is one name, add them on the Cast page first."
        raise Refusal(message, "party:name")


def _with_known(scene: SceneInHand, typed: Typed, who: int, overview: Overview) -> SceneInHand:
    name = overview.named.cast.get(who, "")
    in_person = any(one.real == name for one in overview.status.away)  # as in a command that names them
    if typed.side == "here":
        return _with(scene, "here", [Present(who, name, in_person=in_person)])
    # Each of a party has a face of their own, so a group comes as its members.
    return _with(scene, "party", _members(Present(who, persona=typed.new.persona, in_person=in_person), overview))


def _members(group: Present, overview: Overview) -> list[Present]:
    name = overview.named.cast.get(group.who, "")
    names = set(overview.status.groups.get(name, [name]))
    return [replace(group, who=who, name=name) for who, name in overview.names.items() if name in names]


def _with(scene: SceneInHand, side: Side, newcomers: Iterable[Present]) -> SceneInHand:
    """Someone who is there already stays as they are, but for a new face."""
    everyone = {key_of(side, one): one for one in on(scene, side)}
    for new in newcomers:
        old = everyone.get(key_of(side, new), new)
        everyone[key_of(side, new)] = replace(old, persona=new.persona or old.persona)
    return replace(scene, **{side: tuple(everyone.values())})


# Other changes


def changed(scene: SceneInHand, pressed: str, overview: Overview) -> SceneInHand:
    match pressed.split(" "):
        case ["remove", key]:
            return _replacing(scene, key, [])
        case ["split", key] if key in by_keys(scene):
            return _split(scene, key, overview)
        case ["swap"]:
            watching = [
                Present(one.who, one.name, one.stock, one.stats, in_person=one.in_person) for one in scene.party
            ]
            watched = [wearer for one in scene.here for wearer in _as_wearers(one, overview)]
            return SceneInHand(tuple(watched), tuple(watching), typed_dice=scene.typed_dice, entry=scene.entry)
        case ["clear"]:
            party = tuple(replace(wearer, mods=()) for wearer in scene.party)
            return SceneInHand(party, typed_dice=scene.typed_dice, entry=scene.entry)
    return scene


def _split(scene: SceneInHand, key: str, overview: Overview) -> SceneInHand:
    """A member who had a row already keeps its modifiers, on top of the group's."""
    group = by_keys(scene)[key]
    members = {one.who: one for one in _members(group, overview)}
    own_rows = [one for one in scene.here if one.who in members and one != group]
    members |= {one.who: replace(one, mods=with_mods(group.mods, one.mods)) for one in own_rows}
    rest = replace(scene, here=tuple(one for one in scene.here if one not in own_rows))
    return _replacing(rest, key, list(members.values()))


def _as_wearers(observer: Present, overview: Overview) -> list[Present]:
    if observer.who:
        return _members(Present(observer.who, in_person=observer.in_person), overview)
    _refuse_a_list(observer.name, overview)
    new = Present(stock=observer.stock, stats=observer.stats, persona=STRANGER)  # as any new wearer is
    return [replace(new, name=name) for name in to_be_added(observer)]


def to_be_added(new: Present) -> list[str]:
    size = int(new.count) if new.count.isdecimal() and len(new.count) < 5 else 1
    return [f"{new.name} {number}" for number in range(1, size + 1)] if size > 1 else [new.name]


def _replacing(scene: SceneInHand, key: str, others: list[Present]) -> SceneInHand:
    def after(side: Side) -> tuple[Present, ...]:
        return tuple(new for one in on(scene, side) for new in (others if key_of(side, one) == key else [one]))

    return replace(scene, party=after("party"), here=after("here"))


def asking_for(scene: SceneInHand, missing: MissingStat, overview: Overview) -> tuple[SceneInHand, str]:
    """The scene with a box for that stat beside whoever lacks it, and the name of its field. A stand-in gets none."""
    for key, one in by_keys(scene).items():
        is_numbered = one.count and missing.who.rpartition(" ")[0] == one.name
        if is_numbered or missing.who in overview.status.groups.get(one.name, [one.name]):
            asked = replace(one, stats={missing.stat: "", **one.stats})
            return _replacing(scene, key, [asked]), f"{key}:stats:{missing.stat}"
    return scene, ""
