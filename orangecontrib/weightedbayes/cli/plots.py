"""The command's charts, drawn by matplotlib straight to a file, with no display."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..common.writing import replacing
from ..export.marks import PLOT_METADATA
from ..report.experiments import paper
from ..report.experiments.comparison import Comparison
from ..report.plotting import Theme
from ..report.vocabulary import weight_text
from . import terminal

MOST_BARS = 50
ROW_INCHES = 0.3
_MARKERS = "osD^vPX<>p*hd"


def draw_weights(
    weights: dict[str, float], kind: str, meaning: str, title: str, path: Path
) -> None:
    """Draw sorted weights as bars. Their `kind` is "weight" or "importance"."""
    names, values = list(weights)[:MOST_BARS], list(weights.values())[:MOST_BARS]
    which = f", the largest {MOST_BARS} of {len(weights):,}" if len(weights) > MOST_BARS else ""
    with _figure(path, 8, len(names)) as (figure, theme):
        axes = figure.subplots()
        bars = axes.barh(range(len(names)), values, color=theme.color(0))
        axes.bar_label(bars, list(map(weight_text, values)), padding=3)
        _name_rows(axes, names, theme)
        axes.set_xlim(0, 1.1 * (max(values, default=0) or 1))
        axes.set_xlabel(f"{kind.capitalize()} ({meaning})")
        axes.set_title(f"Attribute {kind}s of {terminal.shortened(title)}{which}")


def draw_comparisons(comparisons: list[Comparison], path: Path) -> None:
    """Draw a panel per measure, with a row per data set and a mark per learner."""
    names, learners = comparisons[0].names, comparisons[0].learners
    n_rows = (len(names) + 1) * max(1, len(learners) / 5)
    with _figure(path, 4 + 4 * len(comparisons), n_rows + 2) as (figure, theme):
        panels = figure.subplots(ncols=len(comparisons), sharey=True, squeeze=False)[0]
        for axes, comparison in zip(panels, comparisons, strict=True):
            scores, complete = comparison.means, comparison.means[comparison.complete]
            means = complete.mean(axis=0) if len(complete) else scores[0] * np.nan
            # Learners with the same score would hide each other on one line.
            offsets = np.linspace(-0.45, 0.45, len(learners) + 2)[1:-1]
            for i, marker in zip(range(len(learners)), cycle(_MARKERS)):
                rows = np.arange(len(names) + 1) + offsets[i]
                marks = [*scores[:, i], means[i]]
                axes.plot(marks, rows, marker, color=theme.color(i), label=learners[i])
            _mark_published(axes, comparison, theme)
            for row in range(0, len(names) + 1, 2):
                axes.axhspan(row - 0.5, row + 0.5, color=theme.tint(0.05), zorder=0)
            axes.grid(axis="x", color=theme.tint(0.15))
            axes.set_xlabel(comparison.measure.caption)
            _name_rows(axes, [*names, "Mean"], theme)
        panels[0].get_yticklabels()[-1].set_fontweight("bold")
        handles, labels = panels[0].get_legend_handles_labels()
        figure.legend(handles, labels, loc="outside upper center", ncols=min(6, len(labels)))


def _mark_published(axes: Axes, comparison: Comparison, theme: Theme) -> None:
    """Draw each of the paper's columns as ticks, in the colour of our learner for it."""
    ours = [paper.counterpart(learner) for learner in comparison.learners]
    for column, figures in enumerate(comparison.published.T):
        color = theme.color(ours.index(column) if column in ours else len(ours) + column)
        marks, label = [*figures, figures.mean()], paper.COLUMNS[column]
        axes.plot(marks, range(len(marks)), "|", color=color, label=label, ms=14, mew=2)


def _name_rows(axes: Axes, names: list[str], theme: Theme) -> None:
    theme.dress(axes)
    axes.set_yticks(range(len(names)), map(terminal.shortened, names))
    axes.set_ylim(len(names) - 0.5, -0.5)


@contextmanager
def _figure(path: Path, width: float, n_rows: float) -> Iterator[tuple[Figure, Theme]]:
    theme = Theme(font_size=10)
    with theme.applied(), warnings.catch_warnings(record=True, action="always") as caught:
        figure = Figure((width, min(1.2 + ROW_INCHES * n_rows, 100)), layout="constrained")
        yield figure, theme
        with replacing(path) as temporary:
            figure.savefig(temporary, dpi=150, metadata=PLOT_METADATA)
    if any("Glyph" in str(warning.message) for warning in caught):
        terminal.warning(f"No installed font has all the characters of the names in {path}.")
