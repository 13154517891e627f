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


def save(card: Card, path: str | os.PathLike[str], table: str, dialect: str) -> None:
    """Write the file whole, or leave what was there."""
    extension = extension_of(path)
    if extension == ".xlsx":
        from .workbook import Points, to_excel

        to_excel(card, path, Points())
        return
    if extension == ".sql":
        from .sql import to_sql

        text = to_sql(card, table, dialect) + ";\n"
    elif extension == ".html":
        from .page import to_html

        text = to_html(card)
    else:
        text = to_json(card)
    with replacing(path) as temporary:
        # A line break may be part of a category, so none is translated.
        temporary.write_text(text, encoding="utf-8", newline="")


def load(path: str | os.PathLike[str], kind: type[Made]) -> Made:
    """Read a JSON model."""
    extension = Path(path).suffix.lower()
    if extension in FORMATS and extension != ".json":
        raise ValueError(f"Only a JSON model can be loaded, and '{Path(path).name}' is not one.")
    return from_json(Path(path).read_bytes(), kind)
