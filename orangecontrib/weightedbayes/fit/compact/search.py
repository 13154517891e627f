"""Growing a card in rounds: propose rules, exchange lines for them, and fit the scores again."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...common.blocks import Progress
from .exchange import Exchange
from .logistic import Problem, Solution, scores_without, solve
from .proposals import Proposer
from .rules import Language, Rule
from .scanning import Scanner

#: The deviance that a further line must gain, and a swap.
LEAST_GAIN, LEAST_SWAP = 1.5, 0.2
#: Each round allows this many times the lines of the last, and the first at most so many.
GROWTH, FIRST_SIZE = 1.6, 4
#: A full card takes so many lines too many, and then drops the weakest.
N_EXTRA = 3
N_PROMISING = 15


class Draft(NamedTuple):
    """Lines with scores that are not rounded yet."""

    rules: list[Rule]
    solution: Solution


class Search:
    """Finds the lines that fit a problem's probabilities best."""

    def __init__(self, language: Language, problem: Problem, seeds: Sequence[int]) -> None:
        self.language, self.problem = language, problem
        self.scanner = Scanner(language)
        self._proposer = Proposer(language, problem, self.scanner, seeds)
        self._promising: list[Rule] = []
        self._least = LEAST_GAIN * problem.caution

    def grow(self, n_polishing: int, progress: Progress) -> list[Draft]:
        """Return the card of each round, from that with no lines; the last rounds only swap."""
        sizes = [self.language.limits.max_lines] * (1 + n_polishing)
        while sizes[0] > FIRST_SIZE:
            sizes.insert(0, int(sizes[0] / GROWTH))
        drafts, idle = [self.fit([], np.zeros((len(self.problem.targets), 1)))], 0
        for done, size in enumerate(sizes):
            progress(done / len(sizes))
            draft = self.improved(drafts[-1], size)
            # The next round has other parents, so one that finds nothing is not yet the end.
            idle = idle + 1 if draft is drafts[-1] else 0
            if idle == 2:
                break
            drafts.append(draft)
        return drafts

    def improved(self, draft: Draft, size: int) -> Draft:
        """Do one round, towards a card of at most `size` lines."""
        proposals = self._proposer.propose(*draft, self._promising)
        # With many rows any second condition gains much, so its price follows the card's gains.
        margin = self.losses(draft).min() * len(draft.rules) / size if draft.rules else 0

        def cost(rule: Rule) -> float:
            fixed = self.problem.caution * self.language.cost(rule)
            return fixed + round(margin, 1) * self.language.intricacy(rule)

        def total(draft: Draft) -> float:
            return draft.solution.deviance + sum(cost(rule) + self._least for rule in draft.rules)

        exchange = Exchange(self.language, self.problem, *draft, proposals, cost)
        for most in [size + N_EXTRA, size] if len(draft.rules) == size else [size]:
            while len(exchange.lines) < most and exchange.add(self._least):
                pass
            while len(exchange.lines) > most:
                exchange.drop()
            for _ in exchange.lines:
                if not exchange.swap(LEAST_SWAP):
                    break
        while exchange.drop(self._least):
            pass
        self._promising = exchange.promising(N_PROMISING)
        if set(exchange.lines) == set(draft.rules):
            return draft
        # Far from the last fit the quadratic model errs, so the true deviance has the last word.
        return min(draft, self.fit(exchange.lines, self._start(draft, exchange)), key=total)

    def _start(self, draft: Draft, exchange: Exchange) -> np.ndarray:
        """Guess the new card's scores. The model's own overshoot if there are several classes."""
        if len(exchange.coefficients) == 1:
            return exchange.coefficients.clip(-4, 4)
        old = dict(zip([(), *draft.rules], draft.solution.coefficients.T, strict=True))
        return np.array([old.get(rule, 0 * old[()]) for rule in [(), *exchange.lines]]).T

    def fit(self, rules: list[Rule], start: np.ndarray) -> Draft:
        """Fit the scores of rules, and leave out those that go against a direction."""
        design = np.array([self.language.mask(rule) for rule in [(), *rules]], float)
        draft = Draft(rules, solve(self.problem, design, start))
        along = draft.solution.coefficients[0, 1:] * list(map(self.language.sign, rules))
        return draft if along.min(initial=0) >= 0 else self.without(draft, int(along.argmin()))

    def without(self, draft: Draft, line: int) -> Draft:
        """Fit a card again without one of its lines."""
        rules = draft.rules[:line] + draft.rules[line + 1 :]
        return self.fit(rules, scores_without(draft.solution, line))

    def shortened(self, draft: Draft) -> Draft:
        """Return a card without its weakest line."""
        return self.without(draft, int(self.losses(draft).argmin()))

    def losses(self, draft: Draft) -> np.ndarray:
        """Return about how much deviance each line saves."""
        variances = np.diagonal(np.linalg.inv(draft.solution.hessians), axis1=1, axis2=2)
        return self.problem.share * (draft.solution.coefficients**2 / variances).sum(axis=0)[1:]
