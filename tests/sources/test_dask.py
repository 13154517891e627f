"""Dask's collections, on threads and on a cluster of two processes."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from orangecontrib.weightedbayes.common.messages import DataWarning
from orangecontrib.weightedbayes.estimators import RefinedNB, SelectiveNB, WeightedNB
from orangecontrib.weightedbayes.fit import sampling
from orangecontrib.weightedbayes.fit.sources import fitting
from tests.sources.frames import (
    assert_bands_are_those_of,
    assert_counts_are_those_of_its_bins,
    assert_same,
    measurements,
    parcels,
)

dask = pytest.importorskip("dask", reason="Needs the extra 'dask'.")
dd = pytest.importorskip("dask.dataframe", reason="Needs the extra 'dask'.")
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
X, Y = parcels()


def partitioned(frame, starts):
    parts = [frame.iloc[rows] for rows in np.split(np.arange(len(frame)), starts)]
    return dd.from_delayed([dask.delayed(part) for part in parts], meta=frame[:0])


def test_dask_is_not_imported_without_a_dask_object():
    code = (
        "import sys; from orangecontrib.weightedbayes.estimators import WeightedNB;"
        "WeightedNB().fit([[0], [1]], [0, 1]).partial_fit([[0]], [1]).predict([[0]]);"
        "sys.exit('dask' in sys.modules)"
    )
    subprocess.run([sys.executable, "-W", "ignore", "-c", code], check=True)


@pytest.mark.parametrize("starts", [[], [0, 1, 1, 300, 600]])
def test_a_cluster_gives_the_model_of_the_rows_in_memory(cluster, starts):
    amounts = X.km.map("{:.2f}".format).replace("nan", " ")
    frame = X.assign(amount=amounts, outcome=Y, w=np.linspace(0, 3, len(Y)))
    lazy, arguments = partitioned(frame, starts), {"missing": "learn", "class_weight": {"lost": 3}}
    fitted = WeightedNB(**arguments).fit(lazy.drop(columns=["outcome", "w"]), lazy.outcome, lazy.w)
    expected = WeightedNB(**arguments).fit(frame.drop(columns=["outcome", "w"]), Y, frame.w)
    assert_same(fitted.scorecard_, expected.scorecard_)
    assert list(fitted.feature_names_in_) == list(expected.feature_names_in_)


def test_a_grid_depends_on_neither_partitions_nor_order(cluster):
    (X, y), test = measurements(sampling.MOST_ROWS + 5000), measurements(30_000, seed=1)
    frame = X.assign(y=y)
    whole = WeightedNB().fit(partitioned(frame, []), "y")
    parts = WeightedNB().fit(partitioned(frame.sort_values("normal"), [0, 10, 9000, 9000]), "y")
    assert parts.scorecard_ == whole.scorecard_
    assert_counts_are_those_of_its_bins(whole.scorecard_, X, y)
    assert_bands_are_those_of(whole.scorecard_, X)
    assert whole.score(*test) == pytest.approx(WeightedNB().fit(X, y).score(*test), abs=0.002)


def test_predictions_are_lazy():
    estimator, seen = WeightedNB().fit(X, Y), []
    lazy = partitioned(X, [0, 100]).map_partitions(lambda p: (seen.append(1), p)[1], meta=X[:0])
    with dask.config.set(scheduler="sync"):
        probabilities, labels = estimator.predict_proba(lazy), estimator.predict(lazy)
        logs = estimator.predict_log_proba(lazy)
        assert not seen
        np.testing.assert_array_equal(probabilities.compute(), estimator.predict_proba(X))
        np.testing.assert_array_equal(logs.compute(), estimator.predict_log_proba(X))
        np.testing.assert_array_equal(labels.compute(), estimator.predict(X))


def test_arrays():
    import dask.array as da

    X, y = (part.to_numpy() for part in measurements(500))
    rows, labels = da.from_array(X, chunks=(200, 2)), da.from_array(y, chunks=200)
    fitted, expected = WeightedNB().fit(rows, labels), WeightedNB().fit(X, y)
    assert_same(fitted.scorecard_, expected.scorecard_)
    np.testing.assert_allclose(fitted.predict_proba(rows).compute(), expected.predict_proba(X))
    assert fitted.score(rows, labels) == expected.score(X, y)


def test_parquet_files_whose_categories_differ(tmp_path):
    frame = X.assign(outcome=Y).sort_values("depot")
    for i in range(6):
        part = frame[100 * i : 100 * i + 100]
        part.assign(depot=pd.Categorical(part.depot.fillna("a"))).to_parquet(
            tmp_path / f"{i}.parquet"
        )
    lazy = dd.read_parquet(tmp_path)
    fitted = (
        WeightedNB().fit(lazy[["depot", "km"]], lazy.outcome).partial_fit(X[["depot", "km"]], Y)
    )
    rows = pd.concat([X.fillna({"depot": "a"}), X])[["depot", "km"]]
    assert_same(fitted.scorecard_, WeightedNB().fit(rows, pd.concat([Y, Y])).scorecard_)


@pytest.mark.parametrize(
    "estimator",
    [WeightedNB("correlation"), WeightedNB(bins={"km": [1]}), SelectiveNB(), RefinedNB()],
)
def test_other_methods_fit_on_a_seeded_sample(estimator, monkeypatch):
    frame = X.assign(outcome=Y).drop_duplicates()  # equal rows are told apart within a partition
    expected = estimator.fit(frame[list(X)], frame.outcome).scorecard_
    assert_same(estimator.fit(partitioned(frame, [0, 99]), "outcome").scorecard_, expected)
    monkeypatch.setattr(fitting, "SAMPLE_ROWS", 200)
    with pytest.warns(DataWarning, match=f"sample of 200 of the {frame.outcome.count()} rows"):
        card = estimator.fit(partitioned(frame, [7, 7, 400]), "outcome").scorecard_
    assert card.about.rows == 200
    assert card == estimator.fit(partitioned(frame, []), "outcome").scorecard_
    assert_same(estimator.fit(partitioned(frame[::-1], [250]), "outcome").scorecard_, card)


def test_a_sample_keeps_a_rare_class_with_weights_to_match(monkeypatch):
    monkeypatch.setattr(fitting, "SAMPLE_ROWS", 1000)
    X, y = measurements(20_000)[0], (np.arange(20_000) % 500 == 0).astype(int)
    lazy = partitioned(X.assign(y=y), [3000, 9000])
    card = SelectiveNB(row_weights="counts").fit(lazy, "y").scorecard_
    assert 1030 < card.about.rows <= 1040  # all 40 of the rare class, of which 2 were due
    np.testing.assert_allclose(card.class_counts, np.array([0.998, 0.002]) * card.about.rows)


@pytest.mark.parametrize("estimator", [WeightedNB(), SelectiveNB()])
def test_partitions_may_type_their_labels_differently(estimator):
    frame = X[["km", "stops"]].assign(y=(X.stops > 3).astype(int))
    parts = [frame[:200], frame[200:400].astype({"y": float}), frame[400:].astype({"y": str})]
    lazy = dd.from_delayed(list(map(dask.delayed, parts)), meta=frame[:0], verify_meta=False)
    card = estimator.fit(lazy, "y").scorecard_
    assert_same(card, estimator.fit(frame.drop(columns="y"), frame.y).scorecard_)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (lambda: Y, "y must be a Dask Series"),
        (lambda: "fate", "name of one of X's columns"),
        (lambda: partitioned(Y, []), "X has 2 partitions, but y has 1"),
        (lambda: partitioned(Y, [200]), "inconsistent numbers"),
        (lambda: partitioned(Y.mask(Y.notna()), [100]), "No row has a known class"),
    ],
)
def test_labels_that_do_not_fit_are_refused(labels, message):
    with pytest.raises(ValueError, match=message):
        WeightedNB().fit(partitioned(X, [100]), labels())


def test_the_model_is_the_same_when_a_worker_is_lost(cluster, tmp_path):
    X, y = measurements(20_000)
    lazy = partitioned(X.assign(y=y), range(2000, 20_000, 2000))

    def dying(part):
        # Midway through the counting pass, the worker that reads this partition ends on the spot.
        if part.index[0] == 10_000:
            reads = len(os.listdir(tmp_path))
            (tmp_path / str(reads)).touch()
            if reads == 1:
                os._exit(1)
        return part

    survived = WeightedNB().fit(lazy.map_partitions(dying, meta=lazy._meta), "y")
    assert len(os.listdir(tmp_path)) >= 3
    assert survived.scorecard_ == WeightedNB().fit(lazy, "y").scorecard_
