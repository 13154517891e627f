"""Validation: how often its intervals hold the true value, and its time beside scikit-learn's."""

import time

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn import metrics

from orangecontrib.weightedbayes import Scorecard
from orangecontrib.weightedbayes.estimators import WeightedNB
from orangecontrib.weightedbayes.report.validation import Validator

#: The classes' log priors, how far the classes lie apart, and whether rows have survey weights.
CASES = {
    "two classes": ((0, 0), 1.0, False),
    "rare class": ((0, -2.5), 1.0, False),
    "strong model": ((0, 0), 3.0, False),
    "survey weights": ((0, -1), 1.0, True),
    "three classes": ((0, 0, -1), 1.0, False),
}


def simulated(case: str, n_rows: int, random: np.random.Generator) -> tuple[dict, dict]:
    """Return the measures and intervals of a model that is a little too sure, on new rows."""
    prior, spread, is_weighted = CASES[case]
    signal = random.normal(size=(n_rows, len(prior)))
    y = (prior + spread * signal + random.gumbel(size=signal.shape)).argmax(axis=1)
    weights = np.ones(n_rows)
    if is_weighted:  # they depend on the class, as where one class was sampled more often
        weights = random.lognormal(0, 0.6, n_rows) * (1 + y)
    card = Scorecard(tuple("abc"[: len(prior)]), np.array(prior, dtype=float), (), ())
    validator = Validator(card)
    validator.add_predictions(softmax(prior + 1.2 * spread * signal, axis=1), y, weights, None)
    found = validator.result()
    return found.measures, found.intervals


def coverage(case: str, n_rows: int, repeats: int, n_true: int = 2_000_000) -> pd.Series:
    """Return for each measure the share of samples whose interval holds the population's value."""
    random = np.random.default_rng(0)
    truth = simulated(case, n_true, random)[0]
    samples = [simulated(case, n_rows, random)[1] for _ in range(repeats)]
    held = [{name: low <= truth[name] <= high for name, (low, high) in s.items()} for s in samples]
    return pd.DataFrame(held).mean()


def times(n_rows: int) -> tuple[float, float]:
    """Return the seconds of `validate`, and of predicting and four of scikit-learn's measures."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(n_rows, 12))).add_prefix("x")
    y = (X.sum(axis=1) + 2 * random.logistic(size=n_rows) > 2).astype(int)
    card = WeightedNB().fit(X[:20_000], y[:20_000]).scorecard_
    start = time.process_time()
    card.validate(X, y)
    middle = time.process_time()
    p = card.predict_proba(X)[:, 1]
    for measure in metrics.roc_auc_score, metrics.log_loss, metrics.brier_score_loss:
        measure(y, p)
    metrics.accuracy_score(y, p > 0.5)
    return middle - start, time.process_time() - middle


def report(scale: float) -> None:
    """Print the coverage in percent, and the times."""
    repeats, n_rows = max(int(1000 * scale), 2), max(int(1_000_000 * scale), 1000)
    found = {(c, n): coverage(c, n, repeats, 2 * n_rows) for c in CASES for n in (100, 1000)}
    print(f"\nIntervals that hold the true value, in percent of {repeats:,} samples")
    print((100 * pd.DataFrame(found).T).round(1).to_string(na_rep=""))
    ours, theirs = times(n_rows)
    print(f"{n_rows:,} rows: {ours:.2f} s, {ours / theirs:.2f} of scikit-learn's measures alone")
