"""The discriminative pass: a linear SVM on words scaled by their rarity and the paper's weight.

Like Wang and Manning's NBSVM, it starts from what counting knows of each word. It can also see
that two words repeat each other, which counting cannot.
"""

import numpy as np
import scipy.sparse as sp

from ...common.blocks import Progress
from ..information import ratio
from .documents import Documents

#: The SVM's C, for documents of length 1.
COST = 1.0
#: A word's scale is its inverse document frequency times its weight to this power.
POWER = 0.25
#: Accuracy settles long before the coefficients do, so the passes are few and fixed.
N_PASSES = 4
#: A small collection gets more passes.
FEWEST_STEPS = 20
#: Documents that are alike spoil each other's moves, so a step takes this many / their mean cosine.
OVERLAP = 8
SMALLEST_BATCH, LARGEST_BATCH = 8, 256
#: From this many stored cells on, single precision saves time worth having.
MANY_CELLS = 200_000


def margin_scores(
    documents: Documents, counts: np.ndarray, weights: np.ndarray, progress: Progress
) -> np.ndarray:
    """Fit each class against the rest; gives scores of shape (words, classes).

    The SVM has no intercept, so a document's length does not change which class leads. That is
    why scores learnt on documents of length 1 can be added up over documents as they are.
    """
    rarity = 1 + np.log((documents.weights.sum() + 1) / (counts.sum(axis=1) + 1))
    scales = rarity * weights**POWER
    words = documents.words
    values = words.data * scales[words.indices]
    squares = sp.csr_array((values**2, words.indices, words.indptr), words.shape)
    lengths = np.sqrt(squares @ np.ones(len(scales)))
    values *= np.repeat(ratio(np.ones(len(lengths)), lengths), np.diff(words.indptr))
    if words.nnz >= MANY_CELLS:
        values = values.astype(np.float32)
    unit = sp.csr_array((values, words.indices, words.indptr), words.shape)
    coefficients = squared_hinge(documents._replace(words=unit), progress)
    # Scaled so that fits on more or fewer documents give scores of the same size.
    return coefficients * ratio(scales, np.average(lengths, weights=documents.weights))[:, None]


def squared_hinge(documents: Documents, progress: Progress, n_passes: int = N_PASSES) -> np.ndarray:
    """Minimise the squared hinge loss by block coordinate ascent on the dual.

    All classes share each pass over the words, which makes it several times faster than
    LIBLINEAR. Rows must be no longer than 1. Gives coefficients of shape (words, classes).
    """
    n_rows, n_words = documents.words.shape
    dtype, classes = documents.words.dtype, np.arange(documents.n_classes)
    ridges = (1 / (2 * COST * documents.weights[:, None].clip(1e-12, 1e12))).astype(dtype)
    batches = _batches(documents)
    narrowed = [_narrow(documents.words[batch]) for batch in batches]
    duals = np.zeros((n_rows, len(classes)), dtype)
    coefficients = np.zeros((n_words, len(classes)), dtype)
    n_steps = max(n_passes * len(batches), FEWEST_STEPS)
    # The result is the mean over the last pass, which is steadier than its end.
    lag = np.zeros_like(coefficients)
    for step in range(n_steps):
        progress(step / n_steps)
        batch, (used, rows) = batches[step % len(batches)], narrowed[step % len(batches)]
        signs = np.where(documents.y[batch, None] == classes, 1, -1).astype(dtype)
        own, ridge = coefficients.take(used, axis=0), ridges[batch]
        slopes = 1 - signs * (rows @ own) - ridge * duals[batch]
        # Each document's best move if it were alone, then the best share of all those moves.
        moves = np.maximum(slopes / (1 + ridge), -duals[batch])
        change = rows.T @ (moves * signs)
        curvatures = np.einsum("wc,wc->c", change, change) + (ridge * moves**2).sum(axis=0)
        share = ratio((slopes * moves).sum(axis=0), curvatures).clip(0, 1)
        duals[batch] += share * moves
        change *= share
        last = step - (n_steps - len(batches))
        if last > 0:
            lag[used] += change * (last / len(batches))
        change += own
        coefficients[used] = change
    return coefficients - lag


def _batches(documents: Documents) -> list[slice]:
    """Cut the documents into batches, parting none that have the same rank."""
    n_rows, ranks = len(documents.y), documents.ranks
    centre = np.ones(n_rows, documents.words.dtype) @ documents.words / n_rows
    size = max(round(OVERLAP / max(centre @ centre, OVERLAP / LARGEST_BATCH)), SMALLEST_BATCH)
    starts = np.unique(np.searchsorted(ranks, ranks[::size])).tolist()
    return list(map(slice, starts, [*starts[1:], n_rows]))


def _narrow(rows: sp.csr_array) -> tuple[np.ndarray, sp.csr_array]:
    """Drop the words that no row has, so that a step's cost does not grow with the vocabulary."""
    n_words = rows.shape[1]
    occurs = np.zeros(n_words, dtype=bool)
    occurs[rows.indices] = True
    used = np.flatnonzero(occurs)
    positions = np.empty(n_words, dtype=rows.indices.dtype)
    positions[used] = np.arange(len(used))
    parts = rows.data, positions[rows.indices], rows.indptr
    return used, sp.csr_array(parts, shape=(rows.shape[0], len(used)))
