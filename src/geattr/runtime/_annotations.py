"""The types in the accessors' signatures."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, Literal, Protocol, TypeAlias, TypeVar

_T = TypeVar("_T")
_T_co = TypeVar("_T_co", covariant=True)


class NumpyScalar(Protocol[_T_co]):
    """A NumPy scalar that stands for a Python value, named without importing NumPy."""

    @property
    def ndim(self) -> Literal[0]: ...
    def item(self) -> _T_co: ...


class _Collection(Protocol[_T_co]):
    """Any collection but `str` and `bytes`, whose `__contains__` does not take every object."""

    def __iter__(self) -> Iterator[_T_co]: ...
    def __contains__(self, value: object, /) -> bool: ...


Values: TypeAlias = _Collection[_T] | Iterator[_T]
"""The elements of a list attribute. Unlike `Iterable[str]`, `Values[str]` rejects a bare string."""


class _NoDefault:
    def __repr__(self) -> str:
        return "<no default>"


NO_DEFAULT: Final[object] = _NoDefault()
