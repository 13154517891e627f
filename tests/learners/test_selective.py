"""The selective learner against a slow, obvious search that refits for every candidate."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from Orange.data import Table

from orangecontrib.weightedbayes import SelectiveNaiveBayesLearner, WeightedNaiveBayesLearner
from tests.tables import mixed, noisy_copies, probs, reweighted, table_of, weather


def refit_and_predict(data, rows, columns, x):
    """Textbook naive Bayes, trained on some rows and columns, for one row `x`."""
    X, y = data.X[rows], data.Y[rows]
    joint = np.zeros(len(data.domain.class_var.values))
    for c in np.unique(y):
        p = np.sum(y == c) + 1.0
        for i in columns:
            if (X[:, i] == x[i]).any():
                own = X[y == c, i]
                p *= (np.sum(own == x[i]) + 1) / (np.sum(own >= 0) + len(data.domain[i].values))
        joint[int(c)] = p
    return joint / joint.sum()


def slow_score(data, columns, leave_one_out):
    """Return the number of wrong rows and the log loss."""
    wrong, loss = 0, 0.0
    for row, (x, y) in enumerate(zip(data.X, data.Y.astype(int), strict=True)):
        rows = np.arange(len(data)) != (row if leave_one_out else -1)
        p = refit_and_predict(data, rows, columns, x)
        wrong += p.round(10).argmax() != y
        loss -= np.log(p[y]) if p[y] else 0
    return wrong, round(loss, 8)


def slow_search(data, leave_one_out):
    free = [i for i, x in enumerate(data.X.T) if len(set(x[x >= 0])) > 1]
    chosen, steps, wrong = [], [], slow_score(data, [], leave_one_out)[0]
    while free:
        (now_wrong, _), best = min((slow_score(data, [*chosen, i], leave_one_out), i) for i in free)
        if now_wrong > wrong:
            break
        wrong = now_wrong
        free.remove(best)
        chosen.append(best)
        steps.append((data.domain[best].name, pytest.approx(1 - wrong / len(data))))
    return steps


@pytest.mark.parametrize("scoring", ["leave-one-out", "training"])
@pytest.mark.parametrize(
    "data",
    [weather(), Table("iris")[::3], *(mixed(50, seed) for seed in range(3)), mixed(9, 5)],
    ids=["weather", "iris", "mixed0", "mixed1", "mixed2", "tiny"],
)
def test_equals_the_slow_search(data, scoring):
    model = SelectiveNaiveBayesLearner(scoring, discretization="equal-frequency")(data)
    binned = data.transform(model.domain)
    assert list(model.search_trace.steps) == slow_search(binned, scoring == "leave-one-out")
    chosen = [data.domain.index(name) for name, _ in model.search_trace.steps]
    assert list(model.attribute_weights.values()) == [i in chosen for i in range(data.X.shape[1])]
    expected = [refit_and_predict(binned, slice(None), chosen, x) for x in binned.X]
    assert_allclose(probs(model, data), expected)


def test_margins_that_are_not_kept_in_memory_give_the_same_search(monkeypatch):
    data = Table("brown-selected")
    kept = SelectiveNaiveBayesLearner()(data).search_trace
    monkeypatch.setattr("orangecontrib.weightedbayes.fit.selection.KEPT_CELLS", 0)
    assert SelectiveNaiveBayesLearner()(data).search_trace == kept


@pytest.mark.filterwarnings("ignore:Nearly every row")
def test_an_identifier_fools_training_accuracy_only():
    random = np.random.RandomState(0)
    y = np.arange(100) % 2
    data = table_of(np.c_[np.arange(100), noisy_copies(y, 1, 2, 0.7, random)], y, [100, 2])
    assert SelectiveNaiveBayesLearner("training", types={"a0": "category"})(
        data
    ).search_trace.steps[0] == ("a0", 1)
    assert SelectiveNaiveBayesLearner(types={"a0": "category"})(data).attribute_weights == {
        "a0": 0,
        "a1": 1,
    }


def test_max_attributes_cuts_the_same_search_short():
    data = Table("heart_disease")
    whole, short = (SelectiveNaiveBayesLearner(max_attributes=n)(data) for n in (None, 3))
    assert short.search_trace.steps == whole.search_trace.steps[:3]
    assert "limit" in short.search_trace.stop_reason
    assert "lowers" in whole.search_trace.stop_reason
    assert whole.search_trace.rejected.accuracy < whole.search_trace.steps[-1].accuracy


def test_ties_end_after_20_steps_in_column_order():
    y = np.arange(40) % 2
    trace = SelectiveNaiveBayesLearner()(table_of(np.tile(y, (500, 1)).T, y, 2)).search_trace
    assert [name for name, _ in trace.steps] == [f"a{i}" for i in range(21)]
    assert "20 attributes did not raise" in trace.stop_reason


def test_leave_one_out_takes_a_weight_of_1_off_a_heavier_row():
    data = mixed(40)
    weights = np.random.RandomState(0).randint(4, size=40)
    repeated = data[np.repeat(np.arange(40), weights)]
    learner = SelectiveNaiveBayesLearner()
    assert learner(reweighted(data, weights)).search_trace == learner(repeated).search_trace


def test_the_trace_as_a_table():
    trace = SelectiveNaiveBayesLearner("training")(Table("titanic")).search_trace
    first = trace.to_table()[0]
    # 1,490 of 2,201 died; of the women 344 lived and 126 died.
    assert first["Feature"] == "sex"
    assert_allclose([first["Accuracy"], first["Gain"]], [1708 / 2201, 218 / 2201])


def test_other_models_have_no_trace():
    assert WeightedNaiveBayesLearner()(weather()).search_trace is None
