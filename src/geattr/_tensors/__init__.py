"""Tensor descriptors and layouts, read as GE reads them."""

from geattr._tensors.descriptors import (
    data_size_of,
    data_type_of,
    format_of,
    origin_data_type_of,
    origin_format_of,
    origin_shape_of,
    recorded,
    set_data_type,
    set_format,
    shape_of,
    stored_shape,
)

__all__ = [
    "data_size_of",
    "data_type_of",
    "format_of",
    "origin_data_type_of",
    "origin_format_of",
    "origin_shape_of",
    "recorded",
    "set_data_type",
    "set_format",
    "shape_of",
    "stored_shape",
]
