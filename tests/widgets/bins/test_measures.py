"""Edit Bins' figures, against the learner's and against sums by hand."""

from math import log, log2

import numpy as np
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from scipy.sparse import csr_matrix

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.features import Datetime, Numeric
from orangecontrib.weightedbayes.widgets.bins.attributes import Attributes
from orangecontrib.weightedbayes.widgets.bins.edits import Bins, Edit, read, written
from tests.widgets.bins.applicants import DAY, JOBS, applicants

pytestmark = pytest.mark.filterwarnings("ignore", "error::RuntimeWarning:orangecontrib")

EDITS = {
    "overdue": Edit("number", (-20.0, 10.0, 50.0, 500.0), (-9.0, 50.0)),
    "opened": Edit("time", (19_300.0 * DAY,), form="date"),
    "job": Edit("category", groups=((JOBS[3], JOBS[0]),)),
}


def column(values, classes, variable=None):
    domain = Domain([variable or ContinuousVariable("x")], DiscreteVariable("y", "ab"))
    return Table.from_numpy(domain, np.array([values], float).T.copy(), np.array(classes, float))


def assert_as_the_learner(data, edits, missing="ignore"):
    learner = WeightedNaiveBayesLearner(scaling="none", missing=missing, **Bins(edits).arguments)
    model, attributes = learner(data), Attributes(data, None)
    found = {name: attributes.open(name).binned(edits.get(name)) for name in attributes.features}
    weights = {name: binned.kl_weight(missing == "learn") for name, binned in found.items()}
    assert weights == pytest.approx(dict(model.attribute_weights), abs=1e-12)
    return found, model.scorecard


@pytest.mark.parametrize("edits", [{}, EDITS, {"overdue": Edit("number", special=(-9.0,))}])
@pytest.mark.parametrize(
    "n_classes, weights, missing",
    [(2, None, "ignore"), (3, "counts", "learn"), (3, "relative", "ignore"), (2, None, "learn")],
)
def test_bins_and_kl_weights_are_the_weighted_learners(edits, n_classes, weights, missing):
    found, card = assert_as_the_learner(applicants(600, n_classes, weights), edits, missing)
    for feature, term in zip(card.features, card.terms, strict=True):
        assert found[feature.name].feature.labels == feature.labels
        assert found[feature.name].counted[:-1] == pytest.approx(term.counts[:-1])


def test_copies_ticks_long_lists_and_sparse_columns_weigh_as_in_the_learner():
    data = applicants(200)
    assert_as_the_learner(data[np.r_[np.tile(np.arange(150), 8), 150:200]], EDITS)
    assert_as_the_learner(Table.from_numpy(data.domain, csr_matrix(data.X), data.Y), EDITS)
    assert_as_the_learner(column([1, 1, 1, np.nan, np.nan, np.nan], [0, 0, 1, 1, 1, 1]), {})
    rng, shops = np.random.default_rng(0), DiscreteVariable("x", [f"s{i}" for i in range(300)])
    codes = (rng.random(2000) ** 2 * 300).astype(int)
    for classes in codes % 2, rng.integers(0, 2, 2000):
        assert_as_the_learner(column(codes, classes, shops), {})


def test_the_figures_by_hand():
    # a, b: below 5 30, 10; from 5 up 10, 30; the code 0, 10; blank 10, 10.
    values, classes = (
        np.repeat([1, 1, 5, 5, -9, np.nan, np.nan], [30, 10, 10, 30, 10, 10, 10]),
        [*[0] * 30 + [1] * 10 + [0] * 10 + [1] * 40 + [0] * 10 + [1] * 10],
    )
    number = Attributes(column(values, classes), None).open("x")
    binned = number.binned(Edit("number", (5.0,), (-9.0,)))
    assert binned.rows.tolist() == [[30, 10], [10, 30], [0, 10], [10, 10]]
    assert binned.rates[:, 1].tolist() == [0.25, 0.75, 1, 0.5]
    shares = [(10 / 60, 30 / 50), (30 / 60, 10 / 50), (10.5 / 60, 0.5 / 50), (10 / 60, 10 / 50)]
    assert binned.evidence(1)[0] == pytest.approx([log(b / a) for b, a in shares])
    assert binned.information_value(1) == pytest.approx(
        sum((b - a) * log(b / a) for b, a in shares)
    )
    kl = [p * log2(p / (4 / 9)) + (1 - p) * log2((1 - p) / (5 / 9)) for p in (0.75, 0.25)]
    kl.append(log2(9 / 5))
    assert binned.divergences(False)[:3] == pytest.approx(kl)
    split = 8 / 9 * log2(9 / 4) + log2(9) / 9
    assert binned.kl_weight(False) == pytest.approx((4 * kl[0] + 4 * kl[1] + kl[2]) / 9 / split)


def test_an_empty_bin_has_no_evidence_and_changes_nothing():
    number = Attributes(applicants(weights="relative"), None).open("overdue")
    plain, padded = (number.binned(Edit("number", c, (-9.0,))) for c in [(50.0,), (-5.0, 50.0)])
    assert not padded.rows[0].any() and np.isnan(padded.evidence(1)[0][0])
    assert padded.information_value(1) == pytest.approx(plain.information_value(1))


def test_a_split_finds_the_step_and_passes_over_codes_and_infinities():
    values = np.r_[np.arange(100) // 2, [20.5] * 50, -np.inf, np.inf]
    data = column(values, (values >= 37) | (values == 20.5))
    with data.unlocked():  # the constructor makes blanks of infinities
        data.X[:, 0] = values
    number = Attributes(data, None).open("x")
    edit = number.split(Edit("number", (), (20.5,)), [0])
    assert edit.cuts == (36.5,) and number.binned(edit).rows.sum(axis=1).tolist() == [75, 27, 50, 0]
    assert number.split(Edit("number", (3.0, 4.0)), [1]) is None


NUMBER, DATE = Numeric(""), Datetime("", form="date")


@pytest.mark.parametrize(
    "feature, text, values",
    [
        (NUMBER, "100, 200;-9 1e3,5", (-9, 5, 100, 200, 1000)),
        (NUMBER, " ", ()),
        (DATE, "1970-01-03, 1970-01-02 12:00", (1.5 * DAY, 2 * DAY)),
        (Datetime("", form="time of day"), "8:30, 17:00:01", (30_600, 61_201)),
    ],
)
def test_typed_values_are_read_and_written_back(feature, text, values):
    assert read(text, feature) == values == read(written(values, feature), feature)


@pytest.mark.parametrize(
    "feature, text",
    [*((NUMBER, t) for t in ["12,500", "10 000", "nan", "inf", "a"]), (DATE, "03/04/2024")],
)
def test_doubtful_text_is_refused(feature, text):
    with pytest.raises(ValueError, match="for example"):
        read(text, feature)
