"""Bytes of a file that are read when they are wanted, and only while the file is unchanged.

Nothing is memory-mapped or left open. A map would show whatever is later copied over the file, and
would kill the process if the file became shorter.
"""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from geattr._errors import FormatError

_CHUNK_SIZE = 1 << 20
_SMALL_FILE = 1 << 22
_CLOCK_TICK = 0.02
"""Two writes within this many seconds can give a file the same time stamp."""


class _Version(NamedTuple):
    """What tells one content of a file from the next."""

    inode: int
    size: int
    modified: int
    changed: int

    @classmethod
    def of(cls, status: os.stat_result) -> _Version:
        return cls(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class _File(NamedTuple):
    path: Path
    version: _Version
    content: bytes | None = None

    def read(self, offset: int, size: int) -> bytes:
        if self.content is not None:
            return self.content[offset : offset + size]
        try:
            with self.path.open("rb") as stream:
                stream.seek(offset)
                data = stream.read(size)
                version = _Version.of(os.fstat(stream.fileno()))
        except FileNotFoundError:
            raise FormatError(f"{str(self.path)!r} is gone since it was loaded") from None
        if version != self.version or len(data) != size:
            raise changed_since_loading(self.path)
        return data


def changed_since_loading(path: Path) -> FormatError:
    """Return the error for a file that may no longer hold what the model points to."""
    return FormatError(f"{str(path)!r} has changed since the model was loaded; load it again")


class Stretch:
    """A run of bytes in a file. Slicing it reads nothing."""

    def __init__(self, file: _File, positions: range) -> None:
        self._file, self._range = file, positions

    @classmethod
    def of_file(cls, path: Path) -> Stretch:
        """Return all of a regular file, as it is now."""
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a directory" if stat.S_ISDIR(status.st_mode) else "not a regular file"
            raise FormatError(f"this is {kind}")
        return cls(_File(path.absolute(), _Version.of(status)), range(status.st_size))

    @property
    def path(self) -> Path:
        """The file."""
        return self._file.path

    @property
    def offset(self) -> int:
        """Where the stretch starts in the file."""
        return self._range.start

    def __len__(self) -> int:
        return len(self._range)

    def __getitem__(self, part: slice) -> Stretch:
        return Stretch(self._file, self._range[part])

    def __iter__(self) -> Iterator[int]:
        return iter(self.read())

    def read(self) -> bytes:
        """Return the bytes, or raise if the file has changed."""
        return self._file.read(self.offset, len(self))

    def chunks(self) -> Iterator[bytes]:
        """Yield the bytes a megabyte at a time."""
        for start in range(0, len(self), _CHUNK_SIZE):
            yield self[start : start + _CHUNK_SIZE].read()

    def kept(self) -> Stretch:
        """Return the stretch in a form that is safe to read long after the file was loaded."""
        file = self._file._replace(path=self.path.resolve())
        if file.version.size <= _SMALL_FILE:
            file = file._replace(content=self._file.read(0, file.version.size))
        elif 0 <= (age := time.time() - file.version.changed / 1e9) < _CLOCK_TICK:
            time.sleep(_CLOCK_TICK - age)  # From then on, any write changes the time stamp.
        return Stretch(file, self._range)
