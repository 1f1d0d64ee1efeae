import importlib
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

from codegen.__main__ import main

SCHEMAS = Path(__file__).with_name("schemas")
SHIPPED = {"onnx": "onnx", "tensorflow": "tensorboard"}
DRAFTED = {
    "opentelemetry": "opentelemetry.proto.trace.v1.trace_pb2",
    **{path.stem: str(path) for path in sorted(SCHEMAS.glob("*.proto"))},
}


class Packages(dict):
    """A generated package for each IR, made and imported when it is first asked for."""

    names = (*SHIPPED, *DRAFTED)

    def __init__(self, folder):
        self.folder = folder

    def __missing__(self, name):
        table = SHIPPED.get(name) or self.folder / f"{name}.toml"
        with redirect_stdout(StringIO()) as printed:
            if name in DRAFTED:
                assert main(["--draft", DRAFTED[name], "-I", str(SCHEMAS / "include")]) == 0
                table.write_text(printed.getvalue(), encoding="utf-8")
            assert main(["--table", str(table), "--out", str(self.folder / f"{name}_attrs")]) == 0
        importlib.invalidate_caches()
        self[name] = importlib.import_module(f"{name}_attrs")
        return self[name]


@pytest.fixture(scope="session")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    sys.path.append(str(folder))
    yield Packages(folder)
    sys.path.remove(str(folder))
