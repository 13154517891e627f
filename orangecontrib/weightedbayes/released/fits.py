"""Turns the state of an Orange model that an earlier release saved into today's."""

import re
from typing import Any, NamedTuple

import numpy as np

from ..common.coding import Coding
from ..fit.algorithms import Dataset
from ..fit.algorithms.assembly import assemble
from ..fit.counts import Counts
from ..fit.fitted import Fitted
from ..model.card import Card
from ..model.terms import About
from ..scorecard import Scorecard


class Scores:
    """A saved model's tables."""

    coding: Coding
    log_prior: np.ndarray
    table: np.ndarray


class Fit(NamedTuple):
    """What a learner of 0.1.0 found, for the preprocessed columns and the classes that occur."""

    counts: Counts
    scores: Scores
    weights: np.ndarray
    weight_meaning: str
    search_trace: Any = None
    scheme: str | None = None
    scaling: str = "none"


def may_be_aggregate(card: Card) -> bool:
    """Tell a model that Stacking may have fitted. Up to 0.3.0 no model recorded that."""
    return all(
        re.fullmatch(r"f\d+", feature.source or feature.name)
        and (card.preprocessed or feature.span is None or feature.span[1] < 1.001)
        for feature in card.features
    )


def upgraded(state: dict[str, Any], data: Dataset) -> dict[str, Any]:
    """Give a state of 0.1.0 a scorecard in place of its fit. `data` describes the columns."""
    state = dict(state)
    fit, present = state.pop("_fit"), state.pop("_classes")
    learner = "selective" if fit.search_trace else "weighted"
    if fit.weight_meaning.startswith("The mean size"):
        learner = "refined"
    about = About(
        learner,
        weight_meaning=fit.weight_meaning,
        scheme=fit.scheme,
        scaling=fit.scaling,
        search=fit.search_trace and fit.search_trace._asdict(),
        warnings=state["warnings"],
    )
    fitted = Fitted(fit.counts, fit.scores.log_prior, fit.scores.table, fit.weights)
    return {**state, "scorecard": Scorecard.of(assemble(fitted, data, present, None, about))}
