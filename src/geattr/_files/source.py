"""A file as it was loaded."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pathlib import Path

    from geattr._files.weights import Weights
    from geattr._formats import Contents, Format


class Source(NamedTuple):
    """What a `ModelFile` stands on."""

    format: Format
    contents: Contents
    weights: Weights
    path: Path | None = None
