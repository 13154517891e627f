"""What validation finds."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...model.card import Card


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """A model's measures on some rows, and the rows' drift. Print it to read it.

    Without classes in the rows, `measures`, `baseline`, `bands` and `confusion` are None.

    Attributes
    ----------
    card : Scorecard
    name : str
        Says which rows these are.
    n_rows, n_labelled : int
        All rows, and those with one of the model's classes, on which the measures are taken.
    in_training : bool
        Whether the rows are certainly the training rows. The measures then say how well the model
        fits, and not how well it predicts. A model holds no rows, so False proves nothing.
    measures, baseline : dict
        `accuracy`, `log_loss` and `auc`, and for two classes `gini` and `ks`; of the model, and of
        always guessing the classes' shares in training. With more classes `auc` is the mean of
        each against the rest.
    target : str or None
        Of two classes, the one whose probability is the score: the cut-off's, or else the last.
    bands : DataFrame
        Up to ten bands of about equal `rows`, `from` and `to` a score, with the `predicted` and the
        `observed` rate. With more classes the score is the probability of the predicted class,
        and the rate is that of right predictions.
    confusion : DataFrame
        The rows by their class (down) and the model's decision (across).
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
    """

    card: Card
    name: str
    n_rows: int
    n_labelled: int
    in_training: bool
    measures: dict[str, float] | None
    baseline: dict[str, float] | None
    target: str | None
    bands: pd.DataFrame | None
    confusion: pd.DataFrame | None
    roc: Mapping[str, pd.DataFrame]
    drift: pd.DataFrame
    pair_drift: pd.DataFrame
    score_psi: float
    score_chance: float
    counts: Mapping[tuple[str, ...], np.ndarray]
    notes: tuple[str, ...]
