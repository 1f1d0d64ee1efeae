"""A text dump as a whole: its root message, and the way it was saved."""

from __future__ import annotations

import codecs
import re
from typing import NamedTuple

from geattr._errors import FormatError
from geattr._formats.binary import model_of_graph
from geattr._formats.other_files import onnx_text_error
from geattr._formats.source import TextStyle
from geattr._formats.text.reader import text_to_wire
from geattr._formats.text.tokens import words
from geattr._generated.ge.messages import GraphDef, ModelDef
from geattr._wire import MAX_DEPTH

_ONNX_FIELDS = {"ir_version", "producer_name", "opset_import"}
_DOMI_FIELDS = {"version", "memory_size", "stream_num", "target_type"}
_NOT_GE_PROTO = "this is a model in the older domi schema; parse it into geattr.domi.ModelDef"
_FIRST_FIELD = re.compile(r"(\s|#.*\n)*([A-Za-z_]\w*(\s|#.*\n)*[:{<\[]|#.*\Z|\Z)")


class Dump(NamedTuple):
    """A text dump, as the wire bytes of a `ModelDef`."""

    wire: bytes
    style: TextStyle
    unknown_names: set[str]


def starts_like_text(data: bytes) -> bool:
    """Return whether the first thing after any comments is a field's name."""
    # As text, since protobuf takes all of Unicode's spaces for spaces.
    return _FIRST_FIELD.match(data.decode("utf-8-sig", "replace")) is not None


def read_dump(text: bytes, file_name: str) -> Dump:
    """Read a text `ModelDef`, or a bare `GraphDef` as a model of one graph."""
    style = TextStyle(
        bom=text.startswith(codecs.BOM_UTF8),
        crlf=b"\r" in text and b"\r\n" in text,
        final_newline=text.endswith(b"\n"),
    )
    text = text.removeprefix(codecs.BOM_UTF8)
    if style.crlf:
        text = text.replace(b"\r\n", b"\n")
    if _is_model(text, file_name):
        wire, unknown_names = text_to_wire(text, ModelDef.DESCRIPTOR)
        return Dump(wire, style, unknown_names)
    wire, unknown_names = text_to_wire(text, GraphDef.DESCRIPTOR)
    if unknown_names & {f"GraphDef.{name}" for name in _DOMI_FIELDS}:
        raise FormatError(_NOT_GE_PROTO)
    return Dump(model_of_graph(wire), style._replace(bare_graph=True), unknown_names)


def _is_model(text: bytes, file_name: str) -> bool:
    """Tell the root by its field names, reading no further than the first that decides."""
    seen: set[str] = set()
    for name, _, is_name, blocks in words(text, MAX_DEPTH):
        if not is_name:
            continue
        if (blocks, name) == (("graph",), "node") or (not blocks and name in _ONNX_FIELDS):
            raise onnx_text_error(text, file_name)
        if "graph" in seen:
            break
        if blocks:
            continue
        if name == "node":
            raise FormatError(
                "this is a TensorFlow-style view, such as torchair's .pbtxt, and not GE IR; "
                "open the .air file or the .txt dump beside it"
            )
        if name == "op" and seen & _DOMI_FIELDS:
            raise FormatError(_NOT_GE_PROTO)
        if name in ("op", "input", "output"):
            return False
        seen.add(name)
    return True
