import pytest

from tests.sim.demo.serving import chromium
from tests.web.school import school_in


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def school(tmp_path):
    with school_in(tmp_path) as school:
        yield school
