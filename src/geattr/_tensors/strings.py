"""The bytes of a tensor of strings: a head for each string, then the strings, each with a NUL."""

from __future__ import annotations

import struct
from collections.abc import Sequence

from geattr._errors import FormatError, short_repr

_HEAD = struct.Struct("<qq")  # The offset from the start of the data, and the length.
_EARLY_HEAD_SIZE = 8  # Before 2021, a head held only a stale address.


def pack_strings(strings: Sequence[bytes]) -> bytes:
    """Return the data of a tensor of these strings."""
    heads, offset = [], len(strings) * _HEAD.size
    for string in strings:
        heads.append(_HEAD.pack(offset, len(string)))
        offset += len(string) + 1
    return b"".join(heads) + b"\0".join([*strings, b""])


def unpack_strings(data: bytes, count: int) -> list[bytes]:
    """Return the `count` strings of a tensor's data, in the current layout or the early one."""
    heads_size = count * _HEAD.size
    if heads_size <= len(data) and int.from_bytes(data[:8], "little") == heads_size:
        heads = list(_HEAD.iter_unpack(data[:heads_size]))
        inside = all(heads_size <= start <= start + size <= len(data) for start, size in heads)
        if inside and sum(size for _, size in heads) <= len(data):
            return [data[start : start + size] for start, size in heads]
    elif count * (_EARLY_HEAD_SIZE + 1) <= len(data):
        *strings, _ = data[count * _EARLY_HEAD_SIZE :].split(b"\0", count)
        if len(strings) == count:
            return strings
    raise FormatError(f"its {len(data)} bytes do not hold {short_repr(count)} strings")
