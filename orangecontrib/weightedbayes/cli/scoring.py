"""Files as rows to score, a chunk at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..common.matrices import Matrix
from ..features.matching import Columns
from ..io.files import Files
from ..model.card import Card
from ..model.new_rows import RowReader, Watch, idle_features, with_words
from ..model.words import without_text

CHUNK_CELLS = 200_000


class Chunk(NamedTuple):
    """Some rows as the file has them and as the scorecard reads them, and the share read so far."""

    cells: pd.DataFrame
    X: Matrix
    progress: float


def chunks_to_score(
    card: Card, files: Files, decimal: str | None = None, dates: str | None = None
) -> Iterator[Chunk]:
    """Yield the rows. A cell that cannot be read is an error."""
    table, names = without_text(card), list(files.headings)
    features = [feature.with_options(decimal, dates) for feature in table.features]
    reader, watch = RowReader(features, names, idle_features(table), strict=True), Watch(table)
    n_rows = CHUNK_CELLS // max(len(names), len(features) // 20, len(card.classes)) + 10
    for chunk in files.chunks(names, as_written=True, n_rows=n_rows):
        X = reader.read(Columns(names, chunk.__getitem__, np.empty((len(chunk), 0)), {}))
        watch.add(X)
        yield Chunk(chunk, with_words(card, X, names, chunk.__getitem__), files.progress)
    reader.caution()
    watch.caution()
