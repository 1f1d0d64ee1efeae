"""Replacing a file so that no reader, and no crash, ever leaves half of it."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from geattr._errors import FormatError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a new file that takes the place of `path` once the block ends without an error."""
    target = path.resolve()  # A link stays a link.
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
        error.filename, error.filename2 = str(path), None
        raise
    finally:
        draft.unlink(missing_ok=True)
