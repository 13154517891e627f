"""A made-up table with every kind of column, and the comparison of two scorecards."""

import numpy as np
import pandas as pd


def parcels(n_rows=600, seed=0):
    """Return X and y. No column has more than 600 distinct values."""
    random = np.random.default_rng(seed)
    y = random.choice(3, n_rows, p=[0.6, 0.3, 0.1])

    def blanked(values, share=0.1):
        return pd.Series(values).mask(random.random(n_rows) < share)

    X = pd.DataFrame(
        {
            "km": blanked(np.clip(random.normal(y, 1), -2, 3.9).round(2)),
            "stops": random.poisson(2 + 2 * y),
            "depot": blanked(np.array(list("dcbae"))[y + random.integers(3, size=n_rows)]),
            "size": pd.Categorical.from_codes(
                np.minimum(y, random.integers(3, size=n_rows)), SIZES
            ),
            "sent": pd.Timestamp("2024-01-01")
            + pd.to_timedelta(random.integers(60, size=n_rows) + 30 * y, unit="D"),
            "insured": random.random(n_rows) < 0.3 + 0.2 * y,
            "value": pd.Series(random.integers(5, size=n_rows) / 2).mask(y == 1),
            "unused": np.nan,
        }
    )
    return X, blanked(np.array(["on time", "late", "lost"])[y], 0.03).rename("outcome")


SIZES = ["small", "medium", "large", "huge"]


def measurements(n_rows, seed=0):
    """Return X and y, with more distinct values than are counted exactly, in awkward shapes."""
    random = np.random.default_rng(seed)
    y = random.integers(2, size=n_rows)
    X = pd.DataFrame(
        {
            "normal": random.normal(0.5 * y).astype("float32"),
            "skewed": random.lognormal(y, 4),
            "seconds": 1.7e9 + random.normal(100 * y, 200),
            "mostly 0": np.where(random.random(n_rows) < 0.5 + 0.2 * y, 0, random.random(n_rows)),
        }
    )
    X.iloc[::97, 1], X.iloc[1::1001, 1], X.iloc[::500, 2] = np.nan, np.inf, 0
    return X, pd.Series(y, name="y")


def in_batches(estimator, X, y, starts, weights=None):
    for rows in np.split(np.arange(len(y)), starts):
        batch = X.iloc[rows] if isinstance(X, pd.DataFrame) else X[rows]
        part = None if weights is None else weights[rows]
        estimator.partial_fit(batch, y.iloc[rows], sample_weight=part)
    return estimator


def assert_same(card, expected):
    """All is the same, up to the rounding of sums. Each route draws its own rows for the bands."""
    assert (card.features, card.classes, card.target) == (
        expected.features,
        expected.classes,
        expected.target,
    )
    ours, theirs = (
        c.about._replace(data="", score_bands=None, deciles=None) for c in (card, expected)
    )
    assert ours == theirs
    np.testing.assert_allclose(card.intercept, expected.intercept, atol=1e-9)
    np.testing.assert_allclose(card.class_counts, expected.class_counts)
    for term, other in zip(card.terms, expected.terms, strict=True):
        for part in "scores", "counts", "errors", "weight":
            if getattr(other, part) is not None:
                np.testing.assert_allclose(getattr(term, part), getattr(other, part), atol=1e-8)


def assert_bands_are_those_of(card, X):
    """The rows fall in the score's bands as the card recorded, but for the error of a draw."""
    (cuts, recorded), probabilities = card.about.score_bands, card.predict_proba(X)
    bands = np.digitize(probabilities[:, 1], cuts) if cuts else probabilities.argmax(axis=1)
    assert np.isclose(sum(recorded), len(X))
    np.testing.assert_allclose(np.bincount(bands), recorded, atol=0.02 * len(X))


def assert_counts_are_those_of_its_bins(card, X, y):
    for feature, term in zip(card.features, card.terms, strict=True):
        values = X[feature.name].to_numpy()
        values = (values.astype(str) if values.dtype == np.float32 else values).astype(float)
        bins = np.where(np.isnan(values), feature.size, np.digitize(values, feature.cuts))
        expected = np.zeros_like(term.counts)
        np.add.at(expected, (bins, y), 1)
        np.testing.assert_array_equal(term.counts, expected)
        finite = values[np.isfinite(values)]
        assert feature.span == feature.with_span(finite.min(), finite.max()).span
