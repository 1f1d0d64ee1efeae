"""Paths that keep to a message's data, as a path from the command line must."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from google.protobuf.message import Message

from geattr._errors import KindError, MissingError
from geattr._paths.containers import Attributes, Container
from geattr._paths.evaluator import follow, remove
from geattr._paths.fields import field_of
from geattr._paths.syntax import Step, parse
from geattr.runtime import AnyKind


class ListItem(NamedTuple):
    """One element of a list attribute."""

    attrs: Attributes
    key: str
    position: int


def value_at(root: Message | bytes, path: str) -> object:
    """Like `getattr_`, but a name must be a message's field."""
    return _follow(root, path, parse(path))


def parent_at(root: Message, path: str) -> object:
    """Return the message or container in which a path's last step is taken."""
    return _follow(root, path, parse(path)[:-1])


def steps_taken(root: Message, path: str) -> Iterator[tuple[object, Step]]:
    """Yield each step, before it is taken, with the message or container that it is taken in."""
    reached: object = root
    for step in parse(path):
        yield reached, step
        reached = _follow(reached, path, [step])


def list_item_at(root: Message, path: str) -> ListItem | None:
    """Return what a path ends in, if that is `["key"][index]` among a message's attributes."""
    match parse(path):
        case [*before, Step(key=str(key)), Step(key=int(position))]:
            attrs, _ = next(islice(steps_taken(root, path), len(before), None))
            if isinstance(attrs, Attributes):
                return ListItem(attrs, key, position)
    return None


def delete_at(root: Message, path: str) -> None:
    """Like `delattr_`, but a name must be a message's field."""
    value_at(root, path)
    remove(root, path)


def kind_at(root: Message, path: str) -> AnyKind | None:
    """Return the kind of the value at a path, or `None` if it is of no one known kind."""
    parent, step = parent_at(root, path), parse(path)[-1]
    if isinstance(parent, Container):
        return parent.kind_at(step.key)
    _follow(parent, path, [step])
    return field_of(parent, step.key).kind if isinstance(parent, Message) else None


def _follow(start: object, path: str, steps: Sequence[Step]) -> object:
    try:
        return follow(start, path, steps, fields_only=True)
    except KindError as error:
        # A step into something that is no list leads to no value, as a missing key does.
        raise MissingError(error.problem).at(error.place) from None
