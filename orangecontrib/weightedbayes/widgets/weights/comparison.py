"""The weights of one or more models side by side, and the output tables made from them."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table, Variable

from ...learners.calibration import Unwrapped
from ...learners.results import make_table
from ...model.words import text_columns_of
from ...report.effects import has_words
from ...scorecard import Scorecard
from ..effects.overlay import class_names

#: The bin of a word that a document has once. The first is that of an absent word.
ONCE = 1


def has_counts(card: Scorecard) -> bool:
    """Tell whether each word is an attribute with a bar of its own, as in a bag of words."""
    return has_words(card) and not text_columns_of(card)


def word_effects(card: Scorecard, target: str) -> dict[str, float]:
    """Return what each word adds to a class by being in a document, if the model has both."""
    if not has_counts(card) or target not in card.classes:
        return {}
    table, starts = card.scoring.table, card.scoring.coding.starts
    effects = card.effects(table[starts + ONCE] - table[starts], card.classes.index(target))
    return dict(zip(card.positions, effects.tolist(), strict=True))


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

    def __init__(self, ours: list[Unwrapped], labels: list[str], lead: int, target: str) -> None:
        self.unwrapped, self.models = ours, [each.model for each in ours]
        self.labels, self.lead = labels, self.models[lead]
        self._lead_first = sorted(range(len(ours)), key=lambda i: i != lead)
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
        return class_names(card) if has_words(card) or text_columns_of(card) else []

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


def reduced(
    data: Table, attributes: Sequence[Variable], among: Sequence[Variable]
) -> tuple[Table | None, list[str]]:
    """Keep these attributes of the data, its target and its metas; also name those that it lacks.

    The data's own columns are kept as they are, whatever categories the model knew. The learners
    read categories, numbers and dates from text metas too, so such a meta goes if it is `among`
    the attributes on offer and was not chosen.
    """
    domain, kept, lacking = data.domain, [], []
    as_metas = {meta.name for meta in domain.metas if meta.is_string}
    as_metas &= {v.name for v in among if v.is_primitive()}
    texts = {v.name for v in attributes if v.is_string or v.name in as_metas}
    texts &= {meta.name for meta in domain.metas}
    targets = {variable.name for variable in domain.class_vars}
    for attribute in attributes:
        if attribute.name in texts:
            continue  # it stays among the metas
        if attribute.name in domain and domain[attribute.name].is_primitive():
            kept.append(domain[attribute.name])
        elif attribute.name not in domain and _computable(data, attribute):
            kept.append(attribute)
        else:
            lacking.append(attribute.name)
    if not kept and not texts:
        return None, lacking
    names = {variable.name for variable in kept} | (as_metas - texts)
    metas = [meta for meta in domain.metas if meta.name not in names]
    kept = [variable for variable in kept if variable.name not in targets]
    return _transformed(data, Domain(kept, domain.class_vars, metas)), lacking


def _transformed(data: Table, domain: Domain) -> Table:
    """Do as `transform` does, which would take a sparse table's columns one by one."""
    places = {variable.name: i for i, variable in enumerate(data.domain.attributes)}
    if not sp.issparse(data.X) or any(v.name not in places for v in domain.attributes):
        return data.transform(domain)
    table = data.transform(Domain([], domain.class_vars, domain.metas))
    with table.unlocked_reference():
        table.domain = domain
        table.X = data.X.tocsr()[:, [places[v.name] for v in domain.attributes]]
    return table


def _computable(data: Table, attribute: Variable) -> bool:
    """Tell whether a preprocessor's column, such as a principal component, can be derived."""
    if attribute.compute_value is None:
        return False
    return not len(data) or not np.isnan(data[:100].get_column(attribute)).all()
