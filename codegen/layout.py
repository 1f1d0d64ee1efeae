"""Where the value message keeps each kind, and what says which one it holds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from google.protobuf.descriptor import Descriptor, EnumValueDescriptor, FieldDescriptor

from geattr.runtime import is_repeated

from .errors import GenerationError
from .fields import field_of, has_presence, is_list, is_text
from .table import Row, Table


class Shape(Enum):
    """What says the kind. Each has a class in the runtime, and macros in `templates/layouts`."""

    ONEOF = "oneof"
    ENUM = "enum"
    PRESENCE = "presence"


@dataclass(frozen=True)
class Slot:
    """The place of one kind: a field of the value message, or `items` in that field's message."""

    field: FieldDescriptor
    items: FieldDescriptor | None = None
    tag: EnumValueDescriptor | None = None

    @property
    def path(self) -> str:
        return f"{self.field.name}.{self.items.name}" if self.items else self.field.name

    @property
    def leaf(self) -> FieldDescriptor:
        """The field whose type is the kind's."""
        return self.items or self.field

    @property
    def arguments(self) -> str:
        """What the runtime's layout takes to declare this slot."""
        return f'"{self.path}"' + (f", tag={self.tag.number}" if self.tag else "")


class Layout:
    """The `[schema]` section, checked against the value message."""

    def __init__(self, table: Table, value: Descriptor) -> None:
        self._table, self.value = table, value
        section = table.schema
        self.name_field = self._text_field(section.name_field)
        self.reference_field = self._text_field(section.reference_field)
        self.type_field = _enum_field(value, section.type_field)
        self.list_field = field_of(value, section.list_field) if section.list_field else None
        self.tag_field = _enum_field(self._list_message(), section.tag_field)
        if self.type_field and self.tag_field:
            raise GenerationError("[schema] takes type_field or tag_field, but not both")
        if self.reference_field and not self.type_field:
            raise GenerationError("reference_field goes with type_field")

        self.oneof = "" if self.type_field else self._oneof_with_every_row()
        self.shape = (
            Shape.ENUM if self.type_field else Shape.ONEOF if self.oneof else Shape.PRESENCE
        )
        self.notes = [field_of(value, name).name for name in section.notes]
        if self.oneof:
            inside = {field.name for field in value.oneofs_by_name[self.oneof].fields}
            if misplaced := inside.intersection([*self.notes, section.name_field]):
                raise GenerationError(f"{min(misplaced)!r} is in the oneof, so it is a value")
            outside = {field.name for field in value.fields} - inside
            self.notes = sorted(outside - {section.name_field})

    def _text_field(self, name: str) -> FieldDescriptor | None:
        field = field_of(self.value, name) if name else None
        if field and not is_text(field):
            raise GenerationError(f"{field.full_name} must be a string")
        return field

    def _list_message(self) -> Descriptor | None:
        if self.list_field and not _holds_one_message(self.list_field):
            raise GenerationError(f"list_field: {self.list_field.full_name} must be one message")
        return self.list_field.message_type if self.list_field else None

    def _oneof_with_every_row(self) -> str:
        used = {self._table.schema.list_field, *self._table.schema.omit}
        for row in self._table.rows:
            used |= {row.field, "" if self.list_field else row.list_field.partition(".")[0]}
        # A field that the schema lacks is reported with its row.
        used &= set(self.value.fields_by_name)
        for oneof in self.value.oneofs:
            names = {field.name for field in oneof.fields}
            # Proto3 wraps each `optional` field in a oneof, which says nothing of the others.
            if used <= names and [oneof.name] != [f"_{name}" for name in names]:
                return oneof.name
        return ""

    @property
    def arguments(self) -> list[str]:
        """The keyword arguments of the runtime's layout."""
        shared = None if self.type_field else self.list_field
        fields = {
            "name_field": self.name_field,
            "reference_field": self.reference_field,
            "list_field": shared,
            "tag_field": self.tag_field,
        }
        arguments = [f'{key}="{field.name}"' for key, field in fields.items() if field]
        return [*arguments, f"notes={self.notes}"] if self.notes else arguments

    def slot(self, row: Row) -> Slot | None:
        """Return where a row keeps one value."""
        if bool(row.tag) != bool(row.field and self.type_field):
            raise GenerationError("tag goes with field, when [schema] has a type_field")
        if not row.field:
            return None
        if "." in row.field:
            raise GenerationError(
                f"{row.field!r} lies in a nested message, and nested oneofs are not supported; "
                'give the outer field python = "message"'
            )
        field = self._value_field(row.field)
        if is_repeated(field):
            raise GenerationError(f"{field.full_name} is repeated, so it cannot be a row's field")
        if not self.type_field and not has_presence(field):
            raise GenerationError(
                f"{field.full_name} must be in a oneof or be optional, "
                "or else a zero cannot be told from no value"
            )
        return Slot(field, tag=self._tag(row.tag))

    def list_slot(self, row: Row) -> Slot | None:
        """Return where a row keeps a list."""
        if bool(row.list_tag) != bool(row.list_field and (self.type_field or self.tag_field)):
            raise GenerationError(
                "list_tag goes with list_field, when [schema] has a tag_field or a type_field"
            )
        if not row.list_field:
            return None
        if self.list_field:
            field, inner = self.list_field, row.list_field
        else:
            outer, _, inner = row.list_field.partition(".")
            field = self._value_field(outer)
        items = None
        if inner:
            if not (field.message_type and _holds_one_message(field)):
                raise GenerationError(f"{field.full_name} is no message that could wrap a list")
            items = field_of(field.message_type, inner)
        slot = Slot(field, items, self._tag(row.list_tag))
        if not is_list(slot.leaf):
            raise GenerationError(f"{slot.leaf.full_name} cannot hold a list of {row.python}")
        return slot

    def _value_field(self, name: str) -> FieldDescriptor:
        field = field_of(self.value, name)
        if name in self._other_jobs():
            raise GenerationError(f"{field.full_name} has another job, which [schema] gives it")
        return field

    def _other_jobs(self) -> list[str]:
        fields = (self.name_field, self.type_field, self.reference_field, self.list_field)
        return [*self.notes, *(field.name for field in fields if field)]

    def _tag(self, name: str) -> EnumValueDescriptor | None:
        field = self.type_field or self.tag_field
        if not (name and field and field.enum_type):
            return None
        tag = field.enum_type.values_by_name.get(name)
        if tag is None:
            raise GenerationError(f"{name} is not one of the values of {field.name!r}")
        can_be_default = field is self.type_field and has_presence(field)
        if tag.number == field.default_value and not can_be_default:
            raise GenerationError(f"{name} is what {field.name!r} reads as when it is not set")
        return tag

    def selector(self, slot: Slot) -> str:
        """Return what sets a slot apart from all others when the stored kind is worked out."""
        if self.type_field and slot.tag:
            return f"tag number {slot.tag.number}"
        return f"field {slot.path if slot.field is self.list_field else slot.field.name}"

    def number_of(self, slot: Slot) -> int:
        """Return the number that the schema gives to what sets a slot apart."""
        if self.type_field and slot.tag:
            return slot.tag.number
        if slot.field is self.list_field:
            # The list message numbers its fields from the start again.
            return max(field.number for field in self.value.fields) + slot.leaf.number
        return slot.field.number

    def fields_without_rows(self) -> Iterator[str]:
        """Yield a problem for each field that the table neither uses nor omits, and the reverse."""
        section = self._table.schema
        # Each field goes by the name that `omit` would give it.
        fields = {field.name: field for field in self.value.fields}
        prefix = f"{section.list_field}." if self.list_field else ""
        if message := self._list_message():
            fields |= {prefix + field.name: field for field in message.fields}
        declared = {*self._other_jobs(), prefix + section.tag_field}
        for row in self._table.rows:
            declared |= {row.field, prefix + row.list_field.partition(".")[0]}
        omitted = {*section.omit, *self._table.inherited_omit}
        for name, field in fields.items():
            if name not in declared | omitted:
                yield f"{field.full_name} has no row; add one, or add {name!r} to omit in [schema]"
        for name in section.omit:
            if name not in fields or name in declared:
                yield f"omit names {name!r}, which is not in the schema or has a row"


def _holds_one_message(field: FieldDescriptor) -> bool:
    return field.message_type is not None and not is_repeated(field)


def _enum_field(message: Descriptor | None, name: str) -> FieldDescriptor | None:
    if not name:
        return None
    if message is None:
        raise GenerationError(f"field {name!r} needs a list message: set list_field in [schema]")
    field = field_of(message, name)
    if field.enum_type is None or is_repeated(field):
        raise GenerationError(f"{field.full_name} must be an enum")
    return field
