"""`python -m codegen`: regenerate geattr's own packages, or generate one from your table."""

from __future__ import annotations

import argparse
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from codegen.errors import GenerationError
from codegen.output import find_changes
from codegen.plan import Plan, make_plan
from codegen.render import ROOT, render_package, render_reference
from codegen.schema import load_schema
from codegen.table import read_table

_COMMAND = "python -m codegen"
_OWN_PACKAGES = {"geattr": "ge", "geattr.domi": "domi"}


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0 when all is up to date, 1 when `--check` finds drift, and 2 for a bad table."""
    parser = argparse.ArgumentParser(prog=_COMMAND, description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and print any drift")
    parser.add_argument("--table", type=Path, help="your own table; needs --out")
    parser.add_argument("--out", type=Path, help="the folder of the package to generate")
    arguments = parser.parse_args(argv)
    table, out = arguments.table, arguments.out
    if (table is None) != (out is None):
        parser.error("--table and --out go together")

    try:
        files = _your_files(table, out) if table else _own_files()
        packages = {path.parent for path in files if path.suffix == ".py"}
        changes = list(find_changes(files, packages))
        for change in changes:
            if arguments.check:
                print(change.diff())
            else:
                change.apply()
                print("wrote" if change.new else "removed", change.path)
    except (GenerationError, OSError) as error:
        print(error, file=sys.stderr)
        return 2

    if arguments.check and changes:
        options = ["--table", str(table), "--out", str(out)] if table else []
        print(f"Generated files are out of date. Run: {_COMMAND} {shlex.join(options)}".rstrip())
        return 1
    return 0


def _own_files() -> dict[Path, str]:
    files, plans = {}, {}
    for import_name, name in _OWN_PACKAGES.items():
        source = f"codegen/tables/{name}.toml"
        out = ROOT / "src" / "geattr" / "_generated" / name
        plans[import_name], package = _package(ROOT / source, out, source, _COMMAND)
        files.update(package)
    files[ROOT / "docs" / "reference.md"] = render_reference(plans, "codegen/tables", _COMMAND)
    return files


def _your_files(table: Path, out: Path) -> dict[Path, str]:
    # Headers name no folder, so that the output does not depend on where the command ran.
    name = out.resolve().name
    command = f"{_COMMAND} --table {table.name} --out {name}"
    plan, files = _package(table, out, table.name, command)
    return {**files, out / "reference.md": render_reference({name: plan}, table.name, command)}


def _package(path: Path, out: Path, source: str, command: str) -> tuple[Plan, dict[Path, str]]:
    try:
        table = read_table(path)
        schema = load_schema(table)
        plan = make_plan(table, schema)
    except GenerationError as error:
        raise GenerationError(*(f"{source}: {problem}" for problem in error.args)) from None
    files = render_package(plan, schema, source, command)
    return plan, {out / name: text for name, text in files.items()}


if __name__ == "__main__":
    sys.exit(main())
