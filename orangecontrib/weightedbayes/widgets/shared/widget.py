"""What the widgets that draw a model share: their window, image files and inputs."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from functools import wraps
from typing import Any

from AnyQt.QtCore import QEvent, QObject, QSize
from AnyQt.QtWidgets import QGraphicsScene, QScrollArea
from Orange.base import Model
from Orange.classification.naive_bayes import NaiveBayesModel
from Orange.data import Table
from Orange.data.sql.table import AUTO_DL_LIMIT, SqlTable
from Orange.data.util import get_unique_names_duplicates
from Orange.widgets.settings import Setting
from Orange.widgets.utils import sql
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.widget import Input, Msg, MultiInput, OWWidget
from orangewidget.io import PdfFormat, PngFormat, SvgFormat
from orangewidget.utils.visual_settings_dlg import VisualSettingsDialog

from ...common.blocks import Progress
from ...common.messages import listing
from ...learners.calibration import Unwrapped, unwrap
from ...learners.sql import in_memory
from ..charts.style import AXIS_TITLE, FONT_FAMILY, TITLE, Key, dialog_settings
from ..charts.view import TALLEST, ChartView, picture
from .messages import say
from .options import OptionBox

CONNECT_MODEL = (
    "Connect the model of a learner from Weighted Bayes or Scorecards. It may pass through "
    "Calibrated Learner."
)
IN_PLACE_OF_ORANGES = (
    "Orange's own Naive Bayes cannot be used here. In its place, use Weighted Naive Bayes with "
    "equal weights, which is plain naive Bayes."
)
#: About a printed page.
TALLEST_IN_REPORT = 1000
#: Of the screen's width and height. The rest is for the window's frame.
MOST_OF_SCREEN = 0.87


class Utf8SvgFormat(SvgFormat):
    """Leaves the file as Qt writes it. Orange reads it again in the system's encoding."""

    @classmethod
    def write_image(cls, filename: str, scene: Any) -> None:
        super(SvgFormat, cls).write_image(filename, scene)


# Subclassing has entered it there, and other add-ons would offer SVG twice.
del SvgFormat.registry[Utf8SvgFormat.__name__]


def wrong_models(models: Sequence[Model]) -> str:
    """Say that these models are not of this add-on, and what to connect in their place."""
    if not models:
        return ""
    advice = f"This kind of model cannot be used here. {CONNECT_MODEL}"
    if any(isinstance(getattr(model, "base_model", model), NaiveBayesModel) for model in models):
        advice = IN_PLACE_OF_ORANGES
    names = [getattr(model, "name", "") or type(model).__name__ for model in models]
    return f"{advice}\nNot used: {listing(names)}."


def check_sql_input(handler: Callable[..., None]) -> Callable[..., None]:
    """Do as Orange's decorator does, but by the true size, and not by the planner's guess."""
    checked = sql.check_sql_input(handler)

    @wraps(handler)
    def by_length(widget: Any, data: Any) -> None:
        # Once it is known, the length is also what approx_len gives, so a large table is refused.
        small = isinstance(data, SqlTable) and len(data) < AUTO_DL_LIMIT
        checked(widget, in_memory(data) if small else data)

    return by_length


class _Follower(QObject):
    """Widens its parent with the controls in it. Orange alone would cut off their right ends."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.LayoutRequest:
            self.parent().updateGeometry()
        return False


class PlotWindow:
    """Mixed into a widget with a plot: a scene, which Orange saves, copies and reports."""

    want_main_area = resizing_enabled = True
    graph_name = "picture"
    graph_writers = [PngFormat, Utf8SvgFormat, PdfFormat]
    window_size: tuple[int, int]

    def sizeHint(self) -> QSize:
        return QSize(*self.window_size)

    def make_room(self: OWWidget) -> None:
        """Give the window its size, as far as the screen allows.

        Qt alone gives at most two thirds of the screen, which on a laptop cuts a chart's names
        short. A size that the user has chosen still comes first.
        """
        screen = self.screen().availableGeometry().size()
        self.resize(self.sizeHint().boundedTo(screen * MOST_OF_SCREEN))
        self.controlArea.installEventFilter(_Follower(self.left_side.findChild(QScrollArea)))


class PlotWidget(PlotWindow, OWWidget, ConcurrentWidgetMixin, openclass=True):  # type: ignore[call-arg]
    """A widget with a plot, which prepares its data in the background."""

    class Error(OWWidget.Error):
        other_model = Msg("{}")
        unfit_data = Msg("{}")

    def __init__(self) -> None:
        OWWidget.__init__(self)
        ConcurrentWidgetMixin.__init__(self)
        self.make_room()

    def onDeleteWidget(self) -> None:
        abandon_work(self)
        super().onDeleteWidget()

    def on_exception(self, error: Exception) -> None:
        """Say why the data cannot be used."""
        say(self.Error.unfit_data, error)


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
        first, *others = self.views
        first.set_visual_settings(self.visual_settings)
        for view in others:  # they keep their own titles
            view.set_visual_settings(self.visual_settings | {TITLE: "", AXIS_TITLE: ""})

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


class ComparingWidget(PlotWidget, openclass=True):  # type: ignore[call-arg]
    """A widget that takes data and several models, of which one leads.

    Attributes
    ----------
    ours : list of Unwrapped
        The models that can be drawn.
    labels : list of str
        Their names, made distinct.
    lead : int
        The position of the leading one among those.
    """

    class Inputs:
        model = MultiInput("Model", Model)
        data = Input("Data", Table)

    #: A position among the links, so that it holds while another link has no model.
    lead_model: int = Setting(0, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.models: list[Model | None] = []
        self.ours: list[Unwrapped] = []
        self.labels: list[str] = []
        self.data: Table | None = None
        self.lead, self._data_refused = 0, False

    @Inputs.model
    def set_model(self, index: int, model: Model | None) -> None:
        self.models[index] = model

    @Inputs.model.insert
    def insert_model(self, index: int, model: Model | None) -> None:
        if index <= self.lead_model < len(self.models):
            self.lead_model += 1
        self.models.insert(index, model)

    @Inputs.model.remove
    def remove_model(self, index: int) -> None:
        del self.models[index]
        if index <= self.lead_model:
            self.lead_model = 0 if index == self.lead_model else self.lead_model - 1

    @Inputs.data
    @check_sql_input
    def set_data(self, data: Table | None) -> None:
        self.data = data
        self._data_refused = self.Error.download_sql_data.is_shown()

    def add_model_combo(self, title: str, changed: Callable[[], None], tooltip: str) -> None:
        """Add the choice of the leading model."""
        self.model_combo = OptionBox(self, title, changed).add_names("lead_model", "", tooltip)

    def unwrap_models(self) -> None:
        """Find `ours` and `lead`, offer the choice if there is one, and name the other models."""
        found = {i: own for i, own in enumerate(map(unwrap, self.models)) if own}
        others = [model for i, model in enumerate(self.models) if model and i not in found]
        say(self.Error.other_model, wrong_models(others))
        self.ours = list(found.values())
        self.labels = list(get_unique_names_duplicates([own.name for own in self.ours]))
        self.model_combo.offer(dict(zip(found, self.labels, strict=True)))
        self.model_combo.parent().setVisible(len(found) > 1)
        self.lead = self.model_combo.currentIndex()


def abandon_work(widget: Any) -> None:
    """Cancel a widget's tasks. `shutdown` would freeze the canvas until they report progress."""
    widget.cancel()
    # Qt deletes a widget's children with it, and a thread that is signalling one would crash.
    for state in widget.findChildren(TaskState):
        state.setParent(None)


def progress_of(state: TaskState) -> Progress:
    """Return a reporter that moves the progress bar, and ends the work once it is cancelled."""

    def advance(fraction: float) -> None:
        if state.is_interruption_requested():
            raise CancelledError
        state.set_progress_value(100 * fraction)

    return advance
