"""The record functions: GE's `GE_SERIALIZABLE`, for dataclasses."""

from __future__ import annotations

from typing import TypeVar

from google.protobuf.message import Message

from geattr._errors import RangeError, wrong_type
from geattr._generated.ge.messages import NamedAttrs
from geattr._generated.ge.value import AttrValue
from geattr._records.plan import plan_for

_RecordT = TypeVar("_RecordT")

_TOO_DEEP = "records nest too deep, or a record holds itself"


def read_attrs(message: Message, cls: type[_RecordT], field: str | None = None) -> _RecordT:
    """Return a dataclass of a message's attributes. `field` is as for `AttrHolder`."""
    if not isinstance(cls, type):
        raise wrong_type("a dataclass", cls)
    try:
        return plan_for(cls, type(message), field).read(message)
    except RecursionError:
        raise RangeError(_TOO_DEEP) from None


def write_attrs(message: Message, record: object, field: str | None = None) -> None:
    """Store a dataclass's fields as attributes, all or nothing. Other attributes stay."""
    try:
        plan_for(type(record), type(message), field).write(message, record)
    except RecursionError:
        raise RangeError(_TOO_DEEP) from None


def to_named_attrs(record: object) -> NamedAttrs:
    """Return a dataclass as GE stores a struct: no name, and one attribute for each field."""
    named_attrs = NamedAttrs()
    write_attrs(named_attrs, record)
    return named_attrs


def from_named_attrs(source: NamedAttrs | AttrValue, cls: type[_RecordT]) -> _RecordT:
    """Return the dataclass that a `NamedAttrs`, or a value that holds one, stands for."""
    return read_attrs(source.get_named_attrs() if isinstance(source, AttrValue) else source, cls)
