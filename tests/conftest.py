import json

import pytest
from hypothesis import settings

import geattr
from geattr._cli.main import main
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


@pytest.fixture
def run(capsys):
    """Return a call's stdout, once its status and the shape of its stderr are checked."""

    def run(*arguments, status=0, error=None):
        actual = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert actual == status, err
        if error:
            assert (out, err.count("\n")) == ("", 1)
            assert error in err
        return json.loads(out, parse_constant=pytest.fail) if "--json" in arguments and out else out

    return run
