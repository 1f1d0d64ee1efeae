"""The numbers in a constant."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from geattr._analysis.weights.constants import find_constants
from geattr._data_type import DataType
from geattr._errors import RangeError
from geattr._files import AnyModelFile, const_descriptor, naming
from geattr._generated.ge.messages import OpDef, TensorDescriptor
from geattr._tensors import Element, elements_of, format_of, origin_format_of, require_stored_form


class TensorValues(NamedTuple):
    """A tensor as Python numbers."""

    name: str
    """The name of the constant, or the key of the attribute."""
    data_type: DataType
    """The type that the elements are stored in."""
    shape: list[int]
    """The shape that `values` fill."""
    format: str | None
    """The layout that `values` are in."""
    values: list[Element]
    """The elements in one flat list, with the last axis varying fastest."""


def weight_values(
    file: AnyModelFile,
    names: str | Iterable[str],
    graph: str | None = None,
    *,
    original: bool = False,
    limit: int | None = None,
) -> list[TensorValues]:
    """Return the numbers of the named constants, or the first `limit` of each.

    `original` undoes the compiler's tiling. It needs NumPy, as do the types of under a byte and
    the 8-bit floats.
    """
    if limit is not None and limit < 0:
        raise RangeError(f"expected a limit from 0 up, found {limit}")
    read = _original_values if original else tensor_values
    results = []
    for op, _, consumers in find_constants(file, names, graph):
        data = file.const_data(op)
        with naming(op):
            results.append(read(op.name, const_descriptor(op), data, consumers, limit))
    return results


def tensor_values(
    name: str,
    desc: TensorDescriptor,
    data: bytes | memoryview,
    consumers: Sequence[OpDef],
    limit: int | None = None,
) -> TensorValues:
    """Return the numbers in a tensor's data, as they are stored."""
    data_type, shape, _ = require_stored_form(desc, len(data), consumers)
    elements = elements_of(data, data_type, math.prod(shape), limit)
    return TensorValues(name, data_type, shape, format_of(desc) or None, elements)


def _original_values(
    name: str,
    desc: TensorDescriptor,
    data: bytes | memoryview,
    consumers: Sequence[OpDef],
    limit: int | None,
) -> TensorValues:
    from geattr._tensors.arrays import described_array, from_array

    form = require_stored_form(desc, len(data), consumers)
    array = described_array(desc, data, original=True, consumers=consumers)
    wanted = array.ravel()[:limit]
    elements = elements_of(from_array(wanted, form.data_type).data, form.data_type, wanted.size)
    layout = "NCHW" if form.untiled_shape else origin_format_of(desc) or format_of(desc)
    return TensorValues(name, form.data_type, list(array.shape), layout or None, elements)
