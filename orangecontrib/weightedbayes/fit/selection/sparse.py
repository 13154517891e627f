"""Candidates that have the same value in nearly every row, such as words that are mostly absent.

That usual value shifts the scores so little that it can turn only the rows near the border. So a
candidate is tried as if every row had it, on those rows alone, and then corrected at the few rows
that have another. The search is the same as on all rows, in time that follows the unusual cells.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ...common.blocks import BLOCK_CELLS, Progress, cut_into_blocks
from ...common.coding import Coding
from ..counts import Counts
from ..sample import Sample
from .standing import TIE, Standing, log_losses

#: With more of its rows unusual than this, a candidate is faster to try on every row.
MOST_UNUSUAL = 0.2


class Cells(NamedTuple):
    """The unusual cells of a block of attributes. Each has at least one, from its start on."""

    block: slice
    starts: np.ndarray
    rows: np.ndarray
    slots: np.ndarray


def usual_slots(sample: Sample, counts: Counts) -> np.ndarray:
    """Return the slot that nearly all rows have, for each attribute; -1 where there is none."""
    coding = counts.coding
    slots = np.flatnonzero(counts.per_value >= (1 - MOST_UNUSUAL) * counts.classes.sum())
    if sp.issparse(sample.rows(slice(0))):
        slots = np.intersect1d(slots, coding.zero_slots)
    usual = np.full(len(coding.sizes), -1)
    usual[coding.owner[slots]] = slots
    return usual


def _unusual_cells(
    sample: Sample, coding: Coding, attributes: np.ndarray, usual: np.ndarray
) -> list[Cells]:
    """Return blocks of about as many cells each, however these are spread over the attributes."""
    blocks = []
    for first, owners, rows, slots in _find(sample, coding, attributes, usual):
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        edges = np.flatnonzero(np.diff(starts * sample.n_classes // BLOCK_CELLS, prepend=-1))
        ends = np.append(starts, len(rows))
        for low, high in zip(edges, [*edges[1:], len(starts)], strict=True):
            block, cells = slice(first + low, first + high), slice(ends[low], ends[high])
            blocks.append(Cells(block, starts[low:high] - starts[low], rows[cells], slots[cells]))
    return blocks


def _find(
    sample: Sample, coding: Coding, attributes: np.ndarray, usual: np.ndarray
) -> Iterator[tuple[int, np.ndarray, np.ndarray, np.ndarray]]:
    """Yield, part by part, the first attribute's position and the cells' owners, rows and slots."""
    columns = sp.csc_array(sample.rows()) if sp.issparse(sample.rows(slice(0))) else None
    cells = sample.n_rows * sample.cells_per_row / len(sample.n_values)
    for part in cut_into_blocks(len(attributes), cells, 1 << 22):
        chosen = attributes[part]
        if columns is None:
            slots = coding.slots(sample.columns(chosen), chosen[:, None])
            owners, rows = np.nonzero(slots != usual[part, None])
            yield part.start, owners, rows, slots[owners, rows]
        else:
            stored = columns[:, chosen].tocoo()
            slots = coding.slots(stored.data, chosen[stored.col])
            differ = slots != usual[part][stored.col]
            yield part.start, stored.col[differ], stored.row[differ].astype(np.intp), slots[differ]


class SparseCandidates:
    """Tries `attributes`, whose usual slots are `usual`. It is used as `DenseCandidates` is."""

    def __init__(
        self, standing: Standing, attributes: np.ndarray, usual: np.ndarray, sample: Sample
    ) -> None:
        self._standing, self._attributes, self._usual = standing, attributes, usual
        margins, self._weighted = standing.margins, sample.weights is not None
        # The usual value does the same to all rows of a group.
        pairs = sample.y + 1j * margins.removed
        _, self._examples, self._groups = np.unique(pairs, return_index=True, return_inverse=True)
        self._reach = np.zeros(len(attributes))
        for block, usual_margins in self._usual_margins(np.arange(len(attributes)), self._examples):
            self._reach[block] = np.abs(usual_margins).max(axis=(1, 2))
        self._by_reach = np.argsort(-self._reach)
        self._cells = _unusual_cells(sample, margins.coding, attributes, usual)

    def accuracies(self, wanted: np.ndarray, progress: Progress) -> np.ndarray:
        """Return the accuracy that each wanted candidate would give."""
        standing, gains = self._standing, self._gains_if_usual(progress)
        for cells, (actual, usual) in self._cell_margins(wanted, progress):
            room = standing.room.take(cells.rows, axis=1)
            turned = (actual < room).all(0).view(np.int8) - (usual < room).all(0).view(np.int8)
            if self._weighted:
                turned = turned * standing.weights.take(cells.rows)
            gains[cells.block] += np.add.reduceat(turned, cells.starts, dtype=float)
        return standing.accuracy() + gains / standing.weights.sum()

    def log_losses(self, wanted: np.ndarray, progress: Progress) -> np.ndarray:
        """Return the summed log loss of the wanted candidates that can have the least."""
        standing, losses = self._standing, np.full(len(wanted), np.inf)
        floors, slack = self._loss_floors(wanted, progress)
        best = np.inf
        for position in np.flatnonzero(wanted)[np.argsort(floors[wanted])]:
            if floors[position] > best + slack:
                break
            progress(0)
            losses[position] = 0
            for band in standing.bands:
                margins = standing.margins.of_attributes(self._attributes[[position]], band)[0]
                totals = margins + standing.running(band)
                losses[position] += log_losses(totals) @ standing.loss_weights[band]
            best = min(best, losses[position] * (1 + TIE))
        return losses

    def _gains_if_usual(self, progress: Progress) -> np.ndarray:
        """Return the weight of the rows that each candidate's usual value would put right."""
        standing, gains = self._standing, np.zeros(len(self._usual))
        least = standing.room.min(axis=0)
        near = np.flatnonzero(np.abs(least) <= self._reach.max())
        # Early in the search most rows have no chosen word, and stand alike: try one of each kind.
        near = near[np.lexsort((least[near], self._groups[near], np.abs(least[near])))]
        new = np.diff(self._groups[near], prepend=-1) != 0
        for room in standing.room:
            new[1:] |= room[near[1:]] != room[near[:-1]]
        rows, weights = near[new], np.bincount(np.cumsum(new) - 1, standing.weights[near])
        distances, done = np.abs(least[rows]), 0
        while done < len(gains):
            progress(0)
            n_near = np.searchsorted(distances, self._reach[self._by_reach[done]], side="right")
            size = max(1, BLOCK_CELLS // max(n_near * len(standing.room), 1))
            positions = self._by_reach[done : done + size]
            for band in cut_into_blocks(int(n_near), len(standing.room)):
                margins = self._margins_by_group(positions, rows[band])
                right = (margins < standing.room[:, rows[band]]).all(axis=1)
                before = (least[rows[band]] > 0) @ weights[band]
                gains[positions] += np.einsum("ar,r->a", right, weights[band]) - before
            done += size
        return gains

    def _loss_floors(self, wanted: np.ndarray, progress: Progress) -> tuple[np.ndarray, float]:
        """Return a floor to each candidate's loss, and how far rounding may have raised it.

        The loss is convex, so its tangent is a floor at the rows that have the usual value.
        """
        standing, weights = self._standing, self._standing.loss_weights
        now, slopes = np.empty(len(weights)), np.zeros((len(self._examples), len(standing.room)))
        for band in standing.bands:
            running = standing.running(band)
            now[band] = log_losses(running)
            np.add.at(slopes, self._groups[band], (np.exp(running - now[band]) * weights[band]).T)
        floors, positions = np.full(len(wanted), now @ weights), np.flatnonzero(wanted)
        for block, margins in self._usual_margins(positions, self._examples):
            floors[positions[block]] += np.einsum("acg,gc->a", margins, slopes)
        for cells, both in self._cell_margins(wanted, progress):
            sizes, chosen = np.diff(cells.starts, append=len(cells.rows)), wanted[cells.block]
            kept = np.flatnonzero(np.repeat(chosen, sizes))
            rows, (actual, usual) = cells.rows[kept], both.take(kept, axis=2)
            running, before = standing.running(rows), now[rows]
            tangent = before + (np.exp(running - before) * usual).sum(axis=0)
            excess = (log_losses(running + actual) - tangent) * weights[rows]
            starts = np.cumsum(sizes[chosen]) - sizes[chosen]
            floors[cells.block][chosen] += np.add.reduceat(excess, starts)
        return floors, TIE * (now @ weights)

    def _margins_by_group(self, positions: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Return the usual values' margins; shape (positions, classes - 1, rows)."""
        groups, of_rows = np.unique(self._groups[rows], return_inverse=True)
        slots = self._usual[positions, None]
        return self._standing.margins.of_slots(slots, self._examples[groups]).take(of_rows, axis=2)

    def _usual_margins(
        self, positions: np.ndarray, rows: np.ndarray
    ) -> Iterator[tuple[slice, np.ndarray]]:
        for block in cut_into_blocks(len(positions), len(rows) * len(self._standing.room)):
            yield block, self._standing.margins.of_slots(self._usual[positions[block], None], rows)

    def _cell_margins(
        self, wanted: np.ndarray, progress: Progress
    ) -> Iterator[tuple[Cells, np.ndarray]]:
        """Yield blocks of cells, with their margins and those that the usual value would have."""
        for cells in self._cells:
            if wanted[cells.block].any():
                progress(cells.block.start / len(wanted))
                compute = partial(self._both_margins, cells)
                yield cells, self._standing.kept(("sparse", cells.block.start), compute)

    def _both_margins(self, cells: Cells) -> np.ndarray:
        usual = np.repeat(self._usual[cells.block], np.diff(cells.starts, append=len(cells.rows)))
        return self._standing.margins.of_slots(np.stack([cells.slots, usual]), cells.rows)
