"""The rules that hold across kinds: wire bytes, refusals, messages and what survives."""

import math
import pickle
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import geattr
from geattr import DataType, KindError, OpDef, RangeError, domi
from support import op_with, parse, wire

UNKNOWN_FIELD = bytes.fromhex("f8 07 01")


@pytest.mark.parametrize(
    ("setter", "value", "expected"),
    [
        ("add_op_attr_str", "", "12 00"),
        ("add_op_attr_int", 0, "18 00"),
        ("add_op_attr_float", 0.0, "25 00 00 00 00"),
        ("add_op_attr_bool", False, "28 00"),
        ("add_op_attr_bytes", b"", "3a 00"),
        ("add_op_attr_data_type", DataType.FLOAT, "78 00"),
        ("set_op_attr_list_int", [], "0a 03 a0 01 02"),
        ("add_op_attr_list_list_int", [], "72 00"),
        ("add_op_attr_named_attrs", geattr.NamedAttrs(), "52 00"),
    ],
)
def test_default_values_have_the_bytes_that_ge_writes(setter, value, expected):
    op = OpDef()
    getattr(geattr, setter)(op, "k", value)
    assert wire(op.attr["k"]).hex(" ") == expected


def test_an_empty_domi_list_is_an_empty_untagged_list():
    op = domi.OpDef()
    domi.set_op_attr_list_float(op, "k", [])
    assert wire(op.attr["k"]).hex(" ") == "0a 00"


@pytest.mark.parametrize(
    ("setter", "value", "error"),
    [
        ("add_op_attr_int", True, KindError),
        ("add_op_attr_int", np.True_, KindError),
        ("add_op_attr_int", 2.0, KindError),
        ("add_op_attr_int", "2", KindError),
        ("add_op_attr_int", None, KindError),
        ("add_op_attr_int", np.array([1]), KindError),
        ("add_op_attr_int", 2**63, RangeError),
        ("add_op_attr_int", -(2**63) - 1, RangeError),
        pytest.param("add_op_attr_int", 10**5000, RangeError, id="huge"),
        ("add_op_attr_int32", 2**31, RangeError),
        ("add_op_attr_uint32", -1, RangeError),
        ("add_op_attr_bool", 1, KindError),
        ("add_op_attr_float", True, KindError),
        ("add_op_attr_float", 3.5e38, RangeError),
        ("add_op_attr_float", -1e300, RangeError),
        pytest.param("add_op_attr_float", 10**400, RangeError, id="huge-float"),
        ("add_op_attr_str", b"x", KindError),
        ("add_op_attr_str", "\ud800", RangeError),
        ("add_op_attr_bytes", "x", KindError),
        ("add_op_attr_data_type", 0, KindError),
        ("add_op_attr_tensor", geattr.GraphDef(), KindError),
        ("add_op_attr_named_attrs", domi.NamedAttrs(), KindError),
        ("add_op_attr_def", 3, KindError),
        ("add_op_attr_list_int", 1.5, KindError),
        ("set_op_attr_list_str", "abc", KindError),
        ("set_op_attr_list_str", ["a", "\ud800"], RangeError),
        ("set_op_attr_list_int", b"abc", KindError),
        ("set_op_attr_list_int", {1, 2}, KindError),
        ("set_op_attr_list_int", 1, KindError),
        ("set_op_attr_list_int", [1, True], KindError),
        ("set_op_attr_list_int", [1, 2**63], RangeError),
        ("set_op_attr_list_int", np.ones(2), KindError),
        ("set_op_attr_list_int", np.ones((2, 2), int), KindError),
        ("set_op_attr_list_int", np.array([2**63], np.uint64), RangeError),
        ("set_op_attr_list_int32", [1, 2**31], RangeError),
        ("set_op_attr_list_uint32", [1, -1], RangeError),
        ("set_op_attr_list_float", [1.0, 1e39], RangeError),
        ("set_op_attr_list_float", [1.0, False], KindError),
        ("set_op_attr_list_data_type", [DataType.FLOAT, 1], KindError),
        ("add_op_attr_list_list_int", [[1], 2], KindError),
        ("add_op_attr_list_list_int", [[1], [2.5]], KindError),
        ("add_op_attr_list_list_float", [[1e39]], RangeError),
    ],
)
@pytest.mark.parametrize("key", ["old", "new"])
def test_a_refused_write_changes_nothing(setter, value, error, key):
    op = parse(OpDef, "attr { key: 'old' value { list { i: 7 val_type: VT_LIST_INT } } }")
    before = wire(op)
    with pytest.raises(error):
        getattr(geattr, setter)(op, key, value)
    assert wire(op) == before


def test_an_iterator_that_fails_changes_nothing():
    op = OpDef()
    with pytest.raises(ZeroDivisionError):
        geattr.set_op_attr_list_int(op, "k", (1 // n for n in (1, 0)))
    assert wire(op) == b""


WRITERS = [name for name in geattr.__all__ if name.startswith(("add_op_attr", "set_op_attr"))]
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary(),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=5,
)


@given(anything, st.sampled_from(["scalar", "list", "new"]))
def test_any_write_succeeds_or_changes_nothing(value, key):
    for writer in WRITERS:
        op = op_with(geattr, scalar={"s": b"x"}, list={"list": {"i": [1]}})
        before = wire(op)
        try:
            getattr(geattr, writer)(op, key, value)
        except geattr.GeAttrError:
            assert wire(op) == before
        else:
            assert op.attr[key].WhichOneof("value")


int64 = st.integers(-(2**63), 2**63 - 1)
ROUND_TRIPS = {
    "int": int64,
    "float": st.floats(width=32, allow_nan=False),
    "str": st.text(),
    "bytes": st.binary(),
    "bool": st.booleans(),
    "uint32": st.integers(0, 2**32 - 1),
}


@pytest.mark.parametrize("api", [geattr, domi])
@pytest.mark.parametrize("kind", ROUND_TRIPS)
@given(data=st.data())
def test_values_round_trip_through_the_wire(api, kind, data):
    values = data.draw(st.lists(ROUND_TRIPS[kind], min_size=1))
    op = api.OpDef()
    getattr(api, f"add_op_attr_{kind}")(op, "one", values[0])
    getattr(api, f"set_op_attr_list_{kind}")(op, "all", values)
    op = api.OpDef.FromString(wire(op))
    assert getattr(api, f"get_op_attr_{kind}")(op, "one") == values[0]
    assert getattr(api, f"get_op_attr_list_{kind}")(op, "all") == values


@given(st.binary())
def test_a_string_that_is_not_utf8_round_trips(data):
    op = op_with(geattr, a={"s": data}, b={"list": {"s": [data]}})
    geattr.add_op_attr_str(op, "a", geattr.get_op_attr_str(op, "a"))
    geattr.set_op_attr_list_str(op, "b", geattr.get_op_attr_list_str(op, "b"))
    assert op.attr["a"].s == op.attr["b"].list.s[0] == data


def test_domi_strings_must_be_utf8():
    with pytest.raises(RangeError, match="UTF-8"):
        domi.add_op_attr_str(domi.OpDef(), "k", "\udcff")


@pytest.mark.parametrize(
    ("value", "stored"),
    [
        (0.1, 0.10000000149011612),
        (3, 3.0),
        (-0.0, -0.0),
        (math.inf, math.inf),
        (math.nan, math.nan),
        (3.4028235e38, 3.4028234663852886e38),
        (np.float16(0.5), 0.5),
    ],
)
def test_floats_are_stored_as_float32(value, stored):
    op = OpDef()
    geattr.add_op_attr_float(op, "one", value)
    geattr.set_op_attr_list_float(op, "all", [value])
    for found in (geattr.get_op_attr_float(op, "one"), *geattr.get_op_attr_list_float(op, "all")):
        assert struct.pack("d", found) == struct.pack("d", stored)


def test_numpy_values_count_as_their_kind():
    op = OpDef()
    geattr.add_op_attr_int(op, "i", np.int64(3))
    geattr.add_op_attr_bool(op, "b", np.True_)
    geattr.set_op_attr_list_int(op, "is", np.arange(3, dtype=np.uint8))
    geattr.set_op_attr_list_float(op, "fs", [np.float32(0.5), 2])
    geattr.add_op_attr_list_list_int(op, "rows", np.eye(2, dtype=int))
    assert (op.attr["i"].i, op.attr["b"].b) == (3, True)
    assert (op.attr["is"].list.i[:], op.attr["fs"].list.f[:]) == ([0, 1, 2], [0.5, 2.0])
    assert [row.list_i[:] for row in op.attr["rows"].list_list_int.list_list_i] == [[1, 0], [0, 1]]
    assert geattr.get_op_attr_list_item_int(op, "is", np.int8(2)) == 2


@pytest.mark.parametrize(("kind", "stored"), [("int32", 2**31), ("uint32", -1)])
def test_narrow_ints_are_checked_on_read(kind, stored):
    op = op_with(geattr, one={"i": stored}, all={"list": {"i": [0, stored], "val_type": 2}})
    for family, arguments in [("", ["one"]), ("list_", ["all"]), ("list_item_", ["all", 1])]:
        with pytest.raises(RangeError, match=f"found {stored}"):
            getattr(geattr, f"get_op_attr_{family}{kind}")(op, *arguments)


def test_the_tag_decides_when_two_fields_are_filled():
    op = op_with(geattr, k={"list": {"i": [1], "s": [b"x"], "val_type": 1}})
    assert geattr.get_op_attr_list_str(op, "k") == ["x"]
    with pytest.raises(KindError):
        geattr.get_op_attr_list_int(op, "k")


def test_appending_never_hides_part_of_a_mixed_list():
    op = op_with(geattr, k={"list": {"i": [1], "s": [b"x"]}})
    with pytest.raises(KindError, match="found list mixing str and int"):
        geattr.add_op_attr_list_int(op, "k", 2)


def test_a_list_of_an_unknown_field_is_not_an_empty_list():
    op = OpDef()
    op.attr["k"].ParseFromString(bytes.fromhex("0a 02 68 01"))
    with pytest.raises(KindError, match="list of an unknown kind"):
        geattr.get_op_attr_list_int(op, "k")


def test_messages_are_copied_in_and_live_out():
    op, tensor = OpDef(), geattr.TensorDef(data=b"a")
    geattr.add_op_attr_tensor(op, "one", tensor)
    geattr.set_op_attr_list_tensor(op, "all", [tensor])
    tensor.data = b"changed"
    geattr.get_op_attr_tensor(op, "one").data += b"b"
    geattr.get_op_attr_list_tensor(op, "all")[0].data += b"c"
    assert (op.attr["one"].t.data, op.attr["all"].list.t[0].data) == (b"ab", b"ac")


def test_a_value_may_lie_inside_or_around_its_destination():
    graph = parse(geattr.GraphDef, "name: 'g' op { name: 'a' }")
    geattr.add_op_attr_graph(graph.op[0], "body", graph)
    assert graph.op[0].attr["body"].g == parse(geattr.GraphDef, "name: 'g' op { name: 'a' }")

    op = OpDef()
    op.attr["k"].func.attr["inner"].func.name = "kept"
    geattr.add_op_attr_named_attrs(op, "k", op.attr["k"].func.attr["inner"].func)
    assert op.attr["k"].func == geattr.NamedAttrs(name="kept")


def test_what_we_do_not_understand_survives():
    op = OpDef.FromString(UNKNOWN_FIELD)
    op.attr["dt"].dt = 57
    op.attr["untagged"].list.i.append(1)
    geattr.add_op_attr_data_type(op, "copy", geattr.get_op_attr_data_type(op, "dt"))
    geattr.add_op_attr_tensor(op, "t", geattr.TensorDef.FromString(UNKNOWN_FIELD))
    geattr.get_op_attr_list_int(op, "untagged")
    assert op.attr["copy"].dt == 57
    assert wire(op.attr["t"].t) == UNKNOWN_FIELD
    assert op.attr["untagged"].list.val_type == 0
    assert wire(op).endswith(UNKNOWN_FIELD)
    assert pickle.loads(pickle.dumps(DataType(57))).name == "UNKNOWN_57"


WRITES = [
    ("add_op_attr_int", 0),
    ("add_op_attr_int", np.int64(2)),
    ("add_op_attr_str", "é"),
    ("add_op_attr_str", "e"),
    ("add_op_attr_tensor", geattr.TensorDef(data=b"a")),
    ("add_op_attr_list_list_int", [[1]]),
    ("set_op_attr_list_int", [1]),
]


@pytest.mark.parametrize(("setter", "value"), WRITES)
def test_a_write_replaces_a_value_of_a_newer_schema(setter, value):
    op = OpDef()
    op.attr["k"].ParseFromString(UNKNOWN_FIELD)
    with pytest.raises(KindError):
        getattr(geattr, setter)(op, "k", None)
    assert wire(op.attr["k"]) == UNKNOWN_FIELD
    getattr(geattr, setter)(op, "k", value)
    assert UNKNOWN_FIELD not in wire(op.attr["k"])


@pytest.mark.parametrize(("setter", "value"), WRITES)
def test_a_write_keeps_an_unknown_field_beside_a_known_value(setter, value):
    op = OpDef()
    op.attr["k"].ParseFromString(bytes.fromhex("18 00") + UNKNOWN_FIELD)
    getattr(geattr, setter)(op, "k", value)
    assert wire(op.attr["k"]).endswith(UNKNOWN_FIELD)


CONV = "name: 'conv1' attr { key: 'strides' value { list { i: [1, 2] val_type: VT_LIST_INT } } }"


@pytest.mark.parametrize(
    ("call", "builtin", "message"),
    [
        (
            lambda op: geattr.get_op_attr_int(op, "strides"),
            TypeError,
            "op 'conv1', attribute 'strides': expected int, found list of int",
        ),
        (
            lambda op: geattr.get_op_attr_list_int(op, "stride"),
            KeyError,
            "op 'conv1', attribute 'stride': not found; did you mean 'strides'?",
        ),
        (lambda op: geattr.get_attr_int(op.attr, "zzz"), KeyError, "attribute 'zzz': not found"),
        (
            lambda op: geattr.get_op_attr_list_item_int(op, "strides", 2),
            IndexError,
            "op 'conv1', attribute 'strides': index 2 is outside a list of 2",
        ),
        (
            lambda op: geattr.set_op_attr_list_uint32(op, "k", [1, -1]),
            ValueError,
            "op 'conv1', attribute 'k', element 1: expected uint32 from 0 to 4294967295, found -1",
        ),
        (
            lambda op: geattr.add_op_attr_int(op, None, 1),
            TypeError,
            "op 'conv1': expected a str key, found None",
        ),
        (
            lambda op: geattr.get_op_attr_int(op, "\udc80"),
            ValueError,
            r"op 'conv1': expected a key in UTF-8, found '\udc80'",
        ),
        (
            lambda op: geattr.get_op_attr_int("conv1", "k"),
            TypeError,
            "expected ge.proto.OpDef, found str",
        ),
        (
            lambda op: geattr.add_attr_int(op, "k", 1),
            TypeError,
            "expected an attribute map, found OpDef",
        ),
    ],
)
def test_errors_say_where_and_why_and_pickle(call, builtin, message):
    with pytest.raises(builtin) as caught:
        call(parse(OpDef, CONV))
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert isinstance(error, geattr.GeAttrError)
        assert isinstance(error, builtin)
        assert str(error) == message


def test_an_op_of_the_other_schema_is_left_as_it_was():
    op = op_with(domi, old={"i": 1})
    before = wire(op)
    for key in ("old", "new"):
        with pytest.raises(KindError, match=r"expected ge\.proto\.OpDef, found domi\.OpDef"):
            geattr.set_op_attr_list_int(op, key, [1])
    assert wire(op) == before
