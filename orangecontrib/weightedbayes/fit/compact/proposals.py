"""Rules that may improve a card: new ones, and its own with one condition chosen afresh."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .logistic import Problem, Solution
from .rules import SECOND_CONDITION_COST, Language, Rule, Test
from .scanning import Scanner

#: In each round, so many conditions are offered a second one.
N_PARENTS = 16
#: And at most so many lines are revised, in turn.
N_REVISED = 10
#: The most new rules of a round, of those with one parent, and of those with none.
N_PROPOSALS, N_PER_PARENT, N_ALONE = 80, 4, 16
#: The most probes x classes x rows that are held at once.
MOST_CELLS = 4_000_000


class Probe(NamedTuple):
    """Asks for the best condition to join to `parent`, which has one condition or none."""

    parent: Rule
    replaces: int | None = None  # the place in the design of a line that would go
    attribute: int | None = None  # that of the line's condition which the parent lacks


class Proposer:
    """Proposes rules round by round, and gives every promising condition its turn as a parent.

    `seeds` are attributes that act in pairs, perhaps with no effect of their own.
    """

    def __init__(
        self, language: Language, problem: Problem, scanner: Scanner, seeds: Sequence[int]
    ) -> None:
        self._language, self._problem, self._scanner = language, problem, scanner
        self._seeds = [test for attribute in seeds for test in self._large_parts(attribute)]
        self._last_tried: dict[Test, int] = {}
        self._round = 0

    def propose(
        self, rules: Sequence[Rule], solution: Solution, promising: Sequence[Rule]
    ) -> list[Rule]:
        """Return rules that the card lacks, the plainest first.

        `promising` are the best that the last round left over. They are among them again.
        """
        self._round += 1
        probes = [Probe(()), *(Probe((test,)) for test in self._parents(rules, promising))]
        probes += self._revisions(rules)
        at_once = max(MOST_CELLS // solution.probabilities.size, 1)
        found = [*promising, *self._language.blank_rules()]
        for start in range(0, len(probes), at_once):
            found += self._answers(probes[start : start + at_once], solution)
        new = (rule for rule in dict.fromkeys(found) if rule not in rules)
        return sorted(new, key=lambda rule: (self._language.cost(rule), rule))

    def _large_parts(self, attribute: int) -> list[Test]:
        """Return a number's two halves, or the commonest categories."""
        language = self._language
        usable = language.usable[attribute]
        rows = language.counts[attribute][usable]
        if not language.numeric[attribute]:
            commonest = usable[np.argsort(-rows.round(6), kind="stable")[:3]]
            return [Test(attribute, (int(entry),)) for entry in commonest]
        if len(usable) < 2:
            return []
        cut = 1 + int(np.abs(np.cumsum(rows)[:-1] - rows.sum() / 2).round(6).argmin())
        return [Test(attribute, tuple(part.tolist())) for part in (usable[:cut], usable[cut:])]

    def _parents(self, rules: Sequence[Rule], promising: Sequence[Rule]) -> list[Test]:
        """Fill the round's places from each source, with those that have waited longest."""
        language = self._language
        own = [test for rule in rules for test in language.conditions(rule)]
        own += filter(None, map(language.opposite, own.copy()))
        others = [test for rule in promising for test in language.conditions(rule)]
        chosen: dict[Test, int] = {}
        for tests, filled in (self._seeds, 0.25), (others, 0.5), (own, 1), (self._seeds, 1):
            for test in sorted(tests, key=lambda test: self._last_tried.get(test, 0)):
                if len(chosen) >= filled * N_PARENTS:
                    break
                if language.joinable[test.attribute].any():
                    chosen[test] = self._round
        self._last_tried |= chosen
        return list(chosen)

    def _revisions(self, rules: Sequence[Rule]) -> list[Probe]:
        """Ask for each condition of the card again, and for a second one where there is none."""
        probes = []
        turns = -(-len(rules) // N_REVISED)
        for place, rule in enumerate(rules, 1):
            if (place + self._round) % turns:
                continue
            tests = self._language.conditions(rule)
            if len(tests) == 2:
                probes += [Probe((a,), place, b.attribute) for a, b in (tests, tests[::-1])]
                continue
            probes.append(Probe((), place, tests[0].attribute))
            if self._language.joinable[tests[0].attribute].any():
                probes.append(Probe(rule, place))
        return probes

    def _answers(self, probes: list[Probe], solution: Solution) -> list[Rule]:
        per_row, overlaps, lost = self._residuals(probes, solution)
        gains, test_of = self._scanner.scan(per_row, overlaps)
        for k, probe in enumerate(probes):
            if probe.parent:
                gains[:, k] *= self._language.joinable[probe.parent[0].attribute]
        gains = gains.round(2)  # so that rounding does not break ties
        ranks = np.argsort(np.argsort(-gains, axis=0, kind="stable"), axis=0)
        most = [N_ALONE if probe == Probe(()) else N_PER_PARENT for probe in probes]
        merits = gains - lost.round(2) - [SECOND_CONDITION_COST * len(p.parent) for p in probes]
        merits[ranks >= most] = -np.inf
        best = np.argsort(-merits, axis=None, kind="stable")[:N_PROPOSALS].tolist()
        chosen = [divmod(place, len(probes)) for place in best]
        chosen += [(p.attribute, k) for k, p in enumerate(probes) if p.attribute is not None]
        tests = ((k, test_of(attribute, k)) for attribute, k in chosen if gains[attribute, k] > 0)
        joined = (self._language.joined(probes[k].parent, t) for k, t in tests if t.entries)
        return list(filter(None, joined))

    def _residuals(self, probes: list[Probe], solution: Solution) -> tuple[np.ndarray, ...]:
        """Return the arguments of `Scanner.scan`, and what each probe loses with its line."""
        problem, p = self._problem, solution.probabilities
        residuals = (problem.weights * (problem.targets - p)).astype(np.float32)
        weights = (problem.weights * p * (1 - p)).astype(np.float32)
        design, whole = solution.design.astype(np.float32), weights.sum(axis=1)[:, None] + 1e-6
        parents = np.array([self._language.mask(probe.parent) for probe in probes])
        places = [probe.replaces for probe in probes if probe.replaces is not None]
        n_new = len(probes) - len(places)

        # A line that goes gives its part back to the residuals, and only the base adjusts.
        own = weights @ design[places].T
        scores, means = solution.coefficients[:, places], problem.has_base * own / whole
        lost = np.r_[np.zeros(n_new), (scores**2 * own * (1 - means)).sum(axis=0)]
        given_back = np.zeros((len(design), len(p), len(probes)), np.float32)
        given_back[0, :, n_new:] = -scores * means
        given_back[places, :, range(n_new, len(probes))] = scores.T

        inside = np.ascontiguousarray(parents.T).astype(np.float32)[:, None]
        per_row = np.empty((p.shape[1], 2, len(p), len(probes)), np.float32)
        shifts = (design.T @ given_back.reshape(len(design), -1)).reshape(per_row[:, 0].shape)
        shifts *= weights.T[..., None]
        shifts += residuals.T[..., None]
        np.multiply(shifts, inside, out=per_row[:, 0])
        np.multiply(weights.T[..., None], inside, out=per_row[:, 1])

        # The lines account for as much of a part of the parent as they do of the parent.
        overlaps = np.tile(problem.has_base / whole, len(probes))
        shared = ((weights[:, None] * parents[:n_new]) @ design.T).astype(float)
        explained = ((shared @ np.linalg.inv(solution.hessians)) * shared).sum(axis=2)
        overlaps[:, :n_new] = explained / (shared[..., 0] + 1e-6) ** 2
        return per_row, overlaps, lost
