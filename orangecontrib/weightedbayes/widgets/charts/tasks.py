"""Ties work in a background thread to its widget."""

from concurrent.futures import CancelledError

from Orange.widgets.utils.concurrent import TaskState

from ...common.blocks import Progress


def progress_of(state: TaskState) -> Progress:
    """Return a reporter that moves the progress bar, and ends the work once it is cancelled."""

    def advance(fraction: float) -> None:
        if state.is_interruption_requested():
            raise CancelledError
        state.set_progress_value(100 * fraction)

    return advance
