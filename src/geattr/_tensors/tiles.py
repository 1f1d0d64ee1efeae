"""The shapes that GE's tiled layouts give to a tensor.

The device multiplies tiles of 16 rows by C0 columns, so each layout pads some axes with zeros and
splits them into tiles. N, C, H and W are the axes of a batch of images or of a convolution's
weights; in weights, N counts the output channels and C the input channels of one group.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

TILE_ROWS = 16


class Nchw(NamedTuple):
    """The four dimensions that a tiled layout is made from."""

    n: int = 1
    c: int = 1
    h: int = 1
    w: int = 1


def count_tiles(length: int, tile_length: int) -> int:
    """Return how many tiles it takes to cover an axis."""
    return -(-length // tile_length)


def nc1hwc0_shape(dims: Nchw, c0: int) -> list[int]:
    """Return the shape of NC1HWC0, in which the channels are split into runs of C0."""
    return [dims.n, count_tiles(dims.c, c0), dims.h, dims.w, c0]


def fractal_nz_shape(shape: Sequence[int], c0: int) -> list[int]:
    """Return the shape of FRACTAL_NZ, in which each matrix is stored by columns of tiles."""
    *batch, rows, columns = as_matrices(shape)
    return [*batch, count_tiles(columns, c0), count_tiles(rows, TILE_ROWS), TILE_ROWS, c0]


def as_matrices(shape: Sequence[int]) -> list[int]:
    """Return a shape of at least two dimensions: a vector is one row."""
    return [1] * (2 - len(shape)) + list(shape)


def fractal_z_shape(dims: Nchw, c0: int, groups: int = 1) -> list[int]:
    """Return the shape of FRACTAL_Z, the layout of a convolution's weights."""
    merged = groups_per_block(dims, c0, groups)
    rows = count_tiles(groups, merged) * count_tiles(merged * dims.c, c0) * dims.h * dims.w
    return [rows, count_tiles(merged * (dims.n // groups), TILE_ROWS), TILE_ROWS, c0]


def groups_per_block(dims: Nchw, c0: int, groups: int) -> int:
    """Return how many groups FRACTAL_Z lays along one block's diagonal, so as to fill its tiles."""
    to_fill_columns = c0 // math.gcd(dims.c, c0)
    to_fill_rows = TILE_ROWS // math.gcd(dims.n // groups, TILE_ROWS)
    return min(groups, math.lcm(to_fill_columns, to_fill_rows))


def fractal_z_c04_shape(dims: Nchw, c0: int) -> list[int]:
    """Return the shape of FRACTAL_Z_C04, in which H, W and four channels share one axis."""
    return [count_tiles(dims.h * dims.w * 4, c0), count_tiles(dims.n, TILE_ROWS), TILE_ROWS, c0]
