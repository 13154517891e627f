"""Makes the upper chart of a comparison: its bars, and the notes under them."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...common.messages import listing
from ...learners.calibration import Unwrapped
from ...learners.figures import CHANCE
from ...learners.model import ScorecardModel
from ...model.card import Card
from ...report.effects import has_words, importances, shown_classes, text_mean_effects
from ...report.vocabulary import RELATIVE, is_counting, weight_and_mean_effect
from ..charts.chart import Chart
from ..charts.unused import OTHER_BINS, can_be_cut, why_unused
from .bars import BELOW_CHANCE, Series, WeightsChart
from .comparison import Comparison, in_order
from .whiskers import Spread, Whiskers, caption
from .words import has_counts

MOST_SHIFTS = 6
MARKS = (
    "Grey, up to the mark: the weight that a column would get by chance, with its cells shuffled."
)


def overview(
    comparison: Comparison,
    n_shown: int | None,
    whiskers: Mapping[ScorecardModel, Whiskers],
    n_resamples: int,
    with_chance: bool,
) -> Chart:
    """Return the chart of the `n_shown` longest bars, or of all."""
    target, card = comparison.target, comparison.lead.scorecard
    if not comparison.ranked:
        nothing = "The model has no attributes. It predicts the prior."
        return Chart(notes=[f"No word speaks for {target}." if target else nothing])
    names = comparison.ranked[:n_shown]
    series, notes, refitted = [], [], False
    for label, model, sizes in zip(
        comparison.labels, comparison.models, comparison.sizes, strict=True
    ):
        if not target:
            series.append(_weights(label, model, names, whiskers.get(model), with_chance))
            refitted |= isinstance(whiskers.get(model), Spread)
        elif sizes:
            series.append(Series(label, in_order(sizes, names)))
    if len(names) < len(comparison.ranked):
        kind = "attributes and pairs" if card.pairs else "attributes"
        kind = "words" + f" for {target}" * bool(target) if has_counts(card) else kind
        notes.append(f"The top {len(names):,} of {len(comparison.ranked):,} {kind}.")
    if any(bars.chance is not None for bars in series):
        notes.append(MARKS)
    if len(series) == 1 and not target:
        notes += _hints(card)
    elif not target:
        notes += _unlike_weights(comparison)
    if refitted:
        notes.append(caption(n_resamples, any(bars.whiskers is not None for bars in series)))
    for label, each in zip(comparison.labels, comparison.unwrapped, strict=True):
        prefix = f"{label}: " * (len(comparison.models) > 1)
        notes += [prefix + line for line in steering(each)]
    return WeightsChart(names, series, notes, f"Effect on {target}" if target else "Weight")


def _hints(card: Card) -> list[str]:
    """Say what a weight is where it is no exponent, and how to get back what binning dropped."""
    if not is_counting(card):
        return [] if has_words(card) else [weight_and_mean_effect(card)]
    uncut = [f.name for f in card.features if f.cuts == () and can_be_cut(card, f.name)]
    return [f"Binning found no cut in {listing(uncut, 3)}. {OTHER_BINS}"] if uncut else []


def _unlike_weights(comparison: Comparison) -> list[str]:
    """Where exponents stand beside weights of another kind, say which are which."""
    cards = dict(zip(comparison.labels, (m.scorecard for m in comparison.models), strict=True))
    relative = [label for label, card in cards.items() if card.about.learner in RELATIVE]
    counting = [label for label, card in cards.items() if is_counting(card)]
    if not relative or not counting:
        return []
    has_third_kind = len(relative) + len(counting) < len(cards)
    others = f"In {listing(counting, 3)}" if has_third_kind else "Elsewhere"
    return [
        f"In {listing(relative, 3)} a weight is a mean effect, scaled so that the largest is 1. "
        f"{others} it multiplies ln P(a | c)."
    ]


def steering(unwrapped: Unwrapped) -> list[str]:
    """Say what moves a model's decision besides the bars: class weights, and any wrapper."""
    card, lines = unwrapped.model.scorecard, []
    if card.class_shift is not None:
        known = np.flatnonzero(np.isfinite(card.intercept))
        factors = np.exp(card.class_shift - card.class_shift[known].min())
        heaviest = sorted(known, key=lambda i: -factors[i])
        listed = ", ".join(f"{card.classes[i]} × {factors[i]:.3g}" for i in heaviest[:MOST_SHIFTS])
        listed += f" and {len(known) - MOST_SHIFTS} more" * (len(known) > MOST_SHIFTS)
        lines.append(f"Class weights: {listed}. They move the decision, and no bar.")
    return lines + [unwrapped.rule] * unwrapped.is_wrapped


def _chance_weights(model: ScorecardModel) -> dict[str, float]:
    return model.weights_frame()[CHANCE].to_dict() if model.scheme else {}


def _weights(
    label: str,
    model: ScorecardModel,
    names: Sequence[str],
    whiskers: Whiskers | None,
    with_chance: bool,
) -> Series:
    spread = whiskers if isinstance(whiskers, Spread) else Spread({}, {})
    ends = None
    if spread.ends:
        ends = np.array([spread.ends.get(name, (np.nan, np.nan)) for name in names])
    remarks = why_unused(model)
    for name, text in spread.texts.items():
        remarks[name] = text
    card, weights = model.scorecard, in_order(model.part_weights, names)
    chance = in_order(_chance_weights(model), names) if with_chance else np.zeros(0)
    sizes = importances(card, shown_classes(card)).tolist()
    by_name = dict(zip((t.name for t in card.terms), sizes, strict=True))
    mean_effects = in_order(by_name | text_mean_effects(card), names)
    marks = chance if (chance > 0).any() else None
    if marks is not None:
        below = np.flatnonzero((weights > 0) & (weights < marks))
        remarks |= {names[row]: BELOW_CHANCE for row in below}
    return Series(label, weights, ends, remarks, is_counting(card), marks, mean_effects)
