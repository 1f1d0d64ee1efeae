"""Setting the value at a path from text, as the command does."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from enum import IntEnum
from types import ModuleType

from google.protobuf.message import Message

from geattr._errors import GeAttrError, KindError, suggestion
from geattr._graph import rename_in
from geattr._literals import parse_as_kind
from geattr._paths import Attributes, kind_at, list_item_at, parent_at, parse, setattr_, value_at
from geattr._prototypes import declared_attribute, known_value_type, prototype_of
from geattr.runtime import AnyKind
from geattr.runtime.ops import is_op


def set_from_text(
    root: Message,
    path: str,
    text: str,
    kind: IntEnum | None = None,
    *,
    ops: ModuleType | None = None,
) -> None:
    """Set the value at a path from text. If that is refused, nothing changes.

    An attribute's text is read as `kind`, which replaces the attribute's own. Without one, it is
    read as the kind that is stored, or else as the kind that the op's prototype or the well-known
    key gives. `ops` is a package from `geattr generate --ops`, with further prototypes.

    Setting the name of an op or a graph inside `root` renames it in the edges too.
    """
    parent, step = parent_at(root, path), parse(path)[-1]
    try:
        if isinstance(parent, Attributes) and isinstance(step.key, str):
            stored_as = _kind_of_attribute(parent, step.key, kind, ops)
            value = _parse_attribute(parent, step.key, text, stored_as, ops)
            parent.replace(step.key, value, stored_as)
            return
        if kind is not None:
            raise KindError('only an attribute, as in attr["key"], takes a kind')
        if step.is_name and step.key == "name" and rename_in(root, parent, text):
            return
    except GeAttrError as error:
        raise error.at(f"path {path!r}") from None
    setattr_(root, path, _parse_other(root, path, text, ops))


def _kind_of_attribute(
    attrs: Attributes, key: str, stated: IntEnum | None, ops: ModuleType | None
) -> AnyKind:
    schema, stored = attrs.schema, attrs.stored(key)
    if stated is not None:
        return schema.kinds.stated(stated)
    if held := attrs.kind_at(key):
        return held
    if stored is not None and schema.decode(stored) not in (None, []):
        raise KindError(f"its kind must be stated, since it holds {schema.reader.describe(stored)}")
    if attrs.owner is not None and (known := known_value_type(attrs.owner, key, ops)):
        return schema.kinds.named(known.name)
    prototype = prototype_of(_op_type(attrs), ops)
    others = {*attrs.keys(), *(prototype.attributes if prototype else ())} - {key}
    raise KindError(f"a new attribute needs its kind stated{suggestion(key, sorted(others))}")


def _meaning(attrs: Attributes, key: str, kind: AnyKind, ops: ModuleType | None) -> AnyKind:
    """Return the kind that an attribute stands for, which differs where an int is a data type."""
    declared = declared_attribute(_op_type(attrs), key, ops)
    return declared.meaning if declared and declared.kind.suffix == kind.suffix else kind


def _op_type(attrs: Attributes) -> str:
    """Return the type of the op that has these attributes. What is no op has the empty type."""
    return attrs.owner.type if is_op(attrs.owner) else ""


def _parse_attribute(
    attrs: Attributes, key: str, text: str, kind: AnyKind, ops: ModuleType | None
) -> object:
    """Read text as a kind. An int that means a data type may also be given by that type's name."""
    with suppress(KindError):
        return parse_as_kind(text, kind)
    return parse_as_kind(text, _meaning(attrs, key, kind, ops))


def _parse_other(root: Message, path: str, text: str, ops: ModuleType | None) -> object:
    """Read text as the kind of a field, an element, or a map's entry."""
    kind = kind_at(root, path)
    if kind is None or (parse(path)[-1].is_name and isinstance(value_at(root, path), Mapping)):
        return text  # Nothing can be set there, and `setattr_` says why.
    with suppress(GeAttrError):
        return parse_as_kind(text, kind)
    if (item := list_item_at(root, path)) and (whole := item.attrs.kind_at(item.key)):
        meaning = _meaning(item.attrs, item.key, whole, ops)
        kind = meaning.element if meaning.depth == 1 else kind
    try:
        return parse_as_kind(text, kind)
    except GeAttrError as error:
        raise error.at(f"path {path!r}") from None
