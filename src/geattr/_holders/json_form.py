"""Python values to and from strict JSON.

What JSON has is written as it is, as PyPTO does. Any other value is an object with one `$` key.
"""

from __future__ import annotations

import base64
import json
import math
import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from geattr._errors import FormatError, short_repr

MAX_NESTING = 100
"""How deep lists may nest in one value."""

_MAX_INT_BITS = 4096  # Python itself refuses to print or read ints not much longer.
_SMALL, _BIG = -(2**_MAX_INT_BITS), 2**_MAX_INT_BITS
_STRING_OR_COMMENT = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*"?)|//.*|/\*(?s:.*?)(?:\*/|\Z)')
_NOT_FINITE = {"nan": math.nan, "inf": math.inf, "-inf": -math.inf}


def too_deep() -> FormatError:
    """Return the error for a value past `MAX_NESTING`, or one that holds itself."""
    return FormatError(f"the value nests more than {MAX_NESTING} deep")


def no_json_form(value: object) -> NoReturn:
    """Refuse a value that would not load back as it is."""
    raise FormatError(f"a {type(value).__name__} has no JSON form")


def unknown_object(data: Mapping[str, object]) -> NoReturn:
    """Refuse a JSON object that stands for no value."""
    raise FormatError(f"this object stands for no value that we know: {short_repr(data)}")


def to_json_data(
    value: Any, other: Callable[[Any], object] = no_json_form, depth: int = 0
) -> object:
    """Return a value's JSON form. `other` gives that of the types that are not built in."""
    cls = type(value)
    if cls is bool or value is None:
        return value
    if cls is int:
        if not _SMALL < value < _BIG:
            raise FormatError(f"an int of more than {_MAX_INT_BITS} bits has no JSON form")
        return value
    if cls is str:
        return value if value.isascii() else _encode_text(value)
    if cls is float:
        return value if math.isfinite(value) else {"$float": str(value)}
    if cls is bytes:
        return {"$bytes": to_base64(value)}
    if cls is list or cls is tuple:
        if depth >= MAX_NESTING:
            raise too_deep()
        items = [
            item
            if type(item) is int and _SMALL < item < _BIG
            else to_json_data(item, other, depth + 1)
            for item in value
        ]
        return items if cls is list else {"$tuple": items}
    return other(value)


def _encode_text(text: str) -> object:
    """A string read from bytes that are not UTF-8 has a surrogate in place of each bad byte."""
    try:
        raw = text.encode("utf-8", "surrogateescape")
        if raw.decode("utf-8", "replace") == text:
            return text
        if raw.decode("utf-8", "surrogateescape") == text:
            return {"$text": to_base64(raw)}
    except UnicodeEncodeError:
        pass
    raise FormatError(f"{short_repr(text)} has no JSON form, since it is not text")


def from_json_data(
    data: Any, other: Callable[[Mapping[str, object]], object] = unknown_object, depth: int = 0
) -> Any:
    """Undo `to_json_data`. `other` reads the objects that are not ours."""
    if type(data) in (int, str, bool) or data is None:
        to_json_data(data)  # What could not be dumped again is refused now.
        return data
    match data:
        case float():
            if not math.isfinite(data):
                raise FormatError(f'JSON has no such number; write {{"$float": "{data}"}}')
            return data
        case list(items) | {"$tuple": list(items)} if type(data) is list or len(data) == 1:
            if depth >= MAX_NESTING:
                raise too_deep()
            values = [
                each
                if type(each) is int and _SMALL < each < _BIG
                else from_json_data(each, other, depth + 1)
                for each in items
            ]
            return values if items is data else tuple(values)
        case {"$float": str(name), **rest} if name in _NOT_FINITE and not rest:
            return _NOT_FINITE[name]
        case {"$bytes": str(text), **rest} if not rest:
            return from_base64(text)
        case {"$text": str(text), **rest} if not rest:
            return from_base64(text).decode("utf-8", "surrogateescape")
        case dict():
            return other(data)
    raise FormatError(f"expected JSON data, found {type(data).__name__}")


def to_base64(raw: bytes) -> str:
    """Encode bytes as JSON carries them."""
    return base64.b64encode(raw).decode()


def from_base64(text: str) -> bytes:
    """Undo `to_base64`."""
    try:
        return base64.b64decode(text, validate=True)
    except ValueError:
        raise FormatError(f"expected base64, found {short_repr(text)}") from None


dumps = json.JSONEncoder(
    allow_nan=False, ensure_ascii=False, separators=(",", ":"), sort_keys=True
).encode
"""Return JSON text, spaced and ordered as PyPTO writes it."""


def load_object(source: object) -> Mapping[str, object]:
    """Return the object that JSON text or data holds. PyPTO writes `null` for an empty one."""
    if isinstance(source, str | bytes):
        try:
            text = (source if isinstance(source, str) else source.decode()).removeprefix("\ufeff")
            text = _STRING_OR_COMMENT.sub(_blank_comment, text)
            source = json.loads(text, object_pairs_hook=_without_repeats)
        except RecursionError:
            raise too_deep() from None
        except ValueError as error:
            raise FormatError(f"cannot read the JSON: {error}") from None
    if source is None:
        return {}
    if not isinstance(source, Mapping):
        raise FormatError(f"expected a JSON object, found {short_repr(source)}")
    return source


def _blank_comment(found: re.Match[str]) -> str:
    """Keep a string, and of a comment only its line breaks, which errors count."""
    return found[1] or " " + "\n" * found[0].count("\n")


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(key, count)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"key {key!r} appears {count} times")
    return members
