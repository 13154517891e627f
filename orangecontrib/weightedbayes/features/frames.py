"""Any table with named columns, as a DataFrame."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from pandas.api.types import is_list_like


def as_frame(rows: Any) -> pd.DataFrame | None:
    """Take pandas, polars and Arrow tables, one row's values, records, or lists by column.

    Returns None for anything whose columns have no names.
    """
    if isinstance(rows, pd.DataFrame):
        return rows
    if isinstance(rows, pd.Series):
        return rows.to_frame().T.infer_objects() if rows.index.inferred_type == "string" else None
    if isinstance(rows, Mapping) and not hasattr(rows, "tocsr"):  # a DOK matrix is a dict
        # One row's record may hold a list too, which must not make more rows of it, or none.
        by_column = all(map(is_list_like, rows.values()))
        return pd.DataFrame(dict(rows) if by_column else [dict(rows)])
    if isinstance(rows, list | tuple) and rows and all(isinstance(row, Mapping) for row in rows):
        return pd.DataFrame(list(map(dict, rows)))
    if _library(rows) == "polars" and hasattr(rows, "collect_schema"):
        table = rows.lazy().collect()
        return pd.DataFrame({name: as_series(table[name]) for name in table.columns}, copy=False)
    if _library(rows) == "pyarrow" and hasattr(rows, "column_names"):
        return of_arrow(rows)
    return None


def as_series(column: Any) -> Any:
    """Return a column of polars or Arrow as a Series, and anything else as it is."""
    if _library(column) == "pyarrow":
        return column.to_pandas()
    if _library(column) != "polars" or not hasattr(column, "dtype"):
        return column
    kind = str(column.dtype)  # `to_pandas` would need pyarrow
    if kind.startswith("Enum"):
        declared = pd.CategoricalDtype(column.dtype.categories.to_list())
        return pd.Series(column.to_list(), dtype=declared, name=column.name)
    if kind.startswith("Categorical"):
        return pd.Series(column.to_list(), dtype="category", name=column.name)
    nested = kind.startswith(("List", "Array", "Struct"))
    return pd.Series(column.to_list() if nested else column.to_numpy(), name=column.name)


def of_arrow(table: Any, **options: Any) -> pd.DataFrame:
    """Convert a table or a batch, without the columns that pandas wrote its index to."""
    frame = table.to_pandas(
        split_blocks=True, ignore_metadata=True, date_as_object=False, **options
    )
    for name in frame.columns.intersection(index_columns(table.schema)):
        del frame[name]  # `drop` would copy the others
    return frame


def index_columns(schema: Any) -> list[str]:
    """Name the columns of an Arrow schema that hold a DataFrame's index."""
    listed = (schema.pandas_metadata or {}).get("index_columns", ())
    return [name for name in listed if isinstance(name, str)]


def _library(value: Any) -> str:
    return type(value).__module__.partition(".")[0]
