"""Questions about a field that protobuf's versions spell differently, or answer only by trial."""

from __future__ import annotations

import keyword

from google.protobuf import descriptor_pb2
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from geattr.runtime import class_for, is_repeated

from .errors import GenerationError

INTEGER_BOUNDS = {
    **dict.fromkeys(("int32", "sint32", "sfixed32"), (-(2**31), 2**31 - 1)),
    **dict.fromkeys(("int64", "sint64", "sfixed64"), (-(2**63), 2**63 - 1)),
    **dict.fromkeys(("uint32", "fixed32"), (0, 2**32 - 1)),
    **dict.fromkeys(("uint64", "fixed64"), (0, 2**64 - 1)),
}

# A field of such a name is hidden by the message's own attribute, or hides it.
_MESSAGE_ATTRIBUTES = {"Extensions", "FindInitializationErrors", *vars(Message)}


def is_usable(name: str) -> bool:
    """Return whether Python code can reach a field or a nested message by its name."""
    return not (keyword.iskeyword(name) or name in _MESSAGE_ATTRIBUTES or name.startswith("__"))


def field_of(message: Descriptor, name: str) -> FieldDescriptor:
    """Return a field that generated code will name."""
    if name not in message.fields_by_name:
        raise GenerationError(f"{message.full_name} has no field {name!r}")
    if not is_usable(name):
        raise GenerationError(f"field {name!r} has a name that Python or protobuf reserves")
    return message.fields_by_name[name]


def proto_type(field: FieldDescriptor) -> str:
    """Return a field's type as a `.proto` file spells it, with full names."""
    named = field.message_type or field.enum_type
    if named is not None:
        return named.full_name
    types = descriptor_pb2.FieldDescriptorProto.Type
    return types.Name(types.ValueType(field.type)).removeprefix("TYPE_").lower()


def is_map(field: FieldDescriptor) -> bool:
    """Return whether a field is a map."""
    return field.message_type is not None and field.message_type.GetOptions().map_entry


def is_list(field: FieldDescriptor) -> bool:
    """Return whether a field is repeated, and is no map."""
    return is_repeated(field) and not is_map(field)


def is_text(field: FieldDescriptor) -> bool:
    """Return whether a field holds one string."""
    return field.type == FieldDescriptor.TYPE_STRING and not is_repeated(field)


def only_list(message: Descriptor | None) -> FieldDescriptor | None:
    """Return the field of a message that has nothing but one repeated field."""
    fields = list(message.fields) if message else []
    return fields[0] if len(fields) == 1 and is_list(fields[0]) else None


def has_presence(field: FieldDescriptor) -> bool:
    """Return whether a field that holds its default can be told from one that is not set."""
    try:
        _owner(field)().HasField(field.name)
    except ValueError:
        return False
    return True


def closed_numbers(field: FieldDescriptor) -> list[int]:
    """Return the only numbers that an enum field takes, or none if it takes any."""
    numbers = sorted({value.number for value in field.enum_type.values}) if field.enum_type else []
    if numbers:
        other = next(number for number in range(len(numbers) + 1) if number not in numbers)
        try:
            _owner(field)(**{field.name: [other] if is_repeated(field) else other})
        except ValueError:
            return numbers
    return []


def _owner(field: FieldDescriptor) -> type[Message]:
    assert field.containing_type is not None
    return class_for(field.containing_type)
