"""The training rows as distinct documents, in an order of their own.

Equal documents are merged and the rest are sorted by their content. Folds and passes over the
data then depend neither on the order of the rows nor on whether a repeat is a row or a weight.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.special import entr

from ..information import ratio
from ..sample import Sample, remainder

#: The cut point between absent and present, which any count or TF-IDF value above 0 reaches.
PRESENT = 1e-30
#: A word is there once, two or three times, or more often.
CUTS = np.array([PRESENT, 2, 4])
#: How much it counts in each bin: about 1 + log(count).
STRENGTHS = np.array([0, 1, 1.8, 2.7])

N_FOLDS = 5
#: Folds are held out until they hold this many documents, which settle a few factors well.
ENOUGH_HELD_OUT = 2000
#: Added to every count. Most words are rare, and Laplace's 1 would drown them.
ALPHA = 0.3


class Documents(NamedTuple):
    """`words` is (documents, words), and holds the strength of each word that is present.

    `ranks` rise. Equal texts of different classes share one, and with it a fold, so that neither
    can mislead about the other.
    """

    words: sp.csr_array
    y: np.ndarray
    weights: np.ndarray
    ranks: np.ndarray
    n_classes: int

    @property
    def class_counts(self) -> np.ndarray:
        """The documents of each class; shape (classes,)."""
        return np.bincount(self.y, self.weights, self.n_classes)

    def count_words(self) -> np.ndarray:
        """Count the documents of each class that have each word; shape (words, classes)."""
        lengths, n_words = np.diff(self.words.indptr), self.words.shape[1]
        cells = self.words.indices.astype(np.intp) * self.n_classes + np.repeat(self.y, lengths)
        counts = np.bincount(cells, np.repeat(self.weights, lengths), n_words * self.n_classes)
        return counts.astype(float, copy=False).reshape(n_words, self.n_classes)

    def take(self, chosen: np.ndarray) -> "Documents":
        """Return the documents at which a mask is true."""
        rows = np.flatnonzero(chosen)
        return Documents(
            self.words[rows], self.y[rows], self.weights[rows], self.ranks[rows], self.n_classes
        )

    def splits(self) -> Iterator[tuple["Documents", "Documents"]]:
        """Yield documents to fit on, and others to try the fit on."""
        folds, n_held = self.ranks % N_FOLDS, 0
        for fold in range(N_FOLDS):
            training = self.take(folds != fold)
            known = training.class_counts > 0
            # A class that the fit never saw would only show that every score is too bold.
            held = self.take((folds == fold) & known[self.y])
            if len(held.y) and known.sum() > 1:
                yield training, held
                n_held += len(held.y)
            if n_held >= ENOUGH_HELD_OUT:
                return


def bin_words(sample: Sample, repeats: bool) -> sp.csr_array:
    """Return the bin of each word that is present, from 1 on; shape (rows, words).

    Without `repeats`, and for values other than counts, all that matters is presence.
    """
    X = sp.csr_array(sample.rows())
    bins = (X.data >= PRESENT).astype(np.uint8)
    if repeats and not (X.data > np.floor(X.data)).any():
        for cut in CUTS[1:]:
            bins += X.data >= cut
    binned = sp.csr_array((bins, X.indices.copy(), X.indptr.copy()), shape=X.shape)
    binned.eliminate_zeros()
    return binned


def distinct_documents(sample: Sample, bins: sp.csr_array) -> Documents:
    """Merge the rows that have the same class and the same bins, and sort them."""
    n_rows, n_words = bins.shape
    _, content = np.unique(bins @ _hashes(n_words), return_inverse=True)
    _, rows, copies = np.unique(
        content * sample.n_classes + sample.y, return_index=True, return_inverse=True
    )
    weights = np.bincount(copies, sample.row_weights)
    # Here a word is known by its frequency, so that the order of the columns cannot matter.
    frequencies = bins.T @ np.bincount(rows, minlength=n_rows)
    keys = (bins @ _hashes(frequencies.max(initial=0) + 1)[frequencies])[rows]
    order = np.argsort(keys, kind="stable")
    ranks = np.unique(keys[order], return_inverse=True)[1]
    merged = bins[rows[order]]
    words = sp.csr_array((STRENGTHS[merged.data], merged.indices, merged.indptr), merged.shape)
    return Documents(words, sample.y[rows[order]], weights[order], ranks, sample.n_classes)


def _hashes(size: int) -> np.ndarray:
    return np.random.RandomState(0).randint(2**64, size=size, dtype=np.uint64)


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
