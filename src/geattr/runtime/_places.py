"""Saying where a call failed. Accessors come here only once something has gone wrong."""

from __future__ import annotations

from collections.abc import MutableMapping
from typing import Any, Final

from google.protobuf.message import Message

from geattr._errors import GeAttrError, KindError, RangeError, short_repr, wrong_type
from geattr.runtime._lists import is_blank

REFUSALS: Final = (GeAttrError, AttributeError, TypeError, ValueError, SystemError)
"""Our own errors, and those that protobuf raises for a bad key or a bad holder."""


def place_of(holder: object, key: object = None) -> str:
    """Name a holder and one of its attributes, as in "op 'conv1', attribute 'strides'"."""
    parts = []
    if isinstance(holder, Message) and hasattr(holder, "name"):
        noun = holder.DESCRIPTOR.name
        noun = noun.removesuffix("Def").lower() if noun.endswith("Def") else noun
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
    if issubclass(expected, Message):
        wanted = expected.DESCRIPTOR.full_name
        found = holder.DESCRIPTOR.full_name if isinstance(holder, Message) else None
        if found != wanted:
            return KindError(f"expected {wanted}, found {found or type(holder).__name__}")
    elif not isinstance(holder, MutableMapping):
        return wrong_type("an attribute map", holder)
    return error


def refused_write(error: Exception, holder: Any, key: object, expected: type) -> Exception:
    """Like `located`, for a write."""
    if isinstance(error, AttributeError):
        # A holder of another schema lacks the field, which shows only once the key is inserted.
        attrs = getattr(holder, "attr", holder)
        if isinstance(attrs, MutableMapping) and key in attrs and is_blank(attrs[key]):
            del attrs[key]
    return located(error, holder, key, expected)
