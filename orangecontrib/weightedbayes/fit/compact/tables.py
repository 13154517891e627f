"""From lines to the tables that every method ends in, cut only where a line cuts."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import logsumexp

from ...common.coding import Coding
from ...features import Feature
from ...model.points import Condition, Line, Points
from ..counts import count, crosstab, entries_of
from ..fitted import Fitted, Pair
from ..information import effect_sizes
from ..sample import Sample
from .rows import Rule, Test


class FittedLines(Fitted):
    """A fit, with the lines that it is made of. Their classes are those that have rows."""

    points: Points


def tables(
    sample: Sample,
    features: Sequence[Feature],
    grid: Coding,
    given: Mapping[Rule, np.ndarray],
    base: np.ndarray,
    worth: float,
) -> FittedLines:
    """Lay out rules over the bins of `grid`, each with its points. The lines keep their order."""
    coding, given = _coarsened(sample, grid, given)
    counts, n_classes = count(sample, coding), sample.n_classes
    classes = tuple(range(n_classes))[-1 if n_classes <= 2 else 0 :]
    entries = {a: entries_of(sample, coding, a) for a in {a for rule in given for a, _ in rule}}
    scores: dict[tuple[int, ...], np.ndarray] = {}
    rows: dict[tuple[int, ...], np.ndarray] = {}
    lines = []
    for rule, points in given.items():
        term, cells = zip(*sorted(rule), strict=True)
        if term not in scores:
            scores[term] = np.zeros((*(coding.sizes[a] + 1 for a in term), n_classes))
            places = [*(entries[a] for a in term), sample.y]
            rows[term] = crosstab(places, scores[term].shape, sample.row_weights)
        scores[term][np.ix_(*cells, classes)] += worth * points
        held = rows[term][np.ix_(*cells)].reshape(-1, n_classes).sum(axis=0)
        conditions = tuple(Condition(features[attribute].name, own) for attribute, own in rule)
        lines.append(Line(conditions, tuple(points.tolist()), tuple(held.tolist())))

    sizes = {term: _importance(scores[term], rows[term]) for term in scores}
    largest = max(sizes.values(), default=0) or 1
    table, weights, pairs = np.zeros(counts.table.shape), np.zeros(len(features)), []
    for term in sorted(scores, key=lambda term: -round(sizes[term] / largest, 9)):
        if len(term) == 1:
            table[coding.starts[term[0]] : coding.missing[term[0]] + 1] = scores[term]
            weights[term] = sizes[term] / largest
            continue
        if not sample.learns_missing:
            rows[term][-1] = rows[term][:, -1] = 0
        pairs.append(Pair((term[0], term[1]), scores[term], sizes[term] / largest, rows[term]))
    intercept = np.zeros(n_classes)
    intercept[list(classes)] = worth * base
    # This shift makes it a distribution's logarithm, and leaves all sums exact.
    intercept -= np.round(logsumexp(intercept) * 2**36) / 2**36
    fitted = FittedLines(counts, intercept, table, weights, pairs=tuple(pairs))
    fitted.points = Points(classes, (0,) * len(classes), tuple(lines), worth)
    return fitted


def _coarsened(
    sample: Sample, grid: Coding, given: Mapping[Rule, np.ndarray]
) -> tuple[Coding, dict[Rule, np.ndarray]]:
    """Keep the cut points at which some test begins or ends, and number the entries anew."""
    used = {attribute: np.zeros(len(cuts), bool) for attribute, cuts in grid.cuts.items()}
    for attribute, entries in (test for rule in given for test in rule):
        if attribute in used:
            used[attribute] |= np.diff(np.isin(np.arange(len(used[attribute]) + 1), entries))

    def renumbered(test: Test) -> Test:
        attribute, entries = test
        if attribute not in used:
            return test
        after_bins = [1] * (grid.sizes[attribute] - len(used[attribute]))
        places = np.cumsum([0, *used[attribute], *after_bins])
        return attribute, tuple(np.unique(places.take(entries)).tolist())

    cuts = {attribute: grid.cuts[attribute][kept] for attribute, kept in used.items()}
    coding = Coding(sample.n_values, cuts, sample.special)
    return coding, {tuple(map(renumbered, rule)): points for rule, points in given.items()}


def _importance(scores: np.ndarray, counts: np.ndarray) -> float:
    """Sum up how far the rows' scores lie from the average row's."""
    scores, rows = scores.reshape(-1, scores.shape[-1]), counts.sum(axis=-1).ravel()
    return float(effect_sizes(scores - np.average(scores, axis=0, weights=rows)) @ rows)
