"""Applies the rules of `features.screening` to a tally, as `recipes.screening` does to rows."""

from typing import NamedTuple

import numpy as np

from ...common.messages import listing
from ...features import OTHER, Feature, screening
from ..recipes import Recipe
from ..sample import remainder
from .histogram import Histogram, summed
from .tally import MOST_CATEGORIES, Tally


class Screened(NamedTuple):
    """A tally of the columns to fit on, and the names of the others."""

    tally: Tally
    left_out: tuple[str, ...]
    identifiers: tuple[str, ...]


class _Column(NamedTuple):
    feature: Feature
    histogram: Histogram
    drawn: np.ndarray


def screened(tally: Tally, recipe: Recipe, unit: float) -> Screened:
    """Leave out identifiers, pool rare categories and recode ticks; `unit` is as in `Totals`."""
    if texts := [feature.name for feature in tally.features if feature.kind == "text"]:
        raise ValueError(f"The {recipe.name} learner takes no text, as in {listing(texts)}.")
    # Declared counts make each row a summary of many, which may well have a value of its own.
    summaries = recipe.row_weights == "counts" and tally.weights.typical > 1 + 1e-9
    drawn = tally.draw.columns if tally.draw else [np.empty(0, int)] * len(tally.features)
    kept, ignored, identifiers = [], [], []
    for column in map(_Column, tally.features, tally.histograms, drawn):
        name, declared = column.feature.name, recipe.declares(column.feature)
        if name in tally.overflowed and declared:
            raise ValueError(
                f"'{name}' has more than {MOST_CATEGORIES:,} categories. Set its type to ignore."
            )
        if name in tally.overflowed:
            identifiers.append(name)
        elif recipe.ignores(column.feature):
            ignored.append(name)
        elif (not (declared or summaries) and _is_identifier(column, tally)) or not (
            pooled := _pooled(column, unit, declared)
        ):
            identifiers.append(name)
        else:
            kept.append(_ticked(pooled, tally.class_counts, declared))
    tally = tally._replace(
        features=tuple(column.feature for column in kept),
        histograms=tuple(column.histogram for column in kept),
        draw=tally.draw and tally.draw._replace(columns=tuple(column.drawn for column in kept)),
    )
    return Screened(tally, (*ignored, *identifiers), tuple(identifiers))


def _is_identifier(column: _Column, tally: Tally) -> bool:
    feature, histogram, drawn = column
    # A tally has weights, and not rows. With unequal weights this is an estimate.
    rows = histogram.counts.sum(axis=1) * (tally.weights.n_rows / tally.weights.total)
    n_filled, (low, high) = round(rows.sum()), histogram.span
    if feature.categories is not None:
        return screening.is_identifier(int(np.count_nonzero(rows)), n_filled)
    if feature.kind != "number" or not screening.could_be_counter(
        feature.name, n_filled, low, high
    ):
        return False
    if not histogram.on_grid:
        values = histogram.values
        return len(values) >= n_filled and bool(
            np.isfinite(values).all() and not (values % 1).any()
        )
    # A grid hides repeats. They show among the drawn rows, or as more rows than a cell has numbers.
    values = drawn[~np.isnan(drawn)]
    if not len(values) or (np.floor(values) < values).any() or len(np.unique(values)) < len(values):
        return False
    room = np.diff(np.ceil(np.clip(np.r_[histogram.values, np.inf], low, high + 1)))
    unequal = abs(tally.weights.typical * tally.weights.n_rows / tally.weights.total - 1) > 1e-9
    return unequal or bool((rows.round() <= room).all())


def _pooled(column: _Column, unit: float, declared: bool) -> _Column | None:
    feature, histogram, drawn = column
    if feature.categories is None:
        return column
    rows = histogram.counts.sum(axis=1) * unit
    if feature.other:  # an earlier `fit` has pooled it, so it stays pooled however few are left
        common = (rows >= screening.FEWEST_ROWS - 1e-9) & (
            np.array(feature.labels, object) != OTHER
        )
        names = [name for name, kept in zip(feature.labels, common, strict=True) if kept]
        places = np.where(common, common.cumsum() - 1, len(names))
        found = screening.Pooled(feature.replace(categories=(*names, OTHER)), places)
    elif (pooled := screening.pooled(feature, rows, declared)) is not None:
        found = pooled
    else:
        return None
    if found.feature == feature:
        return column
    (feature, codes), used = found, found.codes >= 0
    counts = summed(codes[used], histogram.counts[used], feature.size)
    return _Column(feature, Histogram(np.arange(feature.size), counts), np.append(codes, -1)[drawn])


def _ticked(column: _Column, class_counts: np.ndarray, declared: bool) -> _Column:
    feature, histogram, drawn = column
    kept_numeric = feature.kind == "time" or (feature.kind == "number" and declared)
    if kept_numeric or len(histogram.values) != 1 or not histogram.counts.any():
        return column
    (low, high), blanks = histogram.span, remainder(class_counts, histogram.counts[0])
    if not blanks.any() or (histogram.on_grid and low != high):
        return column
    ticked = screening.ticked(feature, low if histogram.on_grid else histogram.values[0])
    is_blank = np.isnan(drawn) if feature.categories is None else drawn < 0
    counts = np.vstack([histogram.counts, blanks])
    return _Column(ticked, Histogram(np.arange(2), counts), is_blank.astype(np.int8))
