"""`partial_fit`, for an estimator whose recipe can do with counts."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.metaestimators import available_if

from ..common.matrices import Matrix
from ..common.messages import listing, warn
from ..common.names import find
from ..features import Feature
from ..features.labels import places_of_labels, united_labels
from ..fit.recipes import Dataset, Recipe
from ..fit.sources import Tally, fit_tally, needs_only_counts
from ..fit.sources.draw import Draw
from ..fit.sources.running import Running
from ..fit.summary import WeightSums
from ..fit.weighting import SCHEMES
from ..model.card import Card
from . import inputs
from .base import ScorecardClassifier
from .batches import Part, batch_of
from .partitions import check_classes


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

    _running: Running | None = None
    _draw: Draw | None = None
    _declared = False
    _counted_at_once = False
    _weight_sums: WeightSums

    def _fit_rows(self, recipe: Recipe, data: Dataset) -> Card:
        card = super()._fit_rows(recipe, data)
        usable = ~np.isnan(data.labels) & (True if data.weights is None else data.weights > 0)
        weights = None if data.weights is None else data.weights[usable]
        self._running, self._declared = None, False
        fitted = card.about.scaling == "fitted" and needs_only_counts(recipe)
        self._draw = Draw.of_fit(card.features, data) if fitted else None
        self._weight_sums = WeightSums.of(weights, int(np.count_nonzero(usable)))
        return card

    def _fit_source(self, recipe: Recipe, source: Any) -> Card:
        card = super()._fit_source(recipe, source)
        self._running, self._declared = source.counted and Running(source.counted), False
        self._draw, self._counted_at_once = None, True
        self._weight_sums = WeightSums.of(None, card.about.rows or 0)
        return card

    def __getstate__(self) -> dict[str, Any]:
        # A finished fit is saved without its sample of rows, and without identifiers' counts.
        state = dict(super().__getstate__())
        for name in ("_draw", "_running") if self._counted_at_once else ("_draw",):
            state.pop(name, None)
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
        """
        recipe, rows = self._recipe_type.of(self), inputs.rows_of(X)
        if recipe.bins or recipe.special:
            raise ValueError(
                "partial_fit takes neither bins nor special. Use fit, or turn those columns into "
                "categories in each batch."
            )
        if hasattr(self, "scorecard_"):
            earlier, warnings = self._resumed()
            rows = self._same_columns(rows, earlier.tally.features)
            features = _kinds(earlier.tally, inputs.framed(rows, recipe.types), recipe)
            target, said, like = self.scorecard_.target, self.scorecard_.about.warnings, None
        else:
            if isinstance(rows, pd.DataFrame) and rows.columns.map(str).has_duplicates:
                raise ValueError("X has more than one column of the same name.")
            earlier, warnings, said, like = None, [], (), X
            teaching = _teaching(inputs.framed(rows, recipe.types), y, sample_weight)
            features = inputs.features_of(teaching, recipe.types, getattr(y, "name", None))
            target = inputs.target_of(y, features)
        part = Part(rows, y, sample_weight)
        check_classes(recipe, target, part, batch := batch_of(part, features))
        running = earlier.plus(batch) if earlier else Running(batch.tally({}, seed=0))
        if classes is not None or inputs.is_declared(y):
            running = Running(running.tally._replace(declared_classes=True))
        labels = self._labels(running.tally, classes)
        tally = running.tally.with_classes(list(labels))
        self._keep(fit_tally(recipe, tally, target), labels, like, said)
        self._running = Running(tally)
        self._draw, self._counted_at_once = None, False
        self._declared = self._declared or classes is not None
        for text in warnings:
            warn(text)
        return self

    def _resumed(self) -> tuple[Running, list[str]]:
        if self._running is not None:
            return self._running, []
        tally = Tally.of_scorecard(
            self.scorecard_, list(self.classes_), self._weight_sums, self._draw
        )
        numeric = [feature.name for feature in tally.features if feature.categories is None]
        tally = tally.with_columns(self._column_names)
        text = (
            f"fit kept only the counts of its bins, so {listing(numeric)} can get no new cuts "
            "where it had many rows. For a fine grid, give the first batch to partial_fit too."
        )
        return Running(tally), [text] if numeric else []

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

    def _labels(self, tally: Tally, classes: Any) -> np.ndarray:
        if classes is None and not self._declared:
            return united_labels(tally.classes)
        declared = self.classes_ if classes is None else inputs.labels_of(classes)[1]
        if self._declared and not np.array_equal(declared, self.classes_):
            raise ValueError(f"classes is not the same as before, {listing(self.classes_, 20)}.")
        places = places_of_labels(tally.classes, declared)
        if unknown := [tally.classes[i] for i in np.flatnonzero(places < 0)]:
            raise ValueError(f"y holds {listing(unknown)}, but classes is {listing(declared, 20)}.")
        return declared


def _teaching(rows: pd.DataFrame | Matrix, y: Any, sample_weight: Any) -> pd.DataFrame | Matrix:
    """Leave out rows without a class or a weight, which must not decide what a column holds."""
    usable = batch_of(Part(rows, y, sample_weight), ()).usable
    some = isinstance(rows, pd.DataFrame) and usable.any() and not usable.all()
    return rows[usable] if some else rows


def _kinds(tally: Tally, rows: pd.DataFrame | Matrix, recipe: Recipe) -> tuple[Feature, ...]:
    """Keep each column's kind, unless it has been blank in every row so far."""
    features = list(tally.features)
    if isinstance(rows, pd.DataFrame):
        for i, (feature, histogram) in enumerate(
            zip(tally.features, tally.histograms, strict=True)
        ):
            if histogram.counts.any() or feature.categories or feature.kind == "ignore":
                continue
            own = {k: kind for k, kind in (recipe.types or {}).items() if find(k, [feature.name])}
            (features[i],) = inputs.features_of(rows.iloc[:, [i]], own)
    return tuple(features)
