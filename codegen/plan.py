"""Check a table against its schema, and work out every name that the templates need."""

from __future__ import annotations

import keyword
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from google.protobuf.descriptor import Descriptor, EnumValueDescriptor, FieldDescriptor

from codegen.conversions import Conversion, conversion_for
from codegen.errors import GenerationError
from codegen.schema import Schema, proto_type
from codegen.table import Row, Table

LIST_BASE = 1000
"""GE numbers the value type of a list by adding this to its element's."""

_UNNUMBERED_BASE = 100
_NAME = re.compile(r"[a-z][a-z0-9_]*")


@dataclass(frozen=True)
class Kind:
    """A row that fits the schema."""

    row: Row
    conversion: Conversion
    field: FieldDescriptor
    items: FieldDescriptor | None
    tag: EnumValueDescriptor | None

    @property
    def suffix(self) -> str:
        return self.row.suffix

    @property
    def constant(self) -> str:
        return self.suffix.upper()

    @property
    def label(self) -> str:
        return self.suffix.replace("list_", "list of ").replace("_", " ")

    @property
    def value_name(self) -> str:
        return self.row.value_name or self.constant

    @property
    def value_number(self) -> int:
        return self.row.value_number or _UNNUMBERED_BASE + self.field.number

    def decode(self, stored: str) -> str:
        """Return the expression that decodes one stored value."""
        return self.conversion.decode.format(stored, kind=self.constant)

    def decode_all(self, stored: str) -> str:
        """Return the expression that decodes a repeated field."""
        return self.conversion.decode_all.format(stored, kind=self.constant)


@dataclass(frozen=True)
class Target:
    """Something that holds attributes, with the names that its accessors use."""

    module: str
    infix: str
    parameter: str
    annotation: str
    attrs: str
    expected: str
    noun: str


@dataclass(frozen=True)
class Plan:
    """All that the templates know."""

    value_class: str
    oneof: str
    list_field: FieldDescriptor | None
    tag_field: FieldDescriptor | None
    kinds: list[Kind]
    targets: list[Target]
    imports: list[str]

    @property
    def list_kinds(self) -> list[Kind]:
        return [kind for kind in self.kinds if kind.items]

    @property
    def owners(self) -> list[Kind]:
        """The first kind on each field, which is what a stored value is said to be."""
        first = {kind.field.name: kind for kind in reversed(self.kinds)}
        return [kind for kind in self.kinds if first[kind.field.name] is kind]

    @property
    def list_owners(self) -> list[Kind]:
        return [kind for kind in self.owners if kind.items]


def make_plan(table: Table, schema: Schema) -> Plan:
    """Return the plan, or raise with every problem that the table has."""
    section = table.schema
    value = schema.message(section.value)
    if len(value.oneofs) != 1:
        raise GenerationError(f"{value.full_name} must have exactly one oneof")
    list_field = _field(value, section.list_field) if section.list_field else None
    list_message = list_field.message_type if list_field else None
    tag_field = _field(list_message, section.tag_field) if section.tag_field else None

    kinds, problems = [], []
    for row in table.rows:
        try:
            kinds.append(_kind(row, schema, value, list_message, tag_field))
        except GenerationError as error:
            problems.append(f"row {row.suffix!r}: {error}")

    holders = {name: schema.message(full_name) for name, full_name in table.targets.items()}
    imports = [schema.import_line(message) for message in (value, *holders.values())]
    plan = Plan(
        value_class=schema.class_name(value),
        oneof=value.oneofs[0].name,
        list_field=list_field,
        tag_field=tag_field,
        kinds=kinds,
        targets=list(_targets(holders, schema, value)),
        imports=imports + [line for kind in kinds for line in kind.conversion.imports],
    )
    problems += _fields_without_rows(table, value, list_message)
    problems += _clashes(plan)
    if problems:
        raise GenerationError(*problems)
    return plan


def _field(message: Descriptor | None, name: str) -> FieldDescriptor:
    if message is None:
        raise GenerationError(f"field {name!r} needs a list message: set list_field in [schema]")
    if name not in message.fields_by_name:
        raise GenerationError(f"{message.full_name} has no field {name!r}")
    if keyword.iskeyword(name):
        raise GenerationError(f"field {name!r} is a Python keyword")
    field: FieldDescriptor = message.fields_by_name[name]
    return field


def _typed_field(message: Descriptor | None, name: str, row: Row) -> FieldDescriptor:
    field = _field(message, name)
    if proto_type(field) != row.proto_type:
        raise GenerationError(f"{field.full_name} is {proto_type(field)}, not {row.proto_type}")
    return field


def _kind(
    row: Row,
    schema: Schema,
    value: Descriptor,
    list_message: Descriptor | None,
    tag_field: FieldDescriptor | None,
) -> Kind:
    if not _NAME.fullmatch(row.suffix):
        raise GenerationError("a suffix is made of lower-case letters, digits and underscores")
    if row.value_name and not _NAME.fullmatch(row.value_name.lower()):
        raise GenerationError("a value_name is made of letters, digits and underscores")
    field = _typed_field(value, row.field, row)
    # Getters take a value other than zero as proof that the field is set.
    if field.containing_oneof is None or field.default_value:
        raise GenerationError(f"{field.full_name} must be in the oneof, and have no default")
    conversion = conversion_for(row, field, schema)

    items = _typed_field(list_message, row.list_field, row) if row.list_field else None
    if items and not (items.is_repeated and conversion.can_be_listed):
        raise GenerationError(f"{items.full_name} cannot hold a list of {row.python}")
    if bool(row.list_tag) != bool(items and tag_field):
        raise GenerationError("list_tag goes with list_field, when [schema] has a tag_field")
    tags = tag_field.enum_type.values_by_name if tag_field and tag_field.enum_type else {}
    if row.list_tag and (row.list_tag not in tags or not tags[row.list_tag].number):
        raise GenerationError(f"{row.list_tag} is not one of the list's tags")
    return Kind(row, conversion, field, items, tags[row.list_tag] if row.list_tag else None)


def _targets(holders: dict[str, Descriptor], schema: Schema, value: Descriptor) -> Iterator[Target]:
    for name, message in holders.items():
        if not _NAME.fullmatch(name) or keyword.iskeyword(name):
            raise GenerationError(f"[targets]: {name!r} cannot be the name of a parameter")
        entry = _field(message, "attr").message_type
        is_map = entry is not None and entry.GetOptions().map_entry
        types = [proto_type(field) for field in entry.fields] if entry and is_map else []
        if types != ["string", value.full_name]:
            raise GenerationError(f"{message.full_name}.attr is no map<string, {value.name}>")
        cls = schema.class_name(message)
        yield Target(f"{name}_attr", f"{name}_attr", name, cls, f"{name}.attr", cls, f"the {name}")
    annotation = f"MessageMap[str, {schema.class_name(value)}]"
    yield Target("attr_map", "attr", "attrs", annotation, "attrs", "MessageMap", "the map")


def _fields_without_rows(
    table: Table, value: Descriptor, list_message: Descriptor | None
) -> Iterator[str]:
    section = table.schema
    # Each field goes by the name that `omit` would give it.
    fields = {field.name: field for field in value.oneofs[0].fields}
    for field in list_message.fields if list_message else ():
        fields[f"{section.list_field}.{field.name}"] = field
    declared = {section.list_field, *(row.field for row in table.rows)}
    declared |= {
        f"{section.list_field}.{name}"
        for name in (section.tag_field, *(row.list_field for row in table.rows))
    }
    for name, field in fields.items():
        if name not in declared and name not in section.omit:
            yield f"{field.full_name} has no row; add one, or add {name!r} to omit in [schema]"
    for name in section.omit:
        if name not in fields or name in declared:
            yield f"omit names {name!r}, which is not in the schema or has a row"


def _clashes(plan: Plan) -> Iterator[str]:
    lists = plan.list_owners
    groups = {
        "suffix": [kind.suffix for kind in plan.kinds]
        + [f"list_{kind.suffix}" for kind in plan.list_kinds],
        "value_name": ["NONE"]
        + [kind.value_name for kind in plan.owners]
        + [f"LIST_{kind.value_name}" for kind in lists],
        "value_number": [str(kind.value_number) for kind in plan.owners]
        + [str(LIST_BASE + kind.value_number) for kind in lists],
        "list_field": [kind.row.list_field for kind in lists],
        "list_tag": [kind.row.list_tag for kind in lists if kind.tag],
    }
    for key, names in groups.items():
        for name, count in Counter(names).items():
            if count > 1:
                yield f"{count} rows have the {key} {name}"
    owners = {kind.field.name: kind.row for kind in plan.owners}
    for row in (kind.row for kind in plan.kinds):
        owner = owners[row.field]
        if row.list_field and (row.list_field, row.list_tag) != (owner.list_field, owner.list_tag):
            yield f"row {row.suffix!r} shares a field with {owner.suffix!r}, but not its list"
