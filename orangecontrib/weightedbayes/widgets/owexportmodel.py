"""The Export Model widget."""

import sys
from html import escape
from pathlib import Path
from typing import cast

import numpy as np
from AnyQt.QtCore import QSize
from AnyQt.QtWidgets import QMessageBox, QPushButton, QTextBrowser
from Orange.base import Model
from Orange.data import Table
from Orange.evaluation import Results
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin
from Orange.widgets.utils.save.owsavebase import OWSaveBase
from Orange.widgets.widget import Input, Msg

from ..common.messages import cause, counted
from ..common.writing import replacing
from ..export.parts import expected_columns
from ..export.saving import FORMATS, Options, check_replaceable
from ..export.sql import DIALECTS
from ..learners.calibration import Unwrapped, unwrap
from ..learners.validation import training_rows
from ..report.effects import known_classes
from ..report.validation import Validation
from ..scorecard import Scorecard
from .charts.figure import PickingView
from .exporting.orders import PREVIEW, Made, Order, make
from .exporting.preview import show_curve, show_report
from .shared.controls import NameCombo, side_by_side
from .shared.credit import CreditScale
from .shared.messages import report_texts
from .shared.options import OptionBox
from .shared.widget import wrong_models

DEFAULT_TABLE = "data"
PURPOSES = {
    ".json": "to load again, in Orange or in a script",
    ".sql": "to score rows in a database",
    ".xlsx": "to score a case by hand",
    ".html": "to read and to print",
}
IN_QUERY, FOR_CARD = "Also in the query", "In place of the card's own points"


class OWExportModel(OWSaveBase, CreditScale, ConcurrentWidgetMixin):
    """Saves a model's scorecard, which is its `data`, in the format that the file's name has."""

    name = "Export Model"
    description = "Save a model as JSON, an SQL query, an Excel workbook or an HTML page."
    icon = "icons/ExportModel.svg"
    priority = 70
    keywords = "save, deploy, scorecard, sql, excel, xlsx, json, html, cut-off, validation, drift"

    class Inputs:
        model = Input("Model", Model)
        test_data = Input("Test Data", Table)
        results = Input("Evaluation Results", Results)

    # Orange looks for markup in a message's first line only, so users' text stands after it.
    class Error(OWSaveBase.Error):
        other_model = Msg("{}")
        calibrated = Msg(
            "A calibrated model cannot be exported.\nThe file cannot hold the calibration, so it "
            "would give other probabilities. Choose No calibration in Calibrated Learner; its "
            "threshold is then exported. Or connect the learner's own model, and set a cut-off "
            "here."
        )
        cutoff = Msg("The cut-off does not suit this model.\n{}")
        not_validated = Msg("The model was not validated.\n{}")
        not_saved = Msg("The model was not saved.\n{}")

    class Warning(OWSaveBase.Warning):
        preprocessed = Msg("The exported model expects preprocessed columns.\n{}")
        training_rows = Msg(
            "The rows are the training rows, so the page has no validation.\nIt only shows how "
            "well the model fits them. Connect rows that the model has not seen, such as Data "
            "Sampler's Remaining Data."
        )
        some_training_rows = Msg("The page leaves out the training rows among Test Data: {}.")

    class Information(OWSaveBase.Information):
        unused_results = Msg("With Test Data, the Evaluation Results are not used.")

    want_main_area = resizing_enabled = True

    filters = [f"{title} (*{extension})" for extension, title in FORMATS.items()]

    filter: str
    stored_name: str
    table: str = Setting("", schema_only=True)
    dialect: str = Setting("postgres")
    has_cutoff: bool = Setting(False, schema_only=True)
    cutoff_class: str = Setting("", schema_only=True)
    cutoff_percent: float = Setting(50.0, schema_only=True)
    query_points: bool = Setting(False, schema_only=True)
    #: The column of the subgroups, or "".
    by: str = Setting("", schema_only=True)

    def __init__(self) -> None:
        # The base class shows its messages as it starts.
        self.model: Unwrapped | None = None
        self.test_data: Table | None = None
        self.results: Results | None = None
        self._refusal = ""
        OWSaveBase.__init__(self, start_row=1)
        ConcurrentWidgetMixin.__init__(self)
        self._orders: dict[str, Order] = {}
        self._just_chosen = False
        self.dialect = self.dialect if self.dialect in DIALECTS else "postgres"
        self.format_index = 0
        self._add_controls()
        self.curve, self.report_view = PickingView(), QTextBrowser(openLinks=False)
        self.curve.picked.connect(self._pick_cutoff)
        self.mainArea.layout().addWidget(self.curve, 2)
        self.mainArea.layout().addWidget(self.report_view, 3)
        self.by_combo = NameCombo(self, "by", self.settings_changed)
        self.by_combo.setToolTip("You can choose any column, even one that the model does not use.")
        self.mainArea.layout().addWidget(side_by_side("Subgroups by:", self.by_combo))
        self._show_format()
        self.settings_changed()

    def _add_controls(self) -> None:
        area = self.controlArea
        saving = area.layout().takeAt(0)  # the base class's own controls go last
        labels = [f"{title} ({kind}), {PURPOSES[kind]}" for kind, title in FORMATS.items()]
        changed = self._choose_format
        gui.radioButtons(area, self, "format_index", labels, box="Format", callback=changed)

        box = OptionBox(self, "Decision")
        tip = "Moves the decision between two classes, and leaves the probabilities as they are."
        box.add_check("has_cutoff", "Set a cut-off", tip)
        self.cutoff_combo = NameCombo(self, "cutoff_class", self.settings_changed)
        percent = box.spin("cutoff_percent", (0.0, 100.0), decimals=2, step=1, suffix=" %")
        row = side_by_side("Predict", self.cutoff_combo, "from", percent, "up")
        tip = "The class is predicted when its probability reaches the cut-off."
        self.cutoff_row, self.rule_label = box.add("", row, tip), box.add_note()

        box = OptionBox(self, "SQL query", lambda: None)
        self.dialect_combo = box.add_names("dialect", "Database:", "Whose SQL the query is in.")
        self.dialect_combo.offer({name: dialect.title for name, dialect in DIALECTS.items()})
        table = gui.lineEdit(None, self, "table", placeholderText=DEFAULT_TABLE, minimumWidth=200)
        tip = "The table or view of rows to score, as table or schema.table"
        box.add("Table to score:", table, tip)
        self.add_credit_box(self.settings_changed, "query_points", IN_QUERY)
        area.layout().addItem(saving)
        gui.rubber(area)
        for button in self.buttonsArea.findChildren(QPushButton):
            button.setAutoDefault(False)  # Enter in a field must not replace the file

    def sizeHint(self) -> QSize:
        return super().sizeHint().expandedTo(QSize(1000, 620))

    def _pick_cutoff(self, probability: float) -> None:
        self.has_cutoff, self.cutoff_class = True, self._curve_class or ""
        self.cutoff_percent = round(100 * probability, 8)
        self.settings_changed()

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

    @Inputs.model
    def set_model(self, model: Model | None) -> None:
        """Take a model. Its files can hold a threshold, but no calibration."""
        self.model = unwrap(model)
        self._refusal = wrong_models([model]) if model is not None and not self.model else ""
        self.settings_changed()

    @Inputs.test_data
    def set_test_data(self, data: Table | None) -> None:
        """Take the rows on which the page validates the model."""
        self.test_data = data if data is not None and len(data) else None
        self.settings_changed()

    @Inputs.results
    def set_results(self, results: Results | None) -> None:
        """Take Test and Score's predictions, which stand in for Test Data."""
        self.results = results
        self.settings_changed()

    def settings_changed(self) -> None:
        """Work out the scorecard to be saved, and save it if that is automatic."""
        card = self.model and self.model.as_scorecard()
        classes = [card.classes[i] for i in known_classes(card)] if card else []
        two = len(classes) == 2
        if card and two and (not self.has_cutoff or not self.cutoff_class):
            self.cutoff_class = self.cutoff_class if self.cutoff_class in classes else _rarer(card)
        self.cutoff_combo.offer_names(classes, otherwise=-1)
        self.cutoff_row.setEnabled(self.has_cutoff and two)
        self.controls.has_cutoff.setEnabled(self.has_cutoff or two or card is None)
        self.credit_box.setEnabled(card is None or two)
        self.controls.query_points.setText(FOR_CARD if card and card.points else IN_QUERY)

        refusal = ""
        if card and self.has_cutoff:
            try:
                probability = round(self.cutoff_percent / 100, 10)
                card = card.with_cutoff(self.cutoff_class or classes[0], probability)
            except ValueError as error:
                card, refusal = None, str(error)
        self.data = card
        self.list_good_classes(card)
        rule = card.cutoff.rule if card and card.cutoff else "The most probable class is predicted."
        self.rule_label.say(rule if card else "")
        rows = self.test_data or (self.results and self.results.data)
        columns = [variable.name for variable in rows.domain.metas] if rows else []
        if rows and not rows.is_sparse():  # thousands of words make no subgroups
            columns += [variable.name for variable in rows.domain.attributes]
        self.by_combo.offer_names(columns, "(None)")
        self.on_new_input()
        self.Error.cutoff(refusal, shown=bool(refusal))
        self._validate(card, bool(rows))

    def _validate(self, card: Scorecard | None, has_rows: bool) -> None:
        """Start on the validation that the widget shows, along with any unfinished files."""
        self._orders.pop(PREVIEW, None)
        if card is None or not (has_rows or self.results or card.about.cross_validation):
            self._show(None)
            return
        if card.cutoff is None and len(known_classes(card)) == 2:
            # The curve is for the class that a cut-off would be for. At 50% the likelier one wins.
            card = card.with_cutoff(self.cutoff_class, 0.5)
        self._orders[PREVIEW] = self._order(card, agreed=False)
        self.start(make, dict(self._orders))

    def _order(self, card: Scorecard, agreed: bool) -> Order:
        assert self.model is not None
        rows = self.test_data, self.results, self.by_combo.currentData() or None
        return Order(self.model.model, self.model.name, card, self._options(), *rows, agreed)

    def _show(self, result: Validation | ValueError | None) -> None:
        found = None if isinstance(result, ValueError) else result
        self._curve_class = found.target if found else None
        show_curve(self.curve, found)
        show_report(self.report_view, found)
        self.Error.not_validated(result, shown=found is not result)
        self.Warning.training_rows(shown=found is not None and found.in_training)

    def update_messages(self) -> None:
        """Say why there is nothing to save, or what a user should know of the file."""
        super().update_messages()
        model, card, test = self.model, self.data, self.test_data
        self.Error.other_model(self._refusal, shown=bool(self._refusal))
        self.Error.calibrated(shown=model is not None and bool(model.calibrations))
        if card is not None and card.preprocessed:
            self.Warning.preprocessed(expected_columns(card.features, 20))
        self.Information.unused_results(shown=test is not None and self.results is not None)
        seen = training_rows(model.model, test) if model and test is not None else np.zeros(0, bool)
        left_out = bool(seen.any() and not seen.all())
        self.Warning.some_training_rows(counted(int(seen.sum()), "row"), shown=left_out)

    def _options(self) -> Options:
        extension = Path(self.filename).suffix.lower()
        if self.data is not None and self.data.points:
            wanted = self.query_points and extension != ".json"
        else:
            wanted = extension == ".xlsx" or (self.query_points and extension == ".sql")
        credit = self.credit if wanted and self.credit_box.isEnabled() else None
        return Options(self.table.strip() or DEFAULT_TABLE, self.dialect, credit)

    @classmethod
    def _replace_extension(cls, filename: str, extension: str) -> str:
        # On macOS this is called after the dialog has asked about the name, and nobody asks again.
        if sys.platform == "darwin":
            return filename
        return super()._replace_extension(filename, extension)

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
        self.update_messages()

    def do_save(self) -> None:
        """Start on the file in the background. It takes the place of an unfinished one."""
        assert self.data is not None  # the base class has checked
        self.Error.not_saved.clear()
        unfinished = self._orders.get(self.filename)
        agreed = self._just_chosen or (unfinished is not None and unfinished.agreed)
        self._orders[self.filename] = self._order(self.data, agreed)
        self.start(make, dict(self._orders))

    def on_done(self, made: dict[str, Made]) -> None:
        """Write the files, or say why not."""
        orders, self._orders = self._orders, {}
        shown = made.pop(PREVIEW, None)
        if PREVIEW in orders and not isinstance(shown, bytes):
            self._show(shown)
        for name, result in made.items():
            try:
                if isinstance(result, ValueError):
                    raise result
                if not orders[name].agreed:  # the name may be from someone else's workflow
                    check_replaceable(name)
                with replacing(name) as temporary:
                    temporary.write_bytes(cast(bytes, result))
            except (OSError, ValueError) as error:
                self.Error.not_saved(cause(error))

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
        if self.data is not None and self.data.cutoff is not None:
            items["Cut-off"] = self.data.cutoff.rule
        if self.filename.lower().endswith(".sql"):
            items["Database"] = DIALECTS[self.dialect].title
            items["Table"] = self.table.strip() or DEFAULT_TABLE
        report_texts(self, "", items)


def _rarer(card: Scorecard) -> str:
    """Name the rarer of two classes, which is the one that a cut-off is usually for."""
    commonness = card.prior if card.class_counts is None else card.class_counts
    return card.classes[min(card.sides, key=lambda k: commonness[k])]
