"""Descriptors, and tensors as arrays."""

import re
import struct

import ml_dtypes
import numpy as np
import pytest

import geattr
from geattr import DataType, FormatError, KindError, RangeError, TensorDef, TensorDescriptor, tile
from geattr._tensors import elements_of
from geattr.tensors import from_array, numpy_dtype, to_array
from support import parse, printed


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
        is_too_new = name in ("UINT1", "COMPLEX32") and not hasattr(ml_dtypes, name.lower())
        if equivalent == "none" or is_too_new:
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


MASKED = np.ma.array([1, 2], mask=[False, True])


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        (MASKED, RangeError, "masked"),
        ([[MASKED], [MASKED]], RangeError, "masked"),
        ([1.0, np.ma.masked], RangeError, "masked"),
        ([2**53 + 1, 0.5], RangeError, "9007199254740993 would be rounded"),
        ([2**63 + 1, -1], RangeError, "would be rounded"),
        ([2**64], KindError, "found int"),
        (["a", 1], KindError, "found int"),
        (["\ud800"], RangeError, "UTF-8"),
        ([[1], [2, 3]], KindError, "expected"),
        (np.zeros(1, "datetime64[s]"), KindError, "GE has no equivalent"),
    ],
)
@pytest.mark.filterwarnings("ignore:Creating an ndarray from ragged")
def test_from_array_refuses_what_a_tensor_would_lose(given, error, message):
    with pytest.raises(error, match=message):
        from_array(given)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (np.ma.array([1, 2], mask=False), [1, 2]),
        ([2**53, 1e300], [2.0**53, 1e300]),
        (np.array([["é"], ["b"]]), [["é".encode()], [b"b"]]),
        (np.array([[1, 2], [3, -4]], ml_dtypes.int4).T, [[1, 3], [2, -4]]),
    ],
)
def test_from_array_accepts_what_loses_nothing(given, expected):
    assert to_array(from_array(given)).tolist() == expected


def test_tensors_share_nothing_and_arrays_are_read_only():
    first, second = from_array(np.ones(2, np.int16)), from_array(np.ones(3, np.int16))
    geattr.set_format(first.desc, "NCHW")
    assert (geattr.format_of(second.desc), second.desc.shape.dim[:]) == ("ND", [3])
    array = to_array(second, memoryview(np.array([4, 5, 6], np.int16)))
    assert (array.tolist(), array.flags.writeable) == ([4, 5, 6], False)


@pytest.mark.parametrize("other", [tile.DataType.FP32, 0, "FLOAT"])
def test_only_a_data_type_is_one(other):
    desc = descriptor("dtype: DT_INT8")
    from_array(np.ones(1, np.float32), DataType.FLOAT)
    for call in (
        lambda: geattr.set_data_type(desc, other),
        lambda: from_array(np.ones(1, np.float32), other),
        lambda: numpy_dtype(other),
    ):
        with pytest.raises(KindError, match="DataType, found"):
            call()
    assert geattr.data_type_of(desc) is DataType.INT8


@pytest.mark.parametrize(
    ("data_type", "data", "expected"),
    [
        (DataType.FLOAT, "95bfd633", [1e-7]),
        (DataType.FLOAT16, "003c 00c1", [1.0, -2.5]),
        (DataType.BF16, "803f 20c0", [1.0, -2.5]),
        (DataType.DOUBLE, "000000a09999b93f", [0.10000000149011612]),
        (DataType.BOOL, "01 00", [True, False]),
        (DataType.QINT8, "ff", [-1]),
        (DataType.INT16, "feff", [-2]),
        (DataType.INT32, "feffffff", [-2]),
        (DataType.INT64, "feffffffffffffff", [-2]),
        (DataType.UINT8, "ff", [255]),
        (DataType.UINT16, "ffff", [2**16 - 1]),
        (DataType.UINT32, "ffffffff", [2**32 - 1]),
        (DataType.UINT64, "ffffffffffffffff", [2**64 - 1]),
        (DataType.COMPLEX64, "0000803f 000000c0", [[1.0, -2.0]]),
        (DataType.INT4, "e1 07", [1, -2, 7]),
        (DataType.FLOAT8_E4M3FN, "38", [1.0]),
        (DataType.STRING, "1000000000000000 0200000000000000 c3a900", ["é"]),
    ],
)
def test_elements_as_python_numbers(data_type, data, expected):
    elements = elements_of(bytes.fromhex(data), data_type, len(expected))
    assert repr(elements) == repr(expected)
    assert elements_of(bytes.fromhex(data), data_type, len(expected), limit=1) == expected[:1]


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
        (geattr.format_of, descriptor(format_for_int=52), "FRACTAL_NZ_C0_2"),
        (geattr.format_of, descriptor(format_for_int=53), "FRACTAL_NZ_C0_4"),
        (geattr.format_of, descriptor(format_for_int=54), "FRACTAL_NZ_C0_8"),
        (geattr.format_of, descriptor(format_for_int=55), "UNKNOWN_55"),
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


@pytest.mark.parametrize(
    "desc",
    [
        descriptor(),
        descriptor("layout: 'FROM_A_NEWER_GE'"),
        descriptor("layout: 'FROM_A_NEWER_GE'", format_for_int=60),
        descriptor("layout: 'FRACTAL_NZ_C0_2'", format_for_int=52),
        descriptor("layout: 'FRACTAL_Z:32'", format_for_int=5 << 24 | 32 << 8 | 4),
    ],
)
def test_setting_the_format_that_is_there_changes_nothing(desc):
    before = printed(desc)
    geattr.set_format(desc, geattr.format_of(desc))
    assert printed(desc) == before


@pytest.mark.parametrize(
    ("name", "layout", "number"),
    [
        ("FRACTAL_NZ_C0_8", "FRACTAL_NZ_C0_8", 54),
        ("FRACTAL_Z:2", "FRACTAL_Z:2", 0x204),
        ("FRACTAL_Z:0", "FRACTAL_Z", 4),
        ("UNKNOWN_60", "RESERVED", 60),
    ],
)
def test_set_format_writes_what_ge_would(name, layout, number):
    desc = descriptor("layout: 'ND'")
    geattr.set_format(desc, name)
    assert (desc.layout, desc.attr["format_for_int"].i) == (layout, number)


@pytest.mark.parametrize("name", ["nchw", "UNKNOWN_4", "UNKNOWN_256", "ND:65536", "ND:", ""])
def test_set_format_refuses_other_names(name):
    desc = descriptor("layout: 'ND'")
    with pytest.raises(RangeError):
        geattr.set_format(desc, name)
    assert desc == descriptor("layout: 'ND'")


@pytest.mark.parametrize(
    ("fields", "attrs", "expected"),
    [
        ("output_desc { shape { dim: 8 } }", {}, False),
        ("output_desc { shape { dim: -3 } }", {}, False),
        ("output_desc { shape { dim: 8 dim: -1 } }", {}, True),
        ("input_desc { shape { dim: -2 } }", {}, True),
        ("output_desc { shape { dim: 8 } }", {"_mbatch_origin_input_dims": [-1]}, True),
        ("output_desc { shape { dim: 8 } }", {"_mbatch_origin_input_dims": [8]}, False),
        ("output_desc { shape { dim: 8 } }", {"_dynamic_aipp_input_dims": [-1]}, True),
    ],
)
def test_dynamic_ops(fields, attrs, expected):
    op = parse(geattr.OpDef, fields)
    geattr.AttrHolder(op).update(attrs)
    assert geattr.is_dynamic(op) is expected
