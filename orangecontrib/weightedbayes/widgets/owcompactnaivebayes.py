"""The Compact Naive Bayes widget."""

from typing import Any

from AnyQt.QtCore import QSize
from AnyQt.QtGui import QColor, QKeySequence
from AnyQt.QtWidgets import QCheckBox, QComboBox
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg

from ..fit.algorithms.compact import MOST_CONDITIONS
from ..learners import CompactNaiveBayesLearner, ScorecardModel
from ..model.points import Points, Trial
from ..report.credit import CreditPoints
from ..report.points import Credit, PointsCard
from ..scorecard import Scorecard
from .bins.editor import button
from .charts.widget import IMAGE_WRITERS, make_room
from .exporting.controls import credit_box, list_good_classes
from .learning.compact_card import CardView, CurveView, card_html
from .learning.compact_editing import without_line
from .learning.logistic import FittedLearnerWidget
from .learning.options import Note, OptionBox
from .learning.texts import as_text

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


class OWCompactNaiveBayes(FittedLearnerWidget):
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

    want_main_area = True
    resizing_enabled = True
    graph_name = "curve.plotItem"
    graph_writers = IMAGE_WRITERS

    missing = Setting("learn")
    max_lines = Setting(30)
    max_conditions = Setting(2)
    #: The JSON of the card whose lines stay, or "".
    kept: str = Setting("", schema_only=True)
    shows_credit: bool = Setting(False)
    good_class: str = Setting("", schema_only=True)
    points: int = Setting(600)
    odds: int = Setting(50)
    points_to_double: int = Setting(20)
    settings_version = 2

    good_combo: QComboBox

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
        self.credit_box = credit_box(self, self._show_card, "shows_credit", "Show them")
        self.controlArea.layout().addWidget(self.credit_box)
        gui.rubber(self.controlArea)
        self.card_view, self.curve, self.curve_note = CardView(), CurveView(), Note()
        self.card_view.chosen.connect(self._enable)
        self.curve.chosen.connect(self.controls.max_lines.setValue)
        self.mainArea.layout().setSpacing(4)
        self._add_editing()
        for part in self.card_view, self.curve_note, self.curve:
            self.mainArea.layout().addWidget(part)
        self._longest: tuple[Any, tuple[Trial, ...]] = None, ()
        self._show(None)
        make_room(self)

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

    def sizeHint(self) -> QSize:
        """Leave room for the card beside its totals."""
        return QSize(1120, 760)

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
        had_curve = bool(self.curve.trials)
        super().update_model()
        if self.task is not None:
            self.card_view.show_card(None, "Fitting…")
            self.curve.setVisible(had_curve)  # so that nothing jumps

    def _show(self, model: ScorecardModel | None) -> None:
        self._show_card()
        self.curve.show_points(self._with_longest_curve(model) if model else None)
        self.curve.setVisible(bool(self.curve.trials))
        self.curve_note.say(f"{CURVE} Click to choose a size." if self.curve.trials else "")

    def _show_card(self) -> None:
        card = self.model.scorecard if self.model else None
        list_good_classes(self, card)
        self.credit_box.setEnabled(card is None or PointsCard(card).is_single)
        self.card_view.show_card(card, NO_CARD, self._credit())

    def _credit(self) -> Credit:
        """Return the scale to show, or say why the card cannot be shown on it."""
        self.Warning.no_credit.clear()
        if not (self.model and self.shows_credit and self.credit_box.isEnabled()):
            return None
        credit = CreditPoints(
            self.points, self.odds, self.points_to_double, self.good_class or None
        )
        try:
            PointsCard(self.model.scorecard, credit)
        except ValueError as error:
            self.Warning.no_credit(as_text(str(error), "No credit points."))
            return None
        return credit

    def get_learner_parameters(self) -> dict[str, Any]:
        """Return the options for the report."""
        return super().get_learner_parameters() | {"Lines": bool(self.kept) and "kept"}

    def _with_longest_curve(self, model: ScorecardModel) -> Points:
        """Keep the larger sizes on offer when only the size has changed."""
        points = PointsCard(model.scorecard).points
        others = model.learner.params | {"max_lines": None}
        if others != self._longest[0] or len(points.curve) > len(self._longest[1]):
            self._longest = others, points.curve
        return points._replace(curve=self._longest[1])

    def send_report(self) -> None:
        """Report the options, the data, the card and the curve."""
        super().send_report()
        if self.model:
            colors = QColor("white"), QColor("black")
            self.report_raw("Card", card_html(self.model.scorecard, *colors, self._credit()))
        if self.curve.trials:
            self.report_plot()
            self.report_caption(CURVE)
