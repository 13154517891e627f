"""A table's attributes, each with the bins that it starts from and the ways to change them."""

from bisect import bisect_right
from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np
from Orange.data import Table

from ...common.matrices import as_matrix
from ...features import Datetime, Feature
from ...features.cells import codes_of
from ...fit.algorithms.counting import Weighted
from ...fit.algorithms.own_bins import merged_feature as merged_feature
from ...fit.binning import SortedColumn, equal_frequency_cuts, mdl_cuts
from ...fit.dataset import check_rows, column_of
from ...fit.rounding import rounded
from ...fit.sample import Column
from ...learners.training_rows import dataset_of, target_problem
from ...model.card import Card
from ...model.mapping import merged
from .edits import Edit
from .measures import Binned, information_of_splits

#: The places in a bin at which a split is tried, and how many of them rounding may pass.
TRIED_SPLITS, NEAR_SPLITS = 500, 3
#: A split leaves each side at least this share of the bin, if it can.
LEAST_SIDE = 0.05
#: The slices of about equal rows whose rates are drawn as a guide.
SLICES = 30


class Labels(NamedTuple):
    """The classes of the rows that teach something, and their weights as learners count them."""

    y: np.ndarray
    n_classes: int
    weights: np.ndarray | None
    #: The data's own weight of a row that counts as 1.
    unit: float

    def of(self, rows: np.ndarray) -> "Labels":
        """Return those of some rows."""
        weights = None if self.weights is None else self.weights[rows]
        return self._replace(y=self.y[rows], weights=weights)

    def sums(self, entries: np.ndarray | int, size: int) -> np.ndarray:
        """Sum the weights by entry and class; gives (size, classes)."""
        sums = np.bincount(entries * self.n_classes + self.y, self.weights, size * self.n_classes)
        return sums.astype(float).reshape(size, self.n_classes)


class SortedRows:
    """A numeric column in order, with its missing values last."""

    def __init__(self, values: np.ndarray, labels: Labels, feature: Feature) -> None:
        order = np.argsort(values)
        self.values, self.labels = values[order], labels.of(order)
        self._is_time = isinstance(feature, Datetime)
        #: The values of the words among the numbers, which are counted after the special codes.
        self._levels = feature.codes[len(feature.special) :]

    def count(self, cuts: Sequence[float], special: Sequence[float]) -> np.ndarray:
        """Count the bins, the codes and the missing values; gives (entries, classes)."""
        values, codes = self.values, [*special, *self._levels]
        missing = len(cuts) + len(codes) + 1
        ends = [0, *values.searchsorted([*cuts, np.nan]), len(values)]
        entries = np.repeat([*range(len(cuts) + 1), missing], np.diff(ends))
        for entry, code in enumerate(codes, len(cuts) + 1):
            entries[values.searchsorted(code) : values.searchsorted(code, "right")] = entry
        return self.labels.sums(entries, missing + 1)

    def ordinary(self, special: Sequence[float]) -> SortedColumn:
        """Return the values that are no codes, as the learners' binning takes them."""
        kept = ~np.isnan(self.values) & ~np.isin(self.values, [*special, *self._levels])
        labels = self.labels.of(kept)
        return SortedColumn(Column(self.values[kept], labels.y, labels.weights, self._is_time))

    def commonest(self, most: int) -> list[tuple[float, int]]:
        """Return the values that repeat most and the two ends, where codes lie, with their rows."""
        numbers = self.values[np.isfinite(self.values) & ~np.isin(self.values, self._levels)]
        values, rows = np.unique(numbers, return_counts=True)
        top = np.argsort(-rows, kind="stable")[:most]
        chosen = sorted({0, len(rows) - 1, *top[rows[top] > 1].tolist()}) if len(rows) else []
        return [(float(values[i]), int(rows[i])) for i in chosen]


class Categories:
    """A categorical attribute. `start` holds a model's groups, if there are any."""

    def __init__(self, feature: Feature, codes: np.ndarray, labels: Labels, start: Edit) -> None:
        self.feature, self.start = feature, start
        entries = np.where((codes >= 0) & (codes < feature.size), codes, feature.size)
        self._table = labels.sums(entries.astype(np.intp), feature.size + 1)
        self._unit = labels.unit

    def binned(self, edit: Edit | None) -> Binned:
        """Count the rows under an edit, or under none."""
        suited = (edit or self.start).suited(self.feature) or self.start
        feature = merged_feature(self.feature, list(map(list, suited.groups)))
        entries = [*map(feature.members.__getitem__, self.feature.labels), feature.size]
        table = np.zeros((feature.size + 1, self._table.shape[1]))
        np.add.at(table, entries, self._table)
        binned = Binned(feature, table * self._unit, table, edit is not None)
        return binned.with_missing_in(feature.members.get(suited.missing))  # type: ignore[arg-type]

    def fixed(self, edit: Edit | None) -> Edit:
        """Return the edit that keeps the bins as they are."""
        return edit or self.start

    def merged(self, edit: Edit | None, entries: Collection[int]) -> Edit | None:
        """Make one group of these entries, or return None if they cannot be one."""
        feature = self.binned(edit).feature
        if len(entries) < 2:
            return None
        chosen = [value for i in sorted(entries) if i < feature.size for value in feature.groups[i]]
        missing = chosen[0] if feature.size in entries else self.fixed(edit).missing
        touched, others = self._parted(edit, chosen)
        # Categories that this data lacks stay with their group, for the data that has them.
        group = dict.fromkeys([*chosen, *(value for group in touched for value in group)])
        groups = (*others, tuple(group)) if len(group) > 1 else others
        return self.start._replace(groups=groups, missing=missing)

    def split(self, edit: Edit | None, entries: Collection[int]) -> Edit | None:
        """Take these groups apart, or return None if there are none among the entries."""
        binned = self.binned(edit)
        if binned.home in entries:  # missing values leave first
            return self.fixed(edit)._replace(missing=None)
        groups = binned.feature.groups
        chosen = [v for i in entries if i < len(groups) and len(groups[i]) > 1 for v in groups[i]]
        return self.fixed(edit)._replace(groups=self._parted(edit, chosen)[1]) if chosen else None

    def _parted(self, edit: Edit | None, values: Sequence[str]) -> tuple[tuple, tuple]:
        """Return the groups that hold some of these values, and the others."""
        groups = self.fixed(edit).groups
        touched = tuple(group for group in groups if not np.isnan(codes_of(group, values)).all())
        return touched, tuple(group for group in groups if group not in touched)


class Numbers:
    """A number or a time. Without cuts of its own or a model's, it has the weighted learner's."""

    def __init__(self, feature: Feature, values: np.ndarray, labels: Labels, start: Edit) -> None:
        self.feature, self.start = feature, start
        self._rows = SortedRows(values, labels, feature)
        # Both depend only on the special codes, and so stay while a cut point is dragged.
        self._ordinary = lru_cache(1)(self._rows.ordinary)
        self._found_cuts = cache(lambda special: tuple(mdl_cuts(self._ordinary(special)).tolist()))

    def fixed(self, edit: Edit | None) -> Edit:
        """Return the edit that keeps the bins as they are."""
        edit = edit or self.start
        return edit._replace(cuts=self._found_cuts(edit.special)) if edit.cuts is None else edit

    def _cuts(self, edit: Edit | None) -> tuple[float, ...]:
        return self.fixed(edit).cuts or ()

    def binned(self, edit: Edit | None) -> Binned:
        """Count the rows under an edit, or under none."""
        cuts, special = self._cuts(edit), (edit or self.start).special
        low, high = map(float, self._ordinary(special).span)
        span = (low, high) if low <= high else None
        feature = self.feature.replace(cuts=cuts, special=special, span=span)
        counted = self._rows.count(cuts, special)
        binned = Binned(feature, counted * self._rows.labels.unit, counted, edit is not None)
        return binned.with_missing_in(edit.missing if edit else None)  # type: ignore[arg-type]

    def sliced(self, special: tuple[float, ...]) -> Binned:
        """Count the rows in thin slices, which show where a cut point would pay."""
        uncut = self.start._replace(cuts=None, special=special)
        even = equal_frequency_cuts(self._ordinary(special), SLICES).tolist()
        # MDL's cut points give a telling tail slices of its own, and so room on the axis.
        return self.binned(self.with_cuts(uncut, [*even, *self._cuts(uncut)]))

    def with_cuts(self, edit: Edit | None, cuts: Collection[float]) -> Edit:
        """Replace the cut points. Missing values stay with the lower end of their bin."""
        edit, cuts = edit or self.start, tuple(sorted(set(cuts)))
        if isinstance(edit.missing, int) and edit.cuts and len(cuts) != len(edit.cuts):
            edit = edit._replace(missing=bisect_right(cuts, (-np.inf, *edit.cuts)[edit.missing]))
        return edit._replace(cuts=cuts)

    def with_special(self, edit: Edit | None, codes: Collection[float]) -> Edit:
        """Replace the codes. Cut points that were left to the learner still are."""
        return (edit or self.start)._replace(special=tuple(sorted(set(codes))))

    def merged(self, edit: Edit | None, entries: Collection[int]) -> Edit | None:
        """Make one bin of neighbours, or return None if the entries are no such thing."""
        cuts = self._cuts(edit)
        if len(entries) < 2:
            return None
        missing = len(cuts) + 1 + len(self.fixed(edit).special) + len(self.feature.levels)
        bins = set(entries) - {missing}
        first, last = min(bins), max(bins)
        if last > len(cuts) or last - first >= len(bins):
            return None
        merged = self.with_cuts(edit, cuts[:first] + cuts[last:])
        return merged._replace(missing=first) if missing in entries else merged

    def split(self, edit: Edit | None, entries: Collection[int]) -> Edit | None:
        """Cut these bins where that tells most about the class; None if none has two values."""
        cuts, special = self._cuts(edit), (edit or self.start).special
        if edit and edit.missing in entries:  # missing values leave first
            return edit._replace(missing=None)
        ends = [-np.inf, *cuts, np.nan]  # NaN sorts after every value
        found = [self._best_cut(ends[i], ends[i + 1], special) for i in entries if i <= len(cuts)]
        added = [cut for cut in found if cut is not None]
        return self.with_cuts(edit, [*cuts, *added]) if added else None

    def _best_cut(self, low: float, high: float, special: tuple[float, ...]) -> float | None:
        column = self._ordinary(special)
        start, stop = column.values.searchsorted([low, high])
        first, last = column.boundaries.searchsorted([start, stop - 1])
        if first >= last:
            return None
        tried = column.boundaries[np.unique(np.linspace(first, last - 1, TRIED_SPLITS).astype(int))]
        limits = [low, *column.values[tried + 1], *([] if np.isnan(high) else [high])]
        pieces = self._rows.count(limits, special)[1 : len(tried) + 2]
        below, whole = pieces.cumsum(axis=0)[:-1], pieces.sum(axis=0)
        worth = information_of_splits(below, whole)
        roomy = np.abs(below.sum(axis=1) / whole.sum() - 0.5) <= 0.5 - LEAST_SIDE
        best = np.argmax(np.where(roomy | ~roomy.any(), worth, -np.inf))
        cut = float(column.cuts_after(tried[[best]])[0])
        if len(tried) == TRIED_SPLITS:  # with values so dense, a round number nearby does as well
            near = tried[np.clip([best - NEAR_SPLITS, best + NEAR_SPLITS], 0, len(tried) - 1)]
            ends = column.values[near + [0, 1]].tolist()
            cut = rounded(cut, ends[1] - ends[0], ends[0], ends[1], column.is_time)
        return cut if np.isfinite(cut) else None

    def snapped(self, value: float, slack: float) -> float:
        """Return a short number near a value: a whole one, or a midnight, where all values are."""
        if self.feature.form == "date":
            return rounded(value, max(slack, 1), is_time=True)
        slack = max(slack, 0.5 * self.is_whole)
        ends = np.nextafter(value - slack, -np.inf), value + slack
        return rounded(value, slack, *ends, isinstance(self.feature, Datetime)) + 0.0

    @cached_property
    def is_whole(self) -> bool:
        """Whether all values are whole numbers."""
        return not (np.floor(self._rows.values) < self._rows.values).any()

    @cached_property
    def likely_codes(self) -> list[tuple[float, int]]:
        """Values that may be codes, with their rows."""
        return self._rows.commonest(8)


class Attributes:
    """The columns of a table as the learners see them. Unusable data raises a ValueError.

    Identifiers are left out, as the learners do, unless they are among the `edited` names.
    """

    def __init__(self, table: Table, card: Card | None, edited: Collection[str] = ()) -> None:
        if problem := target_problem(table.domain):
            raise ValueError(problem)
        data = dataset_of(table, table)
        check_rows(data.labels, data.weights, len(data.classes), data.target)
        screened, counts = Weighted().screened(data)
        self.identifiers = [name for name in screened.identifiers if name not in edited]
        left_out = set(self.identifiers)
        self.features = {f.name: f for f in data.features if f.name not in left_out}
        self.classes, self._card, self._X = data.classes, card, as_matrix(data.X)
        self._columns = {feature.name: i for i, feature in enumerate(data.features)}

        self._rows, weights, unit = np.flatnonzero(data.usable), None, 1.0
        if counts is not None and data.weights is not None:
            weights = counts[self._rows]
            unit = data.weights[self._rows].sum() / weights.sum()
        y = data.labels[self._rows].astype(np.intp)
        self._labels = Labels(y, len(self.classes), weights, unit)
        self.seen_classes = list(compress(self.classes, self._labels.sums(0, 1)[0]))

    def applying(self, edits: Mapping[str, Edit]) -> dict[str, Edit]:
        """Return the edits of these attributes, whole: also with categories that they lack."""
        kinds = {name: self.features[name].kind for name in edits if name in self.features}
        return {name: edit for name, edit in edits.items() if kinds.get(name) == edit.kind}

    def open(self, name: str) -> Categories | Numbers:
        """Read an attribute's column. For a number, this is the one sort."""
        feature, values = self.features[name], column_of(self._X, self._columns[name])
        kind = Numbers if feature.categories is None else Categories
        start = self.in_model(name) or Edit(feature.kind, form=feature.form)
        return kind(feature, values[self._rows].astype(float), self._labels, start)

    def origin(self, name: str) -> str:
        """Say whose bins an attribute has while it is not edited."""
        card, is_number = self._card, self.features[name].categories is None
        if card is None or not self.in_model(name):
            return "The bins shown were found by entropy (MDL)." if is_number else ""
        if card.positions[name] in card.scoring.curves:
            return "The model has a density, which your own bins would replace."
        if not is_number and card.feature(name).is_pooled:
            return 'The model pools the rare categories as "(other)".'
        return "The bins shown are the model's."

    def in_model(self, name: str) -> Edit | None:
        """Return the bins that the model has for an attribute, if it has that attribute."""
        card, feature = self._card, self.features[name]
        if card is None or name not in card.positions or card.feature(name).kind != feature.kind:
            return None
        fitted = card.feature(name)
        if card.points is None:  # a compact card has only the cut points that its lines name
            (fitted,) = merged(card, card.terms[card.positions[name]]).features
        groups = tuple(group for group in fitted.groups if len(group) > 1)
        return Edit(feature.kind, fitted.cuts, fitted.special, groups, feature.form)
