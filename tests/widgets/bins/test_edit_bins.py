"""Edit Bins under a user's hand, and the learner widgets that take its output."""

import numpy as np
import pytest
from AnyQt.QtCore import QEvent, QPoint, QPointF, Qt
from AnyQt.QtGui import QMouseEvent
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.classification import MajorityLearner
from Orange.data import DiscreteVariable, Domain, Table
from Orange.evaluation import CrossValidation
from Orange.preprocess import Normalize

from orangecontrib.weightedbayes import CompactNaiveBayesLearner, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.widgets.owcompactnaivebayes import OWCompactNaiveBayes
from orangecontrib.weightedbayes.widgets.oweditbins import OWEditBins
from orangecontrib.weightedbayes.widgets.owpairwisenaivebayes import OWPairwiseNaiveBayes
from orangecontrib.weightedbayes.widgets.owrefinednaivebayes import OWRefinedNaiveBayes
from orangecontrib.weightedbayes.widgets.owselectivenaivebayes import OWSelectiveNaiveBayes
from orangecontrib.weightedbayes.widgets.owweightednaivebayes import OWWeightedNaiveBayes
from tests.widgets.bins.applicants import DAY, JOBS, applicants

pytestmark = pytest.mark.filterwarnings("ignore", "error::RuntimeWarning:orangecontrib")

DATA = applicants()
NOTHING = {"bins": None, "special": None}


class Editor:
    def __init__(self, orange, data=DATA, settings=None):
        self.orange = orange
        self.widget = orange.create_widget(OWEditBins, stored_settings=settings)
        self.panel = self.widget.panel
        self.widget.show()
        self.send("data", data)

    def send(self, name, value):
        self.orange.send_signal(getattr(self.widget.Inputs, name), value)
        self.orange.finish_task(self.widget)

    @property
    def bins(self):
        return self.orange.output(self.widget.Outputs.bins)

    @property
    def sent(self):
        return self.bins.arguments if self.bins else NOTHING

    def type(self, field, text):
        field.setText(text)
        QTest.keyClick(field, Qt.Key_Return)

    def at(self, value):
        return QPoint(round(self.panel.view.drawing.x_of(np.array([value]))[0]), 100)

    def move(self, value):
        buttons, place = (Qt.NoButton, Qt.LeftButton, Qt.NoModifier), QPointF(self.at(value))
        QApplication.sendEvent(
            self.panel.view, QMouseEvent(QEvent.MouseMove, place, place, *buttons)
        )

    def select(self, *entries):
        for i, entry in enumerate(entries):
            drawing = self.panel.view.drawing
            place = QPoint(int(drawing.starts[entry] + drawing.ends[entry]) // 2, 100)
            keys = Qt.ControlModifier if i else Qt.NoModifier
            QTest.mouseClick(self.panel.view, Qt.LeftButton, keys, place)

    def edit_three(self):
        self.type(self.panel.special_field, "-9")
        self.type(self.panel.cuts_field, "60, 30")
        self.widget.choose("opened")
        self.type(self.panel.cuts_field, "2022-11-04")
        self.widget.choose("job")
        self.select(1, 2)
        self.panel.merge_button.click()
        return self


THREE = {
    "bins": {"overdue": [30, 60], "opened": [19_300 * DAY], "job": [list(JOBS[1:3])]},
    "special": {"overdue": [-9]},
}


@pytest.fixture
def editor(orange):
    return Editor(orange)


def test_looking_fixes_nothing(editor):
    for name in "income", "job", "opened", "overdue":
        editor.widget.choose(name)
        editor.select(0)
    QTest.mouseClick(
        editor.panel.view, Qt.LeftButton, pos=editor.at(editor.panel.binned.feature.cuts[0])
    )
    QTest.keyClick(editor.panel.cuts_field, Qt.Key_Return)
    assert editor.bins is None and not editor.widget.undo_button.isEnabled()
    editor.panel.fix_button.click()
    cuts = WeightedNaiveBayesLearner()(DATA).scorecard.feature("overdue").cuts
    assert editor.sent == {"bins": {"overdue": list(cuts)}, "special": None}


def test_a_drag_moves_the_figures_at_once_and_is_one_step(editor):
    editor.type(editor.panel.cuts_field, "30, 60")
    before, view = editor.panel.headline.text(), editor.panel.view
    QTest.mousePress(view, Qt.LeftButton, pos=editor.at(30))
    for value in 35, 45, 80:  # the last lies past the next cut
        editor.move(value)
    assert editor.panel.headline.text() != before and editor.sent["bins"] == {"overdue": [30, 60]}
    QTest.mouseRelease(view, Qt.LeftButton, pos=editor.at(80))
    assert editor.sent["bins"] == {"overdue": [45, 60]}
    weight = WeightedNaiveBayesLearner(scaling="none", **editor.sent)(DATA).attribute_weights
    assert f"KL weight {weight['overdue']:.4f}" in editor.panel.headline.text()
    assert editor.widget.lines.lines[0][1] == pytest.approx(weight["overdue"])
    editor.widget.undo_button.click()
    assert editor.sent["bins"] == {"overdue": [30, 60]} and editor.panel.headline.text() == before
    editor.widget.redo_button.click()
    assert editor.sent["bins"] == {"overdue": [45, 60]}


def test_splitting_merging_and_double_clicks(editor):
    panel = editor.panel
    editor.type(panel.cuts_field, "30, 60")
    QTest.mouseDClick(panel.view, Qt.LeftButton, pos=editor.at(80))
    QTest.mouseDClick(panel.view, Qt.LeftButton, pos=editor.at(30))
    assert editor.sent["bins"] == {"overdue": [60, 80]}
    editor.select(0, 2)
    assert not panel.merge_button.isEnabled()
    editor.select(1, 2)
    panel.merge_button.click()
    editor.select(1)
    panel.split_button.click()
    first, second = editor.sent["bins"]["overdue"]
    assert first == 60 < second < 99


def test_a_marked_code_leaves_the_cuts_to_the_learner(editor):
    menu = editor.panel.mark_button.menu()
    for sent in {"overdue": [-9]}, None:
        menu.aboutToShow.emit()
        menu.actions()[0].trigger()
        assert editor.sent == {"bins": None, "special": sent}


def test_bad_text_loses_nothing(editor):
    editor.type(editor.panel.cuts_field, "30")
    editor.type(editor.panel.cuts_field, "30, sixty")
    assert "'sixty' is not a number" in editor.orange.messages(editor.widget)[0]
    assert editor.sent["bins"] == {"overdue": [30]} and "sixty" in editor.panel.cuts_field.text()
    editor.type(editor.panel.cuts_field, "")
    assert editor.sent["bins"] == {"overdue": []} and not editor.orange.messages(editor.widget)


def test_reset_and_undo_reach_other_attributes(editor):
    unedited = list(editor.widget.lines.lines)
    assert editor.edit_three().sent == THREE
    editor.panel.reset_button.click()
    assert list(editor.sent["bins"]) == ["overdue", "opened"]
    editor.widget.reset_all_button.click()
    assert editor.bins is None and editor.widget.lines.lines == unedited
    for _ in range(4):
        editor.widget.undo_button.click()
    assert editor.panel.binned.feature.name == "opened" and list(editor.sent["bins"]) == ["overdue"]


def test_edits_are_saved_by_name_and_outlast_other_data(orange, editor):
    editor = Editor(orange, Table("iris"), orange.saved_settings(editor.edit_three().widget))
    assert editor.bins is None and "do not apply" in orange.messages(editor.widget)[0]
    editor.send("data", None)
    assert editor.sent == THREE
    job = DiscreteVariable("job", ["owner", "driver", "pilot"])
    domain = Domain([job, DATA.domain["overdue"]], DATA.domain.class_var)
    editor.send("data", Table.from_numpy(domain, np.c_[DATA.X[:, 2] % 3, DATA.X[:, 0]], DATA.Y))
    assert editor.sent["bins"] == {"job": [], "overdue": [30, 60]}
    editor.select(0, 1)
    editor.panel.merge_button.click()
    editor.send("data", applicants(seed=1))
    assert editor.sent["bins"]["job"] == [list(JOBS[1:])] and not orange.messages(editor.widget)
    editor.select(1)
    editor.panel.split_button.click()
    assert "job" not in editor.sent["bins"]


def test_a_model_gives_the_bins_to_start_from(editor):
    editor.send("model", WeightedNaiveBayesLearner(**THREE)(DATA))
    assert editor.panel.cuts_field.text() == "30, 60" and editor.bins is None
    editor.select(0, 1)
    editor.panel.merge_button.click()
    assert editor.sent == {"bins": {"overdue": [60]}, "special": {"overdue": [-9]}}
    editor.widget.choose("job")
    assert editor.panel.binned.feature.size == 3
    for learner in MajorityLearner(), WeightedNaiveBayesLearner(preprocessors=[Normalize()]):
        editor.send("model", learner(DATA))
        assert "ignored" in editor.orange.messages(editor.widget)[0]


def test_the_report_keeps_names_as_text(orange, editor):
    report = orange.report(editor.edit_three().widget)
    assert "<b>nurse" not in report and "driver + &lt;b&gt;nurse" in report
    assert "cut points at 30, 60; special codes -9" in report and "Weight of evidence" in report


def test_hard_tables_are_drawn_or_refused(orange, editor):
    blank, huge = DATA.copy(), DATA.copy()
    with blank.unlocked(), huge.unlocked():
        blank.X[:], huge.X[:3, 0], huge.X[:, 3] = np.nan, (np.inf, -np.inf, 1e308), 7
    bare = DATA.transform(Domain([], DATA.domain.class_var))
    editor.edit_three()
    for data in blank, huge, DATA[:1], DATA[DATA.Y == 0], applicants(99, 3), bare, Table("zoo"):
        editor.send("data", data)
        for name in list(editor.widget.attributes.features)[:4]:
            editor.widget.choose(name)
            editor.select(0)
            editor.panel.split_button.click()
            editor.panel.view.grab()
        assert not editor.widget.Error.active
    for data in DATA[:0], Table("housing"):
        editor.send("data", data)
        assert editor.widget.Error.unfit_data.is_shown() and editor.panel.binned is None


@pytest.mark.parametrize(
    "kind",
    [
        OWWeightedNaiveBayes,
        OWSelectiveNaiveBayes,
        OWRefinedNaiveBayes,
        OWPairwiseNaiveBayes,
        OWCompactNaiveBayes,
    ],
)
def test_a_learner_widget_takes_the_bins_and_reports_them(orange, editor, kind):
    bins, widget = editor.edit_three().bins, orange.create_widget(kind)
    orange.send_signal(widget.Inputs.bins, bins)
    learner = orange.output(widget.Outputs.learner)
    assert {name: learner.params[name] for name in THREE} == THREE
    card = orange.fit(widget, DATA).scorecard
    assert card.feature("overdue").labels == ("< 30", "30 - 60", "≥ 60", "= -9")
    assert card.feature("job").size == 3 and "special codes -9" in orange.report(widget)
    assert orange.fit(widget, Table("iris")[::5]) and "do not apply" in str(orange.messages(widget))
    orange.send_signal(widget.Inputs.bins, None)
    assert not orange.fit(widget, DATA[:100]).scorecard.feature("overdue").special


def test_cross_validation_finds_the_unedited_cuts_in_each_fold(editor):
    editor.widget.choose("opened")
    editor.type(editor.panel.cuts_field, "2022-11-04")
    results = CrossValidation(k=3, store_models=True)(
        DATA, [WeightedNaiveBayesLearner(**editor.sent)]
    )
    cards = [model.scorecard for model in results.models[:, 0]]
    assert {card.feature("opened").cuts for card in cards} == {(19_300 * DAY,)}
    assert len({card.feature("overdue").cuts for card in cards}) > 1


def test_a_compact_card_gives_the_cuts_of_all_its_lines(editor):
    both = DATA.copy()
    with both.unlocked():
        both.Y[:] = (DATA.X[:, 0] >= 50) ^ (DATA.X[:, 3] >= 3000)
    model = CompactNaiveBayesLearner()(both)
    editor.send("model", model)
    assert model.scorecard.pairs
    for feature in model.scorecard.features:
        editor.widget.choose(feature.name)
        assert editor.panel.binned.feature.cuts == feature.cuts


def test_missing_values_join_a_bin_or_a_group_and_leave_it_again(orange):
    editor = Editor(orange, Table("heart_disease"))
    widget, panel = editor.widget, editor.panel
    widget.choose("thal")
    editor.select(1, 3)
    panel.merge_button.click()
    widget.choose("major vessels colored")
    editor.type(panel.cuts_field, "1, 3")
    editor.select(1, 3)
    panel.merge_button.click()
    editor.type(panel.cuts_field, "0.5, 1, 3")
    bins = {"thal": [["reversable defect", None]], "major vessels colored": [0.5, 1, None, 3]}
    assert editor.sent["bins"] == bins
    assert panel.lines.lines[2][:2] == ("1 - 3 or missing", 65 + 38 + 4)
    stored = widget.settingsHandler.pack_data(widget)
    assert Editor(orange, Table("heart_disease"), stored).sent["bins"] == bins
    editor.select(2)
    panel.split_button.click()
    assert panel.lines.lines[-1][1] == 4 and len(panel.lines.lines) == 5


def test_a_code_is_marked_in_all_numbers_in_one_step(orange):
    editor = Editor(orange, heart := Table("heart_disease"))
    editor.type(editor.panel.special_field, "-9")
    menu = editor.panel.mark_button.menu()
    menu.aboutToShow.emit()
    menu.actions()[-1].trigger()
    numbers = [variable.name for variable in heart.domain.attributes if variable.is_continuous]
    assert editor.sent == {"bins": None, "special": dict.fromkeys(numbers, [-9])}
    editor.widget.undo()
    assert editor.sent["special"] == {"age": [-9]}


def test_it_says_that_the_model_pools_the_rare_categories_that_it_lists(orange):
    towns = np.r_[np.arange(300) % 2, 2:42]
    names = DiscreteVariable("town", [f"town {i}" for i in range(42)])
    domain = Domain([names], DiscreteVariable("late", ["no", "yes"]))
    data = Table.from_numpy(domain, towns[:, None], towns % 2)
    editor = Editor(orange, data)
    editor.send("model", WeightedNaiveBayesLearner()(data))
    assert "pools the rare categories" in editor.panel.state.text()
