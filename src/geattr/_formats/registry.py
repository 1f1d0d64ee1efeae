"""The list of formats, and which of them a file is in."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from geattr._errors import FormatError
from geattr._formats.air import AIR
from geattr._formats.atc_json import ATC_JSON
from geattr._formats.om import OM
from geattr._formats.other_files import refuse_foreign
from geattr._formats.stretch import Stretch
from geattr._formats.text.dump import TEXT
from geattr._formats.torchair import TORCHAIR

if TYPE_CHECKING:
    from geattr._formats.interface import Contents, Format
    from geattr._generated.ge.messages import ModelDef

FORMATS = {each.name: each for each in (OM, ATC_JSON, TORCHAIR, TEXT, AIR)}
"""Every format by name. A file is in the first one that recognises it."""

DEFAULT_FORMAT = AIR
"""The format of a model that came from no file. It has no signature, so it is tried last."""

_HEAD_SIZE = 1 << 16


def read_file(path: Path, model_class: type[ModelDef]) -> tuple[Format, Contents]:
    """Read a file in the format that its content shows."""
    file = Stretch.of_file(path)
    head = file[:_HEAD_SIZE].read()
    found = next(each for each in FORMATS.values() if each.recognises(head))
    if found is DEFAULT_FORMAT:
        refuse_foreign(head)
    try:
        return found, found.read(file, model_class)
    except FormatError:
        # A binary model's name field starts with a line break, and can look like text.
        if found is not AIR and head.startswith(b"\n"):
            with suppress(FormatError):
                return AIR, AIR.read(file, model_class)
        raise
