"""How each sort of Python value is checked, stored and read back.

A write is two steps. `encode` checks the value and detaches it from any message, and may refuse.
`store` changes the message, and cannot. That order is why a refused write changes nothing.
"""

from __future__ import annotations

import math
import re
import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from geattr._errors import GeAttrError, RangeError, short_repr, wrong_type
from geattr._wire import delimited
from geattr.runtime._arrays import Array, pack_floats, pack_varints, plain
from geattr.runtime._messages import copy_message, descriptor_of
from geattr.runtime._nesting import may_enclose
from geattr.runtime._slots import Repeated, Slot

T = TypeVar("T")
_EnumT = TypeVar("_EnumT", bound=IntEnum)
_MessageT = TypeVar("_MessageT", bound=Message)

Encoded: TypeAlias = Any
"""A checked value, in a form that only its own kind's `store` knows."""

_FLOAT32 = struct.Struct("<f")

_SHORT_LIST = 8
"""Most lists are shapes and strides, for which a plain loop beats the checks in bulk."""


def label_for(suffix: str) -> str:
    """Return the words for a kind: `list_data_type` is "list of data type"."""
    return re.sub(r"(?<![^_])list_", "list of ", suffix).replace("_", " ")


def shortest_float32(number: float) -> float:
    """Return the float of fewest digits that is the same float32."""
    if math.isfinite(number):
        # Six digits hold any shorter form exactly, except among the subnormals.
        for digits in range(6 if abs(number) > 1e-37 else 1, 9):
            short = float(f"{number:.{digits}g}")
            if abs(short) < 3.40282356e38 and _FLOAT32.pack(short) == _FLOAT32.pack(number):
                return short
    return float(f"{number:.9g}")


@lru_cache(maxsize=256)
def _packer(count: int, code: str) -> Callable[..., bytes]:
    return struct.Struct(f"<{count}{code}").pack


class Kind(ABC, Generic[T]):
    """One thing that an attribute can hold. `attr` is always the schema's value message.

    A kind with no slot only checks values, as the element of a list does.
    """

    slot: Slot

    element: ElementKind[Any]
    """The kind of the values inside all the lists. One that is no list is its own element."""

    depth: ClassVar[int] = 0
    """How many lists enclose an element."""

    def __init__(self, suffix: str, slot: Slot | None = None) -> None:
        self.suffix = suffix
        self.label = label_for(suffix)
        if slot:
            self.slot = slot

    @property
    def spellings(self) -> tuple[str, ...]:
        """The kind's name in the accessors, and in words."""
        return tuple(dict.fromkeys((self.suffix, self.label)))

    @cached_property
    def holds_messages(self) -> bool:
        """Whether the elements are messages."""
        return isinstance(self.element, MessageKind)

    @abstractmethod
    def encode(self, value: object) -> Encoded:
        """Check a value, and return it in the form that `store` takes."""

    @abstractmethod
    def decode(self, stored: Any) -> T:
        """Turn the content of this kind's field into a Python value."""

    def store(self, attr: Message, encoded: Encoded) -> None:
        """Replace whatever `attr` holds."""
        self.slot.set(attr, encoded)

    def holds(self, attr: Message) -> bool:
        """Return whether `attr` can be read as this kind."""
        return self.slot.holds(attr)

    def read(self, attr: Message) -> T:
        """Return the value of an `attr` that holds this kind."""
        return self.decode(getattr(attr, self.slot.field))

    def for_printing(self, value: T) -> T:
        """Return a value in its shortest form that would be stored as the same."""
        return value

    def __repr__(self) -> str:
        return f"<kind {self.suffix}>"


AnyKind: TypeAlias = Kind[Any]
"""A kind that is known only at run time."""


class ElementKind(Kind[T]):
    """A kind that lists can be made of."""

    python_type: type[T]

    generality: ClassVar[int] = 0
    """Of two kinds that accept a value, inference takes the less general one."""

    def __init__(self, suffix: str, slot: Slot | None = None) -> None:
        super().__init__(suffix, slot)
        self.element = self

    def accepts(self, cls: type) -> bool:
        """Return whether instances of a class are of this kind."""
        return issubclass(cls, self.python_type)

    def encode(self, value: object) -> Encoded:
        if type(value) is not self.python_type:
            value = plain(value)
            if not self.accepts(type(value)):
                raise wrong_type(self.label, value)
        return self._convert(value)

    def _convert(self, value: Any) -> Encoded:
        return value

    def decode(self, stored: Any) -> T:
        value: T = stored
        return value

    def encode_all(self, values: Sequence[object]) -> Encoded:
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

    def _convert_all(self, values: Sequence[Any]) -> Encoded:
        """Encode values of exactly `python_type`, in bulk."""
        return values

    def encode_array(self, array: Array) -> Encoded:
        """Like `encode_all`, for a NumPy array of one dimension."""
        return self.encode_all(array.tolist())

    def decode_all(self, stored: Any) -> list[T]:
        """Turn a repeated field into a new list. Slicing one is far faster than iterating it."""
        values: list[T] = stored[:]
        return values

    def extend(self, parent: Message, field: Repeated, encoded: Encoded) -> None:
        """Add encoded elements to a repeated field. Bytes are a packed field's payload."""
        if type(encoded) is bytes:
            parent.MergeFromString(delimited(field.key, encoded))
        else:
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

    def __init__(self, suffix: str, slot: Slot | None = None, *, in_bytes: bool) -> None:
        super().__init__(suffix, slot)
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
    """An integer within bounds. If the field is wider than they are, reads are checked too.

    `varint` is false for the fields that have another wire form, such as `sint64` and `fixed32`.
    `only` has the numbers of a closed enum, whose field takes no others.
    """

    python_type = int
    generality = 1

    _STRUCT_CODES: ClassVar = {
        (-(2**31), 2**31 - 1): "i",
        (-(2**63), 2**63 - 1): "q",
        (0, 2**32 - 1): "I",
        (0, 2**64 - 1): "Q",
    }

    def __init__(
        self,
        suffix: str,
        slot: Slot | None = None,
        *,
        low: int,
        high: int,
        narrows: bool = False,
        varint: bool = True,
        only: Collection[int] = (),
    ) -> None:
        super().__init__(suffix, slot)
        self._low, self._high, self._narrows = low, high, narrows
        self._only = frozenset(only)
        self._varint = varint and not only
        self._struct_code = None if only else self._STRUCT_CODES.get((low, high))

    def accepts(self, cls: type) -> bool:
        return issubclass(cls, int) and cls is not bool

    def _convert(self, value: int) -> int:
        if not self._low <= value <= self._high:
            bounds = f"{self._low} to {self._high}"
            raise RangeError(f"expected {self.label} from {bounds}, found {short_repr(value)}")
        if self._only and value not in self._only:
            raise RangeError(f"expected one of the numbers of {self.label}, found {value}")
        return value

    def encode_all(self, values: Sequence[object]) -> Encoded:
        if len(values) < _SHORT_LIST and not self._only:
            low, high = self._low, self._high
            for value in values:
                if type(value) is not int or not low <= value <= high:
                    break
            else:
                return values
        return super().encode_all(values)

    def _convert_all(self, values: Sequence[int]) -> Sequence[int]:
        if self._struct_code is None:
            return list(map(self._convert, values))
        # Packing is the quickest range check that Python has: min and max take three times as long.
        _packer(len(values), self._struct_code)(*values)
        return values

    def encode_array(self, array: Array) -> Encoded:
        packed = pack_varints(array, self._low, self._high) if self._varint else None
        return packed or super().encode_array(array)

    def decode(self, stored: int) -> int:
        return self._convert(stored)

    def decode_all(self, stored: Any) -> list[int]:
        values = super().decode_all(stored)
        return list(self.encode_all(values)) if self._narrows else values


class FloatKind(ElementKind[float]):
    """A real number, which is rounded to the field's width but never overflows to infinity."""

    python_type = float
    generality = 2

    def __init__(self, suffix: str, slot: Slot | None = None, *, bits: int) -> None:
        super().__init__(suffix, slot)
        self.bits = bits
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
                f"expected a number that fits float{self.bits}, found {found}"
            ) from None
        return rounded

    def _convert_all(self, values: Sequence[float]) -> bytes:
        # This checks the range, and is already the packed field's payload.
        return _packer(len(values), self._struct_code)(*values)

    def encode_array(self, array: Array) -> Encoded:
        return pack_floats(array, self.bits) or super().encode_array(array)

    def for_printing(self, value: float) -> float:
        return shortest_float32(value) if self.bits == 32 else value


class EnumKind(ElementKind[_EnumT]):
    """A member of an `IntEnum`, and never a bare int."""

    def __init__(self, suffix: str, slot: Slot | None = None, *, enum: type[_EnumT]) -> None:
        super().__init__(suffix, slot)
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

    def __init__(self, suffix: str, slot: Slot | None = None, *, message: type[_MessageT]) -> None:
        super().__init__(suffix, slot)
        self.python_type = message
        fields = descriptor_of(message).fields
        self._may_be_large = any(field.type == FieldDescriptor.TYPE_BYTES for field in fields)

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

    def encode_for(self, holder: object, value: object) -> Encoded:
        """Like `encode`, but spare a tensor its first copy unless `holder` lies inside it."""
        if (
            self._may_be_large
            and type(value) is self.python_type
            and not may_enclose(value, holder)
        ):
            return value
        return self.encode(value)

    def store(self, attr: Message, encoded: Message) -> None:
        copy_message(self.slot.new_message(attr), encoded)

    def extend(self, parent: Message, field: Repeated, encoded: Encoded) -> None:
        add = getattr(parent, field.name).add
        for message in encoded:
            copy_message(add(), message)
