"""What the two widgets that draw a model share: visual settings, image files and the report."""

from html import escape
from typing import Any

from AnyQt.QtWidgets import QGraphicsScene
from Orange.base import Model
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg, OWWidget
from orangewidget.io import PdfFormat, PngFormat, SvgFormat
from orangewidget.utils.visual_settings_dlg import VisualSettingsDialog

from .picture import TALLEST, picture
from .style import FONT_FAMILY, Key, dialog_settings
from .view import ChartView

CONNECT_MODEL = "Connect a model from a Weighted Bayes learner, also through Calibrated Learner."
#: About a printed page.
TALLEST_IN_REPORT = 1000


def model_name(model: Model) -> str:
    """Return the name that the user gave a model, or else its class's."""
    return getattr(model, "name", "") or type(model).__name__


class ChartWidget(OWWidget, openclass=True):  # type: ignore[call-arg]
    """A widget whose main area holds `views`. Subclasses fill them, then call `offer_settings`."""

    graph_name = "picture"
    graph_writers = [PngFormat, SvgFormat, PdfFormat]

    visual_settings: dict[Key, Any] = Setting({}, schema_only=True)

    class Error(OWWidget.Error):
        other_model = Msg("{}")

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

    def refuse_models(self, models: list[Model]) -> None:
        """Say that these models are of another kind, or withdraw the message if there are none."""
        names = ", ".join(f"'{model_name(model)}'" for model in models)
        # Orange looks for markup in a message's first line only.
        text = f"Wrong kind of model. {CONNECT_MODEL}\nNot shown: {names}."
        self.Error.other_model(text, shown=bool(models))

    def report_texts(self, items: dict[str, str]) -> None:
        """Report labelled texts, but for the empty ones."""
        self.report_items({label: escape(text) for label, text in items.items() if text})

    def report_charts(self) -> None:
        """Report the charts on show."""
        self.report_plot(self.scene(TALLEST_IN_REPORT))
