"""The two chart widgets, open and connected."""

import sys

import pytest

from orangecontrib.weightedbayes.widgets.owattributeweights import OWAttributeWeights
from orangecontrib.weightedbayes.widgets.owweightofevidence import OWWeightOfEvidence


@pytest.fixture(autouse=True)
def no_errors_in_qt_callbacks(monkeypatch):
    """An exception in a slot or while painting goes to this hook, and not to the test."""
    errors = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: errors.append(error))
    yield
    if errors:
        raise errors[0]


def opened(orange, widget):
    widget.show()
    widget.resize(widget.sizeHint())  # the offscreen screen is smaller
    orange.process_events()
    widget.grab()
    return widget


@pytest.fixture
def weights_widget(orange):
    def make(*models, data=None, **settings):
        settings = {"show_derivation": True, "show_chance": True} | settings
        widget = orange.create_widget(OWAttributeWeights, stored_settings=settings)
        for key, model in enumerate(models):
            orange.send_signal(widget.Inputs.model, model, key)
        if data is not None:
            orange.send_signal(widget.Inputs.data, data)
        return opened(orange, widget)

    return make


@pytest.fixture
def evidence_widget(orange):
    def make(model, data, **settings):
        widget = orange.create_widget(OWWeightOfEvidence, stored_settings=settings)
        orange.send_signal(widget.Inputs.model, model)
        orange.send_signal(widget.Inputs.data, data)
        return opened(orange, widget)

    return make


@pytest.fixture(params=["weights", "evidence"])
def either_widget(request, weights_widget, evidence_widget):
    """Makes each of the two widgets in turn, from a model and data."""
    if request.param == "evidence":
        return evidence_widget
    return lambda model, data, **settings: weights_widget(model, data=data, **settings)
