"""Plan the constants of `geattr.keys`."""

from __future__ import annotations

import textwrap
from typing import NamedTuple

from geattr._generated.ge.kinds import KINDS

from .tables import read_rows

_VALUE_TYPES = {kind.suffix: value_type for value_type, kind in KINDS.by_value_type.items()}
_CLASSES = {"data_type": "DataType", "named_attrs": "NamedAttrs", "tensor": "TensorDef"}


class KeyPlan(NamedTuple):
    """The source text of one constant."""

    constant: str
    annotation: str
    arguments: str
    docstring: str


def plan_keys() -> list[KeyPlan]:
    """Return a plan for each row of the table of keys."""
    return [_plan(row) for row in read_rows("keys.tsv")]


def _plan(row: dict[str, str]) -> KeyPlan:
    value_type = f"ValueType.{_VALUE_TYPES[row['kind']].name}"
    holders = [repr(holder) for holder in row["holders"].split(",") if holder]
    arguments = [repr(row["key"]), value_type, *holders]
    names = ", ".join(f"`{name}`" for name in row["ge_constants"].split(",") if name)
    text = f"`{row['key']}`" + (f", which GE calls {names}." if names else ".")
    docstring = textwrap.fill(text, 94)
    return KeyPlan(row["constant"], _annotation(row["kind"]), ", ".join(arguments), docstring)


def _annotation(suffix: str) -> str:
    if suffix.startswith("list_"):
        return f"list[{_annotation(suffix.removeprefix('list_'))}]"
    return _CLASSES.get(suffix, suffix)
