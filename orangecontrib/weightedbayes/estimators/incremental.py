"""`partial_fit`, for an estimator whose algorithm can do with counts."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.metaestimators import available_if

from ..common.matrices import Matrix, as_matrix
from ..common.messages import listing, warn
from ..common.names import find
from ..common.row_weights import WeightSums
from ..features import Categorical, Feature, Ignored, Numeric, is_unseen
from ..features.inference import schema_of
from ..features.labels import places_of_labels, united_labels
from ..fit.algorithms import Algorithm, Weighted
from ..fit.dataset import Dataset
from ..fit.sampling import CELLS, by_position
from ..fit.sources import RowSample, TableCounts, fit_counts, needs_only_counts
from ..fit.sources.growing import with_batch
from ..fit.sources.table_counts import ColumnCounts
from ..fit.weighting import SCHEMES
from ..model.card import Card
from . import inputs
from .base import ScorecardClassifier
from .partitions import Part, batch_of

#: What a fit in memory keeps for a later `partial_fit`. Too few would mislead, so it keeps none.
KEPT_ROWS, FEWEST_KEPT = 5000, 200
#: After only words, a batch needs this many different values to make its column numeric.
FEWEST_NUMBERS = 10


def _counts_are_enough(estimator: Any) -> bool:
    name = estimator.weighting
    if isinstance(name, str) and name in SCHEMES and SCHEMES[name].reads_rows:
        others = [key for key, scheme in SCHEMES.items() if not scheme.reads_rows]
        raise AttributeError(
            f"The weighting '{name}' needs all rows at once, so it has no partial_fit. "
            f"Use {listing(others)} or your own weights."
        )
    return True


class IncrementalClassifier(ScorecardClassifier):
    """Keeps the counts of all batches so far, and makes a new scorecard after each."""

    _running: TableCounts | None = None
    _kept: Dataset | None = None
    _declared = False
    _counted_at_once = False
    _weight_sums: WeightSums

    def _fit_rows(self, algorithm: Algorithm, data: Dataset) -> Card:
        card = super()._fit_rows(algorithm, data)
        self._running, self._declared, self._weight_sums = None, False, data.weight_sums()
        scales = card.about.scaling == "fitted" and needs_only_counts(algorithm)
        self._kept = _some_rows(data) if scales else None
        return card

    def _fit_source(self, algorithm: Algorithm, source: Any) -> Card:
        card = super()._fit_source(algorithm, source)
        self._running, self._declared = source.counted, False
        self._kept, self._counted_at_once = None, True
        self._weight_sums = WeightSums.of(None, card.about.rows or 0)
        return card

    def __getstate__(self) -> dict[str, Any]:
        # A finished fit is saved without rows, and no fit with names that its model left out.
        state = dict(super().__getstate__())
        state.pop("_kept", None)
        if self._counted_at_once:
            state.pop("_running", None)
        elif self._running is not None:
            settings = self.scorecard_.about.settings
            algorithm = Weighted(types=settings.get("types"), row_weights=settings["row_weights"])
            state["_running"] = self._running.without_rare_names(
                algorithm.screening(self._running.weights)
            )
        return state

    @available_if(_counts_are_enough)
    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Add a batch of rows, which may bring new categories. A batch that fails adds nothing.

        A numeric column is counted exactly up to 4,096 distinct values, and from then on in a fine
        grid that follows the rows. So they may come in any order, sorted ones too.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (rows, features)
        y : array of shape (rows,)
        classes : array of shape (classes,), optional
            All labels; any other is then refused. Without it, batches may bring new classes.
        sample_weight : array of shape (rows,), optional

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> model = WeightedNB().partial_fit([[0], [1]], ["go", "stay"])
        >>> model.partial_fit([[0]], ["go"]).scorecard_.class_counts.tolist()
        [2.0, 1.0]
        """
        algorithm, rows = self._algorithm_type.of(self), inputs.rows_of(X)
        if algorithm.bins or algorithm.special:
            raise ValueError(
                "partial_fit takes neither bins nor special. Use fit, or turn those columns into "
                "categories in each batch."
            )
        if algorithm.numeric == "kernel":
            raise ValueError(
                "A kernel density needs all rows at once. Use fit, or numeric='gaussian'."
            )
        if hasattr(self, "scorecard_"):
            if algorithm.numeric != self.scorecard_.about.settings.get("numeric", "discretize"):
                raise ValueError("numeric cannot change between batches. Fit again from the start.")
            earlier, warnings = self._resumed()
            rows = self._same_columns(rows, earlier.features)
            earlier = _revised(earlier, inputs.framed(rows, algorithm.types), algorithm)
            features = earlier.features
            target, said, like = self.scorecard_.target, self.scorecard_.about.warnings, None
        else:
            if isinstance(rows, pd.DataFrame) and rows.columns.map(str).has_duplicates:
                raise ValueError("X has more than one column of the same name.")
            earlier, warnings, said, like = None, [], (), X
            teaching = _teaching(inputs.framed(rows, algorithm.types), y, sample_weight)
            features = inputs.features_of(teaching, algorithm.types, getattr(y, "name", None))
            target = inputs.target_of(y, features)
        part, declared = Part(rows, y, sample_weight), algorithm.declares_classes(target)
        batch = batch_of(part, features, target, declared, algorithm.needs_moments)
        counts = with_batch(earlier, batch) if earlier else batch.counts({}).shown()
        if classes is not None:
            counts = counts._replace(declared_classes=True)
        labels = self._labels(counts, classes)
        counts = counts.with_classes(list(labels))
        self._keep(fit_counts(algorithm, counts, target), labels, like, said)
        self._running, self._kept, self._counted_at_once = counts, None, False
        self._declared = self._declared or classes is not None
        for text in warnings:
            warn(text)
        return self

    def _resumed(self) -> tuple[TableCounts, list[str]]:
        if self._running is not None:
            return self._running, []
        card, classes = self.scorecard_, list(self.classes_)
        counts = TableCounts.of_card(card, self._column_names, classes, self._weight_sums)
        if self._kept is not None:
            counts = counts._replace(sample=_as_sample(self._kept, counts))
        tables = (card.feature(term.name) for term in card.terms if term.curve is None)
        numeric = [feature.name for feature in tables if feature.categories is None]
        text = (
            f"fit kept only the counts of its bins, so {listing(numeric)} can get no new cut "
            "points. To let them change, give the first batch to partial_fit too."
        )
        return counts, [text] if numeric else []

    def _same_columns(
        self, rows: pd.DataFrame | Matrix, features: Sequence[Feature]
    ) -> pd.DataFrame | Matrix:
        names = [feature.name for feature in features]
        named = isinstance(rows, pd.DataFrame) and all(isinstance(name, str) for name in rows)
        if named and list(rows) != inputs.default_names(rows.shape[1]) and set(rows) != set(names):
            absent, new = [n for n in names if n not in rows], [n for n in rows if n not in names]
            raise ValueError(
                "A batch must have the same columns as the first."
                + (f" It lacks {listing(absent)}." if absent else "")
                + (f" It adds {listing(new)}." if new else "")
            )
        self._check_width(rows)
        if not isinstance(rows, pd.DataFrame):
            return rows
        return rows[names] if set(rows) == set(names) else rows.set_axis(names, axis=1)

    def _labels(self, counts: TableCounts, classes: Any) -> np.ndarray:
        if classes is None and not self._declared:
            return united_labels(counts.classes)
        declared = self.classes_ if classes is None else inputs.labels_of(classes)[1]
        if self._declared and not np.array_equal(declared, self.classes_):
            raise ValueError(f"classes is not the same as before, {listing(self.classes_, 20)}.")
        places = places_of_labels(counts.classes, declared)
        if unknown := [counts.classes[i] for i in np.flatnonzero(places < 0)]:
            raise ValueError(f"y holds {listing(unknown)}, but classes is {listing(declared, 20)}.")
        return declared


def _some_rows(data: Dataset) -> Dataset | None:
    """Keep a copy of some rows of a fit in memory."""
    size, usable = min(KEPT_ROWS, CELLS // max(len(data.features), 1)), np.flatnonzero(data.usable)
    if size < FEWEST_KEPT:
        return None
    rows = usable[by_position(len(usable), size)]
    X, weights = as_matrix(data.X)[rows], None if data.weights is None else data.weights[rows]
    X = X if isinstance(X, np.ndarray) else X.toarray()
    return data._replace(X=X, labels=data.labels[rows], weights=weights)


def _as_sample(kept: Dataset, counts: TableCounts) -> RowSample:
    """Read the rows that a fit kept as its model's features, which screening may have changed."""
    X = np.array(kept.X, dtype=float)
    for i, (given, feature) in enumerate(zip(kept.features, counts.features, strict=True)):
        places = given.name_places(X[:, i])
        if feature.categories is not None and given.categories is None:  # an indicator
            X[:, i] = feature.read(pd.Series(X[:, i]))
        elif given.names:
            values = feature.read(pd.Series(given.names, dtype=object))
            X[:, i] = np.where(places < 0, X[:, i], values[places])
        if isinstance(feature, Ignored):
            X[:, i] = np.nan
    own = np.ones(len(X)) if kept.weights is None else kept.weights
    weights = own * counts.weights.n_rows / len(X)
    return RowSample.of_weighted(X, kept.labels.astype(np.intp), own, weights)


def _teaching(rows: pd.DataFrame | Matrix, y: Any, sample_weight: Any) -> pd.DataFrame | Matrix:
    """Leave out rows without a class or a weight, which must not decide what a column holds."""
    *_, idle = inputs.targets_of(y, sample_weight, rows.shape[0])
    return rows[~idle] if isinstance(rows, pd.DataFrame) and idle.any() and not idle.all() else rows


def _revised(counts: TableCounts, rows: pd.DataFrame | Matrix, algorithm: Algorithm) -> TableCounts:
    """Let a batch show what earlier ones could not: a column's kind, or the rest of its format."""
    if not isinstance(rows, pd.DataFrame):
        return counts
    for i, own in enumerate(counts.columns):
        feature, column = own.feature, rows.iloc[:, [i]]
        types = {k: kind for k, kind in (algorithm.types or {}).items() if find(k, [feature.name])}
        if isinstance(feature, Ignored):
            continue
        if not (own.has_values or feature.names):
            counts = counts.with_feature(i, *inputs.features_of(column, types))
        elif wider := _wider(own, column, types):
            counts = counts.with_feature(i, wider)
    return counts


def _wider(own: ColumnCounts, column: pd.DataFrame, types: dict[str, str]) -> Feature | None:
    """Return a feature that reads this batch's numbers, and the earlier cells as they were read.

    In sorted rows, "$886" comes before "$1,439", and a run of "<0.5" before any number.
    """
    feature, cells = own.feature, column.iloc[:, 0]
    if isinstance(feature, Categorical):
        if feature.as_written or feature.is_pooled or cells.nunique() < FEWEST_NUMBERS:
            return None
    elif type(feature) is not Numeric or not feature.learn(cells)[0].levels:
        return None
    (found,) = schema_of(column, types).features
    if not isinstance(found, Numeric):
        return None
    if type(feature) is Numeric:
        old, new, numbers = feature.format, found.format, own.numbers
        are_whole = not numbers.on_grid and not (numbers.values % 1).any() and not old.thousands
        if type(found) is not Numeric or not (old.decimal == new.decimal or are_whole):
            return None
        thousands, units = old.thousands or new.thousands, old.units or new.units
        accounting = old.accounting or new.accounting
        found = feature.replace(
            format=new._replace(thousands=thousands, units=units, accounting=accounting)
        )
    # A word that has been counted as one cannot become a number.
    are_words = is_unseen(found.parse(np.array(feature.names, dtype=object))).all()
    return found.with_names(feature.names) if are_words else None
