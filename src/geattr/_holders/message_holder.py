"""GE's `AttrHolder`: a live mapping over the attributes of a message."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar, cast, overload

from google.protobuf.message import Message

from geattr._errors import AmbiguousNameError, GeAttrError, KindError, missing_key
from geattr._generated import ge
from geattr._holders import json_form
from geattr._holders.attr_json import attr_to_json, value_from_json
from geattr._holders.base import BaseHolder
from geattr._holders.writes import kind_of_key, prepare_assignment, prepare_write
from geattr.runtime import (
    AnyKind,
    BaseValue,
    NamedEntries,
    Prepared,
    Values,
    container_of,
    place_of,
)
from geattr.runtime.ops import Key, PlainKey

_T = TypeVar("_T")
_DefaultT = TypeVar("_DefaultT")

if TYPE_CHECKING:
    import typing_extensions

    from geattr._generated import domi

    _ValueT_co = typing_extensions.TypeVar(
        "_ValueT_co", bound=BaseValue[Any, Any], covariant=True, default=ge.AttrValue
    )
    _InGe: TypeAlias = ge.OpDef | ge.GraphDef | ge.ModelDef | ge.TensorDescriptor | ge.NamedAttrs
    _InDomi: TypeAlias = domi.OpDef | domi.ModelDef | domi.NamedAttrs
else:
    _ValueT_co = TypeVar("_ValueT_co", covariant=True)

_SCALARS = frozenset((bool, int, float, str))

# What protobuf raises when asked for a key that is not a str, or not UTF-8.
_BAD_KEY = (TypeError, ValueError, SystemError)


class AttrHolder(BaseHolder, Generic[_ValueT_co]):
    """The attributes of an op, graph, model or any other message that has some, live.

    A key keeps its kind. Values come out as plain Python values, and messages stay live.
    """

    message: Message
    """The message that has the attributes. The holder keeps nothing else of it."""

    @overload
    def __init__(
        self: AttrHolder[ge.AttrValue], message: _InGe | None = None, field: str | None = None
    ) -> None: ...
    @overload
    def __init__(
        self: AttrHolder[domi.AttrValue], message: _InDomi, field: str | None = None
    ) -> None: ...
    @overload
    def __init__(
        self: AttrHolder[BaseValue[Any, Any]], message: Message, field: str | None = None
    ) -> None: ...
    def __init__(self, message: Message | None = None, field: str | None = None) -> None:
        """Wrap a message, or a new `NamedAttrs`. `field` picks one of several attribute fields."""
        self.message = ge.NamedAttrs() if message is None else message
        cls: type = type(self.message)
        self._container = container_of(cls, field)
        self._schema = self._container.schema

    @property
    def field(self) -> str:
        """The name of the message's field that has the attributes."""
        return self._container.field

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.message, self.field), {"_required": self._required}

    @overload
    def __getitem__(self, key: Key[_T]) -> _T: ...
    @overload
    def __getitem__(self, key: str) -> Any: ...
    def __getitem__(self, key: str) -> Any:
        attr = self._find(key)
        if attr is None:
            raise self._missing(key)
        if isinstance(key, Key):
            return self._for_key(self._read_as_its_kind, key, attr)
        return self._schema.decode(attr)

    # A last overload that took `str` would also take a `Key` with a value of the wrong type.
    @overload
    def __setitem__(self, key: Key[list[_T]], value: Values[_T]) -> None: ...
    @overload
    def __setitem__(self, key: Key[_T], value: _T) -> None: ...
    @overload
    def __setitem__(self, key: PlainKey, value: object) -> None: ...
    def __setitem__(self, key: Any, value: object) -> None:
        attrs = self._container.open(self.message)
        try:
            current = attrs[key] if type(key) is str and key in attrs else None
            # The commonest write, a scalar over one of its kind, needs none of the other rules.
            if current is not None and type(value) in _SCALARS:
                kind = self._schema.kinds.by_python_type.get(type(value))
                if kind is not None and kind.slot.holds(current):
                    return setattr(current, kind.slot.field, kind.encode(value))
        except (GeAttrError, *_BAD_KEY):
            pass  # The full check, below, says what is wrong and where.
        kind, encoded = self._for_key(self._prepare, key, value)
        return kind.store(attrs[key], encoded)

    def __delitem__(self, key: str) -> None:
        if key not in self:
            raise self._missing(key)
        del self._container.open(self.message)[key]

    def __contains__(self, key: object) -> bool:
        return self._find(key) is not None

    def __iter__(self) -> Iterator[str]:
        # Protobuf in pure Python hands back the very `Key` that a value was stored under.
        return map(str, self._container.keys(self.message))

    def __len__(self) -> int:
        return len(self._container.open(self.message))

    if TYPE_CHECKING:

        @overload  # type: ignore[override, no-overload-impl]
        def get(self, key: Key[_T]) -> _T | None: ...
        @overload
        def get(self, key: Key[_T], default: _DefaultT) -> _T | _DefaultT: ...
        @overload
        def get(self, key: str, default: object = None) -> Any: ...

        @overload  # type: ignore[override, no-overload-impl]
        def pop(self, key: Key[_T], /) -> _T: ...
        @overload
        def pop(self, key: Key[_T], /, default: _DefaultT) -> _T | _DefaultT: ...
        @overload
        def pop(self, key: str, /, default: object = ...) -> Any: ...

    @overload  # type: ignore[override]
    def setdefault(self, key: Key[_T], default: _T, /) -> _T: ...
    @overload
    def setdefault(self, key: PlainKey, default: object, /) -> Any: ...
    def setdefault(self, key: Any, default: object = None, /) -> Any:
        """Store a value unless the key has one. Return the key's value, as it is stored."""
        if key not in self:
            self[key] = default
        return self[key]

    def clear(self) -> None:
        """Remove every attribute."""
        self._container.clear(self.message)

    def to_dict(self) -> dict[str, Any]:
        """Return what `dict(holder)` does, faster."""
        attrs, decode = self._container.open(self.message), self._schema.decode
        if isinstance(attrs, NamedEntries):
            return {key: decode(attr) for key, attr in attrs.items()}
        # Indexing a map takes a tenth less time than going through its pairs.
        return {key: decode(attrs[key]) for key in sorted(attrs)}

    def value(self, key: str) -> _ValueT_co:
        """Return one attribute as a live `AttrValue`, which has its kind and typed getters."""
        attr = self._find(key)
        if attr is None:
            raise self._missing(key)
        return cast(_ValueT_co, self._schema.value_class.view(attr))

    def set(self, key: str, value: object, kind: IntEnum) -> None:
        """Store a value with a stated kind, as an empty list needs on a new key."""
        stated = self._schema.kinds.stated(kind)
        self._commit({key: self._for_key(self._prepare, key, value, stated)})

    def dump_json(self, key: str | None = None) -> str:
        """Return all attributes in the holder's order, or one, as JSON text."""
        if key is not None:
            return super().dump_json(key)
        members = []
        for name, attr in self._container.items(self.message):
            try:
                members.append(f"{json_form.dumps(name)}:{attr_to_json(self._schema, attr)}")
            except GeAttrError as error:
                raise error.at(self._place(name)) from None
        return "{" + ",".join(members) + "}"

    def dump_binary(self) -> bytes:
        """Return `key:<wire bytes>;` for each key, as GE does to make a cache key of attributes."""
        to_bytes, items = self._schema.reader.to_bytes, self._container.items(self.message)
        return b"".join([b"%b:%b;" % (key.encode(), to_bytes(attr)) for key, attr in items])

    def _place(self, key: object) -> str:
        return place_of(self.message, key)

    def _missing(self, key: object) -> GeAttrError:
        try:
            return super()._missing(key)
        except AmbiguousNameError:  # Other names are repeated, so none can be suggested.
            return missing_key(key, ()).at(self._place(key))

    def _find(self, key: object) -> Message | None:
        attrs = self._container.open(self.message)
        try:
            return attrs[key] if isinstance(key, str) and key in attrs else None
        except GeAttrError as error:
            raise error.at(self._place(key)) from None
        except _BAD_KEY:
            return None

    def _current(self, key: str) -> Message | None:
        """Like `_find`, for a key that is known to be sound, where the caller names the place."""
        attrs = self._container.open(self.message)
        return attrs[key] if key in attrs else None

    def _read_as_its_kind(self, key: Key[_T], attr: Message) -> object:
        kind = kind_of_key(self._schema, key)
        if not kind.holds(attr):
            raise self._schema.reader.mismatch(kind, attr)
        return kind.read(attr)

    def _has_value(self, key: str) -> bool:
        attr = self._find(key)
        return attr is not None and not self._schema.reader.is_empty(attr)

    def _stated(self, key: str, stated: AnyKind | None) -> AnyKind | None:
        """Return the kind that the caller stated, which a well-known key does too."""
        if not isinstance(key, Key):
            return stated
        kind = kind_of_key(self._schema, key)
        if stated not in (None, kind):
            raise KindError(f"the key holds {kind.label}, and no other kind")
        return kind

    def _prepare(self, key: str, value: object, stated: AnyKind | None = None) -> Prepared:
        current, stated = self._current(key), self._stated(key, stated)
        return prepare_assignment(self._schema, value, current, stated, self.message)

    def _prepare_copy(self, key: str, source: Mapping[str, object], *, replacing: bool) -> Prepared:
        value = source.value(key) if isinstance(source, AttrHolder) else source[key]
        current = None if replacing else self._current(key)
        return prepare_write(self._schema, value, current, self._stated(key, None))

    def _prepare_json(self, key: str, data: object) -> Prepared:
        stated, value = value_from_json(self._schema, data)
        return prepare_write(self._schema, value, self._current(key), self._stated(key, stated))

    def _commit(self, prepared: Mapping[str, Prepared]) -> None:
        attrs = self._container.open(self.message)
        for key, (kind, encoded) in prepared.items():
            kind.store(attrs[key], encoded)

    def _json_of(self, key: str) -> object:
        return json.loads(attr_to_json(self._schema, self._container.open(self.message)[key]))
