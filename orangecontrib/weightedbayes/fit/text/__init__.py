"""Naive Bayes for words: a word that a document has adds scores, and one that it lacks, none."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ...common import limits
from ...common.blocks import Progress, no_progress, stage
from ...common.coding import Coding, ones_at
from ..blas import single_threaded_blas
from ..counts import Counts
from ..fitted import Fitted
from ..information import ratio
from ..sample import Sample, remainder
from .blending import HeldOut, blend
from .documents import (
    CUTS,
    PRESENT,
    STRENGTHS,
    Documents,
    bin_words,
    distinct_documents,
    kl_weights,
    log_likelihoods,
)
from .margins import margin_scores


class Parts(NamedTuple):
    """The tables to blend, each of shape (words, classes), and each word's share of the offsets."""

    tables: list[np.ndarray]
    shares: np.ndarray


def fit_words(sample: Sample, weighting: str = "auto", progress: Progress = no_progress) -> Fitted:
    """Fit a table of word counts or TF-IDF values, in which a missing value is an absent word.

    With "kl" and "uniform" a word's weight is the one named. With "auto" it is the size of the
    word's contribution. The largest is 1.
    """
    limits.DOCUMENTS_BY_CLASSES.check(sample.n_rows, sample.n_classes)
    bins = bin_words(sample, repeats=weighting == "auto")
    counts = _count(sample, bins)
    coding, classes = counts.coding, counts.classes
    log_prior = np.log(classes + 1) - np.log(classes.sum() + len(classes))
    documents = distinct_documents(sample, bins)
    progress(0.1)
    with single_threaded_blas():
        scores, weights, held = _fit_scores(
            documents, weighting, log_prior, stage(progress, 0.1, 1)
        )

    table = np.zeros_like(counts.table)
    for level in range(1, coding.sizes.max(initial=0)):
        words = np.flatnonzero(coding.sizes > level)
        table[coding.starts[words] + level] = STRENGTHS[level] * scores[words]
    progress(1)
    return Fitted(counts, log_prior, table, weights, held_out=held)


def _count(sample: Sample, bins: sp.csr_array) -> Counts:
    """Give each word the cut points that its counts reach, and count the rows in each bin."""
    n_words, n_classes = bins.shape[1], sample.n_classes
    n_cuts = np.ones(n_words, dtype=np.intp)
    for level in range(2, len(CUTS) + 1):
        n_cuts[bins.indices[bins.data == level]] = level
    limits.WORDS_BY_CLASSES.check(n_cuts.sum() + n_words, n_classes)
    choices = [CUTS[:size] for size in range(len(CUTS) + 1)]
    coding = Coding(sample.n_values, dict(enumerate(map(choices.__getitem__, n_cuts.tolist()))))

    lengths = np.diff(bins.indptr)
    cells = (coding.starts[bins.indices] + bins.data) * n_classes + np.repeat(sample.y, lengths)
    table = np.bincount(cells, np.repeat(sample.row_weights, lengths), coding.n_slots * n_classes)
    table = table.astype(float, copy=False).reshape(-1, n_classes)
    # Far faster than `sum_by_attribute` over so many short runs.
    present = ones_at(coding.owner[:, None], n_words).T @ table
    table[coding.starts] = remainder(sample.class_counts, present)
    return Counts(coding, table, sample.class_counts)


def _fit_scores(
    documents: Documents, weighting: str, log_prior: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray, tuple[np.ndarray, np.ndarray] | None]:
    """Return the scores of a word that is there once, shape (words, classes), and its weight.

    The third is `Fitted.held_out`.
    """
    tables, shares = _fit_parts(documents, weighting, stage(progress, 0, 0.5))
    words, row_shares = documents.words, documents.weights / documents.weights.sum()
    mean_squares = row_shares @ words.power(2)
    sizes = np.array([np.sqrt(mean_squares @ _variances(table)) for table in tables])
    # A table that says nothing is left at 0, and not blown up from its rounding.
    units = ratio(np.ones(len(tables)), np.where(sizes > 1e-9, sizes, 0))
    unit_length = ratio(np.ones(1), row_shares @ (words @ shares))

    tried = []
    for done, (training, held) in enumerate(documents.splits()):
        # The number of folds is not known ahead, so the fraction only nears 1.
        inner = _fit_parts(
            training, weighting, stage(progress, 1 - 0.5 ** (done + 1), 1 - 0.5 ** (done + 2))
        )
        scores = np.stack([held.words @ table for table in inner.tables], axis=-1) * units
        tried.append(HeldOut(scores, held.words @ inner.shares * unit_length, held.y, held.weights))
    factors, offsets, held_out = np.ones(len(tables)), np.zeros(documents.n_classes), None
    if tried:
        every = HeldOut(*map(np.concatenate, zip(*tried, strict=True)))
        factors, offsets = blend(every, log_prior)
        held_out = every.scores @ factors + np.outer(every.lengths, offsets), every.weights

    scores = np.outer(shares, offsets * unit_length)
    for table, factor in zip(tables, factors * units, strict=True):
        scores += factor * table
    if weighting != "auto":
        return scores, shares, held_out
    contributions = np.sqrt(mean_squares * _variances(scores))
    return scores, ratio(contributions, contributions.max(initial=0)), held_out


def _fit_parts(documents: Documents, weighting: str, progress: Progress) -> Parts:
    counts = documents.count_words()
    table, seen = _centred(log_likelihoods(counts)), counts.any(axis=1).astype(float)
    progress(0)
    if weighting == "uniform":
        return Parts([table], seen)
    weights = kl_weights(counts, documents.class_counts)
    table *= weights[:, None]
    if weighting == "kl":
        return Parts([table], weights)
    margins = _centred(margin_scores(documents, counts, weights, progress))
    # With no weights to damp the rare words, smoothing has to.
    return Parts([_centred(log_likelihoods(counts, alpha=1)), table, margins], seen)


def _centred(table: np.ndarray) -> np.ndarray:
    """Take off each word's mean over the classes, which changes no probability."""
    table -= table.mean(axis=1, keepdims=True)
    return table


def _variances(centred: np.ndarray) -> np.ndarray:
    return np.einsum("wc,wc->w", centred, centred) / centred.shape[1]
