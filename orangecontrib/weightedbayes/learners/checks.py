"""What makes a table unusable for training, and what deserves a warning."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from Orange.data import Domain, Instance, Table
from Orange.data.sql.table import AUTO_DL_LIMIT, SqlTable

from ..common.messages import listing
from ..core.counts import Counts
from ..core.information import ratio
from ..core.sample import NUMERIC, Sample
from .arguments import LARGEST

#: Fewer distinct values than this are too few to call a column an identifier.
FEWEST_IDENTIFIERS = 10


def target_problem(domain: Domain) -> str | None:
    """Say why the domain's target cannot be learnt, if it cannot."""
    targets = [target.name for target in domain.class_vars]
    if not targets:
        return "The data has no target. Choose a categorical column as the target."
    if len(targets) > 1:
        return f"The data has several targets ({listing(targets)}). Keep only one."
    if not domain.has_discrete_class:
        return (
            f"The target '{targets[0]}' is numeric. Choose a categorical target, or discretize it."
        )
    return None


def in_memory(data: Table | Instance) -> Table:
    """Return a plain table. As in Orange's widgets, an SQL table is downloaded only if small."""
    if isinstance(data, Instance):
        return Table.from_list(data.domain, [data])
    if isinstance(data, SqlTable):
        if data.approx_len() >= AUTO_DL_LIMIT:
            raise ValueError(
                f"The SQL table has {AUTO_DL_LIMIT:,} rows or more. Download or sample it first."
            )
        return Table(data)
    if not isinstance(data, Table):
        raise ValueError(f"Expected an Orange Table, not {type(data).__name__}.")
    return data


def labels_and_weights(data: Table) -> tuple[np.ndarray, np.ndarray | None]:
    """Return the table's classes and row weights, or raise a ValueError if it teaches nothing."""
    if problem := target_problem(data.domain):
        raise ValueError(problem)
    if not len(data):
        raise ValueError("The data has no rows. Give it at least one row with a known class.")
    labels = data.get_column(data.domain.class_var)
    labelled = ~np.isnan(labels)
    if not labelled.any():
        raise ValueError(
            f"No row has a known class. Fill in '{data.domain.class_var.name}', "
            "or choose another target."
        )
    target = data.domain.class_var
    if len(wrong := np.flatnonzero((labels < 0) | (labels >= len(target.values)))):
        raise ValueError(
            f"Row {wrong[0] + 1} has the class {labels[wrong[0]]:g}, which is not the index of a "
            f"value of '{target.name}'. Write NaN for an unknown class."
        )
    if not data.has_weights():
        return labels, None
    weights = np.asarray(data.W, dtype=float).ravel()
    if len(wrong := np.flatnonzero(~((weights >= 0) & (weights <= LARGEST)))):
        raise ValueError(
            f"Row weights must be finite (at most {LARGEST}) and not negative, "
            f"but row {wrong[0] + 1} has a weight of {weights[wrong[0]]}."
        )
    if not weights[labelled].any():
        raise ValueError("Every row with a known class has a weight of 0. Give some rows more.")
    return labels, weights


def teaching_rows(data: Table) -> Table:
    """Return the rows that have a known class and a positive weight."""
    labels, weights = labels_and_weights(data)
    usable = ~np.isnan(labels) & (True if weights is None else weights > 0)
    return data if usable.all() else data[np.flatnonzero(usable)]


@contextmanager
def naming_row_weights(data: Table) -> Iterator[None]:
    """Name the likely cause where Orange's own code fails on a table with row weights."""
    try:
        yield
    except ValueError as error:
        if not data.has_weights():
            raise
        raise ValueError(
            "A preprocessor or scorer failed. The data has row weights, which some cannot take, "
            f"such as Impute, Normalize and Logistic Regression. It said: {error}"
        ) from error


def cautions(sample: Sample, counts: Counts, domain: Domain) -> tuple[str, ...]:
    """Return the warnings that a fit on this sample deserves."""
    found = []
    if names := [domain[i].name for i in np.flatnonzero(_identifier_like(sample, counts))]:
        found.append(
            f"Nearly every row has its own value of {listing(names, most=20)}. "
            "An identifier says nothing about new rows: make it a meta attribute."
        )
    total = sample.class_counts.sum()
    if sample.n_rows > 1 and total < 2:
        found.append(
            f"The row weights sum to {total:.3g}. Weights act as counts, so smoothing outweighs "
            "the data: scale them to sum to the number of rows."
        )
    return tuple(found)


def _identifier_like(sample: Sample, counts: Counts) -> np.ndarray:
    """Find categories that hardly repeat, and numbers that count the rows."""
    numeric = sample.n_values == NUMERIC
    n_known = sample.n_rows * ratio(counts.known.sum(axis=1), sample.class_counts.sum())
    like = ~numeric & (counts.n_seen >= np.maximum(FEWEST_IDENTIFIERS, 0.9 * n_known))
    if sample.n_rows >= FEWEST_IDENTIFIERS and numeric.any():
        # The first rows rule out nearly every column, so that few are read whole.
        first = sample.rows(slice(FEWEST_IDENTIFIERS))
        head = first if isinstance(first, np.ndarray) else first.toarray()
        for i in np.flatnonzero(numeric & _numbers_rows(head.T, sample.n_rows)):
            like[i] = _numbers_rows(sample.columns(np.array([i])), sample.n_rows)[0]
    return like


def _numbers_rows(columns: np.ndarray, n_rows: int) -> np.ndarray:
    """Tell which columns hold distinct whole numbers with few gaps between them."""
    values = np.sort(columns, axis=1)
    whole = (values == np.floor(values)).all(axis=1)
    distinct = (values[:, :-1] < values[:, 1:]).all(axis=1)
    return whole & distinct & (values[:, -1] < values[:, 0] + 1.5 * n_rows)
