"""Undoing the compiler's layouts, to give a weight the shape that the framework gave it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from geattr._errors import FormatError, short_repr
from geattr._generated.ge.messages import TensorDescriptor
from geattr._tensors import tiles
from geattr._tensors.arrays.dtypes import AnyArray
from geattr._tensors.formats import format_of, groups_of, origin_format_of, primary_format_of
from geattr._tensors.shapes import origin_shape_of, shape_of
from geattr._tensors.storage import StoredForm
from geattr._tensors.tiles import Nchw

# The name of each of these formats spells the order of its axes.
_IMAGE_FORMATS = ("NCHW", "NHWC", "HWCN", "CHWN")
_AXIS_ORDERS = (*_IMAGE_FORMATS, "NCDHW", "NDHWC", "DHWCN", "DHWNC", "NC", "CN", "NCL")
_UNTILED_FORMATS = (*_AXIS_ORDERS, "ND", "RESERVED", "")
_TILED_FORMATS = ("NC1HWC0", "FRACTAL_Z", "FRACTAL_NZ")


def to_origin(stored: AnyArray, desc: TensorDescriptor, form: StoredForm) -> AnyArray:
    """Return the array of a stored form in the descriptor's origin shape and format."""
    layout = primary_format_of(desc)
    if layout in _UNTILED_FORMATS:
        return _from_untiled(stored, desc)
    if layout not in _TILED_FORMATS or stored.dtype == object:
        raise FormatError(f"cannot undo the layout {layout}, only {', '.join(_TILED_FORMATS)}")
    if form.untiled_shape is not None:
        return _from_tiled(stored, desc, form.untiled_shape, "NCHW").reshape(shape_of(desc))
    if (shape := origin_shape_of(desc)) is None:
        reason = "no origin shape is recorded, and no op that reads it says how it was tiled"
        raise FormatError(f"cannot undo {layout}: {reason}")
    return _from_tiled(stored, desc, shape, origin_format_of(desc) or "ND")


def _from_untiled(stored: AnyArray, desc: TensorDescriptor) -> AnyArray:
    order, origin_order = primary_format_of(desc), origin_format_of(desc) or "ND"
    shape = origin_shape_of(desc) or None  # Early files write an empty one when there is none.
    is_reordered = order in _AXIS_ORDERS and sorted(order) == sorted(origin_order)
    if is_reordered and stored.ndim == len(order):
        reordered = stored.transpose([order.index(axis) for axis in origin_order])
        if shape in (None, list(reordered.shape)):
            return reordered
    if shape is None:
        return stored
    if _without_ones(shape) != _without_ones(stored.shape):
        raise _misfit(stored, desc, shape)
    return stored.reshape(shape)


def _from_tiled(
    stored: AnyArray, desc: TensorDescriptor, shape: list[int], origin_format: str
) -> AnyArray:
    layout, groups = primary_format_of(desc), groups_of(desc)
    if stored.ndim < 4 or not stored.shape[-1] or min(shape, default=0) < 0:
        raise _misfit(stored, desc, shape)
    c0 = stored.shape[-1]
    if layout == "FRACTAL_NZ":
        if tiles.fractal_nz_shape(shape, c0) != list(stored.shape):
            raise _misfit(stored, desc, shape)
        return _undo_fractal_nz(stored, shape)

    def fits(dims: Nchw) -> bool:
        if layout == "NC1HWC0":
            return tiles.nc1hwc0_shape(dims, c0) == list(stored.shape)
        return dims.n % groups == 0 and tiles.fractal_z_shape(dims, c0, groups) == [*stored.shape]

    if origin_format in _IMAGE_FORMATS:
        readings = _readings(shape, origin_format)
    elif layout == "FRACTAL_Z" and origin_format == "ND" and len(shape) == 2:
        # GE tiles a matrix as the weight of a 1 by 1 convolution.
        origin_format, readings = "HWCN", [Nchw(c=shape[0], n=shape[1])]
    else:
        raise FormatError(f"cannot undo {layout} into {origin_format}, which has no channel axis")
    fitting = list(filter(fits, readings))
    # Readings that differ only in H and W order the elements alike.
    if len({(dims.n, dims.c) for dims in fitting}) != 1:
        raise _misfit(stored, desc, shape)
    if layout == "NC1HWC0":
        nchw = _undo_nc1hwc0(stored, fitting[0])
    else:
        nchw = _undo_fractal_z(stored, fitting[0], groups)
    in_origin_order = nchw.transpose(["NCHW".index(axis) for axis in origin_format])
    return np.ascontiguousarray(in_origin_order).reshape(shape)


def _readings(shape: Sequence[int], origin_format: str) -> list[Nchw]:
    """Return each way to name the axes. With fewer than four, each op has its own rule."""
    return [
        Nchw(**dict(zip(axes, shape, strict=True)))
        for axes in combinations(origin_format.lower(), len(shape))
    ]


def _undo_nc1hwc0(stored: AnyArray, dims: Nchw) -> AnyArray:
    n, c1, h, w, c0 = stored.shape
    return stored.transpose(0, 1, 4, 2, 3).reshape(n, c1 * c0, h, w)[:, : dims.c]


def _undo_fractal_nz(stored: AnyArray, shape: list[int]) -> AnyArray:
    *batch, tiles_across, tiles_down, tile_rows, c0 = stored.shape
    *_, rows, columns = tiles.as_matrices(shape)
    padded = np.moveaxis(stored, -4, -2).reshape(*batch, tiles_down * tile_rows, tiles_across * c0)
    return np.ascontiguousarray(padded[..., :rows, :columns]).reshape(shape)


def _undo_fractal_z(stored: AnyArray, dims: Nchw, groups: int) -> AnyArray:
    n, c, h, w = dims
    _, n1, n0, c0 = stored.shape
    merged, group_n = tiles.groups_per_block(dims, c0, groups), n // groups
    blocks, c1 = tiles.count_tiles(groups, merged), tiles.count_tiles(merged * c, c0)

    # Each block is a padded NCHW weight, with `merged` groups along its diagonal.
    tiled = stored.reshape(blocks, c1, h, w, n1 * n0, c0)
    padded = tiled.transpose(0, 4, 1, 5, 2, 3).reshape(blocks, n1 * n0, c1 * c0, h, w)
    grid = padded[:, : merged * group_n, : merged * c]
    grid = grid.reshape(blocks, merged, group_n, merged, c, h, w)
    diagonal = np.moveaxis(grid.diagonal(axis1=1, axis2=3), -1, 1)
    nchw = np.ascontiguousarray(diagonal.reshape(blocks * merged * group_n, c, h, w)[:n])

    # Grouped weights can have the shape of plain ones, so only the padding shows a wrong count.
    if _nonzero_bytes(nchw) != _nonzero_bytes(stored):
        problem = f"it has values where FRACTAL_Z with groups={groups} has padding"
        raise FormatError(f"{problem}, so its descriptor does not say how it was tiled")
    return nchw


def _nonzero_bytes(array: AnyArray) -> int:
    return int(np.count_nonzero(array.view(np.uint8)))


def _without_ones(shape: Sequence[int]) -> list[int]:
    return [length for length in shape if length != 1]


def _misfit(stored: AnyArray, desc: TensorDescriptor, shape: list[int]) -> FormatError:
    found = f"{format_of(desc)} {list(stored.shape)}".strip()
    return FormatError(f"cannot tell how {found} was made from the shape {short_repr(shape)}")
