"""The estimators whose tables are smoothed counts."""

from collections.abc import Mapping
from typing import Any

from ..core.recipes import Selective, Weighted
from .base import ScorecardClassifier
from .incremental import IncrementalClassifier


class WeightedNB(IncrementalClassifier):
    """Naive Bayes whose attributes count by their weights; by default Lee's KL weights.

    The arguments are those of `WeightedNaiveBayesLearner`, less `preprocessors`.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"sky": ["sun", "sun", "rain", "rain"]})
    >>> WeightedNB().fit(X, ["out", "out", "in", "in"]).predict(X[1:3]).tolist()
    ['out', 'in']
    """

    _recipe_type = Weighted

    def __init__(
        self,
        weighting: str | Mapping[str, float] = "kl",
        scaling: str = "auto",
        alpha: float = 1.0,
        discretization: str = "mdl",
        n_bins: int = 4,
        class_weight: str | Mapping[Any, float] | None = None,
        row_weights: str = "auto",
        missing: str = "ignore",
    ) -> None:
        self.weighting = weighting
        self.scaling = scaling
        self.alpha = alpha
        self.discretization = discretization
        self.n_bins = n_bins
        self.class_weight = class_weight
        self.row_weights = row_weights
        self.missing = missing


class SelectiveNB(ScorecardClassifier):
    """Naive Bayes on attributes added one at a time, for as long as accuracy does not fall.

    The arguments are those of `SelectiveNaiveBayesLearner`, less `preprocessors`.
    """

    _recipe_type = Selective

    def __init__(
        self,
        scoring: str = "leave-one-out",
        max_attributes: int | None = None,
        alpha: float = 1.0,
        discretization: str = "mdl",
        n_bins: int = 4,
        class_weight: str | Mapping[Any, float] | None = None,
        row_weights: str = "auto",
        missing: str = "ignore",
    ) -> None:
        self.scoring = scoring
        self.max_attributes = max_attributes
        self.alpha = alpha
        self.discretization = discretization
        self.n_bins = n_bins
        self.class_weight = class_weight
        self.row_weights = row_weights
        self.missing = missing
