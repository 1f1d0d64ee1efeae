"""What every rule needs to know about the file that is being checked."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from geattr._analysis.checking.findings import Finding, fault, warning
from geattr._errors import suggestion
from geattr.runtime import schema_of

if TYPE_CHECKING:
    from geattr._files import ModelFile

_MAX_SUGGESTIONS = 20  # Each one searches all of a graph's names.


class Context:
    """One run of `check`."""

    def __init__(self, file: ModelFile) -> None:
        self.file = file
        self.schema = schema_of(type(file.model))
        self.is_compiled = file.format_info.is_compiled
        self._suggestions_left = _MAX_SUGGESTIONS

    def loss(self, path: str, problem: str) -> Finding:
        """Report what GE drops in silence. No one edits an `.om`, so there it was meant."""
        return warning(path, problem) if self.is_compiled else fault(path, problem)

    def no_such(self, noun: str, name: str, known: Iterable[str]) -> str:
        """Say that a name leads nowhere, and which name is near."""
        self._suggestions_left -= 1
        near = suggestion(name, list(known)) if self._suggestions_left >= 0 else ""
        return f"there is no {noun} {name!r}{near}"
