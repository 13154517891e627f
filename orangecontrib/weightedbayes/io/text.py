"""From bytes to text, for CSV and ARFF alike."""

import bz2
import codecs
import gzip
import lzma
from pathlib import Path
from typing import Any

COMPRESSIONS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
#: How much must be valid UTF-8; and how much the detector sees, which is slow.
SAMPLE_BYTES, DETECTED_BYTES = 2**20, 2**15


def opened(path: str | Path, mode: str, **options: Any) -> Any:
    """Open a file as `open` does, compressed if its name says so."""
    return COMPRESSIONS.get(Path(path).suffix.lower(), open)(path, mode, **options)


def encoding_of(path: str | Path) -> tuple[str, str | None]:
    """Return a file's encoding, and a warning for the user unless that is Unicode."""
    with opened(path, "rb") as file:
        sample = file.read(SAMPLE_BYTES)
    try:
        # A full sample may end inside a letter.
        codecs.utf_8_decode(sample, "strict", len(sample) < SAMPLE_BYTES)
        if b"\0" not in sample[:2]:  # as in UTF-16
            return "utf-8-sig", None
    except UnicodeDecodeError as error:
        sample = sample[error.start - error.start % 256 :]  # The ASCII before it tells nothing.
    import chardet  # takes a while, and most files are UTF-8

    encoding = chardet.detect(sample[:DETECTED_BYTES])["encoding"] or "Windows-1252"
    if encoding.lower().startswith("utf"):
        return encoding, None
    note = f"Read as {encoding}. If names look wrong, save it as UTF-8, or give --encoding."
    return encoding, note
