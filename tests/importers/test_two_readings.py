"""Where a file could be read in two ways, a number is right, or is named and left unset."""

import json

import pytest

from guiser import Refusal, systems
from guiser.files import Upload
from guiser.importers.file_types import read
from guiser.importers.intake import Intake
from guiser.rules.game_file import read_game

BRYN = "Bryn\nMedium humanoid, neutral\nArmor Class 12\nSTR 10 DEX 10 CON 10 INT 10 WIS 10 CHA 10\n"
PLAIN = {"deception": 0, "insight": 0, "perception": 0, "investigation": 0}
STAFF = "| Name | Insight |\n|---|---|\n| Odo | +1 |\n"
VAMPIRE = "Lena\nManipulation 4, Perception 2, Wits 3\nSkills: Alertness 1, Awareness 2, Subterfuge 3\n"


def game_of(wearer, observer):
    outcomes = '[{ when = "wearer > observer", belief = "fooled" }, { belief = "seen-through" }]'
    check = f'rolled = "each"\nwearer = "2d6 + {wearer}"\nobserver = "2d6 + {observer}"\noutcomes = {outcomes}'
    return read_game(f'title = "Own"\n[check]\n{check}', "own")


def bring(content, game="dnd5e", file="pasted", columns=()):
    """Each one's stats by name, and everything that was named."""
    system = systems.load(game) if isinstance(game, str) else game
    intake = Intake([system], {stat.name for stat in system.info.stats}, set(), lambda *_: None)
    intake.name_columns(columns)
    found = read(Upload(file, (content if isinstance(content, str) else json.dumps(content)).encode()), intake)
    assert not [one.fault for one in found if one.fault]
    named = [*intake.ignored, *(what for one in found for what in one.ignored)]
    return {one.name: one.stats for one in found}, "\n".join(named)


# A short entry beside a full block


@pytest.mark.parametrize(
    "entry",
    [
        "\nName: Cara\nSkills: Insight +4, Perception +6",
        "Cara\nAC 12, HP 9, Insight +4, Perception +6",
        "\n## Cara\nAC 12, HP 9, Insight +4, Perception +6",
    ],
)
def test_a_short_entry_is_a_character_of_its_own(entry):
    assert bring(f"# {BRYN}{entry}")[0] == {"Bryn": PLAIN, "Cara": {"insight": 4, "perception": 6}}


@pytest.mark.parametrize(
    "entry",
    [
        "## Her sister Cara\nInsight +4, Perception +6",
        "## Cara\nShe keeps the inn by the ford.\n\nSkills Insight +4, Perception +6",
        "Name: Cara\nInsight +4, Perception +6",
        "Cara\nInsight +4, Perception +6",
        "Cara: AC 12, HP 9, Insight +4, Perception +6",
    ],
)
def test_what_may_be_a_short_entry_is_named_and_lends_nothing(entry):
    cast, named = bring(f"# {BRYN}\n{entry}")
    assert cast == {"Bryn": {"deception": 0, "investigation": 0}}
    assert "Cara" in named


@pytest.mark.parametrize(
    ("game", "text", "stats"),
    [
        ("coc7", "Bryn\nSTR 50 CON 60 SIZ 55\nSkills: Disguise 40%\n\nCara\nSpot Hidden 70%", {"disguise": 40}),
        ("wod", "# Bryn\nWits 3\n\n## Cara\nSubterfuge 4", {"wits": 3}),
        ("dnd5e", f"Cara\nInsight +4\n\n{BRYN}", PLAIN),
    ],
)
def test_a_short_entry_is_named_in_any_game_and_place(game, text, stats):
    cast, named = bring(text, game)
    assert stats.items() <= cast["Bryn"].items()
    assert not {4, 70} & set(cast["Bryn"].values())
    assert "Cara" in named


@pytest.mark.parametrize("heading", ["Notable Skills", "What she is good at", "Skills\n### Interpersonal"])
def test_a_part_of_a_block_is_no_other_person(heading):
    assert bring(f"# {BRYN}\n## {heading}\nInsight +4") == ({"Bryn": PLAIN | {"insight": 4}}, "")


# A rating in a sentence


@pytest.mark.parametrize(
    "notes",
    [
        "Her sister has Insight +4.",
        "## Notes\nShe keeps the inn. Her sister has Insight +4",
        "Her sister, who is older, has Stealth +2, Insight +4 and a dog.",
        "Her sister has\nInsight +4.",
        "Kin. She hides behind a sister whose Wisdom (Insight) +4 is feared.",
    ],
)
def test_a_skill_in_a_sentence_is_named_and_never_applied(notes):
    cast, named = bring(f"# {BRYN}\n{notes}")
    assert cast == {"Bryn": {"deception": 0, "perception": 0, "investigation": 0}}
    assert "Insight +4" in named
    cast, named = bring(f"# {BRYN}Skills Insight +2\n\n{notes}")
    assert cast == {"Bryn": PLAIN | {"insight": 2}}
    assert "Insight +4" in named


@pytest.mark.parametrize(
    ("game", "text", "stats", "words"),
    [
        ("dnd5e", f"{BRYN}Her dog has passive Perception 14.", PLAIN, "passive Perception 14"),
        ("wod", "Bryn\nWits 3\nHer sire has Subterfuge 4.", {"wits": 3}, "Subterfuge 4"),
        (
            "coc7",
            "Bryn\nSTR 50 CON 60 SIZ 55\nSkills: Disguise 40%\nHer dog has Spot Hidden 70%.",
            {"disguise": 40, "psychology": 10},
            "Spot Hidden 70%",
        ),
    ],
)
def test_a_sentence_lends_nothing_in_any_game(game, text, stats, words):
    cast, named = bring(text, game)
    assert cast == {"Bryn": stats}
    assert words in named


@pytest.mark.parametrize(
    "lines",
    [
        "Skills Climb +4 if she has a rope, Insight +4",
        "She is tall\nSkills Insight +4",
        "She is tall. Insight +4",
        "Stealth +2 (+6 if it is dark), Insight +4",
    ],
)
def test_a_verb_near_a_list_does_not_make_it_a_sentence(lines):
    assert bring(f"{BRYN}{lines}")[0] == {"Bryn": PLAIN | {"insight": 4}}


# A hyphen before a number


@pytest.mark.parametrize("skills", ["Disguise-13, Acting-11", "Disguise - 13", "Disguise (Human)–13; Acting–11"])
def test_a_hyphen_is_a_dash_where_no_skill_is_so_low(skills):
    assert bring(f'Name,Skills\nAnn,"{skills}"', "gurps")[0] == {"Ann": {"disguise": 13}}
    assert bring({"name": "Ann", "skills": skills}, "gurps")[0] == {"Ann": {"disguise": 13}}
    assert bring(f'Name,Skills\nAnn,"{skills}"', "coc7")[0]["Ann"]["disguise"] == 13


@pytest.mark.parametrize(
    ("file", "text"),
    [("a.csv", 'Name,Skills\nAnn,"Deception-2, Recon-0"'), ("a.yml", "name: Ann\nskills: [Deception-2, Recon-0]")],
)
def test_a_hyphen_that_may_be_a_minus_is_named(file, text):
    cast, named = bring(text, game_of("deception", "recon"), file)
    assert cast == {"Ann": {"recon": 0}}
    assert "deception, which has a hyphen" in named


@pytest.mark.parametrize(
    ("skills", "perception"),
    [("Perception -1", -1), ("Perception-1, Stealth+4", -1), ("Perception−1", -1), ("Perception - 4", None)],
)
def test_a_minus_stays_a_minus(skills, perception):
    assert bring(f'Name,Wis,Skills\nBryn,10,"{skills}"')[0]["Bryn"].get("perception") == perception
    if "−" not in skills:
        assert bring(f"{BRYN}Skills {skills}")[0]["Bryn"].get("perception") == perception


# Passive scores, and skills in odd places


@pytest.mark.parametrize("header", ["Passives", "Passive Skills", "Passive"])
def test_a_list_of_passive_scores_holds_no_bonuses(header):
    assert bring(f'Name,{header}\nAl,"Perception 17, Insight 15"')[0] == {"Al": {"insight": 5, "perception": 7}}


@pytest.mark.parametrize("header", ["Skill DCs", "DC to fool", "Wary", "Senses", "Notes"])
def test_a_list_that_may_be_of_passive_scores_is_named(header):
    cast, named = bring(f'Name,Wis,Cha,{header}\nAl,10,10,"Perception 17, Insight 15"')
    assert cast == {"Al": {"deception": 0}}
    assert "insight, which" in named


def test_the_gm_may_say_that_a_column_lists_passive_scores():
    assert bring("Name,Wary\nAl,Insight 15", columns=["Wary=passives"])[0] == {"Al": {"insight": 5}}


@pytest.mark.parametrize(
    "content",
    [
        {"name": "Al", "wis": 10, "pp": 17},
        {"name": "Al", "wis": 10, "passives": "Perception 17"},
        "Name,Wis,Pass. Perc.\nAl,10,17",
        "Name,Wis,Prc\nAl,10,+7",
    ],
)
def test_perception_is_read_under_its_short_names(content):
    assert bring(content)[0] == {"Al": {"insight": 0, "perception": 7}}


@pytest.mark.parametrize(
    ("game", "content", "skill"),
    [
        ("dnd5e", "Name,Wis,Features\nAl,10,Insight +7", "insight"),
        ("dnd5e", {"name": "Al", "wis": 10, "traits": ["Insight +7"]}, "insight"),
        ("dnd5e", {"name": "Al", "wis": 10, "senses": "passive Perception 17, Insight 15"}, "insight"),
        ("dnd5e", "Name,Wis,Per\nAl,10,7", "perception"),
        ("dnd5e", {"name": "Al", "wis": 10, "per": 7}, "perception"),
        ("coc7", "Name,Skills,Spot,Psy\nAl,Disguise 40,60,50", "spot-hidden"),
        ("coc7", {"name": "Al", "skills": "Disguise 40", "psy": 50}, "psychology"),
        ("coc7", "Name,Skills,Abilities\nAl,Disguise 40,Spot Hidden 60", "spot-hidden"),
    ],
)
def test_a_skill_in_an_odd_place_has_no_fallback(game, content, skill):
    cast, named = bring(content, game)
    assert skill not in cast["Al"]
    assert f"{skill}, which" in named


def test_a_trait_may_speak_of_a_skill():
    assert bring("Name,Wis,Traits\nAl,10,Wary. He has Insight +7 against kin.")[0]["Al"]["insight"] == 0


@pytest.mark.parametrize("numbers", [{"perception": 12, "insight": 11}, {"perception": 12, "insight": 9}])
def test_insight_is_in_doubt_with_perception(numbers):
    assert bring({"name": "Abe", "cha": 10, **numbers})[0] == {"Abe": {"deception": 0}}
    with pytest.raises(Refusal, match='"Insight" and "Perception" could be passive'):
        bring(f"Name,Perception,Insight\nAbe,{numbers['perception']},{numbers['insight']}")


@pytest.mark.parametrize("other", [{"perception": 3}, {"perception": 12, "senses": "passive Perception 22"}])
def test_a_high_insight_is_a_bonus_beside_another(other):
    assert bring({"name": "Abe", "insight": 11, **other})[0]["Abe"]["insight"] == 11


# Markup


@pytest.mark.parametrize(
    "hidden", ["<!-- | Ned | +9 | -->", "<!--\n| Ned | +9 |\n\n-->", "%% | Ned | +9 | %%", "<!-- Ned -->", ""]
)
def test_a_comment_in_a_table_is_nobody_and_ends_nothing(hidden):
    assert bring(f"{STAFF}{hidden}\n| Bo | +2 |") == ({"Odo": {"insight": 1}, "Bo": {"insight": 2}}, "")


@pytest.mark.parametrize(
    "other", ["```\n| Name | Insight |\n| Ned | +9 |\n```", "| Item | Value |\n|-|-|\n| Rope | 2 gp |"]
)
def test_another_table_is_named(other):
    cast, named = bring(f"{STAFF}\n{other}")
    assert cast == {"Odo": {"insight": 1}}
    assert "the table at row" in named


@pytest.mark.parametrize("table", [f"```\n{STAFF}```", "Name | Insight\n-|-\nOdo | +1", STAFF.replace("\n|", "\n> |")])
def test_a_table_is_read_in_any_wrapping(table):
    assert bring(table)[0] == {"Odo": {"insight": 1}}


@pytest.mark.parametrize(
    "name",
    ["[Ann](ann.md)", "<b>Ann</b>", "_Ann_", "Ann <!-- dead? -->", r"[[People/Ann Lee\|Ann]]", "[[A|Ann]]", "A&#110;n"],
)
def test_a_cell_is_what_the_page_shows(name):
    assert bring(f"{STAFF}| {name} | **+3** |")[0]["Ann"] == {"insight": 3}


@pytest.mark.parametrize("text", [f"# {BRYN}\n# Staff\n{STAFF}", f"{STAFF}\n# {BRYN}", BRYN + "\n" * 300 + STAFF])
def test_a_stat_block_and_a_table_both_come_in(text):
    assert bring(text, file="inn.md")[0] == {"Bryn": PLAIN, "Odo": {"insight": 1}}


@pytest.mark.parametrize("skill", ["Deception +5<sup>1</sup>", "Deception<sup><a href=#n>[2]</a></sup> +5"])
def test_a_footnote_is_no_digit(skill):
    assert bring(f"{BRYN}Skills {skill}")[0]["Bryn"]["deception"] == 5
    assert bring({"name": "Bryn", "skills": skill})[0]["Bryn"]["deception"] == 5


def test_a_table_of_weapons_is_part_of_its_block():
    text = (
        "# Ada\nSTR 50 CON 60 SIZ 55\nSkills: Art 5%\n\n| Name | Skill | Damage |\n|-|-|-|\n| Gun | Handgun 40% | 1d8 |"
    )
    assert list(bring(text, "coc7", "ada.md")[0]) == ["Ada"]


def test_yaml_numbers_are_as_written():
    assert bring("name: Nora\nspot-hidden: 045", "coc7", "a.yml")[0] == {"Nora": {"spot-hidden": 45}}
    assert bring("name: Nora\ncha: +2", "dnd5e", "a.yml")[0] == {"Nora": {"deception": 2}}


# Hints


@pytest.mark.parametrize(
    ("game", "text"),
    [
        (game_of("deception", "recon"), "Ann\nSTR 7 DEX 8 END 6 INT 9 EDU 8 SOC 5\nSkills: Deception 2, Recon 1"),
        ("v5", VAMPIRE),
        ("v20", VAMPIRE),
        ("v5", "Lena\nWits 3"),
    ],
)
def test_a_block_of_a_game_with_no_layout_is_not_sent_to_another(game, text):
    with pytest.raises(Refusal, match="reads no stat block as text") as refusal:
        bring(text, game)
    assert "system" not in str(refusal.value.hints)


def test_a_list_of_the_games_own_stats_is_not_another_tools():
    ann = {"name": "Ann", "cha": 3, "wis": 1, "skill": {"stealth": "+2"}}
    assert bring(ann, game_of("cha", "wis"))[0] == {"Ann": {"cha": 3, "wis": 1}}
