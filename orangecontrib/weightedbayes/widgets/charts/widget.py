"""What the widgets that draw a model share: image files, messages, visual settings, the report."""

from collections.abc import Sequence
from html import escape
from typing import Any

from AnyQt.QtWidgets import QGraphicsItem, QGraphicsScene
from Orange.base import Model
from Orange.classification.naive_bayes import NaiveBayesModel
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg, OWWidget
from orangewidget.io import PdfFormat, PngFormat, SvgFormat
from orangewidget.utils.visual_settings_dlg import VisualSettingsDialog

from ...common.messages import listing
from .style import FONT_FAMILY, Key, dialog_settings
from .view import TALLEST, ChartView, picture

CONNECT_MODEL = "Connect a model from a Weighted Bayes learner, also through Calibrated Learner."
IN_PLACE_OF_ORANGES = (
    "Orange's own Naive Bayes cannot be used here. In its place, use Weighted Naive Bayes with "
    "equal weights, which is plain naive Bayes."
)
#: About a printed page.
TALLEST_IN_REPORT = 1000


class Utf8SvgFormat(SvgFormat):
    """Leaves the file as Qt writes it. Orange reads it again in the system's encoding."""

    @classmethod
    def write_image(cls, filename: str, scene: Any) -> None:
        if isinstance(scene, QGraphicsItem):  # pyqtgraph's exporter fails on the paths of newer Qt
            scene = scene.scene()
        super(SvgFormat, cls).write_image(filename, scene)


# Subclassing has entered it there, and other add-ons would offer SVG twice.
del SvgFormat.registry[Utf8SvgFormat.__name__]
#: The `graph_writers` of every widget that has a plot.
IMAGE_WRITERS = [PngFormat, Utf8SvgFormat, PdfFormat]


def wrong_models(models: Sequence[Model]) -> str:
    """Say that these models are not of this add-on, and what to connect in their place."""
    advice = f"This kind of model cannot be used here. {CONNECT_MODEL}"
    if any(isinstance(getattr(model, "base_model", model), NaiveBayesModel) for model in models):
        advice = IN_PLACE_OF_ORANGES
    names = [getattr(model, "name", "") or type(model).__name__ for model in models]
    # Orange looks for markup in a message's first line only.
    return f"{advice}\nNot used: {listing(names)}."


class PlotWidget(OWWidget, openclass=True):  # type: ignore[call-arg]
    """A widget whose property `picture` is a scene, which Orange saves, copies and reports."""

    graph_name = "picture"
    graph_writers = IMAGE_WRITERS

    class Error(OWWidget.Error):
        other_model = Msg("{}")

    def refuse_models(self, models: Sequence[Model]) -> None:
        """Say that these models are of another kind, or withdraw the message if there are none."""
        self.Error.other_model(wrong_models(models), shown=bool(models))

    def report_texts(self, items: dict[str, str]) -> None:
        """Report labelled texts, but for the empty ones."""
        self.report_items({label: escape(text) for label, text in items.items() if text})


class ChartWidget(PlotWidget, openclass=True):  # type: ignore[call-arg]
    """A widget whose main area holds `views`. Subclasses fill them, then call `offer_settings`."""

    visual_settings: dict[Key, Any] = Setting({}, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.views: list[ChartView] = []

    def offer_settings(self) -> None:
        """Make the visual settings dialog, which applies the saved settings."""
        boxes = dialog_settings()
        box, row, name = FONT_FAMILY
        families, default = boxes[box][row][name]
        if self.visual_settings.get(FONT_FAMILY, default) not in families:
            # The workflow comes from a computer with other fonts; the dialog would raise.
            del self.visual_settings[FONT_FAMILY]
        VisualSettingsDialog(self, boxes)

    def set_visual_settings(self, key: Key, value: Any) -> None:
        """Keep and apply a change made in the dialog."""
        self.visual_settings[key] = value
        for view in self.views:
            view.set_visual_settings(self.visual_settings)

    @property
    def picture(self) -> QGraphicsScene:
        """The charts on show, with the rows that are scrolled out of view."""
        return self.scene(TALLEST)

    def scene(self, tallest: int) -> QGraphicsScene:
        """Lay out the charts on show, with at most `tallest` pixels of rows in each."""
        return picture([view.chart for view in self.views if not view.isHidden()], tallest)

    def report_charts(self) -> None:
        """Report the charts on show."""
        self.report_plot(self.scene(TALLEST_IN_REPORT))
