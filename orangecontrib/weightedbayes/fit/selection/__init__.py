"""Langley and Sage's forward selection, on running scores: trying a candidate needs no refit."""

from enum import Enum
from typing import NamedTuple

import numpy as np

from ...common import limits
from ...common.blocks import Progress, no_progress
from ..likelihoods import Likelihoods, Margins
from ..sample import Sample
from .sparse import SparseCandidates, usual_slots
from .standing import TIE, DenseCandidates, Standing

#: The search stops after this many additions in a row that leave accuracy as it was.
MAX_TIES = 20
#: Margins up to this many cells are kept between steps; the rest are computed again.
KEPT_CELLS = 100_000_000
#: Below this many margins, trying every row is faster than finding those that matter.
FEW_CELLS = 1_000_000
#: Without smoothing, a zero count is this in the search: small enough to act as a veto.
ZERO_COUNT = 1e-100


class Stop(Enum):
    """Why a search ended."""

    WORSE = "Every further attribute lowers the accuracy."
    EXHAUSTED = "No attribute that carries evidence is left."
    LIMIT = "The limit on the number of attributes was reached."
    TIES = f"The last {MAX_TIES} attributes did not raise the accuracy."


class Search(NamedTuple):
    """The course of a search. Steps are pairs of an attribute's index and the accuracy."""

    baseline: float
    steps: list[tuple[int, float]]
    stop: Stop
    rejected: tuple[int, float] | None = None


def select(
    sample: Sample,
    likelihoods: Likelihoods,
    leave_one_out: bool,
    max_attributes: int | None = None,
    progress: Progress = no_progress,
) -> Search:
    """Add the attribute that gives the best accuracy, for as long as accuracy does not fall."""
    limits.ROWS_BY_CLASSES.check(sample.n_rows, sample.n_classes)
    likelihoods = likelihoods.finite(ZERO_COUNT)
    candidates = _candidates(sample, likelihoods, leave_one_out)
    standing = Standing(sample, Margins(sample, likelihoods, leave_one_out), KEPT_CELLS)
    free = _Candidates(sample, likelihoods, standing, candidates)
    baseline = accuracy = standing.accuracy()
    steps: list[tuple[int, float]] = []
    most_steps = min(len(candidates), max_attributes or len(candidates))
    ties = 0
    while len(steps) < most_steps and ties < MAX_TIES:
        best, reached = free.take_best(lambda _: progress(len(steps) / most_steps))
        step = int(candidates[best]), reached
        if reached < accuracy - TIE:
            return Search(baseline, steps, Stop.WORSE, step)
        ties = 0 if reached > accuracy + TIE else ties + 1
        accuracy = reached
        standing.add(step[0])
        steps.append(step)
    if len(steps) == len(candidates):
        return Search(baseline, steps, Stop.EXHAUSTED)
    return Search(baseline, steps, Stop.LIMIT if len(steps) == most_steps else Stop.TIES)


def _candidates(sample: Sample, likelihoods: Likelihoods, leave_one_out: bool) -> np.ndarray:
    counts = likelihoods.counts
    usable = counts.informative
    if leave_one_out and sample.row_weights.min() >= 1:
        # If every value is one row's own, leaving that row out leaves no evidence.
        repeats = counts.coding.sum_by_attribute(counts.per_value > 1) > 0
        repeats[list(likelihoods.densities)] = True
        usable &= repeats
    return np.flatnonzero(usable)


class _Candidates:
    """The attributes that may be chosen, by position, each tried in the way that suits it."""

    def __init__(
        self, sample: Sample, likelihoods: Likelihoods, standing: Standing, attributes: np.ndarray
    ) -> None:
        usual, cells = usual_slots(likelihoods)[attributes], standing.room.size
        self._is_sparse, self._free = usual >= 0, np.ones(len(attributes), dtype=bool)
        # The shortcut does not take the rows in bands.
        if self._is_sparse.sum() * cells < FEW_CELLS or 4 * cells > KEPT_CELLS:
            self._is_sparse[:] = False
        self._dense = DenseCandidates(standing, attributes)
        if (own := self._is_sparse).any():
            self._sparse = SparseCandidates(standing, attributes[own], usual[own], sample)

    def take_best(self, progress: Progress) -> tuple[int, float]:
        """Take the best candidate by accuracy, then log loss, then order; and give its accuracy."""
        accuracies = self._dense.accuracies(self._free & ~self._is_sparse, progress)
        if self._is_sparse.any():
            accuracies[self._is_sparse] = self._sparse.accuracies(progress)
        tied = self._free & (accuracies >= accuracies[self._free].max() - TIE)
        if np.count_nonzero(tied) > 1:
            losses = self._dense.log_losses(tied, progress)
            tied = losses <= losses.min() * (1 + TIE)
        best = int(tied.argmax())
        self._free[best] = False
        return best, min(max(float(accuracies[best]), 0.0), 1.0)
