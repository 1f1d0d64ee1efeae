"""Tensor descriptors and layouts, read as GE reads them.

The subpackage `arrays` needs NumPy, so it is imported only where an array is asked for.
"""

from geattr._tensors.data_types import data_type_of, origin_data_type_of, set_data_type
from geattr._tensors.elements import Element, elements_of
from geattr._tensors.formats import FORMAT_NAMES, format_of, origin_format_of, set_format
from geattr._tensors.overrides import OVERRIDES, recorded
from geattr._tensors.shapes import (
    data_size_of,
    is_dynamic,
    origin_shape_of,
    shape_of,
    shape_range_of,
    size_in_bytes,
    variable_shape_of,
)
from geattr._tensors.storage import StoredForm, require_stored_form, stored_form

__all__ = [
    "FORMAT_NAMES",
    "OVERRIDES",
    "Element",
    "StoredForm",
    "data_size_of",
    "data_type_of",
    "elements_of",
    "format_of",
    "is_dynamic",
    "origin_data_type_of",
    "origin_format_of",
    "origin_shape_of",
    "recorded",
    "require_stored_form",
    "set_data_type",
    "set_format",
    "shape_of",
    "shape_range_of",
    "size_in_bytes",
    "stored_form",
    "variable_shape_of",
]
