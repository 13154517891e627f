"""A scorecard's terms, laid out to score many rows at once."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import cast

import numpy as np
import scipy.sparse as sp

from ..common.blocks import cut_into_blocks, map_blocks
from ..common.coding import Coding, ones_at
from ..common.matrices import Matrix, cells_per_row
from ..common.messages import caution, counted
from ..common.softmax import softmax
from ..features import Feature, is_unseen
from .gaussian import GaussianTerm, NormalSums
from .terms import Term

#: In averages and importances, a veto counts as this much below its line's other scores.
VETO = np.log(1000)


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
    curves : dict
        From the index of each term that is no table to its `Term.curve`.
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
        #: The features in which an unseen value differs from a missing one.
        self._telling = np.flatnonzero(self.table[self.coding.missing].any(axis=1))
        index = {feature.name: i for i, feature in enumerate(features)} if pairs else {}
        self.pairs = np.array([[index[n] for n in t.features] for t in pairs], int).reshape(-1, 2)
        sizes = (self.coding.sizes + 1)[self.pairs].prod(axis=1)
        self._pair_starts = self.coding.n_slots + np.cumsum(sizes) - sizes
        self.curves = {i: curve for i, term in enumerate(terms) if (curve := term.curve)}
        #: What is looked up: the table, without the bins that a curve stands in for.
        self._summed = self.table.copy() if self.curves else self.table
        for i in self.curves:
            self._summed[self.coding.bin_slots(i)] = 0
        self._has_vetoes = bool((vetoes := np.isinf(self._summed)).any())
        if self._has_vetoes:
            # Sparse rows subtract lines, which -inf does not survive. So vetoes are counted apart.
            self._summed = np.hstack([np.where(vetoes, 0, self._summed), vetoes])
        normals = [i for i in self.curves if isinstance(terms[i], GaussianTerm)]
        self._normals = [] if pairs else [i for i in normals if not features[i].codes]
        if self._normals:
            self._normal_sums = NormalSums([cast(GaussianTerm, terms[i]) for i in self._normals])
            self._others = others = np.delete(np.arange(len(features)), self._normals)
            self._rest = Scoring(
                intercept, [features[i] for i in others], [terms[i] for i in others]
            )

    def probabilities(self, X: Matrix) -> np.ndarray:
        """Predict rows of shape (rows, features); gives (rows, classes)."""
        probabilities = np.empty((X.shape[0], len(self._intercept)))

        def predict_block(block: slice) -> int:
            scores = self.scores(X[block])
            undecided = self._are_all_vetoed(scores)
            scores[undecided] = 0
            probabilities[block] = softmax(scores + self._intercept)[0]
            return int(undecided.sum())

        row_cells = cells_per_row(X) + len(self.pairs) + len(self._intercept)
        _caution_vetoed(sum(map_blocks(predict_block, cut_into_blocks(X.shape[0], row_cells))))
        return probabilities

    def contributions(self, X: Matrix) -> np.ndarray:
        """Return what each term adds to each class; shape (rows, terms, classes)."""
        contributions = self.table[self.lines(X)]
        for i, rows, scores in self.on_curves(X):
            contributions[rows, i] = scores
        undecided = self.undecided(X)
        contributions[undecided] = 0
        _caution_vetoed(int(undecided.sum()))
        return contributions

    def undecided(self, X: Matrix) -> np.ndarray:
        """Tell the rows in which every class is vetoed. No term counts there."""
        if not self._has_vetoes:
            return np.zeros(X.shape[0], dtype=bool)
        return self._are_all_vetoed(self.scores(X))

    def _are_all_vetoed(self, scores: np.ndarray) -> np.ndarray:
        if not self._has_vetoes:
            return np.zeros(len(scores), dtype=bool)
        return np.isinf(scores + self._intercept).all(axis=1)

    def on_curves(self, X: Matrix) -> Iterator[tuple[int, np.ndarray | slice, np.ndarray]]:
        """Yield each curve's term, the rows that have a number on it, and their scores."""
        if not self.curves:
            return
        for i, values in zip(self.curves, _columns(X, list(self.curves)).T.copy(), strict=True):
            is_off = np.isnan(values)
            for code in self.coding.special.get(i, ()):
                is_off |= values == code
            rows = np.flatnonzero(~is_off) if is_off.any() else slice(None)
            yield i, rows, self.curves[i](values[rows])

    def entries(self, X: Matrix, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows' entries in some features, and which of their values are not known."""
        values = _columns(X, features)
        return self.coding.slots(values, features) - self.coding.starts[features], is_unseen(values)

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
        entries, unseen = self.entries(X, used)
        first, second = places.reshape(-1, 2).T
        widths = self.coding.sizes[self.pairs[:, 1]] + 1
        lines = self._pair_starts + entries[:, first] * widths + entries[:, second]
        if unseen.any():
            lines[unseen[:, first] | unseen[:, second]] = self.no_evidence
        return lines

    def scores(self, X: Matrix) -> np.ndarray:
        """Return what all terms add to the rows; shape (rows, classes)."""
        if not self._normals or not isinstance(X, np.ndarray):
            return self._term_by_term(X)
        scores, unusual = self._normal_sums(X[:, self._normals] if len(self._others) else X)
        scores[unusual] = 0
        if len(self._others):
            scores += self._rest.scores(X[:, self._others])
        if len(unusual):
            scores[unusual] = self._term_by_term(X[unusual])
        return scores

    def _term_by_term(self, X: Matrix) -> np.ndarray:
        scores = self._looked_up(X)
        if self._has_vetoes:
            finite, vetoes = np.hsplit(scores, 2)
            scores = np.where(vetoes > 0, -np.inf, finite)
        for _, rows, own in self.on_curves(X):
            scores[rows] += own
        return scores

    def _looked_up(self, X: Matrix) -> np.ndarray:
        table = self._summed
        if isinstance(X, np.ndarray):
            return ones_at(self.lines(X), len(table)) @ table
        of_zeros, changes = self._from_zeros
        stored = np.ones(X.nnz), self.coding.slots(X.data, X.indices), X.indptr
        scores = sp.csr_array(stored, shape=(X.shape[0], len(changes))) @ changes + of_zeros
        if len(self._telling) and (unseen := is_unseen(X.data)).any():
            # They were scored as missing.
            missing = sp.csr_array((unseen * 1.0, *stored[1:]), shape=(X.shape[0], len(changes)))
            scores -= missing @ table[: len(changes)]
        if len(self.pairs):
            scores += ones_at(self.pair_lines(X), len(table)) @ table
        return scores

    @cached_property
    def _from_zeros(self) -> tuple[np.ndarray, np.ndarray]:
        """The scores of a row of zeros, and what each slot changes: sparse rows stay sparse."""
        zeros, singles = self._summed[self.coding.zero_slots], self._summed[: self.coding.n_slots]
        return zeros.sum(axis=0), singles - zeros[self.coding.owner] if zeros.any() else singles


def _caution_vetoed(n_rows: int) -> None:
    if n_rows:
        caution(
            f"In {counted(n_rows, 'row')}, a count of zero rules out every class, so the "
            "prior is given. To avoid this zero-frequency problem, use Laplace smoothing: an "
            "alpha above 0."
        )


def without_vetoes(scores: np.ndarray) -> np.ndarray:
    """Return scores (..., classes) with a large finite step in place of each veto."""
    if not (vetoes := np.isinf(scores)).any():
        return scores
    lowest = np.where(vetoes, 0, scores).min(axis=-1, keepdims=True)
    return np.where(vetoes, lowest - VETO, scores)


def _columns(X: Matrix, columns: np.ndarray | list[int]) -> np.ndarray:
    return X[:, columns] if isinstance(X, np.ndarray) else X[:, columns].toarray()


class TrainingScores:
    """The `Term.training_scores` of all terms in one array, as words come by the thousand.

    Attributes
    ----------
    scores : array of shape (lines, classes)
    owners : array of shape (lines,)
        The term of each line.
    averages : array of shape (terms, classes)
        What each term adds to the average training row; 0 for a term without counts.
    """

    def __init__(self, terms: Sequence[Term], n_classes: int, n_rows: float) -> None:
        parts, every = [term.training_scores() for term in terms], np.arange(len(terms))
        is_counted = np.array([counts is not None for _, counts in parts], dtype=bool)
        owners = np.repeat(every, [scores.size // n_classes for scores, _ in parts])
        counts = [np.ones_like(scores) if own is None else own for scores, own in parts]
        rows = np.concatenate([[], *counts], axis=None).reshape(-1, n_classes).sum(axis=1)
        # Rows that a term did not count, as a pair may not those with missing values, got 0.
        uncounted = np.maximum(n_rows - np.bincount(owners, rows, len(terms)), 0) * is_counted
        lines = [*(scores for scores, _ in parts), np.zeros((len(terms), n_classes))]
        self.scores = without_vetoes(np.concatenate(lines, axis=None).reshape(-1, n_classes))
        self.owners, self._rows = np.r_[owners, every], np.r_[rows, uncounted]
        self._totals = np.bincount(self.owners, self._rows)
        self.averages = np.column_stack(list(map(self.means, self.scores.T))) * is_counted[:, None]

    def means(self, figures: np.ndarray) -> np.ndarray:
        """Return each term's mean, over the training rows, of a figure for each line."""
        sums = np.bincount(self.owners, self._rows * figures)
        return sums / np.where(self._totals > 0, self._totals, 1)
