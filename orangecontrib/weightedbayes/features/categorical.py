"""A feature whose values are categories."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from itertools import compress
from typing import Any, Self

import numpy as np
import pandas as pd

from ..common.messages import require
from .base import MISSING_LABEL, OTHER, UNKNOWN, Feature, check_distinct
from .cells import (
    EMPTY,
    MISSING,
    MISSING_FORMS,
    TRUTHS,
    UNSEEN,
    Cells,
    codes_of,
    has_numeric_type,
    is_declared,
    is_unseen,
    name_of,
    plain_form,
    tidy,
)

#: More categories than this are a long list, which may hold people's names.
MANY_CATEGORIES = 30


@dataclass(frozen=True)
class Categorical(Feature):
    """A column of categories. A value is the index of one.

    Attributes
    ----------
    categories : tuple of str
    groups : tuple of tuples of str
        If there are any: for each category, the values of the column that it stands for.
    other : bool
        Whether the last category pools the rare ones. Those that training never saw then join it.
    as_written : bool
        Whether the user has set the column's type, so that `learn` merges no two cells.
    """

    kind = "category"

    name: str
    categories: tuple[str, ...] = ()
    _: KW_ONLY
    groups: tuple[tuple[str, ...], ...] = ()
    other: bool = False
    source: str | None = None
    as_written: bool = field(default=False, compare=False, repr=False)

    @property
    def labels(self) -> tuple[str, ...]:
        """The categories."""
        return self.categories

    @property
    def members(self) -> dict[str, int]:
        """The entry of each value that the column may hold, and of each group's name."""
        named = {category: i for i, category in enumerate(self.categories)}
        return named | {value: i for i, group in enumerate(self.groups) for value in group}

    def with_names(self, names: tuple[str, ...], pooled: bool = False) -> Self:
        """Return the feature with these categories."""
        if pooled:
            return self.replace(categories=(*names, OTHER), other=True)
        return self.replace(categories=names)

    def text(self, value: float) -> str:
        """Name the category of this index."""
        if math.isnan(value) or not 0 <= value < self.size:
            return UNKNOWN if is_unseen(value) else MISSING_LABEL
        return self.categories[int(value)]

    def read(self, column: pd.Series) -> np.ndarray:
        """Return the index of each cell's category."""
        cells, members = Cells.of(column), self.members
        found = np.nan_to_num(codes_of(cells.distinct, list(members)), nan=-1).astype(np.intp)
        codes = np.array([*members.values(), np.nan], dtype=float)[found]
        for i in np.flatnonzero(found < 0):
            if plain_form(cells.distinct[i]) not in MISSING_FORMS:
                codes[i] = self.size - 1 if self.other else UNSEEN
        return cells.spread(codes)

    def learn(self, column: pd.Series) -> tuple[Self, np.ndarray]:
        """Return the feature with the column's categories, and their indices; -1 where missing."""
        cells = Cells.of(column)
        if is_declared(column):
            names = [cell if isinstance(cell, str) else name_of(cell) for cell in cells.distinct]
            found = list(dict.fromkeys(name for name in names if name.strip()))
        else:
            names = self._names(cells.distinct, has_numeric_type(column))
            missing = EMPTY if self.as_written else MISSING.difference(self.categories)
            found = sorted(set(compress(names, cells.rows > 0)) - missing)
        places = {name: i for i, name in enumerate(found)}
        codes = np.array([places.get(name, -1) for name in names], dtype=np.int32)
        unchanged = np.array_equal(codes, np.arange(len(codes)))
        indices = cells.places if unchanged else cells.spread(codes, -1)
        return self.replace(categories=tuple(found)), indices

    def _names(self, cells: np.ndarray, are_numbers: bool) -> list[str]:
        """Name training cells. One that is known already under another form takes that name."""
        if self.as_written and not are_numbers:
            return [tidy(cell) if isinstance(cell, str) else name_of(cell) for cell in cells]
        names = list(map(name_of, cells))
        if not self.categories:
            return names
        if are_numbers:  # a batch of postcodes may have lost the zeros that an earlier one had
            known = zip(names, codes_of(names, self.categories), strict=True)
            return [name if np.isnan(i) else self.categories[int(i)] for name, i in known]
        if has_meaningful_case([*self.categories, *names]):
            return names
        usual = {caseless(name): name for name in self.categories}
        return [name if name in MISSING else usual.get(caseless(name), name) for name in names]

    def state(self) -> dict[str, Any]:
        """Return the fields, with the categories even if there are none."""
        return super().state() | {"categories": self.categories}

    def check(self) -> None:
        """Check that no category or member of a group is there twice."""
        super().check()
        name = self.name
        check_distinct(self.categories, f"the categories of '{name}'")
        check_distinct([v for group in self.groups for v in group], f"the groups of '{name}'")
        require(all(type(group) is tuple for group in self.groups), f"'{name}' has a wrong group")
        require(len(self.groups) in (0, self.size), f"'{name}' has not a group per category")
        require(isinstance(self.other, bool), f"other of '{name}' has the wrong type")
        require(not self.other or self.categories, f"'{name}' has no category for others")


def caseless(name: str) -> str:
    """Return what a word shares with itself in other letter cases, and True with 1.

    In a code or a very short word the case may matter, as in the genotypes AA and Aa.
    """
    if (key := name.casefold()) in TRUTHS:
        return str(int(TRUTHS[key]))
    return key if key == "no" or (len(key) > 2 and not any(map(str.isdigit, key))) else name


def case_variants(names: Iterable[str]) -> list[list[str]]:
    """Return the words that occur in several letter cases, each as the list of those."""
    found: dict[str, list[str]] = {}
    for name in sorted(set(names) - MISSING):
        found.setdefault(caseless(name), []).append(name)
    return [variants for variants in found.values() if len(variants) > 1]


def has_meaningful_case(names: Iterable[str]) -> bool:
    """Tell whether some word's variants are more than yes, Yes and YES, as AABB and AaBb are."""
    return any(
        name not in (name.lower(), name.capitalize(), name.title(), name.upper())
        for variants in case_variants(names)
        for name in variants
    )
