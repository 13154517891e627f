"""The algorithm for texts, and for counts of their words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from ...common.blocks import Progress
from ...common.matrices import Matrix, as_matrix
from ...common.messages import listing
from ...features import Feature, Numeric, Word
from ...features.base import Text as TextFeature
from ...features.text import learn_words, vocabularies
from ...model.card import Card, with_about
from ...model.terms import About
from ..dataset import Dataset
from ..fitted import Fitted
from ..information import effect_sizes
from ..sample import Sample, Summary
from ..text import fit_words
from . import arguments
from .base import Algorithm
from .drift_record import with_held_out_bands

NOT_NEGATIVE = "The text learner takes word counts or TF-IDF values, which are 0 or more."
NO_WORDS = "The data has no words to count. Give it a column of text, or a Bag of Words."
NOT_TEXT = (
    "Left out, as they are not text: {}. To use them together with a text, take the refined or "
    "the pairwise learner, and set the text column's type to text."
)
MEANINGS = {
    "auto": "How far the word moves the documents' scores. Scaled so that the largest is 1.",
    "kl": "The paper's weight of 'present or absent'. Scaled so that the largest is 1.",
    "uniform": "A weight of 1 for each word: plain multinomial naive Bayes.",
}


def negative_columns(X: Matrix, features: Sequence[Feature]) -> list[str]:
    """Name the columns that hold a value below 0."""
    found = np.nonzero(X < 0)[1] if isinstance(X, np.ndarray) else X.indices[X.data < 0]
    return [features[i].name for i in np.unique(found)]


@dataclass(kw_only=True)
class Text(Algorithm):
    """Naive Bayes on the words that a document has."""

    name = "text"
    takes_text = True

    weighting: str = "auto"

    def __post_init__(self) -> None:
        super().__post_init__()
        arguments.one_of("weighting", self.weighting, MEANINGS)

    def _fit_checked(self, data: Dataset, progress: Progress) -> Card:
        data = data.without(self.ignores)
        texts = text_columns(data)
        if not texts:
            return super()._fit_checked(data, progress)
        names = tuple(feature.name for feature in data.features if feature.name not in texts)
        words = words_in(data)._replace(left_out=data.left_out + names)
        card = super()._fit_checked(words, progress)
        sizes = column_sizes(card, words)
        largest = max(sizes.values(), default=0) or 1
        weights = {name: sizes.get(name, 0) / largest for name in texts}
        notes = wordless(data, words) + [text for text in card.about.warnings if text != NO_WORDS]
        if names:
            notes.insert(0, NOT_TEXT.format(listing(names, 20)))
        return with_about(card, text_weights=weights, warnings=tuple(notes))

    def scorecard(self, sample: Summary, data: Dataset, fitted: Fitted, about: About) -> Card:
        """Finish a fit, with a record of how the documents that it held out score."""
        card = super().scorecard(sample, data, fitted, about)
        if fitted.held_out is None:
            return card
        present, weights = fitted.held_out
        scores = np.zeros((len(weights), len(card.classes)))
        scores[:, sample.classes] = present
        return with_held_out_bands(card, scores, weights)

    def _fit(self, sample: Sample, data: Dataset, progress: Progress) -> tuple[Fitted, About]:
        if others := [f.name for f in data.features if type(f) not in (Numeric, Word)]:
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
        return tuple(
            f if isinstance(f, Word) else Word(f.name, source=f.source) for f in data.features
        )


def text_columns(data: Dataset) -> list[str]:
    """Name the columns of free text."""
    return [feature.name for feature in data.features if isinstance(feature, TextFeature)]


def words_in(data: Dataset) -> Dataset:
    """Return the same rows as counts of the words of their text columns."""
    if data.texts is None:
        raise ValueError(
            f"The words of {listing(text_columns(data))} need their rows in memory. Fit on the "
            "rows, or a sample of them, without Dask or streaming."
        )
    usable, taken = data.usable, {data.target, *(f.name for f in data.features)}
    learnt = [learn_words(data.texts[name], name, usable, taken) for name in text_columns(data)]
    features = tuple(feature for vocabulary, _ in learnt for feature in vocabulary)
    X = as_matrix(sp.hstack([counts for _, counts in learnt], format="csr"))
    if data.chosen_words is not None:
        kept = [i for i, word in enumerate(features) if word.name in data.chosen_words]
        X, features = X[:, kept], tuple(features[i] for i in kept)
    return data._replace(X=X, features=features, texts=None)


def wordless(data: Dataset, words: Dataset) -> list[str]:
    """Warn of the text columns of `data` that have given none of the `words`."""
    used = {feature.source for feature in words.features}
    names = [name for name in text_columns(data) if name not in used]
    if not names:
        return []
    return [f"No word of {listing(names)} occurs in two different texts, so the text adds nothing."]


def mean_size(scores: np.ndarray, rows: np.ndarray, card: Card) -> float:
    """Return how far scores (..., classes) are from their mean over the classes, on average."""
    sizes = effect_sizes(scores[..., np.isfinite(card.intercept)])
    return float(np.sum(sizes * rows) / max(rows.sum(), 1e-300))


def column_sizes(card: Card, words: Dataset) -> dict[str, float]:
    """Return how far all the words of each text column move a training row from the average one."""
    rows = ~np.isnan(words.labels) * (1.0 if words.weights is None else words.weights)
    coding, sizes = card.scoring.coding, {}
    present, table = coding.one_hot(as_matrix(words.X)), card.scoring.table[: coding.n_slots]
    for (name, _), numbers in vocabularies(card.features).items():
        scores = present.add_up(table * np.isin(coding.owner, list(numbers.values()))[:, None])
        sizes[name] = mean_size(scores - np.average(scores, axis=0, weights=rows), rows, card)
    return {name: size if size > 1e-12 else 0.0 for name, size in sizes.items()}
