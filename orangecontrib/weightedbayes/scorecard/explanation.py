"""Predictions, taken apart."""

from typing import NamedTuple

import numpy as np
import pandas as pd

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

    def to_frame(self) -> pd.DataFrame:
        """Return a line per row and part, the prior first, and a column of scores per class."""
        n_rows, _, n_classes = self.contributions.shape
        priors = np.broadcast_to(self.prior, (n_rows, 1, n_classes))
        scores = np.concatenate([priors, self.contributions], axis=1).reshape(-1, n_classes)
        parts = range(n_rows), ["(prior)", *self.attributes]
        index = pd.MultiIndex.from_product(parts, names=["row", "part"])
        return pd.DataFrame(scores, index, self.classes)

    def _repr_html_(self) -> str:
        from .display import explanation_html

        return explanation_html(self)
