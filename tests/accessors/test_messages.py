"""Our messages: their schema, their pickles, and life beside another package's."""

import copy
import pickle
import re

import pytest
from google.protobuf import descriptor_pb2

import geattr
from geattr import domi
from support import op_with, read_tsv, run_python


@pytest.mark.parametrize(
    "message",
    [
        op_with(geattr, k={"i": 1}),
        geattr.AttrDef.ListValue(i=[1]),
        geattr.AttrDef.ListListInt.ListInt(list_i=[1]),
        domi.OpDef(name="a"),
    ],
)
def test_messages_pickle_and_copy(message):
    for twin in (pickle.loads(pickle.dumps(message)), copy.deepcopy(message)):
        assert type(twin) is type(message)
        assert twin == message


NEIGHBOUR = """
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
file = descriptor_pb2.FileDescriptorProto.FromString(bytes.fromhex(sys.stdin.read()))
file.name = "ge_ir.proto"
pool = descriptor_pool.Default()
pool.AddSerializedFile(file.SerializeToString())
make = getattr(message_factory, "GetMessageClass", None)
make = make or message_factory.MessageFactory(pool).GetPrototype
Op, Tensor = (make(pool.FindMessageTypeByName("ge.proto." + n)) for n in ("OpDef", "TensorDef"))
"""
USE = """
assert Op is not geattr.OpDef
theirs, ours = Op(), geattr.OpDef()
for op in (theirs, ours):
    geattr.set_op_attr_list_float(op, "f", [0.5])
    geattr.add_op_attr_tensor(op, "a", Tensor(data=b"a"))
    geattr.set_op_attr_list_tensor(op, "b", [geattr.TensorDef(data=b"b"), Tensor()])
    geattr.add_op_attr_def(op, "c", theirs.attr["f"])
    geattr.AttrHolder(op)["d"] = [1]
    geattr.setattr_(op, 'attr["d"][0]', 2)
    assert geattr.get_op_attr_tensor(op, "a").data == b"a"
    assert [t.data for t in geattr.get_op_attr_list_tensor(op, "b")] == [b"b", b""]
    assert geattr.get_op_attr_list_float(op, "c") == [0.5]
    assert geattr.AttrHolder(op)["d"] == [2]
assert geattr.OpDef.FromString(theirs.SerializeToString()) == ours
"""


@pytest.mark.parametrize("order", [["import geattr", NEIGHBOUR], [NEIGHBOUR, "import geattr"]])
def test_another_package_may_own_the_same_names(order):
    schema = geattr.OpDef.DESCRIPTOR.file.serialized_pb.hex()
    result = run_python("-c", "\n".join(["import sys", *order, USE]), input=schema)
    assert (result.returncode, result.stderr) == (0, "")


def schema_rows(messages, enums):
    def type_of(field):
        named = field.message_type or field.enum_type
        scalar = descriptor_pb2.FieldDescriptorProto.Type.Name(field.type)[5:].lower()
        return named.full_name if named else scalar

    for enum in enums:
        yield from ((enum.full_name, v.name, str(v.number), "enum", "") for v in enum.values)
    for message in (m for m in messages if not m.GetOptions().map_entry):
        for field in message.fields:
            repeated = field.is_repeated if hasattr(field, "is_repeated") else field.label == 3
            label, held = "repeated" if repeated else "single", field
            if field.containing_oneof:
                label = f"oneof:{field.containing_oneof.name}"
            elif field.message_type and field.message_type.GetOptions().map_entry:
                key, held = field.message_type.fields
                label = f"map:{type_of(key)}"
            yield message.full_name, field.name, str(field.number), label, type_of(held)
        yield from schema_rows(message.nested_types, message.enum_types)


def test_the_schemas_match_the_fact_sheet(shared):
    expected = {tuple(row.values()) for row in read_tsv(shared / "facts" / "schema.tsv")}
    found = set()
    for file in (geattr.OpDef.DESCRIPTOR.file, domi.OpDef.DESCRIPTOR.file):
        found.update(
            schema_rows(file.message_types_by_name.values(), file.enum_types_by_name.values())
        )
    assert found >= expected
    torchairs = {row[0].removeprefix("ge.proto.") for row in found - expected}
    assert all(re.match("Asc|Tmp|Mem|Axis|Sched|Api|AttrGroupDef$", name) for name in torchairs)
