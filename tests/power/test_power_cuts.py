import shutil
from collections import Counter

import pytest

from tests.power.cuts import CUTS, log_games, outcomes

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def compiler():
    if not shutil.which("cc"):
        pytest.skip("The shim needs a C compiler: apt-get install gcc libc6-dev")


def test_a_thousand_power_cuts_lose_no_ruling_that_was_shown(tmp_path):
    counts = Counter(outcomes(log_games(tmp_path)))
    assert (counts.keys(), counts.total()) == ({"shown", "saving"}, CUTS)


@pytest.mark.parametrize("fault", ["normal", "late"], ids=["synchronous=NORMAL", "shown before its commit"])
def test_the_cuts_catch_a_store_that_is_not_safe(tmp_path, fault):
    assert "lost" in outcomes(log_games(tmp_path, fault))
