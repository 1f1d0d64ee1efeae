"""What the runtime promises to the code above it: kinds, foreign schemas, arrays and held values."""

from types import SimpleNamespace

import numpy as np
import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto

import geattr
from geattr import KindError, OpDef, RangeError, runtime
from geattr._generated.ge import SCHEMA, kinds
from support import parse, printed, run_python


@pytest.mark.parametrize(
    ("spelling", "kind"),
    [
        ("LIST_STRING", kinds.LIST_STR),
        ("list_str", kinds.LIST_STR),
        ("List of str", kinds.LIST_STR),
        ("list of list of int", kinds.LIST_LIST_INT),
        ("data type", kinds.DATA_TYPE),
        ("int32", kinds.INT32),
    ],
)
def test_a_kind_is_found_by_each_spelling(spelling, kind):
    assert SCHEMA.kinds.named(spelling) is kind


def test_kinds_describe_themselves():
    facts = [(k.depth, k.element.label, k.holds_messages) for k in (kinds.INT, kinds.LIST_GRAPH, kinds.LIST_LIST_FLOAT)]  # fmt: skip
    assert facts == [(0, "int", False), (1, "graph", True), (2, "float", False)]
    assert runtime.label_for("playlist_item") == "playlist item"
    with pytest.raises(RangeError, match="did you mean 'list_float'"):
        SCHEMA.kinds.named("list_flaot")


def test_a_float_prints_by_its_own_width():
    tenth = 0.10000000149011612
    assert kinds.LIST_LIST_FLOAT.for_printing([[tenth]]) == [[0.1]]
    assert runtime.FloatKind("double", bits=64).for_printing(tenth) == tenth


@pytest.fixture(scope="module")
def older():
    """GE's schema in another pool, from before graphs, data types and lists of lists of floats."""
    file = FileDescriptorProto.FromString(OpDef.DESCRIPTOR.file.serialized_pb)
    [attr] = [message for message in file.message_type if message.name == "AttrDef"]
    for message in (attr, attr.nested_type[0]):
        for index, field in reversed(list(enumerate(message.field))):
            if field.name == "td":
                field.number = 99
            if field.name in ("g", "dt", "list_list_float"):
                del message.field[index]
    return SimpleNamespace(**runtime.load_messages(file.SerializeToString(), __name__))


LACKING = {
    "add_op_attr_graph": geattr.GraphDef(),
    "set_op_attr_list_graph": [geattr.GraphDef()],
    "add_op_attr_data_type": geattr.DataType.INT8,
    "set_op_attr_list_data_type": [geattr.DataType.INT8],
    "add_op_attr_list_list_float": [[0.5]],
}


@pytest.mark.parametrize("writer", LACKING)
@pytest.mark.parametrize("key", ["old", "new"])
def test_a_kind_that_a_foreign_schema_lacks_is_refused_before_any_change(older, writer, key):
    op = parse(older.OpDef, "attr { key: 'old' value { list { i: 7 val_type: VT_LIST_INT } } }")
    before = printed(op)
    with pytest.raises(KindError, match="schema of this message has no field"):
        getattr(geattr, writer)(op, key, LACKING[writer])
    prepare = runtime.container_of(older.OpDef).schema.writer.prepare
    for value in (LACKING[writer], geattr.AttrValue(LACKING[writer]).attr_def):
        with pytest.raises(KindError, match="schema of this message has no field"):
            prepare(value, None)
    assert printed(op) == before


def test_a_field_with_another_number_is_not_the_same_field(older):
    with pytest.raises(KindError, match="has no field for tensor desc"):
        geattr.AttrHolder(older.OpDef())["k"] = geattr.TensorDescriptor()


def test_a_foreign_schema_refuses_an_append_before_any_change(older):
    op = older.OpDef()
    with pytest.raises(KindError, match="schema of this message has no field"):
        geattr.add_op_attr_list_data_type(op, "k", geattr.DataType.INT8)
    assert printed(op) == ""


@pytest.mark.parametrize(
    "values",
    [
        np.arange(200, dtype="u1"),
        np.zeros(200, "i8"),
        np.arange(-70_000, 70_000, dtype="i4")[::-2],
        np.array([-(2**63), 2**63 - 1, 127, 128] * 50),
        np.array([2**63 - 1, 2**14] * 100, "u8"),
        np.arange(300, dtype=">i2"),
    ],
    ids=lambda values: str(values.dtype),
)
def test_a_long_array_of_ints_is_stored_as_its_list_is(values):
    op = OpDef()
    geattr.set_op_attr_list_int(op, "k", values)
    geattr.set_op_attr_list_float(op, "as floats", values)
    expected = geattr.AttrDef(list={"i": values.tolist(), "val_type": "VT_LIST_INT"})
    assert op.attr["k"].SerializeToString() == expected.SerializeToString()
    assert geattr.AttrValue(values).attr_def == expected
    assert op.attr["as floats"].list.f[:] == values.astype("f4").tolist()


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f4", "f8"])
def test_a_long_array_of_floats_is_stored_as_its_list_is(dtype):
    values = np.array([0.1, -2, np.inf, 0] * 100, dtype)[1:]
    op = OpDef()
    geattr.set_op_attr_list_float(op, "k", values)
    assert op.attr["k"].list.f[:] == values.astype("f4").tolist()


@pytest.mark.parametrize(
    ("suffix", "values", "error"),
    [
        ("float", np.array([0.0] * 150 + [1e39]), RangeError),
        ("int", np.array([0] * 150 + [2**63], "u8"), RangeError),
        ("uint32", np.array([0] * 150 + [-1]), RangeError),
        ("int", np.ma.masked_array(np.arange(151), [False] * 150 + [True]), KindError),
    ],
)
def test_a_long_array_is_checked_as_its_list_is(suffix, values, error):
    op = OpDef()
    with pytest.raises(error, match="element 150"):
        getattr(geattr, f"set_op_attr_list_{suffix}")(op, "k", values)
    assert not op.attr


@pytest.mark.parametrize("dtype", [bool, float])
def test_a_long_array_of_another_kind_is_no_list_of_int(dtype):
    with pytest.raises(KindError, match="element 0"):
        geattr.set_op_attr_list_int(OpDef(), "k", np.ones(200, dtype))


@pytest.mark.parametrize("name", ["", "conv1"])
def test_a_tensor_may_hold_the_place_that_it_is_stored_in(name):
    text = "data: 'x' desc { attr { key: 'g' value { list { g { op { attr { key: 'a' } } } } } } }"
    for pick in (lambda op: (geattr.add_op_attr_tensor, op), lambda op: (geattr.add_attr_tensor, op.attr)):  # fmt: skip
        tensor = parse(geattr.TensorDef, text)
        op = tensor.desc.attr["g"].list.g[0].op[0]
        op.name = name
        before = printed(tensor)
        add, holder = pick(op)
        add(holder, "k", tensor)
        assert printed(op.attr["k"].t) == before

    tensor = geattr.TensorDef(data=b"x")  # Its descriptor is not set until the write.
    geattr.add_attr_tensor(tensor.desc.attr, "k", tensor)
    assert tensor.desc.attr["k"].t == geattr.TensorDef(data=b"x")
    tensor = geattr.TensorDef(data=b"x")
    geattr.AttrHolder(tensor.desc)["k"] = tensor
    assert tensor.desc.attr["k"].t == geattr.TensorDef(data=b"x")


def test_a_tensor_may_replace_itself():
    op = parse(OpDef, "attr { key: 'k' value { t { data: 'x' } } }")
    geattr.add_op_attr_tensor(op, "k", geattr.get_op_attr_tensor(op, "k"))
    assert op.attr["k"].t.data == b"x"


HELD = """
import gc, geattr
from geattr import runtime

tensor = geattr.TensorDef(data=b"x" * 100)
held_ways = [
    lambda op: (geattr.add_op_attr_tensor(op, "k", tensor), op.attr["k"].t)[1],
    lambda op: (geattr.set_op_attr_list_tensor(op, "k", [tensor]), op.attr["k"].list.t[0])[1],
]
changes = [
    lambda op: geattr.del_op_attr(op, "k"),
    lambda op: runtime.container_of(geattr.OpDef).clear(op),
    lambda op: geattr.add_op_attr_int(op, "k", 1),
    lambda op: geattr.add_op_attr_tensor(op, "k", geattr.TensorDef()),
    lambda op: geattr.add_op_attr_graph(op, "k", geattr.GraphDef()),
    lambda op: geattr.set_op_attr_list_float(op, "k", [0.5]),
    lambda op: geattr.set_op_attr_list_tensor(op, "k", [geattr.TensorDef()]),
    lambda op: geattr.add_op_attr_list_list_int(op, "k", [[1]]),
    lambda op: geattr.AttrValue.writer.whole.store(op.attr["k"], geattr.AttrDef(i=1)),
]
for hold in held_ways:
    for number, change in enumerate(changes):
        op = geattr.OpDef()
        held = hold(op)
        change(op)
        del op
        gc.collect()
        litter = [geattr.TensorDef(data=b"y" * 100) for _ in range(50)]
        assert held == tensor, number
"""


def test_a_held_message_outlives_whatever_replaces_it():
    # In a process of its own, since the failure on protobuf 3.20 is a segmentation fault.
    result = run_python("-c", HELD)
    assert (result.returncode, result.stderr) == (0, "")


def test_torchairs_attribute_groups_are_known():
    # Fields 2, 5, 6 and 7, each with its message's field 1.
    groups = ["12 03 0a 01 61", "2a 02 08 07", "32 03 0a 01 62", "3a 02 08 09"]
    found = [printed(geattr.AttrGroupDef.FromString(bytes.fromhex(group))) for group in groups]
    assert [" ".join(text.split()) for text in found] == [
        'op_attr_group { name: "a" }',
        "asc_graph_attr_group { tiling_key: 7 }",
        'asc_node_attr_group { name: "b" }',
        "asc_tensor_attr_group { dtype: 9 }",
    ]
