"""Render a whole package of accessors, and see that it imports."""

from __future__ import annotations

import ast
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from geattr import runtime

from .errors import GenerationError
from .fields import is_usable
from .pb2_modules import importable
from .plan import Plan
from .render import Origin, render, tidy, version_check
from .tools import run


def render_package(plan: Plan, origin: Origin) -> dict[str, str]:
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


def check_imports(files: Mapping[str, str], folder: Path) -> None:
    """Import a package in a new process, before any of it is written where it belongs."""
    program = "try: import _on_trial\nexcept Exception as error: raise SystemExit(repr(error))"
    with tempfile.TemporaryDirectory() as scratch, importable(folder):
        package = Path(scratch) / "_on_trial"
        package.mkdir()
        for name, text in files.items():
            (package / name).write_text(text, encoding="utf-8")
        search_path = os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path)
        command = [sys.executable, "-B", "-c", program]
        run("importing the package", command, cwd=package.parent, PYTHONPATH=search_path)
