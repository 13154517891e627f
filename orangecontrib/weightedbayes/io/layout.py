"""Where the table lies among a file's first rows, and which lines cannot be its data."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from ..common.messages import listing, warn
from ..features.cells import NO_VALUE, NOTHING, tidy
from .headings import Heading, Row, are_declarations, declared, prefixed

#: The layout is told from this many rows.
HEAD_ROWS = 200
#: Numbers, amounts and dates, in any format.
_NUMBER = re.compile(r"\W*\d[\d\W]*([eE][+-]?\d+)?")


class Area(NamedTuple):
    """A range of cells. Rows and columns count from 0, and the ends lie outside it."""

    top: int
    bottom: int | None
    left: int
    right: int


@dataclass(frozen=True)
class Reading:
    """What the user says of a file.

    Attributes
    ----------
    sheet, encoding : str or None
    header : int or None
        The row of the names, from 1 on; 0 if there is none.
    range : Area or None
    known : collection of str
        The columns that a model expects. A row with most of them is a header.
    """

    sheet: str | None = None
    encoding: str | None = None
    header: int | None = None
    range: Area | None = None
    known: Collection[str] = ()


class Sample:
    """Some rows of a table, by which another line is judged.

    Attributes
    ----------
    numeric : list of int
        The columns in which most values are numbers.
    """

    def __init__(self, rows: list[Row]) -> None:
        self.numeric = [i for i, cells in enumerate(zip(*rows, strict=True)) if _are_numbers(cells)]
        # Lines of names further down must not make their words usual.
        self._rows = [row for row in rows if self._has_number(row) or not self.numeric]
        self._columns = [Counter(column) for column in zip(*self._rows, strict=True)]

    def recurring(self, line: Row) -> int:
        """Count the line's words that several other rows have in the same column."""
        n_same = self._rows.count(line)
        cells = zip(line, self._columns, strict=False)
        return sum(column[cell] > n_same + 1 and _is_word(cell) for cell, column in cells)

    def _has_number(self, line: Row) -> bool:
        return any(_NUMBER.fullmatch(line[i]) for i in self.numeric)

    def has_words_for_numbers(self, line: Row) -> bool:
        """Tell whether the line has a word where the table has numbers."""
        return any(_is_word(line[i]) for i in self.numeric)

    def cannot_be_data(self, line: Row) -> bool:
        """Know a line of names or units: words in place of the numbers, and no usual value."""
        return self.has_words_for_numbers(line) and not (
            self._has_number(line) or self.recurring(line)
        )

    def is_title(self, line: Row) -> bool:
        """Know a title or a note: one word of its own, in a row that has room for several."""
        filled = list(filter(None, line))
        return len(filled) == 1 < len(line) - 1 and _is_word(filled[0]) and not self.recurring(line)

    def is_like(self, line: Row) -> bool:
        """Tell whether a first line is more like these rows than like their names."""
        if self.has_words_for_numbers(line):
            return self._has_number(line) and self.recurring(line) > 2
        # A name is foreign to a column whose own words repeat.
        cells = zip(line, self._columns, strict=False)
        foreign = sum(
            _is_word(c) and not seen[c] and 2 * len(seen) < seen.total() for c, seen in cells
        )
        if self._has_number(line):
            return foreign <= self.recurring(line)
        return self.recurring(line) > max(foreign, 2)


class Layout(NamedTuple):
    """A table's place in its file.

    Attributes
    ----------
    headings : dict
        Its columns, by name.
    columns : range
        Their places in a row.
    top, start : int
        The number of rows above the header, and above the data.
    header : list of rows
        The lines of names and units, as they are written.
    sample : Sample
    """

    headings: dict[str, Heading]
    columns: range
    top: int
    start: int
    header: list[Row]
    sample: Sample


def layout_of(head: list[Row], reading: Reading) -> Layout:
    """Find the table among a file's first rows, which are all as long."""
    tidied = [[tidy(cell) for cell in row] for row in head]
    top, columns = _place(tidied, reading)
    rows = [row[columns.start : columns.stop] for row in tidied]
    sample = Sample(rows[top + 1 :])
    is_named = 2 * sum(name in reading.known for name in prefixed(rows[top])) > len(reading.known)
    if len(rows) > top + 3 and are_declarations(*rows[top + 1 : top + 3]):
        headings, start = declared(*rows[top : top + 3]), top + 3
    elif reading.header or is_named or (reading.header is None and not sample.is_like(rows[top])):
        headings, start = _header(rows, top, sample, bool(reading.header or is_named))
    else:
        if reading.header is None:
            warn(
                "The first row holds data, so the columns are numbered. If it holds their names, "
                "give --header."
            )
        if not reading.range:  # with no names, an empty column is one of the table's
            columns = range(columns.start, _runs(tidied[top:])[-1].stop)
        headings, start = prefixed([""] * len(columns)), top
    if not reading.range:
        if titles := [_text(row) for row in tidied[:top] if any(row)]:
            warn(f"Skipped the text above the table: {listing(titles)}.")
        beside = (row[: columns.start] + row[columns.stop :] for row in tidied[top:])
        if notes := [_text(cells) for cells in beside if any(cells)]:
            warn(
                f"Skipped the cells beyond an empty column: {listing(notes[:1])}. To read other "
                "cells, give --range."
            )
    data = [row[columns.start : columns.stop] for row in tidied[start:]]
    first = next(iter(headings))
    if first in ("Column 1", "Unnamed: 0") and start > top and _is_index(data):
        headings[first] = Heading(role="index")
    header = [row[columns.start : columns.stop] for row in head[top:start] if any(row)]
    return Layout(headings, columns, top, start, header, Sample(data))


def _place(rows: list[Row], reading: Reading) -> tuple[int, range]:
    """Return the table's first row and its columns."""
    area, top = reading.range, reading.header - 1 if reading.header else None
    if area:
        top = area.top if top is None else top
        rows = [row[area.left : area.right] for row in rows]
    if not any(map(any, rows[top:])):
        raise ValueError(f"The file has no rows of data{'' if top is None else ' in that place'}.")
    if area:
        return top or 0, range(area.left, area.left + len(rows[0]))
    if top is None:
        columns = _block(rows)
        top = _first_row([row[columns.start : columns.stop] for row in rows])
    return top, _block(rows[top:])


def _runs(rows: list[Row]) -> list[range]:
    """List the runs of columns that lie between empty ones."""
    is_filled = list(map(any, zip(*rows, strict=True)))
    groups = groupby(range(len(is_filled)), is_filled.__getitem__)
    runs = [list(run) for filled, run in groups if filled]
    return [range(run[0], run[-1] + 1) for run in runs]


def _block(rows: list[Row]) -> range:
    """Return the first run of columns that is no mere note beside a larger one."""
    sizes = {run: sum(bool(row[i]) for row in rows for i in run) for run in _runs(rows)}
    return next(run for run, size in sizes.items() if 2 * size >= max(sizes.values()))


def _first_row(rows: list[Row]) -> int:
    """Find the first row that is as wide as the table; if that is data, more than half as wide."""
    # The first cell always counts, since an index has no name.
    widths = {i: 1 + sum(map(bool, row[1:])) for i, row in enumerate(rows) if any(row)}
    width = sorted(widths.values())[-1 - len(widths) // 10]
    widest = next(i for i in widths if widths[i] >= width)
    wide = [i for i in widths if i < widest and widths[i] > width / 2]
    sample, line = Sample(rows[widest + 1 :]), rows[widest]
    if wide and (sample.recurring(line) or sample.is_like(line)):
        return next((i for i in reversed(wide) if sample.cannot_be_data(rows[i])), wide[0])
    return widest


def _header(
    rows: list[Row], top: int, sample: Sample, is_given: bool
) -> tuple[dict[str, Heading], int]:
    """Return the columns and the first row of data. Of two full rows of names, the lower counts."""
    lines = [rows[top]]
    for line in rows[top + 1 :]:
        if not sample.cannot_be_data(line):
            break
        lines.append(line)
    full = [line for line in lines[1:] if all(line) and len(set(line)) == len(line)]
    names = full[-1] if full and not is_given else lines[0]
    if skipped := [_text(line) for line in lines if line != names]:
        warn(
            f"Skipped further rows of names or units: {listing(skipped)}. Use --header to choose "
            "the row of names."
        )
    return prefixed(names), top + len(lines)


def _is_index(rows: list[Row]) -> bool:
    """Tell the row names of R and pandas from an attribute that has lost its name."""
    cells = [row[0] for row in rows if any(row)]
    fractions = any(_NUMBER.fullmatch(cell) and not cell.isdecimal() for cell in cells)
    counts_up = cells[:3] == ["0", "1", "2"]  # tables that were joined start again
    return all(cells) and not fractions and (counts_up or len(set(cells)) == len(cells))


def _are_numbers(cells: Sequence[str]) -> bool:
    """Tell whether a column has more numbers than words. A few of its cells show that."""
    some = list(filter(None, cells))[:25]
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in some) > sum(map(_is_word, some))


def _is_word(cell: str) -> bool:
    return not (_NUMBER.fullmatch(cell) or NO_VALUE.fullmatch(cell) or cell.casefold() in NOTHING)


def _text(row: Row) -> str:
    return " ".join(filter(None, row))[:60]
