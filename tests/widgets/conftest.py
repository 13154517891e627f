"""Orange's own test harness for widgets, as a fixture."""

import ast

import pytest
from Orange.widgets.tests import base

PATIENCE = 60_000  # milliseconds; reached only if a widget hangs


class Harness(base.WidgetTest):
    def output(self, signal):
        return self.get_output(signal, signal.widget, PATIENCE)

    def fit(self, widget, data):
        self.send_signal(widget.Inputs.data, data)
        return self.output(widget.Outputs.model)

    def messages(self, widget):
        return [str(message) for group in widget.message_groups for message in group.active]

    def report(self, widget):
        widget.create_report_html()
        return widget.report_html

    def finish_task(self, widget):
        self.process_events(lambda: widget.task is None, PATIENCE)

    def saved_settings(self, widget):
        """The settings as a workflow gives them back, which it can only if they are literals."""
        return ast.literal_eval(repr(widget.settingsHandler.pack_data(widget)))


@pytest.fixture
def orange():
    Harness.setUpClass()
    harness = Harness()
    yield harness
    harness.tearDown()
    Harness.tearDownClass()
