"""Selecting cells by clicking and dragging, and storing them so that they keep their meaning."""

import math
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from AnyQt.QtCore import pyqtSignal
from AnyQt.QtGui import QPalette
from matplotlib.backend_bases import MouseButton
from matplotlib.backend_bases import MouseEvent as Mouse
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from ...features import Datetime, Feature
from ...model.terms import Term
from ...report.effects import Cell, entry_labels
from ...report.plotting import Panel
from ...scorecard import Scorecard
from .view import EffectView

#: For each attribute of a cell, the index and the label of its value or bin.
Stored: TypeAlias = dict[str, tuple[int, str]]
#: A pointer that moved fewer pixels has clicked.
CLICK = 4
ADDING_KEYS = {"ctrl", "cmd", "shift"}


def stored(card: Scorecard, term: Term, cells: Iterable[Cell]) -> list[Stored]:
    """Put a term's cells in the form that is stored."""
    labels = {name: entry_labels(card.feature(name)) for name in term.features}
    return [{n: (i, labels[n][i]) for n, i in zip(labels, cell, strict=True)} for cell in cells]


def restored(card: Scorecard, term: Term, selection: Iterable[Stored]) -> list[Cell]:
    """Return the cells that the term still has, under the same labels."""
    entries = {name: set(enumerate(entry_labels(card.feature(name)))) for name in term.features}
    return [
        tuple(cell[name][0] for name in entries)
        for cell in selection
        if all(cell.get(name) in own for name, own in entries.items())
    ]


def with_rounded_cuts(card: Scorecard, selection: Iterable[Stored]) -> list[Stored]:
    """Rename the bins that release 0.2.0 stored, whose cut points were not yet rounded."""
    return [
        {
            name: _renamed(card.feature(name), *entry) if name in card.positions else entry
            for name, entry in cell.items()
        }
        for cell in selection
    ]


def _renamed(feature: Feature, index: int, label: str) -> tuple[int, str]:
    """Return the bin whose ends are nearly those in a label; without one, the entry as it was."""
    if isinstance(feature, Datetime) or not feature.cuts or not feature.span:
        return index, label
    written = f"{label[2:]} - inf" if label.startswith("≥") else label.replace("< ", "-inf - ")
    try:
        low, high = map(float, written.split(" - "))
    except ValueError:  # missing values, or the only bin
        return index, label
    ends = np.array([-math.inf, *feature.cuts, math.inf])
    for i, bounds in enumerate(pairwise(ends)):
        width = np.ptp(np.clip(bounds, *feature.span))
        if np.allclose(bounds, (low, high), rtol=0, atol=width / 4):
            return i, feature.labels[i]
    return index, label


class SelectingView(EffectView):
    """Tells what the user points at, and marks the cells that it is given."""

    #: The cells that were clicked or dragged over, and whether they add to the selection.
    picked = pyqtSignal(list, bool)
    #: The index of a small plot that was clicked.
    opened = pyqtSignal(int)

    def __init__(self) -> None:
        self._cells: Collection[Cell] = ()
        self._marks: PolyCollection | None = None
        self._start: Mouse | None = None
        super().__init__()
        self.mpl_connect("button_press_event", self._press)
        self.mpl_connect("motion_notify_event", self._drag)
        self.mpl_connect("button_release_event", self._release)

    def mark(self, cells: Collection[Cell]) -> None:
        """Highlight these cells of the first plot."""
        if cells:
            self._panels += self._unmade  # with the old marks, which then go
        self._cells = cells
        if self._marks is not None and self._marks.axes is not None:
            self._marks.remove()
        self._marks = self._add_marks(self.panels[0]) if cells else None
        self.draw_idle()

    def _fill(self, figure: Figure) -> Iterator[Panel]:
        for i, panel in enumerate(super()._fill(figure)):
            if i == 0 and self._cells:
                marks = self._add_marks(panel)
                if figure is self.figure:
                    self._marks = marks
            yield panel

    def _add_marks(self, panel: Panel) -> PolyCollection:
        boxes = filter(None, map(panel.box, self._cells))
        corners = [[(a, c), (b, c), (b, d), (a, d)] for a, b, c, d in boxes]
        marks = PolyCollection(corners, zorder=0.6, linewidths=0, alpha=0.15)
        marks.set_facecolor(self.palette().color(QPalette.Active, QPalette.Highlight).name())
        if panel.is_map:  # a tint would pass for an effect
            marks.set(facecolor="none", edgecolor=self.theme.ink, linewidth=1.2, alpha=1, zorder=4)
        panel.axes.add_collection(marks, autolim=False)
        return marks

    def _press(self, event: Mouse) -> None:
        self._start = event if event.button == MouseButton.LEFT and self.panels else None

    def _drag(self, event: Mouse) -> None:
        if self._start is not None and not self._overview:
            x, y = self._start.x, self._start.y
            self.drawRectangle([x, self.figure.bbox.height - y, event.x - x, y - event.y])

    def _release(self, event: Mouse) -> None:
        start, self._start = self._start, None
        self.drawRectangle(None)
        if start is None or not self.panels:
            return
        panel = self.panel_at(start)
        if self._overview:
            if panel is not None:
                self.opened.emit([other.axes for other in self.panels].index(panel.axes))
            return
        clicked = math.dist((start.x, start.y), (event.x, event.y)) < CLICK
        end, lead = start if clicked else event, self.panels[0]
        to_data = lead.axes.transData.inverted().transform
        (left, bottom), (right, top) = to_data([(start.x, start.y), (end.x, end.y)])
        cells = [] if clicked and panel is not lead else lead.cells((left, right, bottom, top))
        self.picked.emit(cells, bool(ADDING_KEYS & set(event.modifiers)))
