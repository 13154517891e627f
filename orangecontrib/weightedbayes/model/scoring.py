"""A scorecard's tables, laid out to score many rows at once."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from ..common.blocks import cut_into_blocks, map_blocks
from ..common.coding import Coding, ones_at
from ..common.matrices import Matrix, cells_per_row
from ..common.softmax import softmax
from ..features import Feature, is_unseen
from .terms import Term


def coding_of(features: Sequence[Feature]) -> Coding:
    """Number the features' values and bins."""
    cuts = {i: np.array(f.cuts) for i, f in enumerate(features) if f.cuts is not None}
    special = {i: f.codes for i, f in enumerate(features) if f.codes}
    return Coding(np.array([len(f.categories or ()) for f in features]), cuts, special)


class Scoring:
    """Scores matched rows: a column per feature, of numbers or of indices of categories.

    Attributes
    ----------
    coding : Coding
        The slots of the features, which are those of the single terms.
    table : array of shape (slots, classes)
        The lines of all terms. Those of the pairs follow the coding's slots, and the last is
        `no_evidence`: the zeros that a value gets which the model does not know.
    pairs : array of shape (pairs, 2)
        The indices of each pair's features.
    """

    def __init__(
        self, intercept: np.ndarray, features: Sequence[Feature], terms: Sequence[Term]
    ) -> None:
        self.coding, self._intercept = coding_of(features), intercept
        n_classes, pairs = len(intercept), terms[len(features) :]
        lines = [term.scores.reshape(-1, n_classes) for term in terms]
        self.table = np.concatenate([*lines, np.zeros((1, n_classes))])
        self.table.flags.writeable = False
        self.no_evidence = len(self.table) - 1
        #: The features in which an unseen value differs from a blank.
        self._telling = np.flatnonzero(self.table[self.coding.missing].any(axis=1))
        index = {feature.name: i for i, feature in enumerate(features)} if pairs else {}
        self.pairs = np.array([[index[n] for n in t.features] for t in pairs], int).reshape(-1, 2)
        sizes = (self.coding.sizes + 1)[self.pairs].prod(axis=1)
        self._pair_starts = self.coding.n_slots + np.cumsum(sizes) - sizes

    def probabilities(self, X: Matrix) -> np.ndarray:
        """Predict rows of shape (rows, features); gives (rows, classes)."""
        probabilities = np.empty((X.shape[0], len(self._intercept)))

        def predict_block(block: slice) -> None:
            probabilities[block] = softmax(self._scores(X[block]) + self._intercept)[0]

        row_cells = cells_per_row(X) + len(self.pairs) + len(self._intercept)
        for _ in map_blocks(predict_block, cut_into_blocks(X.shape[0], row_cells)):
            pass
        return probabilities

    def lines(self, X: Matrix) -> np.ndarray:
        """Return each row's line of `table` for each term; shape (rows, terms)."""
        values = X if isinstance(X, np.ndarray) else X.toarray()
        slots = self.coding.slots(values)
        if len(self._telling):
            slots[is_unseen(values)] = self.no_evidence
        return np.hstack([slots, self.pair_lines(X)]) if len(self.pairs) else slots

    def pair_lines(self, X: Matrix) -> np.ndarray:
        """Return each row's line of `table` for each pair; shape (rows, pairs)."""
        used, places = np.unique(self.pairs, return_inverse=True)
        values = X[:, used] if isinstance(X, np.ndarray) else X[:, used].toarray()
        entries = self.coding.slots(values, used) - self.coding.starts[used]
        first, second = places.reshape(-1, 2).T
        widths = self.coding.sizes[self.pairs[:, 1]] + 1
        lines = self._pair_starts + entries[:, first] * widths + entries[:, second]
        if (unseen := is_unseen(values)).any():
            lines[unseen[:, first] | unseen[:, second]] = self.no_evidence
        return lines

    def _scores(self, X: Matrix) -> np.ndarray:
        if isinstance(X, np.ndarray):
            return ones_at(self.lines(X), len(self.table)) @ self.table
        of_zeros, changes = self._from_zeros
        stored = np.ones(X.nnz), self.coding.slots(X.data, X.indices), X.indptr
        scores = sp.csr_array(stored, shape=(X.shape[0], len(changes))) @ changes + of_zeros
        if len(self._telling) and (unseen := is_unseen(X.data)).any():
            # They were scored as blanks.
            blanks = sp.csr_array((unseen * 1.0, *stored[1:]), shape=(X.shape[0], len(changes)))
            scores -= blanks @ self.table[: len(changes)]
        if len(self.pairs):
            scores += ones_at(self.pair_lines(X), len(self.table)) @ self.table
        return scores

    @cached_property
    def _from_zeros(self) -> tuple[np.ndarray, np.ndarray]:
        """The scores of a row of zeros, and what each slot changes: sparse rows stay sparse."""
        zeros = self.table[self.coding.zero_slots]
        if not zeros.any():
            return zeros.sum(axis=0), self.table[: self.coding.n_slots]
        return zeros.sum(axis=0), self.table[: self.coding.n_slots] - zeros[self.coding.owner]
