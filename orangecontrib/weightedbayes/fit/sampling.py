"""Bounded, seeded samples of rows, in which every class is heard.

A row's priority is its weight over a uniform number, and the highest are kept (Duffield, Lund and
Thorup, 2007). That number comes from a hash of the row, so the rows' order does not matter, and
the sample of two samples is the sample of all their rows.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from ..common.blocks import cut_into_blocks
from ..common.coding import Coding
from ..common.matrices import Matrix

#: The rows that are kept beside the counts. The weights of a table so short are scaled on them all.
MOST_ROWS, FEWEST_ROWS = 1 << 16, 2000
#: Those of a longer table are scaled on this many, which give the factor within about a tenth.
SCALING_ROWS = 4000
#: The cells that a sample aims for, and that even its fewest rows must not pass.
CELLS, MOST_CELLS = 1 << 19, 10_000_000
#: Each class has all its rows in a sample, or at least an even part of this share of it.
RARE_SHARE = 0.25
#: Frequent rows are found by counting this many leading bits of the hashes.
BUCKET_BITS = 17
GOLDEN = 0x9E3779B97F4A7C15
#: The multipliers of the SplitMix64 generator, which spread each bit over all the others.
_SPREAD = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


class Salts(NamedTuple):
    """Hashes binned rows: the sum of each attribute's salt times the rank of its value.

    Salts and ranks follow from names, so the order of columns, categories and classes is no matter.
    """

    attributes: np.ndarray  # (attributes,) of int32
    classes: np.ndarray  # (classes,) of int32
    #: The categories' ranks by name, of those attributes that list them in another order.
    ranks: Mapping[int, np.ndarray]

    def of_dense(self, indices: np.ndarray, coding: Coding) -> np.ndarray:
        """Hash rows, given as their `Coding.indices`."""
        ranks = self._by_slot(coding).take(indices + coding.starts) if self.ranks else indices
        return np.einsum("ij,j->i", ranks, self.attributes)

    def of_sparse(self, slots: np.ndarray, X: sp.csr_array, coding: Coding) -> np.ndarray:
        """Give the same hashes from the slots of the stored cells."""
        ranks = self._by_slot(coding)
        zeros = ranks[coding.zero_slots]
        moved = sp.csr_array((ranks[slots] - zeros[X.indices], X.indices, X.indptr), shape=X.shape)
        return moved @ self.attributes + np.einsum("j,j", zeros, self.attributes)

    def _by_slot(self, coding: Coding) -> np.ndarray:
        ranks = (np.arange(coding.n_slots) - coding.starts[coding.owner]).astype(np.int32)
        for attribute, own in self.ranks.items():
            ranks[coding.value_slots(attribute)] = own
        return ranks


def sample_size(n_columns: int) -> int:
    """Return how many rows are kept beside the counts."""
    width = max(n_columns, 1)
    return min(MOST_ROWS, max(CELLS // width, min(FEWEST_ROWS, MOST_CELLS // width), 1))


def hashes_of(names: Iterable[object]) -> np.ndarray:
    """Return an odd 64-bit number for each name, the same in every process."""
    texts = np.array([str(name).encode(errors="replace") for name in names], dtype=object)
    return pd.util.hash_array(texts, categorize=False) | np.uint64(1)


def _cell_keys(values: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Hash values with their columns' indices. A zero gives 0, so it need not be stored."""
    values = np.add(values, 0.0, dtype=float)  # a copy, in which -0 is 0
    values[np.isnan(values)] = np.nan  # which has many bit patterns
    keys = values.view(np.uint64)
    keys ^= keys >> np.uint64(32)
    keys *= (2 * columns.astype(np.uint64) + np.uint64(1)) * _SPREAD[0]
    mix(keys)
    return keys


def row_keys(X: Matrix) -> np.ndarray:
    """Hash rows. Equal ones have the same key, whether they are stored dense or sparse."""
    keys = np.empty(X.shape[0], dtype=np.uint64)
    if isinstance(X, np.ndarray):
        for rows in cut_into_blocks(*X.shape):
            keys[rows] = _cell_keys(X[rows], np.arange(X.shape[1])).sum(axis=1)
        return keys
    for rows in cut_into_blocks(len(keys), X.nnz / max(len(keys), 1)):
        ends = X.indptr[rows.start : rows.stop + 1]
        cells = slice(ends[0], ends[-1])
        sums = np.zeros(ends[-1] - ends[0] + 1, dtype=np.uint64)
        np.cumsum(_cell_keys(X.data[cells], X.indices[cells]), out=sums[1:])
        keys[rows] = np.diff(sums[ends - ends[0]])
    return keys


def mix(keys: np.ndarray) -> None:
    """Spread each bit of 64-bit hashes over all the others, in place."""
    for multiplier in _SPREAD:
        keys ^= keys >> np.uint64(32)
        keys *= multiplier


def uniform(hashes: np.ndarray) -> np.ndarray:
    """Turn 64-bit hashes, however regular, into numbers that are spread evenly over (0, 1]."""
    return as_fractions(pd.util.hash_array(hashes + np.uint64(GOLDEN)))


def as_fractions(keys: np.ndarray) -> np.ndarray:
    """Take 64-bit hashes that are well mixed as numbers in (0, 1]."""
    return np.add((keys >> np.uint64(11)).view(np.int64), 1, dtype=float) / 2.0**53


def highest(
    priorities: np.ndarray, y: np.ndarray, weights: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Keep the `size` rows of highest priority, and more of a rare class.

    Returns their indices, and the weight that each then stands for.
    """
    if len(y) <= size:
        return np.arange(len(y)), weights.copy()
    sizes, threshold = np.bincount(y), _threshold(priorities, size)
    fewest, thresholds = _fewest_per_class(sizes, size), np.full(len(sizes), threshold)
    rows = np.flatnonzero(priorities > threshold)
    is_short = (np.bincount(y[rows], minlength=len(sizes)) <= fewest) & (sizes > 0)
    if is_short.any():
        rare = np.flatnonzero(is_short[y])
        by_class = np.split(priorities[rare[y[rare].argsort()]], sizes[is_short].cumsum()[:-1])
        thresholds[is_short] = np.minimum([_threshold(own, fewest) for own in by_class], threshold)
        rows = np.flatnonzero(priorities > thresholds[y])
    return rows, np.maximum(weights[rows], thresholds[y[rows]])


def per_class(sizes: np.ndarray, size: int) -> np.ndarray:
    """Return how many rows `highest` keeps, on average, of classes of these sizes."""
    if sizes.sum() <= size:
        return sizes
    shares = np.diff(np.round(sizes.cumsum() * (size / sizes.sum())), prepend=0).astype(np.intp)
    return np.minimum(np.maximum(shares, _fewest_per_class(sizes, size)), sizes)


def by_hashes(
    keys: np.ndarray, y: np.ndarray, weights: np.ndarray | None, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Sample a table in memory by the 32-bit hashes that counting makes; returns as `highest`.

    Equal rows are kept or dropped together, which would distort the sample if they are many. So
    frequent rows are merged and get priorities. For the others a hash below a limit is enough.
    """
    buckets = np.right_shift(keys, 32 - BUCKET_BITS, dtype=np.intp)
    per_bucket = np.bincount(buckets, weights, 1 << BUCKET_BITS)
    total = per_bucket.sum()
    if np.count_nonzero(per_bucket) <= size:
        return _by_priority(np.arange(len(y)), keys, y, weights, size)
    frequent = (per_bucket > total / size + 4 * total / len(per_bucket)).take(buckets)
    merged, merged_weights = _by_priority(np.flatnonzero(frequent), keys, y, weights, size)
    sizes = np.bincount(y)
    rates = per_class(sizes, size) / sizes
    limits = (rates * (2**32 - 1)).astype(np.uint32)
    others = np.flatnonzero((keys <= limits.take(y)) & ~frequent)
    other_weights = (1 if weights is None else weights[others]) / rates[y[others]]
    return np.r_[merged, others], np.r_[merged_weights, other_weights]


def by_position(n_rows: int, size: int) -> np.ndarray:
    """Return seeded indices without reading a row, for what no score depends on."""
    if n_rows <= size:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(0).choice(n_rows, size, replace=False))


def _by_priority(
    rows: np.ndarray, keys: np.ndarray, y: np.ndarray, weights: np.ndarray | None, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Merge those of the rows that are equal, so that whole weights equal repeats, and sample."""
    alike = keys[rows].astype(np.uint64)
    if weights is not None:
        weights = weights[rows]
        # A row lighter than 1 is left out of its counts by less, and so is of another kind.
        alike += ((1 - np.minimum(weights, 1)) * 2**20).round().astype(np.uint64) << np.uint64(32)
    kind, distinct = pd.factorize(alike)
    example, merged = np.empty(len(distinct), dtype=np.intp), np.bincount(kind, weights) * 1.0
    example[kind] = rows
    kept, stands_for = highest(merged / uniform(distinct), y[example], merged, size)
    return example[kept], stands_for


def _fewest_per_class(sizes: np.ndarray, size: int) -> int:
    return max(int(RARE_SHARE * size / np.count_nonzero(sizes)), 1)


def _threshold(priorities: np.ndarray, size: int) -> float:
    """Return the highest priority that is not among the `size` highest, or 0."""
    dropped = len(priorities) - size
    return np.partition(priorities, dropped - 1)[dropped - 1] if dropped > 0 else 0.0
