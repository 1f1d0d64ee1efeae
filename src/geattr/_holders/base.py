"""What the holder of a message and PyPTO's holder share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping, MutableMapping
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

from geattr._errors import GeAttrError, missing_key, short_repr, wrong_type
from geattr._holders import json_form
from geattr._holders.text_form import value_text
from geattr.runtime import check_key, place_of

_HolderT = TypeVar("_HolderT", bound="BaseHolder")
_T = TypeVar("_T")

_JsonSource: TypeAlias = str | bytes | Mapping[str, object] | None


class BaseHolder(MutableMapping[str, Any]):
    """Attributes by name.

    A write is prepared, which may refuse, and then committed, which cannot. Writes of several keys
    prepare them all first, so they are all or nothing.
    """

    _required: frozenset[str] = frozenset()

    @abstractmethod
    def _prepare(self, key: str, value: object) -> object:
        """Check a value that the caller gave."""

    @abstractmethod
    def _prepare_copy(self, key: str, source: Mapping[str, object], *, replacing: bool) -> object:
        """Check and detach the value that another mapping has for a key."""

    @abstractmethod
    def _prepare_json(self, key: str, data: object) -> object:
        """Check a value in its JSON form."""

    @abstractmethod
    def _commit(self, prepared: Mapping[str, Any]) -> None:
        """Store prepared values."""

    @abstractmethod
    def _json_of(self, key: str) -> object:
        """Return the JSON form of a value that is there."""

    def _place(self, key: object) -> str:
        return place_of(None, key)

    def _missing(self, key: object) -> GeAttrError:
        return missing_key(key, self).at(self._place(key))

    def _for_key(self, work: Callable[..., _T], key: str, *arguments: object) -> _T:
        """Do some work on a key, and name the key in any error."""
        try:
            check_key(key)
            return work(key, *arguments)
        except GeAttrError as error:
            raise error.at(self._place(key)) from None

    def __repr__(self) -> str:
        items = ", ".join(f"{key!r}: {short_repr(value)}" for key, value in self.items())
        return f"<{type(self).__name__} {{{items}}}>"

    def get(self, key: str, default: object = None) -> Any:
        """Return a value, whatever its type, or `default` if the key is missing."""
        return self[key] if key in self else default

    def update(self, other: Any = (), /, **named: object) -> None:
        """Store several values, all or nothing. From another holder, this is `copy_from`."""
        if isinstance(other, BaseHolder):
            prepared, given = self._copies(other, "", replacing=False), named
        else:
            prepared, given = {}, dict(other, **named)
        prepared.update((key, self._for_key(self._prepare, key, given[key])) for key in given)
        self._commit(prepared)

    def copy_from(self, other: Mapping[str, object], prefix: str = "") -> None:
        """Merge in copies of the attributes whose names start with `prefix`, all or nothing."""
        self._commit(self._copies(other, prefix, replacing=False))

    def replace_with(self, other: Mapping[str, object]) -> None:
        """Replace all attributes with copies of another holder's, all or nothing."""
        prepared = self._copies(other, "", replacing=True)
        self.clear()
        self._commit(prepared)

    def _copies(
        self, source: Mapping[str, object], prefix: str, *, replacing: bool
    ) -> dict[str, object]:
        if not isinstance(source, Mapping):
            raise wrong_type("a holder or another mapping", source)

        def prepare(key: str) -> object:
            return self._prepare_copy(key, source, replacing=replacing)

        return {key: self._for_key(prepare, key) for key in source if str(key).startswith(prefix)}

    def require(self, *keys: str) -> None:
        """Declare attributes that should be set. The marks belong to this holder object."""
        for key in keys:
            check_key(key)
        self._required = self._required.union(keys)

    def missing(self) -> list[str]:
        """Return the required attributes that are not set."""
        return sorted(key for key in self._required if not self._has_value(key))

    def _has_value(self, key: str) -> bool:
        return key in self

    def names(self) -> list[str]:
        """Return the names of the attributes that are stored or required, sorted."""
        return sorted(self._required.union(self))

    @cached_property
    def ext(self) -> dict[str, Any]:
        """Python values that ride along with this holder object, and are never copied or saved."""
        return {}

    def dump_text(self, key: str | None = None) -> str:
        """Return PyPTO's `#key{value}` dump, or one value's text. It cannot be loaded."""
        if key is None:
            return " ".join(f"#{key}{{{self.dump_text(key)}}}" for key in self)
        value = self[key]
        return self._for_key(lambda _: value_text(value), key)

    def to_json(self, key: str | None = None) -> Any:
        """Return all attributes, or one, as data that `json.dumps` turns into strict JSON."""
        if key is None:
            return {key: self._for_key(self._json_of, key) for key in self}
        if key not in self:
            raise self._missing(key)
        return self._for_key(self._json_of, key)

    def dump_json(self, key: str | None = None) -> str:
        """Return all attributes, or one, as JSON text."""
        return json_form.dumps(self.to_json(key))

    def load_json(self, source: _JsonSource) -> None:
        """Merge in a JSON object, as text or already parsed, all or nothing."""
        members = json_form.load_object(source)
        self._commit({key: self._for_key(self._prepare_json, key, members[key]) for key in members})

    @classmethod
    def from_json(cls: type[_HolderT], source: _JsonSource) -> _HolderT:
        """Return a holder that stands alone, with the attributes of a JSON object."""
        holder = cls()
        holder.load_json(source)
        return holder
