"""Descriptors, and tensors as arrays."""

import re
import struct

import ml_dtypes
import numpy as np
import pytest

import geattr
from geattr import DataType, FormatError, KindError, TensorDef, TensorDescriptor
from geattr.tensors import from_array, numpy_dtype, to_array
from support import parse


def test_types_match_the_fact_sheet(shared):
    sheet = (shared / "facts" / "formats.md").read_text(encoding="utf-8").replace("**", "")
    rows = re.findall(r"(?m)^\| ([A-Z]\w+) \| (\d+) \| (\d+) \| ?(\w*) \| (.+) \|$", sheet)
    rows = [row for row in rows if row[0] in DataType.__members__]
    assert len(rows) == len(DataType) == 42
    for name, ge_number, proto_number, bits, equivalent in rows:
        data_type, desc = DataType[name], TensorDescriptor()
        geattr.set_data_type(desc, data_type)
        assert (data_type, desc.dtype) == (int(ge_number), int(proto_number))
        assert geattr.data_type_of(desc) is data_type
        assert data_type.bits == (int(bits) if bits.isdigit() else None)
        if equivalent == "none":
            with pytest.raises(KindError, match="no equivalent"):
                numpy_dtype(data_type)
        elif name != "STRING":
            dtype = equivalent.removeprefix("ml ").removeprefix("stored as ").split()[0]
            array = np.array([[1, 1, 1]], dtype)
            tensor = from_array(array, data_type)
            assert len(tensor.data) == -(-3 * int(bits) // 8)
            assert (to_array(tensor).dtype, to_array(tensor).tobytes()) == (dtype, array.tobytes())


@pytest.mark.parametrize(
    ("array", "dtype", "data"),
    [
        (np.array([1, -2], ">i2"), "DT_INT16", "0100 feff"),
        (np.array([[1, 2], [3, 4]], np.uint8).T, "DT_UINT8", "01 03 02 04"),
        (np.float32(1), "DT_FLOAT", "0000803f"),
        (np.zeros((0, 3), bool), "DT_BOOL", ""),
        (np.array([1], ml_dtypes.bfloat16), "DT_BF16", "803f"),
        (np.array([1], ml_dtypes.float8_e4m3fn), "DT_FLOAT8_E4M3FN", "38"),
        (np.array([1, -2, 7], ml_dtypes.int4), "DT_INT4", "e1 07"),
    ],
)
def test_arrays_have_ges_bytes(array, dtype, data):
    tensor = from_array(array)
    assert tensor.desc.dtype == parse(TensorDescriptor, f"dtype: {dtype}").dtype
    assert (tensor.desc.shape.dim[:], tensor.data) == (list(array.shape), bytes.fromhex(data))
    assert to_array(tensor).tolist() == array.tolist()


def test_strings_in_both_layouts():
    current = struct.pack("<4q", 32, 2, 35, 0) + b"ab\0\0"
    assert from_array(["ab", ""]).data == current
    for data in (current, b"\xee" * 16 + b"ab\0\0"):
        tensor = TensorDef(desc={"dtype": 13, "shape": {"dim": [2]}}, data=data)
        assert to_array(tensor).tolist() == [b"ab", b""]
    assert to_array(from_array([b"ends with NUL\0"])).tolist() == [b"ends with NUL\0"]


@pytest.mark.parametrize(("dtype", "dims"), [(1, [3]), (1, [-1]), (1, [2**62] * 9), (13, [2**40])])
def test_data_that_does_not_fit_is_refused(dtype, dims):
    with pytest.raises(FormatError):
        to_array(TensorDef(desc={"dtype": dtype, "shape": {"dim": dims}}, data=bytes(8)))


def test_from_array_never_casts():
    with pytest.raises(KindError, match="expected an array of int8"):
        from_array(np.ones(1), DataType.QINT8)


def descriptor(fields="", **attrs):
    desc = parse(TensorDescriptor, fields)
    geattr.AttrHolder(desc).update(attrs)
    return desc


@pytest.mark.parametrize(
    ("read", "desc", "expected"),
    [
        (geattr.data_type_of, descriptor(), DataType.UNDEFINED),
        (geattr.data_type_of, descriptor("dtype: 50"), DataType(51)),
        (geattr.data_type_of, descriptor("dtype: DT_INT8", __tensor_desc_data_type__=13), DataType.DUAL),
        (geattr.data_type_of, descriptor("dtype: DT_INT8", __tensor_desc_data_type__=2), DataType.UNDEFINED),
        (geattr.origin_data_type_of, descriptor(origin_data_type="DT_BFLOAT16"), DataType.BF16),
        (geattr.origin_data_type_of, descriptor(origin_data_type="DT_FLOAT32"), DataType.FLOAT),
        (geattr.origin_data_type_of, descriptor(origin_data_type="RESERVED"), DataType.UNDEFINED),
        (geattr.format_of, descriptor("layout: 'NHWC'"), "NHWC"),
        (geattr.format_of, descriptor("layout: 'NHWC'", format_for_int=29), "FRACTAL_NZ"),
        (geattr.format_of, descriptor(format_for_int=5 << 24 | 32 << 8 | 4), "FRACTAL_Z:32"),
        (geattr.format_of, descriptor(format_for_int=40), "RESERVED"),
        (geattr.origin_format_of, descriptor(origin_format="ND", origin_format_for_int=0), "NCHW"),
        (geattr.origin_format_of, descriptor(), None),
        (geattr.origin_format_of, descriptor(origin_format=1), None),
        (geattr.format_of, descriptor("layout: 'ND'", format_for_int="NCHW"), "ND"),
        (geattr.shape_of, descriptor("shape { dim: -2 }"), [-2]),
        (geattr.origin_shape_of, descriptor(), None),
        (geattr.origin_shape_of, descriptor(origin_shape_initialized=True), []),
        (geattr.origin_shape_of, descriptor(origin_shape=[1], origin_shape_initialized=False), None),
        (geattr.origin_shape_of, descriptor("attr { key: 'origin_shape' value { list { i: 3 } } }"), [3]),
    ],
)  # fmt: skip
def test_what_a_descriptor_means(read, desc, expected):
    assert read(desc) == expected
