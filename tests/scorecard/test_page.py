"""The HTML page."""

import re
from base64 import b64decode
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pandas as pd
import pytest
from Orange.data import Table
from Orange.preprocess import Normalize

from orangecontrib.weightedbayes import (
    PairwiseNaiveBayesLearner,
    RefinedNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)
from orangecontrib.weightedbayes.estimators import WeightedNB
from orangecontrib.weightedbayes.features import Categorical
from orangecontrib.weightedbayes.model.terms import About
from tests.scorecard.compact import compact_card
from tests.scorecard.known_effects import HOSTILE, hostile, loans, random_card, words


class Page(HTMLParser):
    def __init__(self, card, validation=None):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(card.to_html(validation))
        self.text = "|".join(self.texts)
        sources = [link.partition("base64,")[2] for link in self.links if link.startswith("data:")]
        self.images = [ElementTree.fromstring(b64decode(source)) for source in sources]

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts += [text.strip()] if text.strip() else []


def test_every_effect_is_drawn_and_tabulated_and_nothing_is_fetched():
    page = Page(loans())
    assert len(page.images) == 3
    assert "clerk|60|+1.000 ± 0.196|75.0%|cook|40|-1.000 ± 0.196|75.0%" in page.text
    assert "≥ 300 × cook|10|+0.070 ± 0.196" in page.text
    assert "which start at -0.847" in page.text and "amount|number|0 to 1000" in page.text
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert not re.search(r"url\(|@import", page.text)


def test_the_same_model_gives_the_same_page():
    assert loans().to_html() == loans().to_html()


def test_what_was_fitted_and_under_which_constraints():
    data = Table("heart_disease")[:, ["age", "diameter narrowing"]]
    data.name = "hearts"
    learner = RefinedNaiveBayesLearner(monotone={"age": -1}, class_weight={"1": 5})
    text = Page(learner(data).scorecard).text
    assert "refined naive Bayes" in text and "Data|hearts|Training rows|303" in text
    assert "As “age” rises, the probability of “1” never rises." in text
    assert re.search(r"\|0\|164\|[\d.]+%\|1\|.*\|1\|139\|[\d.]+%\|5\|", text)
    assert "preprocess" not in text


def test_a_level_is_not_told_as_a_code_that_was_set_by_hand():
    rows = pd.DataFrame({"dose": ["<1"] * 10 + [str(i % 7) for i in range(50)]})
    text = Page(WeightedNB().fit(rows, ["a"] * 30 + ["b"] * 30).scorecard_).text
    assert "also '<1'" in text and "special code" not in text


def test_own_bins_codes_and_pairs_are_told_in_words():
    learner = PairwiseNaiveBayesLearner(
        bins={"age": [50, 60.5], "thal": [["fixed defect", "reversable defect"]]},
        special={"age": [29]},
        pairs=[("age", "thal")],
    )
    data = Table("heart_disease")[:, ["age", "thal", "diameter narrowing"]]
    text = Page(learner(data).scorecard).text
    assert "“age” has only the cut points 50, 60.5.|In “age”, 29 is a special code" in text
    assert "these count as one: “reversable defect”, “fixed defect”." in text
    assert "by hand: “age” with “thal”." in text and "bins =" not in text and "None:" not in text


@pytest.mark.parametrize("recorded, named", [({"monotone_class": "good"}, "good"), ({}, "bad")])
def test_a_direction_names_its_own_class(recorded, named):
    about = About(settings={"monotone": {"amount": 1}, **recorded}, left_out=("id", "email"))
    text = Page(replace(loans(), about=about)).text
    assert f"the probability of “{named}” never falls" in text and f"rise for “{named}”" in text
    assert "Columns left out|id, email" in text and "not seen in training gives no evidence" in text


def test_a_compact_model_starts_with_its_card():
    card = compact_card()
    first, _ = Page(card).text.split("The same model in scores")
    for rule, points in card.points_frame().itertuples(index=False):
        assert f"|{rule}|{points:+}|" in first


def test_a_term_is_listed_without_the_cuts_that_only_other_terms_use():
    # Of age's cuts at 30 and 50, the pair uses the first. Each of its cells has 30 rows.
    text = Page(compact_card()).text
    assert "|< 30 × Sales|30|+0.625|" in text and "|≥ 30 × Sales|60|+0.000|" in text
    assert "|30 - 50|" in text and "30 - 50 ×" not in text


def test_a_preprocessed_model_names_its_columns_and_an_idle_attribute_is_only_listed():
    weights = {"sepal length": 0, "sepal width": 0, "petal length": 0, "petal width": 1}
    model = WeightedNaiveBayesLearner(weights, preprocessors=[Normalize()])(Table("iris"))
    page = Page(model.scorecard)
    assert "fitted on preprocessed columns" in page.text and "petal width|number|-1.5" in page.text
    assert "Without effect:|sepal length, sepal width, petal length." in page.text
    assert len(page.images) == 1


def test_names_stay_text():
    markup = HOSTILE[1]
    settings = {markup: markup, "monotone": {markup: 1}}
    about = About(markup, settings, markup, 1, markup, warnings=(f"Mind {markup}",))
    page = Page(replace(hostile(), about=about, target=markup))
    assert "script" not in page.tags and {markup, f"Mind {markup}"} <= set(page.texts)
    drawn = [(e.tag.partition("}")[2], e.text) for image in page.images for e in image.iter()]
    assert {("text", name) for name in (HOSTILE[0], markup, HOSTILE[3])} <= set(drawn)
    assert "script" not in dict(drawn)


@pytest.mark.parametrize(
    "make, cause",
    [
        (lambda: words(301), "301 attributes and pairs"),
        (lambda: random_card([Categorical("a", ("x",))], 201), "201 classes"),
        (
            lambda: random_card([Categorical("a", tuple(map(str, range(2000))))], 100),
            "200,100 effects",
        ),
    ],
)
def test_a_model_too_large_is_refused(make, cause):
    with pytest.raises(ValueError, match=f"too large for a page: it has {cause}"):
        make().to_html()


def test_a_model_without_attributes_has_a_page():
    page = Page(random_card([]))
    assert not page.images and "Attributes|0" in page.text
