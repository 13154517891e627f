"""Naive Bayes for words: a word that a document has adds scores, and one that it lacks, none."""

import numpy as np

from ...common.blocks import Progress, no_progress
from ...common.coding import Coding
from ..counts import count
from ..fitted import Fitted
from ..information import measure, ratio
from ..sample import Sample

WEIGHTINGS = ("auto", "kl", "uniform")
#: The cut between absent and present, which any positive count or TF-IDF value reaches.
PRESENT = 1e-30


def fit_words(sample: Sample, weighting: str = "auto", progress: Progress = no_progress) -> Fitted:
    """Fit a table of word counts or TF-IDF values."""
    n_words = len(sample.n_values)
    coding = Coding(sample.n_values, dict.fromkeys(range(n_words), np.array([PRESENT])))
    counts = count(sample, coding, progress)
    smoothed = counts.table[coding.starts + 1] + 0.3
    scores = np.log(smoothed / smoothed.sum(axis=0))
    scores -= scores.mean(axis=1, keepdims=True)
    gain = measure(counts).gain_ratio
    power = {"auto": 0.5, "kl": 1, "uniform": 0}[weighting]
    weights = ratio(gain, gain.max(initial=0)) ** power
    table = np.zeros_like(counts.table)
    table[coding.starts + 1] = scores * weights[:, None]
    return Fitted(counts, np.log(counts.classes / counts.classes.sum()), table, weights)
