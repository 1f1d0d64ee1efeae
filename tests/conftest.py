import pytest
from hypothesis import settings

import geattr
from support import EXAMPLE, SHARED, parse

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


@pytest.fixture
def model():
    """The example graph, as protobuf's own parser reads it."""
    return parse(geattr.ModelDef, EXAMPLE.read_text(encoding="utf-8"))


@pytest.fixture
def written(tmp_path):
    """Write bytes or text to a temporary file, and return its path."""

    def write(content, name="model"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
