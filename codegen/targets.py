"""What holds attributes, and the shape of the container in which it holds them."""

from __future__ import annotations

from dataclasses import dataclass

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from geattr.runtime import is_repeated

from .errors import GenerationError
from .fields import field_of, is_map, is_text, proto_type
from .names import LOWER_CASE_NAME
from .schema import Schema
from .table import SchemaSection


@dataclass(frozen=True)
class Entries:
    """The entries of a repeated container. With no `value_field`, each is a value message."""

    message: Descriptor
    name_field: str
    value_field: str = ""


@dataclass(frozen=True)
class Target:
    """Something that holds attributes, with the names that its accessors use."""

    module: str
    infix: str
    noun: str
    parameter: str
    annotation: str
    expected: str
    """The class that an error names when the first argument is of another."""
    field: str
    """The holder's field, or nothing if the first argument is the container itself."""
    entries: Entries | None
    entry_class: str

    @property
    def shape(self) -> str:
        """The name of its macros in `templates/containers`."""
        return "repeated" if self.entries else "map"

    @property
    def attrs(self) -> str:
        """The expression for the container."""
        return f"{self.parameter}.{self.field}" if self.field else self.parameter


def holds_attributes(field: FieldDescriptor, value: Descriptor) -> bool:
    """Return whether a field is a map of value messages, or repeats them, bare or with a key."""
    entry = field.message_type
    if entry is None or not is_repeated(field):
        return False
    if is_map(field):
        return [proto_type(part) for part in entry.fields] == ["string", value.full_name]
    return entry is value or (bool(_value_fields(entry, value)) and any(map(is_text, entry.fields)))


def _value_fields(pair: Descriptor, value: Descriptor) -> list[FieldDescriptor]:
    return [f for f in pair.fields if f.message_type is value and not is_repeated(f)]


def make_targets(holders: dict[str, str], section: SchemaSection, schema: Schema) -> list[Target]:
    """Return a target for each line of `[targets]`, and last one for a bare container."""
    value = schema.message(section.value)
    targets = []
    for name, holder in holders.items():
        if not LOWER_CASE_NAME.fullmatch(name):
            raise GenerationError(
                f"[targets]: {name!r} must be made of lower-case letters, digits and underscores"
            )
        field = _container(holder, value, schema)
        assert field.containing_type is not None
        entries = None if is_map(field) else _entries(field, value, section)
        cls = schema.class_name(field.containing_type)
        targets.append(
            Target(
                module=f"{name}_attr",
                infix=f"{name}_attr",
                noun=f"the {name.replace('_', ' ')}",
                parameter=schema.names.claim(name),
                annotation=cls,
                expected=cls,
                field=field.name,
                entries=entries,
                entry_class=schema.class_name(entries.message if entries else value),
            )
        )
    entries = targets[0].entries if targets else None
    return [*targets, _bare(entries, schema.class_name(entries.message if entries else value))]


def _bare(entries: Entries | None, entry_class: str) -> Target:
    return Target(
        module="attr_list" if entries else "attr_map",
        infix="attr",
        noun="the repeated field" if entries else "the map",
        parameter="attrs",
        annotation=f"RepeatedCompositeFieldContainer[{entry_class}]"
        if entries
        else f"MessageMap[str, {entry_class}]",
        expected="MutableSequence" if entries else "MutableMapping",
        field="",
        entries=entries,
        entry_class=entry_class,
    )


def _container(holder: str, value: Descriptor, schema: Schema) -> FieldDescriptor:
    """Return the field that `package.Holder` or `package.Holder.field` stands for."""
    owner, _, name = holder.rpartition(".")
    message = schema.find(holder)
    if message is not None:
        found = [field.name for field in message.fields if holds_attributes(field, value)]
        if "attr" in found or ("attr" in message.fields_by_name and not found):
            found = ["attr"]
        if len(found) != 1:
            choices = " or ".join(f"{holder}.{name}" for name in found)
            problem = f"several containers; name one: {choices}" if found else "no such container"
            raise GenerationError(f"[targets]: for {value.name}, {holder} has {problem}")
        [name] = found
    elif (message := schema.find(owner)) is None:
        raise GenerationError(f"the schema has no message {holder}")
    field = field_of(message, name)
    if not holds_attributes(field, value):
        raise GenerationError(
            f"{field.full_name} is no map<string, {value.name}>, "
            f"and does not repeat {value.name}, alone or with a key"
        )
    return field


def _entries(field: FieldDescriptor, value: Descriptor, section: SchemaSection) -> Entries:
    entry = field.message_type
    assert entry is not None
    if entry is value:
        if not section.name_field:
            raise GenerationError(f"{field.full_name} is repeated, so [schema] needs a name_field")
        return Entries(entry, section.name_field)
    keys = [key.name for key in entry.fields if is_text(key)]
    values = _value_fields(entry, value)
    key = section.key_field or keys[0]
    if len(values) > 1:
        raise GenerationError(f"{entry.full_name} has several fields of {value.name}")
    if key not in keys or (len(keys) > 1 and not section.key_field):
        raise GenerationError(f"set key_field in [schema] to one of {', '.join(keys)}")
    return Entries(entry, field_of(entry, key).name, field_of(entry, values[0].name).name)
