"""Puts into words how a model came to an attribute's weight."""

from ...learners.model import ScorecardModel
from ...learners.results import Breakdown, SearchTrace
from ...learners.variables import Bins
from ..charts.chart import Chart
from .derivation_chart import DerivationChart

DIVISORS = {"max": "the largest", "mean": "the mean"}


def derivation(model: ScorecardModel, name: str, title: str) -> Chart:
    """Return the chart for an attribute of a model whose tables are counted."""
    columns = model.breakdown(name)
    if not columns:
        return Chart(notes=[f"{title}: a preprocessor removed it, so its weight is 0."])
    column = max(columns, key=lambda part: part.weight)
    if len(columns) > 1:
        title += f": {column.name}, the heaviest of its {len(columns)} columns"
    notes, conclusion = _reasoning(model, column)
    return DerivationChart(title, column, model.domain.class_var, notes, conclusion)


def _number(number: float) -> str:
    return f"{number:.4f}" if number == 0 or 0.001 <= number < 1e5 else f"{number:.3e}"


def _reasoning(model: ScorecardModel, column: Breakdown) -> tuple[list[str], str]:
    """Return the steps and the result; they lead to the weight only if that is how it arose."""
    figures, meaning, weight = column.information, model.weight_meaning, _number(column.weight)
    average, split, ratio = map(_number, (figures.average, figures.split, figures.gain_ratio))
    if not figures.split:
        uncut = isinstance(model.domain[column.name].compute_value, Bins) and len(column.values) < 2
        reason = "Binning found no cut" if uncut else "It does not vary in the training rows"
        return [f"{reason}, so it says nothing about the class."], f"Weight = {weight}"
    steps = [
        f"Average KL = Σ P(a) × KL = {average} bits",
        f"Split information = −Σ P(a) × log₂ P(a) = {split} bits",
        f"Gain ratio = {average} / {split} = {ratio}",
    ]
    if model.scheme == "kl":
        return steps, _scaled(model.scaling, figures.gain_ratio, "gain ratio", column.weight)
    if model.scheme == "kl-unsplit":
        return steps[:1], _scaled(model.scaling, figures.average, "average KL", column.weight)
    if model.search_trace is not None:
        meaning = _search_outcome(model.search_trace, column.name)
    steps = [
        f"For comparison: average KL {average} / split information {split} = gain ratio {ratio}",
        f"This model's weight is not computed from these figures. {meaning}",
    ]
    return steps, f"Weight = {weight}"


def _scaled(scaling: str, measure: float, what: str, weight: float) -> str:
    if weight and scaling in DIVISORS:
        quotient = f"{_number(measure)} / {_number(measure / weight)}"
        return f"Weight = {quotient} ({DIVISORS[scaling]} {what}) = {_number(weight)}"
    return f"Weight = {what} = {_number(weight)}"


def _search_outcome(trace: SearchTrace, name: str) -> str:
    for number, step in enumerate(trace.steps, start=1):
        if step.attribute == name:
            return f"The search added it in step {number}, for an accuracy of {step.accuracy:.1%}."
    return "The search did not select it."
