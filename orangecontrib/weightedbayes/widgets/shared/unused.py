"""Says in a few words why an attribute has a weight of 0."""

import numpy as np

from ...features import Feature
from ...learners.model import ScorecardModel
from ...model.card import Card
from ...model.terms import Term
from ...report.vocabulary import is_counting, is_tree_augmented

NO_CUT, CONSTANT = "discretized to one interval", "does not vary"
BY_CHANCE = "many values, no better than chance"
OTHER_BINS = (
    "To use such attributes, give the learner Normal density under 'Numeric attributes', or Equal "
    "frequency under 'Discretization'."
)


def can_be_cut(card: Card, name: str) -> bool:
    """Tell whether the MDL rule left a feature whole that bins of equal frequency would cut."""
    feature = card.feature(name)
    is_binned = is_counting(card) or is_tree_augmented(card)
    by_mdl = is_binned and card.about.settings.get("discretization", "mdl") == "mdl"
    return by_mdl and _why_idle(feature, card.terms[card.positions[name]]) == NO_CUT


def why_unused(model: ScorecardModel) -> dict[str, str]:
    """Return a reason for each attribute whose own table weighs 0, or "" where there is none."""
    card, weights = model.scorecard, model.part_weights
    unused = {v.name: "removed by a preprocessor" for v in model.attributes if not weights[v.name]}
    unused |= {name: "left out of the model" for name in card.about.left_out if name in unused}
    texts = card.about.text_weights or ()
    unused |= {name: "no informative word" for name in texts if name in unused}
    paired = {name for pair in card.pairs for name in pair.features}
    otherwise = "not selected" if model.search_trace else ""
    for feature, term in zip(card.features, card.terms, strict=False):
        name = feature.source or feature.name
        if name in unused and name not in texts:
            in_pair = "only in interactions" if feature.name in paired else ""
            # A compact model keeps only the cut points that its lines name.
            idle = _why_idle(feature, term) if card.points is None else in_pair or "in no line"
            # Release 0.3.0 kept such a list of categories, with a weight of 0.
            is_code = card.about.scheme and (feature.other or len(feature.categories or ()) > 100)
            unused[name] = idle or in_pair or (BY_CHANCE if is_code else otherwise)
    return unused


def _why_idle(feature: Feature, term: Term) -> str:
    if term.counts is not None and not term.counts[:-1].any():
        return "all values missing"
    if feature.cuts == ():
        return CONSTANT if feature.span and feature.span[0] == feature.span[1] else NO_CUT
    # One value tells something only beside missing values.
    if len(feature.categories or ()) == 1 and term.counts is not None and term.counts[-1].any():
        return ""
    if term.counts is not None and np.count_nonzero(term.counts[:-1].any(axis=1)) < 2:
        return CONSTANT
    return ""
