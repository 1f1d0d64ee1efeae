import pytest
from hypothesis import settings

from support import SHARED

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the corpus and fact sheets are not in ../shared (or $GEATTR_SHARED)")
    return SHARED


@pytest.fixture(scope="session")
def corpus(shared):
    return shared / "corpus"
