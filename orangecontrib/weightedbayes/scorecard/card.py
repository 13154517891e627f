"""The scorecard itself."""

import os
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..common.matrices import Matrix
from ..common.messages import counted
from ..export.saving import Options, load, save
from ..model import state
from ..model.card import Card
from ..model.cutoff import Cutoff, checked_cutoff
from ..model.new_rows import match_rows
from ..model.points import Trial
from ..report.credit import asked_scale
from ..report.display import scorecard_html
from ..report.explanation import Explanation, explain
from ..report.frames import effects_frame, search_frame, terms_frame
from ..report.points import PointsCard
from ..report.reasons import reasons
from ..report.summary import summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ..report.validation import Validation

# What needs a further library is imported when it is called, so that scoring loads none.


@dataclass(frozen=True, eq=False, repr=False)
class Scorecard(Card):
    """Terms whose scores add up; the softmax of a row's sum is its prediction.

    A learner's model has one as `scorecard`, and an estimator as `scorecard_`.

    Parameters
    ----------
    classes : sequence of str
    intercept : array of shape (classes,)
        The scores that every row starts with, as natural logarithms.
    features : sequence of Feature
    terms : sequence of Term
        One for each feature, in their order, and then the pairwise interactions.
    target : str
        The name of the class's column.
    class_counts : array of shape (classes,), optional
        The training rows of each class, counted with their weights.
    class_shift : array of shape (classes,), optional
        The part of the intercept that `class_weight` adds.
    preprocessed : bool
        Whether the features are columns that preprocessors made, which new rows must then hold.
    about : About
        How the model was fitted: its learner, settings and warnings.
    points : Points, optional
        A compact model's lines of whole points.
    cutoff : Cutoff, optional
        See `with_cutoff`. Without one, the most probable class is predicted.

    Examples
    --------
    >>> from orangecontrib.weightedbayes.scorecard import Categorical, Term
    >>> sex = Categorical("sex", ("female", "male"))
    >>> term = Term(("sex",), np.log([[1, 3], [4, 1], [1, 1]]))
    >>> card = Scorecard(("died", "survived"), np.zeros(2), (sex,), (term,))
    >>> card.predict_proba(pd.DataFrame({"sex": ["female", None]})).round(2).tolist()
    [[0.25, 0.75], [0.5, 0.5]]
    """

    @classmethod
    def of(cls, card: Card) -> "Scorecard":
        """Give the plain card that a fit returns these methods. It is not checked again."""
        scorecard = object.__new__(cls)
        vars(scorecard).update(vars(card))
        return scorecard

    def __repr__(self) -> str:
        parts = counted(len(self.features), "feature"), counted(len(self.pairs), "pair")
        over = ", over preprocessed columns" if self.preprocessed else ""
        return f"<Scorecard for {self.target!r}: {', '.join(parts)}{over}>"

    def __reduce__(self) -> tuple:
        return from_state, (state.to_state(self),)

    def match(self, frame: pd.DataFrame) -> Matrix:
        """Read rows as the terms need them.

        Parameters
        ----------
        frame : DataFrame
            Or a table of polars or Arrow, or a dict of one row's values. Columns are found by name.

        Returns
        -------
        array or sparse matrix of shape (rows, features)
            Numbers, seconds or indices of categories; NaN for a missing or unknown value.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> card.match({"sky": "sun"}).tolist()
        [[1.0]]
        """
        return match_rows(self, frame)

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        """Return the posterior probabilities of the classes.

        Parameters
        ----------
        frame : DataFrame
            Or a table of polars or Arrow, or a dict of one row's values. Columns are found by name.

        Returns
        -------
        array of shape (rows, classes)

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> card.predict_proba({"sky": "sun"}).round(2).tolist()
        [[0.86, 0.14]]
        """
        return self.scoring.probabilities(self.match(frame))

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        """Return the name of each row's most probable class, or of the one that a cut-off gives.

        Parameters
        ----------
        frame : DataFrame
            Or a table of polars or Arrow, or a dict of one row's values. Columns are found by name.

        Returns
        -------
        array of shape (rows,)

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> card.predict(rows[:2]).tolist()
        ['go', 'stay']
        """
        return np.array(self.classes, dtype=object)[self.decide(self.predict_proba(frame))]

    def with_cutoff(self, target: Any, probability: float) -> "Scorecard":
        """Return a copy that decides between two classes at another probability.

        The probabilities stay as they are, and every export decides as the copy does.

        Parameters
        ----------
        target : str
            The class that is predicted from `probability` up.
        probability : float
            From 0 to 1.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> card.with_cutoff("stay", 0.1).predict({"sky": "sun"}).tolist()
        ['stay']
        """
        name = self.classes[self.class_index(target)]
        try:
            cutoff = checked_cutoff(Cutoff(name, probability), self.classes, self.intercept)
        except ValueError as error:
            raise ValueError(f"{str(error)[0].upper()}{str(error)[1:]}.") from None
        return replace(self, cutoff=cutoff)

    def validate(
        self,
        frame: pd.DataFrame,
        y: Any = None,
        *,
        by: Any = None,
        sample_weight: Any = None,
        name: str = "",
    ) -> "Validation":
        """Measure the model on other rows, and how far those have drifted from the training rows.

        Parameters
        ----------
        frame : DataFrame
            Or a table of polars, Arrow or Dask, or a dict of columns.
        y : str or array, optional
            The classes, or their column; by default the target's. Without any, only the drift is
            measured.
        by : str or array, optional
            Any column, or a value for each row. Each group of rows is then measured as well.
        sample_weight : str or array, optional
            The row weights, or their column.
        name : str
            Tells a reader which rows these are.

        Returns
        -------
        Validation
            Print it to read it. It has `measures`, `intervals`, `groups`, `cutoffs` and `drift`,
            and more: see `report.validation.findings.Findings`.

        Examples
        --------
        >>> from sklearn.datasets import load_iris
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> X, y = load_iris(return_X_y=True, as_frame=True)
        >>> card = WeightedNB().fit(X[::2], y[::2]).scorecard_
        >>> low, high = card.validate(X[1::2], y[1::2]).intervals["accuracy"]
        >>> 0.8 < low < high < 1
        True
        """
        from ..report.validation import validate

        return validate(self, frame, y, sample_weight, name, by)

    def explain(self, frame: pd.DataFrame) -> Explanation:
        """Take predictions apart into the prior and the contribution of each term to each class.

        Parameters
        ----------
        frame : DataFrame
            Or a table of polars or Arrow, or a dict of one row's values. Columns are found by name.

        Returns
        -------
        Explanation
            It has `prior`, `contributions`, `attributes`, `classes` and `to_frame()`.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> np.exp(card.explain({"sky": "sun"}).contributions).round(2).tolist()
        [[[0.86, 0.14]]]
        """
        return self.explain_matched(self.match(frame))

    def explain_matched(self, X: Matrix) -> Explanation:
        """Do as `explain` does, for rows that are matched already.

        Parameters
        ----------
        X : array or sparse matrix of shape (rows, features)
            What `match` returned.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> card.explain_matched(card.match(rows)).contributions.shape
        (10, 1, 2)
        """
        return explain(self, X)

    def reasons(
        self, frame: pd.DataFrame, target: Any, n: int = 4, *, by_attribute: bool = False
    ) -> pd.DataFrame:
        """Find the terms that speak most for a class, compared with the average training row.

        Parameters
        ----------
        frame : DataFrame
            Or a table of polars or Arrow, or a dict of one row's values. Columns are found by name.
        target : str
            The class.
        n : int
            The number of reasons for each row.
        by_attribute : bool
            Whether to name only attributes, each with its share of its interactions.

        Returns
        -------
        DataFrame
            "prediction" and "probability" (of `target`), and then "reason 1", "value 1",
            "effect 1" and so on. They stay empty where fewer terms speak for the class.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> card.reasons(rows[:2], "stay")["value 1"].tolist()
        ['', 'rain']
        """
        X, index = self.match(frame), self.class_index(target)
        found = reasons(self, X, index, n, by_attribute=by_attribute)
        return found.set_axis(frame.index) if isinstance(frame, pd.DataFrame) else found

    def plot(self, *names: Any, target: Any = None, figure: Any = None) -> "Figure":
        """Draw the effects of the named terms, or else an overview of the strongest.

        Parameters
        ----------
        *names : str or (str, str)
            Attributes, or pairwise interactions as "a × b" or ("a", "b").
        target : str, optional
            The class. By default the last of two, or all of more.
        figure : matplotlib.figure.Figure, optional
            An empty figure to draw in, such as pyplot's.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> card.plot("sky").axes[0].get_xlabel()
        "Effect on 'stay'"
        """
        from ..report.plotting import plot

        return plot(self, names, target, figure)

    def terms_frame(self, target: Any = None) -> pd.DataFrame:
        """Return each term's kind, weight and importance, the most important first.

        The column `importance` is the mean size of its effect on the training rows.

        Parameters
        ----------
        target : str, optional
            The class. By default the last of two, or all of more.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> card.terms_frame()["importance"].round(2).to_dict()
        {'sky': 1.79}
        """
        return terms_frame(self, target)

    def effects_frame(self, *names: Any, target: Any = None) -> pd.DataFrame:
        """Return what `plot` draws: a row per value or cell and class, by default of all terms.

        Parameters
        ----------
        *names : str or (str, str)
            Attributes, or pairwise interactions as "a × b" or ("a", "b").
        target : str, optional
            The class. By default the last of two, or all of more.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> card.effects_frame("sky")["effect"].round(2).tolist()
        [1.79, -1.79, 0.0]
        """
        return effects_frame(self, names, target)

    def search_frame(self) -> pd.DataFrame:
        """Return the selective learner's steps: each attribute, the accuracy and its gain.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import SelectiveNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = SelectiveNB().fit(rows, ["go", "stay"] * 5).scorecard_
        >>> card.search_frame()["attribute"].tolist()
        ['sky']
        """
        return search_frame(self.about.search)

    def points_frame(self) -> pd.DataFrame:
        """Return a compact model's lines as `rule` and `points`, the base first.

        With more than two classes there is a column of points for each, under its name.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import CompactNB
        >>> rows = pd.DataFrame({"rain": np.arange(100) / 10})
        >>> card = CompactNB().fit(rows, ["go"] * 60 + ["stay"] * 40).scorecard_
        >>> card.points_frame()["rule"].tolist()
        ['base', 'rain < 6', 'rain ≥ 6']
        """
        return PointsCard(self).frame()

    def total_points(self, frame: pd.DataFrame) -> np.ndarray:
        """Return each row's sum of a compact model's points, with the base.

        Parameters
        ----------
        frame : DataFrame
            Or a table of polars or Arrow, or a dict of one row's values. Columns are found by name.

        Returns
        -------
        array of shape (rows,), or with more than two classes (rows, classes that have rows)

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import CompactNB
        >>> rows = pd.DataFrame({"rain": np.arange(100) / 10})
        >>> card = CompactNB().fit(rows, ["go"] * 60 + ["stay"] * 40).scorecard_
        >>> (card.total_points(pd.DataFrame({"rain": [2, 8]})) > 0).tolist()
        [False, True]
        """
        return PointsCard(self).totals(self.match(frame))

    def probability_frame(self) -> pd.DataFrame:
        """Return a compact model's short table from `total` to `probability`.

        With more than two classes it is from the points `behind` the highest total to a class's
        `share`, and a probability is a share over the sum of the shares.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import CompactNB
        >>> rows = pd.DataFrame({"rain": np.arange(100) / 10})
        >>> card = CompactNB().fit(rows, ["go"] * 60 + ["stay"] * 40).scorecard_
        >>> list(card.probability_frame())
        ['total', 'probability']
        """
        return PointsCard(self).probability_frame()

    def curve_frame(self) -> pd.DataFrame:
        """Return how a compact model of each number of lines did on rows that were held out.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import CompactNB
        >>> rows = pd.DataFrame({"rain": np.arange(100) / 10})
        >>> card = CompactNB().fit(rows, ["go"] * 60 + ["stay"] * 40).scorecard_
        >>> list(card.curve_frame())
        ['lines', 'auc', 'log_loss', 'accuracy']
        """
        return pd.DataFrame(PointsCard(self).points.curve, columns=Trial._fields)

    def summary(self) -> str:
        """Return the model as plain text that fits a terminal.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> "sky: weight 1.000" in card.summary()
        True
        """
        return summary(self)

    def _repr_html_(self) -> str:
        return scorecard_html(self)

    def to_html(
        self,
        validation: "Validation | None" = None,
        *,
        points: float | bool | None = None,
        odds: float | None = None,
        points_to_double: float | None = None,
        good: Any = None,
    ) -> str:
        """Return one self-contained page: what was fitted, the weights and every effect.

        Parameters
        ----------
        validation : Validation, optional
            What `validate` returned. The page then says how well the model predicts those rows.
        points, odds, points_to_double, good : optional
            Any of them puts a compact card on a credit scale; see `to_excel`.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> card.to_html()[:15]
        '<!DOCTYPE html>'
        """
        from ..export.page import to_html

        return to_html(self, validation, asked_scale(points, odds, points_to_double, good))

    def to_json(self) -> str:
        """Return the whole scorecard as strict JSON.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> '"categories":["rain","sun"]' in card.to_json()
        True
        """
        return state.to_json(self)

    @staticmethod
    def from_json(text: str | bytes) -> "Scorecard":
        """Read what `to_json` wrote. A damaged or newer file raises a ValueError.

        Parameters
        ----------
        text : str or bytes

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> Scorecard.from_json(card.to_json()) == card
        True
        """
        return state.from_json(text, Scorecard)

    def to_sql(
        self,
        table: str,
        dialect: str = "postgres",
        *,
        points: float | bool | None = None,
        odds: float | None = None,
        points_to_double: float | None = None,
        good: Any = None,
    ) -> str:
        """Return a SELECT of a table's columns, the prediction and the classes' probabilities.

        Parameters
        ----------
        table : str
            The name of the table to score.
        dialect : {"postgres", "sqlite", "duckdb", "mysql", "tsql", "spark"}
            "tsql" is for SQL Server.
        points, odds, points_to_double, good : optional
            `points=True` adds a column of credit points. So does any part of their scale, which
            is given as to `to_excel`.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> "SELECT" in card.to_sql("days", "sqlite")
        True
        """
        from ..export.sql import to_sql

        return to_sql(self, table, dialect, asked_scale(points, odds, points_to_double, good))

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        table: str = "data",
        dialect: str = "postgres",
        validation: "Validation | None" = None,
    ) -> None:
        """Write a .json, .sql, .xlsx or .html file.

        Parameters
        ----------
        path : str or path
            Its ending chooses the format.
        table, dialect : str
            For SQL; see `to_sql`.
        validation : Validation, optional
            What `validate` returned. The page then says how well the model predicts those rows.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     card.save(pathlib.Path(folder, "model.sql"), table="days")
        """
        save(self, path, Options(table, dialect, validation=validation))

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Scorecard":
        """Read a JSON file that `save` wrote.

        Parameters
        ----------
        path : str or path

        Examples
        --------
        >>> import pathlib, tempfile
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     card.save(path := pathlib.Path(folder, "model.json"))
        ...     Scorecard.load(path) == card
        True
        """
        return load(path, Scorecard)

    def to_excel(
        self,
        path: str | os.PathLike[str],
        *,
        points: float | bool | None = None,
        odds: float | None = None,
        points_to_double: float | None = None,
        good: Any = None,
    ) -> None:
        """Write a workbook whose first sheet scores a case with formulas.

        Parameters
        ----------
        path : str or path
        points, odds, points_to_double : float, optional
            Credit points: so many `points` (600) at `odds` (50) to 1 for the good class, and
            `points_to_double` (20) more for twice those odds. A compact card has its own points,
            unless one of these or `good` is given.
        good : str, optional
            The good class. Without it, a cut-off or a clear imbalance settles which it is, or
            else the workbook asks.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> rows = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB("uniform").fit(rows, ["go", "stay"] * 5).scorecard_
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     card.to_excel(pathlib.Path(folder, "model.xlsx"), good="go")
        """
        save(self, path, Options(credit=asked_scale(points, odds, points_to_double, good)), ".xlsx")


def from_state(stored: Any) -> Scorecard:
    """Make the scorecard of a stored state. Pickles name this function: it must stay here."""
    return state.from_state(stored, Scorecard)
