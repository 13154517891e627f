"""A shortcut for candidates that have the same value in nearly every row, such as rare words.

That usual value shifts the scores so little that it can turn only the rows near the border. So a
candidate is tried as if every row had it, on those rows alone, and then corrected at the few rows
that have another. The accuracy is the same as on all rows, in time that follows the unusual cells.
"""

from functools import partial

import numpy as np

from ...common.blocks import Progress, cut_into_blocks
from ..likelihoods import Likelihoods
from ..sample import Sample
from .standing import BAND_CELLS, Standing

#: With more of its rows unusual than this, a candidate is faster to try on every row.
MOST_UNUSUAL = 0.2


def usual_slots(likelihoods: Likelihoods) -> np.ndarray:
    """Return the slot that nearly all rows have, for each attribute; -1 where there is none."""
    counts = likelihoods.counts
    slots = np.flatnonzero(counts.per_value >= (1 - MOST_UNUSUAL) * counts.classes.sum())
    usual = np.full(len(counts.coding.sizes), -1)
    usual[counts.coding.owner[slots]] = slots
    usual[list(likelihoods.densities)] = -1  # the numbers in a bin do not score alike
    return usual


class SparseCandidates:
    """Tries `attributes`, whose usual slots are `usual`."""

    def __init__(
        self, standing: Standing, attributes: np.ndarray, usual: np.ndarray, sample: Sample
    ) -> None:
        self._standing, self._usual, margins = standing, usual, standing.margins
        # The usual value does the same to all rows of a group.
        pairs = sample.y + 1j * margins.removed
        _, self._examples, self._groups = np.unique(pairs, return_index=True, return_inverse=True)
        #: Blocks of attributes, with the owner, the row and the slot of each unusual cell.
        self._cells, self._reach = [], 0.0
        for block in cut_into_blocks(len(attributes), standing.room.size, BAND_CELLS):
            slots = margins.coding.slots(sample.columns(attributes[block]), attributes[block, None])
            owners, rows = np.nonzero(slots != usual[block, None])
            self._cells.append((block, owners, rows, slots[owners, rows]))
            shifts = margins.of_slots(usual[block, None], self._examples)
            self._reach = max(self._reach, np.abs(shifts).max())

    def accuracies(self, progress: Progress) -> np.ndarray:
        """Return the accuracy that each candidate would give."""
        standing, gains = self._standing, self._gains_if_usual(progress)
        for block, owners, rows, slots in self._cells:
            progress(block.start / len(gains))
            compute = partial(self._both_margins, block, owners, rows, slots)
            both = standing.kept(("sparse", block.start), compute)
            actual, usual = np.logical_and.reduce(both < standing.room.take(rows, axis=1), axis=1)
            turned = np.flatnonzero(actual != usual)
            changes = np.where(actual[turned], 1, -1) * standing.weights[rows[turned]]
            gains[block] += np.bincount(owners[turned], changes, block.stop - block.start)
        return standing.accuracy() + gains / standing.weights.sum()

    def _both_margins(
        self, block: slice, owners: np.ndarray, rows: np.ndarray, slots: np.ndarray
    ) -> np.ndarray:
        """Return some cells' margins, and those that the usual value would have there."""
        return self._standing.margins.of_slots(np.stack([slots, self._usual[block][owners]]), rows)

    def _gains_if_usual(self, progress: Progress) -> np.ndarray:
        """Return the weight of the rows that each candidate's usual value would put right."""
        standing, gains = self._standing, np.zeros(len(self._usual))
        near = np.flatnonzero(np.abs(standing.room.min(axis=0)) <= self._reach)
        # Early in the search most rows have no chosen word, and stand alike: try one of each kind.
        kinds = np.vstack([self._groups[near], standing.room[:, near]])
        _, firsts, kind_of = np.unique(kinds, axis=1, return_index=True, return_inverse=True)
        rows, weights = near[firsts], np.bincount(kind_of.ravel(), standing.weights[near])
        groups, group_of = np.unique(self._groups[rows], return_inverse=True)
        room = standing.room[:, rows]
        for block in cut_into_blocks(len(gains), room.size):
            progress(0)
            shifts = standing.margins.of_slots(self._usual[block, None], self._examples[groups])
            right = (shifts.take(group_of, axis=2) < room).all(axis=1)
            gains[block] = np.einsum("ar,r->a", right, weights)
        return gains - (room > 0).all(axis=0) @ weights
