"""PyPTO's `AttrHolder`, and the JSON forms of the values that only it can hold."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator, Mapping
from types import UnionType
from typing import Any, Final, TypeVar, Union, get_args, get_origin, overload

from geattr._errors import KindError, wrong_type
from geattr._holders import (
    BaseHolder,
    from_json_data,
    is_int_map,
    no_json_form,
    to_json_data,
    too_deep,
    unknown_object,
)
from geattr.runtime import NO_DEFAULT, plain
from geattr.tile._element import Element
from geattr.tile._symbolic import SymbolicScalar

OP_ATTR_PREFIX: Final = "op_attr_"
"""Starts the names of an operator's ordinary parameters."""

OP_EMUOP_PREFIX: Final = "op_emuop_"
"""Starts the names of an emulated op's data, which passes carry over to new ops."""

_INT_KEY = re.compile(r"0|-?[1-9][0-9]{0,1233}")  # As long as any int that has a JSON form.

_T = TypeVar("_T")
_DefaultT = TypeVar("_DefaultT")


class AttrHolder(BaseHolder):
    """Python values of any type, in the order of their names.

    Storing a key replaces its value, whatever it was.
    """

    def __init__(self, values: Mapping[str, object] | None = None) -> None:
        self._store: dict[str, object] = {}
        self.update(values or {})

    def __copy__(self) -> AttrHolder:
        twin = type(self)(dict(self._store))
        twin.require(*self._required)
        return twin

    def __getitem__(self, key: str) -> Any:
        if key in self._store:
            return self._store[key]
        raise self._missing(key)

    def __setitem__(self, key: str, value: object) -> None:
        self._store[key] = self._for_key(self._prepare, key, value)

    def __delitem__(self, key: str) -> None:
        if key not in self._store:
            raise self._missing(key)
        del self._store[key]

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and key in self._store

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._store))

    def __len__(self) -> int:
        return len(self._store)

    def clear(self) -> None:
        """Remove every attribute."""
        self._store.clear()

    @overload
    def get_as(self, key: str, cls: type[_T]) -> _T: ...
    @overload
    def get_as(self, key: str, cls: type[_T], default: _DefaultT) -> _T | _DefaultT: ...
    def get_as(self, key: str, cls: type, default: object = NO_DEFAULT) -> object:
        """Return a value of exactly that type, such as `float` or `list[int]`, live."""
        if default is not NO_DEFAULT and key not in self:
            return default
        value = self[key]
        if not _is_exactly(value, cls):
            expected = str(cls) if get_origin(cls) else cls.__name__
            raise wrong_type(expected, value).at(self._place(key))
        return value

    def _prepare(self, key: str, value: object) -> object:
        return value

    def _prepare_copy(self, key: str, source: Mapping[str, object], *, replacing: bool) -> object:
        try:
            return copy.deepcopy(source[key])
        except RecursionError:
            raise too_deep() from None
        except TypeError as error:
            raise KindError(f"cannot be copied: {error}") from None

    def _prepare_json(self, key: str, data: object) -> object:
        return from_json_data(data, _own_type_from_json)

    def _commit(self, prepared: Mapping[str, object]) -> None:
        self._store.update(prepared)

    def _json_of(self, key: str) -> object:
        return to_json_data(self._store[key], _own_type_to_json)


def _is_exactly(value: Any, cls: object) -> bool:
    origin, arguments = get_origin(cls), get_args(cls)
    if origin in (Union, UnionType):
        return any(_is_exactly(value, option) for option in arguments)
    if type(value) is not (origin or cls):
        return False
    if origin is dict:
        return all(all(map(_is_exactly, item, arguments)) for item in value.items())
    if origin is tuple and ... not in arguments:
        return len(value) == len(arguments) and all(map(_is_exactly, value, arguments))
    if not arguments or set(map(type, value)) <= {arguments[0]}:
        return True
    return all(_is_exactly(item, arguments[0]) for item in value)


def _own_type_to_json(value: object) -> object:
    if isinstance(value, Element):
        return value.to_json()
    if isinstance(value, SymbolicScalar):
        return {"$symbolic": value.to_json()}
    if is_int_map(value):
        return {str(to_json_data(key)): to_json_data(value[key]) for key in value}
    if getattr(value, "ndim", None) == 0 and type(scalar := plain(value)) is not type(value):
        return to_json_data(scalar)
    return no_json_form(value)


def _own_type_from_json(data: Mapping[str, Any]) -> object:
    if data.keys() == {"$symbolic"}:
        return SymbolicScalar.from_json(data["$symbolic"])
    if data.keys() >= {"data_type", "value"}:
        return Element.from_json(data)
    if all(_INT_KEY.fullmatch(str(key)) and type(item) is int for key, item in data.items()):
        return dict(sorted(from_json_data([[int(key), item] for key, item in data.items()])))
    return unknown_object(data)
