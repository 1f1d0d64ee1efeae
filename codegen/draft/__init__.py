"""`--draft`: a first table for a schema, with a comment on each guess."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ..errors import GenerationError
from ..plan import load_schema, make_plan
from ..render import render_plain
from ..table import Source, parse_table
from .holders import find_value, name_targets
from .rows import draft_rows
from .shape import draft_shape

__all__ = ["draft_table"]


def draft_table(name: str, include: Sequence[str], value_name: str | None) -> str:
    """Return a table for a `.proto` file or a module. Its paths start at the current folder."""
    is_file = name.endswith(".proto") or Path(name).is_file()
    if is_file:
        folders = tuple(Path(folder).as_posix() for folder in include)
        source = Source(Path(), proto=(Path(name).as_posix(),), include=folders)
    else:
        source = Source(Path(), modules=(name,))
    try:
        schema = load_schema(source)
        value = find_value(schema, value_name)
        shape = draft_shape(value)
        text = render_plain(
            "draft.toml.j2",
            source=source,
            value=value,
            is_guessed=value_name is None,
            shape=shape,
            targets=name_targets(value),
            rows=draft_rows(shape),
        )
        make_plan(parse_table(text, Path()), schema)  # A draft that would not generate is an error.
    except GenerationError as error:
        raise error.at(name) from None
    return text
