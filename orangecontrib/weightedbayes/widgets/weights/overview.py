"""Makes the upper chart of a comparison: its bars, and the notes under them."""

from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError
from typing import NamedTuple

import numpy as np
from Orange.widgets.utils.concurrent import TaskState

from ...common.blocks import stage
from ...common.messages import listing
from ...learners.calibration import Unwrapped
from ...learners.model import ScorecardModel
from ...learners.results import CHANCE, PAPER_COLUMNS
from ...learners.stability import SHARE_OF_ROWS, refits
from ...model.card import Card
from ...report.effects import has_words, importances, shown_classes, text_mean_effects
from ...report.scaling import MEASURES, measure_name, scaling_step
from ...report.vocabulary import RELATIVE, is_counting, weight_and_mean_effect
from ..charts.chart import Chart
from ..shared.messages import class_factors
from ..shared.unused import OTHER_BINS, can_be_cut, why_unused
from ..shared.widget import progress_of
from .bars import Series, WeightsChart
from .comparison import Comparison, has_counts, in_order

PERCENTILES = (5, 95)
MARKS = (
    "The grey bar ends at the weight that a column gets by chance, when its values are shuffled."
)
OWN_TABLES = (
    "An attribute's bar is for its own table only, and an interaction has a bar of its own. Rank "
    "adds half of each interaction to both of its attributes, so its order can differ."
)
EQUATIONS = {"gain ratio": "the paper's weight, equation (7)", "information gain": "equation (6)"}


class Spread(NamedTuple):
    """By name: an error bar's ends or, where a weight is a yes or a no, a text in its place."""

    ends: dict[str, np.ndarray]
    texts: dict[str, str]


#: Or why a model has none.
ErrorBars = Spread | str


def find_error_bars(
    models: Sequence[ScorecardModel], n_resamples: int, state: TaskState
) -> dict[ScorecardModel, ErrorBars]:
    """Refit each model. One that cannot be refitted does not cost the others their error bars."""
    found: dict[ScorecardModel, ErrorBars] = {}
    for i, model in enumerate(models):
        progress = stage(progress_of(state), i / len(models), (i + 1) / len(models))
        try:
            weights = [
                np.array([refit.part_weights.get(name, 0.0) for name in model.part_weights])
                for refit in refits(model, n_resamples, progress)
            ]
        except CancelledError:
            break
        except Exception as error:  # a user's preprocessor or scorer may raise anything
            found[model] = str(error) or repr(error)
        else:
            found[model] = _spread(model, np.array(weights))
    return found


def _spread(model: ScorecardModel, weights: np.ndarray) -> Spread:
    if model.search_trace is not None:
        chosen = zip(model.part_weights, np.count_nonzero(weights, axis=0), strict=True)
        return Spread({}, {name: f"chosen in {n} of {len(weights)} refits" for name, n in chosen})
    # Without interpolation, an end is a weight that occurred.
    ends = np.percentile(weights, PERCENTILES, axis=0, method="inverted_cdf").T
    return Spread(dict(zip(model.part_weights, ends, strict=True)), {})


def overview(
    comparison: Comparison,
    n_shown: int | None,
    error_bars: Mapping[ScorecardModel, ErrorBars],
    n_resamples: int,
    with_chance: bool,
) -> Chart:
    """Return the chart of the `n_shown` longest bars, or of all."""
    target, card = comparison.target, comparison.lead.scorecard
    if not comparison.ranked:
        nothing = "The model has no attributes. It predicts the prior."
        return Chart(notes=[f"No word speaks for {target}." if target else nothing])
    names = comparison.ranked[:n_shown]
    prefixes = [f"{label}: " for label in comparison.labels] if len(comparison.models) > 1 else [""]
    series, notes, refitted = [], [], False
    for label, model, sizes in zip(
        comparison.labels, comparison.models, comparison.sizes, strict=True
    ):
        if not target:
            series.append(_weights(label, model, names, error_bars.get(model), with_chance))
            refitted |= isinstance(error_bars.get(model), Spread)
        elif sizes:
            series.append(Series(label, in_order(sizes, names)))
    if len(names) < len(comparison.ranked):
        kind = "attributes and pairs" if card.pairs else "attributes"
        if has_counts(card):
            kind = f"words for {target}" if target else "words"
        notes.append(f"The top {len(names):,} of {len(comparison.ranked):,} {kind}.")
    for prefix, model in zip(prefixes, comparison.models, strict=True):
        if name := measure_name(model.scorecard):
            step = scaling_step(model.scorecard, "×")
            notes.append(f"{prefix}{step}. The {name} is {EQUATIONS[name]}.")
    if any(bars.chance is not None for bars in series):
        notes.append(MARKS)
    if len(series) == 1 and not target:
        notes += _hints(card)
    elif not target:
        notes += _unlike_weights(comparison)
    if any(model.scorecard.pairs for model in comparison.models):
        notes.append(OWN_TABLES)
    if refitted:
        text = f"{n_resamples} refits, each on {SHARE_OF_ROWS:.0%} of the rows."
        if any(bars.error_bars is not None for bars in series):
            text = f"Error bars: {PERCENTILES[0]}th to {PERCENTILES[1]}th percentile of {text}"
        notes.append(text)
    for prefix, each in zip(prefixes, comparison.unwrapped, strict=True):
        notes += [prefix + line for line in decision_notes(each)]
    is_logistic = all(model.scorecard.about.learner in RELATIVE for model in comparison.models)
    measure = "Importance" if is_logistic else "Weight"
    return WeightsChart(names, series, notes, f"Effect on {target}" if target else measure)


def _hints(card: Card) -> list[str]:
    """Say what a weight is where it is no exponent, and how to get back what binning dropped."""
    if not is_counting(card):
        return [] if has_words(card) else [weight_and_mean_effect(card)]
    uncut = [f.name for f in card.features if f.cuts == () and can_be_cut(card, f.name)]
    return [f"Discretized to one interval: {listing(uncut, 3)}. {OTHER_BINS}"] if uncut else []


def _unlike_weights(comparison: Comparison) -> list[str]:
    """Where exponents stand beside weights of another kind, say which are which."""
    cards = dict(zip(comparison.labels, (m.scorecard for m in comparison.models), strict=True))
    relative = [label for label, card in cards.items() if card.about.learner in RELATIVE]
    counting = [label for label, card in cards.items() if is_counting(card)]
    if not relative or not counting:
        return []
    return [
        f"In {listing(relative, 3)} a bar is an importance: a mean effect, scaled so that the "
        f"largest is 1. In {listing(counting, 3)} it is a weight, which multiplies ln P(a | c)."
    ]


def decision_notes(unwrapped: Unwrapped) -> list[str]:
    """Say what moves a model's decision besides the bars: class weights, and any wrapper."""
    lines = []
    if factors := class_factors(unwrapped.model.scorecard):
        lines.append(f"Class weights: {factors}. They change the decision, but not the bars.")
    return [*lines, unwrapped.rule] if unwrapped.is_wrapped else lines


def _weights(
    label: str,
    model: ScorecardModel,
    names: Sequence[str],
    error_bars: ErrorBars | None,
    with_chance: bool,
) -> Series:
    card, weights = model.scorecard, in_order(model.part_weights, names)
    sizes = importances(card, shown_classes(card)).tolist()
    by_name = dict(zip((t.name for t in card.terms), sizes, strict=True))
    mean_effects = in_order(by_name | text_mean_effects(card), names)
    spread = error_bars if isinstance(error_bars, Spread) else Spread({}, {})
    remarks, ends, chance, values = why_unused(model) | spread.texts, None, None, None
    if spread.ends:
        ends = np.array([spread.ends.get(name, (np.nan, np.nan)) for name in names])
    if card.about.scheme in MEASURES and is_counting(card):
        figures = model.weights_frame().reindex(names)
        if measure := measure_name(card):
            values = figures[PAPER_COLUMNS[measure]].to_numpy()
        if with_chance and (figures[CHANCE] > 0).any():
            chance = figures[CHANCE].to_numpy()
            below = np.flatnonzero((weights > 0) & (weights < chance))
            remarks |= {names[row]: "less than by chance" for row in below}
    plain_at_one, measure = is_counting(card), measure_name(card) or ""
    return Series(
        label, weights, ends, remarks, plain_at_one, chance, mean_effects, measure, values
    )
