"""Takes rows a block at a time, and keeps only sums of them."""

import math
from collections.abc import Collection, Iterable, Iterator
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from ...common.blocks import Progress, cut_into_blocks, no_progress
from ...common.matrices import Matrix, cells_per_row
from ...common.messages import collecting_cautions, counted, listing
from ...common.names import find
from ...common.row_weights import WeightSums
from ...features import Categorical, is_unseen
from ...features.frames import as_series
from ...features.matching import columns_of
from ...model.card import Card
from ...model.new_rows import RowReader, Watch, examples_of, frame_of, idle_features, with_words
from ...model.words import without_text
from ..effects import rows_text
from .drift import Drift
from .findings import Findings
from .measures import Measures, measures_by_group
from .report import as_text

#: The cells that are matched at a time, and those that are counted at a time.
MATCHED_CELLS, COUNTED_CELLS = 1 << 21, 1 << 18


class Validation(Findings):
    """What `Scorecard.validate` returns. Print it to read it."""

    __doc__ = Findings.__doc__

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return f'<pre class="tex2jax_ignore mathjax_ignore">{escape(as_text(self))}</pre>'


class Validator:
    """Call `add` with any number of matched rows, any number of times, and then `result`.

    Row weights are taken as the model's fit took them, unless `row_weights` is given.
    """

    def __init__(self, card: Card, row_weights: str | None = None) -> None:
        self._card, self._drift, self._measures = card, Drift(card), Measures(card)
        self._row_weights = row_weights or card.about.settings.get("row_weights") or "auto"
        self._weights, self._n_labelled, self._n_strange = WeightSums(), 0, 0
        self._strange: list[str] = []
        #: Only for subgroups are rows kept: their probabilities, classes, weights and groups.
        self._kept: list[tuple[np.ndarray, np.ndarray, np.ndarray, pd.Series]] = []
        self._has_columns = False

    def add(
        self,
        X: Matrix,
        labels: pd.Series | None = None,
        weights: np.ndarray | None = None,
        progress: Progress = no_progress,
        by: pd.Series | None = None,
    ) -> None:
        """Take matched rows, with their classes as the data writes them."""
        n_rows, self._has_columns = X.shape[0], True
        weights, y = _checked_weights(weights, n_rows), self._indices(labels, n_rows)
        row_cells = cells_per_row(X) + len(self._card.classes) + len(self._card.pairs)
        for block in cut_into_blocks(n_rows, row_cells, COUNTED_CELLS):
            counts = weights[block] > 0
            rows = block if counts.all() else block.start + np.flatnonzero(counts)
            if counts.any():
                probabilities = self._card.scoring.probabilities(X[rows])
                self._drift.add(X[rows], y[rows], weights[rows], probabilities)
                groups = None if by is None else by.iloc[rows]
                self.add_predictions(probabilities, y[rows], weights[rows], groups)
            progress(block.stop / n_rows)

    def add_predictions(
        self, probabilities: np.ndarray, y: np.ndarray, weights: np.ndarray, by: pd.Series | None
    ) -> None:
        """Take rows that are scored already, as by other folds, with their classes' indices."""
        used = weights[weights > 0]
        self._weights = self._weights.plus(WeightSums.of(used, len(used)))
        rows = np.flatnonzero((y < len(self._card.classes)) & (weights > 0))
        self._n_labelled += len(rows)
        if len(rows):
            self._measures.add(*(labelled := (probabilities[rows], y[rows], weights[rows])))
            if by is not None:
                self._kept.append((*labelled, by.iloc[rows]))

    def _indices(self, labels: pd.Series | None, n_rows: int) -> np.ndarray:
        """Return each row's class, or the index after the last class's."""
        card = self._card
        if labels is None:
            return np.full(n_rows, len(card.classes))
        codes = Categorical(card.target, card.classes).read(labels)
        if (strange := is_unseen(codes)).any():
            self._n_strange += int(strange.sum())
            self._strange = self._strange or examples_of(labels[strange])
        return np.nan_to_num(codes, nan=len(card.classes)).astype(np.intp)

    def result(
        self,
        name: str = "",
        columns: Collection[str] | None = None,
        notes: Iterable[str] = (),
        in_training: bool = False,
        resampling: str = "",
    ) -> Validation:
        """Finish.

        `columns` are those of the data, which may lack the attributes that have no effect.
        `in_training` is for a caller that knows that these are training rows.
        """
        card, weights = self._card, self._weights
        if not weights.n_rows:
            raise ValueError("There are no rows to check the model on.")
        if self._n_strange and not self._n_labelled:
            raise ValueError(
                f"The data's classes, such as {listing(self._strange)}, are not the model's: "
                f"{listing(card.classes)}."
            )
        power = 1 if weights.are_counts(self._row_weights) else 2
        found = self._performance(power) if self._n_labelled else {}
        if self._has_columns:
            drift, plain = self._drift, {column.strip().casefold() for column in columns or ()}
            idle = () if columns is None else idle_features(card)
            unread = {name for name in idle if name.strip().casefold() not in plain}
            n_rows = weights.total * weights.rows_per_unit(self._row_weights)
            found["drift"], found["pair_drift"] = drift.of_terms(unread, n_rows)
            found["score_psi"], found["score_chance"] = drift.of_score(n_rows)
            found["counts"], in_training = drift.counts(), in_training or drift.is_training(unread)
        target = None if self._measures.target is None else card.classes[self._measures.target]
        found |= {"target": target, "cutoff": card.cutoff}
        found["notes"] = tuple(dict.fromkeys([*notes, *self._notes(power)]))
        sizes = weights.n_rows, self._n_labelled
        return Validation(card, name, *sizes, resampling, in_training, **found)

    def _performance(self, power: int) -> dict[str, Any]:
        card, measures = self._card, self._measures
        estimates = measures.of_model(power)
        found: dict[str, Any] = {
            "measures": {name: value for name, (value, _) in estimates.items()},
            "intervals": {name: interval for name, (_, interval) in estimates.items()},
            "baseline": measures.of_guessing(),
            "bands": measures.ranking.bands(power),
            "confusion": measures.confusion(),
            "roc": {card.classes[k]: ranking.roc() for k, ranking in measures.curves.items()},
        }
        if measures.target is not None:
            found["cutoffs"] = measures.ranking.cutoffs(card.cutoff, card.points is not None)
        if self._kept:
            *parts, by = zip(*self._kept, strict=True)
            probabilities, y, weights = map(np.concatenate, parts)
            groups = pd.concat(by, ignore_index=True)
            found["groups"] = measures_by_group(card, groups, probabilities, y, weights, power)
        return found

    def _notes(self, power: int) -> Iterable[str]:
        if self._n_strange:
            yield (
                f"The measures leave out {counted(self._n_strange, 'row')} with a class that the "
                f"model does not know, such as {listing(self._strange)}."
            )
        if self._n_labelled and self._card.class_shift is not None:
            yield "Class weights shift the probabilities, so predicted and observed rates differ."
        if power == 1 and self._weights.total > 1.001 * self._weights.n_rows:
            total = rows_text(self._weights.total)
            yield f"The row weights are taken as counts, so the intervals are for {total} rows."


def _checked_weights(weights: Any, n_rows: int) -> np.ndarray:
    if weights is None:
        return np.ones(n_rows)
    weights = np.asarray(weights, dtype=float)
    if not ((weights >= 0) & (weights < math.inf)).all():
        raise ValueError("Row weights must be numbers that are finite and not negative.")
    return weights


def classes_in(frame: pd.DataFrame, target: str) -> pd.Series | None:
    """Return the column of this name, or of one that differs only in letter case."""
    names = [str(name) for name in frame.columns]
    found = find(target, names)
    return None if found is None else frame.iloc[:, names.index(found)]


def validate(card: Card, rows: Any, labels: Any, weights: Any, name: str, by: Any) -> Validation:
    """Do as `Scorecard.validate` says."""
    validator, table, reader, names = Validator(card), without_text(card), None, []
    watch = Watch(table)
    for frame in _frames(rows, labels, weights, by):
        names = list(map(str, frame.columns))
        reader = reader or RowReader(table.features, names, idle_features(table))
        classes = per_row(frame, labels, "labels")
        classes = classes_in(frame, card.target) if classes is None else classes
        own_weights = _checked_weights(per_row(frame, weights, "row weights"), len(frame))
        groups = per_row(frame, by, "values of by")
        is_sparse = any(isinstance(dtype, pd.SparseDtype) for dtype in frame.dtypes)
        width = 1 if is_sparse else min(len(card.features), len(names))
        for block in cut_into_blocks(len(frame), width, MATCHED_CELLS):
            columns = columns_of(frame.iloc[block], table.features)
            watch.add(X := reader.read(columns))
            X = with_words(card, X, names, columns.series)
            y, group = (None if own is None else own.iloc[block] for own in (classes, groups))
            validator.add(X, y, own_weights[block], by=group)
    with collecting_cautions() as cautions:
        if reader is not None:
            reader.caution()
        watch.caution()
    return validator.result(name, names, cautions)


def _frames(rows: Any, *columns: Any) -> Iterator[pd.DataFrame]:
    """Yield the table, or a Dask DataFrame's partitions one at a time."""
    if hasattr(rows, "npartitions") and hasattr(rows, "columns"):
        if not all(given is None or isinstance(given, str) for given in columns):
            raise ValueError("With a Dask DataFrame, name the columns of y, sample_weight and by.")
        yield from (part.compute() for part in rows.to_delayed())
    else:
        yield frame_of(rows)


def per_row(frame: pd.DataFrame, given: Any, what: str) -> pd.Series | None:
    """Return the column that is named, or the values that are given, one for each row."""
    if isinstance(given, str):
        if (column := classes_in(frame, given)) is None:
            raise ValueError(f"There is no column '{given}'.")
        return column
    values = None if given is None else pd.Series(as_series(given))
    if values is not None and len(values) != len(frame):
        raise ValueError(f"There are {counted(len(frame), 'row')}, and {len(values):,} {what}.")
    return values
