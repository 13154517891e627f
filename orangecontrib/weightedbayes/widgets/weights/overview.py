"""Makes the upper chart of a comparison: its bars, and the notes under them."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...learners.calibration import Unwrapped
from ...learners.model import ScorecardModel
from ..charts.chart import Chart
from ..charts.unused import why_unused
from .bars import Series, WeightsChart
from .comparison import Comparison, in_order
from .whiskers import Spread, Whiskers, caption
from .words import has_words

#: The learners whose tables are naive Bayes's own, times the weight.
COUNTING = ("weighted", "selective")
MOST_SHIFTS = 6


def overview(
    comparison: Comparison,
    n_shown: int | None,
    whiskers: Mapping[ScorecardModel, Whiskers],
    n_resamples: int,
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
            series.append(_weights(label, model, names, whiskers.get(model)))
            refitted |= isinstance(whiskers.get(model), Spread)
        elif sizes:
            series.append(Series(label, in_order(sizes, names)))
    if len(names) < len(comparison.ranked):
        kind = "attributes and pairs" if card.pairs else "attributes"
        kind = "words" + f" for {target}" * bool(target) if has_words(card) else kind
        notes.append(f"The top {len(names):,} of {len(comparison.ranked):,} {kind}.")
    if refitted:
        notes.append(caption(n_resamples, any(bars.whiskers is not None for bars in series)))
    for label, each in zip(comparison.labels, comparison.unwrapped, strict=True):
        prefix = f"{label}: " * (len(comparison.models) > 1)
        notes += [prefix + line for line in steering(each)]
    return WeightsChart(names, series, notes, f"Effect on {target}" if target else "Weight")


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


def _weights(
    label: str, model: ScorecardModel, names: Sequence[str], whiskers: Whiskers | None
) -> Series:
    spread = whiskers if isinstance(whiskers, Spread) else Spread({}, {})
    ends = None
    if spread.ends:
        ends = np.array([spread.ends.get(name, (np.nan, np.nan)) for name in names])
    remarks = why_unused(model)
    for name, text in spread.texts.items():
        remarks[name] = text
    plain_at_one = model.scorecard.about.learner in COUNTING
    return Series(label, in_order(model.part_weights, names), ends, remarks, plain_at_one)
