"""The story so far, in sentences. Each part has a few lines to spend, and folds away the rest."""

from collections.abc import Callable
from functools import partial

from guiser.campaign.previously import Episode, Previously
from guiser.campaign.queries.identities import Connection
from guiser.campaign.queries.rumours import OnItsWay
from guiser.campaign.queries.status import Disguise, Status, Wearer
from guiser.campaign.scene.in_hand import Present
from guiser.gametime import duration
from guiser.rules import STRANGER
from guiser.rules.beliefs import DETECTED, Belief
from guiser.text import count, listed
from guiser.wording.card import note_line
from guiser.wording.counters import counters_page, reached
from guiser.wording.page import Page, TextLine, abridged, folded, line, numbered, say, section, with_way_to_the_rest
from guiser.wording.phrases import FEW, grouped, roll_call, with_verb
from guiser.wording.players import pending_lines
from guiser.wording.status import away_line, clock_reading

MOST_LINES = 6  # of a part
MOST_EVENTS = 10
MOST_NEWS = 4  # sentences after one event
MOST_NOTES = 10

Sentences = Callable[[Previously, int | None], list[str]]  # given the most names in one list


def previously_page(story: Previously) -> Page:
    status = story.status
    worn_and_wanted = sum(bool(_wearers_of(status, persona)) for persona in story.wanted)
    wanted_wearers = sum(map(_is_wanted, status.wearers))
    page: Page = [
        line(f"The clock stands at {clock_reading(status)}.", "strong"),
        *section(": ".join(filter(None, ["The scene", story.scene.title])), _part(story, _present)),
        *counters_page(status.counters),
        *section("Who wears what", _part(story, _wearing, at_least=wanted_wearers)),
        *section("Who is away", [TextLine(away_line(one).spans, 1) for one in status.away]),
        *section("Who knows", _part(story, _knowing)),
        *section("Wanted", _part(story, _wanted, at_least=worn_and_wanted)),
        *section("On its way", _part(story, _coming)),
        *section("What falls due", _part(story, _due)),
        *section("Still to settle", _part(story, lambda story, _: pending_lines(story.pending))),
        *section(f"Since the start of {story.night}" if story.night else "Lately", _events(story)),
        *section("Your notes", _notes(story)),
    ]
    return with_way_to_the_rest(page)


def _part(story: Previously, sentences: Sentences, at_least: int = 0) -> Page:
    def write(most: int | None) -> Page:
        return [line(sentence, indent=1) for sentence in sentences(story, most)]

    page = abridged(write, None if story.unfolded else FEW)
    room = _room(story, len(page), max(MOST_LINES, at_least))
    return page[:room] + folded(page[room:], f"And {len(page) - room:,} more.")


def _room(story: Previously, lines: int, most: int) -> int:
    """To say that there is one more would take as much room as to show it."""
    return lines if story.unfolded or lines <= most + 1 else most


def _events(story: Previously) -> Page:
    """Those that mattered most, in the order that they happened."""
    room = _room(story, len(story.events), MOST_EVENTS)
    ranked = sorted(story.events, key=lambda event: (event.weight, event.number), reverse=True)
    chief, others = (sorted(some, key=lambda event: event.number) for some in (ranked[:room], ranked[room:]))
    page = abridged(partial(_event_lines, chief), None if story.unfolded else MOST_NEWS)
    page += folded(_event_lines(others, None), f"And {count(len(others), 'other event')}.")
    if story.unread:
        page.append(line(f"All up to #{story.unread} is in the log.", "quiet", 1))
    return page


def _event_lines(events: list[Episode], most: int | None) -> Page:
    page: Page = []
    for event in events:
        news = event.news[:most]
        more = say(f" And {len(event.news) - len(news)} more." if news != event.news else "", "quiet")
        page.append(
            TextLine(say(" ".join([event.summary, *reached(event.ticks), *news])) + more + numbered(event.number), 1)
        )
    return page


def _notes(story: Previously) -> Page:
    """The latest, each one whole."""
    page: Page = [note_line(note) for note in story.notes]
    earlier = len(page) - _room(story, len(page), MOST_NOTES)
    return page[earlier:] + folded(page[:earlier], f"And {count(earlier, 'earlier note')}.")


def _present(story: Previously, _: int | None) -> list[str]:
    """Everyone, since a scene holds few. A party with nobody to meet is no scene yet."""
    scene = story.scene
    if not scene.here:
        return []
    here = f"Here: {roll_call(one.name for one in scene.here)}."
    return [f"The party: {roll_call(map(_about_to_wear, scene.party))}.", here] if scene.party else [here]


def _about_to_wear(one: Present) -> str:
    return f"{one.name} (about to put on {one.persona})" if one.persona else one.name


def _wearing(story: Previously, most: int | None) -> list[str]:
    """Those who wear the same share a sentence, and wanted faces come first."""
    wearers = sorted(story.status.wearers, key=_is_wanted, reverse=True)
    worn = {wearer.wearer: listed(_worn(story, one) for one in wearer.disguises if one.worn) for wearer in wearers}
    alike = grouped(worn, worn.__getitem__)
    sentences = [f"{with_verb(names, 'is', 'are', most)} {what}." for what, names in alike.items() if what]
    return sentences or ["Nobody is in disguise."]


def _is_wanted(wearer: Wearer) -> bool:
    return any(disguise.worn and disguise.wanted for disguise in wearer.disguises)


def _wearers_of(status: Status, persona: str) -> list[str]:
    return [
        wearer.wearer
        for wearer in status.wearers
        if any(disguise.worn and disguise.persona == persona for disguise in wearer.disguises)
    ]


def _wanted(story: Previously, most: int | None) -> list[str]:
    """Those that are being worn come first."""
    worn, put_away = [], []
    for persona, hunters in story.wanted.items():
        wanted = f"{persona} is wanted by {roll_call(hunters, most)}"
        if wearers := _wearers_of(story.status, persona):
            worn.append(f"{wanted}, and {with_verb(wearers, 'is', 'are', most)} wearing it now.")
        else:
            put_away.append(f"{wanted}.")
    return worn + put_away


def _worn(story: Previously, disguise: Disguise) -> str:
    if noun := story.under_a_face.get(disguise.system):
        return f"wearing a {noun}"
    where = " under the illusion" if disguise.covered else ""
    how = "masked" if disguise.mask else "disguised"
    return f"{how} as {disguise.persona}{where}" + (" (burned)" if disguise.burned else "")


def _knowing(story: Previously, most: int | None) -> list[str]:
    """One sentence a persona. What is being worn comes first, and then whatever names its wearer."""
    linked = grouped(story.links, lambda link: (link.wearer, link.persona))
    ranked = []
    for wearer in story.status.wearers:
        for persona in (*wearer.disguises, *wearer.remembered):
            placing = linked.pop((wearer.wearer, persona.persona), [])
            sentence = _known(wearer.wearer, persona.persona, persona.beliefs, placing, most)
            if sentence:
                ranked.append((not isinstance(persona, Disguise), not placing, sentence))
    ranked += [
        (True, False, _known(wearer, persona, {}, placing, most)) for (wearer, persona), placing in linked.items()
    ]
    return [sentence for *_, sentence in sorted(ranked, key=lambda found: found[:2])] or ["Nobody suspects a thing."]


def _known(wearer: str, persona: str, beliefs: dict[str, Belief], links: list[Connection], most: int | None) -> str:
    recognising = [name for name, belief in beliefs.items() if belief is Belief.RECOGNISED]
    knowing = dict.fromkeys([*(link.observer for link in links if link.is_known), *recognising])
    suspecting = dict.fromkeys(link.observer for link in links if link.observer not in knowing)
    seeing = [name for name, belief in beliefs.items() if belief in DETECTED and name not in knowing]
    named = knowing | suspecting
    doubting = [name for name, belief in beliefs.items() if belief is Belief.SUSPICIOUS and name not in named]
    clauses = []
    if knowing:
        clauses.append(f"{with_verb(knowing, 'knows', 'know', most)} who it is")
    if suspecting:
        clauses.append(f"{with_verb(suspecting, 'suspects', 'suspect', most)} who it is")
    if seeing:
        clauses.append(f"{with_verb(seeing, 'has', 'have', most)} seen through it")
    if doubting:
        clauses.append(f"{with_verb(doubting, 'is', 'are', most)} suspicious")
    mistake = f", though {wearer} has never worn it" if links and links[0].mistaken else ""
    return f"{_whose(wearer, persona)}: {'; '.join(clauses)}{mistake}." if clauses else ""


def _whose(wearer: str, persona: str) -> str:
    return f"{wearer}'s disguise" if persona.startswith(STRANGER) else f"{wearer} as {persona}"


def _coming(story: Previously, most: int | None) -> list[str]:
    return [_on_its_way(rumour, story.status.clock, most) for rumour in story.on_its_way]


def _on_its_way(rumour: OnItsWay, clock: int, most: int | None) -> str:
    senders = roll_call(rumour.senders, most)
    about = _whose(rumour.wearer, rumour.persona)
    return f"In {duration(rumour.arrives - clock)}, {rumour.listener} will hear from {senders} about {about}."


def _due(story: Previously, most: int | None) -> list[str]:
    """The soonest first."""
    status = story.status
    falling = []
    for wearer in status.wearers:
        for disguise in wearer.disguises:
            what = _whose(wearer.wearer, disguise.persona)
            if noun := story.under_a_face.get(disguise.system):
                what = f"{wearer.wearer}'s {noun}"
            if disguise.observers_due:
                falling.append((0, f"{what} is due another look from {roll_call(disguise.observers_due, most)}."))
            elif disguise.due:
                falling.append((0, f"{what} is due a new roll."))
            elif disguise.changes_at is not None:
                left = disguise.changes_at - status.clock
                falling.append((left, f"{what} has {duration(left)} left."))
    return [sentence for _, sentence in sorted(falling, key=lambda found: found[0])]
