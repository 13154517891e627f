"""A worksheet in which text stays text, and numbers keep all their digits."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

#: From a row and a column, an address such as B7.
cell = xl_rowcol_to_cell
LONGEST_TEXT = 32_767
#: XML cannot hold these. XlsxWriter escapes them in a cell's own text, and nowhere else.
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_INPUT = {"bg_color": "#FFF6D5", "border": 1, "border_color": "#BBBBBB", "align": "left"}
_HEAD = {"bold": True, "bg_color": "#E6E2FA", "text_wrap": True}
STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "left": {"align": "left"},
    "title": {"bold": True, "font_size": 14},
    "note": {"font_color": "#666666"},
    "note right": {"font_color": "#666666", "align": "right"},
    "paragraph": {"text_wrap": True, "valign": "top", "align": "left"},
    "bold": {"bold": True, "valign": "top"},
    "head": _HEAD,
    "head right": _HEAD | {"align": "right"},
    "score": {"num_format": "0.000", "align": "right"},
    "whole": {"num_format": "#,##0"},
    "points": {"num_format": "0.0"},
    "whole points": {"num_format": "+0;-0;0"},
    "percent": {"num_format": "0.0%", "bold": True},
    "result": {"bold": True, "font_size": 12, "align": "left"},
    "result percent": {"bold": True, "font_size": 12, "align": "left", "num_format": "0.0%"},
    "result whole": {"bold": True, "font_size": 12, "align": "left", "num_format": "0"},
    "number": _INPUT,
    "category": _INPUT | {"num_format": "@"},  # or picking "1-2" gives a date, and "=a" a formula
    "date": _INPUT | {"num_format": "yyyy-mm-dd"},
    "date and time": _INPUT | {"num_format": "yyyy-mm-dd hh:mm:ss"},
    "time of day": _INPUT | {"num_format": "hh:mm:ss"},
    "alarm": {"font_color": "#C00000", "bold": True},
}


class Formula(NamedTuple):
    """A formula, and its value for viewers that do not calculate."""

    text: str
    value: float | str


class _Exact(float):
    """XlsxWriter formats numbers to 16 digits, and a cut point can need 17."""

    def __format__(self, spec: str) -> str:
        return repr(float(self))


class Sheet:
    """Writes cells by row and column, which count from 0."""

    def __init__(self, book: Workbook, name: str) -> None:
        self.book, self.name, self.raw = book, name, book.add_worksheet(name)
        self.formats = {style: book.add_format(looks) for style, looks in STYLES.items()}
        self.raw.hide_gridlines(2)
        self.raw.set_landscape()
        self.raw.fit_to_pages(1, 0)
        self.raw.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})

    def put(self, row: int, column: int, value: Any, style: str = "plain") -> None:
        """Write a cell. Only a `Formula` is one."""
        look = self.formats[style]
        value = _encodable(value) if isinstance(value, str) else value
        if value is None:
            self.raw.write_blank(row, column, None, look)
        elif isinstance(value, Formula):
            result = escaped(value.value) if isinstance(value.value, str) else value.value
            self.raw.write_formula(row, column, f"={value.text}", look, result)
        elif not isinstance(value, str):
            self.raw.write_number(row, column, _Exact(value), look)
        elif len(value) > LONGEST_TEXT:
            raise ValueError(
                f"A cell holds at most {LONGEST_TEXT:,} characters. Shorten '{value[:30]}...'."
            )
        elif value.startswith("<r>"):  # XlsxWriter would pass it on as its own markup
            self.raw.write_rich_string(row, column, value[:1], value[1:2], value[2:], look)
        else:
            self.raw.write_string(row, column, value, look)

    def put_row(self, row: int, column: int, values: Iterable[Any], style: str = "plain") -> None:
        """Write cells side by side."""
        for i, value in enumerate(values):
            self.put(row, column + i, value, style)

    def fit(self, column: int, texts: Iterable[str], least: int = 12) -> None:
        """Make a column wide enough for the texts, within reason."""
        width = max((len(text) + 2 for text in texts), default=0)
        self.raw.set_column(column, column, min(max(width, least), 45))

    def span(self, row: int, column: int, n_rows: int = 1, n_columns: int = 1) -> str:
        """Return the address of some cells, for formulas on any sheet."""
        return f"{self.name}!{xl_range_abs(row, column, row + n_rows - 1, column + n_columns - 1)}"


def escaped(text: str) -> str:
    """Write control characters as a workbook does, in text that XlsxWriter passes on unchanged."""
    return _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", _encodable(text))


def _encodable(text: str) -> str:
    """Replace halves of surrogate pairs, which no file can hold."""
    return text.encode(errors="replace").decode()
