"""The estimator for texts, and for counts of their words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn.utils.validation import check_is_fitted

from ..common.matrices import Matrix
from ..common.messages import listing, warn
from ..fit.algorithms import Dataset, Text
from ..fit.algorithms.text import NOT_NEGATIVE, negative_columns
from ..model.card import Card
from . import inputs
from .base import ScorecardClassifier


class TextNB(ScorecardClassifier):
    """Naive Bayes on the words that a document has, each with a weight.

    Examples
    --------
    >>> texts = ["Win cash now", "Cash prize", "Win a prize", "Lunch at noon", "See you at lunch"]
    >>> model = TextNB().fit(texts, ["spam", "spam", "spam", "ham", "ham"])
    >>> model.predict(["A cash prize for you"]).tolist()
    ['spam']
    """

    _algorithm_type, _finds_text = Text, True

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit on texts, or on the counts of their words.

        Parameters
        ----------
        X : list, Series, DataFrame or matrix
            The texts, a table with text columns, or word counts of shape (rows, words).
        y : array of shape (rows,)
            The classes.
        sample_weight : array of shape (rows,), optional
            The row weights; `row_weights` says what they mean.

        Examples
        --------
        >>> TextNB().fit([[2, 0], [0, 1]], ["spam", "ham"]).predict([[1, 0]]).tolist()
        ['spam']
        """
        return super().fit(_as_column(X, getattr(X, "name", None)), y, sample_weight)

    def name_words(self, vocabulary: Sequence[str] | Mapping[str, int]) -> Self:
        """After a fit on an array of counts, call its columns by their words, not x0, x1, ...

        Parameters
        ----------
        vocabulary : sequence or mapping
            A vectorizer's `get_feature_names_out()` or its `vocabulary_`.

        Examples
        --------
        >>> model = TextNB().fit([[2, 0], [0, 1]], ["spam", "ham"]).name_words(["cash", "lunch"])
        >>> [term.name for term in model.scorecard_.terms]
        ['cash', 'lunch']
        """
        check_is_fitted(self)
        card = self.scorecard_
        if hasattr(self, "feature_names_in_") or card.about.text_weights:
            raise ValueError("The words have their names already, from the training data.")
        if isinstance(vocabulary, Mapping):
            vocabulary = sorted(vocabulary, key=vocabulary.__getitem__)
        words = list(map(str, vocabulary))
        if not len(words) == len(set(words)) == self.n_features_in_:
            raise ValueError(
                f"Expected {self.n_features_in_:,} different words, one for each column, "
                f"but got {len(set(words)):,} in a list of {len(words):,}."
            )
        names = dict(zip(self._column_names, words, strict=True))
        features = tuple(feature.replace(name=names[feature.name]) for feature in card.features)
        self.scorecard_ = replace(
            card,
            features=features,
            terms=tuple(term._replace(features=(names[term.name],)) for term in card.terms),
            target=inputs.target_of(pd.Series(name=card.target), features),
            about=card.about._replace(left_out=tuple(map(names.__getitem__, card.about.left_out))),
        )
        self._columns = words
        return self

    def _matched(self, X: Any) -> Matrix:
        texts = list(self.scorecard_.about.text_weights or ())
        if texts and isinstance(X, str):
            raise ValueError("Expected a list of texts, not one text. Write [text].")
        return super()._matched(_as_column(X, texts[0], True) if len(texts) == 1 else X)

    def _lazily(self, method: str, X: Any) -> Any:
        check_is_fitted(self)
        is_series = X.ndim == 1 and hasattr(X, "to_frame")
        texts = list(self.scorecard_.about.text_weights or ()) if is_series else []
        return super()._lazily(method, X.to_frame(texts[0]) if len(texts) == 1 else X)

    def _dataset(self, X: Any, y: Any, weights: Any) -> tuple[Dataset, np.ndarray]:
        # A warning where the learner raises: scikit-learn requires every estimator that has
        # class_weight to fit on negative values.
        data, classes = super()._dataset(X, y, weights)
        if not data.texts and (names := negative_columns(data.X, data.features)):
            warn(f"Negative values in {listing(names)} count as absent words. {NOT_NEGATIVE}")
            rows = data.X.copy()
            cells = rows if isinstance(rows, np.ndarray) else rows.data
            cells[cells < 0] = 0
            data = data._replace(X=rows)
        return data, classes

    def _keep(self, card: Card, classes: np.ndarray, X: Any, said: Sequence[str] = ()) -> Self:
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


def _as_column(X: Any, name: Any, are_texts: bool = False) -> Any:
    """Make a DataFrame of a sequence of texts, and leave anything else as it is."""
    is_list = isinstance(X, list | tuple) and not any(isinstance(c, list | tuple) for c in X[:1])
    flat = is_list or len(getattr(X, "shape", ())) == 1
    if not flat or inputs.is_dask(X) or not (are_texts or any(isinstance(c, str) for c in X)):
        return X
    return pd.DataFrame({name if isinstance(name, str) else "text": list(X)})
