"""Run the benchmarks, or the named groups, and print a Markdown table for each.

`--targets` adds a column that says what each row aims at, and whether it got there.
"""

import compileall
import os
import platform
import sys
import tempfile
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import google.protobuf

import geattr

GROUPS = "accessors ops holders graphs tensors files containers checking comparing command scaling".split()


def main(arguments: list[str]) -> None:
    with_targets = "--targets" in arguments
    names = [name for name in arguments if name != "--targets"]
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
        group = import_module(f"benchmarks.{name}")
        header = ["Work", "geattr", "Peer", "Its figure", "Ratio", *["Target"] * with_targets]
        print(f"\n### {group.__doc__}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
        with tempfile.TemporaryDirectory() as folder:
            for row in group.run(Path(folder)):
                print(row.line(with_target=with_targets), flush=True)


main(sys.argv[1:])
