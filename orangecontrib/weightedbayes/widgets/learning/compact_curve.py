"""A plot of what each further line of a compact card buys."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ...common.messages import counted
from ...model.points import Trial
from ...report.plotting import Theme
from ..charts.chart import tooltip
from ..charts.figure import PickingView
from ..charts.style import BLUE, RED


def show_trials(view: PickingView, trials: Sequence[Trial], n_lines: int) -> None:
    """Draw the AUC on held-out rows by the number of lines, and mark the card's own number."""
    aucs = {trial.lines: trial.auc for trial in trials}

    def draw(axes: Axes, theme: Theme) -> None:
        axes.plot(list(aucs), list(aucs.values()), "o-", color=BLUE.name(), markersize=4)
        if n_lines in aucs:
            axes.plot(n_lines, aucs[n_lines], "o", color=RED.name(), markersize=8)
        # Differences of less than a hundredth are not blown up to fill the plot.
        low, high = axes.get_ylim()
        axes.set(xlabel="Lines", ylabel="Held-out AUC", ylim=(low - 0.01, high + 0.01))
        axes.xaxis.set_major_locator(MaxNLocator(15, integer=True, min_n_ticks=1))
        axes.grid(axis="y")

    view.tips = {trial.lines: _tooltip(trial) for trial in trials}
    view.show_plot(draw)


def _tooltip(trial: Trial) -> str:
    measures = {"AUC": trial.auc, "Accuracy": trial.accuracy, "Log loss": trial.log_loss}
    texts = [(name, f"{value:.3f}") for name, value in measures.items()]
    return tooltip(f"{counted(trial.lines, 'line')}, on held-out rows", texts)
