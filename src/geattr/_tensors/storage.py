"""What a constant's bytes really hold, which is not always what its descriptor says.

Early compilers tiled the data but left the untiled shape in the descriptor, and the mobile
compiler quantises weights but leaves their type as FLOAT.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from geattr._data_type import DataType
from geattr._errors import FormatError, KindError, short_repr
from geattr._generated.ge.kinds import INT
from geattr._generated.ge.messages import OpDef, TensorDescriptor
from geattr._tensors import tiles
from geattr._tensors.data_types import data_type_of
from geattr._tensors.formats import groups_of, primary_format_of, recorded_c0_of
from geattr._tensors.overrides import recorded
from geattr._tensors.shapes import origin_shape_of, shape_of, size_in_bytes
from geattr._tensors.tiles import TILE_ROWS, Nchw

_EARLY_PADDING = 32  # Early compilers added this many bytes to some weights.
_QUANTISED_RATIOS = (4, 8, 16)  # How many times smaller a FLOAT gets as 8, 4 or 2 bits.
_FULLY_CONNECTED = ("FullConnection", "FullyConnection")
_GROUP_KEYS = ("group", "groups")


class StoredForm(NamedTuple):
    """The type and shape of the elements that a constant's bytes hold."""

    data_type: DataType
    shape: list[int]
    untiled_shape: list[int] | None = None
    """The shape that was tiled, if the descriptor's shape is untiled and the way is known."""


def stored_form(
    desc: TensorDescriptor, size: int, consumers: Iterable[OpDef] = ()
) -> StoredForm | None:
    """Return what `size` bytes hold, or `None` if they do not fit the descriptor.

    `consumers` are the ops that read the constant. They are looked at only for the few weights
    that need them, so passing a generator saves the search.
    """
    data_type, shape = data_type_of(desc), shape_of(desc)
    fits = size == size_in_bytes(data_type, shape)
    # An untiled NCHW fits too, if its tiles need no padding.
    if not fits or (len(shape) == 4 and not _ends_in_a_tile(desc)):
        tiled = _tiled_form(desc, consumers)
        if tiled and size_in_bytes(data_type, tiled.shape) in (size, size - _EARLY_PADDING):
            return tiled
    if fits:
        return StoredForm(data_type, shape)
    is_byte_each = data_type is DataType.FLOAT and size == size_in_bytes(DataType.INT8, shape)
    if is_byte_each and any("QuantizeInfo" in op.attr for op in consumers):
        return StoredForm(DataType.INT8, shape)
    return None


def require_stored_form(
    desc: TensorDescriptor, size: int, consumers: Iterable[OpDef] = ()
) -> StoredForm:
    """Like `stored_form`, but say why not. Strings, whose size varies, keep their shape."""
    if form := stored_form(desc, size, consumers):
        return form
    data_type, shape = data_type_of(desc), shape_of(desc)
    if size_in_bytes(DataType.INT8, shape) is None:
        raise FormatError(f"no data has the shape {short_repr(shape)}")
    if data_type is DataType.STRING:
        return StoredForm(data_type, shape)
    if (expected := size_in_bytes(data_type, shape)) is None:
        raise KindError(f"the elements of {data_type.name} have no known size")
    described = f"{data_type.name} {short_repr(shape)}"
    problem = f"expected {short_repr(expected)} bytes for {described}, found {size}"
    if data_type is DataType.FLOAT and size and expected // size in _QUANTISED_RATIOS:
        problem += "; it may be quantised, but no op that reads it says how"
    raise FormatError(problem)


def _c0_of(desc: TensorDescriptor) -> int:
    return recorded_c0_of(desc) or (32 if data_type_of(desc).bits == 8 else 16)


def _ends_in_a_tile(desc: TensorDescriptor) -> bool:
    """Return whether the shape is that of a fractal layout, whose last two axes are one tile."""
    shape = shape_of(desc)
    if not primary_format_of(desc).startswith("FRACTAL"):
        return False
    return shape[-2:-1] == [TILE_ROWS] or origin_shape_of(desc) not in (None, [], shape)


def _tiled_form(desc: TensorDescriptor, consumers: Iterable[OpDef]) -> StoredForm | None:
    """Return the data's form on the assumption that the descriptor's shape is untiled."""
    shape, c0 = shape_of(desc), _c0_of(desc)
    match primary_format_of(desc), shape:
        case _ if min(shape, default=0) <= 0:
            return None
        case "NC1HWC0", [_, _, _, _]:
            tiled = tiles.nc1hwc0_shape(Nchw(*shape), c0)
        case "FRACTAL_Z", [_, _, _, _]:
            dims, groups = Nchw(*shape), groups_of(desc)
            untiled = dims if groups > 1 else _filter_dims(dims, list(consumers))
            tiled = tiles.fractal_z_shape(untiled or dims, c0, groups)
            return StoredForm(data_type_of(desc), tiled, list(untiled) if untiled else None)
        case "FRACTAL_Z_C04", [_, _, _, _]:
            tiled = tiles.fractal_z_c04_shape(Nchw(*shape), c0)
        case "FRACTAL_NZ", _ if len(shape) < 4 or not _ends_in_a_tile(desc):
            tiled = tiles.fractal_nz_shape(shape, c0)
        case _:
            return None
    return StoredForm(data_type_of(desc), tiled, shape)


def _filter_dims(dims: Nchw, consumers: list[OpDef]) -> Nchw | None:
    """Return what an early FRACTAL_Z weight was tiled as, or `None` if its consumers do not say.

    A fully connected op reads a whole image, and its weight of [N, K, 1, 1] is tiled by that
    image's [C, H, W]. How early compilers tiled a grouped convolution's weight is not known.
    """
    if any((recorded(op, key, INT) or 1) > 1 for op in consumers for key in _GROUP_KEYS):
        return None
    if (dims.h, dims.w) != (1, 1):
        return dims
    for op in consumers:
        if op.type in _FULLY_CONNECTED and op.input_desc:
            image = shape_of(op.input_desc[0])[1:]
            if len(image) == 3 and min(image) > 0 and math.prod(image) == dims.c:
                return Nchw(dims.n, *image)
    return dims if consumers else None
