"""How well a model predicts rows whose classes are known: all of them, and group by group."""

import math

import numpy as np
import pandas as pd

from ...features import MISSING_LABEL, OTHER, Numeric
from ...features.inference import schema_of
from ...model.card import Card
from ..effects import known_classes
from .intervals import UNKNOWN, Interval, calibration, of_loss, of_rate, of_share
from .ranking import Ranking

#: The distinct probabilities that are kept for all classes together, and at least for each.
MOST_RANKED, FEWEST_RANKED = 1 << 20, 1 << 11
#: A certain mistake costs as it does in scikit-learn, and not infinitely much.
LEAST_PROBABILITY = float(np.finfo(float).eps)
RATES = ("false_positive_rate", "false_negative_rate")
#: A column of more numbers is cut at its quartiles, and the rarest of more names are pooled.
MOST_NUMBERS, MOST_GROUPS = 50, 200
#: A group is too small with fewer rows, or with fewer than the second in either of two classes.
FEWEST_ROWS, FEWEST_OF_CLASS = 30, 10


class Measures:
    """Sums over labelled rows. A `power` is 1 where row weights count rows, and otherwise 2.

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
        # The first axis is for the weights and their squares.
        self._confusion = np.zeros((2, n_classes, n_classes))
        self._losses = {"log_loss": np.zeros((2, 3)), "brier": np.zeros((2, 3))}
        #: A random share of the rows, which shows how the classes' AUCs vary together.
        self._sample, self._share, self._most = np.empty((0, n_classes + 3)), 1.0, most
        self._random = np.random.default_rng(0)

    def add(self, probabilities: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
        """Take probabilities (rows, classes) and the indices of the rows' classes."""
        rows, predicted = np.arange(len(y)), self._card.decide(probabilities)
        powers, own = np.array([weights, weights**2]), probabilities[rows, y]
        for table, power in zip(self._confusion, powers, strict=True):
            np.add.at(table.reshape(-1), y * len(table) + predicted, power)
        errors = (np.einsum("ij,ij->i", probabilities, probabilities) - 2 * own + 1).clip(0)
        brier = errors if self.target is None else errors / 2
        for name, losses in ("log_loss", _log_losses(own)), ("brier", brier):
            self._losses[name] += powers @ np.array([np.ones(len(y)), losses, losses**2]).T
        if self.target is None:
            self.ranking.add(probabilities[rows, predicted], predicted == y, weights)
        else:
            self.ranking.add(probabilities[:, self.target], y == self.target, weights)
        for k, ranking in self._by_class.items():
            ranking.add(probabilities[:, k], y == k, weights)
        if self._by_class:
            self._keep(np.column_stack([probabilities, y, weights, self._random.random(len(y))]))

    def _keep(self, rows: np.ndarray) -> None:
        self._sample = np.vstack([self._sample, rows[rows[:, -1] < self._share]])
        while len(self._sample) > self._most:
            self._share /= 2
            self._sample = self._sample[self._sample[:, -1] < self._share]

    @property
    def curves(self) -> dict[int, Ranking]:
        """The rankings that have an ROC curve, by class: each class against the rest."""
        rankings = self._by_class if self.target is None else {self.target: self.ranking}
        return {k: ranking for k, ranking in rankings.items() if ranking.has_both}

    def of_model(self, power: int) -> dict[str, tuple[float, Interval]]:
        """Return the measures with their intervals; NaN for those that need a second class."""
        right = self._confusion.trace(axis1=1, axis2=2)
        sides = np.column_stack([right, self._confusion.sum(axis=(1, 2)) - right]).clip(0)
        log_loss, brier = (of_loss(s[0, 1], s[power - 1], s[0, 0]) for s in self._losses.values())
        auc, (low, high) = self._auc(power)
        found = {"accuracy": of_rate(sides[0], sides[power - 1]), "log_loss": log_loss}
        found |= {"brier": brier, "auc": (auc, (low, high))}
        if self.target is None:
            return found
        found["gini"] = 2 * auc - 1, (2 * low - 1, 2 * high - 1)
        if not self.ranking.has_both:
            unknown = "ks", "calibration_slope", "calibration_intercept"
            return found | dict.fromkeys(unknown, (math.nan, UNKNOWN))
        return found | {"ks": self.ranking.ks(power)} | calibration(*self.ranking.sums(power))

    def _auc(self, power: int) -> tuple[float, Interval]:
        """Return the mean AUC. Its variance is DeLong's: the sum of the rows' influences²."""
        if not (curves := self.curves):
            return math.nan, UNKNOWN
        auc = float(np.mean([ranking.auc() for ranking in curves.values()]))
        if self.target is not None:
            variance = (self.ranking.sums(power)[2] * self.ranking.influences() ** 2).sum()
        else:
            y, weights, influence = self._sample[:, -3], self._sample[:, -2], 0.0
            for k, ranking in curves.items():
                places = ranking.places(self._sample[:, k])
                influence += ranking.influences()[(y != k).astype(int), places] / len(curves)
            variance = (weights**power * influence**2).sum() / self._share
        weights, squares = self._confusion[[0, power - 1]].sum(axis=2)
        fewest = (weights[weights > 0] ** 2 / squares[weights > 0]).min()
        return auc, of_share(auc, variance, fewest)

    def error_rates(self, power: int) -> dict[str, tuple[float, Interval]]:
        """Return the rates of false positives and of false negatives, if there are two classes."""
        if self.target is None:
            return {}
        (target, other), tables = self._card.sides, self._confusion[[0, power - 1]]
        false_positives = of_rate(*tables[:, other, [target, other]])
        false_negatives = of_rate(*tables[:, target, [other, target]])
        return dict(zip(RATES, (false_positives, false_negatives), strict=True))

    def of_guessing(self) -> dict[str, float]:
        """Return the measures of giving every row the classes' shares in training."""
        card, counts = self._card, self._confusion[0].sum(axis=1)
        shares = card.class_counts
        if shares is None or not shares.any():
            shares = np.exp(card.prior - card.prior.max())
        shares, observed = shares / shares.sum(), counts / counts.sum()
        brier = float(shares @ shares - 2 * shares @ observed + 1)
        measures = {
            "accuracy": float(observed[shares.argmax()]),
            "log_loss": float(observed @ _log_losses(shares)),
            "brier": brier if self.target is None else brier / 2,
            "auc": 0.5,
        }
        return measures if self.target is None else measures | {"gini": 0.0, "ks": 0.0}

    def confusion(self) -> pd.DataFrame:
        """Return the rows by their class and the model's decision."""
        classes = pd.Index(self._card.classes)
        return pd.DataFrame(
            self._confusion[0].copy(), classes.rename("observed"), classes.rename("predicted")
        )


def _log_losses(probabilities: np.ndarray) -> np.ndarray:
    return -np.log(np.maximum(probabilities, LEAST_PROBABILITY))


def measures_by_group(
    card: Card,
    by: pd.Series,
    probabilities: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    power: int,
) -> pd.DataFrame:
    """Return a row for each group. A measure's interval is in the columns `_low` and `_high`."""
    codes, names = _groups(by)
    table = {}
    for code, rows in sorted(pd.Series(codes).groupby(codes).indices.items()):
        (measures := Measures(card)).add(probabilities[rows], y[rows], weights[rows])
        found = measures.of_model(power) | measures.error_rates(power)
        own = {"rows": weights[rows].sum() if power == 1 else len(rows)}
        own |= {name: value for name, (value, _) in found.items()}
        for name, (_, (low, high)) in found.items():
            own |= {f"{name}_low": low, f"{name}_high": high}
        by_class = np.bincount(y[rows], weights[rows] if power == 1 else None, len(card.classes))
        lacks_a_class = (
            measures.target is not None and min(by_class[[*card.sides]]) < FEWEST_OF_CLASS
        )
        table[code] = own | {"too_small": bool(own["rows"] < FEWEST_ROWS or lacks_a_class)}
    return pd.DataFrame(table.values(), pd.Index([names[code] for code in table], name=by.name))


def _groups(by: pd.Series) -> tuple[np.ndarray, list]:
    """Return the number of each row's group, and the groups' names. Missing values come last."""
    codes, values = pd.factorize(by.astype(object).mask(by.isin(["", "?"])), sort=True)
    names, known = list(values), codes >= 0
    if len(names) > MOST_NUMBERS and (quarters := _quarters(by)):
        codes, names = quarters
        known = codes < len(names)
    if len(names) > MOST_GROUPS:
        commonest = np.argsort(-np.bincount(codes[known]), kind="stable")[:MOST_GROUPS]
        codes = np.where(np.isin(codes, commonest), codes, len(names))
        names.append(OTHER)
    return np.where(known, codes, len(names)), [*names, MISSING_LABEL]


def _quarters(by: pd.Series) -> tuple[np.ndarray, list] | None:
    """Cut numbers or dates at their quartiles, reading them as a fit would. Levels stay apart."""
    by = by.astype(object).infer_objects()  # categories may be numbers too
    try:
        (feature,) = schema_of(by.to_frame("by")).features
    except ValueError:  # two formats fit
        return None
    if not isinstance(feature, Numeric):
        return None
    feature, values = feature.learn(by)
    numbers = values[np.isfinite(feature.without_levels(values))]
    cuts = np.unique(np.quantile(numbers, [0.25, 0.5, 0.75], method="higher"))
    feature = feature.replace(cuts=tuple(cuts.tolist()))
    levels = feature.name_places(values)
    codes = np.where(levels < 0, cuts.searchsorted(values, "right"), feature.n_bins + levels)
    return np.where(np.isnan(values), feature.size, codes), list(feature.labels)
