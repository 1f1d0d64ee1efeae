"""Read a table's TOML into records. Nothing here looks at a schema."""

from __future__ import annotations

import dataclasses
import typing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import tomli

from codegen.errors import GenerationError

_RecordT = TypeVar("_RecordT", "Row", "SchemaSection")


@dataclass(frozen=True)
class Row:
    """One `[[kind]]`."""

    suffix: str
    python: str
    field: str
    proto_type: str
    list_field: str = ""
    list_tag: str = ""
    range: tuple[int, ...] = ()
    value_name: str = ""
    value_number: int = 0


@dataclass(frozen=True)
class SchemaSection:
    """The `[schema]` section."""

    value: str
    proto: str = ""
    modules: tuple[str, ...] = ()
    list_field: str = ""
    tag_field: str = ""
    omit: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    """A whole table."""

    path: Path
    schema: SchemaSection
    targets: dict[str, str]
    rows: tuple[Row, ...]


def read_table(path: Path) -> Table:
    """Read a table, and refuse a key that is unknown, missing or of the wrong type."""
    try:
        document = tomli.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeDecodeError, tomli.TOMLDecodeError) as error:
        raise GenerationError(f"cannot read the table: {error}") from None

    schema, targets, rows = (document.pop(key, None) for key in ("schema", "targets", "kind"))
    if document:
        raise GenerationError(*(f"unknown section {key!r}" for key in document))
    if not isinstance(rows, list) or not rows:
        raise GenerationError("the table needs at least one [[kind]]")
    if not isinstance(targets, dict) or not all(isinstance(x, str) for x in targets.values()):
        raise GenerationError('the table needs [targets], with lines like op = "package.OpDef"')
    return Table(
        path,
        _record(SchemaSection, schema, "[schema]"),
        targets,
        tuple(_record(Row, row, f"[[kind]] number {n}") for n, row in enumerate(rows, 1)),
    )


def _record(cls: type[_RecordT], section: object, place: str) -> _RecordT:
    if not isinstance(section, dict):
        raise GenerationError(f"{place} is missing, or is not a section")
    if "suffix" in section:
        place = f"row {section['suffix']!r}"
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


def _has_type(value: object, hint: Any) -> bool:
    if typing.get_origin(hint) is tuple:
        element = typing.get_args(hint)[0]
        return isinstance(value, list) and all(type(item) is element for item in value)
    return type(value) is hint
