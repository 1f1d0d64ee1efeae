"""Which fields of a message hold attributes, whatever their shape."""

from __future__ import annotations

from collections.abc import Iterable

from google.protobuf.message import Message

from geattr.runtime._entries import Attrs, NamedEntries
from geattr.runtime._schemas import Schema


class Container:
    """A map field of attributes."""

    def __init__(self, schema: Schema, field: str) -> None:
        self.schema, self.field = schema, field

    def open(self, message: Message) -> Attrs:
        """Return the attributes of a message. They go stale if the message is replaced."""
        attrs: Attrs = getattr(message, self.field)
        return attrs

    def keys(self, message: Message) -> list[str]:
        """Return the names: sorted for a map, and in the stored order for a repeated field."""
        return sorted(getattr(message, self.field))

    def items(self, message: Message) -> Iterable[tuple[str, Message]]:
        """Return each name with its value message, in the order of `keys`."""
        attrs = getattr(message, self.field)
        keys = sorted(attrs)
        return zip(keys, map(attrs.__getitem__, keys), strict=True)

    def clear(self, message: Message) -> None:
        """Remove every attribute, and leave each value whole for whoever still holds it."""
        # In protobuf 3.20, a map's own `clear` frees messages that Python still points to.
        attrs = getattr(message, self.field)
        for key in list(attrs):
            del attrs[key]


class RepeatedContainer(Container):
    """A repeated field of attributes, each of which has its name in it or beside it."""

    def __init__(self, schema: Schema, field: str, name_field: str, value_field: str = "") -> None:
        super().__init__(schema, field)
        self._name_field, self._value_field = name_field, value_field

    def open(self, message: Message) -> NamedEntries:
        return NamedEntries(getattr(message, self.field), self._name_field, self._value_field)

    def keys(self, message: Message) -> list[str]:
        return list(self.open(message))

    def items(self, message: Message) -> Iterable[tuple[str, Message]]:
        return self.open(message).items()

    def clear(self, message: Message) -> None:
        del getattr(message, self.field)[:]
