"""The scorecard itself."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..common import limits
from ..common.matrices import Matrix
from ..common.messages import counted, listing
from .cells import codes_of
from .explanation import CLASS_WEIGHTS, Explanation
from .features import Feature
from .matching import match_frame
from .scoring import Scoring
from .terms import About, Term

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Scorecard:
    """Tables of scores that add up; the softmax of a row's sum is its prediction.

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

    Examples
    --------
    >>> sex = Feature("sex", "category", ("female", "male"))
    >>> term = Term(("sex",), np.log([[1, 3], [4, 1], [1, 1]]))
    >>> card = Scorecard(("died", "survived"), np.zeros(2), (sex,), (term,))
    >>> card.predict_proba(pd.DataFrame({"sex": ["female", None]})).round(2).tolist()
    [[0.25, 0.75], [0.5, 0.5]]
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

    def __repr__(self) -> str:
        parts = counted(len(self.features), "feature"), counted(len(self.pairs), "pair")
        over = ", over preprocessed columns" if self.preprocessed else ""
        return f"<Scorecard for {self.target!r}: {', '.join(parts)}{over}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scorecard) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash((self.classes, self.features))

    def __reduce__(self) -> tuple:
        from .serialization import from_state, to_state

        return from_state, (to_state(self),)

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
    def positions(self) -> dict[str, int]:
        """The index of each feature, and of its own term, by name."""
        return {feature.name: i for i, feature in enumerate(self.features)}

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

    def match(self, frame: pd.DataFrame) -> Matrix:
        """Return a column per feature, found by name: numbers, seconds or indices of categories."""
        return match_frame(self, frame)

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        """Return the probabilities of the classes; shape (rows, classes)."""
        return self.scoring.probabilities(self.match(frame))

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        """Return the name of each row's most probable class."""
        return np.array(self.classes, dtype=object)[self.predict_proba(frame).argmax(axis=1)]

    def explain(self, frame: pd.DataFrame) -> Explanation:
        """Take predictions apart into the prior and what each term adds to each class."""
        return self.explain_matched(self.match(frame))

    def explain_matched(self, X: Matrix) -> Explanation:
        """Do as `explain` does, for rows that are matched already."""
        limits.EXPLAINED_CELLS.check(X.shape[0], len(self.terms), len(self.classes))
        table, lines = self.scoring.table, self.scoring.lines(X)
        names = [term.name for term in self.terms]
        if self.class_shift is not None:
            lines = np.column_stack([lines, np.full(len(lines), len(table))])
            table, names = np.vstack([table, self.class_shift]), [*names, CLASS_WEIGHTS]
        return Explanation(self.prior, table[lines], names, list(self.classes))

    def reasons(self, frame: pd.DataFrame, target: Any, n: int = 4) -> pd.DataFrame:
        """Return for each row the `n` terms that push hardest towards the class `target`.

        The columns are "prediction" and "probability" (of `target`), and then "reason 1",
        "value 1", "effect 1" and so on. They stay empty where fewer terms speak for the class.
        """
        from .reasons import reasons

        return reasons(self, self.match(frame), self.class_index(target), n).set_axis(frame.index)

    def plot(self, *names: Any, target: Any = None, figure: Any = None) -> "Figure":
        """Draw the effects of the named terms, or else an overview of the strongest.

        A pair is named "a × b" or ("a", "b"). `target` is the class; by default the last of two,
        or all of more. `figure` is an empty matplotlib figure to draw in, such as pyplot's.
        """
        from .plotting import plot

        return plot(self, names, target, figure)

    def terms_frame(self, target: Any = None) -> pd.DataFrame:
        """Return each term's kind, weight and importance, the most important first.

        The importance is the mean size of its effect on the training rows; `target` as in `plot`.
        """
        from .frames import terms_frame

        return terms_frame(self, target)

    def effects_frame(self, *names: Any, target: Any = None) -> pd.DataFrame:
        """Return what `plot` draws: a row per value or cell and class, by default of all terms."""
        from .frames import effects_frame

        return effects_frame(self, names, target)

    def search_frame(self) -> pd.DataFrame:
        """Return the selective learner's steps: each attribute, the accuracy and its gain."""
        from .frames import search_frame

        return search_frame(self.about.search)

    def _repr_html_(self) -> str:
        from .display import scorecard_html

        return scorecard_html(self)

    def to_html(self) -> str:
        """Return one self-contained page: what was fitted, the weights and every effect."""
        from .page import to_html

        return to_html(self)

    def to_json(self) -> str:
        """Return the whole scorecard as strict JSON."""
        from .serialization import to_json

        return to_json(self)

    @staticmethod
    def from_json(text: str | bytes) -> "Scorecard":
        """Read what `to_json` wrote. A damaged or newer file raises a ValueError."""
        from .serialization import from_json

        return from_json(text)

    def to_sql(self, table: str, dialect: str = "postgres") -> str:
        """Return a SELECT of a table's columns, the prediction and the classes' probabilities.

        `dialect` is "postgres", "sqlite", "duckdb", "mysql", "tsql" (SQL Server) or "spark".
        """
        from .sql import to_sql

        return to_sql(self, table, dialect)

    def save(
        self, path: str | os.PathLike[str], *, table: str = "data", dialect: str = "postgres"
    ) -> None:
        """Write a .json, .sql, .xlsx or .html file. `table` and `dialect` are for SQL."""
        from .saving import save

        save(self, path, table, dialect)

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Scorecard":
        """Read a JSON file that `save` wrote."""
        from .saving import load

        return load(path)

    def to_excel(
        self,
        path: str | os.PathLike[str],
        *,
        points: float = 600,
        odds: float = 50,
        points_to_double: float = 20,
        good: Any = None,
    ) -> None:
        """Write a workbook whose first sheet scores a case with formulas.

        With two classes it gives `points` at `odds` to 1 for the class `good`, by default the
        commoner one, and `points_to_double` more for twice those odds.
        """
        from .workbook import Points, to_excel

        to_excel(self, path, Points(points, odds, points_to_double, good))
