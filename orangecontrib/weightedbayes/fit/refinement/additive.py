"""A fit in progress: the coefficients and their variances, improved in turn.

An attribute gets finer bins if its coarse ones lose something that the model needs. That happens
where steep effects cancel, as in the difference of two correlated columns.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...common.blocks import Progress, stage
from ..binning import SortedColumn
from ..counts import Counts
from ..information import effect_sizes, ratio
from ..sample import Sample
from .basis import Kind, make_basis, thin_attributes
from .curvature import Block, Curvature, ScoreVariance, row_hessian_weights
from .fine_bins import N_BINS, N_FINE_BINS, BinGrid, fit_grid
from .jumps import JUMP_VARIANCE, Curve, earned_jumps
from .optimiser import Design, Objective, Point, held_at_bounds, minimise
from .pair_basis import PairBasis
from .variances import first_variances, next_variances

#: Shares of the objective at which Newton's method stops. Only the last round's result is kept.
ROUGH, EXACT = 0.1, 1e-3
#: Separable classes leave no residuals at all, beside which any trace would count as a pair.
LEAST_DISPERSION = 0.3
#: A row's own squared residual has this share in its curvature, so that no outlier invents a pair.
SHARE_OF_SQUARES = 0.15
#: Jumps are tried early, before the curves have bent to imitate them, and again once the other
#: tables have settled.
JUMP_ROUNDS = (0, 3)
#: A variance that holds a coefficient at 0.
SHUT = 1e-30
#: A mean size of scores that is only rounding.
NO_EFFECT = 1e-9
#: A direction is contradicted if lifting it would save this much log loss, beyond twice what the
#: freed coefficients save on noise. That is odds of 150 to 1.
CONTRADICTION = 5.0
#: The log loss that finer bins must save: in each row on average, to be worth a second fit and
#: longer tables, and in all rows together, to be more than chance.
LEAST_MEAN_GAIN, LEAST_GAIN = 0.004, 4.0


class AdditiveFit:
    """Starts from the prior, with no pairs. Some attribute must have a supported value."""

    def __init__(
        self,
        sample: Sample,
        counts: Counts,
        grids: Mapping[int, BinGrid],
        log_prior: np.ndarray,
        monotone: Mapping[int, int],
    ) -> None:
        self.sample, self.counts, self.grids = sample, counts, grids
        self._basis = basis = make_basis(counts, grids, monotone)
        self._groups = groups = basis.groups
        directions = np.zeros(len(sample.n_values) + 1)
        directions[list(monotone)] = list(monotone.values())
        ordered = groups.per_function(groups.kinds != Kind.VALUE)
        self._signs = directions[np.append(basis.owners, -1)] * ordered
        relevance = groups.per_function(groups.relevance)[:-1]
        strengths = np.zeros(len(sample.n_values))
        strengths[basis.owners] = relevance
        #: The offset's value at each slot.
        self.offset = self._shared_by(strengths)
        self.design = Design(counts.coding.one_hot(sample.rows()), basis.matrix, self.offset)
        thin = np.append(thin_attributes(counts)[basis.owners], False)
        self._block = Block(self.design, thin, sample.row_weights)
        self._score_variance = ScoreVariance()
        #: The jumps that have not earned their place.
        self._shut = groups.per_function(groups.kinds == Kind.JUMP)
        #: Whether the latest round reached its tolerance.
        self.converged = True
        variances = np.where(self._shut, SHUT, first_variances(groups))
        objective = Objective(sample, self.design, log_prior, variances)
        self.point = Point(objective, np.zeros((self.design.n_functions, sample.n_classes)))

    def improve(self, n_rounds: int, progress: Progress) -> None:
        """Fit roughly, and then for some rounds update the variances and fit again."""
        for done in range(n_rounds + 1):
            part = stage(progress, done / (n_rounds + 1), (done + 1) / (n_rounds + 1))
            self._round(1.0 if done else None, ROUGH, stage(part, 0, 0.6))
            if done in JUMP_ROUNDS:
                self._open_jumps(stage(part, 0.6, 1))

    def finish(self, widening: float, progress: Progress) -> Curvature:
        """Fit closely, with the variances times `widening`; return the final curvature."""
        self._round(widening, EXACT, stage(progress, 0, 0.6))
        flattened = self.effects() <= NO_EFFECT
        if self.offset[flattened[self.counts.coding.owner]].any():
            self._share_offset()
            self.point = Point(self.point.objective, self.point.coefficients)
            self._round(None, EXACT, stage(progress, 0.6, 0.8))
        return Curvature(self.point, self._block, self._score_variance, stage(progress, 0.8, 1))

    def add_pairs(self, pairs: Sequence[PairBasis], progress: Progress) -> None:
        """Add pairs, and fit all tables again, roughly."""
        self.design.add_pairs(pairs)
        added = np.concatenate([first_variances(pair.groups) for pair in pairs])
        for pair in pairs:
            self._groups = self._groups.joined(pair.groups)
        self._signs = np.append(self._signs, np.zeros(len(added)))
        objective, coefficients = self.point.objective, self.point.coefficients
        objective = replace(objective, variances=np.append(objective.variances, added))
        coefficients = np.pad(coefficients, [(0, len(added)), (0, 0)])
        self.point = Point(objective, coefficients, self.point.scores)
        self._round(None, ROUGH, progress)

    def derivatives(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows' first and second derivatives, as a new term would meet them."""
        residuals, hessian_weights, squares = self._residuals()
        hessian_weights *= (1 - SHARE_OF_SQUARES) * _dispersion(hessian_weights, squares)
        return residuals, hessian_weights + SHARE_OF_SQUARES * squares

    def contradicted(self, curvature: Curvature) -> tuple[int, ...]:
        """Return the monotone attributes whose direction clearly costs fit, by a score test."""
        point, owners, found = self.point, self._basis.owners, []
        held = held_at_bounds(point, self._signs)
        for attribute in np.unique(owners[held[: len(owners)]]).tolist():
            freed = np.flatnonzero(held[: len(owners)] & (owners == attribute))
            gradient = np.zeros_like(point.gradient)
            gradient[freed] = point.gradient[freed]
            saving = np.sum(gradient * curvature.solve(gradient)) / 2
            if saving > CONTRADICTION + curvature.degrees_of_freedom[freed].sum():
                found.append(attribute)
        return tuple(found)

    def smooth_tables(self) -> dict[int, np.ndarray]:
        """Return each numeric attribute's table without its jumps; shape (bins, classes)."""
        groups, coding = self._basis.groups, self.counts.coding
        smooth = groups.per_function(~np.isin(groups.kinds, [Kind.JUMP, Kind.STRETCH]))[:-1, None]
        table = self._basis.matrix @ (self.point.coefficients[: len(smooth)] * smooth)
        return {attribute: table[coding.bin_slots(attribute)] for attribute in self.grids}

    def effects(self) -> np.ndarray:
        """Return the size of what each attribute does, alone and in pairs, without the offset."""
        coefficients, design = self.point.coefficients, self.design
        coding, rows = self.counts.coding, self.counts.per_value
        table = self._basis.matrix @ coefficients[: design.n_single - 1]
        sums = coding.sum_by_attribute(table * rows[:, None])
        table -= ratio(sums, coding.sum_by_attribute(rows)[:, None])[coding.owner]
        sizes = coding.sum_by_attribute(effect_sizes(table) * rows)
        by_cell = design.sum_by_cell(self.sample.row_weights)
        for pair, span, rows in zip(design.pairs, design.spans, by_cell, strict=True):
            size = (effect_sizes(pair.basis_values @ coefficients[span]) * rows).sum()
            sizes[[axis.attribute for axis in pair.axes]] += size / 2
        return sizes / self.counts.classes.sum()

    def _open_jumps(self, progress: Progress) -> None:
        """Let in the jumps that earn their place beside their attributes' other functions."""
        basis, point, coding = self._basis, self.point, self.counts.coding
        if not self._shut.any():
            return
        gradients, hessian_weights = map(self.design.rows.collect, self.derivatives())
        kinds = basis.groups.per_function(basis.groups.kinds)
        variances, n_shut = point.objective.variances.copy(), self._shut.sum()
        for attribute in np.unique(basis.owners[self._shut[:-1]]).tolist():
            slots = slice(coding.starts[attribute], coding.missing[attribute] + 1)
            own = slice(*basis.owners.searchsorted([attribute, attribute + 1]))
            curve = Curve(
                basis.matrix[slots, own].toarray(),
                kinds[own],
                variances[own],
                point.coefficients[own, : gradients.shape[1]],
                gradients[slots],
                hessian_weights[slots].clip(0),
            )
            earned = own.start + earned_jumps(curve, self._shut[own])
            self._shut[earned], variances[earned] = False, JUMP_VARIANCE
        if self._shut.sum() < n_shut:
            objective = replace(point.objective, variances=variances)
            self.point = Point(objective, point.coefficients, point.scores)
            self._round(None, ROUGH, progress)

    def _residuals(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the residuals, their variances according to the model, and their squares."""
        hessian_weights = row_hessian_weights(
            self.point, self._score_variance.block + self._score_variance.rest
        )
        residuals = np.ascontiguousarray(self.point.residuals()[:, : hessian_weights.shape[1]])
        squares = residuals * (residuals / self.sample.row_weights[:, None])
        return residuals, hessian_weights, squares / (1 - 1 / self.sample.n_classes)

    def _shared_by(self, strengths: np.ndarray) -> np.ndarray:
        # A free intercept would turn the prior into something else than the classes' frequencies.
        # The attributes share it instead, so that a row in which nothing is known gets the prior.
        shares = ratio(strengths**2, np.sum(strengths**2))
        return shares[self.counts.coding.owner] * (self.counts.per_value > 0)

    def _share_offset(self) -> None:
        effects = self.effects()
        # Where nothing has an effect, rounding must not decide who gets the offset.
        self.offset = self._shared_by(effects * (effects > NO_EFFECT))
        self.design.share_offset(self.offset)
        self._block.update_offset()

    def _round(self, widening: float | None, tolerance: float, progress: Progress) -> None:
        point = self.point
        curvature = Curvature(point, self._block, self._score_variance, stage(progress, 0, 0.4))
        self._score_variance = curvature.score_variance
        if widening is not None:
            coefficients = point.coefficients
            dof = curvature.degrees_of_freedom * ((self._signs == 0) | (coefficients[:, -1] != 0))
            if self.design.pairs:
                dof[self.design.n_single :] *= _dispersion(*self._residuals()[1:])
            variances = next_variances(self._groups, coefficients, dof) * widening
            variances[np.flatnonzero(self._shut)] = SHUT
            self._share_offset()
            point = Point(replace(point.objective, variances=variances), coefficients)
        part = stage(progress, 0.4, 1)
        self.point, self.converged = minimise(point, curvature.solve, self._signs, tolerance, part)


def _dispersion(hessian_weights: np.ndarray, squares: np.ndarray) -> float:
    """Return the share of the expected variance that the residuals have.

    Where the classes are nearly separable it is small, and the uncorrected curvature would hide
    pairs, and shrink those that are found.
    """
    return float(np.clip(ratio(squares.sum(), hessian_weights.sum()), LEAST_DISPERSION, 1))


def finer_grids(fit: AdditiveFit, progress: Progress) -> dict[int, BinGrid]:
    """Return fine grids for the steep tables, if one of them fits better when interpolated."""
    sample = fit.sample
    least = max(LEAST_GAIN, LEAST_MEAN_GAIN * sample.class_counts.sum())
    residuals, hessian_weights = fit.derivatives()
    k, tables, steep, pays = hessian_weights.shape[1], fit.smooth_tables(), [], False
    for done, (attribute, grid) in enumerate(fit.grids.items()):
        if len(grid.cuts) < N_BINS - 1:
            continue
        progress(done / len(fit.grids))
        rows, bins, places = _places_in_bins(sample, attribute, grid)
        change = np.gradient(tables[attribute][:, :k], axis=0)[bins] * places[:, None]
        gradient = np.sum(residuals[rows] * change)
        hessian = np.sum(hessian_weights[rows] * change**2)
        # One column of derivatives stands for two classes.
        share = 1.0 if k == 1 else 0.5
        if share * hessian > least / 2:
            steep.append(attribute)
            pays |= gradient < 0 and share * gradient**2 / hessian > least
    columns = ((a, SortedColumn(sample.known_values(a))) for a in steep if pays)
    return {attribute: fit_grid(column, N_FINE_BINS) for attribute, column in columns}


def _places_in_bins(sample: Sample, attribute: int, grid: BinGrid) -> tuple[np.ndarray, ...]:
    """Return the rows with a finite number, their bins, and their distances from the bins' means.

    The unit is the distance from one bin's mean to the next.
    """
    column = sample.columns(np.array([attribute]))[0]
    rows = np.flatnonzero(np.isfinite(column) & ~np.isin(column, sample.special.get(attribute, ())))
    values, weights = column[rows].astype(float), sample.row_weights[rows]
    bins, n_bins = grid.cuts.searchsorted(values, side="right"), len(grid.cuts) + 1
    values /= np.abs(values).max()
    with np.errstate(all="ignore"):  # a bin of infinities has no mean
        means = np.bincount(bins, values * weights, n_bins) / np.bincount(bins, weights, n_bins)
        places = (values - means[bins]) / np.gradient(means)[bins]
    return rows, bins, np.nan_to_num(places).clip(-1, 1)
