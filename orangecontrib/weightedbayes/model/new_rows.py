"""The one reader of new rows, which also tells how unlike the training rows they are."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from ..common.matrices import Matrix, as_matrix
from ..common.messages import caution, counted, listing
from ..features import Feature, Text, is_unseen
from ..features.cells import has_numeric_type, plain_form
from ..features.frames import as_frame
from ..features.matching import MOST_NAMED, Columns, MismatchError, assembled, columns_of, find
from ..features.text import count_words
from .card import Card
from .words import text_columns_of, without_text

#: Fewer rows say nothing of a column: a single case may well be missing, or extreme.
FEWEST_WATCHED = 5
#: Shares are taken from about this many rows of each table or chunk, evenly spread.
MOST_WATCHED = 2000
#: A column has gone missing if most cells are, and that is this much more of them than in training.
MORE_MISSING = 0.3


def frame_of(rows: Any) -> pd.DataFrame:
    """Do as `as_frame` does, or raise a ValueError that says what it takes."""
    if (frame := as_frame(rows)) is None:
        raise ValueError(
            f"Expected a pandas DataFrame, a polars or Arrow table, or a dict of one row's values, "
            f"not {type(rows).__name__}."
        )
    return frame


def match_rows(card: Card, rows: Any) -> Matrix:
    """Return rows with a column for each of the scorecard's features."""
    table = without_text(card)
    columns = columns_of(frame_of(rows), table.features)
    X = match(table.features, columns, idle_features(table))
    caution_if_unlike(table, X)
    return with_words(card, X, columns.names, columns.series)


def match(features: Sequence[Feature], columns: Columns, idle: Collection[str] = ()) -> Matrix:
    """Read one whole table, and warn of the cells that are not known."""
    reader = RowReader(features, columns.names, idle)
    X = reader.read(columns)
    reader.caution()
    return X


class RowReader:
    """Reads a table, whole or a chunk at a time, as these features.

    Parameters
    ----------
    features : sequence of Feature
    names : sequence of str
        The table's columns.
    idle : collection of str
        The features that change no prediction, whose columns may be absent or hold anything.
    strict : bool
        Whether an unreadable cell is an error, and any new category is told of, as at the command.
    """

    def __init__(
        self,
        features: Sequence[Feature],
        names: Sequence[str],
        idle: Collection[str] = (),
        strict: bool = False,
    ) -> None:
        self._features, self._idle, self._strict = features, idle, strict
        self._found = find(features, names, idle)
        self._known, self._unseen = Counter[Feature](), Counter[Feature]()
        self._examples: dict[Feature, list[str]] = {}
        self._told: set[Feature] = set()
        self._doubts: dict[Feature, str] = {}

    def read(self, columns: Columns) -> Matrix:
        """Return a matrix of shape (rows, features); sparse if the `ready` columns are."""
        taken, converted = {}, {}
        for i, feature in enumerate(self._features):
            if feature.name in columns.places:
                taken[i] = columns.places[feature.name]
            elif feature.name in self._found:
                column = columns.series(self._found[feature.name])
                converted[i] = feature.read(column)
                if feature.name not in self._idle:
                    self._note(feature, column, converted[i])
            elif feature.is_required:
                converted[i] = np.full(columns.ready.shape[0], np.nan)
        return assembled(columns.ready, taken, converted, len(self._features))

    def _note(self, feature: Feature, column: pd.Series, values: np.ndarray) -> None:
        """Count the cells that are not known, or stop if the column is of another type."""
        name, are_numbers = feature.name, has_numeric_type(column)
        unseen, n_known = is_unseen(values), int(np.count_nonzero(~np.isnan(values)))
        self._known[feature] += n_known
        if feature.holds == "dates" and are_numbers and outside_span(feature, values):
            as_seconds = "holds numbers and not dates. They were read as seconds since 1970"
            self._doubts[feature] = f"'{name}' {as_seconds}."
        misfit = are_numbers and (unseen.any() or (feature.other and n_known))
        if feature.categories and misfit and _are_words(feature.members):
            known = listing(feature.categories, 3)
            raise MismatchError(f"'{name}' holds numbers, but in training it held {known}.")
        if not unseen.any():
            return
        examples = self._examples.setdefault(feature, examples_of(column[unseen]))
        self._unseen[feature] += int(unseen.sum())
        are_mistakes = feature.is_unreadable(values).any()
        if are_mistakes and self._strict:
            raise MismatchError(
                f"{unreadable(column[unseen], feature)} Correct the cell, or leave it empty."
            )
        # A mistyped number or date is no evidence alone, just as it is among other rows.
        is_slip = len(column) < FEWEST_WATCHED and any(map(str.isdigit, examples[0]))
        if are_mistakes and not n_known and (not is_slip or column.dtype.kind == "M"):
            raise MismatchError(f"'{name}' must hold {feature.holds}, not {listing(examples)}.")
        # A new number among categories such as 0 and 1 is more likely a count than a new category.
        if are_mistakes or self._strict or feature.is_pooled or not _are_words(examples):
            self._told.add(feature)

    def caution(self) -> None:
        """Warn, once for all chunks, of the cells that gave no evidence."""
        doubts = list(self._doubts.values())
        for feature, n_unseen in self._unseen.items():
            if feature in self._told or n_unseen > self._known[feature]:
                finding = "has values that the model does not know"
                if feature.categories is None and not feature.levels:
                    finding = f"must hold {feature.holds}, and some cells do not"
                doubts.append(
                    f"'{feature.name}' {finding}. They give no evidence: "
                    f"{counted(n_unseen, 'cell')}, such as {listing(self._examples[feature])}."
                )
        if doubts:
            caution(" ".join(doubts[:MOST_NAMED]))


def unreadable(cells: pd.Series, feature: Feature) -> str:
    """Name the first of these cells, which could not be read. A file's rows count from 1."""
    place = cells.index[0]
    if cells.index.names == ["file", "data row"]:
        place = f"{place[1]} of {place[0]}"
    row = f"{'data row' if 'data row' in cells.index.names else 'row'} {place}"
    cell = str(cells.iloc[0])[:40]
    text = f"Column '{feature.name}' holds {feature.holds}, but {row} has '{cell}'."
    if any(map(str.isdigit, cell)):
        option = "--dates" if feature.holds == "dates" else "--decimal"
        text += (
            " The training data had another format. If the whole file is written in this way, "
            f"give {option}."
        )
    return text


def examples_of(column: pd.Series) -> list[str]:
    """Return the first few distinct cells, short enough for a message."""
    return [str(cell)[:40] for cell in column.iloc[:1000].unique()[:3]]


def _are_words(cells: Collection[str]) -> bool:
    return all(isinstance(plain_form(cell), str) for cell in cells)


def outside_span(feature: Feature, values: np.ndarray) -> bool:
    """Tell whether most values lie outside those of training."""
    if feature.span is None:
        return False
    low, high = feature.span
    outside = ((values < low) | (values > high)) & ~np.isin(values, feature.codes)
    return bool(2 * outside.sum() > (~np.isnan(values)).sum())


def with_words(
    card: Card, X: Matrix, names: Sequence[str], series: Callable[[str], pd.Series]
) -> Matrix:
    """Add the counts of any text columns' words to rows that are matched `without_text`."""
    if not (texts := text_columns_of(card)):
        return X
    others = without_text(card).features
    wanted = [*others, *(Text(name) for name in texts)]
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
        if feature.is_required and feature.name not in paired and not term.scores.any()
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
    """Counts, chunk by chunk, each feature's missing values and those outside its span."""

    def __init__(self, card: Card) -> None:
        self._card, self._n_rows = card, 0
        self._missing, self._known, self._outside = np.zeros((3, len(card.features)))

    def add(self, X: Matrix) -> "Watch":
        """Count matched rows. Sparse ones are counts of words, never missing and with no span."""
        if isinstance(X, np.ndarray) and X.size:
            step = len(X) // MOST_WATCHED + 1
            rows, spans = X[::step], [f.span or (-np.inf, np.inf) for f in self._card.features]
            (low, high), missing = np.array(spans).T, np.isnan(rows)
            self._n_rows += step * len(rows)
            self._missing += step * (missing & ~is_unseen(rows)).sum(axis=0)
            self._known += step * (~missing).sum(axis=0)
            outside = (rows < low) | (rows > high)
            for i, codes in self._card.scoring.coding.special.items():
                # Any word joins "(other)", which therefore counts as outside.
                named = codes[:-1] if self._card.features[i].is_pooled else codes
                outside[:, i] &= ~np.isin(rows[:, i], named)
            self._outside += step * outside.sum(axis=0)
        return self

    def caution(self) -> None:
        """Warn of the columns that the model uses and that have gone missing or moved."""
        emptied = np.flatnonzero(
            (2 * self._missing > self._n_rows) & (self._n_rows >= FEWEST_WATCHED)
        )
        moved = np.flatnonzero((2 * self._outside > self._known) & (self._known >= FEWEST_WATCHED))
        if not len(emptied) and not len(moved):
            return
        idle, features = idle_features(self._card), self._card.features
        for text, places in {
            "Most values of {} are missing, unlike in training.": filter(self._was_filled, emptied),
            "Most values of {} lie outside those of training. Check the unit and the "
            "format.": moved,
        }.items():
            if names := [features[i].name for i in places if features[i].name not in idle]:
                caution(text.format(listing(names, 20)))

    def _was_filled(self, i: int) -> bool:
        counts = self._card.terms[i].counts
        then = 0 if counts is None or not counts.any() else counts[-1].sum() / counts.sum()
        return bool(self._missing[i] / self._n_rows > then + MORE_MISSING)
