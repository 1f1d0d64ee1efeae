"""Exact equality, in which 0.0 is not -0.0 and a NaN is a NaN, and digests of what is not equal."""

from __future__ import annotations

import copy
import operator
from collections.abc import Callable, Iterable, Sized

from google.protobuf.message import Message

from geattr._generated.ge.messages import AttrDef

try:
    from google.protobuf.unknown_fields import UnknownFieldSet
except ImportError:  # Protobuf 3.20
    UnknownFieldSet = operator.methodcaller("UnknownFields")  # type: ignore[assignment, misc]

unknown_field_set: Callable[[Message], Sized] = UnknownFieldSet
"""It is empty unless the message itself has fields that its schema lacks."""


def _same_wire_form(old: Message, new: Message) -> bool:
    return old.SerializeToString(deterministic=True) == new.SerializeToString(deterministic=True)


_PROTOBUF_TELLS_ZEROS_APART = AttrDef(f=0.0) != AttrDef(f=-0.0)

identical: Callable[[Message, Message], bool] = (
    operator.eq if _PROTOBUF_TELLS_ZEROS_APART else _same_wire_form
)
"""If it is true of two messages, then nothing in them differs. If it is false, look inside."""


def differ(old: object, new: object) -> bool:
    """Compare two numbers or strings of one type, or two lists of them."""
    if type(old) is float:
        return type(new) is not float or old.hex() != new.hex()
    if type(old) is list and old and type(old[0]) in (float, list):
        return type(new) is not list or len(old) != len(new) or any(map(differ, old, new))
    return old != new


def unknown_bytes(message: Message) -> bytes:
    """Return the fields of a message itself that its schema lacks, as they are stored."""
    rest = copy.deepcopy(message)
    for field, _ in rest.ListFields():
        rest.ClearField(field.name)
    return rest.SerializeToString()


def digest(chunks: Iterable[bytes]) -> str:
    """Describe bytes that are too many to print."""
    import hashlib  # It is slow to import, and few comparisons need it.

    size, sha256 = 0, hashlib.sha256()
    for chunk in chunks:
        size += len(chunk)
        sha256.update(chunk)
    return f"{size} bytes, sha256 {sha256.hexdigest()[:16]}"
