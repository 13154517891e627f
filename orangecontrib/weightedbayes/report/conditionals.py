"""Naive Bayes's own table, P(a | c), from the counts that a scorecard keeps.

Arrays have a line for each of the `Scoring.coding`'s slots, and a column for each class.
"""

import math

import numpy as np

from ..features import DAY, Feature
from ..model.card import Card
from .vocabulary import is_counting, is_tree_augmented


def value_counts(card: Card) -> np.ndarray:
    """Return the training rows. Those with a missing value count only where that is learned."""
    coding, singles = card.scoring.coding, card.terms[: len(card.features)]
    if not singles or any(term.counts is None for term in singles):
        return np.zeros((coding.n_slots, len(card.classes)))
    counts = np.concatenate([np.asarray(term.counts) for term in singles])
    for missing, home in _homes_of_missing(card).items():
        counts[missing] = counts[home] = counts[missing] + counts[home]
    if card.about.settings.get("missing") != "learn":
        # A column of one value says all that it has to say by where it is missing.
        indicators = np.array([len(feature.categories or ()) == 1 for feature in card.features])
        scored = card.scoring.table[coding.missing].any(axis=1)
        counts[coding.missing[~indicators & ~scored]] = 0
    return counts


def smoothing(card: Card) -> float:
    """Return what the model adds to each count; 0 if its tables are not counted."""
    if not is_counting(card) and not is_tree_augmented(card):
        return 0.0
    alpha = card.about.settings.get("alpha")
    return float(alpha) if isinstance(alpha, int | float) else _smoothing_in_scores(card)


def conditionals(card: Card) -> np.ndarray:
    """Return P(a | c), smoothed as the model uses it.

    It is NaN for a value or a class with no rows, as the model then uses none.
    """
    counts = value_counts(card)
    with np.errstate(invalid="ignore"):
        probabilities = (counts + smoothing(card)) / denominators(card)
    probabilities[~counts.any(axis=1)] = np.nan
    probabilities[:, np.isinf(card.intercept)] = np.nan
    return probabilities


def denominators(card: Card) -> np.ndarray:
    """Return what the smoothed counts are divided by to give the `conditionals`."""
    in_class, n_values = _denominators(card, value_counts(card))
    return in_class + smoothing(card) * n_values


def smoothing_note(card: Card) -> str:
    """Say why the model's prior is not a class's share of the rows; "" without smoothing."""
    if not (alpha := smoothing(card)) or card.class_counts is None:
        return ""
    first, added = card.class_counts.argmax(), alpha * np.count_nonzero(card.class_counts)
    own, total = card.class_counts[first], card.class_counts.sum()
    note = f"Laplace smoothing adds {alpha:g} to every count."
    prior, share = f"{(own + alpha) / (total + added):.3f}", f"{own / total:.3f}"
    if prior == share:
        return note
    return (
        f"{note} So the prior of '{card.classes[first]}' is ({own:.7g} + {alpha:g})/"
        f"({total:.7g} + {added:g}) = {prior}, in place of {own:.7g}/{total:.7g} = {share}."
    )


def probability_text(probability: float, unused: str = "-") -> str:
    """Write a probability whose logarithm is to be taken, so a small one keeps its digits."""
    if np.isnan(probability):
        return unused
    if 0 < probability < 0.0001:
        return f"{probability:.1e}"
    digits = 3 + (0 < probability < 0.01) + (0 < probability < 0.001)
    return f"{probability:.{digits}f}"


def moment_texts(feature: Feature, mean: float, sd: float, digits: int = 4) -> tuple[str, str]:
    """Write a mean and a standard deviation, both to the last of these digits of the latter."""
    if feature.form is None:
        more = max(0, math.floor(math.log10(abs(mean) or sd)) - math.floor(math.log10(sd)))
        return f"{mean:.{min(digits + more, 15)}g}", f"{sd:.{digits}g}"
    unit, name = (DAY, "days") if feature.form == "date" or sd > DAY else (1, "s")
    step = unit if digits < 6 else 1
    return feature.text(round(mean / step) * step), f"{sd / unit:.{digits}g} {name}"


def has_missing_in_bin(card: Card, name: str) -> bool:
    """Tell whether the user's `bins` put an attribute's missing values into a bin or group."""
    bins = (card.about.settings.get("bins") or {}).get(name, ())
    return any(None in (own if isinstance(own, list) else [own]) for own in bins)


def _homes_of_missing(card: Card) -> dict[int, int]:
    """Map the slots of such missing values to those of their bins."""
    coding, table, homes = card.scoring.coding, card.scoring.table, {}
    for name in card.about.settings.get("bins") or ():
        if (i := card.positions.get(name)) is not None and has_missing_in_bin(card, name):
            alike = (table[coding.value_slots(i)] == table[coding.missing[i]]).all(axis=1)
            homes[int(coding.missing[i])] = int(coding.starts[i] + alike.argmax())
    return homes


def _denominators(card: Card, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return for each slot its attribute's counted rows in each class, and number of values."""
    coding, counts = card.scoring.coding, counts.copy()
    counts[list(_homes_of_missing(card))] = 0
    n_values = coding.sizes + counts[coding.missing].any(axis=1)
    for i in card.scoring.curves:  # beside the special codes, all numbers are one value
        n_values[i] -= card.features[i].n_bins - 1
    return coding.sum_by_attribute(counts)[coding.owner], n_values[coding.owner, None]


def _smoothing_in_scores(card: Card) -> float:
    """Solve p = (n + alpha) / (N + alpha V) for alpha, in a model that has no record of it."""
    counts = value_counts(card)
    in_class, n_values = _denominators(card, counts)
    weights = np.array([term.weight for term in card.terms])[card.scoring.coding.owner, None]
    used = (weights > 0) & counts.any(axis=1, keepdims=True) & np.isfinite(card.intercept)
    p = np.exp(card.scoring.table[: len(counts)] / np.where(weights > 0, weights, np.inf))
    slopes = np.where(used, p * n_values - 1, 0)
    if np.abs(slopes).max(initial=0) < 1e-9:
        return 1.0
    steepest = np.abs(slopes).argmax()
    return float(f"{(counts - p * in_class).flat[steepest] / slopes.flat[steepest]:.6g}")
