"""Which kind a field's annotation stands for, and how its values convert."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, is_dataclass
from enum import Enum
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from geattr._errors import GeAttrError, KindError, RangeError, RecordError, short_repr, wrong_type
from geattr.runtime import IntKind, Kind, KindTable, elements, plain

Convert = Callable[[Any], Any]


@dataclass(frozen=True)
class IntWidth:
    """Bounds a field as a C++ integer type does: `Annotated[int, IntWidth(8, signed=False)]`."""

    bits: Literal[8, 16, 32, 64]
    signed: bool = True


class Codec(NamedTuple):
    """A kind, with the conversions from and to its values. Most fields need none."""

    kind: Kind[Any]
    load: Convert | None = None
    dump: Convert | None = None


def codec_for(hint: Any, table: KindTable, for_record: Callable[[type], Codec]) -> Codec:
    """Return the codec of an annotation. `for_record` gives that of a nested dataclass."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        for extra in arguments[1:]:
            if isinstance(extra, IntWidth) and arguments[0] is int:
                return _sized_int(extra, table)
            if isinstance(extra, type(table.none)):
                return _stated(arguments[0], table.stated(extra), table)
        return codec_for(arguments[0], table, for_record)
    if origin is Literal:
        return _choice(table, arguments, _one_of(arguments), _one_of(arguments))
    if origin in (list, Sequence, tuple) and len(set(arguments) - {...}) == 1:
        length = len(arguments) if origin is tuple and ... not in arguments else None
        element = codec_for(arguments[0], table, for_record)
        return _sequence(table, element, tuple if origin is tuple else list, length)
    if origin is None and isinstance(hint, type):
        if hint in table.by_python_type:
            return Codec(table.by_python_type[hint])
        if issubclass(hint, Enum):
            return _enum(hint, table)
        if is_dataclass(hint):
            return for_record(hint)
    if hasattr(hint, "__supertype__"):
        return codec_for(hint.__supertype__, table, for_record)
    raise KindError(f"no kind holds {hint.__name__ if isinstance(hint, type) else hint}")


def flattened(error: GeAttrError, place: str) -> list[GeAttrError]:
    """Return an error, or each one that a `RecordError` lists, with an enclosing place."""
    errors = error.errors if isinstance(error, RecordError) else [error]
    return [each.at(place) for each in errors]


def _stated(hint: Any, kind: Kind[Any], table: KindTable) -> Codec:
    """Many ops keep a `DataType` in an int, so an enum converts unless the kind is its own."""
    is_enum = get_origin(hint) is None and isinstance(hint, type) and issubclass(hint, Enum)
    if is_enum and table.by_python_type.get(hint) is not kind:
        return _enum(hint, table)._replace(kind=kind)
    return Codec(kind)


def _sized_int(width: IntWidth, table: KindTable) -> Codec:
    low = -(2 ** (width.bits - 1)) if width.signed else 0
    label = f"{'' if width.signed else 'u'}int{width.bits}"
    check = IntKind(label, "", low=low, high=low + 2**width.bits - 1).encode
    if width == IntWidth(64, signed=False):
        # GE keeps the upper half of a uint64 as negative numbers.
        return Codec(
            table.by_python_type[int],
            load=lambda stored: stored % 2**64,
            dump=lambda value: (check(value) + 2**63) % 2**64 - 2**63,
        )
    return Codec(table.by_python_type[int], check, check)


def _one_of(choices: Sequence[object]) -> Convert:
    def check(value: object) -> object:
        if plain(value) not in choices:
            raise RangeError(f"expected one of {list(choices)}, found {short_repr(value)}")
        return value

    return check


def _enum(enum: type[Enum], table: KindTable) -> Codec:
    def load(stored: object) -> Enum:
        try:
            return enum(stored)
        except ValueError:
            raise RangeError(f"expected a {enum.__name__}, found {short_repr(stored)}") from None

    def dump(member: object) -> object:
        if not isinstance(member, enum):
            raise wrong_type(enum.__name__, member)
        return member.value

    return _choice(table, [member.value for member in enum], load, dump)


def _choice(table: KindTable, values: Iterable[object], load: Convert, dump: Convert) -> Codec:
    kinds = [table.by_python_type.get(cls) for cls in set(map(type, values))]
    if len(kinds) != 1 or kinds[0] is None:
        raise KindError(f"no one kind holds {short_repr(values)}")
    return Codec(kinds[0], load, dump)


def _sequence(table: KindTable, element: Codec, container: type, length: int | None) -> Codec:
    kind = table.list_of(element.kind)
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
