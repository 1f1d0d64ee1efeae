"""Every name in a module's `__all__`, with its signature, its docstring and its members."""

from __future__ import annotations

import ast
import inspect
import sys
from collections.abc import Collection, Iterator
from enum import Enum
from functools import cache
from types import ModuleType
from typing import NamedTuple

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from geattr.runtime import descriptor_of, is_repeated

from ..errors import GenerationError
from ..fields import is_map, proto_type
from .syntax import assigned_name, decorators, signature, text_after


class Member(NamedTuple):
    """A field, property or method."""

    declaration: str
    text: str


class Entry(NamedTuple):
    """A public name."""

    name: str
    declaration: str
    text: str
    members: list[Member]


class Contents(NamedTuple):
    """A module's names. Its protobuf messages have only fields to show, so they are apart."""

    text: str
    entries: list[Entry]
    messages: dict[str, list[str]]


def describe_module(module: ModuleType, skip: Collection[str]) -> Contents:
    """Describe a module's public names, in alphabetical order."""
    contents = Contents(inspect.getdoc(module) or "", [], {})
    for name in sorted(set(module.__all__) - set(skip), key=lambda name: (name.lower(), name)):
        value = getattr(module, name)
        if isinstance(value, type) and issubclass(value, Message):
            contents.messages.update(_messages(name, descriptor_of(value)))
        elif isinstance(value, type) and type(value) is not type(list[int]):
            contents.entries.append(_class(module, name, value))
        elif inspect.isfunction(function := inspect.unwrap(value)):
            contents.entries.append(_function(name, function.__module__, function.__name__))
        else:
            contents.entries.append(_constant(name, value))
    return contents


@cache
def _body(module: str) -> list[ast.stmt]:
    return ast.parse(inspect.getsource(sys.modules[module])).body


def _function(name: str, module: str, defined_as: str) -> Entry:
    # With overloads, the last definition is the real one.
    *_, node = (n for n in _body(module) if isinstance(n, ast.FunctionDef) and n.name == defined_as)
    return Entry(name, signature(name, node), ast.get_docstring(node) or "", [])


def _constant(name: str, value: object) -> Entry:
    for module in sorted(sys.modules):
        if module.startswith("geattr.") and vars(sys.modules[module]).get(name) is value:
            for statement in _body(module):
                if assigned_name(statement) == name:
                    return Entry(
                        name, ast.unparse(statement), text_after(_body(module), statement), []
                    )
    raise GenerationError(f"the reference cannot find where {name} is defined")


def _class_node(cls: type) -> ast.ClassDef:
    body = _body(cls.__module__)
    return next(n for n in body if isinstance(n, ast.ClassDef) and n.name == cls.__name__)


def _class(module: ModuleType, name: str, cls: type) -> Entry:
    text = ast.get_docstring(_class_node(cls)) or ""
    if issubclass(cls, Enum):
        values = ", ".join(f"`{member.name}`" for member in cls)
        text = f"{text}\n\nIts members are {values}."
    members: dict[str, Member] = {}
    # A base that is public has an entry of its own.
    public = [base for base in cls.__mro__[1:] if getattr(module, base.__name__, None) is base]
    if public:
        text = f"{text} It is a `{public[0].__name__}`."
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("geattr.") and base not in public:
            for key, member in _members(name, _class_node(base)):
                # An override with no docstring of its own does what its base says.
                inherited = members[key].text if key in members else ""
                members[key] = member._replace(text=member.text or inherited)
    shown = [key for key in members if not (issubclass(cls, Enum) and key in cls.__members__)]
    shown.sort(key=lambda key: key != "__init__")
    return Entry(name, "", text, [members[key] for key in shown])


def _members(class_name: str, node: ast.ClassDef) -> Iterator[tuple[str, Member]]:
    yield from _fields(node.body)
    for method in node.body:
        if not isinstance(method, ast.FunctionDef) or decorators(method) & {"setter", "overload"}:
            continue
        text = ast.get_docstring(method) or ""
        if method.name == "__init__":
            yield method.name, Member(signature(class_name, method), text)
            yield from _fields(method.body, start="self.")
        elif method.name.startswith("_"):
            continue
        elif decorators(method) & {"property", "cached_property"} and method.returns:
            yield method.name, Member(f"{method.name}: {ast.unparse(method.returns)}", text)
        else:
            yield method.name, Member(signature(method.name, method), text)


def _fields(body: list[ast.stmt], start: str = "") -> Iterator[tuple[str, Member]]:
    for statement in body:
        name = assigned_name(statement)
        if name.isidentifier() and name[0] != "_" and ast.unparse(statement).startswith(start):
            hint = ast.unparse(statement.annotation) if isinstance(statement, ast.AnnAssign) else ""
            if not hint.startswith("ClassVar") and (hint or start):
                yield name, Member(f"{name}: {hint}" if hint else name, text_after(body, statement))


def _messages(name: str, message: Descriptor) -> Iterator[tuple[str, list[str]]]:
    yield name, [f"{field.name}: {_field_type(field)}" for field in message.fields]
    for nested in message.nested_types:
        if not nested.GetOptions().map_entry:
            yield from _messages(f"{name}.{nested.name}", nested)


def _field_type(field: FieldDescriptor) -> str:
    if field.message_type and is_map(field):
        return f"map<{', '.join(map(_field_type, field.message_type.fields))}>"
    element = proto_type(field).rpartition(".")[2]
    return f"repeated {element}" if is_repeated(field) else element
