"""Where a file's table starts, how its cells are separated, and what its header declares."""

import csv
import re
from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from ..common.messages import listing, warn
from ..features import NumberFormat
from ..features.cells import tidy
from ..features.numbers import is_number

Row = list[str]
#: With their credit: decimal commas, spaces and the rest also split the cells of other files.
_SEPARATORS = {",": 0.7, "\t": 1, ";": 1, "|": 1, " ": 0.3, ":": 0.2, "$": 0.2}
#: Orange gives a column's type and role in two more header rows, or before its name: cD#grade.
_TYPE = re.compile(r"[cdnst]?|continuous|numeric|discrete|categorical|string|text|time|.+ .+")
_FLAGS = re.compile(r"(?:(?:[cimw]|class|ignore|meta|weight)(?: |$))*(?:.+=.*)?")
_PREFIX = re.compile(r"(?:([cimw][CNDST]?|[CNDST][cimw]?)#(?=\S))?(.*)", re.DOTALL)
_PREDICTION = re.compile(r"prediction( \(input\))*")
#: What follows the prediction. A query adds points.
_SCORE = re.compile(r"(?s)P\(.*\)|(points(\(.*\))?|(reason|value|effect) \d+)( \(input\))*")
_ROLES = {"c": "target", "i": "ignore", "m": "meta", "w": "weight"}
_KINDS = {
    **dict.fromkeys(["c", "n", "continuous", "numeric"], "number"),
    **dict.fromkeys(["d", "discrete", "categorical"], "category"),
    **dict.fromkeys(["s", "string", "text"], "text"),
    **dict.fromkeys(["t", "time"], "time"),
}


class Heading(NamedTuple):
    """What a file says of one of its columns.

    Attributes
    ----------
    kind : str or None
        One of `features.features.TYPES`.
    categories : tuple of str
        Those that the header lists, in its order.
    role : str or None
        "target", "weight", "meta" or "ignore"; "index" for the rows' own names, "partition" for
        what a folder's name holds, and "score" for what `predict` added.
    inserted : bool
        Whether a later file of a folder brought it, before a column that earlier files have.
    """

    kind: str | None = None
    categories: tuple[str, ...] = ()
    role: str | None = None
    inserted: bool = False


class Layout(NamedTuple):
    """A table's columns by name, the number of rows above its data, and its header as written."""

    headings: dict[str, Heading]
    start: int
    header: Row
    #: Cells past the last name may be left off a row.
    n_named: int


def layout_of(head: list[Row], known: Collection[str] = ()) -> Layout:
    """Find the table among a file's first rows. One with most of the `known` names is a header."""
    rows = [[tidy(cell) for cell in row] for row in head]
    at = _header_row(rows)
    if titles := [" ".join(row).strip()[:60] for row in rows[:at] if any(row)]:
        warn(f"Skipped the text above the table: {listing(titles)}.")
    names, types, flags = (rows[at : at + 3] + [[], []])[:3]
    header, start = head[at] if len(names) > 1 else [], at + 3
    matches = [*map(_TYPE.fullmatch, types), *map(_FLAGS.fullmatch, flags)]
    # Values of two words above an empty line would pass for lists of categories.
    declares = any(types + flags) and (flags or not all(" " in kind for kind in types))
    if not (declares and all(matches) and len(rows) > at + 3):
        # Double quotes stay on the names where the rows below have single ones.
        parts = [_PREFIX.findall(re.sub('^"(.*)"$', r"\1", name))[0] for name in names]
        if _has_row_names(rows[at], rows[at + 1 :]):
            parts, header = [("", ""), *parts], []
        names, start = [name for _, name in parts], at + 1
        types = [prefix.strip("cimw").lower() for prefix, _ in parts]
        flags = [prefix.strip("CNDST") for prefix, _ in parts]
        is_named = 2 * sum(name in known for name in _headings(names, [], [])) > len(known)
        if not is_named and _is_data(rows[at], rows[at + 1 :]):
            warn("The first row holds data, so the columns are numbered.")
            return Layout(_headings([""] * len(names), [], []), at, [], 0)
    headings = _headings(names, types, flags)
    if names[0] in ("", "Unnamed: 0") and _is_index([row[0] for row in rows[start:] if any(row)]):
        headings[next(iter(headings))] = Heading(role="index")
    return Layout(headings, start, header, extent(names))


def _headings(names: Row, types: Row, flags: Row) -> dict[str, Heading]:
    headings: dict[str, Heading] = {}
    scores = are_scores(names)
    for i, name in enumerate(names):
        kind, flag = ("".join(row[i : i + 1]) for row in (types, flags))
        roles = [_ROLES[word[0]] for word in flag.split() if word[0] in _ROLES and "=" not in word]
        listed = () if kind in ("", *_KINDS) else re.split(r"(?<!\\)\s+", kind)
        heading = Heading(
            "category" if listed else _KINDS.get(kind),
            tuple(dict.fromkeys(word.replace("\\ ", " ") for word in listed)),
            "score" if scores[i] else next(iter(roles), None),
        )
        headings[f"{name} ({i + 1})" if name in headings else name or f"Column {i + 1}"] = heading
    return headings


def are_scores(names: Row) -> list[bool]:
    """Tell the columns that `predict` added from the others, which may also follow them."""
    found, within = [], False
    for name, following in zip(names, [*names[1:], ""], strict=False):
        starts = bool(_PREDICTION.fullmatch(name)) and following.startswith("P(")
        found.append(within := starts or (within and bool(_SCORE.fullmatch(name))))
    return found


def _has_row_names(names: Row, below: list[Row]) -> bool:
    """Know R's way: each row starts with a name of its own, for which the header has no cell."""
    rows = list(filter(any, below))
    longer = len(rows) > 1 and all(len(row) == len(names) + 1 for row in rows)
    return longer and any(row[-1] for row in rows) and len({row[0] for row in rows}) == len(rows)


def _is_index(cells: Row) -> bool:
    """Tell row names from an attribute that has lost its name."""
    fractions = any(is_number(cell) and not cell.isdecimal() for cell in cells)
    counts_up = cells[:3] == ["0", "1", "2"]  # tables that were joined start again
    return all(cells) and not fractions and (counts_up or len(set(cells)) == len(cells))


def dialect_of(lines: list[str], known: Collection[str]) -> dict[str, Any]:
    """Find the quotes, and the separator that splits most rows into the same number of cells."""
    cell, below = r"(?m)(?:^|[,;\t|] ?){0}[^{0}\n]*{0}(?=[,;\t|\r]|$)", "".join(lines[1:])
    single, double = (len(re.findall(cell.format(quote), below)) for quote in "'\"")
    quoting: dict[str, Any] = {"quotechar": "'", "escapechar": "\\"} if single > 9 * double else {}

    def evenness(dialect: dict[str, Any]) -> float:
        rows = list(filter(any, csv.reader(lines, **dialect)))
        # Empty cells at a row's end are missing values in some files, and strays in others.
        lengths = Counter(n for row in rows for n in {len(row), extent(row)} if n > 1)
        share = max(lengths.values(), default=0) / max(len(rows), 1)
        return share * _SEPARATORS[dialect["delimiter"]]

    marks = "\t" if tidy(lines[0]).strip('"') in known else _SEPARATORS
    dialects = ({"delimiter": mark, "skipinitialspace": True} | quoting for mark in marks)
    return max(dialects, key=evenness)


def _header_row(rows: list[Row]) -> int:
    """Find the first row that is as wide as the table, or else more than half as wide."""
    # The first cell always counts, since an index has no name.
    widths = {i: 1 + sum(map(bool, row[1:])) for i, row in enumerate(rows) if any(row)}
    if not widths:
        raise ValueError("The file has no rows of data.")
    width = sorted(widths.values())[-1 - len(widths) // 10]
    at = next(i for i in widths if widths[i] >= width)
    if any(map(is_number, rows[at])) or _recurring(rows[at], rows[at + 1 :]):
        if at and _has_row_names(rows[at - 1], rows[at:]):
            return at - 1
        return next(i for i in widths if widths[i] > width / 2)
    return at


def _is_data(row: Row, below: list[Row]) -> bool:
    """Tell whether a row looks like those below it. Numbers in order may be names: years."""
    numbers, words, cells = sum(map(is_number, row)), _recurring(row, below), sum(map(bool, row))
    values = np.array([NumberFormat(thousands=",").parse_cell(cell) for cell in row])
    steps = np.diff(values[~np.isnan(values)])
    if numbers == cells or (numbers > cells / 2 and not ((steps > 0).all() or (steps < 0).all())):
        return True
    return words > (0 if numbers else 2) and numbers + words > cells / 2


def _recurring(row: Row, below: list[Row]) -> int:
    """Count a row's words that their columns hold again."""
    seen = {pair for other in below if other != row for pair in enumerate(other) if pair[1]}
    return sum(pair in seen and not is_number(pair[1]) for pair in enumerate(row))


def extent(row: Row) -> int:
    return next((i for i in range(len(row), 0, -1) if row[i - 1]), 0)
