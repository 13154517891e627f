"""CSV and Parquet files, read part by part with the column types that their first rows show."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..columns import cells, spelling
from ..columns.features import Feature
from ..columns.spelling import BLANK, MARKS, MISSING, ORDERS
from ..common.messages import listing, warn
from ..common.names import require
from ..estimators import inputs
from ..estimators.batches import Part
from ..learners.variables import feature_of
from ..reading.sheet import Sheet
from . import loading, new_rows
from .loading import Choices

#: The rows that decide the columns' types, and the cells of a Parquet file that are read at once.
HEAD_ROWS, PARQUET_CELLS = 20_000, 10_000_000


class Files:
    """Files with the same columns, of which `features`, `target` and `weight` are used."""

    features: list[Feature]
    target: str
    weight: str | None
    spellings: set[str]

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths, self.spellings = [path.resolve() for path in paths], set()

    def parts(self, path: Path, columns: Sequence[str], piece: Any = None) -> Iterator[tuple]:
        """Yield each `Part` of a file or of one of its `pieces`, and the share read so far."""
        extra = [self.target] + ([self.weight] if self.weight else [])
        try:
            for frame, done in self._frames(path, [*columns, *extra], piece):
                weights = frame.pop(self.weight) if self.weight else None
                labels = frame.pop(self.target)
                yield Part(frame, labels, weights), done
        except ValueError as error:
            raise ValueError(f"{path.name}: {error}" if self.paths[1:] else error) from error

    def pieces(self, path: Path) -> Sequence[Any]:
        """Return what one worker can read of a file by itself."""
        return [None]

    def _frames(self, path: Path, names: list[str], piece: Any) -> Iterator[tuple]:
        raise NotImplementedError


class Parquet(Files):
    """Parquet has types of its own. Text that hardly repeats is left out."""

    def __init__(self, paths: Sequence[Path], choices: Choices) -> None:
        super().__init__(paths)
        self._coded: list[str] = []
        batches = chain.from_iterable(self._open(path).iter_batches(HEAD_ROWS) for path in paths)
        if (first := next((batch for batch in batches if batch.num_rows), None)) is None:
            raise ValueError("The data has no rows.")
        head = first.to_pandas()
        names = list(head)
        ignored = [require(name, names) for name in choices.ignore]
        self.weight = choices.weight and require(choices.weight, names)
        names = [name for name in names if name not in (*ignored, self.weight)]
        self.target = require(choices.target, names) if choices.target else loading.last(names)
        features = inputs.features_of(head[[name for name in names if name != self.target]])
        most = max(100, len(head) // 2)
        if texts := [
            f.name for f in features if len(set(head[f.name]) if f.categories else ()) > most
        ]:
            warn(f"Left out as text: {listing(texts, 50)}.")
        self.features = [f for f in features if f.name not in texts]
        self._coded = [f.name for f in self.features if f.categories] + [self.target]

    def pieces(self, path: Path) -> Sequence[Any]:
        """Return the row groups."""
        return [[group] for group in range(self._open(path).num_row_groups)]

    def _open(self, path: Path) -> Any:
        try:
            import pyarrow.parquet as pq
        except ImportError:
            raise ValueError(
                'Parquet needs: pip install "Orange3-WeightedBayes[parquet]"'
            ) from None
        names = pq.read_schema(path).names
        coded = [require(name, names) for name in self._coded]
        # Categories are read as codes, and a large row group in parts.
        return pq.ParquetFile(path, read_dictionary=coded, buffer_size=1 << 20, pre_buffer=False)

    def _frames(self, path: Path, names: list[str], piece: Any) -> Iterator[tuple]:
        file, done = self._open(path), 0
        if absent := [name for name in names if name not in file.schema_arrow.names]:
            raise ValueError(f"There is no column {listing(absent)}.")
        size = max(1000, PARQUET_CELLS // (len(self.features) + 1))
        for batch in file.iter_batches(size, piece, names):
            done += batch.num_rows
            frame = batch.to_pandas(split_blocks=True, ignore_metadata=True)
            yield frame, done / max(file.metadata.num_rows, 1)


class Text(Files):
    """Delimited text, read by the same rules as a small file.

    Attributes
    ----------
    two_valued : dict
        The categories of the columns that are categorical only for having few numbers so far.
    """

    def __init__(self, paths: Sequence[Path], choices: Choices) -> None:
        super().__init__(paths)
        self._encoding = choices.encoding
        head = _Head(paths[0], None, choices.encoding)
        head.others = [Sheet(path, None, choices.encoding) for path in paths[1:20]]
        names, self._declared = list(head.types), head.types
        choices = choices._replace(
            target=choices.target and require(choices.target, names),
            weight=choices.weight and require(choices.weight, names),
            ignore=[require(name, names) for name in choices.ignore],
        )
        table, self.spellings = loading.from_sheet(head, choices)
        domain = loading.chosen(table, choices).domain
        self.features, self.target = list(map(feature_of, domain.attributes)), domain.class_var.name
        flagged = (n for n in names if {"w", "weight"} & set(head.flags[n].split()))
        self.weight = choices.weight or next(flagged, None)
        self.two_valued = {
            f.name: f.labels
            for f in self.features
            if f.categories and not head.types[f.name] and all(map(spelling.is_number, f.labels))
        }
        pairs = {
            f.name: ORDERS if f.kind == "time" else MARKS
            for f in self.features
            if f.name in self.two_valued or (f.categories is None and f.form != "time of day")
        } | ({self.weight: MARKS} if self.weight else {})
        given, semicolons = (choices.decimal, choices.dates), head.separator == ";"
        settled = spelling.settle(head.chunks(), pairs, given, (), semicolons)
        if settled.doubts:
            raise ValueError(next(iter(settled.doubts.values())))
        self._own = settled.spellings

    def _frames(self, path: Path, names: list[str], piece: Any) -> Iterator[tuple]:
        sheet, features = Sheet(path, None, self._encoding), {f.name: f for f in self.features}
        if absent := [name for name in names if name not in sheet.types]:
            raise ValueError(f"There is no column {listing(absent)}.")
        features[self.weight or ""] = Feature("weight", "number")
        for text in sheet.chunks():
            labels = self._words(text[self.target])
            text = text[labels.notna()]  # notes and totals are no stray cells
            columns = {self.target: labels.dropna()}
            for name in (name for name in names if name != self.target):
                if features[name].categories is None:
                    columns[name] = new_rows.values_of(
                        text[name], features[name], self._own.get(name)
                    )
                else:
                    columns[name] = self._words(text[name])
            yield pd.DataFrame(columns), sheet.progress

    def _words(self, text: pd.Series) -> pd.Series:
        blank = BLANK if self._declared[text.name] else MISSING
        words = {cell: spelling.tidy(cell) for cell in text.unique()}
        if known := self.two_valued.get(text.name):  # "1.0" is the "1" of the first rows
            codes = zip(words, cells.codes_of(words.values(), known), strict=True)
            words |= {cell: known[int(code)] for cell, code in codes if not np.isnan(code)}
        return text.map({cell: None if word in blank else word for cell, word in words.items()})


class _Head(Sheet):
    """The first rows of some files, as one chunk."""

    others: list[Sheet]

    def chunks(self, n_rows: int | None = None) -> Iterator[pd.DataFrame]:
        size = min(HEAD_ROWS, 2_000_000 // len(self.types)) // (1 + len(self.others)) + 1
        first = next(super().chunks(size))
        more = (rows for other in self.others for rows in islice(other.chunks(size), 1))
        yield pd.concat(
            [first, *(rows.reindex(columns=list(first), fill_value="") for rows in more)]
        )
