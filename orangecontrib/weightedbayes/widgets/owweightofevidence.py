"""The Weight of Evidence widget."""

import numpy as np
from AnyQt.QtCore import QModelIndex, QSize, Qt
from AnyQt.QtWidgets import QComboBox, QFormLayout
from Orange.base import Model
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.sql import check_sql_input
from Orange.widgets.widget import Input, Msg, Output, OWWidget

from ..common.messages import listing
from ..learners import WeightedNaiveBayesModel
from .charts.chart import Chart
from .charts.view import ChartView
from .charts.widget import ChartWidget, model_name
from .evidence.parts import UNFIT_DATA, Evidence, known_classes, lacking_columns
from .evidence.row_list import RowList, row_view
from .learning.base import as_text


class OWWeightOfEvidence(ChartWidget):
    """Draws how the prior and each attribute lead to one row's predicted probability."""

    name = "Weight of Evidence"
    description = "See how each attribute pushes a row's prediction for or against a class."
    icon = "icons/WeightOfEvidence.svg"
    priority = 50
    keywords = "weight of evidence, explain prediction, waterfall, log odds, naive bayes"

    class Inputs:
        model = Input("Model", Model)
        data = Input("Data", Table)

    class Outputs:
        evidence = Output("Evidence", Table, dynamic=False)

    class Error(ChartWidget.Error):
        unfit_data = Msg("{}")

    class Warning(OWWidget.Warning):
        lacking_columns = Msg("{}")

    row_index: int = Setting(0, schema_only=True)
    #: Classes by name; "" stands for the default, which differs from row to row.
    for_class: str = Setting("", schema_only=True)
    against_class: str = Setting("", schema_only=True)
    limit_shown: bool = Setting(True)
    n_shown: int = Setting(15)
    auto_commit: bool = Setting(True)

    def __init__(self) -> None:
        super().__init__()
        self.model: WeightedNaiveBayesModel | None = None
        self.data: Table | None = None
        self.evidence: Evidence | None = None
        self._row_id: int | None = None
        self._rows = RowList()
        self._add_controls()
        self.view = ChartView()
        self.views.append(self.view)
        self.mainArea.layout().addWidget(self.view)
        self.offer_settings()
        self._list_classes()
        self._redraw()

    def _add_controls(self) -> None:
        self.row_view = row_view(self._rows)
        self.row_view.selectionModel().currentRowChanged.connect(self._row_chosen)
        gui.vBox(self.controlArea, "Row").layout().addWidget(self.row_view)

        form = QFormLayout(fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow)
        gui.widgetBox(self.controlArea, "Evidence", orientation=form)

        def class_combo(label: str, setting: str, tooltip: str) -> QComboBox:
            def chosen() -> None:
                setattr(self, setting, combo.currentData())
                self._update()

            combo = QComboBox(
                toolTip=tooltip,
                minimumContentsLength=16,
                sizeAdjustPolicy=QComboBox.AdjustToMinimumContentsLengthWithIcon,
            )
            combo.activated.connect(chosen)
            form.addRow(label, combo)
            return combo

        self.for_combo = class_combo("For:", "for_class", "The class whose probability is drawn.")
        self.against_combo = class_combo(
            "Against:", "against_class", "By default the true class, or else the likeliest other."
        )
        gui.spin(
            gui.vBox(self.controlArea, "Display"),
            self,
            "n_shown",
            1,
            1_000_000,
            label="Only the strongest:",
            checked="limit_shown",
            callback=self._redraw,
            checkCallback=self._redraw,
            alignment=Qt.AlignRight,
            controlWidth=70,
            tooltip="Draw the other attributes as one bar. The output lists them all.",
        )
        gui.auto_send(self.buttonsArea, self, "auto_commit")

    def sizeHint(self) -> QSize:
        return QSize(1000, 620)

    @Inputs.model
    def set_model(self, model: Model | None) -> None:
        self.model = model if isinstance(model, WeightedNaiveBayesModel) else None
        self.refuse_models([] if model is self.model else [model])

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
        self._list_classes()
        self._rows.set_rows(self.model, self.data)
        self._explain()
        if self._rows.rowCount():
            self.row_view.selectRow(self.row_index)
        self.commit.now()

    def _list_classes(self) -> None:
        classes = known_classes(self.model) if self.model else []
        for combo, default, chosen in (
            (self.for_combo, "(Predicted class)", self.for_class),
            (self.against_combo, "(True or runner-up)", self.against_class),
        ):
            combo.clear()
            combo.addItem(default, "")
            for name in classes:
                combo.addItem(name, name)
            combo.setCurrentIndex(max(0, combo.findData(chosen)))

    def _row_chosen(self, index: QModelIndex) -> None:
        if self.data is not None and index.isValid() and index.row() != self.row_index:
            self.row_index, self._row_id = index.row(), self.data.ids[index.row()]
            self._update()

    def _update(self) -> None:
        self._explain()
        self.commit.deferred()

    def _explain(self) -> None:
        self.evidence, lacking = None, []
        self.Error.unfit_data.clear()
        if self.model is not None and self.data is not None:
            row = self.data[self.row_index : self.row_index + 1]
            try:
                self.evidence = Evidence(self.model, row, self.for_class, self.against_class)
                lacking = lacking_columns(self.model, row)
            except UNFIT_DATA as error:
                self.Error.unfit_data(as_text(str(error), "The data does not fit the model."))
        text = f"No evidence comes from {listing(lacking)}, which the data does not have."
        self.Warning.lacking_columns(as_text(text, "Columns are missing."), shown=bool(lacking))
        self._redraw()

    def _redraw(self) -> None:
        if self.evidence is None:
            hint = "Connect a model, and data with the rows to explain."
            self.view.set_chart(Chart(notes=[] if self.Error.unfit_data.is_shown() else [hint]))
            return
        title = f"{self._row_name()}: predicted {self.evidence.predicted}"
        if self.evidence.true:
            title += f", true {self.evidence.true}"
        self.view.set_chart(self.evidence.chart(title, self.n_shown if self.limit_shown else None))

    def _row_name(self) -> str:
        """Give the row's number and, as it is usually a name, its first text."""
        assert self.data is not None
        texts = [meta for meta in self.data.domain.metas if meta.is_string]
        name = self.data[self.row_index][texts[0]].value if texts else ""
        return f"Row {self.row_index + 1}" + (f" ({name})" if name else "")

    @gui.deferred
    def commit(self) -> None:
        self.Outputs.evidence.send(self.evidence and self.evidence.table())

    def send_report(self) -> None:
        if (evidence := self.evidence) is None:
            return
        self.report_texts(
            {
                "Model": model_name(self.model),
                "Explained": self._row_name(),
                "Predicted class": evidence.predicted,
                "True class": evidence.true,
                "Evidence for": evidence.explained,
                "Against": evidence.rival,
            }
        )
        self.report_charts()
