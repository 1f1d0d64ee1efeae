"""A tensor's bytes as an array."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geattr._errors import FormatError, short_repr
from geattr._generated.ge.messages import OpDef, TensorDef
from geattr._tensors.arrays.dtypes import numpy_dtype
from geattr._tensors.arrays.untiling import to_origin
from geattr._tensors.storage import StoredForm, require_stored_form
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
    if data is None:
        data = tensor.data
        size = len(data)
    else:
        size = memoryview(data).nbytes
    desc = tensor.desc
    form = require_stored_form(desc, size, consumers)
    array = _stored_array(data, form)
    if original:
        array = to_origin(array, desc, form)
    if array.flags.writeable:
        array.flags.writeable = False
    return array


def _stored_array(data: bytes | memoryview, form: StoredForm) -> NDArray[Any]:
    data_type, shape, _ = form
    dtype, bits, count = _dtype_of(data_type), data_type.bits, math.prod(shape)
    if bits is None:
        flat = np.array(unpack_strings(bytes(data), count), dtype)
    elif bits < 8:
        each = np.unpackbits(np.frombuffer(data, np.uint8), count=count * bits, bitorder="little")
        flat = np.packbits(each.reshape(count, bits), axis=1, bitorder="little").view(dtype)
    else:
        flat = np.frombuffer(data, dtype, count)
    try:
        return flat.reshape(shape)
    except ValueError as error:
        raise FormatError(f"NumPy cannot hold the shape {short_repr(shape)}: {error}") from None
