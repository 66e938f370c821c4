"""Importing 10,000 rows into an empty campaign, as a whole process."""

import csv
import shutil
from pathlib import Path

import openpyxl

from bench.measure import process, show
from guiser import Campaign

HEADER = ["Name", "INT", "Disguise", "Con Artist", "Group", "Notes"]
ROWS = [[f"Citizen {n}", 30 + n % 61, n % 100, n % 80, f"Ward {n % 40}", "Seen at the market"] for n in range(10_000)]


def run(folder: Path) -> None:
    with (folder / "cast.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([HEADER, *ROWS])
    book = openpyxl.Workbook()
    for row in [HEADER, *ROWS]:
        book.active.append(row)
    book.save(folder / "cast.xlsx")
    empty = Campaign.create(folder / "empty.guiser", "basis").path
    for name in ("cast.csv", "cast.xlsx"):
        runs = [
            process("-c", shutil.copy(empty, folder / "c.guiser"), "import", folder / name, runs=1) for _ in range(7)
        ]
        if len(Campaign(folder / "c.guiser").cast()) != len(ROWS):
            raise SystemExit(f"{name} was not imported whole")
        show(name, (sorted(runs)[3][0], max(megabytes for _, megabytes in runs)), (2, 200))
