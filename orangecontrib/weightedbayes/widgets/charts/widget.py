"""What the widgets that draw a model share: their window, image files, messages and report."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from functools import wraps
from html import escape
from typing import Any

from AnyQt.QtCore import QEvent, QObject
from AnyQt.QtWidgets import QComboBox, QGraphicsItem, QGraphicsScene, QScrollArea, QWidget
from Orange.base import Model
from Orange.classification.naive_bayes import NaiveBayesModel
from Orange.data import Table
from Orange.data.sql.table import AUTO_DL_LIMIT, SqlTable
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
from .style import FONT_FAMILY, Key, dialog_settings
from .view import TALLEST, ChartView, picture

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


def check_sql_input(handler: Callable[..., None]) -> Callable[..., None]:
    """Do as Orange's decorator does, but by the true size, and not by the planner's guess."""
    checked = sql.check_sql_input(handler)

    @wraps(handler)
    def by_length(widget: Any, data: Any) -> None:
        # Once it is known, the length is also what approx_len gives, so a large table is refused.
        small = isinstance(data, SqlTable) and len(data) < AUTO_DL_LIMIT
        checked(widget, in_memory(data) if small else data)

    return by_length


class PlotWidget(OWWidget, ConcurrentWidgetMixin, openclass=True):  # type: ignore[call-arg]
    """A widget whose property `picture` is a scene, which Orange saves, copies and reports."""

    graph_name = "picture"
    graph_writers = IMAGE_WRITERS

    class Error(OWWidget.Error):
        other_model = Msg("{}")

    def __init__(self) -> None:
        OWWidget.__init__(self)
        ConcurrentWidgetMixin.__init__(self)

    def onDeleteWidget(self) -> None:
        self.cancel()  # shutdown() would wait for work that reports no progress
        super().onDeleteWidget()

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


class ComparingWidget(PlotWidget, openclass=True):  # type: ignore[call-arg]
    """A widget that takes data and several models, of which one leads.

    Attributes
    ----------
    ours : dict
        The models that can be drawn, by their positions among the links.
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
        self.ours: dict[int, Unwrapped] = {}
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

    def unwrap_models(self) -> None:
        """Find `ours` and `lead`, and name the other models."""
        self.ours = {i: found for i, found in enumerate(map(unwrap, self.models)) if found}
        self.refuse_models([m for i, m in enumerate(self.models) if m and i not in self.ours])
        # Models arrive one by one as a workflow opens, so the saved choice is not overwritten.
        self.lead = list(self.ours).index(self.lead_model) if self.lead_model in self.ours else 0


def progress_of(state: TaskState) -> Progress:
    """Return a reporter that moves the progress bar, and ends the work once it is cancelled."""

    def advance(fraction: float) -> None:
        if state.is_interruption_requested():
            raise CancelledError
        state.set_progress_value(100 * fraction)

    return advance


class _Follower(QObject):
    """Widens its parent with the controls in it. Orange alone would cut off their right ends."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.LayoutRequest:
            self.parent().updateGeometry()
        return False


def make_room(widget: OWWidget) -> None:
    """Give a window the size that it asks for, as far as the screen allows.

    Qt alone gives at most two thirds of the screen, which on a laptop cuts a chart's names short.
    A size that the user has chosen still comes first.
    """
    screen = widget.screen().availableGeometry().size()
    widget.resize(widget.sizeHint().boundedTo(screen * MOST_OF_SCREEN))
    area = widget.left_side.findChild(QScrollArea)
    widget.controlArea.installEventFilter(_Follower(area))


def add_combo(box: QWidget, chosen: Callable[[int], None], tooltip: str) -> QComboBox:
    """Add a drop-down list that long names do not widen."""
    combo = QComboBox(
        toolTip=tooltip,
        minimumContentsLength=16,
        sizeAdjustPolicy=QComboBox.AdjustToMinimumContentsLengthWithIcon,
    )
    combo.activated.connect(chosen)
    box.layout().addWidget(combo)
    return combo


def add_name_combo(
    widget: OWWidget, box: QWidget, setting: str, changed: Callable[[], None], tooltip: str
) -> QComboBox:
    """Add a drop-down list whose choice a setting holds by name. `list_names` fills it."""

    def chosen(index: int) -> None:
        setattr(widget, setting, combo.itemData(index))
        changed()

    combo = add_combo(box, chosen, tooltip)
    return combo


def list_names(combo: QComboBox, names: Sequence[str], chosen: str, default: str = "") -> None:
    """Offer names, after a `default` that stands for "". One that is not there stays unchosen."""
    combo.clear()
    if default:
        combo.addItem(default, "")
    for name in names:
        combo.addItem(name, name)
    combo.setCurrentIndex(combo.findData(chosen))
