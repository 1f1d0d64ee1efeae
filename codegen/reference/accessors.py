"""Every accessor of one package, for the reference."""

from __future__ import annotations

import ast
from typing import NamedTuple

from ..package import Package
from ..plan import Plan
from .syntax import decorators, signature


class Accessor(NamedTuple):
    """A function of the first target. `twins` do the same for the other targets."""

    name: str
    signature: str
    summary: str
    twins: tuple[str, ...] = ()


class Page(NamedTuple):
    """What the reference says of one package."""

    module: str
    plan: Plan
    accessors: list[Accessor]
    writers: list[Accessor]

    @property
    def names(self) -> list[str]:
        functions = (*self.accessors, *self.writers)
        return [name for function in functions for name in (function.name, *function.twins)]


def accessor_page(module: str, package: Package) -> Page:
    """Read the functions from a package's source."""
    targets = [_functions(package.files[f"{each.module}.py"]) for each in package.plan.targets]
    accessors = [
        first._replace(twins=tuple(other.name for other in others))
        for first, *others in zip(*targets, strict=True)
    ]
    return Page(module, package.plan, accessors, _functions(package.files["attr_def.py"]))


def _functions(source: str) -> list[Accessor]:
    functions = []
    signatures: dict[str, str] = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            if "overload" in decorators(node):
                # A getter's first overload has no default, and the exact type of the result.
                plain = signature(node.name, node)
                signatures.setdefault(node.name, plain.replace(") ->", "[, default]) ->"))
            else:
                shown = signatures.get(node.name) or signature(node.name, node)
                functions.append(Accessor(node.name, shown, ast.get_docstring(node) or ""))
    return functions
