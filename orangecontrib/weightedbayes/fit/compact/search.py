"""Gives each further line to the attribute that gains most by it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ...common.blocks import Progress
from ..counts import summed
from .rows import Rows, Rule
from .scores import probabilities
from .segments import Axis, Block, Segments

#: Far from the present scores the deviance is no parabola, so no score moves by more at once.
LONGEST_STEP = 4.0
#: A line goes again if later ones leave it half of what the last gained, and at most this deviance.
REDUNDANT = 8.0


class Draft(NamedTuple):
    """Lines without points, and the numbers that only rise or fall, as `Constraints` has them."""

    rules: list[Rule]
    steady: dict[int, tuple[int, int]]


class Search:
    """Blocks of lines with their scores, fitted to the rows' targets one attribute at a time.

    Parameters
    ----------
    rows : Rows
    axes : mapping
        The attributes that may get lines.
    held : mapping
        The blocks that stay as they are.
    """

    def __init__(self, rows: Rows, axes: Mapping[int, Axis], held: Mapping[int, Block]) -> None:
        self.rows, self.axes, self.held = rows, axes, held
        self.blocks: dict[int, Block] = dict(held)
        #: What each line of the last step gained.
        self.price = 0.0
        self._ways: dict[int, int] = {}
        self._undone: set[tuple[int, int]] = set()
        n_scored = rows.targets.shape[1]
        self.tables = {a: np.zeros((axis.size, n_scored)) for a, axis in axes.items()}
        self._counts = {a: np.bincount(rows.entries[a], rows.weights, axes[a].size) for a in axes}
        rates = (rows.weights @ rows.targets + 0.5) / (rows.weights.sum() + 1)
        self.base = np.log(rates / (1 - rates) if n_scored == 1 else rates)
        self._scores = np.zeros(rows.targets.shape)
        self._linearise()
        for _ in range(3):
            self._revise(0)

    @property
    def n_lines(self) -> int:
        """The number of lines in all blocks."""
        return sum(map(len, self.blocks.values()))

    def draft(self) -> Draft:
        """Return the lines as they are now, with the attribute that tells most first."""
        sizes = {a: self._counts[a] @ np.abs(self.tables[a]).sum(axis=1) for a in self.blocks}
        order = sorted(self.blocks, key=lambda attribute: -round(sizes[attribute], 6))
        steady = {a: (way, len(self.axes[a].shared)) for a, way in self._ways.items() if way}
        return Draft([((a, line),) for a in order for line in self.blocks[a]], steady)

    def grow(
        self, max_lines: int, least_gains: tuple[float, float], progress: Progress
    ) -> Iterator[int]:
        """Add lines while they gain enough, and yield their number after each step.

        `least_gains` are the deviance that the first lines must gain, and that later ones must.
        """
        for _ in range(3 * max_lines):  # lines may go again, but not for ever
            progress(min(self.n_lines / max_lines, 1))
            room, least, best = max_lines - self.n_lines, least_gains[self.n_lines > 0], None
            for attribute in self.axes:
                if attribute in self.held or room <= 0:
                    continue
                segments, now = self._segments(attribute), len(self.blocks.get(attribute, ()))
                more = segments.gains[now + 1 : now + 1 + room] - max(segments.gains[now], 0)
                per_line = more / np.arange(1, len(more) + 1)
                if per_line.max(initial=0) > (best[0] + 1e-6 if best else least):
                    best = per_line.max(), attribute, segments, now + 1 + int(per_line.argmax())
            if best is None:
                return
            self.price, attribute, segments, n_lines = best
            self._set(attribute, segments, segments.block(n_lines))
            self._revise(min(self.price / 2, REDUNDANT))
            yield self.n_lines

    def _revise(self, price: float) -> None:
        """Cut and score each block again, given the others. It may lose lines, but gains none."""
        for attribute, block in list(self.blocks.items()):
            segments = self._segments(attribute)
            if attribute not in self.held:
                gains, step = segments.gains[: len(block) + 1], (attribute, len(block))
                # A line that has come back stays: the parabola underrates extreme scores.
                charged = gains - price * (step not in self._undone) * np.arange(len(gains))
                block = segments.block(int(charged.argmax()))
                if len(block) < step[1]:
                    self._undone.add(step)
            self._set(attribute, segments, block)

    def _segments(self, attribute: int) -> Segments:
        axis, entries = self.axes[attribute], self.rows.entries[attribute]
        curves = summed(entries, self._curves, axis.size)
        reach = LONGEST_STEP * curves
        slopes = summed(entries, self._residuals, axis.size).clip(-reach, reach)
        slopes += curves * self.tables[attribute]
        return Segments(axis, self._counts[attribute], slopes, curves, self.rows.line_rows)

    def _set(self, attribute: int, segments: Segments, block: Block) -> None:
        table = segments.scores(block)
        self._scores += (table - self.tables[attribute])[self.rows.entries[attribute]]
        self.tables[attribute], self.blocks[attribute] = table, block
        if attribute not in self.held:
            self._ways[attribute] = segments.direction(len(block))
        if not block:
            del self.blocks[attribute]
        self.base = self.base + segments.average
        self._linearise()
        step = self._residuals.sum(axis=0) / (self._curves.sum(axis=0) + 1e-9)
        self.base += step.clip(-1, 1)
        self._linearise()

    def _linearise(self) -> None:
        p, weights = probabilities(self._scores + self.base), self.rows.weights[:, None]
        self._residuals = weights * (self.rows.targets - p)
        # The classes' scores move one another, by at most as much again (Böhning's bound).
        self._curves = weights * p * (1 - p) * min(p.shape[1], 2)
