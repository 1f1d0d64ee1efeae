"""A repeated field of named entries, made to act as protobuf's maps do."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Protocol

from google.protobuf.message import Message

from geattr._errors import AmbiguousNameError, missing_key
from geattr.runtime._places import check_key


class Attrs(Protocol):
    """Value messages by name. As in protobuf's maps, naming a missing key inserts it."""

    def __contains__(self, key: str, /) -> bool: ...
    def __getitem__(self, key: str, /) -> Any: ...
    def __delitem__(self, key: str, /) -> None: ...
    def __iter__(self) -> Iterator[str]: ...
    def __len__(self) -> int: ...


def duplicate_name(key: str = "") -> AmbiguousNameError:
    """Return the error for a name that several entries have."""
    return AmbiguousNameError(
        f"several attributes have {f'the name {key!r}' if key else 'this name'}"
    )


class NamedEntries:
    """`Attrs` over a repeated field. An entry is the value message, unless it has a value field."""

    def __init__(self, entries: Any, name_field: str, value_field: str = "") -> None:
        self._entries, self._name_field, self._value_field = entries, name_field, value_field

    def _names(self) -> list[str]:
        return [getattr(entry, self._name_field) for entry in self._entries[:]]

    def _index(self, key: str) -> int | None:
        names = self._names()
        if key not in names:
            return None
        if names.count(key) > 1:
            raise duplicate_name()
        return names.index(key)

    def _value_in(self, entry: Message) -> Message:
        return getattr(entry, self._value_field) if self._value_field else entry

    def __contains__(self, key: str) -> bool:
        return self._index(key) is not None

    def __getitem__(self, key: str) -> Message:
        index = self._index(key)
        if index is not None:
            return self._value_in(self._entries[index])
        check_key(key)
        return self._value_in(self._entries.add(**{self._name_field: key}))

    def __delitem__(self, key: str) -> None:
        index = self._index(key)
        if index is None:
            raise missing_key(key, self._names())
        del self._entries[index]

    def __iter__(self) -> Iterator[str]:
        names = self._names()
        seen: set[str] = set()
        for name in names:
            if name in seen:
                raise duplicate_name(name)
            seen.add(name)
        return iter(names)

    def __len__(self) -> int:
        return len(self._entries)

    def items(self) -> list[tuple[str, Message]]:
        """Return each name with its value message, in linear time."""
        return list(zip(self, map(self._value_in, self._entries[:]), strict=True))
