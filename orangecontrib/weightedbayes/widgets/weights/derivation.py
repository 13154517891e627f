"""Puts into words how a model came to an attribute's weight."""

from ...common.messages import counted
from ...learners.model import ScorecardModel
from ...learners.results import Breakdown, SearchTrace
from ...report.conditionals import conditionals, smoothing
from ..charts.chart import Chart
from ..charts.unused import BY_CHANCE, OTHER_BINS, can_be_cut, why_unused
from .class_table import ClassTable
from .derivation_chart import DerivationChart

DIVISORS = {"max": "the largest", "mean": "the mean", "fitted": "the largest"}
FACTOR = (
    "The factor, {}, is the same for all attributes: it is fitted from 0 to 1 to give the best "
    "probabilities, and is small where attributes repeat each other or say little."
)


def derivation(model: ScorecardModel, name: str, title: str, by_class: bool = False) -> Chart:
    """Return the chart for an attribute of a model whose tables are counted."""
    columns = model.breakdown(name)
    if not columns:
        left_out = name in model.scorecard.about.left_out
        reason = "it was left out of the model" if left_out else "a preprocessor removed it"
        return Chart(notes=[f"{title}: {reason}, so its weight is 0."])
    column = max(columns, key=lambda part: part.weight)
    if len(columns) > 1:
        title += f": {column.name}, the heaviest of its {len(columns)} columns"
    notes, conclusion = _reasoning(model, column)
    formula, target = _formula(model, column), model.domain.class_var
    start = model.scorecard.scoring.coding.starts[model.scorecard.positions[column.name]]
    given = conditionals(model.scorecard)[start : start + len(column.values)]
    if by_class:
        return ClassTable(title, column, given, target.values, [formula])
    return DerivationChart(title, column, given, target, formula, notes, conclusion)


def _formula(model: ScorecardModel, column: Breakdown) -> str:
    alpha, values = f"{smoothing(model.scorecard):g}", counted(len(column.values), "value")
    return f"P(a | c) = (N(a, c) + α) / (N(c) + α × {values}), where N counts rows and α = {alpha}"


def _number(number: float) -> str:
    return f"{number:.4f}" if number == 0 or 0.001 <= number < 1e5 else f"{number:.3e}"


def _reasoning(model: ScorecardModel, column: Breakdown) -> tuple[list[str], str]:
    """Return the steps and the result; they lead to the weight only if that is how it arose."""
    figures, meaning, weight = column.information, model.weight_meaning, _number(column.weight)
    average, split, ratio = map(_number, (figures.average, figures.split, figures.gain_ratio))
    if not figures.split:
        uncut = model.scorecard.feature(column.name).cuts == ()
        reason = "Binning found no cut" if uncut else "It does not vary in the training rows"
        advice = [OTHER_BINS] if uncut and can_be_cut(model.scorecard, column.name) else []
        return [f"{reason}, so it says nothing about the class.", *advice], f"Weight = {weight}"
    steps = [
        f"Average KL = Σ P(a) × KL = {average} bits",
        f"Split information = −Σ P(a) × log₂ P(a) = {split} bits",
        f"Gain ratio = {average} / {split} = {ratio}",
    ]
    if not column.weight and why_unused(model).get(column.name) == BY_CHANCE:
        reason = "It has very many values, and says no more than it would with its cells shuffled."
        return [*steps, reason], f"Weight = {weight}"
    if model.scheme == "kl":
        return _scaled(model, steps, figures.gain_ratio, "gain ratio", column.weight)
    if model.scheme == "kl-unsplit":
        return _scaled(model, steps[:1], figures.average, "average KL", column.weight)
    if model.search_trace is not None:
        meaning = _search_outcome(model.search_trace, column.name)
    steps = [
        f"For comparison: average KL {average} / split information {split} = gain ratio {ratio}",
        f"This model's weight is not computed from these figures. {meaning}",
    ]
    if factor := model.scorecard.about.factor:
        product = f"{_number(column.weight / factor)} × {_number(factor)} (the factor)"
        return [*steps, FACTOR.format(_number(factor))], f"Weight = {product} = {weight}"
    return steps, f"Weight = {weight}"


def _scaled(
    model: ScorecardModel, steps: list[str], measure: float, what: str, weight: float
) -> tuple[list[str], str]:
    """Go on from the measure to the weight."""
    if not weight or model.scaling not in DIVISORS:
        return steps, f"Weight = {what} = {_number(weight)}"
    factor = model.scorecard.about.factor
    share = weight / (factor or 1)
    divisor = f"{_number(measure / share)} ({DIVISORS[model.scaling]} {what})"
    quotient = f"{_number(measure)} / {divisor} = {_number(share)}"
    if not factor:
        return steps, f"Weight = {quotient}"
    steps = [*steps, f"Relative weight = {quotient}", FACTOR.format(_number(factor))]
    return steps, f"Weight = {_number(share)} × {_number(factor)} (the factor) = {_number(weight)}"


def _search_outcome(trace: SearchTrace, name: str) -> str:
    for number, step in enumerate(trace.steps, start=1):
        if step.attribute == name:
            return f"The search added it in step {number}, for an accuracy of {step.accuracy:.1%}."
    return "The search did not select it."
