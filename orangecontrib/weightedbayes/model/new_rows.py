"""New rows as a scorecard reads them, and a watch on how unlike the training rows they are."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from ..common.matrices import Matrix, as_matrix
from ..common.messages import caution, listing
from ..features import Feature, is_unseen
from ..features.frames import as_frame
from ..features.matching import columns_of, find, match, outside_span
from ..features.text import count_words
from .card import Card
from .words import text_columns_of, without_text

#: Fewer rows say nothing of a column: a single case may well be blank, or extreme.
FEWEST_WATCHED = 5
#: Shares are taken from about this many rows of each table or chunk, evenly spread.
MOST_WATCHED = 2000
#: A column has gone blank if most cells are, and that is this much more of them than in training.
MORE_BLANK = 0.3


def match_rows(card: Card, rows: Any) -> Matrix:
    """Return rows with a column for each of the scorecard's features; see `as_frame` for rows."""
    frame = as_frame(rows)
    if frame is None:
        raise ValueError(
            f"Expected a pandas DataFrame, a polars or Arrow table, or a dict of one row's values, "
            f"not {type(rows).__name__}."
        )
    table = without_text(card)
    columns = columns_of(frame, table.features)
    X = match(table.features, columns, idle_features(table))
    caution_if_unlike(table, X)
    return with_words(card, X, columns.names, columns.series)


def with_words(
    card: Card, X: Matrix, names: Sequence[str], series: Callable[[str], pd.Series]
) -> Matrix:
    """Add the counts of any text columns' words to rows that are matched `without_text`."""
    if not (texts := text_columns_of(card)):
        return X
    others = without_text(card).features
    wanted = [*others, *(Feature(name, "text") for name in texts)]
    found = find(wanted, names, {feature.name for feature in others})
    first, *rest = (
        count_words(series(found[text.name]), text.rule, text.words, len(card.features))
        for text in texts.values()
    )
    table = sp.csr_array(X)
    words = sum(rest, first)[:, len(others) :]
    return as_matrix(sp.hstack([table, words], format="csr"))


def idle_features(card: Card) -> set[str]:
    """Name the features that change no prediction. Words are never required, so none is named."""
    paired = {name for pair in card.pairs for name in pair.features}
    return {
        feature.name
        for feature, term in zip(card.features, card.terms, strict=False)
        if feature.kind != "word" and feature.name not in paired and not term.scores.any()
    }


def caution_if_unlike(card: Card, X: Matrix, may_be_raw: bool = True) -> None:
    """Warn of columns that are plainly not what they were in training."""
    if card.preprocessed and may_be_raw and (names := _seem_raw(card, X)):
        caution(
            f"The model expects preprocessed columns, and the values of {listing(names)} are "
            "unlike those in training. Apply the same preprocessors first."
        )
    else:
        Watch(card).add(X).caution()


def _seem_raw(card: Card, X: Matrix) -> list[str]:
    columns = X.T if isinstance(X, np.ndarray) else ()
    return [
        feature.name
        for feature, term, values in zip(card.features, card.terms, columns, strict=False)
        if outside_span(feature, values)
        or (term.counts is not None and not term.counts[-1].any() and np.isnan(values).any())
    ]


class Watch:
    """Counts, chunk by chunk, each feature's blanks and its values outside the training span."""

    def __init__(self, card: Card) -> None:
        self._card, self._n_rows = card, 0
        self._blank, self._known, self._outside = np.zeros((3, len(card.features)))

    def add(self, X: Matrix) -> "Watch":
        """Count matched rows. Sparse ones are counts of words, which have no blanks or span."""
        if isinstance(X, np.ndarray) and X.size:
            step = len(X) // MOST_WATCHED + 1
            rows, spans = X[::step], [f.span or (-np.inf, np.inf) for f in self._card.features]
            (low, high), missing = np.array(spans).T, np.isnan(rows)
            self._n_rows += step * len(rows)
            self._blank += step * (missing & ~is_unseen(rows)).sum(axis=0)
            self._known += step * (~missing).sum(axis=0)
            outside = (rows < low) | (rows > high)
            for i, codes in self._card.scoring.coding.special.items():
                outside[:, i] &= ~np.isin(rows[:, i], codes)
            self._outside += step * outside.sum(axis=0)
        return self

    def caution(self) -> None:
        """Warn of the columns that the model uses and that have gone blank or moved."""
        blank = np.flatnonzero((2 * self._blank > self._n_rows) & (self._n_rows >= FEWEST_WATCHED))
        moved = np.flatnonzero((2 * self._outside > self._known) & (self._known >= FEWEST_WATCHED))
        if not len(blank) and not len(moved):
            return
        idle, features = idle_features(self._card), self._card.features
        for text, places in {
            "Most cells of {} are blank, unlike in training.": filter(self._was_filled, blank),
            "Most values of {} lie outside those of training, and get the score of the nearest "
            "end. Check the unit and the spelling.": moved,
        }.items():
            if names := [features[i].name for i in places if features[i].name not in idle]:
                caution(text.format(listing(names, 20)))

    def _was_filled(self, i: int) -> bool:
        counts = self._card.terms[i].counts
        then = 0 if counts is None or not counts.any() else counts[-1].sum() / counts.sum()
        return bool(self._blank[i] / self._n_rows > then + MORE_BLANK)
