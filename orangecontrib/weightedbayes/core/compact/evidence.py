"""Keeps the lines that the true classes warrant. The teacher, too, has learnt some noise.

A line is *sure* if chance would hardly give so good a one among all that might have been written.
The others are weak alone. They stay if the sure lines leave something unexplained, since many weak
lines are then better than none.
"""

import math

import numpy as np
from scipy.special import chdtri

from .logistic import Problem, Solution, ridges
from .rules import Language, Rule
from .search import Draft, Search

#: The chance of a sure line on noise, and that with which noise would pass for a weak line.
SURE_CHANCE, WEAK_CHANCE = 0.01, 0.3
#: Neighbouring cuts are nearly one test, so a number's count as no more than this many.
DISTINCT_CUTS = 12
#: What is unexplained must stand out from so many draws of noise, by so many deviations.
N_DRAWS, DEVIATIONS = 24, 3.0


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
            needed = chdtri(freedom, SURE_CHANCE / rivals if sure else WEAK_CHANCE)
            support = _chi_squares(draft.solution, facts) / needed
            if support.min() >= 1:
                break
            draft = search.without(draft, int(support.argmin()))
        return draft

    with_weak = pruned(draft, sure=False)
    sure = pruned(with_weak, sure=True)
    if sure is with_weak or _leaves_signal(search, sure.solution, facts, n_attributes):
        return with_weak
    # Lines that leant on the dropped ones may now have a better form.
    return pruned(search.improved(sure, len(sure.rules)), sure=True) if sure.rules else sure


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


def _leaves_signal(search: Search, solution: Solution, facts: Problem, n_attributes: int) -> bool:
    """Test whether the attributes' best further lines, together, gain more than on noise.

    The noise is the residuals with random signs: a wild bootstrap.
    """
    p, design = solution.probabilities, solution.design
    weights, inverses = facts.weights * p * (1 - p), np.linalg.inv(solution.hessians)
    signs = np.random.default_rng(0).choice([-1, 1], (N_DRAWS, len(facts.weights)))
    factors = np.vstack([facts.weights, signs * np.sqrt(facts.weights)])
    residuals = (facts.targets - p)[:, None] * factors
    residuals -= weights[:, None] * (residuals @ design.T @ inverses @ design)
    per_row = np.array(np.broadcast_arrays(residuals, weights[:, None]), np.float32)
    overlaps = np.float32(facts.has_base / (weights.sum(axis=1, keepdims=True) + 1e-6))
    gains = facts.share * search.scanner.scan(per_row, overlaps).gains
    real, *drawn = gains.sum(axis=0, dtype=float)
    # On noise, the strongest of many attributes would each gain about this much more.
    head_start = 2 * math.log(n_attributes / len(gains)) * len(gains)
    return bool(real - head_start > np.mean(drawn) + DEVIATIONS * np.std(drawn, ddof=1))
