"""Predictions, taken apart."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from ..common import limits
from ..common.matrices import Matrix
from ..common.softmax import softmax
from ..model.card import Card
from ..model.scoring import without_vetoes
from ..model.words import text_columns_of, without_text
from .display import AGAINST, FOR, box_html, more
from .parts import CLASS_WEIGHTS, PRIOR, rest_name, signed, strongest_first
from .text_table import TextTable

#: What a notebook shows.
MOST_ROWS, MOST_PARTS = 5, 6
#: Rows x words x classes, 130 MB. Past it the weakest words of a text are one part.
MOST_WORD_CELLS = 2**24
FEWEST_WORDS = 20
OTHER_WORDS = "(other words)"


class Explanation(NamedTuple):
    """The parts of predictions: `softmax(prior + contributions.sum(axis=1))` gives them back.

    `attributes` names the parts: attributes, then the words that the rows' texts have, then any
    pairwise interactions, then any class weights. A row whose classes are all vetoed gets the
    prior, so its contributions are 0.
    """

    prior: np.ndarray  # (classes,): natural logarithms; -inf for a class with no rows
    contributions: np.ndarray  # (rows, parts, classes)
    attributes: list[str]
    classes: list[str]

    def to_frame(self) -> pd.DataFrame:
        """Return a line per row and part, the prior first, and a column of scores per class.

        Examples
        --------
        >>> from orangecontrib.weightedbayes.estimators import WeightedNB
        >>> X = pd.DataFrame({"sky": ["sun", "rain"] * 5})
        >>> card = WeightedNB().fit(X, ["go", "stay"] * 5).scorecard_
        >>> card.explain(X[:1]).to_frame().shape
        (2, 2)
        """
        n_rows, _, n_classes = self.contributions.shape
        priors = np.broadcast_to(self.prior, (n_rows, 1, n_classes))
        scores = np.concatenate([priors, self.contributions], axis=1).reshape(-1, n_classes)
        parts = range(n_rows), [PRIOR, *self.attributes]
        index = pd.MultiIndex.from_product(parts, names=["row", "part"])
        return pd.DataFrame(scores, index, self.classes)

    def _repr_html_(self) -> str:
        """Show for the first rows what decides between the predicted class and the runner-up."""
        n_rows = len(self.contributions)
        boxes = "".join(_row_html(self, row) for row in range(min(n_rows, MOST_ROWS)))
        rest = more(n_rows - MOST_ROWS, "row") if n_rows else "An explanation of no rows"
        return f'<div style="display:flex;flex-wrap:wrap;gap:1em 2em">{boxes}</div>{rest}'


def explain(card: Card, X: Matrix) -> Explanation:
    """Do as `Scorecard.explain` does, for rows that are matched already."""
    if text_columns_of(card):
        return _with_words(card, sp.csr_array(X))
    limits.EXPLAINED_CELLS.check(X.shape[0], len(card.terms), len(card.classes))
    contributions, names = card.scoring.contributions(X), [term.name for term in card.terms]
    if card.class_shift is not None:
        shift = np.broadcast_to(card.class_shift, (X.shape[0], 1, len(card.classes)))
        contributions, names = np.hstack([contributions, shift]), [*names, CLASS_WEIGHTS]
    return Explanation(card.prior, contributions, names, list(card.classes))


def _with_words(card: Card, X: sp.csr_array) -> Explanation:
    """Explain with a part for each word that occurs, so that the vocabulary's size is no cost."""
    table, n_rows, n_classes = without_text(card), X.shape[0], len(card.classes)
    first = len(table.features)
    others = explain(table, X[:, :first])
    cells = X[:, first:].tocoo()
    there = cells.data > 0
    rows, words = cells.row[there], cells.col[there].astype(np.intp) + first
    scores = card.scoring.table[card.scoring.coding.slots(cells.data[there], words)]

    spreads = np.ptp(without_vetoes(scores)[:, np.isfinite(card.intercept)], axis=1)
    sizes = np.bincount(words, spreads)
    found, most = np.unique(words), MOST_WORD_CELLS // max(n_rows * n_classes, 1)
    named = np.sort(found[strongest_first(sizes[found])[: max(most, FEWEST_WORDS)]])
    names, parts = [card.features[i].name for i in named], np.zeros(len(card.features), np.intp)
    for text in text_columns_of(card).values():
        if len(rest := np.setdiff1d(np.intersect1d(text.places, found), named)):
            parts[rest] = len(names)
            names.append(f"{text.name}: {OTHER_WORDS}")
    parts[named] = np.arange(len(named))

    shape = n_rows, len(others.attributes) + len(names), n_classes
    limits.EXPLAINED_CELLS.check(*shape)
    contributions = np.zeros(shape)
    contributions[:, :first] = others.contributions[:, :first]
    contributions[:, first + len(names) :] = others.contributions[:, first:]
    np.add.at(contributions, (rows, first + parts[words]), scores)
    contributions[card.scoring.undecided(X)] = 0
    attributes = [*others.attributes[:first], *names, *others.attributes[first:]]
    return others._replace(contributions=contributions, attributes=attributes)


def _row_html(explanation: Explanation, row: int) -> str:
    prior, parts, classes = explanation.prior, explanation.contributions[row], explanation.classes
    scores = prior + parts.sum(axis=0)
    order = [i for i in np.argsort(-scores, kind="stable") if np.isfinite(prior[i])]
    best, rival = order[0], order[:2][-1]
    sizes = parts[:, best] - parts[:, rival]
    strongest = strongest_first(sizes)
    shown = [(PRIOR, prior[best] - prior[rival])]
    shown += [(explanation.attributes[i], sizes[i]) for i in strongest[:MOST_PARTS]]
    if len(rest := strongest[MOST_PARTS:]):
        shown.append((rest_name(len(rest), "part"), sizes[rest].sum()))
    end = max(abs(size) for _, size in shown if np.isfinite(size)) or 1
    rows = [(name, signed(size)) for name, size in shown]
    bars = [(min(abs(size) / end, 1), FOR if size > 0 else AGAINST) for _, size in shown]
    title = f"Row {row}: {classes[best]}, probability {softmax(scores[None])[0][0, best]:.3f}"
    return box_html(title, TextTable(("Part", f"Log odds against {classes[rival]}"), rows), bars)
