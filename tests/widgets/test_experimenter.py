"""The Experimenter: what it shows and sends, and which cells it runs."""

import csv
from threading import Event

import numpy as np
import pytest
from AnyQt.QtWidgets import QApplication
from Orange.classification import MajorityLearner, NaiveBayesLearner
from Orange.data import Table
from Orange.widgets.evaluate.owconfusionmatrix import OWConfusionMatrix
from Orange.widgets.evaluate.owrocanalysis import OWROCAnalysis
from Orange.widgets.evaluate.owtestandscore import OWTestAndScore
from Orange.widgets.tests.utils import simulate

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner, compare
from orangecontrib.weightedbayes.widgets.owexperimenter import OWExperimenter

IRIS, HEART = Table("iris"), Table("heart_disease")


def majority(name, before_fit):
    class Watched(MajorityLearner):
        def fit_storage(self, data):
            before_fit(data)
            return super().fit_storage(data)

    learner = Watched()
    learner.name = name
    return learner


def experimenter(orange, tables=(), learners=(), **settings):
    widget = orange.create_widget(OWExperimenter, stored_settings={"folds": 3, **settings})
    for signal, values in (widget.Inputs.data, tables), (widget.Inputs.learner, learners):
        for key, value in enumerate(values):
            orange.send_signal(signal, value, key, widget=widget)
            orange.finish_task(widget)
    orange.finish_task(widget)
    return widget


def rows(widget):
    table = widget.table
    columns = range(table.columnCount())
    cells = [[table.item(i, j).text() for j in columns] for i in range(table.rowCount())]
    return {name: others for name, *others in cells}


def test_it_shows_and_sends_what_a_script_gets(orange):
    learners = [MajorityLearner(), WeightedNaiveBayesLearner()]
    widget = experimenter(orange, [IRIS, HEART], learners, repeats=2, seed=5)
    expected = compare([IRIS, HEART], learners, folds=3, repeats=2, seed=5)
    _, iris, *_ = expected.summary().itertuples()
    assert rows(widget)["iris"][1] == f"{100 * iris.mean:.1f} ± {100 * iris.sd:.1f} v"
    assert rows(widget)["Wins/ties/losses"] == ["baseline", "2/0/0"]
    scores = orange.output(widget.Outputs.scores)
    assert scores.domain["data"].values == ("iris", "heart_disease")
    np.testing.assert_allclose(scores.get_column("auc"), expected.scores["auc"])

    simulate.combobox_activate_item(widget.combos["measure"], "Log loss")
    simulate.combobox_activate_index(widget.combos["baseline"], 1)
    assert widget.task is None and rows(widget)["iris"][0].endswith("*")
    summary = expected.summary("log_loss", learners[1].name)[["mean", "sd", "p"]]
    np.testing.assert_allclose(orange.output(widget.Outputs.summary).X[:, 2:], summary)


def test_only_new_cells_run(orange):
    fits = []
    widget = experimenter(orange, [IRIS], [majority("a", lambda data: fits.append(data.name))])
    orange.send_signal(widget.Inputs.learner, NaiveBayesLearner(), 1)
    orange.send_signal(widget.Inputs.data, HEART, 1)
    orange.finish_task(widget)
    orange.send_signal(widget.Inputs.data, None, 0)
    orange.finish_task(widget)
    assert fits == 3 * ["iris"] + 3 * ["heart_disease"] and "iris" not in rows(widget)
    widget.controls.folds.setValue(2)
    orange.finish_task(widget)
    assert len(fits) == 8
    orange.send_signal(widget.Inputs.data, None, 1)
    for signal in widget.Outputs.scores, widget.Outputs.summary, widget.Outputs.evaluation_results:
        assert orange.output(signal) is None


def test_cells_fill_as_they_finish_and_cancel_keeps_them(orange):
    gate = Event()
    widget = experimenter(
        orange, [], [NaiveBayesLearner(), majority("slow", lambda _: gate.wait())]
    )
    orange.send_signal(widget.Inputs.data, IRIS, 0)
    try:
        orange.process_events(lambda: "±" in rows(widget)["iris"][0], 60_000)
        widget.run_button.click()
    finally:
        gate.set()
    assert rows(widget)["iris"][1] == "…" and widget.Warning.cancelled.is_shown()
    assert len(orange.output(widget.Outputs.scores)) == 3
    widget.run_button.click()
    assert len(orange.output(widget.Outputs.scores)) == 6 and not orange.messages(widget)


def test_a_folder_with_a_broken_file_and_a_learner_that_fails(orange, tmp_path):
    IRIS.save(str(tmp_path / "iris.arff"))
    HEART.save(str(tmp_path / "patients.tab"))
    (tmp_path / "broken.arff").write_text("@relation r\n@attribute x real\n@data\ntall", "utf-8")
    failing = majority("<b>x</b>", lambda data: 1 / (len(data) - 100))
    widget = experimenter(orange, [], [NaiveBayesLearner(), failing], folder=str(tmp_path))
    shown = rows(widget)
    assert shown["broken"] == ["failed", "failed", "-", "-", "-"]
    assert shown["iris"][1:] == ["failed", "94.0", "97.3", "94.0"]
    assert shown["Mean"][0] == shown["patients"][0].split()[0]
    assert "broken: Line 4" in widget.notes.toPlainText() and widget.Warning.failed.is_shown()
    assert "division by zero" in widget.table.item(1, 2).toolTip()
    assert orange.output(widget.Outputs.evaluation_results).learner_names == ["naive bayes"]
    report = orange.report(widget)
    assert "&lt;b&gt;x&lt;/b&gt;: division by zero" in report and "<b>x" not in report


@pytest.mark.parametrize("name, is_rare", [("iris", False), ("zoo", True)])
def test_the_folds_and_the_results_are_those_of_test_and_score(orange, name, is_rare):
    data, learner = Table(name), WeightedNaiveBayesLearner()
    scorer = orange.create_widget(OWTestAndScore, stored_settings={"n_folds": 3, "resampling": 0})
    orange.send_signal(scorer.Inputs.train_data, data, widget=scorer)
    orange.send_signal(scorer.Inputs.learner, learner, 0, widget=scorer)
    expected = orange.output(scorer.Outputs.evaluations_results)
    widget = experimenter(orange, [HEART, data], [learner], folds=10, seed=42)
    widget.table.selectRow(1)
    found = orange.output(widget.Outputs.evaluation_results)
    np.testing.assert_array_equal(found.row_indices, expected.row_indices)
    np.testing.assert_allclose(found.probabilities, expected.probabilities)
    assert widget.Warning.unstratified.is_shown() == is_rare
    for kind in OWROCAnalysis, OWConfusionMatrix:
        sink = orange.create_widget(kind)
        orange.send_signal(sink.Inputs.evaluation_results, found, widget=sink)
        assert sink.results is found
    sink.select_wrong()
    assert len(orange.output(sink.Outputs.selected_data)) == (found.predicted != found.actual).sum()


def test_the_pictures_and_the_copies(orange):
    learners = [MajorityLearner(), NaiveBayesLearner(), WeightedNaiveBayesLearner()]
    widget = experimenter(orange, [IRIS, HEART], learners)
    simulate.combobox_activate_index(widget.combos["plotted"], 1)
    widget.ranks.draw(), widget.against.draw()
    assert " majority \n 3.00 " in [text.get_text() for text in widget.ranks.figure.axes[0].texts]
    better = widget.against.figure.axes[0].lines[0].get_xydata()
    np.testing.assert_allclose(better, widget.shown.means[:, [0, 2]])
    assert orange.report(widget).count("<img") == 2
    widget.copy_csv()
    iris, _ = csv.DictReader(QApplication.clipboard().text().splitlines())
    assert (iris["majority"], iris["naive bayes mark"]) == ("32.0", "v")  # 16 of a fold's 50
    widget.copy_latex()
    assert r"heart\_disease & 54.1 $\pm$ 0.6 &" in QApplication.clipboard().text()


def test_a_folder_beside_the_workflow_moves_with_it(orange, tmp_path, monkeypatch):
    (tmp_path / "old" / "sets").mkdir(parents=True)
    IRIS.save(str(tmp_path / "old" / "sets" / "a.arff"))
    place = {"basedir": str(tmp_path / "old")}
    monkeypatch.setattr(OWExperimenter, "workflowEnv", lambda self: place)
    learners = [MajorityLearner(), NaiveBayesLearner()]
    first = experimenter(orange, [IRIS], learners, folder=str(tmp_path / "old" / "sets"))
    simulate.combobox_activate_index(first.combos["baseline"], 1)
    first.table.selectRow(1)
    settings = orange.saved_settings(first)
    place["basedir"] = str((tmp_path / "old").rename(tmp_path / "new"))
    second = experimenter(orange, [IRIS], learners, **settings)
    assert rows(second) == rows(first) and second.table.currentRow() == 1

    place.clear()
    assert "There is no such" in experimenter(orange, [], learners, **settings).notes.toPlainText()


def test_deleting_the_widget_does_not_wait_for_a_fit(orange):
    started, released, ended = Event(), Event(), Event()

    def hold(data):
        started.set()
        released.wait(10)
        ended.set()

    widget = experimenter(orange, [IRIS])
    orange.send_signal(widget.Inputs.learner, majority("slow", hold), 0, widget=widget)
    assert started.wait(60)
    widget.onDeleteWidget()
    assert not ended.is_set()
    released.set()


def test_a_mark_lets_a_dark_background_through(orange):
    widget = experimenter(orange, [IRIS], [MajorityLearner(), WeightedNaiveBayesLearner()])
    assert 0 < widget.table.item(0, 2).background().color().alphaF() < 0.5
