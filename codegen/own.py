"""Regenerate the files of geattr's own checkout."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

COMMAND = "python -m codegen"

_ROOT = Path(__file__).resolve().parent.parent
_GENERATED = _ROOT / "src" / "geattr" / "_generated"
_TABLES = {"geattr": "ge", "geattr.domi": "domi"}


def regenerate(*, check: bool) -> bool:
    """Write the files, or with `check` print their drift. Return whether none is left."""
    with _only_the_runtime():
        from .output import write_or_check
        from .package import make_package
        from .render import Origin

        packages = {}
        files: dict[Path, str] = {}
        for import_name, name in _TABLES.items():
            table = f"codegen/tables/{name}.toml"
            package = packages[import_name] = make_package(
                str(_ROOT / table), Origin(table, COMMAND)
            )
            files |= {_GENERATED / name / file: text for file, text in package.files.items()}
        if not write_or_check(files, check=check, fix=COMMAND):
            return False

    # These are made by importing geattr, so its accessors had to come first.
    from .ops.package import own_files
    from .reference import render_reference

    if not write_or_check(own_files(_GENERATED, COMMAND), check=check, fix=COMMAND):
        return False
    reference = render_reference(packages, Origin("the source", COMMAND))
    return write_or_check({_ROOT / "docs" / "reference.md": reference}, check=check, fix=COMMAND)


@contextmanager
def _only_the_runtime() -> Iterator[None]:
    """Let `geattr.runtime` be imported even if the generated files no longer fit it."""
    bare = ModuleType("geattr")
    bare.__path__ = [str(_GENERATED.parent)]
    sys.modules.setdefault("geattr", bare)
    try:
        yield
    finally:
        if sys.modules["geattr"] is bare:
            del sys.modules["geattr"]
