"""The Text Naive Bayes widget."""

from functools import partial
from typing import Any

from AnyQt.QtCore import QSignalBlocker, Qt
from AnyQt.QtWidgets import QListWidget, QListWidgetItem
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.utils.owlearnerwidget import OWBaseLearner
from Orange.widgets.widget import Output
from orangewidget.utils.signals import LazyValue

from ..learners import TextNaiveBayesLearner
from ..learners.schema import text_variables
from ..learners.sql import in_postgres
from ..learners.text import with_word_counts
from .learning.named_values import among
from .learning.shared_options import OptionsWidget
from .shared.options import Choice, OptionBox

WEIGHTINGS = {
    "auto": Choice("Automatic", "The weights that predict best on the training documents."),
    "kl": Choice("Kullback-Leibler", "The paper's weight of each word's presence."),
    "uniform": Choice("Equal weights (plain naive Bayes)", "Every word counts the same."),
}
TEXTS_HELP = "The columns whose words are counted. Any other can be made text under Column types."
NEEDS_ATTRIBUTES = (
    "Test and Score needs attributes. This widget's output Data has one for each word. "
    "To choose that output, double-click the link."
)
SHOWN_TEXTS = 5


class OWTextNaiveBayes(OptionsWidget):
    """Fits naive Bayes on texts, or on counts of their words."""

    name = "Text Naive Bayes"
    description = "Naive Bayes on the words that a document has, each with a weight."
    icon = "icons/TextNaiveBayes.svg"
    priority = 34
    keywords = "text naive bayes, multinomial, bag of words, messages, documents, spam, tf-idf"

    LEARNER = TextNaiveBayesLearner

    weighting = Setting("auto")

    class Outputs(OWBaseLearner.Outputs):
        # Explicit, or a link to Predictions would send the data in place of the model.
        data = Output("Data", Table, dynamic=False, explicit=True)

    def add_main_layout(self) -> None:
        """Add the options."""
        box = OptionBox(self, "Words")
        self.texts_view = QListWidget(selectionMode=QListWidget.NoSelection, toolTip=TEXTS_HELP)
        self.texts_view.setHorizontalScrollBarPolicy(Qt.ScrollBarAlwaysOff)
        self.texts_view.itemChanged.connect(self._texts_changed)
        self.texts_note = box.add_note()
        box.addRow(self.texts_view)
        box.add_choice("weighting", "Weights:", WEIGHTINGS, "How much each word counts.")
        self.data_note = box.add_note()
        super().add_main_layout()

    def show_names(self, *_: object) -> None:
        """Also list the columns of text, and check those that the learner will use."""
        super().show_names()
        view, (names, used) = self.texts_view, self._texts()
        with QSignalBlocker(view):
            if names != list(self._checks()):
                view.clear()
                view.addItems(names)
            for row, name in enumerate(names):
                view.item(row).setCheckState(Qt.Checked if name in used else Qt.Unchecked)
        rows = min(len(names), SHOWN_TEXTS)
        view.setFixedHeight(rows * max(view.sizeHintForRow(0), 0) + 2 * view.frameWidth() + 2)
        view.setVisible(bool(names))
        self.texts_note.say("Count the words of:" if names else "")
        is_bare = self.data is not None and not self.data.domain.attributes
        self.data_note.say(NEEDS_ATTRIBUTES if is_bare and used else "")

    def update_model(self) -> None:
        """Start a fit, and offer the data with its words, which are counted if a link asks."""
        super().update_model()
        data = self.data
        if data is not None and not in_postgres(data):
            data = LazyValue[Table](
                partial(with_word_counts, data, self.learner.types), length=len(data)
            )
        self.Outputs.data.send(data)

    def _texts(self) -> tuple[list[str], list[str]]:
        """Return the columns to offer, and those of them that are in use."""
        data, types = self.data, among(self.column_types, self.column_names()) or {}
        if data is None or in_postgres(data):
            return ([name for name in types if types[name] == "text"],) * 2
        used = [variable.name for variable in text_variables(data, types, finds_text=True)]
        offered = {*used, *(variable.name for variable in text_variables(data, None, True))}
        columns = data.domain.attributes + data.domain.metas
        return [v.name for v in columns if v.is_string or v.name in offered], used

    def _checks(self) -> dict[str, bool]:
        items: list[QListWidgetItem] = [*map(self.texts_view.item, range(self.texts_view.count()))]
        return {item.text(): item.checkState() == Qt.Checked for item in items}

    def _texts_changed(self) -> None:
        chosen = {name: "text" if checked else "ignore" for name, checked in self._checks().items()}
        self.column_types = among(self.column_types | chosen, self.column_names()) or {}
        super().show_names()  # the list stays as it is while the user clicks in it
        self.settings_changed()

    def get_learner_parameters(self) -> dict[str, Any]:
        """Return the options for the report."""
        texts = ", ".join(name for name, checked in self._checks().items() if checked) or None
        return {"Text": texts, **super().get_learner_parameters()}
