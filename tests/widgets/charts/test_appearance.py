"""Image files, the clipboard, the report, palettes and the visual settings dialog."""

from unittest.mock import patch

import pytest
from AnyQt.QtGui import QColor, QImage, QPalette
from AnyQt.QtWidgets import QApplication
from Orange.data import Domain
from orangewidget.utils.visual_settings_dlg import VisualSettingsDialog

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.widgets.charts import style
from tests.tables import weather
from tests.widgets.charts.looking import drawn_texts, tooltip_of

WEATHER = weather()
MODEL = WeightedNaiveBayesLearner()(WEATHER)
BLUE = "#46befa"


def colors(image):
    points = ((x, y) for x in range(image.width()) for y in range(0, image.height(), 3))
    return {image.pixelColor(x, y).name() for x, y in points}


def test_save_image_writes_each_format(either_widget, tmp_path):
    widget = either_widget(MODEL, WEATHER)
    for writer in widget.graph_writers:
        answer = str(tmp_path / f"chart{writer.EXTENSIONS[0]}"), writer, ""
        with patch("orangewidget.utils.filedialogs.open_filename_dialog_save", return_value=answer):
            widget.save_graph()
    assert BLUE in colors(QImage(str(tmp_path / "chart.png")))
    assert "outlook" in (tmp_path / "chart.svg").read_text(encoding="utf-8")
    pdf = (tmp_path / "chart.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/FontDescriptor" in pdf


def test_copy_and_report_hold_the_chart(orange, either_widget):
    widget = either_widget(MODEL, WEATHER)
    QApplication.clipboard().clear()
    widget.copy_to_clipboard()
    assert BLUE in colors(QApplication.clipboard().image())
    report = orange.report(widget)
    assert "weighted naive bayes" in report and "data:image/png" in report


def test_an_empty_widget_is_small_and_says_what_to_connect(orange, either_widget):
    widget = either_widget(None, None)
    orange.check_minimum_size(widget)
    orange.check_msg_base_class(widget)
    assert drawn_texts(widget)[0].startswith(("Connect a model", "Connect the model"))


def test_charts_follow_a_switch_to_a_dark_palette(either_widget):
    widget = either_widget(MODEL, WEATHER)
    palette = widget.palette()
    palette.setColor(QPalette.Base, QColor("#202020"))
    palette.setColor(QPalette.Text, QColor("#f0f0e0"))
    widget.setPalette(palette)
    widget.copy_to_clipboard()
    for image in (widget.views[0].grab().toImage(), QApplication.clipboard().image()):
        found = colors(image.copy(3, 3, image.width() - 6, image.height() - 6))
        assert "#202020" in found
        assert max(QColor(name).lightness() for name in found) > 200
        assert not found & {"#000000", "#ffffff"}


@pytest.mark.parametrize(
    "key, value",
    [
        (style.TITLE, "Title"),
        (style.AXIS_TITLE, "Axis"),
        (style.GRIDLINES, False),
        (style.REFERENCE_LINE, False),
        (("Fonts", "Label", "Font size"), 20),
        (("Fonts", "Axis", "Italic"), True),
    ],
)
def test_visual_settings_show_and_are_saved(orange, either_widget, key, value):
    def image(widget):
        orange.process_events()
        widget.copy_to_clipboard()
        return QApplication.clipboard().image()

    widget = either_widget(MODEL, WEATHER)
    before = image(widget)
    widget.findChild(VisualSettingsDialog).apply_settings([(key, value)])
    assert image(widget) != before
    assert image(either_widget(MODEL, WEATHER, **orange.saved_settings(widget))) == image(widget)


def test_a_workflow_opens_without_its_font(either_widget):
    settings = {style.FONT_FAMILY: "A font of another computer", style.TITLE: "<b>Mine</b>"}
    assert drawn_texts(either_widget(MODEL, WEATHER, visual_settings=settings))[0] == "<b>Mine</b>"


def test_long_names_keep_both_ends_and_are_whole_in_the_tooltip(either_widget):
    name = "start " + "of a long name " * 20 + "end"
    first, *others = WEATHER.domain.attributes
    domain = Domain([first.renamed(name), *others], WEATHER.domain.class_var)
    data = WEATHER.transform(domain)
    widget = either_widget(WeightedNaiveBayesLearner()(data), data)
    text = next(text for text in drawn_texts(widget) if text.startswith("start"))
    assert text.endswith("end") and "…" in text
    assert any(name in tooltip_of(widget.views[0].rows, row) for row in (0, 1))
