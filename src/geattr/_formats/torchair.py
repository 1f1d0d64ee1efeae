"""torchair's `.pbtxt`: a GE graph dressed as a TensorFlow one, so that viewers can draw it.

Each op is a `node`, whose attributes are strings that hold the text of an `AttrDef`. Its
descriptors are attributes too, under the keys `[i]<name>` and `[o]<name>`.
"""

from __future__ import annotations

import codecs
import re
from collections import defaultdict
from functools import cache
from typing import TYPE_CHECKING, Literal

from google.protobuf.descriptor import Descriptor

from geattr._errors import FormatError
from geattr._formats.binary import model_of_graph, parse_model, too_deep
from geattr._formats.gaps import Omissions
from geattr._formats.interface import Contents, Format, StoredModel
from geattr._formats.other_files import TENSORFLOW_TEXT
from geattr._formats.scalars import inner_type, key_of
from geattr._formats.text.root import first_field
from geattr._wire import delimited, split_fields

if TYPE_CHECKING:
    from geattr._formats.stretch import Stretch
    from geattr._formats.text.reader import TextReader
    from geattr._generated.ge.messages import ModelDef, OpDef

_DESCRIPTOR_FIELDS = {b"[i]": "input_desc", b"[o]": "output_desc"}
_KEPT_FIELDS = {
    "ModelDef": {"graph"},
    "GraphDef": {"op"},
    "OpDef": {"name", "type", "input", "attr", *_DESCRIPTOR_FIELDS.values()},
}
_DESCRIPTOR_KEY = re.compile(rb"""["']\[[io]\]""")
# torchair prints Python's repr of a value. Its earlier releases had TensorFlow print the graph.
_PRINTED_BY_TORCHAIR = re.compile(rb"s: '")

# The messages of the view. A field's number is its position, and a value is its message type.
_VIEW: dict[str, dict[str, str | None]] = {
    "Graph": {"node": "Node"},
    "Node": {"name": None, "op": None, "input": None, "attr": "Attr"},
    "Attr": {"key": None, "value": "Value"},
    "Value": {"s": None},
}
_REPEATED = {"node", "input", "attr"}


@cache
def _view_descriptor() -> Descriptor:
    from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field
    from google.protobuf.descriptor_pb2 import FileDescriptorProto
    from google.protobuf.descriptor_pool import DescriptorPool

    file = FileDescriptorProto(name="view.proto", syntax="proto3")
    for message_name, fields in _VIEW.items():
        message = file.message_type.add(name=message_name)
        for number, (name, inner) in enumerate(fields.items(), 1):
            label = Field.LABEL_REPEATED if name in _REPEATED else Field.LABEL_OPTIONAL
            field = message.field.add(name=name, number=number, label=label)
            if inner:
                field.type, field.type_name = Field.TYPE_MESSAGE, f".{inner}"
            else:
                field.type = Field.TYPE_BYTES if name == "s" else Field.TYPE_STRING
    pool = DescriptorPool()
    pool.AddSerializedFile(file.SerializeToString())
    return pool.FindMessageTypeByName("Graph")


def _fields(wire: bytes, message_name: str) -> dict[str, list[bytes]]:
    """Return the values in one of the view's messages, by the name of their field."""
    names, values = list(_VIEW[message_name]), defaultdict(list)
    for number, payload in split_fields(memoryview(wire)):
        values[names[number - 1]].append(bytes(payload))
    return values


class _OpWriter:
    """Turns nodes into the wire bytes of ops."""

    def __init__(self, op_descriptor: Descriptor, reader: TextReader) -> None:
        self._reader = reader
        self._descriptor, self._fields = op_descriptor, op_descriptor.fields_by_name
        self._converted: dict[bytes, bytes] = {}

    def op(self, wire: bytes) -> bytes:
        node = _fields(wire, "Node")
        name = b"".join(node["name"])
        parts = [self._field("name", name), self._field("type", b"".join(node["op"]))]
        for source in node["input"]:
            is_control = source.startswith(b"^")
            parts.append(self._field("input", source[1:] + b":-1" if is_control else source))
        for attr in node["attr"]:
            if attr not in self._converted:
                try:
                    self._converted[attr] = self._attribute(attr)
                except FormatError as error:
                    raise error.at(f"node {name.decode()!r}") from None
            parts.append(self._converted[attr])
        return b"".join(parts)

    def _attribute(self, wire: bytes) -> bytes:
        attr = _fields(wire, "Attr")
        key, text = b"".join(attr["key"]), b"".join(_fields(b"".join(attr["value"]), "Value")["s"])
        try:
            if name := _DESCRIPTOR_FIELDS.get(key[:3]):
                return self._field(
                    name, self._reader.read(text, inner_type(self._descriptor, name))
                )
            entry_type = inner_type(self._descriptor, "attr")
            key_field, value_field = entry_type.fields
            value = self._reader.read(text, inner_type(entry_type, "value"))
        except FormatError as error:
            raise FormatError(error.problem, f"attribute {key.decode()!r}") from None
        entry = delimited(key_of(key_field), key) + delimited(key_of(value_field), value)
        return self._field("attr", entry)

    def _field(self, name: str, payload: bytes) -> bytes:
        return delimited(key_of(self._fields[name]), payload)


def _recognises(head: bytes) -> bool:
    return first_field(head) == "node"


def _read(file: Stretch, model_class: type[ModelDef]) -> Contents:
    from geattr._formats.text.reader import TextReader

    text = file.read().removeprefix(codecs.BOM_UTF8)
    if not _DESCRIPTOR_KEY.search(text):
        raise FormatError(TENSORFLOW_TEXT)
    root = model_class.DESCRIPTOR
    graph = inner_type(root, "graph")
    op_field = graph.fields_by_name["op"]

    nodes, reader = _nodes(text, TextReader()), TextReader()
    writer = _OpWriter(inner_type(graph, "op"), reader)
    ops = b"".join(delimited(key_of(op_field), writer.op(node)) for node in nodes)
    wire, unknowns = reader.unknowns.extract(model_of_graph(ops), root)
    model = parse_model(wire, str(too_deep()), model_class)
    if not _PRINTED_BY_TORCHAIR.search(text):
        for op in model.graph[0].op:
            _put_in_port_order(op, "input")
            _put_in_port_order(op, "output")

    omitted = frozenset(
        f"{message.name}.{field.name}"
        for message in (root, graph, inner_type(graph, "op"))
        for field in message.fields
        if field.name not in _KEPT_FIELDS[message.name]
    )
    return Contents(
        [StoredModel(model)],
        # The lines that the reader counted are those of a string, not of the file.
        [unknown._replace(line=None) for unknown in unknowns],
        Omissions("torchair's .pbtxt", omitted, subgraphs=True),
    )


def _nodes(text: bytes, reader: TextReader) -> list[bytes]:
    view, unknowns = reader.unknowns.extract(
        reader.read(text, _view_descriptor()), _view_descriptor()
    )
    if unknowns:
        problem = f"torchair's .pbtxt has no field {unknowns[0].name!r}{unknowns[0].hint}"
        raise FormatError(problem, f"line {unknowns[0].line}")
    return _fields(view, "Graph")["node"]


def _put_in_port_order(op: OpDef, side: Literal["input", "output"]) -> None:
    """TensorFlow prints descriptors in the order of their names, and only one for each name."""
    descriptors = op.input_desc if side == "input" else op.output_desc
    names, indexes = f"_{side}_name_key", f"_{side}_name_value"
    ports: dict[bytes, int] = {}
    if names in op.attr and indexes in op.attr:
        ports = dict(zip(op.attr[names].list.s, op.attr[indexes].list.i, strict=False))
    if sorted(ports.get(desc.name.encode(), -1) for desc in descriptors) == [*range(len(ports))]:
        descriptors.sort(key=lambda desc: ports[desc.name.encode()])
    elif max(len(descriptors), len(ports)) > 1:
        problem = f"the file does not say in which order its {side}s' descriptors go"
        raise FormatError(f"{problem}; have torchair dump a .txt instead", f"node {op.name!r}")


TORCHAIR = Format(
    name="torchair",
    label="torchair .pbtxt",
    extensions=(),
    recognises=_recognises,
    read=_read,
    read_only_reason="torchair's .pbtxt cannot be written, since it is only a view of a graph",
)
