"""The Export Model widget."""

from html import escape
from pathlib import Path
from typing import NamedTuple

from AnyQt.QtWidgets import QFormLayout, QMessageBox
from Orange.base import Model
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.utils.save.owsavebase import OWSaveBase
from Orange.widgets.widget import Input, Msg

from ..common.writing import replacing
from ..exports.parts import expected_columns
from ..exports.saving import FORMATS, check_replaceable, contents, extension_of
from ..exports.sql import DIALECTS
from ..learners.calibration import unwrap
from ..scorecard import Scorecard

DEFAULT_TABLE = "data"
PURPOSES = {
    ".json": "to load again, in Orange or in a script",
    ".sql": "to score rows in a database",
    ".xlsx": "to score a case by hand",
    ".html": "to read and to print",
}


class Order(NamedTuple):
    """A file to be written, as the widget stood when it was asked for."""

    card: Scorecard
    table: str
    dialect: str
    #: Whether the user has agreed to replace whatever has the file's name.
    agreed: bool


def _make(orders: dict[str, Order], state: TaskState) -> dict[str, bytes | ValueError]:
    """Make the files' contents. Nothing is written here, so an outdated task can do no harm."""
    made: dict[str, bytes | ValueError] = {}
    for name, order in orders.items():
        if state.is_interruption_requested():
            break
        state.set_status("Saving…")
        try:
            made[name] = contents(order.card, extension_of(name), order.table, order.dialect)
        except ValueError as error:
            made[name] = error
    return made


class OWExportModel(OWSaveBase, ConcurrentWidgetMixin):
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

    filter: str
    stored_name: str
    table: str = Setting("", schema_only=True)
    dialect: str = Setting("postgres")

    def __init__(self) -> None:
        OWSaveBase.__init__(self, start_row=1)
        ConcurrentWidgetMixin.__init__(self)
        self._orders: dict[str, Order] = {}
        self._just_chosen = False
        self.dialect = self.dialect if self.dialect in DIALECTS else "postgres"
        self.dialect_index = list(DIALECTS).index(self.dialect)
        self.format_index = 0
        labels = [f"{title} ({kind}), {PURPOSES[kind]}" for kind, title in FORMATS.items()]
        formats = gui.radioButtons(
            None, self, "format_index", labels, box="Format", callback=self._choose_format
        )
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.AllNonFixedFieldsGrow)
        query = gui.widgetBox(None, "SQL query", orientation=form)
        titles = [dialect.title for dialect in DIALECTS.values()]
        databases = gui.comboBox(None, self, "dialect_index", items=titles, callback=self._choose)
        table = gui.lineEdit(None, self, "table", placeholderText=DEFAULT_TABLE, minimumWidth=200)
        table.setToolTip("The table or view of rows to score, as table or schema.table")
        form.addRow("Database:", databases)
        form.addRow("Table to score:", table)
        self.controlArea.layout().insertWidget(0, formats)
        self.controlArea.layout().insertWidget(1, query)
        self._show_format()
        self.adjustSize()

    def _show_format(self) -> None:
        """Show the format of the file, whose name has the last word, or else the chosen one."""
        extension = Path(self.stored_name).suffix.lower()
        if extension in FORMATS:
            self.format_index = list(FORMATS).index(extension)
        elif self.filter in self.filters:
            self.format_index = self.filters.index(self.filter)
        self.filter = self.filters[self.format_index]

    def _choose_format(self) -> None:
        if self.filter != self.filters[self.format_index]:
            self.filter = self.filters[self.format_index]
            self.stored_name = ""  # it was a file of another format, so Save asks for a name
            self.bt_save.setText("Save")
            self.update_messages()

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
        self._just_chosen = bool(name)
        return name, chosen

    def save_file_as(self) -> None:
        """Ask for a file, and save to it. The dialog asks before it replaces one."""
        try:
            super().save_file_as()
        finally:
            self._just_chosen = False
        self._show_format()

    def do_save(self) -> None:
        """Start on the file in the background. It takes the place of an unfinished one."""
        assert self.data is not None  # the base class has checked
        self.Error.not_saved.clear()
        unfinished = self._orders.get(self.filename)
        agreed = self._just_chosen or (unfinished is not None and unfinished.agreed)
        table = self.table.strip() or DEFAULT_TABLE
        self._orders[self.filename] = Order(self.data, table, self.dialect, agreed)
        self.start(_make, dict(self._orders))

    def on_done(self, made: dict[str, bytes | ValueError]) -> None:
        """Write the files, or say why not."""
        orders, self._orders = self._orders, {}
        for name, result in made.items():
            try:
                if isinstance(result, ValueError):
                    raise result
                if not orders[name].agreed:  # the name may be from someone else's workflow
                    check_replaceable(name)
                with replacing(name) as temporary:
                    temporary.write_bytes(result)
            except (OSError, ValueError) as error:
                self.Error.not_saved(error)

    def on_exception(self, error: Exception) -> None:
        """Say that nothing was saved, before Orange reports the fault."""
        self._orders = {}
        self.Error.not_saved(error)
        raise error

    def onDeleteWidget(self) -> None:
        """Finish what was asked for: closing the workflow must not lose a file."""
        if self.task is not None and self.task.future.exception() is None:
            self.on_done(self.task.future.result())
        self.shutdown()
        super().onDeleteWidget()

    def send_report(self) -> None:
        """Report the file, and what its query is for."""
        items = {"File": self.filename or "not set"}
        if self.filename.lower().endswith(".sql"):
            items["Database"] = DIALECTS[self.dialect].title
            items["Table"] = self.table.strip() or DEFAULT_TABLE
        self.report_items({label: escape(text) for label, text in items.items()})
