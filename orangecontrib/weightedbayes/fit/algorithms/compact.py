"""The algorithm of a model that fits on a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from ...common.blocks import Progress, stage
from ...common.matrices import as_matrix
from ...common.messages import counted, listing
from ...features import Feature
from ...model.card import Card
from ...model.points import Line, intercept_in_points, scored_classes
from ...model.terms import About
from ..compact import FittedLines, Plan, compact
from ..compact.cuts import candidate_cuts
from ..dataset import Dataset, column_of
from ..fitted import Fitted
from ..refinement import refine
from ..sample import Column, Sample, Summary
from ..screening import Wishes
from . import arguments, keeping
from .arguments import keyword
from .logistic import MEANING, Refined

#: A term is over two attributes at most.
MOST_CONDITIONS = 2


@dataclass(kw_only=True)
class Compact(Refined):
    """A base and a few lines of whole points."""

    name = "compact"
    takes_text = False

    max_lines: int = 30
    max_conditions: int = 2
    missing: str = "learn"
    keep: Any = keyword(None)
    regularization: ClassVar[float] = 1.0  # type: ignore[misc]

    def __post_init__(self) -> None:
        super().__post_init__()
        self.max_lines = arguments.whole("max_lines", self.max_lines, 1)
        self.max_conditions = arguments.whole(
            "max_conditions", self.max_conditions, 1, MOST_CONDITIONS
        )
        self.keep = keeping.checked(self.keep)
        #: Of a fit with `keep`: the lines that stay, their features, and the names to fit anew.
        self._lines: list[Line] = []
        self._kept: dict[str, Feature] = {}
        self._fresh: set[str] = set()

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments, as JSON can hold them: of `keep`, only that it was given."""
        return super().settings | {"keep": None if self.keep is None else True}

    def wishes(self, feature: Feature) -> Wishes:
        """Leave the columns of kept lines as they are."""
        if feature.name in self._kept:
            return Wishes("category", True, True)
        return super().wishes(feature)

    def codes_of(self, feature: Feature) -> Sequence[Any]:
        """Return a column's special codes, with those of the kept card."""
        kept = self._kept.get(feature.name, feature)
        return [*super().codes_of(feature), *kept.special]

    def _fit_checked(self, data: Dataset, progress: Progress) -> Card:
        if self.keep is None:
            return super()._fit_checked(data, progress)
        self._check_names(data)
        fresh = self._spoken_of(data)
        lines = [line for line in self.keep.points.lines if fresh.isdisjoint(line.features)]
        kept = {name: self.keep.feature(name) for line in lines for name in line.features}
        joined = {name for line in lines if line.conditions[1:] for name in line.features}
        if constrained := [name for name in sorted(joined) if (self.monotone or {}).get(name)]:
            raise ValueError(
                f"monotone names {listing(constrained)}, but a kept line joins that to another "
                "attribute, and could reverse its direction. Drop the line or the direction."
            )
        # The bins of an attribute whose lines stay are in the card already.
        algorithm = replace(self, bins={n: b for n, b in (self.bins or {}).items() if n in fresh})
        algorithm._lines, algorithm._kept, algorithm._fresh = lines, kept, fresh
        card = super(Compact, algorithm)._fit_checked(keeping.aligned(data, kept), progress)
        settings = {**card.about.settings, "bins": self.bins}
        return replace(card, about=card.about._replace(settings=settings))

    def _spoken_of(self, data: Dataset) -> set[str]:
        """Name the attributes of which the arguments say something else than the kept card's."""
        before, names = self.keep.about.settings, set()
        # A type that the card found by itself is nothing new, but "category" ends the pooling.
        kinds = {f.name: f.kind for f in self.keep.features if not (f.categories and f.is_pooled)}
        before = {**before, "types": kinds | (before.get("types") or {})}
        for argument in "bins", "special", "types":
            now, then = (
                s if isinstance(s, Mapping) else {}
                for s in (self.settings[argument], before.get(argument))
            )
            names |= {name for name in now if now[name] != then.get(name)}
        names |= {feature.name for feature in data.features if self.ignores(feature)}
        if isinstance(self.special, list):
            X, kept_codes = as_matrix(data.X), {f.name: f.special for f in self.keep.features}
            for i, feature in enumerate(data.features):
                known = kept_codes.get(feature.name, ())
                new = [code for code in self.codes_of(feature) if code not in known]
                if new and np.isin(column_of(X, i), new).any():
                    names.add(feature.name)
        return names | {name for name, kind in (self.types or {}).items() if kind == "ignore"}

    def screened(self, data: Dataset) -> tuple[Dataset, np.ndarray | None]:
        """Part a column of two numbers at a round number, as any other is."""
        screened, counts = super().screened(data)
        X, finals = as_matrix(data.X), dict(screened.finals)
        for i, feature in enumerate(data.features):
            if feature.name in finals and finals[feature.name].cuts:
                values = column_of(X, i)[data.usable]
                two = np.unique(values[~np.isnan(values)])
                cuts = candidate_cuts(Column(two, np.arange(2), None, feature.kind == "time"))
                finals[feature.name] = finals[feature.name].replace(cuts=cuts)
        return screened._replace(finals=finals), counts

    def _fit(self, sample: Sample, data: Dataset, progress: Progress) -> tuple[Fitted, About]:
        directions = self._directions(sample, data)
        places = {feature.name: i for i, feature in enumerate(data.features)}
        numbers = {name: f for name, f in self._kept.items() if f.categories is None}
        plan = Plan(
            self.max_lines,
            joins=self.max_conditions > 1 and self.keep is None,
            directions=directions or {},
            own={places[name] for name in self.bins or () if name in places},
            searched={i for name, i in places.items() if self.keep is None or name in self._fresh},
            kept=list(keeping.rules_of(self._lines, self._kept, data)),
            kept_cuts={places[name]: np.array(f.cuts) for name, f in numbers.items()},
            conventional=not self._lines or self.keep.points.conventional,
        )
        refined, warnings = None, []
        if plan.searched:
            refined = refine(sample, 1.0, 0, directions, stage(progress, 0, 0.5))
            # Curves that have not quite converged still show where to cut.
            warnings = self._doubts(sample, data, refined._replace(converged=True))
        fitted = compact(sample, data.features, refined, plan, stage(progress, 0.5, 1))
        if plan.kept and plan.searched and len(fitted.points.lines) >= self.max_lines:
            warnings.append(
                "With the kept lines, max_lines leaves little room for "
                f"{listing(sorted(self._fresh & places.keys()))}. Raise it to get all their lines."
            )
        if idle := [line for line in fitted.points.lines if not any(line.counts)]:
            names = sorted({name for line in idle for name in line.features})
            warnings.append(
                f"No row of this data meets {counted(len(idle), 'kept line')} of {listing(names)}. "
                "The points of such a line cannot be fitted again, and its old points are lost."
            )
        meaning = MEANING.format("attribute or pair" if fitted.pairs else "attribute")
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
