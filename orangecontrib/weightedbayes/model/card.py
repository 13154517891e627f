"""The plain value that every fit ends in, and that everything else reads."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from types import MappingProxyType
from typing import Any, TypeVar

import numpy as np

from ..common.messages import listing, require
from ..features import Feature
from ..features.base import check_distinct
from ..features.cells import codes_of
from .bands import check_bands
from .cutoff import Cutoff, checked_cutoff
from .points import Points, check_points, frozen
from .scoring import Scoring, TrainingScores
from .terms import LARGEST_SCORE, About, Term, check_shape, check_terms, is_within, read_only, same


@dataclass(frozen=True, eq=False, repr=False)
class Card:
    """Terms whose scores add up; the softmax of a row's sum is its prediction.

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
            object.__setattr__(self, name, read_only(getattr(self, name), f"the {name}"))
        for name in "classes", "features", "terms":
            object.__setattr__(self, name, tuple(getattr(self, name)))
        self._check_classes()
        self._check_features()
        check_terms(self.terms, self.features, len(self.classes))
        if self.points is not None:
            object.__setattr__(self, "points", points := frozen(self.points))
            check_points(points, self.intercept, self.features, self.terms)
        if self.cutoff is not None:
            cutoff = checked_cutoff(self.cutoff, self.classes, self.intercept)
            object.__setattr__(self, "cutoff", cutoff)
        check_bands(self.about, self.intercept)

    def _check_classes(self) -> None:
        check_distinct(self.classes, "the classes")
        for what, array, least in (
            ("the intercept's scores", self.intercept, -np.inf),
            ("the class_counts", self.class_counts, 0),
            ("the class_shift", self.class_shift, -LARGEST_SCORE),
        ):
            if array is not None:
                check_shape(array, (len(self.classes),), what)
                require(is_within(array, least), f"{what} hold an impossible number")
        require(np.isfinite(self.intercept).any(), "no class is possible")

    def _check_features(self) -> None:
        check_distinct([feature.name for feature in self.features], "the features")
        of_text = [feature.word is not None for feature in self.features]
        require(of_text == sorted(of_text), "the words of a text are not the last features")
        # Words share a few sets of cut points, so a vocabulary is checked in a moment.
        alike = {(type(f), *list(vars(f).values())[1:]): f for f in self.features}
        for feature in alike.values():
            feature.check()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Card) and all(
            same(getattr(self, field.name), getattr(other, field.name)) for field in fields(Card)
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
        """The pairwise interactions: the terms over two features."""
        return self.terms[len(self.features) :]

    @property
    def prior(self) -> np.ndarray:
        """The intercept without the class weights."""
        return self.intercept - (0 if self.class_shift is None else self.class_shift)

    @cached_property
    def scoring(self) -> Scoring:
        """The terms, laid out to score rows that are matched already."""
        return Scoring(self.intercept, self.features, self.terms)

    @cached_property
    def training(self) -> TrainingScores:
        """What the terms gave the training rows."""
        n_rows = 0 if self.class_counts is None else self.class_counts.sum()
        return TrainingScores(self.terms, len(self.classes), n_rows)

    @cached_property
    def positions(self) -> Mapping[str, int]:
        """The index of each feature, and of its own term, by name."""
        return MappingProxyType({feature.name: i for i, feature in enumerate(self.features)})

    def feature(self, name: str) -> Feature:
        """Return the feature of this name."""
        if name not in self.positions:
            raise ValueError(f"The model has no attribute '{name}'.")
        return self.features[self.positions[name]]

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
        The effect is -inf where the class is vetoed, and +inf where only others are.
        """
        others = np.isfinite(self.intercept)
        others[target] = False
        if not others.any() or np.isinf(self.intercept[target]):
            return np.zeros(scores.shape[:-1])
        with np.errstate(invalid="ignore"):
            leads = scores[..., [target]] - scores[..., others]
        return np.where(np.isnan(leads), 0, leads).mean(axis=-1)  # two vetoed classes are level

    def effect_errors(self, errors: np.ndarray, target: int) -> np.ndarray:
        """Turn a term's `errors` into the standard errors of its `effects`."""
        n_classes = np.isfinite(self.intercept).sum()
        return errors[..., target] * n_classes / max(n_classes - 1, 1)


Made = TypeVar("Made", bound=Card)


def fitted_card(**given: Any) -> Card:
    """Make a card of the read-only parts of a fit. Their shapes need none of the slow checks."""
    card = object.__new__(Card)
    vars(card).update(points=None, cutoff=None, **given)
    check_distinct(card.classes, "the classes")
    check_distinct([feature.name for feature in card.features], "the features")
    return card


def with_about(card: Made, **changes: Any) -> Made:
    """Change the record of a fit. `replace` would check all tables again, and slow a small fit."""
    changed = object.__new__(type(card))
    vars(changed).update(vars(card), about=card.about._replace(**changes))
    vars(changed).pop("_text_parts", None)  # they were made with the old record
    return changed


def with_warnings(card: Made, first: Iterable[str] = (), last: Iterable[str] = ()) -> Made:
    """Add warnings before and after those that a model has."""
    return with_about(card, warnings=(*first, *card.about.warnings, *last))
