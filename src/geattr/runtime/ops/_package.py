"""What a generated package of ops does at run time: it makes each class on first use."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence

from geattr._errors import MissingFieldError
from geattr.runtime.ops._prototype import Arity, Attribute, Port, Prototype
from geattr.runtime.ops._view import OpView, view_namespace


def load_view(package: str, prototypes: Mapping[str, Prototype], name: str) -> type[OpView]:
    """Make the class for an op type, and keep it among the package's globals."""
    if name not in prototypes:
        problem = f"no op type is called {name!r}"
        raise MissingFieldError(problem, name, () if name.startswith("__") else prototypes)
    prototype = prototypes[name]
    body = {"__module__": package, "__doc__": "\n".join(describe(prototype))}
    made = type(name, (OpView,), body | view_namespace(prototype))
    # Two threads can get here at once, and both must end up with the same class.
    view_class: type[OpView] = vars(sys.modules[package]).setdefault(name, made)
    return view_class


def describe(prototype: Prototype) -> list[str]:
    """Return the lines of a view's docstring, which list its ports and defaults."""
    attributes = prototype.attributes.values()
    parts = {
        "Inputs": _ports(prototype.inputs),
        "Outputs": _ports(prototype.outputs),
        "Subgraphs": _ports(prototype.subgraphs),
        "Defaults": [_with_default(each) for each in attributes if each.default is not None],
    }
    lines = [f"{title}: {', '.join(items)}." for title, items in parts.items() if items]
    return lines or ["An op with no ports."]


def _ports(ports: Sequence[Port]) -> list[str]:
    return [name if arity is Arity.REQUIRED else f"{name} ({arity.value})" for name, arity in ports]


def _with_default(attribute: Attribute) -> str:
    return f"{attribute.name}={_spell(attribute.default)}"


def _spell(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_spell, value))}]"
    return getattr(value, "name", None) or repr(value)
