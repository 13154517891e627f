"""From a method's arrays to a scorecard, with names and with every declared class."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import logsumexp

from ...common.messages import listing, require
from ...features import Feature, Numeric
from ...features.cells import codes_of
from ...model.card import Card, fitted_card
from ...model.terms import LARGEST_SCORE, About, Term, read_only
from ..dataset import Dataset
from ..fitted import Fitted
from ..sample import Summary, remainder

OVERFLOW = "The values or the weights are too small or too large to compute with. Scale them."


def costs_of(
    class_weight: str | Mapping[str, float] | None, classes: Sequence[str]
) -> str | np.ndarray | None:
    """Turn costs by name into an array over the classes; one that is not named costs 1."""
    if not isinstance(class_weight, Mapping):
        return class_weight
    places = codes_of(class_weight, classes)
    if unknown := [name for name, i in zip(class_weight, places, strict=True) if np.isnan(i)]:
        raise ValueError(
            f"class_weight names {listing(unknown)}, but the classes are {listing(classes, 20)}."
        )
    costs = np.ones(len(classes))
    costs[places.astype(int)] = list(class_weight.values())
    return costs if class_weight else None


def spans_of(sample: Summary, features: Sequence[Feature]) -> tuple[Feature, ...]:
    """Give the numeric features a span that holds their finite values."""
    if all(feature.categories is not None for feature in features):
        return tuple(features)
    return tuple(
        feature.with_span(*span) if isinstance(feature, Numeric) else feature
        for feature, span in zip(features, sample.spans.T.tolist(), strict=True)
    )


def assemble(
    fitted: Fitted, data: Dataset, present: np.ndarray, costs: str | np.ndarray | None, about: About
) -> Card:
    """Name a fit's parts after `data`, whose rows are not read. `present` are the fit's classes."""
    coding, per_class = fitted.counts.coding, fitted.counts.classes

    def widened(array: np.ndarray | None, fill: float = 0.0) -> Any:
        if array is None:
            return None
        if len(present) == len(data.classes):
            wide = array.astype(float)
        else:
            wide = np.full((*array.shape[:-1], len(data.classes)), fill)
            wide[..., present] = array
        wide.flags.writeable = False  # so that the scorecard need not copy each term's slice
        return wide

    for table in fitted.log_prior, fitted.table, fitted.errors, *(p.scores for p in fitted.pairs):
        require(table is None or table.max(initial=0) <= LARGEST_SCORE, OVERFLOW)  # NaN fails too
    counts = fitted.counts.table.copy()
    counts[coding.missing] += remainder(per_class, fitted.counts.known)
    scores, counts, errors = widened(fitted.table), widened(counts), widened(fitted.errors)
    names = [feature.name for feature in data.features]
    slots = map(slice, coding.starts.tolist(), (coding.missing + 1).tolist())
    terms = [
        Term((name,), scores[own], counts[own], None if errors is None else errors[own], weight)
        for name, own, weight in zip(names, slots, fitted.weights.tolist(), strict=True)
    ]
    for pair in fitted.pairs:
        both, weight = tuple(names[i] for i in pair.attributes), float(pair.weight)
        tables = widened(pair.scores), widened(pair.counts), widened(pair.errors)
        terms.append(Term(both, *tables, weight))
    features = list(data.features)
    for i, cuts in coding.cuts.items():
        features[i] = features[i].replace(cuts=tuple(cuts.tolist()))
    for i, density in fitted.densities.items():
        terms[i] = density.term_over(terms[i], features[i], present)

    intercept, shift = widened(fitted.log_prior, -np.inf), None
    if costs is not None:
        logs = -np.log(per_class) if isinstance(costs, str) else np.log(costs[present])
        # Centred so that the intercept stays the logarithm of a distribution.
        shift = widened(logs - logsumexp(fitted.log_prior + logs))
        intercept = intercept + shift
    return (Card if fitted.densities else fitted_card)(  # a density has figures of its own
        classes=tuple(data.classes),
        intercept=read_only(intercept, "the intercept"),
        features=tuple(features),
        terms=tuple(terms),
        target=data.target,
        class_counts=widened(per_class),
        class_shift=shift,
        preprocessed=data.preprocessed,
        about=about,
    )
