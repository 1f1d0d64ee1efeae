"""Guess which message holds one attribute's value, and what holds those."""

from __future__ import annotations

import re
from typing import NamedTuple

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from geattr.runtime import is_repeated

from ..errors import GenerationError
from ..fields import is_map, is_text, is_usable, only_list
from ..schema import Schema
from ..targets import holds_attributes
from .words import KEY_NAMES, first_free, noun_for, python_type, snake_case

_TELLING_NAME = re.compile("attr|arg|feature|param|propert", re.IGNORECASE)


class Value(NamedTuple):
    """A value message and the fields that hold it. `rivals` could have been chosen instead."""

    message: Descriptor
    containers: list[FieldDescriptor]
    name_field: str
    key_field: str
    rivals: list[str]


def find_value(schema: Schema, name: str | None) -> Value:
    """Return the named message, or else the one that looks most like an attribute's value."""
    holders = [message for message in schema.all_messages() if not _is_map_entry(message)]
    fields = [field for holder in holders for field in holder.fields if is_usable(field.name)]
    messages = [schema.message(name)] if name else holders
    found = [value for message in messages if (value := _as_value(message, fields))]
    if not name:
        found = [value for value in found if _variety(value.message) > 1]
    if not found:
        raise GenerationError(
            f"no message has a map or a repeated field of named {name or 'values of several kinds'}"
            + ("" if name else "; give the value message with --value")
        )
    best, *others = sorted(found, key=_likeness, reverse=True)
    rivals = [other for other in others if _likeness(other) >= _likeness(best) - 2]
    return best._replace(rivals=[rival.message.full_name for rival in rivals])


def _is_map_entry(message: Descriptor) -> bool:
    return message.GetOptions().map_entry


def _as_value(message: Descriptor, fields: list[FieldDescriptor]) -> Value | None:
    own_name = _key_in(message)
    containers, name_field, key_field = [], "", ""
    for field in fields:
        entry = field.message_type
        if not (entry and holds_attributes(field, message)) or field.containing_type is message:
            continue
        if entry is message:
            if not own_name:
                continue
            name_field = own_name
        elif not is_map(field):
            values = [part for part in entry.fields if part.message_type is message]
            key = _key_in(entry)
            # A message that has a name and a value, among much else, is no pair.
            if len(values) > 1 or not key or len(entry.fields) > 4 or key_field not in ("", key):
                continue
            key_field = key
        containers.append(field)
    return Value(message, containers, name_field, key_field, []) if containers else None


def _key_in(message: Descriptor) -> str:
    """Return the string field that seems to name an entry."""
    texts = [
        field.name
        for field in message.fields
        if is_text(field)
        and (not field.containing_oneof or len(field.containing_oneof.fields) == 1)
    ]
    exact = [name for name in texts if name in KEY_NAMES]
    return next(iter(exact + [name for name in texts if name.endswith(KEY_NAMES)]), "")


def _variety(message: Descriptor) -> int:
    """Count the Python types that a message's fields could hold, alone or in a wrapper."""
    key = _key_in(message)
    singles = [f for f in message.fields if f.name != key and not (is_repeated(f) or f.enum_type)]
    return len({python_type(only_list(field.message_type) or field) for field in singles})


def _likeness(value: Value) -> int:
    names = [value.message.name, *(field.name for field in value.containers)]
    has_oneof = any(len(oneof.fields) > 1 for oneof in value.message.oneofs)
    return _variety(value.message) + 3 * any(map(_TELLING_NAME.search, names)) + has_oneof


def name_targets(value: Value) -> dict[str, str]:
    """Return the lines of `[targets]`. A holder's further containers go by their fields' names."""
    targets, taken = {}, {"attr"}
    for field in value.containers:
        holder = field.containing_type
        assert holder is not None
        if not is_usable(holder.name):
            continue
        siblings = [other for other in holder.fields if holds_attributes(other, value.message)]
        noun = noun_for(holder)
        name = first_free([noun, f"{noun}_{snake_case(field.name)}"], taken)
        targets[name] = holder.full_name if len(siblings) == 1 else field.full_name
    return targets
