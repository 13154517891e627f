"""How the files that we write are told from other files: each format has a place for its maker."""

import re
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

MAKER = "Orange3-WeightedBayes"
#: For matplotlib's `savefig`, in any format.
PLOT_METADATA = {"Creator": MAKER}

#: The patterns by extension. A file that only quotes one of ours has the mark in another place.
_MARKS = {
    ".json": r'\A\s*\{\s*"format"\s*:\s*"weightedbayes-scorecard"',
    ".sql": rf"\A(/\*|--)[^\n]*{MAKER}",
    ".html": rf'<meta name="generator" content="{MAKER}">',
    # Last saved by us, as it was made: a workbook that somebody has saved since is theirs.
    ".xlsx": rf"lastModifiedBy>{MAKER}<.*:created [^>]*(>[^<]+<).*:modified [^>]*\1",
    ".png": rf"tEXtCreator\0{MAKER}",
    ".svg": rf"<dc:title>{MAKER}</dc:title>",
    ".pdf": rf"/Creator \({MAKER}\)",
}
_SQL_TEXTS = re.compile(r"""(?s)/\*.*?\*/|--[^\n]*|'[^']*'|"[^"]*"|`[^`]*`""")
#: Nothing that we write is larger.
_MOST_BYTES = 2**28


def is_ours(path: Path) -> bool:
    """Tell whether a file is a model, an export or a plot that we wrote.

    Raises an OSError if it cannot be read, as while Excel has it open.
    """
    extension = path.suffix.lower()
    if extension not in _MARKS or path.stat().st_size > _MOST_BYTES:
        return False
    content = path.read_bytes()
    if extension == ".xlsx":
        with suppress(BadZipFile, KeyError), ZipFile(path) as archive:
            content = archive.read("docProps/core.xml")
    text = content.decode("latin-1")
    if extension == ".sql" and re.search(r";\s*\n\s*\S", _SQL_TEXTS.sub("", text)):
        return False  # A script that goes on after our query is its author's.
    return bool(re.search(_MARKS[extension], text))
