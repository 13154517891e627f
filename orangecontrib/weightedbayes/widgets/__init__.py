"""The canvas category "Weighted Bayes". Orange reads the names below when it finds the add-on."""

from pathlib import Path

from ..common.messages import LISTENERS
from .learning.notices import notify

LISTENERS.append(notify)

NAME = "Weighted Bayes"
DESCRIPTION = "Naive Bayes with weighted attributes, and the reasons for its predictions."
ICON = "icons/Category.svg"
BACKGROUND = "#C9C2F5"
PRIORITY = 100

#: Where F1 looks. The pages are made from doc/widgets when the package is built.
#: Orange formats the path, so braces in it are doubled.
_INDEX = str(Path(__file__).with_name("help") / "index.html")
WIDGET_HELP_PATH = ((_INDEX.replace("{", "{{").replace("}", "}}"), None),)
