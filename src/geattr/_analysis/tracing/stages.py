"""Going through a folder's dumps with at most two of them in memory."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from geattr._analysis.tracing.dumps import Dump, dumps_in
from geattr._analysis.tracing.lineages import Lineages
from geattr._errors import FormatError
from geattr._files import load

if TYPE_CHECKING:
    from geattr._files import ModelFile

Progress = Callable[[int, int], None]


class Stage(NamedTuple):
    """One dump of a compile."""

    number: int
    """The number in its file name, which gives the order."""
    name: str
    """The compiler's name for this point in its work, such as `PreRunBegin`."""
    file: str
    """The file's name in the folder."""
    graph: str | None
    """Which of the folder's graphs it shows, by the name that this graph has in its first dump."""
    problem: str | None = None
    """Why the file could not be read, in which case `graph` is `None`."""


class _Loaded(NamedTuple):
    dump: Dump
    file: ModelFile


class StageCursor:
    """Yields each stage in turn. Keep no reference to its files, so that it can let them go."""

    def __init__(self, folder: Path, progress: Progress | None) -> None:
        self._dumps, self._progress = dumps_in(folder), progress
        self._lineages = Lineages()
        self._loaded: list[_Loaded] = []
        """At most two files, of which the last is the current stage's."""
        self._previous: Dump | None = None

    def __iter__(self) -> Iterator[Stage]:
        for done, dump in enumerate(self._dumps):
            if self._progress:
                self._progress(done, len(self._dumps))
            yield self._advance(dump)

    def current(self) -> ModelFile:
        """Return the file of the stage that was last yielded."""
        return self._loaded[-1].file

    def previous(self) -> ModelFile | None:
        """Return the same graph's stage before that one. If others came between, read it again."""
        if self._previous is None:
            return None
        if self._loaded[0].dump != self._previous:
            del self._loaded[:-1]
            self._loaded.insert(0, _Loaded(self._previous, load(self._previous.path)))
        return self._loaded[0].file

    def _advance(self, dump: Dump) -> Stage:
        stage = Stage(dump.number, dump.stage, dump.path.name, graph=None)
        del self._loaded[:-1]
        try:
            self._loaded.append(_Loaded(dump, load(dump.path)))
        except FormatError as error:  # A compile that crashed may leave its last dump cut short.
            return stage._replace(problem=str(error).removeprefix(str(dump.path)).lstrip(":, "))
        lineage, self._previous = self._lineages.add(dump, self.current().model.graph[0])
        return stage._replace(graph=lineage.label)
