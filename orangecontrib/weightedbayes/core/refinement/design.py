"""The rows x shapes matrix, kept as the product of two sparse ones."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from ...common.blocks import cut_into_blocks
from ...common.coding import OneHot

#: A design up to this size is written out once and kept.
KEPT_CELLS = 40_000_000
DENSE_BLOCK_CELLS = 1 << 22


class Design:
    """The height of each shape at each training row."""

    def __init__(self, rows: OneHot, shapes: sp.csr_array) -> None:
        self._rows, self._shapes = rows, shapes
        self.n_rows, self.n_shapes = rows.matrix.shape[0], shapes.shape[1]
        self._kept: dict[int, np.ndarray] = {}

    def scores(self, coefficients: np.ndarray) -> np.ndarray:
        """Multiply by coefficients (shapes, k); gives (rows, k)."""
        return self._rows.add_up(self._shapes @ coefficients)

    def collect(self, per_row: np.ndarray) -> np.ndarray:
        """Multiply the transpose by `per_row` (rows, k); gives (shapes, k)."""
        return self._shapes.T @ self._rows.collect(per_row)

    def collect_squares(self, per_row: np.ndarray) -> np.ndarray:
        """As `collect`, with squared heights; too low for a shape that spans attributes."""
        return self._shapes.power(2).T @ self._rows.collect(per_row).clip(0)

    def dense_blocks(self) -> Iterator[tuple[slice, np.ndarray]]:
        """Yield blocks of rows, each with its part of the matrix."""
        for block in cut_into_blocks(self.n_rows, self.n_shapes, DENSE_BLOCK_CELLS):
            heights = self._kept.get(block.start)
            if heights is None:
                heights = (self._rows.matrix[block] @ self._shapes).toarray()
                heights += self._shapes[self._rows.implied].sum(axis=0)
                if block.stop * self.n_shapes <= KEPT_CELLS:
                    self._kept[block.start] = heights
            yield block, heights
