"""The rows of a text file or a workbook, a chunk at a time."""

import csv
import os
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd

from ..common.messages import listing, warn
from ..common.names import require
from ..features.cells import coded_text, name_of
from .layout import dialect_of, layout_of
from .text import encoding_of, opened

SAMPLED_ROWS = 200
#: A number that means one thing in every country: no leading zeros, and no thousands in doubt.
_PLAIN = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?|")
_DECIMALS = re.compile(r".*\.(\d\d?|\d{4,})([eE].*)?|-?0\..*")
#: What `predict` puts a quote before, so that no spreadsheet runs it.
_GUARDED = re.compile(r"^'(?=\s*[=+@-])")


class Sheet:
    """A file's table, among its titles, notes and empty rows.

    If its first line is one of the `known` names, it has a single column.

    Attributes
    ----------
    headings : dict
        What the file says of each column, by name.
    progress : float
        The share that `chunks` has read.
    """

    def __init__(
        self,
        path: Path,
        sheet: str | None = None,
        encoding: str | None = None,
        known: Collection[str] = (),
    ) -> None:
        self.path, self.progress, self._dialect, self._audited = path, 0.0, {}, False
        self.typed = pd.DataFrame()
        if path.suffix.lower().startswith(".xls"):
            self._cells = _workbook(path, sheet)
            head = [list(map(name_of, row)) for row in self._cells[:SAMPLED_ROWS]]
        else:
            self._encoding, note = (encoding, None) if encoding else encoding_of(path)
            if note:
                warn(note)
            with self._opened() as file:
                self._dialect = dialect_of(list(islice(_lines(file), SAMPLED_ROWS)) or [""], known)
            with self._opened() as file:
                head = list(islice(csv.reader(_lines(file), **self._dialect), SAMPLED_ROWS))
        self._layout = layout_of(head, known)
        self.headings, self._head = self._layout.headings, head[self._layout.start :]

    def pieces(self) -> Sequence[Any]:
        """Return what one worker can read by itself: all of it."""
        return [None]

    def chunks(
        self,
        names: Sequence[str],
        n_rows: int,
        as_written: bool = False,
        piece: Any = None,
        words: Collection[str] = (),
    ) -> Iterator[pd.DataFrame]:
        """Yield these columns, indexed by the number of the data row from 1 on.

        A column of plain numbers comes as numbers, unless the cells are wanted `as_written`, or
        it is among the `words`.
        """
        width, end = len(self.headings), 1
        scored = any(heading.role == "score" for heading in self.headings.values())
        kinds = [
            object if as_written or scored else self._parser_type(i, name in words)
            for i, name in enumerate(self.headings)
        ]
        for rows in self._parsed(n_rows, kinds) if self._dialect else self._of_workbook(n_rows):
            rows = self._data_rows(rows)
            if self._dialect and self._may_be_ragged(rows):
                self._audit()
            frame = rows.iloc[:, :width].set_axis(list(self.headings), axis=1, copy=False)[names]
            frame.index = pd.RangeIndex(end, end := end + len(frame), name="data row")
            if len(frame):
                yield frame.replace(_GUARDED, "", regex=True) if scored else frame

    def _opened(self) -> TextIO:
        return opened(self.path, "rt", encoding=self._encoding, newline="")

    def _parser_type(self, i: int, holds_words: bool) -> Any:
        """Return None for plain numbers, and "category" for cells that the parser can code."""
        cells = [row[i] for row in self._head if len(row) > i]
        repeat = len(set(cells)) < 0.9 * len(cells)
        # Whole numbers that repeat may be codes, and are coded as quickly as they are parsed.
        codes = repeat and not any("." in cell for cell in cells)
        if not holds_words and not codes and self._are_plain(cells):
            return None
        return "category" if repeat else object

    @staticmethod
    def _are_plain(cells: list[str]) -> bool:
        """Tell by the first rows whether the parser may read a column as numbers.

        Whole numbers of one length stay text, as later ones may be postcodes with leading zeros.
        """
        if not all(map(_PLAIN.fullmatch, cells)):
            return False
        lengths = set(map(len, filter(None, cells)))
        whole = not any("." in cell for cell in cells) and len(lengths) > 1 and max(lengths) < 16
        return (whole and max(lengths) != 3) or any(map(_DECIMALS.fullmatch, cells))

    def _parsed(self, n_rows: int, kinds: Sequence[Any]) -> Iterator[pd.DataFrame]:
        # A cell in a spare column shows that a row is too long.
        columns = range(max(len(self.headings), *map(len, self._head), 0) + 1)
        kinds = [*kinds, *["category"] * (len(columns) - len(kinds))]
        plain = [i for i in columns if kinds[i] is None]
        # The quick parser is exact up to 15 digits.
        long = any(
            len(row[i]) > 15 or "e" in row[i].lower()
            for row in self._head
            for i in plain
            if i < len(row)
        )
        with self._opened() as file:
            for _ in islice(csv.reader(_lines(file), **self._dialect), self._layout.start):
                pass
            try:
                for rows in pd.read_csv(
                    _WithoutPadding(file),
                    **self._dialect,
                    header=None,
                    names=columns,
                    index_col=False,
                    dtype={i: kind for i, kind in enumerate(kinds) if kind},
                    keep_default_na=False,
                    na_values=dict.fromkeys(plain, ["", "NA", "?"]),
                    float_precision="round_trip" if long else None,
                    chunksize=n_rows,
                    low_memory=False,
                ):
                    position = os.lseek(file.fileno(), 0, os.SEEK_CUR)
                    self.progress = position / self.path.stat().st_size
                    for i in (i for i in columns if kinds[i] == "category"):
                        rows[i] = coded_text(rows[i])
                    yield rows
            except pd.errors.ParserError as error:
                self._audit()
                raise ValueError(f"The rows cannot be split into cells: {error}") from error

    def _of_workbook(self, n_rows: int) -> Iterator[pd.DataFrame]:
        for start in range(self._layout.start, len(self._cells), n_rows):
            self.progress = min((start + n_rows) / len(self._cells), 1)
            yield pd.DataFrame(self._cells[start : start + n_rows], dtype=object)

    def _data_rows(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Drop empty rows, and the header that files repeat where they were joined."""
        header, first = self._layout.header, rows.iloc[:, 0]
        doubtful = rows[first.isna() | first.isin(["", *header[:1]])].astype(object)
        empty = (doubtful.isna() | (doubtful == "")).all(axis=1)
        repeated = header and (doubtful.iloc[:, : len(header)] == header).all(axis=1)
        dropped = doubtful.index[empty | (repeated if header else False)]
        return rows.drop(index=dropped) if len(dropped) else rows

    def _may_be_ragged(self, rows: pd.DataFrame) -> bool:
        """The parser pads a short row without a trace, so a blank last cell calls for a look."""
        last = rows.iloc[:, max(self._layout.n_named, 1) - 1]
        broken = last.dtype.kind == "O" and any("\n" in str(cell) for cell in last.unique())
        spare = rows.iloc[:, len(self.headings) :]
        return bool(
            broken or last.isna().any() or (last == "").any() or (spare != "").any(axis=None)
        )

    def _audit(self) -> None:
        """Go through the file once with the slower csv module, and name any row that is wrong."""
        if self._audited:
            return
        self._audited, width, n_named = True, len(self.headings), self._layout.n_named
        with self._opened() as file:
            rows = islice(csv.reader(_lines(file), **self._dialect), self._layout.start, None)
            for number, row in enumerate(filter(self._layout.header.__ne__, filter(any, rows)), 1):
                if len(row) > width and any(row[width:]):
                    raise ValueError(
                        f"Data row {number} has {len(row)} cells, but the header has {width}. "
                        "A value that holds the separator, such as a decimal comma, needs quotes."
                    )
                if "\n" in row[-1] and self._swallows_rows(row[-1]):
                    raise ValueError(f"A quote in data row {number} is not closed.")
                if len(row) < n_named:
                    warn(
                        f"Data row {number} has fewer cells than the header: its last are missing."
                    )
                    n_named = 0

    def _swallows_rows(self, cell: str) -> bool:
        width, separator = len(self.headings), self._dialect["delimiter"]
        counts = [line.count(separator) for line in cell.splitlines()[1:] if line]
        return (
            (width > 2 or cell.endswith("\n")) and len(counts) > 1 and min(counts[:-1]) >= width - 1
        )


class _WithoutPadding:
    """A text file without NUL, which old databases pad with, and where the parser ends a cell."""

    def __init__(self, file: TextIO) -> None:
        self._file = file

    def read(self, size: int = -1) -> str:
        while text := self._file.read(size):
            if text := text.replace("\0", ""):
                break
        return text

    def __iter__(self) -> Iterator[str]:  # by which pandas knows a file
        return _lines(self._file)


def _lines(file: TextIO) -> Iterator[str]:
    """Read no further than is asked, so that the parser can go on from there."""
    return (line.replace("\0", "").removeprefix("\ufeff") for line in iter(file.readline, ""))


def _workbook(path: Path, sheet: str | None) -> np.ndarray:
    """Return a sheet's cells with their own types; an empty one is ""."""
    with pd.ExcelFile(path, "xlrd" if path.suffix.lower() == ".xls" else "openpyxl") as book:
        names = book.sheet_names
        active = book.book.active.title if book.engine == "openpyxl" else names[0]
        if not sheet and (others := [name for name in names if name != active]):
            warn(f"Read the sheet '{active}'. For {listing(others)}, use --sheet.")
        name = require(sheet, names, "sheet") if sheet else active
        cells = book.parse(name, header=None, dtype=object, keep_default_na=False).to_numpy()
    return np.where(pd.isna(cells), "", cells)
