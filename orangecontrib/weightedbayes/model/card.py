"""The plain value that every fit ends in, and that everything else reads."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np

from ..common.messages import listing
from ..features import Feature
from ..features.cells import codes_of
from . import checks
from .bands import check_bands
from .cutoff import Cutoff, checked_cutoff
from .points import Points, check_points, frozen
from .scoring import Scoring
from .terms import About, Term


@dataclass(frozen=True, eq=False, repr=False)
class Card:
    """Tables of scores that add up; the softmax of a row's sum is its prediction.

    It checks itself when it is made, and its arrays are read-only. To change one, make another
    with `dataclasses.replace`.

    Attributes
    ----------
    classes : tuple of str
    intercept : array of shape (classes,)
        What every row starts with: `prior + class_shift`, and -inf for a class with no rows.
    features : tuple of Feature
    terms : tuple of Term
        One for each feature, in their order, and then the pairs.
    target : str
        The name of the class's column.
    class_counts : array of shape (classes,), or None
        The weight of the training rows.
    class_shift : array of shape (classes,), or None
        The part of the intercept that `class_weight` adds.
    preprocessed : bool
        Whether the features are columns that preprocessors made, which rows must then hold.
    about : About
    points : Points or None
        A compact model's lines of whole points, which say just what its terms score.
    cutoff : Cutoff or None
        Where the decision between two classes changes; with None, the likeliest is predicted.
    """

    classes: tuple[str, ...]
    intercept: np.ndarray
    features: tuple[Feature, ...]
    terms: tuple[Term, ...]
    target: str = "class"
    class_counts: np.ndarray | None = None
    class_shift: np.ndarray | None = None
    preprocessed: bool = False
    about: About = About()
    points: Points | None = None
    cutoff: Cutoff | None = None

    def __post_init__(self) -> None:
        for name in "intercept", "class_counts", "class_shift":
            object.__setattr__(self, name, checks.read_only(getattr(self, name), f"the {name}"))
        object.__setattr__(self, "classes", tuple(self.classes))
        object.__setattr__(self, "features", tuple(self.features))
        object.__setattr__(self, "terms", tuple(map(checks.read_only_term, self.terms)))
        checks.check_classes(self.classes, self.intercept, self.class_counts, self.class_shift)
        checks.check_features(self.features)
        checks.check_terms(self.terms, self.features, len(self.classes))
        if self.points is not None:
            object.__setattr__(self, "points", points := frozen(self.points))
            check_points(points, self.intercept, self.features, self.terms)
        if self.cutoff is not None:
            cutoff = checked_cutoff(self.cutoff, self.classes, self.intercept)
            object.__setattr__(self, "cutoff", cutoff)
        check_bands(self.about, self.intercept)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Card) and all(
            _same(getattr(self, field.name), getattr(other, field.name)) for field in fields(Card)
        )

    def __reduce__(self) -> tuple:
        # Copies of arrays can be written to, so a copy of the card is made, and checked, anew.
        about = self.about._replace(settings=dict(self.about.settings))
        given = {field.name: getattr(self, field.name) for field in fields(self)} | {"about": about}
        return type(self), tuple(given.values())

    def __hash__(self) -> int:
        return hash((self.classes, self.features))

    @property
    def pairs(self) -> tuple[Term, ...]:
        """The terms over two features."""
        return self.terms[len(self.features) :]

    @property
    def prior(self) -> np.ndarray:
        """The intercept without the class weights."""
        return self.intercept - (0 if self.class_shift is None else self.class_shift)

    @cached_property
    def scoring(self) -> Scoring:
        """The tables, laid out for rows that are matched already."""
        return Scoring(self.intercept, self.features, self.terms)

    @cached_property
    def positions(self) -> Mapping[str, int]:
        """The index of each feature, and of its own term, by name."""
        return MappingProxyType({feature.name: i for i, feature in enumerate(self.features)})

    def feature(self, name: str) -> Feature:
        """Return the feature of this name."""
        if name not in self.positions:
            raise ValueError(f"The model has no attribute '{name}'.")
        return self.features[self.positions[name]]

    def feature_weights(self) -> np.ndarray:
        """Return each feature's weight. Half of a pair's goes to each; the largest is then 1."""
        weights = np.array([term.weight for term in self.terms[: len(self.features)]])
        for pair in self.pairs:
            weights[[self.positions[name] for name in pair.features]] += pair.weight / 2
        return weights / (weights.max() or 1) if self.pairs else weights

    def class_index(self, target: Any) -> int:
        """Return the position of a class, given by its name or by the label that it was."""
        (index,) = codes_of([target], self.classes)
        if np.isnan(index):
            raise ValueError(f"'{target}' is none of the classes {listing(self.classes, 20)}.")
        return int(index)

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """Turn probabilities (rows, classes) into the indices of the predicted classes."""
        if self.cutoff is None:
            return probabilities.argmax(axis=1)
        target, other = self.sides
        # Equal totals of points must get one decision, whatever the last bits of their scores.
        least = self.cutoff.probability if self.points is None else self.cutoff.lenient
        return np.where(probabilities[:, target] >= least, target, other)

    @property
    def sides(self) -> tuple[int, int]:
        """Of two classes, the cut-off's or else the last, and then the other one."""
        first, last = np.flatnonzero(np.isfinite(self.intercept)).tolist()
        is_first = self.cutoff is not None and self.cutoff.target == self.classes[first]
        return (first, last) if is_first else (last, first)

    def effects(self, scores: np.ndarray, target: int) -> np.ndarray:
        """Turn scores (..., classes) into effects on a class: its score less the others' mean.

        With two classes that is the change in log odds. Classes with no rows are left out.
        """
        others = np.isfinite(self.intercept)
        others[target] = False
        if not others.any() or np.isinf(self.intercept[target]):
            return np.zeros(scores.shape[:-1])
        return (scores[..., [target]] - scores[..., others]).mean(axis=-1)

    def effect_errors(self, errors: np.ndarray, target: int) -> np.ndarray:
        """Turn a term's `errors` into the standard errors of its `effects`."""
        n_classes = np.isfinite(self.intercept).sum()
        return errors[..., target] * n_classes / max(n_classes - 1, 1)


def _same(ours: Any, theirs: Any) -> bool:
    """Compare by value, and take a list for the tuple that it was before it went through JSON."""
    if isinstance(ours, np.ndarray) or isinstance(theirs, np.ndarray):
        return np.array_equal(ours, theirs)
    if isinstance(ours, tuple | list) and isinstance(theirs, tuple | list):
        return len(ours) == len(theirs) and all(map(_same, ours, theirs))
    if hasattr(ours, "keys") and hasattr(theirs, "keys"):
        return ours.keys() == theirs.keys() and all(_same(ours[k], theirs[k]) for k in ours)
    return bool(ours == theirs)
