"""A scorecard's tables as DataFrames."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..features import Categorical
from ..model.card import Card
from ..model.mapping import Part, merged
from ..model.terms import Term
from .effects import (
    TermName,
    effect_of,
    entry_labels,
    extent,
    importances,
    shown_classes,
    terms_named,
)

#: A curve is listed at so many even steps.
CURVE_STEPS = 40


def terms_frame(card: Card, target: Any) -> pd.DataFrame:
    """Do as `Scorecard.terms_frame` says."""
    kinds = [feature.kind for feature in card.features] + ["pair"] * len(card.pairs)
    frame = pd.DataFrame({"kind": kinds}, pd.Index([term.name for term in card.terms], name="term"))
    frame["weight"] = [term.weight for term in card.terms]
    frame["importance"] = importances(card, shown_classes(card, target))
    return frame.sort_values("importance", ascending=False, kind="stable")


def effects_frame(card: Card, names: Sequence[TermName], target: Any) -> pd.DataFrame:
    """Do as `Scorecard.effects_frame` says."""
    named = terms_named(card, names) if names else card.terms
    listed, targets = [_listed(card, term) for term in named], shown_classes(card, target)
    terms = [part.term for part in listed]
    texts: list[tuple[str, str, str | None]] = []
    for term, features in listed:
        first, *second = map(entry_labels, features)
        texts += [(term.name, a, b) for a in first for b in (second[0] if second else [None])]

    def stacked(field: str) -> np.ndarray:
        arrays = [(getattr(term, field), term.scores.size) for term in terms]
        filled = [np.full(size, np.nan) if array is None else array for array, size in arrays]
        return np.concatenate([[], *filled], axis=None).reshape(-1, len(card.classes))

    # One long term, as 50,000 words would take long one by one.
    whole = Term((), stacked("scores"), stacked("counts"), stacked("errors"))
    cells, parts = pd.DataFrame(texts, columns=["term", "value", "second value"]), []
    for effect in (effect_of(card, whole, i) for i in targets):
        low, high = effect.values + np.outer([-1, 1], np.asarray(effect.margins))
        figures = {"effect": effect.values, "low": low, "high": high, "rows": effect.rows}
        parts.append(cells.assign(**{"class": effect.target}, **figures))
    frame = pd.concat(parts, ignore_index=True)
    return frame if cells["second value"].notna().any() else frame.drop(columns="second value")


def _listed(card: Card, term: Term) -> Part:
    """Return a term as a table. In place of a curve's bins come some numbers along it."""
    if term.curve is None:
        return merged(card, term)
    feature = card.feature(term.name)
    numbers, codes = np.linspace(*extent([feature]), CURVE_STEPS + 1), slice(feature.n_bins, None)
    scores = np.vstack([term.curve(numbers), term.scores[codes]])
    counts = np.full(scores.shape, np.nan)
    if term.counts is not None:
        counts[len(numbers) :] = term.counts[codes]
    labels = (*map(feature.text, numbers.tolist()), *feature.labels[codes])
    return Part(Term(term.features, scores, counts), (Categorical(term.name, labels),))


def search_frame(search: Any) -> pd.DataFrame:
    """Tabulate a selective learner's `about.search`."""
    if not search:
        raise ValueError("Only the selective learner's model has a search.")
    frame = pd.DataFrame(list(search["steps"]), columns=["attribute", "accuracy"])
    frame["gain"] = np.diff(frame["accuracy"].to_numpy(float), prepend=search["baseline"])
    frame.attrs = {"baseline": search["baseline"], "stop_reason": search["stop_reason"]}
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1, name="step"))
