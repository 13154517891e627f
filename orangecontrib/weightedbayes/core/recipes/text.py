"""The recipe for word counts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...columns.features import Feature
from ...common.blocks import Progress
from ...common.matrices import Matrix
from ...common.messages import listing
from ...model.terms import About
from ..fitted import Fitted
from ..sample import Sample
from ..summary import Summary
from ..text import fit_words
from . import arguments
from .base import Recipe
from .dataset import Dataset

NOT_NEGATIVE = "The text learner takes word counts or TF-IDF values, which are 0 or more."
NO_WORDS = "The data has no words to count. Turn texts into counts first, with Bag of Words."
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
class Text(Recipe):
    """Naive Bayes on the words that a document has."""

    name = "text"

    weighting: str = "auto"

    def __post_init__(self) -> None:
        super().__post_init__()
        arguments.one_of("weighting", self.weighting, MEANINGS)

    def _fit(self, sample: Sample, data: Dataset, progress: Progress) -> tuple[Fitted, About]:
        if others := [f.name for f in data.features if f.kind not in ("number", "word")]:
            raise ValueError(
                f"The text learner takes word counts, not categories or dates as in "
                f"{listing(others)}. Leave such columns out, make them numeric if they are "
                "counts, or use another learner."
            )
        if names := negative_columns(sample.rows(), data.features):
            raise ValueError(f"Negative values in {listing(names)}. {NOT_NEGATIVE}")
        warnings = () if data.features else (NO_WORDS,)
        about = About(weight_meaning=MEANINGS[self.weighting], scaling="max", warnings=warnings)
        return fit_words(sample, self.weighting, progress), about

    def _features(self, sample: Summary, data: Dataset) -> tuple[Feature, ...]:
        return tuple(Feature(f.name, "word", source=f.source) for f in data.features)
