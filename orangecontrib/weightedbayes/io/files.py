"""A file, or a folder's files, as one table."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from ..common.messages import counted, listing, warn
from ..common.names import find
from ..features.cells import as_shown, coded_text, is_declared
from .folders import PARQUET, files_in, format_of
from .headings import Heading
from .layout import Reading
from .parquet import Parquet
from .sheet import Sheet
from .text import COMPRESSIONS

#: The cells of a chunk. As text each takes some 60 bytes.
TEXT_CELLS, PARQUET_CELLS = 1_000_000, 10_000_000
#: From this size on, a table is read in parts and never whole. A Parquet cell counts as 5 bytes.
LARGE_BYTES = 50_000_000


class Member(NamedTuple):
    """One of the files: its reader, its own name for each column, and its folders' cells."""

    reader: Sheet | Parquet
    names: dict[str, str]
    partition: dict[str, str]

    def has(self, name: str) -> bool:
        """Tell whether the file or its folder has a column."""
        return name in self.names or name in self.partition


class Files:
    """The columns of all files, by name. One that a file lacks is missing in that file's rows.

    Attributes
    ----------
    headings : dict
        What the files say of each column. Those of the first file come first.
    members : list of Member
    words : set of str
        The columns whose cells the parser must not take for numbers: 1.10 is not the code 1.1.
    progress : float
        The share that `chunks` has read.
    """

    def __init__(self, path: Path, reading: Reading) -> None:
        self.members: list[Member] = []
        self.headings: dict[str, Heading] = {}
        self.words: set[str] = set()
        self.progress, self._is_folder, scores = 0.0, not path.is_file(), []
        for file, partition in (files_in(path) if self._is_folder else {path: {}}).items():
            if self._is_folder and not file.stat().st_size:  # as Spark leaves for an empty part
                continue
            with self._naming(file):
                file = file.absolute()  # a cluster's workers are in other folders
                reader = Parquet(file) if format_of(file) in PARQUET else Sheet(file, reading)
            if self._is_folder and [*reader.headings.values()][-1].role == "score":
                scores.append(file.name)
            else:
                self._add(reader, partition)
        if scores:
            warn(f"Skipped the scores that predict wrote: {listing(scores)}.")
        if not self.members:
            raise ValueError("The folder holds no CSV file, workbook or Parquet file.")
        for name, heading in self.headings.items():
            lacking = [m.reader.path.name for m in self.members if not m.has(name)]
            if lacking and heading.role != "index":
                files = f"{counted(len(lacking), 'file')}, and missing there: {listing(lacking, 3)}"
                warn(f"'{name}' is absent from {files}.")

    def _add(self, reader: Sheet | Parquet, partition: dict[str, str]) -> None:
        earlier, names = [name for name in self.headings if name not in reader.headings], {}
        for own in reader.headings:
            names[own if own in self.headings else find(own, earlier) or own] = own
        last_known = max((i for i, name in enumerate(names) if name in self.headings), default=-1)
        for i, (name, own) in enumerate(names.items()):
            self.headings.setdefault(name, reader.headings[own]._replace(inserted=i < last_known))
        for name in partition:
            self.headings.setdefault(name, Heading(role="partition"))
        self.members.append(Member(reader, names, partition))

    @property
    def is_large(self) -> bool:
        """Whether the rows would take too much memory."""
        return sum(map(_size, self.members)) >= LARGE_BYTES

    def chunks(
        self, names: Sequence[str], as_written: bool = False, n_rows: int | None = None
    ) -> Iterator[pd.DataFrame]:
        """Yield these columns of all files in turn."""
        before, total, empty = 0, sum(map(_size, self.members)), True
        for member in self.members:
            for frame in self.chunks_of(member, names, as_written, n_rows):
                self.progress = (before + member.reader.progress * _size(member)) / total
                empty = False
                yield frame
            before += _size(member)
        if empty:
            raise ValueError("The file has no rows of data.")

    def chunks_of(
        self,
        member: Member,
        names: Sequence[str],
        as_written: bool = False,
        n_rows: int | None = None,
        piece: Any = None,
    ) -> Iterator[pd.DataFrame]:
        """Yield these columns of one file, or of one of its reader's `pieces`."""
        reader, own = member.reader, [name for name in names if name in member.names]
        n_cells = PARQUET_CELLS if isinstance(reader, Parquet) else TEXT_CELLS
        n_rows = n_rows or n_cells // len(self.headings) + 100
        words = None if as_written else {member.names[name] for name in own if name in self.words}
        with self._naming(reader.path):
            for frame in reader.chunks([member.names[name] for name in own], n_rows, words, piece):
                frame.columns = own
                if len(own) < len(names):
                    absent = {name: member.partition.get(name) for name in names if name not in own}
                    frame = frame.assign(**absent)[list(names)]
                if self._is_folder:
                    codes = np.zeros(len(frame), np.int8), np.arange(len(frame), dtype=np.int32)
                    levels, titles = [[reader.path.name], frame.index], ["file", "data row"]
                    frame.index = pd.MultiIndex(levels, codes, names=titles, verify_integrity=False)
                yield frame

    def whole(self, names: Sequence[str]) -> pd.DataFrame:
        """Return these columns of all rows."""
        first, *others = chunks = list(self.chunks(names))
        if not others:
            return first
        frame = pd.DataFrame(
            {name: _joined([c[name] for c in chunks]) for name in names}, copy=False
        )
        frame.index = first.index.append([chunk.index for chunk in others])
        return frame

    @contextmanager
    def _naming(self, file: Path) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            if not self._is_folder or isinstance(error, UnicodeError):
                raise
            raise ValueError(f"{file.name}: {error}") from error


def _size(member: Member) -> int:
    reader = member.reader
    if isinstance(reader, Parquet):
        return 5 * reader.n_rows * len(reader.headings) + 1
    return reader.path.stat().st_size * (5 if reader.path.suffix.lower() in COMPRESSIONS else 1) + 1


def _joined(parts: list[pd.Series]) -> pd.Series:
    """Join a column's parts, of which those that are all missing have no say in its type."""
    if all(part.dtype == "category" and not is_declared(part) for part in parts):
        coded = [part.cat.rename_categories(part.cat.categories.astype(object)) for part in parts]
        return coded_text(pd.Series(union_categoricals(coded)))
    if len({str(part.dtype) for part in parts}) == 1 and parts[0].dtype != "category":
        return pd.concat(parts, ignore_index=True)
    filled = [part for part in parts if part.notna().any()] or parts
    kinds = {str(part.dtype) for part in filled}
    kind: Any = object
    if all(map(is_declared, filled)):
        categories = dict.fromkeys(value for part in filled for value in part.cat.categories)
        kind = pd.CategoricalDtype(list(categories))
    elif all(part.dtype.kind in "fiu" for part in filled):
        kind = float
    elif len(kinds) == 1 and filled[0].dtype.kind in "mM":
        kind = filled[0].dtype
    shown = (pd.Series(as_shown(p.to_numpy())) if p.dtype == "float32" else p for p in parts)
    return pd.concat([part.astype(kind) for part in shown], ignore_index=True)
