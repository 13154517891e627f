"""The few lines that join two attributes. The true classes must clearly call for each."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from .rows import Rows, Rule, Test
from .scores import RIDGE, Constraints, Regression
from .segments import Axis

MOST_JOINT_LINES = 4
#: A joint line is an exception, and holds for at most this share of the rows.
MOST_SHARE = 1 / 3
#: A joint line must gain this many times what the last plain line did.
PREMIUM = 6.0
#: It must also gain this much deviance more than chance gives the best of all that were tried.
BEYOND_CHANCE = 10.0
#: The most attributes to join, categories of one to try alone, and pairs of tests to weigh.
MOST_ATTRIBUTES, MOST_ALONE, SHORTLIST = 24, 8, 60


def joint_lines(
    rows: Rows,
    rules: Sequence[Rule],
    axes: Mapping[int, Axis],
    constraints: Constraints,
    price: float,
    most: int,
) -> list[Rule]:
    """Find up to `most` lines to add to the plain `rules`, the last of which gained `price`."""
    attributes = dict.fromkeys([*(rule[0][0] for rule in rules), *axes])
    free = [attribute for attribute in attributes if not axes[attribute].direction]
    tests = [test for a in free[:MOST_ATTRIBUTES] for test in _tests(rows, rules, a, axes[a])]
    owners = np.array([attribute for attribute, _ in tests])
    holds = rows.holds([(test,) for test in tests]).astype(float)
    together = holds.T @ (rows.weights[:, None] * holds)
    possible = (together >= rows.line_rows) & (together <= MOST_SHARE * rows.weights.sum())
    pairs = np.argwhere(np.triu(possible & (owners[:, None] != owners)))
    n_scored = rows.targets.shape[1]
    by_chance = 2 * math.log(len(pairs) + 1) + 2 * (n_scored - 1)
    least = max(PREMIUM * price, by_chance + BEYOND_CHANCE)
    # The classes have one degree of freedom fewer than scores.
    share = 1 - 1 / n_scored if n_scored > 1 else 1

    found: list[Rule] = []
    while len(found) < most and len(pairs):
        p, weights = Regression(rows, [*rules, *found], constraints).fitted(), rows.weights[:, None]
        by_class = list(
            zip((weights * (rows.labels - p)).T, (weights * p * (1 - p)).T, strict=True)
        )
        contrasts = share * np.sum([_contrasts(holds, *own)[tuple(pairs.T)] for own in by_class], 0)
        best = np.argsort(-contrasts.round(6), kind="stable")[:SHORTLIST]
        first, second = pairs[best[contrasts[best] >= least]].T
        design = np.column_stack([np.ones(len(p)), rows.holds([*rules, *found])])
        tried = holds[:, first] * holds[:, second]
        gains = share * np.sum([_gains(tried, design, *own) for own in by_class], 0)
        if gains.max(initial=0) < least:
            break
        # Beside the blocks, any quarter of a pair gains alike. One needs least change in them.
        alone = sum((r @ tried) ** 2 / (h @ tried + RIDGE) for r, h in by_class)
        chosen = np.where(gains >= max(least, 0.9 * gains.max()), alone, -1).round(6).argmax()
        i, j = first[chosen], second[chosen]
        found.append((tests[i], tests[j]))
        # Joint lines over the same two attributes must not overlap, as those of a block do not.
        touches = np.array([not set(entries).isdisjoint(tests[i][1]) for _, entries in tests])
        also = np.array([not set(entries).isdisjoint(tests[j][1]) for _, entries in tests])
        touches, also = touches & (owners == owners[i]), also & (owners == owners[j])
        pairs = pairs[~(touches[pairs[:, 0]] & also[pairs[:, 1]])]
    return found


def _tests(rows: Rows, rules: Sequence[Rule], attribute: int, axis: Axis) -> list[Test]:
    """Offer the conditions that the card has already, so that it gets hardly a new cut point."""
    shared = axis.shared.tolist()
    lines = [line for ((own, line),) in rules if own == attribute and line[0] in shared]
    counts = np.bincount(rows.entries[attribute], rows.weights, axis.size)[shared]
    if not axis.is_ordered:
        common = [(shared[i],) for i in np.argsort(-counts, kind="stable")[:MOST_ALONE]]
        return [(attribute, line) for line in dict.fromkeys([*lines, *common])]
    cuts = {end for line in lines for end in (line[0], line[-1] + 1)} - {0, len(shared)}
    if not cuts and len(shared) > 1:
        cuts = {1 + int(np.abs(counts.cumsum()[:-1] - counts.sum() / 2).argmin())}
    return [(attribute, tuple(side)) for c in sorted(cuts) for side in (shared[:c], shared[c:])]


def _contrasts(holds: np.ndarray, residuals: np.ndarray, curves: np.ndarray) -> np.ndarray:
    """Return the deviance that each two tests gain together, beyond what each gains by itself."""

    def quarters(values: np.ndarray) -> np.ndarray:
        both, one = holds.T @ (values[:, None] * holds), values @ holds
        return np.array(
            [both, one[:, None] - both, one - both, values.sum() - one[:, None] - one + both]
        )

    sizes = quarters(curves).clip(0) + RIDGE
    contrast = np.tensordot([1, -1, -1, 1], quarters(residuals) / sizes, 1)
    return contrast**2 / (1 / sizes).sum(axis=0)


def _gains(
    tried: np.ndarray, design: np.ndarray, residuals: np.ndarray, curves: np.ndarray
) -> np.ndarray:
    """Return the deviance that each tried line gains beside those of the design (a score test)."""
    weighted = curves[:, None] * design
    gram = design.T @ weighted + RIDGE * np.eye(design.shape[1])
    new = tried - design @ np.linalg.solve(gram, weighted.T @ tried)
    return (residuals @ new) ** 2 / (curves @ new**2 + RIDGE)
