"""How well a model predicts rows whose classes are known, added up a block at a time."""

import math

import numpy as np
import pandas as pd

from ...model.card import Card
from ..effects import known_classes
from .ranking import Ranking

#: The distinct probabilities that are kept for all classes together, and at least for each.
MOST_RANKED, FEWEST_RANKED = 1 << 20, 1 << 11
#: A certain mistake costs as it does in scikit-learn, and not infinitely much.
LEAST_PROBABILITY = float(np.finfo(float).eps)


class Measures:
    """Sums over labelled rows.

    Attributes
    ----------
    target : int or None
        Of two classes, the one whose probability is the score.
    ranking : Ranking
        By that probability. With more classes it is by that of the predicted class, and a row has
        the class if the prediction is right.
    """

    def __init__(self, card: Card) -> None:
        self._card, known, n_classes = card, known_classes(card), len(card.classes)
        self.target = card.sides[0] if len(known) == 2 else None
        most = max(MOST_RANKED // (len(known) + 1), FEWEST_RANKED)
        self._by_class = {k: Ranking(most) for k in known} if len(known) > 2 else {}
        self.ranking = Ranking(most if self._by_class else MOST_RANKED)
        self._confusion, self._loss = np.zeros((n_classes, n_classes)), 0.0

    def add(self, probabilities: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
        """Take probabilities (rows, classes) and the indices of the rows' classes."""
        rows, predicted = np.arange(len(y)), self._card.decide(probabilities)
        np.add.at(self._confusion, (y, predicted), weights)
        self._loss += _log_loss(probabilities[rows, y], weights)
        if self.target is None:
            self.ranking.add(probabilities[rows, predicted], predicted == y, weights)
        else:
            self.ranking.add(probabilities[:, self.target], y == self.target, weights)
        for k, ranking in self._by_class.items():
            ranking.add(probabilities[:, k], y == k, weights)

    @property
    def curves(self) -> dict[str, Ranking]:
        """The rankings that have an ROC curve, by class: each class against the rest."""
        rankings = self._by_class if self.target is None else {self.target: self.ranking}
        return {self._card.classes[k]: own for k, own in rankings.items() if own.has_both}

    def of_model(self) -> dict[str, float]:
        """Return the measures. Those of ranking are NaN if all rows have one class."""
        total, curves = self._confusion.sum(), list(self.curves.values())
        auc = float(np.mean([ranking.auc() for ranking in curves])) if curves else math.nan
        accuracy = float(self._confusion.trace() / total)
        measures = {"accuracy": accuracy, "log_loss": float(self._loss / total), "auc": auc}
        if self.target is not None:
            measures |= {"gini": 2 * auc - 1, "ks": curves[0].ks() if curves else math.nan}
        return measures

    def of_guessing(self) -> dict[str, float]:
        """Return the measures of giving every row the classes' shares in training."""
        card, counts = self._card, self._confusion.sum(axis=1)
        shares = card.class_counts
        if shares is None or not shares.any():
            shares = np.exp(card.prior - card.prior.max())
        measures = {
            "accuracy": float(counts[shares.argmax()] / counts.sum()),
            "log_loss": _log_loss(shares / shares.sum(), counts) / float(counts.sum()),
            "auc": 0.5,
        }
        return measures if self.target is None else measures | {"gini": 0.0, "ks": 0.0}

    def confusion(self) -> pd.DataFrame:
        """Return the rows by their class and the model's decision."""
        classes = pd.Index(self._card.classes)
        return pd.DataFrame(
            self._confusion.copy(), classes.rename("observed"), classes.rename("predicted")
        )


def _log_loss(probabilities: np.ndarray, weights: np.ndarray) -> float:
    return float(-(weights * np.log(np.maximum(probabilities, LEAST_PROBABILITY))).sum())
