"""Import these from `geattr._tensors`. This module goes once its last use is gone."""

from geattr._tensors.data_types import data_type_of, origin_data_type_of, set_data_type
from geattr._tensors.formats import format_of, origin_format_of, set_format
from geattr._tensors.overrides import OVERRIDES
from geattr._tensors.shapes import origin_shape_of, shape_of

__all__ = [
    "OVERRIDES",
    "data_type_of",
    "format_of",
    "origin_data_type_of",
    "origin_format_of",
    "origin_shape_of",
    "set_data_type",
    "set_format",
    "shape_of",
]
