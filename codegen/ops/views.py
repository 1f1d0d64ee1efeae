"""Plan the classes of a package's stub."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from geattr.runtime.ops import describe, make_prototype, property_name

from .definitions import Definition


class FieldPlan(NamedTuple):
    """One attribute's line in a class."""

    name: str
    type: str
    required: bool


class ViewPlan(NamedTuple):
    """One class. `docstring` is source text, with its quotes."""

    name: str
    docstring: str
    fields: list[FieldPlan]


def plan_views(definitions: Sequence[Definition]) -> list[ViewPlan]:
    """Return a plan for each op type."""
    return [
        ViewPlan(
            each.type, _docstring(describe(make_prototype(each.type, each.rows))), _fields(each)
        )
        for each in definitions
    ]


def _fields(definition: Definition) -> list[FieldPlan]:
    return [
        FieldPlan(property_name(member.name), member.type, member.macro == "REQUIRED_ATTR")
        for member in definition.members
        if member.type
    ]


def _docstring(lines: list[str]) -> str:
    # A default is a header's own text, and must not be able to end the string.
    escaped = [line.replace("\\", "\\\\").replace('"', '\\"') for line in lines]
    wrapper = textwrap.TextWrapper(90, subsequent_indent="    ", break_long_words=False)
    text = "\n".join(map(wrapper.fill, escaped))
    return f'"""{text}\n"""' if "\n" in text else f'"""{text}"""'
