"""Rules that may improve a card: new ones, and its own with one condition chosen afresh."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .logistic import Problem, Solution
from .rules import SECOND_CONDITION_COST, Language, Rule, Test
from .scanning import Scanner

#: How many conditions a round tries to add a second one to, and how many rules it proposes.
N_PARENTS, N_PROPOSALS, N_PER_PROBE = 24, 60, 4
N_SEEDS = 6
#: The most probes x classes x rows that are held at once.
MOST_CELLS = 4_000_000


class Probe(NamedTuple):
    """Asks for the best condition to join to `parent`, in place of a line if one is named."""

    parent: Rule
    replaces: int | None = None  # the line's place in the design
    attribute: int | None = None  # that of the condition which is left out


class Proposer:
    """Proposes rules round by round, and gives every promising condition its turn as a parent.

    `seeds` are attributes that act in pairs, perhaps with no effect of their own.
    """

    def __init__(self, language: Language, problem: Problem, seeds: Sequence[int]) -> None:
        self._language, self._problem, self._scanner = language, problem, Scanner(language)
        self._seeds = [test for attribute in seeds for test in self._halves(attribute)]
        self._last_tried: dict[Test, int] = {}
        self._promising: list[Rule] = []
        self._round = 0

    def _halves(self, attribute: int) -> list[Test]:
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

    def _parents(self, rules: Sequence[Rule], most: int) -> list[Test]:
        """Choose among the conditions of the card, of the last proposals and of the seeds."""
        language = self._language
        own = [test for rule in rules for test in language.conditions(rule)]
        own += filter(None, map(language.opposite, own.copy()))
        promising = [test for rule in self._promising for test in language.conditions(rule)]
        chosen: dict[Test, int] = {}
        for tests, share in (self._seeds, 0.25), (promising, 0.5), (own, 1), (self._seeds, 1):
            tests = [t for t in dict.fromkeys(tests) if language.joinable[t.attribute].any()]
            for test in sorted(tests, key=lambda test: self._last_tried.get(test, 0)):
                if len(chosen) < share * most:
                    chosen[test] = self._round
        self._last_tried |= chosen
        return list(chosen)

    def _probes(self, rules: Sequence[Rule], n_parents: int, revise: bool) -> list[Probe]:
        probes = [Probe(()), *(Probe((test,)) for test in self._parents(rules, n_parents))]
        for place, rule in enumerate(rules if revise else (), 1):
            tests = self._language.conditions(rule)
            if len(tests) == 1:
                probes.append(Probe((), place, tests[0].attribute))
                if self._language.joinable[tests[0].attribute].any():
                    probes.append(Probe(rule, place))
            else:
                probes += [Probe((a,), place, b.attribute) for a, b in (tests, tests[::-1])]
        return probes

    def propose(
        self, rules: Sequence[Rule], solution: Solution, n_parents: int, revise: bool
    ) -> list[Rule]:
        """Return rules that the card lacks. `revise` also looks for better forms of its own."""
        self._round += 1
        probes = self._probes(rules, n_parents, revise)
        at_once = max(MOST_CELLS // solution.probabilities.size, 1)
        scored: list[tuple[float, Probe, Test]] = []
        for start in range(0, len(probes), at_once):
            scored += self._scan(probes[start : start + at_once], solution)
        scored.sort(key=lambda each: -each[0])
        joined = (self._language.joined(probe.parent, test) for _, probe, test in scored)
        found = [rule for rule in dict.fromkeys(joined) if rule and rule not in rules]
        return found

    def remember(self, promising: list[Rule]) -> None:
        self._promising = promising

    def _scan(self, probes: list[Probe], solution: Solution) -> list[tuple[float, Probe, Test]]:
        language, problem, p = self._language, self._problem, solution.probabilities
        residuals = (problem.weights * (problem.targets - p)).astype(np.float32)
        weights = (problem.weights * p * (1 - p)).astype(np.float32)
        masks = np.array([language.mask(probe.parent) for probe in probes], np.float32)
        per_row = np.empty((2, len(p), *masks.shape), np.float32)
        np.multiply(residuals[:, None], masks, out=per_row[0])
        np.multiply(weights[:, None], masks, out=per_row[1])
        whole = weights.sum(axis=1, keepdims=True) + 1e-6
        overlaps = np.tile(problem.has_base / whole, len(probes))
        lost = np.zeros(len(probes))
        design = solution.design.astype(np.float32)
        shared = (per_row[1] @ design.T).astype(float)
        explained = ((shared @ np.linalg.inv(solution.hessians)) * shared).sum(axis=2)
        of_parents = per_row[1].sum(axis=2) + 1e-6
        for k, probe in enumerate(probes):
            if probe.replaces is None:
                overlaps[:, k] = explained[:, k] / of_parents[:, k] ** 2
            else:
                line = design[probe.replaces]
                scores = solution.coefficients[:, [probe.replaces]].astype(np.float32)
                own = weights @ line[:, None]
                mean = problem.has_base * own / whole
                per_row[0, :, k] += per_row[1, :, k] * scores * (line - mean)
                lost[k] = (scores**2 * own * (1 - mean)).sum()
        found = self._scanner.scan(per_row, overlaps)

        gains = found.gains.copy()
        for k, probe in enumerate(probes):
            if probe.parent:
                gains[:, k] *= language.joinable[probe.parent[0].attribute]
        chosen = {
            (probe.attribute, k): None
            for k, probe in enumerate(probes)
            if probe.attribute is not None
        }
        merits = gains - lost - [SECOND_CONDITION_COST * len(probe.parent) for probe in probes]
        ranks = np.argsort(np.argsort(-gains, axis=0, kind="stable"), axis=0)
        ranks[:, [probe == Probe(()) for probe in probes]] //= 4
        merits[(ranks >= N_PER_PROBE) | (gains <= 0)] = -np.inf
        for place in np.argsort(-merits, axis=None, kind="stable")[:N_PROPOSALS].tolist():
            chosen[divmod(place, len(probes))] = None
        return [
            (merits[attribute, k], probes[k], test)
            for attribute, k in chosen
            if gains[attribute, k] > 0 and (test := found.test(attribute, k)).entries
        ]
