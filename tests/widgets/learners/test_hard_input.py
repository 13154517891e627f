"""Hard tables give a learner widget the right model, or a message that says what to change."""

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QAbstractSpinBox, QCheckBox, QComboBox
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.preprocess.transformation import Identity

from tests.tables import mixed, noisy_copies, probs, reweighted, table_of, weather
from tests.widgets.charts.looking import shown

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.weightedbayes.DataWarning")

IRIS = Table("iris")
MARKUP = "<b>x</b> a&b"


def with_identifiers(first_name="a0"):
    rows = np.arange(100)
    data = table_of(np.column_stack([rows, rows[::-1]]), rows < 11, 200)
    first, second = data.domain.attributes
    return Table.from_numpy(
        Domain([first.renamed(first_name), second], data.domain.class_var), data.X, data.Y
    )


UNUSABLE = {
    "no rows": IRIS[:0],
    "known class": table_of([[0], [1]], [np.nan] * 2, 2, n_classes=2),
    "no target": IRIS.transform(Domain(IRIS.domain.attributes)),
    "'MEDV' is numeric": Table("housing"),
    "multiple target": IRIS.transform(Domain([], [IRIS.domain.class_var, IRIS.domain[0]])),
    "row 2 has a weight of -1": table_of([[0], [1]], [0, 1], 2, weights=[1, -1]),
    "row 1 has a weight of inf": table_of([[0], [1]], [0, 1], 2, weights=[np.inf, 1]),
}


@pytest.mark.parametrize("cause", UNUSABLE)
def test_an_unusable_table_withdraws_the_model_and_names_the_cause(orange, widget, cause):
    orange.fit(widget, weather())
    assert orange.fit(widget, UNUSABLE[cause]) is None
    (error,) = widget.Error.active
    assert cause in str(error)
    orange.fit(widget, None)
    assert not orange.messages(widget)


CONSTANT = table_of([[1, np.nan]] * 4, [0, 0, 0, 1])
PRIOR_ONLY = {
    "constant and missing": (CONSTANT, [4 / 6, 2 / 6]),
    "no attributes": (CONSTANT[:, "class"], [4 / 6, 2 / 6]),
    "one class": (table_of([[0], [1]], [1, 1], 2), [0, 1]),
    "one row": (table_of([[3.5]], [0], n_classes=2), [1, 0]),
}


@pytest.mark.parametrize("kind", PRIOR_ONLY)
def test_a_table_without_evidence_gives_the_prior(orange, widget, kind):
    data, prior = PRIOR_ONLY[kind]
    model = orange.fit(widget, data)
    np.testing.assert_allclose(probs(model, data), [prior] * len(data))
    assert not any(model.attribute_weights.values()) and not orange.messages(widget)


def wide():
    y = np.arange(30) % 2
    return table_of(noisy_copies(y, 5000, 2, 0.6, np.random.RandomState(0)), y, 2)


EXTREME = {
    "5,000 attributes": wide,
    "700 classes": lambda: table_of(np.arange(1400)[:, None] // 2 / 3, np.arange(1400) // 2),
    "infinities": lambda: table_of([[-np.inf], [0], [1], [np.inf]] * 5, [0, 0, 1, 1] * 5),
    "last digits": lambda: table_of([[1], [np.nextafter(1, 2)]] * 10, [0, 1] * 10),
}


@pytest.mark.parametrize("kind", EXTREME)
def test_an_extreme_table_gives_probabilities(orange, widget, kind):
    data = EXTREME[kind]()
    np.testing.assert_allclose(probs(orange.fit(widget, data), data).sum(axis=1), 1)
    assert not widget.Error.active


def test_unlabelled_rows_rows_of_weight_0_and_sparseness_change_nothing(orange, widget):
    data = mixed()
    expected = probs(orange.fit(widget, data[:150]), data)
    unlabelled = data.copy()
    with unlabelled.unlocked():
        unlabelled.Y[150:] = np.nan
    for same in (unlabelled, reweighted(data, np.arange(200) < 150), data[:150].to_sparse()):
        np.testing.assert_allclose(probs(orange.fit(widget, same), data), expected, atol=1e-6)


def test_identifiers_are_named_and_new_ones_give_the_prior(orange, widget):
    model = orange.fit(widget, with_identifiers())
    (warning,) = widget.Warning.active
    assert "'a0', 'a1'" in str(warning)
    new = table_of([[150, 160]], [0], 200, n_classes=2)
    np.testing.assert_allclose(probs(model, new), [[0.89, 0.11]], atol=0.01)
    orange.fit(widget, IRIS)
    assert not orange.messages(widget)


def test_counts_that_sum_to_1_get_a_warning(orange, widget):
    widget.row_weights, widget.learner = "counts", None
    assert orange.fit(widget, reweighted(IRIS, [1 / 150] * 150)) is not None
    (warning,) = widget.Warning.active
    assert "act as counts" in str(warning)


def test_names_stay_text_in_messages(orange, widget):
    numeric_target = IRIS.transform(
        Domain([], ContinuousVariable(MARKUP, compute_value=Identity(IRIS.domain[0])))
    )
    for data in (with_identifiers(MARKUP), numeric_target):
        orange.fit(widget, data)
        (message,) = orange.messages(widget)
        assert MARKUP in shown(message)


def test_names_stay_text_in_the_report(orange, widget):
    domain = Domain([DiscreteVariable(MARKUP, "ab")], DiscreteVariable("<i>y</i>", "ab"))
    orange.fit(widget, Table.from_list(domain, ["aa", "bb"] * 5))
    widget.learner_name = "<u>z</u>"
    text = shown(f"<html>{orange.report(widget)}")
    assert all(name in text for name in (MARKUP, "<i>y</i>", "<u>z</u>"))


def test_every_option_has_a_tooltip(widget):
    kinds = QAbstractSpinBox, QCheckBox, QComboBox
    controls = widget.controlArea.findChildren(kinds)
    assert controls and all(control.toolTip() for control in controls)
    for combo in widget.findChildren(QComboBox):
        assert all(combo.itemData(row, Qt.ToolTipRole) for row in range(combo.count()))
