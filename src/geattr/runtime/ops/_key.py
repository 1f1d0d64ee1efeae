"""An attribute's key that knows the kind of its value."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from geattr._generated.ge import ValueType
from geattr._generated.ge.kinds import KINDS
from geattr.runtime import Kind

_T = TypeVar("_T")


class Key(str, Generic[_T]):
    """A key that is a `str`, and also says what it holds: a `Key[list[int]]` holds `list[int]`."""

    value_type: ValueType
    """The kind of the value."""
    kind: Kind[_T]
    """The object that checks, stores and reads a value of that kind."""
    holders: tuple[str, ...]
    """The names of the messages on which the key always has this kind, such as `"OpDef"`.

    A key like `value` or `offset` has none, since some op types give it another kind.
    """

    def __new__(cls, key: str, value_type: ValueType, *holders: str) -> Key[_T]:
        self = super().__new__(cls, key)
        self.value_type, self.kind, self.holders = value_type, KINDS.stated(value_type), holders
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return Key, (str(self), self.value_type, *self.holders)

    if TYPE_CHECKING:
        # To a type checker, this one difference from `str` keeps a key from being a `PlainKey`.
        __mod__: None  # type: ignore[assignment]


class PlainKey(Protocol):
    """Any `str` but a `Key`.

    An overload that took `str` would also take a `Key` with a value of the wrong type.
    """

    def __mod__(self, values: Any, /) -> str: ...
    def isidentifier(self) -> bool: ...
