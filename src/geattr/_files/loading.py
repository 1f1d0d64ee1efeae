"""Opening a file. Its content decides its format."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from geattr._errors import FormatError
from geattr._files.model_file import ModelFile
from geattr._files.weights import map_file
from geattr._formats import (
    NO_GRAPH,
    Source,
    StoredModel,
    check_size,
    has_unknown_fields,
    is_container,
    parse_model,
    read_dump,
    refuse_foreign,
    starts_like_text,
    too_deep,
)
from geattr._generated.ge.messages import ModelDef

_HEAD_SIZE = 1 << 16
_NOT_A_MODEL = "this is not a GE model (.om, .air or dump), or is cut short, damaged or too deep"


def load(path: str | os.PathLike[str]) -> ModelFile:
    """Open an `.om` model, an `.air` graph or a text dump."""
    try:
        source = _read(Path(path))
    except FormatError as error:
        raise error.at(os.fspath(path)) from None
    return ModelFile(source._replace(path=Path(path).resolve()))


def _read(path: Path) -> Source:
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise FormatError("this is not a regular file")
    with path.open("rb") as stream:
        head = stream.read(_HEAD_SIZE)
    if is_container(head):
        from geattr._formats import read_om

        return read_om(map_file(path))
    refuse_foreign(head)
    if not starts_like_text(head):
        return _read_binary(path)
    try:
        return _read_text(path)
    except FormatError:
        # A binary model's name field starts with a line break, and can look like text.
        if head.startswith(b"\n"):
            with suppress(FormatError):
                return _read_binary(path)
        raise


def _read_text(path: Path) -> Source:
    wire, style, unknown_names = read_dump(path.read_bytes(), path.name)
    model = parse_model(wire, str(too_deep()))
    if _has_no_op(model) and (unknown_names or style.bare_graph):
        raise FormatError(NO_GRAPH)
    return Source([StoredModel(model)], "text", unknown_names=sorted(unknown_names), style=style)


def _read_binary(path: Path) -> Source:
    check_size(path.stat().st_size)
    wire = path.read_bytes()
    model = parse_model(wire, _NOT_A_MODEL)
    if _has_no_op(model) and has_unknown_fields(wire):
        raise FormatError(NO_GRAPH)
    return Source([StoredModel(model)], "air")


def _has_no_op(model: ModelDef) -> bool:
    """Another program's protobuf can parse as a model, but as one with nothing in it."""
    return not any(graph.op for graph in model.graph)
