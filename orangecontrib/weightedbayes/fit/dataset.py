"""Training rows as arrays with names, and the checks that they teach something."""

from collections.abc import Callable, Mapping
from itertools import compress
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from ..common.matrices import Matrix, as_matrix
from ..common.row_weights import WeightSums
from ..features import Feature
from .sample import NUMERIC, usable_rows

#: The bound on weights and smoothing, so that their sums and squares stay finite.
LARGEST = 1e100

#: Computes some fields of a model's `About`, from its own copy of a sample of the rows.
Record = Callable[[], dict[str, Any]]


class Dataset(NamedTuple):
    """What every adapter makes of its kind of table."""

    X: np.ndarray | sp.spmatrix | sp.sparray  # (rows, features): NaN where missing
    labels: np.ndarray  # (rows,): indices of classes; NaN where missing
    weights: np.ndarray | None  # (rows,)
    features: tuple[Feature, ...]  # without cut points
    classes: tuple[str, ...]
    target: str = "class"
    name: str = ""
    preprocessed: bool = False
    #: Whether the target's type is categorical, so that numbers are classes however many.
    declared_classes: bool = False
    #: The columns that are no longer among the features, and those of them that are identifiers.
    left_out: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()
    #: Those that were left out since they say no more than chance.
    by_chance: tuple[str, ...] = ()
    #: By name, the model's own features for columns that the fit sees as two categories.
    finals: Mapping[str, Feature] = MappingProxyType({})
    #: The weights of a table that was counted, of which these rows are only a sample.
    counted_weights: WeightSums | None = None
    #: The cells of each feature of the kind "text", whose column of `X` is missing.
    texts: Mapping[str, Any] | None = None
    #: The only words of those texts that may be used, as "column: word"; with None, any may.
    chosen_words: frozenset[str] | None = None
    #: With a list, the fit adds to it the records that only reports read, and does not make them.
    postponed: list[Record] | None = None

    @property
    def usable(self) -> np.ndarray:
        """Which rows teach something: those with a class and a weight."""
        return usable_rows(self.labels, self.weights)

    def weight_sums(self) -> WeightSums:
        """Sum the weights of the rows that teach something."""
        if self.counted_weights is not None:
            return self.counted_weights
        usable = self.usable
        weights = None if self.weights is None else self.weights[usable]
        return WeightSums.of(weights, int(np.count_nonzero(usable)))

    def row_counts(self, row_weights: str) -> np.ndarray | None:
        """Return how many rows each row stands for, or None if each stands for one."""
        if self.weights is None:
            return None
        return self.weights * self.usable * self.weight_sums().rows_per_unit(row_weights)

    @property
    def n_values(self) -> np.ndarray:
        """The number of each feature's categories, or `NUMERIC`."""
        sizes = [NUMERIC if f.categories is None else len(f.categories) for f in self.features]
        return np.array(sizes, dtype=int)

    def without(self, is_unwanted: Callable[[Feature], bool]) -> "Dataset":
        """Leave out some columns."""
        if not any(found := list(map(is_unwanted, self.features))):
            return self
        unwanted = np.array(found, dtype=bool)
        names = (feature.name for feature in compress(self.features, unwanted))
        return self._replace(
            X=as_matrix(self.X)[:, np.flatnonzero(~unwanted)],
            features=tuple(compress(self.features, ~unwanted)),
            left_out=(*self.left_out, *names),
        )


def column_of(X: Matrix, i: int) -> np.ndarray:
    """Return one column, dense."""
    return X[:, i] if isinstance(X, np.ndarray) else X[:, [i]].toarray().ravel()


def with_columns(X: Matrix, columns: Mapping[int, np.ndarray]) -> Matrix:
    """Return a copy with some columns replaced, or added just past the last."""
    if not columns:
        return X
    order = np.arange(max(X.shape[1], max(columns) + 1))
    order[list(columns)] = X.shape[1] + np.arange(len(columns))
    added = np.column_stack(list(columns.values()))
    if isinstance(X, np.ndarray):
        return np.hstack([X, added])[:, order]
    return as_matrix(sp.hstack([X, sp.csr_array(added)], format="csr")[:, order])


def check_rows(labels: np.ndarray, weights: np.ndarray | None, n_classes: int, target: str) -> None:
    """Raise a ValueError if classes or row weights are impossible, or no row teaches anything."""
    if not len(labels):
        raise ValueError("The data has no rows. Give it at least one row with a known class.")
    labelled = ~np.isnan(labels)
    if not labelled.any():
        raise ValueError(f"No row has a known class. Fill in '{target}', or choose another target.")
    if len(wrong := ((labels < 0) | (labels >= n_classes)).nonzero()[0]):
        raise ValueError(
            f"Row {wrong[0] + 1} has the class {labels[wrong[0]]:g}, which is not the index of a "
            f"value of '{target}'. Write NaN for an unknown class."
        )
    check_weights(weights)
    if weights is not None and not weights[labelled].any():
        raise ValueError(
            "Every row with a known class has a weight of 0. Give some rows a weight above zero."
        )


def check_weights(weights: np.ndarray | None) -> None:
    """Raise a ValueError for a row weight that is negative or not finite."""
    if weights is not None and len(
        wrong := np.flatnonzero(~((weights >= 0) & (weights <= LARGEST)))
    ):
        raise ValueError(
            f"Row weights must be finite (at most {LARGEST}) and not negative, "
            f"but row {wrong[0] + 1} has a weight of {weights[wrong[0]]}."
        )
