"""How the files that we write are told from other files of the same format."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from zipfile import ZipFile

MAKER = "Orange3-WeightedBayes"
#: For matplotlib's `savefig`, in any format.
PLOT_METADATA = {"Creator": MAKER}

_MAKER = MAKER.encode()
_END_BYTES = 2**16
_SHEETS = {"Calculator", "Scores", "Weights", "About"}
_OPTIONAL_SHEETS = {"Pairs", "Points"}
_MODEL = rb'\s*\{\s*"format"\s*:\s*"weightedbayes-scorecard"'
_QUERY = rb"/\* Written by %b \*/" % _MAKER
_PAGE = rb'<meta name="generator" content="%b">' % _MAKER
# Release 0.2.0 wrote no marks, but its files all start alike.
_UNMARKED_QUERY = (
    rb"(?s)(/\* The model was fitted after preprocessors.*?\*/\s*)?"
    rb"(SELECT\s+input_row\.\*,|WITH (value|score)_step AS \()"
)
_UNMARKED_PARTS = rb"\sAS input_row\b", rb"""\sAS ["`[]prediction\b"""
_UNMARKED_PAGE = rb"""img-src data:; style-src 'unsafe-inline'">\s*<title>Model for """


def _is_model(path: Path) -> bool:
    return bool(re.match(_MODEL, _start(path)))


def _is_query(path: Path) -> bool:
    """A script that holds our query among other statements is its author's."""
    if not any(re.match(start, _start(path)) for start in (_QUERY, _UNMARKED_QUERY)):
        return False
    query = path.read_bytes()
    if not re.match(_QUERY, query) and not all(re.search(p, query) for p in _UNMARKED_PARTS):
        return False
    code = re.sub(rb"""(?s)/\*.*?\*/|'[^']*'|"[^"]*"|`[^`]*`""", b"", query)
    return not re.search(rb";\s*\n\s*\S", code)


def _is_page(path: Path) -> bool:
    head = _start(path).partition(b"<style>")[0]
    return head.startswith(b"<!DOCTYPE html>") and any(
        re.search(mark, head) for mark in (_PAGE, _UNMARKED_PAGE)
    )


def _is_workbook(path: Path) -> bool:
    """A workbook to which someone has added a sheet is theirs."""
    try:
        with ZipFile(path) as archive:
            listing = archive.read("xl/workbook.xml").decode()
    except Exception:  # Archives fail in many ways.
        return False
    return set(re.findall(r'<sheet\b[^>]*?\bname="([^"]*)"', listing)) - _OPTIONAL_SHEETS == _SHEETS


def _is_png(path: Path) -> bool:
    return b"tEXtCreator\0" + _MAKER in _start(path)


def _is_svg(path: Path) -> bool:
    return b"<dc:title>%b</dc:title>" % _MAKER in _start(path).partition(b"</metadata>")[0]


def _is_pdf(path: Path) -> bool:
    return b"/Creator (%b)" % _MAKER in _end(path)


_TESTS: dict[str, Callable[[Path], bool]] = {
    ".json": _is_model,
    ".sql": _is_query,
    ".html": _is_page,
    ".xlsx": _is_workbook,
    ".png": _is_png,
    ".svg": _is_svg,
    ".pdf": _is_pdf,
}


def is_ours(path: Path) -> bool:
    """Tell whether a file is a model, an export or a plot that we wrote."""
    test = _TESTS.get(path.suffix.lower())
    return test is not None and test(path)


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_END_BYTES)


def _end(path: Path) -> bytes:
    with path.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - _END_BYTES, 0))
        return file.read()
