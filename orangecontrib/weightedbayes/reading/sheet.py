"""The table in a text file or a workbook, among its titles, notes and empty rows."""

import csv
import os
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..columns.spelling import is_number, tidy
from ..common.messages import listing, warn
from ..common.names import require
from .text import encoding_of, opened

Row = list[str]

SAMPLED_ROWS, CHUNK_CELLS = 200, 200_000
#: With their credit: decimal commas, spaces and the rest also split the cells of other files.
_SEPARATORS = {",": 0.7, "\t": 1, ";": 1, "|": 1, " ": 0.3, ":": 0.2, "$": 0.2}
#: Orange gives a column's type and role in two more header rows, or before its name: cD#grade.
_TYPE = re.compile(r"[cdnst]?|continuous|numeric|discrete|categorical|string|text|time|.+ .+")
_FLAGS = re.compile(r"(?:(?:[cimw]|class|ignore|meta|weight)(?: |$))*(?:.+=.*)?")
_PREFIX = re.compile(r"(?:([cimw][CNDST]?|[CNDST][cimw]?)#(?=\S))?(.*)", re.DOTALL)


class Sheet:
    """A file's table, with `types` and `flags` by name as in Orange's three-row header.

    Text is read anew for each call of `chunks`, which keeps `progress` up to date. If its first
    line is one of the `known` names, it has a single column.
    """

    def __init__(
        self,
        path: Path,
        sheet: str | None = None,
        encoding: str | None = None,
        known: Collection[str] = (),
    ) -> None:
        self._path, self.progress, self._dialect = path, 0.0, {}
        if path.suffix.lower().startswith(".xls"):
            self._cells = _workbook(path, sheet)
        else:
            self._encoding, note = (encoding, None) if encoding else encoding_of(path)
            if note:
                warn(note)
            self._dialect = _dialect(list(islice(self._lines(), SAMPLED_ROWS)), known)
        self.separator: str = self._dialect.get("delimiter", ",")
        head = list(islice(self._rows(), SAMPLED_ROWS))
        rows = [[tidy(cell) for cell in row] for row in head]
        at = _header_row(rows)
        if titles := [" ".join(row).strip()[:60] for row in rows[:at] if any(row)]:
            warn(f"Skipped the text above the table: {listing(titles)}.")
        names, types, flags = (rows[at : at + 3] + [[], []])[:3]
        self._header, self._start = head[at] if len(names) > 1 else [], at + 3
        matches = [*map(_TYPE.fullmatch, types), *map(_FLAGS.fullmatch, flags)]
        # Values of two words above an empty line would pass for lists of categories.
        declares = any(types + flags) and (flags or not all(" " in kind for kind in types))
        if not (declares and all(matches) and len(rows) > at + 3):
            # Double quotes stay on the names where the rows below have single ones.
            parts = [_PREFIX.findall(re.sub('^"(.*)"$', r"\1", name))[0] for name in names]
            names, self._start = [name for _, name in parts], at + 1
            types = [prefix.strip("cimw").lower() for prefix, _ in parts]
            flags = [prefix.strip("CNDST") for prefix, _ in parts]
            if _is_data(rows[at], rows[at + 1 :]):
                warn("The first row holds data, so the columns are numbered.")
                names, self._header, self._start = [""] * len(names), [], at
        self._n_named = _extent(names)
        self.types: dict[str, str] = {}
        self.flags: dict[str, str] = {}
        for i, name in enumerate(names):
            name = f"{name} ({i + 1})" if name in self.types else name or f"Column {i + 1}"
            self.types[name], self.flags[name] = ("".join(r[i : i + 1]) for r in (types, flags))

    def chunks(self, n_rows: int | None = None) -> Iterator[pd.DataFrame]:
        """Yield the cells as they are written, indexed by the number of the data row from 1 on."""
        rows, end, width = self._body(), 1, len(self.types)
        n_rows = n_rows or CHUNK_CELLS // width + 100
        while len(cells := np.fromiter(chain.from_iterable(islice(rows, n_rows)), object)):
            index = range(end, end := end + len(cells) // width)
            yield pd.DataFrame(cells.reshape(-1, width), index, list(self.types), object)
        if end == 1:
            raise ValueError("The file has no rows of data.")

    def _body(self) -> Iterator[Row]:
        width, n_named = len(self.types), self._n_named
        rows = islice(self._rows(), self._start, None)
        # Files that were joined repeat their header.
        for number, row in enumerate(filter(self._header.__ne__, filter(any, rows)), 1):
            if len(row) > width and any(row[width:]):
                raise ValueError(
                    f"Data row {number} has {len(row)} cells, but the header has {width}. "
                    "A value that holds the separator, such as a decimal comma, needs quotes."
                )
            if len(row) < n_named:
                warn(f"Data row {number} has fewer cells than the header: its last are missing.")
                n_named = 0
            if "\n" in row[-1] and (width > 2 or row[-1].endswith("\n")):
                # Lines in a cell that each look like a row were swallowed by it.
                counts = [line.count(self.separator) for line in row[-1].splitlines()[1:] if line]
                if len(counts) > 1 and min(counts[:-1]) >= width - 1:
                    raise ValueError(f"A quote in data row {number} is not closed.")
            yield row if len(row) == width else (row + [""] * width)[:width]

    def _rows(self) -> Iterator[Row]:
        # The csv module, because pandas pads a short row without a trace.
        return csv.reader(self._lines(), **self._dialect) if self._dialect else iter(self._cells)

    def _lines(self) -> Iterator[str]:
        with opened(self._path, "rt", encoding=self._encoding, newline="") as file:
            yield file.readline().removeprefix("\ufeff")
            while lines := file.readlines(2**16):
                self.progress = os.lseek(file.fileno(), 0, os.SEEK_CUR) / self._path.stat().st_size
                yield from lines


def _workbook(path: Path, sheet: str | None) -> list[Row]:
    with pd.ExcelFile(path, "xlrd" if path.suffix.lower() == ".xls" else "openpyxl") as book:
        names = book.sheet_names
        active = book.book.active.title if book.engine == "openpyxl" else names[0]
        if not sheet and (others := [name for name in names if name != active]):
            warn(f"Read the sheet '{active}'. For {listing(others)}, use --sheet.")
        name = require(sheet, names, "sheet") if sheet else active
        cells = book.parse(name, header=None, dtype=object, keep_default_na=False).to_numpy()
    return [[str(c).removesuffix(" 00:00:00") if c == c else "" for c in row] for row in cells]


def _dialect(lines: list[str], known: Collection[str]) -> dict[str, Any]:
    """Find the quotes, and the separator that splits most rows into the same number of cells."""
    cell, below = r"(?m)(?:^|[,;\t|] ?){0}[^{0}\n]*{0}(?=[,;\t|\r]|$)", "".join(lines[1:])
    single, double = (len(re.findall(cell.format(quote), below)) for quote in "'\"")
    quoting: dict[str, Any] = {"quotechar": "'", "escapechar": "\\"} if single > 9 * double else {}

    def evenness(dialect: dict[str, Any]) -> float:
        rows = list(filter(any, csv.reader(lines, **dialect)))
        # Empty cells at a row's end are missing values in some files, and strays in others.
        lengths = Counter(n for row in rows for n in {len(row), _extent(row)} if n > 1)
        share = max(lengths.values(), default=0) / max(len(rows), 1)
        return share * _SEPARATORS[dialect["delimiter"]]

    marks = "\t" if tidy(lines[0]).strip('"') in known else _SEPARATORS
    dialects = ({"delimiter": mark, "skipinitialspace": True} | quoting for mark in marks)
    return max(dialects, key=evenness)


def _header_row(rows: list[Row]) -> int:
    """Find the first row that is as wide as the table, or else more than half as wide."""
    # The first cell always counts, since an index has no name.
    widths = {i: 1 + sum(map(bool, row[1:])) for i, row in enumerate(rows) if any(row)}
    if not widths:
        raise ValueError("The file has no rows of data.")
    width = sorted(widths.values())[-1 - len(widths) // 10]
    at = next(i for i in widths if widths[i] >= width)
    if any(map(is_number, rows[at])) or _recurring(rows[at], rows[at + 1 :]):
        return next(i for i in widths if widths[i] > width / 2)
    return at


def _is_data(row: Row, below: list[Row]) -> bool:
    """Tell whether a row looks like those below it. Numbers may be names too, such as years."""
    numbers, words, cells = sum(map(is_number, row)), _recurring(row, below), sum(map(bool, row))
    return numbers == cells or (words > (0 if numbers else 2) and numbers + words > cells / 2)


def _recurring(row: Row, below: list[Row]) -> int:
    """Count a row's words that their columns hold again."""
    seen = {pair for other in below if other != row for pair in enumerate(other) if pair[1]}
    return sum(pair in seen and not is_number(pair[1]) for pair in enumerate(row))


def _extent(row: Row) -> int:
    return next((i for i in range(len(row), 0, -1) if row[i - 1]), 0)
