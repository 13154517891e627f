"""The recipe for texts, and for counts of their words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...common.blocks import Progress
from ...common.matrices import Matrix, as_matrix
from ...common.messages import listing
from ...features import Feature
from ...model.card import Card
from ...model.terms import About
from ..fitted import Fitted
from ..sample import Sample
from ..summary import Summary
from ..text import fit_words
from . import arguments, screening
from .base import Recipe
from .dataset import Dataset
from .score_bands import with_held_out_bands
from .words import as_word, column_sizes, text_columns, wordless, words_in

NOT_NEGATIVE = "The text learner takes word counts or TF-IDF values, which are 0 or more."
NO_WORDS = "The data has no words to count. Give it a column of text, or a Bag of Words."
#: Beside a text, fewer numeric columns than this are no bag of words.
FEWEST_COUNTS = 10
MEANINGS = {
    "auto": "How far the word moves the documents' scores. Scaled so that the largest is 1.",
    "kl": "The paper's weight of 'present or absent'. Scaled so that the largest is 1.",
    "uniform": "A weight of 1 for each word: plain multinomial naive Bayes.",
}


def negative_columns(X: Matrix, features: Sequence[Feature]) -> list[str]:
    """Name the columns that hold a value below 0."""
    found = np.nonzero(X < 0)[1] if isinstance(X, np.ndarray) else X.indices[X.data < 0]
    return [features[i].name for i in np.unique(found)]


def holds_counts(X: Matrix, features: Sequence[Feature]) -> bool:
    """Tell a bag of words, beside which a text is spare, from measurements: it is mostly zeros."""
    if len(features) < FEWEST_COUNTS or any(feature.kind != "number" for feature in features):
        return False
    cells = X if isinstance(X, np.ndarray) else X.data
    return not (cells < 0).any() and 2 * np.count_nonzero(cells > 0) <= X.shape[0] * X.shape[1]


@dataclass(kw_only=True)
class Text(Recipe):
    """Naive Bayes on the words that a document has."""

    name = "text"
    takes_text = True

    weighting: str = "auto"

    def __post_init__(self) -> None:
        super().__post_init__()
        arguments.one_of("weighting", self.weighting, MEANINGS)

    def _fit_checked(self, data: Dataset, progress: Progress) -> Card:
        data = screening.without_ignored(data, self.ignores)
        texts = text_columns(data)
        if not texts:
            return super()._fit_checked(data, progress)
        others = screening.without_ignored(data, lambda feature: feature.kind == "text")
        if self._names_text() or not holds_counts(as_matrix(others.X), others.features):
            return self._fit_texts(data, progress)
        card = super()._fit_checked(others, progress)
        note = (
            f"Took the numeric columns for counts of words, and left out {listing(texts)}. "
            "To count a column's own words, set its type to text."
        )
        return replace(card, about=card.about._replace(warnings=(note, *card.about.warnings)))

    def _fit_texts(self, data: Dataset, progress: Progress) -> Card:
        texts = text_columns(data)
        names = tuple(feature.name for feature in data.features if feature.kind != "text")
        words = words_in(data, self.row_weights)._replace(left_out=data.left_out + names)
        card = super()._fit_checked(words, progress)
        sizes = column_sizes(card, words)
        weights = {
            name: sizes.get(name, 0) / (max(sizes.values(), default=0) or 1) for name in texts
        }
        notes = [
            f"Left out, as they are not text: {listing(names, 20)}. The refined and pairwise "
            "learners use such columns beside one whose type is set to text."
        ] * bool(names)
        notes += wordless(data, words) + [text for text in card.about.warnings if text != NO_WORDS]
        return replace(card, about=card.about._replace(text_weights=weights, warnings=tuple(notes)))

    def scorecard(self, sample: Summary, data: Dataset, fitted: Fitted, about: About) -> Card:
        """Finish a fit, with a record of how the documents that it held out score."""
        card = super().scorecard(sample, data, fitted, about)
        if fitted.held_out is None:
            return card
        present, weights = fitted.held_out
        scores = np.zeros((len(weights), len(card.classes)))
        scores[:, sample.classes] = present
        return with_held_out_bands(card, scores, weights)

    def _names_text(self) -> bool:
        return "text" in (self.types or {}).values()

    def _fit(self, sample: Sample, data: Dataset, progress: Progress) -> tuple[Fitted, About]:
        if others := [f.name for f in data.features if f.kind not in ("number", "word")]:
            raise ValueError(
                "The text learner takes texts or word counts, not categories or dates as in "
                f"{listing(others)}. Set a column's type to text if it holds words, or to number "
                "if it holds counts. Or leave such columns out, or use another learner."
            )
        if names := negative_columns(sample.rows(), data.features):
            raise ValueError(f"Negative values in {listing(names)}. {NOT_NEGATIVE}")
        warnings = () if data.features else (NO_WORDS,)
        about = About(weight_meaning=MEANINGS[self.weighting], scaling="max", warnings=warnings)
        return fit_words(sample, self.weighting, progress), about

    def _features(self, sample: Summary, data: Dataset) -> tuple[Feature, ...]:
        return tuple(map(as_word, data.features))
