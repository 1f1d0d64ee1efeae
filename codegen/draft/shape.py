"""Guess what says the kind in a value message, and sort its fields by their jobs."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from geattr.runtime import is_repeated

from ..fields import has_presence, is_list, is_map, is_text, is_usable, only_list, proto_type
from .holders import Value
from .tags import match_tags

_NOTE_NAME = re.compile("doc|comment|description")


@dataclass(frozen=True)
class Place:
    """A field that could hold a kind. `path` is what a row would call it."""

    path: str
    name: str
    leaf: FieldDescriptor
    tag: str = ""


@dataclass
class Shape:
    """A draft of `[schema]`, and the places that need rows. `omit` gives each field's reason."""

    type_field: str = ""
    reference_field: str = ""
    list_field: str = ""
    tag_field: str = ""
    by_presence: bool = False
    notes: list[str] = field(default_factory=list)
    omit: dict[str, str] = field(default_factory=dict)
    singles: list[Place] = field(default_factory=list)
    lists: list[Place] = field(default_factory=list)


def draft_shape(value: Value) -> Shape:
    """Give every field of the value message one job."""
    shape, message = Shape(), value.message
    fields = [each for each in message.fields if each.name != value.name_field]
    oneof = max((list(oneof.fields) for oneof in message.oneofs), key=len, default=[])
    if len(oneof) == 1:  # That is how proto3 marks a field as optional.
        oneof = []
    shape.notes = [each.name for each in fields if each not in oneof and _is_note(each)]
    fields = [each for each in fields if each.name not in shape.notes]
    outside = [each for each in fields if each not in oneof]
    tags = _find_type_field(shape, fields, oneof)
    if not shape.type_field and oneof and not any(map(is_list, outside)):
        fields = oneof
    else:
        shape.by_presence = not shape.type_field

    for each in fields:
        if each.name == shape.type_field:
            continue
        if not is_usable(each.name):
            shape.omit[each.name] = "Python or protobuf reserves its name"
        elif shape.type_field:
            _place_by_tag(shape, each, tags.get(each.name, ""))
        else:
            _place(shape, each, message)
    return shape


def _is_note(each: FieldDescriptor) -> bool:
    return is_text(each) and bool(_NOTE_NAME.search(each.name))


def _is_reference(each: FieldDescriptor) -> bool:
    return is_text(each) and each.name.startswith("ref")


def _find_type_field(
    shape: Shape, fields: list[FieldDescriptor], oneof: list[FieldDescriptor]
) -> dict[str, str]:
    """Take the enum whose values match the most fields, and return those matches."""
    best: dict[str, str] = {}
    for each in fields:
        if each.enum_type and not is_repeated(each) and each not in oneof:
            others = [other for other in fields if other is not each and not _is_reference(other)]
            tags = match_tags(each, others)
            if len(tags) > max(1, len(best)) and is_usable(each.name):
                shape.type_field, best = each.name, tags
    return best


def _place_by_tag(shape: Shape, each: FieldDescriptor, tag: str) -> None:
    if tag and not is_map(each):
        places = shape.lists if is_list(each) else shape.singles
        places.append(Place(each.name, each.name, each, tag))
    elif _is_reference(each) and not shape.reference_field:
        shape.reference_field = each.name
    else:
        assert each.containing_type is not None
        shape.omit[each.name] = f"no value of {shape.type_field} seems to stand for it"
        if not has_presence(each.containing_type.fields_by_name[shape.type_field]):
            shape.omit[each.name] += ", except perhaps 0, which reads the same as no value"


def _place(shape: Shape, each: FieldDescriptor, value: Descriptor) -> None:
    inner = each.message_type
    if is_map(each):
        shape.omit[each.name] = "no kind can be a map"
    elif is_list(each):
        shape.lists.append(Place(each.name, each.name, each))
    elif not has_presence(each):
        shape.omit[each.name] = "it is not optional, so its zero cannot be told from no value"
    elif inner and _is_list_message(inner) and not (shape.by_presence or shape.list_field):
        _place_list_message(shape, each.name, inner)
    elif (items := _wrapped_items(each, value)) and not _has_list_message(value):
        shape.lists.append(Place(f"{each.name}.{items.name}", each.name, items))
    else:
        shape.singles.append(Place(each.name, each.name, each))


def _is_list_message(message: Descriptor) -> bool:
    others = [each for each in message.fields if not is_list(each)]
    has_lists = len(message.fields) - len(others) > 1
    return has_lists and len(others) <= 1 and all(each.enum_type for each in others)


def _has_list_message(value: Descriptor) -> bool:
    return any(each.message_type and _is_list_message(each.message_type) for each in value.fields)


def _place_list_message(shape: Shape, name: str, message: Descriptor) -> None:
    shape.list_field = name
    lists = [each for each in message.fields if is_list(each)]
    tags: dict[str, str] = {}
    for each in message.fields:
        if each not in lists:
            shape.tag_field, tags = each.name, match_tags(each, lists)
    for each in lists:
        if not is_usable(each.name):
            shape.omit[f"{name}.{each.name}"] = "Python or protobuf reserves its name"
        elif shape.tag_field and each.name not in tags:
            shape.omit[f"{name}.{each.name}"] = (
                f"no value of {shape.tag_field} seems to stand for it"
            )
        else:
            shape.lists.append(Place(each.name, each.name, each, tags.get(each.name, "")))


def _wrapped_items(each: FieldDescriptor, value: Descriptor) -> FieldDescriptor | None:
    """Return the repeated field of a message that seems to be there only to wrap a list."""
    items = only_list(each.message_type)
    if items is None or not is_usable(items.name) or is_nested_list(each):
        return None
    element = items.message_type
    if element and (element is value or any(part.message_type is value for part in element.fields)):
        return None  # Values within values, as in OpenTelemetry, are no list of one kind.
    names = f"{each.name} {items.full_name}".lower()
    return items if re.search(r"list|array|vec|\.(val|value|item)s?$", names) else None


def is_nested_list(each: FieldDescriptor) -> bool:
    """Return whether a field holds rows of numbers, and nothing else."""
    rows = only_list(each.message_type)
    cells = only_list(rows.message_type) if rows else None
    numbers = ("int32", "int64", "float", "double")
    return cells is not None and proto_type(cells) in numbers and "list" in cells.full_name.lower()
