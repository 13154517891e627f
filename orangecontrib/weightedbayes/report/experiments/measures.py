"""How predictions are scored in an experiment, and how the scores are written.

The figures equal Orange's. Its scorers take longer on a small fold than the fit does.
"""

from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata


class Measure(NamedTuple):
    """How a score is shown and compared."""

    title: str
    decimals: int
    higher_is_better: bool
    scale: float = 1

    def text(self, value: float) -> str:
        """Write a value that is scaled already."""
        return "-" if np.isnan(value) else f"{value:.{self.decimals}f}"

    @property
    def caption(self) -> str:
        """The title, and the direction."""
        return f"{self.title}; {'higher' if self.higher_is_better else 'lower'} is better"


MEASURES = {
    "accuracy": Measure("Accuracy (%)", 1, True, scale=100),
    "log_loss": Measure("Log loss", 3, False),
    "auc": Measure("AUC", 3, True),
    "seconds": Measure("Time per fold (s)", 4, False),
}


def scores_of(actual: np.ndarray, predicted: np.ndarray, probabilities: np.ndarray) -> list[float]:
    """Return accuracy, log loss and AUC. `actual` and `predicted` are indices of classes."""
    own = probabilities[np.arange(len(actual)), actual]
    least = np.finfo(float).eps
    log_loss = -np.log(own.clip(least, 1 - least)).mean()
    return [np.mean(actual == predicted), log_loss, _auc(actual, probabilities)]


def _auc(actual: np.ndarray, probabilities: np.ndarray) -> float:
    """Set each class against the rest: the share of all such pairs of rows that are in order."""
    classes = np.unique(actual) if probabilities.shape[1] > 2 else np.array([1])
    belongs = actual[:, None] == classes
    sizes = belongs.sum(axis=0)
    n_pairs = sizes @ (len(actual) - sizes)
    in_order = rankdata(probabilities[:, classes], axis=0)[belongs].sum() - sizes @ (sizes + 1) / 2
    return in_order / n_pairs if n_pairs else np.nan
