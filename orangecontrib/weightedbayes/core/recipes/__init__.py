"""Each learner's recipe, once: checked arguments, and the way from a `Dataset` to a scorecard."""

from .base import Recipe
from .counting import Scored, Selective, Weighted
from .dataset import Dataset
from .fitted import Pairwise, Refined
from .text import Text

__all__ = ["Dataset", "Pairwise", "Recipe", "Refined", "Scored", "Selective", "Text", "Weighted"]
