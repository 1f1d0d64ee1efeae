"""An array as a tensor."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from geattr._data_type import DataType
from geattr._errors import KindError, RangeError, short_repr, wrong_type
from geattr._generated.ge.messages import TensorDef
from geattr._tensors.arrays.dtypes import AnyArray, Dtype, data_type_for, numpy_dtype
from geattr._tensors.data_types import require_data_type, set_data_type
from geattr._tensors.formats import set_format
from geattr._tensors.strings import pack_strings

_STRING_KINDS = ("S", "U", "T")  # NumPy's codes for bytes, text, and text of any length.
_LARGEST_EXACT_INT = 2**53  # A float64 holds every int up to this one.


class _Blank(NamedTuple):
    """What all the tensors of one type share."""

    serialized: bytes
    """A tensor with no dimensions and no data. Parsing it is quicker than setting its fields."""
    bits: int | None


def from_array(array: ArrayLike, data_type: DataType | None = None) -> TensorDef:
    """Return a tensor in the format ND. `data_type` picks among the types of one dtype.

    Nothing is cast, and what a tensor cannot hold, such as a masked element, is refused.
    """
    values = array if type(array) is np.ndarray else _exact_array(array)
    dtype = values.dtype
    if dtype.kind in _STRING_KINDS:
        values = values.astype(object)
    elif not dtype.isnative:
        values = values.astype(dtype.newbyteorder("="))
    if data_type is not None:
        require_data_type(data_type)
    serialized, bits = _blank(values.dtype, data_type)

    tensor = TensorDef.FromString(serialized)
    tensor.desc.shape.dim.extend(values.shape)
    if bits is None:
        tensor.data = pack_strings([_as_bytes(item) for item in values.flat])
    elif bits < 8:
        codes = values.reshape(-1, 1).view(np.uint8)
        each = np.unpackbits(codes, axis=1, count=bits, bitorder="little")
        tensor.data = np.packbits(each, bitorder="little").tobytes()
    else:
        tensor.data = values.tobytes()
    return tensor


@lru_cache
def _blank(dtype: Dtype, data_type: DataType | None) -> _Blank:
    if data_type is None:
        data_type = data_type_for(dtype)
    elif numpy_dtype(data_type) != dtype:
        raise KindError(f"expected an array of {numpy_dtype(data_type)}, found one of {dtype}")
    tensor = TensorDef()
    set_data_type(tensor.desc, data_type)
    set_format(tensor.desc, "ND")
    tensor.desc.shape.SetInParent()
    return _Blank(tensor.SerializeToString(), data_type.bits)


def _exact_array(given: ArrayLike) -> AnyArray:
    """Return `np.asarray(given)`, unless that would lose something."""
    if _has_masked_element(given):
        raise RangeError("a tensor cannot hold masked elements; fill them first, with `filled`")
    try:
        values = np.asarray(given)
    except ValueError as error:
        raise KindError(f"expected an array, found {short_repr(given)}: {error}") from None
    if values.dtype.kind in _STRING_KINDS:
        return np.asarray(given, object)  # NumPy's strings drop final NULs, and take in numbers.
    if isinstance(given, list | tuple) and values.dtype in (np.float64, np.complex128):
        _refuse_rounded_ints(given, values)
    return values


def _has_masked_element(given: object) -> bool:
    if not isinstance(given, list | tuple):
        return isinstance(given, np.ma.MaskedArray) and bool(np.ma.is_masked(given))
    may_nest = any(issubclass(cls, list | tuple | np.ndarray) for cls in set(map(type, given)))
    return may_nest and any(map(_has_masked_element, given))


def _refuse_rounded_ints(given: ArrayLike, values: AnyArray) -> None:
    """NumPy makes floats of ints that are mixed with floats, or that no one int type holds."""
    large = abs(values) >= _LARGEST_EXACT_INT
    if large.any():
        for item, stored in zip(np.asarray(given, object)[large], values[large], strict=True):
            if isinstance(item, int | np.integer) and int(item) != stored.item():
                raise RangeError(f"{item} would be rounded in an array of {values.dtype}")


def _as_bytes(item: object) -> bytes:
    if isinstance(item, bytes):
        return item
    if not isinstance(item, str):
        raise wrong_type("str or bytes in an array of objects", item)
    try:
        return item.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        raise RangeError(f"{short_repr(item)} cannot be written as UTF-8") from None
