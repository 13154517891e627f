"""All that naive Bayes needs of some rows. Tallies add up, in any order."""

from collections.abc import Hashable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ...common import limits
from ...features import Feature, Ignored
from ...features.labels import places_of_labels, united_labels
from ...model.card import Card
from ..summary import WeightSums
from .draw import Draw
from .grid import Grid
from .histogram import NO_SPAN, Histogram, summed

#: Every category's name is kept, so an identifier would fill the memory. Past this it is dropped.
MOST_CATEGORIES = 1_000_000


class Tally(NamedTuple):
    """The class counts of each attribute's known values, in units of the rows' own weights."""

    features: tuple[Feature, ...]  # without cuts
    histograms: tuple[Histogram, ...]
    classes: tuple[Hashable, ...]  # the labels
    class_counts: np.ndarray
    weights: WeightSums
    draw: Draw | None = None
    #: The columns that had too many categories. Their kind is now "ignore".
    overflowed: frozenset[str] = frozenset()
    declared_classes: bool = False  # as in a `Dataset`

    @classmethod
    def of_scorecard(
        cls, card: Card, classes: Sequence[Hashable], weights: WeightSums, draw: Draw | None
    ) -> "Tally":
        """Recover the counts of a fit in memory. Its bins are the only cells that are left."""
        assert card.class_counts is not None
        unit = weights.total / card.class_counts.sum()
        histograms = []
        for feature, term in zip(card.features, card.terms, strict=True):
            assert term.counts is not None
            cuts, counts = feature.cuts, term.counts[:-1] * unit
            values = np.arange(len(counts)) if cuts is None else np.r_[-np.inf, cuts]
            histograms.append(Histogram(values, counts, feature.span or NO_SPAN, cuts is not None))
        features = tuple(f.unbinned() for f in card.features)
        totals = card.class_counts * unit
        tally = cls(features, tuple(histograms), tuple(classes), totals, weights, draw)
        return tally._replace(declared_classes=True)  # the fit has accepted them

    def with_columns(self, names: Sequence[str]) -> "Tally":
        """Return a tally of these columns, of which those that it lacks are ignored."""
        places = {feature.name: i for i, feature in enumerate(self.features)}
        own = [places.get(name) for name in names]
        features = [
            Ignored(name) if i is None else self.features[i]
            for name, i in zip(names, own, strict=True)
        ]
        histograms = [
            uncounted(len(self.classes)) if i is None else self.histograms[i] for i in own
        ]
        draw = self.draw
        if draw is not None:
            blank = np.full(len(draw.y), np.nan)
            draw = draw._replace(
                columns=tuple(blank if i is None else draw.columns[i] for i in own)
            )
        return self._replace(features=tuple(features), histograms=tuple(histograms), draw=draw)

    def plus(self, other: "Tally", grids: Mapping[int, Grid]) -> "Tally":
        """Add the tally of other rows, which may have other categories and classes."""
        classes = self.classes
        if other.classes != classes:
            classes = tuple(united_labels(classes, other.classes))
        ours, theirs = self.with_classes(classes), other.with_classes(classes)
        features, histograms, overflowed = [], [], self.overflowed | other.overflowed
        for i, (feature, given) in enumerate(zip(self.features, other.features, strict=True)):
            first, second = ours.histograms[i], theirs.histograms[i]
            # A column that was all blank has not shown its kind.
            if feature.kind != given.kind:
                feature, histogram = (feature, first) if first.counts.any() else (given, second)
            elif feature.categories is None:
                if given.form == "date and time" or not first.counts.any():
                    feature = given
                histogram = first.plus(second).within(grids.get(i), feature.kind == "time")
            else:
                names = _united(feature.categories, given.categories or ())
                counts = _spread(first.counts, feature.categories, names)
                counts = counts + _spread(second.counts, given.categories or (), names)
                feature = feature.replace(categories=names)
                histogram = Histogram(np.arange(len(names)), counts)
            if feature.name in overflowed or feature.size > MOST_CATEGORIES:
                overflowed |= {feature.name}
                feature, histogram = Ignored(feature.name), uncounted(len(classes))
            features.append(feature)
            histograms.append(histogram)
        totals, weights = ours.class_counts + theirs.class_counts, self.weights.plus(other.weights)
        check_size(histograms, len(classes))
        draws = [t._draw_over(features) for t in (ours, theirs) if t.draw is not None]
        draw = reduce(Draw.plus, draws) if draws else None
        declared = self.declared_classes or other.declared_classes
        return Tally(
            tuple(features), tuple(histograms), classes, totals, weights, draw, overflowed, declared
        )

    def _draw_over(self, features: Sequence[Feature]) -> Draw:
        """Return the draw with its categories numbered as these features number them."""
        assert self.draw is not None
        columns = []
        for own, wider, column in zip(self.features, features, self.draw.columns, strict=True):
            if (own.categories is None) != (wider.categories is None):  # all blank, or dropped
                column = np.full(len(column), np.nan if wider.categories is None else -1)
            elif own.categories != wider.categories:
                column = np.append(_places(own.labels, wider.labels), -1)[column]
            columns.append(column)
        return self.draw._replace(columns=tuple(columns))

    def with_classes(self, classes: Sequence[Hashable]) -> "Tally":
        """Return the same counts over these classes, which include the tally's own."""
        if tuple(classes) == self.classes:
            return self._replace(classes=tuple(classes))  # 0 equals 0.0, but is spelt otherwise
        check_size(self.histograms, len(classes))
        places, size = places_of_labels(self.classes, classes), len(classes)
        histograms = tuple(
            h._replace(counts=summed(places, h.counts.T, size).T) for h in self.histograms
        )
        totals = np.bincount(places, self.class_counts, size).astype(float)
        draw = self.draw and self.draw._replace(y=places[self.draw.y])
        return self._replace(
            histograms=histograms, classes=tuple(classes), class_counts=totals, draw=draw
        )


def check_size(histograms: Sequence[Histogram], n_classes: int) -> None:
    """Raise a ValueError before counts take too much memory."""
    limits.VALUES_BY_CLASSES.check(sum(len(h.values) for h in histograms), n_classes)


def uncounted(n_classes: int) -> Histogram:
    """Return the histogram of a column that is ignored."""
    return Histogram(np.empty(0), np.empty((0, n_classes)))


def _united(ours: tuple[Any, ...], theirs: tuple[Any, ...]) -> tuple[Any, ...]:
    """Keep an order that both declare, and otherwise sort."""
    if ours == theirs or not ours or not theirs:
        return ours or theirs
    return tuple(sorted(dict.fromkeys(ours + theirs), key=str))


def _spread(counts: np.ndarray, names: Sequence[Hashable], wider: Sequence[Hashable]) -> np.ndarray:
    """Move the lines of `counts`, one for each of `names`, to those names' places in `wider`."""
    if names == wider:
        return counts
    spread = np.zeros((len(wider), *counts.shape[1:]))
    spread[_places(names, wider)] = counts
    return spread


def _places(names: Sequence[Hashable], wider: Sequence[Hashable]) -> np.ndarray:
    places = {name: i for i, name in enumerate(wider)}
    return np.array([places[name] for name in names], dtype=np.intp)
