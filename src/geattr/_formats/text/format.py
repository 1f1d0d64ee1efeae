"""The text dump, as a format."""

from __future__ import annotations

import codecs
from functools import partial
from typing import TYPE_CHECKING, BinaryIO

from geattr._errors import FormatError
from geattr._formats.binary import (
    NO_GRAPH,
    has_no_op,
    parse_model,
    serialize_model,
    too_deep,
    unknown_fields,
)
from geattr._formats.gaps import Unknown
from geattr._formats.interface import Contents, Draft, Format, StoredModel
from geattr._formats.source import TextStyle
from geattr._formats.text.dump import read_dump, starts_like_text
from geattr._formats.text.writer import write_text

if TYPE_CHECKING:
    from geattr._formats.stretch import Stretch
    from geattr._generated.ge.messages import ModelDef


def _recognises(head: bytes) -> bool:
    return starts_like_text(head) and bool(head.removeprefix(codecs.BOM_UTF8).strip())


def _read(file: Stretch, model_class: type[ModelDef]) -> Contents:
    wire, style, unknown_names = read_dump(file.read(), file.path.name)
    model = parse_model(wire, str(too_deep()), model_class)
    if has_no_op(model) and (unknown_names or style.bare_graph):
        raise FormatError(NO_GRAPH)
    return Contents([StoredModel(model)], [*map(_unknown, sorted(unknown_names))], style=style)


def _unknown(label: str) -> Unknown:
    message, _, name = label.rpartition(".")
    return Unknown("field" if message else "enum", name, message, name, ())


def _draft(model: ModelDef, style: object) -> Draft:
    lost = unknown_fields(serialize_model(model), type(model))
    return Draft(
        partial(_write, model, style if isinstance(style, TextStyle) else TextStyle()), lost
    )


def _write(model: ModelDef, style: TextStyle, stream: BinaryIO) -> None:
    only_a_graph = len(model.graph) == 1 and len(model.ListFields()) == 1 and model.graph[0].op
    newline = b"\r\n" if style.crlf else b"\n"
    if style.bom:
        stream.write(codecs.BOM_UTF8)
    write_text(
        model.graph[0] if style.bare_graph and only_a_graph else model,
        (lambda text: stream.write(text.replace(b"\n", newline))) if style.crlf else stream.write,
    )
    if not style.final_newline and stream.seekable():
        stream.truncate(stream.tell() - len(newline))


TEXT = Format(
    name="text",
    label="text dump",
    extensions=(".txt", ".pbtxt", ".prototxt", ".textproto", ".txtpb"),
    recognises=_recognises,
    read=_read,
    draft=_draft,
)
