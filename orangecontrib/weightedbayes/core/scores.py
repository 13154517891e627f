"""What every learner ends with: a prior and one table of scores per attribute, which add up."""

from dataclasses import dataclass

import numpy as np

from ..common.blocks import cut_into_blocks, map_blocks
from ..common.coding import Coding
from ..common.matrices import Matrix, cells_per_row
from ..common.softmax import softmax
from .likelihoods import Likelihoods


@dataclass(frozen=True, eq=False)
class Scores:
    """`log_prior` is (classes,) and `table` is (slots, classes), both in natural logarithms."""

    coding: Coding
    log_prior: np.ndarray
    table: np.ndarray

    @classmethod
    def weighted(cls, likelihoods: Likelihoods, weights: np.ndarray) -> "Scores":
        """Multiply each attribute's log-likelihoods by its weight: equation (2)."""
        coding = likelihoods.counts.coding
        return cls(coding, likelihoods.log_prior, likelihoods.table * weights[coding.owner, None])

    def probabilities(self, X: Matrix) -> np.ndarray:
        """Predict rows of shape (rows, attributes); gives (rows, classes)."""
        probabilities = np.empty((X.shape[0], len(self.log_prior)))

        def predict_block(block: slice) -> None:
            scores = self.coding.one_hot(X[block]).add_up(self.table)
            probabilities[block] = softmax(scores + self.log_prior)[0]

        row_cells = cells_per_row(X) + len(self.log_prior)
        for _ in map_blocks(predict_block, cut_into_blocks(X.shape[0], row_cells)):
            pass
        return probabilities

    def contributions(self, X: Matrix) -> np.ndarray:
        """Return each attribute's scores for each row; shape (rows, attributes, classes)."""
        return self.table[self.coding.slots(X if isinstance(X, np.ndarray) else X.toarray())]
