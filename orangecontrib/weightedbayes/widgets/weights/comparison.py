"""The weights of one or more models side by side, and the tables made from them."""

from collections.abc import Sequence

import numpy as np
from Orange.data import Table, Variable
from Orange.data.util import get_unique_names_duplicates

from ...learners.calibration import Unwrapped
from ...learners.results import make_table
from ...model.words import text_columns_of
from ...report.effects import has_words
from .words import has_counts, word_effects


class Comparison:
    """Matches the models' attributes and pairs by name, and ranks them by the `lead` model.

    Attributes
    ----------
    labels : list of str
        The models' names, made distinct.
    variables : dict
        From names to original variables: one for an attribute, two for a pair.
    word_class : str
        The class whose strongest words are wanted, or "".
    target : str
        That class if the bars are words, which its effects then rank; "" if the weights do.
    sizes : list of dict
        For each model, the length of each bar by name: a weight, or a word's effect on `target`.
    ranked : list of str
        The names, from the longest bar down. Those that the lead model lacks come last.
    """

    def __init__(self, unwrapped: Sequence[Unwrapped], lead: int, target: str = "") -> None:
        self.unwrapped, self.models = list(unwrapped), [each.model for each in unwrapped]
        self.lead_index, self.lead = lead, self.models[lead]
        self.labels = list(get_unique_names_duplicates([each.name for each in unwrapped]))
        self._lead_first = sorted(range(len(unwrapped)), key=lambda i: i != lead)
        self.variables: dict[str, tuple[Variable, ...]] = {}
        for model in (self.models[i] for i in self._lead_first):
            card, own = model.scorecard, {v.name: (v,) for v in model.attributes}
            for pair in card.pairs:
                sources = (card.feature(name).source or name for name in pair.features)
                own[pair.name] = tuple(v for name in sources for v in own.get(name, ()))
            self.variables |= {name: own[name] for name in own if name not in self.variables}
        self.word_class = target if target in self.word_classes else ""
        self.target = self.word_class if has_counts(self.lead.scorecard) else ""
        self.sizes = [
            word_effects(model.scorecard, self.target) if self.target else model.part_weights
            for model in self.models
        ]
        # The selective learner's weights are all 1, but its search has an order.
        steps = self.lead.search_trace.steps if self.lead.search_trace else ()
        added = {step.attribute: i for i, step in enumerate(steps)}
        sizes = self.sizes[lead]
        self.ranked = sorted(
            (name for name in self.variables if name in sizes) if self.target else self.variables,
            key=lambda name: (-sizes.get(name, -1), added.get(name, len(added))),
        )
        if self.target:
            self.ranked = [name for name in self.ranked if sizes[name] > 0]

    @property
    def word_classes(self) -> list[str]:
        """The classes whose strongest words can be listed; none unless the lead has words."""
        card = self.lead.scorecard
        known = (
            np.flatnonzero(np.isfinite(card.intercept))
            if has_words(card) or text_columns_of(card)
            else ()
        )
        return [card.classes[i] for i in known]

    def attributes(self, names: Sequence[str]) -> list[Variable]:
        """Return the attributes behind bars, each once."""
        return list({v.name: v for name in names for v in self.variables[name]}.values())

    def scores_table(self) -> Table:
        """Return the model's `weights_table` or, of several, a column each, the lead's first."""
        if len(self.models) == 1:
            return self.lead.weights_table()
        names = list(self.variables)
        columns = {
            f"Weight ({self.labels[i]})": in_order(self.models[i].part_weights, names)
            for i in self._lead_first
        }
        return make_table("Attribute weights", {"Feature": names}, columns)


def in_order(sizes: dict[str, float], names: Sequence[str]) -> np.ndarray:
    """Return the sizes of these names, with NaN for those that have none."""
    return np.array([sizes.get(name, np.nan) for name in names], dtype=float)
