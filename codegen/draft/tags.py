"""Guess which value of an enum stands for which field, from their names and types."""

from __future__ import annotations

from collections.abc import Sequence

from google.protobuf.descriptor import FieldDescriptor

from ..fields import has_presence, is_list, proto_type
from .words import noun_for, python_type, snake_case

# What enums call each proto type: first its exact names, then those of its wider family.
_EXACT = {
    "int32": ("int32", "int"),
    "int64": ("int64", "long"),
    "float": ("float", "float32"),
    "double": ("double", "float64"),
    "bool": ("bool", "boolean"),
    "string": ("string", "str", "text"),
    "bytes": ("bytes", "string", "str"),
}
_FAMILY = {"int": ("int", "integer"), "float": ("float", "real")}
_TYPE_WORDS = {word for words in (*_EXACT.values(), *_FAMILY.values()) for word in words}


def match_tags(enum_field: FieldDescriptor, fields: Sequence[FieldDescriptor]) -> dict[str, str]:
    """Return a tag's name for each field that one seems to stand for, by the field's name."""
    assert enum_field.enum_type is not None
    values = enum_field.enum_type.values
    prefix = _shared_prefix([value.name for value in values])
    words = {value.name: snake_case(value.name.removeprefix(prefix)) for value in values}
    # In a list message every tag stands for a list, and the default for none.
    only_lists = all(map(is_list, fields))
    can_be_default = has_presence(enum_field) and not only_lists
    scores = [
        (_score(field, words[value.name], set(words.values()), only_lists), field.name, value)
        for field in fields
        for value in values
        if can_be_default or value.number != enum_field.default_value
    ]
    matches: dict[str, str] = {}
    used: set[int] = set()
    for score, name, value in sorted(scores, key=lambda each: -each[0]):
        if score and name not in matches and value.number not in used:
            matches[name] = value.name
            used.add(value.number)
    return matches


def _shared_prefix(names: list[str]) -> str:
    """Return the words that all names start with, such as `VT_LIST`."""
    prefix = names[0].rpartition("_")[0]
    while prefix and not all(name.startswith(f"{prefix}_") for name in names):
        prefix = prefix.rpartition("_")[0]
    return prefix


def _score(field: FieldDescriptor, tag: str, all_tags: set[str], only_lists: bool) -> int:
    stem = _without_list(tag)
    if (
        stem == tag
        and tag.endswith("s")
        and (tag[:-1] in all_tags | _TYPE_WORDS or tag == field.name)
    ):
        stem = tag if tag in _TYPE_WORDS else tag[:-1]
    if not only_lists and (stem != tag) != is_list(field):
        return 0
    stored = proto_type(field)
    exact = (noun_for(field.message_type),) if field.message_type else _EXACT.get(stored, (stored,))
    by_type = 2 if stem in exact else int(stem in _FAMILY.get(python_type(field), ()))
    if stem in _TYPE_WORDS and not by_type:
        return 0
    name = _without_list(snake_case(field.name))
    if {name, name.partition("_")[0]} & {stem, f"{stem}s"}:
        return by_type + (4 if name in (stem, f"{stem}s") else 3)
    initials = "".join(word[:1] for word in stem.split("_"))
    return by_type + (name == initials)


def _without_list(name: str) -> str:
    return name.removeprefix("list_").removesuffix("_list")
