"""The Experimenter widget: learners by data sets, in repeated cross-validation."""

from functools import partial
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
from AnyQt.QtCore import Qt, QTimer
from AnyQt.QtWidgets import (
    QApplication,
    QFileDialog,
    QGraphicsScene,
    QLabel,
    QPlainTextEdit,
    QTabWidget,
)
from Orange.base import Learner
from Orange.data import Table
from Orange.data.pandas_compat import table_from_frame
from Orange.evaluation import Results
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import TaskState
from Orange.widgets.widget import Msg, MultiInput, Output, OWWidget

from ..common.messages import listing
from ..experiments import DataSet, Entrant, Experiment, Plan, data_sets_in, distinctly_named
from ..report.experiments.comparison import Comparison, write_csv
from ..report.experiments.measures import MEASURES
from ..report.plotting.experiments import draw_against, draw_ranks
from ..report.plotting.theme import shortened
from .charts.figure import FigureView
from .experimenter.table import ScoreTable, as_html
from .shared.controls import NameCombo, stacked
from .shared.options import OptionBox
from .shared.widget import PlotWidget, progress_of

HINT = "Connect learners, and connect data or choose a folder."
#: Messages about files are the command's too, and may name its options.
ABOUT_OPTIONS = (
    "Options that begin with -- belong to the command line. Here, set them in the File widget."
)
#: By setting: the title and the tooltip of its drop-down list.
CHOICES = {
    "measure": ("Measure", "You can change the measure without running the experiment again."),
    "baseline": ("Baseline", "The learner that the others are tested against."),
    "plotted": ("Plot against the baseline", "The learner in the tab 'Against the baseline'."),
}


def _run(experiment: Experiment, folder: str, files: list[DataSet], state: TaskState) -> None:
    """Run the missing cells. A new folder is first listed into `files`, which may take long."""
    if folder:
        files[:] = files or data_sets_in([folder])
        datasets = distinctly_named(dict.fromkeys([*experiment.datasets.values(), *files]))
        experiment = experiment.changed(datasets, experiment.learners, experiment.plan)
        state.set_partial_result(experiment)
    advance = progress_of(state)
    for _ in experiment.run(lambda fraction, label: advance(fraction)):
        state.set_partial_result(experiment)


class OWExperimenter(PlotWidget):
    """Runs each learner on each data set, and keeps the cells that a change does not touch."""

    name = "Experimenter"
    description = "Compare learners on many data sets, with repeated cross-validation and tests."
    icon = "icons/Experimenter.svg"
    priority = 60
    keywords = "experiment, compare, cross-validation, t-test, critical difference, weka"

    class Inputs:
        data = MultiInput("Data", Table, filter_none=True)
        learner = MultiInput("Learner", Learner, filter_none=True)

    class Outputs:
        scores = Output("Scores", Table, default=True)
        summary = Output("Summary", Table)
        evaluation_results = Output("Evaluation Results", Results)

    class Warning(OWWidget.Warning):
        failed = Msg("Some cells have failed. The reasons are below the table.")
        unstratified = Msg(
            "A class has fewer rows than folds, so some folds are not stratified.\n{}"
        )
        cancelled = Msg("The experiment was cancelled. Click Resume to run the other cells.")

    window_size = 1100, 640

    folder: str = Setting("", schema_only=True)
    #: From the workflow's own folder, so that the two can be handed out together.
    relative_folder: str = Setting("", schema_only=True)
    folds: int = Setting(10)
    repeats: int = Setting(1)
    seed: int = Setting(0)
    stratifies_rare: bool = Setting(False)
    measure: str = Setting("accuracy")
    # These three are names. One that is not there stands for the default, until it arrives.
    baseline: str = Setting("", schema_only=True)
    plotted: str = Setting("", schema_only=True)
    selected: str = Setting("", schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self._tables: list[DataSet] = []
        self._files: list[DataSet] = []
        self._learners: list[Entrant] = []
        self.experiment = Experiment({}, {}, Plan())
        self.shown = self.experiment.comparison("accuracy")
        if self.measure not in MEASURES:
            self.measure = "accuracy"
        # Small cells finish faster than the table can be filled.
        self._refresh = QTimer(self, singleShot=True, interval=300, timeout=self._show)
        self._add_controls()
        self._add_views()
        self.settingsAboutToBePacked.connect(self._store_folder)
        base = self.workflowEnv().get("basedir")
        if base and self.relative_folder and Path(base, self.relative_folder).is_dir():
            self.folder = str(Path(base, self.relative_folder))
        self.set_folder(self.folder)

    def _add_controls(self) -> None:
        box = gui.vBox(self.controlArea, "Folder of data files")
        self.folder_label = QLabel(textFormat=Qt.PlainText)
        box.layout().addWidget(self.folder_label)
        button, row = partial(gui.button, master=self, autoDefault=False), gui.hBox(box)
        button(row, label="Choose…", callback=self._browse)
        button(row, label="Reload", callback=lambda: self.set_folder(self.folder))
        button(row, label="Clear", callback=lambda: self.set_folder(""))

        box = OptionBox(self, "Cross-validation", self.restart)
        box.add_number("folds", "Folds:", (2, 1000), "Each fold is the test rows once.")
        box.add_number("repeats", "Repeats:", (1, 100), "Each repeat draws other folds.")
        box.add_number("seed", "Seed:", (0, 999_999), "With 42, the folds are Test and Score's.")
        tooltip = "Stratify although a class has fewer rows than folds, as Weka does."
        box.add_check("stratifies_rare", "Stratify with rare classes too", tooltip)

        self.combos: dict[str, NameCombo] = {}
        for name, (title, tooltip) in CHOICES.items():
            box = OptionBox(self, title, partial(self._choose, name))
            self.combos[name] = box.add_names(name, "", tooltip)
        gui.rubber(self.controlArea)
        row = gui.hBox(self.controlArea)
        button(row, label="Copy CSV", callback=self.copy_csv)
        button(row, label="Copy LaTeX", callback=self.copy_latex)
        self.run_button = button(self.buttonsArea, label="Cancel", callback=self._cancel_or_resume)

    def _add_views(self) -> None:
        self.table, self.ranks, self.against = ScoreTable(), FigureView(), FigureView()
        self.table.itemSelectionChanged.connect(self._select)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.table, "Table")
        self.tabs.addTab(self.ranks, "Mean ranks")
        self.tabs.addTab(self.against, "Against the baseline")
        self.notes = QPlainTextEdit(readOnly=True)
        self.notes.setFixedHeight(6 * self.fontMetrics().lineSpacing() + 12)
        stacked(self.mainArea, self.tabs, self.notes)

    @Inputs.data
    def set_data(self, index: int, data: Table) -> None:
        self._tables[index] = DataSet(data.name, data)

    @Inputs.data.insert
    def insert_data(self, index: int, data: Table) -> None:
        self._tables.insert(index, DataSet(data.name, data))

    @Inputs.data.remove
    def remove_data(self, index: int) -> None:
        del self._tables[index]

    @Inputs.learner
    def set_learner(self, index: int, learner: Learner) -> None:
        self._learners[index] = Entrant.of(learner)

    @Inputs.learner.insert
    def insert_learner(self, index: int, learner: Learner) -> None:
        self._learners.insert(index, Entrant.of(learner))

    @Inputs.learner.remove
    def remove_learner(self, index: int) -> None:
        del self._learners[index]

    def handleNewSignals(self) -> None:
        self.restart()

    def set_folder(self, folder: str) -> None:
        """Take the data files in and below a folder, and read them again; none for ""."""
        self.folder, self._files = folder, []
        self.folder_label.setText(shortened(folder, 34) or "(none)")
        self.folder_label.setToolTip(as_html([folder]) if folder else "")
        self.restart()

    def _browse(self) -> None:
        start = self.folder or self.workflowEnv().get("basedir") or str(Path.home())
        if folder := QFileDialog.getExistingDirectory(self, "Folder of data files", start):
            self.set_folder(folder)

    def _store_folder(self) -> None:
        base, folder = self.workflowEnv().get("basedir"), Path(self.folder)
        inside = base and self.folder and folder.is_relative_to(base)
        self.relative_folder = folder.relative_to(base).as_posix() if inside else ""

    def restart(self) -> None:
        """Run the cells that the inputs and the settings now lack."""
        plan = Plan(self.folds, self.repeats, self.seed, self.stratifies_rare)
        datasets = distinctly_named(self._tables + self._files)
        self.experiment = self.experiment.changed(datasets, distinctly_named(self._learners), plan)
        self.Warning.cancelled.clear()
        self.start(_run, self.experiment, self.folder, self._files)
        self._show()

    def _cancel_or_resume(self) -> None:
        if self.task is None:
            self.restart()
        else:
            self.cancel()
            self.Warning.cancelled()
            self.on_done(None)

    def on_partial_result(self, result: Experiment) -> None:
        self.experiment = result
        if not self._refresh.isActive():
            self._refresh.start()

    def on_done(self, result: None) -> None:
        self._show()
        self.Outputs.scores.send(table_of(self.experiment.scores, "Scores"))
        self._send_summary()
        self._send_results()

    def _choose(self, setting: str) -> None:
        self._show()
        if setting != "plotted" and self.task is None:
            self._send_summary()

    def _select(self) -> None:
        if rows := self.table.selectionModel().selectedRows():
            self.selected = self.shown.names[rows[0].row()]
            if self.task is None:
                self._send_results()

    @property
    def _baseline(self) -> str | None:
        return self.baseline if self.baseline in self.experiment.learners else None

    @property
    def _selected(self) -> str:
        names = self.shown.names
        usable = (name for name in names if not self.experiment.refusal(name))
        return self.selected if self.selected in names else next(usable, "")

    def _send_summary(self) -> None:
        summary = self.experiment.summary(self.measure, self._baseline)
        self.Outputs.summary.send(table_of(summary, f"Summary of {self.measure}"))

    def _send_results(self) -> None:
        name = self._selected
        self.Outputs.evaluation_results.send(self.experiment.results(name) if name else None)

    def _show(self) -> None:
        self._refresh.stop()
        experiment = self.experiment
        self.shown = shown = experiment.comparison(self.measure, self._baseline, cites=True)
        self.table.show_scores(experiment, shown, self._selected)
        self.combos["measure"].offer({name: each.title for name, each in MEASURES.items()})
        self.combos["baseline"].offer_names(shown.learners)
        others = [name for i, name in enumerate(shown.learners) if i != shown.baseline]
        self.combos["plotted"].offer_names(others)
        self._show_pictures(shown)
        if (notes := "\n".join(self._notes())) != self.notes.toPlainText():
            self.notes.setPlainText(notes)
        self.Warning.failed(shown=bool(experiment.errors))
        rare = [
            name
            for name, each in experiment.datasets.items()
            if each.loaded and experiment.plan.unstratified(each.loaded.data)
        ]
        self.Warning.unstratified(f"This is the case in {listing(rare)}.", shown=bool(rare))
        self.run_button.setText("Resume" if self.Warning.cancelled.is_shown() else "Cancel")
        self.run_button.setEnabled(self.task is not None or self.Warning.cancelled.is_shown())

    def _show_pictures(self, shown: Comparison) -> None:
        self.ranks.show_text("This needs two learners, and two data sets with no failed cell.")
        self.against.show_text("This needs the scores of two learners.")
        self._plots = {}
        if shown.scored.sum() > 1:
            learner = shown.learners.index(self.combos["plotted"].currentData())
            if shown.complete.sum() > 1:
                self._plots[self.ranks] = partial(draw_ranks, comparison=shown)
            if not np.isnan(shown.means[:, learner] + shown.means[:, shown.baseline]).all():
                self._plots[self.against] = partial(draw_against, comparison=shown, learner=learner)
        for view, draw in self._plots.items():
            view.show_plot(draw, font_size=10)

    def _notes(self) -> list[str]:
        """Say what failed, what the table means, and what else is known of each data set."""
        experiment, shown = self.experiment, self.shown
        if not shown.names or not shown.learners:
            return [HINT]
        meaning = [f"Mean ± standard deviation in {experiment.plan}.", *shown.notes(spread=True)]
        notes = [f"Failed: {text}" for text in experiment.errors] + [" ".join(meaning)]
        if shown.published.size:
            notes.append(
                "The paper's columns quote Figure 2 of Lee (2011). A file is matched to them by "
                "its name."
            )
        notes += [f"{name}: {text}" for name in shown.names for text in experiment.notes_of(name)]
        if any(" --" in text for text in notes):
            notes.append(ABOUT_OPTIONS)
        return notes

    def copy_csv(self) -> None:
        """Put the table's figures on the clipboard, with a number in each cell."""
        write_csv(text := StringIO(newline=None), {self.measure: self.shown}, spread=True)
        QApplication.clipboard().setText(text.getvalue())

    def copy_latex(self) -> None:
        """Put the table on the clipboard, as it is shown."""
        QApplication.clipboard().setText(self.shown.table(spread=True).latex())

    @property
    def picture(self) -> QGraphicsScene:
        """The picture on show, or else the mean ranks."""
        return (self.against if self.tabs.currentWidget() is self.against else self.ranks).picture

    def send_report(self) -> None:
        table = self.shown.table(spread=True)

        def unbroken(row: int, column: int) -> str:
            return "white-space:nowrap" if row >= 0 else "white-space:normal"

        if self.shown.names:
            html = table.html(style=unbroken, words=len(table.head))
            self.report_raw(html + as_html(self._notes()))
        for view in self._plots:
            self.report_plot(view.picture)


def table_of(frame: pd.DataFrame, name: str) -> Table | None:
    """Make the names of data sets and learners categories, so that Box Plot can group by them."""
    if frame.empty:
        return None
    names = {column: pd.CategoricalDtype(frame[column].unique()) for column in ("data", "learner")}
    table = table_from_frame(frame.astype(names))
    table.name = name
    return table
