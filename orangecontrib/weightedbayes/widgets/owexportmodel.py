"""The Export Model widget."""

import warnings
from html import escape
from pathlib import Path

from AnyQt.QtWidgets import QFormLayout, QMessageBox
from Orange.base import Model
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.save.owsavebase import OWSaveBase
from Orange.widgets.widget import Input, Msg

from ..common.messages import DataWarning
from ..exports.parts import expected_columns
from ..exports.saving import FORMATS
from ..exports.sql import DIALECTS
from ..learners.calibration import unwrap

DEFAULT_TABLE = "data"


class OWExportModel(OWSaveBase):
    """Saves a model's scorecard, which is its `data`, in the format that the file's name has."""

    name = "Export Model"
    description = "Save a model as JSON, an SQL query, an Excel workbook or an HTML page."
    icon = "icons/ExportModel.svg"
    priority = 70
    keywords = "save, deploy, scorecard, sql, excel, xlsx, json, html"

    class Inputs:
        model = Input("Model", Model)

    # Orange looks for markup in a message's first line only, so users' text stands after it.
    class Error(OWSaveBase.Error):
        other_model = Msg("Wrong kind of model. Connect one from a Weighted Bayes learner.")
        calibrated = Msg(
            "A calibrated model cannot be exported.\nThe file would decide otherwise, for it "
            "holds no calibration or threshold. Connect the learner's own model, and use its "
            "class weights to move the decision."
        )
        not_saved = Msg("The model was not saved.\n{}")

    class Warning(OWSaveBase.Warning):
        preprocessed = Msg("The exported model expects preprocessed columns.\n{}")

    filters = [f"{title} (*{extension})" for extension, title in FORMATS.items()]

    table: str = Setting("", schema_only=True)
    dialect: str = Setting("postgres")

    def __init__(self) -> None:
        super().__init__(start_row=1)
        self.dialect = self.dialect if self.dialect in DIALECTS else "postgres"
        self.dialect_index = list(DIALECTS).index(self.dialect)
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.AllNonFixedFieldsGrow)
        self.controlArea.layout().insertWidget(
            0, gui.widgetBox(None, "SQL query", orientation=form)
        )
        titles = [dialect.title for dialect in DIALECTS.values()]
        databases = gui.comboBox(None, self, "dialect_index", items=titles, callback=self._choose)
        table = gui.lineEdit(None, self, "table", placeholderText=DEFAULT_TABLE, minimumWidth=200)
        table.setToolTip("The table or view of rows to score, as table or schema.table")
        form.addRow("Database:", databases)
        form.addRow("Table to score:", table)
        self.adjustSize()

    def _choose(self) -> None:
        self.dialect = list(DIALECTS)[self.dialect_index]

    @Inputs.model
    def set_model(self, model: Model | None) -> None:
        """Take the scorecard of a model that predicts by it alone."""
        found = unwrap(model)
        self.data = card = found.model.scorecard if found and not found.is_wrapped else None
        self.on_new_input()
        self.Error.other_model(shown=model is not None and found is None)
        self.Error.calibrated(shown=found is not None and found.is_wrapped)
        if card is not None and card.preprocessed:
            self.Warning.preprocessed(expected_columns(card.features, 20))

    def get_save_filename(self) -> tuple[str, str]:
        """Ask for a file, and give a name without a format's extension the chosen format's."""
        name, chosen = super().get_save_filename()
        if name and Path(name).suffix.lower() not in FORMATS:
            name += self._extension_from_filter(chosen)
            question = f"<p>{escape(Path(name).name)} already exists. Overwrite it?</p>"
            if (
                Path(name).exists()
                and QMessageBox.question(self, self.name, question) != QMessageBox.Yes
            ):
                return "", ""
        return name, chosen

    def do_save(self) -> None:
        """Write the file, or say why not."""
        assert self.data is not None  # the base class has checked
        self.Error.not_saved.clear()
        try:
            with warnings.catch_warnings(action="ignore", category=DataWarning):  # on show already
                table = self.table.strip() or DEFAULT_TABLE
                self.data.save(self.filename, table=table, dialect=self.dialect)
        except (OSError, ValueError) as error:
            self.Error.not_saved(error)

    def send_report(self) -> None:
        """Report the file, and what its query is for."""
        items = {"File": self.filename or "not set"}
        if self.filename.lower().endswith(".sql"):
            items["Database"] = DIALECTS[self.dialect].title
            items["Table"] = self.table.strip() or DEFAULT_TABLE
        self.report_items({label: escape(text) for label, text in items.items()})
