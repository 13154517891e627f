"""What a model tells about itself, for checking it by hand: plain records and Orange tables."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from Orange.data import ContinuousVariable, Domain, StringVariable, Table

from ..features import MISSING_LABEL
from ..fit.chance import chance_weights
from ..fit.counts import Counts
from ..fit.information import gains_by_value, measure
from ..model.words import text_columns_of
from ..report.conditionals import conditionals, value_counts
from ..report.explanation import Explanation as Explanation  # pickles of 0.1.0 name it here
from ..report.frames import search_frame
from ..scorecard import Scorecard

#: The weight that a column would get with its cells shuffled; NaN where no formula gives it.
CHANCE = "Chance weight"
#: The columns of `weights_table` that hold the paper's equations (7) and (6).
PAPER_COLUMNS = {"gain ratio": "Gain ratio", "information gain": "Average KL"}


class Information(NamedTuple):
    """One attribute's figures, in bits, over the training rows in which it is known."""

    counts: np.ndarray  # (values, classes)
    value_probs: np.ndarray  # (values,): P(a)
    class_probs: np.ndarray  # (values, classes): P(c | a); NaN for a value with no rows
    prior: np.ndarray  # (classes,): P(c), unsmoothed
    kl: np.ndarray  # (values,)
    ig: np.ndarray  # (values,)
    average: float
    split: float
    gain_ratio: float


class Breakdown(NamedTuple):
    """Where one column's weight comes from, and the scores (values, classes) that it adds."""

    name: str
    values: tuple[str, ...]
    weight: float
    scores: np.ndarray
    information: Information


class Step(NamedTuple):
    """An attribute, and the accuracy once it is added."""

    attribute: str
    accuracy: float


class SearchTrace(NamedTuple):
    """The selective learner's search. `rejected` is the best addition that was turned down."""

    baseline: float
    steps: tuple[Step, ...]
    stop_reason: str
    rejected: Step | None

    @classmethod
    def of(cls, search: Mapping[str, Any]) -> "SearchTrace":
        """Read a scorecard's `about.search`."""
        steps = tuple(Step(*step) for step in search["steps"])
        rejected = search["rejected"] and Step(*search["rejected"])
        return cls(search["baseline"], steps, search["stop_reason"], rejected)

    def to_table(self) -> Table:
        """Return a row for each added attribute."""
        steps = self.to_frame()
        numbers = {"Step": steps.index, "Accuracy": steps["accuracy"], "Gain": steps["gain"]}
        table = make_table("Search trace", {"Feature": steps["attribute"]}, numbers)
        table.attributes = {"Baseline": self.baseline, "Stop reason": self.stop_reason}
        return table

    def to_frame(self) -> pd.DataFrame:
        """Return the steps as `Scorecard.search_frame` does."""
        return search_frame(self._asdict())


def frame_of(table: Table) -> pd.DataFrame:
    """Turn what `make_table` made into a DataFrame, with the texts as its index."""
    texts = pd.DataFrame(table.metas, columns=[meta.name for meta in table.domain.metas])
    numbers = pd.DataFrame(table.X, columns=[v.name for v in table.domain.attributes], copy=True)
    return texts.join(numbers).set_index(list(texts.columns))


def make_table(
    name: str, texts: Mapping[str, Sequence[str]], numbers: Mapping[str, np.ndarray]
) -> Table:
    """Make a table whose text columns are metas."""
    domain = Domain(
        [ContinuousVariable(label) for label in numbers],
        metas=[StringVariable(label) for label in texts],
    )
    X = np.column_stack(list(numbers.values())).astype(float)
    X[np.isinf(X)] = np.nan  # Orange's tables hold no infinities
    metas = np.column_stack([np.array(column, dtype=object) for column in texts.values()])
    table = Table.from_numpy(domain, X, metas=metas)
    table.name = name
    return table


class Figures:
    """A scorecard's counts, information measures and scores, attribute by attribute.

    Where missing values are evidence, an attribute that had some has them as its last value.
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
        self._gains = gains_by_value(self._counts, self._measures)
        self._measures.class_probs[self._counts.per_value == 0] = np.nan

    def _values(self, column: int) -> tuple[str, ...]:
        has_missing = self._shown[self._counts.coding.missing[column]]
        return self._card.features[column].labels + ((MISSING_LABEL,) if has_missing else ())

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
            self._gains[slots],
            float(measures.average[column]),
            float(measures.split[column]),
            float(measures.gain_ratio[column]),
        )
        name, weight = self._card.features[column].name, float(self._weights[column])
        return Breakdown(name, values, weight, self._scores[slots], information)

    def weights_table(self, weights: Mapping[str, float], sources: Sequence[str]) -> Table:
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
            found = {name: figures[i] for name, i in heaviest.items()}
            for text in text_columns_of(self._card).values():  # no one word's figures stand for it
                found[sources[text.places[0]]] = text.n_words if label == "Values" else np.nan
            numbers[label] = np.array([found.get(name, np.nan) for name in weights])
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
            "IG": self._gains,
            **per_class("Score({})", self._scores),
        }
        values = [self._values(i) for i in range(len(columns))]
        texts = {
            "Feature": [f.name for f, own in zip(columns, values, strict=True) for _ in own],
            "Value": [value for own in values for value in own],
        }
        numbers = {label: figures[self._shown] for label, figures in per_slot.items()}
        return make_table("Attribute values", texts, numbers)
