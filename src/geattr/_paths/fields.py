"""Writing a message's own fields, with the checks that attributes get."""

from __future__ import annotations

from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from geattr._data_type import DataType
from geattr._errors import KindError, MissingFieldError, RangeError, suggestion
from geattr._generated.ge.messages import TensorDescriptor
from geattr._paths.containers import MESSAGE_LIST, MESSAGE_MAP, SCALAR_LIST, SCALAR_MAP
from geattr._tensors import descriptors
from geattr.runtime import (
    BoolKind,
    BytesKind,
    ElementKind,
    FloatKind,
    IntKind,
    MessageKind,
    Repeated,
    StrKind,
    elements,
)

_INT32 = IntKind("int", "", low=-(2**31), high=2**31 - 1)
_SCALAR_KINDS: dict[int, ElementKind[Any]] = {
    FieldDescriptor.CPPTYPE_INT32: _INT32,
    FieldDescriptor.CPPTYPE_ENUM: _INT32,
    FieldDescriptor.CPPTYPE_INT64: IntKind("int", "", low=-(2**63), high=2**63 - 1),
    FieldDescriptor.CPPTYPE_UINT32: IntKind("int", "", low=0, high=2**32 - 1),
    FieldDescriptor.CPPTYPE_UINT64: IntKind("int", "", low=0, high=2**64 - 1),
    FieldDescriptor.CPPTYPE_FLOAT: FloatKind("float", "", bits=32),
    FieldDescriptor.CPPTYPE_DOUBLE: FloatKind("float", "", bits=64),
    FieldDescriptor.CPPTYPE_BOOL: BoolKind("bool", ""),
    FieldDescriptor.CPPTYPE_STRING: StrKind("str", "", in_bytes=False),
}


def field_of(message: Message, name: str) -> Any:
    """Return a field's descriptor."""
    fields = message.DESCRIPTOR.fields_by_name
    if name not in fields:
        raise MissingFieldError(f"{message.DESCRIPTOR.name} has no such field", name, fields)
    return fields[name]


def read_field(message: Message, name: str) -> Any:
    """Return a field's value, with a repeated one as a list, and an enum by its name."""
    field, value = field_of(message, name), getattr(message, name)
    if type(value) in (MESSAGE_LIST, SCALAR_LIST):
        return value[:]
    if field.enum_type and value in field.enum_type.values_by_number:
        return field.enum_type.values_by_number[value].name
    return value


def kind_of_field(message: Message, name: str) -> ElementKind[Any]:
    """Return the kind of a field, or of its elements."""
    field = field_of(message, name)
    if field.message_type:
        cls = type(getattr(type(message)(), name))
        if cls is MESSAGE_LIST:
            cls = type(getattr(type(message)(), name).add())
        return MessageKind(field.message_type.name, name, message=cls)
    if field.type == field.TYPE_BYTES:
        return BytesKind("bytes", name)
    return _SCALAR_KINDS[field.cpp_type]


def set_field(message: Any, name: str, value: Any) -> None:
    """Replace a field's value, and see that no attribute overrides it."""
    field, current = field_of(message, name), getattr(message, name)
    if type(current) in (MESSAGE_MAP, SCALAR_MAP):
        raise KindError('a map is set one key at a time, as in attr["key"]')
    kind = kind_of_field(message, name)
    if field.enum_type and isinstance(value, str):
        value = _enum_number(field.enum_type, value)

    if type(current) in (MESSAGE_LIST, SCALAR_LIST):
        encoded = kind.encode_all(elements(value, f"list of {kind.label}"))
        message.ClearField(name)
        kind.extend(message, Repeated(name, field.number), encoded)
    elif isinstance(kind, MessageKind):
        kind.store(message, kind.encode(value))
    elif _is_descriptor(message) and name == "dtype":
        _set_dtype(message, value)
    elif _is_descriptor(message) and name == "layout":
        descriptors.set_format(message, value)
    else:
        setattr(message, name, kind.encode(value))
        _drop_override(message, name)


def clear_field(message: Message, name: str) -> None:
    """Reset a field to its default."""
    message.ClearField(field_of(message, name).name)
    _drop_override(message, name)


def _is_descriptor(message: Message) -> bool:
    return message.DESCRIPTOR.full_name == TensorDescriptor.DESCRIPTOR.full_name


def _drop_override(message: Any, name: str) -> None:
    key = descriptors.OVERRIDES.get(name)
    if _is_descriptor(message) and key and key in message.attr:
        del message.attr[key]


def _set_dtype(desc: Any, value: object) -> None:
    if isinstance(value, DataType):
        descriptors.set_data_type(desc, value)
    else:
        desc.dtype = _INT32.encode(value)
        _drop_override(desc, "dtype")


def _enum_number(enum: Any, name: str) -> int:
    if name not in enum.values_by_name:
        near = suggestion(name, list(enum.values_by_name))
        raise RangeError(f"{enum.name} has no value {name!r}{near}")
    number: int = enum.values_by_name[name].number
    return number
