"""What a descriptor says, as a record."""

from __future__ import annotations

from typing import NamedTuple

from geattr import _tensors
from geattr._data_type import DataType
from geattr._generated.ge.messages import TensorDescriptor


class TensorInfo(NamedTuple):
    """An input or an output. What the file does not record is `None`."""

    name: str
    """The name of a model's input or output, or `op:index` for the output of an op."""
    data_type: DataType | None = None
    """The type of its elements."""
    shape: list[int] | None = None
    """Its dimensions, with -1 for one that is not known until the model runs."""
    format: str | None = None
    """Its layout, such as `"NCHW"`."""
    origin_data_type: DataType | None = None
    """Its type before compilation."""
    origin_shape: list[int] | None = None
    """Its shape before compilation."""
    origin_format: str | None = None
    """Its layout before compilation."""
    size: int | None = None
    """How many bytes it takes. For a model's input or output, that is its buffer's size."""
    shape_range: list[list[int]] | None = None
    """`[least, most]` for each dimension of a shape that varies. A `most` of -1 is no bound."""


def tensor_info(name: str, desc: TensorDescriptor | None) -> TensorInfo:
    """Return what a descriptor says."""
    if desc is None:
        return TensorInfo(name)
    shape, origin_type = _tensors.shape_of(desc), _tensors.origin_data_type_of(desc)
    return TensorInfo(
        name,
        data_type=_tensors.data_type_of(desc),
        shape=shape,
        format=_tensors.format_of(desc) or None,
        origin_data_type=None if origin_type is DataType.UNDEFINED else origin_type,
        origin_shape=_tensors.origin_shape_of(desc),
        origin_format=_tensors.origin_format_of(desc),
        size=_tensors.data_size_of(desc),
        shape_range=_tensors.shape_range_of(desc) if min(shape, default=0) < 0 else None,
    )
