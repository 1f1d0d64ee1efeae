"""ColossalAI's path helpers, for any Python object and for IR messages."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sized
from typing import Any

from google.protobuf.message import Message

from geattr._errors import (
    AmbiguousNameError,
    GeAttrError,
    ItemIndexError,
    KindError,
    MissingError,
    MissingFieldError,
    bad_index,
    missing_key,
)
from geattr._paths import edits
from geattr._paths.containers import READERS
from geattr._paths.syntax import Step, parse
from geattr.runtime import NO_DEFAULT

_NOT_THERE = (MissingError, MissingFieldError, ItemIndexError)
_FAILURES = (GeAttrError, AttributeError, LookupError, TypeError)
_ABSENT = object()


def getattr_(obj: object, attr: str, ignore: bool = False, *, default: object = NO_DEFAULT) -> Any:
    """Return the value at a path. If there is none: `default`, or with `ignore`, `None`."""
    return _walk(obj, attr, parse(attr), None if ignore and default is NO_DEFAULT else default)


def hasattr_(obj: object, attr: str) -> bool:
    """Return whether a path leads to a value."""
    return _walk(obj, attr, parse(attr), _ABSENT) is not _ABSENT


def setattr_(obj: object, attr: str, value: object, ignore: bool = False) -> None:
    """Set the value at a path. Only the last step is created. `ignore` skips a path that is cut."""
    _edit(obj, attr, ignore, edits.assign, value)


def delattr_(obj: object, attr: str, ignore: bool = False) -> None:
    """Remove the value at a path, or reset a message's field. `ignore` skips a missing one."""
    _edit(obj, attr, ignore, edits.remove)


def _walk(obj: Any, path: str, steps: tuple[Step, ...], default: object) -> Any:
    for end, is_name, key, key_follows in steps:
        try:
            if is_name:
                obj = getattr(obj, key)
            elif type(obj) in READERS:
                obj = READERS[type(obj)](obj, key, key_follows)
            else:
                obj = obj[key]
        except _FAILURES as error:
            if not _is_the_steps_own(error, obj, is_name, key):
                raise
            leads_nowhere = isinstance(error, AttributeError | LookupError | TypeError)
            if default is NO_DEFAULT or not leads_nowhere or isinstance(error, AmbiguousNameError):
                raise _at_step(_explain(error, obj, is_name, key), path, end) from None
            return default
    return obj


def _edit(obj: object, path: str, ignore: bool, edit: Callable[..., None], *value: object) -> None:
    steps = parse(path)
    parent = _walk(obj, path, steps[:-1], _ABSENT if ignore else NO_DEFAULT)
    if parent is _ABSENT:
        return
    end, is_name, key, _ = steps[-1]
    try:
        edit(parent, is_name, key, *value)
    except _FAILURES as error:
        read_only = is_name and isinstance(error, AttributeError) and hasattr(parent, key)
        if read_only or not _is_the_steps_own(error, parent, is_name, key):
            raise
        ours = _explain(error, parent, is_name, key)
        if not (ignore and isinstance(ours, _NOT_THERE)):
            raise _at_step(ours, path, end) from None


def _is_the_steps_own(error: Exception, obj: object, is_name: bool, key: Any) -> bool:
    """Tell a step that failed from a fault in the property or method that the step called."""
    if isinstance(error, GeAttrError):
        return not is_name or isinstance(obj, Message)
    if isinstance(error, AttributeError):
        return is_name and (error.name == key or not hasattr(type(obj), key))
    if isinstance(error, TypeError):
        from traceback import walk_tb

        *_, (frame, _) = walk_tb(error.__traceback__)
        return not is_name and frame.f_globals.get("__package__") == __package__
    return not is_name


def _explain(error: Exception, obj: Any, is_name: bool, key: Any) -> GeAttrError:
    if isinstance(error, GeAttrError):
        return error
    if is_name:
        known = obj.DESCRIPTOR.fields_by_name if isinstance(obj, Message) else dir(obj)
        return MissingFieldError(f"{type(obj).__name__} has no attribute {key!r}", key, known)
    if isinstance(error, IndexError):
        return bad_index(key, len(obj)) if isinstance(obj, Sized) else ItemIndexError(str(error))
    if isinstance(error, LookupError):
        return missing_key(key, map(str, obj) if isinstance(obj, Mapping) else ())
    return KindError(str(error))


def _at_step(error: GeAttrError, path: str, end: int) -> GeAttrError:
    start = max((step[0] for step in parse(path) if step[0] < end), default=0)
    return error.at(f"path {path!r}, step {path[start:end].removeprefix('.')!r}")
