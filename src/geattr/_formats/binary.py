"""A `ModelDef` to and from its wire bytes, within protobuf's limits."""

from __future__ import annotations

import warnings
from collections.abc import Iterator

from google.protobuf.descriptor import Descriptor
from google.protobuf.internal import api_implementation
from google.protobuf.message import DecodeError, EncodeError

from geattr._errors import FormatError
from geattr._generated.ge.messages import ModelDef
from geattr._graph import attributes_in
from geattr._wire import DELIMITED, MAX_DEPTH, delimited, field_key, split_fields

MAX_MODEL_SIZE = 2**31 - 1
NO_GRAPH = "this is not a GE model: it holds no graph"


def too_deep() -> FormatError:
    """Return the error for messages that no protobuf parser, GE's included, would read."""
    return FormatError(f"messages nest more than {MAX_DEPTH} deep")


def check_size(size: int) -> None:
    """Refuse a model that protobuf cannot hold."""
    if size > MAX_MODEL_SIZE:
        raise FormatError(f"the model takes {size:,} bytes, and protobuf's limit is 2 GiB")


def parse_model(wire: bytes, problem: str, model_class: type[ModelDef]) -> ModelDef:
    """Parse a model, which must have a graph. `problem` says what it means if that fails."""
    check_size(len(wire))
    model = model_class()
    try:
        # Protobuf 3.20 stops at a stray zero byte, with only a warning.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)
            parsed = model.MergeFromString(wire)
    except (DecodeError, UnicodeError, RecursionError):  # The last two are the Python backend's.
        raise FormatError(problem) from None
    if parsed != len(wire):
        raise FormatError(problem)
    if not model.graph:
        raise FormatError(NO_GRAPH)
    return model


def has_no_op(model: ModelDef) -> bool:
    """Return whether a model is empty, as another program's protobuf is when read as one."""
    return not any(graph.op for graph in model.graph)


def serialize_model(model: ModelDef) -> bytes:
    """Return a model's bytes, which are the same on every run."""
    _open_maps(model)
    try:
        wire = model.SerializeToString(deterministic=True)
    except (EncodeError, ValueError):
        raise FormatError(f"the model is past 2 GiB, or {too_deep()}") from None
    check_size(len(wire))
    return wire


def _open_maps(model: ModelDef) -> None:
    """Until a map is looked into, protobuf 3.20 keeps its duplicate keys and unknown fields."""
    if api_implementation.Type() == "cpp":
        for _ in attributes_in(model):
            pass


def model_of_graph(graph: bytes) -> bytes:
    """Return the bytes of a model that has just one graph."""
    return delimited(field_key(ModelDef.GRAPH_FIELD_NUMBER, DELIMITED), graph)


def has_unknown_fields(wire: bytes, model_class: type[ModelDef] = ModelDef) -> bool:
    """Return whether a serialised model has any field that the schema lacks."""
    known = parse_model(wire, str(too_deep()), model_class)
    _open_maps(known)
    size = len(known.SerializeToString())
    known.DiscardUnknownFields()
    return len(known.SerializeToString()) < size


def unknown_fields(wire: bytes, model_class: type[ModelDef] = ModelDef) -> list[str]:
    """Name those fields, as in "OpDef field 40"."""
    if not has_unknown_fields(wire, model_class):
        return []
    try:
        names = sorted(set(_unknown_numbers(memoryview(wire), model_class.DESCRIPTOR)))
    except DecodeError:
        names = []
    return names or ["a field of an unknown type"]


def _unknown_numbers(wire: memoryview, message: Descriptor) -> Iterator[str]:
    for number, payload in split_fields(wire):
        if (field := message.fields_by_number.get(number)) is None:
            yield f"{message.name} field {number}"
        elif field.message_type:
            yield from _unknown_numbers(payload, field.message_type)
