"""Predictions, taken apart."""

from typing import NamedTuple

import numpy as np

#: The name of the part that `class_weight` adds to every row.
CLASS_WEIGHTS = "(class weights)"


class Explanation(NamedTuple):
    """The parts of predictions: `softmax(prior + contributions.sum(axis=1))` gives them back.

    `attributes` names the parts: attributes, then any pairs, then any class weights.
    """

    prior: np.ndarray  # (classes,): natural logarithms; -inf for a class with no rows
    contributions: np.ndarray  # (rows, parts, classes)
    attributes: list[str]
    classes: list[str]
