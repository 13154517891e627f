"""How often each value occurs with each class."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..common import limits
from ..common.blocks import Progress, cut_into_blocks, map_blocks, no_progress
from ..common.coding import COUNTED_CELLS, Coding, weight_by_slot
from .sample import Sample, remainder
from .sampling import Salts


@dataclass(frozen=True, eq=False)
class Counts:
    """Sums of row weights: `table` is (slots, classes). Missing values count only if learnt."""

    coding: Coding
    table: np.ndarray
    classes: np.ndarray
    #: A hash of each row's bins and class, where `count` was asked for them.
    hashes: np.ndarray | None = None

    @cached_property
    def per_value(self) -> np.ndarray:
        """The rows with each value; shape (slots,)."""
        return self.table.sum(axis=1)

    @cached_property
    def known(self) -> np.ndarray:
        """The rows of each class in which an attribute is known; shape (attributes, classes)."""
        return self.coding.sum_by_attribute(self.table)

    @cached_property
    def n_seen(self) -> np.ndarray:
        """The number of each attribute's values that occur; shape (attributes,)."""
        return self.coding.sum_by_attribute((self.per_value > 0).astype(np.intp))

    @property
    def informative(self) -> np.ndarray:
        """Whether an attribute can tell classes apart: not constant, empty or a single bin."""
        return (self.n_seen > 1) & (len(self.classes) > 1)


def count(
    sample: Sample,
    coding: Coding,
    progress: Progress = no_progress,
    salts: Salts | None = None,
) -> Counts:
    """Count blocks of rows, over slots offset by class.

    With `salts` it also hashes the rows while they are binned.
    """
    n_classes, n_slots = sample.n_classes, coding.n_slots
    limits.VALUES_BY_CLASSES.check(np.maximum(coding.sizes, 1).sum(), n_classes)
    hashes = np.zeros(0 if salts is None else sample.n_rows, dtype=np.int32)
    offsets = np.arange(n_classes, dtype=np.int32) * n_slots
    starts = offsets[:, None] + coding.starts.astype(np.int32)

    def count_block(block: slice) -> np.ndarray:
        X, y = sample.rows(block), sample.y[block]
        weights = np.ones(len(y)) if sample.weights is None else sample.weights[block]
        if isinstance(X, np.ndarray):
            cells = coding.indices(X)
            if salts is not None:
                hashes[block] = salts.of_dense(cells, coding)
            cells += starts.take(y, axis=0)
            return weight_by_slot(cells, weights, n_classes * n_slots)
        cells, per_row = coding.slots(X.data, X.indices), np.diff(X.indptr)
        if salts is not None:
            hashes[block] = salts.of_sparse(cells, X, coding)
        cells = cells + offsets[y].repeat(per_row)
        return np.bincount(cells, weights.repeat(per_row), n_classes * n_slots)

    by_class = np.zeros(n_classes * n_slots)
    # A block smaller than the table of counts would spend its time on zeros.
    blocks = cut_into_blocks(sample.n_rows, sample.cells_per_row, max(COUNTED_CELLS, by_class.size))
    for part in map_blocks(count_block, blocks, progress):
        by_class += part
    table = np.ascontiguousarray(by_class.reshape(n_classes, n_slots).T)
    if sample.is_sparse:  # the rows that are not counted yet are those whose zeros are left out
        table[coding.zero_slots] += remainder(sample.class_counts, coding.sum_by_attribute(table))
    if not sample.learns_missing:
        table[coding.missing] = 0
    unsigned = None if salts is None else (hashes + salts.classes.take(sample.y)).view(np.uint32)
    return Counts(coding, table, sample.class_counts, unsigned)


def entries_of(sample: Sample, coding: Coding, attribute: int) -> np.ndarray:
    """Return the index of each row's value or bin; a missing value's is the last."""
    index = np.array([attribute])
    return coding.indices(sample.columns(index).T, index)[:, 0]


def crosstab(
    entries: Sequence[np.ndarray], shape: Sequence[int], weights: np.ndarray | None
) -> np.ndarray:
    """Sum the rows' weights in a table of this shape. `entries` are their places on each axis."""
    cells = np.ravel_multi_index(tuple(entries), shape)
    return np.bincount(cells, weights, np.prod(shape)).reshape(shape)


def summed(places: np.ndarray, counts: np.ndarray, size: int) -> np.ndarray:
    """Add the lines of `counts` at their places in an array of `size` lines."""
    n_classes = counts.shape[1]
    cells = (places[:, None] * n_classes + np.arange(n_classes)).ravel()
    sums = np.bincount(cells, counts.ravel(), size * n_classes)
    return sums.astype(float, copy=False).reshape(size, n_classes)
