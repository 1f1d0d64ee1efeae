"""What loading learns of a file, beyond its messages."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from geattr._generated.ge.messages import ModelDef

if TYPE_CHECKING:
    from geattr._formats.om.container import Header, Partition


class StoredModel(NamedTuple):
    """A model, with its WEIGHTS_DATA if it came from an `.om`."""

    model: ModelDef
    weights: memoryview | None = None
    repeats_root: bool = False
    """Whether it is one compiled graph of the dynamic model before it, which has that graph too."""


class TextStyle(NamedTuple):
    """What a save repeats of the loaded text, so that an edit changes only its own lines."""

    bare_graph: bool = False
    bom: bool = False
    crlf: bool = False
    final_newline: bool = True


class Source(NamedTuple):
    """A file's contents."""

    models: Sequence[StoredModel]
    format: Literal["om", "air", "text"] = "air"
    path: Path | None = None
    header: Header | None = None
    partitions: Sequence[Partition] = ()
    external_models: Sequence[str] = ()
    unknown_names: Sequence[str] = ()
    style: TextStyle = TextStyle()
