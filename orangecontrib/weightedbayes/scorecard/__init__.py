"""The scorecard: a fitted model as a plain value, with all that reads one. No Orange, no Qt."""

from .card import Scorecard
from .explanation import CLASS_WEIGHTS, Explanation
from .features import Feature
from .terms import About, Term

__all__ = ["CLASS_WEIGHTS", "About", "Explanation", "Feature", "Scorecard", "Term"]
