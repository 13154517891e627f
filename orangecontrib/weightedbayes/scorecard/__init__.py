"""The public class of a fitted model: a thin front over the value, its views and its exports."""

from ..features import Categorical, Datetime, Feature, Numeric, Word
from ..model.cutoff import Cutoff
from ..model.gaussian import GaussianTerm
from ..model.points import Condition, Line, Points
from ..model.terms import About, Term
from ..report.explanation import CLASS_WEIGHTS, Explanation
from .card import Scorecard

__all__ = [
    "CLASS_WEIGHTS",
    "About",
    "Categorical",
    "Condition",
    "Cutoff",
    "Datetime",
    "Explanation",
    "Feature",
    "GaussianTerm",
    "Line",
    "Numeric",
    "Points",
    "Scorecard",
    "Term",
    "Word",
]
