"""A table's model and that of its text, fitted apart and then added up.

Both may know the same thing, so each is multiplied by a factor that rows held out decide.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from ...common.blocks import Progress, no_progress, stage
from ...common.matrices import as_matrix
from ...common.softmax import log_loss
from ...model.terms import Term
from ...scorecard import Scorecard
from ..drawing import hashes_of
from ..sample import Sample
from ..text import fit_words
from .dataset import Dataset
from .text import Text
from .words import column_sizes, mean_size

N_FOLDS = 5
#: Folds are held out until they hold this many rows, which settle two factors well.
ENOUGH_HELD_OUT = 1500
#: The precision of each factor's logarithm about 0: with few rows, the two simply add up.
FACTOR_PRECISION = 4.0

#: Fits the table's other columns on the rows that have a weight.
TableFit = Callable[[Dataset, np.ndarray | None, Progress], Scorecard]


def beside_text(
    card: Scorecard,
    refit: TableFit,
    table: Dataset,
    words: Dataset,
    counts: np.ndarray | None,
    progress: Progress,
) -> Scorecard:
    """Add words to the `card` of a table's other columns, which `refit` can make of fewer rows."""
    counts = np.ones(len(table.labels)) if counts is None else counts
    words = words._replace(weights=counts)
    text = Text(row_weights="counts")._fit_checked(words, stage(progress, 0, 0.3))
    held = list(_held_out(refit, table, words, counts, stage(progress, 0.3, 1)))
    known = np.isfinite(card.intercept)
    factors, offsets = np.ones(2), np.zeros(len(known))
    if held:
        scores, y, weights = map(np.concatenate, zip(*held, strict=True))
        factors, offsets[known] = _blend(
            scores[:, known], card.prior[known], (known.cumsum() - 1)[y], weights
        )
    sizes = {name: factors[1] * size for name, size in column_sizes(text, words).items()}
    return _joined(card, text, factors, offsets, sizes)


def _held_out(
    refit: TableFit, table: Dataset, words: Dataset, counts: np.ndarray, progress: Progress
) -> Iterator[tuple[np.ndarray, ...]]:
    """Yield what the two models add to rows they did not see, (rows, classes, 2); y; weights."""
    X, teaches = as_matrix(words.X), ~np.isnan(table.labels) & (counts > 0)
    # By the words alone, so that equal texts share a fold whatever the order of the rows.
    keys = (X > 0) @ (hashes_of(f.name for f in words.features) >> np.uint64(44)).astype(float)
    # Each class is dealt out evenly, or the offsets would learn a fold's chance mix of classes.
    ranks = np.unique(
        keys[teaches] + table.labels[teaches] * (keys.max(initial=0) + 1), return_inverse=True
    )[1]
    folds, n_held = np.zeros(len(keys), dtype=np.intp), 0
    folds[teaches] = ranks % N_FOLDS
    n_folds = min(N_FOLDS, int(ENOUGH_HELD_OUT * N_FOLDS / teaches.sum()) + 1)
    for fold in range(N_FOLDS):
        inner = np.where(teaches & (folds != fold), counts, 0)
        seen = np.unique(table.labels[inner > 0])
        rows = np.flatnonzero(teaches & (folds == fold) & np.isin(table.labels, seen))
        if len(seen) < 2 or not len(rows):
            continue
        part = stage(progress, min(fold / n_folds, 1), min((fold + 1) / n_folds, 1))
        card = refit(table, inner, part)
        sample = Sample(X, words.labels, words.n_values, inner)
        fitted, scores = (
            fit_words(sample, "auto", no_progress),
            np.zeros((len(rows), len(table.classes), 2)),
        )
        scores[..., 0] = card.scoring.table[card.scoring.lines(as_matrix(table.X)[rows])].sum(
            axis=1
        )
        scores[:, sample.classes, 1] = fitted.counts.coding.one_hot(X[rows]).add_up(fitted.table)
        yield scores, table.labels[rows].astype(np.intp), counts[rows]
        if (n_held := n_held + len(rows)) >= ENOUGH_HELD_OUT:
            return


def _blend(
    scores: np.ndarray, prior: np.ndarray, y: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the two factors, and an offset for each class, that give the least log loss."""

    def loss_and_gradient(point: np.ndarray) -> tuple[float, np.ndarray]:
        factors, offsets = np.exp(point[:2]), point[2:]
        loss, errors = log_loss(scores @ factors + offsets + prior, y, weights)
        gradient = np.r_[factors * np.einsum("rc,rcm->m", errors, scores), errors.sum(axis=0)]
        return loss + FACTOR_PRECISION * point @ point / 2, gradient + FACTOR_PRECISION * point

    start, bounds = np.zeros(2 + len(prior)), [(-30, 30)] * (2 + len(prior))
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return np.exp(best[:2]), best[2:]


def _joined(
    card: Scorecard,
    text: Scorecard,
    factors: np.ndarray,
    offsets: np.ndarray,
    columns: dict[str, float],
) -> Scorecard:
    """Put the words after the other features. A text column weighs as one attribute among those."""
    sizes = [factors[0] * mean_size(t.scores, np.sum(t.counts, axis=-1), card) for t in card.terms]  # type: ignore[arg-type]
    largest = max([*sizes, *columns.values()], default=0) or 1
    weights = {name: float(size / largest) for name, size in columns.items()}
    terms = [
        t._replace(
            scores=t.scores * factors[0],
            errors=None if t.errors is None else t.errors * factors[0],
            weight=float(size / largest),
        )
        for t, size in zip(card.terms, sizes, strict=True)
    ]
    table = text.scoring.table * factors[1]
    table.flags.writeable = False
    slots = map(
        slice, text.scoring.coding.starts.tolist(), (text.scoring.coding.missing + 1).tolist()
    )
    words = [
        Term(t.features, table[own], t.counts, None, t.weight * weights[str(f.source)])
        for f, t, own in zip(text.features, text.terms, slots, strict=True)
    ]
    n_singles = len(card.features)
    return replace(
        card,
        intercept=card.intercept + offsets,
        features=card.features + text.features,
        terms=(*terms[:n_singles], *words, *terms[n_singles:]),
        about=card.about._replace(
            score_bands=None,  # they were those of the table alone
            text_weights=weights,
            warnings=card.about.warnings + text.about.warnings,
        ),
    )
