"""How each sort of Python value is checked, stored and read back.

A write is two steps. `encode` checks the value and detaches it from any message, and may refuse.
`store` changes the message, and cannot. That order is why a refused write changes nothing.
"""

from __future__ import annotations

import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from google.protobuf.message import Message

from geattr._errors import GeAttrError, RangeError, short_repr, wrong_type
from geattr._wire import delimited
from geattr.runtime._messages import copy_message

if TYPE_CHECKING:
    from geattr.runtime._lists import Repeated

T = TypeVar("T")
_EnumT = TypeVar("_EnumT", bound=IntEnum)
_MessageT = TypeVar("_MessageT", bound=Message)


def plain(value: Any) -> Any:
    """Turn a NumPy scalar or array into Python values, and leave anything else as it is."""
    return value.tolist() if hasattr(value, "dtype") and hasattr(value, "tolist") else value


@lru_cache(maxsize=256)
def _packer(count: int, code: str) -> Callable[..., bytes]:
    return struct.Struct(f"<{count}{code}").pack


class Kind(ABC, Generic[T]):
    """One thing that an attribute can hold. `attr` is always the schema's value message."""

    def __init__(self, suffix: str, field: str) -> None:
        self.suffix = suffix
        self.field = field
        self.label = suffix.replace("list_", "list of ").replace("_", " ")

    @abstractmethod
    def encode(self, value: object) -> Any:
        """Check a value, and return it in the form that `store` takes."""

    @abstractmethod
    def decode(self, stored: Any) -> T:
        """Turn the content of this kind's field into a Python value."""

    def store(self, attr: Message, encoded: Any) -> None:
        """Replace whatever `attr` holds."""
        setattr(attr, self.field, encoded)

    def holds(self, attr: Message) -> bool:
        """Return whether `attr` can be read as this kind."""
        return attr.HasField(self.field)

    def read(self, attr: Message) -> T:
        """Return the value of an `attr` that holds this kind."""
        return self.decode(getattr(attr, self.field))

    def __repr__(self) -> str:
        return f"<kind {self.suffix}>"


class ElementKind(Kind[T]):
    """A kind that lists can be made of."""

    python_type: type[T]

    generality: ClassVar[int] = 0
    """Of two kinds that accept a value, inference takes the less general one."""

    def accepts(self, cls: type) -> bool:
        """Return whether instances of a class are of this kind."""
        return issubclass(cls, self.python_type)

    def encode(self, value: object) -> Any:
        if type(value) is not self.python_type:
            value = plain(value)
            if not self.accepts(type(value)):
                raise wrong_type(self.label, value)
        return self._convert(value)

    def _convert(self, value: Any) -> Any:
        return value

    def decode(self, stored: Any) -> T:
        value: T = stored
        return value

    def encode_all(self, values: Sequence[Any]) -> Any:
        """Check a list's elements, and return them in the form that `extend` takes."""
        if [*map(type, values)].count(self.python_type) == len(values):
            try:
                return self._convert_all(values)
            except (ValueError, OverflowError, struct.error):
                pass  # The loop finds the element at fault.
        encoded = []
        for index, value in enumerate(values):
            try:
                encoded.append(self.encode(value))
            except GeAttrError as error:
                raise error.at(f"element {index}") from None
        return encoded

    def _convert_all(self, values: Sequence[Any]) -> Any:
        """Encode values of exactly `python_type`, in bulk."""
        return values

    def decode_all(self, stored: Any) -> list[T]:
        """Turn a repeated field into a new list. Slicing one is far faster than iterating it."""
        values: list[T] = stored[:]
        return values

    def extend(self, parent: Message, field: Repeated, encoded: Any) -> None:
        """Add encoded elements to a repeated field."""
        getattr(parent, field.name).extend(encoded)


class BoolKind(ElementKind[bool]):
    """`True` or `False`, and never an int."""

    python_type = bool


class BytesKind(ElementKind[bytes]):
    """Any of Python's three byte strings."""

    python_type = bytes

    def accepts(self, cls: type) -> bool:
        return issubclass(cls, bytes | bytearray | memoryview)

    def _convert(self, value: Any) -> bytes:
        return bytes(value)


class StrKind(ElementKind[str]):
    """Text. In a `bytes` field, bytes that are not UTF-8 round-trip as lone surrogates."""

    python_type = str

    def __init__(self, suffix: str, field: str, *, in_bytes: bool) -> None:
        super().__init__(suffix, field)
        self._in_bytes = in_bytes
        self._errors = "surrogateescape" if in_bytes else "strict"

    def _convert(self, value: str) -> bytes:
        try:
            return value.encode("utf-8", self._errors)
        except UnicodeEncodeError:
            raise RangeError(f"expected UTF-8 text, found {short_repr(value)}") from None

    def _convert_all(self, values: Sequence[str]) -> list[bytes]:
        return list(map(str.encode, values))

    def decode(self, stored: Any) -> str:
        text: str = stored.decode("utf-8", "surrogateescape") if self._in_bytes else stored
        return text

    def decode_all(self, stored: Any) -> list[str]:
        items: list[Any] = stored[:]
        if not (items and self._in_bytes):
            return items
        try:
            return [*map(bytes.decode, items)]
        except UnicodeDecodeError:
            return [*map(self.decode, items)]


class IntKind(ElementKind[int]):
    """An integer within bounds. If the field is wider than they are, reads are checked too."""

    python_type = int
    generality = 1

    _STRUCT_CODES: ClassVar = {
        (-(2**31), 2**31 - 1): "i",
        (-(2**63), 2**63 - 1): "q",
        (0, 2**32 - 1): "I",
        (0, 2**64 - 1): "Q",
    }

    def __init__(
        self, suffix: str, field: str, *, low: int, high: int, narrows: bool = False
    ) -> None:
        super().__init__(suffix, field)
        self._low, self._high, self._narrows = low, high, narrows
        self._struct_code = self._STRUCT_CODES.get((low, high))

    def accepts(self, cls: type) -> bool:
        return issubclass(cls, int) and cls is not bool

    def _convert(self, value: int) -> int:
        if not self._low <= value <= self._high:
            bounds = f"{self._low} to {self._high}"
            raise RangeError(f"expected {self.label} from {bounds}, found {short_repr(value)}")
        return value

    def _convert_all(self, values: Sequence[int]) -> Sequence[int]:
        if self._struct_code is None:
            return list(map(self._convert, values))
        # Packing is the quickest range check that Python has: min and max take three times as long.
        _packer(len(values), self._struct_code)(*values)
        return values

    def decode(self, stored: int) -> int:
        return self._convert(stored)

    def decode_all(self, stored: Any) -> list[int]:
        values = super().decode_all(stored)
        return list(self.encode_all(values)) if self._narrows else values


class FloatKind(ElementKind[float]):
    """A real number, which is rounded to the field's width but never overflows to infinity."""

    python_type = float
    generality = 2

    def __init__(self, suffix: str, field: str, *, bits: int) -> None:
        super().__init__(suffix, field)
        self._bits = bits
        self._struct_code = "f" if bits == 32 else "d"
        self._one = struct.Struct(f"<{self._struct_code}")

    def accepts(self, cls: type) -> bool:
        return issubclass(cls, float | int) and cls is not bool

    def _convert(self, value: float) -> float:
        try:
            rounded: float = self._one.unpack(self._one.pack(float(value)))[0]
        except OverflowError:
            found = short_repr(value)
            raise RangeError(
                f"expected a number that fits float{self._bits}, found {found}"
            ) from None
        return rounded

    def _convert_all(self, values: Sequence[float]) -> bytes:
        # This checks the range, and is already the packed field's payload.
        return _packer(len(values), self._struct_code)(*values)

    def extend(self, parent: Message, field: Repeated, encoded: Any) -> None:
        if type(encoded) is bytes:
            parent.MergeFromString(delimited(field.key, encoded))
        else:
            super().extend(parent, field, encoded)


class EnumKind(ElementKind[_EnumT]):
    """A member of an `IntEnum`, and never a bare int."""

    def __init__(self, suffix: str, field: str, *, enum: type[_EnumT]) -> None:
        super().__init__(suffix, field)
        self.python_type = enum
        self._members = {member.value: member for member in enum}

    def decode(self, stored: int) -> _EnumT:
        if stored in self._members:
            return self._members[stored]
        try:
            return self.python_type(stored)
        except ValueError:
            raise RangeError(f"expected a {self.python_type.__name__}, found {stored}") from None

    def decode_all(self, stored: Any) -> list[_EnumT]:
        return list(map(self.decode, stored[:]))


class MessageKind(ElementKind[_MessageT]):
    """A message from any pool: copied when written, and live when read."""

    def __init__(self, suffix: str, field: str, *, message: type[_MessageT]) -> None:
        super().__init__(suffix, field)
        self.python_type = message

    def accepts(self, cls: type) -> bool:
        descriptor = getattr(cls, "DESCRIPTOR", None)
        return getattr(descriptor, "full_name", None) == self.python_type.DESCRIPTOR.full_name

    def _convert(self, value: Message) -> _MessageT:
        # The value may lie inside the attribute that it replaces, or hold that attribute.
        detached = self.python_type()
        copy_message(detached, value)
        return detached

    def _convert_all(self, values: Sequence[Message]) -> list[_MessageT]:
        return list(map(self._convert, values))

    def store(self, attr: Message, encoded: Message) -> None:
        # Clearing the parent first leaves the old value whole for whoever still holds it.
        attr.ClearField(self.field)
        copy_message(getattr(attr, self.field), encoded)

    def extend(self, parent: Message, field: Repeated, encoded: Any) -> None:
        add = getattr(parent, field.name).add
        for message in encoded:
            copy_message(add(), message)
