"""Replacing a file so that no reader, and no crash, ever leaves half of it."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from geattr._errors import FormatError


def real_path(path: Path) -> Path:
    """Return the file that a path leads to, which need not exist yet."""
    with suppress(FileNotFoundError):
        path.stat()  # This names a loop of links, in the same way on every version of Python.
    return path.resolve()


def _names_a_stream(path: Path) -> bool:
    """Return whether a path, such as /dev/stdout, leads through an open file descriptor."""
    while not (folder := path.parent.resolve()).match("/proc/*/fd") and folder != Path("/dev/fd"):
        if not path.is_symlink():
            return False
        path = folder / path.readlink()
    return True


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a new file that takes the place of `path` once the block ends without an error."""
    target = real_path(path)  # A link stays a link.
    if _names_a_stream(path):
        raise FormatError("this names an open stream; give the stream itself, or - to the command")
    old = target.stat() if target.exists() else None
    if old and not stat.S_ISREG(old.st_mode):
        raise FormatError("this is not a regular file, so it cannot be replaced")
    draft = target.with_name(f".geattr-{os.urandom(6).hex()}.tmp")
    mode = stat.S_IMODE(old.st_mode) if old else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if old:
            with suppress(PermissionError, AttributeError):  # Only root may give a file away.
                os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(mode)
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft), draft):  # The draft's name would mean nothing.
            error.filename, error.filename2 = str(path), None
        raise
    finally:
        draft.unlink(missing_ok=True)
