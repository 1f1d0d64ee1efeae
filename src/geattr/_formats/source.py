"""How a text dump was laid out."""

from typing import NamedTuple


class TextStyle(NamedTuple):
    """What a save repeats of the loaded text, so that an edit changes only its own lines."""

    bare_graph: bool = False
    bom: bool = False
    crlf: bool = False
    final_newline: bool = True
