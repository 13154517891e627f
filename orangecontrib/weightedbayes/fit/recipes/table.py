"""The steps that the recipes for tables add: identifiers, rare categories, and own bins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, ClassVar

import numpy as np

from ...common.blocks import Progress, stage
from ...common.messages import listing
from ...features import Feature
from ...model.card import Card
from ...model.terms import About
from ..fitted import Fitted
from ..summary import Summary
from . import arguments, cautions, screening
from .base import Recipe
from .beside_text import beside_text
from .dataset import Dataset
from .deciles import with_deciles
from .declaring import keyword
from .groups import grouped, with_groups
from .own_bins import Binning, OwnBins
from .score_bands import with_score_bands
from .text import text_columns


@dataclass(kw_only=True)
class TableRecipe(Recipe):
    """A recipe for categories and numbers, with blanks among them."""

    #: Whether the method needs a number's special codes as a column of their own.
    codes_apart: ClassVar[bool] = False

    missing: str = "ignore"
    bins: Mapping[str, Sequence[Any]] | None = keyword(None)
    special: Mapping[str, Sequence[Any]] | None = keyword(None)

    def __post_init__(self) -> None:
        super().__post_init__()
        arguments.one_of("missing", self.missing, arguments.MISSING)
        self.bins = arguments.lists_by_column("bins", self.bins)
        self.special = arguments.lists_by_column("special", self.special)

    @property
    def learns_blanks(self) -> bool:
        """Whether a blank is a value of its own."""
        return self.missing == "learn"

    def declares(self, feature: Feature) -> bool:
        """Tell whether the user has named a column, and so wants it kept as it is."""
        named = getattr(self, "monotone", None), self.bins, self.special
        return super().declares(feature) or any(feature.name in (names or ()) for names in named)

    def _fit_checked(self, data: Dataset, progress: Progress) -> Card:
        bins, special, texts = self.bins or {}, self.special or {}, self._texts(data)
        self._check_names(data)
        given = data
        data, groups = grouped(data, bins)
        data, counts = self.screened(data)
        own = OwnBins(
            data, counts, bins, special, self._binning(), self.learns_blanks, self.codes_apart
        )
        card = self._fit_screened(own.data, counts, stage(progress, 0, 0.4) if texts else progress)
        card = self._finished(with_groups(own.read_back(card), groups))
        card = with_deciles(card, data, counts)
        if not texts:
            return card
        refit, rest = self._fit_screened, stage(progress, 0.4, 1)
        return beside_text(card, refit, own.data, given, counts, rest)

    def scorecard(self, sample: Summary, data: Dataset, fitted: Fitted, about: About) -> Card:
        """Finish a fit, with a record of how its rows score."""
        return with_score_bands(super().scorecard(sample, data, fitted, about), sample)

    def _finished(self, card: Card) -> Card:
        return card

    def _texts(self, data: Dataset) -> list[str]:
        texts = text_columns(data)
        if texts and not self.takes_text:
            raise ValueError(
                f"The {self.name} learner takes no text, as in {listing(texts)}. "
                "The text, refined and pairwise learners do."
            )
        steered = {a: getattr(self, a, None) or () for a in ("bins", "special", "monotone")}
        steered["pairs"] = [name for pair in getattr(self, "pairs", None) or () for name in pair]
        for argument, names in steered.items():
            if named := [name for name in texts if name in names]:
                raise ValueError(f"{argument} names {listing(named)}, which is text. Leave it out.")
        return texts

    def _binning(self) -> Binning | None:
        """Return how a column is cut, if the learner makes nothing of the order of its bins."""
        return None

    def _check_names(self, data: Dataset) -> None:
        features = {f.name: f for f in data.features if not self.ignores(f)}
        for argument in "bins", "special":
            for name, given in (getattr(self, argument) or {}).items():
                if name not in features:
                    near = "".join(f" Is it '{n}'?" for n in get_close_matches(name, features, n=1))
                    raise ValueError(
                        f"{argument} names '{name}', but the data has no such attribute.{near}"
                    )
                if argument == "special" and given and features[name].categories is not None:
                    raise ValueError(
                        f"special names '{name}', whose categories each have a score already."
                    )

    def without_identifiers(self, data: Dataset) -> Dataset:
        """Drop the columns that are ignored, and those in which every row has its own value."""
        data = screening.without_ignored(data, self.ignores)
        if self.row_weights == "counts" and data.weights is not None and data.weights.max() > 1:
            return data  # each row is a summary of many
        return screening.without_identifiers(data, self.declares)

    def screened(self, data: Dataset) -> tuple[Dataset, np.ndarray | None]:
        """Return the columns to fit on, and how many rows each row stands for."""
        data = self.without_identifiers(screening.without_texts(data))
        counts = data.row_counts(self.row_weights)
        return screening.recoded(data, counts, self.declares), counts

    def _cautions(self, sample: Summary, data: Dataset, fitted: Fitted) -> list[str]:
        names = [feature.name for feature in data.features]
        apart = (self.special or ()) if self.codes_apart else ()
        return [
            *super()._cautions(sample, data, fitted),
            *cautions.heavy_rows(sample, self.row_weights),
            *cautions.telling_blanks(fitted.counts, names, sample.n_rows, apart),
        ]
