"""What a set of bins is worth: the paper's KL weight, and the credit analyst's figures."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from AnyQt.QtGui import QColor

from ...common.coding import Coding
from ...features import Datetime, Feature
from ...features.categorical import MANY_CATEGORIES
from ...fit.chance import beats_chance
from ...fit.counts import Counts
from ...fit.information import measure, ratio
from ...fit.screening import FEWEST_ROWS
from ...report.effects import entry_labels, rows_text
from ..shared.lines import Heading

#: Added to both counts of a bin that lacks one side, whose weight of evidence would be infinite.
HALF_ROW = 0.5


class Binned(NamedTuple):
    """An attribute's rows by entry and class, with missing values last.

    Attributes
    ----------
    feature : Feature
    rows : array of shape (entries, classes)
        With the data's row weights.
    counted : array of that shape
        As the learners count them: relative weights are scaled.
    is_edited : bool
    home : int or None
        The entry that the missing values were put into.
    """

    feature: Feature
    rows: np.ndarray
    counted: np.ndarray
    is_edited: bool = False
    home: int | None = None

    def with_missing_in(self, home: int | None) -> "Binned":
        """Count the missing values as part of an entry."""
        if home is None:
            return self
        rows, counted = self.rows.copy(), self.counted.copy()
        for table in rows, counted:
            table[home], table[-1] = table[home] + table[-1], 0
        return self._replace(rows=rows, counted=counted, home=home)

    @property
    def labels(self) -> list[str]:
        """The names of the entries, with the one for missing values."""
        labels = list(entry_labels(self.feature))
        if self.home is not None:
            labels[self.home] += " or missing"
        return labels

    @property
    def rates(self) -> np.ndarray:
        """Each class's share of each entry's rows; NaN where there are none."""
        totals = self.rows.sum(axis=1, keepdims=True)
        return self.rows / np.where(totals > 0, totals, np.nan)

    def evidence(self, target: int) -> tuple[np.ndarray, np.ndarray]:
        """Return each entry's weight of evidence, and its part of the information value.

        The class stands against all others, and missing values are a bin. Empty entries have NaN.
        """
        sides = np.c_[self.rows[:, target], np.delete(self.rows, target, axis=1).sum(axis=1)]
        totals, filled = sides.sum(axis=0), sides.any(axis=1)
        if not totals.all():
            return np.full(len(sides), np.nan), np.full(len(sides), np.nan)
        half = HALF_ROW * totals.sum() / self.counted.sum()  # relative weights have any scale
        shares = (sides + half * ~sides.all(axis=1, keepdims=True)) / totals
        evidence = np.where(filled, np.log(shares[:, 0] / shares[:, 1]), np.nan)
        return evidence, (shares[:, 0] - shares[:, 1]) * evidence

    def information_value(self, target: int) -> float:
        """Return the sum of the entries' parts."""
        return float(np.nansum(self.evidence(target)[1]))

    def divergences(self, learns_missing: bool) -> np.ndarray:
        """Return each entry's KL divergence in bits; NaN for those that the weight leaves out."""
        counts = self._counts(self.counted, learns_missing)
        return np.where(counts.per_value > 0, measure(counts).kl, np.nan)

    def kl_weight(self, learns_missing: bool) -> float:
        """Return the weighted learner's weight before scaling."""
        feature, table = self.feature, self.counted
        if (
            feature.categories is not None
            and np.count_nonzero(table[:-1].any(axis=1)) > MANY_CATEGORIES
        ):
            rare = table[:-1].sum(axis=1) < FEWEST_ROWS
            table = np.vstack([table[:-1][~rare], table[:-1][rare].sum(axis=0), table[-1]])
            if not self.is_edited and not beats_chance(table if learns_missing else table[:-1]):
                return 0.0
        counts = self._counts(table, learns_missing)
        return float(measure(counts).gain_ratio[0])

    def _counts(self, table: np.ndarray, learns_missing: bool) -> Counts:
        known = table.copy()
        known[-1] *= learns_missing or self._is_indicator
        return Counts(Coding(np.array([len(table) - 1]), {}), known, table.sum(axis=0))

    @property
    def _is_indicator(self) -> bool:
        """Whether the column has one value, so that the learners take 'missing' for the other."""
        feature = self.feature
        if feature.categories is not None:
            return feature.size == 1
        is_constant = feature.span is not None and feature.span[0] == feature.span[1]
        return not isinstance(feature, Datetime) and is_constant and not self.is_edited


class Reading(NamedTuple):
    """How bins are judged: for which class, and whether the KL weight counts missing values."""

    classes: Sequence[str]
    colors: Sequence[QColor]
    target: int
    learns_missing: bool

    def worth(self, binned: Binned) -> tuple[float, float]:
        """Return the KL weight and the information value."""
        return binned.kl_weight(self.learns_missing), binned.information_value(self.target)


def information_of_splits(below: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Return, up to a constant, the log-likelihood of each way to part a bin's class counts."""
    sides = np.stack([below, np.maximum(whole - below, 0)])
    shares = ratio(sides, sides.sum(axis=-1, keepdims=True))
    return (sides * np.log(np.where(shares > 0, shares, 1))).sum(axis=(0, 2))


def figure(value: float) -> str:
    """Write a weight, a divergence or an information value."""
    return f"{value:z.4f}"


KL_WEIGHT = Heading(
    "KL weight",
    "The weight that Weighted Naive Bayes gives with these bins, before scaling.",
    figure,
)
IV = Heading(
    "IV",
    "The information value of the chosen class against the other classes. Missing values "
    "count as a bin.",
    figure,
)
ATTRIBUTES = Heading("Attribute", "Edited attributes are bold."), KL_WEIGHT, IV
BINS = (
    Heading("Bin", "A value equal to a cut point belongs to the bin above it."),
    Heading(
        "Rows",
        "The rows that have a known class, counted with their row weights.",
        rows_text,
        "0,000,000",
    ),
    Heading("Share", "The bin's share of all rows.", "{:.1%}".format),
    Heading("Rate", "The chosen class's share of the bin's rows.", "{:.1%}".format),
    Heading(
        "Weight of evidence",
        "ln(the bin's share of the chosen class / its share of the other rows). "
        "Above 0, the bin speaks for the class.",
        "{:+z.3f}".format,
    ),
    Heading("IV", "The bin's part of the information value.", figure),
    Heading(
        "KL", "The KL divergence of the bin's classes from those of all bins, in bits.", figure
    ),
)


def lines_of(binned: Binned, target: int, learns_missing: bool) -> list[tuple]:
    """Return a line of `BINS` for each entry; for missing values only if there are any."""
    rows = binned.rows.sum(axis=1)
    figures = rows, rows / rows.sum(), binned.rates[:, target], *binned.evidence(target)
    columns = (column.tolist() for column in (*figures, binned.divergences(learns_missing)))
    lines = list(zip(binned.labels, *columns, strict=True))
    return lines if rows[-1] else lines[:-1]
