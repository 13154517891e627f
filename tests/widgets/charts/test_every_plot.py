"""What holds for every widget that has a plot or takes a model."""

import builtins
import locale
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from Orange.classification import NaiveBayesLearner
from Orange.data import Table
from scipy.stats import norm

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.learners import ScorecardModel
from orangecontrib.weightedbayes.model.gaussian import GaussianTerm
from orangecontrib.weightedbayes.widgets.owattributeeffects import OWAttributeEffects
from orangecontrib.weightedbayes.widgets.owattributeweights import OWAttributeWeights
from orangecontrib.weightedbayes.widgets.owcompactnaivebayes import OWCompactNaiveBayes
from orangecontrib.weightedbayes.widgets.oweditbins import OWEditBins
from orangecontrib.weightedbayes.widgets.owselectivenaivebayes import OWSelectiveNaiveBayes
from orangecontrib.weightedbayes.widgets.owweightofevidence import OWWeightOfEvidence

VIEWERS = [OWAttributeEffects, OWAttributeWeights, OWEditBins, OWWeightOfEvidence]


def connected(orange, kind, model, data):
    widget = orange.create_widget(kind)
    if kind in VIEWERS:
        key = [0] if kind in (OWAttributeEffects, OWAttributeWeights) else []
        orange.send_signal(widget.Inputs.model, model, *key, widget=widget)
    orange.send_signal(widget.Inputs.data, data, widget=widget)
    orange.process_events(lambda: getattr(widget, "task", None) is None, 60_000)
    return widget


@pytest.mark.parametrize("kind", [*VIEWERS, OWSelectiveNaiveBayes, OWCompactNaiveBayes])
def test_svg_is_saved_where_the_code_page_is_not_western(orange, kind, tmp_path, monkeypatch):
    data = Table("heart_disease")
    widget = connected(orange, kind, WeightedNaiveBayesLearner()(data), data)
    (writer,) = (w for w in widget.graph_writers if ".svg" in w.EXTENSIONS)
    plot, path, real_open = widget, tmp_path / "plot.svg", open
    for name in widget.graph_name.split("."):
        plot = getattr(plot, name)

    def in_japan(file, mode="r", *args, **options):
        opener = real_open if "b" in mode else partial(real_open, encoding="cp932")
        return opener(file, mode, *args, **options)

    if locale.getencoding() != "cp949":  # which is real in .ci/windows
        monkeypatch.setattr(builtins, "open", in_japan)
    writer.write(str(path), plot)
    text = path.read_bytes().decode()
    assert text.rstrip().endswith("</svg>") and (kind is not OWWeightOfEvidence or "−" in text)


@pytest.mark.parametrize("kind", VIEWERS)
def test_oranges_naive_bayes_is_told_what_to_use(orange, kind):
    data = Table("titanic")
    widget = connected(orange, kind, NaiveBayesLearner()(data), data)
    assert any("use Weighted Naive Bayes with equal" in text for text in orange.messages(widget))


def test_the_textbook_sum_has_a_gaussian_terms_density(evidence_widget):
    data = Table("iris")[:100, ["sepal length", "iris"]]
    card = WeightedNaiveBayesLearner()(data).scorecard
    term = GaussianTerm.of(card.features[0], [5, 6, 7], [0.4, 0.5, 0.6], weight=0.5)
    model = ScorecardModel.from_scorecard(replace(card, terms=(term,)))
    cells = evidence_widget(model, data, show_sum=True).view.chart.cells(2)
    densities = norm.pdf(5.1, [5, 6], [0.4, 0.5])
    assert [float(text) for text in cells[3::2]] == pytest.approx(densities, abs=1e-3)
    scores = [float(text.replace("−", "-")) for text in cells[4::2]]
    assert scores == pytest.approx(0.5 * np.log(densities), abs=1e-3)
