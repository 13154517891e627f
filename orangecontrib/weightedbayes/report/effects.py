"""What each term does to a class, in the form that every plot and table of effects reads."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..common.matrices import Matrix
from ..features import BLANK, Categorical, Feature, is_unseen
from ..model.card import Card
from ..model.terms import TIMES, Term

#: A 95% interval is this many standard errors to each side.
Z = 1.959964
#: An attribute's name, a pair's ("a × b"), or the names of a term's attributes.
TermName: TypeAlias = str | Sequence[str]
#: A value or bin of each of a term's features, by index.
Cell: TypeAlias = tuple[int, ...]


class WordList(Categorical):
    """Some words of a text, shown as if they were the values of one attribute."""

    kind = "word"


class Effect(NamedTuple):
    """One term's effect on one class. Arrays have an axis per feature, with blanks last.

    Attributes
    ----------
    features : tuple of Feature
    target : str
    values : array
        The class's score less the mean of the others'; with two classes, the change in log odds.
    margins : array or None
        Half the width of each value's 95% interval.
    rows : array or None
        The weight of the training rows, of all classes.
    label : str
        What a legend calls it.
    series : int or None
        Its place among the colours, where that is not its place in the plot.
    new_rows : array or None
        Other rows to draw over `rows`, scaled to be as many in all.
    """

    features: tuple[Feature, ...]
    target: str
    values: np.ndarray
    margins: np.ndarray | None
    rows: np.ndarray | None
    label: str = ""
    series: int | None = None
    new_rows: np.ndarray | None = None

    @property
    def name(self) -> str:
        """The term's name."""
        return TIMES.join(feature.name for feature in self.features)

    def transposed(self) -> "Effect":
        """Return a pair's effect with its attributes in the other order."""
        margins, rows = (None if a is None else a.T for a in (self.margins, self.rows))
        features = self.features[::-1]
        return self._replace(features=features, values=self.values.T, margins=margins, rows=rows)

    def uses_blank(self, axis: int = 0) -> bool:
        """Tell whether a feature had blanks in training or in new rows, or scores them."""
        if any(r is not None and r.take(-1, axis).any() for r in (self.rows, self.new_rows)):
            return True
        return bool(np.abs(self.values.take(-1, axis)).max() > 1e-12)

    def strongest(self, axis: int, most: int) -> np.ndarray:
        """Return the `most` values of a feature that do most to the rows, in their own order."""
        sizes = np.abs(self.values) * (1 if self.rows is None else self.rows)
        sizes = np.moveaxis(sizes, axis, 0).reshape(sizes.shape[axis], -1).sum(axis=1)[:-1]
        return np.sort(np.argsort(-sizes, kind="stable")[:most])

    def estimate(self, cell: Cell) -> str:
        """Write a cell's effect and its interval."""
        margin = 0 if self.margins is None else self.margins[cell]
        return f"{self.values[cell]:+z.3f}" + (f" ± {margin:.3f}" if margin else "")


def rows_text(rows: float) -> str:
    """Write a number of rows, which row weights can make a fraction."""
    return f"{rows:,.0f}" if 100 <= rows < 1e15 else f"{rows:.3g}"


def entry_labels(feature: Feature) -> tuple[str, ...]:
    """Name a feature's values or bins, and last the entry for blanks."""
    return (*feature.labels, BLANK)


def known_classes(card: Card) -> list[int]:
    """Return the indices of the classes that had rows."""
    return np.flatnonzero(np.isfinite(card.intercept)).tolist()


def shown_classes(card: Card, target: Any = None) -> list[int]:
    """Return the class `target`, or else all; but of two only the last, as the other mirrors it."""
    if target is not None:
        return [card.class_index(target)]
    known = known_classes(card)
    return known if len(known) > 2 else known[-1:]


def term_of(card: Card, name: TermName) -> Term | None:
    """Return the term of this name, if there is one. A pair's attributes may be in either order."""
    names = (name,) if isinstance(name, str) else tuple(name)
    if len(names) == 1 and names[0] in card.positions:
        return card.terms[card.positions[names[0]]]
    for pair in card.pairs:
        for order in pair.features, pair.features[::-1]:
            if names in (order, (TIMES.join(order),)):
                return pair
    return None


def terms_named(card: Card, names: Sequence[TermName]) -> list[Term]:
    """Find terms. An attribute that a preprocessor split stands for all its columns."""
    found = []
    for name in names:
        if not isinstance(name, str | tuple | list):
            raise TypeError(f"A term is named by a text, or a pair by two, not by {name!r}.")
        if term := term_of(card, name):
            found.append(term)
        elif parts := [card.terms[i] for i, f in enumerate(card.features) if f.source == name]:
            found += parts
        else:
            text = name if isinstance(name, str) else TIMES.join(map(str, name))
            near = get_close_matches(text, [term.name for term in card.terms], n=1)
            hint = "".join(f" Is it '{other}'?" for other in near)
            raise ValueError(f"The model has no attribute or pair '{text}'.{hint}")
    return found


def effect_of(card: Card, term: Term, target: int) -> Effect:
    """Return a term's effect on the class at index `target`."""
    return Effect(
        tuple(map(card.feature, term.features)),
        card.classes[target],
        card.effects(term.scores, target),
        None if term.errors is None else Z * card.effect_errors(term.errors, target),
        None if term.counts is None else term.counts.sum(axis=-1),
        card.classes[target],
    )


def has_words(card: Card) -> bool:
    """Tell whether the model is one of word counts."""
    return bool(card.features) and card.features[0].kind == "word"


def word_effects(card: Card, words: Sequence[str], target: int) -> Effect:
    """Line up what some words do when they occur once. One that the model lacks does nothing."""
    scores, counts = np.zeros((2, len(words) + 1, len(card.classes)))
    for i, word in enumerate(words):
        if (term := term_of(card, word)) and len(term.scores) > 2:
            scores[i] = term.scores[1] - term.scores[0]
            counts[i] = 0 if term.counts is None else term.counts[1:-1].sum(axis=0)
    feature, name = WordList("Strongest words", tuple(words)), card.classes[target]
    rows = counts.sum(axis=1)
    return Effect((feature,), name, card.effects(scores, target), None, rows, name)


def importances(card: Card, targets: Sequence[int]) -> np.ndarray:
    """Return each term's mean absolute effect on these classes, over the training rows.

    Unlike weights, these are on one scale for all learners. Without counts, entries count alike.
    """
    if not card.terms:
        return np.zeros(0)
    table, known, n_classes = card.scoring.table[:-1], known_classes(card), len(card.classes)
    mean = table @ np.isfinite(card.intercept) / len(known)
    sizes = np.zeros(len(table))
    for target in set(targets) & set(known):
        sizes += np.abs(table[:, target] - mean)
    sizes *= len(known) / max(len(known) - 1, 1) / len(targets)
    counts = [np.ones_like(t.scores) if t.counts is None else t.counts for t in card.terms]
    rows = np.concatenate(counts, axis=None).reshape(-1, n_classes).sum(axis=1)
    owners = np.repeat(np.arange(len(counts)), [part.size // n_classes for part in counts])
    totals = np.bincount(owners, rows)
    means = np.bincount(owners, rows * sizes) / np.where(totals > 0, totals, 1)
    return np.where(means > 1e-12, means, 0)


def ranked(card: Card, targets: Sequence[int]) -> list[tuple[Term, float]]:
    """Return the terms with their importances, the most important first."""
    sizes = importances(card, targets)
    order = np.argsort(-sizes, kind="stable")
    return list(
        zip(map(card.terms.__getitem__, order.tolist()), sizes[order].tolist(), strict=True)
    )


def rows_in(card: Card, term: Term, cells: Sequence[Cell], X: Matrix) -> np.ndarray:
    """Return the indices of the matched rows that the model puts in these cells of a term."""
    coding, used = card.scoring.coding, np.array([card.positions[n] for n in term.features])
    values = X[:, used] if isinstance(X, np.ndarray) else X[:, used].toarray()
    entries = coding.slots(values, used) - coding.starts[used]
    chosen = np.zeros(term.scores.shape[:-1], dtype=bool)
    for cell in cells:
        chosen[cell] = True
    return np.flatnonzero(chosen[tuple(entries.T)] & ~is_unseen(values).any(axis=1))
