"""The format in Orange's own File and Save Data widgets."""

import gzip
import tempfile
from pathlib import Path

from AnyQt.QtGui import QTextDocumentFragment
from Orange.data import Table
from Orange.widgets.data.owfile import OWFile
from Orange.widgets.data.owsave import OWSave
from Orange.widgets.tests.base import WidgetTest
from Orange.widgets.utils.filedialogs import RecentPath

from tests.arff.contents import cells, contents, saved
from tests.arff.forms import file


class TestWidgets(WidgetTest):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def opened(self, path):
        settings = {"recent_paths": [RecentPath(str(path), None, None)]}
        widget = self.create_widget(OWFile, stored_settings=settings)
        widget.load_data()
        return widget, self.get_output(widget.Outputs.data, widget)

    def test_file_shows_the_relation_and_the_comment_as_text(self):
        text = ("% <b>x</b> a&b\n" + file("numeric", "1,no,{2}")).encode()
        for name, content in (("t.arff", text), ("t.arff.gz", gzip.compress(text))):
            widget, data = self.opened(saved(self.folder, content, name))
            assert (data.name, cells(data, "a"), data.W.tolist()) == ("r", [1], [2])
            shown = QTextDocumentFragment.fromHtml(widget.infolabel.text()).toPlainText()
            assert shown.startswith("r\n<b>x</b> a&b\n")

    def test_file_offers_the_format(self):
        widget, _ = self.opened(saved(self.folder, file("numeric", "")))
        assert widget.reader_combo.findText("Weka ARFF (*.arff)") > 0

    def test_file_sends_sparse_data_sparse(self):
        _, data = self.opened(saved(self.folder, file("numeric", "{0 2}\n{1 yes}")))
        assert data.is_sparse() and cells(data, "b") == ["no", "yes"]

    def test_file_shows_an_error(self):
        widget, data = self.opened(saved(self.folder, file("numeric", "tall,no")))
        assert data is None
        assert "Line 5: the value 'tall' of attribute 'a'" in str(widget.Error.unknown)

    def test_file_shows_a_loss(self):
        widget, data = self.opened(saved(self.folder, file("numeric", "Infinity,no")))
        assert cells(data, "a") == [None]
        assert "Line 5" in str(widget.Warning.load_warning)

    def test_save_data(self):
        for data, name, kind in (
            (Table("zoo"), "t.arff", "Weka ARFF (*.arff)"),
            (Table("iris").to_sparse(), "t.arff.gz", "Compressed Weka ARFF (*.arff.gz)"),
        ):
            widget = self.create_widget(OWSave)
            self.send_signal(widget.Inputs.data, data, widget=widget)
            assert kind in widget.valid_filters()
            widget.get_save_filename = lambda n=name, k=kind: (str(self.folder / n), k)
            widget.save_file_as()
            assert not widget.Error.active
            assert contents(self.opened(self.folder / name)[1]) == contents(data)
