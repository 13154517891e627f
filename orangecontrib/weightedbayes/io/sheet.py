"""The table of a text file or a workbook, a chunk at a time."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..common.messages import counted, listing, warn
from ..common.names import require
from ..features import MARKS, NumberFormat, Numeric
from ..features.cells import name_of
from ..features.numbers import CURRENCY_SIGNS
from .delimited import Delimited
from .headings import Row
from .layout import HEAD_ROWS, Layout, Reading, layout_of

#: What `predict` puts a quote before, so that no spreadsheet runs it.
_GUARDED = re.compile(r"^'(?=\s*[=+@-])")
#: A row of totals is among this many last rows, and is known by this many columns at most.
_LAST_ROWS, _SUMMED_COLUMNS = 4, 10
_AMOUNTS = NumberFormat(units=tuple(CURRENCY_SIGNS), accounting=True)


class Workbook:
    """A workbook's sheet, with the members of a `Delimited`. Its cells keep their own types."""

    def __init__(self, path: Path, reading: Reading, n_rows: int) -> None:
        with pd.ExcelFile(path, "xlrd" if path.suffix.lower() == ".xls" else "openpyxl") as book:
            names = book.sheet_names
            active = book.book.active.title if book.engine == "openpyxl" else names[0]
            if not reading.sheet and (others := [name for name in names if name != active]):
                warn(f"Read the sheet '{active}'. For {listing(others)}, use --sheet.")
            name = require(reading.sheet, names, "sheet") if reading.sheet else active
            cells = book.parse(name, header=None, dtype=object, keep_default_na=False)
        cells = cells.iloc[: reading.range.bottom if reading.range else None]
        self._cells, self.progress = cells.where(cells.notna(), ""), 0.0
        self.head = [list(map(name_of, row)) for row in self._cells[:n_rows].to_numpy()]

    def rows(
        self, layout: Layout, n_rows: int, words: Collection[int] | None
    ) -> Iterator[pd.DataFrame]:
        """Yield the rows from the layout's start on."""
        for start in range(layout.start, len(self._cells), n_rows):
            self.progress = min((start + n_rows) / len(self._cells), 1)
            yield self._cells[start : start + n_rows]


class Sheet:
    """A file's table, among its titles, notes and empty rows.

    Attributes
    ----------
    headings : dict
        What the file says of each column, by name.
    typed : DataFrame
        With no rows, the columns whose type the file declares: none.
    """

    def __init__(self, path: Path, reading: Reading) -> None:
        self.path, self.typed, self._has_range = path, pd.DataFrame(), bool(reading.range)
        kind = Workbook if path.suffix.lower().startswith(".xls") else Delimited
        n_above = max(reading.header or 0, reading.range.top if reading.range else 0)
        n_rows = min(n_above + HEAD_ROWS, reading.range and reading.range.bottom or 2**31)
        self._file = kind(path, reading, n_rows)
        self._layout = layout_of(self._file.head, reading)
        self.headings = self._layout.headings

    @property
    def progress(self) -> float:
        """The share that `chunks` has read."""
        return self._file.progress

    def pieces(self) -> Sequence[Any]:
        """Return what one worker can read by itself: all of it."""
        return [None]

    def chunks(
        self, names: Sequence[str], n_rows: int, words: Collection[str] | None, piece: Any = None
    ) -> Iterator[pd.DataFrame]:
        """Yield these columns, indexed by the number of the data row from 1 on.

        The `words` are not parsed as numbers. With None, every cell stays as it is written.
        """
        places, end = dict(zip(self.headings, self._layout.columns, strict=True)), 1
        is_scored = any(heading.role == "score" for heading in self.headings.values())
        as_text = None if words is None or is_scored else {places[name] for name in words}
        for rows, following in pairwise(chain(self._block(n_rows, as_text), [None])):
            assert rows is not None
            rows = self._without_totals(rows, n_rows) if following is None else rows
            columns = {name: rows[places[name]] for name in names}
            frame = pd.DataFrame(columns, rows.index, copy=False)
            frame.index = pd.RangeIndex(end, end := end + len(frame), name="data row")
            if len(frame):
                yield frame.replace(_GUARDED, "", regex=True) if is_scored else frame

    def _block(self, n_rows: int, words: Collection[int] | None) -> Iterator[pd.DataFrame]:
        """Yield the rows without empty ones and repeated headers, down to the table's end."""
        layout, n_taken, empty = self._layout, 0, pd.Index([], dtype=int)
        chunks = self._file.rows(layout, n_rows, words)
        for rows in chunks:
            empty = empty[-1:].append(self._equal_to(rows, [""] * len(layout.columns)))
            if len(skipped := empty.append(self._repeated_headers(rows))):
                rows = rows.drop(index=skipped, errors="ignore")
            if (end := self._end(rows.loc[rows.index.intersection(empty + 1)])) is not None:
                below = chain([rows.loc[end:]], chunks)
                rows = rows.loc[: end - 1]
                _leave_out(end, sum(map(len, below)), n_taken + len(rows))
            n_taken += len(rows)
            if len(rows):
                yield rows

    def _equal_to(self, rows: pd.DataFrame, line: Row) -> pd.Index:
        """Find the rows that read as this line does."""
        for place, cell in zip(self._layout.columns, line, strict=True):
            column = rows[place]
            same = column == cell if cell else column.isna() | (column == "")
            if not same.any():
                return rows.index[:0]
            rows = rows[same]
        return rows.index

    def _repeated_headers(self, rows: pd.DataFrame) -> pd.Index:
        """Find the headers of files that were joined, unless such a line could be data."""
        found = rows.index[:0]
        for line in self._layout.header:
            same = self._equal_to(rows, line)
            if self._layout.sample.has_words_for_numbers(list(map(name_of, line))):
                found = found.append(same)
            elif len(same) and len(line) > 1:
                warn("Some rows equal the header. They could be data, so they are kept.")
        return found

    def _end(self, after_gaps: pd.DataFrame) -> int | None:
        """Find the first of these rows, each below an empty one, that starts something else."""
        sample = self._layout.sample
        for place, line in () if self._has_range else self._lines(after_gaps):
            if sample.is_title(line) or sample.cannot_be_data(line):
                return place
        return None

    def _lines(self, rows: pd.DataFrame) -> Iterator[tuple[int, Row]]:
        cells = rows[list(self._layout.columns)].to_numpy(dtype=object, na_value="")
        return zip(rows.index, (list(map(name_of, row)) for row in cells), strict=True)

    def _without_totals(self, rows: pd.DataFrame, n_rows: int) -> pd.DataFrame:
        """Drop one of the last rows if it has no usual value, and holds the columns' sums."""
        layout = self._layout
        summed = [layout.columns[i] for i in layout.sample.numeric[:_SUMMED_COLUMNS]]
        last = self._lines(rows[-_LAST_ROWS:]) if summed else ()
        places = [place for place, line in last if not layout.sample.recurring(line)]
        for mark in MARKS if places else ():
            near = _numbers(rows[summed][-50:], mark)
            for place in places:
                own, above = near.loc[place].dropna(), near.loc[: place - 1].abs().max().fillna(0)
                # Only a row that outdoes those above it is worth another pass over the file.
                if not len(own) or (own.abs() > above[own.index]).mean() < 0.5:
                    continue
                parts = (part.loc[: place - 1, own.index] for part in self._block(n_rows, ()))
                sums = sum(_numbers(part, mark).sum() for part in parts)
                is_long = place > layout.start + _LAST_ROWS  # in a few rows, sums come by chance
                if is_long and (np.isclose(own, sums, rtol=1e-3) & (own != 0)).mean() >= 0.5:
                    warn(f"Skipped row {place + 1}, which holds the columns' sums.")
                    return rows.drop(index=place)
        return rows


def _numbers(rows: pd.DataFrame, mark: str) -> pd.DataFrame:
    feature = Numeric("", format=_AMOUNTS.with_mark(mark))
    return pd.DataFrame({place: feature.read(cells) for place, cells in rows.items()}, rows.index)


def _leave_out(place: int, n_below: int, n_above: int) -> None:
    """Tell of what lies below a table, or stop if there is too much for a note."""
    found = f"Row {place + 1} follows an empty row, and does not look like data."
    if n_below > max(n_above / 2, _LAST_ROWS):
        raise ValueError(f"{found} Many rows follow it. Give --range to say where the table ends.")
    warn(
        f"{found} Skipped {counted(n_below, 'row')} from there on. To read other rows, give "
        "--range."
    )
