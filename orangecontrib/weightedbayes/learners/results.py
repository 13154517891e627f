"""What a model tells about itself, as plain records and as Orange tables."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from Orange.data import ContinuousVariable, Domain, StringVariable, Table

from ..report.explanation import Explanation as Explanation  # pickles of 0.1.0 name it here
from ..report.frames import search_frame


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
        accuracies = np.array([step.accuracy for step in self.steps])
        table = make_table(
            "Search trace",
            {"Feature": [step.attribute for step in self.steps]},
            {
                "Step": np.arange(1, len(accuracies) + 1),
                "Accuracy": accuracies,
                "Gain": np.diff(accuracies, prepend=self.baseline),
            },
        )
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
    metas = np.column_stack([np.array(column, dtype=object) for column in texts.values()])
    table = Table.from_numpy(domain, X, metas=metas)
    table.name = name
    return table
