"""The format in Orange's own File and Save Data widgets."""

import gzip
import subprocess
import sys

import numpy as np
import pytest
from AnyQt.QtGui import QTextDocumentFragment
from Orange.data import Domain, Table, TimeVariable
from Orange.widgets.data.owfile import OWFile
from Orange.widgets.data.owsave import OWSave
from Orange.widgets.tests import base
from Orange.widgets.utils.filedialogs import RecentPath

from tests.arff.contents import cells, contents, saved
from tests.arff.forms import file


@pytest.fixture(scope="module")
def orange():
    class Harness(base.WidgetTest):
        def open(self, path):
            widget = self.create_widget(OWFile, {"recent_paths": [RecentPath(path, None, None)]})
            widget.load_data()
            return widget, self.get_output(widget.Outputs.data, widget)

        def save(self, data, path, kind):
            widget = self.create_widget(OWSave)
            self.send_signal(widget.Inputs.data, data, widget=widget)
            assert kind in widget.valid_filters()
            widget.get_save_filename = lambda: (path, kind)
            widget.save_file_as()
            return widget

    Harness.setUpClass()
    yield Harness()
    Harness.tearDownClass()


@pytest.mark.parametrize("name, pack", [("t.arff", bytes), ("t.arff.gz", gzip.compress)])
def test_file_shows_the_relation_and_the_comment_as_text(orange, tmp_path, name, pack):
    text = "% <b>x</b> a&b\n" + file("numeric", "1,no,{2}")
    widget, data = orange.open(str(saved(tmp_path, pack(text.encode()), name)))
    assert (data.name, cells(data, "a"), data.W.tolist()) == ("r", [1], [2])
    shown = QTextDocumentFragment.fromHtml(widget.infolabel.text()).toPlainText()
    assert shown.startswith("r\n<b>x</b> a&b\n")
    offered = map(widget.reader_combo.itemText, range(widget.reader_combo.count()))
    assert any(text.startswith("Weka ARFF (*.arff *.arff.gz") for text in offered)


def test_file_sends_sparse_data_sparse(orange, tmp_path):
    _, data = orange.open(str(saved(tmp_path, file("numeric", "{0 2}\n{1 yes}"))))
    assert data.is_sparse() and cells(data, "b") == ["no", "yes"]


def test_file_shows_an_error(orange, tmp_path):
    widget, data = orange.open(str(saved(tmp_path, file("numeric", "tall,no"))))
    assert data is None
    assert "Line 5: the value 'tall' of attribute 'a'" in str(widget.Error.unknown)


LOAD_TWICE = """
import sys
from AnyQt.QtWidgets import QApplication
from Orange.widgets.data.owfile import OWFile
import orangecontrib.weightedbayes
application, widget = QApplication([]), OWFile()
widget.add_path(sys.argv[1])
for _ in range(2):
    widget.load_data()
    print(widget.Warning.load_warning)
"""


def test_file_shows_a_loss_at_every_load(tmp_path):
    # In a process of its own, since pytest takes warnings before the widget sees them.
    command = [sys.executable, "-c", LOAD_TWICE, saved(tmp_path, file("numeric", "Infinity,no"))]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout.count("Line 5: the value 'Infinity'") == 2, done.stderr


@pytest.mark.parametrize(
    "data, name, kind",
    [
        (Table("zoo"), "t.arff", "Weka ARFF (*.arff)"),
        (Table("iris").to_sparse(), "t.arff.gz", "Compressed Weka ARFF (*.arff.gz)"),
    ],
    ids=["dense", "sparse and compressed"],
)
def test_save_data(orange, tmp_path, data, name, kind):
    assert not orange.save(data, str(tmp_path / name), kind).Error.active
    assert contents(orange.open(str(tmp_path / name))[1]) == contents(data)


def test_save_data_shows_a_refusal(orange, tmp_path):
    data = Table.from_numpy(Domain([TimeVariable("t")]), np.array([[1e15]]))
    widget = orange.save(data, str(tmp_path / "t.arff"), "Weka ARFF (*.arff)")
    assert "outside the years" in str(widget.Error.general_error)
