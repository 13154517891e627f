"""The curves of a validation: ROC, calibration and net benefit."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase
from matplotlib.ticker import PercentFormatter

from ..validation.findings import Findings
from .theme import COLORS, Theme, shortened

SIZE = (9, 3.1)  # inches


def draw_validation(figure: FigureBase, found: Findings, theme: Theme) -> None:
    """Fill a figure with the ROC and calibration curves, and for two classes the decision curve."""
    with theme.applied():
        roc, calibration, *decision = figure.subplots(1, 2 if found.cutoffs is None else 3)
        for axes in roc, calibration, *decision:
            theme.dress(axes)
            axes.grid(color=theme.tint(0.1))
            axes.set_box_aspect(1)
        for axes in roc, calibration:
            axes.plot([0, 1], [0, 1], color=theme.tint(0.4), linewidth=0.8, linestyle=":")
            axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
            for axis in axes.xaxis, axes.yaxis:
                axis.set_major_formatter(PercentFormatter(1))
        _draw_roc(roc, found, theme)
        _draw_calibration(calibration, found, theme)
        for axes in decision:
            draw_decision_curve(axes, found, theme, found.cutoff and found.cutoff.probability)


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
        names = [f"For '{names[0]}'", "At the cut-off" if found.cutoff else "At 50%"]
    if named:
        legend = axes.legend(lines, ["-"] * len(lines), loc="lower right")
        # Older matplotlib drops a label that starts with an underscore.
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(name)


def _draw_calibration(axes: Axes, found: Findings, theme: Theme) -> None:
    assert found.bands is not None
    of = "right predictions" if found.target is None else f"'{shortened(found.target, 20)}'"
    axes.set(title="Calibration", xlabel=f"Predicted rate of {of}", ylabel="Observed rate")
    predicted, observed, low, high = found.bands.loc[:, "predicted":"high"].to_numpy().T
    axes.vlines(predicted, low, high, color=theme.color(0), linewidth=1, alpha=0.6)
    axes.plot(predicted, observed, "o-", color=theme.color(0), linewidth=1.4, markersize=4)
    if found.measures and found.target is not None:
        names = {
            "Slope": "calibration_slope",
            "Intercept": "calibration_intercept",
            "Brier": "brier",
        }
        figures = {label: found.measures[name] for label, name in names.items()}
        text = "\n".join(f"{label} {x:z.3f}" for label, x in figures.items() if not np.isnan(x))
        axes.text(0.97, 0.03, text, ha="right", va="bottom", transform=axes.transAxes)
    # A rare class would crowd into the corner.
    if (top := 1.1 * max(predicted.max(), high.max())) < 0.7:
        axes.set(xlim=(-0.02 * top, top), ylim=(-0.02 * top, top))


def draw_decision_curve(axes: Axes, found: Findings, theme: Theme, chosen: float | None) -> None:
    """Draw the net benefit by cut-off, beside that of flagging all rows or none."""
    assert found.cutoffs is not None and found.confusion is not None and found.target is not None
    cutoffs, benefits = found.cutoffs[["probability", "net_benefit"]].to_numpy().T
    rate = found.confusion.loc[found.target].sum() / found.confusion.to_numpy().sum()
    of_all = rate - (1 - rate) * cutoffs / np.maximum(1 - cutoffs, 1e-9)
    axes.plot(cutoffs, benefits, color=theme.color(0), linewidth=1.7, label="Model")
    axes.plot(cutoffs, of_all, color=theme.color(1), linewidth=1, label="Flag all")
    axes.axhline(0, color=theme.tint(0.4), linewidth=0.8, linestyle=":", label="Flag none")
    if chosen is not None:
        axes.axvline(chosen, color=theme.ink, linewidth=0.8, label="Cut-off")
    # A rare class has nothing to show at high cut-offs.
    useful = cutoffs[found.cutoffs["flagged"] > 0].max(initial=chosen or 0)
    top, label = rate or 1, f"Cut-off for '{shortened(found.target, 16)}'"
    axes.set(xlim=(0, min(1.1 * useful + 0.02, 1)), ylim=(-0.15 * top, 1.08 * top))
    axes.set(title="Decision curve", xlabel=label, ylabel="Net benefit")
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(loc="upper right")
