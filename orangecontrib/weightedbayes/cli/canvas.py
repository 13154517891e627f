"""`weightedbayes canvas`: the main example in Orange's canvas."""

import os
import sys
from argparse import Namespace
from importlib.util import find_spec


def run(options: Namespace) -> int:
    """Open the example workflow in Orange's canvas."""
    if not any(map(find_spec, ("PyQt6", "PyQt5"))):
        raise ValueError(
            "The canvas needs Qt, which is not installed. "
            f'Run: "{sys.executable}" -m pip install PyQt6 PyQt6-WebEngine'
        )
    # Qt would abort the process.
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise ValueError("The canvas needs a display. 'weightedbayes weights' works without one.")
    from ..examples import MAIN_WORKFLOW

    try:
        from Orange.canvas.__main__ import main
    except ImportError as error:
        raise ValueError(f"Qt is installed, but does not load: {error}") from error
    return main([sys.argv[0], str(MAIN_WORKFLOW)])
