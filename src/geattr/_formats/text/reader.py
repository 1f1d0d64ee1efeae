"""Protobuf text to wire bytes, a line at a time.

Most lines of a dump have been seen before, so a line's step is looked up in a table of its message
type. A line that is not regular goes through `layout.Rewriter` first, and costs only itself.
"""

from __future__ import annotations

import io
from collections.abc import Iterator

from google.protobuf.descriptor import Descriptor

from geattr._errors import FormatError
from geattr._formats.binary import too_deep
from geattr._formats.text.layout import CUT_SHORT, SEPARATORS, Rewriter, split_line, value_error
from geattr._formats.text.steps import CLOSE, MessageType, MessageTypes, Step
from geattr._formats.text.strings import QUOTES
from geattr._formats.text.values import UnknownEnumError, normal_form
from geattr._formats.unknown_log import UnknownLog
from geattr._wire import MAX_DEPTH, is_repeated, varint


class TextReader:
    """Reads texts, and remembers their lines from one text to the next."""

    def __init__(self) -> None:
        self._types = MessageTypes()
        self.unknowns = UnknownLog()
        self.comment_lines: list[int] = []
        """The lines of the last text that have a comment."""

    def read(self, text: bytes, descriptor: Descriptor) -> bytes:
        """Return the wire bytes of one message's fields, with the marks of `unknowns` in them."""
        source = _Source(text, self.unknowns)
        self.comment_lines = source.comment_lines
        out = bytearray()
        message, fields_set = self._types[descriptor], 0
        steps = message.steps
        # For each block that is open: the state outside it, and where its content starts in the
        # output and, if it is worth remembering, in the text.
        enclosing: list[tuple[MessageType, int, int, int | None]] = []
        wire, sets, inner = b"", 0, None
        stream = source.stream

        # Each round reads one stretch: of the text itself, or of the rewriter's lines. The loop
        # is written out in one piece to save a call for each line.
        while True:
            is_regular = source.lines is stream
            regular_from = stream.tell()
            for line in source.lines:
                step = steps.get(line) or message.learn(line) or source.rare_step(message, line)
                if step is CLOSE:
                    if not enclosing:
                        raise source.error('this "}" closes nothing')
                    outer, fields_set, start, text_start = enclosing.pop()
                    if (size := len(out) - start) < 128:
                        out[start - 1] = size
                    else:
                        out[start - 1 : start] = varint(size)
                    # A rewritten line may be a comment or unknown, and must be seen each time.
                    if text_start and text_start > regular_from:
                        message.blocks.remember(text, text_start, stream.tell(), out, start - 1)
                    message, steps, inner = outer, outer.steps, None
                elif step is not None:
                    wire, needs, sets, inner = step
                    if needs:
                        if fields_set & needs:
                            raise source.error(_second_value(message, line))
                        fields_set |= sets
                    out += wire
                    if inner is None:
                        continue
                    text_start = None
                    if is_regular and inner.blocks.pays:
                        if known := inner.blocks.skip(text, stream, line):
                            out[-1:], inner = known, None
                            continue
                        text_start = stream.tell()
                    if len(enclosing) == MAX_DEPTH:
                        raise too_deep()
                    enclosing.append((message, fields_set, len(out), text_start))
                    message, steps, fields_set = inner, inner.steps, 0
                else:
                    if source.rewrite_from(line, after_a_field=inner is None):
                        del out[-len(wire) :]
                        fields_set &= ~sets
                    break
            else:
                if not source.return_to_text():
                    break
        if enclosing:
            raise source.error(f'expected "}}"; {CUT_SHORT}')
        return bytes(out)


def _second_value(message: MessageType, line: bytes) -> str:
    name = split_line(line)[0].decode()
    if oneof := message.descriptor.fields_by_name[name].containing_oneof:
        return f"{message.descriptor.name} takes one {oneof.name}, and {name!r} is a second"
    return f"{message.descriptor.name} takes only one {name!r}"


class _Source:
    """The lines to read: those of the text itself, or for a while those of the rewriter."""

    def __init__(self, text: bytes, unknowns: UnknownLog) -> None:
        self._text, self.stream, self._unknowns = text, io.BytesIO(text), unknowns
        self._rewriter = Rewriter(text)
        self.comment_lines = self._rewriter.comment_lines
        self.lines: Iterator[bytes] = self.stream

    def rewrite_from(self, line: bytes, *, after_a_field: bool) -> bool:
        """Turn to the rewriter at the line just read.

        Return `True` if the step before it must be undone, because the line adds to its string.
        """
        start = self.stream.tell() - len(line)
        token = self._rewriter.start(start)
        self.lines = self._rewriter.lines()
        if start == 0 or not after_a_field:
            return False
        if token in SEPARATORS:
            self._rewriter.skip_separator()
        elif token.startswith(QUOTES):
            previous = self._text.rfind(b"\n", 0, start - 1) + 1
            if self._text[previous:start].rstrip().endswith(QUOTES):
                self._rewriter.start(previous)
                return True
        return False

    def return_to_text(self) -> bool:
        """Go on where the rewriter stopped. Return `False` if it is the text that has ended."""
        if self.lines is self.stream:
            return False
        self.stream.seek(self._rewriter.resume_at)
        self.lines = self.stream
        return True

    def rare_step(self, message: MessageType, line: bytes) -> Step | None:
        """Settle a line that `learn` refused, or return `None` if it must be rewritten first."""
        if self.lines is self.stream:
            return None
        name, value = split_line(line)
        field = message.descriptor.fields_by_name.get(name.decode())
        if field is None:
            return self._unknown_field(message, line)
        if value == b"[]":
            if not is_repeated(field):
                raise self.error(f"{field.name!r} takes one value, not a list")
            if not (field.message_type or line.endswith(b": []")):
                raise self.error(f'expected ":" after {field.name!r}')
            return b"", 0, 0, None  # An empty list adds no bytes, and sets no field.
        if field.message_type:
            raise self.error(f'expected "{{" after {field.name!r}')
        scalar = message.scalars[name]
        try:
            wire = scalar.key + scalar.encode(value)
        except UnknownEnumError:
            wire = self._unknowns.enum_name(field, value.decode(), self._line_number())
        except ValueError as error:
            raise value_error(error, name, value, self._line_number()) from None
        return wire, scalar.bit, scalar.bit, None

    def error(self, problem: str) -> FormatError:
        """Return a syntax error at the current line."""
        return FormatError(f"syntax error: {problem}", f"line {self._line_number()}")

    def _unknown_field(self, message: MessageType, first_line: bytes) -> Step:
        line_number = self._line_number()
        parts = []
        for line in self._rewriter.whole_field(first_line, self.lines):
            name, value = split_line(line)
            if line == name + b" []":
                raise self.error(f'expected ":" after {name.decode()!r}')
            try:
                is_scalar = value not in (b"", b"{", b"[]")
                parts.append(b"%b: %b" % (name, normal_form(value)) if is_scalar else line)
            except ValueError as error:
                raise value_error(error, name, value, line_number) from None
        name, text = split_line(first_line)[0], b" ".join(parts)
        mark = self._unknowns.field(message.descriptor, name.decode(), text.decode(), line_number)
        return mark, 0, 0, None

    def _line_number(self) -> int:
        if self.lines is self.stream:
            return self._rewriter.line_at(self.stream.tell() - 1)
        return self._rewriter.line_number
