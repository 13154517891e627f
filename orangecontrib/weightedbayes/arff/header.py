"""What stands above a file's rows: the declarations, and the comment that describes them.

The comment becomes the entries of `Table.attributes` that the File widget shows.
Orange shows these entries as HTML, and stores them beside a .tab file as one line each. So the
text is escaped, and its line breaks are tags.
"""

import html
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping
from math import isfinite
from typing import NamedTuple

from Orange.data.util import get_unique_names

from .attributes import Attribute, Date, Nominal, Numeric, Text
from .dates import DEFAULT_PATTERN
from .problems import ArffError, Inexact, Losses, shown
from .tokens import BRACES, Line, unquoted

#: The File widget neither wraps nor scrolls its description, and some comments run to pages.
SHOWN_LINES, SHOWN_WIDTH = 6, 80
_BREAK = "<br/>"


class Header(NamedTuple):
    """`comment` holds the comment lines above the first attribute, and `rest` follows `@data`."""

    relation: str
    comment: list[str]
    attributes: list[Attribute]
    rest: Line


def read_header(lines: Iterator[Line], losses: Losses) -> Header:
    """Consume the lines up to `@data`."""
    relation = None
    comment: list[str] = []
    attributes: dict[str, Attribute] = {}
    for line in lines:
        if not line.tokens:
            if not attributes:
                comment.append(line.comment)
            continue
        first = unquoted(line.tokens[0])
        if relation is None:
            if first.lower() != "@relation":
                raise line.error(f"an ARFF file starts with @relation, not with {shown(first)}.")
            if len(line.tokens) != 2:
                raise line.error("@relation takes one name. Put a name with spaces in quotes.")
            relation = unquoted(line.tokens[1])
        elif first.lower() == "@attribute":
            attribute = _attribute(line)
            if attributes.setdefault(attribute.name, attribute) is not attribute:
                raise line.error(f"attribute {shown(attribute.name)} is declared twice.")
        elif first.lower() == "@data" and attributes:
            if nameless := attributes.get(""):
                nameless.name = get_unique_names(list(attributes), "Unnamed")
                losses.note("name", f"The attribute without a name is called '{nameless.name}'.")
            rest = line._replace(tokens=line.tokens[1:])
            return Header(relation, comment, list(attributes.values()), rest)
        else:
            expected = "@attribute or @data" if attributes else "@attribute"
            raise line.error(f"expected {expected}, not {shown(first)}.")
    expected = "@relation" if relation is None else "@data"
    raise ArffError(f"The file ends before its {expected} line.")


def weight_in(tokens: list[str]) -> float | None:
    """Return the weight, if the tokens are one finite number in braces."""
    if len(tokens) != 3 or (tokens[0], tokens[2]) != BRACES:
        return None
    try:
        weight = Numeric("weight").convert(tokens[1])
    except (ValueError, Inexact):
        return None
    return weight if isfinite(weight) else None


def _attribute(line: Line) -> Attribute:
    if len(line.tokens) < 3 or line.tokens[1] in BRACES:
        raise line.error(f"{shown(' '.join(line.tokens))} needs a name and a type.")
    _, name, kind, *rest = line.tokens
    name = unquoted(name)
    try:
        attribute, rest = _typed(name, kind, rest)
    except ValueError as error:
        raise line.error(f"attribute {shown(name)} {error}.") from None
    # Weka ignores whatever else follows the type, such as a range.
    attribute.weight = weight_in(rest[:3])
    return attribute


def _typed(name: str, kind: str, rest: list[str]) -> tuple[Attribute, list[str]]:
    """Return the attribute, and the tokens after its type."""
    if kind == "{":
        if "}" not in rest:
            raise ValueError("needs a } at the end of its values, on the same line")
        end = rest.index("}")
        return Nominal(name, _declared_values(rest[:end])), rest[end + 1 :]
    match unquoted(kind).lower():
        case "numeric" | "real" | "integer":
            return Numeric(name), rest
        case "string":
            return Text(name), rest
        case "date" if not rest or rest[0] == "{":
            return Date(name, DEFAULT_PATTERN), rest
        case "date":
            pattern = unquoted(rest[0])
            try:
                return Date(name, pattern), rest[1:]
            except ValueError as error:
                raise ValueError(f"has the date pattern {shown(pattern)}, but {error}") from None
        case "relational":
            raise ValueError(
                "is relational, and Orange's tables cannot nest. Flatten the file in Weka first"
            )
    raise ValueError(
        f"has the type {shown(unquoted(kind))}, not numeric, string, date or {{values}}. "
        "Put a name with spaces in quotes"
    )


def _declared_values(tokens: list[str]) -> list[str]:
    if "{" in tokens:
        raise ValueError("has a { among its values, which needs quotes")
    values = list(map(unquoted, tokens))
    for value, count in Counter(values).items():
        if count > 1:
            raise ValueError(f"declares the value {shown(value)} twice")
    return values


def described(relation: str, comment: list[str]) -> dict[str, str]:
    """Return "Name" and "Description", and the whole comment as "Comment" if that shows less."""
    lines = [re.sub(r"^%+ ?", "", line).rstrip() for line in comment]
    lines = "\n".join(lines).strip("\n").split("\n")
    worded = [line for line in lines if any(map(str.isalnum, line))][: SHOWN_LINES + 1]
    shown = [
        part
        for line in worded
        for part in textwrap.wrap(line[: 2 * SHOWN_LINES * SHOWN_WIDTH].strip(), SHOWN_WIDTH)
    ]
    if len(shown) > SHOWN_LINES:
        shown[SHOWN_LINES - 1 :] = [shown[SHOWN_LINES - 1] + " ..."]
    name = " ".join(relation.split())
    entries = {
        "Name": [name if len(name) <= SHOWN_WIDTH else name[:SHOWN_WIDTH] + "..."],
        "Description": shown,
        "Comment": lines if shown != lines else [],
    }
    return {
        key: _BREAK.join(html.escape(line, quote=False) for line in entry)
        for key, entry in entries.items()
        if any(entry)
    }


def comment_lines(entries: Mapping[str, object]) -> list[str]:
    """Return the comment lines that describe a table with these `attributes`."""
    markup = str(entries.get("Comment") or entries.get("Description") or "")
    text = html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", re.sub(r"<br */?>", "\n", markup)))
    return [f"% {line}".rstrip() for line in text.splitlines()]
