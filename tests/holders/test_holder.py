"""`AttrHolder` over protobuf messages."""

import json
import math
import pickle

import numpy as np
import pytest
from google.protobuf import message_factory
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.internal import api_implementation
from hypothesis import given
from hypothesis import strategies as st

import geattr
from geattr import AttrHolder, AttrValue, DataType, KindError, OpDef, ValueType, domi, keys, tile
from support import ROOT, op_with, parse, wire


@pytest.fixture
def odd_op():
    op = op_with(
        geattr,
        no_value={},
        untagged={"list": {"i": [1]}},
        blank={"list": {}},
        mixed={"list": {"i": [1], "s": [b"a"]}},
        hidden={"list": {"i": [1], "s": [b"a"], "val_type": 2}},
        new_tag={"list": {"val_type": 77}},
        expression={"expression": b"x"},
    )
    op.attr["new_kind"].ParseFromString(bytes.fromhex("f8 07 01"))
    op.attr["new_field"].t.ParseFromString(bytes.fromhex("f8 07 01"))
    return op


@pytest.mark.parametrize(
    "cls",
    [
        OpDef,
        geattr.GraphDef,
        geattr.ModelDef,
        geattr.TensorDescriptor,
        geattr.NamedAttrs,
        domi.OpDef,
    ],
)
def test_it_is_a_live_mapping(cls):
    message = cls()
    holder = AttrHolder(message)
    holder["b"] = np.array([1, 2])
    message.attr["a"].i = 0
    assert json.dumps(dict(holder)) == '{"a": 0, "b": [1, 2]}'
    assert holder.to_dict() == dict(holder)
    assert holder.pop("a") == 0
    assert (list(message.attr), message.attr["b"].list.i[:]) == (["b"], [1, 2])


def test_a_read_inserts_nothing():
    holder = AttrHolder(OpDef(name="conv"))
    assert (holder.get("k"), "k" in holder, 3 in holder, "\udc80" in holder) == (None, *[False] * 3)
    for read in (holder.__getitem__, holder.__delitem__, holder.value, holder.to_json):
        with pytest.raises(KeyError, match="op 'conv', attribute 'k': not found"):
            read("k")
    assert not holder.message.attr


@pytest.mark.parametrize(
    ("old", "new"),
    [(1, 1.5), (1, True), (1, [1]), ([1], ["a"]), ([1], [1.5]), (DataType.INT8, 1), ("a", b"a")],
)
def test_a_key_keeps_its_kind(old, new):
    holder = AttrHolder()
    holder["k"] = old
    for value in (new, AttrValue(new)):
        with pytest.raises(KindError, match="attribute 'k'"):
            holder["k"] = value
    assert holder["k"] == old


def test_values_take_the_kind_that_is_stored():
    holder = AttrHolder()
    holder.update(number=0.5, names=["a"])
    holder.update(number=2, names=[])
    assert holder.message.attr["number"] == geattr.AttrDef(f=2)
    assert holder.value("names").value_type is ValueType.LIST_STRING


@pytest.mark.parametrize("empty", [None, AttrValue(), geattr.AttrDef()])
@pytest.mark.parametrize("key", ["old", "new"])
def test_an_empty_value_is_refused(empty, key):
    op = op_with(geattr, old={"i": 1})
    with pytest.raises(KindError):
        AttrHolder(op)[key] = empty
    assert op == op_with(geattr, old={"i": 1})


def test_an_empty_list_on_a_new_key_says_how_to_state_its_kind():
    holder = AttrHolder()
    with pytest.raises(KindError, match=r"AttrValue\(\[\], ValueType.LIST_INT\)"):
        holder["k"] = []
    holder["k"] = AttrValue([], ValueType.LIST_INT)
    holder.set("j", [], ValueType.LIST_INT)
    assert {wire(attr).hex() for attr in holder.message.attr.values()} == {"0a03a00102"}


def test_holders_nest():
    outer, inner = AttrHolder(), AttrHolder()
    inner["depth"] = 1
    outer["inner"] = inner
    AttrHolder(outer["inner"])["depth"] = 2
    assert (outer.message.attr["inner"].func.attr["depth"].i, inner["depth"]) == (2, 1)


def test_required_attributes():
    holder = AttrHolder(op_with(geattr, a={"i": 0}, empty={}))
    holder.require("a", "b", "empty")
    holder.ext["note"] = object()
    assert (holder.missing(), holder.names()) == (["b", "empty"], ["a", "b", "empty"])
    assert "b" not in holder
    assert pickle.loads(pickle.dumps(holder)).missing() == ["b", "empty"]


def test_copies_merge_by_prefix_or_replace_all():
    source, target = AttrHolder(), AttrHolder()
    source.update(x_a=1, x_b=[2], y="s")
    target.update(x_a=0, y=0, z=0)
    target.copy_from(source, "x_")
    assert dict(target) == {"x_a": 1, "x_b": [2], "y": 0, "z": 0}
    target.replace_with(source)
    target.replace_with(target)
    assert dict(target) == {"x_a": 1, "x_b": [2], "y": "s"}


@pytest.mark.parametrize(
    "write",
    [
        lambda holder: holder.update(a=2, z="text"),
        lambda holder: holder.copy_from({"a": 2, "z": "text"}),
        lambda holder: holder.replace_with(tile.AttrHolder({"a": 2, "z": object()})),
        lambda holder: holder.load_json('{"a": 2, "z": "text"}'),
    ],
)
def test_a_write_of_several_keys_is_all_or_nothing(write):
    op = op_with(geattr, a={"i": 1}, z={"i": 1})
    with pytest.raises(KindError, match="attribute 'z'"):
        write(AttrHolder(op))
    assert op == op_with(geattr, a={"i": 1}, z={"i": 1})


def test_copies_cross_schemas():
    source, target = AttrHolder(), AttrHolder(domi.OpDef())
    source.update(text="é", numbers=[1.5])
    target.copy_from(source)
    assert target.message == op_with(domi, text={"s": "é"}, numbers={"list": {"f": [1.5]}})


def test_odd_attributes_can_be_read(odd_op):
    values = dict(AttrHolder(odd_op))
    assert [values[key] for key in ("no_value", "untagged", "blank")] == [None, [1], []]
    for key in ("mixed", "new_tag", "expression", "new_kind"):
        assert values[key].attr_def == odd_op.attr[key]


@pytest.mark.parametrize("method", ["copy_from", "replace_with", "update"])
def test_copying_loses_no_part(odd_op, method):
    target = OpDef()
    getattr(AttrHolder(target), method)(AttrHolder(odd_op))
    assert wire(target) == wire(odd_op)


def test_json_loses_no_part(odd_op):
    target = OpDef()
    AttrHolder(target).load_json(AttrHolder(odd_op).dump_json())
    odd_op.attr["untagged"].list.val_type = 2  # What we write is tagged.
    assert wire(target) == wire(odd_op)


STORED = r"""
attr { key: "int" value { i: -3 } }
attr { key: "float" value { f: 0.1 } }
attr { key: "whole" value { f: 1 } }
attr { key: "inf" value { f: -inf } }
attr { key: "text" value { s: "\303\251" } }
attr { key: "raw" value { s: "\377" } }
attr { key: "bytes" value { bt: "\000" } }
attr { key: "type" value { dt: 3 } }
attr { key: "types" value { list { dt: 57 val_type: VT_LIST_DATA_TYPE } } }
attr { key: "empty" value { list { val_type: VT_LIST_STRING } } }
attr { key: "rows" value { list_list_int { list_list_i { list_i: 1 } list_list_i {} } } }
attr { key: "tensor" value { t { desc { dtype: DT_INT8 } data: "a" } } }
attr { key: "none" value {} }
attr { key: "expression" value { expression: "x" } }
"""


def test_the_stored_json_form_loads_and_is_still_written():
    text = (ROOT / "tests/stored/holder.json").read_text(encoding="utf-8")
    expected = parse(geattr.NamedAttrs, STORED)
    assert AttrHolder.from_json(text).message == expected
    assert AttrHolder(expected).to_json() == json.loads(text)


def test_the_text_dump():
    holder = AttrHolder()
    holder.update(b=[1, 2], a=0.1, c=True, d=DataType.INT8, e="x")
    assert holder.dump_text() == "#a{0.100000} #b{[1, 2]} #c{1} #d{INT8} #e{x}"


def test_the_binary_dump():
    op = op_with(geattr, b={"i": 0}, a={"s": b""})
    assert AttrHolder(op).dump_binary() == b"a:\x12\x00;b:\x18\x00;"


scalars = [
    st.booleans(),
    st.integers(-(2**63), 2**63 - 1),
    st.floats(width=32),
    st.text(),
    st.binary(),
]
values = st.one_of(*scalars, *(st.lists(each, min_size=1) for each in scalars))


@given(st.dictionaries(st.text(), values, max_size=4))
def test_json_round_trips(attrs):
    holder = AttrHolder()
    holder.update(attrs)
    text = holder.dump_json()
    json.loads(text.encode(), parse_constant=pytest.fail)
    assert wire(AttrHolder.from_json(text).message) == wire(holder.message)


@pytest.mark.skipif(
    api_implementation.Type() == "python", reason="it takes exponential time on nested maps"
)
@pytest.mark.parametrize("dump", [AttrHolder.dump_json, AttrHolder.dump_text])
def test_messages_that_nest_too_deep_are_not_dumped(dump):
    inner = outer = geattr.NamedAttrs()
    for _ in range(500):
        inner = inner.attr["k"].func
    with pytest.raises(geattr.FormatError, match=r"attribute 'k'.*100 deep"):
        dump(AttrHolder(outer))


def test_nan_is_strict_json():
    holder = AttrHolder()
    holder["k"] = [math.nan]
    assert holder.dump_json() == '{"k":[{"$float":"nan"}]}'


def test_what_is_no_holder_is_refused():
    for other in ({"a": 1}, geattr.ShapeDef(), OpDef):
        with pytest.raises(KindError, match="a message with attributes"):
            AttrHolder(other)


def test_a_well_known_key_enforces_its_kind():
    holder = AttrHolder(OpDef(name="x"))
    names = keys.DATADUMP_ORIGINAL_OP_NAMES
    for write in (
        lambda: holder.__setitem__(names, "conv"),
        lambda: holder.__setitem__(names, AttrValue([1])),
        lambda: holder.update({names: [1]}),
        lambda: holder.replace_with({names: [1]}),
        lambda: holder.load_json({names: [1]}),
        lambda: holder.set(names, [], ValueType.LIST_INT),
        lambda: holder.setdefault(keys.INDEX, 0.5),
    ):
        with pytest.raises(KindError, match="op 'x', attribute"):
            write()
    assert not holder
    holder[names] = []
    assert holder.message == geattr.OpDef(
        name="x", attr={str(names): geattr.AttrDef(list={"val_type": 1})}
    )


@pytest.mark.parametrize("api", [geattr, domi])
def test_a_well_known_key_does_not_read_another_kind(api):
    holder = AttrHolder(api.OpDef())
    assert (holder.get(keys.INDEX), holder.setdefault(keys.INDEX, 2)) == (None, 2)
    holder.message.attr["index"].f = 0.5
    for read in (holder.__getitem__, holder.get, holder.pop):
        with pytest.raises(KindError, match="attribute 'index': expected int, found float"):
            read(keys.INDEX)
    assert dict(holder) == {"index": 0.5}


def test_a_key_whose_kind_the_schema_lacks_is_refused():
    with pytest.raises(KindError, match="no such kind"):
        AttrHolder(domi.OpDef())[keys.VALUE] = geattr.TensorDef()


def test_setdefault_gives_the_stored_value():
    holder = AttrHolder()
    holder.setdefault("t", geattr.TensorDef()).data = b"a"
    assert holder.message.attr["t"].t.data == b"a"


@pytest.fixture(scope="module")
def older_op_class():
    """Another tool's OpDef, from before GE had data type attributes and lists of lists."""
    file = FileDescriptorProto.FromString(OpDef.DESCRIPTOR.file.serialized_pb)
    [attr_def] = [message for message in file.message_type if message.name == "AttrDef"]
    for message in (attr_def, *attr_def.nested_type):
        kept = [field for field in message.field if field.name not in ("dt", "list_list_int")]
        del message.field[:]
        message.field.extend(kept)
    pool = DescriptorPool()
    descriptor = pool.AddSerializedFile(wire(file)).message_types_by_name["OpDef"]
    if hasattr(message_factory, "GetMessageClass"):
        return message_factory.GetMessageClass(descriptor)
    return message_factory.MessageFactory(pool).GetPrototype(descriptor)


@pytest.mark.parametrize("value", [DataType.INT8, [DataType.INT8], [[1]]])
@pytest.mark.parametrize(
    "write",
    [
        lambda op, value: AttrHolder(op).update(a=2, z=value),
        lambda op, value: AttrHolder(op).replace_with({"z": value}),
        lambda op, value: AttrHolder(op).__setitem__("z", AttrValue(value)),
        lambda op, value: geattr.setattr_(op, 'attr["z"]', value),
        lambda op, value: geattr.setattr_(op.attr, '["z"]', value),
    ],
)
def test_a_kind_that_a_foreign_schema_lacks_is_refused_whole(older_op_class, write, value):
    op = older_op_class()
    AttrHolder(op).update(a=1, b=[1])
    with pytest.raises(KindError, match="no field for"):
        write(op, value)
    assert AttrHolder(op).to_dict() == {"a": 1, "b": [1]}


@pytest.mark.parametrize("key", [b"k", 1, "\udc80"], ids=ascii)
def test_a_key_must_be_text(key):
    op = op_with(geattr, k={"i": 1})
    with pytest.raises(geattr.GeAttrError, match="key"):
        AttrHolder(op)[key] = 2
    assert op == op_with(geattr, k={"i": 1})


def test_a_value_of_another_schema_brings_its_kind():
    op = domi.OpDef()
    AttrHolder(op)["k"] = AttrValue([], ValueType.LIST_INT)
    assert op == op_with(domi, k={"list": {}})


@pytest.mark.parametrize("empty", [AttrHolder.clear, lambda holder: holder.replace_with({})])
def test_a_message_that_was_read_outlives_its_attribute(empty):
    """Protobuf 3.20 frees it on a map's own `clear`, and the next edits then reuse its memory."""
    holder = AttrHolder(OpDef())
    holder.update({str(n): geattr.TensorDef(data=b"old") for n in range(50)})
    tensors = list(holder.values())
    empty(holder)
    holder.update({str(n): geattr.TensorDef(data=b"new") for n in range(50)})
    assert {tensor.data for tensor in tensors} == {b"old"}
