"""A descriptor's data type, which it stores in a numbering of its own."""

from __future__ import annotations

from enum import Enum

from geattr._data_type import DataType
from geattr._errors import KindError, RangeError, wrong_type
from geattr._generated import keys
from geattr._generated.ge import messages
from geattr._generated.ge.messages import TensorDescriptor
from geattr._tensors.overrides import recorded

STORED_AS = {
    DataType.QINT8: DataType.INT8,
    DataType.QINT16: DataType.INT16,
    DataType.QINT32: DataType.INT32,
    DataType.QUINT8: DataType.UINT8,
    DataType.QUINT16: DataType.UINT16,
    DataType.DUAL_SUB_INT8: DataType.INT8,
    DataType.DUAL_SUB_UINT8: DataType.UINT8,
}
"""The types whose elements are plain integers of another type."""

_LEGACY_TYPES = {
    13: DataType.DUAL,
    **{number: DataType(number) for number in range(14, 23)},
    33: DataType.COMPLEX32,
}

_BY_NAME = {f"DT_{data_type.name}": data_type for data_type in DataType}
_ORIGIN_NAMES = _BY_NAME | {"DT_BFLOAT16": DataType.BF16, "DT_FLOAT32": DataType.FLOAT}
_FROM_PROTO = {
    number: _BY_NAME[name] for name, number in messages.DataType.items() if name in _BY_NAME
}
_TO_PROTO = {data_type: number for number, data_type in _FROM_PROTO.items()}


def data_type_of(desc: TensorDescriptor) -> DataType:
    """Return the data type. `desc.dtype` is in another numbering, and can be overridden."""
    if (legacy := recorded(desc, keys.TENSOR_DESC_DATA_TYPE)) is not None:
        return _LEGACY_TYPES.get(legacy, DataType.UNDEFINED)
    number = desc.dtype
    if number in _FROM_PROTO:
        return _FROM_PROTO[number]
    # From INT4 on, each new type is one higher in GE's numbering than in the proto's.
    return DataType(number + 1 if number > 0 else number)


def origin_data_type_of(desc: TensorDescriptor) -> DataType:
    """Return the data type before compilation, or `UNDEFINED` if none is recorded."""
    return _ORIGIN_NAMES.get(recorded(desc, keys.ORIGIN_DATA_TYPE) or "", DataType.UNDEFINED)


def set_data_type(desc: TensorDescriptor, data_type: DataType) -> None:
    """Set the data type, and remove the attribute that would override it."""
    require_data_type(data_type)
    if data_type not in _TO_PROTO and not max(_TO_PROTO) < data_type <= 2**31:
        raise RangeError(f"a descriptor cannot hold the data type {data_type.name}")
    desc.dtype = messages.DataType.ValueType(_TO_PROTO.get(data_type, data_type - 1))
    if keys.TENSOR_DESC_DATA_TYPE in desc.attr:
        del desc.attr[keys.TENSOR_DESC_DATA_TYPE]


def require_data_type(value: object) -> None:
    """Refuse anything but a `DataType`. Other enums and plain ints number the types differently."""
    if isinstance(value, DataType):
        return
    if isinstance(value, Enum):
        found = f"{value.name} of another enum, whose numbers mean other types"
        raise KindError(f"expected a geattr.DataType, found {found}")
    raise wrong_type("a DataType", value)
