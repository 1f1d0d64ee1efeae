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
    schema_of.cache_clear()
    schema_of_value.cache_clear()


@lru_cache(maxsize=256)
def schema_of(holder_class: Any) -> Schema:
    """Return the schema of a message class that has an `attr` map."""
    fields = getattr(getattr(holder_class, "DESCRIPTOR", None), "fields_by_name", {})
    entry = fields["attr"].message_type if "attr" in fields else None
    if entry is not None and entry.GetOptions().map_entry:
        value = entry.fields_by_name["value"].message_type
        if value is not None and (schema := schema_of_value(value)):
            return schema
    raise KindError(
        "expected a message with an attr map, of a schema whose module is imported "
        f"(such as geattr.domi), found {holder_class.__name__}"
    )


@lru_cache(maxsize=256)
def schema_of_value(descriptor: Any) -> Schema | None:
    """Return the schema generated for a value message, or else for one of the same name."""
    named = [s for s in _SCHEMAS if s.table.message.DESCRIPTOR.full_name == descriptor.full_name]
    exact = [schema for schema in named if schema.table.message.DESCRIPTOR is descriptor]
    return next(iter(exact + named), None)
