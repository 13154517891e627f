"""Files as rows to score, a chunk at a time."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..common.blocks import cut_into_blocks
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
    files = opening.opened(options.file, Choices.of(options, known=card.positions))
    if not isinstance(files, Files):
        yield from _chunks_of_table(card, files)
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


def _chunks_of_table(card: Scorecard, table: Any) -> Iterator[Chunk]:
    """Do the same for an Orange table. A sparse one shows only its class and metas."""
    from ..learners import ScorecardModel  # which takes seconds to import

    X, domain = ScorecardModel.from_scorecard(card).match(table), table.domain
    shown = (*(() if table.is_sparse() else domain.attributes), *domain.class_vars, *domain.metas)
    width = len(shown) + len(card.classes)
    for rows in cut_into_blocks(len(table), width, CHUNK_CELLS) or [slice(0, 0)]:
        part = table[rows]
        texts = {v.name: [_text(v, value) for value in part.get_column(v).tolist()] for v in shown}
        cells = pd.DataFrame(texts, range(rows.start, rows.stop), dtype=object)
        weights = part.W if table.has_weights() else None
        yield Chunk(cells, X[rows], rows.stop / (len(table) or 1), weights)


def _text(variable: Any, value: Any) -> str:
    if variable.is_string or value != value:
        return value if isinstance(value, str) else ""
    numeric = variable.is_continuous and not variable.is_time
    return repr(value).removesuffix(".0") if numeric else variable.str_val(value)


def weights_in(cells: pd.DataFrame, name: str | None, options: Namespace) -> np.ndarray | None:
    """Read the column of row weights, if one is named."""
    if not name:
        return None
    return Numeric(name).with_options(options.decimal, None).read(cells[require(name, list(cells))])
