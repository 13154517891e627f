"""Text that is safe in a terminal, and the one writer of tables: as such text, and as HTML."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple

#: Control characters and line breaks, and halves of surrogate pairs, which cannot be printed.
_OBEYED = ("Cc", "Zl", "Zp", "Cs")
#: The marks that would reverse the rest of a line.
_TURNING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")
CUT = ".."
#: In a terminal's cells: a line, the least for the first column, and the most for any other.
WIDTH, LEAST_ROOM, WIDEST_CELL = 79, 36, 24
GAP = "  "
BAR_PIXELS = 120
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"${sign}$" for sign in "<>|"}
    # After a row's end, LaTeX would take these for options.
    | {sign: f"{{{sign}}}" for sign in "[*"}
    | {"\\": r"\textbackslash{}", "~": r"\~{}", "^": r"\^{}", "±": r"$\pm$"}
)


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


def wrapped(text: str, room: int) -> list[str]:
    """Break a text into lines at its spaces. `textwrap` would count letters, and not cells."""
    lines: list[str] = []
    for word in (shortened(word, room) for word in printable(text).split()):
        if lines and width(lines[-1]) + 1 + width(word) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def paragraphs(texts: Iterable[str], room: int = WIDTH) -> list[str]:
    """Wrap each text to the terminal's width. An empty one takes no line."""
    return [line for text in texts for line in wrapped(text, room)]


def joined(blocks: Iterable[Sequence[str]]) -> str:
    """Put an empty line between the blocks that have lines."""
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)


def _start(letters: Iterable[str], room: int) -> str:
    kept = ""
    for letter in letters:
        room -= width(letter)
        if room < 0:
            break
        kept += letter
    return kept


class TextTable(NamedTuple):
    """Cells that are written out. The first column holds words, and the others numbers.

    `head` may be empty. A row of one cell is a title, which spans the table.
    """

    head: Sequence[str]
    rows: Sequence[Sequence[str]]

    @classmethod
    def of_columns(cls, columns: Mapping[str, Iterable[str]]) -> "TextTable":
        """Make a table of columns, which are by their heads."""
        return cls(list(columns), list(zip(*columns.values(), strict=True)))

    def lines(self, room: int | None = WIDTH, least: int = LEAST_ROOM) -> list[str]:
        """Align the cells in lines that are at most `room` wide, or with None of any width.

        The first column wraps, down to a width of `least`. The columns that still do not fit
        follow below, with the first one again.
        """
        rows = [list(map(printable, row)) for row in (self.head, *self.rows) if row]
        columns = zip(*(row for row in rows if len(row) > 1), strict=True)
        first, *others = [max(map(width, column)) for column in columns] or [0]
        if room is None:
            return _aligned(rows, first, dict(enumerate(others, 1)), None)
        blocks: list[dict[int, int]] = [{}]
        for column, size in enumerate((min(size, WIDEST_CELL) for size in others), 1):
            if blocks[-1] and min(first, least) + _taken(blocks[-1]) + len(GAP) + size > room:
                blocks.append({})
            blocks[-1][column] = size
        lines: list[str] = []
        for block in blocks:
            lines += ["", *_aligned(rows, min(first, room - _taken(block)), block, room)]
        return lines[1:]

    def html(
        self,
        kind: str = "",
        style: Callable[[int, int], str] | None = None,
        bars: Sequence[tuple[float, str]] = (),
        words: int = 1,
        links: Sequence[str] = (),
    ) -> str:
        """Return the table in the HTML that browsers, notebooks and Qt all show.

        Parameters
        ----------
        kind : str
            The table's class.
        style : callable, optional
            Gives a cell's CSS from its row and column. The head is row -1.
        bars : sequence of (float, str)
            For each row, the length from 0 to 1 and the colour of a bar after its cells.
        words : int
            The number of columns that are aligned to the left.
        links : sequence of str
            For each row, the address that its first cell leads to.
        """

        def cell(text: str, row: int, column: int) -> str:
            tag, css = "td" if row >= 0 else "th", style(row, column) if style else ""
            side = "left" if column < words else "right"
            if side == "left":  # a notebook's style sheet would overrule `align`
                css = f"text-align:left;{css}"
            styled = f' style="{css}"' if css else ""
            content = escape(text)
            if links and row >= 0 and column == 0:
                content = f'<a href="{escape(links[row])}">{content}</a>'
            return f'<{tag} align="{side}"{styled}>{content}</{tag}>'

        def line(row: int, texts: Sequence[str]) -> str:
            cells = [cell(text, row, column) for column, text in enumerate(texts)]
            if bars:
                cells.append(_bar(*bars[row]) if row >= 0 else "<th></th>")
            return f"<tr>{''.join(cells)}</tr>"

        head = f"<thead>{line(-1, self.head)}</thead>" if self.head else ""
        body = "\n".join(line(row, texts) for row, texts in enumerate(self.rows))
        opening = f'<table class="{kind}" cellspacing="0" cellpadding="2">'
        return f"{opening}{head}<tbody>{body}</tbody></table>"

    def latex(self) -> str:
        """Return a `tabular` that needs no package. An empty row is a rule."""
        lines = [rf"\begin{{tabular}}{{{'l' * len(self.head)}}}"]
        for row in (), self.head, (), *self.rows, ():
            cells = [printable(cell.strip()).translate(_LATEX) for cell in row]
            lines.append(" & ".join(cells) + r" \\" if any(cells) else r"\hline")
        return "\n".join([*lines, r"\end{tabular}", ""])

    def sideways(self, most: int) -> list["TextTable"]:
        """Turn a long table of two columns into a few of two lines, with `most` rows in each."""
        parts = [self.rows[i : i + most] for i in range(0, len(self.rows), most)]
        turned = [list(zip(self.head, *part, strict=True)) for part in parts]
        return [TextTable(first, [second]) for first, second in turned]


def _taken(block: dict[int, int]) -> int:
    return sum(size + len(GAP) for size in block.values())


def _aligned(
    rows: list[list[str]], first: int, block: dict[int, int], room: int | None
) -> list[str]:
    """Write the first column, `first` cells wide, and the columns whose widths `block` gives."""
    lines = []
    for row in rows:
        label = row[0]
        if len(row) == 1:
            lines.append(shortened(label, room or width(label)))
            continue
        start, *rest = [label] if width(label) <= first else wrapped(label, first - 2) or [""]
        if rest and label.startswith(GAP):
            start = GAP + start
        line = start + " " * (first - width(start))
        for column, size in block.items():
            cell = shortened(row[column], size)
            line += GAP + " " * (size - width(cell)) + cell
        lines.append(line.rstrip())
        lines += [GAP + text for text in rest]
    return lines


def _bar(share: float, color: str) -> str:
    # A border is printed, and a background is not.
    css = f"width:{BAR_PIXELS * share:.0f}px;border-top:.8em solid {color}"
    return f'<td><div style="{css}"></div></td>'
