"""New rows as a scorecard reads them."""

import numpy as np
import pandas as pd

from ..columns.matching import columns_of, match, outside_span
from ..common.matrices import Matrix
from ..common.messages import caution, listing
from .card import Card


def match_rows(card: Card, frame: pd.DataFrame) -> Matrix:
    """Return a DataFrame's rows with a column for each of the scorecard's features."""
    if not isinstance(frame, pd.DataFrame):
        raise ValueError(f"Expected a pandas DataFrame, not {type(frame).__name__}.")
    X = match(card.features, columns_of(frame, card.features), lambda f: blanks_count(card, f))
    if card.preprocessed:
        caution_if_raw(card, X)
    return X


def blanks_count(card: Card, name: str) -> bool:
    """Tell whether a feature's entry for missing is evidence."""
    return name in card.positions and bool(card.terms[card.positions[name]].scores[-1].any())


def caution_if_raw(card: Card, X: Matrix) -> None:
    """Warn of columns that have a preprocessed feature's name, but seem not to be preprocessed."""
    if not isinstance(X, np.ndarray):
        return
    names = [
        feature.name
        for feature, term, values in zip(card.features, card.terms, X.T, strict=False)
        if outside_span(feature, values)
        or (term.counts is not None and not term.counts[-1].any() and np.isnan(values).any())
    ]
    if names:
        caution(
            f"The model expects preprocessed columns, and the values of {listing(names)} are "
            "unlike those in training. Apply the same preprocessors first."
        )
