"""Writing a model. Everything that can refuse comes before the first write."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from geattr._errors import FormatError, GeAttrError, RangeError, bad_index
from geattr._files import weights as _weights
from geattr._files.atomic import replacing
from geattr._files.weight_files import copy_weight_files
from geattr._formats import (
    Source,
    TextStyle,
    check_size,
    parse_model,
    serialize_model,
    too_deep,
    unknown_fields,
    write_text,
)
from geattr._generated.ge.messages import ModelDef, OpDef
from geattr._graph import PlacedGraph, graphs_in
from geattr.runtime import place_of

_BY_EXTENSION = {
    **dict.fromkeys((".om", ".omc"), "om"),
    **dict.fromkeys((".txt", ".pbtxt", ".prototxt", ".textproto", ".txtpb"), "text"),
    ".air": "air",
}

OM_IS_READ_ONLY = (
    "an .om cannot be written, since an edit would not reach the kernels that are compiled into it"
)


def save(
    source: Source,
    path: Path,
    stated_format: str | None,
    *,
    weights: bool,
    number: int | None,
    drop_unknown: bool,
) -> None:
    """Do the work of `ModelFile.save`."""
    as_text = _format_for(source, path, stated_format) == "text"
    number = _model_number(source, number)
    model = source.models[number].model
    if weights and source.format == "om":
        model = _with_inline_weights(source, number)
    wire = serialize_model(model)

    lost = list(source.unknown_names)
    if as_text:
        lost += unknown_fields(wire)
    else:
        parse_model(wire, str(too_deep()))  # What cannot be loaded back must not be saved.
    if lost and not drop_unknown:
        names = ", ".join(lost[:20]) + ", ..." * (len(lost) > 20)
        advice = "drop_unknown=True, or --drop-unknown, allows that"
        raise FormatError(f"it would lose what our schema lacks ({names}); {advice}")

    if weights and source.path and source.path.parent != path.resolve().parent:
        ops = (op for placed in graphs_in(model) for op in placed.graph.op)
        copy_weight_files(ops, source.path.parent, path.resolve().parent)
    with replacing(path) as file:
        if as_text:
            _write_dump(model, file, source.style)
        else:
            file.write(wire)


def _format_for(source: Source, path: Path, stated: str | None) -> str:
    if stated not in (None, "air", "text", "om"):
        raise RangeError(f'expected the format "air" or "text", found {stated!r}')
    in_place = path.resolve() == source.path
    by_extension = _BY_EXTENSION.get(path.suffix.lower())
    implied = source.format if in_place else by_extension
    if "om" in (stated, implied):
        raise FormatError(f"{OM_IS_READ_ONLY}; save it as .air or .txt")
    if source.format == "om" and not (stated or implied):
        raise FormatError("the extension names no format; use .air or .txt, or state the format")
    return stated or implied or source.format


def _model_number(source: Source, number: int | None) -> int:
    count = len(source.models)
    if number is None and not all(stored.repeats_root for stored in source.models[1:]):
        raise FormatError(
            f"the file nests {count} models; say which with model= (--model), from 0 to {count - 1}"
        )
    if not -count <= (number or 0) < count:
        raise bad_index(number or 0, count).at("models")
    return (number or 0) % count


def _with_inline_weights(source: Source, number: int) -> ModelDef:
    model = ModelDef()
    model.CopyFrom(source.models[number].model)
    merged = list(_merged_constants(source, graphs_in(model, number)))
    check_size(sum(len(data) for _, data in merged))
    for op, data in merged:
        op.attr["value"].t.data = bytes(data)
    return model


def _merged_constants(
    source: Source, graphs: Iterator[PlacedGraph]
) -> Iterator[tuple[OpDef, memoryview]]:
    for placed in graphs:
        for op in placed.graph.op:
            if op.type in _weights.CONST_TYPES and "value" in op.attr:
                try:
                    data = _weights.merged_data(op.attr["value"].t, source.models, placed)
                except GeAttrError as error:
                    raise FormatError(f"{error}; save without weights", place_of(op)) from None
                if data is not None:
                    yield op, data


def _write_dump(model: ModelDef, file: BinaryIO, style: TextStyle) -> None:
    only_a_graph = len(model.graph) == 1 and len(model.ListFields()) == 1 and model.graph[0].op
    newline = b"\r\n" if style.crlf else b"\n"
    if style.bom:
        file.write(codecs.BOM_UTF8)
    write_text(
        model.graph[0] if style.bare_graph and only_a_graph else model,
        (lambda text: file.write(text.replace(b"\n", newline))) if style.crlf else file.write,
    )
    if not style.final_newline:
        file.truncate(file.tell() - len(newline))
