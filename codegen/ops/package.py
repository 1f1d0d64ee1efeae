"""Render packages of typed ops, and the keys, in memory."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from geattr.runtime.ops import module_of

from ..render import Origin, render, tidy, version_check
from .definitions import Definition
from .headers import read_headers
from .keys import plan_keys
from .tables import mark_data_type_ints, own_definitions
from .views import plan_views


class Generated(NamedTuple):
    """The text of each file of a package, and what its user should be told."""

    files: dict[Path, str]
    notes: list[str]


def own_files(generated: Path, command: str) -> dict[Path, str]:
    """Return the files of `geattr.ops` and `geattr.keys`, under the folder `generated`."""
    origin = Origin("codegen/ops/tables", command)
    files = _package(own_definitions(), generated / "ops", origin)
    keys = render("ops/keys.py.j2", origin, keys=plan_keys())
    return files | {generated / "keys.py": tidy({"keys.py": keys})["keys.py"]}


def header_files(headers: Sequence[Path], out: Path, command: str) -> Generated:
    """Return the files of a package of the op types that some headers, or folders, define."""
    definitions, notes = read_headers(headers)
    marked = list(map(mark_data_type_ints, definitions))
    return Generated(_package(marked, out, Origin("REG_OP headers", command)), notes)


def _package(definitions: Sequence[Definition], out: Path, origin: Origin) -> dict[Path, str]:
    ops = sorted(definitions, key=lambda definition: definition.type)
    by_module: dict[str, list[Definition]] = defaultdict(list)
    for definition in ops:
        by_module[module_of(definition.type)].append(definition)
    files = {
        "__init__.py": render("ops/package.py.j2", origin),
        "__init__.pyi": render("ops/package.pyi.j2", origin, views=plan_views(ops)),
        "_version.py": version_check(origin),
        "_declarations/__init__.py": render("ops/modules.py.j2", origin, modules=sorted(by_module)),
    }
    for module, declared in by_module.items():
        files[f"_declarations/{module}.py"] = render("ops/declarations.py.j2", origin, ops=declared)
    return {out / name: text for name, text in tidy(files).items()}
