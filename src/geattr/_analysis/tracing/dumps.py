"""Finding a folder's dumps, and putting them in order."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from geattr._errors import FormatError

_DUMP_NAME = re.compile(
    r"ge_proto_(?P<number>\d+)_(?P<graph_id>(?:aclop_)?graph_\d+_)?(?P<stage>.*)\.txt",
    re.ASCII | re.IGNORECASE | re.DOTALL,
)


class Dump(NamedTuple):
    """What a dump's file name says."""

    number: int
    graph_id: str | None
    """Such as `graph_0_` or `aclop_graph_3_`. Old compilers leave it out."""
    stage: str
    path: Path


def dumps_in(folder: Path) -> list[Dump]:
    """Return a folder's `ge_proto` dumps in the order in which they were written."""
    dumps = sorted(filter(None, map(_dump_at, folder.iterdir())), key=lambda d: (d.number, d.path))
    if not dumps:
        # DUMP_GRAPH_PATH gets a folder for each process.
        inner = sorted({path.parent.name for path in folder.glob("*/ge_proto_*.txt")})
        advice = f"; try a folder inside it: {', '.join(inner[:8])}" if inner else ""
        raise FormatError(f"it has no dump named ge_proto_NUMBER_STAGE.txt{advice}", str(folder))
    return dumps


def _dump_at(path: Path) -> Dump | None:
    name = _DUMP_NAME.fullmatch(path.name)
    return Dump(int(name["number"]), name["graph_id"], name["stage"], path) if name else None
