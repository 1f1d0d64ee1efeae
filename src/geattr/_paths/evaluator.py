"""Following a path, and taking the last step of one that writes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence, Sized
from types import FunctionType
from typing import Any

from google.protobuf.message import Message

from geattr._errors import (
    AmbiguousNameError,
    GeAttrError,
    ItemIndexError,
    KindError,
    MissingError,
    MissingFieldError,
    RangeError,
    bad_index,
    missing_key,
)
from geattr._paths.bare import ENTRANCES
from geattr._paths.containers import NOWHERE, Container
from geattr._paths.fields import field_of, fields_of, no_such_field
from geattr._paths.syntax import Step, parse

_NOT_THERE = (MissingError, MissingFieldError, ItemIndexError)
_FAILURES = (GeAttrError, AttributeError, LookupError, TypeError)


def follow(
    obj: Any, path: str, steps: Sequence[Step], missing_ok: bool = False, fields_only: bool = False
) -> Any:
    """Return what some steps of a path lead to. With `missing_ok`, that may be `NOWHERE`.

    With `fields_only`, a name reaches a message's field, and never a Python attribute.
    """
    for step in steps:
        try:
            if step.is_name:
                if isinstance(obj, Message) and (field := fields_of(type(obj)).get(step.key)):
                    key = step.next_key
                    obj = field.read(obj) if key is None else field.enter(obj, key)
                elif fields_only:
                    raise no_such_field(obj, step.key)
                else:
                    obj = getattr(obj, step.key)
            elif isinstance(obj, Container):
                if (obj := obj.find(step, missing_ok)) is NOWHERE:
                    break
            elif type(obj) in ENTRANCES:
                obj = ENTRANCES[type(obj)](obj).find(step, False)
            else:
                obj = obj[step.key]
        except _FAILURES as error:
            if not (fields_only or _is_the_steps_own(error, obj, step, "__getitem__")):
                raise
            if missing_ok and not isinstance(error, AmbiguousNameError | RangeError):
                return NOWHERE
            raise at_step(_explain(error, obj, step), path, step) from None
    return obj


def assign(obj: object, path: str, value: object, missing_ok: bool = False) -> None:
    """Set the field, Python attribute or item at a path."""

    def change(parent: Any, step: Step) -> None:
        if not step.is_name:
            parent[step.key] = value
        elif isinstance(parent, Message):
            field_of(parent, step.key).write(parent, value)
        else:
            setattr(parent, step.key, value)

    _edit(obj, path, change, "__setitem__", missing_ok)


def remove(obj: object, path: str, missing_ok: bool = False) -> None:
    """Reset the field, or delete the Python attribute or item, at a path."""

    def change(parent: Any, step: Step) -> None:
        if not step.is_name:
            del parent[step.key]
        elif isinstance(parent, Message):
            field_of(parent, step.key).reset(parent)
        else:
            delattr(parent, step.key)

    _edit(obj, path, change, "__delitem__", missing_ok)


def _edit(
    obj: object, path: str, change: Callable[[Any, Step], None], method: str, missing_ok: bool
) -> None:
    steps = parse(path)
    parent, step = follow(obj, path, steps[:-1], missing_ok), steps[-1]
    if parent is NOWHERE:
        return
    if not step.is_name and type(parent) in ENTRANCES:
        parent = ENTRANCES[type(parent)](parent)
    try:
        change(parent, step)
    except _FAILURES as error:
        read_only = isinstance(error, AttributeError) and step.is_name and hasattr(parent, step.key)
        if read_only or not _is_the_steps_own(error, parent, step, method):
            raise
        ours = _explain(error, parent, step)
        if not (missing_ok and isinstance(ours, _NOT_THERE)):
            raise at_step(ours, path, step) from None


def at_step(error: GeAttrError, path: str, step: Step) -> GeAttrError:
    """Name the step at which an error happened."""
    return error.at(f"path {path!r}, step {step.text!r}")


def _is_the_steps_own(error: Exception, obj: object, step: Step, method: str) -> bool:
    """Tell a step that failed from a fault in the object's own property, or its own `method`."""
    if isinstance(error, GeAttrError):
        return not step.is_name or isinstance(obj, Message)
    if isinstance(error, AttributeError):
        return step.is_name and (error.name == step.key or not hasattr(type(obj), step.key))
    if isinstance(error, TypeError):
        return not step.is_name and not isinstance(getattr(type(obj), method, None), FunctionType)
    return not step.is_name


def _explain(error: Exception, obj: object, step: Step) -> GeAttrError:
    """Turn Python's error for a failed step into ours."""
    if isinstance(error, GeAttrError):
        return error
    if step.is_name:
        if isinstance(obj, Message):
            return no_such_field(obj, step.key)
        problem = f"{type(obj).__name__} has no attribute {step.key!r}"
        return MissingFieldError(problem, step.key, dir(obj))
    if isinstance(error, IndexError):
        if isinstance(obj, Sized):
            return bad_index(step.key, len(obj))
        return ItemIndexError(str(error))
    if isinstance(error, LookupError):
        return missing_key(step.key, map(str, obj) if isinstance(obj, Mapping) else ())
    return KindError(str(error))
