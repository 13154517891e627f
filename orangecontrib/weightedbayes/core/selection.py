"""Langley and Sage's forward selection, on running scores: trying a candidate needs no refit."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

import numpy as np

from ..common import limits
from ..common.blocks import Progress, cut_into_blocks, no_progress
from .likelihoods import Likelihoods, Margins
from .sample import Sample

#: The search stops after this many additions in a row that leave accuracy as it was.
MAX_TIES = 20
#: Margins up to this many cells are kept between steps; the rest are computed again.
KEPT_CELLS = 100_000_000
#: Scores closer than this are equal, whatever the rounding.
TIE = 1e-10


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
    candidates = _candidates(sample, likelihoods, leave_one_out)
    state = _State(sample, Margins(sample, likelihoods, leave_one_out), candidates)
    baseline = accuracy = state.accuracy()
    steps: list[tuple[int, float]] = []
    most_steps = min(len(candidates), max_attributes or len(candidates))
    ties = 0
    while len(steps) < most_steps and ties < MAX_TIES:
        best, reached = state.best_addition(lambda _: progress(len(steps) / most_steps))
        step = int(candidates[best]), reached
        if reached < accuracy - TIE:
            return Search(baseline, steps, Stop.WORSE, step)
        ties = 0 if reached > accuracy + TIE else ties + 1
        accuracy = reached
        state.add(best)
        steps.append(step)
    if len(steps) == len(candidates):
        return Search(baseline, steps, Stop.EXHAUSTED)
    return Search(baseline, steps, Stop.LIMIT if len(steps) == most_steps else Stop.TIES)


def _candidates(sample: Sample, likelihoods: Likelihoods, leave_one_out: bool) -> np.ndarray:
    counts = likelihoods.counts
    usable = counts.informative
    if leave_one_out and sample.row_weights.min() >= 1:
        # If every value is one row's own, leaving that row out leaves no evidence.
        usable &= counts.coding.sum_by_attribute(counts.per_value > 1) > 0
    return np.flatnonzero(usable)


class _State:
    """The margins of the attributes chosen so far. Candidates go by their position."""

    def __init__(self, sample: Sample, margins: Margins, candidates: np.ndarray) -> None:
        self._margins, self._candidates = margins, candidates
        self._weights, self._total = sample.row_weights, sample.row_weights.sum()
        self._running = margins.of_prior()
        # Of classes with equal scores, the model predicts the first.
        self._most_allowed = np.where(margins.rivals < sample.y, -TIE, TIE)
        self._free = np.ones(len(candidates), dtype=bool)
        self._blocks = cut_into_blocks(len(candidates), self._running.size)
        self._kept: dict[int, np.ndarray] = {}

    def accuracy(self) -> float:
        return float((self._running < self._most_allowed).all(axis=0) @ self._weights / self._total)

    def add(self, position: int) -> None:
        self._free[position] = False
        for block, margins in self._margins_of(np.arange(len(self._free)) == position):
            self._running += margins[position - block.start]

    def best_addition(self, progress: Progress) -> tuple[int, float]:
        """Return the best candidate by accuracy, then log loss, then order; and its accuracy."""
        room = self._most_allowed - self._running
        accuracies = np.zeros(len(self._free))
        for block, margins in self._margins_of(self._free, progress):
            accuracies[block] = np.einsum("ar,r->a", (margins < room).all(axis=1), self._weights)
        accuracies /= self._total
        tied = self._free & (accuracies >= accuracies[self._free].max() - TIE)
        if np.count_nonzero(tied) > 1:
            losses = self._log_losses(tied, progress)
            tied = losses <= losses.min() * (1 + TIE)
        best = int(tied.argmax())
        return best, min(float(accuracies[best]), 1.0)

    def _log_losses(self, wanted: np.ndarray, progress: Progress) -> np.ndarray:
        # A row whose class has no other row is lost whichever attribute is added.
        possible = np.isfinite(self._running[0])
        running, weights = np.where(possible, self._running, 0), self._weights * possible
        losses = np.full(len(wanted), np.inf)
        for block, margins in self._margins_of(wanted, progress):
            totals = margins[wanted[block]] + running
            top = totals.max(axis=1)
            rivals = top + np.log(np.exp(totals - top[:, None]).sum(axis=1))
            losses[block][wanted[block]] = np.logaddexp(0, rivals) @ weights
        return losses

    def _margins_of(
        self, wanted: np.ndarray, progress: Progress = no_progress
    ) -> Iterator[tuple[slice, np.ndarray]]:
        """Yield each block that holds a wanted candidate, with the block's margins."""
        for block in self._blocks:
            if not wanted[block].any():
                continue
            progress(block.start / len(wanted))
            margins = self._kept.get(block.start)
            if margins is None:
                margins = self._margins.of_attributes(self._candidates[block])
                if block.stop * self._running.size <= KEPT_CELLS:
                    self._kept[block.start] = margins
            yield block, margins
