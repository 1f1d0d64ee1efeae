"""PyPTO's typed number."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from geattr._errors import FormatError, RangeError, short_repr, wrong_type
from geattr._holders import DumpedValue, from_json_data, to_json_data, value_text
from geattr.runtime import FloatKind, IntKind, plain


class DataType(Enum):
    """PyPTO's data types. A number that is not listed is kept, as a member like `UNKNOWN_57`.

    The numbers are unrelated to GE's, so a member is not an int, and no GE attribute takes one.
    """

    INT4 = 0
    INT8 = 1
    INT16 = 2
    INT32 = 3
    INT64 = 4
    FP8 = 5
    FP16 = 6
    FP32 = 7
    BF16 = 8
    HF4 = 9
    HF8 = 10
    UINT8 = 11
    UINT16 = 12
    UINT32 = 13
    UINT64 = 14
    BOOL = 15
    DOUBLE = 16
    FP8E4M3 = 17
    FP8E5M2 = 18
    FP8E8M0 = 19
    FP4_E2M1X2 = 20
    FP4_E1M2X2 = 21
    FP4_E2M1 = 22
    FP4_E1M2 = 23
    BOTTOM = 24

    @classmethod
    def _missing_(cls, value: object) -> Enum | None:
        if type(value) is not int or not -(2**63) <= value < 2**63:
            return None
        member = object.__new__(cls)
        member._name_, member._value_ = f"UNKNOWN_{value}", value
        return cls._value2member_map_.setdefault(value, member)

    def __reduce_ex__(self, protocol: object) -> tuple[type[DataType], tuple[int]]:
        return type(self), (self.value,)  # An unknown member cannot be found by its name.


_SIGNED = IntKind("int", low=-(2**63), high=2**63 - 1)
_UNSIGNED = IntKind("int", low=0, high=2**64 - 1)
_DOUBLE = FloatKind("float", bits=64)
_STORAGE: dict[DataType, IntKind | FloatKind] = {
    DataType.INT4: _SIGNED,
    DataType.INT8: _SIGNED,
    DataType.INT16: _SIGNED,
    DataType.INT32: _SIGNED,
    DataType.INT64: _SIGNED,
    DataType.BOOL: _SIGNED,
    DataType.UINT8: _UNSIGNED,
    DataType.UINT16: _UNSIGNED,
    DataType.UINT32: _UNSIGNED,
    DataType.UINT64: _UNSIGNED,
    DataType.FP8: _DOUBLE,
    DataType.FP16: _DOUBLE,
    DataType.FP32: _DOUBLE,
    DataType.BF16: _DOUBLE,
    DataType.HF4: _DOUBLE,
    DataType.HF8: _DOUBLE,
    DataType.DOUBLE: _DOUBLE,
}


@dataclass(frozen=True, init=False)
class Element(DumpedValue):
    """A data type and one 64-bit number, which is not narrowed to the type: INT8 can hold 300."""

    data_type: DataType
    """What the number stands for."""
    value: int | float | None
    """The number, if there is one."""

    def __init__(
        self, data_type: DataType | int = DataType.BOTTOM, value: float | None = None
    ) -> None:
        """`data_type` is a `tile.DataType` or its number."""
        if type(data_type) not in (int, DataType):
            raise wrong_type("a geattr.tile.DataType", data_type)
        if isinstance(data_type, int) and not -(2**63) <= data_type < 2**63:
            raise RangeError(f"expected a data type's number, found {short_repr(data_type)}")
        data_type = DataType(data_type)
        value = plain(value)
        if isinstance(value, int) and (data_type is DataType.BOOL or type(value) is not bool):
            value = int(value)
        if value is not None:
            value = _STORAGE.get(data_type, _DOUBLE).encode(value)
        object.__setattr__(self, "data_type", data_type)
        object.__setattr__(self, "value", value)

    def dump_text(self) -> str:
        """Return the number alone. PyPTO prints nothing for the types from 17 up."""
        return (
            value_text(self.value) if self.data_type in _STORAGE and self.value is not None else ""
        )

    def to_json(self) -> dict[str, object]:
        """Return PyPTO's JSON form."""
        return {"data_type": self.data_type.value, "value": to_json_data(self.value)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Element:
        """Read PyPTO's JSON form."""
        match data:
            case {"data_type": data_type, "value": value}:
                return cls(data_type, from_json_data(value))
        raise FormatError(f"an Element needs data_type and value, found {short_repr(data)}")
