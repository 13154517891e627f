"""From a finished fit to its tables, with each pair's purified."""

import numpy as np

from ...common.blocks import Progress
from ..counts import crosstab, entries_of
from ..fitted import Fitted, Pair
from ..information import effect_sizes, ratio
from .additive import AdditiveFit
from .curvature import Curvature


def tables(fit: AdditiveFit, curvature: Curvature, progress: Progress) -> Fitted:
    """Return the model; its weights are the mean sizes of the terms' contributions."""
    counts, design, coefficients = fit.counts, fit.design, fit.point.coefficients
    coding, sample = counts.coding, fit.sample
    table = design.basis @ coefficients[: design.n_single]
    used = {axis.attribute for basis in design.pairs for axis in basis.axes}
    values = {attribute: entries_of(sample, coding, attribute) for attribute in used}
    pairs = []
    for k, basis in enumerate(design.pairs):
        progress(k / len(design.pairs))
        first, second = (axis.attribute for axis in basis.axes)
        basis_values = basis.factors[0][:, None] * basis.factors[1]
        errors = curvature.pair_errors(k, basis_values.reshape(-1, basis_values.shape[2]))
        cells = np.ix_(basis.axes[0].levels, basis.axes[1].levels)
        errors = errors.reshape(*basis_values.shape[:2], -1)[cells]
        scores = (basis_values @ coefficients[design.spans[k]])[cells]
        places = values[first], values[second], sample.y
        by_class = crosstab(places, scores.shape, sample.row_weights)
        if not sample.learns_missing:
            by_class[-1] = by_class[:, -1] = 0
        rows = by_class.sum(axis=2)
        slots = [slice(coding.starts[a], coding.missing[a] + 1) for a in (first, second)]
        seen = [counts.table[each].sum(axis=1, keepdims=True) > 0 for each in slots]
        mean, down, across = additive_part(scores, rows)
        scores = (scores - mean - down[:, None] - across) * (seen[0][:, None] & seen[1])
        table[slots[0]] += down
        table[slots[1]] += across
        table += fit.offset[:, None] * mean
        size = (effect_sizes(scores) * rows).sum()
        pairs.append(Pair((first, second), scores, size, by_class, errors))
    sizes = coding.sum_by_attribute(effect_sizes(table) * counts.per_value)
    largest = max([sizes.max(), *(pair.weight for pair in pairs)])
    # Scaling to a largest weight of 1 would blow rounding up into evidence.
    largest = largest if largest > 1e-12 * counts.classes.sum() else np.inf
    pairs = [pair._replace(weight=float(pair.weight / largest)) for pair in pairs]
    pairs.sort(key=lambda pair: -round(pair.weight, 9))
    log_prior, errors = fit.point.objective.log_prior, curvature.single_errors()
    doubts = fit.converged, fit.contradicted(curvature)
    return Fitted(counts, log_prior, table, sizes / largest, errors, tuple(pairs), *doubts)


def additive_part(scores: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the mean and the two centred single tables that come nearest to a pair's table.

    Nearest is by least squares over the training rows, so what is left has a mean of 0 over the
    rows that have any one value of either attribute.
    """
    if len(rows) < rows.shape[1]:
        mean, across, down = additive_part(scores.transpose(1, 0, 2), rows.T)
        return mean, down, across
    shares = ratio(rows, rows.sum())
    first, second = shares.sum(axis=1), shares.sum(axis=0)
    # A trace of independence settles the split where one attribute determines the other.
    shares = (1 - 1e-7) * shares + 1e-7 * np.outer(first, second)
    weighted = scores * shares[..., None]
    mean = weighted.sum(axis=(0, 1))
    given, line_means = ratio(shares, first[:, None]), ratio(weighted.sum(axis=1), first[:, None])
    # The normal equations of the second table, with the first eliminated and a mean of 0.
    matrix = np.diag(second + (second == 0)) - shares.T @ given + np.outer(second, second)
    across = np.linalg.solve(matrix, weighted.sum(axis=0) - shares.T @ line_means)
    return mean, (line_means - given @ across - mean) * (first > 0)[:, None], across
