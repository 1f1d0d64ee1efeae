"""Run the benchmarks, or the named groups, and print a Markdown table for each."""

import compileall
import os
import platform
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import google.protobuf

import geattr
from benchmarks import accessors, command, files, holders, scaling

GROUPS = {
    module.__name__.split(".")[1]: module
    for module in (accessors, holders, files, command, scaling)
}


def main(names: list[str]) -> None:
    if unknown := set(names) - set(GROUPS):
        sys.exit(f"no such group: {', '.join(unknown)}; there are {', '.join(GROUPS)}")
    # Whole processes are timed as users run them: from bytecode, with buffered output.
    for variable in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
        os.environ.pop(variable, None)
    for package in (geattr, google.protobuf):
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)

    print(
        f"Python {platform.python_version()}, protobuf {version('protobuf')}, {platform.machine()}"
    )
    for name in names or GROUPS:
        print(f"\n### {GROUPS[name].__doc__}\n")
        print("| Work | geattr | Peer | Its figure | Ratio | Target |\n|---|---|---|---|---|---|")
        with tempfile.TemporaryDirectory() as folder:
            for row in GROUPS[name].run(Path(folder)):
                print(row, flush=True)


main(sys.argv[1:])
