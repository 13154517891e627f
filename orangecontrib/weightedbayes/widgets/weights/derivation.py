"""Takes a bar apart: how an attribute came to its weight, or what words say about the classes."""

import numpy as np
from Orange.data import DiscreteVariable

from ...common.messages import counted
from ...learners.model import ScorecardModel
from ...learners.results import Breakdown, SearchTrace
from ...model.gaussian import DensityTerm
from ...model.words import TextColumn
from ...report.conditionals import conditionals, smoothing, smoothing_note
from ...report.effects import ONE_OCCURRENCE, known_classes, rows_text, strongest_words
from ...report.scaling import MEASURES, unscaled
from ...report.vocabulary import EFFECT, weight_name
from ...scorecard import Scorecard
from ..charts.chart import Chart
from ..charts.style import class_colors
from ..shared.unused import BY_CHANCE, OTHER_BINS, can_be_cut, why_unused
from .comparison import ONCE
from .densities import DensityTable
from .tables import Bar, ClassTable, DerivationChart, EffectBars

MOST_WORDS = 30
FACTOR = (
    "The factor is fitted for all attributes at once. It is small where they repeat each other."
)
POWER = "The power is fitted with it. It makes the weights more alike, and keeps their order."
ON_DENSITY = "A number is scored by its density, and not by its bin."


def derivation(model: ScorecardModel, name: str, title: str, by_class: bool = False) -> Chart:
    """Return the chart for an attribute of a model whose tables are counted."""
    columns = model.breakdown(name)
    if not columns:
        left_out = name in model.scorecard.about.left_out
        reason = "it was left out of the model" if left_out else "a preprocessor removed it"
        return Chart(notes=[f"{title}: {reason}, so its {weight_name(model.scorecard)} is 0."])
    column = max(columns, key=lambda part: part.weight)
    if len(columns) > 1:
        title += f": {column.name}, the strongest of its {len(columns)} columns"
    notes, conclusion = _reasoning(model, column)
    formula, target = _formula(model, column), model.domain.class_var
    card = model.scorecard
    position = card.positions[column.name]
    start = card.scoring.coding.starts[position]
    given = conditionals(card)[start : start + len(column.values)]
    if isinstance(term := card.terms[position], DensityTerm):
        if not by_class:
            return DensityTable(title, model, term, _density_notes(model), conclusion)
        given[: term.n_bins] = np.nan
        return DerivationChart(title, column, given, target, ON_DENSITY, notes, conclusion)
    if by_class:
        return ClassTable(title, column, given, target, formula)
    if note := smoothing_note(model.scorecard):
        notes = [f"{note} The bars and KL use no Laplace smoothing.", *notes]
    return DerivationChart(title, column, given, target, formula, notes, conclusion)


def _density_notes(model: ScorecardModel) -> list[str]:
    """Say that the curve scores a number, and where the weight comes from."""
    scoring = "P(a | c) is the height of the class's curve at the number. A dashed line is a mean."
    if model.scheme in ("kl", "kl-unsplit"):
        return [scoring, "The weight comes from bins. To see them, tick 'Table by class'."]
    return [scoring, model.weight_meaning]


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
        reason = (
            "It was discretized to one interval"
            if uncut
            else "It does not vary in the training rows"
        )
        advice = [OTHER_BINS] if uncut and can_be_cut(model.scorecard, column.name) else []
        return [f"{reason}, so it says nothing about the class.", *advice], f"Weight = {weight}"
    steps = [
        f"Average KL, or information gain = Σ P(a) × KL = {average} bits",
        f"Split information = −Σ P(a) × log₂ P(a) = {split} bits",
        f"Gain ratio, the paper's equation (7) = {average} / {split} = {ratio}",
    ]
    if not column.weight and why_unused(model).get(column.name) == BY_CHANCE:
        reason = (
            "It has very many values, and predicts the class no better than it would if they were "
            "shuffled."
        )
        return [*steps, reason], f"Weight = {weight}"
    if model.scheme == "kl":
        return _scaled(model.scorecard, steps, figures.gain_ratio, column.weight)
    if model.scheme == "kl-unsplit":
        return _scaled(model.scorecard, steps[:1], figures.average, column.weight)
    if model.search_trace is not None:
        meaning = _search_outcome(model.search_trace, column.name)
    steps = [
        f"For comparison: average KL {average} / split information {split} = gain ratio {ratio}",
        f"This model's weight is not computed from these figures. {meaning}",
    ]
    if value := unscaled(model.scorecard, column.weight):
        return _scaled(model.scorecard, steps, value, column.weight)
    return steps, f"Weight = {weight}"


def _scaled(
    card: Scorecard, steps: list[str], value: float, weight: float
) -> tuple[list[str], str]:
    """Go on from the scheme's own value to the weight."""
    about, name = card.about, MEASURES.get(card.about.scheme or "", "value")
    if not weight or about.scaling == "none":
        return steps, f"Weight = {name} = {_number(weight)}"
    share = (weight / (about.factor or 1)) ** (1 / (about.power or 1))
    divisor = "mean" if about.scaling == "mean" else "largest"
    quotient = f"{_number(value)} / {_number(value / share)} (the {divisor} {name})"
    if not about.factor:
        return steps, f"Weight = {quotient} = {_number(weight)}"
    steps, raised = [*steps, f"Relative weight = {quotient} = {_number(share)}", FACTOR], ""
    if about.power:
        steps, raised = [*steps, POWER], f" ^ {about.power:g} (the power)"
    product = f"{about.factor:g} (the factor) × {_number(share)}{raised}"
    return steps, f"Weight = {product} = {_number(weight)}"


def _search_outcome(trace: SearchTrace, name: str) -> str:
    for number, step in enumerate(trace.steps, start=1):
        if step.attribute == name:
            return f"The search added it in step {number}, for an accuracy of {step.accuracy:.1%}."
    return "The search did not select it."


def word_chart(title: str, card: Scorecard, word: str, target: DiscreteVariable) -> Chart:
    """Return a bar for each class, from the one that the word speaks for most."""
    term, colors, bars = card.terms[card.positions[word]], class_colors(target), []
    once = term.scores[ONCE] - term.scores[0]
    effects = {i: float(card.effects(once, i)) for i in known_classes(card)}
    for i in sorted(effects, key=lambda i: -effects[i]):
        documents = ""
        if term.counts is not None:
            documents = f"{term.counts[ONCE:-1, i].sum():,.0f} of {term.counts[:, i].sum():,.0f}"
        bars.append(Bar((card.classes[i], documents), effects[i], colors[i]))
    note = f"{EFFECT} Here it is that of one occurrence."
    return EffectBars(title, ("", "Documents with it"), bars, note)


def text_chart(
    title: str, card: Scorecard, text: TextColumn, target: DiscreteVariable, only_for: str
) -> Chart:
    """Return a text column's strongest words, each with the class that it speaks for most."""
    classes = [card.classes.index(only_for)] if only_for in card.classes else known_classes(card)
    words = strongest_words(card, text, classes, MOST_WORDS, only_for=True)
    if not words.names:
        return Chart(notes=[f"No word of {title} speaks for {only_for or 'any class'}."])
    colors, bars = class_colors(target), []
    for word, scores, rows in zip(words.names, words.scores, words.rows.sum(axis=1), strict=True):
        best = max(classes, key=scores.__getitem__)
        texts = word, card.classes[best], rows_text(rows) if rows else ""
        bars.append(Bar(texts, float(card.effects(scores, best)), colors[best]))
    title += f": the strongest of {counted(text.n_words, 'word')}"
    note = f"{ONE_OCCURRENCE} Words are ranked by their mean effect on the training rows."
    return EffectBars(title, ("", "Speaks for", "Rows with it"), bars, note)
