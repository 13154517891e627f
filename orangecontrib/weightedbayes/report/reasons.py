"""The strongest reasons for a class in each row, found a block of rows at a time.

A reason is a term that speaks more for the class in this row than in the average training row.
So it does not matter where a learner has put a term's zero.
"""

from collections.abc import Container
from numbers import Integral

import numpy as np
import pandas as pd

from ..common.blocks import BLOCK_CELLS, Progress, cut_into_blocks, no_progress
from ..common.matrices import Matrix
from ..features import is_unseen
from ..model.card import Card
from ..model.scoring import without_vetoes
from .parts import value_texts

#: A smaller effect is rounding, and no reason.
LEAST_EFFECT = 1e-12
SPARSE_ROWS = 64


def reasons(
    card: Card,
    X: Matrix,
    target: int,
    n: int = 4,
    progress: Progress = no_progress,
    by_attribute: bool = False,
    binned: Container[str] = (),
) -> pd.DataFrame:
    """Do as `Scorecard.reasons` does, for rows that are matched already."""
    if isinstance(n, bool) or not isinstance(n, Integral) or n < 0:
        raise ValueError(f"n must be a whole number of 0 or more, not {n!r}.")
    n = min(n, len(card.features if by_attribute else card.terms))
    probabilities = card.scoring.probabilities(X)
    columns = {
        "prediction": np.array(card.classes, dtype=object)[card.decide(probabilities)],
        "probability": probabilities[:, target],
    }
    terms, effects = _strongest(card, X, target, n, progress, by_attribute)
    names = np.array([*(term.name for term in card.terms), ""], dtype=object)
    values = _values(card, X, terms, binned)
    for k in range(n):
        columns[f"reason {k + 1}"] = names[terms[:, k]]
        columns[f"value {k + 1}"] = values[:, k]
        columns[f"effect {k + 1}"] = effects[:, k]
    return pd.DataFrame(columns)


def _strongest(
    card: Card, X: Matrix, target: int, n: int, progress: Progress, by_attribute: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return terms and their effects, both (rows, n); -1 and NaN where there are no more."""
    scoring, n_rows = card.scoring, X.shape[0]
    by_line, tilts = card.effects(scoring.table, target), _tilts(card, target)
    terms, effects = np.empty((n_rows, n), dtype=np.intp), np.empty((n_rows, n))
    every = np.arange(len(card.terms))
    usual, zero_slots = card.effects(card.training.averages, target), scoring.coding.zero_slots
    by_zero = np.argsort(usual[: len(zero_slots)] - by_line[zero_slots], kind="stable")
    row_cells = len(every) if isinstance(X, np.ndarray) else BLOCK_CELLS / SPARSE_ROWS
    for block in cut_into_blocks(n_rows, row_cells) if n else ():
        rows = X[block]
        if isinstance(rows, np.ndarray):
            candidates, lines = every, scoring.lines(rows)
        else:
            # Of the columns that are 0 in the whole block, only the strongest can be reasons.
            stored = np.union1d(rows.indices, np.array(list(scoring.curves), dtype=np.intp))
            stored = np.union1d(stored, scoring.pairs)
            used = np.union1d(stored, by_zero[: len(stored) + n])
            candidates = np.r_[used, every[len(card.features) :]]
            values = rows[:, used].toarray()
            singles = scoring.coding.slots(values, used)
            singles[is_unseen(values)] = scoring.no_evidence
            lines = np.hstack([singles, scoring.pair_lines(rows)])
        found, each = by_line[lines], np.arange(len(lines))
        for term, on_curve, scores in scoring.on_curves(rows):
            found[on_curve, candidates.searchsorted(term)] = card.effects(scores, target)
        found -= usual[candidates]
        found = _with_pairs_shared(found, tilts, lines, candidates, scoring.pairs, by_attribute)
        found[scoring.undecided(rows)] = 0
        for k in range(n):
            best = found.argmax(axis=1)
            terms[block, k], effects[block, k] = candidates[best], found[each, best]
            found[each, best] = -np.inf
        progress(block.stop / n_rows)
    against = effects <= LEAST_EFFECT
    terms[against], effects[against] = -1, np.nan
    return terms, effects


def _tilts(card: Card, target: int) -> np.ndarray:
    """Return for each line of the scoring table how much more than half is a pair's first value's.

    These are Shapley's shares: a value answers for the mean effect of the training rows that have
    it, and what is left is halved. A row that misses the bonus "no arrears and an old account" by
    its young account must not be told that it has no arrears.
    """
    tilts = [np.zeros(card.scoring.coding.n_slots)]
    for pair in card.pairs:
        effects = card.effects(without_vetoes(pair.scores), target)
        rows = np.zeros(effects.shape) if pair.counts is None else pair.counts.sum(axis=-1)
        effects -= np.sum(effects * rows) / (rows.sum() or 1)
        first, second = (
            np.sum(effects * rows, axis) / np.maximum(rows.sum(axis), 1e-300) for axis in (1, 0)
        )
        tilts.append(np.subtract.outer(first, second).ravel() / 2)
    return np.concatenate([*tilts, [0]])


def _with_pairs_shared(
    effects: np.ndarray,
    tilts: np.ndarray,
    lines: np.ndarray,
    terms: np.ndarray,
    pairs: np.ndarray,
    by_attribute: bool,
) -> np.ndarray:
    """Move pairs' effects to their attributes: always, or else where only one of them is a cause.

    `effects` and `lines` have a column for each of `terms`, which are sorted, with the pairs last.
    """
    n_singles = len(terms) - len(pairs)
    for column, places in enumerate(terms[:n_singles].searchsorted(pairs), n_singles):
        whole = effects[:, [column]]
        shares = whole / 2 + np.outer(tilts[lines[:, column]], [1, -1])
        if not by_attribute:
            is_alone = (shares > LEAST_EFFECT) & (shares[:, ::-1] <= 0) & (whole > 0)
            shares = np.where(is_alone, whole, 0)
        with np.errstate(invalid="ignore"):
            effects[:, places] += shares
        effects[shares.any(axis=1), column] = 0
    if len(pairs):
        effects[np.isnan(effects)] = -np.inf  # a veto of the class outweighs one of its rival
    return effects


def _values(card: Card, X: Matrix, terms: np.ndarray, binned: Container[str]) -> np.ndarray:
    """Write out the rows' own values in the terms of shape (rows, n)."""
    texts = np.full(terms.size, "", dtype=object)
    for term, places in pd.Series(terms.ravel()).groupby(terms.ravel()).indices.items():
        if term >= 0:
            texts[places] = value_texts(card, card.terms[term], X, places // terms.shape[1], binned)
    return texts.reshape(terms.shape)
