"""The drop-down lists of Attribute Effects, and the line of help under its plot."""

from collections.abc import Callable, Sequence

from AnyQt.QtWidgets import QComboBox, QWidget

from ...report.plotting import Panel


def add_combo(box: QWidget, chosen: Callable[[int], None], tooltip: str) -> QComboBox:
    """Add a drop-down list that long names do not widen."""
    combo = QComboBox(
        toolTip=tooltip,
        minimumContentsLength=16,
        sizeAdjustPolicy=QComboBox.AdjustToMinimumContentsLengthWithIcon,
    )
    combo.activated.connect(chosen)
    box.layout().addWidget(combo)
    return combo


def hint(panels: Sequence[Panel], overview: bool, has_data: bool) -> str:
    """Say what a click does."""
    if not panels:
        return ""
    if overview:
        outline = " The orange outline is Data, over the training rows." * has_data
        return f"Click on a term to see it in full.{outline}"
    if not panels[0].scales:
        return "Choose one class to see the pair's rows and intervals, and to select cells."
    if not has_data:
        return "Connect Data to see its drift, and to send out the rows that you select."
    return "Click or drag to select rows. Ctrl or Shift adds to the selection."
