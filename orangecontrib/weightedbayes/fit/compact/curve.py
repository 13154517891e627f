"""What each further line buys, measured on rows that its card has not seen.

The refined curves have seen all rows, so these cards learn from the classes alone.
"""

from collections.abc import Mapping

import numpy as np
from sklearn.metrics import roc_auc_score

from ...common.blocks import Progress
from ...model.points import Trial
from ..sampling import uniform
from .rows import Rows
from .scores import probabilities
from .search import Search
from .segments import Axis, Block

HELD_OUT = 0.25
FEWEST_ROWS = 40
#: The most rows x scored classes to learn from, and to measure on.
MOST_CELLS = 10_000
#: The classes are noisier than curves, so a line must gain more deviance.
LEAST_GAINS = 4.0, 4.0


def curve(
    rows: Rows, axes: Mapping[int, Axis], held: Mapping[int, Block], size: int, progress: Progress
) -> tuple[Trial, ...]:
    """Measure a card of plain lines of each size up to `size`, unless the rows are too few."""
    parts = _split(rows._replace(targets=rows.labels))
    if rows.weights.sum() < FEWEST_ROWS or any(len(set(part.y.tolist())) < 2 for part in parts):
        return ()
    learning, test = (part.sampled(MOST_CELLS // rows.targets.shape[1]) for part in parts)
    measures = {0: _measures(Search(learning, axes, {}), test)}
    search = Search(learning, axes, held)
    measures[search.n_lines] = _measures(search, test)
    for n_lines in search.grow(size, LEAST_GAINS, progress):
        measures[n_lines] = _measures(search, test)
    # A new attribute takes two lines at once, so some sizes are no better than the one before.
    sizes = range(size + 1)
    return tuple(Trial(n, *measures[max(m for m in measures if m <= n)]) for n in sizes)


def _split(rows: Rows) -> tuple[Rows, Rows]:
    """Hold out every fourth row of each class. A whole weight is so many rows."""
    weights = rows.weights
    are_counts = weights.max() < 2**40 and (weights == weights.round()).all()
    units = weights if are_counts else np.ones(len(weights))
    order = np.lexsort([uniform(rows.keys), rows.y])
    taken = np.empty(len(weights))
    taken[order] = np.diff(np.floor(HELD_OUT * np.cumsum(units[order])), prepend=0)
    held = weights * (taken / units)
    return rows.reweighted(weights - held), rows.reweighted(held)


def _measures(search: Search, test: Rows) -> list[float]:
    """Return the AUC, the log loss and the accuracy."""
    scores = np.tile(search.base, (len(test.y), 1))
    for attribute in search.blocks:
        scores += search.tables[attribute][test.entries[attribute]]
    p = probabilities(scores)
    classes = zip(test.targets.T, p.T.round(12), strict=True)
    aucs = [roc_auc_score(own, s, sample_weight=test.weights) for own, s in classes if own.any()]
    p = np.hstack([1 - p, p]) if p.shape[1] == 1 else p
    loss = -np.log(p[np.arange(len(p)), test.y].clip(1e-15))
    means = np.average([loss, p.argmax(axis=1) == test.y], axis=1, weights=test.weights)
    return [round(float(value), 6) for value in (np.mean(aucs), *means)]
