"""Which kind a field's annotation stands for, and how its values convert."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, is_dataclass
from enum import Enum
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from geattr._errors import GeAttrError, KindError, RangeError, RecordError, short_repr, wrong_type
from geattr.runtime import AnyKind, IntKind, Kinds, elements, plain

Convert = Callable[[Any], Any]


@dataclass(frozen=True)
class IntWidth:
    """Bounds a field as a C++ integer type does: `Annotated[int, IntWidth(8, signed=False)]`."""

    bits: Literal[8, 16, 32, 64]
    """The size of the type."""
    signed: bool = True
    """Whether the type has negative numbers."""


class Codec(NamedTuple):
    """A kind, with the conversions from and to its values. Most fields need none."""

    kind: AnyKind
    load: Convert | None = None
    dump: Convert | None = None


class Codecs:
    """Finds codecs among one schema's kinds. `for_record` gives that of a nested dataclass."""

    def __init__(self, kinds: Kinds, for_record: Callable[[type], Codec]) -> None:
        self._kinds, self._for_record = kinds, for_record

    def for_hint(self, hint: object, stated: AnyKind | None = None) -> Codec:
        """Return the codec of an annotation, which an enclosing one may have stated a kind for."""
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is Annotated:
            return self._annotated(arguments[0], arguments[1:], stated)
        if hasattr(hint, "__supertype__"):
            return self.for_hint(hint.__supertype__, stated)
        if origin is Literal:
            return _literal(arguments, stated or self._kind_of_all(arguments))
        if origin in (list, Sequence, tuple) and len(set(arguments) - {...}) == 1:
            length = len(arguments) if origin is tuple and ... not in arguments else None
            element = self.for_hint(arguments[0], stated and self._one_level_in(stated))
            kind = stated or self._kinds.list_of(element.kind)
            return _sequence(kind, element, tuple if origin is tuple else list, length)
        if origin is None and isinstance(hint, type) and (codec := self._for_class(hint, stated)):
            return codec
        if stated is not None:
            return Codec(stated)
        raise KindError(f"no kind holds {hint.__name__ if isinstance(hint, type) else hint}")

    def _annotated(self, hint: object, extras: Sequence[object], stated: AnyKind | None) -> Codec:
        for extra in extras:
            if isinstance(extra, type(self._kinds.none)):
                stated = self._kinds.stated(extra)
        for extra in extras:
            if isinstance(extra, IntWidth) and hint is int:
                return _sized_int(extra, stated or self._kind_of_all([0]))
        return self.for_hint(hint, stated)

    def _for_class(self, cls: type, stated: AnyKind | None) -> Codec | None:
        own = self._kinds.elements.get(cls)
        if own is not None and stated in (None, own):
            return Codec(own)
        if issubclass(cls, Enum):  # Many ops keep a `DataType` in an int.
            return _enum(cls, stated or self._kind_of_all([member.value for member in cls]))
        return self._for_record(cls) if is_dataclass(cls) else None

    def _one_level_in(self, kind: AnyKind) -> AnyKind | None:
        """Return the kind of a list's items, if they are not lists themselves."""
        if kind.depth == 0:
            raise KindError(f"a list cannot be stored as {kind.label}")
        return kind.element if kind.depth == 1 else None

    def _kind_of_all(self, values: Sequence[object]) -> AnyKind:
        kinds = [self._kinds.elements.get(cls) for cls in set(map(type, values))]
        if len(kinds) != 1 or kinds[0] is None:
            raise KindError(f"no one kind holds {short_repr(values)}")
        return kinds[0]


def flattened(error: GeAttrError, place: str) -> list[GeAttrError]:
    """Return an error, or each one that a `RecordError` lists, with an enclosing place."""
    errors = error.errors if isinstance(error, RecordError) else [error]
    return [each.at(place) for each in errors]


def _sized_int(width: IntWidth, kind: AnyKind) -> Codec:
    low = -(2 ** (width.bits - 1)) if width.signed else 0
    label = f"{'' if width.signed else 'u'}int{width.bits}"
    check = IntKind(label, low=low, high=low + 2**width.bits - 1).encode
    if width == IntWidth(64, signed=False):
        # GE keeps the upper half of a uint64 as negative numbers.
        return Codec(
            kind,
            load=lambda stored: stored % 2**64,
            dump=lambda value: (check(value) + 2**63) % 2**64 - 2**63,
        )
    return Codec(kind, check, check)


def _by_stored_form(values: Iterable[object], kind: AnyKind) -> Mapping[object, object]:
    """Map what each choice is stored as to the choice. As a float32, 0.1 is no longer 0.1."""
    choices: dict[object, object] = {}
    for value in values:
        if (earlier := choices.setdefault(kind.encode(value), value)) != value:
            raise KindError(f"{earlier!r} and {value!r} are the same once stored as {kind.label}")
    return choices


def _literal(values: Sequence[object], kind: AnyKind) -> Codec:
    choices = _by_stored_form(values, kind)

    def choice(value: object) -> object:
        stored = kind.encode(value)
        if stored not in choices:
            raise RangeError(f"expected one of {list(values)}, found {short_repr(plain(value))}")
        return choices[stored]

    return Codec(kind, choice, choice)


def _enum(enum: type[Enum], kind: AnyKind) -> Codec:
    values = _by_stored_form([member.value for member in enum], kind)

    def load(stored: object) -> Enum:
        try:
            return enum(values.get(kind.encode(stored), stored))
        except ValueError:
            raise RangeError(f"expected a {enum.__name__}, found {short_repr(stored)}") from None

    def dump(member: object) -> object:
        if not isinstance(member, enum):
            raise wrong_type(enum.__name__, member)
        return member.value

    return Codec(kind, load, dump)


def _sequence(kind: AnyKind, element: Codec, container: type, length: int | None) -> Codec:
    if container is list and element.load is None:
        return Codec(kind)

    def each(convert: Convert | None, build: Convert) -> Convert:
        def convert_all(given: object) -> object:
            values = elements(given, kind.label)
            if length not in (None, len(values)):
                raise RangeError(f"expected {length} elements, found {len(values)}")
            return build(values if convert is None else _convert_each(convert, values))

        return convert_all

    return Codec(kind, each(element.load, container), each(element.dump, list))


def _convert_each(convert: Convert, values: Iterable[object]) -> list[object]:
    converted: list[object] = []
    errors: list[GeAttrError] = []
    for index, value in enumerate(values):
        try:
            converted.append(convert(value))
        except GeAttrError as error:
            errors += flattened(error, f"element {index}")
    if errors:
        raise RecordError("a list has bad elements", errors)
    return converted
