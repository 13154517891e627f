"""What Export Model shows of a validation: the decision curve, and the page's tables."""

from collections.abc import Iterator
from html import escape

from AnyQt.QtCore import QSize, Signal
from AnyQt.QtWidgets import QTextBrowser
from matplotlib.backend_bases import MouseEvent
from matplotlib.figure import Figure

from ...report.plotting import Panel
from ...report.plotting.validation import draw_decision_curve
from ...report.validation import Validation, report
from ..effects.view import EffectView


class DecisionCurve(EffectView):
    """The net benefit by cut-off. A click picks the class and the nearest cut-off."""

    picked = Signal(str, float)

    def __init__(self) -> None:
        self._found: Validation | None = None
        super().__init__()
        self.mpl_connect("button_press_event", self._pick)

    def sizeHint(self) -> QSize:
        return QSize(540, 230)

    def show_validation(self, found: Validation | None) -> None:
        """Draw the curve, which only two classes have."""
        self._found = found if found is not None and found.cutoffs is not None else None
        self.setVisible(self._found is not None)
        self._rebuild()

    def _fill(self, figure: Figure) -> Iterator[Panel]:
        panels = list(super()._fill(figure))  # clears the figure
        if (found := self._found) is not None:
            cutoff, theme = found.card.cutoff, self.theme
            chosen = cutoff.probability if cutoff and cutoff.target == found.target else None
            with theme.applied():
                theme.dress(axes := figure.subplots())
                draw_decision_curve(axes, found, theme, chosen)
                axes.set_title("Click to set the cut-off")
                axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
        return iter(panels)

    def _nearest(self, event: MouseEvent) -> list[float] | None:
        if self._found is None or self._found.cutoffs is None or event.xdata is None:
            return None
        cutoffs = self._found.cutoffs
        return cutoffs.iloc[(cutoffs["probability"] - event.xdata).abs().argmin()].tolist()

    def _pick(self, event: MouseEvent) -> None:
        if self._found is not None and (row := self._nearest(event)):
            self.picked.emit(self._found.target, row[0])

    def _set_tooltip(self, event: MouseEvent) -> None:
        text = "From {:.1%}: flagged {:.1%}, precision {:.1%}, recall {:.1%}, net benefit {:.3f}"
        row = self._nearest(event)
        self.setToolTip(text.format(*row).replace("nan%", "unknown") if row else "")


def show_report(view: QTextBrowser, found: Validation | None) -> None:
    """Write a validation out, and stay at the place that the user has scrolled to."""
    parts = ["Connect Test Data or Evaluation Results, to see how well the model predicts."]
    if found is not None:
        parts = [f"<p>{escape(text)}</p>" for text in (report.source(found), *found.notes)]
        answers = (f"<b>{topic}:</b> {escape(text)}" for topic, text, _ in report.answers(found))
        parts.append(f"<p>{'<br>'.join(answers)}</p>")
        for title, table, text in report.sections(found):
            parts.append(f"<h4>{title}</h4>{table.html()}<p>{escape(text)}</p>")
    place = view.verticalScrollBar().value()
    view.setHtml("<style>td, th { padding-right: 10px; white-space: pre }</style>" + "".join(parts))
    view.verticalScrollBar().setValue(place)
