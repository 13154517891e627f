"""Export Model saves what a script would, and Import Model brings a JSON model back."""

import inspect
import runpy
import sys
from threading import Event, current_thread, main_thread
from unittest.mock import patch

import numpy as np
import openpyxl
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QFileDialog, QMessageBox, QRadioButton
from matplotlib.backend_bases import MouseEvent
from Orange import evaluation
from Orange.classification import (
    CalibratedLearner,
    MajorityLearner,
    NaiveBayesLearner,
    ThresholdLearner,
)
from Orange.data import Table
from Orange.preprocess import Normalize
from Orange.widgets.evaluate.owpredictions import OWPredictions
from Orange.widgets.evaluate.owtestandscore import OWTestAndScore
from Orange.widgets.tests.utils import simulate
from Orange.widgets.utils.save.owsavebase import OWSaveBase
from sklearn.metrics import roc_auc_score

from orangecontrib.weightedbayes import Scorecard, ScorecardModel, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.export.saving import contents
from orangecontrib.weightedbayes.features import Word
from orangecontrib.weightedbayes.widgets.exporting import orders
from orangecontrib.weightedbayes.widgets.owexportmodel import OWExportModel
from orangecontrib.weightedbayes.widgets.owimportmodel import OWImportModel
from orangecontrib.weightedbayes.widgets.shared.widget import IN_PLACE_OF_ORANGES
from tests.scorecard.cards import card_of

HEART, LEARNER = Table("heart_disease"), WeightedNaiveBayesLearner()
MODEL = LEARNER(HEART)
JSON, SQL, *_ = OWExportModel.filters


def exporter(orange, model=MODEL, **settings):
    widget = orange.create_widget(OWExportModel, stored_settings=settings)
    orange.send_signal(widget.Inputs.model, model)
    return widget


def finish(widget):
    while widget.task is not None:
        QTest.qWait(5)


def save_as(widget, path, chosen=JSON):
    start_saving(widget, path, chosen)
    finish(widget)


def start_saving(widget, path, chosen=JSON):
    with patch.object(OWSaveBase, "get_save_filename", return_value=(str(path), chosen)):
        widget.save_file_as()


def importer(orange, path):
    widget = orange.create_widget(OWImportModel)
    with patch.object(QFileDialog, "getOpenFileName", return_value=(str(path), "")):
        widget.browse()
    return widget


def test_the_extension_picks_the_format(orange, tmp_path):
    widget, card = exporter(orange), MODEL.scorecard
    for name in "a.JSON", "a.sql", "a.Xlsx", "a.html":
        save_as(widget, tmp_path / name)
    assert Scorecard.load(tmp_path / "a.JSON") == card
    assert (tmp_path / "a.sql").read_text("utf-8") == card.to_sql("data") + ";\n"
    assert "major vessels colored" in (tmp_path / "a.html").read_text("utf-8")
    assert openpyxl.load_workbook(tmp_path / "a.Xlsx").sheetnames[0] == "Calculator"
    assert not orange.messages(widget)


def test_the_database_and_table_are_used_kept_and_reported(orange, tmp_path):
    widget = exporter(orange)
    simulate.combobox_activate_item(widget.dialect_combo, "SQL Server")
    widget.controls.table.setText("dbo.<new>")
    again = exporter(orange, **orange.saved_settings(widget))
    save_as(again, tmp_path / "query", SQL)
    assert "FROM [dbo].[<new>]" in (tmp_path / "query.sql").read_text("utf-8")
    assert again.dialect_combo.currentText() == "SQL Server"
    assert "dbo.&lt;new&gt;" in orange.report(again)


def test_an_added_extension_overwrites_nothing_unasked(orange, tmp_path):
    (old := tmp_path / "model.json").write_text("old", "utf-8")
    with patch.object(QMessageBox, "question", return_value=QMessageBox.No):
        save_as(exporter(orange), tmp_path / "model")
    assert old.read_text("utf-8") == "old"


@pytest.mark.parametrize("confirmed, written", [("report.html", 1), ("report", 0)])
def test_on_macos_consent_for_one_name_replaces_no_other(orange, tmp_path, confirmed, written):
    (other := tmp_path / "report.json").write_text("old", "utf-8")
    widget, name = exporter(orange), str(tmp_path / confirmed)
    with patch.object(sys, "platform", "darwin"):
        on_macos = runpy.run_path(inspect.getfile(OWSaveBase))["OWSaveBase"]
        with (
            patch.object(OWSaveBase, "get_save_filename", on_macos.get_save_filename),
            patch.object(QFileDialog, "exec", return_value=QFileDialog.Accepted),
            patch.object(QFileDialog, "selectedFiles", return_value=[name]),
            patch.object(QMessageBox, "question", return_value=QMessageBox.No),
        ):
            widget.save_file_as()
    finish(widget)
    assert other.read_text("utf-8") == "old" and len(list(tmp_path.glob("*.html"))) == written


def test_the_good_class_is_shown_or_asked_for(orange, tmp_path):
    widget = exporter(orange, query_points=True)
    save_as(widget, tmp_path / "a.sql", SQL)
    assert widget.good_combo.currentText() == "(Choose)" and not list(tmp_path.iterdir())
    assert "under Good class" in str(widget.Error.not_saved)
    orange.send_signal(widget.Inputs.model, LEARNER(Table("titanic")))
    assert widget.good_combo.currentText() == "no (automatic)"


def test_autosave_follows_the_model(orange, tmp_path):
    widget, other = exporter(orange), LEARNER(Table("iris"))
    save_as(widget, tmp_path / "model.json")
    widget.controls.auto_save.click()
    orange.send_signal(widget.Inputs.model, other)
    finish(widget)
    assert Scorecard.load(tmp_path / "model.json") == other.scorecard


def test_every_format_is_on_show_and_the_dialog_opens_on_the_chosen_one(orange, tmp_path):
    widget = exporter(orange)
    buttons = widget.findChildren(QRadioButton)
    assert [button.text().split()[0] for button in buttons] == ["JSON", "SQL", "Excel", "HTML"]
    save_as(widget, tmp_path / "a.sql", JSON)
    assert buttons[1].isChecked()
    buttons[2].click()
    again = exporter(orange, **orange.saved_settings(widget))
    assert again.findChildren(QRadioButton)[2].isChecked() and not again.filename
    assert again.default_valid_filter() == "Excel workbook (*.xlsx)"


def test_a_workflow_of_an_earlier_release_shows_its_files_format(orange, tmp_path):
    widget = exporter(orange, filter=JSON, stored_name="a.html", stored_path=str(tmp_path))
    assert widget.findChildren(QRadioButton)[3].isChecked()
    assert widget.filename == str(tmp_path / "a.html")


def test_only_the_dialog_lets_another_file_be_replaced(orange, tmp_path):
    (path := tmp_path / "customers.json").write_text("[]", "utf-8")
    widget = exporter(orange, stored_name=path.name, stored_path=str(tmp_path))
    widget.bt_save.click()
    finish(widget)
    assert path.read_text("utf-8") == "[]" and "not an earlier result" in orange.messages(widget)[0]
    save_as(widget, path)
    assert Scorecard.load(path) == MODEL.scorecard and not orange.messages(widget)
    path.write_text("[]", "utf-8")
    widget.controls.auto_save.click()
    orange.send_signal(widget.Inputs.model, MODEL)
    finish(widget)
    assert path.read_text("utf-8") == "[]"


@pytest.fixture
def go_on(monkeypatch):
    """Holds exports up until it is set."""

    def held_up(*arguments):
        assert current_thread() is not main_thread() and event.wait(60)
        return contents(*arguments)

    event = Event()
    monkeypatch.setattr(orders, "contents", held_up)
    yield event
    event.set()


def test_the_canvas_goes_on_and_each_file_gets_its_last_model(orange, tmp_path, go_on):
    widget, other = exporter(orange), LEARNER(Table("iris"))
    start_saving(widget, tmp_path / "first.json")
    start_saving(widget, tmp_path / "second.json")
    widget.set_model(other)
    widget.bt_save.click()
    assert widget.processingState and not list(tmp_path.iterdir())
    go_on.set()
    finish(widget)
    assert Scorecard.load(tmp_path / "first.json") == MODEL.scorecard
    assert Scorecard.load(tmp_path / "second.json") == other.scorecard


def test_closing_the_workflow_finishes_the_file(orange, tmp_path, go_on):
    start_saving(widget := exporter(orange), tmp_path / "model.json")
    go_on.set()
    widget.onDeleteWidget()
    assert Scorecard.load(tmp_path / "model.json") == MODEL.scorecard


def test_import_says_that_class_weights_shift_the_probabilities(orange, tmp_path):
    path = tmp_path / "heart.json"
    WeightedNaiveBayesLearner(class_weight={"1": 5})(HEART).scorecard.save(path)
    widget = importer(orange, path)
    assert "Class weights shift" in orange.messages(widget)[0]
    assert "multiply the odds: 1 × 5, 0 × 1." in widget.summary.text()
    assert "class weights" in orange.report(widget)
    WeightedNaiveBayesLearner(class_weight={"0": 2, "1": 2})(HEART).scorecard.save(path)
    widget.load()
    assert not orange.messages(widget) and "weights" not in widget.summary.text()


@pytest.mark.parametrize(
    "learner, message",
    [
        (NaiveBayesLearner(), IN_PLACE_OF_ORANGES),
        (CalibratedLearner(LEARNER), "A calibrated model cannot be exported"),
        (ThresholdLearner(CalibratedLearner(LEARNER)), "A calibrated model cannot be exported"),
    ],
)
def test_a_model_that_no_file_would_equal_is_refused(orange, tmp_path, learner, message):
    widget = exporter(orange)
    orange.send_signal(widget.Inputs.model, learner(HEART))
    save_as(widget, tmp_path / "model.json")
    assert orange.messages(widget)[0].startswith(message) and not list(tmp_path.iterdir())
    orange.send_signal(widget.Inputs.model, MODEL)
    assert not orange.messages(widget)


def test_failures_are_shown_until_a_save_works(orange, tmp_path):
    card = card_of([Word(f"w{i}", cuts=(0.5,)) for i in range(1601)])
    widget = exporter(orange, ScorecardModel.from_scorecard(card))
    for name, cause in ("a.sql", "too large for SQL"), ("absent/a.json", "No such file"):
        save_as(widget, tmp_path / name)
        assert cause in orange.messages(widget)[0]
    save_as(widget, tmp_path / "a.json")
    assert not orange.messages(widget)


def test_both_widgets_name_the_columns_that_preprocessors_made(orange, tmp_path):
    widget = exporter(orange, WeightedNaiveBayesLearner(preprocessors=[Normalize()])(HEART))
    save_as(widget, tmp_path / "model.json")
    for shown in widget, importer(orange, tmp_path / "model.json"):
        (message,) = orange.messages(shown)
        assert "expects preprocessed columns" in message and "'max HR'" in message


def test_an_imported_model_predicts_in_oranges_widget_as_the_first_did(orange, tmp_path):
    MODEL.scorecard.save(tmp_path / "heart.json")
    widget, predictions = (
        importer(orange, tmp_path / "heart.json"),
        orange.create_widget(OWPredictions),
    )
    orange.send_signal(predictions.Inputs.data, HEART)
    orange.send_signal(predictions.Inputs.predictors, orange.output(widget.Outputs.model), 1)
    scored = orange.output(predictions.Outputs.annotated)
    np.testing.assert_equal(scored.get_column("heart (1)"), MODEL(HEART, MODEL.Probs)[:, 1])
    np.testing.assert_equal(scored.get_column("heart"), MODEL(HEART))
    assert not orange.messages(predictions)
    assert "13 attributes, fitted on 303 rows" in orange.report(widget)


def test_a_workflow_loads_its_file_again(orange, tmp_path):
    MODEL.scorecard.save(tmp_path / "heart.json")
    widget = importer(orange, tmp_path / "heart.json")
    assert widget.file_combo.currentText().endswith("heart.json")
    widget.workflowEnv = lambda: {"basedir": str(tmp_path)}
    widget.workflowEnvChanged("basedir", str(tmp_path), None)
    settings = widget.settingsHandler.pack_data(widget)
    assert settings["recent_paths"][0].relpath == "heart.json"
    again = orange.create_widget(OWImportModel, stored_settings=settings)
    orange.process_events()
    assert orange.output(again.Outputs.model).scorecard == MODEL.scorecard


@pytest.mark.parametrize(
    "text, cause", [("{", "damaged"), ("[]", "not a saved"), (None, "No such")]
)
def test_a_bad_file_withdraws_the_model(orange, tmp_path, text, cause):
    MODEL.scorecard.save(path := tmp_path / "heart.json")
    widget = importer(orange, path)
    path.unlink() if text is None else path.write_text(text, "utf-8")
    widget.load()
    assert orange.output(widget.Outputs.model) is None and cause in orange.messages(widget)[0]


def test_a_threshold_is_exported_and_a_cutoff_takes_its_place(orange, tmp_path):
    tuned, path = ThresholdLearner(LEARNER)(HEART), tmp_path / "model.json"
    save_as(widget := exporter(orange, tuned, auto_save=True), path)
    assert Scorecard.load(path).cutoff == ("1", tuned.threshold) and not orange.messages(widget)
    widget.auto_save = True
    widget.controls.has_cutoff.click()
    widget.controls.cutoff_percent.setValue(20.5)
    simulate.combobox_activate_item(widget.cutoff_combo, "0")
    finish(widget)
    assert Scorecard.load(path) == MODEL.scorecard.with_cutoff("0", 0.205)
    rule = "'0' is predicted if P(0) ≥ 0.205."
    assert widget.rule_label.text() == rule and rule in importer(orange, path).summary.text()

    again = exporter(orange, **widget.settingsHandler.pack_data(widget) | {"auto_save": False})
    assert again.rule_label.text() == rule
    for name in "iris", "titanic":  # other classes must not get the cut-off unasked
        orange.send_signal(widget.Inputs.model, LEARNER(Table(name)), widget=widget)
        finish(widget)
        assert orange.messages(widget)[0].startswith("The cut-off does not suit")
        assert Scorecard.load(path).target == MODEL.scorecard.target


def test_the_query_gets_credit_points_on_the_chosen_scale(orange, tmp_path):
    widget, path = exporter(orange, points=500, good_class="1"), tmp_path / "model.sql"
    widget.controls.query_points.click()
    save_as(widget, path, SQL)
    expected = MODEL.scorecard.to_sql("data", points=500, good="1")
    assert path.read_text(encoding="utf-8") == f"{expected};\n"


def test_test_data_validates_the_page_but_training_rows_do_not(orange, tmp_path):
    one_plot = WeightedNaiveBayesLearner({"thal": 1} | {v.name: 0 for v in HEART.domain[:12]})
    model, path = one_plot(HEART[::2]), tmp_path / "model.html"
    auc = f">{roc_auc_score(HEART.Y[1::2], model(HEART[1::2], model.Probs)[:, 1]):.3f}</td>"
    widget = exporter(orange, model)

    def page(data):
        orange.send_signal(widget.Inputs.test_data, data)
        save_as(widget, path, OWExportModel.filters[-1])
        return path.read_text(encoding="utf-8"), " ".join(orange.messages(widget))

    text, said = page(HEART[1::2])
    assert "151 rows of heart_disease that were held out" in text and auc in text and not said
    text, said = page(HEART)
    assert auc in text and "Left out: 152 rows" in text and "Test Data: 152 rows" in said
    for training in HEART[:40:2], Table("heart_disease")[::2]:  # by their ids, and by their counts
        text, said = page(training)
        assert "alidation" not in text and "These are training rows" in text
        assert said.startswith("The rows are the training rows")
    assert "does not fit the model" in page(Table("iris"))[1]


def evaluated(orange, widget, method, learners):
    results = method(store_data=True, store_models=True)(HEART, learners)
    orange.send_signal(widget.Inputs.results, results)
    finish(widget)
    return results, widget.report_view.toPlainText()


def test_evaluation_results_validate_the_page_by_the_models_own_learner(orange, tmp_path):
    others = [MajorityLearner(), WeightedNaiveBayesLearner("uniform")]
    others[1].name = "plain"
    widget, path = exporter(orange), tmp_path / "model.html"
    results, shown = evaluated(orange, widget, evaluation.CrossValidation, [*others, LEARNER])
    simulate.combobox_activate_item(widget.by_combo, "gender")
    save_as(widget, path, OWExportModel.filters[-1])
    auc = f"The AUC is {roc_auc_score(results.actual, results.probabilities[2, :, 1]):.3f}"
    for text in widget.report_view.toPlainText(), path.read_text(encoding="utf-8"):
        assert auc in text and "10-fold cross-validation" in text and "False positive rate" in text
    assert "False positive rate" not in shown and not orange.messages(widget)

    assert "303-fold" in evaluated(orange, widget, evaluation.LeaveOneOut, [LEARNER])[1]
    _, shown = evaluated(orange, widget, evaluation.ShuffleSplit, [LEARNER])
    assert "random sampling (10 repeats)" in shown
    _, shown = evaluated(orange, widget, evaluation.TestOnTrainingData, [LEARNER])
    assert "These are training rows" in shown and "training rows" in orange.messages(widget)[0]
    evaluated(orange, widget, evaluation.CrossValidation, [LEARNER, LEARNER])
    assert "Give each a name of its own" in orange.messages(widget)[0]
    evaluated(orange, widget, evaluation.CrossValidation, others)
    assert "and not for its learner" in orange.messages(widget)[0]


def test_it_takes_what_test_and_score_sends(orange):
    scorer, widget = orange.create_widget(OWTestAndScore), exporter(orange)
    orange.send_signal(scorer.Inputs.train_data, HEART, widget=scorer)
    orange.send_signal(scorer.Inputs.learner, LEARNER, 0, widget=scorer)
    results = orange.output(scorer.Outputs.evaluations_results)
    orange.send_signal(widget.Inputs.results, results, widget=widget)
    finish(widget)
    assert "5-fold cross-validation on 303 rows" in widget.report_view.toPlainText()


def test_a_click_on_the_decision_curve_sets_the_cutoff(orange, tmp_path):
    widget = exporter(orange, LEARNER(HEART[::2]))
    orange.send_signal(widget.Inputs.test_data, HEART[1::2])
    finish(widget)
    widget.curve.draw()
    place = widget.curve.figure.axes[0].transData.transform((0.302, 0.1))
    event = MouseEvent("button_press_event", widget.curve, *place)
    widget.curve.callbacks.process(event.name, event)
    save_as(widget, path := tmp_path / "model.json")
    assert Scorecard.load(path).cutoff == ("1", 0.3) and widget.controls.has_cutoff.isChecked()
    assert "30% (chosen)" in widget.report_view.toPlainText()
    widget.curve.draw()
    (axes,) = widget.curve.figure.axes
    assert axes.lines[-1].get_xdata()[0] == 0.3


def test_enter_takes_a_typed_cut_off_and_only_save_writes_it(orange, tmp_path):
    widget, path = exporter(orange, has_cutoff=True), tmp_path / "model.json"
    widget.show()
    save_as(widget, path)
    (spin := widget.controls.cutoff_percent).selectAll()
    QTest.keyClicks(spin, "25")
    QTest.keyClick(spin, Qt.Key_Return)
    finish(widget)
    assert widget.cutoff_percent == 25 and Scorecard.load(path).cutoff.probability == 0.5
    widget.bt_save.click()
    finish(widget)
    assert Scorecard.load(path).cutoff.probability == 0.25
