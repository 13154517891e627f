"""Says in a few words why an attribute has a weight of 0."""

import numpy as np

from ...columns.features import Feature
from ...learners.model import ScorecardModel
from ...model.terms import Term

NO_CUT, CONSTANT = "binning found no cut", "does not vary"


def why_unused(model: ScorecardModel) -> dict[str, str]:
    """Return a reason for each attribute whose own table weighs 0, or "" where there is none."""
    card, weights = model.scorecard, model.part_weights
    unused = {v.name: "removed by a preprocessor" for v in model.attributes if not weights[v.name]}
    paired = {name for pair in card.pairs for name in pair.features}
    otherwise = "not selected" if model.search_trace else ""
    for feature, term in zip(card.features, card.terms, strict=False):
        name = feature.source or feature.name
        if name in unused:
            in_pair = "only in pairs" * (feature.name in paired)
            unused[name] = _why_idle(feature, term) or in_pair or otherwise
    return unused


def _why_idle(feature: Feature, term: Term) -> str:
    if feature.cuts == ():
        return CONSTANT if feature.span and feature.span[0] == feature.span[1] else NO_CUT
    if term.counts is not None and np.count_nonzero(term.counts[:-1].any(axis=1)) < 2:
        return CONSTANT
    return ""
