"""Multinomial naive Bayes on the documents that have each word, and the paper's weights."""

import numpy as np
from scipy.special import entr

from ..information import ratio
from ..sample import remainder

#: Added to every count. Most words are rare, and Laplace's 1 would drown them.
ALPHA = 0.3


def log_likelihoods(counts: np.ndarray, alpha: float = ALPHA) -> np.ndarray:
    """Turn counts of shape (words, classes) into log P(word | class); 0 for a word never seen."""
    seen = counts.any(axis=1)
    totals = counts.sum(axis=0) + alpha * max(seen.sum(), 1)
    table = np.log((counts + alpha) / totals)
    table[~seen] = 0
    return table


def kl_weights(counts: np.ndarray, class_counts: np.ndarray) -> np.ndarray:
    """Return equation (7) for each word's being present or absent, scaled to a largest of 1."""
    priors = class_counts / class_counts.sum()
    present = counts / class_counts.sum()
    absent = remainder(priors, present)
    split = entr(present.sum(axis=1)) + entr(absent.sum(axis=1))
    average = entr(priors).sum() + split - (entr(present) + entr(absent)).sum(axis=1)
    average[average < 1e-13] = 0  # rounding, which the scaling would blow up
    weights = ratio(average, split)
    return ratio(weights, weights.max(initial=0))
