"""Tensors to and from NumPy arrays. This module needs the extra: `geattr[numpy]`."""

from geattr._tensors.arrays import from_array, numpy_dtype, to_array

__all__ = ["from_array", "numpy_dtype", "to_array"]
