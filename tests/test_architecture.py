import re
from collections import Counter
from pathlib import Path

from importlinter.cli import lint_imports

from guiser import systems

ROOT = Path(__file__).parents[1]


def test_imports_point_one_way_and_the_player_cannot_reach_the_gm():
    assert lint_imports(config_filename=str(ROOT / "pyproject.toml"), no_cache=True) == 0


def test_no_code_outside_systems_names_a_game():
    ordinary_words = ("d20", "fate")  # these name a game only in quotes
    names = [f'"{system}"' if system in ordinary_words else rf"(?i:\b{system}\b)" for system in systems.BUILT_IN]
    game = re.compile("|".join(names))
    code = [path for path in (ROOT / "src").rglob("*") if path.suffix in (".py", ".html", ".js")]
    assert [path for path in code if "systems" not in path.parts and game.search(path.read_text("utf-8"))] == []


def test_only_the_rulebooks_load_a_game_in_play():
    """A campaign may have a game of its own, under any id."""
    code = [path for path in (ROOT / "src/guiser").rglob("*.py") if "conformance" not in path.parts]
    loading = {path.name for path in code if "systems.load" in path.read_text("utf-8")}
    assert loading <= {"rulebooks.py", "campaigns.py"}  # the second has no campaign yet


def test_every_file_that_the_architecture_names_exists():
    named = re.findall(r"`([\w/-]+(?:/|\.py|\.js))`", (ROOT / "docs/architecture.md").read_text("utf-8"))
    folders = [ROOT, *(ROOT / "src/guiser" / package for package in ("", "campaign", "web"))]
    assert len(named) > 50
    assert [name for name in named if name != "build/site/" and not any((at / name).exists() for at in folders)] == []


def test_a_class_has_a_name_of_its_own():
    """An order is named after its command, and each game has its own words."""
    code = [path for path in (ROOT / "src/guiser").rglob("*.py") if "systems" not in path.parts]
    classes = [found for path in code for found in re.findall(r"^class ([A-Z]\w*)(.*)", path.read_text("utf-8"), re.M)]
    uses = Counter(name for name, bases in classes if not re.match(r"\((Order|Rolling|_ForARoll)\b", bases))
    assert len(uses) > 300
    assert [name for name, count in uses.items() if count > 1] == []
