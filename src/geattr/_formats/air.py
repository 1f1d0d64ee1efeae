"""The `.air` format: a binary `ModelDef`, with nothing around it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from geattr._errors import FormatError
from geattr._formats.binary import (
    NO_GRAPH,
    check_size,
    has_no_op,
    has_unknown_fields,
    parse_model,
    serialize_model,
    too_deep,
)
from geattr._formats.interface import Contents, Draft, Format, StoredModel

if TYPE_CHECKING:
    from geattr._formats.stretch import Stretch
    from geattr._generated.ge.messages import ModelDef

_NOT_A_MODEL = "this is not a GE model, or is cut short, damaged or too deep"


def _could_be_air(head: bytes) -> bool:
    return True  # Protobuf has no signature.


def _read(file: Stretch, model_class: type[ModelDef]) -> Contents:
    check_size(len(file))
    wire = file.read()
    model = parse_model(wire, _NOT_A_MODEL, model_class)
    if has_no_op(model) and has_unknown_fields(wire, model_class):
        raise FormatError(NO_GRAPH)
    return Contents([StoredModel(model)])


def _draft(model: ModelDef, style: object) -> Draft:
    wire = serialize_model(model)
    parse_model(wire, str(too_deep()), type(model))  # What cannot be loaded back is not saved.
    return Draft(lambda stream: stream.write(wire))


AIR = Format(
    name="air",
    label=".air graph",
    extensions=(".air",),
    recognises=_could_be_air,
    read=_read,
    draft=_draft,
    is_binary=True,
)
