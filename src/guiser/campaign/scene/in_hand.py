"""What the scene in hand is, and keeping it."""

from collections.abc import Iterator, Mapping
from itertools import islice

from msgspec import Struct, json
from msgspec.structs import replace

from guiser import limits
from guiser.campaign.commands.meet import Meet
from guiser.campaign.declarations import query
from guiser.campaign.disclosure.heard import heard_name
from guiser.campaign.history.log import is_a, order_of
from guiser.campaign.model.newcomers import COUNT, NEW
from guiser.campaign.model.state import State
from guiser.errors import Refusal
from guiser.text import fold

_RECENT = 30  # entries


class Present(Struct, frozen=True, omit_defaults=True):
    """A character in the scene, or a group of observers. Someone new has no id until a roll adds them to the cast."""

    who: int = 0
    name: str = ""
    stock: str = ""  # this and `stats` describe someone new, or give what someone lacks
    stats: Mapping[str, str] = {}  # as they were typed
    count: str = ""  # of new observers
    persona: str = ""  # to be put on before the next meeting; with none, they come as they are
    prep: tuple[str, ...] = ()  # modifiers for putting it on
    by: int = 0  # the artist who puts it on them, if a plan names one
    artist: str = ""  # their name; it is found whenever the scene is read
    went_on: int = 0  # the entry that has put a face on them since; only the kept scene has it
    mods: tuple[str, ...] = ()
    in_person: bool = False  # it is the real one, though they are away
    stand_in: str = ""  # the impostor who comes instead; it is found whenever the scene is read

    @property
    def met(self) -> str:
        """The name of whoever is really there."""
        return self.stand_in or self.name

    @property
    def described(self) -> str:
        """As a command takes them: by name, with whatever describes them."""
        numbers = [f"{stat}={typed}" for stat, typed in {**self.stats, COUNT: self.count}.items() if typed.strip()]
        what = ",".join(filter(None, [self.stock, *numbers])) or ("" if self.who else NEW)
        return f"{self.name}:{what}" if what else self.name


class SceneInHand(Struct, frozen=True, omit_defaults=True):
    """A meeting that has not been held yet. It may be unfinished, or hold a mistake."""

    party: tuple[Present, ...] = ()
    here: tuple[Present, ...] = ()
    mods: tuple[str, ...] = ()
    observer_mods: tuple[str, ...] = ()
    again: bool = False  # for the next meeting only
    as_one: bool = False
    crowd: bool = False
    together: bool = False
    lead: int | None = None
    using: str = ""
    placed_as: str = ""
    system: str = ""
    typed_dice: bool = False  # the table rolls real dice, so each person has a box for theirs
    title: str = ""
    place: tuple[int, str] | None = None  # the plan and the key of its scene, if it was called up
    left_out: tuple[str, ...] = ()  # what that scene has and this one cannot hold, in words
    entry: int = 0  # the last of the log when it was arranged


@query("scene")
def scene(state: State) -> SceneInHand:
    """The scene in hand, with today's names. Until one is arranged, it is that of the last meeting."""
    return brought_up_to_date(state, _kept(state) or _to_begin_with(state))


def _kept(state: State) -> SceneInHand | None:
    text = state.kept_scene.read()
    return json.decode(text, type=SceneInHand) if text else None


@query("arrange")
def arrange(state: State, scene: SceneInHand) -> SceneInHand:
    """Keep this as the scene in hand. That is no entry of the log."""
    if len(scene.party) > limits.PARTY:
        raise Refusal(f"A scene's party is at most {limits.PARTY}. For more, find Meet among the commands.", "party")
    if len(scene.here) > limits.HERE:
        raise Refusal(f"A scene holds at most {limits.HERE} characters and groups. Put some in a group.", "here")
    kept = _kept(state) or SceneInHand()
    party = tuple(_to_keep(state, scene.party, kept.party, kept))
    here = tuple(_to_keep(state, scene.here, kept.here, kept))
    identified = replace(scene, party=party, here=here, entry=scene.entry or state.entry - 1)
    text = json.encode(identified).decode()
    if len(text) > limits.SCENE_BYTES:
        raise Refusal("There is too much typed in this scene. Shorten it.")
    state.kept_scene.write(text)
    return brought_up_to_date(state, identified)


def brought_up_to_date(state: State, scene: SceneInHand) -> SceneInHand:
    """Without those who have left the cast, or any persona that has been put on since."""
    then = state.at(scene.entry) if 0 < scene.entry < state.entry - 1 else None
    party = {
        fold(one.name): _as_dressed(state, _with_todays_face(state, then, one), scene)
        for one in _found(state, scene.party)
    }
    here = {fold(one.name): one for one in _found(state, scene.here)}
    is_a_party = len(party) > 1
    return replace(
        scene,
        party=tuple(party.values()),
        here=tuple(here.values()),
        lead=scene.lead if is_a_party and any(one.who == scene.lead for one in party.values()) else None,
        together=scene.together and is_a_party,
        placed_as=_renamed(state, then, scene.placed_as)[1],
        entry=state.entry - 1,
    )


def _renamed(state: State, then: State | None, typed: str) -> tuple[int | None, str]:
    """The persona that this meant `then`, if it is called something else today, and what to call it."""
    persona = then.find.persona(typed) if then and typed else None
    if persona and fold(name := state.personas.name(persona)) != fold(typed):
        return persona, name
    return None, typed


def _with_todays_face(state: State, then: State | None, wearer: Present) -> Present:
    """A character's new name may be a secret. So a copy follows only if the table has heard the old one."""
    persona, name = _renamed(state, then, wearer.persona)
    return replace(wearer, persona=name) if persona and heard_name(state, persona, wearer.who) else wearer


def _to_keep(state: State, side: tuple[Present, ...], was: tuple[Present, ...], kept: SceneInHand) -> Iterator[Present]:
    """Reading leaves out what a roll has used. That is put back, in case the roll is undone."""
    before = {one.who: one for one in (_with_id(state, one) for one in was)}
    for sent in side:
        one = replace(_with_id(state, sent), went_on=0)
        if not (one.who or one.stock or one.stats):
            one = replace(one, stock=NEW)  # so that they count as described
        elif (old := before.get(one.who)) and _is_in_the_cast(state, one.who):
            one = _with_used_description(state, one, old)
            if old.persona and not one.persona and (went_on := _went_on(state, old, kept)):
                one = replace(one, persona=old.persona, prep=old.prep, by=old.by, went_on=went_on)
        yield one


def _with_used_description(state: State, one: Present, old: Present) -> Present:
    shown = _with_what_they_lack(state, old)
    stats = {stat: typed for stat, typed in old.stats.items() if stat not in shown.stats}
    stock = one.stock or ("" if shown.stock else old.stock)
    return replace(one, name=old.name or one.name, stock=stock, stats={**stats, **one.stats}, count=old.count)


def _with_id(state: State, one: Present) -> Present:
    """Someone new keeps their description, in case the roll that adds them is undone."""
    is_described = one.stock or one.stats
    if one.who and (not is_described or state.cast.was_removed(one.who)):
        return replace(one, name="")
    if _is_in_the_cast(state, one.who) or not one.name:
        return one
    return replace(one, who=state.find.character_or_group(one.name) or 0)


def _found(state: State, everyone: tuple[Present, ...]) -> list[Present]:
    stocks = state.books.get().stocks  # a house rule may have taken theirs away
    found = []
    for one in (_with_id(state, one) for one in everyone):
        if _is_in_the_cast(state, one.who):
            found.append(_with_what_they_lack(state, replace(one, name=state.names.of(one.who))))
        elif one.name:
            found.append(replace(one, who=0, stock=one.stock if one.stock in stocks else ""))
    return _with_stand_ins(state, found)


def _with_stand_ins(state: State, side: list[Present]) -> list[Present]:
    """Someone who is away keeps their place, with the impostor in it, so that they are there when they come back."""
    away = state.impostors.away()

    def today(one: Present) -> Present:
        in_person = one.in_person and one.who in away
        stand_in = state.names.of(away[one.who]) if one.who in away and not in_person else ""
        return replace(one, in_person=in_person, stand_in=stand_in)

    side = list(map(today, side))
    placed = {one.stand_in for one in side}
    return [one for one in side if one.stand_in or one.name not in placed]


def _is_in_the_cast(state: State, who: int) -> bool:
    return bool(who and (state.cast.peek(who) or state.cast.has_members(who)))


def _with_what_they_lack(state: State, one: Present) -> Present:
    members = state.cast.some(one.who) if one.stats or one.stock else []
    stats = {stat: typed for stat, typed in one.stats.items() if any(stat not in own.stats for own in members)}
    stock = state.books.get().stocks.get(one.stock)
    lacks_stock = stock and any(stat not in own.stats for stat in stock.stats for own in members)
    return replace(one, stock=one.stock if lacks_stock else "", stats=stats, count="")


def _as_dressed(state: State, wearer: Present, scene: SceneInHand) -> Present:
    if not (wearer.who and wearer.persona):
        return replace(wearer, went_on=0)
    persona = state.find.persona(wearer.persona)
    game = scene.system or state.books.own_id
    showing = next((layer for layer in state.layers.of(wearer.who) if layer.donned and layer.system == game), None)
    is_showing = persona and showing and showing.persona == persona  # as it is once an illusion has come off
    if is_showing or _went_on(state, wearer, scene):
        return replace(wearer, persona="", prep=(), by=0, artist="", went_on=0)
    by = wearer.by if wearer.by and state.cast.peek(wearer.by) else 0
    return replace(wearer, by=by, artist=state.names.of(by) if by else "", went_on=0)


def _went_on(state: State, wearer: Present, scene: SceneInHand) -> int:
    """The entry that has dressed them since their face was typed, or 0."""
    row = state.log.get(wearer.went_on)
    if row and row.stands:
        return row.number
    persona = state.find.persona(wearer.persona)
    wearings = [*state.layers.peek(wearer.who), state.layers.latest(wearer.who, persona) if persona else None]
    game = scene.system or state.books.own_id
    since = wearer.went_on or scene.entry
    return min((one.donned for one in wearings if one and one.donned > since and one.system == game), default=0)


def _to_begin_with(state: State) -> SceneInHand:
    for row in islice(state.log.newest_first(), _RECENT):
        order = order_of(row) if row.stands and is_a(row, Meet) else None
        if isinstance(order, Meet):
            party = [member.id for who in order.meeting.wearers for member in state.cast.whoever(who)]
            return _of(party, list(order.meeting.observers))
    dressed = [wearer for wearer in state.layers.dressed() if state.cast.peek(wearer)]
    return _of(dressed or list(state.players.of_each()), [])


def _of(party: list[int], here: list[int]) -> SceneInHand:
    return SceneInHand(tuple(map(Present, party[: limits.PARTY])), tuple(map(Present, here[: limits.HERE])))
