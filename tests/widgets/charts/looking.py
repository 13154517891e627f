"""What a user would see and do: the texts that are drawn, tooltips, clicks."""

import tempfile
from pathlib import Path
from xml.etree import ElementTree

from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QTextEdit

from orangecontrib.weightedbayes.widgets.shared.widget import Utf8SvgFormat


def drawn_texts(widget):
    """Every text in the widget's saved image, in the order of drawing, but the legend's squares."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chart.svg")
        Utf8SvgFormat.write(str(path), widget.picture)
        texts = ElementTree.parse(path).iterfind(".//{*}text")
        found = [text.text.strip() for text in texts if text.text and "■" not in text.text]
        return [text.replace("\N{NO-BREAK SPACE}", " ") for text in found]


def shown(text):
    """What Qt makes of a text whose format it has to guess."""
    view = QTextEdit()
    view.setText(text)
    return view.toPlainText()


def tooltip_of(view, row):
    return shown(view.model().index(row, 0).data(Qt.ToolTipRole))


def centre(view, row):
    return view.rows.visualRect(view.rows.model().index(row, 0)).center()


def click(view, row, keys=Qt.NoModifier):
    QTest.mouseClick(view.rows.viewport(), Qt.LeftButton, keys, centre(view, row))


def choose(combo, text):
    combo.setCurrentText(text)
    assert combo.currentText() == text
    combo.activated.emit(combo.currentIndex())


def names(variables):
    return [variable.name for variable in variables]
