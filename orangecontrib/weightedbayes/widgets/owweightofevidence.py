"""The Weight of Evidence widget."""

import numpy as np
from AnyQt.QtCore import QTimer
from Orange.base import Model
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import TaskState
from Orange.widgets.widget import Input, Msg, Output, OWWidget

from ..learners.calibration import Unwrapped, unwrap
from ..report.vocabulary import is_counting, is_tree_augmented
from .charts.chart import Chart
from .charts.view import ChartView
from .effects.overlay import class_names
from .evidence.marking import TextView
from .evidence.row import Evidence
from .evidence.row_list import RowList, RowView
from .evidence.scored import ScoredRows, reasons_table
from .shared.controls import search_field, stacked
from .shared.messages import report_texts, say
from .shared.options import OptionBox
from .shared.widget import ChartWidget, check_sql_input, progress_of, wrong_models

#: Up to this size a table is predicted at once, so that the chart does not flicker.
FEW_CELLS, FEW_COLUMNS = 200_000, 2000
#: Milliseconds after the last key, so that a long list is not searched for each letter.
TYPING_PAUSE = 200


def _find_reasons(
    model: Unwrapped,
    data: Table,
    scored: ScoredRows | None,
    wanted: tuple[str, int, bool],
    state: TaskState,
) -> Table:
    if scored is None:
        scored = ScoredRows(model, data)
        state.set_partial_result(scored)
    return reasons_table(scored, *wanted, progress_of(state))


class OWWeightOfEvidence(ChartWidget):
    """Draws how the prior and each attribute lead to one row's predicted probability."""

    name = "Weight of Evidence"
    description = "See what each attribute contributes to one row's prediction."
    icon = "icons/WeightOfEvidence.svg"
    priority = 50
    keywords = "weight of evidence, explain prediction, waterfall, log odds, reasons, naive bayes"

    class Inputs:
        model = Input("Model", Model)
        data = Input("Data", Table)

    class Outputs:
        evidence = Output("Evidence", Table, default=True, dynamic=False)
        reasons = Output("Reasons", Table)

    class Warning(OWWidget.Warning):
        lacking_columns = Msg("{}")

    window_size = 1240, 640

    row_index: int = Setting(0, schema_only=True)
    #: Classes by name; "" stands for the default, which differs from row to row.
    for_class: str = Setting("", schema_only=True)
    against_class: str = Setting("", schema_only=True)
    show_sum: bool = Setting(False, schema_only=True)
    limit_shown: bool = Setting(True)
    n_shown: int = Setting(15)
    n_reasons: int = Setting(4)
    by_attribute: bool = Setting(False)
    auto_commit: bool = Setting(True)

    def __init__(self) -> None:
        super().__init__()
        self.model: Unwrapped | None = None
        self.data: Table | None = None
        self.scored: ScoredRows | None = None
        self.evidence: Evidence | None = None
        self._row_id: int | None = None
        self._reasons_asked: tuple[str, int, bool] | None = None
        self._rows = RowList()
        self._add_controls()
        self.view = ChartView()
        self.views.append(self.view)
        self.text_view = TextView()
        stacked(self.mainArea, self.text_view, self.view)
        self.offer_settings()
        self.handleNewSignals()

    def _add_controls(self) -> None:
        timer = QTimer(self, singleShot=True, interval=TYPING_PAUSE)
        self.search_edit = search_field(timer.start, "Search by name, class or row number")
        timer.timeout.connect(lambda: self._rows.search(self.search_edit.text()))
        self.row_view = RowView(self._rows, lambda: self.row_index)
        self.row_view.chosen.connect(lambda place: self.choose_row(int(self._rows.lines[place])))
        stacked(gui.vBox(self.controlArea, "Row"), self.search_edit, self.row_view)

        box = OptionBox(self, "Evidence", self.classes_changed)
        tooltip = "The class whose probability is drawn and listed, with its reasons."
        self.for_combo = box.add_names("for_class", "For:", tooltip)
        tooltip = "The class to compare with: by default the true one, or else the runner-up."
        self.against_combo = box.add_names("against_class", "Against:", tooltip)

        box = OptionBox(self, "Display and Output", self.redraw)
        tooltip = "Show the product of probabilities for every class. A logistic model has none."
        box.add_check("show_sum", "Show calculation", tooltip)
        tooltip = "Draw the other attributes as one bar. The Evidence output lists them all."
        box.add_limit("limit_shown", "n_shown", "Draw only the strongest:", (1, 1_000_000), tooltip)
        box.changed = self.commit.deferred
        tooltip = "How many reasons the Reasons output gives for the class under For."
        box.add_number("n_reasons", "Reasons for each row:", (1, 20), tooltip)
        tooltip = "In the Reasons output, each attribute gets its share of its interactions."
        box.add_check("by_attribute", "Give reasons by attribute only", tooltip)
        gui.auto_send(self.buttonsArea, self, "auto_commit")

    @Inputs.model
    def set_model(self, model: Model | None) -> None:
        self.model = unwrap(model)
        say(self.Error.other_model, wrong_models([] if self.model or model is None else [model]))

    @Inputs.data
    @check_sql_input
    def set_data(self, data: Table | None) -> None:
        self.data = data if data is not None and len(data) else None
        if self.data is None:
            return
        # The chosen row stays chosen if it is still there; at first, the saved position holds.
        here = self.row_index < len(self.data)
        if self._row_id is not None and not (
            here and self.data.ids[self.row_index] == self._row_id
        ):
            self.row_index = int(np.argmax(self.data.ids == self._row_id))
        elif not here:
            self.row_index = 0
        self._row_id = self.data.ids[self.row_index]

    def handleNewSignals(self) -> None:
        classes = class_names(self.model.model.scorecard) if self.model else []
        self.for_combo.offer_names(classes, "(Predicted class)")
        self.against_combo.offer_names(classes, "(True or runner-up)")
        self.Error.unfit_data.clear()
        self._reasons_asked = scored = None
        if self.model and self.data is not None:
            width = max(len(self.data.domain.attributes), len(self.model.model.domain.attributes))
            if width <= FEW_COLUMNS and len(self.data) * max(width, 10) <= FEW_CELLS:
                try:
                    scored = ScoredRows(self.model, self.data)
                except Exception as error:  # a user's preprocessor may raise anything
                    say(self.Error.unfit_data, error)
        self._show(scored)
        self.commit.now()

    def _show(self, scored: ScoredRows | None) -> None:
        self.scored = scored
        say(self.Warning.lacking_columns, "\n".join(scored.warnings if scored else ()))
        self._rows.set_rows(scored, self.for_combo.currentData())
        self._explain()

    def classes_changed(self) -> None:
        """Follow a change under For or Against."""
        self._show(self.scored)
        self.commit.deferred()

    def choose_row(self, row: int) -> None:
        """Explain another row of the data."""
        assert self.data is not None
        self.row_index, self._row_id = row, self.data.ids[row]
        self._explain()
        self.commit.deferred()

    def _explain(self) -> None:
        sides = self.for_class, self.against_class
        self.evidence = Evidence(self.scored, self.row_index, *sides) if self.scored else None
        self.redraw()

    def redraw(self) -> None:
        """Draw the chosen row, or say why there is none."""
        card = self.model.model.scorecard if self.model else None
        has_sum = card is None or is_counting(card) or is_tree_augmented(card)
        self.controls.show_sum.setEnabled(has_sum)
        self.controls.by_attribute.setEnabled(card is None or bool(card.pairs))
        self.text_view.show_html(self.evidence.marked_texts() if self.evidence else "")
        if self.scored is None or self.evidence is None:
            hint = "Connect a model, and data with the rows to explain."
            hint = "Predicting the rows…" if self.model and self.data is not None else hint
            self.view.set_chart(Chart(notes=[] if self.Error.unfit_data.is_shown() else [hint]))
            return
        title = f"{self.scored.title(self.row_index)}: predicted {self.evidence.predicted}"
        if self.evidence.true:
            title += f", true {self.evidence.true}"
        chart = self.evidence.sum_chart if self.show_sum and has_sum else self.evidence.chart
        self.view.set_chart(chart(title, self.n_shown if self.limit_shown else None))

    @gui.deferred
    def commit(self) -> None:
        self.Outputs.evidence.send(self.evidence and self.evidence.table())
        wanted = self.for_combo.currentData(), self.n_reasons, self.by_attribute
        if wanted == self._reasons_asked:  # they do not depend on the chosen row
            return
        self._reasons_asked = wanted
        if self.model is None or self.data is None or self.Error.unfit_data.is_shown():
            self.cancel()
            self.Outputs.reasons.send(None)
        else:
            self.start(_find_reasons, self.model, self.data, self.scored, wanted)

    def on_partial_result(self, scored: ScoredRows) -> None:
        self._show(scored)
        self.Outputs.evidence.send(self.evidence and self.evidence.table())

    def on_done(self, reasons: Table) -> None:
        self.Outputs.reasons.send(reasons)

    def on_exception(self, error: Exception) -> None:
        super().on_exception(error)
        self.redraw()
        self.Outputs.reasons.send(None)

    def send_report(self) -> None:
        if self.scored is None or (evidence := self.evidence) is None:
            return
        items = {
            "Model": self.scored.unwrapped.name,
            "Decision": self.scored.unwrapped.rule,
            "Explained": self.scored.title(self.row_index),
            "Predicted class": evidence.predicted,
            "True class": evidence.true,
            "Evidence for": evidence.explained,
            "Against": evidence.rival,
            "Warnings": " ".join(self.scored.warnings),
        }
        report_texts(self, "", items)
        if texts := evidence.marked_texts():
            self.report_raw(texts)
        self.report_charts()
