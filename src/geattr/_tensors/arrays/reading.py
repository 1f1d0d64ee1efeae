"""A tensor's bytes as an array."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geattr._data_type import DataType
from geattr._errors import FormatError, short_repr
from geattr._generated.ge.messages import OpDef, TensorDef, TensorDescriptor
from geattr._tensors.arrays.dtypes import AnyArray, numpy_dtype
from geattr._tensors.arrays.untiling import to_origin
from geattr._tensors.storage import require_stored_form
from geattr._tensors.strings import unpack_strings

_dtype_of = lru_cache(numpy_dtype)


def to_array(
    tensor: TensorDef,
    data: bytes | memoryview | None = None,
    *,
    original: bool = False,
    consumers: Iterable[OpDef] = (),
) -> NDArray[Any]:
    """Return a tensor, or other `data` of its shape and type, as a read-only array.

    The array has the layout that the data is stored in. `original` undoes the compiler's tiling,
    and gives the origin shape and format. Early fully connected weights and mobile quantised ones
    are described by the ops that read them, so they need those as `consumers`.

    Stored types of a byte or more share the memory of `data`. Strings become `bytes` objects.
    """
    data = tensor.data if data is None else memoryview(data)
    return described_array(tensor.desc, data, original, consumers)


def described_array(
    desc: TensorDescriptor, data: bytes | memoryview, original: bool, consumers: Iterable[OpDef]
) -> AnyArray:
    """Like `to_array`, for a descriptor that is in no tensor. It may be of any schema."""
    form = require_stored_form(
        desc, len(data) if isinstance(data, bytes) else data.nbytes, consumers
    )
    array = stored_array(data, form.data_type, form.shape)
    if original:
        array = to_origin(array, desc, form)
    if array.flags.writeable:
        array.flags.writeable = False
    return array


def stored_array(data: bytes | memoryview, data_type: DataType, shape: list[int]) -> AnyArray:
    """Return the start of the data as an array. Elements of less than a byte get one each."""
    dtype, bits = _dtype_of(data_type), data_type.bits
    strings = unpack_strings(bytes(data), math.prod(shape)) if bits is None else None
    if bits is not None and bits < 8:
        data = _unpack_bits(data, bits, math.prod(shape))
    try:
        if strings is not None:
            return np.array(strings, dtype).reshape(shape)
        return np.ndarray(shape, dtype, data)
    except ValueError as error:
        raise FormatError(f"NumPy cannot hold the shape {short_repr(shape)}: {error}") from None


def _unpack_bits(data: bytes | memoryview, bits: int, count: int) -> bytes:
    each = np.unpackbits(np.frombuffer(data, np.uint8), count=count * bits, bitorder="little")
    return np.packbits(each.reshape(count, bits), axis=1, bitorder="little").tobytes()
