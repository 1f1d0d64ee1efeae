"""Protobuf's own parser, which decides every text that is not exactly as GE prints it."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

from google.protobuf import text_format
from google.protobuf.message import DecodeError, EncodeError

from geattr._errors import FormatError
from geattr._formats.binary import too_deep
from geattr._formats.text.tokens import words
from geattr._generated.ge import messages
from geattr._wire import MAX_DEPTH

UNKNOWN_ENUM = b"-1"
"""Stands in for an enum name that we don't know, so that it reads as no known value."""

_PARSE_LINES: Any = vars(text_format)["ParseLines"]  # It is public, but the stubs lack it.
_QUOTED_LINE = re.compile(r"^(\d+(:\d+)? : )?('.*': )?", re.DOTALL)


class Parsed(NamedTuple):
    """What a text holds."""

    wire: bytes
    field_names: set[str]
    unknown_names: set[str]


def parse(text: bytes, descriptor: Any) -> Parsed:
    """Parse the fields of one message. Fields that the schema lacks are left out, and named."""
    known_text, field_names, unknown_names = _survey(text, descriptor)
    scope = descriptor.full_name.removeprefix(f"{descriptor.file.package}.").split(".")
    cls: Any = reduce(getattr, scope, messages)
    message = cls()
    # Protobuf takes quadratic time on a long run of escaped backslashes, but not on their code.
    lines = _Lines(known_text.replace(rb"\\" * 8, rb"\134" * 8))
    try:
        _PARSE_LINES(lines, message, allow_unknown_field=bool(unknown_names))
        return Parsed(message.SerializeToString(), field_names, unknown_names)
    except (RecursionError, EncodeError, DecodeError):
        raise too_deep() from None
    except UnicodeError:
        raise FormatError("this line is not UTF-8", f"line {lines.count}") from None
    except (text_format.ParseError, ValueError, OverflowError, TypeError) as error:
        line = error.GetLine() if isinstance(error, text_format.ParseError) else None
        problem = " ".join(_QUOTED_LINE.sub("", str(error), count=1)[:200].split())
        if lines.ended and problem.startswith("Expected"):
            problem += " The file may be cut short."
        raise FormatError(f"syntax error: {problem}", f"line {line or lines.count}") from None


class _Lines:
    """The lines of a text, counted, since some of protobuf's errors name no line."""

    def __init__(self, text: bytes) -> None:
        self._lines, self.count, self.ended = io.BytesIO(text), 0, False

    def __iter__(self) -> Iterator[str]:
        for line in self._lines:
            self.count += 1
            yield line.removesuffix(b"\n").decode()
        self.ended = True


def _survey(text: bytes, root: Any) -> tuple[bytes, set[str], set[str]]:
    """Return the text with stand-ins for unknown enum names, its fields, and what is unknown."""
    field_names, unknown_names = set(), set()
    types: dict[tuple[str, ...], Any] = {(): root}
    pieces, copied = [], 0
    field = None
    for word in words(text, MAX_DEPTH + 1):
        if len(word.blocks) > MAX_DEPTH:
            raise too_deep()
        if word.is_name:
            message = types.get(word.blocks)
            field = message and message.fields_by_name.get(word.text)
            if field and field.message_type:
                types[(*word.blocks, word.text)] = field.message_type
            if message and not field:
                unknown_names.add(f"{message.name}.{word.text}")
            if not word.blocks:
                field_names.add(word.text)
        elif field and _is_unknown_name(field.enum_type, word.text):
            unknown_names.add(word.text)
            pieces += [text[copied : word.start], UNKNOWN_ENUM]
            copied = word.start + len(word.text)
    return b"".join([*pieces, text[copied:]]), field_names, unknown_names


def _is_unknown_name(enum: Any, word: str) -> bool:
    return enum is not None and word.isidentifier() and word not in enum.values_by_name
