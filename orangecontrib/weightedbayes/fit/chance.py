"""What an attribute would seem to say if its column were shuffled.

Shuffling keeps the rows of each value and of each class, so the count of a value with a class is
hypergeometric. The expected information is then a sum over those counts (Vinh, Epps and Bailey,
2009), and nothing is drawn or refitted. A numeric attribute keeps the bins that it has.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, xlogy

from ..common.blocks import cut_into_blocks
from ..common.coding import Coding
from .counts import Counts
from .information import BIT, measure, ratio

#: From this expected count on, a series is within half a percent of the sum.
LARGE_COUNT = 30
#: How many standard deviations "more than chance" is. A random code passes about once in 500.
DEVIATIONS = 3


class Chance(NamedTuple):
    """The means over all shuffles of equations (6) and (7); each of shape (attributes,)."""

    average: np.ndarray
    gain_ratio: np.ndarray


def chance(counts: Counts) -> Chance:
    """Return what each attribute's average KL divergence and gain ratio are by chance alone."""
    average = _expected_information(counts, counts.n_seen > 1) / BIT
    return Chance(average, ratio(average, measure(counts).split))


def chance_weights(
    counts: Counts, scheme: str | None, weights: np.ndarray, power: float = 1
) -> np.ndarray:
    """Return the weight that each attribute's shuffled column would get, on the scale of `weights`.

    Only the two KL schemes have a formula for it. With any other, all are NaN.
    """
    figure = {"kl": "gain_ratio", "kl-unsplit": "average"}.get(scheme or "")
    if figure is None or not len(weights):
        return np.full(len(weights), np.nan)
    real, shuffled = getattr(measure(counts), figure), getattr(chance(counts), figure)
    top = int(np.argmax(weights))
    if weights[top] > 0 and real[top] > 0:
        return weights[top] * (shuffled.clip(0) / real[top]) ** power
    return shuffled


def beats_chance(table: np.ndarray) -> bool:
    """Tell whether the counts of one column, (values, classes), say more than chance would."""
    with_missing = np.vstack([table, np.zeros(table.shape[1])])
    counts = Counts(Coding(np.array([len(table)]), {}), with_missing, table.sum(axis=0))
    found = 2 * table.sum() * measure(counts).average[0] * BIT  # the statistic of the G-test
    expected = 2 * table.sum() * _expected_information(counts, counts.n_seen > 1)[0]
    # As in a chi-squared distribution, the variance is twice the mean; with few rows it is less.
    return bool(found > expected + DEVIATIONS * np.sqrt(2 * expected))


def _expected_information(counts: Counts, wanted: np.ndarray) -> np.ndarray:
    """Return the mean mutual information of the wanted attributes with the class, in nats."""
    owner, per_value = counts.coding.owner, counts.per_value
    slots = np.flatnonzero(wanted[owner] & (per_value > 0))
    # Only whole rows can be shuffled. Values of an attribute with equally many are worked once.
    keys = owner[slots] + 1j * np.maximum(per_value[slots].round(), 1)
    kinds, repeats = np.unique(keys, return_counts=True)
    attributes, per_class = kinds.real.astype(np.intp), counts.known.round()
    n_rows = per_class.sum(axis=1)
    sums = np.zeros(len(kinds))
    for block in cut_into_blocks(len(kinds), per_class.shape[1] * 3 * LARGE_COUNT):
        whole = np.maximum(n_rows[attributes[block], None], 1)
        of_value = np.minimum(kinds.imag[block, None], whole)
        margins = np.broadcast_arrays(of_value, per_class[attributes[block]], whole)
        sums[block] = _expected_terms(*margins).sum(axis=1)
    return ratio(np.bincount(attributes, sums * repeats, len(wanted)), n_rows)


def _expected_terms(of_value: np.ndarray, of_class: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Return the mean of n log(n / mean), where n rows have both the value and the class."""
    mean = of_value * (of_class / whole)
    # The series begins with variance / (2 mean).
    terms = (1 - of_value / whole) * (1 - of_class / whole) * ratio(whole, whole - 1) / 2
    terms[mean == 0] = 0
    small = (mean > 0) & (mean < LARGE_COUNT)
    a, b, total, mean = (array[small, None] for array in (of_value, of_class, whole, mean))
    n = np.arange(3.0 * LARGE_COUNT)
    possible = (n <= np.minimum(a, b)) & (n >= a + b - total)
    ways = sum(gammaln(np.maximum(k, 0) + 1) for k in (n, a - n, b - n, total - a - b + n))
    logs = np.where(possible, -ways, -np.inf)
    shares = np.exp(logs - logs.max(axis=1, keepdims=True))
    terms[small] = (shares * (xlogy(n, n / mean) - n + mean)).sum(axis=1) / shares.sum(axis=1)
    return terms
