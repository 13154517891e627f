"""The model as plain text, and the table of P(a | c) in it."""

import re
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from Orange.data import DiscreteVariable, Domain, Table
from sklearn.naive_bayes import CategoricalNB

from orangecontrib.weightedbayes import (
    PairwiseNaiveBayesLearner,
    RefinedNaiveBayesLearner,
    Scorecard,
    TextNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)
from orangecontrib.weightedbayes.features import Categorical, Datetime, Numeric
from orangecontrib.weightedbayes.model.terms import Term
from orangecontrib.weightedbayes.report.conditionals import conditionals
from tests.scorecard.cards import AWKWARD, card_of
from tests.tables import each_learner, mixed, probs, table_of, weather


def cells(text):
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def line_of(text, label):
    return next(line.split() for line in text.splitlines() if line.strip().startswith(label))


def test_the_weather_table_is_the_textbooks():
    text = WeightedNaiveBayesLearner(scaling="none")(weather()).summary()
    assert line_of(text, "Prior")[2:] == ["9", "0.625", "5", "0.375"]
    assert line_of(text, "outlook") == ["outlook:", "weight", "0.156"]
    assert line_of(text, "overcast") == ["overcast", "4", f"{5 / 12:.3f}", "0", f"{1 / 8:.3f}"]


@pytest.mark.parametrize("alpha", [1, 0.25])
def test_conditionals_are_scikit_learns(alpha):
    data = weather()
    peer = CategoricalNB(alpha=alpha).fit(data.X, data.Y)
    frame = WeightedNaiveBayesLearner(alpha=alpha)(data).values_frame()
    expected = np.exp(np.hstack(peer.feature_log_prob_).T)
    np.testing.assert_allclose(frame[["P(a | yes)", "P(a | no)"]], expected)


@pytest.mark.parametrize("missing", ["ignore", "learn"])
def test_conditionals_give_the_scores_also_without_a_record_of_the_smoothing(missing):
    card = WeightedNaiveBayesLearner(alpha=0.3, missing=missing)(mixed()).scorecard
    weights = np.array([term.weight for term in card.terms])[card.scoring.coding.owner, None]
    forgetful = replace(card, about=card.about._replace(settings={"missing": missing}))
    for each in card, forgetful:
        scores = np.nan_to_num(weights * np.log(conditionals(each)))
        np.testing.assert_allclose(scores, card.scoring.table[:-1], atol=1e-12)


def test_a_class_called_a_keeps_both_its_columns():
    domain = Domain([DiscreteVariable("x", "uv")], DiscreteVariable("y", "ab"))
    data = Table.from_list(domain, [[0, 0], [0, 0], [0, 1], [1, 1]])
    first = WeightedNaiveBayesLearner()(data).values_frame().iloc[0]
    assert (first["P(a | class a)"], first["P(a | a)"]) == pytest.approx((3 / 4, 2 / 3))


def test_a_fitted_models_effects_add_up_to_its_log_odds():
    data = Table("titanic")
    model = RefinedNaiveBayesLearner()(data)
    text, row = model.summary(), data[0]
    labels = ["its effect", *(str(row[variable]) for variable in data.domain.attributes)]
    no, yes = probs(model, data[:1])[0]
    total = sum(float(line_of(text, label)[-1]) for label in labels)
    assert total == pytest.approx(np.log(yes / no), abs=0.002)


@each_learner
def test_every_attribute_of_a_small_model_is_there(learner):
    model = learner(mixed())
    if model.scorecard.points:  # its card has lines in place of tables, and may wrap them
        rules = model.scorecard.points_frame()["rule"]
        assert all(" ".join(rule.split()[:3]) in model.summary() for rule in rules)
        return
    for name, weight in model.part_weights.items():
        if not weight and f"one interval: '{name}'" in model.summary():
            continue
        (shown,) = re.findall(
            rf"^{name}: (?:weight|importance) ([-\de.]+)", model.summary(), re.MULTILINE
        )
        assert float(shown) == pytest.approx(weight, abs=0.0005)


def test_neighbouring_bins_with_equal_scores_are_listed_as_one():
    scores = np.array([[0, 1], [0, 2], [0, 2], [0, 2], [0, 0.0]])
    feature = Numeric("x", cuts=(1.0, 2.0, 3.0))
    term = Term(("x",), scores, counts=np.ones((5, 2)), weight=1.0)
    card = Scorecard(("no", "yes"), np.zeros(2), (feature,), (term,))
    listed = card.effects_frame()[["value", "effect", "rows"]].to_numpy().tolist()
    assert listed == [["< 1", 1, 2], ["≥ 1", 2, 6], ["(missing)", 0, 2]]
    assert line_of(card.summary(), "≥") == ["≥", "1", "3", "-2.000", "3", "+2.000"]


def test_pairs_and_words():
    assert "status × sex: importance" in PairwiseNaiveBayesLearner()(Table("titanic")).summary()
    text = TextNaiveBayesLearner()(table_of([[2, 0], [0, 1]] * 10, [0, 1] * 10)).summary()
    assert "For v0: a0 +" in text and "For v1: a1 +" in text


@pytest.mark.parametrize("n_classes", [1, 2, 5, 300])
def test_it_fits_a_terminal_and_stays_short(n_classes):
    names = [*AWKWARD, "\x1b[2J\x07", "\u202eabc", "\ud800", "아주 긴 이름" * 30, "가" * 7]
    features = [Categorical(f"{name} {i}", tuple(names)) for i in range(9) for name in names]
    features.append(Numeric("curve", cuts=tuple(map(float, range(300)))))
    classes = [f"{names[-1 - i % len(names)]}{i}" for i in range(n_classes)]
    lines = card_of(features, classes, target=names[-2]).summary().splitlines()
    assert len(lines) < 170 and max(map(cells, lines)) < 80
    assert all(line.isprintable() for line in lines)
    values = [line for line in lines if line.startswith("  ") and "weight" not in line]
    assert len(set(map(cells, values))) == 1, "not aligned"


def test_a_long_range_keeps_both_its_ends():
    cuts = 1424463750.0, 1424543820.0
    when = Datetime("when", cuts=cuts, form="date and time")
    text = card_of([when], [f"class no. {i}" for i in range(4)]).summary()
    assert "  2015-02-20 20:22:30 -\n  2015-02-21 18:37:00 " in text
