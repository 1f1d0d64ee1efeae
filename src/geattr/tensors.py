"""Tensors to and from NumPy arrays. This module needs the extra: `geattr[numpy]`."""

from __future__ import annotations

import math
from typing import Any

try:
    import ml_dtypes  # noqa: F401  # It gives NumPy the names of bfloat16 and the other small types.
    import numpy as np
    from numpy.typing import ArrayLike, NDArray
except ImportError as error:
    raise ImportError(f"{error}. Arrays need geattr's numpy extra: geattr[numpy]") from error

from geattr._data_type import DataType
from geattr._errors import FormatError, KindError, short_repr, wrong_type
from geattr._generated.ge.messages import TensorDef
from geattr._tensors import (
    data_size_of,
    data_type_of,
    set_data_type,
    set_format,
    shape_of,
    stored_shape,
)

__all__ = ["from_array", "numpy_dtype", "to_array"]

# The other types have the name that NumPy or ml_dtypes gives them, or have no equivalent.
_NUMPY_NAMES = {
    DataType.FLOAT: "float32",
    DataType.DOUBLE: "float64",
    DataType.BF16: "bfloat16",
    DataType.FLOAT8_E8M0: "float8_e8m0fnu",
    DataType.FLOAT6_E3M2: "float6_e3m2fn",
    DataType.FLOAT6_E2M3: "float6_e2m3fn",
    DataType.FLOAT4_E2M1: "float4_e2m1fn",
    DataType.STRING: "object",
}
_MAX_RANK = 64
_STORED_AS_INTS = ("DUAL_SUB_", "Q")
_STRING_HEAD = np.dtype([("offset", "<i8"), ("size", "<i8")])


def numpy_dtype(data_type: DataType) -> np.dtype[Any]:
    """Return a type's NumPy equivalent. Quantised types are their ints, and strings are objects."""
    name = data_type.name
    for prefix in _STORED_AS_INTS:
        name = name.removeprefix(prefix)
    try:
        return np.dtype(_NUMPY_NAMES.get(data_type, name.lower()))
    except TypeError:
        raise KindError(f"NumPy has no equivalent of {data_type.name}") from None


def to_array(tensor: TensorDef, data: bytes | memoryview | None = None) -> NDArray[Any]:
    """Return a tensor, or other `data` of its shape and type, as a read-only array.

    Types of a byte or more share the memory of `data`. Strings become `bytes` objects.
    """
    data = tensor.data if data is None else data
    data_type, shape = data_type_of(tensor.desc), shape_of(tensor.desc)
    dtype = numpy_dtype(data_type)
    if min(shape, default=0) < 0 or len(shape) > _MAX_RANK:
        raise FormatError(f"no array has the shape {short_repr(shape)}")
    if data_type is not DataType.STRING:
        if (stored := stored_shape(tensor.desc, len(data))) is None:
            size = short_repr(data_size_of(tensor.desc))
            expected = f"{size} bytes for {data_type.name} {short_repr(shape)}"
            raise FormatError(f"expected {expected}, found {len(data)}")
        shape = stored
    count = math.prod(shape)
    if data_type is DataType.STRING:
        flat = np.array(_read_strings(bytes(data), count), dtype)
    elif (bits := data_type.bits or 8) < 8:
        each = np.unpackbits(np.frombuffer(data, np.uint8), count=count * bits, bitorder="little")
        flat = np.packbits(each.reshape(count, bits), axis=1, bitorder="little").view(dtype)
    else:
        flat = np.frombuffer(data, dtype, count)
    try:
        array = flat.reshape(shape)
    except ValueError as error:
        raise FormatError(f"NumPy cannot hold the shape {short_repr(shape)}: {error}") from None
    array.flags.writeable = False
    return array


def from_array(array: ArrayLike, data_type: DataType | None = None) -> TensorDef:
    """Return a tensor in the format ND. `data_type` picks among the types of one dtype."""
    values = np.asarray(array, dtype=object if _holds_strings(array) else None)
    dtype = values.dtype.newbyteorder("=")
    if data_type is None:
        data_type = _data_type_for(dtype)
    elif not isinstance(data_type, DataType):
        raise wrong_type("a DataType", data_type)
    elif numpy_dtype(data_type) != dtype:
        raise KindError(f"expected an array of {numpy_dtype(data_type)}, found one of {dtype}")

    tensor = TensorDef()
    set_data_type(tensor.desc, data_type)
    set_format(tensor.desc, "ND")
    tensor.desc.shape.SetInParent()
    tensor.desc.shape.dim.extend(values.shape)
    flat = values.astype(dtype, copy=False).reshape(-1)
    if data_type is DataType.STRING:
        tensor.data = _write_strings([_as_bytes(item) for item in flat])
    elif (bits := data_type.bits or 8) < 8:
        each = np.unpackbits(flat.view(np.uint8)[:, None], axis=1, count=bits, bitorder="little")
        tensor.data = np.packbits(each, bitorder="little").tobytes()
    else:
        tensor.data = flat.tobytes()
    return tensor


def _holds_strings(array: ArrayLike) -> bool:
    return np.asarray(array).dtype.kind in "SUT"


def _data_type_for(dtype: np.dtype[Any]) -> DataType:
    for data_type in DataType:
        if _NUMPY_NAMES.get(data_type, data_type.name.lower()) == dtype.name:
            return data_type
    raise KindError(f"GE has no equivalent of {dtype}")


def _as_bytes(item: object) -> bytes:
    if isinstance(item, str):
        return item.encode("utf-8", "surrogateescape")
    if isinstance(item, bytes):
        return item
    raise wrong_type("str or bytes in an array of objects", item)


def _write_strings(strings: list[bytes]) -> bytes:
    heads = np.zeros(len(strings), _STRING_HEAD)
    heads["size"] = [len(string) for string in strings]
    heads["offset"] = heads.nbytes + np.cumsum(heads["size"] + 1) - heads["size"] - 1
    return heads.tobytes() + b"".join(string + b"\0" for string in strings)


def _read_strings(data: bytes, count: int) -> list[bytes]:
    heads_size = count * _STRING_HEAD.itemsize
    if heads_size <= len(data) and int.from_bytes(data[:8], "little") == heads_size:
        heads = np.frombuffer(data, _STRING_HEAD, count).tolist()
        inside = all(heads_size <= start <= start + size <= len(data) for start, size in heads)
        if inside and sum(size for _, size in heads) <= len(data):
            return [data[start : start + size] for start, size in heads]
    elif count * 9 <= len(data):
        # Before 2021, each string had an 8-byte slot that holds a stale address.
        *strings, _ = data[count * 8 :].split(b"\0", count)
        if len(strings) == count:
            return strings
    raise FormatError(f"its {len(data)} bytes do not hold {short_repr(count)} strings")
