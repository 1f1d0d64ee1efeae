"""Check a table against its schema, and work out every name that the templates need."""

from __future__ import annotations

from dataclasses import dataclass

from .conversions import Conversions
from .errors import GenerationError
from .kinds import Kind, clashes, make_kind, owners
from .layout import Layout
from .pb2_modules import Pb2Modules
from .proto_files import ProtoFiles
from .schema import Schema
from .table import Source, Table
from .targets import Entries, Target, make_targets


@dataclass(frozen=True)
class Plan:
    """All that the templates know. `rows` has one kind for each row of the table."""

    schema: Schema
    value_class: str
    layout: Layout
    rows: list[Kind]
    targets: list[Target]

    @property
    def kinds(self) -> list[Kind]:
        return [kind for kind in self.rows if kind.slot]

    @property
    def list_kinds(self) -> list[Kind]:
        return [kind for kind in self.rows if kind.list_slot]

    @property
    def owners(self) -> list[Kind]:
        return [kind for kind in owners(self.rows, self.layout) if kind.slot]

    @property
    def list_owners(self) -> list[Kind]:
        return [kind for kind in owners(self.rows, self.layout) if kind.list_slot]

    @property
    def narrow_constants(self) -> list[str]:
        """The kinds that share another's slot."""
        singles = [kind.constant for kind in self.kinds if kind not in self.owners]
        return singles + [k.list_constant for k in self.list_kinds if k not in self.list_owners]

    @property
    def container_fields(self) -> list[str]:
        return list(dict.fromkeys(target.field for target in self.targets if target.field))

    @property
    def pairs(self) -> list[Entries]:
        entries = dict.fromkeys(target.entries for target in self.targets)
        return [pair for pair in entries if pair and pair.value_field]


def load_schema(source: Source) -> Schema:
    """Compile a table's `.proto` files, or import its modules."""
    if bool(source.proto) == bool(source.modules):
        raise GenerationError("[schema] needs either proto or modules")
    return ProtoFiles(source) if source.proto else Pb2Modules(source)


def make_plan(table: Table, schema: Schema) -> Plan:
    """Return the plan, or raise with every problem that the table has."""
    value = schema.message(table.schema.value)
    layout = Layout(table, value)
    value_class = schema.class_name(value)
    targets = make_targets(table.targets, table.schema, schema)

    conversions = Conversions(schema, table.source.folder)
    kinds: list[Kind] = []
    problems: list[str] = []
    for row in table.rows:
        try:
            kinds.append(make_kind(row, layout, conversions, schema.names))
        except GenerationError as error:
            problems += error.at(f"row {row.suffix!r}").args
    problems += layout.fields_without_rows()
    problems += clashes(kinds, layout)
    if problems:
        raise GenerationError(*problems)
    return Plan(schema, value_class, layout, kinds, targets)
