"""All that naive Bayes needs of some rows: counts and a sample. Both add up, in any order."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...common import limits
from ...common.row_weights import WeightSums
from ...features import Datetime, Feature, Ignored, Numeric
from ...features.cells import as_shown
from ...features.labels import places_of_labels, united_labels
from ...model.card import Card
from ..counts import summed
from ..moments import Moments
from ..sample import remainder
from ..sampling import highest, sample_size
from ..screening import Numbers, Occurrences, Recoding, Screening
from .histogram import NO_SPAN, Grid, Histogram

#: Every category's name is kept, so an identifier would fill the memory. Past this it is dropped.
MOST_CATEGORIES = 1_000_000


class RowSample(NamedTuple):
    """The rows of highest priority, as in `fit.sampling`. Samples add up, as counts do."""

    X: np.ndarray  # (rows, columns), as a `Dataset` has it
    y: np.ndarray  # indices of classes
    own_weights: np.ndarray
    weights: np.ndarray  # of the rows that each stands for
    priorities: np.ndarray
    size: int
    #: The columns of float32 that still wait for `as_shown`, which is slow. Most rows are dropped.
    short: tuple[int, ...] = ()

    @classmethod
    def of_weighted(
        cls, X: np.ndarray, y: np.ndarray, own: np.ndarray, weights: np.ndarray
    ) -> "RowSample":
        """Take rows that were sampled elsewhere, and stand for these weights."""
        priorities = weights / (1 - np.random.default_rng(0).random(len(y)))
        return cls(X, y, own, weights, priorities, sample_size(X.shape[1]))

    @classmethod
    def empty(cls, n_columns: int) -> "RowSample":
        """Return a sample of no rows."""
        return cls.of_weighted(np.empty((0, n_columns)), np.empty(0, np.intp), *np.empty((2, 0)))

    def plus(self, other: "RowSample", distinct: bool = False) -> "RowSample":
        """Return the sample of both, whose categories and classes are numbered alike.

        If `distinct`, a row that is in both is kept once.
        """
        if self.short != other.short:
            return self.shown().plus(other.shown(), distinct)
        arrays = [np.concatenate(pair) for pair in zip(self[:5], other[:5], strict=True)]
        rows = ~pd.Index(arrays[-1]).duplicated() if distinct else slice(None)
        X, y, own, weights, priorities = (array[rows] for array in arrays)
        return RowSample(X, y, own, weights, priorities, self.size, self.short).thinned(self.size)

    def thinned(self, size: int) -> "RowSample":
        """Keep about `size` rows."""
        rows, weights = highest(self.priorities, self.y, self.weights, size)
        X, y, own = self.X[rows], self.y[rows], self.own_weights[rows]
        return RowSample(X, y, own, weights, self.priorities[rows], size, self.short)

    def shown(self) -> "RowSample":
        """Return the sample with each float32 as the number that it shows."""
        X = self.X.copy() if self.short else self.X
        for i in self.short:
            X[:, i] = as_shown(X[:, i].astype(np.float32))
        return self._replace(X=X, short=())


class ColumnCounts(NamedTuple):
    """The class counts of a column's known values, in units of the rows' own weights."""

    feature: Feature  # without cut points
    counts: np.ndarray  # (names, classes): of each category or level
    rows: np.ndarray  # (names,): the same without classes and weights
    numbers: Histogram
    n_numbers: float = 0  # the rows that have one
    is_dropped: bool = False  # as an identifier; the feature is then `Ignored`
    moments: Moments | None = None  # of the numbers, where normal densities are wanted

    @classmethod
    def empty(cls, feature: Feature, n_classes: int) -> "ColumnCounts":
        """Return the counts of no rows."""
        size, numbers = len(feature.names), Histogram(np.empty(0), np.empty((0, n_classes)))
        return cls(feature, np.zeros((size, n_classes)), np.zeros(size), numbers)

    @property
    def has_values(self) -> bool:
        """Whether some row has a value, so that the column has shown its kind."""
        return bool(self.n_numbers or self.rows.any())

    def dropped(self) -> "ColumnCounts":
        """Return what stays of an identifier."""
        nothing = self.empty(Ignored(self.feature.name), self.counts.shape[1])
        return nothing._replace(is_dropped=True)

    def plus(self, other: "ColumnCounts", grid: Grid | None) -> "ColumnCounts":
        """Add the counts of other rows, which may have other categories or levels."""
        feature, theirs = self.feature, other.feature
        if self.is_dropped or other.is_dropped:
            return self.dropped()
        if type(feature) is not type(theirs):
            return self if self.has_values else other
        names = feature.names or theirs.names
        if theirs.names and theirs.names != names:  # else keep an order that both declare
            names = tuple(sorted({*names, *theirs.names}))
        if len(names) > MOST_CATEGORIES:
            return self.dropped()
        if theirs.form == "date and time" or not self.has_values:
            feature = theirs
        places = _places((*self.feature.names, *theirs.names), names)
        measured = [own.moments for own in (self, other) if own.n_numbers]
        parts = [moments for moments in measured if moments is not None]
        return ColumnCounts(
            feature.with_names(names) if names != feature.names else feature,
            summed(places, np.vstack([self.counts, other.counts]), len(names)),
            np.bincount(places, np.r_[self.rows, other.rows], len(names)),
            self.numbers.plus(other.numbers).within(grid, isinstance(feature, Datetime)),
            self.n_numbers + other.n_numbers,
            moments=Moments.merged(parts) if len(parts) == len(measured) > 0 else None,
        )

    def recoded(self, recoding: Recoding, found: Occurrences) -> "ColumnCounts":
        """Return the counts of the feature that screening has made of this one."""
        fitted, values, counts = recoding.fitted, self.feature.name_values, self.counts
        result, rows = self, self.rows
        if not isinstance(fitted, Numeric):  # numbers and missing values may become categories
            values = np.r_[values, self.numbers.values, np.nan]
            counts = np.vstack([counts, self.numbers.counts, found.counts[-1]])
            rows = np.r_[rows, self.numbers.counts.sum(axis=1), found.rows[-1]]
            result = self.empty(fitted, counts.shape[1])
        places = fitted.name_places(recoding.recode(values) if recoding.recode else values)
        known, size = places >= 0, len(fitted.names)
        rows = np.bincount(places[known], rows[known], size)
        counts = summed(places[known], counts[known], size)
        return result._replace(feature=fitted, counts=counts, rows=rows)


class TableCounts(NamedTuple):
    """The counts of all columns, and a sample of the rows."""

    columns: tuple[ColumnCounts, ...]
    classes: tuple[Hashable, ...]  # the labels
    class_counts: np.ndarray
    weights: WeightSums
    sample: RowSample
    declared_classes: bool = False  # as in a `Dataset`
    #: Whether the counts began as those of a model's bins, which the sample must not overrule.
    is_resumed: bool = False

    @classmethod
    def of_card(
        cls, card: Card, names: Sequence[str], classes: Sequence[Hashable], weights: WeightSums
    ) -> "TableCounts":
        """Recover the counts of these columns from a fit. Its bins are the only cells left."""
        assert card.class_counts is not None
        unit, columns = weights.total / card.class_counts.sum(), []
        for name in names:
            if name not in card.positions:
                columns.append(ColumnCounts.empty(Ignored(name), len(classes)))
                continue
            feature, term = card.feature(name), card.terms[card.positions[name]]
            counts = np.asarray(term.counts)[:-1] * unit
            own = ColumnCounts.empty(feature.unbinned(), len(classes))
            if feature.cuts is not None:
                in_bins, counts = counts[: feature.n_bins], counts[feature.n_bins :]
                edges, span = np.r_[-np.inf, feature.cuts], feature.span or NO_SPAN
                n_numbers = in_bins.sum() * weights.n_rows / weights.total
                own = own._replace(
                    numbers=Histogram(edges, in_bins, span, True), n_numbers=n_numbers
                )
                if term.parameters:
                    n, (means, sds) = in_bins.sum(axis=0), term.parameters.values()
                    spreads = sds * np.sqrt(1 - 1 / np.maximum(n / unit, 1))
                    own = own._replace(moments=Moments(n, means, spreads))
            rows = counts.sum(axis=1) * weights.n_rows / weights.total
            columns.append(own._replace(counts=counts, rows=rows))
        totals, sample = card.class_counts * unit, RowSample.empty(len(names))
        return cls(tuple(columns), tuple(classes), totals, weights, sample, True, True)

    @property
    def features(self) -> tuple[Feature, ...]:
        """The columns' features, with all their categories and levels."""
        return tuple(column.feature for column in self.columns)

    @property
    def has_all_rows(self) -> bool:
        """Whether the sample is the whole table."""
        return len(self.sample.y) == self.weights.n_rows and not self.is_resumed

    def shown(self) -> "TableCounts":
        """Finish the sample, once no more rows will be added to it."""
        return self._replace(sample=self.sample.shown())

    def plus(self, other: "TableCounts", grids: Mapping[int, Grid]) -> "TableCounts":
        """Add the counts of other rows, which may have other categories and classes."""
        classes = self.classes
        if other.classes != classes:
            classes = tuple(united_labels(classes, other.classes))
        ours, theirs = self.with_classes(classes), other.with_classes(classes)
        pairs = enumerate(zip(ours.columns, theirs.columns, strict=True))
        columns = tuple(first.plus(second, grids.get(i)) for i, (first, second) in pairs)
        check_size(columns, len(classes))
        return TableCounts(
            columns,
            classes,
            ours.class_counts + theirs.class_counts,
            self.weights.plus(other.weights),
            ours._sample_over(columns).plus(theirs._sample_over(columns)),
            self.declared_classes or other.declared_classes,
            self.is_resumed,
        )

    def with_classes(self, classes: Sequence[Hashable]) -> "TableCounts":
        """Return the same counts over these classes, which include their own."""
        if tuple(classes) == self.classes:
            return self._replace(classes=tuple(classes))  # 0 equals 0.0, but has another type
        check_size(self.columns, len(classes))
        places = places_of_labels(self.classes, classes)

        def spread(counts: np.ndarray) -> np.ndarray:
            return summed(places, counts.T, len(classes)).T

        columns = (
            c._replace(
                counts=spread(c.counts),
                numbers=c.numbers._replace(counts=spread(c.numbers.counts)),
                moments=c.moments and Moments(*spread(np.array(c.moments))),
            )
            for c in self.columns
        )
        return self._replace(
            columns=tuple(columns),
            classes=tuple(classes),
            class_counts=spread(self.class_counts[None])[0],
            sample=self.sample._replace(y=places[self.sample.y]),
        )

    def with_feature(self, i: int, feature: Feature) -> "TableCounts":
        """Return the same counts under another feature, which has that column's names if any."""
        columns, old, X = list(self.columns), self.columns[i].feature, self.sample.X
        if type(old) is not type(feature) and old.names:
            X = X.copy()
            X[:, i] = np.append(feature.name_values, np.nan)[old.name_places(X[:, i])]
        if columns[i].has_values:
            columns[i] = columns[i]._replace(feature=feature)
        else:
            columns[i] = ColumnCounts.empty(feature, len(self.classes))
        return self._replace(columns=tuple(columns), sample=self.sample._replace(X=X))

    def occurrences(self, i: int) -> Occurrences:
        """Return what screening asks of a column."""
        own = self.columns[i]
        rows = np.append(own.rows, own.n_numbers)
        counts = np.vstack([own.counts, own.numbers.counts.sum(axis=0)])
        rows = np.append(rows, remainder(np.array(self.weights.n_rows), rows.sum()))
        counts = np.vstack([counts, remainder(self.class_counts, counts.sum(axis=0))])
        if not own.numbers.on_grid:
            return Occurrences(rows, counts, Numbers.of(own.numbers.values))
        # A grid hides repeats. Two rows are both in the sample with the square of one's chance.
        values = self.sample.X[:, i]
        values = values[(own.feature.name_places(values) < 0) & ~np.isnan(values)]
        distinct, repeats = np.unique(values, return_counts=True)
        twins = (repeats @ (repeats - 1)) * own.n_numbers / max(len(values), 1) ** 2
        # The bins of a model that is resumed show no single values at all.
        n_distinct = max(float(own.n_numbers / (1 + twins)), 3.0)
        are_whole = Numbers.of(distinct).are_whole and not self.is_resumed
        return Occurrences(rows, counts, Numbers(n_distinct, *own.numbers.span, are_whole))

    def without_rare_names(self, screening: Screening) -> "TableCounts":
        """Forget the values that screening keeps out of a model, so that the rest may be saved."""
        columns, X = list(self.columns), self.sample.X.copy()
        for i, own in enumerate(self.columns):
            found = self.occurrences(i)
            is_identifier = screening.is_identifier(own.feature, found)
            if is_identifier and own.n_numbers:
                columns[i], X[:, i] = own.dropped(), np.nan
            # Categories that have hardly repeated yet may do so in later batches.
            elif (
                pooling := screening.pooling(own.feature, found, is_identifier)
            ) and pooling.recode:
                columns[i], X[:, i] = own.recoded(pooling, found), pooling.recode(X[:, i])
        return self._replace(columns=tuple(columns), sample=self.sample._replace(X=X))

    def _sample_over(self, columns: Sequence[ColumnCounts]) -> RowSample:
        """Return the sample with its categories numbered as these columns number them."""
        if self.features == tuple(column.feature for column in columns):
            return self.sample
        X = self.sample.X.copy()
        for i, (own, wider) in enumerate(zip(self.features, columns, strict=True)):
            if type(own) is not type(wider.feature):  # all missing, or dropped
                X[:, i] = np.nan
            elif own.categories != wider.feature.categories:
                places = np.append(_places(own.names, wider.feature.names), np.nan)
                X[:, i] = places[own.name_places(X[:, i])]
        return self.sample._replace(X=X)


def check_size(columns: Sequence[ColumnCounts], n_classes: int) -> None:
    """Raise a ValueError before counts take too much memory."""
    n_values = sum(len(column.rows) + len(column.numbers.values) for column in columns)
    limits.VALUES_BY_CLASSES.check(n_values, n_classes)


def _places(names: Sequence[str], wider: Sequence[str]) -> np.ndarray:
    return pd.Index(wider, dtype=object).get_indexer(pd.Index(names, dtype=object))
