"""The pictures of an experiment: the mean ranks, and one learner against another."""

import numpy as np
from matplotlib.axes import Axes

from ...common.messages import counted
from ..experiments import significance
from ..experiments.comparison import Comparison
from ..experiments.significance import LEVEL, p_text
from .theme import AGAINST, FOR, Theme, shortened

#: More names than this would hide the points.
MOST_NAMES = 30


def draw_ranks(axes: Axes, comparison: Comparison, theme: Theme) -> None:
    """Draw Demšar's critical-difference diagram, with the best learner on the left."""
    n_data_sets, n = comparison.ranks.shape
    ranks = comparison.ranks.mean(axis=0)
    names = np.array(comparison.learners)[comparison.scored]
    critical = significance.critical_difference(n_data_sets, n)
    groups = significance.groups(np.sort(ranks), critical)
    room, top = 0.55 * (n - 1), 0.5 + 0.4 * len(groups)  # for the names, and for the bars
    for place, learner in enumerate(np.argsort(ranks, kind="stable")):
        on_left = place < n / 2
        depth = top + 0.5 + (place if on_left else n - 1 - place)
        end = 1 - 0.1 * room if on_left else n + 0.1 * room
        rank, color = ranks[learner], theme.color(learner)
        axes.plot([rank, rank, end], [0, depth, depth], color=color, linewidth=1.3)
        label = f" {shortened(names[learner], 28)} \n {rank:.2f} "
        axes.text(end, depth, label, ha="right" if on_left else "left", va="center")
    for i, (low, high) in enumerate(groups):
        axes.plot([low - 0.02, high + 0.02], [0.5 + 0.4 * i] * 2, color=theme.ink, linewidth=4)
    axes.plot([1, n], [0, 0], color=theme.ink, linewidth=1)
    for rank in range(1, n + 1):
        axes.plot([rank, rank], [0, -0.12], color=theme.ink, linewidth=1)
        axes.text(rank, -0.18, str(rank), ha="center", va="bottom")
    axes.plot([1, 1 + critical], [-0.9, -0.9], "|-", color=theme.ink, linewidth=1)
    axes.text(1, -1.05, f"Critical difference {critical:.2f}", va="bottom")
    axes.set(xlim=(1 - room, max(n + room, 1.1 + critical)), ylim=(max(top + n / 2 + 1, 5), -1.7))
    axes.set(xticks=[], yticks=[], frame_on=False)
    axes.set_title(f"{comparison.measure.title}: mean rank over {counted(n_data_sets, 'data set')}")
    caption = (
        f"Rank 1 is best. A bar joins learners that Nemenyi's test at {LEVEL} cannot tell apart."
    )
    if not np.isnan(p := significance.over_ranks(comparison.ranks)):
        caption += f"\nIn Friedman's test of all the learners together, p is {p_text(p)}."
    axes.set_xlabel(caption)


def draw_against(axes: Axes, comparison: Comparison, learner: int, theme: Theme) -> None:
    """Draw a point per data set, with the baseline's score across and a learner's upwards."""
    x, y = comparison.means[:, [comparison.baseline, learner]].T
    kinds = (
        (1, "^", AGAINST, "Better"),
        (0, "o", theme.tint(0.5), "Not significant"),
        (-1, "v", FOR, "Worse"),
    )
    for mark, marker, color, label in kinds:
        own = comparison.marks[:, learner] == mark
        axes.plot(x[own], y[own], marker, color=color, label=label, markersize=7)
    low, high = np.nanmin([x, y]), np.nanmax([x, y])
    margin = 0.1 * (high - low or high or 1)
    ends = low - margin, high + margin
    axes.plot(ends, ends, color=theme.tint(0.4), linewidth=1, linestyle="--", zorder=1)
    axes.set(xlim=ends, ylim=ends, box_aspect=1, title=comparison.measure.caption)
    axes.set_xlabel(shortened(comparison.learners[comparison.baseline], 40))
    axes.set_ylabel(shortened(comparison.learners[learner], 40))
    axes.legend(loc="lower left", bbox_to_anchor=(1, 0), title="Corrected t-test")
    if len(x) <= MOST_NAMES:
        _name_points(axes, comparison.names, x, y, gap=0.035 * (ends[1] - ends[0]))


def _name_points(axes: Axes, names: list[str], x: np.ndarray, y: np.ndarray, gap: float) -> None:
    """Write the names right of the points, from the top down, each below those that are near."""
    line = {"arrowstyle": "-", "linewidth": 0.4, "color": "gray", "relpos": (0, 0.5)}
    taken: list[tuple[float, float]] = []
    for i in (i for i in np.argsort(-y) if not np.isnan(x[i] + y[i])):
        height = min([y[i], *(at - gap for left, at in taken if abs(left - x[i]) < 6 * gap)])
        taken.append((x[i], height))
        place, name = (x[i] + 1.2 * gap, height), shortened(names[i], 18)
        axes.annotate(name, (x[i], y[i]), place, va="center", size="small", arrowprops=line)
