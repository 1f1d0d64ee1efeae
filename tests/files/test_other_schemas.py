"""Files whose messages are of another copy of GE's schema."""

from types import SimpleNamespace

import pytest
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto

import geattr
from geattr.runtime import load_messages
from om_builder import compressed, container, merge_weights
from support import wire


@pytest.fixture(scope="module")
def newer():
    """GE's schema, with a new field in each op."""
    file = FileDescriptorProto.FromString(geattr.ModelDef.DESCRIPTOR.file.serialized_pb)
    [op] = [message for message in file.message_type if message.name == "OpDef"]
    op.field.add(name="priority", number=77, type=FieldDescriptorProto.TYPE_INT64, label=1)
    return SimpleNamespace(**load_messages(file.SerializeToString(), __name__))


@pytest.mark.parametrize("first", ["net.om", "net.air"])
def test_a_new_field_survives_every_format(newer, model, written, tmp_path, first):
    weights = merge_weights(model, b"w" * 24) if first == "net.om" else None
    model.graph[0].op[1].MergeFromString(wire(newer.OpDef(priority=5)))
    data = container([(0, wire(compressed(model))), (1, weights)]) if weights else wire(model)
    path = written(data, first)
    expected = bytes(geattr.load(path).const_data("conv1_weights"))
    for name in ("out.txt", "out.air", "last.txt"):
        file = geattr.load(path, schema=newer)
        op = file.op("conv1_weights")
        assert (type(file.model), op.priority) == (newer.ModelDef, 5)
        assert file.const_array(op).tobytes() == expected
        file.save(path := tmp_path / name)
    assert "\n    priority: 5\n" in path.read_text()
    assert geattr.load(path).unknown_names == ["OpDef.priority"]


def test_a_model_of_another_pool_is_wrapped_live(newer, model, tmp_path):
    theirs = newer.ModelDef.FromString(wire(model))
    file = geattr.ModelFile(theirs)
    file.op("conv1").priority = 9
    assert theirs.graph[0].op[2].priority == 9
    geattr.ModelFile(file.graph()).save(tmp_path / "out.txt")
    assert geattr.load(tmp_path / "out.txt", schema=newer).model.graph[0] == theirs.graph[0]


def test_what_is_not_ges_schema_is_refused():
    with pytest.raises(geattr.KindError, match=r"ge_ir\.proto, found geattr\.domi"):
        geattr.load("net.air", schema=geattr.domi)
    with pytest.raises(geattr.KindError, match=r"found domi\.ModelDef"):
        geattr.ModelFile(geattr.domi.ModelDef())
