"""The estimator for texts, and for counts of their words."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
import scipy.sparse as sp

from ..common.matrices import Matrix
from ..common.messages import listing, warn
from ..core.recipes import Dataset, Text
from ..core.recipes.text import NOT_NEGATIVE, negative_columns
from ..scorecard import Scorecard
from . import inputs
from .base import ScorecardClassifier


class TextNB(ScorecardClassifier):
    """Naive Bayes on the words that a document has, each with a weight.

    The arguments are those of `TextNaiveBayesLearner`, less `preprocessors`.
    """

    _recipe_type, _finds_text = Text, True

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit on a list or a Series of texts, on a table with text columns, or on counts."""
        return super().fit(_as_column(X, getattr(X, "name", None)), y, sample_weight)

    def _matched(self, X: Any) -> Matrix:
        texts = list(self.scorecard_.about.text_weights or ())
        return super()._matched(_as_column(X, texts[0]) if len(texts) == 1 else X)

    def _dataset(self, X: Any, y: Any, sample_weight: Any) -> tuple[Dataset, np.ndarray]:
        # A warning where the learner raises: scikit-learn requires every estimator that has
        # class_weight to fit on negative values.
        data, classes = super()._dataset(X, y, sample_weight)
        if not data.texts and (names := negative_columns(data.X, data.features)):
            warn(f"Negative values in {listing(names)} count as absent words. {NOT_NEGATIVE}")
            rows = data.X.copy()
            cells = rows if isinstance(rows, np.ndarray) else rows.data
            cells[cells < 0] = 0
            data = data._replace(X=rows)
        return data, classes

    def _keep(self, card: Scorecard, classes: np.ndarray, X: Any, said: Sequence[str] = ()) -> Self:
        # Laying out a vocabulary's tables takes longer than scoring thousands of documents.
        card.scoring.probabilities(sp.csr_array((1, len(card.features))))
        return super()._keep(card, classes, X, said)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # As MultinomialNB declares: the checks' clouds of points are not counts.
        tags.classifier_tags.poor_score = True
        return tags

    def _more_tags(self) -> dict[str, Any]:
        """The same, for scikit-learn 1.5."""
        return {"poor_score": True}


def _as_column(X: Any, name: Any) -> Any:
    """Make a DataFrame of a sequence of texts, and leave anything else as it is."""
    flat = isinstance(X, list | tuple) or getattr(X, "ndim", None) == 1
    if not flat or inputs.is_dask(X) or not any(isinstance(cell, str) for cell in X):
        return X
    return pd.DataFrame({name if isinstance(name, str) else "text": list(X)})
