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
from ...features import Categorical, is_unseen
from ...features.frames import as_frame, as_series
from ...features.matching import columns_of
from ...model.card import Card
from ...model.new_rows import RowReader, Watch, examples_of, idle_features, match_rows, with_words
from ...model.words import without_text
from .drift import Drift
from .findings import Findings
from .measures import Measures
from .report import as_text

#: The cells that are matched at a time, and those that are counted at a time.
MATCHED_CELLS, COUNTED_CELLS = 1 << 21, 1 << 18


class Validation(Findings):
    """What `Scorecard.validate` returns. Print it to read it; its fields are `Findings`'."""

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return f'<pre class="tex2jax_ignore mathjax_ignore">{escape(as_text(self))}</pre>'


class Validator:
    """Call `add` with any number of matched rows, any number of times, and then `result`."""

    def __init__(self, card: Card) -> None:
        self._card, self._drift, self._measures = card, Drift(card), Measures(card)
        self._n_rows = self._n_labelled = self._n_strange = 0
        self._strange: list[str] = []

    def add(
        self,
        X: Matrix,
        labels: pd.Series | None = None,
        weights: np.ndarray | None = None,
        progress: Progress = no_progress,
    ) -> None:
        """Take matched rows, with their classes as the data writes them."""
        n_rows = X.shape[0]
        weights = _checked_weights(weights, n_rows)
        y = self._indices(labels, n_rows)
        row_cells = cells_per_row(X) + len(self._card.classes) + len(self._card.pairs)
        for block in cut_into_blocks(n_rows, row_cells, COUNTED_CELLS):
            counts = weights[block] > 0
            rows = block if counts.all() else block.start + np.flatnonzero(counts)
            self._add_block(X[rows], y[rows], weights[rows])
            progress(block.stop / n_rows)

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

    def _add_block(self, X: Matrix, y: np.ndarray, weights: np.ndarray) -> None:
        if not len(y):
            return
        card, probabilities = self._card, self._card.scoring.probabilities(X)
        labelled = y < len(card.classes)
        self._n_rows += len(y)
        self._n_labelled += int(labelled.sum())
        self._drift.add(X, y, weights, probabilities)
        if labelled.any():
            self._measures.add(probabilities[labelled], y[labelled], weights[labelled])

    def result(
        self,
        name: str = "",
        columns: Collection[str] | None = None,
        notes: Iterable[str] = (),
        in_training: bool | None = None,
    ) -> Validation:
        """Finish.

        `columns` are those of the data, which may lack the attributes that have no effect.
        `in_training` is for a caller that knows that these are training rows.
        """
        card, measures, has_classes = self._card, self._measures, self._n_labelled > 0
        if not self._n_rows:
            raise ValueError("There are no rows to check the model on.")
        if self._n_strange and not has_classes:
            raise ValueError(
                f"The data's classes, such as {listing(self._strange)}, are not the model's: "
                f"{listing(card.classes)}."
            )
        idle = idle_features(card)
        unread = set() if columns is None else idle - _spelt_like(idle, columns)
        drift, pair_drift = self._drift.of_terms(unread)
        score_psi, score_chance = self._drift.of_score()
        return Validation(
            card=card,
            name=name,
            n_rows=self._n_rows,
            n_labelled=self._n_labelled,
            in_training=in_training or self._drift.is_training(unread),
            measures=measures.of_model() if has_classes else None,
            baseline=measures.of_guessing() if has_classes else None,
            target=None if measures.target is None else card.classes[measures.target],
            bands=measures.ranking.bands() if has_classes else None,
            confusion=measures.confusion() if has_classes else None,
            roc={name: ranking.roc() for name, ranking in measures.curves.items()},
            drift=drift,
            pair_drift=pair_drift,
            score_psi=score_psi,
            score_chance=score_chance,
            counts=self._drift.counts(),
            notes=tuple(dict.fromkeys([*notes, *self._notes()])),
        )

    def _notes(self) -> Iterable[str]:
        if self._n_strange:
            yield (
                f"The measures leave out {counted(self._n_strange, 'row')} with a class that the "
                f"model does not know, such as {listing(self._strange)}."
            )
        if self._n_labelled and self._card.class_shift is not None:
            yield "Class weights shift the probabilities, so predicted and observed rates differ."


def _spelt_like(names: set[str], columns: Collection[str]) -> set[str]:
    plain = {column.strip().casefold() for column in columns}
    return {name for name in names if name.strip().casefold() in plain}


def _checked_weights(weights: Any, n_rows: int) -> np.ndarray:
    if weights is None:
        return np.ones(n_rows)
    weights = np.asarray(weights, dtype=float)
    if weights.shape != (n_rows,):
        raise ValueError(f"There are {counted(n_rows, 'row')}, and {weights.size:,} row weights.")
    if not ((weights >= 0) & (weights < math.inf)).all():
        raise ValueError("Row weights must be numbers that are finite and not negative.")
    return weights


def classes_in(frame: pd.DataFrame, target: str) -> pd.Series | None:
    """Return the column of this name, or of one that differs only in letter case."""
    names = [str(name) for name in frame.columns]
    found = find(target, names)
    return None if found is None else frame.iloc[:, names.index(found)]


def validate(card: Card, rows: Any, labels: Any, weights: Any, name: str) -> Validation:
    """Do as `Scorecard.validate` says."""
    validator, table, reader, names = Validator(card), without_text(card), None, []
    watch = Watch(table)
    for frame in _frames(card, rows, labels, weights):
        names = list(map(str, frame.columns))
        reader = reader or RowReader(table.features, names, idle_features(table))
        own_labels = _labels(frame, labels, card.target)
        own_weights = _column(frame, weights) if isinstance(weights, str) else weights
        own_weights = _checked_weights(own_weights, len(frame))
        is_sparse = any(isinstance(dtype, pd.SparseDtype) for dtype in frame.dtypes)
        width = 1 if is_sparse else min(len(card.features), len(names))
        for block in cut_into_blocks(len(frame), width, MATCHED_CELLS):
            columns = columns_of(frame.iloc[block], table.features)
            watch.add(X := reader.read(columns))
            validator.add(
                with_words(card, X, names, columns.series),
                None if own_labels is None else own_labels.iloc[block],
                own_weights[block],
            )
    with collecting_cautions() as cautions:
        if reader is not None:
            reader.caution()
        watch.caution()
    return validator.result(name, names, cautions)


def _frames(card: Card, rows: Any, labels: Any, weights: Any) -> Iterator[pd.DataFrame]:
    """Yield the table, or a Dask DataFrame's partitions one at a time."""
    if hasattr(rows, "npartitions") and hasattr(rows, "columns"):
        if not all(given is None or isinstance(given, str) for given in (labels, weights)):
            raise ValueError("With a Dask DataFrame, name the columns of y and sample_weight.")
        yield from (part.compute() for part in rows.to_delayed())
    elif (frame := as_frame(rows)) is not None:
        yield frame
    else:
        match_rows(card, rows)  # which says what it takes


def _labels(frame: pd.DataFrame, given: Any, target: str) -> pd.Series | None:
    if given is None:
        return classes_in(frame, target)
    labels = _column(frame, given) if isinstance(given, str) else pd.Series(as_series(given))
    if len(labels) != len(frame):
        raise ValueError(f"There are {counted(len(frame), 'row')}, and {len(labels):,} labels.")
    return labels


def _column(frame: pd.DataFrame, name: str) -> pd.Series:
    if (column := classes_in(frame, name)) is None:
        raise ValueError(f"There is no column '{name}'.")
    return column
