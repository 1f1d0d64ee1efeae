"""Printing to a terminal or a pipe. Rich is imported only for a terminal, since that takes time."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import zip_longest

_GAP = "  "
_WIDEST_PIPED_COLUMN = 64  # A longer cell is still whole; it only pushes its own row along.
_PROGRESS_DELAY = 0.5


def printable(text: str) -> str:
    """Spell out control characters, so that a file's strings cannot drive the terminal."""
    if text.isprintable():
        return text
    return "".join([char if char.isprintable() else _escape(char) for char in text])


def _escape(char: str) -> str:
    if "\udc80" <= char <= "\udcff":  # A byte that was not UTF-8.
        return f"\\x{ord(char) - 0xDC00:02x}"
    return char.encode("unicode_escape").decode()


class Screen:
    """Standard output: fitted and styled on a terminal, and plain and uncut in a pipe."""

    def __init__(self) -> None:
        self.is_terminal = sys.stdout.isatty()
        self._width: int | None = None
        self._styled = False
        self._length: Callable[[str], int] = len
        self._started = False
        if self.is_terminal:
            from rich.cells import cell_len
            from rich.console import Console

            console = self._console = Console()
            self._width, self._length = console.width, cell_len
            self._styled = bool(console.color_system) and not console.no_color

    def line(self, text: str, style: str = "") -> None:
        """Print one line, in a style of rich's."""
        self._write(printable(text), style)

    def heading(self, text: str) -> None:
        """Start a section."""
        if self._started:
            self._write("")
        self.line(text, "bold")

    def table(
        self, rows: Iterable[Sequence[str]], header: Sequence[str] = (), indent: str = ""
    ) -> None:
        """Print rows in columns. On a terminal, cells that do not fit fold onto more lines.

        Rich's own tables take some twenty times as long, which a model of 50,000 ops would show.
        """
        cells = [list(map(printable, row)) for row in ([header, *rows] if header else rows)]
        widths = [max(map(self._length, column)) for column in zip(*cells, strict=True)]
        if self._width is None:
            widths = [min(width, _WIDEST_PIPED_COLUMN) for width in widths]
        else:
            widths = _fitted(widths, self._width - len(indent) - len(_GAP) * (len(widths) - 1))
        for number, row in enumerate(cells):
            for parts in self._folded(row, widths):
                padded = (
                    p + " " * (w - self._length(p)) for p, w in zip(parts, widths, strict=True)
                )
                text = indent + _GAP.join(padded).rstrip(" ")
                self._write(text, "dim" if header and number == 0 else "")

    def _folded(self, row: list[str], widths: list[int]) -> Iterable[Sequence[str]]:
        if self._width is None or all(map(int.__le__, map(self._length, row), widths)):
            return [row]
        return zip_longest(*map(self._wrapped, row, widths), fillvalue="")

    def _wrapped(self, cell: str, width: int) -> list[str]:
        if self._length(cell) <= width:
            return [cell]
        from rich.text import Text

        return [line.plain for line in Text(cell).wrap(self._console, width, overflow="fold")]

    def _write(self, text: str, style: str = "") -> None:
        if style and self._styled:
            from rich.style import Style

            text = Style.parse(style).render(text)
        self._started = True
        sys.stdout.write(text + "\n")


def _fitted(widths: list[int], room: int) -> list[int]:
    """Narrow the widest columns until all fit."""
    for count, width in enumerate(sorted(widths)):
        share = room // (len(widths) - count)
        if width > share:
            return [min(each, max(share, 2)) for each in widths]
        room -= width
    return widths


@contextmanager
def progress(label: str) -> Iterator[Callable[[str], None]]:
    """Show a spinner on a terminal's stderr, if the block takes long enough to need one.

    The block gets a function that replaces the label.
    """

    def relabel(text: str) -> None:
        nonlocal label
        label = text

    if not sys.stderr.isatty():
        yield relabel
        return
    with ExitStack() as stack:

        def show() -> None:
            from rich.console import Console
            from rich.live import Live
            from rich.spinner import Spinner
            from rich.text import Text

            spinner = Spinner("dots")

            def frame() -> Spinner:
                spinner.update(text=Text(printable(label)))
                return spinner

            live = Live(console=Console(stderr=True), transient=True, get_renderable=frame)
            stack.enter_context(live)

        timer = threading.Timer(_PROGRESS_DELAY, show)
        timer.start()
        try:
            yield relabel
        finally:
            timer.cancel()
            timer.join()
