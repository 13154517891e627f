"""The algorithms whose tables are smoothed counts, each multiplied by one weight."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...common.blocks import Progress, stage
from ...common.coding import Coding
from ...common.messages import listing
from ...model.terms import About
from ..binning import BINNINGS, SortedColumn, fit_coding
from ..counts import count
from ..dataset import Dataset
from ..densities import fit_densities
from ..fitted import Fitted
from ..likelihoods import Likelihoods
from ..sample import NUMERIC, Column, Sample, Summary
from ..sampling import Salts, hashes_of, sample_size
from ..selection import select
from ..weighting import SCALINGS, SCHEMES
from ..weighting.scaling import best_scaling, left_out_blocks, scale
from . import arguments, cautions
from .arguments import keyword
from .own_bins import Binning
from .table import TableAlgorithm

SCALED = {
    "max": " Scaled so that the largest is 1.",
    "mean": " Scaled so that the average is 1.",
    "fitted": " Scaled to give the best probabilities.",
}
#: Without smoothing, a zero count is this while the weights are sought. No weight softens a veto.
ZERO_COUNT = 0.01


class Scored(NamedTuple):
    """A source of weights from outside the core, such as one of Orange's scorers."""

    name: str
    weigh: Callable[[], np.ndarray]


@dataclass(kw_only=True)
class Counting(TableAlgorithm):
    """Bins, counts and smooths."""

    alpha: float = 1.0
    discretization: str = "mdl"
    n_bins: int = 4

    def __post_init__(self) -> None:
        super().__post_init__()
        self.alpha = float(arguments.not_negative("alpha", self.alpha))
        arguments.one_of("discretization", self.discretization, arguments.DISCRETIZATIONS)
        self.n_bins = arguments.whole("n_bins", self.n_bins, 2, arguments.MAX_BINS)

    def cuts_of(self, column: SortedColumn) -> np.ndarray:
        """Return a number's cut points."""
        return BINNINGS[self.discretization](column, self.n_bins)

    def _binning(self) -> Binning:
        return lambda column: self.cuts_of(SortedColumn(column))

    def _likelihoods(
        self, sample: Sample, progress: Progress, salts: Salts | None = None
    ) -> Likelihoods:
        coding = fit_coding(sample, self.cuts_of, stage(progress, 0, 0.7))
        return Likelihoods(count(sample, coding, stage(progress, 0.7, 1), salts), self.alpha)

    def _cautions(self, sample: Summary, data: Dataset, fitted: Fitted) -> list[str]:
        words = cautions.uncut_words(data, fitted.counts) if self.discretization == "mdl" else []
        return super()._cautions(sample, data, fitted) + words


@dataclass(kw_only=True)
class NaiveBayes(Counting):
    """Also takes a density for each number. Its bins then serve only the weights and reports."""

    numeric: str = keyword("discretize")

    def __post_init__(self) -> None:
        super().__post_init__()
        arguments.one_of("numeric", self.numeric, arguments.NUMERICS)

    @property
    def reads_bins(self) -> bool:
        """Whether the bins of a number change the predictions."""
        return self.numeric == "discretize"

    @property
    def needs_moments(self) -> bool:
        """Whether rows that are only counted must also give their means and spreads."""
        return self.numeric == "gaussian"

    def cuts_of(self, column: SortedColumn) -> np.ndarray:
        """Return a number's cut points. With a density it always has some, so that it counts."""
        if not self.reads_bins:
            return BINNINGS["equal-width"](column, self.n_bins)
        cuts = super().cuts_of(column)
        if len(cuts) or self.numeric == "discretize":
            return cuts
        return BINNINGS["equal-frequency"](column, self.n_bins)

    def _binning(self) -> Binning:
        if self.numeric == "discretize":
            return super()._binning()
        return lambda column: SortedColumn(column).cut_between_two()

    def _likelihoods(
        self, sample: Sample, progress: Progress, salts: Salts | None = None
    ) -> Likelihoods:
        if self.numeric == "discretize":
            return super()._likelihoods(sample, progress, salts)
        if self.reads_bins:
            coding = fit_coding(sample, self.cuts_of, stage(progress, 0, 0.5))
        else:  # equal widths need only the two ends, and so no sorting
            spans, numeric = sample.spans.T, np.flatnonzero(sample.n_values == NUMERIC).tolist()
            ends = {i: Column(spans[i], np.zeros(2), None, i in sample.times) for i in numeric}
            cuts = {i: self.cuts_of(SortedColumn(column)) for i, column in ends.items()}
            coding = Coding(sample.n_values, cuts, sample.special)
        counts = count(sample, coding, stage(progress, 0.5, 0.7), salts)
        densities = fit_densities(sample, self.numeric, stage(progress, 0.7, 1))
        return Likelihoods(counts, self.alpha, densities)


def salts_of(sample: Sample, data: Dataset) -> Salts | None:
    """Return what counting hashes the rows by, if they are so many that a scaling samples them."""
    if sample.n_rows <= sample_size(len(data.features)):
        return None
    ranks = {
        i: np.array(feature.categories, dtype=object).argsort().argsort()
        for i, feature in enumerate(data.features)
        if feature.categories and feature.categories != tuple(sorted(feature.categories))
    }
    attributes = hashes_of(feature.name for feature in data.features)
    classes = hashes_of(f"class {data.classes[i]}" for i in sample.classes)
    return Salts(attributes.astype(np.int32), classes.astype(np.int32), ranks)


def weighted(likelihoods: Likelihoods, weights: np.ndarray) -> Fitted:
    """Multiply each attribute's log-likelihoods by its weight: equation (2)."""
    per_slot = weights[likelihoods.counts.coding.owner, None]
    table = np.where(per_slot > 0, likelihoods.table, 0) * per_slot  # 0 silences a veto too
    errors, densities = likelihoods.errors() * per_slot, likelihoods.densities
    return Fitted(
        likelihoods.counts, likelihoods.log_prior, table, weights, errors, densities=densities
    )


@dataclass(kw_only=True)
class Weighted(NaiveBayes):
    """Naive Bayes with a weight for each attribute."""

    name = "weighted"

    weighting: str | Mapping[str, float] | Scored = "kl"
    scaling: str = "auto"

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.weighting, Mapping):
            self.weighting = arguments.attribute_weights(self.weighting)
        elif not isinstance(self.weighting, Scored):
            others = ", a mapping from attribute names to weights, or (in Orange) a scorer"
            arguments.one_of("weighting", self.weighting, SCHEMES, others)
        arguments.one_of("scaling", self.scaling, SCALINGS)

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments, as JSON can hold them."""
        named = {"weighting": self.weighting.name} if isinstance(self.weighting, Scored) else {}
        return super().settings | named

    @property
    def reads_bins(self) -> bool:
        """Whether the bins of a number change the predictions."""
        by_scheme = isinstance(self.weighting, str) and SCHEMES[self.weighting].reads_bins
        return by_scheme or super().reads_bins

    @property
    def chosen_scaling(self) -> str:
        """The scaling, with "auto" worked out."""
        if self.scaling != "auto":
            return self.scaling
        if isinstance(self.weighting, str):
            return SCHEMES[self.weighting].scaling
        return "fitted" if isinstance(self.weighting, Scored) else "none"

    def _fit(self, sample: Sample, data: Dataset, progress: Progress) -> tuple[Fitted, About]:
        salts = salts_of(sample, data) if self.chosen_scaling == "fitted" else None
        likelihoods = self._likelihoods(sample, stage(progress, 0, 0.6), salts)
        return self.weigh(sample, likelihoods, data, stage(progress, 0.6, 1))

    def weigh(
        self, sample: Sample, likelihoods: Likelihoods, data: Dataset, progress: Progress
    ) -> tuple[Fitted, About]:
        """Weigh the counted attributes. Only some schemes read the sample."""
        counts, scaling = likelihoods.counts, self.chosen_scaling
        informative, finite = counts.informative, likelihoods.finite(ZERO_COUNT)
        weights = np.zeros(len(informative))
        if isinstance(self.weighting, str):
            meaning = SCHEMES[self.weighting].description
            if informative.any():
                weights = SCHEMES[self.weighting].weigh(sample, finite, progress)
        elif isinstance(self.weighting, Scored):
            meaning = f"The scores of {self.weighting.name}."
            if informative.any():
                weights = self.weighting.weigh()
        else:
            meaning = "Your own weights."
            names = [feature.source or feature.name for feature in data.features]
            unused = set(data.left_out).difference(names)
            weights = by_name({k: w for k, w in self.weighting.items() if k not in unused}, names)
        values = np.where(informative, weights, 0.0)
        weights = scale(values, scaling)
        about = About(
            weight_meaning=meaning + SCALED.get(scaling, ""),
            scheme=self.weighting if isinstance(self.weighting, str) else None,
            scaling=scaling,
        )
        if scaling == "fitted":
            # Weights that the user chose keep their proportions.
            with_power = not isinstance(self.weighting, Mapping)
            used = weights.nonzero()[0]
            blocks = left_out_blocks(sample.sampled(counts.hashes), finite, used)
            factor, power = best_scaling(blocks, likelihoods.log_prior, weights[used], with_power)
            weights = factor * weights ** (power or 1)
            largest = float(f"{values.max(initial=0):.10g}")  # the same in any order of rows
            about = about._replace(factor=factor, power=power, largest=largest)
        return weighted(likelihoods, weights), about


def by_name(weights: Mapping[str, float], names: Sequence[str]) -> np.ndarray:
    """Return the weights of these attributes, all of which must have one."""
    known = dict.fromkeys(names)
    if unknown := [name for name in weights if name not in known]:
        raise ValueError(
            f"The weights name {listing(unknown)}, but the data has no such attribute."
        )
    if missing := [name for name in known if name not in weights]:
        raise ValueError(f"The weight of {listing(missing)} is missing. A weight of 0 ignores it.")
    return np.array([weights[name] for name in names], dtype=float)


@dataclass(kw_only=True)
class Selective(NaiveBayes):
    """Naive Bayes on attributes that are added one at a time."""

    name = "selective"

    scoring: str = "leave-one-out"
    max_attributes: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        arguments.one_of("scoring", self.scoring, arguments.SCORINGS)
        if self.max_attributes is not None:
            self.max_attributes = arguments.whole("max_attributes", self.max_attributes, 1)

    def _fit(self, sample: Sample, data: Dataset, progress: Progress) -> tuple[Fitted, About]:
        likelihoods = self._likelihoods(sample, stage(progress, 0, 0.3))
        leave_one_out = self.scoring == "leave-one-out"
        search = select(
            sample, likelihoods, leave_one_out, self.max_attributes, stage(progress, 0.3, 1)
        )
        weights = np.zeros(len(data.features))
        weights[[attribute for attribute, _ in search.steps]] = 1

        def named(attribute: int, accuracy: float) -> list:
            return [data.features[attribute].name, round(accuracy, 12)]  # the same in any order

        trace = {
            "baseline": round(search.baseline, 12),
            "steps": [named(*step) for step in search.steps],
            "stop_reason": search.stop.value,
            "rejected": named(*search.rejected) if search.rejected else None,
        }
        meaning = "1 if the search selected the attribute, and 0 if not."
        return weighted(likelihoods, weights), About(weight_meaning=meaning, search=trace)
