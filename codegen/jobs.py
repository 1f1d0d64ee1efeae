"""What each form of the command renders, before anything is written."""

from __future__ import annotations

import keyword
import shlex
from pathlib import Path
from typing import NamedTuple

from .errors import GenerationError
from .package import check_imports, render_package
from .plan import Plan, load_schema, make_plan
from .reference import render_package_reference
from .render import Origin
from .table import Source, find_table, read_table


class Package(NamedTuple):
    """A package of accessors in memory, with what it was made from."""

    source: Source
    plan: Plan
    files: dict[str, str]


def package_files(table_name: str, origin: Origin) -> Package:
    """Read a table, check it against its schema, and render its package."""
    try:
        table = read_table(find_table(table_name))
        plan = make_plan(table, load_schema(table.source))
        return Package(table.source, plan, render_package(plan, origin))
    except GenerationError as error:
        raise error.at(origin.source) from None


def table_files(table_name: str, out: Path) -> dict[Path, str]:
    """Return a user's package of accessors, which is known to import."""
    # Headers name no folder, so that the output does not depend on where the command ran.
    source, name = Path(table_name).name, package_name(out)
    origin = Origin(source, shlex.join(["geattr", "generate", "--table", source, "--out", name]))
    messages, plan, package = package_files(table_name, origin)
    needed = {"geattr", "google", *(module.partition(".")[0] for module in messages.modules)}
    if name in needed and not (out.resolve().parent / "__init__.py").exists():
        raise GenerationError(f"a package named {name} would hide the {name} that it imports")
    try:
        check_imports(package, messages.folder)
    except GenerationError as error:
        raise error.at(source) from None
    package["reference.md"] = render_package_reference(name, plan, package, origin)
    return {out / file: text for file, text in package.items()}


def package_name(out: Path) -> str:
    """Return the name by which a folder is imported."""
    name = out.resolve().name
    if not name.isidentifier() or keyword.iskeyword(name):
        raise GenerationError(f"--out: Python cannot import a package named {name!r}")
    return name
