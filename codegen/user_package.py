"""A user's package of accessors, rendered and tried before anything is written."""

from __future__ import annotations

import keyword
import shlex
import sys
from collections.abc import Collection
from pathlib import Path

from .errors import GenerationError
from .package import check_imports, make_package
from .reference import render_package_reference
from .render import Origin


def table_files(table_name: str, out: Path) -> dict[Path, str]:
    """Return a user's package of accessors, which is known to import."""
    # Headers name no folder, so that the output does not depend on where the command ran.
    source, name = Path(table_name).name, package_name(out)
    origin = Origin(source, shlex.join(["geattr", "generate", "--table", source, "--out", name]))
    package = make_package(table_name, origin)
    _refuse_to_hide({module.partition(".")[0] for module in package.source.modules}, out)
    try:
        check_imports(package)
    except GenerationError as error:
        raise error.at(source) from None
    files = package.files | {"reference.md": render_package_reference(name, package, origin)}
    return {out / file: text for file, text in files.items()}


def package_name(out: Path) -> str:
    """Return the name by which a folder is imported."""
    name = out.resolve().name
    if not name.isidentifier() or keyword.iskeyword(name):
        raise GenerationError(f"--out: Python cannot import a package named {name!r}")
    _refuse_to_hide({"geattr", "google", *sys.stdlib_module_names}, out)
    return name


def _refuse_to_hide(modules: Collection[str], out: Path) -> None:
    folder = out.resolve()
    if folder.name in modules and not (folder.parent / "__init__.py").exists():
        raise GenerationError(f"--out: {folder.name} would hide the module of that name")
