"""What Export Model shows of a validation: the decision curve, and the page's tables."""

from html import escape

from AnyQt.QtWidgets import QTextBrowser
from matplotlib.axes import Axes

from ...report.plotting import Theme
from ...report.plotting.validation import draw_decision_curve
from ...report.validation import Validation, report
from ..charts.figure import PickingView

TIP = "From {:.1%}: flagged {:.1%}, precision {:.1%}, recall {:.1%}, net benefit {:.3f}"


def show_curve(view: PickingView, found: Validation | None) -> None:
    """Draw the net benefit by cut-off, which only two classes have."""
    view.setVisible(found is not None and found.cutoffs is not None)
    if found is None or found.cutoffs is None:
        return
    cutoff = found.card.cutoff
    chosen = cutoff.probability if cutoff and cutoff.target == found.target else None

    def draw(axes: Axes, theme: Theme) -> None:
        draw_decision_curve(axes, found, theme, chosen)
        axes.set_title("Click to set the cut-off")
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))

    rows = found.cutoffs.to_numpy().tolist()
    view.tips = {row[0]: TIP.format(*row).replace("nan%", "unknown") for row in rows}
    view.show_plot(draw)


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
