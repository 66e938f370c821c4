"""Two campaigns that differ only in secrets, and an eventful story to play in them both."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from guiser import Campaign, Refusal, systems
from guiser.campaign.dispatch import is_press
from guiser.campaign.reports import Met
from guiser.conformance.table import illusions, lying_skill, table, typed, typical
from guiser.rules.beliefs import BELIEFS
from guiser.rules.info import FAMILIARITY

Surface = Callable[[Campaign], object]

GUARDS = 3  # the entry that added them


def compare(first: Campaign, second: Campaign, surface: Surface) -> None:
    assert surface(first) == surface(second), "a secret reached the player"


def played_twins(system: str, folder: Path, random: Random, steps: int = 6) -> tuple[Campaign, Campaign]:
    """Two campaigns in which Sam lives the same story, around different dice and different hidden doings."""
    folder.mkdir(exist_ok=True)
    first, second = (table(system, folder / f"{name}.guiser", Random(random.random())) for name in "ab")
    made = first.counter("Alarm", on={"suspicious": 1, "seen-through": 2, "lie": 1, "1h": 1}, at="2: Bells").number
    preps = [[], *([typed(modifier)] for modifier in first.rules().modifiers("don").values())]
    public: list[Surface] = [
        lambda campaign: campaign.doff("Spy"),
        lambda campaign: campaign.tell("Sam", "You hear footsteps."),
        lambda campaign: campaign.wait("5h"),
        lambda campaign: (campaign.tell("Sam", "Oops."), campaign.undo()),
        lambda campaign: campaign.seat("Sam").ask("Spy", "Monk"),
        lambda campaign: campaign.decline("Spy"),
        lambda campaign: campaign.seat("Sam").study("Spy", "Assassin"),
        lambda campaign: campaign.decline_study("Spy"),
        lambda campaign: campaign.tell("everyone", "A bell rings."),
        press_all,
    ]
    for step in range(steps):
        if step == 0 or random.random() < 0.4:
            _don_alike(first, second, random.choice(["Nun", "Baron"]), random.choice(preps), random)
            for campaign in (first, second):  # by the time it is pressed, the secret behind it may not even work
                meeting = {
                    "wearer": "Spy",
                    "observers": random.choice(["gate", "Guard 1", "Porter:ordinary"]),
                    "again": True,
                }
                campaign.offer("Sam", "meet", meeting)
            _offer_openly(first, second, system)
        else:
            act = random.choice(public)
            for campaign in (first, second):
                with suppress(Refusal):
                    act(campaign)
        for campaign in (first, second):
            for _ in range(random.randint(1, 4)):
                with suppress(Refusal):
                    _in_secret(campaign, system, random)
    with suppress(Refusal):  # every tick is judged again, unless the counter was removed
        first.undo(made)
    first.counter("Heat", on={"seen-through": 1, "lie": 1, "1m": 1}, at="1: Whistles")
    _meet_sergeant_bell(first, second, system, random)
    _see_past_an_illusion(first, second, system)
    _correct_what_was_revealed(first, second, system, random)
    _outlast_a_spell(first, second, system)
    _lose_a_friend(first, second, system)
    real_and_decoy(first, second, system, random)
    for campaign in (first, second):  # so that a front end always has one to show and to press
        campaign.add("Understudy", typical(system, "wearer"), tags=campaign.rules().info.tags[:1])
        campaign.offer("Sam", "don", {"wearer": "Understudy", "takes": 0})
    return first, second


def _meet_sergeant_bell(real: Campaign, false: Campaign, system: str, random: Random) -> None:
    """Sam's character meets the Sergeant in one campaign and an impostor in the other, and is shown the rolls."""
    stats = typical(system, "wearer") | typical(system, "observer")
    tags = real.rules().info.tags[:1]
    for campaign in (real, false):
        campaign.add("Sergeant Bell", stats, tags=tags)
        campaign.add("Envoy", stats, player="Sam", tags=tags)
    seed = random.random()
    shows_a_face = system not in systems.EVER_PRESENT
    if shows_a_face:
        false.add("Changeling", stats, tags=tags)
        false.don("Changeling", "sergeant bell", takes=0)
    for campaign, bell in ((real, "Sergeant Bell"), (false, "Changeling" if shows_a_face else "Sergeant Bell")):
        same_dice = Campaign(campaign.path, random=Random(seed))
        same_dice.don("Envoy", "Herald", takes=0)
        met = same_dice.meet("Envoy", bell).number
        campaign.reveal("Sam", met)
        with suppress(Refusal):  # in a game that has none
            campaign.reveal("Sam", same_dice.follow_up("Envoy", bell, lying_skill(real)).number)
        campaign.rename("Sergeant Bell", f"Traitor {random.randrange(10**6)}")
        campaign.reveal("Sam", met)


def _see_past_an_illusion(bare: Campaign, made_up: Campaign, system: str) -> None:
    """Sam's character has every sense. Under the illusion is a true face in one campaign, and a false in the other."""
    senses = [trait.name for trait in bare.rules().info.traits if "observer" in trait.of]
    for illusion in illusions(bare)[:1]:
        for campaign in (bare, made_up):
            campaign.add("Seer", typical(system, "observer"), player="Sam", tags=senses)
            campaign.add("Wizard", typical(system, "wearer"), tags=campaign.rules().info.tags[:1])
        made_up.don("Wizard", "Cook", mods="+90", takes=0)
        for campaign in (bare, made_up):
            same_dice = Campaign(campaign.path, random=Random(1))
            same_dice.don("Wizard", "Bishop", mods=illusion, takes=0)
            campaign.reveal("Sam", same_dice.meet("Wizard", "Seer").number)


def _correct_what_was_revealed(kept: Campaign, corrected: Campaign, system: str, random: Random) -> None:
    """Both show Sam the same rolls. Then one changes their dice, and who was in disguise, and takes a roll out."""
    stats = typical(system, "wearer") | typical(system, "observer")
    tags = kept.rules().info.tags[:1]
    seed = random.random()
    for campaign in (kept, corrected):
        same_dice = Campaign(campaign.path, random=Random(seed))
        campaign.add("Doppelganger", stats, tags=tags)
        campaign.add("Guest", stats, player="Sam", tags=tags)
        same_dice.don("Guest", "Pilgrim", takes=0)
        donned = same_dice.don("Doppelganger", "Innkeeper", takes=0).number
        met = same_dice.meet("Guest", "Doppelganger").number
        campaign.reveal("Sam", met)
    corrections: list[Surface] = [
        lambda campaign: campaign.undo(donned),
        lambda campaign: campaign.amend(met, dice="..."),
        lambda campaign: (campaign.amend(met, observer_mods="+90"), campaign.undo(), campaign.redo()),
        lambda campaign: (campaign.amend(met, drop=True), campaign.undo()),
    ]
    for correct in random.sample(corrections, len(corrections)):
        with suppress(Refusal):  # as for new dice where none is rolled
            correct(corrected)


def _outlast_a_spell(plain: Campaign, corrected: Campaign, system: str) -> None:
    """Sam's spell runs out during a wait. In one, it first ran out as someone dressed, until that was dropped."""
    tags = plain.rules().info.tags[:1]
    for illusion in illusions(plain)[:1]:
        for campaign in (plain, corrected):
            campaign.add("Mage", typical(system, "wearer"), player="Sam", tags=tags)
            for character in campaign.view("Sam").characters:  # so that no other spell ends
                with suppress(Refusal):
                    campaign.doff(character, everything=True)
            Campaign(campaign.path, random=Random(1)).don("Mage", "Bishop", mods=illusion, takes=0)
        corrected.add("Dawdler", typical(system, "wearer"), tags=tags)
        dressing = corrected.don("Dawdler", takes="2d").number
        for campaign in (plain, corrected):
            campaign.wait("2d")
        corrected.amend(dressing, drop=True)


def _lose_a_friend(whole: Campaign, replaced: Campaign, system: str) -> None:
    """In one campaign an impostor takes the place of Sam's character, and goes where that one's group goes."""
    stats = typical(system, "wearer") | typical(system, "observer")
    tags = whole.rules().info.tags[:1]
    for campaign in (whole, replaced):
        campaign.add("Friend", stats, player="Sam", groups="friends", tags=tags)
        campaign.add("Double", stats, tags=tags)
    replaced.don("Double", "Friend", replace=True, takes=0)
    for campaign in (whole, replaced):
        campaign.tell("friends", "You make camp.")
        Campaign(campaign.path, random=Random(1)).don("friends", "Pilgrim", takes=0)
        campaign.add("Warden", typical(system, "observer"))
        campaign.offer("Sam", "meet", {"wearer": "friends", "observers": "Warden"})
        _press(campaign)
        campaign.doff("friends")


def press_all(campaign: Campaign) -> None:
    for offer in campaign.view("Sam").offers:
        if offer.die:
            with suppress(Refusal):
                campaign.seat("Sam").press(offer.number, 10**6)
        campaign.seat("Sam").press(offer.number, "14n1" if offer.die else None)


def _offer_openly(first: Campaign, second: Campaign, system: str) -> None:
    """Sam's total stands for a different stat in each campaign."""
    info = first.rules().info
    if not (info.roll and "meet" in info.using.at and info.skills):
        return
    for campaign, skill in ((first, info.skills[0]), (second, info.skills[-1])):
        guard = f"Sentry {len(campaign.log())}"
        campaign.add(guard, typical(system, "observer"))
        # A spell may leave the wearer no roll. Their preparations are alike, so that holds for both or for neither.
        with suppress(Refusal):
            campaign.offer("Sam", "meet", {"wearer": "Spy", "observers": guard, "using": skill}, open=True)


def _don_alike(first: Campaign, second: Campaign, persona: str, prep: list[str], random: Random) -> None:
    """Other dice, with the same impression: that much the player is meant to learn."""

    def impression(path: Path | str, seed: float) -> str | None:
        return Campaign(path, random=Random(seed)).don("Spy", persona, mods=prep).wearers[0].impression

    seed = random.random()
    wanted = impression(first.path, seed)
    rehearsal = second.path.with_suffix(".rehearsal")
    others = (random.random() for _ in range(10))
    alike = (other for other in others if impression(shutil.copy(second.path, rehearsal), other) == wanted)
    impression(second.path, next(alike, seed))


def _in_secret(campaign: Campaign, system: str, random: Random) -> None:
    game = campaign.rules()
    guard = f"Guard {random.randint(1, 3)}"
    extra = random.choice(["Baron", "NUN", "Assassin"])
    events = [typed(event) for event in game.info.events]
    skill = lying_skill(campaign)
    secrets: list[Callable[[], object]] = [
        lambda: campaign.meet("Spy", "gate", again=True, mods=f"{random.randint(-9, 9):+}"),
        lambda: campaign.meet("Spy", guard),
        lambda: campaign.meet("Spy", f"{extra}:{random.choice(list(game.stocks))},count={random.randint(1, 2)}"),
        lambda: _meet_as_a_party(campaign, system, random),
        lambda: campaign.meet("Spy", guard, again=True, mods="-1d4 bane", observer_mods="+1d6"),
        lambda: campaign.meet("Spy", guard, again=True, dice=f"t={random.randint(1, 25)} ..."),
        lambda: (campaign.meet("Spy", guard, again=True), campaign.undo()),
        lambda: campaign.follow_up("Spy", guard, skill, mods=f"{random.randint(-9, 9):+}"),
        lambda: campaign.believe(guard, "Spy", random.choice(BELIEFS)),
        lambda: campaign.knows(guard, random.choice(["Spy", "Nun"]), random.choice(FAMILIARITY)),
        lambda: campaign.set(guard, {stat: random.randint(1, 9) for stat in typical(system, "observer")}),
        lambda: campaign.add(extra, typical(system, "wearer"), player="Kim", tags=game.info.tags[:1]),
        lambda: (campaign.don(extra, "Nun", takes=0), campaign.meet(extra, ["gate", "Spy"])),
        lambda: (campaign.remove("Guard 1"), campaign.add("Guard 1", typical(system, "observer"), groups="gate")),
        lambda: campaign.rename(extra, "Duke"),
        lambda: campaign.rename(random.choice(["Baron", "Nun"]), f"Lich {random.randrange(10**6)}"),
        lambda: campaign.add(random.choice(["Baron", "Nun", "Monk"]), typical(system, "observer")),
        lambda: campaign.persona(random.choice(["Baron", "Nun"]), invented=True),
        lambda: campaign.persona(random.choice(["Baron", "Nun", "Monk"]), keep="+0 forged papers"),
        lambda: campaign.persona(random.choice(["Baron", "Nun", "Monk"]), wanted_by=random.choice([guard, "gate"])),
        lambda: campaign.meet("Spy", guard, placed_as=random.choice(["Baron", "Nun"]), again=True),
        lambda: campaign.believe(guard, "Spy", random.choice(["suspicious", "recognised"]), placed_as="Nun"),
        lambda: _meet_in_a_mask(campaign, random.choice(["Baron", "Nun"])),
        lambda: campaign.persona(f"Alias {random.random()}", invented=True, rename=f"Alias {random.random()}"),
        lambda: campaign.amend(GUARDS, {stat: random.randint(1, 9) for stat in typical(system, "observer")}),
        lambda: _amend_a_meeting(campaign, random),
        lambda: (_amend_a_meeting(campaign, random), campaign.undo()),
        lambda: _spread_word(campaign, guard, random),
        lambda: _spread_word(campaign, guard, random),
        lambda: campaign.silence(guard, lift=random.random() < 0.5),
        lambda: campaign.note("Sam must not know.", about=random.choice(["Spy", "Sam", "Nun"])),
        lambda: campaign.night("The betrayal"),
        lambda: campaign.counter("Alarm", add=random.randint(-2, 2), on={"wanted": 1, "3h": -1}, at="1: Bells"),
        lambda: campaign.counter("Alarm", remove=True),
        lambda: campaign.believe("Spy", extra, random.choice(BELIEFS), because="a slip of the tongue"),
        lambda: campaign.dismiss("Sam", extra),
        lambda: campaign.tell("Kim", "Sam is being followed."),
        lambda: events and campaign.event("Spy", random.choice(events)),
    ]
    random.choice(secrets)()


def _meet_as_a_party(campaign: Campaign, system: str, random: Random) -> object:
    """Sam's character is counted in with someone whom Sam knows nothing of."""
    shadow = f"Shadow {random.randrange(10**6)}"
    campaign.add(shadow, typical(system, "wearer"), groups="crew", tags=campaign.rules().info.tags[:1])
    campaign.set("Spy", groups="crew")
    campaign.don(shadow, takes=0)
    lead = random.choice(["Spy", shadow, None])
    return campaign.meet("crew", "gate", again=True, lead=lead, together=lead is None)


def _meet_in_a_mask(campaign: Campaign, persona: str) -> None:
    """It is then no mask again, so that the GM can go on making the same offers in both campaigns."""
    campaign.persona(persona, mask=True)
    with suppress(Refusal):
        campaign.meet("Spy", "gate")
    campaign.persona(persona, not_mask=True)


def _spread_word(campaign: Campaign, guard: str, random: Random) -> None:
    """Word of Sam's character goes round the gate, and word of someone else goes to Sam's character."""
    after = random.choice(["0m", "1h", "7h"])
    lurker = f"Lurker {random.randrange(10**6)}"
    campaign.add(lurker)
    campaign.set("gate", reports_to=["gate", "Spy"], after=after)
    campaign.believe(guard, lurker, random.choice(["seen-through", "recognised"]), persona="Beggar")
    campaign.believe(guard, "Spy", "seen-through", persona="Nun")
    campaign.report(guard, ["Spy", "gate"], after=after)
    if random.random() < 0.5:
        random.choice([campaign.stop, campaign.hurry])(guard)


def _amend_a_meeting(campaign: Campaign, random: Random) -> object:
    meetings = [entry.number for entry in campaign.log() if isinstance(entry.report, Met) or is_press(entry)]
    number = random.choice(meetings) if meetings else campaign.meet("Spy", "gate").number
    return campaign.amend(number, mods=f"{random.randint(-3, 3):+} luck", dice=random.choice([None, "..."]))


def real_and_decoy(real: Campaign, decoy: Campaign, system: str, random: Random) -> None:
    """Sam's Lookout is offered real rolls in one campaign, and in the other decoys, which have nothing behind them.

    Each then meets the same fate.
    """
    stats = typical(system, "wearer") | typical(system, "observer")
    info = real.rules().info
    for campaign in (real, decoy):
        for name in ("Lookout", "Mole"):
            campaign.add(name, stats, player="Sam" if name == "Lookout" else None, tags=info.tags[:1])
    _dress_the_mole(real)
    meeting = {"wearer": "Mole", "observers": "Lookout", "again": True}
    for fate in random.sample(FATES, 4):
        note = random.choice(["", "Look sharp"])
        is_open = random.random() < 0.5 and _can_be_open(real, meeting)
        real.offer("Sam", "meet", meeting, note=note, open=is_open)
        decoy.decoy("Lookout", note=note, open=is_open)
        for campaign in (real, decoy):
            fate(campaign)
        while real.status("Mole").wearers[0].disguises[0].burned:  # by the roll that was pressed
            _dress_the_mole(real)
    for campaign in (real, decoy):
        campaign.seat("Sam").study("Lookout", "the tinker")
    if _can_be_open(real, meeting):  # which answers the wish in neither
        real.offer("Sam", "meet", meeting, open=True)
        decoy.decoy("Lookout", open=True)
    real.study("Lookout", "Mole")
    decoy.decoy("Lookout")
    fate = random.choice(FATES)
    for campaign in (real, decoy):
        fate(campaign)


def _dress_the_mole(campaign: Campaign) -> None:
    campaign.don("Mole", "Tinker", takes=0)
    campaign.believe("Lookout", "Mole", "suspicious")  # which makes them roll in every game, and drafts a clue


def _can_be_open(campaign: Campaign, meeting: dict[str, object]) -> bool:
    """Only where the observer has a total to call. The offer itself is made in a copy."""
    with TemporaryDirectory() as folder:
        try:
            Campaign(shutil.copy(campaign.path, folder)).offer("Sam", "meet", meeting, open=True)
        except Refusal:
            return False
    return True


def _press(campaign: Campaign) -> None:
    offer = campaign.view("Sam").offers[-1]
    with suppress(Refusal):
        campaign.seat("Sam").press(offer.number, "many")
    campaign.seat("Sam").press(offer.number, "14n1" if offer.die else None)


def _press_and_undo(campaign: Campaign) -> None:
    _press(campaign)
    campaign.undo()


def _change_hands(campaign: Campaign) -> None:
    campaign.set("Lookout", player="")
    campaign.set("Lookout", player="Sam")


FATES: list[Surface] = [
    _press,
    _change_hands,
    lambda campaign: None,
    lambda campaign: campaign.undo(),
    lambda campaign: (campaign.undo(), campaign.redo()),
    _press_and_undo,
    lambda campaign: campaign.withdraw("Sam", campaign.view("Sam").offers[-1].number),
    lambda campaign: campaign.amend(campaign.log(1)[0].number, drop=True),
]
