"""Each learner's algorithm: checked arguments, and the way from a `Dataset` to a scorecard."""

from ..dataset import Dataset
from .base import Algorithm
from .compact import Compact
from .counting import Scored, Selective, Weighted
from .logistic import Pairwise, Refined
from .text import Text
from .tree_augmented import TreeAugmented
