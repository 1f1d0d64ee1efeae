"""Compare rendered files with the disk, and write them."""

from __future__ import annotations

import difflib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .errors import GenerationError
from .render import MARKER


class Change(NamedTuple):
    """A file that is out of date. An empty text stands for no file."""

    path: Path
    old: str
    new: str

    def diff(self) -> str:
        """Return the change as a unified diff."""
        old, new = self.old.splitlines(keepends=True), self.new.splitlines(keepends=True)
        return "".join(difflib.unified_diff(old, new, str(self.path), "regenerated"))

    def apply(self) -> None:
        """Write the file, or remove it."""
        if self.new:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_text(self.new, encoding="utf-8", newline="\n")
        else:
            self.path.unlink()


def write_or_check(files: dict[Path, str], *, check: bool, fix: str) -> bool:
    """Bring the disk up to date, or with `check` print the drift. Return whether none is left."""
    changes = list(_find_changes(files))
    for change in changes:
        if check:
            print(change.diff())
        else:
            change.apply()
            print("wrote" if change.new else "removed", change.path)
    if check and changes:
        print(f"Generated files are out of date. Run: {fix}")
    return not (check and changes)


def _find_changes(files: dict[Path, str]) -> Iterator[Change]:
    """Yield what differs, counting generated files that are left over in the packages."""
    for path, new in files.items():
        old = _read(path) if path.exists() else ""
        if old and MARKER not in old:
            raise GenerationError(f"{path} was not generated; move it, or choose another folder")
        if old != new:
            yield Change(path, old, new)
    for package in sorted({path.parent for path in files if path.suffix == ".py"}):
        for path in sorted({*package.glob("*.py"), *package.glob("*.pyi")} - files.keys()):
            if MARKER in (old := _read(path)).partition("\n")[0]:
                yield Change(path, old, "")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
