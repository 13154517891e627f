"""The recipes whose tables are fitted discriminatively."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

import numpy as np

from ...columns.cells import codes_of
from ...common.blocks import Progress
from ...common.messages import listing
from ...model.merging import with_bins_merged
from ...model.terms import About
from ...scorecard import Scorecard
from ..fitted import Fitted
from ..refinement import refine
from ..sample import Sample
from ..summary import Summary
from . import arguments
from .dataset import Dataset
from .declaring import keyword
from .table import TableRecipe

MEANING = (
    "The mean size of what the {} adds to the scores of the training rows. "
    "Scaled so that the largest is 1."
)
NOT_CONVERGED = (
    "The fit did not converge, so the scores may be inexact. That can happen where the attributes "
    "separate the classes perfectly, or row weights are huge. A higher regularization helps."
)


@dataclass(kw_only=True)
class Refined(TableRecipe):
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

    def _most_pairs(self) -> int | None:
        return 0

    def scorecard(self, sample: Summary, data: Dataset, fitted: Fitted, about: About) -> Scorecard:
        """Finish the fit, and record by name the class that any directions speak of."""
        card = super().scorecard(sample, data, fitted, about)
        if not self.monotone:
            return card
        named = {"monotone_class": data.classes[self._steered_class(sample, data)]}
        return replace(card, about=card.about._replace(settings={**card.about.settings, **named}))

    def _finished(self, card: Scorecard) -> Scorecard:
        """Drop the cuts that change no score, unless they are the user's or a line's."""
        return card if self.bins or card.points else with_bins_merged(card)

    def _steered_class(self, sample: Summary, data: Dataset) -> int:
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
        directions = self._directions(sample, data)
        fitted = refine(sample, self.regularization, self._most_pairs(), directions, progress)
        meaning = MEANING.format("attribute or pair" if fitted.pairs else "attribute")
        warnings = [] if fitted.converged else [NOT_CONVERGED]
        warnings += [self._contradiction(sample, data, fitted, i) for i in fitted.contradicted]
        return fitted, About(weight_meaning=meaning, scaling="max", warnings=tuple(warnings))

    def _contradiction(self, sample: Sample, data: Dataset, fitted: Fitted, attribute: int) -> str:
        name, steered = data.features[attribute].name, self._steered_class(sample, data)
        verb = "raises" if (self.monotone or {})[name] > 0 else "lowers"
        scores = fitted.table[fitted.counts.coding.value_slots(attribute)]
        where = " in part of its range. Its effect is flat there"
        if not np.ptp(scores, axis=0).any():
            where = ". Its effect is flat"
        return (
            f"monotone says that a higher '{name}' {verb} the probability of "
            f"'{data.classes[steered]}', but the data clearly run the other way{where}. "
            "Check the sign, and monotone_class."
        )

    def _directions(self, sample: Sample, data: Dataset) -> dict[int, int] | None:
        flip = 1 if self._steered_class(sample, data) == sample.classes[-1] else -1
        if not self.monotone:
            return None
        places = {feature.name: i for i, feature in enumerate(data.features)}
        for name, direction in self.monotone.items():
            if name not in places:
                near = "".join(f" Is it '{n}'?" for n in get_close_matches(name, places, n=1))
                raise ValueError(
                    f"monotone names '{name}', but the data has no such attribute.{near}"
                )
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

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_pairs is not None:
            self.max_pairs = arguments.whole("max_pairs", self.max_pairs, 0)

    def _most_pairs(self) -> int | None:
        return self.max_pairs
