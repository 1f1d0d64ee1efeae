"""A descriptor's shapes, and the size that they call for."""

from __future__ import annotations

import math
from collections.abc import Sequence

from geattr._data_type import DataType
from geattr._generated import keys
from geattr._generated.ge.messages import OpDef, TensorDescriptor
from geattr._tensors.data_types import data_type_of
from geattr._tensors.overrides import recorded

_UNKNOWN_DIMENSIONS = frozenset({-1, -2})
_MAX_RANK = 1000  # The product of many more dimensions would take very long.


def shape_of(desc: TensorDescriptor) -> list[int]:
    """Return the dimensions. -1 is an unknown one, `[-2]` an unknown rank, and `[]` a scalar."""
    return desc.shape.dim[:]


def origin_shape_of(desc: TensorDescriptor) -> list[int] | None:
    """Return the shape before compilation, or `None` if none is recorded."""
    stored = keys.ORIGIN_SHAPE in desc.attr
    initialized = recorded(desc, keys.ORIGIN_SHAPE_INITIALIZED)
    if not (stored if initialized is None else initialized):
        return None
    return desc.attr[keys.ORIGIN_SHAPE].list.i[:] if stored else []  # GE ignores the list's tag.


def shape_range_of(desc: TensorDescriptor) -> list[list[int]] | None:
    """Return `[least, most]` for each dimension, if recorded. A `most` of -1 is no bound."""
    return recorded(desc, keys.SHAPE_RANGE) or None


def variable_shape_of(op: OpDef) -> list[int] | None:
    """Return the shape of an input that was compiled for several sizes, with -1 where they differ.

    Such an op's descriptors hold the largest size. Any other op gives `None`.
    """
    shape = recorded(op, keys.DYNAMIC_AIPP_INPUT_DIMS)
    return recorded(op, keys.MBATCH_ORIGIN_INPUT_DIMS) if shape is None else shape


def is_dynamic(op: OpDef) -> bool:
    """Return whether any input or output has a dimension that is not known until the model runs."""
    shapes = [shape_of(desc) for desc in (*op.input_desc, *op.output_desc)]
    shapes.append(variable_shape_of(op) or [])
    return not all(map(_UNKNOWN_DIMENSIONS.isdisjoint, shapes))


def data_size_of(desc: TensorDescriptor) -> int | None:
    """Return how many bytes the shape and type call for, or `None` if they leave it open."""
    return size_in_bytes(data_type_of(desc), shape_of(desc))


def size_in_bytes(data_type: DataType, shape: Sequence[int]) -> int | None:
    """Return the size of densely packed elements, or `None` if the arguments leave it open."""
    bits = data_type.bits
    if bits is None or len(shape) > _MAX_RANK or (shape and min(shape) < 0):
        return None
    return (math.prod(shape) * bits + 7) // 8
