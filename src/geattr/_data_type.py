"""GE's data types, in the numbering of `ge::DataType`."""

from __future__ import annotations

from enum import IntEnum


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

    @property
    def bits(self) -> int | None:
        """The size of one element, or `None` if it varies or is unknown."""
        return next((bits for bits, names in _BITS.items() if self.name in names.split()), None)


_BITS = {
    1: "UINT1",
    2: "INT2 UINT2",
    4: "INT4 FLOAT4_E2M1 FLOAT4_E1M2 HIFLOAT4",
    6: "FLOAT6_E3M2 FLOAT6_E2M3",
    8: "BOOL INT8 UINT8 QINT8 QUINT8 DUAL_SUB_INT8 DUAL_SUB_UINT8 "
    "HIFLOAT8 FLOAT8_E5M2 FLOAT8_E4M3FN FLOAT8_E8M0",
    16: "FLOAT16 BF16 INT16 UINT16 QINT16 QUINT16",
    32: "FLOAT INT32 UINT32 QINT32 COMPLEX32",
    40: "DUAL",
    64: "DOUBLE INT64 UINT64 COMPLEX64 RESOURCE VARIANT",
    128: "COMPLEX128",
}
