"""The game maker's fields, as they change a file."""

import tomllib

import pytest
from hollow import NO_DICE, hollow, hostile, upload

from guiser import Campaign, Refusal, limits, systems
from guiser.files import PASTED, Upload
from guiser.rules.game_file import read_game, read_raw
from guiser.web.forms.game_draft import OutcomeRow, Spot, extras, in_the_file
from guiser.web.pages import game_maker, imports

FILE_GAMES = [game.info.id for game in systems.in_files()]
HOLLOW = hollow().data.decode()
OPPOSED = {
    "rolled": "once",
    "wearer": "2d6 + guile",
    "observer": "2d6 + eye",
    "outcomes": [OutcomeRow("wearer > observer", "fooled"), OutcomeRow("", "seen-through")],
    "facts": [],
}


def source(system):
    return systems.load(system).source


def changed(base, **changes):
    """What the page is sent, once the GM has changed those fields."""
    draft = in_the_file(read_raw(base))
    fields = [(name, changes.get(name, getattr(draft, name))) for name in ("title", "rolled", "wearer", "observer")]
    for outcome in changes.get("outcomes", draft.outcomes):
        fields += [("when", outcome.when), ("result", outcome.result), ("called", outcome.name)]
    for name, means in changes.get("facts", draft.facts):
        fields += [("fact", name), ("means", means)]
    fields += [("was:keep", key) for key in changes.get("unticked", ())]
    return game_maker.show([("base", base.replace("\n", "\r\n")), *fields])


@pytest.mark.parametrize("system", FILE_GAMES)
def test_fields_that_are_left_alone_leave_the_file_alone(system):
    shown = changed(source(system))
    assert (shown.text, shown.mistake, shown.left_out) == (source(system), None, [])


@pytest.mark.parametrize("system", FILE_GAMES)
def test_any_game_can_become_another_that_asks_only_for_its_own_stats(system, tmp_path):
    shown = changed(source(system), title="Hollow Crown", **OPPOSED)
    assert shown.mistake is None
    assert "55.6%" in shown.trial  # 2d6 + 2 beats 2d6 + 1 in 721 of 1,296
    campaign = Campaign.create(tmp_path / "made", upload(shown.text))
    game = campaign.rules()
    assert (game.info.id, game.info.credit) == ("hollow-crown", systems.load(system).info.credit)
    assert (game.info.stats_of("wearer"), game.info.stats_of("observer")) == (["guile"], ["eye"])
    campaign.meet("Wren:guile=2", [f"{stock}:{stock}" for stock in game.stocks], persona="Nun")


@pytest.mark.parametrize("system", FILE_GAMES)
def test_any_game_can_lose_its_dice_or_all_that_has_a_tick(system):
    assert changed(source(system), rolled="never").mistake is None
    ticks = list(extras(read_raw(source(system))))
    bare = changed(source(system), **OPPOSED, unticked=ticks)
    assert bare.mistake is None
    assert not {"modifiers", "traits", "rulings", "values", "under", "lie"} & tomllib.loads(bare.text).keys()
    for tick in ticks:
        mistake = changed(source(system), unticked=[tick]).mistake
        assert mistake is None or mistake.spot, tick


def test_what_a_change_does_not_touch_is_kept_with_its_comments():
    base = source("d20")
    assert changed(base, wearer="2d10 + disguise").text.splitlines() == [
        line.replace("d20 + disguise", "2d10 + disguise")
        for line in base.splitlines()
        if not line.startswith('about = "One secret')
    ]


def test_a_description_of_the_gms_own_outlives_a_change_of_dice():
    assert read_game(changed(f'about = "Ours"\n{HOLLOW}', wearer="d8 + guile").text).info.about == "Ours"


def test_an_outcome_that_is_never_reached_is_pointed_out():
    outcomes = [
        OutcomeRow("wearer > observer"),
        OutcomeRow("wearer > observer + 4", "vouches"),
        OutcomeRow("", "suspicious"),
    ]
    assert "never get “vouches”" in changed(HOLLOW, outcomes=outcomes).trial
    assert "never get" not in changed(HOLLOW).trial


def test_a_comment_goes_with_the_table_below_it():
    assert "# The same disguise" not in changed(source("d20"), **OPPOSED).text
    assert "# Each point of a modifier is a die.\n[[modifiers]]" in changed(source("blades"), **OPPOSED).text


def test_stocks_gain_a_stat_that_observers_now_need():
    shown = changed(source("d20"), observer="d20 + perception + wits")
    assert read_game(shown.text)().stocks["keen"].stats == {"perception": 7, "wits": 5}


def test_a_listed_stat_can_change_sides():
    info = read_game(changed(source("gurps"), wearer="perception - 3d6", observer="disguise - 3d6").text).info
    assert (info.stats_of("wearer"), info.stats_of("observer")) == (["perception"], ["disguise"])


@pytest.mark.parametrize(
    "layout",
    [
        'Title = "A"\nCHECK = { Rolled = "each", wearer = 7, outcomes = { belief = "Fooled" } }',
        'title = "A"\ncheck.rolled = "each"\nnoun = "mask"\ncheck.wearer = "d6"\ncheck.outcomes = [{belief="fooled"}]',
        'title = "A"\n[check]\nrolled = "each"\nwearer = "d6"\n[[check.outcomes]]\nbelief = "fooled"',
    ],
)
def test_a_file_may_be_laid_out_in_any_way(layout):
    shown = changed(layout, **OPPOSED | {"facts": [("lucky", "count(6) == 2")]})
    assert tomllib.loads(shown.text)["check"] == {
        "rolled": "once",
        "wearer": "2d6 + guile",
        "observer": "2d6 + eye",
        "outcomes": [{"when": "wearer > observer", "belief": "fooled"}, {"belief": "seen-through"}],
        "facts": {"lucky": "count(6) == 2"},
    }


@pytest.mark.parametrize(
    ("changes", "spot"),
    [
        ({"title": ""}, Spot("title")),
        ({"wearer": " 2d6 + * guile"}, Spot("wearer", 0, 8)),
        ({"observer": ""}, Spot("when", 0, 10)),
        ({"outcomes": [OutcomeRow(), OutcomeRow("wearer >"), OutcomeRow()]}, Spot("when", 1, 9)),
        ({"outcomes": [OutcomeRow("wearer > 1", "again"), OutcomeRow()]}, Spot("result")),
        ({"outcomes": [OutcomeRow(name="x" * 101)]}, Spot("called")),
        ({"facts": [("", ""), ("two_ones", "count(1)")]}, Spot("means", 1, 1)),
        ({"facts": [("", "count(1) > 0")]}, Spot("fact")),
    ],
)
def test_a_mistake_is_at_its_own_field(changes, spot):
    assert changed(HOLLOW, **changes).mistake.spot == spot


@pytest.mark.parametrize("rest", ["stats = 3", "stocks = [{stats = 1}]", "under = 1", "modifiers = [[]]", "table = 2"])
def test_a_mistake_elsewhere_is_the_texts(rest):
    mistake = changed(f"{rest}\n{hollow(doubt=None).data.decode()}", wearer="d8 + wit").mistake
    assert mistake.message.startswith(rest.split()[0])
    assert mistake.spot is None


def test_dice_too_big_for_odds_are_still_rolled():
    shown = changed(HOLLOW, wearer="100d100")
    assert shown.mistake is None
    assert "limit for exact odds" in shown.trial
    assert "A sample roll" in shown.trial


def test_its_wording_stays_text(new):
    file = hostile()
    campaign = new(file)
    shown = changed(file.data.decode())
    for page in (shown.fields, shown.trial, game_maker.page(campaign, "own"), game_maker.offer(file, campaign)):
        assert "<img src=x" not in page
        assert "&lt;img src=x" in page


def test_one_past_the_limit_is_refused(nun):
    vast = HOLLOW + "#" * limits.GAME_BYTES
    assert "limit" in game_maker.show([("base", vast)]).mistake.message
    with pytest.raises(Refusal, match=r"hollow\.toml: .* limit"):
        imports.look(nun, [("files", upload(vast))])


@pytest.mark.parametrize(
    ("file", "kind"),
    [
        (hollow(), "game"),
        (NO_DICE, "game"),
        (hollow(top=""), "game"),
        (Upload(PASTED, hollow().data), "game"),
        (upload('title = "Heist"\nwearer = "Ann"\n[[scene]]'), "plan"),
        (upload("[rules]\ndoubt = 1"), "rules"),
        (Upload("Odo.md", b'+++\ntitle = "Odo"\n+++'), "cast"),
    ],
)
def test_a_game_is_told_from_other_files(file, kind):
    assert imports.kind_of(file) == kind
