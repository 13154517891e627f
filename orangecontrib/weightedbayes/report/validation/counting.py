"""New rows, counted in the same entries as the training rows were."""

import numpy as np

from ...common.matrices import Matrix
from ...features import is_unseen
from ...model.card import Card
from ...model.terms import Term


class Counter:
    """The weight of the rows in each line of `Scoring.table`, by class and then without one.

    Attributes
    ----------
    unseen, outside : arrays of shape (features,)
        The weight of the values that the model does not know, and of those outside the span.
    """

    def __init__(self, card: Card) -> None:
        self._card, self._scoring, self._width = card, card.scoring, len(card.classes) + 1
        self._coding = card.scoring.coding
        self._stored = np.zeros((len(card.scoring.table), self._width))
        #: The rows that came sparse, and of each feature those that were stored.
        self._sparse_rows = np.zeros(self._width)
        self._sparse_cells = np.zeros((len(card.features), self._width))
        self.unseen, self.outside = np.zeros((2, len(card.features)))
        # A word's count is open-ended, and a category has no span.
        spans = [f.kind != "word" and f.span or (-np.inf, np.inf) for f in card.features]
        self._low, self._high = np.array(spans, dtype=float).reshape(-1, 2).T
        #: What follows a number's bins, such as its special codes, lies outside no span.
        n_bins = np.array([feature.n_bins for feature in card.features], dtype=int)
        self._after_bins = self._coding.starts + n_bins

    def add(self, X: Matrix, y: np.ndarray, weights: np.ndarray) -> None:
        """Count matched rows. In `y`, the index after the last class's stands for none."""
        if isinstance(X, np.ndarray):
            rows, columns = np.indices(X.shape).reshape(2, -1)
            values, slots = X.ravel(), self._coding.slots(X).ravel()
        else:
            rows = np.repeat(np.arange(X.shape[0]), np.diff(X.indptr))
            columns, values = X.indices, X.data
            slots = self._coding.slots(values, columns)
            self._sparse_rows += np.bincount(y, weights, self._width)
            self._count(self._sparse_cells, columns, y[rows], weights[rows])
        unseen, outside = is_unseen(values), self._is_outside(values, columns, slots)
        for totals, cells in (self.unseen, unseen), (self.outside, outside):
            totals += np.bincount(columns[cells], weights[rows[cells]], len(totals))
        slots[unseen] = self._scoring.no_evidence
        self._count(self._stored, slots, y[rows], weights[rows])
        if len(self._scoring.pairs):
            for lines in self._scoring.pair_lines(X).T:
                self._count(self._stored, lines, y, weights)

    def _is_outside(self, values: np.ndarray, columns: np.ndarray, slots: np.ndarray) -> np.ndarray:
        beyond = (values < self._low[columns]) | (values > self._high[columns])
        return beyond & (slots < self._after_bins[columns])

    def _count(self, into: np.ndarray, lines: np.ndarray, y: np.ndarray, w: np.ndarray) -> None:
        np.add.at(into.reshape(-1), lines.astype(np.intp) * self._width + y, w)

    def finished(self) -> tuple[list[np.ndarray], np.ndarray]:
        """Return each term's counts, shaped as its scores but for one class more, and `outside`."""
        zeros = np.maximum(self._sparse_rows - self._sparse_cells, 0)
        table, slots = self._stored.copy(), self._coding.zero_slots
        table[slots] += zeros
        features = np.arange(len(slots))
        zero_is_outside = self._is_outside(np.zeros(len(slots)), features, slots)
        outside = self.outside + zero_is_outside * zeros.sum(axis=1)
        terms = self._card.terms
        parts = np.split(table, np.cumsum([_n_lines(term) for term in terms], dtype=int))
        shaped = zip(parts, terms, strict=False)
        return [part.reshape(*term.scores.shape[:-1], -1) for part, term in shaped], outside


def _n_lines(term: Term) -> int:
    return term.scores.size // term.scores.shape[-1]
