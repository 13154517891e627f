"""From a source to a scorecard: by its counts where they are enough, or else on a sample."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import compress
from typing import Protocol, cast

import numpy as np

from ...common.blocks import Progress, no_progress, stage
from ...features.labels import class_name
from ...model.card import Card
from ..likelihoods import Likelihoods
from ..recipes import Dataset, Recipe, Weighted
from ..recipes.deciles import with_counted_deciles
from ..sample import Sample
from ..weighting import SCHEMES
from .draw import Draw
from .grid import Grid
from .screening import screened
from .tally import Tally
from .totals import Totals

#: The size of the sample, which is smaller where it would have more cells than `SAMPLE_CELLS`.
SAMPLE_ROWS, SAMPLE_CELLS = 100_000, 20_000_000


class Countable(Protocol):
    """Rows somewhere else, which can be read more than once."""

    name: str

    @property
    def target(self) -> str:
        """The name of the class's column."""

    def prepare(self, recipe: Recipe) -> None:
        """Take what the passes need to know of the recipe."""

    def grids(self, progress: Progress) -> Mapping[int, Grid]:
        """The first pass: a grid for each numeric attribute, by its index."""

    def tally(self, grids: Mapping[int, Grid], progress: Progress) -> Tally:
        """The second pass: the counts."""

    def draw(self, tally: Tally, progress: Progress) -> Draw | None:
        """Return the rows on which the factor of the weights is chosen."""


class Source(Countable, Protocol):
    """Rows that can be sampled as well as counted."""

    n_columns: int

    def sample(self, size: int, progress: Progress) -> tuple[Dataset, int]:
        """Draw a seeded sample of the rows that teach something, and say how many there are."""


def needs_only_counts(recipe: Recipe) -> bool:
    """Tell whether a tally is enough for a recipe."""
    if not isinstance(recipe, Weighted) or recipe.bins or recipe.special:
        return False
    if isinstance(recipe.weighting, str):
        return not SCHEMES[recipe.weighting].reads_rows
    return isinstance(recipe.weighting, Mapping)


def fit_source(recipe: Recipe, source: Source, progress: Progress = no_progress) -> Card:
    """Fit a scorecard. As in `Recipe.fit`, its warnings are left in `about.warnings`."""
    if needs_only_counts(recipe):
        return fit_counts(recipe, source, progress)
    source.prepare(recipe)
    data, n_rows = source.sample(sample_size(source.n_columns), stage(progress, 0, 0.5))
    return noting_sample(recipe.fit(data, stage(progress, 0.5, 1)), len(data.labels), n_rows)


def fit_counts(recipe: Recipe, source: Countable, progress: Progress) -> Card:
    """Make the two passes, for a recipe that needs only counts."""
    source.prepare(recipe)
    grids = source.grids(stage(progress, 0, 0.35))
    tally = source.tally(grids, stage(progress, 0.35, 0.95))
    tally = tally._replace(draw=source.draw(tally, stage(progress, 0.95, 0.99)))
    card = fit_tally(recipe, tally, source.target, source.name, stage(progress, 0.99, 1))
    progress(1)
    return card


def fit_tally(
    recipe: Recipe, tally: Tally, target: str, name: str = "", progress: Progress = no_progress
) -> Card:
    """Fit a recipe that needs only counts."""
    assert isinstance(recipe, Weighted)
    if not tally.weights.n_rows:
        raise ValueError(
            f"No row has a known class and a weight above zero. Fill in '{target}', "
            "or choose another target."
        )
    classes, draw = tuple(map(class_name, tally.classes)), tally.draw
    data = Dataset(np.empty((0, 0)), np.empty(0), None, tally.features, classes, target, name)
    data = data._replace(declared_classes=tally.declared_classes)
    if draw and len(draw.y) == tally.weights.n_rows and not draw.binned:
        # The draw is the whole table, and rows show more than counts do: copies, for one.
        weights = None if (draw.own_weights == 1).all() else draw.own_weights
        rows = data._replace(X=draw.matrix(), labels=draw.y.astype(float), weights=weights)
        return recipe.fit(rows, progress)

    present = tuple(compress(classes, tally.class_counts))
    recipe.check_target(data._replace(classes=present), _n_rows(tally, recipe))
    unit = tally.weights.rows_per_unit(recipe.row_weights)
    tally, left_out, identifiers = screened(tally, recipe, unit)
    data = data._replace(features=tally.features, left_out=left_out, identifiers=identifiers)
    totals = Totals(tally, data, unit, recipe.learns_blanks)
    counts = totals.counts(recipe.discretization, recipe.n_bins, progress)
    unread = cast(Sample, totals)
    fitted, about = recipe.weigh(unread, Likelihoods(counts, recipe.alpha), data, no_progress)
    card = recipe.scorecard(totals, data, fitted, about)
    rows = ((h.values, h.counts.sum(axis=1) * unit, h.on_grid) for h in tally.histograms)
    return with_counted_deciles(card, tally.features, rows)


def _n_rows(tally: Tally, recipe: Recipe) -> float:
    return tally.weights.total if recipe.row_weights == "counts" else tally.weights.n_rows


def sample_size(n_columns: int) -> int:
    """Return how many rows a learner gets that cannot do with counts."""
    return max(1, min(SAMPLE_ROWS, SAMPLE_CELLS // max(n_columns, 1)))


def noting_sample(card: Card, n_drawn: int, n_rows: int) -> Card:
    """Add the warning that a scorecard was fitted on a sample, unless that was every row."""
    if n_drawn >= n_rows:
        return card
    schemes = ", ".join(name for name, scheme in SCHEMES.items() if not scheme.reads_rows)
    text = (
        f"Fitted on a random sample of {n_drawn:,} of the {n_rows:,} rows, since this fit needs "
        f"its rows in memory. All rows are counted by the weighted learner with {schemes} or "
        "your own weights, and no preprocessors, bins or special codes."
    )
    return replace(card, about=card.about._replace(warnings=(text, *card.about.warnings)))
