"""Intervals, subgroups and cut-offs, against SciPy, scikit-learn and sums by hand."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from Orange.data import Table
from scipy.stats import binomtest
from sklearn import metrics

from benchmark.validation import coverage
from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.estimators import CompactNB, PairwiseNB, WeightedNB
from orangecontrib.weightedbayes.report.validation import measures
from tests.scorecard.test_page import Page
from tests.scorecard.test_validation import TEST, applicants, fitted, model


def intervals(found):
    return pd.DataFrame(found.intervals).to_numpy()


@pytest.mark.parametrize("case", ["two classes", "survey weights", "three classes"])
def test_about_95_in_100_intervals_hold_the_true_value(case):
    held = coverage(case, n_rows=400, repeats=200, n_true=200_000)
    # Three standard errors of 200 repeats are 0.046.
    assert held.min() > 0.9 and held.drop("ks", errors="ignore").max() < 0.995


def test_accuracy_has_wilsons_interval_and_the_auc_delongs_variance():
    card, good = model(), (TEST["loan"] == "good").to_numpy()
    found, p = card.validate(TEST), card.predict_proba(TEST)[:, 1]
    right = int((card.predict(TEST) == TEST["loan"]).sum())
    wilson = binomtest(right, len(TEST)).proportion_ci(method="wilson")
    assert_allclose(found.intervals["accuracy"], wilson, atol=1e-5)
    wins = (np.sign(p[good, None] - p[~good]) + 1) / 2
    variance = wins.mean(axis=1).var() / good.sum() + wins.mean(axis=0).var() / (~good).sum()
    assert np.ptp(found.intervals["auc"]) == pytest.approx(2 * 1.96 * variance**0.5, rel=0.003)
    assert found.intervals.keys() == found.measures.keys()


@pytest.mark.parametrize("classes", [("bad", "good"), "abc"])
def test_counts_are_repeated_rows_and_other_weights_have_no_unit(classes):
    card, rows = fitted(WeightedNB(), applicants(900, 0, classes)), applicants(400, 1, classes)
    counts = np.arange(400) % 4
    found = card.validate(rows, sample_weight=counts, by="job")
    repeated = card.validate(rows.loc[rows.index.repeat(counts)], by="job")
    assert_allclose(intervals(found), intervals(repeated))
    for table in "groups", "drift":
        pd.testing.assert_frame_equal(getattr(found, table), getattr(repeated, table))
    small, large = (card.validate(rows, sample_weight=counts * unit) for unit in (0.001, 1500))
    assert_allclose(intervals(small), intervals(large))
    assert np.ptp(small.intervals["auc"]) > 1.3 * np.ptp(found.intervals["auc"])


def test_a_sample_of_the_rows_gives_the_interval_of_three_classes(monkeypatch):
    card, rows = fitted(WeightedNB(), applicants(900, 0, "abc")), applicants(20_000, 1, "abc")
    whole = np.ptp(card.validate(rows).intervals["auc"])
    monkeypatch.setattr(measures, "MOST_RANKED", 0)
    assert np.ptp(card.validate(rows).intervals["auc"]) == pytest.approx(whole, rel=0.08)


def test_a_model_without_a_mistake_is_not_certain():
    rows = pd.DataFrame({"x": list("ab") * 10, "loan": ["bad", "good"] * 10})
    found = fitted(WeightedNB(), rows).validate(rows[:10])
    assert found.measures["auc"] == 1 and np.isnan(found.measures["calibration_slope"])
    assert all(found.intervals[name][0] < 0.75 for name in ("accuracy", "auc", "ks"))
    assert "nan" not in str(found) and "figures are rough" in " ".join(str(found).split())


def test_groups_of_a_column_that_the_model_does_not_use():
    card = model(PairwiseNB).with_cutoff("bad", 0.3)
    region = np.where(TEST["income"] > 0, "<b>north", "south").astype(object)
    region[:5], region[5:100] = "island", None
    found = card.validate(rows := TEST.assign(region=region), by="region")
    assert list(found.groups["too_small"]) == [False, True, False, False]
    assert found.groups["rows"].iloc[-1] == 95 and found.groups["rows"].sum() == len(rows)
    for name in "<b>north", "south":
        own, group = rows[rows["region"] == name], found.groups.loc[name]
        alone = card.validate(own)
        assert group[list(alone.measures)].to_dict() == pytest.approx(alone.measures)
        assert (group["auc_low"], group["auc_high"]) == pytest.approx(alone.intervals["auc"])
        (_, false), (missed, _) = metrics.confusion_matrix(
            own["loan"] == "bad", card.predict(own) == "bad", normalize="true"
        )
        assert_allclose(
            [group["false_positive_rate"], group["false_negative_rate"]], [false, missed]
        )
    page = Page(card, found)
    assert "island|5|too few rows" in page.text and "for '<b>north'" in page.text
    assert page.text.index("Can I trust it?") < page.text.index("The false positive rate is")


def test_groups_of_many_numbers_or_names_are_few():
    by_age = model().validate(TEST, by="age").groups
    assert list(by_age["rows"]) == [250] * 4
    names = model().validate(TEST, by=[f"shop {i % 300}" for i in range(1000)])
    assert len(names.groups) == 201 and names.groups.index[-1] == "(other)"
    assert len(str(names).splitlines()) < 160
    with pytest.raises(ValueError, match="no column 'race'"):
        model().validate(TEST, by="race")


def test_groups_of_an_orange_table_leave_training_rows_out():
    heart = Table("heart_disease")
    groups = WeightedNaiveBayesLearner()(heart[::2]).validate(heart, by="gender").groups
    assert list(groups.index) == ["female", "male"]
    assert list(groups["rows"]) == list(np.bincount(heart[1::2].get_column("gender").astype(int)))


@pytest.mark.parametrize("kind", [PairwiseNB, CompactNB])
def test_each_cutoff_does_what_the_table_says(kind):
    card, bad = model(kind).with_cutoff("bad", 0.225), TEST["loan"] == "bad"
    given = {"sample_weight": (weights := np.random.default_rng(0).random(len(TEST)))}
    cutoffs = card.validate(TEST, **given).cutoffs.set_index("probability")
    for p in 0.05, 0.225, 0.6:
        flagged = card.with_cutoff("bad", p).predict(TEST) == "bad"
        expected = {
            "flagged": np.average(flagged, weights=weights),
            "precision": metrics.precision_score(bad, flagged, **given),
            "recall": metrics.recall_score(bad, flagged, **given),
            "net_benefit": np.average(flagged * np.where(bad, 1, -p / (1 - p)), weights=weights),
        }
        assert cutoffs.loc[p].to_dict() == pytest.approx(expected)


def test_subgroups_of_amounts_and_dates_in_text_are_quarters_beside_their_levels() -> None:
    amounts = [f"${10 * i:,}" for i in range(800)] + ["refused"] * 150 + [""] * 50
    groups = model().validate(TEST, by=amounts).groups
    assert groups["rows"].to_dict() == {
        "< 2000": 200,
        "2000 - 4000": 200,
        "4000 - 6000": 200,
        "≥ 6000": 200,
        "refused": 150,
        "(missing)": 50,
    }
    days = pd.date_range("2020-01-01", periods=1000)
    for by in pd.Series(days), days.strftime("%d/%m/%Y"):
        assert model().validate(TEST, by=by).groups.index[0] == "< 2020-09-07"
