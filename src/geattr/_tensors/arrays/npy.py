"""Arrays as `.npy` and `.npz` files that plain NumPy loads, with no pickle and no ml_dtypes."""

from __future__ import annotations

import zipfile
from collections.abc import Iterable
from typing import IO

import numpy as np

from geattr._errors import FormatError
from geattr._tensors.arrays.dtypes import AnyArray

# NumPy would save the types of ml_dtypes as raw bytes. Each fits one of these without loss.
_WIDER_TYPES = (np.uint8, np.int8, np.float32, np.complex64)


def write_npy(file: IO[bytes], array: AnyArray) -> None:
    """Write one array. A type that NumPy itself lacks is widened, which changes no value."""
    np.lib.format.write_array(file, _in_a_plain_type(array), allow_pickle=False)


def write_npz(file: IO[bytes], arrays: Iterable[tuple[str, AnyArray]]) -> None:
    """Write named arrays. Unlike `numpy.savez`, it takes any name, and holds one at a time."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays:
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                write_npy(member, array)


def _in_a_plain_type(array: AnyArray) -> AnyArray:
    if array.dtype == object:
        if any(string.endswith(b"\0") for string in array.flat):
            raise FormatError("a string ends with a NUL, which an .npy file would drop")
        return array.astype(bytes)
    if array.dtype.type.__module__ == "numpy":
        return array
    return array.astype(next(wider for wider in _WIDER_TYPES if np.can_cast(array.dtype, wider)))
