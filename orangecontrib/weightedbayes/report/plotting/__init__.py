"""Effects, drawn with matplotlib: for `Scorecard.plot`, the page and the widgets alike."""

from .figure import draw_term, plot
from .panel import Panel
from .theme import Theme
