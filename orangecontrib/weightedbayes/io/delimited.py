"""Delimited text as rows of cells. pandas parses it, and the csv module names what is wrong."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from ..common.messages import warn
from ..features.cells import coded_text
from .headings import Row
from .layout import Layout, Reading
from .text import SAMPLE_BYTES, encoding_of, opened

#: With their credit: decimal commas, spaces and colons also split the cells of other files.
_SEPARATORS = {",": 0.7, "\t": 1, ";": 1, "|": 1, " ": 0.3, ":": 0.2}
#: The parser keeps 17 digits, and counts zeros in front among them.
_PLAIN = re.compile(r"-?\d{1,15}(\.(?!0{6}0*[1-9])\d+)?([eE][+-]?\d+)?|NA|\?|")
#: A plain number which shows that no point in its column stands between thousands.
_UNGROUPED = re.compile(r"\d{4}|\.\d\d?$|^-?0\.")
#: From pandas 3.1 on, a column that is read as "category" has 1002 for 01002.
_CODED: Any = "category" if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1) else object
_OPEN_QUOTE = (
    "A quote in line {} is not closed where its cell ends. Delete it, or put the cell in quotes "
    "and double each quote inside it."
)


class Delimited:
    """A text file.

    Attributes
    ----------
    head : list of rows
        The first `n_rows`, all made as long.
    progress : float
        The share that `rows` has read.
    """

    def __init__(self, path: Path, reading: Reading, n_rows: int) -> None:
        self._path, self._reading, self.progress, self._is_checked = path, reading, 0.0, False
        self._encoding, note = (reading.encoding, None) if reading.encoding else encoding_of(path)
        if note:
            warn(note)
        with self._opened() as file:
            self._dialect = _dialect(file.read(SAMPLE_BYTES), n_rows, reading.known)
        with self._opened() as file:
            rows = list(islice(csv.reader(file, **self._dialect), n_rows))
        if _has_row_names(rows):
            rows[0].insert(0, "")
        self._lengths = list(map(len, rows))
        self._width = max(self._lengths, default=0)
        self.head = [row + [""] * (self._width - len(row)) for row in rows]

    def _opened(self) -> "_Text":
        return _Text(opened(self._path, "rb"), self._encoding, newline="")

    def rows(
        self, layout: Layout, n_rows: int, words: Collection[int] | None
    ) -> Iterator[pd.DataFrame]:
        """Yield the rows from the layout's start on, indexed by their places in the file.

        For speed, plain numbers come as numbers unless they are among the `words`, and text that
        repeats comes coded. With None for `words`, every cell is a string.
        """
        # A cell in a column more shows that a row is too long.
        kinds = dict.fromkeys(range(self._width + 1), _CODED)
        for i in layout.columns:
            cells = [row[i] for row in self.head[layout.start :]]
            kinds[i] = object if words is None else _parser_type(cells, i in words)
        plain = [i for i in kinds if kinds[i] is None]
        area, end = self._reading.range, layout.start
        with self._opened() as file:
            for _ in islice(csv.reader(iter(file.readline, ""), **self._dialect), layout.start):
                pass
            try:
                for rows in pd.read_csv(
                    file,
                    **self._dialect,
                    names=list(kinds),
                    index_col=False,
                    dtype={i: kind for i, kind in kinds.items() if kind},
                    keep_default_na=False,
                    na_values=dict.fromkeys(plain, ["", "NA", "?"]),
                    skip_blank_lines=False,
                    nrows=max(area.bottom - layout.start, 0) if area and area.bottom else None,
                    chunksize=n_rows,
                    low_memory=False,
                ):
                    rows.index, end = rows.index + layout.start, end + len(rows)
                    self.progress = os.lseek(file.fileno(), 0, 1) / self._path.stat().st_size
                    for i in (i for i in layout.columns if kinds[i] == "category"):
                        rows[i] = coded_text(rows[i])
                    if self._may_be_ragged(rows, layout):
                        self._check(layout)
                    yield rows
            except pd.errors.ParserError as error:
                self._check(layout)
                raise ValueError(f"The rows cannot be split into cells: {error}") from error
            if file.n_lines > end - layout.start:  # some cell has several lines
                self._check(layout)

    def _n_cells(self, layout: Layout) -> int:
        """Count the header's cells, past which no row may have any."""
        if not layout.header or self._reading.range:
            return self._width
        return max(self._lengths[layout.top : layout.start])

    def _may_be_ragged(self, rows: pd.DataFrame, layout: Layout) -> bool:
        """pandas pads a short row without a trace, so an empty last cell calls for a look."""
        last, spare = rows[layout.columns[-1]], range(self._n_cells(layout), self._width + 1)
        is_short = last.isin([""]).any() if last.dtype.kind == "O" else last.hasnans
        return is_short or not all(rows[i].isin([""]).all() for i in spare)

    def _check(self, layout: Layout) -> None:
        """Go through the file once with the slower, strict parser, and name a row that is wrong."""
        if self._is_checked:
            return
        self._is_checked, n_cells, area = True, self._n_cells(layout), self._reading.range
        n_named = min(layout.columns.stop, n_cells) if layout.header else 0
        with self._opened() as file:
            reader, line = csv.reader(file, **self._dialect, strict=True), 1
            for place, row in enumerate(islice(_strictly(reader), area.bottom if area else None)):
                is_data = place >= layout.start and any(row)
                if is_data and any(row[n_cells:]):
                    raise ValueError(
                        f"Line {line} has {len(row)} cells, but the header has {n_cells}. "
                        "A value that holds the separator, such as a decimal comma, needs quotes."
                    )
                if reader.line_num > line and any(self._has_rows(cell, n_cells) for cell in row):
                    raise ValueError(_OPEN_QUOTE.format(line))
                if is_data and len(row) < n_named:
                    warn(
                        f"Line {line} has fewer cells than the header, so its last values are "
                        "missing."
                    )
                    n_named = 0
                line = reader.line_num + 1

    def _has_rows(self, cell: str, n_cells: int) -> bool:
        """Tell whether a cell's inner lines are whole rows, which two stray quotes have joined."""
        separator, lines = self._dialect["delimiter"], cell.splitlines()
        fewest = 2 if separator == "\t" else 5  # Sentences have commas, but hardly tabs.
        are_rows = all(line.count(separator) == n_cells - 1 for line in lines[1:-1])
        return len(lines) >= fewest and separator in cell and are_rows


class _Text(io.TextIOWrapper):
    """Text without NUL, which old databases pad with, and where pandas would end a cell.

    `n_lines` counts the line breaks that `read` has given.
    """

    n_lines = 0

    def read(self, size: int | None = -1) -> str:
        while text := super().read(size):
            if text := text.replace("\0", ""):
                break
        self.n_lines += text.count("\n") or text.count("\r")
        return text

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        return super().readline(size).replace("\0", "").removeprefix("\ufeff")


def _strictly(reader: Any) -> Iterator[Row]:
    """Yield the rows. A quote that is out of place is an error if it has cost other lines."""
    while True:
        line = reader.line_num + 1
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if reader.line_num > line or "end of data" in str(error):
                raise ValueError(_OPEN_QUOTE.format(line)) from None
            yield []


def _dialect(text: str, n_rows: int, known: Collection[str]) -> dict[str, Any]:
    """Find the quotes, and the separator that splits most rows into the same number of cells."""
    lines = io.StringIO(text.removeprefix("\ufeff"), newline="").readlines() or [""]
    cell, below = r"(?m)(?:^|[,;\t|] ?){0}[^{0}\n]*{0}(?=[,;\t|\r]|$)", "".join(lines[1:n_rows])
    single, double = (len(re.findall(cell.format(quote), below)) for quote in "'\"")
    quoting: dict[str, Any] = {"quotechar": "'", "escapechar": "\\"} if single > 9 * double else {}

    def evenness(dialect: dict[str, Any]) -> float:
        rows = list(filter(any, csv.reader(lines[:n_rows], **dialect)))
        # Empty cells at a row's end are missing values in some files, and strays in others.
        lengths = Counter(n for row in rows for n in {len(row), _extent(row)} if n > 1)
        share = max(lengths.values(), default=0) / max(len(rows), 1)
        return share * _SEPARATORS[dialect["delimiter"]]

    # A first line that is one of the known names heads a single column.
    marks = "\t" if lines[0].strip().strip('"') in known else _SEPARATORS
    dialect = max(
        ({"delimiter": m, "skipinitialspace": True} | quoting for m in marks), key=evenness
    )
    # Many programs write tabs with no quoting at all, and a quote is then a letter like any other.
    if dialect["delimiter"] == "\t" and '"' in text and not _is_quoted(lines, dialect):
        dialect["quoting"] = csv.QUOTE_NONE
    return dialect


def _is_quoted(lines: list[str], dialect: dict[str, Any]) -> bool:
    """Tell whether the strict parser takes the lines. A full sample may end inside a cell."""
    try:
        list(csv.reader(lines, **dialect, strict=True))
    except csv.Error as error:
        return "end of data" in str(error) and sum(map(len, lines)) >= SAMPLE_BYTES - 1
    return True


def _extent(row: Row) -> int:
    return next((i for i in range(len(row), 0, -1) if row[i - 1]), 0)


def _has_row_names(rows: list[Row]) -> bool:
    """Know R's way: each row starts with a name of its own, for which the header has no cell."""
    below = list(filter(any, rows[1:]))
    are_longer = len(below) > 1 and all(len(row) == len(rows[0]) + 1 for row in below)
    return are_longer and any(row[-1] for row in below) and len({r[0] for r in below}) == len(below)


def _parser_type(cells: Row, holds_words: bool) -> Any:
    """Choose by a column's first cells. None is for numbers that mean one thing everywhere."""
    distinct = set(cells)
    is_plain = all(map(_PLAIN.fullmatch, distinct)) and any(map(_UNGROUPED.search, distinct))
    if is_plain and not holds_words:
        return None
    return _CODED if len(distinct) < 0.9 * len(cells) else object
