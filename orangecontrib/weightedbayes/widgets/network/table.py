"""A node's conditional probability table, as rich text for the window and the report."""

from collections.abc import Callable
from html import escape
from itertools import islice, product

import numpy as np
from AnyQt.QtGui import QColor

from ...common.softmax import softmax
from ...report.conditionals import probability_text
from ...report.effects import entry_labels, known_classes, rows_text
from ...report.network import Network
from ...report.text_table import TextTable
from ..charts.style import blend
from ..learning.search import ADDED

#: Qt lays out a larger table too slowly.
MOST_CELLS, MOST_VALUES = 5000, 200
#: How far the paper goes towards the colour behind a probability of 1.
TINT = 0.55


def table_html(network: Network, name: str | None, paper: QColor) -> str:
    """Return an attribute's table, or with None the class's. Each line is one distribution."""
    card, classes = network.card, known_classes(network.card)
    class_names = [card.classes[i] for i in classes]
    if name is None:
        rows = np.asarray(card.class_counts)[None, classes]
        return _html(
            card.target, {}, class_names, softmax(card.prior[None, classes])[0], rows, paper
        )

    def values(attribute: str) -> list[str]:
        labels = entry_labels(card.feature(attribute))
        return [labels[i] for i in network.seen(attribute)]

    if not network.is_used(name):
        reason = "It has one value or one interval, or there is only one class."
        return f"<p><b>{escape(name)}</b> is not used. {reason}</p>"
    given = {card.target: class_names}
    if (parent := network.parent(name)) is not None:
        given[parent] = values(parent)
    probabilities, counts = (
        np.concatenate(np.moveaxis(table[..., classes], -1, 0))
        for table in (network.probabilities(name), network.counts(name))
    )
    return _html(name, given, values(name), probabilities, counts, paper) + _formula(network, name)


def _formula(network: Network, name: str) -> str:
    """Say how a probability follows from its count, so that it can be checked by hand."""
    card, settings = network.card, network.card.about.settings
    if (m := settings.get("backoff")) and network.parent(name):
        formula = f"(count + {m:g} × P(value | class)) / (the line's sum + {m:g})"
    else:
        alpha = float(settings.get("alpha", 1))
        size = card.feature(name).size
        n_values = size + (size in network.seen(name))  # a learnt missing value is one more
        formula = f"(count + {alpha:g}) / (the line's sum + {alpha:g} × {n_values} values)"
    return f"<p>Probability = {formula}</p>"


def _html(
    name: str,
    given: dict[str, list[str]],
    values: list[str],
    probabilities: np.ndarray,
    counts: np.ndarray,
    paper: QColor,
) -> str:
    """Write a line for each combination of the `given` values. Arrays are (lines, values)."""
    shown = probabilities[: MOST_CELLS // min(len(values), MOST_VALUES), :MOST_VALUES]
    labels = list(islice(product(*given.values()), len(shown)))

    def table(figures: np.ndarray, write: Callable[[float], str], tint: float) -> str:
        def style(row: int, column: int) -> str:
            css = "padding-left: 6px; padding-right: 6px; vertical-align: bottom;"
            if row >= 0:
                css += "white-space: nowrap;"
            if row < 0 or column < len(given):
                return css
            color = blend(paper, ADDED, tint * shown[row, column - len(given)])
            return f"{css}background-color: {color.name()};"

        lines = [(*label, *map(write, figures[i, :MOST_VALUES])) for i, label in enumerate(labels)]
        return TextTable((*given, *values[:MOST_VALUES]), lines).html(style=style, words=len(given))

    title = f"P({name} | {', '.join(given)})" if given else f"P({name})"
    if shown.shape != probabilities.shape:
        title += f": {len(shown)} of {len(probabilities):,} lines"
        title += f", and {shown.shape[1]} of {len(values):,} values"
    return (
        f"<p><b>{escape(title)}</b></p>{table(probabilities, probability_text, TINT)}"
        f"<p><b>Counts of the training rows</b></p>{table(counts, rows_text, 0)}"
    )
