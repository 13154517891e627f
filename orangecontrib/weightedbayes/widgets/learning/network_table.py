"""The conditional probability table of a node of a tree-augmented model."""

from html import escape
from itertools import product
from typing import Any

import numpy as np
from AnyQt.QtGui import QColor

from ...common.softmax import softmax
from ...report.conditionals import probability_text
from ...report.effects import entry_labels, known_classes, rows_text
from ...report.network import Network
from ..charts.style import BLUE
from ..shared.lines import Heading, Lines

#: The opacity of the colour behind a probability of 1.
TINT = 140
IDLE = "It has one value or one interval, or there is only one class."


def _cell_text(cell: tuple[float, float]) -> str:
    return f"{probability_text(cell[0])} ({rows_text(cell[1])})"


class NodeTable(Lines):
    """An attribute's table or, with None, the class's. Each line is one distribution.

    A view asks only for the cells on the screen, so a table of any size shows at once.

    Attributes
    ----------
    caption : str
        HTML that names the table, and says how its figures come about.
    """

    def __init__(self) -> None:
        super().__init__([])
        self.caption = ""

    def show_node(self, network: Network | None, name: str | None = None) -> None:
        """Take a node's table or, without a network, none."""
        self.beginResetModel()
        self.headings, self.lines, self.caption = [], [], ""
        if network and name is not None and not network.is_used(name):
            self.caption = f"<p><b>{escape(name)}</b> is not used. {IDLE}</p>"
        elif network:
            self._read(network, name)
        self.endResetModel()

    def _read(self, network: Network, name: str | None) -> None:
        card, classes = network.card, known_classes(network.card)
        values = [card.classes[i] for i in classes]
        given: dict[str, list[str]] = {}
        if name is None:
            self._probabilities = softmax(card.prior[None, classes])[0]
            self._counts = np.asarray(card.class_counts)[None, classes]
            title, formula = f"P({card.target})", ""
        else:
            given, values = {card.target: values}, _values(network, name)
            if (parent := network.parent(name)) is not None:
                given[parent] = _values(network, parent)
            self._probabilities, self._counts = (
                np.concatenate(np.moveaxis(table[..., classes], -1, 0))
                for table in (network.probabilities(name), network.counts(name))
            )
            title, formula = f"P({name} | {', '.join(given)})", _formula(network, name)
        self.caption = (
            f"<p><b>{escape(title)}</b></p><p>The counts of the training rows are in brackets."
            f"<br>{formula}</p>"
        )
        self.lines = list(product(*given.values()))
        self.headings = [Heading(n, widest=max(own, key=len)) for n, own in given.items()]
        # The least probability has the most digits.
        extremes = zip(self._probabilities.min(axis=0), self._counts.max(axis=0), strict=True)
        for value, cell in zip(values, extremes, strict=True):
            self.headings.append(Heading(value, write=_cell_text, widest=_cell_text(cell)))

    def value(self, row: int, column: int) -> Any:
        """Return a given value, or a probability with its count."""
        place = row, column - len(self.lines[row])
        if place[1] < 0:
            return self.lines[row][column]
        return self._probabilities[place], self._counts[place]

    def tint(self, row: int, column: int) -> QColor | None:
        """Shade a cell by its probability."""
        if isinstance(cell := self.value(row, column), str):
            return None
        return QColor(*BLUE.getRgb()[:3], round(TINT * np.nan_to_num(cell[0])))


def _values(network: Network, name: str) -> list[str]:
    labels = entry_labels(network.card.feature(name))
    return [labels[i] for i in network.seen(name)]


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
    return f"Probability = {formula}"
