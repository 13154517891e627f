"""Installed fonts for the scripts that matplotlib's own font lacks."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

OWN_FONT = "DejaVu Sans"
#: Letters of Korean, Japanese, traditional and simplified Chinese, and Thai.
SAMPLES = ("한글똠", "あカ働", "漢說", "汉说", "กข")
#: The systems' usual fonts without serifs. Any other that has the letters comes after these.
PREFERRED = (
    "Malgun Gothic",
    "Apple SD Gothic Neo",
    "Noto Sans CJK",
    "Noto Sans KR",
    "NanumGothic",
    "Yu Gothic",
    "Hiragino Sans",
    "Microsoft YaHei",
    "PingFang",
    "Arial Unicode MS",
)


def _rank(font: font_manager.FontEntry) -> tuple:
    places = (i for i, name in enumerate(PREFERRED) if font.name.startswith(name))
    plain = "Sans" in font.name or "Gothic" in font.name
    return next(places, len(PREFERRED)), not plain, font.name, font.fname


def _fonts() -> Iterator[font_manager.FontEntry]:
    """Yield matplotlib's fonts, and then any that were installed after it made its list."""
    manager = font_manager.fontManager
    listed = list(manager.ttflist)
    yield from sorted(listed, key=_rank)
    for path in sorted(set(font_manager.findSystemFonts()) - {font.fname for font in listed}):
        with suppress(OSError, RuntimeError, ValueError):  # a bitmap font, or a damaged one
            manager.addfont(path)
    yield from sorted(manager.ttflist[len(listed) :], key=_rank)


def _written_by(font: font_manager.FontEntry, samples: Iterable[str]) -> set[str]:
    # A font of last resort has a box for every letter.
    if "lastresort" in font.name.replace(" ", "").lower():
        return set()
    try:
        face = FT2Font(font.fname)
    except (OSError, RuntimeError):  # removed since it was listed
        return set()
    return {text for text in samples if all(face.get_char_index(ord(c)) for c in text)}


@cache
def font_families() -> tuple[str, ...]:
    """Return matplotlib's font, and for each script that it lacks one that has the letters."""
    families, wanted = [OWN_FONT], set(SAMPLES)
    for font in _fonts():
        if written := _written_by(font, wanted):
            families.append(font.name)
            wanted -= written
        if not wanted:
            break
    _excuse_weights(families[1:])
    return (*families, "sans-serif")


def _excuse_weights(families: list[str]) -> None:
    """Keep matplotlib from complaining, at every plot, that a stand-in's bold is not quite bold."""

    def is_news(record: logging.LogRecord) -> bool:
        text = record.getMessage()
        return not ("font weight" in text and any(name in text for name in families))

    logging.getLogger(font_manager.__name__).addFilter(is_news)
