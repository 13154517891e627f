"""What each further line buys, measured on rows that its card has not seen.

A teacher would have to be fitted again without those rows, which would take too long. So these
cards learn from the classes alone, and are more cautious to make up for it.
"""

import numpy as np

from ...common.blocks import Progress, stage
from ...model.points import Trial
from .logistic import evaluate
from .rows import Rows, thinned
from .search import Draft, Search

HELD_OUT = 0.25
FEWEST_ROWS = 40
#: The most rows x scored classes to learn from.
MOST_CELLS = 10_000
CAUTION = 2.5


def split(rows: Rows) -> tuple[Rows, Rows] | None:
    """Return rows to learn from and rows to hold out, or None if they are too few for that."""
    weights, random = rows.weights, np.random.default_rng(0)
    if weights.sum() < FEWEST_ROWS:
        return None
    # Every fourth row of each class is held out. A whole weight is so many rows.
    are_counts = weights.max() < 2**40 and (weights == weights.round()).all()
    units = weights if are_counts else np.ones(len(weights))
    order = np.lexsort([random.random(len(weights)), rows.y])
    taken = np.empty(len(weights))
    taken[order] = np.diff(np.floor(HELD_OUT * np.cumsum(units[order])), prepend=0)
    held = weights * (taken / units)
    parts = rows.reweighted(weights - held), rows.reweighted(held)
    if any(len(np.unique(part.y)) < 2 for part in parts):
        return None
    return thinned(parts[0], MOST_CELLS // len(rows.targets)), thinned(parts[1])


def curve(search: Search, held: Rows, n_lines: int, progress: Progress) -> tuple[Trial, ...]:
    """Measure a card of each size, up to `n_lines` or the size at which the search ends."""
    by_size: dict[int, Draft] = {}
    for draft in search.grow(0, stage(progress, 0, 0.8)):
        by_size[len(draft.rules)] = draft
        # The rounds skip sizes, which are reached by dropping lines.
        while draft.rules and len(draft.rules) - 1 not in by_size:
            progress(0.8)
            draft = search.shortened(draft)
            by_size.setdefault(len(draft.rules), draft)
    tests = {test for draft in by_size.values() for rule in draft.rules for test in rule}
    masks = {test: search.language.holds(test, held) for test in tests}
    labelled = search.problem._replace(targets=held.labels(), weights=held.weights)
    trials: list[Trial] = []
    for size in range(max(*by_size, n_lines) + 1):
        if size not in by_size:
            trials.append(trials[-1]._replace(lines=size))
            continue
        rules, solution = by_size[size]
        lines = (masks[rule[0]] & masks[rule[-1]] for rule in rules)
        design = np.array([np.ones(len(held.y)), *lines])
        p, deviance = evaluate(labelled, solution.coefficients @ design)
        predicted = p.argmax(axis=0) if len(p) > 1 else p[0] > 0.5
        accuracy = np.average(predicted == held.y, weights=held.weights)
        classes = zip(p, labelled.targets, strict=True)
        auc = np.mean([_auc(scores, own, held.weights) for scores, own in classes if own.any()])
        measures = auc, deviance / 2 / held.weights.sum(), accuracy
        trials.append(Trial(size, *(round(float(value), 6) for value in measures)))
    return tuple(trials)


def _auc(scores: np.ndarray, positive: np.ndarray, weights: np.ndarray) -> float:
    """Return the chance that a positive row scores above another; a tie counts half."""
    ranks = np.unique(scores.round(12), return_inverse=True)[1]
    own, others = (np.bincount(ranks, weights * side) for side in (positive, 1 - positive))
    return (own / own.sum()) @ (np.cumsum(others) - others / 2) / others.sum()
