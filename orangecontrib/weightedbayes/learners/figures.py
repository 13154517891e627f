"""The figures behind a model's weights, for checking them by hand."""

from collections.abc import Mapping

import numpy as np
from Orange.data import Table

from ..features import BLANK
from ..fit.chance import chance_weights
from ..fit.counts import Counts
from ..fit.information import measure
from ..model.words import text_columns_of
from ..report.conditionals import conditionals, value_counts
from ..scorecard import Scorecard
from .results import Breakdown, Information, make_table

#: The weight that a column would get with its cells shuffled; NaN where no formula gives it.
CHANCE = "Chance weight"
#: The columns of `weights_table` that hold the paper's equations (7) and (6).
PAPER_COLUMNS = {"gain ratio": "Gain ratio", "information gain": "Average KL"}


class Figures:
    """A scorecard's counts, information measures and scores, attribute by attribute.

    Where blanks are evidence, an attribute that had some has them as its last value.
    """

    def __init__(self, card: Scorecard) -> None:
        coding, singles = card.scoring.coding, card.terms[: len(card.features)]
        table = value_counts(card)
        self._card, self._scores = card, card.scoring.table[: coding.n_slots]
        self._weights = np.array([term.weight for term in singles])
        self._counts = Counts(coding, table, np.zeros(len(card.classes)))
        self._shown = np.ones(coding.n_slots, dtype=bool)
        self._shown[coding.missing] = table[coding.missing].any(axis=1)
        self._measures = measure(self._counts)
        self._measures.class_probs[self._counts.per_value == 0] = np.nan

    def _values(self, column: int) -> tuple[str, ...]:
        has_blanks = self._shown[self._counts.coding.missing[column]]
        return self._card.features[column].labels + ((BLANK,) if has_blanks else ())

    def breakdown(self, column: int) -> Breakdown:
        """Return the figures of one feature, as copies."""
        values, measures = self._values(column), self._measures
        slots = self._counts.coding.starts[column] + np.arange(len(values))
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
        name, weight = self._card.features[column].name, float(self._weights[column])
        return Breakdown(name, values, weight, self._scores[slots], information)

    def weights_table(self, weights: Mapping[str, float], sources: np.ndarray) -> Table:
        """Return a row per weight; an attribute's has the figures of its heaviest column."""
        measures, about = self._measures, self._card.about
        per_column = {
            "Average KL": measures.average,
            "Split information": measures.split,
            "Gain ratio": measures.gain_ratio,
            "Values": self._counts.coding.sizes,
            CHANCE: chance_weights(self._counts, about.scheme, self._weights, about.power or 1),
        }
        heaviest = {sources[i]: i for i in np.argsort(self._weights, kind="stable")}
        numbers = {"Weight": np.array(list(weights.values()))}
        for label, figures in per_column.items():
            numbers[label] = np.full(len(weights), np.nan)
            numbers[label][list(heaviest)] = figures[list(heaviest.values())]
        for text in text_columns_of(self._card).values():  # no one word's figures stand for it
            row = sources[text.places[0]]
            for label in per_column:
                numbers[label][row] = text.n_words if label == "Values" else np.nan
        return make_table("Attribute weights", {"Feature": list(weights)}, numbers)

    def values_table(self) -> Table:
        """Return a row per value or bin of every column."""
        counts, measures, columns = self._counts, self._measures, self._card.features

        def per_class(pattern: str, table: np.ndarray) -> dict[str, np.ndarray]:
            return dict(zip(map(pattern.format, self._card.classes), table.T, strict=True))

        # For a class that is called "a", P(a | a) would name two columns.
        given = "P(a | class {})" if "a" in self._card.classes else "P(a | {})"
        per_slot = {
            "Count": counts.per_value,
            "P(a)": measures.value_probs,
            **per_class("N({})", counts.table),
            **per_class(given, conditionals(self._card)),
            **per_class("P({} | a)", measures.class_probs),
            "KL": measures.kl,
            "IG": measures.ig,
            **per_class("Score({})", self._scores),
        }
        values = [self._values(i) for i in range(len(columns))]
        texts = {
            "Feature": [f.name for f, own in zip(columns, values, strict=True) for _ in own],
            "Value": [value for own in values for value in own],
        }
        numbers = {label: figures[self._shown] for label, figures in per_slot.items()}
        return make_table("Attribute values", texts, numbers)
