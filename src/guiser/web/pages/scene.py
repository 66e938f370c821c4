"""The scene on the board: the party against the people here, with each pair's odds or belief."""

from contextlib import suppress
from math import prod
from zlib import crc32

from markupsafe import Markup
from msgspec import Struct, json
from msgspec.structs import replace

from guiser import Campaign
from guiser.campaign.forecast.odds import ObserverOdds, Odds, WearerOdds
from guiser.campaign.queries.identities import Connection
from guiser.campaign.queries.overview import Overview
from guiser.campaign.queries.status import Disguise, Persona, Wearer
from guiser.campaign.scene.in_hand import Present, SceneInHand
from guiser.campaign.scene.rolls import as_hard_look, as_lie, as_meeting, require_descriptions, usual_stats
from guiser.errors import MissingStat, Refusal
from guiser.rules import STRANGER, Belief
from guiser.rules.beliefs import TAKEN_IN
from guiser.text import by_key, fold, listed
from guiser.web.forms import scene as form
from guiser.web.forms.fields import Fields
from guiser.web.forms.ids import Ids
from guiser.web.pages.grid import Column, column_for, counted, own_game_first
from guiser.web.pages.render import render
from guiser.wording.counters import at_stake
from guiser.wording.odds import danger, percent
from guiser.wording.phrases import grouped, suspect_or_know

MOST_REASONS = 3  # for a group
MOST_LIES = 4  # pairs for which their odds are worked out, since each is a question of its own
MOST_LOOKS = 4  # and likewise hard looks


class PartyMember(Struct):
    """One of the party."""

    key: str
    present: Present
    system: str  # the game of a new face
    shown: str  # what is in the box for their face
    worn: list[Disguise]  # the face that shows comes first
    way: list[str]  # the modifiers that their tags give any disguise
    faces: list[Column]  # what the observers would have beliefs about at the meeting
    masks: list[str]  # those that they wear, or have been met in
    stand_in_wears: list[Disguise] = []  # which is checked in place of what they wear
    copies: str = ""  # the character whose place they could take, in that face


class Held(Struct):
    """What a character or a group believes of one layer."""

    face: Column
    beliefs: list[tuple[Belief, int]]  # the worst first, with how many hold each


class Identity(Struct):
    """A persona that the wearer also is or is taken for, as a character or a group stands to that."""

    persona: str
    said: list[tuple[Belief, str]]  # who knows it, and who suspects
    look: int | None  # the persona's id, if a hard look could place the wearer
    chance: str = ""  # that it does


class Pair(Struct):
    wearer: PartyMember
    held: list[Held]
    chance: str  # of passing, if there is a check to come
    why: list[str]
    identities: list[Identity]
    lie: str = ""  # the chance that one works
    lie_stakes: list[str] = []  # what a failed one would move


class SceneRow(Struct):
    """A character or a group who is here."""

    key: str
    present: Present
    members: list[str]  # just their own name, for one observer
    is_group: bool
    pairs: list[Pair]


def mark(scene: SceneInHand) -> str:
    """It differs whenever the scene or the log does."""
    return str(crc32(json.encode(scene)))


def html(campaign: Campaign, scene: SceneInHand, fields: Fields, *, with_odds: bool = True) -> str:
    """`fields` are the form's, for what is being typed in the boxes that add someone."""
    overview = campaign.overview()
    stamp = mark(scene)
    odds, problem = _odds(campaign, scene, overview) if with_odds else (None, None)
    stat_box = ""
    if isinstance(problem, MissingStat):
        scene, stat_box = form.asking_for(scene, problem, overview)
    known = {wearer.wearer: wearer for wearer in overview.status.wearers}
    party = [_in_the_party(one, known, overview, scene.system or overview.status.system) for one in scene.party]
    observers = [member for one in scene.here for member in _there(one, overview) or [one.name]]
    last_met = _last_met(campaign, [one.met for one in scene.party], observers)
    chances = {(own.wearer, one.name): one for own in (odds.wearers if odds else []) for one in own.observers}
    rows = [_row(one, party, overview, chances, last_met, odds) for one in scene.here]
    if odds:
        _add_odds_of_lies(campaign, scene, rows, overview)
    if with_odds:
        _add_odds_of_looks(campaign, scene, rows)
    return render(
        "scene.html",
        scene=scene,
        mark=stamp if with_odds else "",
        party=party,
        rows=rows,
        headline=_headline(odds) if odds else None,
        odds=odds,
        problem=problem,
        asks=isinstance(problem, MissingStat),
        stat_box=stat_box,
        boxes=boxes(campaign, scene, fields),
        who_rolls=form.who_rolls(scene),
        ways_to_roll=_ways_to_roll(scene, overview),
        may_be_open=_may_be_open(observers, overview),
        usual_stats=usual_stats(overview.games[0], "observer"),
        can_lie=any(game.info.lie for game in overview.games),
        has_stocks=bool(form.stock_for("", overview.games[0])),
        games=overview.games,
        infos=overview.infos,
        status=overview.status,
        players=list(overview.named.players.values()),
        personas=sorted(overview.named.personas.values(), key=str.casefold),
        ids=Ids(overview.named),
    )


def boxes(campaign: Campaign, scene: SceneInHand, fields: Fields) -> dict[form.Side, Markup]:
    """The box that adds someone to each side, with what it offers for what is typed in it."""
    overview = campaign.overview()
    game = overview.games[0]

    def box(side: form.Side) -> str:
        typed = form.read_typed(fields, side, scene, overview)
        wearers = [one.name for one in scene.party[:1] if side == "here"]
        met = _last_met(campaign, wearers, list(typed.matches.values()))
        return render(
            "scene_adding.html",
            box=typed,
            is_first=not form.on(scene, side),
            last_met={observer: f"last met {wearer} as {persona}" for (wearer, observer), persona in met.items()},
            stock=form.stock_for(typed.new.name, game),
            usual_stats=usual_stats(game, "wearer" if side == "party" else "observer"),
            game=game,
            groups=overview.status.groups,
        )

    return {side: Markup(box(side)) for side in form.SIDES}


def _odds(campaign: Campaign, scene: SceneInHand, overview: Overview) -> tuple[Odds | None, Refusal | None]:
    if not (scene.party and scene.here):
        return None, None
    try:
        require_descriptions(scene, overview.games[0], [*scene.party, *scene.here])
        return campaign.odds(**as_meeting(scene), as_they_come=True), None
    except Refusal as refusal:
        return None, refusal


def _headline(odds: Odds) -> tuple[float, str] | None:
    """None if nobody has a check to make. Those who already know are left out, or it would always be 0%."""
    if not any(observer.rolled for wearer in odds.wearers for observer in wearer.observers):
        return None
    if odds.placed_as:
        return odds.undetected, f"that nobody places them as {odds.placed_as}"
    knowing = list(map(_knowing, odds.wearers))
    if not any(knowing) or odds.lead or odds.together:
        return odds.undetected, "undetected"
    no_more = prod(wearer.seen_by[known] for wearer, known in zip(odds.wearers, knowing, strict=True))
    return no_more, "that nobody else sees through"


def _knowing(odds: WearerOdds) -> int:
    return sum(not one.rolled and danger(one) == 1 for one in odds.observers)


def _add_odds_of_lies(campaign: Campaign, scene: SceneInHand, rows: list[SceneRow], overview: Overview) -> None:
    skill = overview.games[0].info.lie
    met = [(pair, row) for row in rows for pair in row.pairs if pair.held and not pair.wearer.present.persona]
    for pair, row in met if skill and len(met) <= MOST_LIES else ():
        lie = as_lie(scene, pair.wearer.present, row.present, overview.games)
        with suppress(Refusal):  # the press will ask for what it lacks
            odds = campaign.odds(observers=lie.pop("observer"), skill=skill, **lie)
            pair.lie = percent(odds.undetected, 0)
            pair.lie_stakes = at_stake(odds.counters)


def _add_odds_of_looks(campaign: Campaign, scene: SceneInHand, rows: list[SceneRow]) -> None:
    looks = [(row, pair, one) for row in rows for pair in row.pairs for one in pair.identities if one.look]
    if len(looks) > MOST_LOOKS:  # those who already suspect matter most
        looks = [(row, pair, one) for row, pair, one in looks if one.said]
    for row, pair, identity in looks if len(looks) <= MOST_LOOKS else ():
        with suppress(Refusal):  # the press will ask for what it lacks
            look = as_hard_look(scene, pair.wearer.present, row.present, identity.persona)
            [odds] = campaign.odds(**look).wearers
            is_rolled = any(observer.rolled for observer in odds.observers)
            identity.chance = percent(1 - odds.seen_by[_knowing(odds)], 0) if is_rolled else "needs new evidence"


def _in_the_party(one: Present, known: dict[str, Wearer], overview: Overview, system: str) -> PartyMember:
    """A new face goes on the real one, and it is their impostor's that is checked."""
    member = _member(one, known.get(one.name), overview, system)
    if one.stand_in:
        impostor = _member(Present(name=one.stand_in), known.get(one.stand_in), overview, system)
        return replace(member, faces=impostor.faces, masks=impostor.masks, stand_in_wears=impostor.worn)
    face = fold(one.persona or member.shown)
    taken = {one.name, *(away.real for away in overview.status.away)}
    member.copies = next((name for name in overview.names.values() if fold(name) == face and name not in taken), "")
    return member


def _there(one: Present, overview: Overview) -> list[str]:
    """A group's members, with impostors in place of those who are away. It is empty for someone new."""
    if one.name not in overview.status.groups:
        return [one.met] if one.who else []
    impostors = {away.real: away.impostor for away in overview.status.away}
    return list(dict.fromkeys(impostors.get(member, member) for member in overview.status.groups[one.name]))


def _member(one: Present, known: Wearer | None, overview: Overview, system: str) -> PartyMember:
    tags = next((member.tags for member in overview.cast if member.name == one.name), ())
    way = [trait.gives for trait in overview.games[0].info.traits if trait.gives and trait.name in tags][:1]
    worn = own_game_first(known, overview.status.system) if known else []
    faces = [column_for(one.name, disguise, overview) for disguise in worn]
    remembered = known.remembered if known else []
    if one.persona:
        again = [old for old in (*worn, *remembered) if old.system == system and _is_called(old, one.persona)]
        others = [face for face in faces if face.persona.system != system]
        faces = [*(column_for(one.name, old, overview) for old in again), *others]
    # A nose has a belief about someone with no mask.
    unworn = (
        column_for(one.name, old, overview) for old in remembered if all(old.system != own.system for own in worn)
    )
    bare = [face for face in unworn if face.is_bare]
    # A scent mask is no face, unless that is what the scene is putting on.
    on_show = (
        own for own in worn if own.worn and (own.system == system or not overview.infos[own.system].every_meeting)
    )
    shown = next((own.persona for own in on_show), "")
    masks = [persona.persona for persona in (*worn, *remembered) if persona.mask]
    return PartyMember(form.key_of("party", one), one, system, shown, worn, way, [*faces, *bare], masks)


def _is_called(persona: Persona, name: str) -> bool:
    return fold(persona.persona) == fold(name) != STRANGER


def _last_met(campaign: Campaign, wearers: list[str], observers: list[str]) -> dict[tuple[str, str], str]:
    """By wearer and observer."""
    met = campaign.last_met(wearers, observers) if wearers and observers else []
    return {(one.wearer, one.observer): one.persona for one in met}


def _row(
    one: Present,
    party: list[PartyMember],
    overview: Overview,
    chances: dict[tuple[str, str], ObserverOdds],
    last_met: dict[tuple[str, str], str],
    odds: Odds | None,
) -> SceneRow:
    members = _there(one, overview) or form.to_be_added(one)
    pairs = []
    for wearer in party:
        name = wearer.present.met
        others = [member for member in members if member != name]
        own = [chances[name, member] for member in others if (name, member) in chances]
        held = [
            Held(face, beliefs) for face in wearer.faces if (beliefs := counted(map(face.persona.beliefs.get, others)))
        ]
        why = [
            *_doubters(wearer, others if len(members) > 1 else []),
            *_reasons({observer.name: _beyond_the_badge(observer.why) for observer in own}, others),
            *_reasons({member: _whom_they_met(wearer, last_met.get((name, member))) for member in others}, others),
        ]
        chance = _chance(own, len(others))
        if odds and not (chance or held):
            why.append(_why_no_check(wearer, own, odds) if others else "the same person")
        pairs.append(Pair(wearer, held, chance, why, _identities(wearer, others, overview)))
    return SceneRow(form.key_of("here", one), one, members, members != [one.met], pairs)


def _identities(wearer: PartyMember, observers: list[str], overview: Overview) -> list[Identity]:
    """Each of the wearer's masks, and any other persona that one of these has linked to them."""
    here = set(observers)
    links = [link for link in overview.status.links if link.wearer == wearer.present.met and link.observer in here]
    if not (here and (links or wearer.masks)):
        return []
    ids = {name: persona for persona, name in overview.named.personas.items()}
    identities = []
    for persona in dict.fromkeys([*(link.persona for link in links), *wearer.masks]):
        own = [link for link in links if link.persona == persona]
        is_settled = sum(link.is_known for link in own) == len(here) or any(link.mistaken for link in own)
        look = None if is_settled or wearer.present.persona else ids.get(persona)
        identities.append(Identity(persona, _said(own, wearer, named=len(here) > 1), look))
    return identities


def _said(links: list[Connection], wearer: PartyMember, *, named: bool) -> list[tuple[Belief, str]]:
    """Those of a group are `named`."""
    said = []
    for belief, same in grouped(links, lambda link: link.belief).items():
        link = same[0]
        they = suspect_or_know([one.observer for one in same] if named else [""], belief, most=2).strip()
        claim = f"who {link.persona} is" if link.persona == wearer.shown else f"that this is {link.persona}"
        said.append((belief, f"{they} {claim}{', wrongly' if link.mistaken else ''}"))
    return said


def _why_no_check(wearer: PartyMember, own: list[ObserverOdds], odds: Odds) -> str:
    if own:
        return "a mask, so nothing to check" if all(observer.masked for observer in own) else "no check is due"
    if not (wearer.shown or wearer.present.persona or wearer.present.stand_in):
        return "no face to check"
    if odds.lead not in (None, wearer.present.met):
        return f"follows {odds.lead}"
    return "goes by the party's check" if odds.together else "makes no check of their own"


def _doubters(wearer: PartyMember, members: list[str]) -> list[str]:
    """Those of a group who are not taken in are always named."""
    beliefs = [face.persona.beliefs for face in wearer.faces]
    names = [name for name in members if any(held.get(name, Belief.FOOLED) not in TAKEN_IN for held in beliefs)]
    return [f"not taken in: {listed(names, most=4)}"] if 0 < len(names) < len(members) else []


def _beyond_the_badge(reasons: list[str]) -> list[str]:
    return [reason for reason in reasons if reason != Belief.SUSPICIOUS]


def _whom_they_met(wearer: PartyMember, persona: str | None) -> list[str]:
    face = wearer.present.name if wearer.present.stand_in else wearer.present.persona or wearer.shown
    is_another = persona and fold(persona) != fold(face)
    return [f"last met them as {persona}"] if is_another else []


def _reasons(by_observer: dict[str, list[str]], everyone: list[str]) -> list[str]:
    """One that holds for only some of a group says whom."""
    holders = by_key((reason, observer) for observer, reasons in by_observer.items() for reason in reasons)
    said = [why if names == everyone else f"{listed(names, most=2)}: {why}" for why, names in holders.items()]
    if len(everyone) > 1 and len(said) > MOST_REASONS:
        said[MOST_REASONS:] = ["give each a row for the rest"]
    return said


def _chance(odds: list[ObserverOdds], size: int) -> str:
    passes = sorted(1 - danger(observer) for observer in odds if observer.rolled)
    if not passes:
        return ""
    span = "–".join(dict.fromkeys([percent(passes[0], 0), percent(passes[-1], 0)]))
    if len(passes) == 1:
        return f"{span} to pass" if size == 1 else f"{span} to pass {next(one.name for one in odds if one.rolled)}"
    return f"{span} to pass each" if len(passes) == size else f"{span} to pass each of {len(passes)}"


def _may_be_open(observers: list[str], overview: Overview) -> bool:
    """Whether a player could give a total here. In some games only an observer can."""
    game = overview.games[0]
    watching = (member.name in observers for member in overview.cast if member.player)
    return game.info.roll is not None and (game.takes_totals("wearer") or any(watching))


def _ways_to_roll(scene: SceneInHand, overview: Overview) -> dict[str, str]:
    """Only those that could make a difference here."""
    ways = {"": "Everyone checks"}
    if any(one.count or one.name in overview.status.groups for one in scene.here):
        ways["as_one"] = "Each group's sharpest checks"
        if overview.games[0].info.crowd:
            ways["crowd"] = "Each group checks as a crowd"
    if len(scene.party) > 1:
        ways["together"] = "Half the party must pass"
        ways |= {f"{form.LEAD}{one.who}": f"{one.name} speaks for all" for one in scene.party if one.who}
    chosen = form.who_rolls(scene)
    both = "; ".join(ways[way] for way in chosen.split() if way in ways)
    return ways | {chosen: both} if both else ways
