"""What every schema's `AttrValue` has, apart from its typed getters and setters."""

from __future__ import annotations

from enum import IntEnum
from typing import Any, ClassVar, Generic, TypeVar, cast

from google.protobuf.message import Message

from geattr._errors import KindError, short_repr, wrong_type
from geattr.runtime._kinds import AnyKind, Kind, T
from geattr.runtime._messages import descriptor_of
from geattr.runtime._reader import Reader
from geattr.runtime._writer import Writer

_ValueTypeT = TypeVar("_ValueTypeT", bound=IntEnum)
_AttrT = TypeVar("_AttrT", bound=Message)
_SelfT = TypeVar("_SelfT", bound="BaseValue[Any, Any]")


class BaseValue(Generic[_ValueTypeT, _AttrT]):
    """One value of any kind. It keeps its kind once it has one."""

    __slots__ = ("_attr",)
    reader: ClassVar[Reader]
    writer: ClassVar[Writer]
    _attr: _AttrT

    def __init__(self, value: object = None, kind: _ValueTypeT | None = None) -> None:
        """Make an empty value, or hold a copy of `value`. The kind is inferred unless stated."""
        reader = self.reader
        scalar = reader.kinds.by_python_type.get(type(value))
        if kind is None and scalar and not scalar.holds_messages:
            self._attr = reader.layout.holding(scalar.slot, scalar.encode(value))  # type: ignore[assignment]
            return
        self._attr = attr = reader.layout.message()  # type: ignore[assignment]
        if kind is None and type(value) is list:
            inferred, encoded = self.writer.prepare(value, None)
            inferred.store(attr, encoded)
        elif value is not None or kind is not None:
            self.set(value, kind)

    @classmethod
    def view(cls: type[_SelfT], attr: Message) -> _SelfT:
        """Wrap a value message without copying it, so that writes reach its owner."""
        if not cls.writer.whole.accepts(type(attr)):
            raise wrong_type(cls.reader.layout.message.DESCRIPTOR.full_name, attr)
        value = cls.__new__(cls)
        value._attr = attr
        return value

    @classmethod
    def decode(cls, attr: Message) -> object:
        """Return any attribute's value, or a copy as an `AttrValue` if it has no known kind."""
        if kind := cls.reader.kind_of(attr):
            return kind.read(attr)
        value = cls.view(attr)
        return value.get() if value.is_empty or cls.reader.is_blank_list(attr) else value.copy()

    @property
    def attr_def(self) -> _AttrT:
        """The message that holds the value, live."""
        return self._attr

    @property
    def value_type(self) -> _ValueTypeT:
        """The kind. It is `NONE` if the value is empty, or is of no single known kind."""
        kinds, kind = self.reader.kinds, self.reader.kind_of(self._attr)
        return cast(_ValueTypeT, kinds.value_types[kind] if kind else kinds.none)

    @property
    def is_empty(self) -> bool:
        """Whether no value is set. `0`, `""` and `[]` are values."""
        return self.reader.is_empty(self._attr)

    def get(self) -> Any:
        """Return the value, whatever its kind, or `None` if it is empty. Messages are live."""
        if kind := self.reader.kind_of(self._attr):
            return kind.read(self._attr)
        if self.reader.is_blank_list(self._attr):
            return []
        if self.is_empty:
            return None
        raise KindError(f"expected a value of one known kind, found {self.describe()}")

    def set(self, value: object, kind: _ValueTypeT | None = None) -> None:
        """Store a copy of `value`, which must fit the kind that is already held."""
        self._set(None if kind is None else self.reader.kinds.stated(kind), value)

    def describe(self) -> str:
        """Name the kind in words, as error messages do."""
        return self.reader.describe(self._attr)

    def copy(self: _SelfT) -> _SelfT:
        """Return a deep copy."""
        return self.view(self.writer.whole.encode(self._attr))

    def _get(self, kind: Kind[T]) -> T:
        attr = self._attr
        if not kind.slot.holds(attr):
            raise self.reader.mismatch(kind, attr)
        return kind.read(attr)

    def _set(self, stated: AnyKind | None, value: object) -> None:
        if isinstance(value, BaseValue):
            value = value.attr_def
        attr, writer = self._attr, self.writer
        scalar = self.reader.kinds.by_python_type.get(type(value))
        if type(attr) is not self.reader.layout.message:
            writer = writer.for_version(descriptor_of(type(attr)))
        elif scalar and scalar is stated and scalar.slot.holds(attr):
            # The common case: one scalar replaces another of its kind.
            scalar.store(attr, scalar.encode(value))
            return
        kind, encoded = writer.prepare(value, attr, stated)
        kind.store(attr, encoded)

    def _content(self) -> bytes:
        """Return bytes that are equal for equal values, whether or not a list is tagged."""
        attr: Message = self._attr
        if kind := self.reader.kind_of(attr):
            attr = self.reader.layout.message()
            kind.store(attr, kind.encode(self.get()))
        return self.reader.to_bytes(attr)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BaseValue):
            return NotImplemented
        return self.reader is other.reader and self._content() == other._content()

    def __reduce__(self) -> tuple[object, ...]:
        return self.view, (self.writer.whole.encode(self._attr),)

    def __repr__(self) -> str:
        name = type(self).__name__
        if self.value_type:
            return f"{name}({short_repr(self.get())}, ValueType.{self.value_type.name})"
        return f"{name}()" if self.is_empty else f"<{name}: {self.describe()}>"
