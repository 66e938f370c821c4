import pytest

from guiser import systems
from guiser.conformance import CHECKS


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("system", systems.BUILT_IN)
def test_conformance(system, check, tmp_path):
    check(system, tmp_path)
