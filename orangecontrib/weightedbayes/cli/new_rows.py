"""The rows of a file that is to be scored, a chunk at a time, read as `fit` read its own."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from Orange.data import Table, Variable

from ..columns import cells, spelling
from ..columns.features import Feature
from ..columns.spelling import MARKS, MISSING, ORDERS
from ..common.matrices import Matrix
from ..common.messages import counted, listing, warn
from ..common.names import find
from ..learners import ScorecardModel
from ..reading.sheet import CHUNK_CELLS, Sheet
from ..scorecard import Scorecard
from .loading import Choices


class Chunk(NamedTuple):
    """Some rows as the file has them and as the scorecard reads them, and the share read so far."""

    cells: pd.DataFrame
    X: Matrix
    progress: float


def of_sheet(card: Scorecard, sheet: Sheet, choices: Choices) -> Iterator[Chunk]:
    """Yield the rows. Each column has one spelling throughout, and a stray cell is an error."""
    names = list(sheet.types)
    features = {
        name: feature
        for feature in card.features
        if (name := feature.name if feature.name in sheet.types else find(feature.name, names))
        and (name == feature.name or name not in card.positions)
    }
    pairs = {
        name: ORDERS if feature.kind == "time" else MARKS
        for name, feature in features.items()
        if feature.categories is None and feature.form != "time of day"
    }
    n_rows = CHUNK_CELLS // max(len(names), len(card.features) // 20, len(card.classes)) + 10
    usual = [card.about.settings.get(option) for option in ("decimal", "dates")]
    given, semicolons = (choices.decimal, choices.dates), sheet.separator == ";"
    spellings, doubts, _ = spelling.settle(sheet.chunks(n_rows), pairs, given, usual, semicolons)
    if doubts:
        raise ValueError(next(iter(doubts.values())))
    unknown = _Unknown()
    for text in sheet.chunks(n_rows):
        columns = {
            name: _values(text[name], feature, spellings.get(name), unknown)
            for name, feature in features.items()
        }
        # The other columns go along, so that a renamed one is suggested.
        frame = pd.DataFrame({name: columns.get(name, text[name]) for name in names}, copy=False)
        yield Chunk(text, card.match(frame), sheet.progress)
    unknown.warn(text.index[-1])


def of_table(card: Scorecard, table: Table) -> Iterator[Chunk]:
    """Yield the rows of a format that has types. A sparse table shows only its class and metas."""
    X, domain = ScorecardModel.from_scorecard(card).match(table), table.domain
    shown = (*(() if table.is_sparse() else domain.attributes), *domain.class_vars, *domain.metas)
    columns = {variable: table.get_column(variable) for variable in shown}
    n_rows = CHUNK_CELLS // max(len(shown), len(card.classes)) + 10
    for start in range(0, max(len(table), 1), n_rows):
        rows = slice(start, min(start + n_rows, len(table)))
        text = {
            variable.name: [_text(variable, value) for value in values[rows].tolist()]
            for variable, values in columns.items()
        }
        index = range(rows.start, rows.stop)
        yield Chunk(pd.DataFrame(text, index, dtype=object), X[rows], rows.stop / (len(table) or 1))


def _text(variable: Variable, value: Any) -> str:
    if variable.is_string or value != value:
        return value if isinstance(value, str) else ""
    numeric = variable.is_continuous and not variable.is_time
    return repr(value).removesuffix(".0") if numeric else variable.str_val(value)


class _Unknown:
    """Counts the cells that the model does not know, to tell of them once."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = {}

    def add(self, found: pd.Series) -> None:
        if len(found):
            self._counts[found.name] += len(found)
            self._examples.setdefault(found.name, [cell[:40] for cell in found.unique()[:3]])

    def warn(self, n_rows: int) -> None:
        for name, count in self._counts.items():
            warn(
                f"'{name}' has values that the model does not know, such as "
                f"{listing(self._examples[name])}. Scored as blank: {count:,} of "
                f"{counted(n_rows, 'row')}."
            )


def values_of(text: pd.Series, feature: Feature, own: str | None) -> pd.Series:
    """Read a column of numbers or times in its `own` spelling. A stray cell is an error."""
    return _values(text, feature, own, _Unknown())


def _values(text: pd.Series, feature: Feature, own: str | None, unknown: _Unknown) -> pd.Series:
    """Return a column in a type that the scorecard takes as it is."""
    places, distinct = pd.factorize(text.to_numpy())
    if own:
        distinct = spelling.respelt(own, pd.Series(distinct)).to_numpy()
        if (strays := pd.isna(distinct)).any():
            raise ValueError(
                f"{spelling.stray(own, text[strays[places]])} Correct it, or empty it."
            )
    if own in MARKS:
        return pd.Series(
            np.where(distinct == "", np.nan, distinct).astype(float)[places], text.index
        )
    words = list(distinct if own else map(spelling.tidy, distinct))
    if own:  # pandas would take 9999-12-31, which stands for "never", for no date at all.
        values = np.array([_seconds(word) if word else np.nan for word in words])
    elif feature.categories is None:
        values = cells.read(pd.Series(words, dtype=object), feature).values
    else:
        values = cells.codes_of(words, feature.categories)
        if cells.has_numbers(feature.categories):  # Such as the 0 and 1 that were "0,0" and "1,0".
            for mark in MARKS:
                left = np.flatnonzero(np.isnan(values))
                numbers = (spelling.plain(mark, words[i]) or words[i] for i in left)
                values[left] = cells.codes_of(numbers, feature.categories)
    unknown.add(text[(np.isnan(values) & [word not in MISSING for word in words])[places]])
    if feature.categories is None:
        return pd.Series((values * 1e6).round().astype("datetime64[us]")[places], text.index)
    codes = np.nan_to_num(values, nan=-1).astype(int)[places]
    return pd.Series(pd.Categorical.from_codes(codes, feature.categories), text.index)


def _seconds(iso: str) -> float:
    moment = datetime.fromisoformat(iso)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
