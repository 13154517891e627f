"""Bands of a model's score and of its numbers, and how its training rows fell in them."""

import math

import numpy as np

from ..common.messages import require
from .terms import About, ScoreBands

N_BANDS = 10
#: Bands are recorded from so many rows at most, which adds about 0.002 to a stability index.
MOST_ROWS = 5000
#: Probabilities that are closer than this, relatively, are sums of equal scores.
TIE = 1e-9


def band_starts(probabilities: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Cut sorted probabilities into bands of about equal weight; returns where each one starts."""
    gaps = np.diff(probabilities)
    room = np.minimum(probabilities[1:], 1 - probabilities[:-1])
    places = np.flatnonzero(gaps > TIE * room + 4 * np.spacing(probabilities[1:]))
    if not len(places):
        return np.zeros(1, dtype=np.intp)
    shares = np.cumsum(weights)[places] / weights.sum()
    wanted = np.arange(1, N_BANDS) / N_BANDS
    above = np.minimum(shares.searchsorted(wanted), len(shares) - 1)
    below = np.maximum(above - 1, 0)
    nearest = np.where(wanted - shares[below] < shares[above] - wanted - TIE, below, above)
    return np.r_[0, places[np.unique(nearest)] + 1]


def score_bands(probabilities: np.ndarray, weights: np.ndarray, known: np.ndarray) -> ScoreBands:
    """Band rows by their probabilities (rows, classes). `known` are the classes that had rows."""
    cuts: tuple[float, ...] = ()
    if len(known) == 2:
        order = np.argsort(probabilities[:, known[1]], kind="stable")
        ordered = probabilities[order, known[1]]
        starts = band_starts(ordered, weights[order])[1:]
        cuts = tuple(((ordered[starts - 1] + ordered[starts]) / 2).tolist())
    return ScoreBands(cuts, tuple(count_in_bands(probabilities, weights, known, cuts).tolist()))


def count_in_bands(
    probabilities: np.ndarray, weights: np.ndarray, known: np.ndarray, cuts: tuple[float, ...]
) -> np.ndarray:
    """Return the weight of the rows in each band."""
    if len(known) == 2:
        bands = np.searchsorted(cuts, probabilities[:, known[1]], side="right")
        return np.bincount(bands, weights, len(cuts) + 1)
    return np.bincount(probabilities.argmax(axis=1), weights, probabilities.shape[1])


def check_bands(about: About, intercept: np.ndarray) -> None:
    """Check the deciles, and that the bands of the score suit a model with this intercept."""
    for name, (cuts, counts) in (about.deciles or {}).items():
        fits = len(counts) == len(cuts) + 1
        require(fits and _are_possible(cuts, counts), f"the deciles of '{name}' are impossible")
    if about.score_bands is not None:
        cuts, counts = about.score_bands
        two = np.isfinite(intercept).sum() == 2
        fits = len(counts) == (len(cuts) + 1 if two else len(intercept))
        fits &= all(0 <= cut <= 1 for cut in cuts)
        require(fits and _are_possible(cuts, counts), "the bands of the score are impossible")


def _are_possible(cuts: tuple[float, ...], counts: tuple[float, ...]) -> bool:
    rising = list(cuts) == sorted(cuts) and all(map(math.isfinite, cuts))
    return rising and min(counts) >= 0 and 0 < sum(counts) < math.inf
