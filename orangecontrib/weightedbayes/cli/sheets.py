"""CSV files and workbooks as people save them.

Orange splits the file into cells, and makes a table of cells. In between, the table is found among
titles and empty rows, and its numbers are spelt as Orange expects. What is in doubt raises a
ValueError, and what is left out is a warning.
"""

import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable
from itertools import islice, zip_longest

from Orange.data import Table
from Orange.data.io import CSVReader, FileFormat
from Orange.data.io_base import DataTableMixin
from Orange.data.io_util import detect_encoding
from Orange.data.util import get_unique_names_duplicates

from ..learners.arguments import listing
from .choices import Choices, require
from .columns import is_number, typed_table
from .terminal import counted, shortened

Cells = list[list[str]]

SEPARATORS = "\t;,| "
SAMPLED_ROWS = 200


def read(reader: FileFormat, choices: Choices) -> Table:
    """Read a file with one of Orange's readers of text or workbooks."""
    separator = ""
    if isinstance(reader, CSVReader):
        # Orange guesses from ten lines, and a title or decimal commas mislead it.
        separator = max(SEPARATORS, key=lambda candidate: _evenness(reader, candidate))
        reader.DELIMITERS = separator
    elif choices.sheet:
        reader.select_sheet(require(choices.sheet, reader.sheets, "sheet"))
    elif len(reader.sheets) > 1:
        others = listing([sheet for sheet in reader.sheets if sheet != reader.sheet])
        warnings.warn(f"Read the sheet '{reader.sheet}'. For {others}, use --sheet.", stacklevel=1)
    rows = _cells(reader)
    if separator:
        _check_quotes(rows, separator)
        _name_encoding(reader.filename)
    if _has_orange_header(rows):
        return DataTableMixin.data_table(rows)
    names, columns = _table_in(rows)
    return typed_table(names, columns, choices, semicolons=separator == ";")


def _cells(reader: FileFormat, most_rows: int | None = None) -> Cells:
    """Run the reader, and take the cells that it would make its table of."""
    rows: Cells = []

    def take(cells: Iterable[list[str]]) -> Table:
        rows[:] = (list(map(_tidy, row)) for row in islice(cells, most_rows))
        return Table()

    reader.data_table = take
    # Orange would unpickle, and so run, a .metadata file that lies beside this one.
    reader.set_table_metadata = lambda *_: None
    with warnings.catch_warnings(record=True, action="always") as caught:
        reader.read()
    if any("invalid byte" in str(warning.message) for warning in caught):
        raise ValueError("Orange cannot tell the file's encoding. Save it as CSV UTF-8.")
    if rows and rows[0] and rows[0][0].startswith("\ufeff"):
        rows[0][0] = rows[0][0][1:].strip('"')
    return rows


def _tidy(cell: str) -> str:
    # A Mac may write an accent as a character of its own.
    return unicodedata.normalize("NFC", cell.strip())


def _name_encoding(filename: str) -> None:
    """Say which encoding Orange took, where it had to guess: Korean can pass for Latin-1."""
    encoding = detect_encoding(filename) or "ascii"
    if not encoding.lower().startswith(("utf", "ascii", "us-ascii")):
        advice = "If names look wrong, save it as CSV UTF-8."
        warnings.warn(f"The file was read as {encoding}. {advice}", stacklevel=1)


def _check_quotes(rows: Cells, separator: str) -> None:
    """Refuse a cell that has swallowed the rows below it."""
    for row in rows:
        for first, *later in (cell.split("\n") for cell in row if "\n" in cell):
            counts = [line.count(separator) for line in later[:-1] or later if line.strip()]
            if sum(counts) > 2 and min(counts) >= len(rows[0]) - 1 and min(counts):
                raise ValueError(f"The quote before '{shortened(first)}' is not closed.")


def _evenness(reader: FileFormat, separator: str) -> float:
    """Rate a separator by the share of rows that it splits into the same number of cells."""
    reader.DELIMITERS = separator
    rows = [row for row in _cells(reader, SAMPLED_ROWS) if any(row)]
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    share = max(lengths.values(), default=0) / max(len(rows), 1)
    # Spaces, and commas as decimal marks, also split evenly a file that has another separator.
    return share * {",": 0.7, " ": 0.3}.get(separator, 1)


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
    start = next(i for i, row in enumerate(rows) if _filled(row) > width / 2)
    end = 1 + max(i for i, row in enumerate(rows) if any(row[1:]))
    for where, skipped in (("above", rows[:start]), ("below", rows[end:])):
        if texts := [shortened(" ".join(filter(None, row))) for row in skipped]:
            warnings.warn(f"Skipped the text {where} the table: {listing(texts)}.", stacklevel=1)

    header = rows[start]
    # Files that were joined repeat their header.
    body = [row for row in rows[start + 1 : end] if row != header]
    if not body:
        raise ValueError("The file has no rows of data.")
    _check_lengths(header, body)
    named = [column for column in zip_longest(header, *body, fillvalue="") if any(column)]
    if _is_headless(named):
        raise ValueError("The first row holds data. Add a row with the columns' names above it.")
    names = [name or f"Column {number}" for number, (name, *_) in enumerate(named, 1)]
    return get_unique_names_duplicates(names), [cells for _, *cells in named]


def _is_headless(columns: list[tuple[str, ...]]) -> bool:
    """Tell whether the columns' first cells look like those below them."""
    numbers = [is_number(name) for name, *_ in columns if name]
    words = sum(name in cells and not is_number(name) for name, *cells in columns if name)
    # Numbers alone may be names, such as years, unless nothing else is there.
    return all(numbers) or (words > 0 and sum(numbers) + words > len(numbers) / 2)


def _check_lengths(header: list[str], body: Cells) -> None:
    """Refuse rows whose cells may have slipped into other columns."""
    n_named = max(i for i, name in enumerate(header, 1) if name)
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
