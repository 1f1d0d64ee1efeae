import importlib
import sys

import pytest

from codegen.ops.package import header_files


@pytest.fixture
def generate(tmp_path, monkeypatch):
    """Generate and import a package called `my_ops` from the text of one header."""

    def generate(text):
        header = tmp_path / "my_ops.h"
        header.write_text(text, encoding="utf-8")
        for path, source in header_files([header], tmp_path / "my_ops", "COMMAND").files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(source, encoding="utf-8")
        monkeypatch.syspath_prepend(tmp_path)
        return importlib.import_module("my_ops")

    yield generate
    for name in [name for name in sys.modules if name.partition(".")[0] == "my_ops"]:
        del sys.modules[name]
