"""New rows, counted in the same entries as the training rows were."""

from collections.abc import Sequence

import numpy as np

from ...common.matrices import Matrix
from ...features import Feature, is_unseen
from ...model.scoring import coding_of


class Counter:
    """The weight of the rows in each entry of some features and pairs of them, by class.

    Attributes
    ----------
    unseen : array of shape (features,)
        The weight of the values that are in no entry, as the model does not know them.
    """

    def __init__(
        self, features: Sequence[Feature], n_classes: int, pairs: Sequence[list[int]] = ()
    ) -> None:
        self._coding, self._pairs = coding_of(features), pairs
        # Unseen values go to one more line.
        self._table = np.zeros((self._coding.n_slots + 1, n_classes))
        self._pair_tables = [np.zeros((*self._coding.sizes[pair] + 1, n_classes)) for pair in pairs]
        self.unseen = np.zeros(len(features))

    def add(self, X: Matrix, y: np.ndarray, weights: np.ndarray) -> None:
        """Count rows of shape (rows, features), with the indices of their classes."""
        coding = self._coding
        if isinstance(X, np.ndarray):
            rows, columns = np.ogrid[: X.shape[0], : X.shape[1]]
            values, slots = X, coding.slots(X)
        else:
            rows = np.repeat(np.arange(X.shape[0]), np.diff(X.indptr))
            columns, values, slots = X.indices, X.data, coding.slots(X.data, X.indices)
            # Every row counts as a row of zeros, and each stored cell then leaves its zero's slot.
            self._table[coding.zero_slots] += np.bincount(y, weights, self._table.shape[1])
            _count(self._table, coding.zero_slots[columns], y[rows], -weights[rows])
        if (unseen := is_unseen(values)).any():
            at_rows, at_columns = (
                np.broadcast_to(a, unseen.shape)[unseen] for a in (rows, columns)
            )
            self.unseen += np.bincount(at_columns, weights[at_rows], len(self.unseen))
            slots[unseen] = coding.n_slots
        _count(self._table, slots, y[rows], weights[rows])
        for pair, table in zip(self._pairs, self._pair_tables, strict=True):
            if isinstance(X, np.ndarray):
                own, known = slots[:, pair], ~unseen[:, pair].any(axis=1)
            else:
                both = X[:, pair].toarray()
                own, known = coding.slots(both, np.array(pair)), ~is_unseen(both).any(axis=1)
            first, second = (own - coding.starts[pair]).T
            _count(table, (first * table.shape[1] + second) * known, y, weights * known)

    def counts(self) -> list[np.ndarray]:
        """Return an array of shape (entries, classes) for each feature, and then the pairs'."""
        table = np.where(self._table > 1e-12 * self._table.max(initial=0), self._table, 0)
        return [*np.split(table, self._coding.missing + 1)[:-1], *self._pair_tables]


def _count(table: np.ndarray, lines: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
    cells = lines.astype(np.intp) * table.shape[-1] + y
    np.add.at(table.reshape(-1), cells.ravel(), np.broadcast_to(weights, cells.shape).ravel())
