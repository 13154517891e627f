"""The picture of an attribute's bins: class rates above, rows below, and cuts through both."""

from collections.abc import Collection

import numpy as np
from matplotlib.ticker import MaxNLocator

from ...features import Datetime
from ...report.effects import rows_text
from ...report.plotting.real_axis import RealAxis
from ..charts.chart import MARGIN, Chart
from ..charts.pen import CENTRE, RIGHT, Pen
from ..charts.style import blend
from .edits import written
from .measures import Binned, Reading

GAP, HANDLE = 18, 5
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


class Drawing(Chart):
    """A chart that is all head, and knows where each bin and cut point lies.

    A categorical attribute has no guide. Set `height` before arranging it.
    """

    def __init__(self, binned: Binned, guide: Guide | None, reading: Reading) -> None:
        self.binned, self.guide, self.reading, self.height = binned, guide, reading, 0
        self.selection: Collection[int] = ()
        self.active_cut: int | None = None
        target, seen = reading.target, np.flatnonzero(binned.rows.any(axis=0))
        #: The classes that are told apart, the chosen one first, and those whose rates are drawn.
        self._series = [target, *(i for i in seen if i != target and len(seen) <= MOST_CLASSES)]
        self._rated = self._series if len(self._series) > 2 else [target]
        totals = binned.rows.sum(axis=1)
        #: The entries with rows; of a very long list the largest, as no more have room.
        self._filled = np.argsort(-totals)[: min(np.count_nonzero(totals), 1000)]
        rates, notes = [binned.rates[:, self._rated]], ["dashed: the rate in all rows"]
        if guide:
            rates.append(guide.slices.rates[:, target])
            notes.append("dots: the rate in narrow bins")
            if guide.axis.is_stretched:
                notes.append("axis not to scale")
        highest = max(map(np.nanmax, rates)) or 1
        self._rate_ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, highest)
        keys = [(reading.classes[i], reading.colors[i]) for i in self._series]
        super().__init__(legend=[*keys, *((note, None) for note in notes)])

    def arrange_columns(self) -> None:
        """Place the two plots, and the entries in them."""
        style, feature, rows = self.style, self.binned.feature, self.binned.rows
        line = style.label_font.height
        height = self.columns_height = self.height - self.heading.height
        self.left = MARGIN + style.axis_font.width("100.0%")
        self.top, self.bottom = line + HANDLE, height - line - 8
        n_entries = feature.size + bool(rows[-1].any())
        self._upright = False
        if self.guide is None and (bar := (self.right - self.left) / n_entries) < UPRIGHT_BELOW:
            labels = self.binned.labels[: min(n_entries, 1000)]
            longest = max(map(style.axis_font.width, labels))
            if longest > bar - 4:
                self._upright = True
                self.bottom = height - 12 - int(min(longest, UPRIGHT_SHARE * height))
        self._middle = self.top + int(RATES * (self.bottom - self.top))

        if self.guide is None:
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
        assert self.guide is not None
        return self.guide.axis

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

    def paint_columns(self, pen: Pen) -> None:
        """Paint the whole picture."""
        plot = pen.strip(self.top, self.bottom - self.top)
        for entry in self.selection:
            if entry < len(self.starts):
                plot.box(self.starts[entry], self.ends[entry], self.style.selection)
        self._paint_rows(pen)
        self._paint_rate_axis(pen)
        if self._upright:
            self._paint_upright_names(pen.strip(self.bottom + 5, pen.height - self.bottom - 7))
        else:
            self._paint_names(pen.strip(self.bottom + 4, self.style.axis_font.height))
        if guide := self.guide:
            self._paint_slices(pen, guide)
            self._paint_cuts(pen)
        self._paint_rates(pen)

    def _y_of(self, rate: float) -> float:
        room = self._middle - self.top - self.style.label_font.height - 4  # for the top label
        return self._middle - room * rate / self._rate_ticks[-1]

    def _paint_rate_axis(self, page: Pen) -> None:
        style, rows = self.style, self.binned.rows
        for tick in self._rate_ticks:
            line = page.strip(self._y_of(tick) - 10, 20)
            line.level(self.left, self.right, style.grid if tick else style.rule)
            line.text(f"{100 * tick:.4g}%", 0, self.left - 6, RIGHT, style.axis_font)
        for name, y in ("Rate", self.top - 16), ("Rows", (self._middle + self.bottom) / 2):
            page.strip(y, 20).text(name, 0, self.left - 6, RIGHT, color=style.faint_ink)
        overall = rows[:, self.reading.target].sum() / rows.sum()
        page.strip(self._y_of(overall), 0).level(self.left, self.right, style.faint_ink, True)

    def _paint_rows(self, page: Pen) -> None:
        style, rows, line = self.style, self.binned.rows, self.style.axis_font.height
        totals = rows.sum(axis=1)
        unit = max(self.bottom - self._middle - line - 10, 1) / totals.max()
        for entry in self._filled:
            start, end = self._inset(entry)
            top = self.bottom - max(totals[entry] * unit, 1)
            page.strip(top, self.bottom - top).box(start, end, style.rule)
            y: float = self.bottom
            for i in self._series:
                y -= (height := rows[entry, i] * unit)
                page.strip(y, height).box(start, end, self.reading.colors[i])
            self._label(page.strip(top - line, line), entry, rows_text(totals[entry]))
        page.strip(self.bottom, 1).level(self.left, self.right, style.rule)

    def _inset(self, entry: int) -> tuple[float, float]:
        start, end = self.starts[entry], self.ends[entry]
        is_range = self.guide and entry < self.binned.feature.n_bins
        inset = min(2, (end - start) / 4) if is_range else (end - start) / 8
        return start + inset, max(end - inset, start + inset + 1)

    def _label(self, pen: Pen, entry: int, text: str) -> None:
        start, end = self.starts[entry], self.ends[entry]
        # Without a gap, the figures of narrow neighbours would read as one number.
        if (width := self.style.axis_font.width(text)) + LABEL_GAP <= end - start:
            behind = self.style.selection if entry in self.selection else self.style.background
            pen.middle(pen.height - 2).box(
                (start + end - width) / 2, (start + end + width) / 2, behind
            )
            pen.text(text, start, end, CENTRE, self.style.axis_font)

    def _paint_names(self, pen: Pen) -> None:
        font, feature = self.style.axis_font, self.binned.feature
        labels, first = self.binned.labels, 0
        if self.guide:
            first, free = feature.n_bins, 0.0
            places, texts = self._axis.ticks(8)
            for place, text in zip(places, texts, strict=True):
                if place % 1 and self.guide.has_whole_ticks:
                    continue
                x, half = float(self._x_of_places(np.array(place))), font.width(text) / 2
                if free <= x - half and x + half <= self.axis_end + MARGIN:
                    pen.strip(-4, 4).upright(x, self.style.rule)
                    pen.text(text, x - half, x + half, CENTRE, font)
                    free = x + half + 8
        for entry in first + np.flatnonzero((self.ends - self.starts)[first:] >= LABELLED):
            pen.text(labels[entry], self.starts[entry] + 2, self.ends[entry] - 2, CENTRE, font)

    def _paint_upright_names(self, pen: Pen) -> None:
        """Name each bar; where they are too close for that, the selected and the largest."""
        font, labels = self.style.axis_font, self.binned.labels
        room, taken = 0.75 * font.height, list[float]()
        for entry in [*(e for e in self.selection if e < len(self.starts)), *self._filled]:
            x = (self.starts[entry] + self.ends[entry]) / 2
            if all(abs(x - other) >= room for other in taken):
                taken.append(x)
                pen.upright_text(labels[entry], x, font)

    def _paint_slices(self, page: Pen, guide: Guide) -> None:
        borders = self._x_of_places(guide.axis.edges(guide.slices.feature))
        rates = guide.slices.rates[: len(borders) - 1, self.reading.target]
        color = blend(self.style.background, self.style.ink, 0.42)
        for x, rate in zip((borders[:-1] + borders[1:]) / 2, rates, strict=True):
            if not np.isnan(rate):
                page.strip(self._y_of(rate), 0).dot(x, color, radius=2)

    def _paint_rates(self, page: Pen) -> None:
        rates, line = self.binned.rates, self.style.axis_font.height
        for i in reversed(self._rated):
            is_target, color = i == self.reading.target, self.reading.colors[i]
            for entry in self._filled:
                (start, end), y = self._inset(entry), self._y_of(rates[entry, i])
                page.line([(start, y), (end, y)], color, width=3.5 if is_target else 1.5)
                if is_target:
                    self._label(page.strip(y - line - 2, line), entry, f"{rates[entry, i]:.1%}")

    def _paint_cuts(self, page: Pen) -> None:
        style, feature = self.style, self.binned.feature
        names = page.strip(self.top - HANDLE - style.axis_font.height - 1, style.axis_font.height)
        taken: list[tuple[float, float]] = []
        # The cut point in hand is named first, so that it always finds room.
        for i in sorted(range(len(self.cuts)), key=lambda i: i != self.active_cut):
            x, active = self.cuts[i], i == self.active_cut
            color = style.highlight if active else style.faint_ink
            page.line([(x, self.top), (x, self.bottom)], color, width=2 if active else 1)
            page.strip(self.top, 0).dot(x, color, hollow=not active, radius=HANDLE)
            width = style.axis_font.width(text := written((feature.cuts or ())[i : i + 1], feature))
            left = min(max(x - width / 2, self.left), self.right - width)
            if all(left > end + 4 or left + width < start - 4 for start, end in taken):
                names.text(text, left, left + width, CENTRE, style.axis_font)
                taken.append((left, left + width))
