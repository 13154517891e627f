"""What a column's cells look like, in a form that is small and adds up over files and batches."""

import re
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types

from .cells import EMPTY, MISSING, Cells, is_declared, name_of

#: A column's kind and format are told from this many of its distinct cells.
CELLS_LOOKED_AT = 2000
_DIGIT = re.compile(r"\d")
_NO_CELLS = np.empty(0, dtype=object)


class Profile(NamedTuple):
    """Some distinct cells of a column. Which ones depends on neither row order nor batches.

    Attributes
    ----------
    cells, rows : arrays of shape (cells,)
        A column of a numeric or a date type has one cell that stands for them all.
    declared : bool
        Whether the column's type is categorical.
    nested : bool
        Whether its cells are lists or records.
    """

    cells: np.ndarray = _NO_CELLS
    rows: np.ndarray = np.empty(0, dtype=int)
    declared: bool = False
    nested: bool = False

    @classmethod
    def of(cls, column: pd.Series) -> "Profile":
        """Look at a column."""
        coded = isinstance(column.dtype, pd.CategoricalDtype)
        if column.dtype.kind == "c":
            raise ValueError(f"Complex data not supported: '{column.name}'.")
        dated = types.is_datetime64_any_dtype(column.dtype) and not coded
        if dated or (column.dtype.kind in "fium" and not coded):
            example = date(1970, 1, 1) if dated else column.min()
            example = 0.0 if pd.isna(example) or example in (np.inf, -np.inf) else example
            return cls(np.array([example], dtype=object), np.array([column.count()]))
        if column.dtype.kind in "OV" and not coded and _is_nested(column):
            return cls(nested=True)
        return cls.of_cells(column)

    @classmethod
    def of_cells(cls, column: pd.Series) -> "Profile":
        """Look at each distinct cell, whatever the column's type."""
        cells = Cells.of(column)
        return cls(cells.distinct, cells.rows, is_declared(column))._thinned()

    def plus(self, other: "Profile") -> "Profile":
        """Return the profile of both parts of a column."""
        places, cells = pd.factorize(np.concatenate([self.cells, other.cells]))
        rows = np.bincount(places, np.r_[self.rows, other.rows], len(cells)).astype(int)
        return Profile(
            cells, rows, self.declared or other.declared, self.nested or other.nested
        )._thinned()

    @property
    def is_empty(self) -> bool:
        """Whether no row has a value."""
        return not self.nested and set(map(name_of, self.cells[self.rows > 0])) <= EMPTY

    def only(self, kept: np.ndarray) -> "Profile":
        """Return the profile of some cells."""
        return self._replace(cells=self.cells[kept], rows=self.rows[kept])

    def _thinned(self) -> "Profile":
        """Keep the cells with the least hashes, but first the words that numbers might hide."""
        if len(self.cells) <= CELLS_LOOKED_AT:
            return self
        texts = np.array(list(map(str, self.cells)), dtype=object)
        ranks = [2 if _DIGIT.search(text) else text not in MISSING for text in texts]
        keys = pd.util.hash_array(texts, categorize=False) >> np.uint64(2)
        keys |= np.array(ranks, dtype=np.uint64) << np.uint64(62)
        return self.only(np.argpartition(keys, CELLS_LOOKED_AT)[:CELLS_LOOKED_AT])


def _is_nested(column: pd.Series) -> bool:
    first = column.iloc[:100].dropna()
    first = first if len(first) else column.dropna().iloc[:100]
    return len(first) > 0 and all(isinstance(c, list | dict | set | np.ndarray) for c in first)
