"""The curves of a validation: ROC and calibration."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase
from matplotlib.ticker import PercentFormatter

from ..effects import Z
from ..validation.findings import Findings
from .theme import COLORS, Theme, shortened

HEIGHT = 3.5  # inches


def draw_validation(figure: FigureBase, found: Findings, theme: Theme) -> None:
    """Fill a figure with the ROC and the calibration curve of rows that have classes."""
    with theme.applied():
        roc, calibration = figure.subplots(1, 2)
        for axes in roc, calibration:
            theme.dress(axes)
            axes.plot([0, 1], [0, 1], color=theme.tint(0.4), linewidth=0.8, linestyle=":")
            axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
            axes.grid(color=theme.tint(0.1))
            for axis in axes.xaxis, axes.yaxis:
                axis.set_major_formatter(PercentFormatter(1))
        _draw_roc(roc, found, theme)
        _draw_calibration(calibration, found, theme)


def _draw_roc(axes: Axes, found: Findings, theme: Theme) -> None:
    axes.set(title="ROC curve", xlabel="False positive rate", ylabel="True positive rate")
    if not found.roc:
        axes.text(0.5, 0.75, "All rows have one class.", ha="center")
        return
    named, lines = len(found.roc) <= len(COLORS), []
    for i, curve in enumerate(found.roc.values()):
        rates = curve["false positive rate"], curve["true positive rate"]
        width, alpha = (1.7, 1) if named else (1, 0.35)
        lines += axes.plot(*rates, color=theme.color(i * named), linewidth=width, alpha=alpha)
    names = [shortened(name, 20) for name in found.roc]
    if found.target is not None and found.confusion is not None:
        counts, target = found.confusion, found.target
        others = counts.drop(index=target)
        false = others[target].sum() / others.to_numpy().sum()
        true = counts.loc[target, target] / counts.loc[target].sum()
        lines += axes.plot(false, true, "o", color=theme.ink, markersize=5)
        names = [f"For '{names[0]}'", "At the cut-off" if found.card.cutoff else "At 50%"]
    if named:
        legend = axes.legend(lines, ["-"] * len(lines), loc="lower right")
        # Older matplotlib drops a label that starts with an underscore.
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(name)


def _draw_calibration(axes: Axes, found: Findings, theme: Theme) -> None:
    assert found.bands is not None
    of = "right predictions" if found.target is None else f"'{shortened(found.target, 20)}'"
    axes.set(title="Calibration", xlabel=f"Predicted rate of {of}", ylabel="Observed rate")
    predicted, observed, rows = found.bands[["predicted", "observed", "rows"]].to_numpy().T
    low, high = _wilson(observed, rows / rows.sum() * found.n_labelled)
    axes.vlines(predicted, low, high, color=theme.color(0), linewidth=1, alpha=0.6)
    axes.plot(predicted, observed, "o-", color=theme.color(0), linewidth=1.4, markersize=4)
    # A rare class would crowd into the corner.
    if (top := 1.1 * max(predicted.max(), high.max())) < 0.7:
        axes.set(xlim=(-0.02 * top, top), ylim=(-0.02 * top, top))


def _wilson(rates: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the ends of 95% intervals, which stay within 0 and 1."""
    middle = rates + Z**2 / (2 * rows)
    margin = Z * np.sqrt(np.maximum(rates * (1 - rates), 0) / rows + Z**2 / (4 * rows**2))
    return (middle - margin) / (1 + Z**2 / rows), (middle + margin) / (1 + Z**2 / rows)
