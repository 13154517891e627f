"""Slots: one numbering for the values of all attributes, so that one array holds every table.

An attribute with V values or bins owns V + 1 neighbouring slots. The last stands for "missing".
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from .matrices import Matrix

ALL = slice(None)
#: Up to this many cuts, comparing with each in turn is faster than a binary search.
FEW_CUTS = 64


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
    starts = np.arange(len(slots) + 1, dtype=np.int32 if slots.size < 2**31 else np.int64)
    parts = np.ones(slots.size), slots.ravel(), starts * slots.shape[1]
    return sp.csr_array(parts, shape=(len(slots), n_slots))


class Coding:
    """Maps values to slots.

    Parameters
    ----------
    n_values : array of shape (attributes,)
        The number of categories; ignored for attributes that have cuts.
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
        self._codes = np.unique(np.concatenate([[], *self.special.values()]))
        # The entry of each code in each attribute that has codes, or 0. Line 0 is for the others.
        self._code_entries = np.zeros((len(self.special) + 1, len(self._codes)), dtype=np.intp)
        self._code_lines = np.zeros(len(self.sizes), dtype=np.intp)
        for line, (i, codes) in enumerate(self.special.items(), 1):
            entries = np.arange(len(codes)) + self.sizes[i]
            self._code_entries[line, self._codes.searchsorted(codes)] = entries
            self._code_lines[i] = line
            self.sizes[i] += len(codes)
        self.missing = np.cumsum(self.sizes + 1) - 1
        self.starts = self.missing - self.sizes
        #: The attribute of each slot.
        self.owner = np.repeat(np.arange(len(self.sizes)), self.sizes + 1)
        self.n_slots = len(self.owner)
        self._most_cuts = int(n_cuts.max(initial=0))
        # The cut at which each slot ends, or NaN, which no value reaches.
        self._ends = np.full(self.n_slots, np.nan)
        shifts = np.repeat(self.starts[numeric] - (np.cumsum(n_cuts) - n_cuts), n_cuts)
        points, places = np.concatenate([[], *cuts.values()]), shifts + np.arange(len(shifts))
        self._ends[places] = points
        # Words have the same cuts, though the rarer ones only the first of them.
        longest = max(cuts.values(), key=len, default=points)
        shared = (points == np.take(longest, places - self.starts[self.owner[places]])).all()
        few = self.is_numeric.all() and not self.special and 0 < self._most_cuts <= FEW_CUTS
        self._shared_cuts = np.asarray(longest, dtype=float) if shared and few else None
        self._top_slots = (self.missing - 1).astype(np.int32)
        self._missing_codes = self.sizes.astype(float)
        self._first_slots = self.starts.astype(np.int32)
        #: The slot into which each attribute's 0 falls.
        self.zero_slots = self.slots(np.zeros(len(self.sizes)))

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
        if self._shared_cuts is not None:
            return self._slots_by_shared_cuts(values, attributes, self._shared_cuts)
        slots = self.indices(values, attributes)
        slots += self._first_slots[attributes]
        return slots

    def indices(self, values: np.ndarray, attributes: np.ndarray | slice = ALL) -> np.ndarray:
        """Return each value's slot, counted from the first of its attribute."""
        if self.cuts:
            bins = self._bins(values, self.starts[attributes], self.missing[attributes])
            if self.special and (hit := np.isin(values, self._codes)).any():
                lines = np.broadcast_to(self._code_lines[attributes], values.shape)[hit]
                entries = self._code_entries[lines, self._codes.searchsorted(values[hit])]
                bins = bins.astype(np.intp)
                bins[hit] = np.where(entries > 0, entries, bins[hit])
            values = np.where(self.is_numeric[attributes] & ~np.isnan(values), bins, values)
        # fmin ignores NaN, so missing values get the code after the last value's.
        found = np.fmin(values, self._missing_codes[attributes]).astype(np.int32, order="C")
        if found.min(initial=0) < 0:  # such as pandas' -1; it would index another table
            found = np.where(found < 0, self.sizes[attributes], found).astype(np.int32, order="C")
        return found

    def _slots_by_shared_cuts(
        self, values: np.ndarray, attributes: np.ndarray | slice, cuts: np.ndarray
    ) -> np.ndarray:
        """Spare looking up each value's own cuts, which takes most of a prediction from words."""
        bins = np.zeros(values.shape, dtype=np.uint8)
        for cut in cuts:
            bins += (values >= cut).view(np.uint8)
        if not isinstance(attributes, slice):
            attributes = np.asarray(attributes, dtype=np.intp)
        top = self._top_slots[attributes]
        slots = np.minimum(self._first_slots[attributes] + bins, top)
        blank = np.isnan(values)
        return np.where(blank, top + 1, slots) if blank.any() else slots

    def _bins(self, values: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """Count the cuts that each value reaches; its attribute's slots are `first` to `last`."""
        if self._most_cuts <= FEW_CUTS:
            bins = np.zeros(values.shape, dtype=np.uint8)
            for k in range(self._most_cuts):
                bins += (values >= self._ends[np.minimum(first + k, last)]).view(np.uint8)
            return bins
        # A binary search in all attributes at once, which `searchsorted` cannot do.
        bins = np.zeros(values.shape, dtype=np.intp)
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
