"""A message's own fields, read as GE reads them and written with the checks that attributes get."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, cast

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from geattr._data_type import DataType
from geattr._errors import KindError, MissingFieldError
from geattr._generated.ge.kinds import DATA_TYPE, KINDS
from geattr._generated.ge.messages import TensorDescriptor
from geattr._paths.containers import (
    AnyElementKind,
    Attributes,
    Container,
    Elements,
    Entries,
    RepeatedKind,
)
from geattr._paths.enums import EnumFieldKind, parse_member
from geattr._tensors import OVERRIDES, data_type_of, format_of, recorded, set_data_type, set_format
from geattr._wire import is_repeated
from geattr.runtime import (
    AnyKind,
    BoolKind,
    BytesKind,
    FloatKind,
    IntKind,
    MessageKind,
    Repeated,
    StrKind,
    containers_of,
    copy_message,
    descriptor_of,
    schema_of_value,
)

_INT_BOUNDS = {
    FieldDescriptor.CPPTYPE_INT32: (-(2**31), 2**31 - 1),
    FieldDescriptor.CPPTYPE_INT64: (-(2**63), 2**63 - 1),
    FieldDescriptor.CPPTYPE_UINT32: (0, 2**32 - 1),
    FieldDescriptor.CPPTYPE_UINT64: (0, 2**64 - 1),
}
_FLOAT_BITS = {FieldDescriptor.CPPTYPE_FLOAT: 32, FieldDescriptor.CPPTYPE_DOUBLE: 64}


class Field:
    """A field that holds one value."""

    def __init__(self, name: str, kind: AnyKind) -> None:
        self.name, self.kind = name, kind

    def read(self, message: Message) -> object:
        """Return the field's value."""
        return self.kind.decode(getattr(message, self.name))

    def enter(self, message: Message, key: int | str) -> object:
        """Return what a step in brackets is taken into."""
        return self.read(message)

    def write(self, message: Message, value: object) -> None:
        """Replace the field's value."""
        setattr(message, self.name, self.kind.encode(value))

    def reset(self, message: Message) -> None:
        """Give the field its default."""
        message.ClearField(self.name)


class _MessageField(Field):
    def write(self, message: Message, value: object) -> None:
        encoded = self.kind.encode(value)
        self.reset(message)  # This leaves the old message whole for whoever holds it.
        copy_message(getattr(message, self.name), encoded)


class _RepeatedField(Field):
    def read(self, message: Message) -> object:
        items = getattr(message, self.name)
        return self.kind.decode(items) if isinstance(self.kind.element, EnumFieldKind) else items

    def enter(self, message: Message, key: int | str) -> Container:
        cls: type = message.__class__
        if isinstance(key, str) and (attrs := containers_of(cls).get(self.name)):
            return Attributes(attrs.open(message), attrs.schema, message)
        return Elements(getattr(message, self.name), self.kind.element)

    def write(self, message: Any, value: object) -> None:
        encoded = self.kind.encode(value)
        self.reset(message)
        self.kind.element.extend(message, Repeated.of(message.DESCRIPTOR, self.name), encoded)


class MapField(Field):
    """A map. Its kind is that of its values."""

    kind: AnyElementKind

    def __init__(self, name: str, entry_class: type[Message]) -> None:
        key, value = descriptor_of(entry_class).fields
        super().__init__(name, _element_kind(entry_class, value))
        self.key_kind = _element_kind(entry_class, key)
        self.value_type = value.message_type

    def read(self, message: Message) -> object:
        return getattr(message, self.name)

    def enter(self, message: Message, key: int | str) -> Container:
        if self.value_type is not None and (schema := schema_of_value(self.value_type)):
            return Attributes(getattr(message, self.name), schema, message)
        return Entries(getattr(message, self.name), self.key_kind, self.kind)

    def write(self, message: Message, value: object) -> None:
        raise KindError(f'a map is set one key at a time, as in {self.name}["key"]')


class _OverriddenField(Field):
    """A tensor descriptor's field, in whose place GE reads an attribute if there is one."""

    kind: AnyElementKind

    def read(self, message: Any) -> object:
        kind = KINDS.by_python_type[self.kind.python_type]
        overriding = recorded(message, OVERRIDES[self.name], kind)
        return super().read(message) if overriding is None else overriding

    def write(self, message: Any, value: object) -> None:
        super().write(message, value)
        self._drop_override(message)

    def reset(self, message: Any) -> None:
        super().reset(message)
        self._drop_override(message)

    def _drop_override(self, message: TensorDescriptor) -> None:
        if OVERRIDES[self.name] in message.attr:
            del message.attr[OVERRIDES[self.name]]


class _DataTypeField(_OverriddenField):
    def __init__(self, name: str, as_stored: AnyKind) -> None:
        super().__init__(name, DATA_TYPE)
        self._as_stored = _OverriddenField(name, as_stored)

    def read(self, message: Any) -> DataType:
        return data_type_of(message)

    def write(self, message: Any, value: object) -> None:
        if isinstance(value, str):
            value = parse_member(value, DataType)
        if isinstance(value, DataType):
            set_data_type(message, value)
        else:
            self._as_stored.write(message, value)


class _FormatField(_OverriddenField):
    def read(self, message: Any) -> str:
        return format_of(message)

    def write(self, message: Any, value: object) -> None:
        set_format(message, cast(str, value))  # It refuses any other type.


def _fields(cls: type[Message]) -> Mapping[str, Field]:
    return {descriptor.name: _field(cls, descriptor) for descriptor in descriptor_of(cls).fields}


fields_of: Callable[[type], Mapping[str, Field]] = lru_cache(maxsize=1024)(_fields)
"""Return the fields of a message class, by name."""


def field_of(message: Message, name: str) -> Field:
    """Return one field of a message."""
    fields = fields_of(type(message))
    if name not in fields:
        raise no_such_field(message, name)
    return fields[name]


def no_such_field(obj: object, name: str) -> MissingFieldError:
    """Return the error for a name that is no field of `obj`, which need not be a message."""
    known = fields_of(type(obj)) if isinstance(obj, Message) else ()
    return MissingFieldError(f"{type(obj).__name__} has no such field", name, known)


def read_field(message: Message, name: str) -> object:
    """Return a field's value as a path reads it, but with a repeated field as a new list."""
    field = field_of(message, name)
    if isinstance(field, _RepeatedField):
        return field.kind.decode(getattr(message, name))
    return field.read(message)


def _field(cls: type[Message], descriptor: FieldDescriptor) -> Field:
    name = descriptor.name
    if descriptor.message_type and descriptor.message_type.GetOptions().map_entry:
        return MapField(name, getattr(cls(), name).GetEntryClass())
    kind = _element_kind(cls, descriptor)
    if is_repeated(descriptor):
        return _RepeatedField(name, RepeatedKind(kind))
    if cls.DESCRIPTOR.full_name == TensorDescriptor.DESCRIPTOR.full_name and name in OVERRIDES:
        special = {"dtype": _DataTypeField, "layout": _FormatField}
        return special.get(name, _OverriddenField)(name, kind)
    return (_MessageField if descriptor.message_type else Field)(name, kind)


def _element_kind(cls: type[Message], descriptor: FieldDescriptor) -> AnyElementKind:
    """Return the kind of a field, or of its elements."""
    cpp_type = descriptor.cpp_type
    if descriptor.message_type:
        content = getattr(cls(), descriptor.name)
        sample = content.add() if is_repeated(descriptor) else content
        return MessageKind(descriptor.message_type.name, message=type(sample))
    if descriptor.enum_type:
        return EnumFieldKind(descriptor.enum_type)
    if cpp_type in _INT_BOUNDS:
        low, high = _INT_BOUNDS[cpp_type]
        return IntKind("int", low=low, high=high)
    if cpp_type in _FLOAT_BITS:
        return FloatKind("float", bits=_FLOAT_BITS[cpp_type])
    if descriptor.type == FieldDescriptor.TYPE_STRING:
        return StrKind("str", in_bytes=False)
    if descriptor.type == FieldDescriptor.TYPE_BYTES:
        return BytesKind("bytes")
    return BoolKind("bool")
