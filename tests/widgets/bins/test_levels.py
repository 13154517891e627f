"""Words among a column's numbers, in the widgets that show a model."""

import numpy as np
import pytest
from Orange.data import DiscreteVariable, Domain, StringVariable, Table

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.widgets.bins.attributes import Attributes
from orangecontrib.weightedbayes.widgets.bins.edits import Edit
from orangecontrib.weightedbayes.widgets.owweightofevidence import OWWeightOfEvidence
from tests.widgets.charts.looking import drawn_texts

CELLS = ["<0.5"] * 10 + [""] * 5 + [str(n) for n in range(1, 41)]
DOMAIN = Domain([], DiscreteVariable("ill", ["no", "yes"]), [StringVariable("dose")])
DATA = Table.from_numpy(
    DOMAIN, np.empty((55, 0)), np.arange(55) >= 35, np.array(CELLS, dtype=object)[:, None]
)
MODEL = WeightedNaiveBayesLearner(types={"dose": "number"})(DATA)
CONVERTED = DATA.transform(Domain(MODEL.original_domain.attributes, DOMAIN.class_var))


def test_edit_bins_counts_a_level_beside_the_bins():
    dose = Attributes(CONVERTED, None).open("dose")
    binned = dose.binned(Edit("number", cuts=(11.0,), special=(40.0,)))
    assert binned.feature.labels == ("< 11", "≥ 11", "= 40", "<0.5")
    assert binned.rows.sum(axis=1).tolist() == [10, 29, 1, 10, 5]
    assert binned.feature.span == (1, 39) and dose.likely_codes == [(1, 1), (40, 1)]


@pytest.mark.parametrize("data", [DATA, CONVERTED], ids=["as text", "converted"])
def test_weight_of_evidence_names_a_level(orange, data):
    widget = orange.create_widget(OWWeightOfEvidence)
    orange.send_signal(widget.Inputs.model, MODEL)
    orange.send_signal(widget.Inputs.data, data)
    assert "<0.5" in drawn_texts(widget)
    assert orange.output(widget.Outputs.evidence).get_column("Value")[1] == "<0.5"
    assert orange.output(widget.Outputs.reasons).get_column("Value 1")[0] == "<0.5"
