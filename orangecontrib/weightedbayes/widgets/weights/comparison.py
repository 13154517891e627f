"""The weights of one or more models side by side, and the tables made from them."""

from collections.abc import Sequence

import numpy as np
from Orange.data import Domain, Table, Variable
from Orange.data.util import get_unique_names_duplicates

from ...learners import WeightedNaiveBayesModel
from ...learners.results import make_table
from ..charts.widget import model_name


class Comparison:
    """Matches the models' attributes by name, and ranks them by the weights of the `lead` model.

    Attributes
    ----------
    labels : list of str
        The models' names, made distinct.
    variables : dict
        From names to original variables, in column order.
    ranked : list of str
        The names, from the heaviest down. Those that the lead model lacks come last.
    """

    def __init__(self, models: Sequence[WeightedNaiveBayesModel], lead: int) -> None:
        self.models, self.lead_index, self.lead = list(models), lead, models[lead]
        self.labels = list(get_unique_names_duplicates([model_name(model) for model in models]))
        self._lead_first = sorted(range(len(models)), key=lambda i: i != lead)
        self.variables: dict[str, Variable] = {}
        for i in self._lead_first:
            for variable in models[i].attributes:
                self.variables.setdefault(variable.name, variable)
        # The selective learner's weights are all 1, but its search has an order.
        steps = self.lead.search_trace.steps if self.lead.search_trace else ()
        added = {step.attribute: i for i, step in enumerate(steps)}
        weights = self.lead.attribute_weights
        self.ranked = sorted(
            self.variables, key=lambda name: (-weights.get(name, -1), added.get(name, len(added)))
        )

    def weights(self, model: int, names: Sequence[str]) -> np.ndarray:
        """Return a model's weights, with NaN for the attributes that it lacks."""
        weights = self.models[model].attribute_weights
        return np.array([weights.get(name, np.nan) for name in names], dtype=float)

    def scores_table(self) -> Table:
        """Return the model's `weights_table` or, of several, a column each, the lead's first."""
        if len(self.models) == 1:
            return self.lead.weights_table()
        names = list(self.variables)
        columns = {f"Weight ({self.labels[i]})": self.weights(i, names) for i in self._lead_first}
        return make_table("Attribute weights", {"Feature": names}, columns)


def reduced(data: Table, attributes: Sequence[Variable]) -> tuple[Table | None, list[str]]:
    """Keep these attributes of the data, its target and its metas; also name those that it lacks.

    The data's own columns are kept as they are, whatever categories the model knew.
    """
    domain, kept, lacking = data.domain, [], []
    targets = {variable.name for variable in domain.class_vars}
    for attribute in attributes:
        if attribute.name in domain and domain[attribute.name].is_primitive():
            kept.append(domain[attribute.name])
        elif attribute.name not in domain and _computable(data, attribute):
            kept.append(attribute)
        else:
            lacking.append(attribute.name)
    if not kept:
        return None, lacking
    names = {variable.name for variable in kept}
    metas = [meta for meta in domain.metas if meta.name not in names]
    kept = [variable for variable in kept if variable.name not in targets]
    return data.transform(Domain(kept, domain.class_vars, metas)), lacking


def _computable(data: Table, attribute: Variable) -> bool:
    """Tell whether a preprocessor's column, such as a principal component, can be derived."""
    if attribute.compute_value is None:
        return False
    return not len(data) or not np.isnan(data[:100].get_column(attribute)).all()
