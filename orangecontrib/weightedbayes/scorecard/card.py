"""The scorecard itself."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..common.matrices import Matrix
from ..common.messages import counted
from ..model import state
from ..model.card import Card
from ..model.new_rows import match_rows
from ..views.explanation import Explanation, explain

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Views and exports are imported when they are called, so scoring loads none of their libraries.


@dataclass(frozen=True, eq=False, repr=False)
class Scorecard(Card):
    """Tables of scores that add up; the softmax of a row's sum is its prediction.

    Its fields are those of `model.card.Card`.

    Examples
    --------
    >>> sex = Feature("sex", "category", ("female", "male"))
    >>> term = Term(("sex",), np.log([[1, 3], [4, 1], [1, 1]]))
    >>> card = Scorecard(("died", "survived"), np.zeros(2), (sex,), (term,))
    >>> card.predict_proba(pd.DataFrame({"sex": ["female", None]})).round(2).tolist()
    [[0.25, 0.75], [0.5, 0.5]]
    """

    def __repr__(self) -> str:
        parts = counted(len(self.features), "feature"), counted(len(self.pairs), "pair")
        over = ", over preprocessed columns" if self.preprocessed else ""
        return f"<Scorecard for {self.target!r}: {', '.join(parts)}{over}>"

    def __reduce__(self) -> tuple:
        return from_state, (state.to_state(self),)

    def match(self, frame: pd.DataFrame) -> Matrix:
        """Return a column per feature, found by name: numbers, seconds or indices of categories."""
        return match_rows(self, frame)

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
        return explain(self, X)

    def reasons(self, frame: pd.DataFrame, target: Any, n: int = 4) -> pd.DataFrame:
        """Return for each row the `n` terms that push hardest towards the class `target`.

        The columns are "prediction" and "probability" (of `target`), and then "reason 1",
        "value 1", "effect 1" and so on. They stay empty where fewer terms speak for the class.
        """
        from ..views.reasons import reasons

        return reasons(self, self.match(frame), self.class_index(target), n).set_axis(frame.index)

    def plot(self, *names: Any, target: Any = None, figure: Any = None) -> "Figure":
        """Draw the effects of the named terms, or else an overview of the strongest.

        A pair is named "a × b" or ("a", "b"). `target` is the class; by default the last of two,
        or all of more. `figure` is an empty matplotlib figure to draw in, such as pyplot's.
        """
        from ..views.plotting import plot

        return plot(self, names, target, figure)

    def terms_frame(self, target: Any = None) -> pd.DataFrame:
        """Return each term's kind, weight and importance, the most important first.

        The importance is the mean size of its effect on the training rows; `target` as in `plot`.
        """
        from ..views.frames import terms_frame

        return terms_frame(self, target)

    def effects_frame(self, *names: Any, target: Any = None) -> pd.DataFrame:
        """Return what `plot` draws: a row per value or cell and class, by default of all terms."""
        from ..views.frames import effects_frame

        return effects_frame(self, names, target)

    def search_frame(self) -> pd.DataFrame:
        """Return the selective learner's steps: each attribute, the accuracy and its gain."""
        from ..views.frames import search_frame

        return search_frame(self.about.search)

    def points_frame(self) -> pd.DataFrame:
        """Return a compact model's lines as `rule` and `points`, the base first.

        With more than two classes there is a column of points for each, under its name.
        """
        from ..views.points import points_frame

        return points_frame(self)

    def total_points(self, frame: pd.DataFrame) -> np.ndarray:
        """Return each row's sum of a compact model's points, with the base.

        The shape is (rows,), or with more than two classes (rows, classes that have rows).
        """
        from ..views.points import total_points

        return total_points(self, self.match(frame))

    def probability_frame(self) -> pd.DataFrame:
        """Return a compact model's short table from `total` to `probability`.

        With more than two classes it is from the points `behind` the highest total to a class's
        `share`, and a probability is a share over the sum of the shares.
        """
        from ..views.points import probability_frame

        return probability_frame(self)

    def curve_frame(self) -> pd.DataFrame:
        """Return how a compact model of each number of lines did on rows that were held out."""
        from ..views.points import curve_frame

        return curve_frame(self)

    def summary(self) -> str:
        """Return the model as plain text that fits a terminal."""
        from ..views.summary import summary

        return summary(self)

    def _repr_html_(self) -> str:
        from ..views.display import scorecard_html

        return scorecard_html(self)

    def to_html(self) -> str:
        """Return one self-contained page: what was fitted, the weights and every effect."""
        from ..exports.page import to_html

        return to_html(self)

    def to_json(self) -> str:
        """Return the whole scorecard as strict JSON."""
        return state.to_json(self)

    @staticmethod
    def from_json(text: str | bytes) -> "Scorecard":
        """Read what `to_json` wrote. A damaged or newer file raises a ValueError."""
        return state.from_json(text, Scorecard)

    def to_sql(self, table: str, dialect: str = "postgres") -> str:
        """Return a SELECT of a table's columns, the prediction and the classes' probabilities.

        `dialect` is "postgres", "sqlite", "duckdb", "mysql", "tsql" (SQL Server) or "spark".
        """
        from ..exports.sql import to_sql

        return to_sql(self, table, dialect)

    def save(
        self, path: str | os.PathLike[str], *, table: str = "data", dialect: str = "postgres"
    ) -> None:
        """Write a .json, .sql, .xlsx or .html file. `table` and `dialect` are for SQL."""
        from ..exports.saving import save

        save(self, path, table, dialect)

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Scorecard":
        """Read a JSON file that `save` wrote."""
        from ..exports.saving import load

        return load(path, Scorecard)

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
        from ..exports.workbook import Points, to_excel

        to_excel(self, path, Points(points, odds, points_to_double, good))


def from_state(stored: Any) -> Scorecard:
    """Make the scorecard of a stored state. Pickles name this function: it must stay here."""
    return state.from_state(stored, Scorecard)
