"""Read the tables beside this file. Their README says where the facts come from."""

from __future__ import annotations

import csv
import json
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

from geattr import DataType

from .definitions import Definition, Member, define

_TABLES = Path(__file__).parent / "tables"


def read_rows(name: str) -> list[dict[str, str]]:
    """Return the rows of a table, each by column name."""
    with (_TABLES / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def own_definitions() -> list[Definition]:
    """Return the op types of `geattr.ops`."""
    members: dict[str, list[Member]] = defaultdict(list)
    for row in read_rows("op_ports.tsv"):
        prefix = "" if row["arity"] == "required" else f"{row['arity']}_"
        members[row["op"]].append(Member(f"{prefix}{row['direction']}".upper(), row["name"]))
    for row in read_rows("op_attrs.tsv"):
        # An op with no attribute has one empty row, which is all there is of one with no port.
        members[row["op"]] += [_attribute(row)] if row["attribute"] else []
    return [mark_data_type_ints(define(op, each)) for op, each in members.items()]


def mark_data_type_ints(definition: Definition) -> Definition:
    """Retype the attributes that are known to store a data type as an int."""

    def marked(member: Member) -> Member:
        if (definition.type, member.name, member.type) not in _data_type_ints():
            return member
        is_list = member.type.startswith("List")
        return member._replace(type="ListTypeAsInt" if is_list else "TypeAsInt")

    return definition._replace(members=tuple(map(marked, definition.members)))


@cache
def _data_type_ints() -> set[tuple[str, str, str]]:
    rows = read_rows("data_type_ints.tsv")
    return {(row["op"], row["attribute"], row["declared"]) for row in rows}


def _attribute(row: dict[str, str]) -> Member:
    if row["required"] == "true":
        return Member("REQUIRED_ATTR", row["attribute"], row["type"])
    default = _default(json.loads(row["default"]), row["type"].removeprefix("List"))
    return Member("ATTR", row["attribute"], row["type"], default)


def _default(value: Any, element: str) -> object:
    if isinstance(value, list):
        return tuple(_default(item, element) for item in value)
    if element == "Type":
        return DataType[value.removeprefix("DT_")].value
    return float(value) if element == "Float" else value
