"""What campaigns' files are called, and so which files in a folder are campaigns."""

from itertools import count
from pathlib import Path

SUFFIX = ".guiser"
DEMO = f"demo{SUFFIX}"
DEMO_FOLDER = "guiser-demo-"


def campaigns_in(folder: Path) -> list[Path]:
    # macOS leaves ._NAME files beside real ones on shared drives.
    return sorted(path for path in folder.glob(f"*{SUFFIX}") if path.is_file() and not path.name.startswith("._"))


def place_for_a_demo(folder: Path) -> Path:
    """Beside a real campaign it gets a folder of its own, or the terminal would have to ask which is meant."""
    if campaigns_in(folder):
        folders = (folder / f"{DEMO_FOLDER}{number}" for number in count(1))
        folder = next(free for free in folders if not free.exists())
        folder.mkdir()
    return folder / DEMO
