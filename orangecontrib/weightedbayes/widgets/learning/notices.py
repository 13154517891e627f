"""Shows what a model says about new rows on the widget that scored them.

Orange's Predictions and Test and Score let Python's warnings go to the log, which nobody has open.
A notice lasts for as long as the widget has the inputs that caused it.
"""

from collections.abc import Sequence
from threading import current_thread, main_thread
from typing import Any, NamedTuple

import numpy as np
from AnyQt.QtCore import QObject, Signal, Slot
from AnyQt.QtWidgets import QApplication
from Orange.base import Learner, Model
from Orange.data import Table
from Orange.data.sql.table import SqlTable
from orangecanvas.scheme import SchemeNode
from orangecanvas.scheme.signalmanager import SignalManager
from orangewidget.utils.signals import LazyValue
from orangewidget.widget import OWBaseWidget

from ..shared.messages import say_all

#: Cross-validation may say much the same of every fold.
MOST_SHOWN = 10


class Notice(NamedTuple):
    """A warning about rows, and the widget's inputs that it speaks of."""

    text: str
    mild: bool
    causes: list[Any]


def _among(value: object, values: Sequence[object]) -> bool:
    return any(value is other for other in values)


def _inputs(widget: OWBaseWidget) -> list[Any]:
    """Return what is on the links into a widget; nothing if it is in no workflow."""
    manager = widget.signalManager
    scheme = manager.workflow() if isinstance(manager, SignalManager) else None
    if scheme is None or (node := scheme.node_for_widget(widget)) is None:
        return []
    links = scheme.find_links(sink_node=node)
    values = [v for link in links if link.enabled for v in manager.link_contents(link).values()]
    return [v.get_value() if LazyValue.is_lazy(v) and v.is_cached else v for v in values]


class _Board(QObject):
    """The notices of one widget, which is its parent."""

    def __init__(self, widget: OWBaseWidget) -> None:
        super().__init__(widget)
        self._notices: list[Notice] = []
        for group in widget.Warning, widget.Information:
            group.add_message("scored_rows")
        widget.signalManager.processingFinished.connect(self._drop_outdated)
        widget.processingStateChanged.connect(self._drop_at_new_run)

    def add(self, text: str, mild: bool, model: Model | None) -> None:
        """Show a text until the tables change, or the model or learner that is meant."""
        inputs, name = _inputs(self.parent()), getattr(model, "name", None)
        meant = [v for v in inputs if isinstance(v, Model) and v is model]
        meant = meant or [v for v in inputs if isinstance(v, Learner) and v.name == name]
        tables = [value for value in inputs if isinstance(value, Table)]
        if name and sum(isinstance(value, Learner | Model) for value in inputs) > 1:
            text = f"{name}: {text}"
        self._notices.append(Notice(text, mild, tables + meant if meant else inputs))
        self._show()

    @Slot()
    def _drop_outdated(self) -> None:
        if self._notices:
            inputs = _inputs(self.parent())
            self._notices = [n for n in self._notices if all(_among(c, inputs) for c in n.causes)]
            self._show()

    @Slot(int)
    def _drop_at_new_run(self, busy: int) -> None:
        """Start afresh when a setting, such as the way to test, has all rows scored again."""
        if busy and self.parent().signalManager.runtime_state() != SignalManager.Processing:
            self._notices = []
            self._show()

    def _show(self) -> None:
        widget = self.parent()
        for group, mild in (widget.Warning, False), (widget.Information, True):
            texts = list(dict.fromkeys(n.text for n in self._notices if n.mild == mild))
            say_all(group.scored_rows, texts, "Check the rows being scored", MOST_SHOWN)


def _is_scoring(widget: OWBaseWidget, rows: Table | None, in_background: bool) -> bool:
    """Tell whether a widget may be the one that called a model. Orange does not tell the model."""
    inputs = _inputs(widget)
    if not any(isinstance(value, Learner | Model) for value in inputs):
        return False
    if not in_background:
        # A node stays marked as pending while it handles the signals that have left the queue.
        manager = widget.signalManager
        node = manager.workflow().node_for_widget(widget)
        return bool(node.test_state_flags(SchemeNode.Pending) and not manager.is_pending(node))
    tables = [value for value in inputs if isinstance(value, Table)]
    has_rows = rows is None or any(
        isinstance(table, SqlTable) or np.isin(rows.ids[:1], table.ids).all() for table in tables
    )
    return has_rows and bool(widget.processingState or widget.isInvalidated())


class _Messenger(QObject):
    """Brings a text from any thread to that of the canvas, which imports this module."""

    arrived = Signal(str, bool, object, object, bool)

    def __init__(self) -> None:
        super().__init__()
        self.arrived.connect(self._deliver)

    @Slot(str, bool, object, object, bool)
    def _deliver(self, text: str, mild: bool, model: Any, rows: Any, in_background: bool) -> None:
        for widget in QApplication.allWidgets():
            if isinstance(widget, OWBaseWidget) and _is_scoring(widget, rows, in_background):
                (widget.findChild(_Board) or _Board(widget)).add(text, mild, model)


_messenger = _Messenger()


def notify(text: str, mild: bool, model: Model | None, rows: Table | None) -> None:
    """Put a warning on the widget that is scoring rows; if it is mild, a piece of information."""
    if QApplication.instance() is not None:
        _messenger.arrived.emit(text, mild, model, rows, current_thread() is not main_thread())
