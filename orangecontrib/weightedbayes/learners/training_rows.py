"""An Orange table as training data for an algorithm."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from Orange.data import Domain, Table

from ..common.matrices import as_matrix
from ..common.messages import listing
from ..features import Text
from ..fit.dataset import Dataset, check_rows, with_columns
from ..fit.sample import usable_rows
from .converting import series_of
from .sources import Sources
from .variables import feature_of, is_bag_word, is_transformed, matrix_of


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


def labels_and_weights(data: Table) -> tuple[np.ndarray, np.ndarray | None]:
    """Return the table's classes and row weights, or raise a ValueError if it has no target."""
    if problem := target_problem(data.domain):
        raise ValueError(problem)
    weights = np.asarray(data.W, dtype=float).ravel() if data.has_weights() else None
    return data.get_column(data.domain.class_var), weights


def described(prepared: Domain, original: Domain) -> Dataset:
    """Describe, without rows, what any preprocessors made from the `original` domain."""
    columns, target = prepared.attributes, prepared.class_var
    features = tuple(map(feature_of, columns))
    if prepared is not original:
        names = Sources(columns, original.attributes).names
        features = tuple(
            feature if name == feature.name else feature.replace(source=name)
            for feature, name in zip(features, names, strict=True)
        )
    X, classes = np.empty((0, len(columns))), tuple(target.values)
    preprocessed = any(is_transformed(v) and not is_bag_word(v) for v in columns)
    return Dataset(X, np.empty(0), None, features, classes, target.name, "", preprocessed)


def dataset_of(prepared: Table, original: Table) -> Dataset:
    """Return the rows that any preprocessors made from the `original` ones."""
    labels, weights = labels_and_weights(prepared)
    name = "" if original.name == "untitled" else str(original.name)
    data = described(prepared.domain, original.domain)
    return data._replace(
        X=matrix_of(prepared), labels=labels, weights=weights, name=name, declared_classes=True
    )


def with_texts(data: Dataset, rows: Table, names: Sequence[str]) -> Dataset:
    """Add some of a table's columns as free text, in place of any features of those names."""
    if not names:
        return data
    kept = [i for i, feature in enumerate(data.features) if feature.name not in names]
    missing = dict.fromkeys(range(len(kept), len(kept) + len(names)), np.full(len(rows), np.nan))
    features = (*(data.features[i] for i in kept), *(Text(name) for name in names))
    texts = {name: series_of(rows, name) for name in names}
    return data._replace(
        X=with_columns(as_matrix(data.X)[:, kept], missing), features=features, texts=texts
    )


def without_identifiers(data: Table, algorithm: Any) -> tuple[Table, tuple[str, ...]]:
    """Return a table without what an algorithm takes for identifiers, and their names."""
    domain, names = data.domain, algorithm.screened(dataset_of(data, data))[0].identifiers
    kept = [variable for variable in domain.attributes if variable.name not in names]
    return data.transform(Domain(kept, domain.class_vars, domain.metas)) if names else data, names


def teaching_rows(data: Table) -> Table:
    """Return the rows that have a known class and a positive weight."""
    labels, weights = labels_and_weights(data)
    check_rows(labels, weights, len(data.domain.class_var.values), data.domain.class_var.name)
    usable = usable_rows(labels, weights)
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
            "A preprocessor or scorer failed. The data has row weights, which some do not "
            f"support, such as Impute, Normalize and Logistic Regression. The error was: {error}"
        ) from error
