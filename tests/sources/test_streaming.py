"""`weightedbayes fit` on files that it reads in parts."""

import numpy as np
import pytest

from orangecontrib.weightedbayes import Scorecard
from orangecontrib.weightedbayes.cli import main
from orangecontrib.weightedbayes.estimators import WeightedNB
from orangecontrib.weightedbayes.fit import sampling
from orangecontrib.weightedbayes.io import files
from tests.sources.frames import assert_bands_are_those_of, assert_same, parcels

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
X, Y = parcels()
ROWS = X.assign(count=np.arange(600) // 200, outcome=Y).dropna(subset="outcome")


@pytest.fixture
def fit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "TEXT_CELLS", 1)

    def run(path, *options):
        assert main(["fit", str(path), "--out", str(tmp_path / "model.json"), *options]) == 0
        return Scorecard.from_json((tmp_path / "model.json").read_text(encoding="utf-8"))

    return run


@pytest.mark.parametrize("learner", ["kl", "sbc"])
def test_a_streamed_csv_file_gives_the_model_of_the_whole(fit, tmp_path, learner):
    path = tmp_path / "parcels.csv"
    ROWS.to_csv(path, index=False, sep=";", decimal=",", date_format="%d.%m.%Y")
    assert_same(fit(path, "--stream", "--learner", learner), fit(path, "--learner", learner))


def test_a_file_that_is_only_counted_has_the_bands_of_its_score(fit, tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROWS", 3000)
    monkeypatch.setattr(files, "TEXT_CELLS", 20_000)
    X, y = parcels(8000)
    rows = X.assign(outcome=y).dropna(subset="outcome").sort_values("km")
    rows.to_csv(tmp_path / "parcels.csv", index=False)
    assert_bands_are_those_of(fit(tmp_path / "parcels.csv", "--stream"), rows)


def test_a_folder_of_parquet_files_here_and_on_a_cluster(fit, tmp_path, cluster_address):
    for i, rows in enumerate([ROWS[:0], ROWS[:300], ROWS[300:]]):
        rows.to_parquet(tmp_path / f"{i}.parquet", row_group_size=100)
    expected = WeightedNB().fit(ROWS.drop(columns="outcome"), ROWS.outcome).predict_proba(ROWS)
    np.testing.assert_allclose(fit(tmp_path, "--stream").predict_proba(ROWS), expected)
    on_cluster = fit(tmp_path, "--scheduler", cluster_address)
    np.testing.assert_allclose(on_cluster.predict_proba(ROWS), expected)
