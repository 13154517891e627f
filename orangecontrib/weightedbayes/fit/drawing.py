"""Bounded, seeded samples in which every class is heard.

A row's priority is its weight over a uniform number, and the highest are kept (Duffield, Lund and
Thorup, 2007). That number comes from a hash of the row, so the rows' order does not matter, and
the draw from two draws is the draw from all their rows.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

#: The rows on which the factor is chosen: 2,000 give it within a few percent.
MOST_ROWS, FEWEST_ROWS = 1 << 16, 2000
#: The cells that the draw aims for, and that even its fewest rows must not pass.
CELLS, MOST_CELLS = 1 << 19, 10_000_000
#: In a sample to fit on, each class has all its rows or an even part of this share.
RARE_SHARE = 0.1
#: Frequent rows are found by counting this many leading bits of the hashes.
BUCKET_BITS = 17
GOLDEN = 0x9E3779B97F4A7C15


def draw_size(n_columns: int) -> int:
    """Return how many rows the factor is chosen on."""
    width = max(n_columns, 1)
    return min(MOST_ROWS, max(CELLS // width, min(FEWEST_ROWS, MOST_CELLS // width), 1))


def hashes_of(names: Iterable[object]) -> np.ndarray:
    """Return an odd 64-bit number for each name, the same in every process."""
    texts = np.array([str(name).encode(errors="replace") for name in names], dtype=object)
    return pd.util.hash_array(texts, categorize=False) | np.uint64(1)


def uniform(hashes: np.ndarray) -> np.ndarray:
    """Turn 64-bit hashes, however regular, into numbers that are spread evenly over (0, 1]."""
    mixed = pd.util.hash_array(hashes + np.uint64(GOLDEN))
    return ((mixed >> np.uint64(11)).view(np.int64) + 1) / 2.0**53


def quotas(sizes: np.ndarray, size: int) -> np.ndarray:
    """Share out `size` rows evenly among classes of these sizes; what one leaves, others take."""
    if sizes.sum() <= size:
        return sizes
    ordered = np.sort(sizes)
    shares = (size - (ordered.cumsum() - ordered)) // np.arange(len(sizes), 0, -1)
    return np.minimum(sizes, max(int(shares[np.argmax(shares < ordered)]), 1))


def stratified(sizes: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray | None]:
    """Share out `size` rows among classes by their sizes, but give the rare ones more.

    Returns each class's rows, and the row weights that restore the classes' proportions. Those
    are None if no class is rare.
    """
    if sizes.sum() <= size:
        return sizes, None
    floor = np.minimum(sizes, max(int(RARE_SHARE * size // np.count_nonzero(sizes)), 1))
    rare = np.zeros(len(sizes), dtype=bool)
    while True:  # what the rare classes take can make another one rare
        rate = max(size - floor[rare].sum(), 0) / max(sizes[~rare].sum(), 1)
        if not (more := ~rare & (sizes * rate < floor)).any():
            break
        rare |= more
    ends = np.where(rare, floor, sizes * rate).cumsum()
    taken = np.minimum(np.diff(np.floor(ends + 0.5), prepend=0).astype(np.intp), sizes)
    if not rare.any():
        return taken, None
    return taken, sizes / np.maximum(taken, 1) * (taken.sum() / sizes.sum())


def by_hashes(
    hashes: np.ndarray, y: np.ndarray, weights: np.ndarray | None, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Draw about `size` rows of a table by 32-bit hashes; returns them and what each stands for.

    Equal rows are kept or dropped together, which would distort the draw if they are many. So
    frequent rows are merged and drawn by priority, and only the others by their hash alone.
    """
    keys = hashes + (y.astype(np.uint32) + np.uint32(1)) * np.uint32(GOLDEN >> 32)
    buckets = np.right_shift(keys, 32 - BUCKET_BITS, dtype=np.intp)
    per_bucket = np.bincount(buckets, weights, 1 << BUCKET_BITS)
    total = per_bucket.sum()
    if np.count_nonzero(per_bucket) <= size:
        return _by_priority(np.arange(len(y)), keys, y, weights, size)
    frequent = (per_bucket > total / size + 4 * total / len(per_bucket)).take(buckets)
    merged, merged_weights = _by_priority(np.flatnonzero(frequent), keys, y, weights, size)
    sizes = np.bincount(y)
    rates = quotas(sizes, size) / sizes
    limits = (rates * (2**32 - 1)).astype(np.uint32)
    others = np.flatnonzero((keys <= limits.take(y)) & ~frequent)
    other_weights = (1 if weights is None else weights[others]) / rates[y[others]]
    return np.r_[merged, others], np.r_[merged_weights, other_weights]


def _by_priority(
    rows: np.ndarray, keys: np.ndarray, y: np.ndarray, weights: np.ndarray | None, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Merge those of the rows that are equal, so that whole weights equal repeats, and draw."""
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


def highest(
    priorities: np.ndarray, y: np.ndarray, weights: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each class's rows of highest priority, and the weight that each then stands for."""
    if len(y) <= size:
        return np.arange(len(y)), weights
    sizes = np.bincount(y)
    # NumPy sorts small integers in linear time.
    by_class = priorities[y.astype(np.min_scalar_type(len(sizes))).argsort(kind="stable")]
    thresholds = np.zeros(len(sizes))
    groups = np.split(by_class, sizes.cumsum()[:-1])
    for i, (own, quota) in enumerate(zip(groups, quotas(sizes, size), strict=True)):
        if (dropped := len(own) - quota) > 0:
            thresholds[i] = np.partition(own, dropped - 1)[dropped - 1]
    rows = np.flatnonzero(priorities > thresholds[y])
    return rows, np.maximum(weights[rows], thresholds[y[rows]])
