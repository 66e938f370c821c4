import os
import shutil
from functools import cache
from itertools import count
from pathlib import Path
from random import Random

import pytest
from hypothesis import HealthCheck, settings
from shell import Shell, forking

from guiser import Campaign
from guiser.conformance.twins import played_twins

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

MEMORY = Path("/dev/shm")


def pytest_configure():
    # Without bytecode, each of some hundreds of commands would compile Guiser again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Every command waits for the disk, so `tmp_path` is in memory where there is room. The store's tests opt out.
    if os.access(MEMORY, os.W_OK):
        found = os.statvfs(MEMORY)
        if found.f_bavail * found.f_frsize > 10**9 and not found.f_flag & os.ST_NOEXEC:
            os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(MEMORY))


def pytest_itemcollected(item):
    """Each fixture for a browser, or for anything else but Python, asks for `need`."""
    if "need" in item.fixturenames:
        item.add_marker(pytest.mark.slow)


def pytest_addoption(parser):
    parser.addoption("--sluggish", action="store_true", help="slow a page's requests, and make each press last 100 ms")


@pytest.fixture
def new(tmp_path):
    """Makes campaigns in real files, with seeded dice."""
    numbers = count()

    def make(system="basis", **rules):
        return Campaign.create(tmp_path / f"c{next(numbers)}.guiser", system, rules, random=Random(1))

    return make


@pytest.fixture
def nun(new):
    """Sam's Ann is a nun with a margin of 10, and Tom has INT 50."""
    campaign = new()
    campaign.add("Ann", {"disguise": 50, "con-artist": 60, "mask-smell": 40}, player="Sam", tags="scout")
    campaign.add("Tom", {"int": 50})
    campaign.don("Ann", "Nun", dice="40")
    return campaign


@pytest.fixture(scope="session")
def original_twins(tmp_path_factory):
    return cache(lambda system: played_twins(system, tmp_path_factory.mktemp("twins"), Random(1), steps=10))


@pytest.fixture
def twins(original_twins, tmp_path):
    """Gives two eventful campaigns of a game, which differ only in secrets. They are played once, and then copied."""

    def copy(system):
        paths = [shutil.copy(twin.path, tmp_path) for twin in original_twins(system)]
        return [Campaign(path, random=Random(seed)) for seed, path in enumerate(paths)]

    return copy


@pytest.fixture(scope="session")
def need():
    """Skips a test for want of something on this computer. Where everything was installed, it fails instead."""

    def check(found, what):
        if not found:
            give_up = pytest.fail if os.environ.get("GUISER_SKIPS_NOTHING") else pytest.skip
            give_up(f"this needs {what}")
        return found

    return check


@pytest.fixture(scope="session")
def forker(tmp_path_factory):
    with forking(tmp_path_factory.mktemp("output")) as forker:
        yield forker


@pytest.fixture
def guiser(tmp_path, forker):
    return Shell(tmp_path, forker)
