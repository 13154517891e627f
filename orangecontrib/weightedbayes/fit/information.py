"""Lee's equations (4) to (8), in bits, from unsmoothed counts of the known values."""

from typing import NamedTuple

import numpy as np
from scipy.special import entr, rel_entr

from .counts import Counts

BIT = np.log(2)


class Measures(NamedTuple):
    """The measures of all attributes at once. A value with no rows has 0 in each."""

    value_probs: np.ndarray  # (slots,): P(a)
    class_probs: np.ndarray  # (slots, classes): P(c | a)
    priors: np.ndarray  # (attributes, classes): P(c)
    kl: np.ndarray  # (slots,): equation (5)
    average: np.ndarray  # (attributes,): equation (6)
    split: np.ndarray  # (attributes,): equation (8)
    gain_ratio: np.ndarray  # (attributes,): equation (7)


def ratio(numerator: np.ndarray | float, denominator: np.ndarray | float) -> np.ndarray:
    """Divide, giving 0 where the denominator is 0."""
    return numerator / np.where(denominator > 0, denominator, np.inf)


def effect_sizes(scores: np.ndarray) -> np.ndarray:
    """Return how far scores (..., classes) lie from their mean over the classes, on average."""
    return np.abs(scores - scores.mean(axis=-1, keepdims=True)).mean(axis=-1)


def measure(counts: Counts) -> Measures:
    """Measure what each value, and each attribute, tells about the class."""
    coding, per_value, known = counts.coding, counts.per_value, counts.known
    n_known = known.sum(axis=1)
    value_probs = ratio(per_value, n_known[coding.owner])
    class_probs = ratio(counts.table, per_value[:, None])
    priors = ratio(known, n_known[:, None])

    kl = rel_entr(class_probs, priors[coding.owner]).sum(axis=1) / BIT
    # Scaling to a largest weight of 1 would blow rounding up into evidence.
    kl[kl < 1e-14] = 0
    average = coding.sum_by_attribute(value_probs * kl)
    split = np.where(counts.n_seen > 1, coding.sum_by_attribute(entr(value_probs)) / BIT, 0.0)
    return Measures(value_probs, class_probs, priors, kl, average, split, ratio(average, split))


def gains_by_value(counts: Counts, measures: Measures) -> np.ndarray:
    """Return equation (4) for each slot, which only reports show."""
    before, after = entr(measures.priors).sum(axis=1), entr(measures.class_probs).sum(axis=1)
    return np.where(counts.per_value > 0, (before[counts.coding.owner] - after) / BIT, 0)
