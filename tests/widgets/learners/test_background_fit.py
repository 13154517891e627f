"""What happens to a learner widget while it is fitting."""

from unittest.mock import patch

import numpy as np
from AnyQt.QtCore import QEvent
from AnyQt.QtWidgets import QApplication
from Orange.data import Table

from tests.tables import probs

IRIS, TITANIC = Table("iris"), Table("titanic")


def start(orange, widget, gate):
    """Leave a fit of iris waiting at the gate; return a list of the models sent from now on."""
    orange.send_signal(widget.Inputs.data, IRIS)
    orange.process_events(gate.reached.is_set)
    sent, send = [], widget.Outputs.model.send
    widget.Outputs.model.send = lambda model: (sent.append(model), send(model))
    return sent


def test_the_model_is_the_scripts(orange, widget):
    model = orange.fit(widget, IRIS)
    np.testing.assert_array_equal(probs(model, IRIS), probs(widget.LEARNER()(IRIS), IRIS))


def test_progress_is_shown_and_other_widgets_wait(orange, widget, gate):
    percents = []
    widget.progressBarValueChanged.connect(percents.append)
    start(orange, widget, gate)
    assert widget.isInvalidated() and widget.processingState
    gate.opened.set()
    assert orange.output(widget.Outputs.model) is not None
    assert not widget.isInvalidated() and not widget.processingState
    assert percents == sorted(percents) and any(0 < percent < 100 for percent in percents)


def test_new_data_cancels_the_fit(orange, widget, gate):
    sent = start(orange, widget, gate)
    first = widget.task.future
    orange.send_signal(widget.Inputs.data, TITANIC)
    gate.opened.set()
    orange.output(widget.Outputs.model)
    assert first.result() is None  # it did not run to its end
    assert [model.original_data for model in sent] == [TITANIC]


def a_number_of(widget):
    return next(name for name in ("alpha", "max_lines", "regularization") if hasattr(widget, name))


def test_a_new_setting_cancels_the_fit(orange, widget, gate):
    sent = start(orange, widget, gate)
    option = a_number_of(widget)
    getattr(widget.controls, option).setValue(7)
    orange.process_events(lambda: getattr(widget.learner, option) == 7)
    gate.opened.set()
    orange.output(widget.Outputs.model)
    assert [getattr(model.learner, option) for model in sent] == [7]


def test_removed_data_leaves_no_output(orange, widget, gate):
    sent = start(orange, widget, gate)
    fit = widget.task.future
    orange.send_signal(widget.Inputs.data, None)
    assert not widget.isInvalidated() and not widget.processingState
    gate.opened.set()
    fit.result()
    orange.process_events()
    assert sent == [None] and not orange.messages(widget)


def test_a_deleted_widget_does_not_wait_for_the_fit_and_sends_nothing(orange, widget, gate):
    sent = start(orange, widget, gate)
    state, fit = widget.task, widget.task.future
    widget.onDeleteWidget()
    widget.deleteLater()
    QApplication.sendPostedEvents(widget, QEvent.DeferredDelete)
    assert fit.running()
    state.set_progress_value(100)  # as the fit may be doing at this moment
    gate.opened.set()
    assert fit.result() is None
    orange.process_events()
    assert sent == []


def test_a_name_given_during_the_fit_reaches_the_model(orange, widget, gate):
    start(orange, widget, gate)
    widget.setCaption("Mine")
    gate.opened.set()
    assert orange.output(widget.Outputs.model).name == "Mine"
    assert orange.output(widget.Outputs.learner).name == "Mine"


def test_changes_wait_for_apply(orange, widget):
    first = orange.fit(widget, IRIS)
    widget.controls.auto_apply.click()
    option = a_number_of(widget)
    widget.setCaption("Mine")
    getattr(widget.controls, option).setValue(7)
    orange.process_events(widget.Warning.outdated_learner.is_shown)
    assert orange.output(widget.Outputs.model) is first
    widget.apply_button.button.click()
    assert getattr(orange.output(widget.Outputs.model).learner, option) == 7
    assert not orange.messages(widget)


def test_running_out_of_memory_withdraws_the_model(orange, widget):
    orange.fit(widget, IRIS)
    with patch.object(widget.LEARNER, "__call__", side_effect=MemoryError):
        assert orange.fit(widget, TITANIC) is None
    assert widget.Error.out_of_memory.is_shown()
    assert orange.fit(widget, IRIS) is not None and not orange.messages(widget)
