"""Where each row stands with the attributes chosen so far, and candidates tried on every row."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial

import numpy as np

from ...common.blocks import Progress, cut_into_blocks
from ..likelihoods import Margins
from ..sample import Sample

#: Scores closer than this are equal, whatever the rounding.
TIE = 1e-10
#: Rows are taken in bands of this many cells, so that `room` is the only array of its size.
BAND_CELLS = 1 << 22


def log_losses(totals: np.ndarray) -> np.ndarray:
    """Turn margins of shape (..., classes - 1, rows) into each row's log loss."""
    odds = totals.max(axis=-2)
    if totals.shape[-2] > 1:
        odds += np.log(np.exp(totals - odds[..., None, :]).sum(axis=-2))
    # `logaddexp` would take several times as long.
    return np.maximum(odds, 0) + np.log1p(np.exp(-np.abs(odds)))


class Standing:
    """The running margins, and the margins of candidates that are kept between steps.

    Attributes
    ----------
    room : array of shape (classes - 1, rows)
        How much each rival may still gain. A row is predicted rightly if all its room is above 0.
    loss_weights : array of shape (rows,)
        0 for a row whose class has no other row, which is lost whichever attribute is added.
    """

    def __init__(self, sample: Sample, margins: Margins, kept_cells: int) -> None:
        self.margins, self.weights = margins, sample.row_weights
        self.bands = cut_into_blocks(sample.n_rows, sample.n_classes - 1, BAND_CELLS)
        self.room = np.empty((sample.n_classes - 1, sample.n_rows))
        for band in self.bands:
            # Of classes with equal scores, the model predicts the first.
            allowed = np.where(margins.rivals(band) < sample.y[band], -TIE, TIE)
            self.room[:, band] = allowed - margins.of_prior(band)
        self._possible = self.room.min(axis=0, initial=np.inf) > -np.inf
        self.loss_weights = self.weights * self._possible
        self._kept: dict[Hashable, np.ndarray] = {}
        self._spare_cells = kept_cells

    def accuracy(self) -> float:
        """Return the share of the rows that are predicted rightly."""
        return float((self.room > 0).all(axis=0) @ self.weights / self.weights.sum())

    def add(self, attribute: int) -> None:
        """Choose an attribute."""
        for band in self.bands:
            self.room[:, band] -= self.margins.of_attributes(np.array([attribute]), band)[0]

    def running(self, rows: slice | np.ndarray) -> np.ndarray:
        """Return the rows' margins, made finite; shape (classes - 1, rows)."""
        return np.where(self._possible[rows], -self.room[:, rows], 0)

    def kept(self, key: Hashable, compute: Callable[[], np.ndarray]) -> np.ndarray:
        """Compute an array once if there is memory to keep it in, and otherwise each time."""
        array = self._kept.get(key)
        if array is None:
            array = compute()
            if array.size <= self._spare_cells:
                self._kept[key] = array
                self._spare_cells -= array.size
        return array


class DenseCandidates:
    """Tries `attributes` in blocks. Masks and results have an entry for each of them."""

    def __init__(self, standing: Standing, attributes: np.ndarray) -> None:
        self._standing, self._attributes = standing, attributes
        self._blocks = cut_into_blocks(len(attributes), standing.room.size)

    def accuracies(self, wanted: np.ndarray, progress: Progress) -> np.ndarray:
        """Return the accuracy that each wanted candidate would give."""
        room, weights = self._standing.room, self._standing.weights
        right = np.zeros(len(wanted))
        for block, band, margins in self._margins(wanted, progress):
            right[block] += np.einsum("ar,r->a", (margins < room[:, band]).all(1), weights[band])
        return right / weights.sum()

    def log_losses(self, wanted: np.ndarray, progress: Progress) -> np.ndarray:
        """Return the summed log loss that each wanted candidate would give; others get infinity."""
        losses = np.where(wanted, 0, np.inf)
        for block, band, margins in self._margins(wanted, progress):
            totals = margins[wanted[block]] + self._standing.running(band)
            losses[block][wanted[block]] += log_losses(totals) @ self._standing.loss_weights[band]
        return losses

    def _margins(
        self, wanted: np.ndarray, progress: Progress
    ) -> Iterator[tuple[slice, slice, np.ndarray]]:
        """Yield each block that holds a wanted candidate, with its margins in each band of rows."""
        standing = self._standing
        for block in self._blocks:
            if not wanted[block].any():
                continue
            for band in standing.bands:
                progress(block.start / len(wanted))
                compute = partial(standing.margins.of_attributes, self._attributes[block], band)
                yield block, band, standing.kept(("dense", block.start, band.start), compute)
