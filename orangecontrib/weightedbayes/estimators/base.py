"""What the estimators share: from X and y to a recipe, and from its scorecard to predictions."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_is_fitted

from ..columns import matching
from ..common.matrices import Matrix
from ..common.messages import caution, warn
from ..core.recipes import Dataset, Recipe
from ..core.recipes.declaring import declare, parameters_of
from ..core.sources import Source, fit_source
from ..scorecard import Scorecard
from . import inputs


class ScorecardClassifier(ClassifierMixin, BaseEstimator):
    """A classifier whose fit is a scorecard.

    Attributes
    ----------
    scorecard_ : Scorecard
        An array's columns are named "x0", "x1" and so on in it.
    classes_ : array of shape (classes,)
        The labels, sorted.
    n_features_in_ : int
    feature_names_in_ : array of shape (features,)
        Only after a fit on a DataFrame whose columns' names are texts.
    """

    _recipe_type: ClassVar[type[Recipe]]
    scorecard_: Scorecard

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if "_recipe_type" in vars(cls):
            declare(cls, parameters_of(cls._recipe_type))

    def _set_arguments(self, arguments: dict[str, Any]) -> None:
        vars(self).update(arguments)  # scikit-learn wants them checked in `fit`, and not here

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit on a DataFrame, an array or a sparse matrix. Rows with a blank label are ignored.

        A Dask DataFrame or array is counted on Dask's workers, or sampled if the method needs rows.
        """
        recipe = self._recipe_type.of(self)
        if inputs.is_dask(X) or inputs.is_dask(y):
            from .distributed import source_of

            source = source_of(X, y, sample_weight)
            card = self._fit_source(recipe, source)
            names = [feature.name for feature in card.features]
            named = hasattr(X, "columns") and all(isinstance(name, str) for name in X.columns)
            return self._keep(card, source.classes, pd.DataFrame(columns=names if named else [0]))
        data, classes = self._dataset(X, y, sample_weight)
        return self._keep(self._fit_rows(recipe, data), classes, X)

    def _fit_rows(self, recipe: Recipe, data: Dataset) -> Scorecard:
        return recipe.fit(data)

    def _fit_source(self, recipe: Recipe, source: Source) -> Scorecard:
        return fit_source(recipe, source)

    def _dataset(self, X: Any, y: Any, sample_weight: Any) -> tuple[Dataset, np.ndarray]:
        rows = inputs.rows_of(X)
        labels, classes = inputs.labels_of(y)
        inputs.check_lengths(rows.shape[0], len(labels))
        features = inputs.features_of(rows)
        if isinstance(rows, pd.DataFrame):
            rows = matching.match(features, matching.columns_of(rows, features))
        target = inputs.target_of(y, features)
        weights = inputs.weights_of(sample_weight, len(labels))
        return Dataset(rows, labels, weights, features, tuple(map(str, classes)), target), classes

    def _keep(self, card: Scorecard, classes: np.ndarray, X: Any, said: Sequence[str] = ()) -> Self:
        """Store a fit and raise its new warnings. Without X the columns' names stay as they are."""
        self.scorecard_, self.classes_, self.n_features_in_ = card, classes, len(card.features)
        if X is not None:
            self.__dict__.pop("feature_names_in_", None)
            names = list(getattr(X, "columns", [None]))
            if all(isinstance(name, str) for name in names):
                self.feature_names_in_ = np.array(names, dtype=object)
        for text in card.about.warnings:
            if text not in said:
                warn(text)
        return self

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each feature's weight, as the learner's `attribute_weights` has it."""
        check_is_fitted(self)
        return self.scorecard_.feature_weights()

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the probabilities of `classes_`. A DataFrame's columns are matched by name."""
        check_is_fitted(self)
        if inputs.is_dask(X):
            return self._lazily("predict_proba", X)
        return self.scorecard_.scoring.probabilities(self._matched(X))

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """Return the natural logarithms of the probabilities."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's most probable label."""
        if inputs.is_dask(X):
            return self._lazily("predict", X)
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy. Of Dask's collections, the labels and predictions are fetched."""
        given: list[Any] = [self.predict(X), y, sample_weight]
        predicted, y, weights = (v.compute() if inputs.is_dask(v) else v for v in given)
        return accuracy_score(y, predicted, sample_weight=weights)

    def _lazily(self, method: str, X: Any) -> Any:
        from .distributed import lazily

        check_is_fitted(self)
        return lazily(self, method, X)

    def _check_width(self, rows: pd.DataFrame | Matrix) -> None:
        if rows.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {rows.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )

    def _matched(self, X: Any) -> Matrix:
        card, rows = self.scorecard_, inputs.rows_of(X)
        named = hasattr(self, "feature_names_in_")
        if isinstance(X, pd.DataFrame) and (named or all(str(c) in card.positions for c in X)):
            return card.match(X)
        self._check_width(rows)
        if named:
            caution("X has no column names, so its columns were taken in the order of training.")
        if not isinstance(rows, pd.DataFrame):
            if card.scoring.coding.is_numeric.all():
                return rows
            rows = pd.DataFrame(rows if isinstance(rows, np.ndarray) else rows.toarray())
        return card.match(rows.set_axis(list(card.positions), axis=1))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _more_tags(self) -> dict[str, Any]:
        """The same, for scikit-learn 1.5."""
        return {"allow_nan": True, "X_types": ["2darray", "sparse"]}
