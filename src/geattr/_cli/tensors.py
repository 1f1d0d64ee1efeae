"""The table of inputs or outputs, which `info` and `show` both print."""

from __future__ import annotations

from collections.abc import Sequence

from geattr._analysis import TensorInfo
from geattr._cli.screen import Screen


def print_tensors(screen: Screen, title: str, tensors: Sequence[TensorInfo]) -> None:
    """Print tensors under a heading, with their origin forms where those differ."""
    screen.heading(title)
    if not tensors:
        screen.line("  none")
        return
    rows = [
        [str(index), info.name or "(not connected)", *_forms(*info[1:4]), _origin(info)]
        for index, info in enumerate(tensors)
    ]
    columns = 6 if any(row[5] for row in rows) else 5
    header = ["#", "NAME", "TYPE", "SHAPE", "FORMAT", "ORIGIN"]
    screen.table([row[:columns] for row in rows], header[:columns], indent="  ")


def _forms(*forms: object) -> list[str]:
    return ["-" if form is None else getattr(form, "name", None) or str(form) for form in forms]


def _origin(info: TensorInfo) -> str:
    pairs = zip(info[1:4], info[4:7], strict=True)
    return " ".join(_forms(*(origin for now, origin in pairs if origin not in (None, now))))
