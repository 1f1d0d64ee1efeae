"""Tensors to and from NumPy arrays. This package needs the extra: `geattr[numpy]`."""

try:
    import ml_dtypes  # noqa: F401  # It gives NumPy the names of bfloat16 and the other small types.
except ImportError as error:
    raise ImportError(f"{error}. Arrays need geattr's numpy extra: geattr[numpy]") from error

from geattr._tensors.arrays.dtypes import AnyArray, numpy_dtype
from geattr._tensors.arrays.npy import write_npy, write_npz
from geattr._tensors.arrays.reading import described_array, stored_array, to_array
from geattr._tensors.arrays.writing import from_array

__all__ = [
    "AnyArray",
    "described_array",
    "from_array",
    "numpy_dtype",
    "stored_array",
    "to_array",
    "write_npy",
    "write_npz",
]
