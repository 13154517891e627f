"""The fonts and colours of charts, and what Orange's visual settings dialog may change in them."""

import math
from collections.abc import Mapping
from typing import Any

from AnyQt.QtGui import QColor, QFont, QFontMetricsF, QPalette
from Orange.data import DiscreteVariable
from Orange.widgets.utils.colorpalettes import LimitedDiscretePalette
from Orange.widgets.visualize.utils.customizableplot import available_font_families

from ...report.plotting.theme import COLORS

Key = tuple[str, str, str]

# Saved workflows hold these keys, so they are not Orange's labels, which change with its language.
FONT_FAMILY = ("Fonts", "Font family", "Font family")
TITLE = ("Annotations", "Title", "Title")
AXIS_TITLE = ("Annotations", "x-axis title", "Title")
GRIDLINES = ("Figure", "Gridlines", "Show")
REFERENCE_LINE = ("Figure", "Reference line", "Show")
FONT_ROLES = ("Title", "Label", "Axis", "Legend")

BLUE, RED = QColor("#3b9bd9"), QColor("#e8593f")


def dialog_settings() -> dict[str, dict[str, dict[str, tuple[Any, Any]]]]:
    """Return the dialog's boxes, rows and controls; each control has its choices and default."""
    font = QFont()
    controls: dict[Key, tuple[Any, Any]] = {FONT_FAMILY: (available_font_families(), font.family())}
    for role in FONT_ROLES:
        controls["Fonts", role, "Font size"] = range(4, 50), font.pointSize()
        controls["Fonts", role, "Italic"] = None, False
    controls |= dict.fromkeys((TITLE, AXIS_TITLE), ("", ""))
    controls |= dict.fromkeys((GRIDLINES, REFERENCE_LINE), (None, True))
    boxes: dict[str, dict[str, dict[str, tuple[Any, Any]]]] = {}
    for (box, row, name), control in controls.items():
        boxes.setdefault(box, {}).setdefault(row, {})[name] = control
    return boxes


def _orange_colors(count: int) -> list[QColor]:
    return [QColor(*map(int, rgb)) for rgb in LimitedDiscretePalette(max(count, 2)).palette[:count]]


def series_colors(count: int) -> list[QColor]:
    """Return a colour per model. A legend of a few avoids the colours that mean classes."""
    if 1 < count <= len(COLORS):
        return [QColor(name) for name in COLORS[:count]]
    return _orange_colors(count)


def class_colors(target: DiscreteVariable) -> list[QColor]:
    """Return the colours that the classes have throughout the canvas."""
    return [QColor(*map(int, rgb)) for rgb in target.colors]


def _luma(color: QColor) -> float:
    return 0.3 * color.redF() + 0.59 * color.greenF() + 0.11 * color.blueF()


def told_apart(first: QColor, second: QColor) -> list[QColor]:
    """Return the two colours or, if they are alike or hard to see, Orange's blue and red."""
    distance = math.dist(first.getRgb()[:3], second.getRgb()[:3])
    visible = all(0.15 < _luma(color) < 0.85 for color in (first, second))
    return [first, second] if distance > 150 and visible else _orange_colors(2)


def blend(back: QColor, front: QColor, share: float) -> QColor:
    """Mix a share of `front` into `back`. Opaque colours survive every image format."""
    pairs = zip(back.getRgb()[:3], front.getRgb()[:3], strict=True)
    return QColor(*(round(b + share * (f - b)) for b, f in pairs))


def see_through(color: QColor, opacity: float) -> str:
    """Write a colour for CSS. Qt and browsers read eight hex digits in other orders."""
    return f"rgba({color.red()}, {color.green()}, {color.blue()}, {opacity:.0%})"


class Font:
    """A font that can measure and shorten a line of text."""

    def __init__(self, font: QFont) -> None:
        self.qt, self.metrics = font, QFontMetricsF(font)
        self.height = round(self.metrics.height())

    def width(self, text: str) -> int:
        """Return the text's width, rounded up so that it is never cut short."""
        return int(self.metrics.horizontalAdvance(one_line(text))) + 2


def one_line(text: str) -> str:
    """Replace line breaks and tabs, which names may hold."""
    return " ".join(text.replace("\t", " ").splitlines())


class Style:
    """A palette and the user's visual settings, in the terms that charts paint with."""

    def __init__(self, palette: QPalette, settings: Mapping[Key, Any]) -> None:
        self.background = palette.color(QPalette.Active, QPalette.Base)
        self.ink = palette.color(QPalette.Active, QPalette.Text)
        self.faint_ink = blend(self.background, self.ink, 0.62)
        self.rule = blend(self.background, self.ink, 0.35)
        self.grid = blend(self.background, self.ink, 0.1)
        self.band = blend(self.background, self.ink, 0.06)
        self.highlight = palette.color(QPalette.Active, QPalette.Highlight)
        self.selection = blend(self.background, self.highlight, 0.2)
        self._palette_inks = sorted((self.ink, self.background), key=QColor.lightness)

        def font(role: str, bold: bool = False) -> Font:
            made = QFont()
            made.setFamily(settings.get(FONT_FAMILY) or made.family())
            if size := settings.get(("Fonts", role, "Font size")):
                made.setPointSize(size)
            made.setItalic(settings.get(("Fonts", role, "Italic"), False))
            made.setBold(bold)
            return Font(made)

        self.title_font, self.strong_font = font("Title", bold=True), font("Label", bold=True)
        self.label_font, self.axis_font = font("Label"), font("Axis")
        self.legend_font = font("Legend")
        self.title: str = settings.get(TITLE, "")
        self.axis_title: str = settings.get(AXIS_TITLE, "")
        self.gridlines: bool = settings.get(GRIDLINES, True)
        self.reference_line: bool = settings.get(REFERENCE_LINE, True)

    def ink_on(self, fill: QColor) -> QColor:
        """Return the palette's dark or light colour, whichever can be read on `fill`."""
        return self._palette_inks[_luma(fill) < 0.45]
