"""Slots: one numbering for the values of all attributes, so that one array holds every table.

An attribute with V values or bins owns V + 1 neighbouring slots. The last stands for "missing".
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from .blocks import BLOCK_CELLS, cut_into_blocks
from .matrices import Matrix

ALL = slice(None)
#: Up to this many cut points, comparing with each in turn is faster than a binary search.
FEW_CUTS = 64
#: With more cells, a sparse product is worth its start: it counts twice as fast as `bincount`.
FEW_CELLS = 20_000
#: Past every category's code, and still an int32.
NO_CODE = 2.0**30
#: Rows are counted in blocks so large, since each step of a block makes the threads take turns.
COUNTED_CELLS = 4 * BLOCK_CELLS
#: The one-hot matrices of all blocks share these.
_ONES = np.ones(COUNTED_CELLS)
_ONES.flags.writeable = False


class OneHot(NamedTuple):
    """The rows x slots matrix that has a 1 at each value of each row.

    To keep sparse data sparse, every row is taken to have the `implied` slots, those of the
    zeros, and `matrix` holds the difference. Dense data imply none.
    """

    matrix: sp.csr_array
    implied: np.ndarray

    def add_up(self, table: np.ndarray) -> np.ndarray:
        """For each row, sum the lines of `table` (slots, k) at its values; gives (rows, k)."""
        sums = self.matrix @ table
        if len(self.implied):
            sums += table[self.implied].sum(axis=0)
        return sums

    def collect(self, per_row: np.ndarray) -> np.ndarray:
        """For each slot, sum the lines of `per_row` (rows, k) that have it; gives (slots, k)."""
        sums = self.matrix.T @ per_row
        if len(self.implied):
            sums[self.implied] += per_row.sum(axis=0)
        return sums


def ones_at(slots: np.ndarray, n_slots: int) -> sp.csr_array:
    """Turn slots of shape (rows, attributes) into a matrix of shape (rows, n_slots)."""
    return sp.csr_array(_one_hot_parts(slots), shape=(len(slots), n_slots))


def weight_by_slot(slots: np.ndarray, weights: np.ndarray, n_slots: int) -> np.ndarray:
    """Sum the rows' weights at their slots, which are (rows,) or (rows, attributes)."""
    if slots.size < FEW_CELLS:
        return np.bincount(slots.ravel(), weights.repeat(slots[:1].size), n_slots).astype(float)
    if slots.ndim == 1:
        ends = np.array([0, len(slots)], dtype=slots.dtype)
        return sp.csc_array((weights, slots, ends), shape=(n_slots, 1)) @ np.ones(1)
    return sp.csc_array(_one_hot_parts(slots), shape=(n_slots, len(slots))) @ weights


def _one_hot_parts(slots: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    ones = _ONES[: slots.size] if slots.size <= len(_ONES) else np.ones(slots.size)
    starts = np.arange(len(slots) + 1, dtype=np.int32 if slots.size < 2**31 else np.int64)
    return ones, slots.ravel(), starts * slots.shape[1]


class Coding:
    """Maps values to slots.

    Parameters
    ----------
    n_values : array of shape (attributes,)
        The number of categories; ignored for attributes that have cut points.
    cuts : mapping
        From the index of each numeric attribute to its increasing cut points.
    special : mapping, optional
        From the index of a numeric attribute to the codes that have slots after its bins.
    """

    def __init__(
        self,
        n_values: np.ndarray,
        cuts: Mapping[int, np.ndarray],
        special: Mapping[int, Sequence[float]] | None = None,
    ) -> None:
        self.cuts, self.special = dict(cuts), dict(special or {})
        self.sizes = np.array(n_values, dtype=np.intp)
        self.is_numeric = np.zeros(len(self.sizes), dtype=bool)
        numeric = np.fromiter(cuts, np.intp, len(cuts))
        n_cuts = np.fromiter(map(len, cuts.values()), np.intp, len(cuts))
        self.sizes[numeric], self.is_numeric[numeric] = n_cuts + 1, True
        self._n_bins = self.sizes.copy()
        for i, codes in self.special.items():
            self.sizes[i] += len(codes)
        self.missing = (self.sizes + 1).cumsum() - 1
        self.starts = self.missing - self.sizes
        #: The attribute of each slot.
        self.owner = np.arange(len(self.sizes)).repeat(self.sizes + 1)
        self.n_slots = len(self.owner)
        self._most_cuts = int(n_cuts.max(initial=0))
        # The cut point at which each slot ends, or NaN, which no value reaches.
        self._ends = np.full(self.n_slots, np.nan)
        shifts = (self.starts[numeric] - (n_cuts.cumsum() - n_cuts)).repeat(n_cuts)
        self._ends[shifts + np.arange(len(shifts))] = np.concatenate([[], *cuts.values()])
        self._missing_codes = self.sizes.astype(np.uint32)
        self._first_slots = self.starts.astype(np.int32)

    @cached_property
    def zero_slots(self) -> np.ndarray:
        """The slot into which each attribute's 0 falls."""
        return self.slots(np.zeros(len(self.sizes)))

    @cached_property
    def _shared_cuts(self) -> np.ndarray | None:
        """The cuts that all attributes have, as words do; the rarer have only the first of them."""
        if self.special or not (0 < self._most_cuts <= FEW_CUTS and self.is_numeric.all()):
            return None
        longest = np.asarray(max(self.cuts.values(), key=len), dtype=float)
        places = np.flatnonzero(~np.isnan(self._ends))
        shared = self._ends[places] == longest[places - self.starts[self.owner[places]]]
        return longest if shared.all() else None

    @cached_property
    def _code_entries(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """All special codes, each attribute's line of the table, and the table of their entries.

        An attribute that lacks a code has 0 there. Line 0 is for those that have none.
        """
        every = np.unique(np.concatenate([[], *self.special.values()]))
        table = np.zeros((len(self.special) + 1, len(every)), dtype=np.intp)
        lines = np.zeros(len(self.sizes), dtype=np.intp)
        for line, (i, codes) in enumerate(self.special.items(), 1):
            table[line, every.searchsorted(codes)] = np.arange(len(codes)) + self._n_bins[i]
            lines[i] = line
        return every, lines, table

    def __reduce__(self) -> tuple:
        # Saved models hold only these, so that the rest is free to change.
        return Coding, (self.sizes, self.cuts, self.special)

    def value_slots(self, attribute: int) -> slice:
        """Return the slots of an attribute's values, without the one for missing."""
        return slice(self.starts[attribute], self.missing[attribute])

    def bin_slots(self, attribute: int) -> slice:
        """Return the slots of a number's bins, without those of its special codes."""
        return slice(self.starts[attribute], self.starts[attribute] + self._n_bins[attribute])

    def sum_by_attribute(self, per_slot: np.ndarray) -> np.ndarray:
        """Sum an array of shape (slots, ...) to one of shape (attributes, ...)."""
        return np.add.reduceat(per_slot, self.starts, axis=0)

    def slots(self, values: np.ndarray, attributes: np.ndarray | slice = ALL) -> np.ndarray:
        """Return the slot of each value; `attributes` is broadcast against `values`.

        A code that stands for no category counts as missing.
        """
        slots = self.indices(values, attributes)
        slots += self._first_slots[attributes]
        return slots

    def indices(self, values: np.ndarray, attributes: np.ndarray | slice = ALL) -> np.ndarray:
        """Return each value's slot, counted from the first of its attribute."""
        if self.cuts:
            is_narrow = values.ndim == 2 and values.shape[1] < 8 * self._most_cuts
            if is_narrow and isinstance(attributes, slice):
                values = np.asfortranarray(values)  # NumPy is fastest along long lines
            bins = self._bins(values, attributes)
            if self.special:
                bins = self._with_codes(bins, values, attributes)
            is_missing = np.isnan(values)
            if not self.is_numeric.all():
                values = np.where(self.is_numeric[attributes] & ~is_missing, bins, values)
            else:
                values = np.where(is_missing, np.int32(NO_CODE), bins) if is_missing.any() else bins
        if not values.max(initial=0) < NO_CODE:
            values = np.fmin(values, NO_CODE)  # which ignores NaN
        found = values.astype(np.int32, order="C")
        # Without their sign, codes such as pandas' -1 are too large too, and so count as missing.
        unsigned = found.view(np.uint32)
        np.minimum(unsigned, self._missing_codes[attributes], out=unsigned)
        return found

    def entries(self, X: Matrix, attributes: np.ndarray) -> np.ndarray:
        """Return the `indices` of some columns, dense or sparse; shape (attributes, rows)."""
        kind = np.min_scalar_type(self.sizes.max(initial=0))
        entries = np.empty((len(attributes), X.shape[0]), kind)
        columns = X.T if isinstance(X, np.ndarray) else sp.csr_array(X.T)
        for block in cut_into_blocks(*entries.shape):
            values = columns[attributes[block]]
            values = values if isinstance(values, np.ndarray) else values.toarray()
            entries[block] = self.indices(values, attributes[block, None])
        return entries

    def _with_codes(
        self, bins: np.ndarray, values: np.ndarray, attributes: np.ndarray | slice
    ) -> np.ndarray:
        every, lines, table = self._code_entries
        if (hit := np.isin(values, every)).any():
            own_lines = np.broadcast_to(lines[attributes], values.shape)[hit]
            entries, bins = table[own_lines, every.searchsorted(values[hit])], bins.astype(np.intp)
            bins[hit] = np.where(entries > 0, entries, bins[hit])
        return bins

    def _bins(self, values: np.ndarray, attributes: np.ndarray | slice) -> np.ndarray:
        """Count the cut points that each value reaches."""
        kind: type = np.uint8 if self._most_cuts <= FEW_CUTS else np.intp
        bins: np.ndarray = np.zeros_like(values, dtype=kind)
        if values.ndim == 1 and self._shared_cuts is not None:
            # Looking up each stored cell's own cuts would take most of a prediction from words.
            for cut in self._shared_cuts[:, None]:
                bins += (values >= cut).view(np.uint8)
            return np.minimum(bins, self._missing_codes[attributes] - 1)
        first, last = self.starts[attributes], self.missing[attributes]
        if self._most_cuts <= FEW_CUTS:
            for k in range(self._most_cuts):
                bins += (values >= self._ends[np.minimum(first + k, last)]).view(np.uint8)
            return bins
        # A binary search in all attributes at once, which `searchsorted` cannot do.
        for step in 2 ** np.arange(self._most_cuts.bit_length())[::-1]:
            bins += step * (values >= self._ends[np.minimum(bins + (first + step - 1), last)])
        return bins

    def one_hot(self, X: Matrix) -> OneHot:
        """Encode rows of shape (rows, attributes)."""
        if isinstance(X, np.ndarray):
            return OneHot(ones_at(self.slots(X), self.n_slots), np.empty(0, dtype=np.intp))
        slots = np.column_stack([self.slots(X.data, X.indices), self.zero_slots[X.indices]])
        parts = np.tile([1.0, -1.0], X.nnz), slots.ravel(), 2 * X.indptr.astype(np.int64)
        return OneHot(sp.csr_array(parts, shape=(X.shape[0], self.n_slots)), self.zero_slots)
