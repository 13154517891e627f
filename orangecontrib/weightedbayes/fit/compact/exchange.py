"""Adding, swapping and dropping lines, judged by a quadratic model of the deviance.

The model lets all other lines' scores adjust to each move, so a rule that repeats the card gains
nothing, and one that corrects it gains much.
"""

from collections.abc import Callable, Sequence

import numpy as np

from .logistic import Problem, Solution, ridges
from .rules import Language, Rule

#: Gains that differ by less are tied, and the earlier rule wins.
TIE = 1e-3


class Exchange:
    """A card's lines and some proposals, of which `chosen` are the base and the present lines."""

    def __init__(
        self,
        language: Language,
        problem: Problem,
        rules: Sequence[Rule],
        solution: Solution,
        proposals: Sequence[Rule],
        cost: Callable[[Rule], float],
    ) -> None:
        self.rules: list[Rule] = [(), *rules, *proposals]
        self.chosen = list(range(len(rules) + 1))
        self._masks = masks = np.array(list(map(language.mask, self.rules)), np.float32)
        p = solution.probabilities
        self._weights = (problem.weights * p * (1 - p)).astype(np.float32)
        self._row_weights = problem.weights.astype(np.float32)
        residuals = problem.weights * (problem.targets - p)
        sums = masks @ np.vstack([problem.weights, residuals, self._weights]).astype(np.float32).T
        rows, (gradients, squares) = sums[:, 0], np.split(sums.T[1:].astype(float), 2)

        # What is left of a rule that repeats others must outweigh the rounding of its sums.
        self._ridges = ridges(problem, len(masks)) + 1e-5 * squares
        self._squares = squares + self._ridges
        #: (classes, chosen, rules): the Hessian's rows of the chosen.
        self._products = self._products_of(self.chosen)
        self._linear = gradients + (solution.coefficients[:, None] @ self._products)[:, 0]
        self._has_base = problem.has_base
        self._share = problem.share
        self._signs = np.array([0, *map(language.sign, self.rules[1:])])
        self._costs = np.array([0, *map(cost, self.rules[1:])])
        self._rows, self._fewest = rows, language.fewest_rows * (1 - 1e-5)  # sums are rounded
        self._allowed = (rows >= self._fewest) & (rows[0] - rows >= self._fewest)
        self._twins = self._twins_of(self.chosen)
        self._refit()

    @property
    def lines(self) -> list[Rule]:
        """The rules that are chosen now."""
        return [self.rules[i] for i in self.chosen[1:]]

    def _products_of(self, places: list[int]) -> np.ndarray:
        masks = self._masks[places]
        return np.array([(masks * weights) @ self._masks.T for weights in self._weights], float)

    def _twins_of(self, places: list[int]) -> np.ndarray:
        """Tell which rules differ from these, or from their opposites, in too few rows.

        Such a rule would share a large score with its twin, and so gain by evading the ridge.
        """
        both = (self._masks[places] * self._row_weights) @ self._masks.T
        differ = self._rows[places, None] + self._rows - 2 * both
        twins = (
            np.minimum(differ, self._rows[0] - differ if self._has_base else np.inf) < self._fewest
        )
        twins[range(len(places)), places] = True
        return twins

    def _refit(self) -> None:
        hessians = self._products[:, :, self.chosen]
        diagonal = np.arange(len(self.chosen))
        hessians[:, diagonal, diagonal] += self._ridges[:, self.chosen]
        inverses = np.linalg.inv(hessians)
        self.coefficients = (inverses @ self._linear[:, self.chosen, None])[..., 0]
        self._variances = inverses[:, diagonal, diagonal]
        self._regressions = inverses @ self._products
        self._slopes = self._linear - (self.coefficients[:, None] @ self._products)[:, 0]
        explained = (self._regressions * self._products).sum(axis=1)
        self._curvatures = np.maximum(self._squares - explained, self._ridges)

    def _gains(self, slopes: np.ndarray, curvatures: np.ndarray) -> np.ndarray:
        gains = self._share * (slopes**2 / curvatures).sum(axis=0) - self._costs
        n_twins = self._twins[1:].sum(axis=0)
        # A swap may put a rule in the place of its twin.
        free = n_twins == (self._twins if gains.ndim == 2 else 0)
        gains[..., self.chosen] = -np.inf
        return np.where(self._allowed & free & (slopes[0] * self._signs >= 0), gains, -np.inf)

    def worths(self) -> np.ndarray:
        """Return what dropping each chosen line would lose; without end for the base."""
        losses = self._share * (self.coefficients**2 / self._variances).sum(axis=0)
        return np.r_[np.inf, (losses - self._costs[self.chosen])[1:]]

    def promising(self, n: int) -> list[Rule]:
        """Return the best rules that were not chosen."""
        gains = self._gains(self._slopes, self._curvatures)
        best = np.argsort(-gains.round(2), kind="stable")[:n]
        return [self.rules[i] for i in best if gains[i] > 0]

    def add(self, least: float) -> bool:
        """Add the best rule, if it gains at least so much."""
        gains = self._gains(self._slopes, self._curvatures)
        if gains.max() < least:
            return False
        self.chosen.append(_first_best(gains))
        self._products = np.hstack([self._products, self._products_of(self.chosen[-1:])])
        self._twins = np.vstack([self._twins, self._twins_of(self.chosen[-1:])])
        self._refit()
        return True

    def swap(self, least: float) -> bool:
        """Make the best swap of a line for another rule, if it gains at least so much."""
        scaled = self._regressions / self._variances[..., None]
        slopes = self._slopes[:, None] + scaled * self.coefficients[..., None]
        curvatures = self._curvatures[:, None] + scaled * self._regressions
        gains = self._gains(slopes, curvatures) - self.worths()[:, None]
        if gains.max() < least:
            return False
        place, rule = divmod(_first_best(gains), len(self.rules))
        self.chosen[place] = rule
        self._products[:, [place]] = self._products_of([rule])
        self._twins[place] = self._twins_of([rule])[0]
        self._refit()
        return True

    def drop(self, most: float = np.inf) -> bool:
        """Drop the line that is worth least, if that is less than so much."""
        worths = self.worths()
        if not worths.min() < most:
            return False
        place = _first_best(-worths)
        del self.chosen[place]
        self._products = np.delete(self._products, place, axis=1)
        self._twins = np.delete(self._twins, place, axis=0)
        self._refit()
        return True


def _first_best(gains: np.ndarray) -> int:
    best = gains.max()
    return int(np.argmax(gains >= best - TIE - 1e-5 * abs(best)))
