"""Records how the training rows score, which cannot be worked out from the counts later."""

from dataclasses import replace

import numpy as np

from ...model.bands import score_bands
from ...model.terms import ScoreBands
from ...scorecard import Scorecard
from ..drawing import draw_size
from ..sample import Sample
from ..summary import Summary

#: A sample of this size adds about 0.001 to a stability index.
MOST_ROWS = 10_000


def with_score_bands(card: Scorecard, sample: Summary) -> Scorecard:
    """Add the bands of the training rows' scores, unless a tally has kept no rows."""
    size = min(MOST_ROWS, draw_size(len(card.features)))
    if isinstance(sample, Sample):
        rows = _chosen(sample.n_rows, size)
        X = sample.rows(rows)
        weights = np.ones(len(rows)) if sample.weights is None else sample.weights[rows]
    else:
        X, _, _, weights = sample.drawn(None)
    if not len(weights) or not card.features:
        return card
    known = np.flatnonzero(np.isfinite(card.intercept))
    cuts, counts = score_bands(card.scoring.probabilities(X), weights, known)
    scale = sample.class_counts.sum() / weights.sum()
    bands = ScoreBands(cuts, tuple(float(count * scale) for count in counts))
    return replace(card, about=card.about._replace(score_bands=bands))


def _chosen(n_rows: int, size: int) -> np.ndarray:
    if n_rows <= size:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(0).choice(n_rows, size, replace=False))
