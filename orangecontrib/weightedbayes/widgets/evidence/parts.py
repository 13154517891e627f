"""One row's prediction, taken apart into pushes for a class and against a rival."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from Orange.data import DiscreteVariable, Table, Variable
from Orange.data.table import DomainTransformationError
from scipy.special import expit, logsumexp, softmax

from ...learners import WeightedNaiveBayesModel
from ...learners.results import make_table
from ..charts.chart import Chart
from .waterfall import OTHER_CLASSES, PRIOR, EvidenceChart, Push, probability_text

MISSING = "?"
#: What a model raises for data that it cannot predict.
UNFIT_DATA = (DomainTransformationError, ValueError)


def known_classes(model: WeightedNaiveBayesModel) -> list[str]:
    """Return the classes that had training rows; the others are never predicted."""
    return [model.domain.class_var.values[i] for i in np.flatnonzero(model.class_prob)]


def _column(data: Table, name: str) -> Variable | None:
    return data.domain[name] if name in data.domain else None  # noqa: SIM401 (a Domain has no get)


def true_classes(target: DiscreteVariable, data: Table) -> list[str]:
    """Return the rows' classes by name, as the data may order them otherwise; "" where unknown."""
    own = _column(data, target.name)
    if own is not None and own.is_string:
        return [text or "" for text in data.get_column(own)]
    if own is None or not own.is_discrete:
        if target.compute_value is None:
            return [""] * len(data)
        own = target
    return ["" if np.isnan(code) else own.values[int(code)] for code in data.get_column(own)]


def lacking_columns(model: WeightedNaiveBayesModel, data: Table) -> list[str]:
    """Name the attributes that the model uses, and that the data neither has nor can derive."""
    return [
        attribute.name
        for attribute in model.attributes
        if attribute.name not in data.domain
        and attribute.compute_value is None
        and model.attribute_weights[attribute.name]
    ]


def _value_texts(attributes: Sequence[Variable], row: Table) -> list[str]:
    """Write the row's values. Its own columns are read, so that a new category keeps its name."""
    texts = []
    for attribute in attributes:
        column = _column(row, attribute.name)
        if attribute.compute_value is not None and column != attribute:
            column = attribute
        texts.append(MISSING if column is None else _text(column, row.get_column(column)[0]))
    return texts


def _text(variable: Variable, value: Any) -> str:
    if variable.is_string:
        return variable.str_val(value)
    if np.isnan(value):
        return MISSING
    return variable.values[int(value)] if variable.is_discrete else variable.str_val(value)


class Evidence:
    """Explains the table `row`, of one row. A class left empty or unknown is chosen by default.

    Attributes
    ----------
    predicted, true, explained, rival : str
        Classes; `true` is "" if unknown, and `rival` if the model knows one class only.
    pushes : list of Push
        The prior, the attributes from the strongest down and, with over two classes, the other
        classes. They add up to the log odds of `explained` against all other classes.
    """

    def __init__(
        self, model: WeightedNaiveBayesModel, row: Table, explained: str = "", rival: str = ""
    ) -> None:
        self._target, self.classes = model.domain.class_var, known_classes(model)
        explanation, known = model.explain(row), model.class_prob > 0
        parts = np.vstack([explanation.prior, explanation.contributions[0]])[:, known]
        totals = parts.sum(axis=0)
        self.probabilities = dict(zip(self.classes, softmax(totals).tolist(), strict=True))
        likeliest = [self.classes[i] for i in np.argsort(-totals, kind="stable")]
        # The model's own answer, as sums in another order could break a tie the other way.
        self.predicted = self._target.values[int(model.predict_storage(row)[0][0])]
        self.true = true_classes(self._target, row)[0]
        self.explained = explained if explained in self.classes else self.predicted
        self._rival_is_explained = rival == self.explained
        others = set(self.classes) - {self.explained}
        self.rival = next((c for c in (rival, self.true, *likeliest) if c in others), "")

        mine = self.classes.index(self.explained)
        theirs = self.classes.index(self.rival or self.explained)
        sizes = parts[:, mine] - parts[:, theirs]
        values = _value_texts(model.attributes, row)
        order = np.argsort(-np.abs(sizes[1:]), kind="stable")
        self._scores = parts[np.r_[0, order + 1]]
        self.pushes = [Push(PRIOR, "", sizes[0], "the classes' shares in training", False)]
        for i in order:
            name, remark = explanation.attributes[i], ""
            if not parts[i + 1].any():
                remark = "missing" if values[i] == MISSING else "no evidence"
                remark = remark if model.attribute_weights[name] else "weight 0"
            elif values[i] == MISSING:  # only a preprocessor can have given it a value
                values[i] = f"{MISSING} (imputed)"
            self.pushes.append(Push(name, values[i], sizes[i + 1], remark))
        if len(self.classes) > 2:
            size = totals[theirs] - logsumexp(np.delete(totals, mine))
            remark = "what the remaining classes take"
            self.pushes.append(Push(OTHER_CLASSES, "", size, remark, False))

    def chart(self, title: str, n_shown: int | None = None) -> Chart:
        """Return the waterfall, with all but the `n_shown` strongest attributes as one push."""
        if not self.rival:
            only = f"All training rows were '{self.explained}', so its probability is always 1."
            return Chart(title, notes=[only])
        pushes, n_attributes = list(self.pushes), len(self._scores) - 1
        if n_shown is not None and n_attributes > n_shown + 1:
            rest = slice(1 + n_shown, 1 + n_attributes)
            size = sum(push.size for push in pushes[rest])
            pushes[rest] = [Push(f"{n_attributes - n_shown:,} more attributes", "", size)]
        sides, notes = (self.explained, self.rival), []
        if self._rival_is_explained:
            notes.append(
                f"'{self.explained}' cannot be its own rival, so '{self.rival}' stands in."
            )
        if len(self.classes) > 2:
            notes.append(
                f"Above '{OTHER_CLASSES}', probabilities are those of a choice between "
                f"'{self.explained}' and '{self.rival}' alone."
            )
        if self.true and self.true not in self.classes:
            notes.append(f"No training row was '{self.true}', so the model never predicts it.")
        outcome = ", ".join(_probability(c, self.probabilities[c]) for c in sides)
        return EvidenceChart(title, pushes, self._target, sides, notes, outcome)

    def table(self) -> Table:
        """Return a row per push, with its running total and what it adds to each class's score."""
        sizes = np.array([push.size for push in self.pushes])
        scores = np.zeros((len(sizes), len(self.classes)))
        scores[: len(self._scores)] = self._scores
        numbers = {"Push": sizes, "Log odds": sizes.cumsum(), "Probability": expit(sizes.cumsum())}
        if not self.rival:
            numbers |= dict.fromkeys(("Push", "Log odds"), np.full(len(sizes), np.nan))
            numbers["Probability"] = np.ones(len(sizes))
        numbers |= {f"Score({c})": scores[:, i] for i, c in enumerate(self.classes)}
        names = [p.name if p.is_attribute else f"({p.name.lower()})" for p in self.pushes]
        texts = {"Feature": names, "Value": [push.value for push in self.pushes]}
        table = make_table("Evidence", texts, numbers)
        table.attributes = {"For": self.explained, "Against": self.rival}
        return table


def _probability(name: str, probability: float) -> str:
    text = probability_text(probability)
    return f"P({name}) {text}" if text[0] in "<>" else f"P({name}) = {text}"
