"""Keeps the lines that the true classes warrant. The teacher, too, has learnt some noise.

A line is *sure* if chance would hardly give so good a one among all that might have been written.
The others are weak alone. They stay if the sure lines leave something unexplained, since many weak
lines are then better than none.
"""

import math
from collections import Counter

import numpy as np
from scipy.special import chdtri

from .logistic import Problem, Solution, evaluate, ridges, scores_without, solve
from .rules import Language, Rule
from .search import Draft, Search

#: The chance of a sure line on noise, and the share of noise among further ones.
FIRST_CHANCE, FALSE_SHARE = 0.01, 0.05
#: The chance with which noise would pass for a weak line.
WEAK_CHANCE = 0.3
#: Neighbouring cuts are nearly one test, so a number's count as no more than this many.
DISTINCT_CUTS = 12
#: What is unexplained must stand out from so many draws of noise, by so many deviations. A
#: table with a sure line is likely to hold more, and one with none is likely to be noise.
N_DRAWS, DEVIATIONS, DEVIATIONS_FROM_NOTHING = 32, 1.0, 4.5
#: A table with so many sure lines is not a matter of a few rules, and needs no test.
MANY_LINES = 6
#: A card nearly separates the classes if it leaves less than this share of their deviance.
SEPARATED = 0.25
#: With fewer rows it may do so by luck, and then lines that seem needless are a safeguard.
ROWS_PER_CLASS = 100
#: The share of the ridge that keeps scores finite even then, and the tries that may be in vain.
FAINT, PATIENCE = 0.01, 2


def warranted(search: Search, draft: Draft, n_attributes: int) -> Draft:
    """Return the card without the lines that noise accounts for.

    `n_attributes` counts those too that were left out of the search as weaker.
    """
    language = search.language
    facts = search.problem._replace(targets=language.rows.labels())
    freedom = max(len(facts.targets) - 1, 1)

    def pruned(draft: Draft, sure: bool) -> Draft:
        while draft.rules:
            rivals = np.array([_rivals(language, rule, n_attributes) for rule in draft.rules])
            # As in Benjamini and Hochberg's procedure, the bar falls as more lines clear it.
            chance = min(FIRST_CHANCE + FALSE_SHARE * (len(rivals) - 1), WEAK_CHANCE)
            needed = chdtri(freedom, chance / rivals if sure else WEAK_CHANCE)
            support = _chi_squares(draft.solution, facts) / needed
            if support.min() >= 1:
                break
            draft = search.without(draft, int(support.argmin()))
        return draft

    with_weak = pruned(_unstacked(search, draft, facts), sure=False)
    sure = pruned(with_weak, sure=True)
    if sure is with_weak or len(sure.rules) >= MANY_LINES:
        return with_weak
    needed = DEVIATIONS if sure.rules else DEVIATIONS_FROM_NOTHING
    if _unexplained(search, sure.solution, facts, n_attributes) > needed:
        return with_weak
    # Lines that leant on the dropped ones may now have a better form.
    return pruned(search.improved(sure, len(sure.rules)), sure=True) if sure.rules else sure


def _unstacked(search: Search, draft: Draft, facts: Problem) -> Draft:
    """Drop the lines that only add to the score of a similar one, which the ridge holds down.

    That happens where the classes are nearly separated. Wald's statistic fails there, so the card
    is fitted again without each suspect, and with next to no ridge.
    """
    design, scores = draft.solution.design, draft.solution.coefficients
    left, whole = (evaluate(facts, each @ design)[1] for each in (scores, 0 * scores))
    if left > SEPARATED * whole or facts.weights.sum() < ROWS_PER_CLASS * max(len(scores), 2):
        return draft
    free, rules, in_vain = facts._replace(caution=FAINT), list(draft.rules), 0
    needed = chdtri(max(len(scores) - 1, 1), FIRST_CHANCE)
    best = solve(free, design, scores)
    untried = dict(zip(rules, search.losses(draft).round(3), strict=True))
    while in_vain < PATIENCE:
        uses = Counter(test.attribute for rule in rules for test in rule)
        suspects = [r for r in rules if r in untried and any(uses[t.attribute] > 1 for t in r)]
        if not suspects:
            break
        line = rules.index(min(suspects, key=untried.__getitem__))
        del untried[rules[line]]
        fewer = solve(free, np.delete(best.design, line + 1, axis=0), scores_without(best, line))
        if fewer.deviance < best.deviance + needed:
            best = fewer
            del rules[line]
        else:
            in_vain += 1
    return draft if rules == draft.rules else search.fit(rules, best.coefficients / 2)


def _rivals(language: Language, rule: Rule, n_attributes: int) -> float:
    """Return about how many rules are as plain as this one."""
    count = 1.0
    for attribute, entries in language.conditions(rule):
        n_entries = len(language.usable[attribute]) + language.has_blanks[attribute]
        if language.numeric[attribute]:
            count *= n_attributes * min(max(n_entries - 1, 1), DISTINCT_CUTS)
        else:
            count *= n_attributes * math.comb(n_entries, len(entries))
    return count


def _chi_squares(solution: Solution, facts: Problem) -> np.ndarray:
    """Return Wald's statistic of each line, after one Newton step towards the true classes.

    The ridge is left out, since it would speak for a line that only repeats others.
    """
    scores = solution.coefficients
    penalties = np.r_[0, ridges(facts, scores.shape[1])[1:]]
    inverses = np.linalg.inv(solution.hessians - 0.999 * np.diag(penalties))
    gradient = (facts.weights * (facts.targets - solution.probabilities)) @ solution.design.T
    stepped = scores + facts.share * (inverses @ gradient[..., None])[..., 0]
    variances = np.diagonal(inverses, axis1=1, axis2=2)
    agrees = (stepped * scores / variances).sum(axis=0) > 0
    return (agrees * (stepped**2 / variances).sum(axis=0) / facts.share)[1:]


def _unexplained(search: Search, solution: Solution, facts: Problem, n_attributes: int) -> float:
    """Return by how many deviations the attributes explain the residuals better than noise.

    The noise is the residuals with random signs: a wild bootstrap. An attribute may explain them by
    its best further line or, which tells a gentle slope far sooner, by a trend over its bins.
    """
    p, design = solution.probabilities, solution.design
    weights, inverses = facts.weights * p * (1 - p), np.linalg.inv(solution.hessians)
    signs = np.random.default_rng(0).choice([-1, 1], (N_DRAWS, len(facts.weights)))
    factors = np.vstack([facts.weights, signs * np.sqrt(facts.weights)])
    residuals = (facts.targets - p)[:, None] * factors
    residuals -= weights[:, None] * (residuals @ design.T @ inverses @ design)

    per_row = np.empty((p.shape[1], 2, *residuals.shape[:2]), np.float32)
    per_row[:, 0], per_row[:, 1] = residuals.transpose(2, 0, 1), weights.T[..., None]
    overlaps = (facts.has_base / (weights.sum(axis=1, keepdims=True) + 1e-6)).astype(np.float32)
    by_lines = search.scanner.scan(per_row, overlaps).gains

    trends = _trends(search.language)
    shared = np.array([(design * own) @ trends.T for own in weights])
    variances = weights @ trends.T**2 - (shared * (inverses @ shared)).sum(axis=1)
    by_trends = ((residuals @ trends.T) ** 2 / (variances[:, None] + 1)).sum(axis=0).T

    # On noise, the strongest of many attributes would each gain about this much more.
    head_start = 2 * math.log(n_attributes / len(by_lines))
    deviations = [0.0]
    for gains in by_lines, by_trends:
        real, *drawn = facts.share * gains.sum(axis=0, dtype=float)
        excess = real - head_start * len(gains) - np.mean(drawn)
        deviations.append(excess / (np.std(drawn, ddof=1) + 1e-3))
    return max(deviations)


def _trends(language: Language) -> np.ndarray:
    """Return each number's bin, less the mean one, and 0 for a blank; shape (numbers, rows)."""
    numbers = np.flatnonzero(language.numeric)
    bins, weights = language.rows.entries[numbers], language.rows.weights
    known = bins < np.take(language.sizes, numbers)[:, None]
    means = (bins * known) @ weights / (known @ weights + 1e-9)
    return (bins - means[:, None]) * known
