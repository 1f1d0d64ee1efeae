"""Typed views: reading, writing, making, and when a default may be given."""

import copy
import csv
import json
import pickle
import struct
from collections import defaultdict

import numpy as np
import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

import geattr
from geattr import DataType, KindError, MissingError, OpDef, RangeError, domi, ops
from geattr.runtime.ops import may_have_lost_attributes
from support import parse, printed, run_python


def conv(text=""):
    return parse(OpDef, f'name: "c" type: "Conv2D" {text}')


def attr(key, value):
    return f'attr {{ key: "{key}" value {{ {value} }} }}'


def test_a_view_is_live_both_ways():
    op = conv(attr("groups", "i: 2"))
    view = ops.Conv2D.of(op)
    assert view.op is op
    assert view.groups == 2
    view.strides = (1, 2, 2, 1)
    assert op.attr["strides"].list.i == [1, 2, 2, 1]
    op.CopyFrom(conv(attr("groups", "i: 0")))
    assert view.groups == 0
    del view.groups
    assert "groups" not in op.attr


@pytest.mark.parametrize(("stored", "text"), [("NCHW", "NCHW"), ("", ""), (r"\377", "\udcff")])
def test_text_is_read_as_by_its_accessor(stored, text):
    assert ops.Conv2D.of(conv(attr("data_format", f's: "{stored}"'))).data_format == text


def test_a_default_is_read_without_being_stored_or_shared():
    op = conv()
    view = ops.Conv2D.of(op)
    view.dilations.append(7)
    assert (view.dilations, view.groups, view.data_format) == ([1, 1, 1, 1], 1, "NHWC")
    assert not op.attr


def test_a_float_default_equals_the_stored_one():
    [as_float32] = struct.unpack("f", struct.pack("f", 1e-6))
    assert ops.AddRmsNorm.of(OpDef(type="AddRmsNorm")).epsilon == as_float32
    assert ops.AddRmsNorm().epsilon == as_float32


def test_a_missing_required_attribute_raises_with_the_near_name():
    view = ops.Conv2D.of(conv(attr("stride", "list { i: 1 }")))
    with pytest.raises(MissingError, match=r"op 'c', attribute 'strides': .*no default.*'stride'"):
        _ = view.strides


@pytest.mark.parametrize(
    "mark",
    [
        attr("_datadump_original_op_names", 'list { s: "c" s: "relu" }'),
        attr("imply_type", "i: 1"),
        attr("_fe_imply_type", "i: 6"),
        attr("tvm_magic", 's: "x"'),
        attr("original_op_names", 'list { s: "c" }'),
        attr("inferred_format", "i: 0"),
        "output_i: 0",
        "input_i: 0",
    ],
)
def test_a_fused_or_compiled_op_has_no_defaults(mark):
    view = ops.Conv2D.of(conv(mark + " " + attr("offset_x", "i: 3")))
    assert view.offset_x == 3
    with pytest.raises(MissingError, match=r"'groups': not found, .* fused or compiled"):
        _ = view.groups


def test_an_op_that_was_only_renamed_keeps_its_defaults():
    op = conv(attr("_datadump_original_op_names", 'list { s: "old" }'))
    assert ops.Conv2D.of(op).groups == 1


def test_real_fused_convolutions_do_not_claim_one_group(corpus):
    convs = list(geattr.load(corpus / "atc_1.75_vanillacnn.om").ops_of(ops.Conv2D))
    assert len(convs) == 4
    for view in convs:
        assert may_have_lost_attributes(view.op)
        with pytest.raises(MissingError, match="fused or compiled"):
            _ = view.groups


def test_defaults_that_would_be_false_on_any_op():
    with pytest.raises(MissingError, match="by its place"):
        _ = ops.Data.of(OpDef(type="Data")).index
    with pytest.raises(MissingError, match="no default"):
        _ = ops.Const.of(OpDef(type="Const")).value


def test_only_the_type_is_checked_and_it_stays_checked():
    with pytest.raises(KindError, match="op 'c': expected the type Relu, found Conv2D"):
        ops.Relu.of(conv())
    for other in (domi.OpDef(type="Conv2D"), "c", None):
        with pytest.raises(KindError, match="expected an OpDef"):
            ops.Conv2D.of(other)
    view = ops.Conv2D.of(conv(attr("groups", 's: "2"')))
    with pytest.raises(KindError, match="'groups': expected int, found str"):
        _ = view.groups
    view.op.type = "Relu"
    with pytest.raises(KindError, match="found Relu"):
        _ = view.offset_x


def test_an_op_of_another_pool():
    pool = descriptor_pool.DescriptorPool()
    pool.Add(descriptor_pb2.FileDescriptorProto.FromString(OpDef.DESCRIPTOR.file.serialized_pb))
    descriptor = pool.FindMessageTypeByName("ge.proto.OpDef")
    make = getattr(message_factory, "GetMessageClass", None)
    op = (make or message_factory.MessageFactory(pool).GetPrototype)(descriptor)(type="Conv2D")
    ops.Conv2D.of(op).pads = [1, 2]
    assert (op.attr["pads"].list.i, ops.Conv2D.of(op).groups) == ([1, 2], 1)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("strides", "1,1", KindError),
        ("strides", [1, 2.5], KindError),
        ("groups", True, KindError),
        ("groups", 2**63, RangeError),
        ("stride", [1], AttributeError),
    ],
)
def test_a_refused_write_changes_nothing(name, value, error):
    op = conv(attr("strides", "list { i: 9 }"))
    before = printed(op)
    with pytest.raises(error):
        setattr(ops.Conv2D.of(op), name, value)
    assert printed(op) == before


def test_a_new_op_has_every_default_written_out():
    view = ops.Conv2D(strides=np.array([1, 2, 2, 1]), pads=[], dilations=[2, 2], groups=4)
    expected = [
        attr("strides", "list { i: [1, 2, 2, 1] val_type: VT_LIST_INT }"),
        attr("pads", "list { val_type: VT_LIST_INT }"),
        attr("dilations", "list { i: [2, 2] val_type: VT_LIST_INT }"),
        attr("groups", "i: 4"),
        attr("data_format", 's: "NHWC"'),
        attr("offset_x", "i: 0"),
    ]
    assert printed(view.op) == printed(parse(OpDef, 'type: "Conv2D" ' + " ".join(expected)))
    assert ops.Conv2D(strides=[1], pads=[0]).groups == 1


def test_bad_arguments():
    with pytest.raises(KindError, match="no attribute 'stride'; did you mean 'strides'"):
        ops.Conv2D(stride=[1], pads=[0])
    with pytest.raises(KindError, match=r"needs a value for strides, pads$"):
        ops.Conv2D(groups=2)


def test_an_int_that_means_a_data_type():
    cast = ops.Cast(dst_type=DataType.FLOAT)
    assert cast.op.attr["dst_type"].WhichOneof("value") == "i"
    assert cast.dst_type is DataType.FLOAT
    with pytest.raises(KindError, match="'dst_type': expected data type, found int 1"):
        cast.dst_type = 1
    assert ops.Shape.of(OpDef(type="Shape")).dtype is DataType.INT32
    memset = ops.MemSet(sizes=[4], dtypes=[DataType.INT64])
    assert memset.op.attr["dtypes"].list.i == [9]
    assert memset.dtypes[0] is DataType.INT64


def test_awkward_names():
    assert ops.Uniform(from_=2.0).op.attr["from"].f == 2.0
    assert ops.Exponential(lambda_=3.0).lambda_ == 3.0
    bitcast = ops.Bitcast(type=DataType.INT8)
    assert (bitcast.type, bitcast.op.type) == (DataType.INT8, "Bitcast")
    with pytest.raises(AttributeError, match="did you mean 'Conv2D'"):
        _ = ops.Conv2d


def test_the_docstring_lists_ports_and_defaults():
    assert "Inputs: x, filter, bias (optional), offset_w (optional)." in ops.Conv2D.__doc__
    assert "dilations=[1, 1, 1, 1], groups=1, data_format='NHWC'" in ops.Conv2D.__doc__
    assert "Conv2D" in dir(ops)


def test_a_view_can_be_copied_and_pickled():
    view = ops.Conv2D(strides=[1], pads=[0])
    for twin in (pickle.loads(pickle.dumps(view)), copy.deepcopy(view)):
        twin.groups = 5
        assert (type(twin), twin.strides, view.groups) == (ops.Conv2D, [1], 1)


def test_one_class_is_made_at_a_time():
    program = """
import sys, geattr
assert "geattr._generated.ops" not in sys.modules
from geattr import ops
print([each.__name__ for each in ops.Relu.__base__.__subclasses__()])
"""
    assert run_python("-c", program).stdout == "['Relu']\n"


def test_every_view_agrees_with_the_fact_sheet(shared):
    with (shared / "facts" / "op_attrs.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    by_op = defaultdict(list)
    for row in rows:
        by_op[row["op"]] += [row] if row["attribute"] else []
    assert sorted(by_op) == sorted(set(ops.__all__) - {"PROTOTYPES"})
    for op_type, declared in by_op.items():
        view = getattr(ops, op_type).of(OpDef(type=op_type))
        attributes = view.prototype.attributes
        assert [(a.name, a.required) for a in attributes.values()] == [
            (row["attribute"], row["required"] == "true") for row in declared
        ]
        for row in declared:
            key, default = row["attribute"], json.loads(row["default"] or "null")
            if default is None or (op_type, key) == ("Data", "index"):
                continue
            value = getattr(view, key + "_" * (key in ("from", "lambda")))
            if row["type"] == "Type":
                assert f"DT_{value.name}" == default
            else:
                assert value == (pytest.approx(default) if "Float" in row["type"] else default)
