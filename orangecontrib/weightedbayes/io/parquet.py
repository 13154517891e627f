"""The rows of a Parquet file, which has types of its own."""

import math
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ..features.cells import coded_text
from ..features.frames import index_columns, of_arrow
from .headings import Heading


class Parquet:
    """Has the members of a `Sheet`. `typed` has, with no rows, its columns that are not text."""

    def __init__(self, path: Path) -> None:
        self.path, self.progress = path, 0.0
        file = _opened(path)
        schema, self.n_rows = file.schema_arrow, file.metadata.num_rows
        self._n_groups = file.num_row_groups
        index = index_columns(schema)
        self.headings = {
            name: Heading(role="index" if name in index else None) for name in schema.names
        }
        self._texts = [
            field.name for field in schema if str(field.type) in ("string", "large_string")
        ]
        empty = of_arrow(schema.empty_table())
        kinds = empty.dtypes.items()
        self.typed = empty[[n for n, kind in kinds if kind.kind in "fiumM" or kind == "category"]]

    def pieces(self) -> Sequence[Any]:
        """Return the row groups."""
        return [[group] for group in range(self._n_groups)]

    def chunks(
        self, names: Sequence[str], n_rows: int, words: Collection[str] | None, piece: Any = None
    ) -> Iterator[pd.DataFrame]:
        """Yield these columns, indexed by the number of the data row from 1 on."""
        # Text is read as codes, and a large row group in parts.
        file = _opened(self.path, read_dictionary=self._texts, buffer_size=1 << 20)
        # Parts are even, since each costs a sample of its own, however short it is.
        end, n_rows = 1, math.ceil(max(self.n_rows, 1) / max(round(self.n_rows / n_rows), 1))
        for batch in file.iter_batches(n_rows, piece, list(names)):
            # Long identifiers with a missing value among them would become floats, and lose digits.
            frame = of_arrow(batch.replace_schema_metadata(), integer_object_nulls=words is None)
            for name in frame.columns.intersection(self._texts):
                frame[name] = coded_text(frame[name])
            frame.index = pd.RangeIndex(end, end := end + batch.num_rows, name="data row")
            self.progress = (end - 1) / max(self.n_rows, 1)
            yield frame


def _opened(path: Path, **options: Any) -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise ValueError('Parquet needs: pip install "Orange3-WeightedBayes[parquet]"') from None
    # Spark's INT96 timestamps would overflow as nanoseconds, and 9999-12-31 become 1816.
    return pyarrow.parquet.ParquetFile(
        path, coerce_int96_timestamp_unit="us", pre_buffer=False, **options
    )
