"""The rules of a write that keeps an attribute's kind."""

from __future__ import annotations

from typing import Any, TypeAlias, cast

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from geattr._errors import KindError
from geattr.runtime._inference import Inference
from geattr.runtime._kinds import AnyKind, Encoded, MessageKind
from geattr.runtime._layouts import Layout
from geattr.runtime._lists import ListKind
from geattr.runtime._messages import copy_message, descriptor_of
from geattr.runtime._reader import Reader

Prepared: TypeAlias = tuple[AnyKind, Encoded]
"""A write that can no longer be refused: a kind, and what its `store` takes."""


class WholeAttr(MessageKind[Message]):
    """A value message taken as it is, so that a copy keeps the parts we don't understand."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout.message.DESCRIPTOR.name, message=layout.message)
        self._name_field = layout.name_field

    def _convert(self, value: Message) -> Message:
        detached = super()._convert(value)
        if self._name_field:
            detached.ClearField(self._name_field)
        return detached

    def store(self, attr: Message, encoded: Message) -> None:
        name = self._name_field and getattr(attr, self._name_field)
        attr.Clear()
        copy_message(attr, encoded)
        if name:
            setattr(attr, self._name_field, name)


class Writer:
    """Checks writes to the value messages of one schema.

    `target` is the value message of the holders, if that is another version of the schema's own.
    """

    def __init__(self, reader: Reader, target: Descriptor | None = None) -> None:
        self.reader = reader
        self.inference = Inference(reader.kinds)
        self.whole = WholeAttr(reader.layout)
        self._lacking = {k for k in reader.kinds if target and not k.slot.exists_in(target)}
        self._versions = {target or descriptor_of(reader.layout.message): self}

    def for_version(self, target: Descriptor) -> Writer:
        """Return the writer for a value message of this name, from any pool."""
        if target not in self._versions:
            self._versions[target] = Writer(self.reader, target)
        return self._versions[target]

    def prepare(
        self,
        value: object,
        current: Message | None,
        stated: AnyKind | None = None,
        into: object = None,
    ) -> Prepared:
        """Check a write that keeps the kind of `current`. Return the kind and what to store.

        `into` is the holder. With it, a tensor is not copied until it is stored.
        """
        is_message = isinstance(value, Message)
        if is_message and self._is_whole(value, stated):
            return self._prepare_whole(cast(Message, value), current, stated)
        kind = self.reader.kind_of(current) if stated is None and current is not None else None
        if kind is None:
            if stated is None:
                stated, value = self.inference.infer(value)
            if stated is None:
                return self._prepare_kindless(value, current)
            if current is not None and not self._has_room_for(stated, current):
                raise self._kind_change(current, stated.label)
            kind = stated
        if self._lacking:
            self._refuse_if_lacking(kind)
        if is_message and into is not None and isinstance(kind, MessageKind):
            return kind, kind.encode_for(into, value)
        return kind, kind.encode(value)

    def append(self, kind: ListKind[Any], attr: Message, encoded: object) -> None:
        """Add one encoded element, unless `attr` holds something else."""
        if not self._has_room_for(kind, attr):
            raise self.reader.mismatch(kind, attr)
        kind.append(attr, encoded)

    def _is_whole(self, value: object, stated: AnyKind | None) -> bool:
        """A value message is a whole attribute, unless the stated kind is one that holds those."""
        cls = type(value)
        return self.whole.accepts(cls) and not (
            isinstance(stated, MessageKind) and stated.accepts(cls)
        )

    def _has_room_for(self, kind: AnyKind, attr: Message) -> bool:
        """Return whether `attr` holds that kind alone, or holds nothing that fixes its kind."""
        reader = self.reader
        if held := reader.kind_of(attr):
            # A narrow kind, such as int32, shares the field of the kind that is held.
            return held is kind or kind.holds(attr)
        return reader.is_empty(attr) or (kind.depth == 1 and reader.is_blank_list(attr))

    def _prepare_kindless(self, value: object, current: Message | None) -> Prepared:
        if current is not None and not value and self.reader.is_blank_list(current):
            return self.whole, self.whole.encode(current)
        raise KindError(
            "an empty list has no kind to infer; state one, as in AttrValue([], ValueType.LIST_INT)"
        )

    def _prepare_whole(
        self, attr: Message, current: Message | None, stated: AnyKind | None
    ) -> Prepared:
        reader = self.reader
        if stated is not None and not stated.holds(attr):
            raise reader.mismatch(stated, attr)
        given = reader.kind_of(attr)
        self._refuse_if_lacking(given)
        if current is not None and not reader.is_empty(current):
            held = reader.kind_of(current)
            if isinstance(held, ListKind) and reader.is_blank_list(attr):
                return held, held.encode([])
            fits = given and self._has_room_for(given, current)
            if not fits and reader.describe(attr) != reader.describe(current):
                raise self._kind_change(current, reader.describe(attr))
        return self.whole, self.whole.encode(attr)

    def _refuse_if_lacking(self, kind: AnyKind | None) -> None:
        if kind in self._lacking:
            raise KindError(f"the schema of this message has no field for {kind.label}")

    def _kind_change(self, current: Message, found: str) -> KindError:
        held = self.reader.describe(current)
        return KindError(f"expected {held}, as is stored now, found {found}")
