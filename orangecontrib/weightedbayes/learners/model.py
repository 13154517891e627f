"""The one model of all three learners."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from Orange.base import Model
from Orange.classification.naive_bayes import NaiveBayesModel
from Orange.data import Domain, Instance, Table, Variable
from Orange.util import dummy_callback
from scipy.special import logsumexp

from ..common import limits
from ..common.coding import Coding
from ..common.matrices import Matrix, as_matrix
from ..core.counts import Counts
from ..core.scores import Scores
from .alignment import aligned, convertible, same_columns
from .checks import in_memory
from .figures import Figures
from .results import Breakdown, Explanation, SearchTrace
from .variables import Sources, binned


class Fit(NamedTuple):
    """What a learner found, for the preprocessed columns and the classes that occur."""

    counts: Counts
    scores: Scores
    weights: np.ndarray
    weight_meaning: str
    search_trace: SearchTrace | None = None
    scheme: str | None = None
    scaling: str = "none"


class WeightedNaiveBayesModel(NaiveBayesModel):
    """A prior and one table of scores per attribute; the softmax of their sum is the prediction.

    Attributes
    ----------
    attribute_weights : dict
        From each original attribute's name to its weight, in column order. An attribute that a
        preprocessor split has the largest weight of its parts, and one that it removed has 0.
    weight_meaning : str
        How the weights arise, in a sentence.
    scheme : str or None
        The weighted learner's scheme, such as "kl"; None for any other source of weights.
    scaling : {"max", "mean", "none"}
        How the weights were scaled.
    search_trace : SearchTrace or None
        The selective learner's steps, and why it stopped.
    warnings : tuple of str
        What looked wrong in the training data.
    class_prob : array of shape (classes,)
        The smoothed prior; 0 for a class with no rows.
    domain : Domain
        The binned attributes and the class.
    """

    def __init__(self, fit: Fit, classes: np.ndarray, prepared: Domain, original: Domain) -> None:
        cuts = fit.scores.coding.cuts
        columns = [
            binned(v, cuts[i]) if i in cuts else v for i, v in enumerate(prepared.attributes)
        ]
        # NaiveBayesModel's constructor would store what is derived here.
        Model.__init__(self, Domain(columns, prepared.class_var), original)
        self._fit, self._classes, self._prepared = fit, classes, prepared
        self.used_vals = [classes]
        self.original_data: Table | None = None
        self.learner: Any = None
        self.warnings: tuple[str, ...] = ()
        self.weight_meaning, self.search_trace = fit.weight_meaning, fit.search_trace
        self.scheme, self.scaling = fit.scheme, fit.scaling
        self.class_prob = self._for_all_classes(np.exp(fit.scores.log_prior))
        weights = np.zeros(len(self.attributes))
        np.maximum.at(weights, self._sources.index, fit.weights)
        names = (attribute.name for attribute in self.attributes)
        self.attribute_weights = dict(zip(names, weights.tolist(), strict=True))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self.attributes)} attributes>"

    def __getstate__(self) -> dict[str, Any]:
        # Orange leaves the training rows out, and without them the learner is of no use.
        state = {**super().__getstate__(), "learner": None}
        return {key: value for key, value in state.items() if key not in ("_sources", "_figures")}

    @property
    def attributes(self) -> tuple[Variable, ...]:
        """The original variables, in the order of `attribute_weights`."""
        return self._sources.attributes

    @property
    def log_cont_prob(self) -> list[np.ndarray]:
        """The tables (classes, values) as Nomogram reads them: `prior * exp(table)` is P(c | a)."""
        scores = self._fit.scores
        shifted = scores.table - logsumexp(scores.table + scores.log_prior, axis=1, keepdims=True)
        table = self._for_all_classes(shifted)
        return [table[scores.coding.value_slots(i)].T for i in range(len(self.domain.attributes))]

    def __call__(self, data: Any, ret: int = Model.Value) -> Any:
        """Predict classes, probabilities or both, as any Orange model does."""
        if not isinstance(data, Table | Instance) or ret not in range(3):
            return super().__call__(data, ret)
        # Orange's way would bin through a whole new table, and overlook the categories' order.
        table = in_memory(data)
        backmappers, n_values = self.get_backmappers(table)
        values, probs = self.predict_storage(table)
        probs = self.backmap_probs(probs, n_values, backmappers)
        values = self.backmap_value(values, probs, n_values, backmappers)
        if isinstance(data, Instance):
            values, probs = values[0], probs[0]
        return (values, probs, (values, probs))[ret]

    def data_to_model_domain(
        self, data: Table, progress_callback: Callable[..., object] = dummy_callback
    ) -> Table:
        """Return the data binned, in `domain`."""
        return convertible(data, self.domain).transform(self.domain)

    def predict_storage(self, data: Table | Instance) -> tuple[np.ndarray, np.ndarray]:
        """Return the classes and the probabilities of a table's rows."""
        return self._predict(*self._scores_and_rows(in_memory(data)))

    def predict(self, X: Matrix) -> tuple[np.ndarray, np.ndarray]:
        """Return the classes and probabilities for an array in `domain`, as in Orange: binned."""
        X, scores = as_matrix(X), self._scores_of_bins()
        sizes = scores.coding.sizes
        if X.ndim != 2 or X.shape[1] != len(sizes):
            raise ValueError(f"Expected an array of {len(sizes)} columns, not of shape {X.shape}.")
        codes, ends = (X, sizes) if isinstance(X, np.ndarray) else (X.data, sizes[X.indices])
        if ((codes < 0) | (codes >= ends) | (codes > np.floor(codes))).any():
            raise ValueError("An array must hold indices of bins. Pass a Table to have it binned.")
        return self._predict(scores, X)

    def explain(self, data: Table | Instance) -> Explanation:
        """Take predictions apart into the prior and what each attribute adds to each class."""
        scores, X = self._scores_and_rows(in_memory(data))
        shape = X.shape[0], len(self.attributes), len(self.class_prob)
        limits.EXPLAINED_CELLS.check(X.shape[0], max(shape[1], X.shape[1]), shape[2])
        contributions = np.zeros(shape)
        parts = self._for_all_classes(scores.contributions(X))
        np.add.at(contributions.swapaxes(0, 1), self._sources.index, parts.swapaxes(0, 1))
        prior = self._for_all_classes(scores.log_prior, -np.inf)
        classes = list(self.domain.class_var.values)
        return Explanation(prior, contributions, list(self.attribute_weights), classes)

    def breakdown(self, name: str | Variable) -> list[Breakdown]:
        """Return an attribute's figures: one record, unless a preprocessor split or removed it."""
        name = name if isinstance(name, str) else name.name
        if name not in self.attribute_weights:
            raise ValueError(f"The model has no attribute '{name}'.")
        columns = np.flatnonzero(self._sources.index == list(self.attribute_weights).index(name))
        return [self._figures.breakdown(column) for column in columns]

    def weights_table(self) -> Table:
        """Return a row per attribute: its weight, average KL, split information and gain ratio."""
        return self._figures.weights_table(self.attribute_weights, self._sources.index)

    def values_table(self) -> Table:
        """Return a row per value or bin: counts, P(a), P(c | a), KL, IG and the scores."""
        return self._figures.values_table()

    @cached_property
    def _sources(self) -> Sources:
        return Sources(self._prepared.attributes, self.original_domain.attributes)

    @cached_property
    def _figures(self) -> Figures:
        fit = self._fit
        counts = Counts(
            fit.counts.coding,
            self._for_all_classes(fit.counts.table),
            self._for_all_classes(fit.counts.classes),
        )
        return Figures(self.domain, counts, self._for_all_classes(fit.scores.table), fit.weights)

    def _scores_and_rows(self, data: Table) -> tuple[Scores, Matrix]:
        if (
            same_columns(self.domain.attributes, data.domain.attributes)
            and self._fit.scores.coding.cuts
        ):
            return self._scores_of_bins(), as_matrix(data.X)
        return self._fit.scores, as_matrix(aligned(data, self.original_domain, self._prepared).X)

    def _scores_of_bins(self) -> Scores:
        """Return the scores for rows that are binned already."""
        return replace(self._fit.scores, coding=Coding(self._fit.scores.coding.sizes, {}))

    def _predict(self, scores: Scores, X: Matrix) -> tuple[np.ndarray, np.ndarray]:
        probs = self._for_all_classes(scores.probabilities(X))
        return probs.argmax(axis=1), probs

    def _for_all_classes(self, array: np.ndarray, fill: float = 0.0) -> np.ndarray:
        """Widen the last axis from the classes that have rows to all declared ones."""
        n_declared = len(self.domain.class_var.values)
        if len(self._classes) == n_declared:
            return array
        wide = np.full((*array.shape[:-1], n_declared), fill)
        wide[..., self._classes] = array
        return wide
