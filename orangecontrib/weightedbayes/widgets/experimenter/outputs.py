"""An experiment's DataFrames as Orange tables."""

import pandas as pd
from Orange.data import Table
from Orange.data.pandas_compat import table_from_frame


def table_of(frame: pd.DataFrame, name: str) -> Table | None:
    """Make the names of data sets and learners categories, so that Box Plot can group by them."""
    if frame.empty:
        return None
    names = {column: pd.CategoricalDtype(frame[column].unique()) for column in ("data", "learner")}
    table = table_from_frame(frame.astype(names))
    table.name = name
    return table
