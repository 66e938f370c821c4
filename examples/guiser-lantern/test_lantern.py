import pytest

from guiser.conformance import CHECKS


@pytest.mark.parametrize("check", CHECKS)
def test_conformance(check, tmp_path):
    check("lantern", tmp_path)
