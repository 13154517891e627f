"""The cells of a CSV file or a workbook, as Orange's readers split them."""

import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from Orange.data import Table
from Orange.data.io import CSVReader, FileFormat
from Orange.data.io_util import detect_encoding, open_compressed

from ..common.messages import listing
from .choices import Choices, require
from .terminal import shortened

Cells = list[list[str]]

SEPARATORS = "\t;,| "
SAMPLED_ROWS = 200
_ENCODING_ADVICE = "give --encoding, such as cp1252 or cp949, or save the file as CSV UTF-8."


def read_cells(reader: FileFormat, choices: Choices) -> tuple[Cells, str]:
    """Return the rows of cells, and their separator if the file is text."""
    if isinstance(reader, CSVReader):
        return _text_cells(reader, choices.encoding)
    if choices.sheet:
        reader.select_sheet(require(choices.sheet, reader.sheets, "sheet"))
    elif len(reader.sheets) > 1:
        others = listing([sheet for sheet in reader.sheets if sheet != reader.sheet])
        warnings.warn(f"Read the sheet '{reader.sheet}'. For {others}, use --sheet.", stacklevel=1)
    return _cells(reader), ""


def extent(row: list[str]) -> int:
    """Count a row's cells up to the last that is filled."""
    return next((i for i in range(len(row), 0, -1) if row[i - 1]), 0)


def _text_cells(reader: CSVReader, encoding: str | None) -> tuple[Cells, str]:
    if encoding:
        reader.open = lambda name, **_: open_compressed(name, "rt", newline="", encoding=encoding)
    # Orange guesses from ten lines, and a title or decimal commas mislead it.
    separator = max(SEPARATORS, key=lambda candidate: _evenness(reader, candidate))
    reader.DELIMITERS = separator
    rows = _cells(reader)
    _check_quotes(rows, separator)
    guess = None if encoding else detect_encoding(reader.filename)
    if guess and not guess.lower().startswith(("utf", "ascii", "us-ascii")):
        # Korean and Russian can pass for Latin-1.
        warnings.warn(f"Read as {guess}. If names look wrong, {_ENCODING_ADVICE}", stacklevel=1)
    return rows, separator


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
        raise ValueError(f"Orange cannot tell the encoding: {_ENCODING_ADVICE}")
    if rows and rows[0] and rows[0][0].startswith("\ufeff"):
        rows[0][0] = rows[0][0][1:].strip('"')
    return rows


def _tidy(cell: str) -> str:
    # A Mac may write an accent as a character of its own.
    return unicodedata.normalize("NFC", cell.strip())


def _evenness(reader: CSVReader, separator: str) -> float:
    """Rate a separator by the share of rows that it splits into the same number of cells."""
    reader.DELIMITERS = separator
    rows = [row for row in _cells(reader, SAMPLED_ROWS) if any(row)]
    # Empty cells at a row's end are missing values in some files, and stray separators in others.
    lengths = Counter(n for row in rows for n in {len(row), extent(row)} if n > 1)
    share = max(lengths.values(), default=0) / max(len(rows), 1)
    # Spaces, and commas as decimal marks, also split evenly a file that has another separator.
    return share * {",": 0.7, " ": 0.3}.get(separator, 1)


def _check_quotes(rows: Cells, separator: str) -> None:
    """Refuse a cell that has swallowed the rows below it."""
    per_row = max(Counter(map(len, rows)).most_common(1)[0][0] - 1, 1) if rows else 1
    for first, *later in (cell.split("\n") for row in rows for cell in row if "\n" in cell):
        counts = [line.count(separator) for line in later[:-1] or later if line.strip()]
        if sum(counts) > 2 and min(counts) >= per_row:
            raise ValueError(f"The quote before '{shortened(first)}' is not closed.")
