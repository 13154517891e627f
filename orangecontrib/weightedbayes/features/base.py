"""What every feature does."""

import dataclasses
import math
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ..common.messages import require

MISSING_LABEL, OTHER, UNKNOWN = "(missing)", "(other)", "(unknown)"


class Feature:
    """A column as a model reads it.

    `read` turns cells into values, and each value falls in one entry of the model's tables: a
    category, a bin, a code, or the last entry, which is for missing values.

    Attributes
    ----------
    name : str
    kind : {"category", "number", "time", "word"}
        The name of the class in JSON.
    source : str or None
        The attribute that a preprocessor made this column from, if it has another name; or the
        text column that a word is counted in.

    Notes
    -----
    A subclass has fields for those of the other attributes that apply to it.
    """

    kind: ClassVar[str]
    #: What the cells must be, for messages.
    holds: ClassVar[str] = "values"
    #: Whether new rows must have the column. If they need not, every row has the value 0.
    is_required: ClassVar[bool] = True
    #: Whether the values are measured along an axis, as numbers and dates are.
    has_axis: ClassVar[bool] = False
    #: Whether a value counts a word's occurrences. It is then never missing.
    is_count: ClassVar[bool] = False

    name: str
    source: str | None = None
    categories: tuple[str, ...] | None = None
    groups: tuple[tuple[str, ...], ...] = ()
    other: bool = False
    cuts: tuple[float, ...] | None = None
    span: tuple[float, float] | None = None
    special: tuple[float, ...] = ()
    levels: tuple[str, ...] = ()
    form: str | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of the entries, without the one for missing values."""
        return ()

    @property
    def size(self) -> int:
        """The number of entries, without the one for missing values."""
        return len(self.labels)

    @property
    def n_bins(self) -> int:
        """The number of ranges between the cut points."""
        return len(self.cuts or ()) + 1

    @property
    def codes(self) -> tuple[float, ...]:
        """The values that have entries of their own after the bins: `special`, then `levels`."""
        return ()

    @property
    def members(self) -> dict[str, int]:
        """The entry of each word that a cell may hold."""
        return {}

    @property
    def names(self) -> tuple[str, ...]:
        """The categories, or the levels among numbers."""
        return self.categories or self.levels

    @property
    def name_values(self) -> np.ndarray:
        """The value of each of the `names`."""
        return np.arange(len(self.names), dtype=float)

    @property
    def is_pooled(self) -> bool:
        """Whether rare names have become one "(other)", which unseen ones join."""
        return self.other or OTHER in self.levels

    def name_places(self, values: np.ndarray) -> np.ndarray:
        """Return the index of each value among the `names`, or -1."""
        return np.where((values >= 0) & (values < len(self.names)), values, -1).astype(np.intp)

    def with_names(self, names: tuple[str, ...], pooled: bool = False) -> Self:
        """Return the feature with these names, and after them "(other)" if it is to be `pooled`."""
        return self

    @property
    def word(self) -> str | None:
        """The word itself, if the feature counts one in a text column."""
        return None

    def entry(self, value: float) -> int:
        """Return the entry that a value falls in."""
        if math.isnan(value):
            return self.size
        if self.cuts is None:
            return int(value)
        if value in (codes := self.codes):
            return self.n_bins + codes.index(value)
        return bisect_right(self.cuts, value)

    def text(self, value: float) -> str:
        """Write a value as a user would."""
        return MISSING_LABEL

    def read(self, column: pd.Series) -> np.ndarray:
        """Return the value of each cell: NaN if it is missing, and `UNSEEN` if it is not known.

        Each cell is read by itself, so a row has the same value in any table.
        """
        return np.full(len(column), math.nan)

    def learn(self, column: pd.Series) -> tuple[Self, np.ndarray]:
        """Read training cells. Return the feature with what they add to it, and their values."""
        return self, self.read(column)

    def is_unreadable(self, values: np.ndarray) -> np.ndarray:
        """Tell which cells are mistakes, such as a word among numbers. A new category is none."""
        return np.zeros(values.shape, dtype=bool)

    def with_options(self, decimal: str | None, dates: str | None) -> Self:
        """Return the feature for a file of which the user has given `--decimal` or `--dates`."""
        return self

    def replace(self, **changes: Any) -> Self:
        """Return a copy with some fields changed."""
        return type(self)(**vars(self) | changes)

    def unbinned(self) -> Self:
        """Return the feature as it was before a fit: it reads cells, but has no bins yet."""
        return self

    def state(self) -> dict[str, Any]:
        """Return the kind and the fields that are not at their defaults, as JSON can hold them."""
        state = {"name": self.name, "kind": self.kind}
        for own in dataclasses.fields(self):  # type: ignore[arg-type]
            if own.compare and (value := getattr(self, own.name)) != own.default:
                state[own.name] = value
        return state

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Make a feature of the fields in a `state`."""
        refuse_unknown(state, cls.__dataclass_fields__, f"'{state['name']}'")  # type: ignore[attr-defined]
        return cls(**state)

    def check(self) -> None:
        """Raise a ValueError unless a scorecard can hold the feature."""
        require(isinstance(self.source, str | None), f"the source of '{self.name}' is no name")

    def __post_init__(self) -> None:
        # A feature is a value, so it holds no list that could change.
        for name, value in vars(self).items():
            if type(value) in (list, np.ndarray):
                object.__setattr__(self, name, _as_tuples(value))


@dataclass(frozen=True)
class Ignored(Feature):
    """A column that is not read. No scorecard has one."""

    kind = "ignore"

    name: str


@dataclass(frozen=True)
class Text(Feature):
    """A column of free text, before it is split. A scorecard has its words instead."""

    kind = "text"

    name: str


def check_distinct(names: Sequence[str], what: str) -> None:
    """Raise a ValueError unless these are texts that all differ."""
    are_texts = not isinstance(names, str) and all(isinstance(name, str) for name in names)
    require(are_texts, f"{what} have the wrong type")
    require(len(set(names)) == len(names), f"{what} repeat a name")


def refuse_unknown(state: Mapping[str, Any], known: Iterable[str], what: str) -> None:
    """Raise a ValueError for a later release's key. Passing over it could score rows wrongly."""
    unknown = sorted(state.keys() - set(known))
    require(not unknown, f"{what} has the unknown keys {unknown}, perhaps from a newer release")


def _as_tuples(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value
