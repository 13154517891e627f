"""A column that a scorecard reads, and the names of its values and bins."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

import numpy as np

KINDS = ("category", "number", "time", "word")
#: What a user may declare a column to be.
TYPES = ("number", "category", "time", "text", "ignore")
FORMS = ("date", "date and time", "time of day")
MARKS, ORDERS = ("point", "comma"), ("day-first", "month-first")
BLANK, OTHER, UNKNOWN = "(blank)", "(other)", "(unknown)"
DAY = 24 * 60 * 60
EPOCH = datetime(1970, 1, 1)
#: The seconds from 1970 that the years 1 to 9998 span.
FIRST_SECOND, LAST_SECOND = -62_135_596_800, 253_370_764_800


_UNSEEN_BITS = np.uint64(0x7FFC_0000_0000_0000)
#: Stands for a filled cell that the model does not know, which is no evidence even where a blank
#: is. It is a NaN with bits of its own, as R's NA is, so all but scoring takes it for missing.
UNSEEN = float(_UNSEEN_BITS.view(float))


def is_unseen(values: np.ndarray | float) -> np.ndarray:
    """Tell `UNSEEN` from a blank, and from any value."""
    return np.asarray(values, dtype=float).view(np.uint64) == _UNSEEN_BITS


class Spelling(NamedTuple):
    """How the training cells wrote a column's numbers or dates; None where they did not show it.

    Attributes
    ----------
    decimal : {"point", "comma"} or None
        The other mark, a space or an apostrophe may group thousands.
    dates : {"day-first", "month-first"} or None
    unit : str or None
        A word or sign before or after every number, as in "Rp 823" or "42 years".
    last_year : int or None
        The latest year that two digits stand for. With None, that is the current one.
    whole_percent : bool
        Whether 5% is 5, as in models of format version 1, and not 0.05.
    words : str or None
        For a word of a text column: the rule of `features.text.RULES` that splits the text.
    """

    decimal: str | None = None
    dates: str | None = None
    unit: str | None = None
    last_year: int | None = None
    whole_percent: bool = False
    words: str | None = None


class Feature(NamedTuple):
    """A column with categories, or one that is cut into bins.

    Attributes
    ----------
    name : str
    kind : {"category", "number", "time", "word"}
        A time is in seconds since 1970, in UTC. A word is a count; 0 if its column is absent.
    categories : tuple of str, or None
    cuts : tuple of float, or None
        Increasing. A value equal to a cut belongs to the bin above it.
    span : (float, float), or None
        The least and the greatest finite value in training, where known.
    source : str or None
        The attribute that a preprocessor made this column from, if it has another name; or the
        text column that a word is counted in.
    form : {"date", "date and time", "time of day"} or None
        How a time is written.
    spelling : Spelling
    other : bool
        Whether the last category pools the rare ones. Those that training never saw then join it.
    special : tuple of float
        Codes among the numbers, such as -9 for "no record". Each has an entry after the bins.
    groups : tuple of tuples of str
        If there are any: for each category, the values of the column that it stands for.
    """

    name: str
    kind: str
    categories: tuple[str, ...] | None = None
    cuts: tuple[float, ...] | None = None
    span: tuple[float, float] | None = None
    source: str | None = None
    form: str | None = None
    spelling: Spelling = Spelling()
    other: bool = False
    special: tuple[float, ...] = ()
    groups: tuple[tuple[str, ...], ...] = ()

    @property
    def size(self) -> int:
        """The number of categories, or of bins and special codes, without the entry for missing."""
        return self.n_bins + len(self.special) if self.categories is None else len(self.categories)

    @property
    def word(self) -> str | None:
        """The word itself, if this one is counted in a text column. Its name is "column: word"."""
        return self.name[len(self.source or "") + 2 :] if self.spelling.words else None

    @property
    def n_bins(self) -> int:
        """The number of a number's or a time's ranges."""
        return len(self.cuts or ()) + 1

    @property
    def members(self) -> dict[str, int]:
        """The entry of each value that a categorical column may hold, and of each group's name."""
        named = {category: i for i, category in enumerate(self.categories or ())}
        return named | {value: i for i, group in enumerate(self.groups) for value in group}

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of the categories or bins, without the entry for missing."""
        if self.categories is not None:
            return self.categories
        cuts = self.cuts or ()
        if self.kind == "word" and cuts:
            # The first cut lies just above 0, and would read as a strange number.
            first, *others = bin_labels(number_texts(cuts[1:]))
            return ("absent", f"present, {first}" if others else "present", *others)
        codes = self._time_texts(self.special) or number_texts(self.special)
        bins = bin_labels(self._time_texts(cuts) or number_texts(cuts))
        return (*(("any other value",) if codes and not cuts else bins), *map("= {}".format, codes))

    def text(self, value: float) -> str:
        """Write a category's index, a number or a time as a user would."""
        if math.isnan(value):
            return UNKNOWN if is_unseen(value) else BLANK
        if self.categories is not None:
            return self.categories[int(value)] if 0 <= value < len(self.categories) else BLANK
        if self.kind != "time" or not FIRST_SECOND <= value < LAST_SECOND:
            return f"{value:.12g}"
        moment = EPOCH + timedelta(seconds=value)
        if self.form == "date" and value % DAY == 0:
            return str(moment.date())
        # Orange keeps a time of day as one on the first day of 1970.
        return str(moment.time() if self.form == "time of day" and 0 <= value < DAY else moment)

    def _time_texts(self, cuts: Sequence[float]) -> list[str]:
        if self.kind != "time" or not all(FIRST_SECOND <= cut < LAST_SECOND for cut in cuts):
            return []
        # A whole day or second is below a cut exactly if it is below the cut rounded up.
        unit = DAY if self.form == "date" else 1
        for shown in [math.ceil(cut / unit) * unit for cut in cuts], cuts:
            texts = [self.text(cut) for cut in shown]
            if len(set(texts)) == len(texts):
                return texts
        return []


def number_texts(cuts: Sequence[float]) -> list[str]:
    """Write cuts with all their digits, so that each is the number that its label shows."""
    return [repr(float(cut) + 0.0).removesuffix(".0") for cut in cuts]


def bin_labels(cuts: Sequence[str]) -> tuple[str, ...]:
    """Name the bins around cuts that are written out."""
    if not cuts:
        return ("any value",)
    return (f"< {cuts[0]}", *(f"{low} - {high}" for low, high in pairwise(cuts)), f"≥ {cuts[-1]}")
