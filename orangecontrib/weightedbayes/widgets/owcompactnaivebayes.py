"""The Compact Naive Bayes widget."""

from typing import Any

from AnyQt.QtGui import QColor, QKeySequence
from AnyQt.QtWidgets import QCheckBox
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg

from ..fit.algorithms.compact import MOST_CONDITIONS
from ..learners import CompactNaiveBayesLearner, ScorecardModel
from ..model.points import Trial
from ..report.points import Credit, PointsCard
from ..scorecard import Scorecard
from .charts.figure import PickingView
from .learning.compact_card import CardView, card_html
from .learning.compact_curve import show_trials
from .learning.compact_editing import without_line
from .learning.logistic import FittedLearnerWidget
from .shared.controls import button, stacked
from .shared.credit import CreditScale
from .shared.messages import say
from .shared.options import Note, OptionBox
from .shared.widget import PlotWindow

MOST_LINES = 200
NO_CARD = "The card is shown here once data is connected and fitted."
CURVE = "What each further line adds, measured on a quarter of the rows that was held out."
KEEP = (
    "The lines stay, and only their points are fitted again, also on other data. An attribute "
    "that you edit gets new lines."
)
DELETE = (
    "Delete the line that is chosen in the card, and keep the others. The values of a bin or a "
    "group join the neighbour with the nearest points."
)


class OWCompactNaiveBayes(PlotWindow, CreditScale, FittedLearnerWidget):
    """Fits a few lines of whole points, and shows them."""

    name = "Compact Naive Bayes"
    description = "A logistic model on one page: a few lines of whole points, to add up by hand."
    icon = "icons/CompactNaiveBayes.svg"
    priority = 34
    keywords = "compact naive bayes, points, scorecard, scoring sheet, risk score, rules, monotone"

    introduction = (
        "A logistic model in the form of naive Bayes, rounded to a few lines of whole points."
    )

    LEARNER = CompactNaiveBayesLearner

    graph_name = "curve.picture"
    window_size = 1120, 760

    missing = Setting("learn")
    max_lines = Setting(30)
    max_conditions = Setting(2)
    #: The JSON of the card whose lines stay, or "".
    kept: str = Setting("", schema_only=True)
    shows_credit: bool = Setting(False)
    settings_version = 2

    class Warning(FittedLearnerWidget.Warning):
        no_credit = Msg("{}")

    @classmethod
    def migrate_settings(cls, settings: dict, version: int | None) -> None:
        """Keep the size that was the default of an older workflow."""
        if (version or 1) < 2:
            settings.setdefault("max_lines", 20)

    def add_fitting_options(self, box: OptionBox) -> None:
        """Fill the first box."""
        box.add_number(
            "max_lines",
            "Maximum number of lines:",
            (1, MOST_LINES),
            "The base is not counted. The card has fewer lines if more would not help.",
        )
        box.add_number(
            "max_conditions",
            "Conditions in a line:",
            (1, MOST_CONDITIONS),
            "With 2, up to four lines may join two attributes.",
        )

    def add_main_layout(self) -> None:
        """Add the options, the card and the curve."""
        super().add_main_layout()
        self.add_credit_box(self._show_card, "shows_credit", "Show them")
        gui.rubber(self.controlArea)
        self.card_view, self.curve, self.curve_note = CardView(), PickingView(), Note()
        self.card_view.chosen.connect(self._enable)
        self.curve.setFixedHeight(170)
        self.curve.picked.connect(lambda size: self.controls.max_lines.setValue(int(size)))
        self.mainArea.layout().setSpacing(4)
        self._add_editing()
        stacked(self.mainArea, self.card_view, self.curve_note, self.curve)
        self._longest: tuple[Any, tuple[Trial, ...]] = None, ()
        self._show(None)
        self.make_room()

    def _add_editing(self) -> None:
        self._earlier: list[str] = []
        self.keep_check = QCheckBox("Keep these lines", toolTip=f"<p>{KEEP}</p>")
        self.keep_check.clicked.connect(self.keep_lines)
        self.delete_button = button("Delete Line", DELETE, self.delete_line)
        self.undo_button = button("Undo", "Undo the last change to the lines.", self.undo)
        self.undo_button.setShortcut(QKeySequence.Undo)
        row = gui.hBox(self.mainArea).layout()
        for part in self.keep_check, self.delete_button, self.undo_button:
            row.addWidget(part, part is self.keep_check)

    def create_learner(self, **others: Any) -> CompactNaiveBayesLearner:
        """Return a learner with the current options, and the kept lines."""
        return super().create_learner(keep=Scorecard.from_json(self.kept) if self.kept else None)

    def keep_lines(self, keeps: bool) -> None:
        """Keep the lines on show, or let them be chosen anew."""
        self._earlier.append(self.kept)
        self._keep(self.model.scorecard.to_json() if keeps and self.model else "")

    def delete_line(self) -> None:
        """Keep all lines but the chosen one."""
        if self.model and self.card_view.line is not None:
            self._earlier.append(self.kept)
            self._keep(without_line(self.model.scorecard, self.card_view.line).to_json())

    def undo(self) -> None:
        """Go back to the lines that were kept before, if any were."""
        self._keep(self._earlier.pop())

    def _keep(self, kept: str) -> None:
        self.kept = kept
        self.settings_changed()
        self._enable()

    def _enable(self) -> None:
        # Until a change is applied, the card on show is not the one that is kept.
        is_current = self.model is not None and not self.Warning.outdated_learner.is_shown()
        self.keep_check.setChecked(bool(self.kept))
        self.keep_check.setEnabled(bool(self.kept) or self.model is not None)
        self.delete_button.setEnabled(is_current and self.card_view.line is not None)
        self.undo_button.setEnabled(bool(self._earlier))

    def set_data(self, data: Table | None) -> None:
        """Take new rows, of which the last curve says nothing."""
        self._longest = None, ()
        super().set_data(data)

    def set_model(self, model: ScorecardModel | None) -> None:
        """Keep a model, and show its card."""
        super().set_model(model)
        self._show(model)

    def update_model(self) -> None:
        """Start a fit, and say so in place of the card."""
        had_curve = bool(self.trials)
        super().update_model()
        if self.task is not None:
            self.card_view.show_card(None, "Fitting…")
            self.curve.setVisible(had_curve)  # so that nothing jumps

    def _show(self, model: ScorecardModel | None) -> None:
        self._show_card()
        # A block takes two lines. Fewer give 0.5, which would flatten the part that matters.
        self.trials = self._longest_curve(model)[2:] if model else ()
        n_lines = len(PointsCard(model.scorecard).points.lines) if model else 0
        show_trials(self.curve, self.trials, n_lines)
        self.curve.setVisible(bool(self.trials))
        self.curve_note.say(f"{CURVE} Click to choose a size." if self.trials else "")

    def _show_card(self) -> None:
        card = self.model.scorecard if self.model else None
        self.list_good_classes(card)
        self.credit_box.setEnabled(card is None or PointsCard(card).is_single)
        self.card_view.show_card(card, NO_CARD, self._credit())

    def _credit(self) -> Credit:
        """Return the scale to show, or say why the card cannot be shown on it."""
        self.Warning.no_credit.clear()
        if not (self.model and self.shows_credit and self.credit_box.isEnabled()):
            return None
        try:
            PointsCard(self.model.scorecard, self.credit)
        except ValueError as error:
            say(self.Warning.no_credit, error)
            return None
        return self.credit

    def get_learner_parameters(self) -> dict[str, Any]:
        """Return the options for the report."""
        return super().get_learner_parameters() | {"Lines": bool(self.kept) and "kept"}

    def _longest_curve(self, model: ScorecardModel) -> tuple[Trial, ...]:
        """Keep the larger sizes on offer when only the size has changed."""
        points = PointsCard(model.scorecard).points
        others = model.learner.params | {"max_lines": None}
        if others != self._longest[0] or len(points.curve) > len(self._longest[1]):
            self._longest = others, points.curve
        return self._longest[1]

    def send_report(self) -> None:
        """Report the options, the data, the card and the curve."""
        super().send_report()
        if self.model:
            html = card_html(self.model.scorecard, QColor("white"), self._credit())
            self.report_raw("Card", html)
        if self.trials:
            self.report_plot()
            self.report_caption(CURVE)
