"""The list of a model's constants."""

from __future__ import annotations

from typing import NamedTuple

from geattr._analysis.weights.constants import Constant, find_constants
from geattr._data_type import DataType
from geattr._errors import GeAttrError
from geattr._files import AnyModelFile, const_descriptor
from geattr._tensors import (
    data_type_of,
    format_of,
    origin_format_of,
    origin_shape_of,
    shape_of,
    size_in_bytes,
    stored_form,
)


class WeightInfo(NamedTuple):
    """One constant. What the file does not record is `None`."""

    name: str
    """The op's name."""
    graph: str
    """The name of its graph."""
    size: int | None = None
    """How many bytes are stored for it."""
    data_type: DataType | None = None
    """The type of the stored elements. Quantised weights have that of their integers."""
    shape: list[int] | None = None
    """The shape of the stored elements, which for a tiled layout is the tiled one."""
    format: str | None = None
    """The layout that it is stored in, such as `"FRACTAL_Z"`."""
    origin_shape: list[int] | None = None
    """Its shape before compilation."""
    origin_format: str | None = None
    """Its layout before compilation."""
    problem: str | None = None
    """Why the size is not known, as when a dump leaves the data out."""


def list_weights(file: AnyModelFile, graph: str | None = None) -> list[WeightInfo]:
    """Return the constants of one graph or of all, the largest first. No weights are read."""
    return sorted(
        (_describe(file, constant) for constant in find_constants(file, graph=graph)),
        key=_rank,
        reverse=True,
    )


def _describe(file: AnyModelFile, constant: Constant) -> WeightInfo:
    op, graph, consumers = constant
    info = WeightInfo(op.name, graph.name)
    try:
        desc = const_descriptor(op)
        info = info._replace(
            data_type=data_type_of(desc),
            shape=shape_of(desc),
            format=format_of(desc) or None,
            origin_shape=origin_shape_of(desc),
            origin_format=origin_format_of(desc),
        )
        size = file.const_location(op).size
    except GeAttrError as error:
        return info._replace(problem=error.problem)
    form = stored_form(desc, size, consumers)
    if form is None:
        return info._replace(size=size)
    if form.untiled_shape is not None:
        info = info._replace(origin_shape=info.shape, origin_format="NCHW")
    return info._replace(size=size, data_type=form.data_type, shape=form.shape)


def _rank(info: WeightInfo) -> int:
    """Return the size, or where the data is left out, the size that its shape calls for."""
    if info.size is None and info.data_type is not None and info.shape is not None:
        return size_in_bytes(info.data_type, info.shape) or 0
    return info.size or 0
