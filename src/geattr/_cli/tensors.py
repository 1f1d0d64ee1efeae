"""Tensors as `info`, `show` and `weights` print them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from geattr._cli.screen import Screen

if TYPE_CHECKING:
    from geattr._analysis.summary import TensorInfo
    from geattr._analysis.weights import TensorValues
    from geattr._data_type import DataType

NOT_RECORDED = "not recorded"


def print_tensors(
    screen: Screen, title: str, tensors: Sequence[TensorInfo], *, sizes: bool = False
) -> None:
    """Print inputs or outputs under a heading."""
    screen.heading(title)
    columns = {
        "#": [str(index) for index in range(len(tensors))],
        "NAME": [info.name or "(not connected)" for info in tensors],
        "TYPE": [cell(info.data_type) for info in tensors],
        "SHAPE": [cell(info.shape) for info in tensors],
        "FORMAT": [cell(info.format) for info in tensors],
        "BYTES": [_size(info) for info in tensors] if sizes else [],
        "RANGE": [_range(info.shape_range) for info in tensors],
        "ORIGIN": [_origin(info) for info in tensors],
    }
    print_columns(screen, columns, indent="  ")


def print_columns(screen: Screen, columns: dict[str, list[str]], indent: str = "") -> None:
    """Print a table of the columns in which any row has something to say."""
    shown = {title: cells for title, cells in columns.items() if any(cells)}
    if shown:
        screen.table(zip(*shown.values(), strict=True), list(shown), indent)
    else:
        screen.line(f"{indent}none")


def cell(fact: DataType | list[int] | str | None) -> str:
    """Return a type, a shape or a format, with a dash for one that is not recorded."""
    if fact is None:
        return "-"
    return str(fact) if isinstance(fact, list | str) else fact.name


def differences(*pairs: tuple[DataType | list[int] | str | None, object]) -> str:
    """Return the first of each pair, where it is recorded and is not the same as the second."""
    return " ".join(cell(before) for before, now in pairs if before not in (None, now))


def form_text(data_type: DataType, shape: list[int], layout: str | None) -> str:
    """Return a tensor's form, such as `FLOAT [2, 3] ND`."""
    return f"{data_type.name} {shape} {layout or ''}".rstrip()


def values_text(tensor: TensorValues) -> str:
    """Return the numbers nested by their shape, or if there are only the first, in one list."""
    from geattr._literals import to_text

    texts = [to_text(value, quoted=True) for value in tensor.values]
    count = math.prod(tensor.shape)
    if len(texts) < count:
        return f"[{', '.join(texts)}, ...] ({count:,} values)"
    if not texts:
        return "[]"
    for length in reversed(tensor.shape):
        starts = range(0, len(texts), length)
        texts = [f"[{', '.join(texts[start : start + length])}]" for start in starts]
    return texts[0]


def _size(info: TensorInfo) -> str:
    if info.size is not None:
        return f"{info.size:,}"
    return "varies" if min(info.shape or [0]) < 0 else NOT_RECORDED


def _range(bounds: list[list[int]] | None) -> str:
    """Spell a range as atc's --input_shape does, such as `[1~8, 3, 16~-1]`."""
    if bounds is None:
        return ""
    return f"[{', '.join('~'.join(map(str, dict.fromkeys(pair))) for pair in bounds)}]"


def _origin(info: TensorInfo) -> str:
    return differences(
        (info.origin_data_type, info.data_type),
        (info.origin_shape, info.shape),
        (info.origin_format, info.format),
    )
