"""Plans and crowds as whole processes."""

from pathlib import Path
from random import Random

from bench.measure import process, show
from guiser import Campaign

GAMES = {
    "basis": ({"disguise": 108}, lambda n: {"int": 30 + n % 61}, ["shadows", "+10", "-5", "-15"]),
    "wod": ({"wits": 5, "subterfuge": 5}, lambda n: {"wits": 1 + n % 5, "subterfuge": n % 6}, ["+1", "-1", "-2"]),
    "anarea": ({"mask-smell": 150}, lambda n: {"scent": n % 61}, ["difficulty=1", "+5", "-5"]),
}


def run(folder: Path) -> None:
    for system, (spy, guest, mods) in GAMES.items():
        random, campaign = Random(1), Campaign.create(folder / f"{system}.guiser", system)
        campaign.add("Spy", spy, tags="scout")
        for n in range(2_000):
            campaign.add(f"Guest {n}", guest(n), groups=["crowd", "court"] if n < 200 else "crowd")
            if n == 199:
                for friend in range(0, 200, 20):
                    campaign.knows(f"Guest {friend}", "Spy", random.choice(["passing", "close", "intimate"]))
                scenes = [
                    f'[[scene]]\nwait = "1h"\nobservers = "court"\nmods = "{random.choice(mods)}"' for _ in range(20)
                ]
                (plan := folder / "plan.toml").write_text("\n".join(['wearer = "Spy"', *scenes]), encoding="utf-8")
                show(
                    f"{system}: plan, all of 200 in each of 20 scenes",
                    process("-c", campaign.path, "plan", plan),
                    (1, 200),
                )
        show(f"{system}: odds against a crowd of 2,000", process("-c", campaign.path, "odds", "Spy", "crowd"), (2, 200))
