"""The canvas categories "Weighted Bayes" and "Scorecards", and where their help is."""

from importlib.metadata import distribution
from pathlib import Path

from orangecanvas.registry import CategoryDescription
from orangecanvas.registry.discovery import WidgetDiscovery

from ..common.messages import LISTENERS
from .learning.notices import notify

LISTENERS.append(notify)

#: The widgets of "Weighted Bayes". All others are in "Scorecards".
CLASSROOM = (
    "Weighted Naive Bayes",
    "Selective Naive Bayes",
    "Tree-Augmented Naive Bayes",
    "Text Naive Bayes",
    "Attribute Weights",
    "Weight of Evidence",
    "Experimenter",
)

#: Where F1 looks. The pages are made from doc/widgets when the package is built.
#: Orange formats the path, so braces in it are doubled.
_INDEX = str(Path(__file__).with_name("help") / "index.html")
WIDGET_HELP_PATH = ((_INDEX.replace("{", "{{").replace("}", "}}"), None),)


def widget_discovery(discovery: WidgetDiscovery) -> None:
    """Register the categories and their widgets. Orange calls this when it finds the add-on."""
    project = distribution("Orange3-WeightedBayes")  # by which F1 finds the help
    # With equal priorities, no other add-on's category comes between the two.
    shared = {"package": __name__, "project_name": project.name, "priority": 100}
    classroom = CategoryDescription(
        name="Weighted Bayes",
        description="Naive Bayes and its variants, their calculations, and experiments.",
        icon="icons/Category.svg",
        background="#C9C2F5",
        **shared,
    )
    scorecards = CategoryDescription(
        name="Scorecards",
        description="Logistic models that a person can read, check and export.",
        icon="icons/Scorecards.svg",
        background="#BFE3A8",
        **shared,
    )
    discovery.handle_category(classroom)
    discovery.handle_category(scorecards)
    for widget in discovery.iter_widget_descriptions(__name__, distribution=project):
        widget.category = classroom.name if widget.name in CLASSROOM else scorecards.name
        discovery.handle_widget(widget)
