"""What validation finds, and the part of that which a model's file can keep."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from ...model.card import Card
from ...model.cutoff import Cutoff

_FIGURES = ("name", "resampling", "n_rows", "n_labelled", "target", "cutoff", "notes")
_MEASURES = ("measures", "intervals", "baseline")
_TABLES = ("bands", "confusion", "cutoffs")
#: A stored ROC curve keeps about so many points.
STORED_POINTS = 50


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """A model's measures on some rows, and the rows' drift. Print it to read it.

    Without classes in the rows, the measures and their tables are None. So is the drift of a
    cross-validation.

    Attributes
    ----------
    card : Scorecard
    name : str
        Says which rows these are.
    n_rows, n_labelled : int
        All rows, and those with one of the model's classes, on which the measures are taken.
    resampling : str
        Such as "10-fold cross-validation", if the predictions are those of models that were fitted
        as this one was, but without the row.
    in_training, held_out : bool
        Whether the rows are certainly the training rows, or certainly others. A model holds no
        rows, so mostly neither is known.
    measures, baseline : dict
        `accuracy`, `log_loss`, `brier` and `auc`, and for two classes `gini` and `ks`; of the
        model, and of always guessing the classes' shares in training. With more classes `auc` is
        the mean of each against the rest. With two, the model also has a `calibration_slope` and a
        `calibration_intercept`.
    intervals : dict
        The ends of each measure's 95% interval.
    target : str or None
        Of two classes, the one whose probability is the score: the cut-off's, or else the last.
    cutoff : Cutoff or None
        That at which the accuracy and the decisions were taken.
    bands : DataFrame
        Up to ten bands of about equal `rows`, `from` and `to` a score, with the `predicted` and the
        `observed` rate, whose interval is `low` to `high`. With more classes the score is the
        probability of the predicted class, and the rate is that of right predictions.
    confusion : DataFrame
        The rows by their class (down) and the model's decision (across).
    cutoffs : DataFrame
        With two classes, for each `probability` from which `target` could be predicted: the share
        of rows that are `flagged`, and the `precision`, `recall` and `net_benefit`.
    groups : DataFrame
        For each value of `by`: its `rows`, the measures, and with two classes the
        `false_positive_rate` and `false_negative_rate`; their intervals, as in `auc_low` and
        `auc_high`; and whether the group is `too_small` to judge.
    roc : dict of DataFrame
        Points of the ROC curves, by class.
    drift, pair_drift : DataFrame
        A row for each feature, or each pair: `psi`, the population stability index, and `chance`,
        which sampling alone passes once in 100 times. Features also have the shares of rows that
        are `blank`, `blank in training`, `unseen` and `outside` the training span, and whether
        they are `used`. NaN stands where a figure does not apply, or the column is absent.
    score_psi, score_chance : float
        The same for the score; NaN if the model has no record of its training rows' scores.
    counts : dict of arrays
        The rows in each term's entries, by the term's features. They are shaped as its `counts`,
        with one class more for the rows that have none.
    notes : tuple of str
        What a reader should know about the rows.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from orangecontrib.weightedbayes.estimators import WeightedNB
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> found = WeightedNB().fit(X[::2], y[::2]).scorecard_.validate(X[1::2], y[1::2])
    >>> found.n_rows, bool(found.measures["accuracy"] > 0.9)
    (75, True)
    """

    card: Card
    name: str
    n_rows: int
    n_labelled: int
    resampling: str = ""
    in_training: bool = False
    held_out: bool = False
    measures: dict[str, float] | None = None
    intervals: dict[str, tuple[float, float]] | None = None
    baseline: dict[str, float] | None = None
    target: str | None = None
    cutoff: Cutoff | None = None
    bands: pd.DataFrame | None = None
    confusion: pd.DataFrame | None = None
    cutoffs: pd.DataFrame | None = None
    groups: pd.DataFrame | None = None
    roc: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    drift: pd.DataFrame | None = None
    pair_drift: pd.DataFrame | None = None
    score_psi: float = math.nan
    score_chance: float = math.nan
    counts: Mapping[tuple[str, ...], np.ndarray] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def record(self) -> dict[str, Any]:
        """Return a cross-validation's figures for `About.cross_validation`, without rows."""
        record = {name: getattr(self, name) for name in (*_FIGURES, *_MEASURES)}
        for name in _TABLES:
            if (table := getattr(self, name)) is not None:
                record[name] = table.round(6).to_dict("list")
        record["roc"] = {}
        for name, curve in self.roc.items():
            kept = [*range(0, len(curve) - 1, len(curve) // STORED_POINTS + 1), -1]
            record["roc"][name] = curve.iloc[kept, 1:].round(4).to_dict("list")
        return json.loads(json.dumps(record), parse_constant=lambda _: None)  # JSON has no NaN

    @classmethod
    def recorded(cls, card: Card) -> Self | None:
        """Return the cross-validation that a model keeps, if it does."""
        if not (record := card.about.cross_validation):
            return None
        try:
            return cls._read(card, record)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise ValueError(f"The model's cross-validation is damaged: {error}.") from None

    @classmethod
    def _read(cls, card: Card, record: Mapping[str, Any]) -> Self:
        found = {name: record[name] for name in _FIGURES}
        found["cutoff"] = record["cutoff"] and Cutoff(*record["cutoff"])
        for name in _MEASURES:
            found[name] = {key: np.array(v, float).tolist() for key, v in record[name].items()}
        found |= {
            name: pd.DataFrame(record[name], dtype=float) for name in _TABLES if name in record
        }
        found["confusion"].index = found["confusion"].columns
        return cls(card, **found, roc={k: pd.DataFrame(v) for k, v in record["roc"].items()})
