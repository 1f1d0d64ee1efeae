"""Render a whole package of accessors, and see that it imports."""

from __future__ import annotations

import ast
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from geattr import runtime

from .errors import GenerationError
from .fields import is_usable
from .pb2_modules import importable
from .plan import Plan, load_schema, make_plan
from .render import Origin, render, tidy, version_check
from .table import Source, find_table, read_table
from .tools import run


class Package(NamedTuple):
    """A package of accessors in memory, with what it was made from."""

    source: Source
    plan: Plan
    files: dict[str, str]


def make_package(table_name: str, origin: Origin) -> Package:
    """Read a table, check it against its schema, and render its package."""
    try:
        table = read_table(find_table(table_name))
        plan = make_plan(table, load_schema(table.source))
        return Package(table.source, plan, _render(plan, origin))
    except GenerationError as error:
        raise error.at(origin.source) from None


def _render(plan: Plan, origin: Origin) -> dict[str, str]:
    """Return each file of the package by name."""
    context = {"plan": plan, "imports": plan.schema.names.imports(), "runtime": runtime.__all__}
    modules = {
        target.module: render("accessors.py.j2", origin, target=target, **context)
        for target in plan.targets
    }
    modules["attr_def"] = render("attr_def.py.j2", origin, **context)
    exports = {module: _functions(text) for module, text in modules.items()}
    functions = Counter(name for names in exports.values() for name in names)
    if twice := [name for name, count in functions.items() if count > 1]:
        raise GenerationError(f"two functions would be {twice[0]}; change a suffix or a target")
    modules["kinds"], exports["kinds"] = render("kinds.py.j2", origin, **context), ["ValueType"]
    modules["value"], exports["value"] = render("value.py.j2", origin, **context), ["AttrValue"]

    files = {f"{module}.py": text for module, text in modules.items()}
    files |= plan.schema.render(origin) | {"_version.py": version_check(origin)}
    # A message whose name is taken here is still found in its own module.
    taken = {*functions, "AttrValue", "SCHEMA", "ValueType", *(Path(name).stem for name in files)}
    for module, classes in plan.schema.exports().items():
        exports[module] = [n for n in classes if n not in taken and is_usable(n) and n[0] != "_"]
        taken.update(classes)
    names = sorted(name for module in exports.values() for name in module)
    files["__init__.py"] = render("package.py.j2", origin, plan=plan, exports=exports, names=names)
    return tidy(files)


def _functions(source: str) -> list[str]:
    """Return the public functions that a module defines. Overloads are not definitions."""
    return [
        node.name
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef) and not (node.decorator_list or node.name[0] == "_")
    ]


def check_imports(package: Package) -> None:
    """Import a package in a new process, before any of it is written where it belongs."""
    program = "try: import _on_trial\nexcept Exception as error: raise SystemExit(repr(error))"
    with tempfile.TemporaryDirectory() as scratch, importable(package.source.folder):
        folder = Path(scratch) / "_on_trial"
        folder.mkdir()
        for name, text in package.files.items():
            (folder / name).write_text(text, encoding="utf-8")
        search_path = os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path)
        command = [sys.executable, "-c", program]
        run("importing the package", command, cwd=folder.parent, PYTHONPATH=search_path)
