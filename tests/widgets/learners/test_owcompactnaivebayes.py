"""The Compact Naive Bayes widget's card and curve."""

from html import escape

import pytest
from AnyQt.QtCore import QPoint, Qt
from AnyQt.QtGui import QColor, QPalette
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.data import Domain, Table
from orangewidget.io import PngFormat

from orangecontrib.weightedbayes.report.points import PointsCard
from orangecontrib.weightedbayes.widgets.owcompactnaivebayes import NO_CARD, OWCompactNaiveBayes

HEART = Table("heart_disease")


@pytest.fixture
def widget(orange):
    widget = orange.create_widget(OWCompactNaiveBayes)
    orange.fit(widget, HEART)
    return widget


def test_the_card_and_the_totals_are_shown_and_reported(orange, widget, tmp_path):
    card, shown, report = (
        widget.model.scorecard,
        widget.card_view.toPlainText(),
        orange.report(widget),
    )
    for row in PointsCard(card).lines_table().rows + PointsCard(card).probability_table().rows:
        assert "\n".join(row) in shown and escape(row[0]) in report
    assert "<img" in report and "Regularization" not in report
    PngFormat.write(str(tmp_path / "curve.png"), widget.curve.picture)
    assert (tmp_path / "curve.png").stat().st_size > 1000


def test_a_click_on_the_curve_chooses_a_size(orange, widget):
    widget.show()
    widget.grab()
    curve = widget.curve
    assert curve.geometry().bottom() < widget.mainArea.height()
    curve.draw()
    (axes,) = curve.figure.axes
    aucs = axes.lines[0].get_ydata()
    assert list(aucs) == widget.model.scorecard.curve_frame()["auc"].tolist()[2:]
    x, y = axes.transData.transform((4, aucs[2]))
    QTest.mouseClick(curve, Qt.LeftButton, pos=QPoint(int(x), curve.height() - int(y)))
    orange.finish_task(widget)
    assert (
        widget.max_lines == 4
        and len(orange.output(widget.Outputs.model).scorecard.points.lines) == 4
    )


def test_larger_sizes_stay_on_offer_until_something_else_changes(orange, widget):
    longest = widget.trials
    for change in (
        lambda: widget.controls.max_conditions.setValue(1),
        lambda: orange.fit(widget, HEART[:200]),
    ):
        widget.controls.max_lines.setValue(2)
        orange.finish_task(widget)
        assert len(widget.model.scorecard.points.lines) == 2
        assert widget.trials == longest and len(longest) > 2
        change()
        orange.finish_task(widget)
        assert len(widget.trials) == 1
        widget.controls.max_lines.setValue(20)
        orange.finish_task(widget)
        longest = widget.trials


def test_without_data_nothing_is_left(orange, widget):
    orange.fit(widget, None)
    assert widget.card_view.toPlainText() == NO_CARD and widget.curve.isHidden()


def test_names_stay_text(orange, widget):
    attributes = [v.renamed(f"<i>{v.name}</i>") for v in HEART.domain.attributes]
    orange.fit(
        widget, Table.from_numpy(Domain(attributes, HEART.domain.class_var), HEART.X, HEART.Y)
    )
    assert "<i>thal</i> is" in widget.card_view.toPlainText()
    assert "<i>thal" not in orange.report(widget)


def rules(widget):
    return widget.model.scorecard.points_frame()["rule"].tolist()


def delete(orange, widget, rule):
    assert not widget.delete_button.isEnabled() and widget.card_view.find(rule)
    widget.delete_button.click()
    orange.finish_task(widget)


def test_kept_lines_outlast_other_data_and_the_workflow(orange, widget):
    before = rules(widget)
    widget.keep_check.click()
    orange.fit(widget, HEART[:150])
    assert rules(widget) == before
    stored = widget.settingsHandler.pack_data(widget)
    reopened = orange.create_widget(OWCompactNaiveBayes, stored_settings=stored)
    orange.fit(reopened, HEART[150:])
    assert rules(reopened) == before and reopened.keep_check.isChecked()
    reopened.keep_check.click()
    orange.finish_task(reopened)
    assert rules(reopened) != before


def test_a_deleted_line_joins_its_neighbour_and_undo_brings_it_back(orange, widget):
    first = rules(widget)
    delete(orange, widget, "thal is fixed defect")
    second = [rule for rule in first if rule != "thal is fixed defect"]
    second[second.index("thal is normal")] = "thal is normal or fixed defect"
    assert rules(widget) == second and widget.keep_check.isChecked()
    delete(orange, widget, "gender is male")
    assert rules(widget) == [rule for rule in second if "gender" not in rule]
    for earlier in second, first:
        widget.undo_button.click()
        orange.finish_task(widget)
        assert rules(widget) == earlier
    assert not widget.keep_check.isChecked() and not widget.undo_button.isEnabled()


def test_the_credit_scale_needs_a_good_class_and_no_new_fit(orange, widget):
    model = widget.model
    widget.controls.shows_credit.click()
    assert "good class" in str(widget.Warning.no_credit)
    widget.good_combo.activated.emit(widget.good_combo.findData("0"))
    assert not widget.Warning.no_credit.is_shown() and widget.model is model
    for text in widget.card_view.toPlainText(), orange.report(widget):
        assert "Credit points for diameter narrowing = 0" in text


def test_an_older_workflow_keeps_its_size(orange):
    for stored, size in ({"__version__": 1}, 20), ({"__version__": 1, "max_lines": 6}, 6):
        assert orange.create_widget(OWCompactNaiveBayes, stored_settings=stored).max_lines == size


def test_the_card_follows_the_application_to_a_dark_palette(orange, widget):
    widget.show()
    light = QApplication.palette()
    try:
        QApplication.setPalette(QPalette(QColor("#303030"), QColor("#282828")))
        orange.process_events()
        image = widget.card_view.viewport().grab().toImage()
    finally:
        QApplication.setPalette(light)
    shades = [image.pixelColor(x, y).lightness() for x in range(20, 200) for y in range(50, 250, 5)]
    assert sum(shade > 200 for shade in shades) < len(shades) / 5


def test_many_classes_leave_the_rules_their_room(orange, widget):
    orange.fit(widget, Table("zoo"))
    widget.show()
    widget.resize(800, 600)
    widget.grab()
    for rule, *_ in PointsCard(widget.model.scorecard).lines_table().rows:
        assert widget.card_view.document().find(rule).block().layout().lineCount() == 1
