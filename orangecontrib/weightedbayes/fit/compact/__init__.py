"""A base and a few lines of whole points, which imitate a pairwise model: its teacher.

The teacher's probabilities are far less noisy than the classes, so a search can try many thousands
of rules on them without fitting chance. See doc/compact.md.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import logsumexp

from ...common.blocks import Progress, no_progress, stage
from ...common.coding import Coding
from ...common.softmax import softmax
from ...features import Feature
from ...model.points import Trial
from ..blas import single_threaded_blas
from ..fitted import Fitted
from ..sample import NUMERIC, Sample
from . import curve
from .cuts import candidate_cuts
from .evidence import warranted
from .logistic import Problem
from .rounding import rounded
from .rows import Rows, entries_of, merged_rows, thinned
from .rules import Language, Limits, Rule, Test
from .search import Search
from .tables import FittedLines, tables

__all__ = ["FittedLines", "Limits", "compact"]

#: The search looks only at so many attributes: those that the teacher makes most of.
MOST_ATTRIBUTES = 100
#: The true classes' share in the probabilities to fit. They know what the teacher smooths away.
LABEL_SHARE = 0.25
#: The rounds that only swap lines. They gain less where the teacher has no pairs, and cost more
#: with more classes.
N_POLISHING, N_POLISHING_NO_PAIRS, N_POLISHING_MORE_CLASSES = 4, 2, 1
#: The worth of a point in a card that has no lines.
IDLE_WORTH = 0.125


@single_threaded_blas()
def compact(
    sample: Sample,
    features: Sequence[Feature],
    teacher: Fitted,
    limits: Limits,
    progress: Progress = no_progress,
) -> FittedLines:
    """Fit the lines. `teacher` is a fit on the same sample."""
    attributes = _strongest(teacher, features)
    coding = _fine_coding(sample, features, attributes)
    log_prior = np.log((sample.class_counts + 1) / (sample.class_counts + 1).sum())
    if not attributes:
        return tables(sample, features, coding, {}, log_prior, IDLE_WORTH)

    places = {attribute: place for place, attribute in enumerate(attributes)}
    directions = {places[a]: sign for a, sign in limits.directions.items() if a in places}
    paired = (sorted(places[a] for a in p.attributes if a in places) for p in teacher.pairs)
    seeds = list(dict.fromkeys(place for pair in paired for place in pair))
    prior = (log_prior[1:] - log_prior[0] if sample.n_classes == 2 else log_prior)[:, None]

    def search_on(rows: Rows, label_share: float, caution: float) -> Search:
        sizes, numeric = coding.sizes[attributes].tolist(), coding.is_numeric[attributes].tolist()
        pooled = [features[attribute].other for attribute in attributes]
        language = Language(rows, sizes, numeric, pooled, limits._replace(directions=directions))
        targets = label_share * rows.labels() + (1 - label_share) * rows.targets
        # Where blanks are no evidence, a row of them must get the prior, so that is the base.
        problem = Problem(targets, rows.weights, prior, limits.learns_blanks, caution)
        return Search(language, problem, seeds)

    rows = merged_rows(sample, coding, attributes, _probabilities(teacher, sample))
    search = search_on(thinned(rows), LABEL_SHARE, 1.0)
    draft = search.grow(_n_polishing(sample, teacher), stage(progress, 0.05, 0.6))[-1]
    rules, solution = warranted(search, draft, int(teacher.counts.informative.sum()))
    given: dict[Rule, np.ndarray] = {}
    worth = IDLE_WORTH
    if rules:
        signs = np.array([search.language.sign(rule) for rule in rules])
        points, worth = rounded(search.problem, solution, signs)
        for rule, own in zip(rules, points.T[1:], strict=True):
            if own.any():
                given[tuple(Test(attributes[place], entries) for place, entries in rule)] = own
        if limits.learns_blanks:
            log_prior = _log_distribution(worth * points[:, 0])
    fitted = tables(sample, features, coding, given, log_prior, worth)

    trials: tuple[Trial, ...] = ()
    if parts := curve.split(rows):
        learning, held = parts
        search = search_on(learning, 1.0, curve.CAUTION)
        trials = curve.curve(search, held, len(given), stage(progress, 0.65, 1))
    fitted.points = fitted.points._replace(curve=trials)
    return fitted


def _n_polishing(sample: Sample, teacher: Fitted) -> int:
    if sample.n_classes > 2:
        return N_POLISHING_MORE_CLASSES
    return N_POLISHING if teacher.pairs else N_POLISHING_NO_PAIRS


def _strongest(teacher: Fitted, features: Sequence[Feature]) -> list[int]:
    """Return the attributes to search, by name, so that the columns' order breaks no tie."""
    weights = teacher.weights.copy()
    for pair in teacher.pairs:
        weights[list(pair.attributes)] += pair.weight
    telling = np.flatnonzero(teacher.counts.informative).tolist()
    telling.sort(key=lambda attribute: (-round(weights[attribute], 5), features[attribute].name))
    return sorted(telling[:MOST_ATTRIBUTES], key=lambda attribute: features[attribute].name)


def _fine_coding(sample: Sample, features: Sequence[Feature], attributes: list[int]) -> Coding:
    """Bin the numbers among `attributes` at every cut that a line may have."""
    cuts = dict.fromkeys(np.flatnonzero(sample.n_values == NUMERIC).tolist(), np.empty(0))
    for i in cuts.keys() & attributes:
        cuts[i] = candidate_cuts(sample.known_values(i), features[i].kind == "time")
    return Coding(sample.n_values, cuts)


def _probabilities(teacher: Fitted, sample: Sample) -> np.ndarray:
    """Return the teacher's predictions for the training rows; shape (rows, classes)."""
    coding = teacher.counts.coding
    scores = coding.one_hot(sample.rows()).add_up(teacher.table) + teacher.log_prior
    paired = {attribute for pair in teacher.pairs for attribute in pair.attributes}
    entries = {attribute: entries_of(sample, coding, attribute) for attribute in paired}
    for pair in teacher.pairs:
        scores += pair.scores[tuple(entries[attribute] for attribute in pair.attributes)]
    return softmax(scores)[0]


def _log_distribution(base: np.ndarray) -> np.ndarray:
    """Turn the base's scores into an intercept, by a shift that leaves all sums exact."""
    scores = np.r_[0, base] if len(base) == 1 else base
    return scores - np.round(logsumexp(scores) * 2**36) / 2**36
