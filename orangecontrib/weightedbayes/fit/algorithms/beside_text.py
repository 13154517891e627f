"""A table's model and that of its text, fitted apart and then added up."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from ...common.blocks import Progress, no_progress, stage
from ...common.coding import Coding
from ...common.matrices import as_matrix
from ...features import MISSING_LABEL
from ...features.text import are_missing
from ...model.card import Card, with_about
from ...model.terms import Term
from ..counts import crosstab
from ..dataset import Dataset
from ..information import ratio
from ..sample import Sample
from ..sampling import row_keys
from ..text import fit_words
from ..text.blending import Blend, HeldOutRows, blend_with_table
from ..text.documents import PRESENT, STRENGTHS
from .drift_record import with_held_out_bands
from .text import Text, column_sizes, mean_size, text_columns, wordless, words_in

#: A fifth of many rows is held out, and a third of fewer.
N_FOLDS, FEW_FOLDS, MANY_ROWS = 5, 3, 7500
#: Each fold costs two more fits, so folds are held out only until they hold this many rows.
ENOUGH_HELD_OUT = 500

#: Fits the table's other columns on the rows that have a weight.
TableFit = Callable[[Dataset, np.ndarray | None, Progress], Card]


def beside_text(
    card: Card,
    refit: TableFit,
    table: Dataset,
    given: Dataset,
    counts: np.ndarray | None,
    progress: Progress,
) -> Card:
    """Add the words of the `given` data to the `card` of its other columns, which `table` has.

    `refit` makes such a card of fewer rows, and `counts` says how many rows each stands for.
    """
    counts = np.ones(len(table.labels)) if counts is None else counts
    words = words_in(given)._replace(weights=counts)
    weights = dict.fromkeys(text_columns(given), 0.0)
    warnings = (*card.about.warnings, *wordless(given, words))
    card = with_about(card, text_weights=weights, warnings=warnings)
    if not words.features:
        return card
    text = Text(row_weights="counts")._fit_checked(words, stage(progress, 0, 0.3))
    missing = _missing_in(given, words)
    folds = list(_held_out(refit, table, words, np.asarray(missing.X), stage(progress, 0.3, 1)))
    held = HeldOutRows(*map(np.concatenate, zip(*folds, strict=True))) if folds else None
    blend = blend_with_table(held, card.prior, len(missing.features))
    blended = _blended_words(text, missing, blend)
    both = words._replace(X=sp.hstack([words.X, sp.csr_array(missing.X)], format="csr"))
    card = _joined(card, blended, blend, weights | column_sizes(blended, both))
    if held is None:
        return card
    return with_held_out_bands(card, _like_new_rows(held, text, blend), held.weights)


def _missing_in(data: Dataset, words: Dataset) -> Dataset:
    """Return whether each text of `data` that has given `words` is missing, as one word more."""
    assert data.texts is not None
    last = {str(word.source): word for word in words.features}
    X = np.column_stack([are_missing(data.texts[name]) for name in last]).astype(float)
    features = (
        w.replace(name=f"{name}: {MISSING_LABEL}", cuts=(PRESENT,)) for name, w in last.items()
    )
    return words._replace(X=X, features=tuple(features))


def _like_new_rows(held: HeldOutRows, text: Card, blend: Blend) -> np.ndarray:
    """Return the scores of the rows held out, as bold as the words of all rows make them."""
    known = np.isfinite(text.intercept)
    counts = np.concatenate([np.asarray(term.counts) for term in text.terms])
    bolder = _boldness(text.scoring.table[:-1, known], counts) * ratio(np.ones(1), held.boldness)
    words = held.scores[..., 1] * bolder[:, None] * blend.text_factor
    words += np.outer(held.lengths, blend.per_word) + held.missing @ blend.per_missing
    return held.scores[..., 0] * blend.table_factor + words


def _boldness(scores: np.ndarray, counts: np.ndarray) -> float:
    """Return how far a word's scores differ by class, as a root mean square over words and rows."""
    return float(np.average(scores.var(axis=1), weights=counts.sum(axis=1)) ** 0.5)


def _folds(table: Dataset, words: Dataset, counts: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the part of each row's count that is held out, whatever the order of the rows."""
    rows = np.flatnonzero(counts)
    # Three tells a word from a column of the table that has the same index and value.
    keys = row_keys(as_matrix(table.X)) + np.uint64(3) * row_keys(as_matrix(words.X))
    contents = np.unique(keys[rows], return_inverse=True)[1]
    # Each class is dealt out evenly, or the offsets would learn a fold's chance mix of classes.
    groups = np.unique(table.labels[rows] * len(rows) + contents, return_inverse=True)[1]
    n_folds = N_FOLDS if counts.sum() >= MANY_ROWS else FEW_FOLDS
    # Equal rows share a fold. But many, as of missing texts, would then be most of it.
    is_spread = np.bincount(groups, counts[rows]) >= n_folds
    folds = np.cumsum(~is_spread) % n_folds
    for fold in range(n_folds):
        held = np.zeros(len(counts))
        held[rows] = counts[rows] * np.where(is_spread, 1 / n_folds, folds == fold)[groups]
        yield held


def _held_out(
    refit: TableFit, table: Dataset, words: Dataset, missing: np.ndarray, progress: Progress
) -> Iterator[HeldOutRows]:
    counts = np.where(np.isnan(table.labels), 0, np.asarray(words.weights))
    X, n_held = as_matrix(words.X), 0.0
    for done, held in enumerate(_folds(table, words, counts)):
        inner = counts - held
        seen = np.unique(table.labels[inner > 0])
        rows = np.flatnonzero((held > 0) & np.isin(table.labels, seen))
        if len(seen) < 2 or not len(rows):
            continue
        # The number of folds is not known ahead, so the fraction only nears 1.
        card = refit(table, inner, stage(progress, 1 - 0.3**done, 1 - 0.3 ** (done + 1)))
        sample = Sample(X, words.labels, words.n_values, inner)
        fitted = fit_words(sample, "auto", no_progress)
        scores = np.zeros((len(rows), len(table.classes), 2))
        scores[..., 0] = card.scoring.scores(as_matrix(table.X)[rows])
        present = fitted.counts.coding.one_hot(X[rows])
        scores[:, sample.classes, 1] = present.add_up(fitted.table)
        lengths = present.add_up(_strengths(fitted.counts.coding)[:, None])[:, 0]
        boldness = np.full(len(rows), _boldness(fitted.table, fitted.counts.table))
        y = table.labels[rows].astype(np.intp)
        yield HeldOutRows(scores, lengths, missing[rows], y, held[rows], boldness)
        if (n_held := n_held + held[rows].sum()) >= ENOUGH_HELD_OUT:
            return


def _strengths(coding: Coding) -> np.ndarray:
    """Return how much a word counts in each slot of a coding of words."""
    levels = np.arange(coding.n_slots) - coding.starts[coding.owner]
    levels[coding.missing] = 0
    return STRENGTHS[levels]


def _with_missing(text: Card, missing: Dataset) -> Card:
    """Add the features of `missing`, with their counts but as yet no scores."""
    rows, terms = missing.usable, []
    y, weights = missing.labels[rows].astype(np.intp), np.asarray(missing.weights)[rows]
    for feature, column in zip(missing.features, missing.X[rows].T, strict=True):
        counts = crosstab([column.astype(np.intp), y], (3, len(text.classes)), weights)
        terms.append(Term((feature.name,), np.zeros_like(counts), counts))
    return replace(text, features=text.features + missing.features, terms=(*text.terms, *terms))


def _blended_words(text: Card, missing: Dataset, blend: Blend) -> Card:
    """Give the words their final scores, and as weights how far they move the rows."""
    text = _with_missing(text, missing)
    coding = text.scoring.coding
    table = text.scoring.table[:-1] * blend.text_factor
    table += np.outer(_strengths(coding), blend.per_word)
    table[coding.starts[-len(missing.features) :] + 1] = blend.per_missing
    table.flags.writeable = False
    rows = np.concatenate([np.asarray(term.counts) for term in text.terms]).sum(axis=1)
    spreads = table[:, np.isfinite(text.intercept)].var(axis=1)
    sizes = np.sqrt(np.bincount(coding.owner, rows * spreads))
    weights = (sizes / (sizes.max() or 1)).tolist()
    slots = map(slice, coding.starts.tolist(), (coding.missing + 1).tolist())
    terms = zip(text.terms, slots, weights, strict=True)
    return replace(
        text, terms=tuple(Term(t.features, table[own], t.counts, None, w) for t, own, w in terms)
    )


def _joined(card: Card, text: Card, blend: Blend, columns: dict[str, float]) -> Card:
    """Put the words after the other features. A text column weighs as one attribute among those."""
    factor = blend.table_factor
    sizes = [factor * mean_size(t.scores, np.asarray(t.counts).sum(-1), card) for t in card.terms]
    largest = max([*sizes, *columns.values()]) or 1
    terms = [
        term._replace(
            scores=term.scores * factor,
            errors=None if term.errors is None else term.errors * factor,
            weight=float(size / largest),
        )
        for term, size in zip(card.terms, sizes, strict=True)
    ]
    weights = {name: float(size / largest) for name, size in columns.items()}
    n_singles = len(card.features)
    words = [
        term._replace(weight=term.weight * weights[str(word.source)])
        for word, term in zip(text.features, text.terms, strict=True)
    ]
    return replace(
        card,
        intercept=card.intercept + blend.offsets,
        features=card.features + text.features,
        terms=(*terms[:n_singles], *words, *terms[n_singles:]),
        # The bands were those of the table alone.
        about=card.about._replace(text_weights=weights, score_bands=None),
    )
