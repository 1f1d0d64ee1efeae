"""What a regular line does in a message of a given type."""

from __future__ import annotations

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from geattr._formats.scalars import key_of
from geattr._formats.text.blocks import BlockMemory
from geattr._formats.text.values import encoder_for
from geattr._wire import is_repeated

_LONGEST_REMEMBERED_LINE = 1 << 10
_MOST_REMEMBERED_LINES = 1 << 13
"""When one type has remembered this many lines, it forgets them. That bounds the memory."""

_MOST_REMEMBERED_VALUES = 1 << 10
"""A field with more values than this, such as a name, seldom repeats one, so no more are kept."""

# A NamedTuple would be slower to make and to unpack, and that happens for every line.
Step = tuple[
    bytes,  # The wire bytes that the line adds.
    int,  # The bit of its field, which must not be set yet. A repeated field has none.
    int,  # The bit that it sets. As in protobuf, a plain field's default value sets none.
    "MessageType | None",  # The type of the block that it opens.
]

CLOSE: Step = (b"", 0, 0, None)
"""The step of the line `}`."""


class Scalar:
    """A field that is not a message."""

    def __init__(self, field: FieldDescriptor) -> None:
        self.key, self.encode, self.bit = key_of(field), encoder_for(field), _bit_of(field)
        zero = b'""' if field.type in (field.TYPE_STRING, field.TYPE_BYTES) else b"0"
        self.default = None if field.has_presence else self.encode(zero)
        """The encoded value that leaves the field unset, if one does."""
        self.room = _MOST_REMEMBERED_VALUES


class MessageType:
    """One message type: its fields by name, and the lines and blocks that were seen in it."""

    def __init__(self, descriptor: Descriptor, types: MessageTypes) -> None:
        self.descriptor = descriptor
        self._types = types
        self.steps: dict[bytes, Step] = {}
        self.blocks = BlockMemory()
        fields = {field.name.encode(): field for field in descriptor.fields}
        self.scalars = {name: Scalar(f) for name, f in fields.items() if not f.message_type}
        self._openers = {
            name + brace: field
            for name, field in fields.items()
            if field.message_type
            for brace in (b" {", b": {")
        }

    def learn(self, line: bytes) -> Step | None:
        """Return a new line's step, or `None` unless it is regular and the schema allows it."""
        content = line.strip()
        name, _, value = content.partition(b": ")
        if scalar := self.scalars.get(name):
            try:
                wire = scalar.encode(value)
            except ValueError:
                return None
            bit = scalar.bit
            step: Step = (scalar.key + wire, bit, 0 if wire == scalar.default else bit, None)
            if not scalar.room:
                return step
            scalar.room -= 1
        elif content == b"}":
            step = CLOSE
        elif (field := self._openers.get(content)) and field.message_type:
            # The zero stands for the block's length, which is known only at its end.
            bit = _bit_of(field)
            step = (key_of(field) + b"\0", bit, bit, self._types[field.message_type])
        else:
            return None
        if len(line) <= _LONGEST_REMEMBERED_LINE:
            if len(self.steps) >= _MOST_REMEMBERED_LINES:
                self.steps.clear()
            self.steps[line] = step
        return step


class MessageTypes(dict[Descriptor, MessageType]):
    """The type of each descriptor, made when it is first needed."""

    def __missing__(self, descriptor: Descriptor) -> MessageType:
        return self.setdefault(descriptor, MessageType(descriptor, self))


def _bit_of(field: FieldDescriptor) -> int:
    # The members of a oneof share a bit, since only one of them may be set.
    first = field.containing_oneof.fields[0] if field.containing_oneof else field
    return 0 if is_repeated(field) else int(1 << first.index)
