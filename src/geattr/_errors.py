"""The errors that geattr raises, and the wording that they share."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Sequence
from typing import TypeVar

_E = TypeVar("_E", bound="GeAttrError")

_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 60
_SHORT.maxlevel = 3


class GeAttrError(Exception):
    """The base of our errors. Each subclass is also the builtin error that fits it."""

    def __init__(self, problem: str, place: str = "") -> None:
        super().__init__(problem)
        self.problem: str = problem
        """What was expected, and what was found."""
        self.place: str = place
        """Where it happened, such as `op 'conv1', attribute 'strides'`."""

    def at(self: _E, place: str) -> _E:
        """Name the place that encloses the one already known, and return this error."""
        self.place = ", ".join(filter(None, (place, self.place)))
        return self

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}" if self.place else self.problem


class _UnknownNameError(GeAttrError):
    """A name that is not there. Callers often catch it, so the near name is found only if shown."""

    def __init__(self, problem: str, name: str = "", known: Iterable[str] = ()) -> None:
        super().__init__(problem)
        self.wanted: str = name
        """The name that was asked for."""
        self.known: tuple[str, ...] = tuple(known)
        """The names that are there."""

    def __str__(self) -> str:
        return super().__str__() + suggestion(self.wanted, self.known)


class MissingError(_UnknownNameError, KeyError):
    """No attribute, op or key has that name."""


class MissingFieldError(_UnknownNameError, AttributeError):
    """A path names a field that the object does not have."""


class KindError(GeAttrError, TypeError):
    """A value, stored or given, is of the wrong kind."""


class RangeError(GeAttrError, ValueError):
    """A value is of the right kind, but does not fit."""


class ItemIndexError(GeAttrError, IndexError):
    """An index is outside its list."""


class AmbiguousNameError(GeAttrError, LookupError):
    """Several ops, attributes or elements of a list have that name."""


class FormatError(GeAttrError, ValueError):
    """A file or a JSON text cannot be read, or cannot be written in the format asked for."""


class PathSyntaxError(GeAttrError, ValueError):
    """An attribute path is malformed."""


class RecordError(GeAttrError, ValueError):
    """A record has bad fields."""

    def __init__(self, problem: str, errors: Iterable[GeAttrError] = ()) -> None:
        super().__init__(problem)
        self.errors: tuple[GeAttrError, ...] = tuple(errors)
        """One error for each bad field."""

    def __str__(self) -> str:
        return "\n  ".join([super().__str__(), *map(str, self.errors)])


def short_repr(value: object) -> str:
    """Return a `repr` that fits in a message."""
    if isinstance(value, int) and value.bit_length() > 128:
        return f"<{value.bit_length()} bits>"  # Python refuses to print very long ints.
    return " ".join(_SHORT.repr(value).splitlines())


def wrong_type(expected: str, value: object) -> KindError:
    """Return the error for a Python value that is not what was expected."""
    name = type(value).__name__
    printable = isinstance(value, str | bytes | int | float | list | tuple)
    found = "None" if value is None else f"{name} {short_repr(value)}" if printable else name
    return KindError(f"expected {expected}, found {found}")


def missing_key(key: object, known: Iterable[str]) -> MissingError:
    """Return the error for an attribute that is not there."""
    return MissingError("not found", str(key), known)


def bad_index(index: int, size: int) -> ItemIndexError:
    """Return the error for an index outside a list."""
    return ItemIndexError(f"index {short_repr(index)} is outside a list of {size}")


def suggestion(name: str, known: Sequence[str]) -> str:
    """Return "; did you mean ...?" with the nearest known name, or "" if none is near."""
    import difflib
    import heapq

    # difflib needs seconds for the op names of a large model, so shortlist by shared pieces.
    pieces = [name[start : start + 3] for start in range(0, min(len(name), 300), 2)]
    shortlist = heapq.nlargest(200, known, key=lambda other: sum(map(other.__contains__, pieces)))
    by_folded = {other.casefold(): other for other in shortlist}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1)
    return f"; did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
