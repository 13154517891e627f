"""The picture of an attribute's bins: class rates above, rows below, and cuts through both."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from AnyQt.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from AnyQt.QtGui import QColor, QPainter, QPen
from AnyQt.QtWidgets import QGraphicsItem
from matplotlib.ticker import MaxNLocator

from ...features import Datetime
from ...report.effects import rows_text
from ...report.plotting.real_axis import RealAxis
from ..charts.pen import CENTRE, RIGHT, Pen
from ..charts.style import Style, blend
from .edits import written
from .measures import Binned

MARGIN, GAP, HANDLE = 12, 18, 5
#: The share of the height that the rates take.
RATES = 0.62
#: With more classes, only the chosen one is told from the rest.
MOST_CLASSES = 8
#: In pixels: the width of a code's place beside the axis, and the least that is worth a label.
ASIDE, LABELLED = 64, 24
#: The least pixels between the figures over two bins.
LABEL_GAP = 6
#: Names stand upright under bars narrower than this, in at most this share of the height.
UPRIGHT_BELOW, UPRIGHT_SHARE = 70, 0.3


class Guide:
    """A number's thin slices, and the axis that they decide, which no moved cut point shifts."""

    def __init__(self, slices: Binned, is_whole: bool) -> None:
        self.slices = slices
        self.has_whole_ticks = is_whole and not isinstance(slices.feature, Datetime)
        self.axis = RealAxis([slices.feature], slices.rows[: slices.feature.n_bins].sum(axis=1))


class Subject(NamedTuple):
    """What is drawn. A categorical attribute has no guide."""

    binned: Binned
    guide: Guide | None
    classes: Sequence[str]
    colors: Sequence[QColor]
    target: int


class Drawing(QGraphicsItem):
    """A subject laid out at one size. It knows where each bin and cut point lies."""

    def __init__(self, subject: Subject, style: Style, size: QSize) -> None:
        super().__init__()
        self.subject, self._style, self._size = subject, style, size
        self.selection: Collection[int] = ()
        self.active_cut: int | None = None
        feature, rows = subject.binned.feature, subject.binned.rows
        line = style.label_font.height
        self.left, self.right = MARGIN + style.axis_font.width("100.0%"), size.width() - MARGIN
        self.top, self.bottom = 2 * line + 16, size.height() - line - 8
        n_entries = feature.size + bool(rows[-1].any())
        self._upright = False
        if subject.guide is None and (bar := (self.right - self.left) / n_entries) < UPRIGHT_BELOW:
            labels = subject.binned.labels[: min(n_entries, 1000)]
            longest = max(map(style.axis_font.width, labels))
            if longest > bar - 4:
                self._upright = True
                self.bottom = size.height() - 12 - int(min(longest, UPRIGHT_SHARE * size.height()))
        self._middle = self.top + int(RATES * (self.bottom - self.top))

        if subject.guide is None:
            borders = np.linspace(self.left, self.right, n_entries + 1)
            self.starts, self.ends, self.cuts = borders[:-1], borders[1:], np.zeros(0)
            return
        n_aside = n_entries - feature.n_bins
        aside = min(ASIDE * n_aside, (self.right - self.left) / 2)
        self.axis_end = self.right - aside - GAP * bool(n_aside)
        self.cuts = self.x_of(np.array(feature.cuts))
        borders = np.linspace(self.right - aside, self.right, n_aside + 1)
        self.starts = np.r_[self.left, self.cuts, borders[:-1]]
        self.ends = np.r_[self.cuts, self.axis_end, borders[1:]]

    @property
    def _axis(self) -> RealAxis:
        assert self.subject.guide is not None
        return self.subject.guide.axis

    def x_of(self, values: np.ndarray) -> np.ndarray:
        """Return where values lie; those beyond the rows lie at the ends."""
        return self._x_of_places(self._axis.placed(values))

    def _x_of_places(self, places: np.ndarray) -> np.ndarray:
        shares = self._axis.share(np.clip(places, self._axis.low, self._axis.high))
        return self.left + shares * (self.axis_end - self.left)

    def value_at(self, x: float) -> float:
        """Undo `x_of`."""
        share = np.clip((x - self.left) / (self.axis_end - self.left), 0, 1)
        return float(self._axis.values_at(self._axis.at(share)))

    def entry_at(self, x: float) -> int | None:
        """Return the bin, code or category at a position."""
        found = np.flatnonzero((self.starts <= x) & (x < self.ends))
        return int(found[0]) if len(found) else None

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self._size.width(), self._size.height())

    def paint(self, painter: QPainter, *_: object) -> None:
        style = self._style
        painter.fillRect(self.boundingRect(), style.background)
        page = Pen(painter, style, 0, self._size.height())
        plot = page.strip(self.top, self.bottom - self.top)
        for entry in self.selection:
            if entry < len(self.starts):
                plot.box(self.starts[entry], self.ends[entry], style.selection)
        self._paint_legend(page.strip(4, style.label_font.height))
        self._paint_rows(page)
        self._paint_rate_axis(page)
        if self._upright:
            self._paint_upright_names(painter)
        else:
            self._paint_names(page.strip(self.bottom + 4, style.axis_font.height))
        painter.setRenderHint(QPainter.Antialiasing)
        self._paint_slices(painter)
        self._paint_cuts(painter, page)
        self._paint_rates(painter, page)

    @cached_property
    def _series(self) -> list[int]:
        """The classes that are told apart, the chosen one first."""
        target, seen = self.subject.target, np.flatnonzero(self.subject.binned.rows.any(axis=0))
        return [target, *(i for i in seen if i != target and len(seen) <= MOST_CLASSES)]

    @cached_property
    def _rated(self) -> list[int]:
        return self._series if len(self._series) > 2 else self._series[:1]

    @cached_property
    def _filled(self) -> np.ndarray:
        """The entries with rows; of a very long list the largest, as no more have room."""
        totals = self.subject.binned.rows[: len(self.starts)].sum(axis=1)
        return np.argsort(-totals)[: min(np.count_nonzero(totals), 1000)]

    @cached_property
    def _rate_ticks(self) -> Sequence[float]:
        rates = [self.subject.binned.rates[:, self._rated]]
        if self.subject.guide:
            rates.append(self.subject.guide.slices.rates[:, self.subject.target])
        highest = max(map(np.nanmax, rates)) or 1
        return MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, highest)

    def _y_of(self, rate: float) -> float:
        room = self._middle - self.top - self._style.label_font.height - 4  # for the top label
        return self._middle - room * rate / self._rate_ticks[-1]

    def _paint_legend(self, pen: Pen) -> None:
        subject, style, x = self.subject, self._style, self.left
        for i in self._series:
            width = min(style.label_font.width(subject.classes[i]), 110)
            pen.middle(10).box(x, x + 10, subject.colors[i])
            pen.text(subject.classes[i], x + 14, x + 14 + width)
            x += width + 28
        notes = ["dashed: the rate in all rows"]
        if subject.guide:
            notes.append("dots: the rate in narrow bins")
            if self._axis.is_stretched:
                notes.append("axis not to scale")
        if style.axis_font.width(note := "; ".join(notes)) < self.right - x:
            pen.text(note, x, self.right, RIGHT, style.axis_font, style.faint_ink)

    def _paint_rate_axis(self, page: Pen) -> None:
        style, rows = self._style, self.subject.binned.rows
        for tick in self._rate_ticks:
            line = page.strip(self._y_of(tick) - 10, 20)
            line.level(self.left, self.right, style.grid if tick else style.rule)
            line.text(f"{100 * tick:.4g}%", 0, self.left - 6, RIGHT, style.axis_font)
        for name, y in ("Rate", self.top - 16), ("Rows", (self._middle + self.bottom) / 2):
            page.strip(y, 20).text(name, 0, self.left - 6, RIGHT, color=style.faint_ink)
        overall = page.strip(self._y_of(rows[:, self.subject.target].sum() / rows.sum()) - 1, 2)
        for x in range(int(self.left), int(self.right) - 5, 9):
            overall.level(x, x + 5, style.faint_ink)

    def _paint_rows(self, page: Pen) -> None:
        style, rows, line = self._style, self.subject.binned.rows, self._style.axis_font.height
        totals = rows.sum(axis=1)
        unit = max(self.bottom - self._middle - line - 10, 1) / totals.max()
        for entry in self._filled:
            start, end = self._inset(entry)
            top = self.bottom - max(totals[entry] * unit, 1)
            page.strip(top, self.bottom - top).box(start, end, style.rule)
            y: float = self.bottom
            for i in self._series:
                y -= (height := rows[entry, i] * unit)
                page.strip(y, height).box(start, end, self.subject.colors[i])
            self._label(page.strip(top - line, line), entry, rows_text(totals[entry]))
        page.strip(self.bottom, 1).level(self.left, self.right, style.rule)

    def _inset(self, entry: int) -> tuple[float, float]:
        start, end = self.starts[entry], self.ends[entry]
        is_range = self.subject.guide and entry < self.subject.binned.feature.n_bins
        inset = min(2, (end - start) / 4) if is_range else (end - start) / 8
        return start + inset, max(end - inset, start + inset + 1)

    def _label(self, pen: Pen, entry: int, text: str) -> None:
        start, end = self.starts[entry], self.ends[entry]
        # Without a gap, the figures of narrow neighbours would read as one number.
        if (width := self._style.axis_font.width(text)) + LABEL_GAP <= end - start:
            behind = self._style.selection if entry in self.selection else self._style.background
            pen.middle(pen.height - 2).box(
                (start + end - width) / 2, (start + end + width) / 2, behind
            )
            pen.text(text, start, end, CENTRE, self._style.axis_font)

    def _paint_names(self, pen: Pen) -> None:
        font, feature = self._style.axis_font, self.subject.binned.feature
        labels, first = self.subject.binned.labels, 0
        if self.subject.guide:
            first, free = feature.n_bins, 0.0
            places, texts = self._axis.ticks(8)
            for place, text in zip(places, texts, strict=True):
                if place % 1 and self.subject.guide.has_whole_ticks:
                    continue
                x, half = float(self._x_of_places(np.array(place))), font.width(text) / 2
                if free <= x - half and x + half <= self.axis_end + MARGIN:
                    pen.strip(-4, 4).upright(x, self._style.rule)
                    pen.text(text, x - half, x + half, CENTRE, font)
                    free = x + half + 8
        for entry in first + np.flatnonzero((self.ends - self.starts)[first:] >= LABELLED):
            pen.text(labels[entry], self.starts[entry] + 2, self.ends[entry] - 2, CENTRE, font)

    def _paint_upright_names(self, painter: QPainter) -> None:
        """Name each bar; where they are too close for that, the selected and the largest."""
        font, labels = self._style.axis_font, self.subject.binned.labels
        room, taken = 0.75 * font.height, list[float]()
        painter.save()
        painter.rotate(-90)
        for entry in [*(e for e in self.selection if e < len(self.starts)), *self._filled]:
            x = (self.starts[entry] + self.ends[entry]) / 2
            if all(abs(x - other) >= room for other in taken):
                taken.append(x)
                pen = Pen(painter, self._style, x - font.height / 2, font.height)
                pen.text(labels[entry], 4 - self._size.height(), -self.bottom - 5, RIGHT, font)
        painter.restore()

    def _paint_slices(self, painter: QPainter) -> None:
        if (guide := self.subject.guide) is None:
            return
        borders = self._x_of_places(guide.axis.edges(guide.slices.feature))
        rates = guide.slices.rates[: len(borders) - 1, self.subject.target]
        painter.setPen(Qt.NoPen)
        painter.setBrush(blend(self._style.background, self._style.ink, 0.42))
        for x, rate in zip((borders[:-1] + borders[1:]) / 2, rates, strict=True):
            if not np.isnan(rate):
                painter.drawEllipse(QPointF(x, self._y_of(rate)), 2.5, 2.5)

    def _paint_rates(self, painter: QPainter, page: Pen) -> None:
        rates, line = self.subject.binned.rates, self._style.axis_font.height
        for i in reversed(self._rated):
            is_target = i == self.subject.target
            pen = QPen(self.subject.colors[i], 3.5 if is_target else 1.5, Qt.SolidLine, Qt.FlatCap)
            for entry in self._filled:
                (start, end), y = self._inset(entry), self._y_of(rates[entry, i])
                painter.setPen(pen)
                painter.drawLine(QLineF(start, y, end, y))
                if is_target:
                    self._label(page.strip(y - line - 2, line), entry, f"{rates[entry, i]:.1%}")

    def _paint_cuts(self, painter: QPainter, page: Pen) -> None:
        style, feature = self._style, self.subject.binned.feature
        names = page.strip(self.top - HANDLE - style.axis_font.height - 1, style.axis_font.height)
        taken: list[tuple[float, float]] = []
        # The cut point in hand is named first, so that it always finds room.
        for i in sorted(range(len(self.cuts)), key=lambda i: i != self.active_cut):
            x, active = self.cuts[i], i == self.active_cut
            painter.setPen(QPen(style.ink if active else style.faint_ink, 2 if active else 1))
            painter.drawLine(QLineF(x, self.top, x, self.bottom))
            painter.setBrush(style.highlight if active else style.background)
            painter.drawEllipse(QPointF(x, self.top), HANDLE, HANDLE)
            width = style.axis_font.width(text := written((feature.cuts or ())[i : i + 1], feature))
            left = min(max(x - width / 2, self.left), self.right - width)
            if all(left > end + 4 or left + width < start - 4 for start, end in taken):
                names.text(text, left, left + width, CENTRE, style.axis_font)
                taken.append((left, left + width))
