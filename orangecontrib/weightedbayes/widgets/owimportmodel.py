"""The Import Model widget."""

from pathlib import Path

from AnyQt.QtCore import Qt, QTimer
from AnyQt.QtWidgets import QFileDialog, QSizePolicy, QStyle
from Orange.widgets import gui
from Orange.widgets.utils.filedialogs import RecentPathsWComboMixin
from Orange.widgets.widget import Msg, Output, OWWidget

from ..common.messages import cause, counted
from ..export.parts import expected_columns
from ..learners import ScorecardModel
from ..report.display import sizes_of
from ..scorecard import Scorecard
from .shared.messages import class_factors, report_texts


class OWImportModel(OWWidget, RecentPathsWComboMixin):
    """Does for a JSON model what Orange's Load Model does for a pickle."""

    name = "Import Model"
    description = "Load a model from a JSON file that Export Model saved."
    icon = "icons/ImportModel.svg"
    priority = 80
    keywords = "load, open, scorecard, json"

    class Outputs:
        model = Output("Model", ScorecardModel)

    # Orange looks for markup in a message's first line only, so users' text stands after it.
    class Error(OWWidget.Error):
        not_loaded = Msg("The model could not be loaded.\n{}")

    class Warning(OWWidget.Warning):
        preprocessed = Msg("The model expects preprocessed columns.\n{}")

    class Information(OWWidget.Information):
        class_weights = Msg("Class weights shift this model's probabilities.")

    want_main_area = False
    buttons_area_orientation = None
    resizing_enabled = False

    def __init__(self) -> None:
        super().__init__()
        RecentPathsWComboMixin.__init__(self)
        box = gui.vBox(self.controlArea, "File")
        row = gui.hBox(box)
        self.file_combo.setMinimumWidth(300)
        self.file_combo.activated[int].connect(self.select_file)
        row.layout().addWidget(self.file_combo)
        for label, icon, action in (
            ("...", QStyle.SP_DirOpenIcon, self.browse),
            ("Reload", QStyle.SP_BrowserReload, self.load),
        ):
            button = gui.button(row, self, label, callback=action, autoDefault=False)
            button.setIcon(self.style().standardIcon(icon))
            button.setSizePolicy(QSizePolicy.Fixed, QSizePolicy.Fixed)
        self.summary = gui.widgetLabel(box, "", wordWrap=True)
        self.summary.setTextFormat(Qt.PlainText)
        self.set_file_list()
        QTimer.singleShot(0, self.load)

    def browse(self) -> None:
        """Ask for a file, and load it."""
        start = self.last_path() or str(Path.home())
        path, _ = QFileDialog.getOpenFileName(
            self, self.name, start, "JSON model (*.json);;All files (*)"
        )
        if path:
            self.add_path(path)
            self.load()

    def select_file(self, n: int) -> None:
        """Load one of the recent files."""
        super().select_file(n)
        self.load()

    def workflowEnvChanged(self, key: str, value: object, oldvalue: object) -> None:
        # A file beside the workflow is then found again after both have moved.
        self.update_file_list(key, value, oldvalue)

    def load(self) -> None:
        """Send the model in the current file, under the file's name."""
        self.clear_messages()
        self.set_file_list()
        model = None
        try:
            if path := self.last_path():
                model = ScorecardModel.from_scorecard(Scorecard.load(path))
        except (OSError, ValueError) as error:
            self.Error.not_loaded(cause(error))
        self.summary.setText("No model." if model is None else _summary(model))
        if model is not None:
            model.name = Path(path).stem
            self.Information.class_weights(shown=bool(class_factors(model.scorecard)))
            if model.scorecard.preprocessed:
                self.Warning.preprocessed(expected_columns(model.scorecard.features, 20))
        self.Outputs.model.send(model)

    def send_report(self) -> None:
        """Report the file and its model."""
        items = {"File": self.last_path() or "not set", "Model": self.summary.text()}
        report_texts(self, "", items)


def _summary(model: ScorecardModel) -> str:
    card = model.scorecard
    *first, last = sizes_of(card)
    parts = f"{', '.join(first)} and {last}" if first else last
    parts += f" in {counted(len(card.points.lines), 'line')} of points" if card.points else ""
    rows = f", fitted on {counted(card.about.rows, 'row')}" if card.about.rows else ""
    rule = f" {card.cutoff.rule}" if card.cutoff else ""
    text = f"Predicts '{card.target}' from {parts}{rows}.{rule}"
    if factors := class_factors(card):
        text += (
            f"\n\nIt was fitted with class weights, which multiply the odds: {factors}. Its "
            "probabilities are for deciding, and do not estimate how often a class occurs."
        )
    return text
