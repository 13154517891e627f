"""The main area: the bars, and under them the derivation or the effect of one."""

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QResizeEvent
from AnyQt.QtWidgets import QSplitter

from ...features import Word
from ...learners.model import ScorecardModel
from ...model.words import text_columns_of
from ...report.vocabulary import is_counting
from ..charts.chart import Chart
from ..charts.view import ChartView
from ..effects.view import EffectView
from .densities import DensityTable
from .derivation import derivation, text_chart, word_chart

#: Of a plot alone, and of one under a table.
EFFECT_HEIGHT, DENSITY_HEIGHT = 360, 220


class Panels(QSplitter):
    """Shares its height by what the charts need, until the user drags the divider."""

    def __init__(self) -> None:
        super().__init__(Qt.Vertical, childrenCollapsible=False)
        self.bars, self.figures, self.effect = ChartView(selectable=True), ChartView(), EffectView()
        for view in self.bars, self.figures, self.effect:
            self.addWidget(view)
        self.effect.hide()
        self._dragged = False
        self.splitterMoved.connect(self._leave_to_user)

    def explain(
        self, model: ScorecardModel, name: str, label: str, by_class: bool, word_class: str
    ) -> None:
        """Take a bar apart. `label` names the model, where there are several."""
        card, title = model.scorecard, f"{name}, in {label}" if label else name
        if name not in model.part_weights:
            kind = "attribute or pair" if " × " in name else "attribute"
            self.show_chart(Chart(notes=[f"{title}: the model has no such {kind}."]))
        elif text := text_columns_of(card).get(name):
            self.show_chart(text_chart(title, card, text, model.domain.class_var, word_class))
        elif name in (card.about.text_weights or ()):
            self.show_chart(Chart(notes=[f"{title}: no word occurs in two different texts."]))
        elif name in card.positions and isinstance(card.feature(name), Word):
            self.show_chart(word_chart(title, card, name, model.domain.class_var))
        elif is_counting(card) or not _has_table(model, name):
            self.show_chart(derivation(model, name, title, by_class))
        else:
            self.effect.show_term(card, name)
            self._show_lower(effect=True)

    def show_chart(self, chart: Chart | None) -> None:
        """Put a chart under the bars, or nothing."""
        self.figures.set_chart(chart or Chart())
        if isinstance(chart, DensityTable):
            self.effect.show_plot(chart.draw)
        self._show_lower(figures=chart is not None, effect=isinstance(chart, DensityTable))

    def _show_lower(self, figures: bool = False, effect: bool = False) -> None:
        upper = self.sizes()[0]
        self.figures.setVisible(figures)
        self.effect.setVisible(effect)
        self._share(upper if self._dragged and upper < self.height() else None)

    def _share(self, upper: int | None = None) -> None:
        """Show the lower parts whole, unless that would cut the upper one to under half."""
        room = sum(self.sizes())
        figures = 0 if self.figures.isHidden() else self.figures.full_height()
        effect = 0 if self.effect.isHidden() else DENSITY_HEIGHT if figures else EFFECT_HEIGHT
        if upper is None:
            upper = min(self.bars.full_height(), max(room - figures - effect, room // 2))
        share = (room - upper) / (figures + effect or 1)
        self.setSizes([upper, round(share * figures), round(share * effect)])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self._dragged:
            self._share()

    def _leave_to_user(self) -> None:
        self._dragged = True


def _has_table(model: ScorecardModel, name: str) -> bool:
    """Tell a pair or an attribute from one that a preprocessor removed."""
    features = model.scorecard.features
    return name not in model.attribute_weights or any(name in (f.name, f.source) for f in features)
