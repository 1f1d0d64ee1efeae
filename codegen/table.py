"""Read a table's TOML into records. Nothing here looks at a schema."""

from __future__ import annotations

import dataclasses
import typing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import tomli

from .errors import GenerationError

_RecordT = TypeVar("_RecordT", "Row", "SchemaSection")

SHIPPED = {path.stem: path for path in sorted(Path(__file__).with_name("tables").glob("*.toml"))}
"""The tables that a user may give by name."""


@dataclass(frozen=True)
class Row:
    """One `[[kind]]`."""

    suffix: str
    python: str
    field: str = ""
    proto_type: str = ""
    tag: str = ""
    list_field: str = ""
    list_tag: str = ""
    range: tuple[int, ...] = ()
    value_name: str = ""
    value_number: int = 0


@dataclass(frozen=True)
class SchemaSection:
    """The `[schema]` section. docs/generator.md explains each key."""

    extends: str = ""
    proto: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    modules: tuple[str, ...] = ()
    value: str = ""
    name_field: str = ""
    key_field: str = ""
    type_field: str = ""
    reference_field: str = ""
    list_field: str = ""
    tag_field: str = ""
    notes: tuple[str, ...] = ()
    omit: tuple[str, ...] = ()
    without: tuple[str, ...] = ()


@dataclass(frozen=True)
class Source:
    """Where the messages come from. `folder` is that of the table that says so."""

    folder: Path
    proto: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    modules: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    """A whole table, with all that it inherits."""

    source: Source
    schema: SchemaSection
    targets: dict[str, str]
    rows: tuple[Row, ...]
    inherited_omit: tuple[str, ...] = ()
    """Unlike the table's own, these may have a row by now, or be gone from the schema."""


def find_table(name: str, folder: Path = Path()) -> Path:
    """Return the file of a table that is given by its path, or by a shipped table's name."""
    path = folder / name
    if name in SHIPPED and not path.is_file():
        return SHIPPED[name]
    if not path.exists():
        raise GenerationError(f"no such file, and the shipped tables are {', '.join(SHIPPED)}")
    return path


def read_table(path: Path, heirs: tuple[Path, ...] = ()) -> Table:
    """Read a table from a file. `heirs` are the tables that extend it."""
    if path.resolve() in heirs:
        raise GenerationError("the table extends itself")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise GenerationError(f"cannot read the table: {error}") from None
    table = parse_table(text, path.parent)
    if parent := table.schema.extends:
        try:
            base = read_table(find_table(parent, path.parent), (*heirs, path.resolve()))
        except GenerationError as error:
            raise error.at(f"extends {parent!r}") from None
        return _inherit(base, table)
    return table


def parse_table(text: str, folder: Path) -> Table:
    """Parse one table's text, and refuse a key that is unknown, missing or of the wrong type."""
    try:
        document = tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise GenerationError(f"cannot read the table: {error}") from None

    schema = _record(SchemaSection, document.pop("schema", None), "[schema]")
    targets, rows = document.pop("targets", {}), document.pop("kind", [])
    if document:
        raise GenerationError(*(f"unknown section {key!r}" for key in document))
    if not (schema.value or schema.extends):
        raise GenerationError("[schema]: the key 'value' is missing")
    if not isinstance(rows, list) or not (rows or schema.extends):
        raise GenerationError("the table needs at least one [[kind]]")
    if not isinstance(targets, dict) or not all(isinstance(x, str) for x in targets.values()):
        raise GenerationError('[targets] takes lines like op = "package.OpDef"')
    return Table(
        Source(folder, schema.proto, schema.include, schema.modules),
        schema,
        targets,
        tuple(_record(Row, row, f"[[kind]] number {n}") for n, row in enumerate(rows, 1)),
    )


def _inherit(base: Table, table: Table) -> Table:
    """Lay a table over its base. A row with an inherited suffix takes that row's place."""
    own = table.schema
    known = {*base.targets, *(row.suffix for row in base.rows)}
    if unknown := [name for name in own.without if name not in known]:
        raise GenerationError(f"without names {unknown[0]!r}, which is no inherited row or target")
    given = {key: value for key, value in dataclasses.asdict(own).items() if value}
    given |= {"omit": own.omit, "notes": (*base.schema.notes, *own.notes)}
    rows = {row.suffix: row for row in base.rows if row.suffix not in own.without}
    added = [*table.rows]
    for row in table.rows:
        if row.suffix in rows and rows[row.suffix] in base.rows:
            rows[row.suffix] = added.pop(added.index(row))
    targets = {name: holder for name, holder in base.targets.items() if name not in own.without}
    return Table(
        table.source if own.proto or own.modules else base.source,
        dataclasses.replace(base.schema, **given),
        targets | table.targets,
        (*rows.values(), *added),
        (*base.inherited_omit, *base.schema.omit),
    )


def _record(cls: type[_RecordT], section: object, place: str) -> _RecordT:
    if not isinstance(section, dict):
        raise GenerationError(f"{place} is missing, or is not a section")
    if "suffix" in section:
        place = f"row {section['suffix']!r}"
    if isinstance(section.get("proto"), str):
        section["proto"] = [section["proto"]]
    hints = typing.get_type_hints(cls)
    required = [f.name for f in dataclasses.fields(cls) if f.default is dataclasses.MISSING]
    problems = [f"{place}: the key {key!r} is missing" for key in required if key not in section]
    for key, value in section.items():
        if key not in hints:
            problems.append(f"{place}: unknown key {key!r}; the keys are {', '.join(hints)}")
        elif not _has_type(value, hints[key]):
            problems.append(f"{place}: {key} = {value!r} has the wrong type")
    if problems:
        raise GenerationError(*problems)
    values: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in section.items()}
    return cls(**values)


def _has_type(value: object, hint: object) -> bool:
    if typing.get_origin(hint) is tuple:
        element = typing.get_args(hint)[0]
        return isinstance(value, list) and all(type(item) is element for item in value)
    return type(value) is hint
