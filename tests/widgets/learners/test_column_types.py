"""The button Column types, and its list."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.widgets.tests.utils import simulate

from orangecontrib.weightedbayes.widgets.owrefinednaivebayes import OWRefinedNaiveBayes


def shops():
    """A measurement, a counter, and a text meta that gives the class."""
    rows = np.arange(120)
    attributes = [ContinuousVariable("size"), ContinuousVariable("row")]
    domain = Domain(attributes, DiscreteVariable("sold", ("no", "yes")), [StringVariable("shop")])
    names = np.array([["north"], ["south"]] * 60, dtype=object)
    return Table.from_numpy(domain, np.c_[rows % 7, rows], rows % 2, names)


def choose(widget, name, kind):
    view = widget.types_button.view
    combo = view.indexWidget(view.model().index(list(dict(view.model().lines)).index(name), 1))
    simulate.combobox_activate_item(combo, kind)


def kinds(model):
    return {feature.name: feature.kind for feature in model.scorecard.features}


def test_a_type_keeps_a_column_and_the_workflow_keeps_the_type(orange, widget):
    assert kinds(orange.fit(widget, shops())) == {"size": "number"}
    widget.types_button.click()
    assert widget.types_button.view.model().lines[0][0] == "row"
    assert "'row'" in widget.types_button.note.text()
    for name, kind in ("row", "Number"), ("shop", "Category"), ("size", "Ignore"):
        choose(widget, name, kind)
    expected = {"row": "number", "shop": "category"}
    assert kinds(orange.output(widget.Outputs.model)) == expected
    assert "size: ignore" in orange.report(widget) and widget.types_button.text() == "3 set..."

    reopened = orange.create_widget(type(widget), orange.saved_settings(widget))
    assert kinds(orange.fit(reopened, shops())) == expected
    assert orange.fit(reopened, Table("titanic")) is not None
    assert "do not apply to this data" in orange.messages(reopened)[0]


def test_a_number_read_as_a_category_loses_its_direction(orange):
    widget = orange.create_widget(OWRefinedNaiveBayes, {"directions": {"size": 1}})
    orange.fit(widget, shops())
    widget.types_button.click()
    widget.types_button.search.setText("SI")
    assert widget.types_button.view.model().lines == [("size", "")]
    choose(widget, "size", "Category")
    assert kinds(orange.output(widget.Outputs.model))["size"] == "category"
    assert "The settings for 'size' do not apply to this data." in orange.messages(widget)


def in_sight(widget):
    controls = {name: getattr(widget.controls, name) for name in ("missing", "row_weights")}
    controls |= {"classes": widget.controls.class_weighting, "types": widget.types_button}
    return {name for name, control in controls.items() if control.isVisibleTo(widget)}


def test_options_are_folded_away_unless_they_are_set(orange, widget):
    assert in_sight(widget) == set()
    widget.more_options.button.click()
    assert len(in_sight(widget)) == 4
    other = "Learn" if widget.missing == "ignore" else "Ignore"
    simulate.combobox_activate_item(widget.controls.missing, other)
    widget.more_options.button.click()
    assert in_sight(widget) == {"missing"}
    settings = orange.saved_settings(widget) | {"column_types": {"size": "ignore"}}
    assert in_sight(orange.create_widget(type(widget), settings)) == {"missing", "types"}


def test_a_meta_that_could_be_used_is_named_for_information(orange, widget):
    orange.fit(widget, shops())
    assert "'shop'" in str(widget.Information.unused_metas)
    assert "'shop'" not in str(widget.Warning.doubtful_data)
