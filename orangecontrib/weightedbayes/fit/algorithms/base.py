"""The steps that all algorithms share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np

from ...common.blocks import Progress, no_progress
from ...common.names import find
from ...features import Datetime, Feature, Ignored
from ...features.labels import MOST_NUMBERED_CLASSES, check_target
from ...model.card import Card
from ...model.terms import About
from ..dataset import Dataset, check_rows
from ..fitted import Fitted
from ..sample import Sample, Summary
from ..screening import Wishes, left_out_note
from . import arguments, cautions
from .arguments import keyword
from .assembly import assemble, costs_of, spans_of


@dataclass(kw_only=True)
class Algorithm:
    """A learner's arguments. A wrong one raises a ValueError that names it."""

    name: ClassVar[str]
    #: Whether a column may be of the type "text".
    takes_text: ClassVar[bool] = False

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
    def learns_missing(self) -> bool:
        """Whether a missing value is a value of its own."""
        return False

    @property
    def needs_moments(self) -> bool:
        """Whether rows that are only counted must also give their means and spreads."""
        return False

    def fit(self, data: Dataset, progress: Progress = no_progress) -> Card:
        """Fit a scorecard. Its warnings are left in `about.warnings`, for the caller to raise."""
        check_rows(data.labels, data.weights, len(data.classes), data.target)
        self.check_target(data)
        card = self._fit_checked(data, progress)
        progress(1)
        return card

    def _fit_checked(self, data: Dataset, progress: Progress) -> Card:
        return self._fit_screened(*self.screened(data), progress)

    def _fit_screened(self, data: Dataset, weights: np.ndarray | None, progress: Progress) -> Card:
        times = {i for i, feature in enumerate(data.features) if isinstance(feature, Datetime)}
        special = {i: f.special for i, f in enumerate(data.features) if f.special}
        learns = self.learns_missing
        sample = Sample(data.X, data.labels, data.n_values, weights, learns, times, special)
        costs_of(self.class_weight, data.classes)  # a wrong name is refused before the work
        return self.scorecard(sample, data, *self._fit(sample, data, progress))

    def wishes(self, feature: Feature) -> Wishes:
        """Return what the arguments say about a column."""
        kind = self._type_of(feature.source or feature.name) if self.types else None
        return Wishes(kind, kind not in (None, "ignore"))

    def ignores(self, feature: Feature) -> bool:
        """Tell whether the user has said to leave a column out."""
        return isinstance(feature, Ignored) or bool(
            self.types and self._type_of(feature.name) == "ignore"
        )

    def _type_of(self, name: str) -> str | None:
        types = self.types or {}
        return types.get(find(name, list(types)) or "")

    def declares_classes(self, target: str) -> bool:
        """Tell whether the user has said that the target's values are classes."""
        return self._type_of(target) == "category"

    def check_target(self, data: Dataset, n_rows: float | None = None) -> None:
        """Refuse a target that is an amount or an identifier; of counts, give their `n_rows`."""
        classes: Sequence[str] = data.classes
        if len(classes) > MOST_NUMBERED_CLASSES and n_rows is None:
            labels = data.labels[~np.isnan(data.labels)].astype(np.intp)
            classes, n_rows = [classes[i] for i in np.unique(labels)], len(labels)
            if data.weights is not None and self.row_weights == "counts":
                n_rows = data.weights.sum()
        declared = data.declared_classes or self.declares_classes(data.target)
        check_target(data.target, classes, n_rows or np.inf, declared)

    def screened(self, data: Dataset) -> tuple[Dataset, np.ndarray | None]:
        """Return the columns to fit on, and how many rows each row stands for."""
        data = data.without(self.ignores)
        return data, data.row_counts(self.row_weights)

    def scorecard(self, sample: Summary, data: Dataset, fitted: Fitted, about: About) -> Card:
        """Finish a fit, whether on rows or on counts: names, class weights and warnings."""
        about = about._replace(
            learner=self.name,
            settings=self.settings,
            data=data.name,
            rows=sample.n_rows,
            warnings=(
                *left_out_note(data.identifiers, data.by_chance),
                *about.warnings,
                *self._cautions(sample, data, fitted),
            ),
            left_out=data.left_out,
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
