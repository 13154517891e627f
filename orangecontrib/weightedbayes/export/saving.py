"""Saves a scorecard in the format that a file's extension names, and loads one."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..common.writing import replacing
from ..model.card import Card
from ..model.state import Made, from_json, to_json
from ..report.credit import CreditPoints
from .marks import is_ours

if TYPE_CHECKING:
    from ..report.validation import Validation

#: The formats' names, by extension.
FORMATS = {
    ".json": "JSON model",
    ".sql": "SQL query",
    ".xlsx": "Excel workbook",
    ".html": "HTML page",
}


class Options(NamedTuple):
    """What some formats take beside the model."""

    table: str = "data"
    dialect: str = "postgres"
    #: The credit scale, if not the usual one. A query, or a compact card, has one only if given.
    credit: CreditPoints | None = None
    validation: "Validation | None" = None  # for the page


def extension_of(path: str | os.PathLike[str]) -> str:
    """Return the key of `FORMATS` that a file's name ends with, or raise a ValueError."""
    extension = Path(path).suffix.lower()
    if extension not in FORMATS:
        *others, last = FORMATS
        raise ValueError(f"'{Path(path).name}' must end in {', '.join(others)} or {last}.")
    return extension


def check_replaceable(path: str | os.PathLike[str]) -> None:
    """Raise a ValueError unless the file is absent, empty, or a model, export or plot of ours."""
    file = Path(path)
    if file.is_dir():
        raise ValueError(f"{file} is a folder. Choose another name.")
    if file.is_file() and file.stat().st_size and not is_ours(file):
        raise ValueError(f"{file} is not an earlier result. Choose another name, or delete it.")


def contents(card: Card, extension: str, options: Options) -> bytes:
    """Return the file of a format."""
    if extension == ".xlsx":
        from .workbook import workbook_bytes

        return workbook_bytes(card, options.credit)
    if extension == ".sql":
        from .sql import to_sql

        return f"{to_sql(card, options.table, options.dialect, options.credit)};\n".encode()
    if extension == ".html":
        from .page import to_html

        return to_html(card, options.validation, options.credit).encode()
    return to_json(card).encode()


def save(card: Card, path: str | os.PathLike[str], options: Options, extension: str = "") -> None:
    """Write the file whole, or leave what was there. By default its name gives the `extension`."""
    if options.validation is not None and extension_of(path) != ".html":
        raise ValueError("Only a page holds a validation. End the file's name in .html.")
    written = contents(card, extension or extension_of(path), options)
    with replacing(path) as temporary:
        temporary.write_bytes(written)


def load(path: str | os.PathLike[str], kind: type[Made]) -> Made:
    """Read a JSON model."""
    extension = Path(path).suffix.lower()
    if extension in FORMATS and extension != ".json":
        raise ValueError(f"Only a JSON model can be loaded, and '{Path(path).name}' is not one.")
    return from_json(Path(path).read_bytes(), kind)
