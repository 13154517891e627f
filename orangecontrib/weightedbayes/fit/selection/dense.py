"""Candidates that are tried on every row."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...common.blocks import Progress, cut_into_blocks
from .standing import Standing, log_losses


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
