"""The steps that all recipes share."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar

from ...common.blocks import Progress, no_progress
from ...model.terms import About
from ...scorecard import Scorecard
from ..fitted import Fitted
from ..sample import Sample
from ..summary import Summary
from . import arguments, cautions
from .assembly import assemble, costs_of, spans_of
from .dataset import Dataset, check_rows
from .declaring import keyword
from .row_weights import as_counts


@dataclass(kw_only=True)
class Recipe:
    """A learner's arguments. A wrong one raises a ValueError that names it."""

    name: ClassVar[str]

    class_weight: Any = None
    row_weights: str = "auto"
    types: Mapping[str, str] | None = keyword(None)

    def __post_init__(self) -> None:
        self.class_weight = arguments.class_weight(self.class_weight)
        arguments.one_of("row_weights", self.row_weights, arguments.ROW_WEIGHTS)
        self.types = arguments.types(self.types)

    @classmethod
    def of(cls, owner: object, **others: Any) -> Any:
        """Take the arguments from a learner's or an estimator's attributes of the same names."""
        return cls(**{field.name: getattr(owner, field.name) for field in fields(cls)} | others)

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments, as JSON can hold them."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def learns_blanks(self) -> bool:
        """Whether a blank is a value of its own."""
        return False

    def fit(self, data: Dataset, progress: Progress = no_progress) -> Scorecard:
        """Fit a scorecard. Its warnings are left in `about.warnings`, for the caller to raise."""
        check_rows(data.labels, data.weights, len(data.classes), data.target)
        weights = as_counts(data, self.row_weights)
        sample = Sample(data.X, data.labels, data.n_values, weights, self.learns_blanks)
        costs_of(self.class_weight, data.classes)  # a wrong name is refused before the work
        card = self.scorecard(sample, data, *self._fit(sample, data, progress))
        progress(1)
        return card

    def scorecard(self, sample: Summary, data: Dataset, fitted: Fitted, about: About) -> Scorecard:
        """Finish a fit, whether on rows or on counts: names, class weights and warnings."""
        about = about._replace(
            learner=self.name,
            settings=self.settings,
            data=data.name,
            rows=sample.n_rows,
            warnings=(*about.warnings, *self._cautions(sample, data, fitted)),
        )
        data = data._replace(features=self._features(sample, data))
        costs = costs_of(self.class_weight, data.classes)
        return assemble(fitted, data, sample.classes, costs, about)

    def _fit(self, sample: Sample, data: Dataset, progress: Progress) -> tuple[Fitted, About]:
        raise NotImplementedError

    def _features(self, sample: Summary, data: Dataset) -> tuple:
        return spans_of(sample, data.features)

    def _cautions(self, sample: Summary, data: Dataset, fitted: Fitted) -> list[str]:
        return cautions.light_rows(sample)


@dataclass(kw_only=True)
class TableRecipe(Recipe):
    """A recipe for categories and numbers, with blanks among them."""

    missing: str = "ignore"

    def __post_init__(self) -> None:
        super().__post_init__()
        arguments.one_of("missing", self.missing, arguments.MISSING)

    @property
    def learns_blanks(self) -> bool:
        """Whether a blank is a value of its own."""
        return self.missing == "learn"

    def _cautions(self, sample: Summary, data: Dataset, fitted: Fitted) -> list[str]:
        names = [feature.name for feature in data.features]
        return [
            *cautions.identifiers(sample, fitted.counts, names),
            *super()._cautions(sample, data, fitted),
            *cautions.heavy_rows(sample, self.row_weights),
            *cautions.telling_blanks(fitted.counts, names, sample.n_rows),
        ]
