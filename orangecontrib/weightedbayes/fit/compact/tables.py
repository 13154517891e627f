"""From lines to the tables that every method ends in, cut only where a line cuts."""

from collections.abc import Sequence

import numpy as np

from ...common.coding import Coding
from ...features import Feature
from ...model.points import Condition, Line, Points, point_tables
from ..counts import Counts, count
from ..fitted import Fitted, Pair
from ..sample import Sample
from .rows import entries_of
from .rules import Rule, Test


class FittedLines(Fitted):
    """A fit, with the lines that it is made of. Their classes are those that have rows."""

    points: Points


def tables(
    sample: Sample,
    features: Sequence[Feature],
    fine: Coding,
    given: dict[Rule, np.ndarray],
    log_prior: np.ndarray,
    worth: float,
) -> FittedLines:
    """Lay out rules over the bins of `fine`, each with its points. The base is left at 0."""
    coding, given = _coarsened(sample, fine, given)
    counts, names = count(sample, coding), [feature.name for feature in features]
    entries = {a: entries_of(sample, coding, a) for a in {t.attribute for r in given for t in r}}
    lines = {
        rule: Line(
            tuple(Condition(names[attribute], own) for attribute, own in rule),
            tuple(points.tolist()),
            tuple(_rows_of(rule, entries, sample).tolist()),
        )
        for rule, points in given.items()
    }
    classes = tuple(range(sample.n_classes))[-1 if sample.n_classes <= 2 else 0 :]
    points = Points(classes, (0,) * len(classes), tuple(lines.values()), worth)

    terms: list[tuple[int, ...]] = [(attribute,) for attribute in entries]
    terms += sorted({tuple(test.attribute for test in rule) for rule in given if len(rule) == 2})
    binned = [
        features[a].replace(cuts=tuple(coding.cuts[a])) if a in coding.cuts else features[a]
        for a in entries
    ]
    wholes = point_tables(points, binned, [tuple(names[a] for a in term) for term in terms])
    table, sizes, pairs = np.zeros(counts.table.shape), np.zeros(len(names)), list[Pair]()
    for term, whole in zip(terms, wholes, strict=True):
        scores = np.zeros((*whole.shape[:-1], sample.n_classes))
        scores[..., classes] = worth * whole
        cells = np.ravel_multi_index([*(entries[a] for a in term), sample.y], scores.shape)
        rows = np.bincount(cells, sample.row_weights, scores.size).reshape(scores.shape)
        size = _importance(scores.reshape(-1, sample.n_classes), rows.sum(axis=-1).ravel())
        if len(term) == 1:
            table[coding.starts[term[0]] : coding.missing[term[0]] + 1] = scores
            sizes[term] = size
            continue
        if not sample.learns_blanks:
            rows[-1] = rows[:, -1] = 0
        pairs.append(Pair((term[0], term[1]), scores, size, rows))
    fitted = _weighted(counts, log_prior, table, sizes, pairs)
    fitted.points = points._replace(lines=_in_order(lines, sizes, pairs, names))
    return fitted


def _coarsened(
    sample: Sample, fine: Coding, given: dict[Rule, np.ndarray]
) -> tuple[Coding, dict[Rule, np.ndarray]]:
    """Keep the cuts at which some test begins or ends, and number the tests' entries anew."""
    used = {attribute: np.zeros(len(cuts), bool) for attribute, cuts in fine.cuts.items()}
    for attribute, entries in (test for rule in given for test in rule):
        if attribute in used:
            used[attribute] |= np.diff(np.isin(np.arange(fine.sizes[attribute]), entries))

    def renumbered(test: Test) -> Test:
        if test.attribute not in used:
            return test
        places = np.cumsum([0, *used[test.attribute], 1])  # the last is for blanks
        return test._replace(entries=tuple(np.unique(places.take(test.entries)).tolist()))

    coding = Coding(sample.n_values, {a: fine.cuts[a][kept] for a, kept in used.items()})
    return coding, {tuple(map(renumbered, rule)): points for rule, points in given.items()}


def _rows_of(rule: Rule, entries: dict[int, np.ndarray], sample: Sample) -> np.ndarray:
    holds = np.all([np.isin(entries[attribute], own) for attribute, own in rule], axis=0)
    return np.bincount(sample.y, sample.row_weights * holds, sample.n_classes)


def _importance(scores: np.ndarray, rows: np.ndarray) -> float:
    """Sum up how far the rows' scores lie from the average row's, wherever the lines put 0."""
    scores = scores - np.average(scores, axis=0, weights=rows)
    return float(np.abs(scores - scores.mean(axis=1, keepdims=True)).mean(axis=1) @ rows)


def _weighted(
    counts: Counts, log_prior: np.ndarray, table: np.ndarray, sizes: np.ndarray, pairs: list[Pair]
) -> FittedLines:
    """Scale the terms' mean sizes so that the largest is 1, and put the strongest pair first."""
    largest = max([sizes.max(initial=0), *(pair.weight for pair in pairs)]) or 1
    scaled = [pair._replace(weight=float(pair.weight / largest)) for pair in pairs]
    scaled.sort(key=lambda pair: -round(pair.weight, 9))
    return FittedLines(counts, log_prior, table, sizes / largest, None, tuple(scaled))


def _in_order(
    lines: dict[Rule, Line], sizes: np.ndarray, pairs: list[Pair], names: Sequence[str]
) -> tuple[Line, ...]:
    """Put each line under its stronger attribute, which it names first; the strongest on top."""
    strengths = sizes.copy()
    for pair in pairs:
        strengths[list(pair.attributes)] += pair.weight / 2
    shares = (strengths / (strengths.sum() or 1)).round(9)
    ranks = {name: (-share, name) for name, share in zip(names, shares, strict=True)}

    def place(line: Line) -> tuple:
        first, *others = line.conditions
        return ranks[first.feature], len(others), first.entries, others

    turned = (
        line._replace(conditions=tuple(sorted(line.conditions, key=lambda c: ranks[c.feature])))
        for line in lines.values()
    )
    return tuple(sorted(turned, key=place))
