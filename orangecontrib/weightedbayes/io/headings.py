"""What a header says of its columns: their names, and the types and roles that it declares."""

import re
from typing import NamedTuple

Row = list[str]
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
        One of `features.TYPES`.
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


def are_declarations(types: Row, flags: Row) -> bool:
    """Tell whether the two rows below the names are those of Orange's three-row header."""
    # Values of two words above an empty line would pass for lists of categories.
    declares = any(flags) or any(kind in _KINDS for kind in types)
    return declares and all(map(_TYPE.fullmatch, types)) and all(map(_FLAGS.fullmatch, flags))


def prefixed(names: Row) -> dict[str, Heading]:
    """Read a header of one row."""
    # Double quotes stay on the names where the rows below have single ones.
    parts = [_PREFIX.findall(re.sub('^"(.*)"$', r"\1", name))[0] for name in names]
    types = [prefix.strip("cimw").lower() for prefix, _ in parts]
    return declared([name for _, name in parts], types, [p.strip("CNDST") for p, _ in parts])


def declared(names: Row, types: Row, flags: Row) -> dict[str, Heading]:
    """Read a header of three rows. Columns with no name, or one that is taken, are numbered."""
    headings: dict[str, Heading] = {}
    columns = zip(names, types, flags, are_scores(names), strict=True)
    for number, (name, kind, flag, is_score) in enumerate(columns, 1):
        roles = [_ROLES[word[0]] for word in flag.split() if word[0] in _ROLES and "=" not in word]
        listed = () if kind in ("", *_KINDS) else re.split(r"(?<!\\)\s+", kind)
        heading = Heading(
            "category" if listed else _KINDS.get(kind),
            tuple(dict.fromkeys(word.replace("\\ ", " ") for word in listed)),
            "score" if is_score else next(iter(roles), None),
        )
        headings[f"{name} ({number})" if name in headings else name or f"Column {number}"] = heading
    return headings


def are_scores(names: Row) -> list[bool]:
    """Tell the columns that `predict` added from the others, which may also follow them."""
    found, within = [], False
    for name, following in zip(names, [*names[1:], ""], strict=False):
        starts = bool(_PREDICTION.fullmatch(name)) and following.startswith("P(")
        found.append(within := starts or (within and bool(_SCORE.fullmatch(name))))
    return found
