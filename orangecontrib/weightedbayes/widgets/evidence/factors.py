"""The factors of naive Bayes' product for one row, written as the textbook writes them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...model.card import Card
from ...model.scoring import without_vetoes
from ...report.conditionals import denominators, smoothing
from ...report.network import Network
from ...report.parts import entry_of, rest_name, signed, strongest_first
from ...report.vocabulary import is_tree_augmented, starts_at_prior
from .scored import ScoredRows
from .values import dense_row

#: A longer product is written with a gap.
MOST_FACTORS = 20


class Factor(NamedTuple):
    """A factor of the product, and a line of the sum. Its arrays are over the model's classes."""

    name: str
    scores: np.ndarray  # the weight times the logarithm
    value: str = ""
    weight: float | None = None
    logs: np.ndarray | None = None  # of P(a | c); NaN if the value is no evidence
    totals: np.ndarray | None = None  # the smoothed denominators, if P(a | c) is counted
    is_density: bool = False
    unused: str = ""  # why the weight is 0

    def fraction(self, c: int) -> str:
        """Write P(a | c) as a fraction of smoothed counts; "" if it is not counted."""
        if self.logs is None or self.totals is None or np.isnan(self.logs[c]) or not self.totals[c]:
            return ""
        return f"{_count(math.exp(self.logs[c]) * self.totals[c])}/{_count(self.totals[c])}"

    def text(self, c: int) -> str:
        """Write the factor, with its weight as the exponent."""
        base = self.fraction(c) or exp_text((self.scores if self.logs is None else self.logs)[c])
        exponent = f"{self.weight or 1:.3g}"
        return base if exponent == "1" else f"({base})^{exponent}"


def factors(scored: ScoredRows, row: int, n_shown: int | None) -> list[Factor]:
    """Return the prior, the `n_shown` strongest attributes in their order, and all the rest."""
    card, attributes = scored.model.scorecard, _attributes(scored, row)
    known = np.isfinite(card.intercept)
    scores = np.reshape([factor.scores for factor in attributes], (-1, len(known)))
    order = strongest_first(np.ptp(without_vetoes(scores[:, known]), axis=1))
    n_shown = len(order) if n_shown is None or len(order) <= n_shown + 1 else n_shown
    found = [_prior(card), *(attributes[i] for i in sorted(order[:n_shown]))]
    if len(rest := order[n_shown:]):
        found.append(Factor(rest_name(len(rest), "attribute"), scores[rest].sum(axis=0)))
    if card.class_shift is not None:
        found.append(Factor("Class weights", card.class_shift))
    return found


def product_text(lines: Sequence[Factor], c: int) -> str:
    """Multiply a class's factors, with the prior last. Those that are 1 for all are left out."""
    prior, *others = lines
    texts = [factor.text(c) for factor in others if factor.scores.any()]
    if len(texts) > MOST_FACTORS:
        texts[MOST_FACTORS:] = ["…"]
    product = exp_text(sum(factor.scores[c] for factor in lines))
    return f"{' × '.join([*texts, prior.text(c)])} = {product}"


def exp_text(log: float) -> str:
    """Write the number that has this logarithm. Only a true zero is written as 0."""
    if abs(log) > 700:  # beyond what a float holds
        return "0" if log == -math.inf else f"exp({signed(log)})"
    number = math.exp(log)
    if 0.002 <= number < 1e6:
        return f"{number:.4f}"
    return f"{number:.6f}" if 1e-5 <= number < 1 else f"{number:.1e}"


def _count(count: float) -> str:
    return f"{count:.3g}" if count < 0.01 else f"{round(count, 3):.12g}"


def _prior(card: Card) -> Factor:
    totals = None
    if card.class_counts is not None and starts_at_prior(card):
        total = card.class_counts.sum() + smoothing(card) * np.isfinite(card.prior).sum()
        totals = np.full(len(card.classes), total)
    return Factor("Prior P(c)", card.prior, logs=card.prior, totals=totals)


def _attributes(scored: ScoredRows, row: int) -> list[Factor]:
    """Return a factor for each feature."""
    card, cells = scored.model.scorecard, scored.values.cells(row)
    matched, X = dense_row(scored.X, row), scored.X[row : row + 1]
    lines, totals = card.scoring.lines(X)[0], denominators(card)
    # The scoring's `contributions` would hide the zeros of a row that has one for every class.
    densities = {i: scores[0] for i, _, scores in card.scoring.on_curves(X) if len(scores)}
    found = []
    for i, feature in enumerate(card.features):
        term, line = card.terms[i], lines[i]
        value, label = entry_of(card, term, matched, cells, scored.values.binned)
        value += f" ({label.strip('()')})" if label else ""
        scores = densities.get(i, card.scoring.table[line])
        weight = term.weight
        if is_tree_augmented(card):  # its `weight` is an importance, and not the exponent
            weight = (card.about.factor or 1.0) if term.scores.any() else 0.0
        factor = Factor(term.name, scores, value, weight)
        if not weight:
            factor = factor._replace(unused=scored.unused.get(term.name) or "its weight is 0")
        elif i in densities:
            factor = factor._replace(logs=scores / weight, is_density=True)
        elif feature.is_count:
            factor = factor._replace(weight=None)
        elif not scores.any():
            factor = factor._replace(logs=np.full(len(scores), np.nan))
        else:
            factor = factor._replace(logs=scores / weight, totals=totals[line])
        found.append(factor)
    return _with_parents(card, found, lines)


def _with_parents(card: Card, plain: list[Factor], lines: np.ndarray) -> list[Factor]:
    """Put P(a | parent, c) in place of P(a | c), for each edge of a tree that counts in the row."""
    network, found = Network(card), list(plain)
    for (parent, child), line in zip(card.scoring.pairs, lines[len(plain) :], strict=True):
        own, entry = plain[child], lines[parent] - card.scoring.coding.starts[parent]
        if not own.weight or own.totals is None or line == card.scoring.no_evidence:
            continue
        if (totals := network.denominators(own.name, entry)) is not None:
            scores = own.scores + card.scoring.table[line]
            found[child] = Factor(
                f"{own.name} | {plain[parent].name}",
                scores,
                f"{own.value} | {plain[parent].value}",
                own.weight,
                scores / own.weight,
                np.where(totals > 0, totals, own.totals),
            )
    return found
