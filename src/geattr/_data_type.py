"""GE's data types, in the numbering of `ge::DataType`."""

from __future__ import annotations

from enum import IntEnum
from functools import cached_property


class OpenEnum(IntEnum):
    """An enum that keeps numbers it does not know, as members named like `UNKNOWN_57`."""

    @classmethod
    def _missing_(cls, value: object) -> OpenEnum | None:
        if type(value) is not int or not -(2**63) <= value < 2**63:
            return None
        member = int.__new__(cls, value)
        member._name_ = f"UNKNOWN_{value}"
        member._value_ = value
        return member

    def __reduce_ex__(self, protocol: object) -> tuple[type[OpenEnum], tuple[int]]:
        # Some Pythons pickle members by name, which an unknown one cannot be found by.
        return type(self), (self.value,)


class DataType(OpenEnum):
    """A data type as attributes hold it.

    `TensorDescriptor.dtype` uses other numbers: read that with `data_type_of`.
    """

    FLOAT = 0
    FLOAT16 = 1
    INT8 = 2
    INT32 = 3
    UINT8 = 4
    INT16 = 6
    UINT16 = 7
    UINT32 = 8
    INT64 = 9
    UINT64 = 10
    DOUBLE = 11
    BOOL = 12
    STRING = 13
    DUAL_SUB_INT8 = 14
    DUAL_SUB_UINT8 = 15
    COMPLEX64 = 16
    COMPLEX128 = 17
    QINT8 = 18
    QINT16 = 19
    QINT32 = 20
    QUINT8 = 21
    QUINT16 = 22
    RESOURCE = 23
    STRING_REF = 24
    DUAL = 25
    VARIANT = 26
    BF16 = 27
    UNDEFINED = 28
    INT4 = 29
    UINT1 = 30
    INT2 = 31
    UINT2 = 32
    COMPLEX32 = 33
    HIFLOAT8 = 34
    FLOAT8_E5M2 = 35
    FLOAT8_E4M3FN = 36
    FLOAT8_E8M0 = 37
    FLOAT6_E3M2 = 38
    FLOAT6_E2M3 = 39
    FLOAT4_E2M1 = 40
    FLOAT4_E1M2 = 41
    HIFLOAT4 = 42

    @cached_property
    def bits(self) -> int | None:
        """The size of one element, or `None` if it varies or is unknown."""
        return _BITS.get(self)


_BITS = {
    DataType.UINT1: 1,
    DataType.INT2: 2,
    DataType.UINT2: 2,
    DataType.INT4: 4,
    DataType.FLOAT4_E2M1: 4,
    DataType.FLOAT4_E1M2: 4,
    DataType.HIFLOAT4: 4,
    DataType.FLOAT6_E3M2: 6,
    DataType.FLOAT6_E2M3: 6,
    DataType.BOOL: 8,
    DataType.INT8: 8,
    DataType.UINT8: 8,
    DataType.QINT8: 8,
    DataType.QUINT8: 8,
    DataType.DUAL_SUB_INT8: 8,
    DataType.DUAL_SUB_UINT8: 8,
    DataType.HIFLOAT8: 8,
    DataType.FLOAT8_E5M2: 8,
    DataType.FLOAT8_E4M3FN: 8,
    DataType.FLOAT8_E8M0: 8,
    DataType.FLOAT16: 16,
    DataType.BF16: 16,
    DataType.INT16: 16,
    DataType.UINT16: 16,
    DataType.QINT16: 16,
    DataType.QUINT16: 16,
    DataType.FLOAT: 32,
    DataType.INT32: 32,
    DataType.UINT32: 32,
    DataType.QINT32: 32,
    DataType.COMPLEX32: 32,
    DataType.DUAL: 40,
    DataType.DOUBLE: 64,
    DataType.INT64: 64,
    DataType.UINT64: 64,
    DataType.COMPLEX64: 64,
    DataType.RESOURCE: 64,
    DataType.VARIANT: 64,
    DataType.COMPLEX128: 128,
}
