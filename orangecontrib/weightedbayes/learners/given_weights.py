"""Weights that come from outside: the user's own, by name, and those of Orange's scorers."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from Orange.data import Domain, Table, Variable
from Orange.preprocess.score import LearnerScorer, Scorer

from ..common import limits
from ..common.messages import listing
from .arguments import LARGEST
from .checks import in_memory, naming_row_weights
from .variables import Sources


def checked_weights(weights: Mapping[Any, Any]) -> dict[str, float]:
    """Copy weights keyed by name or by variable, refusing any that is negative or no number."""
    checked = {}
    for key, weight in weights.items():
        name = getattr(key, "name", key)
        if weight is None or isinstance(weight, Real) and math.isnan(weight):
            raise ValueError(f"The weight of '{name}' is missing.")
        if not (isinstance(weight, Real) and 0 <= float(weight) <= LARGEST):
            negative = isinstance(weight, Real) and weight < 0
            problem = "negative" if negative else f"no finite number up to {LARGEST}"
            raise ValueError(f"The weight of '{name}' is {problem} ({weight}).")
        checked[name] = float(weight)
    return checked


def weights_from_table(table: Table) -> dict[str, float]:
    """Read weights from a table with a row per attribute, as Attribute Weights and Rank send.

    Names come from the column "Feature", or else the first text or categorical column. Weights
    come from the column "Weight", or else the first numeric one. Letter case is ignored in both.
    """
    table = in_memory(table)
    columns = table.domain.metas + table.domain.variables
    names = _column("feature", [v for v in columns if not v.is_continuous], "attribute names")
    numbers = weight_column(table.domain)
    weights: dict[str, float] = {}
    for key, weight in zip(table.get_column(names), table.get_column(numbers), strict=True):
        name = key if names.is_string else "" if np.isnan(key) else names.values[int(key)]
        if not name and np.isnan(weight):
            continue  # an empty row
        if name in weights:
            raise ValueError(f"The table of weights names '{name}' twice.")
        weights[name] = weight
    return checked_weights(weights)


def weight_column(domain: Domain) -> Variable:
    """Return the column from which `weights_from_table` takes the weights."""
    numeric = [v for v in domain.variables + domain.metas if v.is_continuous]
    return _column("weight", numeric, "numbers")


def _column(usual_name: str, candidates: list, content: str) -> Any:
    if not candidates:
        raise ValueError(f"The table of weights has no column of {content}.")
    return next((v for v in candidates if v.name.lower() == usual_name), candidates[0])


def weights_by_name(weights: Mapping[str, float], domain: Domain, original: Domain) -> np.ndarray:
    """Give each attribute of `domain` the weight of the `original` attribute that it comes from."""
    sources = Sources(domain.attributes, original.attributes)
    names = [sources.attributes[i].name for i in sources.index]
    known = {attribute.name for attribute in sources.attributes}
    if unknown := [name for name in weights if name not in known]:
        raise ValueError(
            f"The weights name {listing(unknown)}, but the data has no such attribute."
        )
    if missing := [name for name in dict.fromkeys(names) if name not in weights]:
        raise ValueError(f"The weight of {listing(missing)} is missing. A weight of 0 ignores it.")
    return np.array([weights[name] for name in names], dtype=float)


def weights_by_scorer(scorer: Scorer, data: Table) -> np.ndarray:
    """Score the attributes as Rank does, taking negative and undefined scores as 0."""
    if data.is_sparse():
        # Some scorers refuse a sparse table, and others bin it differently.
        limits.DENSE_CELLS.check(*data.X.shape)
        data = data.to_dense()
    with naming_row_weights(data):
        # A learner that scores is called to fit, and may give a line of scores for each class.
        scores = scorer.score_data(data) if isinstance(scorer, LearnerScorer) else scorer(data)
    scores = np.fmax(np.atleast_2d(np.asarray(scores, dtype=float)), 0).max(axis=0)
    # A perfect attribute can score infinity, which would leave nothing to the others.
    return np.minimum(scores, scores[np.isfinite(scores)].max(initial=0) or 1)
