"""Files as rows to score, a chunk at a time."""

from argparse import Namespace
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..common.matrices import Matrix
from ..common.names import require
from ..datasets import opening
from ..datasets.roles import Choices
from ..features import Numeric
from ..features.matching import Columns
from ..io.files import Files
from ..model.new_rows import RowReader, Watch, idle_features, with_words
from ..model.words import without_text
from ..scorecard import Scorecard

CHUNK_CELLS = 200_000


class Chunk(NamedTuple):
    """Some rows as the file has them and as the scorecard reads them, and the share read so far."""

    cells: pd.DataFrame
    X: Matrix
    progress: float
    weights: np.ndarray | None = None


def chunks_to_score(card: Scorecard, options: Namespace) -> Iterator[Chunk]:
    """Yield the rows of the file, with any weights that it declares. An unreadable cell stops."""
    files = opening.opened(options.file, Choices.of(options), card.positions)
    if not isinstance(files, Files):
        from ..datasets.orange_files import parts_to_score  # which takes seconds to import

        yield from (Chunk(*part) for part in parts_to_score(card, files, CHUNK_CELLS))
        return
    weight = next((name for name, own in files.headings.items() if own.role == "weight"), None)
    table, names = without_text(card), list(files.headings)
    features = [feature.with_options(options.decimal, options.dates) for feature in table.features]
    reader, watch = RowReader(features, names, idle_features(table), strict=True), Watch(table)
    n_rows = CHUNK_CELLS // max(len(names), len(features) // 20, len(card.classes)) + 10
    for chunk in files.chunks(names, as_written=True, n_rows=n_rows):
        X = reader.read(Columns(names, chunk.__getitem__, np.empty((len(chunk), 0)), {}))
        watch.add(X)
        X = with_words(card, X, names, chunk.__getitem__)
        yield Chunk(chunk, X, files.progress, weights_in(chunk, weight, options))
    reader.caution()
    watch.caution()


def weights_in(cells: pd.DataFrame, name: str | None, options: Namespace) -> np.ndarray | None:
    """Read the column of row weights, if one is named."""
    if not name:
        return None
    return Numeric(name).with_options(options.decimal, None).read(cells[require(name, list(cells))])
