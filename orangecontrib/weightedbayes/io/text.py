"""From bytes to text, for CSV and ARFF alike."""

import bz2
import codecs
import gzip
import lzma
from functools import partial
from pathlib import Path
from typing import Any

from . import code_pages

COMPRESSIONS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
SAMPLE_BYTES = 2**20


def opened(path: str | Path, mode: str, **options: Any) -> Any:
    """Open a file as `open` does, compressed if its name says so."""
    return COMPRESSIONS.get(Path(path).suffix.lower(), open)(path, mode, **options)


def encoding_of(path: str | Path) -> tuple[str, str | None]:
    """Return a file's encoding, and a warning for the user unless that is Unicode."""
    with opened(path, "rb") as file:
        sample = file.read(SAMPLE_BYTES)
    if sample.startswith(codecs.BOM_UTF8):
        return "utf-8-sig", None
    if b"\0" in sample:  # as in every comma and line break of UTF-16 and UTF-32
        found = next(iter(code_pages.confidences(sample)))
        if found.startswith(("utf-16", "utf-32")):
            return found, None
    if _decodes(sample, "utf-8"):
        return "utf-8", None
    encoding = code_pages.likeliest(sample, partial(_decodes, sample))
    note = f"Read as {encoding}. If names look wrong, save it as UTF-8, or give --encoding."
    return encoding, note


def _decodes(sample: bytes, encoding: str) -> bool:
    try:
        # A full sample may end inside a letter.
        codecs.getincrementaldecoder(encoding)().decode(sample, len(sample) < SAMPLE_BYTES)
    except UnicodeError:
        return False
    return True
