"""GE's data types and NumPy's, side by side."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from geattr._data_type import DataType
from geattr._errors import KindError
from geattr._tensors.data_types import STORED_AS, require_data_type

Dtype: TypeAlias = "np.dtype[Any]"
AnyArray: TypeAlias = "NDArray[Any]"
"""An array whose dtype is known only at run time."""

_EQUIVALENTS = {
    DataType.FLOAT: "float32",
    DataType.FLOAT16: "float16",
    DataType.DOUBLE: "float64",
    DataType.BF16: "bfloat16",
    DataType.BOOL: "bool",
    DataType.INT2: "int2",
    DataType.INT4: "int4",
    DataType.INT8: "int8",
    DataType.INT16: "int16",
    DataType.INT32: "int32",
    DataType.INT64: "int64",
    DataType.UINT1: "uint1",
    DataType.UINT2: "uint2",
    DataType.UINT8: "uint8",
    DataType.UINT16: "uint16",
    DataType.UINT32: "uint32",
    DataType.UINT64: "uint64",
    DataType.COMPLEX32: "complex32",
    DataType.COMPLEX64: "complex64",
    DataType.COMPLEX128: "complex128",
    DataType.FLOAT8_E5M2: "float8_e5m2",
    DataType.FLOAT8_E4M3FN: "float8_e4m3fn",
    DataType.FLOAT8_E8M0: "float8_e8m0fnu",
    DataType.FLOAT6_E3M2: "float6_e3m2fn",
    DataType.FLOAT6_E2M3: "float6_e2m3fn",
    DataType.FLOAT4_E2M1: "float4_e2m1fn",
    DataType.STRING: "object",
}
_BY_NUMPY_NAME = {name: data_type for data_type, name in _EQUIVALENTS.items()}


def numpy_dtype(data_type: DataType) -> Dtype:
    """Return a type's NumPy equivalent. Quantised types are their ints, and strings are objects."""
    require_data_type(data_type)
    try:
        return np.dtype(_EQUIVALENTS[STORED_AS.get(data_type, data_type)])
    except (KeyError, TypeError):  # An older ml_dtypes lacks some of the names.
        raise KindError(f"NumPy has no equivalent of {data_type.name}") from None


def data_type_for(dtype: Dtype) -> DataType:
    """Return the GE type that is a dtype's equivalent."""
    if dtype.name not in _BY_NUMPY_NAME:
        raise KindError(f"GE has no equivalent of {dtype}")
    return _BY_NUMPY_NAME[dtype.name]
