"""The Selective Naive Bayes widget."""

from typing import Any

from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.owlearnerwidget import OWBaseLearner
from Orange.widgets.widget import Output

from ..learners import ScorecardModel, SelectiveNaiveBayesLearner
from .charts.chart import Chart
from .charts.view import ChartView
from .learning.counting import CountingLearnerWidget
from .learning.search import SearchChart
from .shared.messages import report_texts
from .shared.options import Choice, OptionBox
from .shared.widget import PlotWindow

SCORINGS = {
    "leave-one-out": Choice(
        "Leave-one-out", "Each row is predicted from the counts of all the other rows."
    ),
    "training": Choice(
        "Training rows",
        "This is Langley and Sage's original method. It can overfit, as with a column of "
        "identifiers.",
    ),
}
NO_SEARCH = "The search is drawn here once data is connected and fitted."


class OWSelectiveNaiveBayes(PlotWindow, CountingLearnerWidget):
    """Selects attributes by forward search, and draws the search."""

    name = "Selective Naive Bayes"
    description = "Naive Bayes on attributes added one at a time, while accuracy does not fall."
    icon = "icons/SelectiveNaiveBayes.svg"
    priority = 20
    keywords = "selective naive bayes, sbc, forward selection, wrapper, feature selection"

    LEARNER = SelectiveNaiveBayesLearner

    graph_name = "view.picture"
    window_size = 900, 540

    scoring = Setting("leave-one-out")
    numeric = Setting("discretize")
    limit_attributes = Setting(False)
    max_attributes = Setting(5)

    class Outputs(OWBaseLearner.Outputs):
        # Explicit, or a link to Test and Score would send the trace as its data.
        search_trace = Output("Search Trace", Table, dynamic=False, explicit=True)

    def add_main_layout(self) -> None:
        """Add the options and the chart."""
        box = OptionBox(self, "Search")
        box.add_choice(
            "scoring", "Accuracy on:", SCORINGS, "How the search measures a set of attributes."
        )
        box.add_limit(
            "limit_attributes",
            "max_attributes",
            "Maximum number of attributes:",
            (1, 100_000),
            "Stop once this many attributes are selected.",
        )
        super().add_main_layout()
        gui.rubber(self.controlArea)
        self.view = ChartView()
        self.view.set_chart(Chart(notes=[NO_SEARCH]))
        self.mainArea.layout().addWidget(self.view)
        self.make_room()

    def create_learner(self, **_: Any) -> SelectiveNaiveBayesLearner:
        """Return a learner with the current options."""
        most = self.max_attributes if self.limit_attributes else None
        return super().create_learner(max_attributes=most)

    def set_model(self, model: ScorecardModel | None) -> None:
        """Keep a model, and draw its search."""
        super().set_model(model)
        trace = model.search_trace if model else None
        self.view.set_chart(SearchChart(trace) if trace else Chart(notes=[NO_SEARCH]))

    def _send_model(self) -> None:
        super()._send_model()
        trace = self.model.search_trace if self.model else None
        self.Outputs.search_trace.send(trace.to_table() if trace else None)

    def send_report(self) -> None:
        """Report the options, the data and the search."""
        super().send_report()
        if self.model and (trace := self.model.search_trace):
            selected = ", ".join(step.attribute for step in trace.steps) or "None"
            report_texts(self, "Search", {"Selected": selected, "Stopped": trace.stop_reason})
            self.report_plot()
