"""A value as PyPTO's text dump shows it."""

from __future__ import annotations

from enum import Enum
from typing import TypeGuard

from google.protobuf.message import DecodeError, EncodeError, Message

from geattr._errors import FormatError
from geattr._holders.json_form import MAX_NESTING, too_deep
from geattr.runtime import plain


class DumpedValue:
    """A value of one of PyPTO's own types, which knows its text."""

    __slots__ = ()

    list_separator = ", "

    def dump_text(self) -> str:
        """Return the value as PyPTO prints it."""
        raise NotImplementedError


def is_int_map(value: object) -> TypeGuard[dict[int, int]]:
    """Return whether a value is the one sort of dict that PyPTO has: from int to int."""
    return type(value) is dict and all(type(each) is int for each in (*value, *value.values()))


def value_text(value: object) -> str:
    """Return PyPTO's text for the types that it has, and a text in the same style for others."""
    try:
        return _text(value, 0)
    except (RecursionError, DecodeError, EncodeError):
        raise too_deep() from None
    except ValueError as error:
        raise FormatError(f"cannot be printed: {error}") from None


def _text(value: object, depth: int) -> str:
    if depth > MAX_NESTING:
        raise too_deep()
    match plain(value):
        case DumpedValue() as own:
            return own.dump_text()
        case Enum() as member:
            return member.name
        case bool(flag):
            return str(int(flag))
        case float(number):
            return f"{number:f}"
        case str(text):
            return text
        case list(items) | tuple(items):
            separator = getattr(items[0], "list_separator", ", ") if items else ""
            return f"[{separator.join([_text(item, depth + 1) for item in items])}]"
        case dict(pairs) if is_int_map(pairs):
            return ",".join([f"{key}:{pairs[key]}" for key in sorted(pairs)])
        case Message() as message:
            from google.protobuf import text_format

            # Parsing refuses the depths at which protobuf 4.21's printer crashes.
            checked = message.FromString(message.SerializeToString())
            return text_format.MessageToString(checked, as_one_line=True)
        case other:
            return repr(other)
