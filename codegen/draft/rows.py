"""Pair each field with its list, and name the rows."""

from __future__ import annotations

from typing import NamedTuple

from ..fields import only_list, proto_type
from .shape import Place, Shape, is_nested_list
from .words import first_free, noun_for, python_type, snake_case

# The suffixes that would give a function the name of another.
_UNFIT = ("def", "none")
_UNFIT_STARTS = ("list_", "item_", "size_", "def_", "attr_")


class DraftRow(NamedTuple):
    """One `[[kind]]`, with a sentence for each guess in it."""

    suffix: str
    python: str
    proto_type: str
    single: Place | None
    listed: Place | None
    guesses: list[str]


def draft_rows(shape: Shape) -> list[DraftRow]:
    """Return the rows. Of several for one Python type, the first is the one inferred."""
    pairs = _pair(shape.singles, shape.lists)
    pairs.sort(key=lambda pair: _first(*pair).leaf.enum_type is not None)
    taken = set(_UNFIT)
    rows = []
    for single, listed in pairs:
        place, guesses = _first(single, listed), []
        python, stored = python_type(place.leaf), proto_type(place.leaf)
        names = [python, stored]
        if python == "bytes" and _seems_text(place):
            python, names = "str", ["str"]
            guesses.append(
                f'{place.name} holds text. If it holds binary data, use python = "bytes".'
            )
        elif place.leaf.enum_type:
            names = [snake_case(place.leaf.enum_type.name)]
        elif message := place.leaf.message_type:
            names = [noun_for(message)]
            if any(len(oneof.fields) > 1 for oneof in message.oneofs):
                guesses.append(f"{message.name} stays one message kind, though it has a oneof.")
        names = [n for n in (*names, snake_case(place.name)) if not n.startswith(_UNFIT_STARTS)]
        if single and not listed and is_nested_list(single.leaf):
            cell = _cell_type(single)
            python, names = f"list[list[{cell}]]", [f"list_list_{cell}"]
        if single and listed and not _names_agree(single, listed):
            guesses.append(f"{listed.name} is the list of {single.name}, since they have one type.")
        rows.append(DraftRow(first_free(names, taken), python, stored, single, listed, guesses))
    return rows


def _first(single: Place | None, listed: Place | None) -> Place:
    place = single or listed
    assert place is not None
    return place


def _cell_type(place: Place) -> str:
    rows = only_list(place.leaf.message_type)
    cells = only_list(rows.message_type) if rows else None
    assert cells is not None
    return python_type(cells)


def _seems_text(place: Place) -> bool:
    name = place.name.lower()
    return name in ("s", "text") or "str" in f"{name} {place.tag.lower()}"


def _names_agree(single: Place, listed: Place) -> bool:
    if single.tag and listed.tag:
        return single.tag in listed.tag.replace("LIST_", "")
    return listed.name.replace("list_", "").replace("_list", "") in (single.name, f"{single.name}s")


def _pair(singles: list[Place], lists: list[Place]) -> list[tuple[Place | None, Place | None]]:
    """Pair places of one type: first those whose names agree, then the rest in their order."""
    partners: dict[Place, Place] = {}
    for must_agree in (True, False):
        for single in singles:
            for listed in lists:
                is_free = single not in partners and listed not in partners.values()
                is_alike = proto_type(single.leaf) == proto_type(listed.leaf)
                if is_free and is_alike and (_names_agree(single, listed) or not must_agree):
                    partners[single] = listed
    alone = [(None, listed) for listed in lists if listed not in partners.values()]
    return [*((single, partners.get(single)) for single in singles), *alone]
