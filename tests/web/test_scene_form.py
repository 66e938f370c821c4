"""The scene's form with no browser: what is served is sent back, as a page would send it."""

import re
from html import unescape
from html.parser import HTMLParser

import pytest
from on_screen import arrange

from guiser import systems
from guiser.campaign.scene.in_hand import Present, SceneInHand
from guiser.errors import Refusal
from guiser.web import scene_actions
from guiser.wording.odds import percent


class Page(HTMLParser):
    """The scene as one device last saw it."""

    def __init__(self, campaign):
        super().__init__()
        self.campaign = campaign
        self.load()

    def load(self):
        self.html = scene_actions.show(self.campaign, [])["html"]
        self.fields = []
        self.feed(self.html)
        return self

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        if tag == "select":
            self.select = has["name"]
        elif tag == "option" and "selected" in has:
            self.fields.append((self.select, has["value"]))
        elif tag == "input" and (has.get("type") != "checkbox" or "checked" in has):
            self.fields.append((has["name"], has.get("value", "")))

    def send(self, action, typed):
        """Whatever is typed in a box that adds someone is finished with."""
        fields = [field for field in self.fields if field[0] not in typed] + list(typed.items())
        added = [(f"adding-{name}", value) for name, value in fields if name.startswith(("party:", "here:"))]
        try:
            return action(self.campaign, fields + added)
        finally:
            self.load()

    def arrange(self, typed=None):
        self.send(scene_actions.arrange, typed or {})

    def roll(self, typed=None):
        return self.campaign.entry(self.send(scene_actions.roll, typed or {})["number"])

    def lie(self, typed=None):
        """In a scene of two."""
        return self.roll({"roll": " ".join(["lie", *self.keys()]), **(typed or {})})

    def keys(self):
        return [key for side, key in self.fields if side in ("party", "here")]

    def texts(self, kind):
        parts = re.findall(rf'<div class="{kind}"[^>]*>(.*?)</div>', self.html, re.DOTALL)
        plain = (re.sub(r'<small class="whose">.*?</small>|<[^>]+>', " ", part) for part in parts)
        return [" ".join(unescape(text).split()) for text in plain]

    def pairs(self):
        return self.texts("between")


def names(campaign):
    scene = campaign.scene()
    return [one.name for one in (*scene.party, *scene.here)]


@pytest.fixture
def inn(new):
    campaign = new("dnd5e")
    campaign.add("Vex", {"deception": 5, "spell-dc": 14, "insight": 0}, player="Sam")
    campaign.add("Bo", {"deception": 0})
    campaign.add("Guard", {"insight": 1}, count=2, groups="gate")
    campaign.add("Prior", {"insight": 4})
    campaign.don("Vex", "Monk", dice="10")
    return campaign


@pytest.mark.parametrize("system", systems.BUILT_IN)
def test_every_game_gives_a_verdict_from_names_alone(system, new):
    met = Page(new(system)).roll({"party:name": "Mira", "party:persona": "Nun", "here:name": "Guard"})
    assert met.number == 2
    assert [(check.persona, check.observer) for check in met.report.checks] == [("Nun", "Guard")]


@pytest.mark.parametrize("name", ["Dr: No", "Smith, John", "Cut; Thrust", "<b>Al</b> & Co", "int=5", "@1: Hal", "7"])
def test_any_name_can_wear_watch_and_have_its_own_modifiers_and_dice(name, nun):
    page = Page(nun)
    page.arrange({"here:name": name})
    assert "to pass" in page.pairs()[0]
    _, key = page.keys()
    [check] = page.roll({f"{key}:mods,": "+5 sober", f"{key}:dice": "99"}).report.checks
    assert (check.observer, check.rolls[0].value) == (name, 99)
    assert "sober" in [term.label for term in check.observer_terms]

    nun.set(name, {"disguise": 50})
    arrange(nun, [Present(name=name, persona=f"{name}'s aunt", prep=("+5 wig",)), "Ann"], ["Tom"])
    assert all("to pass" in text for text in page.load().pairs())
    assert "<b>Al" not in page.html
    assert [(one.wearer, one.persona) for one in page.roll().report.dressed] == [(name, f"{name}'s aunt")]


@pytest.mark.parametrize("name", ["Ann, Mira", "Mira; Nix", "a=b"])
def test_a_new_wearers_name_is_not_read_as_a_list(name, nun):
    with pytest.raises(Refusal, match="one wearer at a time"):
        Page(nun).arrange({"party:name": name})


@pytest.mark.parametrize("how", [{}, {"as_one": True}, {"together": True}, {"lead": 1}])
@pytest.mark.parametrize("persona", ["", "Mule"])
def test_every_pair_says_something_before_and_after(how, persona, inn):
    arrange(inn, ["Vex", Present(name="Bo", persona=persona)], ["gate", "Guard 2", "Prior", "Vex"], **how)
    page = Page(inn)
    assert all(page.pairs()), page.pairs()
    page.roll()
    assert all(page.pairs()), page.pairs()


def test_a_wearer_with_no_face_has_no_odds(inn):
    arrange(inn, ["Bo"], ["Prior"])
    [outlook] = Page(inn).texts("outlook")
    assert "%" not in outlook
    assert "disguise" in outlook


def test_a_party_that_shrinks_to_one_has_no_group_check(inn):
    arrange(inn, ["Vex", "Bo"], ["Prior"], together=True)
    inn.remove("Bo")
    assert not Page(inn).roll().report.summary.startswith("Together")


def test_a_page_that_has_missed_the_news_still_means_the_same_people(inn):
    inn.add("Maid", {"insight": 0}, count=2, groups="kitchen")
    arrange(inn, ["Vex"], ["gate", "Prior", "kitchen", "Bo"])
    page = Page(inn)
    inn.rename("Prior", "Abbot")
    inn.add("Prior", {"insight": 0})
    inn.rename("gate", "watch")
    inn.remove("kitchen")
    inn.remove("Bo")
    inn.add("Bo", {"insight": 0})
    assert page.roll().inputs["observers"] == ["watch", "Abbot"]


def test_someone_new_who_is_removed_leaves_the_scene_until_that_is_undone(inn):
    Page(inn).roll({"here:name": "Cook"})
    inn.remove("Cook")
    assert names(inn) == ["Vex"]
    inn.undo()
    assert names(inn) == ["Vex", "Cook"]


def test_a_face_that_is_to_come_gives_way_only_to_one_that_is_put_on(inn):
    arrange(inn, [Present(name="Vex", persona="Sailor")], ["Prior"])
    inn.doff("Vex")
    assert inn.scene().party[0].persona == "Sailor"
    page = Page(inn)
    inn.don("Vex", "Cook", dice="10")
    met = page.roll().report
    assert (met.dressed, met.checks[0].persona) == ([], "Cook")


def test_the_face_under_an_illusion_is_remembered_and_can_be_shown_again(inn):
    inn.meet("Vex", "Prior")
    inn.don("Vex", "Duke", mods="disguise-self")
    page = Page(inn)
    wearer, _ = page.keys()
    assert (f"{wearer}:persona", "Duke") in page.fields
    page.arrange({f"{wearer}:persona": "monk"})
    assert "fooled" in page.pairs()[0]
    assert page.roll().report.dressed == []
    assert (f"{wearer}:persona", "Monk") in page.fields
    assert inn.scene().party[0].persona == ""


def test_a_scent_mask_is_not_a_face_and_another_games_layer_goes_on_once(nun):
    nun.add("Dog", {"scent": 50})
    nun.doff("Ann")
    arrange(nun, [Present(name="Ann", persona="stranger")], ["Dog"], system="anarea")
    page = Page(nun)
    wearer, _ = page.keys()
    assert [one.system for one in page.roll({"roll": f"dress {wearer}"}).report.wearers] == ["anarea"]
    assert page.roll().report.dressed == []
    page.arrange({"system": ""})
    assert (f"{wearer}:persona", "") in page.fields
    assert all(page.pairs())


@pytest.mark.parametrize("total", [None, 19])
def test_an_offered_roll_takes_the_new_face_and_the_new_people(total, inn):
    page = Page(inn)
    [wearer] = page.keys()
    offer = {"offer": "Sam", "open": "true" if total else ""}
    page.roll({f"{wearer}:persona": "Sailor", "here:name": "Cook", "here:count": "2", **offer})
    assert "to pass each" in page.pairs()[0]
    inn.seat("Sam").press(inn.view("Sam").offers[0].number, total)
    met = inn.log(1)[0].report
    assert [(check.persona, check.observer) for check in met.checks] == [("Sailor", "Cook 1"), ("Sailor", "Cook 2")]
    assert "to pass" not in page.load().pairs()[0]
    assert inn.scene().party[0].persona == ""


def test_a_place_that_is_called_up_can_be_changed_and_counts_as_played(inn):
    scenes = [{"name": "Door", "observers": "Prior"}, {"name": "Yard", "observers": "gate", "as_one": True}]
    inn.save_plan({"wearer": "Vex", "persona": "Monk", "scene": scenes}, "Heist")
    called_up = inn.call_up("Heist", "Yard")
    page = Page(inn)
    page.arrange()
    assert inn.scene() == called_up
    page.roll({"mods,": "+1 fog"})
    assert list(inn.plans()[0].played) == [called_up.place[1]]


def test_a_stock_that_has_gone_leaves_a_stat_to_be_asked_for(inn):
    arrange(inn, ["Vex"], [Present(name="Cook", stock="of-another-edition")])
    assert Page(inn).texts("outlook") == ["Fill in Cook's insight."]


def test_half_a_modifier_is_kept_and_one_typed_by_name_counts_once(nun):
    arrange(nun, ["Ann"], ["Tom"])
    page = Page(nun)
    page.arrange({"mods,": "shad"})
    assert "shadows" in page.texts("outlook")[0]
    with pytest.raises(Refusal, match="shadows"):
        page.roll()
    for _ in range(2):
        page.arrange({"mods,": "+1, +1, shadows"})
    assert sorted(nun.scene().mods) == ["+1", "+1", "shadows"]


def test_a_lie_spends_the_dice_that_it_used_and_waits_for_nobody_else(inn):
    party = [Present(name="Vex", mods=("+1d4 guidance",)), Present(name="Bo", mods=("+1d4 guidance",))]
    arrange(inn, party, ["Prior", Present(name="Undescribed")], mods=("+1d6 inspiration",))
    page = Page(inn)
    wearer, _, observer, _ = page.keys()
    assert page.roll({"roll": f"lie {wearer} {observer}"}).inputs["mods"] == ["+1d6 inspiration", "+1d4 guidance"]
    assert [one.mods for one in (inn.scene(), *inn.scene().party)] == [(), (), ("+1d4 guidance",)]


def test_a_lie_and_its_odds_take_those_of_the_scenes_modifiers_that_bear_on_it(inn):
    inn.meet("Vex", "Prior")
    mods = ("advantage", "+5 good story", "touch")
    arrange(inn, [Present(name="Vex", mods=("+2 good story",))], ["Prior"], mods=mods, observer_mods=("-1 sleepy",))
    used = {"mods": ["advantage", "+2 good story"], "observer_mods": ["-1 sleepy"]}
    page = Page(inn)
    assert f"Lie {percent(inn.odds('Vex', 'Prior', skill='deception', **used).undetected, 0)}" in page.pairs()[0]
    assert used.items() <= page.lie().inputs.items()
    assert set(inn.scene().mods) == set(mods)


def with_typical(campaign, *cast):
    info = campaign.rules().info
    for name in cast:
        campaign.add(name, {info.lie: info.stats[0].typical} | {stat.name: stat.typical for stat in info.stats})
    return campaign


def test_a_lie_spends_what_the_scene_paid_for(new):
    campaign = with_typical(new("blades"), "Spy", "Guard")
    campaign.don("Spy", "Nun")
    arrange(campaign, ["Spy"], ["Guard"], mods=("assist", "push"))
    assert Page(campaign).lie().inputs["mods"] == ["assist", "push"]
    assert campaign.scene().mods == ()


@pytest.fixture
def keep(new):
    """Mimic stands in for Kim's Brak, in a game where both sides roll for a lie."""
    campaign = with_typical(new("d20"), "Vex", "Prior", "Brak", "Mimic")
    campaign.set("Brak", player="Kim")
    campaign.don("Vex", "Monk")
    campaign.don("Mimic", "Brak", replace=True, dice="12")
    return campaign


@pytest.mark.parametrize("offered", [False, True])
@pytest.mark.parametrize(("wearer", "listener"), [("Brak", "Prior"), ("Vex", "Brak")])
def test_the_real_ones_dice_count_for_the_impostor_at_a_lie(wearer, listener, offered, keep):
    arrange(keep, [wearer], [listener], typed_dice=True)
    page = Page(keep)
    if offered:
        page.lie({"offer": "Kim", "open": "true"})
        keep.seat("Kim").press(keep.view("Kim").offers[0].number, 17)
    else:
        page.lie({f"{page.keys()[listener == 'Brak']}:dice": "17"})
    [tried] = keep.log(1)[0].report.attempts
    assert "Mimic" in (tried.wearer, tried.observer)
    assert [roll.value for roll in tried.rolls if roll.who == "Mimic"] == [17]
    assert "Mimic" not in str(keep.view("Kim"))


def test_a_games_own_lie_leaves_the_observers_modifiers_out(nun):
    nun.meet("Ann", "Tom", dice="90")
    arrange(nun, ["Ann"], [Present(name="Tom", mods=("-5 sleepy",))], observer_mods=("-5 dark",))
    assert Page(nun).lie().command == "follow-up"


def test_dice_for_someone_who_rolls_none_are_refused_at_their_box(inn):
    arrange(inn, ["Vex"], ["Prior"], typed_dice=True)
    page = Page(inn)
    wearer, _ = page.keys()
    with pytest.raises(Refusal, match="Vex rolls no dice") as refused:
        page.roll({"again": "true", f"{wearer}:dice": "23", f"{wearer}:total": "true"})
    assert (refused.value.field, refused.value.hints) == (f"{wearer}:dice", [])


@pytest.mark.parametrize("system", [system for system, source in systems.BUILT_IN.items() if source.endswith(".toml")])
@pytest.mark.parametrize("played", ["Spy", "Guard"])
def test_a_total_is_offered_only_to_a_side_that_can_call_one(new, system, played):
    campaign = new(system)
    for name in ("Spy", "Guard"):
        campaign.add(name, {stat.name: stat.typical for stat in campaign.rules().info.stats})
    campaign.set(played, player="Sam")
    arrange(campaign, [Present(name="Spy", persona="Nun")], ["Guard"], typed_dice=True)
    page = Page(campaign)
    can_call = {}
    for name, key in zip(("Spy", "Guard"), page.keys(), strict=True):
        try:
            campaign.meet("Spy", "Guard", persona="Nun", dice=f"{name}: total 9")
        except Refusal:
            can_call[name] = False
        else:
            can_call[name] = True
            campaign.undo()
        assert (f'name="{key}:total"' in page.html) == can_call[name], name
    assert ("they type their total" in page.html) == (can_call["Spy"] or can_call[played])


def test_guards_are_counted_before_anything_is_rolled(inn):
    arrange(inn, [Present(name="Vex", persona="Monk")], [])
    page = Page(inn)
    assert "how many Guards" in page.send(scene_actions.roll, {"here:name": "Guards"})["summary"]
    met = page.roll({f"{page.keys()[-1]}:count": "3"}).report
    assert [check.observer for check in met.checks] == ["Guards 1", "Guards 2", "Guards 3"]
    assert inn.cast("Guards 1")[0].stats == inn.rules().stocks["guard"].stats


def test_the_headline_leaves_out_those_who_already_know(nun):
    nun.add("Maid", {"int": 70})
    nun.believe("Tom", "Ann", "seen-through")
    arrange(nun, ["Ann"], ["Tom", "Maid"])
    chance = percent(nun.odds("Ann", "Maid").undetected)
    assert Page(nun).texts("outlook") == [f"{chance} that nobody else sees through"]


def test_a_lie_shows_its_odds_and_the_sides_can_be_swapped(inn):
    inn.don("Bo", "Monk", dice="15")
    inn.meet("Bo", "Vex")
    arrange(inn, [Present(name="Bo", mods=("+2 letter",))], ["Vex"])
    page = Page(inn)
    assert f"Lie {percent(inn.odds('Bo', 'Vex', skill='deception', mods='+2').undetected, 0)}" in page.pairs()[0]
    page.arrange({"arrange": "swap"})
    assert names(inn) == ["Vex", "Bo"]


def test_an_impostor_takes_a_place_in_the_scene_and_gives_it_back(new):
    campaign = new("dnd5e")
    for name in ("Ada", "Brak", "Mimic", "Guard"):
        campaign.add(name, {"deception": 3, "insight": 1})
    party = (Present(name="Ada"), Present(name="Brak"), Present(name="Mimic", persona="Brak"))
    campaign.arrange(SceneInHand(party, (Present(name="Guard"),)))
    page = Page(campaign)
    _, brak, mimic, _ = page.keys()
    assert "Take Brak's place" in unescape(page.html)
    page.roll({"roll": f"replace {mimic}"})
    assert [one.met for one in campaign.scene().party] == ["Ada", "Mimic"]
    met = page.roll({f"{brak}:persona": "Nun", f"{brak}:mods,": "+2 calm"}).report
    assert [one.wearer for one in met.dressed] == ["Brak"]
    assert [(check.wearer, check.persona) for check in met.checks] == [("Mimic", "Brak")]
    assert [check.wearer for check in page.roll({f"{brak}:in_person": "true"}).report.checks] == ["Brak"]
    page.roll({"roll": f"return {brak}"})
    assert campaign.status().away == []
    assert [one.met for one in campaign.scene().party] == ["Ada", "Brak"]


def test_a_label_with_a_comma_comes_back_whole(nun):
    wig, sleepy = '+2 wig, "well" kept', "-1 tired, and bored"
    scene = {"name": "Hall", "observers": ["Tom"], "mods": [wig, "+1 hat"], "observer-mods": [f"Tom: {sleepy}"]}
    nun.save_plan({"wearer": "Ann", "persona": "Maid", "prep": [wig], "scene": [scene]}, "ledger")
    called_up = nun.call_up("ledger", "Hall")
    page = Page(nun)
    page.arrange()
    assert nun.scene() == called_up
    page.arrange({"mods,": '"+3 tall, dark", +1 "Red" hat'})
    assert nun.scene().mods == ("+3 tall, dark", '+1 "Red" hat')


@pytest.fixture
def hall(nun):
    """A plan's scene, called up, in which Bo makes Ann up."""
    nun.add("Bo", {"disguise": 90})
    scene = {"name": "Hall", "observers": ["Tom"]}
    nun.save_plan({"wearer": "Ann", "persona": "Maid", "by": "Bo", "scene": [scene]}, "ledger")
    nun.call_up("ledger", "Hall")
    return Page(nun)


@pytest.mark.parametrize("press", ["meet", "dress"])
def test_a_plans_artist_comes_with_its_scene(press, hall, nun):
    assert hall.texts("outlook") == [f"{percent(nun.plan('ledger').undetected)} undetected"]
    nun.rename("Bo", "Beau")
    assert "made by Beau" in hall.load().html
    [dressed] = hall.roll({"roll": f"{press} {hall.keys()[0]}" if press == "dress" else press}).report.parts()[:1]
    assert dressed.artist == "Beau"
    assert "made by" not in hall.html


@pytest.mark.parametrize("press", ["meet", "dress", "replace"])
def test_a_plans_persona_keeps_from_the_player_the_new_name_of_whom_it_copies(press, nun):
    nun.save_plan({"wearer": "Ann", "persona": "Tom", "scene": {"observers": "Tom"}}, "ledger")
    nun.rename("Tom", "The Lich")
    assert nun.call_up("ledger", "1").party[0].persona == "The Lich"
    page = Page(nun)
    page.roll({"roll": press if press == "meet" else f"{press} {page.keys()[0]}"})
    assert nun.view("Sam").wearing[0].persona == "Tom"
    assert "Lich" not in str(nun.view("Sam"))


def test_a_plans_artist_can_be_sent_away(hall):
    assert hall.roll({f"{hall.keys()[0]}:by": ""}).report.dressed[0].artist == "Ann"


def test_a_plans_again_is_for_one_meeting(nun):
    nun.meet("Ann", "Tom", dice="90")
    nun.save_plan({"wearer": "Ann", "persona": "Nun", "scene": [{"observers": ["Tom"], "again": True}]}, "ledger")
    nun.call_up("ledger", "1")
    page = Page(nun)
    assert page.texts("outlook") == [f"{percent(nun.plan('ledger').undetected)} undetected"]
    assert page.roll().report.checks[0].rolled
    assert not nun.scene().again
    nun.keep_scene("Scene 1", "ledger")
    assert nun.saved_plan("ledger").script.scenes[0].again


def test_what_calling_up_leaves_out_is_said_until_the_scene_ends(nun):
    nun.add("Guard", {"int": 40}, count=3, groups="gate")
    party = [{"wearer": "Ann", "persona": "Nun"}, {"wearer": "Ann", "system": "anarea"}]
    scene = {"wait": "1h", "observers": ["gate"], "without": ["Guard 2"], "as-one": True}
    nun.save_plan({"party": party, "scene": [scene]}, "ledger")
    nun.call_up("ledger", "1")
    page = Page(nun)
    page.arrange()
    assert "left out the wait of 1h, Ann's scent mask and gate checking as one" in unescape(page.html)
    page.arrange({"arrange": "clear"})
    assert "left out" not in page.html


def test_a_face_is_never_called_up_into_another_game(nun):
    scene = {"observers": ["Tom"], "system": "anarea"}
    nun.save_plan({"wearer": "Ann", "persona": "Maid", "scene": [scene]}, "ledger")
    called_up = nun.call_up("ledger", "1")
    assert (called_up.party[0].persona, called_up.left_out) == ("", ("Ann's disguise",))


def test_everyone_who_wants_a_face_can_be_seen(nun, guiser):
    hunters = ["Tom", "Abe", "Bea", "Cal", "Dot"]
    for name in hunters[1:]:
        nun.add(name, {"int": 50})
    nun.persona("Nun", wanted_by=hunters)
    arrange(nun, ["Ann"], hunters)
    whole = "Tom, Abe, Bea, Cal and Dot want"
    assert whole in Page(nun).html
    assert whole in guiser("odds Ann Tom Abe Bea Cal Dot")
    assert whole in guiser("meet Ann Tom Abe Bea Cal Dot")


def test_someone_new_is_carried_across_a_swap(inn):
    here = [Present(name="Cook", stats={"insight": "2"}), Present(name="Thug", stock="alert", count="2")]
    arrange(inn, ["Vex"], here)
    page = Page(inn)
    page.arrange({"arrange": "swap"})
    assert names(inn) == ["Cook", "Thug 1", "Thug 2", "Vex"]
    assert page.texts("outlook") == ["Fill in Cook's deception."]
    page.arrange({"arrange": "swap"})
    assert [one.described for one in inn.scene().here] == ["Cook:insight=2", "Thug 1:alert", "Thug 2:alert"]


def test_a_replaced_wearers_card_has_the_total_that_is_checked(inn):
    inn.add("Mimic", {"deception": 6})
    inn.don("Mimic", "Vex", replace=True, dice="17")
    arrange(inn, ["Vex"], ["Prior"])
    card = Page(inn).texts("particulars")[0]
    assert card == f"Mimic stands in {inn.status('Mimic').wearers[0].disguises[0].summary}"


@pytest.mark.parametrize("here", ["Guard 1", "gate"])
def test_a_stat_that_a_stand_in_lacks_leads_to_where_it_is_given(here, inn):
    inn.add("Ghost", {"deception": 6})
    inn.don("Ghost", "Guard 1", replace=True)
    arrange(inn, ["Vex"], [here])
    page = Page(inn)
    assert page.texts("outlook") == ["Fill in Ghost's insight. Edit Ghost"]
    with pytest.raises(Refusal, match="Ghost's insight") as refused:
        page.roll()
    assert [(hint.command, hint.arguments["name"]) for hint in refused.value.hints] == [("set", "Ghost")]


@pytest.mark.parametrize("is_stale", [False, True])
@pytest.mark.parametrize("field", ["persona", "placed_as"])
def test_a_persona_that_is_typed_follows_a_rename(field, is_stale, inn):
    inn.don("Vex", "Crow")
    inn.don("Vex", "Monk")
    arrange(inn, ["Vex"], ["Prior"])
    page = Page(inn)
    page.arrange({f"{page.keys()[0]}:persona" if field == "persona" else field: "Crow"})
    inn.persona("Crow", rename="Rook")
    met = (page if is_stale else page.load()).roll()
    assert met.inputs[field] in ("Rook", ["Vex: Rook"])
    assert sorted(inn.overview().named.personas.values()) == ["Monk", "Rook"]


@pytest.mark.parametrize(("worn_by", "face"), [("Vex", "The Lich"), ("Bo", "Prior"), (None, "Prior")])
def test_a_copy_follows_a_rename_only_if_the_player_would_not_hear_of_it(worn_by, face, inn):
    if worn_by:
        inn.don(worn_by, "Prior")
        inn.doff(worn_by)
    arrange(inn, [Present(name="Vex", persona="Prior")], ["gate"])
    inn.rename("Prior", "The Lich")
    assert Page(inn).roll().report.dressed[0].persona == face
    assert "Lich" not in str(inn.view("Sam"))


@pytest.mark.parametrize("count", ["", "2"])
def test_undoing_a_meeting_gives_back_what_was_typed_however_the_scene_has_changed_since(count, inn):
    page = Page(inn)
    page.arrange({f"{page.keys()[0]}:persona": "Widow", "here:name": "Sexton", "here:count": count})
    typed = inn.scene()
    page.roll()
    page.lie()
    page.arrange({"mods,": "+1 fog"})
    assert inn.scene().party[0].persona == ""
    inn.undo()
    page.load().arrange()
    inn.undo()
    assert (inn.scene().party, inn.scene().here, inn.scene().mods) == (typed.party, typed.here, ("+1 fog",))
    page.load().arrange({f"{page.keys()[0]}:persona": ""})
    assert inn.scene().party[0].persona == ""


def test_a_face_that_has_gone_on_is_not_to_come_once_it_is_off(inn):
    arrange(inn, [Present(name="Bo", persona="stranger")], ["Prior"])
    page = Page(inn)
    page.roll()
    page.roll({"roll": f"doff {page.keys()[0]}"})
    assert inn.scene().party[0].persona == ""


def test_someone_new_with_no_stats_outlasts_an_undo(new):
    campaign = new("freeform")
    Page(campaign).roll({"party:name": "Mira", "party:persona": "Nun", "here:name": "Guard"})
    Page(campaign).arrange()
    campaign.undo()
    assert names(campaign) == ["Mira", "Guard"]


@pytest.mark.parametrize(("system", "typed"), [("coc7", "luck"), ("basis", "shadows=3")])
def test_a_modifier_that_its_chip_cannot_show_stays_as_it_was_typed(system, typed, new):
    campaign = new(system)
    page = Page(campaign)
    page.arrange({"party:name": "Harvey", "here:name": "Landlady", "mods,": typed})
    page.arrange()
    assert campaign.scene().mods == (typed,)


@pytest.mark.parametrize("order", [1, -1])
def test_giving_each_of_a_group_a_row_keeps_what_one_of_them_had_already(order, inn):
    here = [Present(name="Guard 2", mods=("+3 keen",)), Present(name="gate", mods=("-1 dark",))]
    arrange(inn, ["Vex"], here[::order])
    page = Page(inn)
    page.arrange({"arrange": f"split {page.keys()[1:][::order][1]}"})
    rows = [(one.name, one.mods) for one in inn.scene().here]
    assert rows == [("Guard 1", ("-1 dark",)), ("Guard 2", ("-1 dark", "+3 keen"))]


def test_a_group_is_not_offered_once_all_of_it_is_here(inn):
    arrange(inn, ["Vex"], ["Guard 1"])
    assert "gate" in Page(inn).texts("offers chips")[1]
    arrange(inn, ["Vex"], ["Guard 1", "Guard 2"])
    assert "gate" not in Page(inn).texts("offers chips")[1]
