"""Saves a scorecard in the format that a file's extension names, and loads one."""

import os
from pathlib import Path

from ..common.writing import replacing
from ..model.card import Card
from ..model.state import Made, from_json, to_json
from .marks import is_ours

#: The formats' names, by extension.
FORMATS = {
    ".json": "JSON model",
    ".sql": "SQL query",
    ".xlsx": "Excel workbook",
    ".html": "HTML page",
}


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


def contents(card: Card, extension: str, table: str, dialect: str) -> bytes:
    """Return the file of a format. `table` and `dialect` are for SQL."""
    if extension == ".xlsx":
        from .workbook import Points, workbook_bytes

        return workbook_bytes(card, Points())
    if extension == ".sql":
        from .sql import to_sql

        return f"{to_sql(card, table, dialect)};\n".encode()
    if extension == ".html":
        from .page import to_html

        return to_html(card).encode()
    return to_json(card).encode()


def save(card: Card, path: str | os.PathLike[str], table: str, dialect: str) -> None:
    """Write the file whole, or leave what was there."""
    written = contents(card, extension_of(path), table, dialect)
    with replacing(path) as temporary:
        temporary.write_bytes(written)


def load(path: str | os.PathLike[str], kind: type[Made]) -> Made:
    """Read a JSON model."""
    extension = Path(path).suffix.lower()
    if extension in FORMATS and extension != ".json":
        raise ValueError(f"Only a JSON model can be loaded, and '{Path(path).name}' is not one.")
    return from_json(Path(path).read_bytes(), kind)
