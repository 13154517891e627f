"""What every learner ends with: a prior and one table of scores per attribute, which add up."""

from dataclasses import dataclass

import numpy as np

from .blocks import cut_into_blocks, map_blocks
from .coding import Coding
from .likelihoods import Likelihoods
from .sample import Matrix, cells_per_row


def softmax(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the probabilities of scores (rows, classes), and the log of each row's divisor."""
    # NumPy reduces many long lines far faster than many short ones.
    by_class = scores.T.copy()
    top = by_class.max(axis=0)
    by_class -= top
    np.exp(by_class, out=by_class)
    total = by_class.sum(axis=0)
    by_class /= total
    return by_class.T, top + np.log(total)


def log_loss(scores: np.ndarray, y: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """Return the summed log loss of scores (rows, classes), and its gradient in the scores."""
    rows = np.arange(len(y))
    gradient, log_divisors = softmax(scores)
    gradient[rows, y] -= 1
    gradient *= weights[:, None]
    return float(np.sum(weights * (log_divisors - scores[rows, y]))), gradient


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
