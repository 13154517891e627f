"""Naive Bayes with one weight per attribute: a scheme's, the user's own, or a scorer's."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from Orange.data import Domain, Table, Variable
from Orange.preprocess.score import LearnerScorer, Scorer

from ..common import limits
from ..common.matrices import as_matrix
from ..estimators import WeightedNB
from ..fit.algorithms import Algorithm, Scored, Weighted
from ..fit.algorithms.arguments import attribute_weights
from .base import BayesLearner
from .sources import Sources
from .sql import in_memory
from .training_rows import dataset_of, naming_row_weights, teaching_rows
from .variables import table_with, variable_of


class WeightedNaiveBayesLearner(BayesLearner):
    """Naive Bayes in which each attribute counts by its weight; by default Lee's KL weight.

    A weight is the exponent of P(a | c). `weighting="uniform"` gives plain naive Bayes.

    Examples
    --------
    >>> from Orange.data import Table
    >>> model = WeightedNaiveBayesLearner()(Table("titanic"))
    >>> {name: round(weight, 2) for name, weight in model.attribute_weights.items()}
    {'status': 0.65, 'age': 0.6, 'sex': 0.91}
    """

    name = "weighted naive bayes"
    _estimator = WeightedNB
    weighting: str | Mapping[str, float] | Scorer

    def _set_arguments(self, arguments: dict[str, Any]) -> None:
        if isinstance(arguments["weighting"], Mapping):
            arguments["weighting"] = attribute_weights(arguments["weighting"])
        super()._set_arguments(arguments)

    def _algorithm(
        self, prepared: Table | None = None, original: Domain | None = None
    ) -> Algorithm:
        given = self.weighting
        if isinstance(given, Scorer):
            scored = Scored(
                type(given).__name__, lambda: weights_by_scorer(given, self._as_fitted(prepared))
            )
            return Weighted.of(self, weighting=scored)
        if isinstance(given, Mapping) and prepared is not None:
            return Weighted.of(self, weighting=without_removed(given, prepared.domain, original))
        return Weighted.of(self)

    def _as_fitted(self, prepared: Table) -> Table:
        """Return the rows with the columns and categories that the fit keeps, for a scorer."""
        rows = teaching_rows(prepared)
        whole = dataset_of(rows, rows)
        data, _ = Weighted.of(self, weighting="kl").screened(whole)
        if data.features == whole.features:
            return rows
        domain = Domain(list(map(variable_of, data.features)), rows.domain.class_var)
        kept = table_with(Domain(domain.attributes), as_matrix(data.X))
        return Table.from_numpy(domain, kept.X, rows.Y, W=rows.W)


def weights_from_table(table: Table) -> dict[str, float]:
    """Read weights from a table with a row per attribute, as Attribute Weights and Rank send.

    Names come from the column "Feature", or else the first text or categorical column. Weights
    come from the column "Weight", or else the first numeric one. Letter case is ignored in both.

    Parameters
    ----------
    table : Table

    Returns
    -------
    dict
        The weights by name, as `weighting` takes them.

    Examples
    --------
    >>> from Orange.data import Table
    >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
    >>> model = WeightedNaiveBayesLearner()(Table("titanic"))
    >>> weights_from_table(model.weights_table()) == model.attribute_weights
    True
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
    return attribute_weights(weights)


def weight_column(domain: Domain) -> Variable:
    """Return the column from which `weights_from_table` takes the weights."""
    numeric = [v for v in domain.variables + domain.metas if v.is_continuous]
    return _column("weight", numeric, "numbers")


def _column(usual_name: str, candidates: list, content: str) -> Any:
    if not candidates:
        raise ValueError(f"The table of weights has no column of {content}.")
    return next((v for v in candidates if v.name.lower() == usual_name), candidates[0])


def without_removed(weights: Mapping[Any, float], domain: Domain, original: Domain) -> dict:
    """Leave out the weights of the `original` attributes that preprocessors removed."""
    sources = Sources(domain.attributes, original.attributes)
    removed = {v.name for v in sources.attributes}.difference(sources.names)
    return {name: w for name, w in attribute_weights(weights).items() if name not in removed}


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
