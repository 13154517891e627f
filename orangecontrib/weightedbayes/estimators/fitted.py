"""The estimators whose tables are fitted discriminatively."""

from collections.abc import Mapping
from typing import Any

from ..core.recipes import Pairwise, Refined
from .base import ScorecardClassifier


class RefinedNB(ScorecardClassifier):
    """One table of scores per attribute, as in naive Bayes, but fitted discriminatively.

    The arguments are those of `RefinedNaiveBayesLearner`, less `preprocessors`.
    """

    _recipe_type = Refined

    def __init__(
        self,
        regularization: float = 1.0,
        class_weight: str | Mapping[Any, float] | None = None,
        row_weights: str = "auto",
        missing: str = "ignore",
        monotone: Mapping[str, int] | None = None,
    ) -> None:
        self.regularization = regularization
        self.class_weight = class_weight
        self.row_weights = row_weights
        self.missing = missing
        self.monotone = monotone


class PairwiseNB(ScorecardClassifier):
    """An additive model with a table per attribute and per chosen pair.

    The arguments are those of `PairwiseNaiveBayesLearner`, less `preprocessors`.
    """

    _recipe_type = Pairwise

    def __init__(
        self,
        max_pairs: int | None = None,
        regularization: float = 1.0,
        class_weight: str | Mapping[Any, float] | None = None,
        row_weights: str = "auto",
        missing: str = "learn",
        monotone: Mapping[str, int] | None = None,
    ) -> None:
        self.max_pairs = max_pairs
        self.regularization = regularization
        self.class_weight = class_weight
        self.row_weights = row_weights
        self.missing = missing
        self.monotone = monotone
