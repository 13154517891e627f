"""A file's header comment, as the entries of `Table.attributes` that the File widget shows.

Orange shows these entries as HTML, and stores them beside a .tab file as one line each. So the
text is escaped, and its line breaks are tags.
"""

import html
import re
import textwrap
from collections.abc import Mapping

#: The File widget neither wraps nor scrolls its description, and some comments run to pages.
SHOWN_LINES, SHOWN_WIDTH = 6, 80
_BREAK = "<br/>"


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
