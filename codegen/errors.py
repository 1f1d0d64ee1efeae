"""The generator's one error."""

from __future__ import annotations


class GenerationError(Exception):
    """A table or a schema is wrong. Each argument is one problem."""

    def at(self, place: str) -> GenerationError:
        """Return the same problems, each with its place before it."""
        return GenerationError(*(f"{place}: {problem}" for problem in self.args))

    def __str__(self) -> str:
        return "\n".join(self.args)


def one_line(error: BaseException) -> str:
    """Return another program's error as one line."""
    return " ".join(f"{type(error).__name__}: {error}".split())
