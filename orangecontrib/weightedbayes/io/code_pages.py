"""Tells in which of Windows's code pages a file that is not Unicode was saved.

The detector, chardet, knows prose. A table may hold three words among its numbers, so it is shown
each word once, and chooses only among the code pages in which those are ordinary words.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

WESTERN = "Windows-1252"
#: The detector is slow, and sure long before it has seen this many words.
MOST_WORDS = 500
#: It gives up on less text than this.
LEAST_BYTES = 200
#: By how much a code page's share of ordinary words may fall short of the best share.
TOLERANCE = 0.15
#: In none of the code pages is a blank or this punctuation part of a letter.
_BETWEEN_WORDS = re.compile(rb"[\x00-/:-?]+")


class _CodePage(NamedTuple):
    name: str
    detected_as: tuple[str, ...]
    ordinary_word: bytes


#: In an alphabet of its own: no Latin letters, and capitals only in front.
_CYRILLIC = rb"[\d_\xab]*[\xc0-\xdf\xa8\xaa\xaf\xb2]*[\xe0-\xff\xb8\xba\xbf\xb3\d_\xbb\xb9]*"
_GREEK = rb"[\d_\xab]*[\xc1-\xdb\xb8-\xbf%b]*[\xdc-\xfe\xc0\d_\xbb]*"
#: The two differ in one letter, which the detector overlooks.
_GREEK_NAMES = ("windows-1253", "iso-8859-7")
#: Each standard for East Asia puts its everyday letters in one range of first bytes.
_CODE_PAGES = (
    # Accents stand among plain letters. They cannot tell it from other Latin code pages.
    _CodePage(WESTERN, ("windows-1252", "iso-8859-1"), rb"(?![^ -~]{2,}$|.*[^ -~]{4}).*"),
    _CodePage("CP949", ("cp949", "euc-kr"), rb"([ -~]|[\xa1-\xa3\xb0-\xc8][\xa1-\xfe])+"),
    _CodePage("GB18030", ("gb18030", "gb2312"), rb"([ -~]|[\xa1-\xa3\xb0-\xd7][\xa1-\xfe])+"),
    _CodePage("CP932", ("cp932", "shift_jis"), rb"([ -~]|[\x81-\x83\x87-\x98].)+"),
    _CodePage("Big5-HKSCS", ("big5",), rb"([ -~]|[\xa1-\xc6].)+"),
    _CodePage("Windows-1251", ("windows-1251",), _CYRILLIC),
    _CodePage("Windows-1253", _GREEK_NAMES, _GREEK % rb"\xa2"),
    _CodePage("ISO-8859-7", _GREEK_NAMES, _GREEK % rb"\xb6"),
)


def likeliest(sample: bytes, decodes: Callable[[str], bool]) -> str:
    """Name the code page of a sample, of those for which `decodes` holds."""
    distinct = dict.fromkeys(_BETWEEN_WORDS.split(sample))
    words = [word for word in distinct if not word.isascii()][:MOST_WORDS]
    shares = {page: _ordinary_share(words, page) for page in _CODE_PAGES if decodes(page.name)}
    if not shares:
        return WESTERN
    text = b" ".join(words) + b" "
    confidence = confidences(text * (LEAST_BYTES // len(text) + 1))
    plausible = [page for page in shares if shares[page] >= max(shares.values()) - TOLERANCE]

    def merit(page: _CodePage) -> tuple[float, float]:
        return max(confidence.get(name, 0) for name in page.detected_as), shares[page]

    return max(plausible, key=merit).name


def confidences(text: bytes) -> dict[str, float]:
    """Return the detector's confidence in each encoding that it names, the highest first."""
    import chardet  # takes a while, and most files are UTF-8

    found: dict[str, float] = {}
    for guess in chardet.detect_all(text[: 2**13], ignore_threshold=True):
        found.setdefault((guess["encoding"] or "").lower(), guess["confidence"])
    return found


def _ordinary_share(words: list[bytes], page: _CodePage) -> float:
    return sum(bool(re.fullmatch(page.ordinary_word, word[:100])) for word in words) / len(words)
