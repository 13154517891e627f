"""What 0.2.0's command and estimators stored. Never rewrite the files: add a migration."""

import io
import json
import pickle
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone

from orangecontrib.weightedbayes import Scorecard

SAVED = Path(__file__).resolve().parents[1] / "saved" / "0.2.0"


def test_a_model_scores_its_own_file_of_commas_percents_and_short_years_as_before(run):
    then = pd.read_csv(SAVED / "spelt.scores.csv")
    done = run("predict", SAVED / "spelt.json", SAVED / "spelt.csv")
    assert_allclose(pd.read_csv(io.StringIO(done.out))["P(bad)"], then["P(bad)"], atol=1e-12)
    card = Scorecard.from_json(Scorecard.load(SAVED / "spelt.json").to_json())
    cells = pd.read_csv(SAVED / "spelt.csv", sep=";", dtype=str)
    assert_allclose(card.predict_proba(cells)[:, 0], then["P(bad)"], atol=1e-12)


@pytest.mark.filterwarnings("ignore:Trying to unpickle")
def test_pickled_estimators_predict_as_before_and_fit_again():
    then = json.loads((SAVED / "estimators.expected.json").read_text("utf-8"))
    frame = pd.DataFrame(then["rows"])
    for name, estimator in pickle.loads((SAVED / "estimators.pickle").read_bytes()).items():
        rows = frame[["km", "vans"]].to_numpy() if name == "array" else frame
        assert_allclose(estimator.predict_proba(rows), then["probabilities"][name], atol=1e-12)
        assert len(estimator.feature_importances_) == estimator.n_features_in_
        assert clone(estimator).fit(frame[["vans"]], [0, 1] * 4).classes_.tolist() == [0, 1]
