"""Colours, fonts for every script, and users' names as they can be drawn."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from threading import RLock
from typing import Any, NamedTuple

import numpy as np
from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, to_hex, to_rgb
from matplotlib.ft2font import FT2Font

from ..effects import Effect

FOR, AGAINST = "#d9534a", "#3a8fd1"
#: The outline of other rows over the training rows.
NEW_ROWS = "#e8590c"
COLORS = ("#7b68dd", "#e39b0c", "#1f9e89", "#e574ae", "#9c7a58", "#8793a1", "#7fae2e", "#27496d")
_SETTINGS_LOCK = RLock()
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


@contextmanager
def using(settings: Any) -> Iterator[None]:
    """Change matplotlib's settings for a while. They are global, so threads take turns."""
    with _SETTINGS_LOCK, rc_context(settings):
        yield


def shortened(text: str, most: int = 30) -> str:
    """Put a name on one line of at most `most` characters. Names often differ at their ends."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    tail = most // 3
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[-tail:]}"


class Theme(NamedTuple):
    """How plots look."""

    background: str = "#ffffff"
    ink: str = "#222222"
    font_size: float = 9

    def tint(self, share: float) -> str:
        """Mix a share of ink into the background."""
        back, ink = np.array(to_rgb(self.background)), np.array(to_rgb(self.ink))
        return to_hex(tuple(back + share * (ink - back)))

    def color(self, place: int) -> str:
        """Return the colour of a series."""
        return COLORS[place % len(COLORS)]

    def colors(self, effects: Sequence[Effect]) -> list[str]:
        """Return a colour for each of the effects that are laid over each other."""
        places = [i if effect.series is None else effect.series for i, effect in enumerate(effects)]
        return list(map(self.color, places))

    @property
    def diverging(self) -> Colormap:
        """Blue against the class and red for it, with no effect near the background."""
        return LinearSegmentedColormap.from_list("effect", [AGAINST, self.tint(0.04), FOR], 255)

    def applied(self) -> AbstractContextManager:
        """Return a context in which new parts of a figure take this theme."""
        settings = {
            # A name may hold dollar signs.
            "text.parse_math": False,
            "text.usetex": False,
            "axes.formatter.use_mathtext": False,
            "font.family": list(font_families()),
            "font.size": self.font_size,
            "text.color": self.ink,
            "axes.labelcolor": self.ink,
            "axes.edgecolor": self.tint(0.4),
            "axes.facecolor": self.background,
            "axes.grid": False,
            "axes.axisbelow": True,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": self.font_size + 1,
            "axes.titleweight": "bold",
            "axes.titlelocation": "left",
            "grid.color": self.tint(0.1),
            "legend.frameon": False,
        }
        return using(settings)

    def dress(self, axes: Axes) -> None:
        """Style the ticks, which matplotlib makes anew outside `applied`."""
        axes.tick_params(color=self.tint(0.4), labelcolor=self.ink, labelsize=self.font_size - 0.5)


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
