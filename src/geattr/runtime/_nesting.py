"""Whether a holder lies inside the message that is about to be stored in it.

Such a message has to be copied twice, and any other only once. The search never reads the
message's own bytes fields, since in protobuf to read one is to copy it.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from geattr._wire import is_repeated

_SEARCH_LIMIT = 200


class _Branches(NamedTuple):
    """The names of a message's fields that hold other messages."""

    singles: list[str]
    lists: list[str]
    maps: list[str]


def may_enclose(outer: Message, holder: object) -> bool:
    """Return whether a message or container lies in `outer`. A long search gives up with `True`."""
    if _lacks_name_of(outer, holder):
        return False
    return _may_be_unset_part(outer, holder) or _search(outer, holder)


def _lacks_name_of(outer: Message, holder: object) -> bool:
    """The quick proof: whatever encloses a holder has the holder's name among its bytes."""
    name = getattr(holder, "name", None)
    singles, lists, maps = _branches(outer.DESCRIPTOR)
    if not name or type(name) is not str or lists or maps or holder is outer:
        return False
    for field in singles:
        if name.encode() in getattr(outer, field).SerializePartialToString():
            return False
    return True


def _may_be_unset_part(outer: Message, holder: object) -> bool:
    """A field that is not set has a message too, which no search finds until it is written."""
    if isinstance(holder, Message):
        return holder.DESCRIPTOR in _singular_types(outer.DESCRIPTOR)
    return not holder


def _search(outer: Message, holder: object) -> bool:
    found: list[Any] = [outer]
    for message in found:
        if message is holder or len(found) > _SEARCH_LIMIT:
            return True
        singles, lists, maps = _branches(message.DESCRIPTOR)
        for field in filter(message.HasField, singles):
            found.append(getattr(message, field))
        for field in lists + maps:
            if (children := getattr(message, field)) is holder:
                return True
            if children:
                found += children.values() if field in maps else children
    return False


@lru_cache(maxsize=256)
def _branches(message: Descriptor) -> _Branches:
    branches = _Branches([], [], [])
    for field in message.fields:
        if (inner := field.message_type) is None:
            continue
        if not inner.GetOptions().map_entry:
            (branches.lists if is_repeated(field) else branches.singles).append(field.name)
        elif inner.fields_by_name["value"].message_type:
            branches.maps.append(field.name)
    return branches


@lru_cache(maxsize=256)
def _singular_types(root: Descriptor) -> set[Descriptor]:
    """Return the types of the singular fields of a message, and of all that it may hold."""
    reached, singular = [root], set()
    for message in reached:
        for field in message.fields:
            if (inner := field.message_type) is None:
                continue
            if not is_repeated(field):
                singular.add(inner)
            if inner not in reached:
                reached.append(inner)
    return singular
