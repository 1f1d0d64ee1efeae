"""Enums by name: a typed name to its member, and a message's enum fields."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from enum import IntEnum
from typing import TypeVar

from google.protobuf.descriptor import EnumDescriptor

from geattr._errors import RangeError, short_repr, suggestion, wrong_type
from geattr.runtime import ElementKind, plain

_EnumT = TypeVar("_EnumT", bound=IntEnum)

_OTHER_SPELLINGS = {"FLOAT32": "FLOAT", "FLOAT64": "DOUBLE", "BFLOAT16": "BF16"}
_UNKNOWN_MEMBER = re.compile(r"UNKNOWN_(-?[0-9]{1,19})")


def parse_member(text: str, enum: type[_EnumT]) -> _EnumT:
    """Read a member's name, in any case, with or without GE's `DT_` before it."""
    members = {name.upper(): member for name, member in enum.__members__.items()}
    bare = text.upper().removeprefix("DT_")
    for name in (text.upper(), bare, _OTHER_SPELLINGS.get(bare)):
        if name in members:
            return members[name]
    if unknown := _UNKNOWN_MEMBER.fullmatch(bare):
        with suppress(ValueError):
            return enum(int(unknown[1]))
    raise _no_such_name(enum.__name__, text, list(enum.__members__))


def _no_such_name(enum: str, text: str, names: list[str]) -> RangeError:
    advice = suggestion(text, names) or f"; the names are {', '.join(names)}"
    return RangeError(f"expected the name of a {enum}, found {short_repr(text)}{advice}")


class NamedNumber(int):
    """The value of an enum field: protobuf's number, which prints as its name."""

    name: str

    def __repr__(self) -> str:
        return self.name


class EnumFieldKind(ElementKind[NamedNumber]):
    """An enum field, which is set by one of its names or numbers."""

    python_type = NamedNumber

    def __init__(self, enum: EnumDescriptor) -> None:
        super().__init__(enum.name)
        self._numbers: dict[str, int] = {each.name: each.number for each in enum.values}
        self._names = {number: name for name, number in reversed(self._numbers.items())}

    def encode(self, value: object) -> int:
        value = plain(value)
        if isinstance(value, NamedNumber) and self._names.get(value, str(int(value))) == value.name:
            return int(value)
        if not isinstance(value, str) and type(value) is not int:
            raise wrong_type(f"the name or number of a {self.label}", value)
        number = self._numbers.get(value) if isinstance(value, str) else value
        if number is None or number not in self._names:
            raise _no_such_name(self.label, str(value), list(self._numbers))
        return number

    def encode_all(self, values: Iterable[object]) -> list[int]:
        return list(map(self.encode, values))

    def decode(self, stored: int) -> NamedNumber:
        number = NamedNumber(stored)
        number.name = self._names.get(stored, str(stored))
        return number

    def decode_all(self, stored: Iterable[int]) -> list[NamedNumber]:
        return list(map(self.decode, stored))
