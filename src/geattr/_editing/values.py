"""Reading and setting a file's values by path, as the command does."""

from __future__ import annotations

from collections.abc import Mapping
from enum import IntEnum
from typing import Any

from google.protobuf.message import Message

from geattr._data_type import DataType
from geattr._errors import GeAttrError, KindError, MissingError, MissingFieldError, suggestion
from geattr._literals import parse_as_kind, parse_literal
from geattr._paths import (
    MESSAGE_LIST,
    MESSAGE_MAP,
    SCALAR_LIST,
    fields,
    getattr_,
    parse,
    schema_of_map,
    setattr_,
)
from geattr.runtime import KindTable, check_key


def value_at(root: Message, path: str) -> Any:
    """Like `getattr_`, but a name must be a message's field, and an enum field gives its name."""
    value: Any = root
    reached = ""
    for end, is_name, key, _ in parse(path):
        place = f"path {path!r}, step {path[len(reached) : end].removeprefix('.')!r}"
        reached = path[:end]
        try:
            if not is_name:
                value = getattr_(root, reached)
            elif isinstance(value, Message):
                value = fields.read_field(value, key)
            else:
                raise MissingFieldError(f"a {type(value).__name__} has no such field")
        except GeAttrError as error:
            # A step into something that is no list leads to no value, as a missing key does.
            located = MissingError(error.problem) if isinstance(error, KindError) else error
            located.place = place
            raise located from None
    return value


def set_from_text(root: Message, path: str, text: str, kind: IntEnum | None = None) -> None:
    """Set the value at a path from text, which is read as the stored kind or as `kind`.

    A stated kind replaces an attribute's own.
    """
    *before, (_, is_name, key, _) = parse(path)
    parent: Any = value_at(root, path[: before[-1][0]]) if before else root
    schema = schema_of_map(parent) if isinstance(key, str) and not is_name else None
    if kind is not None and schema is None:
        raise KindError('only an attribute, as in attr["key"], takes a kind', f"path {path!r}")
    current = None if schema else value_at(root, path)
    try:
        value: object
        if schema:
            value = _attribute(schema.table, parent, key, text, kind)
        elif is_name:
            value = _field(parent, key, text)
        elif isinstance(current, list):
            value = _row(text)
        else:
            value = parse_literal(text, type(current))
    except GeAttrError as error:
        raise error.at(f"path {path!r}") from None
    if schema and key in parent:
        del parent[key]
    setattr_(root, path, value)


def _attribute(
    table: KindTable, attrs: Mapping[str, Message], key: str, text: str, kind: IntEnum | None
) -> Message:
    check_key(key)
    if kind is None and key not in attrs:
        raise KindError(f"a new attribute needs its kind stated{suggestion(key, list(attrs))}")
    stated = table.kind_of(attrs[key]) if kind is None else table.stated(kind)
    if stated is None:
        raise KindError(f"its kind must be stated, since it holds {table.describe(attrs[key])}")
    attr = table.message()
    stated.store(attr, stated.encode(parse_as_kind(text, stated)))
    return attr


def _row(text: str) -> object:
    """Read a row of a list of lists. Ints are fine in a row of floats."""
    try:
        return parse_literal(text, int, depth=1)
    except KindError:
        return parse_literal(text, float, depth=1)


def _field(message: Message, name: str, text: str) -> object:
    field = fields.field_of(message, name)
    if field.enum_type:
        return parse_literal(text, DataType) if field.enum_type.name == "DataType" else text
    if type(getattr(message, name)) is MESSAGE_MAP:
        return text  # Setting it is refused, with advice.
    is_list = type(getattr(message, name)) in (MESSAGE_LIST, SCALAR_LIST)
    return parse_literal(text, fields.kind_of_field(message, name).python_type, int(is_list))
