"""The Tree-Augmented Naive Bayes widget."""

from typing import Any

from AnyQt.QtWidgets import QLabel, QListView, QSplitter
from Orange.base import Model
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Msg

from ..learners import ScorecardModel, TreeAugmentedNaiveBayesLearner
from ..report.display import sizes_of
from ..report.network import Network
from ..report.vocabulary import is_tree_augmented
from .charts.chart import Chart
from .charts.view import ChartView
from .learning.counting import CountingLearnerWidget
from .learning.network import NetworkChart
from .learning.network_table import NodeTable
from .shared.controls import stacked
from .shared.lines import LineView
from .shared.options import Choice, OptionBox
from .shared.widget import PlotWindow

SCALINGS = {
    "fitted": Choice("Fitted", "The one factor, at most 1, that gives the best probabilities."),
    "none": Choice("None", "The plain product of the probabilities, as in the textbook."),
}
NO_NETWORK = "The network is drawn here once data is connected and fitted."


class OWTreeAugmentedNaiveBayes(PlotWindow, CountingLearnerWidget):
    """Lets each attribute depend on one other, and draws the network."""

    name = "Tree-Augmented Naive Bayes"
    description = "Naive Bayes in which each attribute may depend on one other (TAN)."
    icon = "icons/TreeAugmentedNaiveBayes.svg"
    priority = 25
    keywords = "tree-augmented naive bayes, tan, bayesian network, bayesnet, chow-liu, graph"

    LEARNER = TreeAugmentedNaiveBayesLearner

    graph_name = "view.picture"
    window_size = 1330, 640

    backoff = Setting(5.0)
    scaling = Setting("fitted")
    #: The attribute whose table is shown; None is the class, and "" leaves the choice open.
    selected: str | None = Setting("", schema_only=True)
    _saved: ScorecardModel | None = None

    class Inputs(CountingLearnerWidget.Inputs):
        saved_model = Input("Saved Model", Model)

    class Warning(CountingLearnerWidget.Warning):
        other_model = Msg("The saved model is not tree-augmented, so it is not drawn.")

    def add_main_layout(self) -> None:
        """Add the options, the network and the table."""
        box = OptionBox(self, "Tree")
        box.add_number(
            "backoff",
            "Backoff (m):",
            (0.0, 1000.0),
            "The m of an m-estimate: this many imagined rows move P(a | parent, c) towards P(a | "
            "c). Edges that are no stronger than chance are left out. With 0 you get the "
            "textbook's spanning tree, with Laplace smoothing.",
        ).setSingleStep(1)
        box.add_choice(
            "scaling",
            "Scaling:",
            SCALINGS,
            "All scores can be multiplied by one factor, so that the model is not overconfident.",
        )
        self.factor_note = box.add_note()
        super().add_main_layout()
        gui.rubber(self.controlArea)
        self.view, self.table = ChartView(selectable=True), NodeTable()
        self.table_view = LineView(self.table)
        self.view.rows.setSelectionMode(QListView.SingleSelection)
        self.view.picked.connect(self._picked)
        self.caption = QLabel(wordWrap=True, margin=4)
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self.view)
        splitter.addWidget(stacked(gui.vBox(None), self.caption, self.table_view))
        splitter.setSizes([400, 600])
        self.mainArea.layout().addWidget(splitter)
        self._draw()
        self.make_room()

    @Inputs.saved_model
    def set_saved_model(self, model: Model | None) -> None:
        """Take a model to draw in place of the one that is fitted here."""
        fits = isinstance(model, ScorecardModel) and is_tree_augmented(model.scorecard)
        self._saved = model if fits else None
        self.Warning.other_model(shown=model is not None and not fits)
        self._draw()

    def set_model(self, model: ScorecardModel | None) -> None:
        """Keep a model, and draw its network."""
        super().set_model(model)
        if model is None:
            self.factor_note.withdraw(for_now=self.data is not None)
        else:
            factor = model.scorecard.about.factor
            self.factor_note.say(f"All scores are multiplied by {factor:g}." if factor else "")
        self._draw()

    def _draw(self) -> None:
        if (model := self._saved or self.model) is None:
            self.view.set_chart(Chart(notes=[NO_NETWORK]))
        else:
            card = model.scorecard
            sizes = ", ".join(sizes_of(card))
            chart = NetworkChart(Network(card), f"Saved model: {sizes}" if self._saved else sizes)
            self.view.set_chart(chart)
            # At first, a child's table shows best what the tree adds.
            name = next((name for name in chart.names if name in chart.bits), None)
            row = chart.names.index(self.selected if self.selected in chart.names else name)
            self.view.rows.setCurrentIndex(self.view.rows.model().index(row))
        self._show_table()

    def _picked(self) -> None:
        if isinstance(chart := self.view.chart, NetworkChart):
            self.selected = chart.names[self.view.current_row()]
            self._show_table()

    def _show_table(self) -> None:
        if isinstance(chart := self.view.chart, NetworkChart):
            self.table.show_node(chart.network, chart.names[self.view.current_row()])
        else:
            self.table.show_node(None)
        self.caption.setText(self.table.caption)
        self.table_view.fit_columns(self.table.headings, stretched=())

    def get_learner_parameters(self) -> dict[str, Any]:
        """Return the options for the report."""
        factor = self.model and self.model.scorecard.about.factor
        return {"Fitted factor": factor} | super().get_learner_parameters()

    def send_report(self) -> None:
        """Report the options, the data, the network and the table on show."""
        super().send_report()
        if self.table.caption:
            self.report_plot()
            self.report_raw("Conditional probabilities", self.table.caption + self.table.html())
