"""Takes the manual's screenshots from the running example workflows. Needs no display."""

import os
import tempfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from AnyQt.QtCore import QCoreApplication, QSize
from AnyQt.QtGui import QImage, QPainter
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QWidget
from Orange.data import Table
from orangecanvas.canvas.scene import CanvasScene
from orangecanvas.canvas.view import CanvasView
from PIL import Image

from orangecontrib.weightedbayes import RefinedNaiveBayesLearner, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.common.writing import replacing
from orangecontrib.weightedbayes.examples import MAIN_WORKFLOW
from orangecontrib.weightedbayes.widgets.charts.figure import FigureView
from orangecontrib.weightedbayes.widgets.owattributeeffects import OWAttributeEffects
from orangecontrib.weightedbayes.widgets.owcompactnaivebayes import OWCompactNaiveBayes
from orangecontrib.weightedbayes.widgets.owdatabasetable import OWDatabaseTable
from orangecontrib.weightedbayes.widgets.oweditbins import OWEditBins
from orangecontrib.weightedbayes.widgets.owexportmodel import OWExportModel
from orangecontrib.weightedbayes.widgets.owimportmodel import OWImportModel
from orangecontrib.weightedbayes.widgets.owpairwisenaivebayes import OWPairwiseNaiveBayes
from orangecontrib.weightedbayes.widgets.owtextnaivebayes import OWTextNaiveBayes
from orangecontrib.weightedbayes.widgets.owtreeaugmentednaivebayes import OWTreeAugmentedNaiveBayes
from tests.postgres import server

from .running import Workflow, load, registry
from .sketch import Sketch

IMAGES = Path(__file__).resolve().parents[1] / "doc" / "images"

#: The widgets to be shown from each workflow.
SUBJECTS = {
    MAIN_WORKFLOW.name: ["Weighted Naive Bayes", "Selective Naive Bayes"],
    "2-comparing-learners.ows": ["Refined Naive Bayes", "Attribute Weights"],
    "4-why-this-mistake.ows": ["Weight of Evidence"],
}


def _picture(window: QWidget, size: QSize, part: QWidget | None = None) -> QImage:
    window.show()
    window.resize(size)
    QTest.qWait(500)  # layouts and animations
    while any(view.is_drawing for view in window.findChildren(FigureView)):
        QTest.qWait(20)
    image = (part or window).grab().toImage()
    window.hide()
    return image


def _canvas(workflow: Workflow, width: int, height: int) -> QImage:
    scene = CanvasScene()
    scene.set_registry(registry())
    scene.set_scheme(workflow.scheme)
    scene.clearSelection()
    view = CanvasView(scene)
    view.setRenderHint(QPainter.Antialiasing)
    view.setSceneRect(0, 0, width - 15, height - 20)
    image = _picture(view, QSize(width, height))
    scene.clear_scene()
    return image


def _analyst(folder: Path) -> QImage:
    sketch, edits = Sketch("Analyst", ""), {"age": {"kind": "number", "cuts": (45.0, 60.0)}}
    file, split = (
        sketch.add_file(45, 190, "heart_disease.tab"),
        sketch.add("Data Sampler", 190, 190),
    )
    bins = sketch.add("Edit Bins", 390, 45, edits=edits)
    learner = sketch.add("Refined Naive Bayes", 540, 130)
    effects = sketch.add("Attribute Effects", 740, 240)
    export = sketch.add("Export Model", 740, 370, stored_name="model.html")
    sketch.link(file, "Data", split)
    sketch.link(bins, "Bins", learner)
    for node in bins, learner:
        sketch.link(split, "Data Sample", node, "Data")
    for node, rows in (effects, "Data"), (export, "Test Data"):
        sketch.link(learner, "Model", node)
        sketch.link(split, "Remaining Data", node, rows)
    sketch.save(folder / "analyst.ows")
    with load(folder / "analyst.ows") as workflow:
        return _canvas(workflow, 830, 460)


def _canvas_beside_weights(workflow: Workflow) -> QImage:
    weights = workflow["Attribute Weights"]
    left = _canvas(workflow, 640, 460)
    right = _picture(weights, QSize(760, 496), weights.mainArea)
    image = left.copy(0, 0, left.width() + right.width(), min(left.height(), right.height()))
    with QPainter(image) as painter:
        painter.drawImage(left.width(), 0, right)
    return image


def _effects() -> QImage:
    """Two models over each other, with other rows and a range selected."""
    rows, widget = Table("heart_disease"), OWAttributeEffects()
    data = rows[:200]
    for i, learner in enumerate([RefinedNaiveBayesLearner(), WeightedNaiveBayesLearner()]):
        widget.insert_model(i, learner(data))
    widget.set_data(rows[200:])
    widget.term_names = ["max HR"]
    widget.handleNewSignals()
    widget.view.picked.emit(widget.view.panels[0].cells((110, 130, 0, 0)), False)
    return _picture(widget, QSize(1020, 600))


def _calculation() -> QImage:
    with load(MAIN_WORKFLOW.with_name("0a-plain-naive-bayes.ows")) as workflow:
        widget = workflow["Calculation"]
        return _picture(widget, QSize(1240, 540), widget.mainArea).copy(4, 8, 700, 300)


def _steered() -> QImage:
    widget = OWPairwiseNaiveBayes()
    widget.class_weighting, widget.class_costs = "costs", {"1": 5.0}
    widget.directions = {"age": 1, "max HR": -1}
    widget.set_data(Table("heart_disease"))
    widget.handleNewSignals()
    widget.task.future.result()
    return _picture(widget, widget.sizeHint())


def _network() -> QImage:
    widget = OWTreeAugmentedNaiveBayes()
    widget.selected = "chest pain"
    widget.set_data(Table("heart_disease"))
    widget.handleNewSignals()
    widget.task.future.result()
    return _picture(widget, widget.sizeHint())


def _edit_bins() -> QImage:
    widget = OWEditBins()
    widget.set_data(Table("heart_disease"))
    widget.handleNewSignals()
    while widget.task:
        QTest.qWait(20)
    widget.choose("max HR")
    widget.panel.cuts_field.setText("120, 148, 170")
    widget.panel.cuts_field.editingFinished.emit()
    return _picture(widget, QSize(1040, 620))


def _compact() -> QImage:
    widget = OWCompactNaiveBayes()
    widget.set_data(Table("heart_disease"))
    widget.handleNewSignals()
    while widget.task:
        QTest.qWait(20)
    return _picture(widget, QSize(1120, 800))


def texts() -> OWTextNaiveBayes:
    """Return the widget with the spam filter's messages."""
    widget = OWTextNaiveBayes()
    widget.set_data(Table(str(MAIN_WORKFLOW.with_name("data") / "messages.tab")))
    widget.handleNewSignals()
    while widget.task:
        QTest.qWait(20)
    return widget


def database(login: dict[str, Any]) -> OWDatabaseTable:
    """Return the widget on a server, in which this makes the table that it shows."""
    import psycopg2

    with closing(psycopg2.connect(**login)) as connection, connection:
        connection.cursor().execute(
            "CREATE TABLE IF NOT EXISTS loans AS "
            "SELECT 500.0 * n AS amount, n % 5 = 0 AS late FROM generate_series(1, 1000) n"
        )
    settings = {key: str(login[key]) for key in ("host", "port", "database")} | {"table": "loans"}
    # The password of this throw-away server stays out of the system's keyring.
    stored = SimpleNamespace(username=login["user"], password=login["password"])
    with patch("Orange.widgets.utils.owbasesql.CredentialManager", return_value=stored):
        widget = OWDatabaseTable.__new__(OWDatabaseTable, stored_settings=settings)
        widget.__init__()  # type: ignore[misc]
    return widget


def _export() -> QImage:
    widget = OWExportModel()
    widget.table, widget.cutoff_percent = "loans.applications", 20.0
    widget.controls.has_cutoff.setChecked(True)
    heart = Table("heart_disease")
    widget.set_model(WeightedNaiveBayesLearner()(heart[::2]))
    widget.set_test_data(heart[1::2])
    while widget.task is not None:
        QCoreApplication.processEvents()
    return _picture(widget, widget.sizeHint())


def _import(folder: Path) -> QImage:
    (folder / "models").mkdir(exist_ok=True)
    path, widget = folder / "models" / "heart.json", OWImportModel()
    WeightedNaiveBayesLearner()(Table("heart_disease")).scorecard.save(path)
    widget.add_path(str(path))
    widget.load()
    return _picture(widget, widget.sizeHint())


def _experimenter() -> dict[str, QImage]:
    """The table and the mean ranks, by log loss."""
    with load(MAIN_WORKFLOW.with_name("7-an-experiment.ows")) as workflow:
        widget, size = workflow["Experimenter"], QSize(1040, 520)
        widget.combos["measure"].activated.emit(1)
        table = _picture(widget, size)
        widget.tabs.setCurrentWidget(widget.ranks)
        return {"Experimenter": table, "mean ranks": _picture(widget, size, widget.ranks)}


def _save(image: QImage, name: str) -> None:
    path = IMAGES / f"{name.lower().replace(' ', '-')}.png"
    with replacing(path) as temporary:
        image.save(str(temporary))
        with Image.open(temporary) as full:
            small = full.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2)
        small.save(temporary, optimize=True)


def main() -> None:
    """Write doc/images, with Orange's default settings and not the user's own."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(QT_QPA_PLATFORM="offscreen", XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
        for name, titles in SUBJECTS.items():
            with load(MAIN_WORKFLOW.with_name(name)) as workflow:
                for title in titles:
                    _save(_picture(workflow[title], workflow[title].sizeHint()), title)
                if name == MAIN_WORKFLOW.name:
                    _save(_canvas_beside_weights(workflow), "canvas")
        _save(_calculation(), "textbook sum")
        _save(_effects(), "Attribute Effects")
        _save(_edit_bins(), "Edit Bins")
        _save(_compact(), "Compact Naive Bayes")
        _save(_steered(), "Pairwise Naive Bayes")
        _save(_network(), "Tree-Augmented Naive Bayes")
        _save(_analyst(Path(home)), "analyst")
        for name, image in _experimenter().items():
            _save(image, name)
        _save(_export(), "Export Model")
        _save(_import(Path(home)), "Import Model")
        with server() as login:
            for widget in texts(), database(login):
                _save(_picture(widget, widget.sizeHint()), widget.name)


if __name__ == "__main__":
    main()
