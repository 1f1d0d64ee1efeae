"""Stored layouts, and undoing them. The loops here place one element at a time."""

import math

import numpy as np
import pytest

import geattr
from geattr import FormatError, OpDef
from geattr.tensors import from_array, to_array


def up(length, tile):
    return math.ceil(length / tile)


def numbered(*shape, dtype=np.int16):
    return (np.arange(math.prod(shape)) % 30011 + 1).astype(dtype).reshape(shape)


def as_nc1hwc0(nchw, c0):
    n, c, h, w = nchw.shape
    tiled = np.zeros((n, up(c, c0), h, w, c0), nchw.dtype)
    for (i, j, y, x), value in np.ndenumerate(nchw):
        tiled[i, j // c0, y, x, j % c0] = value
    return tiled


def as_fractal_nz(matrices, c0):
    *batch, rows, columns = matrices.shape
    tiled = np.zeros((*batch, up(columns, c0), up(rows, 16), 16, c0), matrices.dtype)
    for (*index, i, j), value in np.ndenumerate(matrices):
        tiled[(*index, j // c0, i // 16, i % 16, j % c0)] = value
    return tiled


def as_fractal_z(nchw, c0, groups=1):
    total, c, h, w = nchw.shape
    n = total // groups
    e = min(groups, math.lcm(math.lcm(c, c0) // c, math.lcm(n, 16) // n))
    c1 = up(e * c, c0)
    tiled = np.zeros((up(groups, e) * c1 * h * w, up(e * n, 16), 16, c0), nchw.dtype)
    for (i, j, y, x), value in np.ndenumerate(nchw):
        block, place = divmod(i // n, e)
        row, column = place * n + i % n, place * c + j
        tiled[((block * c1 + column // c0) * h + y) * w + x, row // 16, row % 16, column % c0] = (
            value
        )
    return tiled


def tensor(stored, layout, origin_shape=None, origin_format=None, *, shape=None):
    made = from_array(stored)
    geattr.set_format(made.desc, layout)
    if origin_shape is not None:
        geattr.AttrHolder(made.desc)["origin_shape"] = list(origin_shape)
    if origin_format:
        geattr.AttrHolder(made.desc)["origin_format"] = origin_format
    if shape:
        made.desc.shape.dim[:] = shape
    return made


def assert_original(made, expected, **options):
    array = to_array(made, original=True, **options)
    assert (array.shape, array.dtype, array.flags.writeable) == (
        expected.shape,
        expected.dtype,
        False,
    )
    assert array.tolist() == expected.tolist()


def in_order(nchw, axes):
    return np.einsum(f"NCHW->{axes}", nchw)


@pytest.mark.parametrize("axes", ["NCHW", "NHWC", "HWCN", "CHWN"])
@pytest.mark.parametrize(("dtype", "c0"), [(np.int16, 16), (np.int8, 32), (np.float32, 8)])
@pytest.mark.parametrize(("layout", "tile"), [("NC1HWC0", as_nc1hwc0), ("FRACTAL_Z", as_fractal_z)])
def test_images_and_filters(layout, tile, dtype, c0, axes):
    nchw = numbered(18, 35, 2, 3, dtype=dtype)
    origin = in_order(nchw, axes)
    assert_original(tensor(tile(nchw, c0), layout, origin.shape, axes), origin)


@pytest.mark.parametrize(
    ("n", "c", "groups", "c0"),
    [(2, 1, 2, 16), (40, 1, 40, 16), (24, 4, 6, 16), (15, 3, 5, 32), (32, 16, 2, 16), (48, 8, 3, 16), (12, 16, 3, 16)],
)  # fmt: skip
def test_groups(n, c, groups, c0):
    nchw = numbered(n, c, 2, 3)
    origin = in_order(nchw, "HWCN")
    made = tensor(as_fractal_z(nchw, c0, groups), f"FRACTAL_Z:{groups}", origin.shape, "HWCN")
    assert_original(made, origin)


def test_groups_lie_on_the_diagonal():
    stored = np.zeros((1, 1, 16, 16), np.float16)
    stored[0, 0, 0, 0], stored[0, 0, 1, 1] = 19, 88
    assert to_array(
        tensor(stored, "FRACTAL_Z:2", [1, 1, 1, 2], "HWCN"), original=True
    ).tolist() == [[[[19, 88]]]]
    with pytest.raises(FormatError, match="has values where FRACTAL_Z with groups=1 has padding"):
        to_array(tensor(stored, "FRACTAL_Z", [1, 1, 1, 2], "HWCN"), original=True)


@pytest.mark.parametrize("shape", [(17, 35), (2, 3, 5, 40), (16, 32), (33,), (0, 3)])
@pytest.mark.parametrize("c0", [16, 32])
def test_matrices(shape, c0):
    origin = numbered(*shape)
    assert_original(
        tensor(as_fractal_nz(np.atleast_2d(origin), c0), "FRACTAL_NZ", shape, "ND"), origin
    )


def test_origins_of_fewer_than_four_dimensions():
    bias, matrix = numbered(20), numbered(17, 4)
    for axes in ("NCHW", "NHWC"):
        assert_original(
            tensor(as_nc1hwc0(bias.reshape(1, 20, 1, 1), 16), "NC1HWC0", [20], axes), bias
        )
    stored = as_fractal_z(matrix.T.reshape(4, 17, 1, 1), 16)
    assert_original(tensor(stored, "FRACTAL_Z", [17, 4], "ND"), matrix)
    assert_original(tensor(stored, "FRACTAL_Z", [4, 17], "NCHW"), matrix.T)


def test_untiled_layouts():
    nchw = numbered(2, 3, 4, 5)
    assert_original(tensor(nchw, "NCHW", [4, 5, 3, 2], "HWCN"), in_order(nchw, "HWCN"))
    assert_original(tensor(nchw, "NCHW", [2, 3, 4, 5], "NHWC"), nchw)  # It was only relabelled.
    assert_original(tensor(nchw, "ND"), nchw)
    unset = tensor(nchw, "ND")
    unset.desc.attr["origin_shape"].list.SetInParent()
    assert_original(unset, nchw)
    assert_original(tensor(numbered(1, 3, 1, 1), "NCHW", [3], "NCHW"), numbered(3))


TILE = np.zeros((1, 1, 16, 16), np.int16)


@pytest.mark.parametrize(
    ("made", "message"),
    [
        (tensor(TILE, "FRACTAL_Z_C04", [16, 3, 1, 1], "NCHW"), "cannot undo the layout FRACTAL_Z_C04"),
        (tensor(TILE, "FRACTAL_ZZ", [16, 16], "ND"), "cannot undo the layout FRACTAL_ZZ"),
        (tensor(TILE, "FRACTAL_NZ"), "no origin shape"),
        (tensor(TILE, "FRACTAL_NZ", [17, 16], "ND"), r"FRACTAL_NZ \[1, 1, 16, 16\] was made from the shape \[17, 16\]"),
        (tensor(TILE, "FRACTAL_NZ", [-1, 16], "ND"), "cannot tell"),
        (tensor(TILE, "FRACTAL_Z", [2, 2, 1, 1], "ND"), "into ND"),
        (tensor(TILE, "FRACTAL_Z", [2, 2, 3, 1], "NCHW"), "cannot tell"),
        (tensor(TILE, "FRACTAL_Z", [5], "NCHW"), "cannot tell"),  # It could be N or C.
        (tensor(TILE, "FRACTAL_Z:3", [4, 1, 1, 1], "NCHW"), "cannot tell"),
        (tensor(numbered(2, 3), "ND", [3, 2], "ND"), "cannot tell"),
    ],
)  # fmt: skip
def test_what_cannot_be_undone_is_refused(made, message):
    assert to_array(made).shape == tuple(made.desc.shape.dim)
    with pytest.raises(FormatError, match=message):
        to_array(made, original=True)


@pytest.mark.parametrize(
    ("layout", "shape", "dtype", "stored"),
    [
        ("NC1HWC0", [1, 136, 1, 1], np.int16, (1, 9, 1, 1, 16)),
        ("NC1HWC0", [1, 32, 16, 16], np.int16, (1, 2, 16, 16, 16)),
        ("NC1HWC0", [1, 40, 1, 1], np.int8, (1, 2, 1, 1, 32)),
        ("FRACTAL_Z", [64, 64, 2, 2], np.int16, (16, 4, 16, 16)),
        ("FRACTAL_Z", [16, 3, 16, 16], np.int16, (256, 1, 16, 16)),
        ("FRACTAL_Z:32", [32, 1, 3, 3], np.int16, (18, 1, 16, 16)),
        ("FRACTAL_Z_C04", [16, 3, 5, 5], np.int16, (7, 1, 16, 16)),
        ("FRACTAL_Z_C04", [64, 3, 7, 7], np.int8, (7, 4, 16, 32)),
        ("FRACTAL_NZ", [1568, 20], np.int16, (2, 98, 16, 16)),
        ("FRACTAL_NZ", [16, 20], np.int16, (2, 1, 16, 16)),
    ],
)
def test_tiled_data_under_an_untiled_shape(layout, shape, dtype, stored):
    made = tensor(np.zeros(stored, dtype), layout, shape=shape)
    assert to_array(made).shape == to_array(made, made.data + bytes(32)).shape == stored
    with pytest.raises(FormatError, match="expected"):
        to_array(made, made.data + bytes(2))


def test_tiles_of_another_height_keep_their_shape():
    made = tensor(numbered(1, 2, 32, 16), "FRACTAL_NZ", [64, 16], "ND")
    assert to_array(made).shape == (1, 2, 32, 16)


def test_the_formats_number_can_give_c0():
    made = tensor(np.zeros((1, 2, 1, 1, 8), np.float32), "NC1HWC0", shape=[1, 9, 1, 1])
    made.desc.attr["format_for_int"].i |= 4 << 24
    assert to_array(made).shape == (1, 2, 1, 1, 8)


@pytest.mark.parametrize("channels", [3, 32])  # With 32, a plain [N, K] has the very same size.
def test_an_early_fully_connected_weight_is_tiled_like_its_ops_input(channels):
    weight = numbered(20, channels, 2, 3)
    stored, shape = as_fractal_z(weight, 16), [20, channels * 6, 1, 1]
    made = tensor(stored, "FRACTAL_Z", shape=shape)
    dense = OpDef(type="FullConnection", input_desc=[{"shape": {"dim": [1, channels, 2, 3]}}])
    assert to_array(made, consumers=[dense]).shape == stored.shape
    assert_original(made, weight.reshape(shape), consumers=iter([dense]))


@pytest.mark.parametrize(
    ("shape", "consumers"),
    [([32, 144, 1, 1], []), ([32, 16, 3, 3], [OpDef(attr={"group": geattr.AttrDef(i=2)})])],
)
def test_an_early_weight_that_could_be_tiled_in_several_ways_is_not_guessed(shape, consumers):
    made = tensor(numbered(9, 2, 16, 16), "FRACTAL_Z", shape=shape)
    with pytest.raises(FormatError, match="no op that reads it says how"):
        to_array(made, original=True, consumers=consumers)
    assert to_array(made, original=True, consumers=[OpDef(type="Convolution")]).shape == (*shape,)


def test_a_byte_for_each_float_needs_a_quantised_consumer():
    made = geattr.TensorDef(desc={"dtype": 1, "shape": {"dim": [2]}}, data=b"\x81\x7f")
    consumer = OpDef(attr={"QuantizeInfo": geattr.AttrDef()})
    assert_original(made, np.array([-127, 127], np.int8), consumers=[consumer])
    with pytest.raises(FormatError, match=r"expected 8 bytes .* found 2; it may be quantised"):
        to_array(made, consumers=[OpDef()])
    geattr.set_data_type(made.desc, geattr.DataType.INT32)
    with pytest.raises(FormatError, match=r"found 2$"):
        to_array(made, consumers=[consumer])


def test_a_real_mobile_model_gives_its_stored_integers(shared):
    file = geattr.load(shared / "samples" / "hiai_resnet20_weight_quant8.om")
    weight = file.const_array("conv2d/kernel_fold_bn")
    assert (weight.dtype, weight.shape) == (np.int8, (16, 3, 3, 3))
    # Each output channel has a scale of its own, which takes its largest weight to 127.
    assert abs(weight).max(axis=(1, 2, 3)).tolist() == [127] * 16


@pytest.mark.parametrize(
    ("path", "name", "axes", "tile", "shape"),
    [
        ("corpus/atc_1.75_vanillacnn.om", "dynamic_const_23742_29", "NCHW", as_fractal_z, (16, 3, 5, 5)),
        ("corpus/cann5.0.4_310_tf_vae.om", "dynamic_const_5478_33", "HWCN", as_fractal_z, (5, 5, 16, 32)),
        ("corpus/cann5.0.4_310_tf_vae.om", "dynamic_const_5478_32", None, as_fractal_nz, (1568, 20)),
        ("corpus/hilens_landmark68.om", "Conv1_const_1", "NCHW", as_fractal_z, (16, 1, 5, 5)),
        ("corpus/hilens_landmark68.om", "Dense2_const_2", "NCHW", as_nc1hwc0, (1, 136, 1, 1)),
    ],
)  # fmt: skip
def test_real_weights_tile_back_to_the_stored_ones(shared, path, name, axes, tile, shape):
    file = geattr.load(shared / path)
    original = file.const_array(name, original=True)
    assert original.shape == shape
    nchw = np.einsum(f"{axes}->NCHW", original) if axes else original
    assert tile(nchw, 16).tolist() == file.const_array(name).tolist()


def test_a_real_early_fully_connected_weight(corpus):
    file = geattr.load(corpus / "hilens_landmark68.om")
    original = file.const_array("Dense1_const_1", original=True)
    assert original.shape == (100, 576, 1, 1)
    retiled = as_fractal_z(original.reshape(100, 64, 3, 3), 16)
    assert retiled.tobytes() == bytes(file.const_data("Dense1_const_1"))
