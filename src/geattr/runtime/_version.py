"""Whether a generated package fits this runtime."""

from typing import Final

VERSION: Final = 2
"""It goes up whenever the templates and the runtime change together."""


def require_version(version: int, *, command: str) -> None:
    """Stop the import of a package that was generated for another runtime."""
    if version != VERSION:
        raise outdated(command)


def outdated(command: str) -> ImportError:
    """Return the error for such a package. `command` regenerates it."""
    return ImportError(
        f"this package was generated for another version of geattr; regenerate it with: {command}"
    )
