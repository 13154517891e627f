"""The best block of one attribute for each number of lines, by dynamic programming.

Near the present scores, the deviance is a parabola in each entry's score. Entries that share a line
gain the square of their summed slopes over their summed curvatures. Entries in no line score 0.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from .scores import RIDGE

#: The most lines of a number's bins and of categories, and the most categories in a block.
MOST_BINS, MOST_GROUPS, MOST_NAMED = 8, 16, 120
#: A number's points may turn round only if that gains this much deviance.
CLEAR_TURN = 12.0
#: Bins that score 0 need no line if they hold this share of the rows. Fewer would look forgotten.
LEAST_GAP = 0.15

#: The entries of each line.
Block = list[tuple[int, ...]]


class Axis(NamedTuple):
    """What an attribute's lines may be made of."""

    size: int  # all its entries, with the one for missing values
    shared: np.ndarray  # the bins in their order, or the categories: several may share a line
    single: np.ndarray  # special codes, levels and missing values, which share no line
    is_ordered: bool
    direction: int  # as the user demands it, or 0
    longest: int  # the most shared entries in a line
    slack: float  # how far from 0 the block's mean score may lie, if some values are in no line


class Partition:
    """The best ways to cover entries in order with 0, 1, 2... lines, and with gaps between them.

    It takes the gain of each run as a line and as a gap, indexed as `_run_sums` does.
    """

    def __init__(self, as_line: np.ndarray, as_gap: np.ndarray, most: int) -> None:
        best, self._starts = as_gap[0], []
        gains = [best[-1]]
        for _ in range(most):
            lined = best[:, None] + as_line
            gapped = lined.max(axis=0)[:, None] + as_gap
            self._starts.append((lined.argmax(axis=0), gapped.argmax(axis=0)))
            best = gapped.max(axis=0)
            gains.append(best[-1])
        self.gains = np.array(gains)

    def runs(self, n_lines: int) -> list[slice]:
        """Return the places of each line."""
        runs, start = [], -1
        for line_starts, gap_starts in reversed(self._starts[:n_lines]):
            end = gap_starts[start]
            start = line_starts[end]
            runs.append(slice(start, end))
        return runs[::-1]


class Segments:
    """The best blocks, from each entry's rows (entries,), slopes and curvatures (entries, scores).

    Attributes
    ----------
    average : array of shape (scores,)
        The score of the average row, from which the lines' scores are counted.
    gains : array
        The deviance that the best block of 0, 1, 2... lines gains; -inf where there is none.
    """

    def __init__(
        self, axis: Axis, rows: np.ndarray, slopes: np.ndarray, curves: np.ndarray, fewest: float
    ) -> None:
        self.average = rows @ (slopes / (curves + 1e-9)) / rows.sum()
        self._slopes = slopes = slopes - self.average * curves
        self._axis, self._rows, self._curves, self._fewest = axis, rows, curves, fewest
        alone = (slopes**2 / (curves + RIDGE)).sum(axis=1)
        singles = axis.single[rows[axis.single] >= fewest]
        self._singles = singles[np.argsort(-alone[singles], kind="stable")]
        self._order = (
            axis.shared if axis.is_ordered else _ranked(axis.shared, alone, slopes, curves)
        )

        shapes = {0: slopes[self._order]}
        if axis.is_ordered and slopes.shape[1] == 1:
            shapes = _shapes(slopes[axis.shared], curves[axis.shared], axis.direction)
        self._partitions = {way: self._partition(own, way) for way, own in shapes.items()}
        turn = CLEAR_TURN if len(shapes) > 1 else 0
        by_shape = np.array([p.gains - (0 if way else turn) for way, p in self._partitions.items()])
        self._ways, of_runs = np.array(list(shapes))[by_shape.argmax(axis=0)], by_shape.max(axis=0)

        of_singles = np.cumsum([0, *alone[self._singles]])
        both = np.full((len(of_singles), len(of_runs) + len(singles)), -np.inf)
        for n, gain in enumerate(of_singles):
            both[n, n : n + len(of_runs)] = of_runs + gain
        self._n_singles = both.argmax(axis=0)
        by_the_base = (slopes.sum(axis=0) ** 2 / (curves.sum(axis=0) + RIDGE)).sum()
        self.gains = both.max(axis=0) - by_the_base
        self.gains[0] = 0

    def _partition(self, slopes: np.ndarray, way: int) -> Partition:
        axis, curves, whole = self._axis, self._curves[self._order], self._curves.sum(axis=0)
        length, rows = _run_sums(np.ones(len(curves))), _run_sums(self._rows[self._order])
        slope, curve = _run_sums(slopes), np.abs(_run_sums(curves)) + RIDGE
        can_be_line = (length > 0) & (length <= axis.longest) & (rows >= self._fewest)
        as_line = np.where(can_be_line, (slope**2 / curve).sum(axis=2), -np.inf)

        shares, can_be_gap = rows / self._rows.sum(), length > 0
        if axis.is_ordered:
            can_be_gap &= (shares >= LEAST_GAP) | (length == len(curves))
        if way:  # only where the curve crosses 0 does a gap keep the order
            sizes = np.abs(slopes / (curves + 1e-9))[:, 0]
            can_be_gap &= _run_sums(sizes <= sizes.min() + 1e-9) > 0
        # A gap pulls the block's mean off 0, which the lines must then make up for.
        pull = (np.abs(slope) / curve * shares[..., None] - axis.slack).clip(0)
        loss = ((pull * whole) ** 2 / (whole - curve).clip(RIDGE)).sum(axis=2)
        as_gap = np.where(can_be_gap | (length == 0), -loss, -np.inf)
        return Partition(
            as_line, as_gap, min(len(curves), MOST_BINS if axis.is_ordered else MOST_GROUPS)
        )

    def direction(self, n_lines: int) -> int:
        """Return +1 or -1 if the best block of so many lines only rises or falls, or else 0."""
        return int(self._ways[n_lines - self._n_singles[n_lines]])

    def block(self, n_lines: int) -> Block:
        """Return the best block of so many lines."""
        singles = self._singles[: self._n_singles[n_lines]].tolist()
        runs = self._partitions[self.direction(n_lines)].runs(n_lines - len(singles))
        return [*(tuple(sorted(self._order[run].tolist())) for run in runs), *zip(singles)]

    def scores(self, block: Block) -> np.ndarray:
        """Return each entry's score under a block; shape (entries, scores)."""
        scores = np.zeros_like(self._slopes)
        for line in map(list, block):
            scores[line] = self._slopes[line].sum(axis=0) / (self._curves[line].sum(axis=0) + RIDGE)
        return scores


def _run_sums(values: np.ndarray) -> np.ndarray:
    """Return the sum over each run, indexed by its first place and the one after its last."""
    sums = np.concatenate([np.zeros((1, *values.shape[1:])), values.cumsum(axis=0)])
    return sums[None] - sums[:, None]


def _shapes(slopes: np.ndarray, curves: np.ndarray, direction: int) -> dict[int, np.ndarray]:
    """Return by direction the slopes of the nearest steady curve, and of one that clearly turns."""
    weights = curves[:, 0] + 1e-9
    free = slopes[:, 0] / weights
    ways = [direction] if direction else [1, -1]
    fits = {way: isotonic_regression(free, weights=weights, increasing=way > 0).x for way in ways}
    loss, way = min((weights @ (free - fit) ** 2, way) for way, fit in fits.items())
    steady = {way: fits[way][:, None] * curves}
    return steady | {0: slopes} if loss > CLEAR_TURN and not direction else steady


def _ranked(
    categories: np.ndarray, gains: np.ndarray, slopes: np.ndarray, curves: np.ndarray
) -> np.ndarray:
    """Choose the categories that tell most, and order them so that neighbours score alike."""
    chosen = categories[np.argsort(-gains[categories], kind="stable")[:MOST_NAMED]]
    scores = slopes[chosen] / (curves[chosen] + RIDGE)
    if scores.shape[1] == 1:
        return chosen[np.argsort(scores[:, 0], kind="stable")]
    # With more classes they are grouped by the class that they speak for.
    return chosen[np.lexsort([scores.max(axis=1), scores.argmax(axis=1)])]
