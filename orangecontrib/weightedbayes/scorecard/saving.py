"""Saves a scorecard in the format that a file's extension names, and loads one."""

import os
from pathlib import Path

from ..common.writing import replacing
from .card import Scorecard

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


def save(card: Scorecard, path: str | os.PathLike[str], table: str, dialect: str) -> None:
    """Write the file whole, or leave what was there."""
    extension = extension_of(path)
    if extension == ".xlsx":
        card.to_excel(path)
        return
    if extension == ".sql":
        text = card.to_sql(table, dialect) + ";\n"
    else:
        text = card.to_json() if extension == ".json" else card.to_html()
    with replacing(path) as temporary:
        # A line break may be part of a category, so none is translated.
        temporary.write_text(text, encoding="utf-8", newline="")


def load(path: str | os.PathLike[str]) -> Scorecard:
    """Read a JSON model."""
    extension = Path(path).suffix.lower()
    if extension in FORMATS and extension != ".json":
        raise ValueError(f"Only a JSON model can be loaded, and '{Path(path).name}' is not one.")
    return Scorecard.from_json(Path(path).read_bytes())
