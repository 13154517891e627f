"""The algorithms whose tables are fitted discriminatively."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...common.blocks import Progress
from ...common.messages import listing
from ...features import Feature
from ...features.cells import codes_of
from ...model.card import Card, with_about
from ...model.mapping import with_bins_merged
from ...model.terms import About
from ..dataset import Dataset
from ..fitted import Fitted
from ..refinement import refine
from ..refinement.pair_search import PairTooLarge
from ..sample import Sample, Summary
from ..screening import Wishes
from . import arguments
from .arguments import keyword
from .table import TableAlgorithm

MEANING = (
    "The mean size of what the {} adds to the scores of the training rows. "
    "Scaled so that the largest is 1."
)
NOT_CONVERGED = (
    "The fit did not converge, so the scores may be inexact. That can happen where the attributes "
    "separate the classes perfectly, or row weights are huge. A higher regularization helps."
)


@dataclass(kw_only=True)
class Refined(TableAlgorithm):
    """One table for each attribute."""

    name = "refined"
    takes_text = True

    regularization: float = 1.0
    monotone: Mapping[str, int] | None = None
    monotone_class: Any = keyword(None)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.regularization = float(arguments.positive("regularization", self.regularization))
        self.monotone = arguments.monotone(self.monotone)
        self.monotone_class = None if self.monotone_class is None else str(self.monotone_class)

    def scorecard(self, sample: Summary, data: Dataset, fitted: Fitted, about: About) -> Card:
        """Finish the fit, and record by name the class that any directions speak of."""
        card = super().scorecard(sample, data, fitted, about)
        if not self.monotone:
            return card
        named = {"monotone_class": data.classes[self._chosen_class(sample, data)]}
        return with_about(card, settings={**card.about.settings, **named})

    def _finished(self, card: Card) -> Card:
        """Drop the cut points that change no score, unless they are the user's or a line's."""
        return card if self.bins or card.points else with_bins_merged(card)

    def _chosen_class(self, sample: Summary, data: Dataset) -> int:
        if self.monotone_class is None:
            return int(sample.classes[-1])
        (index,) = codes_of([self.monotone_class], data.classes)
        if np.isnan(index) or (sample.classes.size > 1 and index not in sample.classes):
            present = listing([data.classes[i] for i in sample.classes], 20)
            raise ValueError(
                f"monotone_class is '{self.monotone_class}', but the rows' classes are {present}."
            )
        return int(index)

    def _fit(self, sample: Sample, data: Dataset, progress: Progress) -> tuple[Fitted, About]:
        fitted = self._refine(sample, data, progress)
        meaning = MEANING.format("attribute or pair" if fitted.pairs else "attribute")
        warnings = tuple(self._doubts(sample, data, fitted))
        return fitted, About(weight_meaning=meaning, scaling="max", warnings=warnings)

    def _refine(self, sample: Sample, data: Dataset, progress: Progress) -> Fitted:
        return refine(sample, self.regularization, 0, self._directions(sample, data), progress)

    def _doubts(self, sample: Sample, data: Dataset, fitted: Fitted) -> list[str]:
        """Return the warnings about what `refine` could not do."""
        warnings = [self._contradiction(sample, data, fitted, i) for i in fitted.contradicted]
        return warnings if fitted.converged else [NOT_CONVERGED, *warnings]

    def _contradiction(self, sample: Sample, data: Dataset, fitted: Fitted, attribute: int) -> str:
        name, chosen = data.features[attribute].name, self._chosen_class(sample, data)
        verb = "raises" if (self.monotone or {})[name] > 0 else "lowers"
        scores = fitted.table[fitted.counts.coding.bin_slots(attribute)]
        where = " in part of its range. Its effect is flat there"
        if not np.ptp(scores, axis=0).any():
            where = ". Its effect is flat"
        return (
            f"monotone says that a higher '{name}' {verb} the probability of "
            f"'{data.classes[chosen]}', but the data clearly show the opposite{where}. Check the "
            "sign, and monotone_class."
        )

    def _directions(self, sample: Sample, data: Dataset) -> dict[int, int] | None:
        flip = 1 if self._chosen_class(sample, data) == sample.classes[-1] else -1
        if not self.monotone:
            return None
        places = arguments.places("monotone", self.monotone, data.features)
        for name, direction in self.monotone.items():
            if direction and data.features[places[name]].categories is not None:
                raise ValueError(
                    f"monotone names '{name}', which is categorical. Only a number or a time "
                    "has a direction."
                )
        directions = {places[name]: flip * sign for name, sign in self.monotone.items() if sign}
        if directions and sample.n_classes > 2:
            raise ValueError(
                f"monotone needs two classes, but '{data.target}' has {sample.n_classes}."
            )
        return directions or None


@dataclass(kw_only=True)
class Pairwise(Refined):
    """The same fit, with tables for some pairs of attributes."""

    name = "pairwise"

    missing: str = "learn"
    max_pairs: int | None = None
    pairs: Sequence[Sequence[str]] | None = keyword(None)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_pairs is not None:
            self.max_pairs = arguments.whole("max_pairs", self.max_pairs, 0)
        if self.pairs is not None:
            self.pairs = _checked_pairs(self.pairs)
            if self.max_pairs is not None and len(self.pairs) > self.max_pairs:
                raise ValueError(
                    f"pairs names {len(self.pairs)}, but max_pairs is {self.max_pairs}. "
                    "Leave max_pairs out."
                )
            if constrained := [name for name in self._paired if (self.monotone or {}).get(name)]:
                raise ValueError(
                    f"pairs names '{constrained[0]}', which is monotone. A pair could reverse its "
                    "direction: drop the pair or the direction."
                )

    @property
    def _paired(self) -> list[str]:
        return [name for pair in self.pairs or () for name in pair]

    def wishes(self, feature: Feature) -> Wishes:
        """Keep the columns of the given pairs too."""
        wishes = super().wishes(feature)
        return wishes._replace(is_named=True) if feature.name in self._paired else wishes

    def _refine(self, sample: Sample, data: Dataset, progress: Progress) -> Fitted:
        most = self.max_pairs if self.pairs is None else 0
        directions, pairs = self._directions(sample, data), self._given_pairs(data)
        try:
            return refine(sample, self.regularization, most, directions, progress, pairs)
        except PairTooLarge as error:
            first, second = (data.features[i].name for i in error.args)
            raise ValueError(
                f"The table for the pair of '{first}' and '{second}' would be too large. Group "
                "their values with bins, or name fewer pairs."
            ) from None

    def _given_pairs(self, data: Dataset) -> list[tuple[int, int]]:
        places = arguments.places("pairs", self._paired, data.features)
        return [(places[first], places[second]) for first, second in self.pairs or ()]

    def _doubts(self, sample: Sample, data: Dataset, fitted: Fitted) -> list[str]:
        taken = {pair.attributes for pair in fitted.pairs}
        return super()._doubts(sample, data, fitted) + [
            f"The pair of '{data.features[i].name}' and '{data.features[j].name}' is left out. "
            "One of them, or the class, has too few values that occur more than once."
            for i, j in self._given_pairs(data)
            if (i, j) not in taken
        ]


def _checked_pairs(given: Any) -> list[list[str]]:
    """Accept pairs of names or of Orange's variables, as lists, which JSON keeps as they are."""

    def is_list(value: Any) -> bool:
        return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)

    pairs = [list(p) if is_list(p) else [] for p in given] if is_list(given) else [[]]
    if any(len(pair) != 2 for pair in pairs):
        raise ValueError(f'pairs must be a list such as [("age", "income")], not {given!r}.')
    pairs = [[str(getattr(name, "name", name)) for name in pair] for pair in pairs]
    seen = set()
    for first, second in pairs:
        if first == second:
            raise ValueError(f"pairs joins '{first}' with itself.")
        if frozenset([first, second]) in seen:
            raise ValueError(f"pairs names '{first}' and '{second}' twice.")
        seen.add(frozenset([first, second]))
    return pairs
