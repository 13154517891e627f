"""A conventional points card: for each attribute, a block of lines that do not overlap.

The blocks are cut to follow the refined learner's probabilities, which are far less noisy than the
classes. Their points are then a logistic regression on the classes. See doc/compact.md.

cuts, rows          the round numbers on offer, and the rows in those bins
segments, search    one attribute's best block, and the lines' share-out among the attributes
joint               the few lines over two attributes
scores              the points of given lines
layout              the lines that are printed, and their order
curve, tables       the measures by the number of lines, and the terms that score as the lines do
"""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import entr

from ...common.blocks import Progress, no_progress, stage
from ...common.coding import Coding
from ...common.softmax import softmax
from ...features import OTHER, Feature
from ...features.categorical import MANY_CATEGORIES
from ...features.numeric import level_code
from ..blas import single_threaded_blas
from ..counts import count
from ..fitted import Fitted
from ..sample import NUMERIC, Sample
from . import layout
from .curve import curve
from .cuts import candidate_cuts
from .joint import MOST_JOINT_LINES, joint_lines
from .rows import Rows, Rule
from .scores import Constraints, Regression
from .search import Draft, Search
from .segments import MOST_BINS, Axis, Block
from .tables import FittedLines, tables

__all__ = ["FittedLines", "Plan", "Rule", "compact"]

#: The search looks only at so many attributes, and at so many rows x scored classes.
MOST_ATTRIBUTES, MOST_CELLS = 100, 40_000
#: The deviance that a line must gain. The first must gain more, by the number of attributes, so
#: that noise gets none. Later lines bring the card nearer to the curves, which steadies it.
FIRST_GAIN, LEAST_GAIN = 2.0, 1.0
#: In a long table a line must also gain this share of the classes' whole deviance.
LEAST_SHARE = 4e-4
#: How far from 0 a block's mean score may lie; and a long list's, of which few can be named.
SLACK, LONG_LIST_SLACK = 0.05, 0.2
#: A line names as many categories as fit so many letters on average, within these bounds.
LINE_LETTERS, FEWEST_NAMES, MOST_NAMES = 110, 6, 12


class Plan(NamedTuple):
    """What the user asks of a card. Attributes are given by their indices."""

    max_lines: int
    joins: bool  # whether a line may join two attributes
    directions: Mapping[int, int]
    own: Collection[int]  # the attributes whose values are the user's bins or groups
    searched: Collection[int]  # those that may get new lines
    kept: Sequence[Rule]
    kept_cuts: Mapping[int, np.ndarray]
    conventional: bool  # false if the kept lines are not centred blocks


@single_threaded_blas()
def compact(
    sample: Sample,
    features: Sequence[Feature],
    refined: Fitted | None,
    plan: Plan,
    progress: Progress = no_progress,
) -> FittedLines:
    """Fit the lines. `refined` is a fit on the same sample, unless no attribute is searched."""
    searched = _strongest(refined, features, plan) if refined else []
    kept = dict.fromkeys(attribute for rule in plan.kept for attribute, _ in rule)
    coding = _grid(sample, searched, plan)
    counts = count(sample, coding)
    targets = _probabilities(refined, sample) if refined else np.eye(sample.n_classes)[sample.y]
    attributes = sorted([*searched, *kept], key=lambda attribute: features[attribute].name)
    rows = Rows.of(sample, coding, attributes, targets)
    axes = {a: _axis(a, features[a], coding, counts.per_value, plan) for a in [*searched, *kept]}
    centred = {a: (axis.shared, axis.slack) for a, axis in axes.items() if plan.conventional}
    steady = {a: (x.direction, len(x.shared)) for a, x in axes.items() if x.direction}

    rules, held = list(plan.kept), _held(rows, axes, searched, plan)
    if searched:
        few = rows.sampled(MOST_CELLS // rows.targets.shape[1])
        draft = _searched(few, axes, held, Constraints(centred, steady), plan, progress)
        rules += [rule for rule in draft.rules if rule[0][0] not in kept]
        rules = layout.in_order(layout.filled(rules, axes, held, plan.max_lines), axes)
        steady = {a: way for a, way in draft.steady.items() if a not in held} | steady
        if plan.max_lines == 1 and not plan.kept and rules:
            # One line cannot lie both above and below the average, so the rarer side gets it.
            rules, centred = [rules[np.argmin(rows.weights @ rows.holds(rules))]], {}
    constraints = Constraints(centred, steady)
    while True:
        base, points, worth = Regression(rows, rules, constraints).rounded()
        tidy = layout.tidied(rules, points, axes, {*held, *kept})
        if tidy == rules:
            break
        rules = tidy
    if not rules:  # every row gets the smoothed prior, as from the other learners
        logs = np.log(sample.class_counts + 1)
        base = (logs - logs[0])[-len(base) :] / worth
    given = layout.groups_by_points(dict(zip(rules, points, strict=True)), axes, kept)
    fitted = tables(sample, features, coding, given, base, worth)
    trials = curve(rows, axes, held, len(rules), stage(progress, 0.7, 1)) if not plan.kept else ()
    conventional = plan.conventional and (bool(centred) or not rules)
    fitted.points = fitted.points._replace(curve=trials, conventional=conventional)
    return fitted


def _searched(
    rows: Rows,
    axes: Mapping[int, Axis],
    held: Mapping[int, Block],
    constraints: Constraints,
    plan: Plan,
    progress: Progress,
) -> Draft:
    """Choose the plain lines, and let joint lines take the place of the weakest."""
    search = Search(rows, axes, held)
    max_lines = plan.max_lines - sum(len(rule) > 1 for rule in plan.kept)
    max_lines = max(max_lines, 1 if plan.kept else 2)
    classes = np.bincount(rows.y, rows.weights)
    least = max(LEAST_GAIN, LEAST_SHARE * 2 * classes.sum() * entr(classes / classes.sum()).sum())
    least_gains = max(FIRST_GAIN + math.log(len(axes)), least), least
    drafts = [search.draft()]
    drafts += [search.draft() for _ in search.grow(max_lines, least_gains, stage(progress, 0, 0.5))]

    def leaving(room: int) -> Draft:
        return next((d for d in reversed(drafts) if len(d.rules) <= max_lines - room), drafts[0])

    room = min(MOST_JOINT_LINES, max_lines // 4, max_lines - len(drafts[0].rules))
    while plan.joins and room > 0:
        progress(0.6)
        draft = leaving(room)
        joint = joint_lines(rows, draft.rules, axes, constraints, search.price, room)
        if leaving(len(joint)) is draft:
            return draft._replace(rules=[*draft.rules, *joint])
        room = len(joint)  # the longer draft may have other cut points, so they are sought again
    return leaving(0)


def _strongest(refined: Fitted, features: Sequence[Feature], plan: Plan) -> list[int]:
    """Return the attributes to search, with ties broken by name and not by the columns' order."""
    telling = [a for a in np.flatnonzero(refined.counts.informative).tolist() if a in plan.searched]
    telling.sort(key=lambda a: (a not in plan.own, -round(refined.weights[a], 5), features[a].name))
    return telling[:MOST_ATTRIBUTES]


def _grid(sample: Sample, searched: Sequence[int], plan: Plan) -> Coding:
    """Bin the searched numbers at every cut point that a line may have."""
    cuts = dict.fromkeys(np.flatnonzero(sample.n_values == NUMERIC).tolist(), np.empty(0))
    for i in cuts.keys() & searched:
        column = sample.known_values(i)
        cuts[i] = np.unique(column.values)[1:] if i in plan.own else candidate_cuts(column)
    return Coding(sample.n_values, {**cuts, **plan.kept_cuts}, sample.special)


def _axis(attribute: int, feature: Feature, coding: Coding, rows: np.ndarray, plan: Plan) -> Axis:
    size, start = coding.sizes[attribute] + 1, coding.starts[attribute]
    usable = rows[start : start + size] > 0
    # Values that training never saw join "(other)", and they must add nothing.
    if feature.other or feature.codes[-1:] == (level_code(OTHER),):
        usable[-2] = False
    is_ordered = attribute in coding.cuts
    n_shared = len(coding.cuts[attribute]) + 1 if is_ordered else size - 1
    usable[:n_shared] |= is_ordered
    shared, single = np.split(np.flatnonzero(usable), [np.count_nonzero(usable[:n_shared])])
    if is_ordered:
        return Axis(size, shared, single, True, plan.directions.get(attribute, 0), n_shared, SLACK)
    letters = np.mean([len(label) + 2 for label in feature.labels])
    longest = int(np.clip(LINE_LETTERS / letters, FEWEST_NAMES, MOST_NAMES))
    slack = LONG_LIST_SLACK if len(shared) > MANY_CATEGORIES else SLACK
    return Axis(size, shared, single, False, 0, longest, slack)


def _held(
    rows: Rows, axes: Mapping[int, Axis], searched: list[int], plan: Plan
) -> dict[int, Block]:
    """Return the kept blocks; and a line for each of the user's bins, if all those find room."""
    held: dict[int, Block] = {a: [] for a in axes if a not in searched}
    for (attribute, line), *others in plan.kept:
        if not others:
            held[attribute].append(line)
    own: dict[int, Block] = {}
    for attribute in set(searched) & set(plan.own):
        axis = axes[attribute]
        counts = np.bincount(rows.entries[attribute], rows.weights, axis.size)
        entries = [*axis.shared, *axis.single[counts[axis.single] >= rows.line_rows]]
        if len(entries) > 1 and (axis.is_ordered or len(axis.shared) <= MOST_BINS):
            own[attribute] = [(int(entry),) for entry in entries]
    fits = len(plan.kept) + sum(map(len, own.values())) <= plan.max_lines
    return held | own if fits else held


def _probabilities(refined: Fitted, sample: Sample) -> np.ndarray:
    """Return the predictions for the training rows; shape (rows, classes)."""
    scores = refined.counts.coding.one_hot(sample.rows()).add_up(refined.table)
    return softmax(scores + refined.log_prior)[0]
