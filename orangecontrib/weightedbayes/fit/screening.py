"""Which columns and categories a model must not hold, and which columns have just two values.

An identifier says nothing about new rows, and a model that kept one would give back each person's
class. A rare category of a long list is nearly as revealing. The rules read only the `Occurrences`
of a column, so rows in memory, batches and databases get the same answer.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ..common import limits
from ..common.matrices import Matrix, as_matrix
from ..common.messages import listing
from ..common.row_weights import WeightSums
from ..features import MISSING_LABEL, OTHER, Categorical, Datetime, Feature, Numeric
from ..features.categorical import MANY_CATEGORIES
from ..features.cells import name_of
from ..model.card import Card
from ..model.mapping import Reading, mapped
from .chance import beats_chance
from .dataset import Dataset, column_of, with_columns
from .rounding import cuts_between
from .sample import remainder

#: An identifier has at least this many values, and this many for each row that has one.
FEWEST_IDENTIFIERS, IDENTIFIER_SHARE = 10, 0.9
IDENTIFIER_NAME = re.compile(
    r"(?i:^index$|(\b|_)(id|no|nr|row|number|serial)\.?$)|[a-z](Id|ID)$",
)
#: A split or a filter leaves gaps in a counter. In a short table it would look like a measurement.
COUNTER_SPREAD, SHORT_COUNTER_SPREAD, SHORT_TABLE = 3, 1.5, 100
#: A level, or a category of a long list, is pooled if it has fewer rows than this.
FEWEST_ROWS = 3
#: The first rows rule out nearly every column, so that few are read whole.
FIRST_ROWS = 200


class Numbers(NamedTuple):
    """A column's numbers, without its levels."""

    n_distinct: float = 0
    low: float = np.nan
    high: float = np.nan
    are_whole: bool = False

    @classmethod
    def of(cls, distinct: np.ndarray) -> "Numbers":
        """Describe distinct numbers that are in order."""
        if not len(distinct):
            return cls()
        are_whole = np.isfinite(distinct[[0, -1]]).all() and (np.floor(distinct) == distinct).all()
        return cls(len(distinct), float(distinct[0]), float(distinct[-1]), bool(are_whole))


class Occurrences(NamedTuple):
    """How often a column's values occur in the rows that teach something."""

    rows: np.ndarray  # (names + 2,): of each category or level, of all numbers, and missing
    counts: np.ndarray  # (names + 2, classes): the same by class, as sums of row weights
    numbers: Numbers


class Wishes(NamedTuple):
    """What the user has said about a column."""

    type: str | None = None
    is_named: bool = False  # by any argument, so it must stay
    is_ordered: bool = False  # by cut points, special codes or a direction


class Recoding(NamedTuple):
    """How the fit sees a column, and how the model has it in the end."""

    fitted: Feature
    recode: Callable[[np.ndarray], np.ndarray] | None = None  # from the given values to `fitted`'s
    final: Feature | None = None


@dataclass
class Screening:
    """The rules, for rows with these weights."""

    wishes: Callable[[Feature], Wishes]
    weights: WeightSums
    row_weights: str = "auto"
    learns_missing: bool = False

    def apply(
        self, data: Dataset, found: Iterator[tuple[int, Occurrences]]
    ) -> tuple[Dataset, dict[str, Recoding]]:
        """Screen the columns whose occurrences are given. Also returns the recodings by name."""
        features, recodings, identifiers, by_chance = list(data.features), {}, [], []
        for i, own in found:
            feature = features[i]
            if feature.name in data.identifiers or self.is_identifier(feature, own):
                identifiers.append(feature.name)
            elif recoding := self._two_values(feature, own) or self.pooling(feature, own):
                if self.says_something(feature, own):
                    features[i], recodings[i] = recoding.fitted, recoding
                elif 2 * own.rows[:-2][self._are_rare(feature, own)].sum() > own.rows[:-2].sum():
                    identifiers.append(feature.name)
                else:
                    by_chance.append(feature.name)
        earlier = [name for name in data.identifiers if name not in identifiers]
        data = data._replace(
            X=_recoded(as_matrix(data.X), {i: r.recode for i, r in recodings.items() if r.recode}),
            features=tuple(features),
            identifiers=(*earlier, *identifiers),
            by_chance=tuple(by_chance),
            finals={r.final.name: r.final for r in recodings.values() if r.final},
        )
        left_out = {*identifiers, *by_chance}
        by_name = {recoding.fitted.name: recoding for recoding in recodings.values()}
        return data.without(lambda feature: feature.name in left_out), by_name

    def is_identifier(self, feature: Feature, own: Occurrences) -> bool:
        """Tell categories that hardly repeat, and whole numbers that are named or count as such."""
        if self.wishes(feature).is_named or isinstance(feature, Datetime):
            return False
        rows, (n_distinct, low, high, are_whole) = self._declared_rows(own), own.numbers
        if not hardly_repeat(np.count_nonzero(rows[:-2]) + n_distinct, rows[:-1].sum()):
            return False
        if not n_distinct:
            return True
        spread = COUNTER_SPREAD if n_distinct >= SHORT_TABLE else SHORT_COUNTER_SPREAD
        counts_up = 0 <= low <= 2 + n_distinct / 20 and high < spread * n_distinct
        return are_whole and (counts_up or bool(IDENTIFIER_NAME.search(feature.name)))

    def pooling(self, feature: Feature, own: Occurrences, is_long: bool = False) -> Recoding | None:
        """Make one "(other)" of rare levels or a long list's rare categories. Unused ones go."""
        names, rows = feature.names, self._declared_rows(own)[:-2]
        is_long = is_long or feature.is_pooled or int(np.count_nonzero(rows)) > MANY_CATEGORIES
        is_long = is_long or bool(feature.levels)  # any word among numbers may be a private note
        if self.wishes(feature).type == "category" or not (is_long or len(names) > MANY_CATEGORIES):
            return None
        kept = ~self._are_rare(feature, own) if is_long else rows > 0
        # With no rare row there is nothing for an unseen category to join. A level that only the
        # other folds have must still be no mistake there.
        is_pooled = feature.is_pooled or bool((~kept if feature.levels else rows[~kept]).any())
        fitted = feature.with_names(tuple(compress(names, kept)), is_pooled)
        targets = np.full(len(names), fitted.name_values[-1] if is_pooled else np.nan)
        targets[kept] = fitted.name_values[: np.count_nonzero(kept)]

        def recode(values: np.ndarray) -> np.ndarray:
            places = feature.name_places(values)
            return np.where(places < 0, values, targets[places])

        return Recoding(fitted, None if fitted == feature else recode)

    def _two_values(self, feature: Feature, own: Occurrences) -> Recoding | None:
        """Make categories of two numbers, and of an indicator's one value and its empty cells."""
        wishes, (n_numbers, low, high, _) = self.wishes(feature), own.numbers
        name, source, names = feature.name, feature.source, feature.names
        if isinstance(feature, Numeric) and (names or wishes.is_ordered):
            return None
        if n_numbers == 2 and np.isfinite([low, high]).all():
            assert isinstance(feature, Numeric)
            cuts = cuts_between(np.array([low]), np.array([high]), isinstance(feature, Datetime))
            final = feature.replace(cuts=tuple(cuts.tolist())).with_span(low, high)

            def recode(values: np.ndarray) -> np.ndarray:
                return np.where(np.isnan(values), np.nan, values >= cuts[0])

            fitted = Categorical(name, ("0", "1"), source=source)
            return Recoding(fitted, None if (low, high) == (0, 1) else recode, final)
        stays_numeric = isinstance(feature, Datetime) or wishes.type == "number"
        has_both = own.rows[:-1].any() and own.rows[-1]
        if n_numbers + len(names) != 1 or not has_both or stays_numeric or feature.is_pooled:
            return None
        indicator = Categorical(name, names or (name_of(low),), source=source)
        missing = f"{MISSING_LABEL} " if MISSING_LABEL in names else MISSING_LABEL
        fitted = indicator.replace(categories=(*indicator.names, missing))
        return Recoding(fitted, lambda values: np.isnan(values).astype(float), indicator)

    def says_something(self, feature: Feature, own: Occurrences) -> bool:
        """Tell whether a long list of categories, once it is pooled, says more than chance."""
        is_long = feature.is_pooled or np.count_nonzero(own.rows[:-2]) > MANY_CATEGORIES
        if not is_long or isinstance(feature, Numeric) or self.wishes(feature).is_named:
            return True
        counts, rare = own.counts[:-2], self._are_rare(feature, own)
        entries = [counts[~rare], counts[rare].sum(axis=0)]
        if self.learns_missing:
            entries.append(own.counts[-1])
        return beats_chance(np.vstack(entries) * self.weights.rows_per_unit(self.row_weights))

    def _are_rare(self, feature: Feature, own: Occurrences) -> np.ndarray:
        # A survey weight makes no one's name a common category.
        rows = own.counts.sum(axis=1) if self.weights.are_counts(self.row_weights) else own.rows
        return (rows[:-2] < FEWEST_ROWS - 1e-9) | (np.array(feature.names, object) == OTHER)

    def _declared_rows(self, own: Occurrences) -> np.ndarray:
        """Count rows by their weights only if the user says that each is a summary of many."""
        return own.counts.sum(axis=1) if self.row_weights == "counts" else own.rows


def occurrences_in(data: Dataset) -> Iterator[tuple[int, Occurrences]]:
    """Count those columns of rows in memory that a rule may apply to."""
    X, usable = as_matrix(data.X), data.usable
    rows = slice(None) if usable.all() else np.flatnonzero(usable)
    head = X[:FIRST_ROWS] if isinstance(rows, slice) else X[rows[:FIRST_ROWS]]
    doubtful = _doubtful(head if isinstance(head, np.ndarray) else head.toarray(), data)
    if not len(doubtful):
        return
    y, n_classes = data.labels[rows].astype(np.intp), len(data.classes)
    weights = np.ones(len(y)) if data.weights is None else data.weights[rows]
    class_counts = np.bincount(y, weights, n_classes)
    columns = None if isinstance(X, np.ndarray) else sp.csc_array(X[rows])
    for i in doubtful.tolist():
        feature, own = data.features[i], slice(None)
        if columns is None:
            values = X[rows, i]
        else:
            stored = slice(*columns.indptr[i : i + 2])
            values, own = columns.data[stored], columns.indices[stored]
        # The last value stands for the zeros that a sparse matrix leaves out.
        n_zeros, values = len(y) - len(values), np.append(values, 0.0)
        places, size = feature.name_places(values), len(feature.names) + 2
        limits.VALUES_BY_CLASSES.check(len(feature.names), n_classes)
        is_number = (places < 0) & ~np.isnan(values) & isinstance(feature, Numeric)
        places = np.where(is_number, size - 2, places % size)
        n_rows = np.bincount(places[:-1], minlength=size)
        cells = places[:-1] * n_classes + y[own]
        counts = np.bincount(cells, weights[own], size * n_classes).reshape(size, -1) * 1.0
        n_rows[places[-1]] += n_zeros
        counts[places[-1]] += remainder(class_counts, counts.sum(axis=0))
        is_number[-1] &= n_zeros > 0
        yield i, Occurrences(n_rows, counts, Numbers.of(np.unique(values[is_number])))


def with_final_features(card: Card, finals: Mapping[str, Feature]) -> Card:
    """Give two numbers their feature back, and an indicator's second category to missing values."""
    if not finals:
        return card
    features = [finals.get(feature.name, feature) for feature in card.features]
    indicators = {f.name: Reading(f, np.arange(2)) for f in finals.values() if f.size == 1}
    return replace(mapped(card, indicators) if indicators else card, features=tuple(features))


def left_out_note(identifiers: Sequence[str], by_chance: Sequence[str] = ()) -> list[str]:
    """Say which columns were left out, and how to keep one."""
    advice, notes = "To keep such a column, set its type (types=, or --type NAME=KIND) to", []
    if identifiers:
        notes.append(
            f"Left out, since nearly every row has its own value: {listing(identifiers, 20)}. "
            f"{advice} category or number; or to text, whose words the text, refined and pairwise "
            "learners use."
        )
    if by_chance:
        notes.append(
            "Left out, since their many categories say no more about the class than chance: "
            f"{listing(by_chance, 20)}. {advice} category."
        )
    return notes


def hardly_repeat(n_values: float, n_rows: float) -> bool:
    """Tell whether so many values in so many rows are an identifier's."""
    return bool(n_values >= max(FEWEST_IDENTIFIERS, IDENTIFIER_SHARE * n_rows - 1e-9))


def _doubtful(head: np.ndarray, data: Dataset) -> np.ndarray:
    """Return the columns that the first rows do not clear."""
    sizes, ordered = data.n_values, np.sort(head, axis=0)
    filled = len(head) - np.isnan(head).sum(axis=0)
    n_distinct = (ordered[1:] > ordered[:-1]).sum(axis=0) + 1
    may_be_counter = (2 * n_distinct >= filled) & ~(np.floor(head) < head).any(axis=0)
    may_be_names = sizes >= np.maximum(FEWEST_IDENTIFIERS, IDENTIFIER_SHARE * filled)
    numbers = (sizes < 0) & ((n_distinct <= 2) | may_be_counter)
    categories = (sizes == 1) | may_be_names | (sizes > MANY_CATEGORIES)
    named = np.array([bool(f.levels) or f.other for f in data.features], dtype=bool)
    return (numbers | categories | named).nonzero()[0]


def _recoded(X: Matrix, recodes: Mapping[int, Callable[[np.ndarray], np.ndarray]]) -> Matrix:
    """Return a copy in which some columns are recoded. A sparse one stays so if its zeros stay."""
    if not recodes:
        return X
    if isinstance(X, np.ndarray):
        X = X.astype(float)
        for i, recode in recodes.items():
            X[:, i] = recode(X[:, i])
        return X
    columns, dense = sp.csc_array(X, dtype=float, copy=True), {}
    for i, recode in recodes.items():
        if recode(np.zeros(1))[0] == 0:
            stored = slice(*columns.indptr[i : i + 2])
            columns.data[stored] = recode(columns.data[stored])
        else:
            dense[i] = recode(column_of(columns, i))
    return with_columns(as_matrix(columns), dense)
