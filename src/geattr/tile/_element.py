"""PyPTO's typed number."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from geattr._data_type import OpenEnum
from geattr._errors import FormatError, RangeError, short_repr, wrong_type
from geattr._holders import DumpedValue, json_form, value_text
from geattr.runtime import FloatKind, IntKind, plain


class DataType(OpenEnum):
    """PyPTO's data types, whose numbers are unrelated to GE's."""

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


_DOUBLE = FloatKind("float", "", bits=64)
_STORAGE: dict[int, IntKind | FloatKind] = {
    **dict.fromkeys((0, 1, 2, 3, 4, 15), IntKind("int", "", low=-(2**63), high=2**63 - 1)),
    **dict.fromkeys((11, 12, 13, 14), IntKind("int", "", low=0, high=2**64 - 1)),
    **dict.fromkeys((5, 6, 7, 8, 9, 10, 16), _DOUBLE),
}


@dataclass(frozen=True, init=False)
class Element(DumpedValue):
    """A data type and one 64-bit number, which is not narrowed to the type: INT8 can hold 300."""

    data_type: DataType
    value: int | float | None

    def __init__(self, data_type: int = DataType.BOTTOM, value: float | None = None) -> None:
        """`data_type` is a `tile.DataType` or its number."""
        if type(data_type) not in (int, DataType):
            raise wrong_type("a geattr.tile.DataType", data_type)
        if not -(2**63) <= data_type < 2**63:
            raise RangeError(f"expected a data type's number, found {short_repr(data_type)}")
        value = plain(value)
        if isinstance(value, int) and (data_type == DataType.BOOL or type(value) is not bool):
            value = int(value)
        if value is not None:
            value = _STORAGE.get(data_type, _DOUBLE).encode(value)
        object.__setattr__(self, "data_type", DataType(data_type))
        object.__setattr__(self, "value", value)

    def dump_text(self) -> str:
        """Return the number alone. PyPTO prints nothing for the types from 17 up."""
        return (
            value_text(self.value) if self.data_type in _STORAGE and self.value is not None else ""
        )

    def to_json(self) -> dict[str, object]:
        """Return PyPTO's JSON form."""
        return {"data_type": self.data_type.value, "value": json_form.encode(self.value)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Element:
        """Read PyPTO's JSON form."""
        match data:
            case {"data_type": data_type, "value": value}:
                return cls(data_type, json_form.decode(value))
        raise FormatError(f"an Element needs data_type and value, found {short_repr(data)}")
