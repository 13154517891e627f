"""The Attribute Weights widget."""

from AnyQt.QtCore import QSize
from AnyQt.QtWidgets import QGraphicsScene
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import AttributeList, Msg, Output, OWWidget
from orangewidget.utils.signals import LazyValue

from ..common.messages import listing
from ..learners.model import ScorecardModel
from ..report.vocabulary import is_counting, weight_name
from .charts.chart import Chart
from .shared.controls import NameCombo
from .shared.messages import report_texts, say
from .shared.widget import CONNECT_MODEL, ChartWidget, ComparingWidget
from .weights.comparison import Comparison, reduced
from .weights.controls import SELECT_ALL, SELECT_BEST, SELECT_MANUAL, add_controls
from .weights.overview import ErrorBars, decision_notes, find_error_bars, overview
from .weights.panels import Panels

#: With more bars or words than this, Scores and Values are made only if a widget takes them.
FEW_BARS = 2000


class OWAttributeWeights(ChartWidget, ComparingWidget):
    """Draws the weights of one or more models, and sends on the selected attributes."""

    name = "Attribute Weights"
    description = "Compare the weights of attributes, and see where each comes from."
    icon = "icons/AttributeWeights.svg"
    priority = 40
    keywords = "attribute weights, feature importance, rank, naive bayes, kullback-leibler"

    class Outputs:
        reduced_data = Output("Reduced Data", Table, default=True)
        scores = Output("Scores", Table, dynamic=False)
        features = Output("Features", AttributeList, dynamic=False)
        values = Output("Values", Table, dynamic=False)

    class Warning(OWWidget.Warning):
        no_error_bars = Msg("{}")
        lacking_columns = Msg("Reduced Data lacks {}, which the data does not have.")

    class Information(OWWidget.Information):
        no_rows = Msg("A loaded model has no training rows. Connect Data to get Reduced Data.")

    limit_shown: bool = Setting(False)
    n_shown: int = Setting(20)
    show_derivation: bool = Setting(False)
    by_class: bool = Setting(False, schema_only=True)
    show_chance: bool = Setting(False)
    show_whiskers: bool = Setting(False, schema_only=True)
    n_resamples: int = Setting(30)
    selection_method: int = Setting(SELECT_BEST)
    n_best: int = Setting(5)
    selected_names: list[str] = Setting([], schema_only=True)
    derived_name: str = Setting("", schema_only=True)
    word_class: str = Setting("", schema_only=True)
    auto_commit: bool = Setting(True)

    window_size = 980, 810
    class_combo: NameCombo

    def __init__(self) -> None:
        super().__init__()
        self.comparison: Comparison | None = None
        self._error_bars: dict[ScorecardModel, ErrorBars] = {}
        self._refitting: list[ScorecardModel] = []
        self._tables_sent = False

        add_controls(self)
        self.splitter = Panels()
        self.weights_view, self.derivation_view = self.splitter.bars, self.splitter.figures
        self.weights_view.picked.connect(self._take_selection)
        self.views += self.weights_view, self.derivation_view
        self.mainArea.layout().addWidget(self.splitter)
        self.offer_settings()
        self._compare()

    def handleNewSignals(self) -> None:
        self._tables_sent = False
        self._compare()
        self.commit.now()

    def lead_changed(self) -> None:
        """Sort by another of the models."""
        self._tables_sent = False
        self.class_changed()

    def class_changed(self) -> None:
        """List the strongest words for another class."""
        self._compare()
        self.commit.deferred()

    def _compare(self) -> None:
        self.unwrap_models()
        before, self.comparison = self.comparison, None
        if self.ours:
            self.comparison = Comparison(self.ours, self.labels, self.lead, self.word_class)
        if not (before and self.comparison and before.ranked == self.comparison.ranked):
            self.weights_view.rows.scrollToTop()
        classes = self.comparison.word_classes if self.comparison else []
        self.class_combo.offer_names(classes, "(All classes)")
        self.class_combo.parent().setVisible(len(classes) > 1)
        models = [each.model for each in self.ours]
        self._error_bars = {m: found for m, found in self._error_bars.items() if m in models}
        self.update_error_bars()

    def update_error_bars(self) -> None:
        """Refit just the models that still need error bars, and redraw."""
        models = self.comparison.models if self.comparison and self.show_whiskers else []
        wanted = [model for model in models if model not in self._error_bars]
        if wanted != self._refitting:
            self.cancel()
            self._refitting = wanted
            if wanted:
                self.start(find_error_bars, wanted, self.n_resamples)
                self.setInvalidated(False)  # no output depends on the error bars
        self.redraw()

    def restart_error_bars(self) -> None:
        """Forget the error bars, as the number of refits has changed."""
        self._error_bars, self._refitting = {}, []
        self.update_error_bars()

    def on_done(self, found: dict[ScorecardModel, ErrorBars]) -> None:
        self._error_bars, self._refitting = self._error_bars | found, []
        self.redraw()

    def redraw(self) -> None:
        """Draw the bars, and say which models could not be refitted."""
        error_bars = self._error_bars if self.show_whiskers else {}
        comparison, chart, text = self.comparison, Chart(notes=[CONNECT_MODEL]), ""
        if comparison:
            n_shown = self.n_shown if self.limit_shown else None
            chart = overview(comparison, n_shown, error_bars, self.n_resamples, self.show_chance)
            text = "\n".join(
                f"No error bars for '{label}'. {error_bars[model]}"
                for label, model in zip(comparison.labels, comparison.models, strict=True)
                if isinstance(error_bars.get(model), str)
            )
        say(self.Warning.no_error_bars, text)
        self.weights_view.set_chart(chart, keep_place=True)
        self.show_selection()

    @property
    def selection(self) -> list[str]:
        """The names of the selected bars, from the heaviest down."""
        ranked = self.comparison.ranked if self.comparison else []
        if self.selection_method == SELECT_MANUAL:
            chosen = set(self.selected_names)
            return [name for name in ranked if name in chosen]
        if self.selection_method == SELECT_BEST:
            return ranked[: self.n_best]
        return ranked if self.selection_method == SELECT_ALL else []

    def _take_selection(self, amended: bool) -> None:
        view = self.weights_view
        if self.comparison is None or not view.chart.n_rows:
            return
        drawn = self.comparison.ranked[: view.chart.n_rows]
        undrawn = set(self.selection) - set(drawn) if amended else set()
        self.selected_names = [drawn[row] for row in view.selected_rows()] + sorted(undrawn)
        self.selection_method, self.derived_name = SELECT_MANUAL, drawn[max(view.current_row(), 0)]
        self.selection_changed()

    def selection_changed(self) -> None:
        """Show and send the selection."""
        self.show_selection()
        self.commit.deferred()

    def show_selection(self) -> None:
        """Mark the selected bars, and derive the one last clicked, or else the heaviest."""
        selection, comparison = self.selection, self.comparison
        has_table = comparison is None or is_counting(comparison.lead.scorecard)
        self.controls.by_class.setEnabled(self.show_derivation and has_table)
        chosen, n_drawn = set(selection), self.weights_view.chart.n_rows
        drawn = comparison.ranked[:n_drawn] if comparison else []
        self.weights_view.select_rows(row for row, name in enumerate(drawn) if name in chosen)
        if not (comparison and drawn and self.show_derivation):
            self.splitter.show_chart(None)
        elif selection:
            name = self.derived_name if self.derived_name in chosen else selection[0]
            label = self.labels[self.lead] if len(self.ours) > 1 else ""
            self.splitter.explain(
                comparison.lead, name, label, self.by_class, comparison.word_class
            )
        else:
            hint = "Select an attribute to see the calculation behind its bar."
            self.splitter.show_chart(Chart(notes=[hint]))

    def scene(self, tallest: int) -> QGraphicsScene:
        scene, effect = super().scene(tallest), self.splitter.effect
        if not effect.isHidden():
            above = scene.itemsBoundingRect()
            item = effect.item(QSize(int(above.width()), max(effect.height(), 300)))
            item.setY(above.bottom())
            scene.addItem(item)
        return scene

    def _send_tables(self) -> None:
        if (comparison := self.comparison) is None:
            self.Outputs.scores.send(None)
            self.Outputs.values.send(None)
            return
        is_large = max(len(comparison.variables), len(comparison.lead.scorecard.terms)) > FEW_BARS
        for output, make in (
            (self.Outputs.scores, comparison.scores_table),
            (self.Outputs.values, comparison.lead.values_table),
        ):
            output.send(LazyValue[Table](make) if is_large else make())

    @gui.deferred
    def commit(self) -> None:
        comparison = self.comparison
        if not self._tables_sent:  # they do not depend on the selection
            self._send_tables()
            self._tables_sent = True
        features, among, data = [], [], self.data
        if comparison:
            features = comparison.attributes(self.selection)
            among = comparison.attributes(comparison.ranked)
            if data is None and not self._data_refused:
                data = comparison.lead.original_data
        output, lacking = reduced(data, features, among) if data is not None else (None, [])
        say(self.Warning.lacking_columns, listing(lacking))
        self.Information.no_rows(shown=bool(features) and data is None and not self._data_refused)
        features = [variable for variable in features if variable.is_primitive()]
        self.Outputs.features.send(AttributeList(features) if features else None)
        self.Outputs.reduced_data.send(output)

    def send_report(self) -> None:
        if (comparison := self.comparison) is None:
            return
        for label, each in zip(comparison.labels, comparison.unwrapped, strict=True):
            meaning, decision = each.model.weight_meaning, " ".join(decision_notes(each))
            kind = weight_name(each.model.scorecard).capitalize()
            report_texts(self, "", {"Model": label, f"{kind}s": meaning, "Decision": decision})
        report_texts(self, "", {"Selected": listing(self.selection, most=50)})
        self.report_charts()
