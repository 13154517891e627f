"""What the learner widgets share: a fit in the background, its messages, and the report."""

from concurrent.futures import CancelledError
from html import escape
from typing import Any

from Orange.data import Table
from Orange.widgets.report.report import describe_data
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.utils.owlearnerwidget import OWBaseLearner
from Orange.widgets.widget import Msg
from orangewidget.utils.signals import PartialSummary, summarize

from ...fit.algorithms.cautions import REPEATED_ROWS
from ...learners import ScorecardModel
from ...learners.schema import UNUSED_METAS
from ...learners.sql import in_postgres
from ..shared.messages import report_texts, say, say_all
from ..shared.options import OptionBox
from ..shared.widget import abandon_work, progress_of


def _fit(learner: Any, data: Table, state: TaskState) -> ScorecardModel | None:
    try:
        return learner(data, progress_of(state))
    except CancelledError:
        # Nobody reads the result, and a traceback would keep the fit's arrays alive.
        return None


class BayesLearnerWidget(OWBaseLearner, ConcurrentWidgetMixin, openclass=True):  # type: ignore[call-arg]
    """Orange's learner widget, fitting in the background. Subclasses add the options."""

    class Error(OWBaseLearner.Error):
        fitting_failed = Msg("{}")

    class Warning(OWBaseLearner.Warning):
        doubtful_data = Msg("{}")

    class Information(OWBaseLearner.Information):
        unused_metas = Msg("{}")
        repeated_rows = Msg(f"Many rows repeat.\n{REPEATED_ROWS}")

    def __init__(self) -> None:
        OWBaseLearner.__init__(self)
        ConcurrentWidgetMixin.__init__(self)
        # Narrower, and the window would cut its title and its status bar short.
        self.name_line_edit.setMinimumWidth(240)

    def set_data(self, data: Table | None) -> None:
        """Take the data as Orange's learners do, but leave a PostgreSQL table in its database."""
        if in_postgres(data):
            super().set_data(None)
            self.data = data
            summary = PartialSummary("SQL", "A table that stays in its database")
        else:
            super().set_data(data)
            summary = summarize(data)
        # Orange leaves the summary to a handler that overrides its own.
        self.set_partial_input_summary(self.Inputs.data.name, summary)

    def settings_changed(self, *_: object) -> None:
        """Ask for a new fit, even if a change of name, which needs none, is waiting for Apply."""
        self.Warning.outdated_learner(shown=not self.auto_apply)
        self.apply_as(self._UPDATE)

    def learner_name_changed(self) -> None:
        """Rename the outputs. The canvas calls this before there are any."""
        if self.learner is not None:
            super().learner_name_changed()

    def check_data(self) -> bool:
        """Check the target only: unlike Orange's, our learners take one class or no attributes."""
        self.valid_data = False
        if self.data is not None and self.learner is not None:
            reason = self.learner.incompatibility_reason(self.data.domain)
            self.valid_data = reason is None
            say(self.Error.data_error, reason or "")
        return self.valid_data

    def update_model(self) -> None:
        """Drop the model and any running fit, and start a new fit if there is data."""
        self.cancel()
        self.Error.fitting_failed.clear()
        self.Error.out_of_memory.clear()
        self.set_model(None)
        if self.check_data():
            # The outputs are marked as invalid until the fit ends, so other widgets wait for it.
            self.start(_fit, self.learner, self.data)
        else:
            self._send_model()

    def set_model(self, model: ScorecardModel | None) -> None:
        """Keep a model, and show what it has to say."""
        self.model = model
        texts = list(model.warnings) if model else []
        hints = [text for text in texts if text.startswith(UNUSED_METAS)]
        self.Information.repeated_rows(shown=REPEATED_ROWS in texts)
        texts = [text for text in texts if text not in (*hints, REPEATED_ROWS)]
        say_all(self.Information.unused_metas, hints, "Unused metas")
        say_all(self.Warning.doubtful_data, texts, "Check the data")

    def on_done(self, model: ScorecardModel) -> None:
        """Send the fitted model."""
        model.name = self.effective_learner_name()
        self.set_model(model)
        self._send_model()

    def on_exception(self, error: Exception) -> None:
        """Show why the fit failed, and withdraw the previous model."""
        if isinstance(error, MemoryError):
            self.Error.out_of_memory()
        else:
            say(self.Error.fitting_failed, error)
        self._send_model()

    def get_learner_parameters(self) -> dict[str, Any]:
        """Return for the report the options that apply, as their controls show them."""
        options = (each for box in self.findChildren(OptionBox) for each in box.reported.items())
        return {label: text() for label, (control, text) in options if control.isEnabledTo(self)}

    def send_report(self) -> None:
        """Report what Orange's learners do, but with names escaped."""
        report_texts(self, "", {"Name": self.effective_learner_name()})
        report_texts(self, "Model parameters", self.get_learner_parameters())
        if self.Warning.outdated_learner.is_shown():
            self.report_paragraph("Warning", "These settings have not been applied yet.")
        if self.data is not None:
            size = {"Data instances": len(self.data)}  # of an SQL table, Orange reports a guess
            report_texts(self, "Data", describe_data(self.data) | size)
        for text in self.model.warnings if self.model else ():
            self.report_paragraph("Warning", escape(text))

    def onDeleteWidget(self) -> None:
        """Stop the fit. Without data, an apply that is still queued starts no other."""
        self.data = None
        abandon_work(self)
        super().onDeleteWidget()
