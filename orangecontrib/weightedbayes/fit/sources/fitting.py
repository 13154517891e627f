"""From a source to a model: by its counts where they are enough, or else on a sample."""

from collections.abc import Mapping
from itertools import compress
from typing import Protocol, cast

import numpy as np

from ...common.blocks import Progress, no_progress, stage
from ...common.coding import Coding
from ...features import Datetime, Numeric
from ...features.labels import class_name
from ...model.card import Card, with_warnings
from ..algorithms import Algorithm, Weighted
from ..algorithms.cautions import repeated_rows
from ..algorithms.drift_record import with_counted_deciles
from ..counts import Counts, summed
from ..dataset import Dataset
from ..densities import Density, Normal
from ..likelihoods import Likelihoods
from ..moments import Moments
from ..sample import Rows, Sample, Summary, remainder
from ..sampling import SCALING_ROWS
from ..screening import with_final_features
from ..weighting import SCHEMES
from .table_counts import MOST_CATEGORIES, ColumnCounts, TableCounts

#: A fit that needs rows gets so many, or fewer where they would have more than `SAMPLE_CELLS`.
SAMPLE_ROWS, SAMPLE_CELLS = 100_000, 20_000_000


class Source(Protocol):
    """Rows somewhere else, which can be read more than once."""

    name: str
    target: str
    n_columns: int

    def counts(self, algorithm: Algorithm, progress: Progress) -> TableCounts:
        """Count the rows."""

    def sample(self, algorithm: Algorithm, size: int, progress: Progress) -> TableCounts:
        """Sample about `size` rows. Their numbers need not be counted."""


def needs_only_counts(algorithm: Algorithm) -> bool:
    """Tell whether counts are enough for an algorithm."""
    if not isinstance(algorithm, Weighted) or algorithm.bins or algorithm.special:
        return False
    if algorithm.numeric == "kernel":
        return False
    if isinstance(algorithm.weighting, str):
        return not SCHEMES[algorithm.weighting].reads_rows
    return isinstance(algorithm.weighting, Mapping)


def fit_source(algorithm: Algorithm, source: Source, progress: Progress = no_progress) -> Card:
    """Fit a model. As in `Algorithm.fit`, its warnings are left in `about.warnings`."""
    if needs_only_counts(algorithm):
        counts = source.counts(algorithm, stage(progress, 0, 0.99))
        return fit_counts(algorithm, counts, source.target, source.name, stage(progress, 0.99, 1))
    counts = source.sample(algorithm, rows_to_fetch(source.n_columns), stage(progress, 0, 0.5))
    data = _dataset(algorithm, counts, source.target, source.name)
    card = algorithm.fit(data, stage(progress, 0.5, 1))
    return noting_sample(card, len(data.labels), counts.weights.n_rows)


def fit_counts(
    algorithm: Algorithm,
    table: TableCounts,
    target: str,
    name: str = "",
    progress: Progress = no_progress,
) -> Card:
    """Fit an algorithm that needs only counts."""
    assert isinstance(algorithm, Weighted)
    data = _dataset(algorithm, table, target, name)
    if table.has_all_rows:
        return algorithm.fit(data, progress)
    algorithm.checked_texts(data)
    data, dropped = data._replace(counted_weights=table.weights), data.identifiers
    repeats = repeated_rows(data)
    n_rows = table.weights.total if algorithm.row_weights == "counts" else table.weights.n_rows
    present = tuple(compress(data.classes, table.class_counts))
    algorithm.check_target(data._replace(classes=present), n_rows)

    data = data.without(lambda f: algorithm.ignores(f) and f.name not in dropped)
    places = {f.name: i for i, f in enumerate(table.features)}
    found = {f.name: table.occurrences(places[f.name]) for f in data.features}
    data, recodings = algorithm.screening(table.weights).apply(data, enumerate(found.values()))
    columns = [table.columns[places[feature.name]] for feature in data.features]
    for i, feature in enumerate(data.features):
        if feature.name in recodings:
            columns[i] = columns[i].recoded(recodings[feature.name], found[feature.name])
    table = table._replace(columns=tuple(columns), sample=table.sample._replace(X=data.X))

    rows = _CountedRows(table, data, algorithm)
    likelihoods = Likelihoods(rows.counts(algorithm, progress), algorithm.alpha, rows.densities())
    fitted, about = algorithm.weigh(cast(Sample, rows), likelihoods, data, no_progress)
    card = algorithm.scorecard(rows, data, fitted, about)
    numbers = (
        (c.numbers.values, c.numbers.counts.sum(axis=1), c.numbers.on_grid) for c in rows.columns
    )
    card = with_final_features(with_counted_deciles(card, data.features, numbers), data.finals)
    progress(1)
    return with_warnings(card, last=repeats)


def rows_to_fetch(n_columns: int) -> int:
    """Return how many rows a learner gets that cannot do with counts."""
    return max(1, min(SAMPLE_ROWS, SAMPLE_CELLS // max(n_columns, 1)))


def noting_sample(card: Card, n_sampled: int, n_rows: int) -> Card:
    """Add the warning that a model was fitted on a sample, unless that was every row."""
    if n_sampled >= n_rows:
        return card
    schemes = ", ".join(name for name, scheme in SCHEMES.items() if not scheme.reads_rows)
    text = (
        f"Fitted on a random sample of {n_sampled:,} of the {n_rows:,} rows, since this fit needs "
        f"its rows in memory. To fit on all rows, use the weighted learner with {schemes} or your "
        "own weights, and without preprocessors, bins, special codes or kernel densities."
    )
    return with_warnings(card, [text])


def _dataset(algorithm: Algorithm, table: TableCounts, target: str, name: str) -> Dataset:
    """Return the sample as rows to fit on, weighted so that the classes keep their shares."""
    if not table.weights.n_rows:
        raise ValueError(
            f"No row has a known class and a weight above zero. Fill in '{target}', "
            "or choose another target."
        )
    dropped = [column.feature for column in table.columns if column.is_dropped]
    if named := [feature.name for feature in dropped if algorithm.wishes(feature).is_named]:
        raise ValueError(
            f"'{named[0]}' has more than {MOST_CATEGORIES:,} categories. Set its type to ignore."
        )
    weights: np.ndarray | None
    (X, y, own, weights, *_), classes = table.sample, tuple(map(class_name, table.classes))
    if (own == 1).all() and len(np.unique(table.sample.weights)) < 2:
        weights = None
    elif not table.has_all_rows:
        share = len(y) / table.weights.n_rows
        stands_for = table.sample.weights
        weights = stands_for * share * table.class_counts[y] / np.bincount(y, stands_for)[y]
    return Dataset(X, y.astype(float), weights, table.features, classes, target, name)._replace(
        declared_classes=table.declared_classes, identifiers=tuple(f.name for f in dropped)
    )


class _CountedRows(Summary):
    """Counts in the place of the training rows, over the classes that have some."""

    def __init__(self, table: TableCounts, data: Dataset, algorithm: Algorithm) -> None:
        self._unit = unit = table.weights.rows_per_unit(algorithm.row_weights)
        self.n_values, self.learns_missing = data.n_values, algorithm.learns_missing
        self.n_rows, self.classes = table.weights.n_rows, np.flatnonzero(table.class_counts)
        self.class_counts = table.class_counts[self.classes] * unit
        self._sample = table.sample
        self.columns = list(map(self._scaled, table.columns))
        self.spans = np.array([column.numbers.span for column in self.columns]).T
        self._numeric = {i: c for i, c in enumerate(self.columns) if isinstance(c.feature, Numeric)}

    def _scaled(self, own: ColumnCounts) -> ColumnCounts:
        numbers = own.numbers._replace(counts=own.numbers.counts[:, self.classes] * self._unit)
        return own._replace(counts=own.counts[:, self.classes] * self._unit, numbers=numbers)

    def counts(self, algorithm: Weighted, progress: Progress) -> Counts:
        """Find the cut points of the numbers, and add up the counts in their bins."""
        cuts = {}
        for done, (i, own) in enumerate(self._numeric.items()):
            progress(done / len(self._numeric))
            column = own.numbers.sorted_column(isinstance(own.feature, Datetime))
            may_be_two = own.moments is not None and not own.numbers.on_grid
            if may_be_two and (cut := column.cut_between_two()) is not None:
                cuts[i], self._numeric[i] = cut, own._replace(moments=None)
            else:
                cuts[i] = algorithm.cuts_of(column)
        levels = {i: own.feature.codes for i, own in self._numeric.items() if own.feature.codes}
        coding = Coding(self.n_values, cuts, levels)
        table = np.zeros((coding.n_slots, len(self.classes)))
        for i, own in enumerate(self.columns):
            entries = own.counts
            if i in cuts:
                bins = cuts[i].searchsorted(own.numbers.values, "right")
                entries = np.vstack([summed(bins, own.numbers.counts, len(cuts[i]) + 1), entries])
            table[coding.value_slots(i)] = entries
        if self.learns_missing:
            table[coding.missing] = remainder(self.class_counts, coding.sum_by_attribute(table))
        return Counts(coding, table, self.class_counts)

    def densities(self) -> dict[int, Density]:
        """Return the normal densities of the numbers that were measured and that vary."""
        found: dict[int, Density] = {}
        for i, own in self._numeric.items():
            if own.moments is None:  # not wanted, or it has two values
                continue
            n, mean, spread = np.array(own.moments)[:, self.classes]
            moments = Moments(n * self._unit, mean, spread)
            if moments.pooled().spread > 0:
                found[i] = Normal(moments)
        return found

    def sampled(self, hashes: np.ndarray | None) -> Rows:
        """Return the rows that were kept."""
        X, y, own, weights, *_ = self._sample.thinned(SCALING_ROWS)
        return Rows(X, self.classes.searchsorted(y), own * self._unit, weights * self._unit)
