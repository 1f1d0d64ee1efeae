"""NumPy's values, handled without importing NumPy: whoever passes one has imported it."""

from __future__ import annotations

import sys
from typing import Any, TypeAlias

Array: TypeAlias = Any
"""A `numpy.ndarray`."""

_FEW = 100
"""Below this many elements, Python's own loop beats the calls into NumPy."""

_CHUNK = 32_768
"""So many elements stay in the processor's cache from one pass to the next."""


def plain(value: object) -> Any:
    """Turn a NumPy scalar or array into Python values, and leave anything else as it is."""
    return value.tolist() if hasattr(value, "dtype") and hasattr(value, "tolist") else value


def is_long_vector(value: Any) -> bool:
    """Return whether a value is a long NumPy array of one dimension, with no mask."""
    numpy = sys.modules.get("numpy")
    return (
        numpy is not None
        and type(value) is numpy.ndarray
        and value.ndim == 1
        and len(value) >= _FEW
    )


def pack_floats(array: Array, bits: int) -> bytes | None:
    """Return a packed float field's payload, or `None` unless all are floats that fit."""
    if array.dtype.kind != "f" or array.itemsize > 8:
        return None
    with sys.modules["numpy"].errstate(all="ignore"):
        narrowed = array.astype(f"<f{bits // 8}", copy=False)
    if narrowed.itemsize < array.itemsize and _infinities(narrowed) != _infinities(array):
        return None
    return bytes(narrowed.tobytes())


def _infinities(array: Array) -> int:
    return int(sys.modules["numpy"].isinf(array).sum())


def pack_varints(array: Array, low: int, high: int) -> bytes | None:
    """Return a packed varint field's payload, or `None` unless all are ints within bounds."""
    if array.dtype.kind not in "iu":
        return None
    least, most = int(array.min()), int(array.max())
    if least < low or most > high:
        return None
    # Parsers accept leading zeros in a varint, so all can have the width of the longest.
    width = 10 if least < 0 else max(1, (most.bit_length() + 6) // 7)
    digits = sys.modules["numpy"].empty((len(array), width), "u1")
    for start in range(0, len(array), _CHUNK):
        rest, rows = array[start : start + _CHUNK].astype("u8"), digits[start : start + _CHUNK]
        for column in range(width):
            rows[:, column] = rest
            rest >>= 7
        rows |= 128
        rows[:, -1] &= 127
    return bytes(digits.tobytes())
