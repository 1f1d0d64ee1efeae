"""Saying where a call failed. Accessors come here only once something has gone wrong."""

from __future__ import annotations

import re
from collections.abc import MutableMapping, MutableSequence
from contextlib import suppress
from typing import Final

from google.protobuf.message import Message

from geattr._errors import GeAttrError, KindError, RangeError, short_repr, wrong_type
from geattr.runtime._messages import is_blank

REFUSALS: Final = (GeAttrError, AttributeError, TypeError, ValueError, SystemError)
"""Our own errors, and those that protobuf raises for a bad key or a bad holder."""


def place_of(holder: object, key: object = None) -> str:
    """Name a holder and one of its attributes, as in "op 'conv1', attribute 'strides'"."""
    parts = []
    if isinstance(holder, Message) and hasattr(holder, "name"):
        noun = holder.DESCRIPTOR.name
        if ending := re.search(r"(?<=.)(Def|Proto)$", noun):
            noun = noun[: ending.start()].lower()
        parts.append(f"{noun} {holder.name!r}" if holder.name else noun)
    if key is not None:
        parts.append(f"attribute {key!r}")
    return ", ".join(parts)


def check_key(key: object) -> None:
    """Refuse a key that a protobuf map cannot hold."""
    if not isinstance(key, str):
        raise wrong_type("a str key", key)
    try:
        key.encode()
    except UnicodeEncodeError:
        raise RangeError(f"expected a key in UTF-8, found {short_repr(key)}") from None


def located(error: Exception, holder: object, key: object, expected: type) -> Exception:
    """Return the error to raise for a failed call on `holder`, which should be an `expected`."""
    try:
        check_key(key)
    except GeAttrError as bad_key:
        return bad_key.at(place_of(holder))
    if isinstance(error, GeAttrError):
        return error.at(place_of(holder, key))
    if not issubclass(expected, Message):
        if isinstance(holder, expected):
            return _lacking(error, holder, key)
        is_map = expected is MutableMapping
        return wrong_type(
            "an attribute map" if is_map else "a repeated field of attributes", holder
        )
    wanted = expected.DESCRIPTOR.full_name
    found = holder.DESCRIPTOR.full_name if isinstance(holder, Message) else None
    if found != wanted:
        return KindError(f"expected {wanted}, found {found or type(holder).__name__}")
    return error if type(holder) is expected else _lacking(error, holder, key)


def _lacking(error: Exception, holder: object, key: object) -> Exception:
    """Protobuf raises these two for a field that another version of the schema does not have."""
    if isinstance(error, AttributeError | ValueError):
        problem = f"the schema of this message has no field for this kind ({error})"
        return KindError(problem, place_of(holder, key))
    return error


def refused_write(
    error: Exception, holder: object, key: object, expected: type, field: str
) -> Exception:
    """Like `located`, for a write. `field` is the holder's container, or empty for a bare one."""
    # That a holder's schema lacks a field shows only once the key is inserted.
    if isinstance(error, AttributeError | ValueError) and not isinstance(error, GeAttrError):
        with suppress(*REFUSALS):
            _remove_new_key(getattr(holder, field) if field else holder, key)
    return located(error, holder, key, expected)


def _remove_new_key(attrs: object, key: object) -> None:
    if isinstance(attrs, MutableMapping):
        if key in attrs and is_blank(attrs[key]):
            del attrs[key]
    elif isinstance(attrs, MutableSequence) and attrs:
        set_in_last = [value for _, value in attrs[-1].ListFields()]
        if set_in_last == [key]:
            del attrs[-1]
