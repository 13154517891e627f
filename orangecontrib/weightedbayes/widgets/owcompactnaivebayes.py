"""The Compact Naive Bayes widget."""

from typing import Any

from AnyQt.QtCore import QSize
from AnyQt.QtGui import QColor
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..fit.recipes.compact import MOST_CONDITIONS
from ..learners import CompactNaiveBayesLearner, ScorecardModel
from ..model.points import Points, Trial
from ..report.points import points_of
from .charts.widget import IMAGE_WRITERS, make_room
from .learning.compact_card import CardView, CurveView, card_html
from .learning.logistic import FittedLearnerWidget
from .learning.options import Note, OptionBox

MOST_LINES = 200
NO_CARD = "The card is shown here once data is connected and fitted."
CURVE = "What each further line adds, measured on a quarter of the rows that was held out."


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
    max_lines = Setting(20)
    max_conditions = Setting(2)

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
            "With 2, a line may join two attributes, or name a range of one number.",
        )

    def add_main_layout(self) -> None:
        """Add the options, the card and the curve."""
        super().add_main_layout()
        gui.rubber(self.controlArea)
        self.card_view, self.curve, self.curve_note = CardView(), CurveView(), Note()
        self.curve.chosen.connect(self.controls.max_lines.setValue)
        self.mainArea.layout().setSpacing(4)
        for part in self.card_view, self.curve_note, self.curve:
            self.mainArea.layout().addWidget(part)
        self._longest: tuple[Any, tuple[Trial, ...]] = None, ()
        self._show(None)
        make_room(self)

    def sizeHint(self) -> QSize:
        """Leave room for twenty lines."""
        return QSize(1120, 720)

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
        card = model.scorecard if model else None
        self.card_view.show_card(card, NO_CARD)
        self.curve.show_points(self._with_longest_curve(model) if model else None)
        self.curve.setVisible(bool(self.curve.trials))
        self.curve_note.say(f"{CURVE} Click to choose a size." if self.curve.trials else "")

    def _with_longest_curve(self, model: ScorecardModel) -> Points:
        """Keep the larger sizes on offer when only the size has changed."""
        points = points_of(model.scorecard)
        others = model.learner.params | {"max_lines": None}
        if others != self._longest[0] or len(points.curve) > len(self._longest[1]):
            self._longest = others, points.curve
        return points._replace(curve=self._longest[1])

    def send_report(self) -> None:
        """Report the options, the data, the card and the curve."""
        super().send_report()
        if self.model:
            self.report_raw(
                "Card", card_html(self.model.scorecard, QColor("white"), QColor("black"))
            )
        if self.curve.trials:
            self.report_plot()
            self.report_caption(CURVE)
