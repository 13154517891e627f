"""Growing a card in rounds: propose rules, exchange lines for them, and fit the scores again."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...common.blocks import Progress
from .exchange import Exchange
from .logistic import Problem, Solution, solve
from .proposals import Proposer
from .rules import Language, Rule

LEAST_GAIN, LEAST_SWAP = 1.5, 0.2
GROWTH, N_POLISH, N_PARENTS, EXTRA = 1.6, 4, 16, 3


class Draft(NamedTuple):
    """Lines with scores that are not rounded yet."""

    rules: list[Rule]
    solution: Solution


class Search:
    """Finds the lines that fit a problem's probabilities best."""

    def __init__(self, language: Language, problem: Problem, seeds: Sequence[int] = ()) -> None:
        self.language, self.problem = language, problem
        self._proposer = Proposer(language, problem, seeds)
        self._spare: list[Rule] = []

    def fit(self, rules: list[Rule], start: np.ndarray) -> Draft:
        """Fit the scores of rules, and leave out those that go against a direction."""
        design = np.array([self.language.mask(rule) for rule in [(), *rules]], float)
        solution = solve(self.problem, design, start)
        against = solution.coefficients[0, 1:] * list(map(self.language.sign, rules))
        if against.min(initial=0) >= 0:
            return Draft(rules, solution)
        return self.without(Draft(rules, solution), int(against.argmin()))

    def without(self, draft: Draft, line: int) -> Draft:
        """Fit a card again without one of its lines."""
        inverses, place = np.linalg.inv(draft.solution.hessians), line + 1
        scores = draft.solution.coefficients
        start = scores - inverses[:, place] * (scores[:, place] / inverses[:, place, place])[:, None]
        return self.fit(draft.rules[:line] + draft.rules[place:], np.delete(start, place, axis=1))

    def cost(self, draft: Draft) -> float:
        return draft.solution.deviance + sum(self.language.cost(r) + LEAST_GAIN for r in draft.rules)

    def improve(self, draft: Draft, size: int, n_parents: int, revise: bool = True) -> Draft:
        """Do one round, towards a card of at most `size` lines."""
        proposals = self._proposer.propose(*draft, n_parents, revise)
        proposals = [r for r in dict.fromkeys(proposals + self._spare) if r not in draft.rules]
        proposals.sort(key=self.language.cost)
        exchange = Exchange(self.language, self.problem, *draft, proposals)
        while len(exchange.chosen) <= size + (EXTRA if len(draft.rules) == size else 0) and exchange.add(LEAST_GAIN):
            pass
        for _ in range(size):
            if not exchange.swap(LEAST_SWAP):
                break
        if len(exchange.chosen) > size + 1:
            while len(exchange.chosen) > size + 1:
                exchange.drop()
            for _ in range(size):
                if not exchange.swap(LEAST_SWAP):
                    break
        while exchange.drop(LEAST_GAIN):
            pass
        self._spare = exchange.promising(15)
        self._proposer.remember(self._spare)
        rules = [exchange.rules[i] for i in exchange.chosen[1:]]
        if set(rules) == set(draft.rules):
            return draft
        n = len(exchange.coefficients)
        better = self.fit(rules, exchange.coefficients.clip(-4, 4) if n == 1 else self._carried(draft, rules))
        if self.cost(better) >= self.cost(draft): STATS[0]+=1
        return min(draft, better, key=self.cost)

    def _carried(self, draft: Draft, rules: list[Rule]) -> np.ndarray:
        old = dict(zip([(), *draft.rules], draft.solution.coefficients.T, strict=True))
        return np.array([old.get(rule, 0 * old[()]) for rule in [(), *rules]]).T

    def grow(self, progress: Progress) -> list[Draft]:
        most = self.language.limits.max_lines
        sizes = [most] * (1 + N_POLISH)
        while sizes[0] > 2:
            sizes.insert(0, int(sizes[0] / GROWTH))
        drafts = [self.fit([], np.zeros((len(self.problem.targets), 1)))]
        idle = 0
        for done, size in enumerate(sizes):
            progress(done / len(sizes))
            draft = self.improve(drafts[-1], size, N_PARENTS)
            idle = idle + 1 if draft is drafts[-1] else 0
            if idle == 2:
                break
            drafts.append(draft)
        return drafts
STATS=[0]
