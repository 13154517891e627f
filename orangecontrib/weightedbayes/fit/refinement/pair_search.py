"""The search for pairs: a rough score for all, then the evidence for the best; and given pairs."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...common.blocks import Progress, cut_into_blocks, stage
from ..information import ratio
from .additive import AdditiveFit
from .basis import supported_slots, thin_attributes
from .curvature import FLAT
from .laplace import log_evidence, rounded
from .pair_basis import MOST_CATEGORIES, Axis, PairBasis, make_axis, propose

#: The rough score uses the axes' functions up to this order, which show most of any broad pattern.
ROUGH_ORDER = 3
#: It takes the best of these prior variances: those of a faint, a plain and a strong pair.
ROUGH_VARIANCES = (0.01, 0.1, 1.0)
#: It takes rows x functions^2 x classes multiplications, here a few seconds' worth, and functions^2
#: cells, here 72 MB. The weakest attributes make room, but some dozens always stay.
MOST_OPERATIONS, MOST_FUNCTIONS, FEWEST_FUNCTIONS = 2e10, 3000, 100
#: Enough to rank the pairs. Each is then judged on all rows.
MOST_ROWS = 50_000
#: Rare values seldom meet, so only the strongest of the thin attributes take part.
MOST_THIN = 200
#: In log evidence: the first pair's margin, odds of 7 to 1, and the least that any pair needs.
MARGIN, LEAST_GAIN = 2.0, 1.0
#: With this many pairs taken, the next needs half of what the first did. One or two lucky finds
#: must not open the door to more.
HALVING = 5
#: The rough ranking is not exact, so the search ends only once this many in a row have failed.
PATIENCE = 12
#: The most scores in one pair's table, and in all, so that a model stays small enough to save.
MOST_SCORES, MOST_SCORES_IN_ALL = 1_000_000, 10_000_000
#: Each pair keeps a cell for each row, so long tables get fewer.
MOST_ROWS_BY_PAIRS = 50_000_000
#: The most pairs that each search adds before all tables are fitted again. The first pairs are
#: the strongest, and leave the residuals most out of date.
BATCHES = (8, 24, 48, 48)


def add_best_pairs(
    fit: AdditiveFit, most: int | None, monotone: Mapping[int, int], progress: Progress
) -> None:
    """Search and fit in turn, until `most` pairs are found or no more have evidence."""
    usable = fit.counts.coding.sum_by_attribute(supported_slots(fit.counts)) > 0
    usable[list(monotone)] = False
    strongest = np.argsort(-rounded(fit.effects()), kind="stable")
    attributes = strongest[usable[strongest]]
    search = PairSearch(fit, attributes, stage(progress, 0, 0.04))
    most = min(most or sum(BATCHES), MOST_ROWS_BY_PAIRS // fit.sample.n_rows)
    edges = np.linspace(0.04, 1, len(BATCHES) + 1)
    for batch, start, end in zip(BATCHES, edges, edges[1:], strict=False):
        part, room = stage(progress, start, end), min(batch, most - len(fit.design.pairs))
        pairs = search.take(room, *fit.derivatives(), stage(part, 0, 0.3)) if room else []
        if not pairs:
            break
        fit.add_pairs(pairs, stage(part, 0.3, 1))
        if 8 * len(pairs) < batch:  # another search would hardly repay its time
            break


class PairSearch:
    """Finds pairs among `attributes`, of which the strongest come first."""

    def __init__(self, fit: AdditiveFit, attributes: np.ndarray, progress: Progress) -> None:
        sample, counts, grids = fit.sample, fit.counts, fit.grids
        n_rows, k = min(sample.n_rows, MOST_ROWS), 1 if sample.n_classes == 2 else sample.n_classes
        room = np.clip(np.sqrt(MOST_OPERATIONS / n_rows / k), FEWEST_FUNCTIONS, MOST_FUNCTIONS)
        thin = thin_attributes(counts)[attributes]
        attributes = attributes[~thin | (np.cumsum(thin) <= MOST_THIN)]
        n_seen = counts.n_seen[attributes]
        most = np.where(counts.coding.is_numeric[attributes], ROUGH_ORDER, MOST_CATEGORIES + 1)
        widths = np.where(n_seen == 2, 1, np.minimum(n_seen, most))
        chosen = np.sort(attributes[np.cumsum(widths) <= room])
        self._weights, self._axes = sample.row_weights, []
        for done, attribute in enumerate(chosen.tolist()):
            progress(done / len(chosen))
            self._axes.append(make_axis(sample, counts, attribute, grids.get(attribute)))
        self._rows = np.linspace(0, sample.n_rows - 1, n_rows).round().astype(np.intp)
        sizes = counts.coding.sizes[chosen] + 1
        self._n_scores = np.outer(sizes, sizes) * sample.n_classes
        self._open = np.triu(self._n_scores <= MOST_SCORES, 1)
        self._n_pairs, self._n_taken, self._room = self._open.sum(), 0, MOST_SCORES_IN_ALL

    def take(
        self, most: int, residuals: np.ndarray, hessian_weights: np.ndarray, progress: Progress
    ) -> list[PairBasis]:
        """Return new pairs, given the rows' first and second derivatives of shape (rows, k)."""
        taken: list[PairBasis] = []
        if not self._open.any():
            return taken
        rough = self._rough_gains(residuals, hessian_weights, stage(progress, 0, 0.5))
        candidates = np.argwhere(self._open)
        best = np.argsort(-rounded(rough[self._open]), kind="stable")[: 2 * most + PATIENCE]
        failures = 0
        for done, (i, j) in enumerate(candidates[best]):
            progress(0.5 + done / len(best) / 2)
            if len(taken) == most or failures == PATIENCE:
                break
            failures += 1
            if self._n_scores[i, j] > self._room:
                continue
            proposal = propose(self._axes[i], self._axes[j], residuals, hessian_weights)
            if proposal and proposal.gain > self._threshold():
                taken.append(proposal.basis)
                self._open[i, j], failures = False, 0
                self._n_taken += 1
                self._room -= self._n_scores[i, j]
                # What this pair explains is no evidence for the next.
                residuals = residuals + hessian_weights * proposal.scores[proposal.basis.row_cells]
        return taken

    def _threshold(self) -> float:
        """Return the log evidence that the next pair needs.

        The first must beat the odds of all pairs by a margin, which noise seldom does. Data in
        which many pairs act are likely to have more, so the bar falls as they are found.
        """
        bar = (np.log(self._n_pairs) + MARGIN) / (1 + (self._n_taken / HALVING) ** 2)
        return max(bar, np.log(self._n_pairs / (self._n_taken + 1)) / 2, LEAST_GAIN)

    def _rough_gains(
        self, residuals: np.ndarray, hessian_weights: np.ndarray, progress: Progress
    ) -> np.ndarray:
        """Return each pair's gain in log evidence, if its products were independent."""
        axes, rows, weights = self._axes, self._rows, self._weights
        tables = [axis.basis_values[:, _slow(axis)] for axis in axes]
        starts = np.cumsum([0, *(table.shape[1] for table in tables)])
        basis_values = np.empty((starts[-1], len(rows)))
        for axis, table, start in zip(axes, tables, starts, strict=False):
            basis_values[start : start + table.shape[1]] = table.T[:, axis.row_levels[rows]]
        basis_values = np.ascontiguousarray(basis_values.T)
        k = residuals.shape[1]
        gains = np.zeros((len(ROUGH_VARIANCES), len(axes), len(axes)))
        for c in range(k):
            g, h = np.zeros((2, starts[-1], starts[-1]))
            row_g, row_h = residuals[rows, c], hessian_weights[rows, c]
            means = ratio(row_h @ basis_values, row_h.sum())
            sizes = (np.abs(row_g) + row_h) / weights[rows]
            unsure = np.flatnonzero(sizes > FLAT * sizes.max())
            for block in cut_into_blocks(len(unsure), starts[-1], 1 << 19):
                progress((c + block.start / len(unsure)) / k)
                part = basis_values[unsure[block]]
                part -= means
                g += (part.T * row_g[unsure[block]]) @ part
                part *= part
                part *= np.sqrt(row_h[unsure[block], None])
                h += part.T @ part
            for gain, v in zip(gains, ROUGH_VARIANCES, strict=True):
                each = log_evidence(g**2 / (h + 1 / v), np.log1p(v * h), k)
                gain += np.add.reduceat(np.add.reduceat(each, starts[:-1]), starts[:-1], axis=1)
        return gains.max(axis=0)


def _slow(axis: Axis) -> np.ndarray:
    """Choose the functions for the rough score. The line is left out beside the first cosine."""
    slow = axis.orders <= ROUGH_ORDER
    if axis.orders.max() > 1:
        slow[np.count_nonzero(axis.orders == 1) - 2] = False
    return slow


class PairTooLarge(ValueError):
    """Has the indices of the two attributes as its arguments."""


def add_given_pairs(fit: AdditiveFit, pairs: Sequence[tuple[int, int]], progress: Progress) -> None:
    """Add the pairs whatever the evidence, unless nothing can be learnt from an attribute."""
    sample, counts = fit.sample, fit.counts
    usable = counts.coding.sum_by_attribute(supported_slots(counts)) > 0
    residuals, hessian_weights = fit.derivatives()
    bases, room = [], MOST_SCORES_IN_ALL
    for done, pair in enumerate(pairs):
        progress(done / len(pairs) / 2)
        if not usable[list(pair)].all():
            continue
        n_scores = (counts.coding.sizes[list(pair)] + 1).prod() * sample.n_classes
        if n_scores > min(MOST_SCORES, room) or (done + 1) * sample.n_rows > MOST_ROWS_BY_PAIRS:
            raise PairTooLarge(*pair)
        first, second = (make_axis(sample, counts, i, fit.grids.get(i)) for i in pair)
        proposal = propose(first, second, residuals, hessian_weights)
        if proposal is None:
            raise PairTooLarge(*pair)
        bases.append(proposal.basis)
        room -= n_scores
        residuals = residuals + hessian_weights * proposal.scores[proposal.basis.row_cells]
    if bases:
        fit.add_pairs(bases, stage(progress, 0.5, 1))
