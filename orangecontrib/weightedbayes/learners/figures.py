"""The figures behind a model's weights, for checking them by hand."""

from collections.abc import Mapping

import numpy as np
from Orange.data import Domain, Table

from ..core.counts import Counts
from ..core.information import measure
from .results import Breakdown, Information, make_table


class Figures:
    """Counts, information measures and scores, under the names of a model's binned `domain`."""

    def __init__(
        self, domain: Domain, counts: Counts, scores: np.ndarray, weights: np.ndarray
    ) -> None:
        self._domain, self._counts, self._scores, self._weights = domain, counts, scores, weights
        self._measures = measure(counts)
        self._measures.class_probs[counts.per_value == 0] = np.nan

    def breakdown(self, column: int) -> Breakdown:
        """Return the figures of one of the domain's attributes, as copies."""
        variable, measures = self._domain.attributes[column], self._measures
        slots = np.r_[self._counts.coding.value_slots(column)].astype(np.intp)
        information = Information(
            self._counts.table[slots],
            measures.value_probs[slots],
            measures.class_probs[slots],
            measures.priors[column].copy(),
            measures.kl[slots],
            measures.ig[slots],
            float(measures.average[column]),
            float(measures.split[column]),
            float(measures.gain_ratio[column]),
        )
        weight = float(self._weights[column])
        return Breakdown(variable.name, variable.values, weight, self._scores[slots], information)

    def weights_table(self, weights: Mapping[str, float], sources: np.ndarray) -> Table:
        """Return a row per original attribute, with the figures of its heaviest column."""
        measures = self._measures
        per_column = {
            "Average KL": measures.average,
            "Split information": measures.split,
            "Gain ratio": measures.gain_ratio,
            "Values": self._counts.coding.sizes,
        }
        heaviest = {sources[i]: i for i in np.argsort(self._weights, kind="stable")}
        numbers = {"Weight": np.array(list(weights.values()))}
        for label, figures in per_column.items():
            numbers[label] = np.full(len(weights), np.nan)
            numbers[label][list(heaviest)] = figures[list(heaviest.values())]
        return make_table("Attribute weights", {"Feature": list(weights)}, numbers)

    def values_table(self) -> Table:
        """Return a row per value or bin of every column."""
        counts, measures, columns = self._counts, self._measures, self._domain.attributes

        def per_class(pattern: str, table: np.ndarray) -> dict[str, np.ndarray]:
            return dict(
                zip(map(pattern.format, self._domain.class_var.values), table.T, strict=True)
            )

        per_slot = {
            "Count": counts.per_value,
            "P(a)": measures.value_probs,
            **per_class("N({})", counts.table),
            **per_class("P({} | a)", measures.class_probs),
            "KL": measures.kl,
            "IG": measures.ig,
            **per_class("Score({})", self._scores),
        }
        texts = {
            "Feature": [column.name for column in columns for _ in column.values],
            "Value": [value for column in columns for value in column.values],
        }
        missing = counts.coding.missing
        numbers = {label: np.delete(figures, missing) for label, figures in per_slot.items()}
        return make_table("Attribute values", texts, numbers)
