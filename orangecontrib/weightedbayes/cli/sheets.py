"""CSV files and workbooks as people save them.

Orange splits the file into cells, and makes a table of cells. In between, the table is found among
titles and empty rows, and its numbers are spelt as Orange expects. What is in doubt raises a
ValueError, and what is left out is a warning.
"""

import warnings
from itertools import zip_longest

from Orange.data import Table
from Orange.data.io import FileFormat
from Orange.data.io_base import DataTableMixin
from Orange.data.util import get_unique_names_duplicates

from ..common.messages import counted, listing
from .cells import Cells, extent, read_cells
from .choices import Choices
from .columns import is_number, typed_table
from .terminal import shortened

#: With fewer rows below it, a row whose words do not recur is no surprise.
FEWEST_ROWS_TO_TELL = 8


def read(reader: FileFormat, choices: Choices) -> Table:
    """Read a file with one of Orange's readers of text or workbooks."""
    rows, separator = read_cells(reader, choices)
    if _has_orange_header(rows):
        return DataTableMixin.data_table(rows)
    names, columns = _table_in(rows)
    return typed_table(names, columns, choices, semicolons=separator == ";")


def _has_orange_header(rows: Cells) -> bool:
    """Tell whether the second and third rows give the columns' types and roles."""
    headers, _ = DataTableMixin.parse_headers(rows)
    if len(headers) < 3:
        return False
    # A title, a line of words and an empty line would pass for such a header.
    return any(map(any, headers[1:])) and 2 * _filled(rows[0]) > max(map(_filled, rows))


def _table_in(rows: Cells) -> tuple[list[str], Cells]:
    """Return the names and the columns of the table among the cells."""
    rows = [row for row in rows if any(row)]
    if len(rows) < 2:
        raise ValueError("The file has no rows of data.")
    width = sorted(map(_filled, rows))[-1 - len(rows) // 10]
    if width < 2:
        raise ValueError("The file has only one column, or its separator is not a usual one.")
    start = next(i for i, row in enumerate(rows) if _filled(row) >= width)
    if not _are_names(rows[start], rows[start + 1 :]):
        # Then that row is data, below a header that leaves some columns unnamed.
        start = next(i for i, row in enumerate(rows) if _filled(row) > width / 2)
    end = 1 + max(i for i, row in enumerate(rows) if any(row[1:]))
    for where, skipped in (("above", rows[:start]), ("below", rows[end:])):
        if texts := list(map(_shown, skipped)):
            warnings.warn(f"Skipped the text {where} the table: {listing(texts)}.", stacklevel=1)

    header = rows[start]
    # Files that were joined repeat their header.
    body = [row for row in rows[start + 1 : end] if row != header]
    if not body:
        raise ValueError("The file has no rows of data.")
    if len(body) > FEWEST_ROWS_TO_TELL and _filled(body[0]) > 1 and _are_names(body[0], body[1:]):
        raise ValueError(
            f"Both '{_shown(header)}' and '{_shown(body[0])}' look like headers. Keep one row."
        )
    _check_lengths(header, body)
    named = [column for column in zip_longest(header, *body, fillvalue="") if any(column)]
    if _is_headless(named):
        raise ValueError("The first row holds data. Add a row with the columns' names above it.")
    names = [name or f"Column {number}" for number, (name, *_) in enumerate(named, 1)]
    return get_unique_names_duplicates(names), [cells for _, *cells in named]


def _are_names(row: list[str], below: Cells) -> bool:
    """Tell whether a row holds only words, none of which recurs in its column."""
    cells = [(i, cell) for i, cell in enumerate(row) if cell]
    if any(is_number(cell) for _, cell in cells):
        return False
    others = (other for other in below if other != row)
    return not any(other[i : i + 1] == [cell] for other in others for i, cell in cells)


def _is_headless(columns: list[tuple[str, ...]]) -> bool:
    """Tell whether the columns' first cells look like those below them."""
    numbers = [is_number(name) for name, *_ in columns if name]
    words = sum(name in cells and not is_number(name) for name, *cells in columns if name)
    # Numbers alone may be names, such as years, unless nothing else is there.
    return all(numbers) or (words > 0 and sum(numbers) + words > len(numbers) / 2)


def _check_lengths(header: list[str], body: Cells) -> None:
    """Refuse rows whose cells may have slipped into other columns."""
    n_named = extent(header)
    for number, row in enumerate(body, 1):
        if any(row[len(header) :]):
            raise ValueError(
                f"Data row {number} has {len(row)} cells, but the header has {len(header)}: "
                f"'{shortened(row[-1])}' comes after '{header[n_named - 1]}'. "
                "A value that holds the separator, such as a decimal comma, needs quotes."
            )
    if short := [number for number, row in enumerate(body, 1) if len(row) < n_named]:
        warnings.warn(
            f"Found {counted(len(short), 'row')} with fewer cells than the header, from data row "
            f"{short[0]} on. The last columns, up to '{header[n_named - 1]}', are missing there.",
            stacklevel=1,
        )


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _shown(row: list[str]) -> str:
    return shortened(" ".join(filter(None, row)))
