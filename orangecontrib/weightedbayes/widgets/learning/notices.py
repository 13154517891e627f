"""Shows the canvas's user what a model says about new rows.

Orange's Predictions and Test and Score let Python's warnings go to the log, which nobody has open.
"""

from html import escape

import Orange.canvas
from AnyQt.QtCore import QObject, Signal, Slot
from orangecanvas.utils.overlay import Notification

TITLE = "Check the rows being scored"


class _Messenger(QObject):
    """Brings a text from any thread to that of the canvas, which imports this module."""

    arrived = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.arrived.connect(self._show)

    @Slot(str)
    def _show(self, text: str) -> None:
        server, html = Orange.canvas.notification_server_instance, f"<p>{escape(text)}</p>"
        if server and all(waiting.text != html for waiting in server.getNotificationQueue()):
            server.registerNotification(Notification(TITLE, html, accept_button_label="OK"))


_messenger = _Messenger()


def notify(text: str) -> None:
    """Put a notice in the corner of the canvas, unless the same one is waiting there."""
    if Orange.canvas.notification_server_instance is not None:
        _messenger.arrived.emit(text)
