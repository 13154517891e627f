"""Text that is safe in a terminal, and lines up there whatever its script."""

import unicodedata
from collections.abc import Iterable

#: Control characters and line breaks, and halves of surrogate pairs, which cannot be printed.
_OBEYED = ("Cc", "Zl", "Zp", "Cs")
#: The marks that would reverse the rest of a line.
_TURNING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")
CUT = ".."


def printable(text: str) -> str:
    """Put text on one line, without the control characters that a terminal would obey."""
    # macOS hands over Korean as separate letters, which take the room of one syllable.
    return "".join(
        " " if unicodedata.category(c) in _OBEYED or unicodedata.bidirectional(c) in _TURNING else c
        for c in unicodedata.normalize("NFC", text)
    )


def width(text: str) -> int:
    """Count the terminal's cells: Korean and Chinese characters take two, and accents none."""
    return sum(
        1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
        if unicodedata.category(c) not in ("Mn", "Me", "Cf")
    )


def shortened(text: str, room: int) -> str:
    """Make a name printable and cut out its middle: names that start alike differ at their ends."""
    text = printable(text)
    if width(text) <= room:
        return text
    end = _start(reversed(text), (room - len(CUT)) // 2)[::-1]
    return _start(text, room - len(CUT) - width(end)) + CUT + end


def padded(text: str, room: int, right: bool = False) -> str:
    """Fill `room` cells with a text, from the left or the right."""
    text = shortened(text, room)
    gap = " " * (room - width(text))
    return gap + text if right else text + gap


def wrapped(text: str, room: int) -> list[str]:
    """Break a text into lines at its spaces. `textwrap` would count letters, and not cells."""
    lines: list[str] = []
    for word in (shortened(word, room) for word in printable(text).split()):
        if lines and width(lines[-1]) + 1 + width(word) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _start(letters: Iterable[str], room: int) -> str:
    kept = ""
    for letter in letters:
        room -= width(letter)
        if room < 0:
            break
        kept += letter
    return kept
