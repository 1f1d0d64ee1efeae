"""A copy of GE's schema whose `OpDef` has a list of each scalar type, and a model that uses them."""

from types import SimpleNamespace

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

import geattr

INTEGER_RANGES = {
    **dict.fromkeys(["int32", "sint32", "sfixed32"], (-(2**31), 2**31 - 1)),
    **dict.fromkeys(["int64", "sint64", "sfixed64"], (-(2**63), 2**63 - 1)),
    **dict.fromkeys(["uint32", "fixed32"], (0, 2**32 - 1)),
    **dict.fromkeys(["uint64", "fixed64"], (0, 2**64 - 1)),
}
VALUES = {
    **{name: [low, high, 1] for name, (low, high) in INTEGER_RANGES.items()},
    "double": [0.1, 1 / 3, 1e300],
    "float": [0.5, -2.0],
    "bool": [False, True],
    "string": ["é"],
    "bytes": [b"\\n"],
}


def build_schema():
    file = descriptor_pb2.FileDescriptorProto.FromString(geattr.ModelDef.DESCRIPTOR.file.serialized_pb)  # fmt: skip
    op = next(message for message in file.message_type if message.name == "OpDef")
    for number, name in enumerate(VALUES, 100):
        op.field.add(name=f"{name}s", number=number, label="LABEL_REPEATED", type=f"TYPE_{name.upper()}")  # fmt: skip
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(file.SerializeToString())
    class_of = getattr(message_factory, "GetMessageClass", None) or message_factory.MessageFactory(pool).GetPrototype  # fmt: skip
    names = ["ModelDef", "GraphDef", "OpDef"]
    return SimpleNamespace(**{n: class_of(pool.FindMessageTypeByName(f"ge.proto.{n}")) for n in names})  # fmt: skip


NEWER_SCHEMA = build_schema()
NEWER_MODEL = NEWER_SCHEMA.ModelDef()
NEWER_MODEL.graph.add().op.add(name="a", **{f"{name}s": values for name, values in VALUES.items()})
