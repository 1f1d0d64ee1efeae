"""Which generated schema a message belongs to, and which of its fields hold attributes."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from geattr._errors import KindError, suggestion
from geattr._wire import is_repeated
from geattr.runtime._containers import Container, RepeatedContainer
from geattr.runtime._messages import descriptor_of
from geattr.runtime._schemas import Schema

_SCHEMAS: list[Schema] = []


def register_schema(schema: Schema) -> None:
    """Make a schema known. Each generated package does this when it is imported."""
    _SCHEMAS.append(schema)
    for cached in (schema_of_value, containers_of, container_of):
        cached.cache_clear()


@lru_cache(maxsize=256)
def schema_of_value(descriptor: Any) -> Schema | None:
    """Return the schema generated for a value message, or else for one of the same name."""
    named = [s for s in _SCHEMAS if s.message.DESCRIPTOR.full_name == descriptor.full_name]
    for schema in named:
        if descriptor_of(schema.message) is descriptor:
            return schema
    return named[0].for_version(descriptor) if named else None


@lru_cache(maxsize=256)
def containers_of(holder_class: type) -> Mapping[str, Container]:
    """Return the fields of a class that hold attributes, those that a table names first."""
    fields = getattr(getattr(holder_class, "DESCRIPTOR", None), "fields", ())
    found = sorted(filter(None, map(_container_in, fields)), key=_rank)
    return {container.field: container for container in found}


@lru_cache(maxsize=256)
def container_of(holder_class: type, field: str | None = None) -> Container:
    """Return one of `containers_of`: the one named, or else the first."""
    containers = containers_of(holder_class)
    if not containers:
        raise KindError(
            "expected a message with attributes, of a schema whose module is imported "
            f"(such as geattr.domi), found {holder_class.__name__}"
        )
    if field is None:
        return next(iter(containers.values()))
    if field not in containers:
        near = suggestion(field, list(containers))
        raise KindError(f"{holder_class.__name__} has no attributes in a field {field!r}{near}")
    return containers[field]


def schema_of(holder_class: type) -> Schema:
    """Return the schema of a message class that has attributes."""
    return container_of(holder_class).schema


def _rank(container: Container) -> int:
    return [*container.schema.fields, container.field].index(container.field)


def _container_in(field: FieldDescriptor) -> Container | None:
    entry = field.message_type
    if entry is None or not is_repeated(field):
        return None
    if entry.GetOptions().map_entry:
        has_names = entry.fields_by_name["key"].type == FieldDescriptor.TYPE_STRING
        schema = _schema_in(entry, "value") if has_names else None
        return Container(schema, field.name) if schema else None
    # Value messages repeated in a value message are the elements of a list, and have no names.
    if entry is not field.containing_type and (schema := schema_of_value(entry)):
        name_field = schema.reader.layout.name_field
        return RepeatedContainer(schema, field.name, name_field) if name_field else None
    for pair in (pair for known in _SCHEMAS for pair in known.pairs):
        if pair.full_name == entry.full_name and (schema := _schema_in(entry, pair.value_field)):
            return RepeatedContainer(schema, field.name, pair.name_field, pair.value_field)
    return None


def _schema_in(entry: Descriptor, value_field: str) -> Schema | None:
    field = entry.fields_by_name.get(value_field)
    return schema_of_value(field.message_type) if field and field.message_type else None
