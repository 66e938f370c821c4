"""Automatic copies, and going back to one."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from guiser import BadFile, Campaign, Refusal
from guiser.files import replacing
from guiser.store import copies, upgrades
from guiser.store.file import CampaignFile
from guiser.store.file_names import campaigns_in

# With so small a cache, SQLite writes to the file long before the commit.
CRASH = """
import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE entries SET body = 'half'; DELETE FROM changes")
for n in range(50):
    db.execute("INSERT INTO keys VALUES ('door', ?, ?, NULL, 0)", (str(n), "x" * 3000))
os._exit(1)
"""


def folder_of(campaign):
    return copies.Copies(campaign.path).folder


def copies_of(campaign):
    return sorted(folder_of(campaign).glob("*.copy"))


def next_day(campaign):
    """Today's copy becomes that of the day after the last."""
    *earlier, today = copies_of(campaign)
    day = int(earlier[-1].name[8:10]) + 1 if earlier else 1
    today.rename(today.with_name(f"2001-01-{day:02}-190000.copy"))


def scribble(path):
    with path.open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 4096)


def crash(path):
    before = path.read_bytes()
    subprocess.run([sys.executable, "-c", CRASH, path], check=False)
    assert path.read_bytes() != before


def test_each_day_has_one_copy_from_before_its_first_command_and_a_few_are_kept(nun, tmp_path):
    for _ in range(copies.KEPT + 2):
        next_day(nun)
        morning = nun.log()
        nun.wait("1h")
        nun.wait("1h")
    assert len(copies_of(nun)) == copies.KEPT
    assert campaigns_in(tmp_path) == [nun.path]
    assert campaigns_in(folder_of(nun)) == []
    assert Campaign.restore(copies_of(nun)[-1], tmp_path / "back.guiser").log() == morning


def test_days_of_waiting_ready_push_out_no_copy_and_leave_the_first_roll_none_to_make(nun, tmp_path):
    next_day(nun)
    nun.wait("1h")
    played = [copy.read_bytes() for copy in copies_of(nun)]
    morning = nun.log()
    for _ in range(copies.KEPT + 1):
        next_day(nun)
        nun.get_ready()
    *earlier, today = copies_of(nun)
    assert [copy.read_bytes() for copy in earlier] == played
    made = today.stat()
    nun.wait("1h")
    assert copies_of(nun)[-1].stat().st_ino == made.st_ino
    assert Campaign.restore(today, tmp_path / "back.guiser").log() == morning


def test_a_scratch_campaign_has_none():
    with Campaign.scratch("basis") as campaign:
        campaign.add("Ann")
        assert not folder_of(campaign).exists()


def test_a_damaged_record_is_never_copied_and_play_goes_on(nun):
    next_day(nun)
    before = copies_of(nun)
    with closing(sqlite3.connect(nun.path)) as db, db:
        db.execute("UPDATE entries SET clock = 1 WHERE number = 3")
    for _ in range(2):
        waited = Campaign(nun.path).wait("1h")
        assert "damaged record" in waited.notes[-1]
    assert copies_of(nun) == before
    [hint] = waited.hints
    assert Campaign.restore(hint.arguments["file"], f"{hint.arguments['name']}.guiser").status().clock == 7200


def test_a_copy_that_fails_is_told_of_and_the_command_is_kept(nun):
    shutil.rmtree(folder_of(nun))
    folder_of(nun).write_text("in the way")
    assert "no copy for today" in nun.wait("1h").notes[-1]
    assert Campaign(nun.path).status().clock == 3600


def test_an_upgrade_is_copied_first_or_waits(nun, monkeypatch):
    old = len(upgrades.STEPS)
    monkeypatch.setattr(upgrades, "STEPS", [*upgrades.STEPS, lambda db: db.execute("CREATE TABLE later (x)")])
    shutil.rmtree(folder_of(nun))
    folder_of(nun).write_text("in the way")
    with pytest.raises(BadFile, match="before it is upgraded"):
        Campaign(nun.path)
    folder_of(nun).unlink()
    Campaign(nun.path)
    [copy] = copies_of(nun)
    with closing(sqlite3.connect(copy)) as db:
        assert upgrades.version(db) == old


def test_with_no_ledger_a_file_that_cannot_be_read_comes_back_from_the_newest_good_copy(nun, tmp_path):
    next_day(nun)
    good = nun.log()
    nun.wait("1h")
    next_day(nun)
    nun.wait("1h")
    scribble(copies_of(nun)[-1])
    next(folder_of(nun).glob("*.ledger")).unlink()
    nun.path.write_bytes(bytes(9000))
    back = Campaign.restore(nun.path, tmp_path / "back.guiser")
    assert back.log() == good
    assert "2001-01-02-190000.copy. Anything played after #4 is lost" in back.salvage_notes[0]


def test_a_copy_with_nothing_left_in_it_is_not_restored(nun, tmp_path):
    [copy] = copies_of(nun)
    copy.write_bytes(copy.read_bytes()[:4096])
    files = set(tmp_path.iterdir())
    with pytest.raises(Refusal, match="nothing in it can be read"):
        Campaign.restore(copy, tmp_path / "back.guiser")
    assert set(tmp_path.iterdir()) == files


def test_a_new_campaign_of_an_old_name_is_not_sent_back_to_the_old_one(nun, tmp_path):
    next_day(nun)
    nun.wait("1h")
    nun.path.unlink()
    assert Campaign.create(nun.path, "wod").wait("1h").notes == []
    nun.path.write_bytes(b"")
    assert Campaign.restore(nun.path, tmp_path / "back.guiser").status().system == "wod"


def test_damage_is_found_though_another_program_committed_last(nun):
    Campaign(nun.path).wait("1h")
    with closing(sqlite3.connect(nun.path)) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'keys'")  # which no command reads
    with nun.path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    with pytest.raises(BadFile, match="damaged"):
        nun.wait("1h")


def test_a_crash_is_rolled_back(nun):
    log = nun.log()
    crash(nun.path)
    assert Campaign(nun.path).log() == log


@pytest.mark.parametrize("since", [0, 1, 40])
@pytest.mark.parametrize("way", ["by hand", "from an export", "from a copy"])
def test_going_back_survives_the_journal_of_a_crash(nun, tmp_path, way, since):
    log = nun.log()
    saved = shutil.copy(nun.path, tmp_path / "saved")
    exported = tmp_path / "saved.json"
    exported.write_bytes(nun.export())
    for number in range(since):
        nun.add(f"Extra {number}")
    crash(nun.path)
    if way == "by hand":
        shutil.copy(saved, nun.path)
    else:
        nun.path.unlink()
        Campaign.restore(exported if way == "from an export" else saved, nun.path)
    assert nun.log() == log
    assert Campaign(nun.path).wait("1h").number == len(log) + 1


KILLED_WHILE_COPYING = """
import os, sys
from guiser import Campaign, files
files.sync = lambda descriptor: os._exit(9)
Campaign(sys.argv[1]).wait("1h")
"""


def test_the_draft_of_a_killed_command_is_cleared_away_and_a_live_one_is_not(nun):
    next_day(nun)
    subprocess.run([sys.executable, "-c", KILLED_WHILE_COPYING, nun.path], check=False)
    [dead] = folder_of(nun).glob("*.part")
    with replacing(nun.path.with_name("backup.json")) as live:
        live.write_text("half")
        Campaign(nun.path)
        assert live.exists()
    assert not dead.exists()


def test_on_macos_a_file_is_flushed_from_the_drives_cache_too(nun, tmp_path, monkeypatch):
    fcntl = pytest.importorskip("fcntl", reason="Windows has nothing like it")
    asked = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda descriptor, request: asked.append(request))
    with CampaignFile(nun.path).writing() as db:
        assert db.execute("PRAGMA fullfsync").fetchone() == (1,)
    nun.wait("1h")
    assert asked == [51]  # for the ledger
