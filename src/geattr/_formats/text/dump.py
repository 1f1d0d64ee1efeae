"""A text dump as a whole: reading it, and writing it in the style that it was saved in."""

from __future__ import annotations

import codecs
from functools import partial
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from geattr._errors import FormatError
from geattr._formats.binary import (
    NO_GRAPH,
    has_no_op,
    model_of_graph,
    parse_model,
    serialize_model,
    too_deep,
    unknown_fields,
)
from geattr._formats.interface import Contents, Draft, Format, StoredModel
from geattr._formats.scalars import inner_type
from geattr._formats.text.root import DOMI_FIELDS, OLDER_SCHEMA, first_field, is_bare_graph
from geattr._formats.text.writer import write_text

if TYPE_CHECKING:
    from geattr._formats.stretch import Stretch
    from geattr._generated.ge.messages import ModelDef


class _Style(NamedTuple):
    """What a save repeats of the loaded text, so that an edit changes only its own lines."""

    bare_graph: bool = False
    bom: bool = False
    newline: bytes = b"\n"
    final_newline: bool = True


def _recognises(head: bytes) -> bool:
    return first_field(head) is not None


def _read(file: Stretch, model_class: type[ModelDef]) -> Contents:
    from geattr._formats.text.reader import TextReader

    text = file.read()
    has_bom = text.startswith(codecs.BOM_UTF8)
    text = text.removeprefix(codecs.BOM_UTF8)
    style = _Style(
        bare_graph=is_bare_graph(text, file.path.name),
        bom=has_bom,
        # A search for one byte is much the faster.
        newline=b"\r\n" if b"\r" in text and b"\r\n" in text else b"\n",
        final_newline=text.endswith(b"\n"),
    )
    reader, root = TextReader(), model_class.DESCRIPTOR
    if style.bare_graph:
        wire = model_of_graph(reader.read(text, inner_type(root, "graph")))
    else:
        wire = reader.read(text, root)
    del text  # It is the largest thing in memory, and the model is about to need room.

    wire, unknowns = reader.unknowns.extract(wire, root)
    if style.bare_graph and any(u.path in {f"graph[0].{n}" for n in DOMI_FIELDS} for u in unknowns):
        raise FormatError(OLDER_SCHEMA)
    model = parse_model(wire, str(too_deep()), model_class)
    if has_no_op(model) and (unknowns or style.bare_graph):
        raise FormatError(NO_GRAPH)
    return Contents([StoredModel(model)], unknowns, comment_lines=reader.comment_lines, style=style)


def _draft(model: ModelDef, style: object) -> Draft:
    lost = unknown_fields(serialize_model(model), type(model))
    return Draft(partial(_write, model, style if isinstance(style, _Style) else _Style()), lost)


def _write(model: ModelDef, style: _Style, stream: BinaryIO) -> None:
    only_a_graph = len(model.graph) == 1 and len(model.ListFields()) == 1 and model.graph[0].op
    root = model.graph[0] if style.bare_graph and only_a_graph else model
    if style.bom:
        stream.write(codecs.BOM_UTF8)
    if style.newline == b"\n" and style.final_newline:
        write_text(root, stream.write)
        return

    # Each piece's last line end is held back, in case it is the last of all.
    held_back = b""

    def write(lines: bytes) -> None:
        nonlocal held_back
        if lines:
            stream.write(held_back + lines[:-1].replace(b"\n", style.newline))
            held_back = style.newline

    write_text(root, write)
    if style.final_newline:
        stream.write(held_back)


TEXT = Format(
    name="text",
    label="text dump",
    extensions=(".txt", ".pbtxt", ".prototxt", ".textproto", ".txtpb"),
    recognises=_recognises,
    read=_read,
    draft=_draft,
)
