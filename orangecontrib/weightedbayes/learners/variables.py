"""Orange variables for features, and tables of their values."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable, Variable
from Orange.preprocess.discretize import Discretizer
from Orange.preprocess.transformation import Identity

from ..common.matrices import Matrix, as_matrix
from ..features import Categorical, Datetime, Feature, Numeric
from ..fit.dataset import column_of, with_columns
from ..model.card import Card
from .converting import (
    Converted,
    WordColumn,
    WordCount,
    feature_with_levels,
    hide_levels,
    is_dated,
    level_indices,
    show_levels,
)


class Bins(Discretizer):
    """Orange's discretizer, but right for the zeros and missing values of a sparse column."""

    InheritEq = True

    def transform(self, c: np.ndarray) -> np.ndarray:
        """Return the bin of each value."""
        return super().transform(sp.coo_array(c).toarray().ravel() if sp.issparse(c) else c)


class BinsAndCodes(Bins):
    """Bins, and after them a value for each special code and each of the variable's levels."""

    def __init__(self, variable: Variable, points: list[float], codes: tuple[float, ...]) -> None:
        super().__init__(variable, points)
        self.codes = codes

    def transform(self, c: np.ndarray) -> np.ndarray:
        """Return the bin, the code or the level of each value."""
        values = sp.coo_array(c).toarray().ravel() if sp.issparse(c) else c
        found, n_bins = super().transform(values), len(self.points) + 1
        for k, code in enumerate(self.codes, n_bins):
            found = np.where(values == code, k, found)
        if feature := feature_with_levels(self.variable):
            levels = level_indices(values, feature)
            found = np.where(levels < 0, found, n_bins + len(self.codes) + levels)
        return found

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) and self.codes == getattr(other, "codes", ())

    def __hash__(self) -> int:
        return hash((super().__hash__(), self.codes))


def feature_of(variable: Variable) -> Feature:
    """Describe a variable, as yet without cuts. A text column counts as one of no categories."""
    if isinstance(variable.compute_value, Converted):
        return variable.compute_value.feature
    if not variable.is_continuous:
        return Categorical(variable.name, tuple(getattr(variable, "values", ())))
    if not is_dated(variable):
        return Numeric(variable.name)
    form = "date and time" if variable.have_date else "time of day"
    return Datetime(variable.name, form=form if variable.have_time else "date")


def variable_of(feature: Feature, compute_value: Any = None) -> Variable:
    """Return a variable for the raw values of a feature."""
    if feature.categories is not None:
        return DiscreteVariable(feature.name, feature.categories, compute_value=compute_value)
    if compute_value is None and feature.levels:  # only its own conversion can read those
        compute_value = Converted(feature.unbinned().replace(source=None))
    if isinstance(feature, Datetime):
        parts = {"have_date": feature.form != "time of day", "have_time": feature.form != "date"}
        return TimeVariable(feature.name, compute_value=compute_value, **parts)
    return ContinuousVariable(feature.name, compute_value=compute_value)


def word_variable(word: Feature) -> Variable:
    """Return a variable that counts a word in its text column."""
    return variable_of(word, WordCount(word.replace(cuts=None)))


def holds(variable: Variable, feature: Feature) -> bool:
    """Tell whether a variable's values are the feature's, with no conversion."""
    if feature.categories is None:
        levels = getattr(feature_with_levels(variable), "levels", ())
        return bool(variable.is_continuous) and levels == feature.levels
    return bool(variable.is_discrete and tuple(variable.values) == feature.categories)


def converted(variable: Variable, feature: Feature) -> Variable:
    """Return a variable that reads another as this feature."""
    source = variable.compute_value.variable if is_converted(variable) else variable
    derived = source is not None and source.compute_value is not None
    plain = feature.unbinned().replace(source=None)
    return variable_of(plain, Converted(plain, source if derived else None))


def is_converted(variable: Variable) -> bool:
    """Tell whether `converted` made a variable."""
    return isinstance(variable.compute_value, Converted)


def binned(variable: ContinuousVariable, feature: Feature) -> DiscreteVariable:
    """Return the variable cut into bins. Orange's own way rounds the cuts to fit their labels."""
    bins = Bins(variable, list(feature.cuts or ()))
    if feature.codes:
        bins = BinsAndCodes(variable, bins.points, feature.special)
    return DiscreteVariable(variable.name, feature.labels, compute_value=bins)


def matrix_of(data: Table) -> Matrix:
    """Return a table's attributes as the values of their features."""
    return _with_levels(show_levels, data.domain.attributes, as_matrix(data.X))


def table_with(domain: Domain, X: Matrix, **others: Any) -> Table:
    """Return the values of features as a table. `others` are its other members, such as Y."""
    X = _with_levels(hide_levels, domain.attributes, X)
    table = Table.from_numpy(Domain([]), np.empty((X.shape[0], 0)))
    with table.unlocked_reference():  # `from_numpy` would turn infinities into missing values
        table.domain, table.X = domain, X if isinstance(X, np.ndarray) else sp.csr_matrix(X)
        for name, array in others.items():
            setattr(table, name, array)
    return table


def _with_levels(change: Callable, attributes: Sequence[Variable], X: Matrix) -> Matrix:
    features = enumerate(map(feature_with_levels, attributes))
    return with_columns(X, {i: change(column_of(X, i), f) for i, f in features if f})


def without_names(card: Card, domain: Domain, prepared: Domain) -> Domain:
    """Return the original `domain` without the names that a saved model must not hold.

    Those are the values of columns that are left out, pooled or text.
    """
    texts = card.about.text_weights or {}
    unused = [domain[name] for name in (*card.about.left_out, *texts) if name in domain]
    hidden = {v.name: type(v)(v.name) for v in unused if v.is_discrete or is_converted(v)}
    for feature in () if card.preprocessed else card.features:
        had_levels = feature.name in domain and feature_with_levels(domain[feature.name])
        if feature.other or had_levels:
            hidden[feature.name] = prepared[feature.name]
    if not hidden:
        return domain
    return Domain(
        [hidden.get(v.name, v) for v in domain.attributes],
        domain.class_vars,
        [hidden.get(v.name, v) for v in domain.metas if v.is_string or v.name in texts],
    )


def counted_text(variable: Variable) -> str | None:
    """Name the text column whose word a variable counts, if it does."""
    step = variable.compute_value
    return step.feature.source if isinstance(step, WordColumn) else None


def is_bag_word(variable: Variable) -> bool:
    """Tell whether Orange3-Text's Bag of Words made the variable, and nothing changed it since."""
    made_here = type(variable.compute_value).__name__ in ("VectorizationComputeValue", "NoneType")
    return made_here and bool(variable.attributes.get("bow-feature"))


def is_transformed(variable: Variable) -> bool:
    """Tell whether a variable's values were computed, and not just renamed or given a type."""
    while (step := getattr(variable, "compute_value", None)) is not None:
        if not isinstance(step, Identity | Converted) and not type(step).__module__.endswith(
            "oweditdomain"
        ):
            return True
        variable = getattr(step, "variable", None)
    return False
