"""Which generated schema a message belongs to, for the code that serves any schema."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from geattr._errors import KindError
from geattr.runtime._kinds import Kind
from geattr.runtime._table import KindTable
from geattr.runtime._value import BaseValue


class Schema(NamedTuple):
    """What a generated package offers to holders, records and paths."""

    table: KindTable
    value_class: type[BaseValue[Any, Any]]
    decode: Callable[[Any], Any]
    getters: Mapping[Kind[Any], Callable[..., Any]]


_SCHEMAS: list[Schema] = []


def register(schema: Schema) -> None:
    """Make a schema known. Each generated package does this when it is imported."""
    _SCHEMAS.append(schema)
    find_schema.cache_clear()


@lru_cache(maxsize=256)
def find_schema(holder_class: Any) -> Schema | None:
    """Return the schema of a message class that has an `attr` map, or `None`."""
    fields = getattr(getattr(holder_class, "DESCRIPTOR", None), "fields_by_name", {})
    entry = fields["attr"].message_type if "attr" in fields else None
    if entry is None or not entry.GetOptions().map_entry:
        return None
    value = entry.fields_by_name["value"].message_type
    return None if value is None else schema_of_value(value)


def schema_of_value(descriptor: Any) -> Schema | None:
    """Return the schema generated for a value message, or else for one of the same name."""
    named = [s for s in _SCHEMAS if s.table.message.DESCRIPTOR.full_name == descriptor.full_name]
    exact = [schema for schema in named if schema.table.message.DESCRIPTOR is descriptor]
    return next(iter(exact + named), None)


def not_a_holder(value: object) -> KindError:
    """Return the error for something that `find_schema` knows no schema for."""
    return KindError(
        "expected a message with an attr map, of a schema whose module is imported "
        f"(such as geattr.domi), found {type(value).__name__}"
    )
