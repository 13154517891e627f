"""The recipe of a model that fits on a page."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from ...common.blocks import Progress, stage
from ...model.card import Card
from ...model.points import intercept_in_points, scored_classes
from ...model.terms import About
from ..compact import FittedLines, Limits, compact
from ..dataset import Dataset
from ..fitted import Fitted
from ..refinement import refine
from ..sample import Sample
from ..summary import Summary
from . import arguments
from .fitted import MEANING, Refined

#: A term is over two attributes at most.
MOST_CONDITIONS = 2


@dataclass(kw_only=True)
class Compact(Refined):
    """A base and a few lines of whole points."""

    name = "compact"
    takes_text = False
    codes_apart = True

    max_lines: int = 20
    max_conditions: int = 2
    missing: str = "learn"
    regularization: ClassVar[float] = 1.0  # type: ignore[misc]

    def __post_init__(self) -> None:
        super().__post_init__()
        self.max_lines = arguments.whole("max_lines", self.max_lines, 1)
        self.max_conditions = arguments.whole(
            "max_conditions", self.max_conditions, 1, MOST_CONDITIONS
        )

    def _fit(self, sample: Sample, data: Dataset, progress: Progress) -> tuple[Fitted, About]:
        directions = self._directions(sample, data)
        # A teacher's pairs would only distract lines that cannot imitate them.
        most_pairs = None if self.max_conditions > 1 else 0
        teacher = refine(sample, 1.0, most_pairs, directions, stage(progress, 0, 0.5))
        limits = Limits(self.max_lines, self.max_conditions, self.learns_blanks, directions or {})
        fitted = compact(sample, data.features, teacher, limits, stage(progress, 0.5, 1))
        meaning = MEANING.format("attribute or pair" if fitted.pairs else "attribute")
        # A teacher that has not quite converged still teaches well.
        warnings = self._doubts(sample, data, teacher._replace(converged=True))
        return fitted, About(weight_meaning=meaning, scaling="max", warnings=tuple(warnings))

    def scorecard(self, sample: Summary, data: Dataset, fitted: Fitted, about: About) -> Card:
        """Finish the fit with its lines. The base takes in the class weights."""
        assert isinstance(fitted, FittedLines)
        card, points = super().scorecard(sample, data, fitted, about), fitted.points
        base = intercept_in_points(card.intercept, points.worth).round().astype(int)
        if len(base) > 1:
            base -= np.sort(base)[len(base) // 2]

        def widened(counts: tuple[float, ...]) -> tuple[float, ...]:
            return tuple(np.bincount(sample.classes, counts, len(data.classes)))

        lines = tuple(line._replace(counts=widened(line.counts)) for line in points.lines)
        classes = scored_classes(card.intercept)
        return replace(card, points=points._replace(classes=classes, base=tuple(base), lines=lines))
