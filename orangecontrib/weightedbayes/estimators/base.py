"""What the estimators share: from X and y to a scorecard, and from that to predictions."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_is_fitted

from ..common.matrices import Matrix
from ..common.messages import caution, warn
from ..features.inference import read_columns, texts_of
from ..features.labels import class_name
from ..fit.algorithms import Algorithm, Dataset
from ..fit.algorithms.arguments import declare, parameters_of
from ..fit.sources import Source, fit_source
from ..model.card import Card
from ..model.new_rows import caution_if_unlike
from ..model.words import column_weights, without_text
from ..scorecard import Scorecard
from . import inputs
from .parameters import describe_parameters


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

    _algorithm_type: ClassVar[type[Algorithm]]
    scorecard_: Scorecard
    types: Any
    _finds_text = False
    _columns: list[str] | None = None

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if "_algorithm_type" in vars(cls):
            declare(cls, parameters_of(cls._algorithm_type))
            describe_parameters(cls, cls._algorithm_type.name)

    def _set_arguments(self, arguments: dict[str, Any]) -> None:
        self.__dict__.update(arguments)  # scikit-learn wants them checked in `fit`, and not here

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit on a DataFrame, an array or a sparse matrix. Rows with a missing label are ignored.

        A Dask DataFrame or array is counted on Dask's workers, or sampled if the method needs rows.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (rows, features)
            Or a table of polars, Arrow or Dask.
        y : array of shape (rows,)
            The classes.
        sample_weight : array of shape (rows,), optional
            The row weights; `row_weights` says what they mean.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> model = WeightedNB("uniform").fit([[0], [1]] * 4, ["go", "stay"] * 4)
        >>> model.classes_.tolist()
        ['go', 'stay']
        """
        algorithm = self._algorithm_type.of(self)
        if inputs.is_dask(X) or inputs.is_dask(y):
            from .distributed import source_of

            source = source_of(X, y, sample_weight, algorithm.types)
            card = self._fit_source(algorithm, source)
            return self._keep(card, source.classes, X)
        data, classes = self._dataset(X, y, sample_weight)
        return self._keep(self._fit_rows(algorithm, data), classes, X)

    def _fit_rows(self, algorithm: Algorithm, data: Dataset) -> Card:
        return algorithm.fit(data)

    def _fit_source(self, algorithm: Algorithm, source: Source) -> Card:
        return fit_source(algorithm, source)

    def _dataset(self, X: Any, y: Any, weights: Any) -> tuple[Dataset, np.ndarray]:
        rows = inputs.framed(inputs.rows_of(X), self.types)
        (labels, classes, declared), weights, idle = inputs.targets_of(y, weights, rows.shape[0])
        if isinstance(rows, pd.DataFrame) and idle.any() and not idle.all():
            # A note or a total has no class, and must not decide what a column holds.
            rows, labels = rows[~idle], labels[~idle]
            weights = None if weights is None else weights[~idle]
        features = inputs.features_of(rows, self.types, getattr(y, "name", None), self._finds_text)
        texts = texts_of(rows, features) if isinstance(rows, pd.DataFrame) else None
        if isinstance(rows, pd.DataFrame):
            features, rows = read_columns(rows, features)
        target = inputs.target_of(y, features)
        data = Dataset(rows, labels, weights, features, tuple(map(class_name, classes)), target)
        return data._replace(declared_classes=declared, texts=texts), classes

    def _keep(self, card: Card, classes: np.ndarray, X: Any, said: Sequence[str] = ()) -> Self:
        """Store a fit and raise its new warnings. Without X the columns' names stay as they are."""
        self.scorecard_, self.classes_ = Scorecard.of(card), classes
        self.n_features_in_ = len(without_text(card).features) + len(card.about.left_out)
        self.n_features_in_ += len(card.about.text_weights or ())
        if X is not None:
            self.__dict__.pop("feature_names_in_", None)
            names = inputs.names_of(X)
            self._columns = list(map(str, names or inputs.default_names(self.n_features_in_)))
            if names is not None and all(isinstance(name, str) for name in names):
                self.feature_names_in_ = np.array(names, dtype=object)
        for text in card.about.warnings:
            if text not in said:
                warn(text)
        return self

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each feature's weight, as the learner's `attribute_weights` has it."""
        check_is_fitted(self)
        card = self.scorecard_
        names = (f.name if f.word is None else f.source for f in card.features)
        weights = dict(zip(names, column_weights(card), strict=True))
        return np.array([weights.get(name, 0.0) for name in self._column_names])

    @property
    def _column_names(self) -> list[str]:
        """The names of the training columns, those that were left out included."""
        return self._columns or list(self.scorecard_.positions)

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the posterior probabilities of `classes_`. Columns with names are found by name.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (rows, features)
            Or a table of polars, Arrow or Dask.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> model = WeightedNB("uniform").fit([[0], [1]] * 4, ["go", "stay"] * 4)
        >>> model.predict_proba([[0]]).round(2).tolist()
        [[0.83, 0.17]]
        """
        check_is_fitted(self)
        if inputs.is_dask(X):
            return self._lazily("predict_proba", X)
        return self.scorecard_.scoring.probabilities(self._matched(X))

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """Return the natural logarithms of the probabilities.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (rows, features)
            Or a table of polars, Arrow or Dask.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> model = WeightedNB("uniform").fit([[0], [1]] * 4, ["go", "stay"] * 4)
        >>> model.predict_log_proba([[0]]).round(2).tolist()
        [[-0.18, -1.79]]
        """
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's most probable label, unless the scorecard has a cut-off.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (rows, features)
            Or a table of polars, Arrow or Dask.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> model = WeightedNB("uniform").fit([[0], [1]] * 4, ["go", "stay"] * 4)
        >>> model.predict([[0], [1]]).tolist()
        ['go', 'stay']
        """
        if inputs.is_dask(X):
            return self._lazily("predict", X)
        probabilities = self.predict_proba(X)
        return self.classes_[self.scorecard_.decide(probabilities)]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy. With Dask, the classes and the predictions are fetched.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (rows, features)
            Or a table of polars, Arrow or Dask.
        y : array of shape (rows,)
            The classes.
        sample_weight : array of shape (rows,), optional
            The row weights.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> model = WeightedNB("uniform").fit([[0], [1]] * 4, ["go", "stay"] * 4)
        >>> float(model.score([[0], [1]], ["go", "go"]))
        0.5
        """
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
        named, columns = hasattr(self, "feature_names_in_"), self._column_names
        given = inputs.names_of(X)
        if given is not None and (named or set(map(str, given)) <= set(columns)):
            return card.match(rows)
        self._check_width(rows)
        if named:
            caution("X has no column names, so its columns were taken in the order of training.")
        if not isinstance(rows, pd.DataFrame):
            if card.scoring.coding.is_numeric.all() and not card.about.text_weights:
                if card.about.left_out:
                    rows = rows[:, [i for i, name in enumerate(columns) if name in card.positions]]
                caution_if_unlike(card, rows)
                return rows
            rows = pd.DataFrame(rows if isinstance(rows, np.ndarray) else rows.toarray())
        return card.match(rows.set_axis(columns, axis=1))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _more_tags(self) -> dict[str, Any]:
        """The same, for scikit-learn 1.5."""
        return {"allow_nan": True, "X_types": ["2darray", "sparse"]}
