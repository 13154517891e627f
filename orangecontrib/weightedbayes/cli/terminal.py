"""Tables, bars and messages as text. Results go to stdout, and everything else to stderr."""

import shutil
import sys
from collections.abc import Sequence

from ..report import text_table
from ..report.text_table import TextTable, printable, width

LONGEST_CELL = 40


def shortened(text: str) -> str:
    """Cut a name to fit a table's cell."""
    return text_table.shortened(text, LONGEST_CELL)


def error(text: str) -> None:
    """Print an error."""
    _message(f"error: {text}")


def warning(text: str) -> None:
    """Print a warning."""
    _message(f"warning: {text}")


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Align cells: the first column to the left, and the others to the right."""
    return TextTable((), [list(map(shortened, row)) for row in rows]).lines(room=None)


def bar(fraction: float, length: int) -> str:
    """Draw a bar, in ASCII where the output's encoding has no blocks."""
    if not (sys.stdout.encoding or "").lower().startswith("utf"):
        return "#" * round(fraction * length)
    whole, eighths = divmod(round(fraction * length * 8), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()


def show_progress(fraction: float, label: str) -> None:
    """Redraw the progress bar, if stderr is a terminal."""
    _redraw(f"[{'#' * round(20 * fraction):<20}] {fraction:4.0%} {label}")


def clear_progress() -> None:
    """Wipe the progress bar."""
    _redraw("")


def _redraw(line: str) -> None:
    if sys.stderr.isatty():
        room = shutil.get_terminal_size().columns - 1
        line = text_table.shortened(line, room)
        print(line + " " * (room - width(line)), end="\r", file=sys.stderr, flush=True)


def _message(text: str) -> None:
    clear_progress()
    print(f"weightedbayes: {printable(text)}", file=sys.stderr)
