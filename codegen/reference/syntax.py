"""Signatures and docstrings, read from source so that they appear as they were written."""

from __future__ import annotations

import ast
import copy
import inspect
import re
from collections.abc import Sequence


def signature(name: str, function: ast.FunctionDef) -> str:
    """Return a function's signature under a name, without `self` or `cls`."""
    arguments = copy.deepcopy(function.args)
    for group in (arguments.posonlyargs, arguments.args):
        if group and group[0].arg in ("self", "cls"):
            del group[0]
    returns = ast.unparse(function.returns) if function.returns else "None"
    spaced = re.sub(r"(?<=[\w\]])=", " = ", ast.unparse(arguments))
    return f"{name}({spaced})" + ("" if returns == "None" else f" -> {returns}")


def decorators(function: ast.FunctionDef) -> set[str]:
    """Return the last part of each decorator's name, such as `setter`."""
    return {ast.unparse(each).rpartition(".")[2] for each in function.decorator_list}


def text_after(body: Sequence[ast.stmt], statement: ast.stmt) -> str:
    """Return the docstring of an assignment, which is a string just after it."""
    match body[body.index(statement) + 1 :]:
        case [ast.Expr(ast.Constant(str(text))), *_]:
            return inspect.cleandoc(text)
    return ""


def assigned_name(statement: ast.stmt) -> str:
    """Return the `x` of `x = ...`, `x: T` or `self.x = ...`, and otherwise nothing."""
    match statement:
        case ast.Assign([target]) | ast.AnnAssign(target):
            return ast.unparse(target).removeprefix("self.")
    return ""
