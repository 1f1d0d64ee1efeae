"""Telling which message a text holds, or that it is another program's."""

from __future__ import annotations

import re

from geattr._errors import FormatError
from geattr._formats.other_files import TENSORFLOW_TEXT, onnx_text_error

DOMI_FIELDS = {"version", "memory_size", "stream_num", "target_type"}
OLDER_SCHEMA = "this is a model in the older domi schema; parse it into geattr.domi.ModelDef"

_ONNX_FIELDS = {"ir_version", "producer_name", "opset_import"}
_GRAPH_FIELDS = {"op", "input", "output"}
_FIRST_NAME = re.compile(r"(?:\s|#.*\n)*(?:([A-Za-z_]\w*)(?:\s|#.*\n)*[:{<\[]|#.*\Z)")


def first_field(head: bytes) -> str | None:
    """Return the name that a text starts with, "" if it has only comments, or else `None`."""
    # As text, since protobuf takes all of Unicode's spaces for spaces.
    text = head.decode("utf-8-sig", "replace")
    found = _FIRST_NAME.match(text.rstrip())
    return None if found is None else found[1] or ""


def is_bare_graph(text: bytes, file_name: str) -> bool:
    """Tell a `GraphDef` from a `ModelDef`, reading no further than the field that decides."""
    from geattr._formats.text.layout import Rewriter, split_line

    seen: set[str] = set()
    depth = 0
    for line in Rewriter(text).all_lines():
        name = split_line(line)[0].decode()
        if ("graph" in seen and name == "node") or (depth == 0 and name in _ONNX_FIELDS):
            raise onnx_text_error(text, file_name)
        if "graph" in seen:
            break
        if depth == 0:
            if name == "node":
                raise FormatError(TENSORFLOW_TEXT)
            if name == "op" and seen & DOMI_FIELDS:
                raise FormatError(OLDER_SCHEMA)
            if name in _GRAPH_FIELDS:
                return True
            seen.add(name)
        depth += line.endswith(b"{") - (line == b"}")
    return False
