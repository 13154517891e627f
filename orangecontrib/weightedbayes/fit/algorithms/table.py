"""The steps that the algorithms for tables add: identifiers, rare categories, and own bins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...common.blocks import Progress, stage
from ...common.messages import listing
from ...common.row_weights import WeightSums
from ...features import Feature, Text
from ...model.card import Card, with_warnings
from ...model.terms import About
from ..dataset import Dataset
from ..fitted import Fitted
from ..sample import Summary
from ..screening import Screening, Wishes, occurrences_in, with_final_features
from . import arguments, cautions
from .arguments import keyword
from .base import Algorithm
from .beside_text import beside_text
from .drift_record import with_deciles, with_score_bands
from .own_bins import Binning, OwnBins, grouped, with_groups
from .text import text_columns


@dataclass(kw_only=True)
class TableAlgorithm(Algorithm):
    """An algorithm for categories and numbers, with missing values among them."""

    missing: str = "ignore"
    bins: Mapping[str, Sequence[Any]] | None = keyword(None)
    special: Mapping[str, Sequence[Any]] | Sequence[float] | None = keyword(None)

    def __post_init__(self) -> None:
        super().__post_init__()
        arguments.one_of("missing", self.missing, arguments.MISSING)
        self.bins = arguments.lists_by_column("bins", self.bins)
        self.special = arguments.special(self.special)

    @property
    def learns_missing(self) -> bool:
        """Whether a missing value is a value of its own."""
        return self.missing == "learn"

    def wishes(self, feature: Feature) -> Wishes:
        """Keep the columns that have own bins, special codes or a direction as they are."""
        wishes = super().wishes(feature)
        named = getattr(self, "monotone", None), self.bins, self.special
        if any(feature.name in (names or ()) for names in named):
            return wishes._replace(is_named=True, is_ordered=True)
        return wishes._replace(is_ordered=True) if self.codes_of(feature) else wishes

    def codes_of(self, feature: Feature) -> Sequence[Any]:
        """Return a column's special codes."""
        if isinstance(self.special, Mapping):
            return self.special.get(feature.name, ())
        return (self.special or ()) if feature.kind == "number" else ()

    def _fit_checked(self, data: Dataset, progress: Progress) -> Card:
        bins, texts = self.bins or {}, self.checked_texts(data)
        if bins or self.special:
            self._check_names(data)
        given = data
        data, groups = grouped(data, bins)
        data, counts = self.screened(data)
        special = {feature.name: self.codes_of(feature) for feature in data.features}
        own = OwnBins(data, counts, bins, special, self._binning(), groups)
        card = self._fit_screened(own.data, counts, stage(progress, 0, 0.4) if texts else progress)
        card = self._finished(with_groups(own.read_back(card), groups))
        card = with_final_features(with_deciles(card, data, counts), data.finals)
        if not texts:
            return with_warnings(card, last=cautions.repeated_rows(given))
        refit, rest = self._fit_screened, stage(progress, 0.4, 1)
        return beside_text(card, refit, own.data, given, counts, rest)

    def scorecard(self, sample: Summary, data: Dataset, fitted: Fitted, about: About) -> Card:
        """Finish a fit, with a record of how its rows score."""
        card = super().scorecard(sample, data, fitted, about)
        return with_score_bands(card, sample, data.postponed)

    def _finished(self, card: Card) -> Card:
        return card

    def checked_texts(self, data: Dataset) -> list[str]:
        """Name the text columns, or raise a ValueError if the arguments allow none."""
        if not (texts := text_columns(data)):
            return []
        if not self.takes_text:
            raise ValueError(
                f"The {self.name} learner takes no text, as in {listing(texts)}. "
                "The text, refined and pairwise learners do."
            )
        given = {a: getattr(self, a, None) or () for a in ("bins", "special", "monotone")}
        given["pairs"] = [name for pair in getattr(self, "pairs", None) or () for name in pair]
        for argument, names in given.items():
            if named := [name for name in texts if name in names]:
                raise ValueError(f"{argument} names {listing(named)}, which is text. Leave it out.")
        return texts

    def _binning(self) -> Binning | None:
        """Return how a column is cut, if the learner makes nothing of the order of its bins."""
        return None

    def _check_names(self, data: Dataset) -> None:
        features = [f for f in data.features if not self.ignores(f)]
        special = self.special if isinstance(self.special, Mapping) else {}
        arguments.places("bins", self.bins or (), features)
        arguments.places("special", special, features)
        for feature in features:
            if special.get(feature.name) and feature.categories is not None:
                raise ValueError(
                    f"special names '{feature.name}', which is categorical. Each of its "
                    "categories has a score already."
                )

    def screening(self, weights: WeightSums) -> Screening:
        """Return the rules for which columns and categories the model may hold."""
        return Screening(self.wishes, weights, self.row_weights, self.learns_missing)

    def screened(self, data: Dataset) -> tuple[Dataset, np.ndarray | None]:
        """Return the columns to fit on, and how many rows each row stands for."""
        # A text's words are fitted apart, and so it is not left out.
        data = data.without(lambda f: isinstance(f, Text))._replace(left_out=data.left_out)
        data, counts = super().screened(data)
        return self.screening(data.weight_sums()).apply(data, occurrences_in(data))[0], counts

    def _cautions(self, sample: Summary, data: Dataset, fitted: Fitted) -> list[str]:
        names = [feature.name for feature in data.features]
        return [
            *super()._cautions(sample, data, fitted),
            *cautions.whole_weights(data, self.row_weights),
            *cautions.giveaways(fitted.counts, names, sample.n_rows),
            *cautions.telling_missing_values(fitted.counts, names, sample.n_rows),
            *cautions.odd_codes(data),
        ]
