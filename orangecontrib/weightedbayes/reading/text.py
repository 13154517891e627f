"""From bytes to text, for CSV and ARFF alike."""

import bz2
import gzip
import lzma
from pathlib import Path
from typing import Any

import chardet

COMPRESSIONS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
#: One for each script. A few accents cannot tell Western European from other Latin code pages.
_ENCODINGS = (*_UNICODE, "cp1252", "cp1251", "cp1253", "cp949", "cp932", "gb18030", "big5hkscs")


def opened(path: str | Path, mode: str, **options: Any) -> Any:
    """Open a file as `open` does, compressed if its name says so."""
    return COMPRESSIONS.get(Path(path).suffix.lower(), open)(path, mode, **options)


def encoding_of(path: str | Path) -> tuple[str, str | None]:
    """Return a file's encoding, and a warning for the user unless that is Unicode."""
    with opened(path, "rb") as file:
        sample = file.read(2**20)
    found = chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS)
    if (encoding := found["encoding"] or "utf-8").lower().startswith("utf"):
        return encoding, None
    note = f"Read as {encoding}. If names look wrong, save it as UTF-8, or give --encoding."
    return ("utf-8", None) if sample.isascii() else (encoding, note)
