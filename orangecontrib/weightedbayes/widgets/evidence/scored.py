"""A table's rows, matched to the model and predicted once, and the Reasons output made of them."""

from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp
from Orange.data import (
    ContinuousVariable,
    DiscreteVariable,
    Domain,
    StringVariable,
    Table,
    Variable,
)
from Orange.data.util import get_unique_names

from ...common.blocks import Progress, cut_into_blocks, stage
from ...common.limits import Limit
from ...common.matrices import cells_per_row
from ...common.messages import collecting_cautions
from ...learners.calibration import Unwrapped
from ...learners.converting import series_of
from ...report.reasons import reasons
from ..shared.unused import why_unused
from .values import Values, column_named

PROBABILITIES = Limit(200_000_000, "rows x classes", "Explain fewer rows at a time.")
#: The cells that are copied out of the table at a time.
BLOCK_CELLS = 1 << 21
SORTED_BYTES = 64
PARTS = {"Reason": StringVariable, "Value": StringVariable, "Effect": ContinuousVariable}


class ScoredRows:
    """What the list, the chart and the outputs share.

    Attributes
    ----------
    X : matrix of shape (rows, features)
        The rows as the scorecard reads them.
    warnings : list of str
        What did not fit in matching them.
    predicted, probabilities : arrays of shapes (rows,) and (rows, classes)
        The answers of the whole model, after any calibration and threshold.
    true : Categorical
        The rows' classes by name, as the data may order them otherwise.
    names : array of str, or None
    """

    def __init__(self, unwrapped: Unwrapped, data: Table) -> None:
        self.unwrapped, self.data, self.model = unwrapped, data, unwrapped.model
        card, target = self.model.scorecard, self.model.domain.class_var
        PROBABILITIES.check(len(data), len(card.classes))
        with collecting_cautions() as cautions:
            self.X = self.model.match(data)
            probabilities = card.scoring.probabilities(self.X)
        self.warnings = list(dict.fromkeys(cautions))
        self.predicted, self.probabilities = unwrapped.decide(probabilities)
        self.true, self.names = _true_classes(target, data), _names(data, len(card.classes))
        self.values, self.unused = Values(self.model, data), why_unused(self.model)

    @cached_property
    def name_ranks(self) -> np.ndarray:
        """Orders the names as numbers if all are, and else by the alphabet, whatever their case."""
        names = np.asarray(self.names)
        try:
            return names.astype(float)
        except ValueError:
            # NumPy sorts bytes much faster than objects, and a name's start settles its place.
            starts = [name[:SORTED_BYTES].casefold().encode(errors="replace") for name in names]
            return np.unique(np.array(starts, f"S{SORTED_BYTES}"), return_inverse=True)[1]

    def true_class(self, row: int) -> str:
        """Return a row's class, or "" if it is unknown."""
        code = self.true.codes[row]
        return "" if code < 0 else self.true.categories[code]

    def title(self, row: int) -> str:
        """Give a row's number and the start of its name, which may be a whole document."""
        name = "" if self.names is None else self.names[row]
        name = name if len(name) <= 60 else name[:59] + "…"
        return f"Row {row + 1}" + (f" ({name})" if name else "")


def _true_classes(target: DiscreteVariable, data: Table) -> pd.Categorical:
    own = column_named(data, target.name)
    if own is not None and own.is_string:
        return pd.Categorical([text or None for text in _texts(data, own)])
    if own is not None and own.is_discrete:
        return series_of(data, own).array
    if target.compute_value is not None:
        return series_of(data, target).array
    if own is not None:  # classes such as 0 and 1, read as numbers
        numbers = pd.Categorical(data.get_column(own))
        return numbers.rename_categories([f"{number:.17g}" for number in numbers.categories])
    return pd.Categorical.from_codes(np.full(len(data), -1), [])


def _texts(data: Table, variable: Variable) -> np.ndarray:
    cells = data.get_column(variable)
    if variable.is_string:
        return np.array([cell if isinstance(cell, str) else "" for cell in cells], dtype=object)
    if variable.is_discrete:
        return np.array([*variable.values, ""], dtype=object)[series_of(data, variable).cat.codes]
    return np.array([f"{number:.0f}" for number in cells.tolist()], dtype=object)


def _names(data: Table, n_classes: int) -> np.ndarray | None:
    """Take a corpus's titles, or else the first text, or else a meta that numbers the rows."""
    metas = data.domain.metas
    texts = sorted((m for m in metas if m.is_string), key=lambda m: not m.attributes.get("title"))
    if texts:
        return _texts(data, texts[0])
    for meta in metas:
        # Orange's own widgets add predicted classes and probabilities, which name no row.
        if meta.is_time or (meta.is_discrete and len(meta.values) <= n_classes):
            continue
        column = data.get_column(meta)
        if (column % 1 == 0).all() and pd.Index(column).is_unique:
            return _texts(data, meta)
    return None


def reasons_table(
    scored: ScoredRows, target: str, n: int, by_attribute: bool, progress: Progress
) -> Table:
    """Find `n` reasons for the class `target` or, if that is "", for each row's predicted class."""
    card, data = scored.model.scorecard, scored.data
    n = min(n, len(card.features if by_attribute else card.terms))
    n_rows, n_metas = len(data), len(data.domain.metas)
    targets = np.full(n_rows, card.classes.index(target)) if target else scored.predicted
    metas = np.empty((n_rows, n_metas + 2 + len(PARTS) * n), dtype=object)
    metas[:, :n_metas] = data.metas.toarray() if sp.issparse(data.metas) else data.metas
    done = 0
    for index in np.unique(targets):
        of_class = np.flatnonzero(targets == index)
        for block in cut_into_blocks(len(of_class), cells_per_row(scored.X), BLOCK_CELLS):
            rows = of_class[block]
            part = stage(progress, done / n_rows, (done + len(rows)) / n_rows)
            found = reasons(
                card, scored.X[rows], index, n, part, by_attribute, scored.values.binned
            )
            # The scorecard's own answers are those before any calibration and threshold.
            found["prediction"] = scored.predicted[rows].astype(float)
            found["probability"] = scored.probabilities[rows, index]
            metas[rows, n_metas:] = found.to_numpy(dtype=object)
            done += len(rows)

    kinds = {f"P({target})" if target else "Probability": ContinuousVariable}
    kinds |= {f"{part} {k + 1}": kind for k in range(n) for part, kind in PARTS.items()}
    first, *names = get_unique_names(data.domain, ["Prediction", *kinds], equal_numbers=False)
    added = [kind(name) for name, kind in zip(names, kinds.values(), strict=True)]
    predicted = scored.model.domain.class_var.copy(compute_value=None, name=first)
    domain = data.domain
    table = data[:]
    with table.unlocked_reference():  # the attributes are shared, however many they are
        table.domain = Domain(
            domain.attributes, domain.class_vars, [*domain.metas, predicted, *added]
        )
        table.metas = metas
    return table
