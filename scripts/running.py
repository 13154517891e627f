"""Runs a workflow as the canvas does, but with no window: for screenshots and for tests."""

import time
from functools import cache
from pathlib import Path
from typing import Any

from AnyQt.QtCore import QEvent
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.canvas.config import Config
from orangecanvas.registry import WidgetDescription, WidgetRegistry
from orangecanvas.scheme.readwrite import PickleFallback
from orangewidget.utils.signals import LazyValue

PATIENCE = 300  # seconds; reached only if a widget hangs


@cache
def application() -> QApplication:
    """Return the application, and keep it alive."""
    # WebEngine, which some of Orange's widgets import, must be loaded before there is one.
    import orangewidget.report.owreport  # noqa: F401

    return QApplication.instance() or QApplication(["orange"])


@cache
def registry() -> WidgetRegistry:
    """Return the installed widgets, found through their entry points as in the canvas."""
    application()
    found = WidgetRegistry()
    Config.widget_discovery(found).run(Config.widgets_entry_points())
    return found


def our_widgets() -> list[WidgetDescription]:
    """Return this add-on's widgets, of both its categories."""
    return [*registry().widgets("Weighted Bayes"), *registry().widgets("Scorecards")]


def load(path: Path) -> "Workflow":
    """Open and run a workflow. Raise where the canvas would show its security prompt."""
    widgets = registry()
    scheme = Config.workflow_constructor()
    scheme.set_runtime_env("basedir", str(path.parent))
    with path.open("rb") as file:
        scheme.load_from(file, registry=widgets, pickle_fallback=PickleFallback.RESTRICTED)
    return Workflow(scheme)


class Workflow:
    """A running scheme; `workflow[title]` is a widget. Close it by using it in `with`."""

    def __init__(self, scheme: Any) -> None:
        self.scheme = scheme
        self.widgets = {node.title: scheme.widget_for_node(node) for node in scheme.nodes}
        self.settle()

    def __getitem__(self, title: str) -> Any:
        return self.widgets[title]

    def __enter__(self) -> "Workflow":
        return self

    def __exit__(self, *_: object) -> None:
        for widget in self.widgets.values():
            widget.saveSettings = lambda: None  # or they would become the user's defaults
        self.scheme.clear()
        QApplication.sendEvent(self.scheme, QEvent(QEvent.Close))
        QTest.qWait(0)

    def settle(self) -> None:
        """Wait until no widget is working and no signal is on its way."""
        deadline, quiet_turns = time.monotonic() + PATIENCE, 0
        # Widgets also put work off to a later turn of the event loop, so one quiet turn is too few.
        while quiet_turns < 5:
            if time.monotonic() > deadline:
                raise TimeoutError(f"'{self.scheme.title}' does not finish.")
            QTest.qWait(10)
            busy = self.scheme.signal_manager.has_pending() or any(
                widget.isInvalidated() or widget.processingState for widget in self.widgets.values()
            )
            quiet_turns = 0 if busy else quiet_turns + 1

    def received(self, title: str, name: str) -> Any:
        """Return what reaches a widget's input, once the workflow has settled."""
        self.settle()
        (link,) = (
            link
            for link in self.scheme.links
            if (link.sink_node.title, link.sink_channel.name) == (title, name)
        )
        (value,) = self.scheme.signal_manager.link_contents(link).values()
        return value.get_value() if LazyValue.is_lazy(value) else value
