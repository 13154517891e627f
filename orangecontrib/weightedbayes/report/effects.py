"""What each term does to a class, in the form that every plot and table of effects reads."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..common.matrices import Matrix
from ..common.names import suggestion
from ..features import DAY, MISSING_LABEL, Categorical, Feature
from ..model.card import Card
from ..model.scoring import without_vetoes
from ..model.terms import TIMES, Curve, Term
from ..model.words import TextColumn, text_columns_of, without_text

#: A 95% interval is this many standard errors to each side.
Z = 1.959964
#: Matplotlib's transforms fail near the ends of what a float holds.
SMALLEST, LARGEST = 1e-250, 1e300
#: A veto is ranked as this effect.
LARGEST_EFFECT = 1e100
ONE_OCCURRENCE = "A word's effect is that of one occurrence."
#: An attribute's name, a pair's ("a × b"), or the names of a term's attributes.
TermName: TypeAlias = str | Sequence[str]
#: A value or bin of each of a term's features, by index.
Cell: TypeAlias = tuple[int, ...]


class Effect(NamedTuple):
    """One term's effect on one class. Arrays have an axis per feature, with missing values last.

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
    curve : callable or None
        The effects of numbers, if the term is no table.
    lists_words : bool
        Whether the categories are some words of a text, shown as the values of one attribute.
    """

    features: tuple[Feature, ...]
    target: str
    values: np.ndarray
    margins: np.ndarray | None
    rows: np.ndarray | None
    label: str = ""
    series: int | None = None
    new_rows: np.ndarray | None = None
    curve: Curve | None = None
    lists_words: bool = False

    @property
    def name(self) -> str:
        """The term's name."""
        return TIMES.join(feature.name for feature in self.features)

    def transposed(self) -> "Effect":
        """Return a pair's effect with its attributes in the other order."""
        margins, rows = (None if a is None else a.T for a in (self.margins, self.rows))
        features = self.features[::-1]
        return self._replace(features=features, values=self.values.T, margins=margins, rows=rows)

    def uses_missing(self, axis: int = 0) -> bool:
        """Tell whether a feature had missing values in training or in new rows, or scores them."""
        if any(r is not None and r.take(-1, axis).any() for r in (self.rows, self.new_rows)):
            return True
        return bool(np.abs(self.values.take(-1, axis)).max() > 1e-12)

    def strongest(self, axis: int, most: int) -> np.ndarray:
        """Return the `most` values of a feature that do most to the rows, in their own order."""
        sizes = np.minimum(np.abs(self.values), LARGEST_EFFECT)
        sizes = sizes * (1 if self.rows is None else self.rows)
        sizes = np.moveaxis(sizes, axis, 0).reshape(sizes.shape[axis], -1).sum(axis=1)[:-1]
        return np.sort(np.argsort(-sizes, kind="stable")[:most])

    def commonest_codes(self, axis: int, most: int) -> np.ndarray:
        """Return the entries of a number's `most` commonest special codes and levels, in order."""
        feature = self.features[axis]
        entries = np.arange(feature.size - len(feature.codes), feature.size)
        if self.rows is None:
            return entries[:most]
        rows = np.moveaxis(self.rows, axis, 0).reshape(feature.size + 1, -1).sum(axis=1)
        return np.sort(entries[np.argsort(-rows[entries], kind="stable")[:most]])

    def estimate(self, cell: Cell) -> str:
        """Write a cell's effect and its interval."""
        margin = 0 if self.margins is None else self.margins[cell]
        value = f"{self.values[cell]:+z.3f}".replace("inf", "∞")
        return f"{value} ± {margin:.3f}" if margin else value


def rows_text(rows: float) -> str:
    """Write a number of rows, which row weights can make a fraction."""
    return f"{rows:,.0f}" if 100 <= rows < 1e15 else f"{rows:.3g}"


def entry_labels(feature: Feature) -> tuple[str, ...]:
    """Name a feature's values or bins, and last the entry for missing values."""
    return (*feature.labels, MISSING_LABEL)


def extent(features: Sequence[Feature]) -> tuple[float, float]:
    """Return a range that holds the training values, and some of every bin that has a width."""
    cuts = np.array([cut for f in features for cut in f.cuts or () if abs(cut) < LARGEST])
    ends = np.clip([end for f in features for end in f.span or ()], -LARGEST, LARGEST)
    known = np.r_[cuts, ends]
    if not len(known):
        return 0, 1
    low, high = known.min(), known.max()
    room = (high - low) / 8 or (DAY if features[0].holds == "dates" else abs(low) / 4 or 1)
    room = max(room, abs(low) * 1e-12, SMALLEST)
    if high - low < room:
        return low - room, high + room
    return low - room * (low in cuts), high + room * (high in cuts)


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
            raise TypeError(
                f"Name an attribute by one string, or a pair by two, and not by {name!r}."
            )
        if term := term_of(card, name):
            found.append(term)
        elif parts := [card.terms[i] for i, f in enumerate(card.features) if f.source == name]:
            found += parts
        else:
            text = name if isinstance(name, str) else TIMES.join(map(str, name))
            hint = suggestion(text, (term.name for term in card.terms))
            raise ValueError(f"The model has no attribute or pair '{text}'.{hint}")
    return found


def effect_of(card: Card, term: Term, target: int) -> Effect:
    """Return a term's effect on the class at index `target`."""
    curve = term.curve
    return Effect(
        tuple(map(card.feature, term.features)),
        card.classes[target],
        card.effects(term.scores, target),
        None if term.errors is None else Z * card.effect_errors(term.errors, target),
        None if term.counts is None else term.counts.sum(axis=-1),
        card.classes[target],
        curve=None if curve is None else lambda values: card.effects(curve(values), target),
    )


def has_words(card: Card) -> bool:
    """Tell whether the model is one of word counts."""
    return bool(card.features) and card.features[0].is_count


def importances(card: Card, targets: Sequence[int]) -> np.ndarray:
    """Return each term's mean absolute effect on these classes, over the training rows.

    Unlike weights, these are on one scale for all learners. Without counts, entries count alike.
    """
    training, known = card.training, known_classes(card)
    scores = training.scores
    if card.points is not None:
        # A compact card's zero is where no line holds, which may be far from the average row.
        scores = scores - training.averages[training.owners]
    mean = scores @ np.isfinite(card.intercept) / len(known)
    sizes = np.zeros(len(scores))
    for target in set(targets) & set(known):
        sizes += np.abs(scores[:, target] - mean)
    means = training.means(sizes) * len(known) / max(len(known) - 1, 1) / len(targets)
    return np.where(means > 1e-12, means, 0)


def ranked(card: Card, targets: Sequence[int]) -> list[tuple[Term, float]]:
    """Return the terms with their importances, the most important first."""
    sized = zip(card.terms, importances(card, targets).tolist(), strict=True)
    return sorted(sized, key=lambda pair: -pair[1])


def rows_in(card: Card, term: Term, cells: Sequence[Cell], X: Matrix) -> np.ndarray:
    """Return the indices of the matched rows that the model puts in these cells of a term."""
    entries, unseen = card.scoring.entries(X, np.array([card.positions[n] for n in term.features]))
    chosen = np.zeros(term.scores.shape[:-1], dtype=bool)
    for cell in cells:
        chosen[cell] = True
    return np.flatnonzero(chosen[tuple(entries.T)] & ~unseen.any(axis=1))


class Words(NamedTuple):
    """Some words of a text column, the strongest first."""

    names: tuple[str, ...]
    places: np.ndarray  # (words,): among the features
    scores: np.ndarray  # (words, classes): what one occurrence adds
    rows: np.ndarray  # (words, classes): the training rows that have the word; 0 if unknown


def words_at(card: Card, places: np.ndarray, names: Sequence[str]) -> Words:
    """Line up the words at some places. One at -1, or of a single bin, does nothing."""
    coding, table = card.scoring.coding, card.scoring.table
    scores, rows = np.zeros((2, len(places), len(card.classes)))
    told = np.flatnonzero((places >= 0) & (coding.sizes[places] > 1))
    starts = coding.starts[places[told]]
    scores[told] = without_vetoes(table[starts + 1]) - without_vetoes(table[starts])
    for row in told.tolist():
        if (counts := card.terms[places[row]].counts) is not None:
            rows[row] = counts[1:-1].sum(axis=0)
    return Words(tuple(names), places, scores, rows)


def strongest_words(
    card: Card, text: TextColumn, targets: Sequence[int], most: int, only_for: bool = False
) -> Words:
    """Return the words that move the rows most on some classes, or `only_for` those classes.

    That is the effect times the root of the word's rows. By its effect alone a word of two rows
    would lead, and by its mean effect "the" would.
    """
    names, places, scores, rows = words_at(card, text.places, list(text.words))
    effects = np.array([card.effects(scores, target) for target in targets])
    sizes = (effects if only_for else np.abs(effects)).max(axis=0)
    sizes = np.where(sizes > 1e-12, sizes * np.sqrt(np.maximum(rows.sum(axis=1), 1e-12)), 0)
    order = np.argsort(-sizes, kind="stable")[: min(most, np.count_nonzero(sizes))]
    return Words(tuple(names[i] for i in order), places[order], scores[order], rows[order])


def word_effects(card: Card, names: Sequence[str], target: int) -> Effect:
    """Return what some words do when they occur once, as the values of one attribute."""
    places = np.array([card.positions.get(name, -1) for name in names], dtype=np.intp)
    return _listed(card, "Strongest words", words_at(card, places, names), target)


def text_effects(card: Card, text: TextColumn, targets: Sequence[int], most: int) -> list[Effect]:
    """Return a text's strongest words as the values of one attribute, with an effect per class."""
    words = strongest_words(card, text, targets, most)
    return [_listed(card, text.name, words, target) for target in targets]


def _listed(card: Card, title: str, words: Words, target: int) -> Effect:
    feature, name = Categorical(title, words.names), card.classes[target]
    values = np.append(card.effects(words.scores, target), 0)  # the last entry is for missing
    rows = np.append(words.rows.sum(axis=1), 0) if words.rows.any() else None
    return Effect((feature,), name, values, None, rows, name, lists_words=True)


def text_mean_effects(card: Card) -> dict[str, float]:
    """Return the text columns' mean effects, which only a table beside them gives a scale to."""
    table, texts = without_text(card), text_columns_of(card)
    weights = sum(term.weight for term in table.terms) if texts else 0
    scale = importances(table, shown_classes(card)).sum() / weights if weights else np.nan
    return {name: float(text.weight * scale) for name, text in texts.items()}


def ranked_columns(card: Card, targets: Sequence[int]) -> list[tuple[Term | TextColumn, float]]:
    """Do as `ranked` does, with each text column in the place of its words."""
    texts = text_columns_of(card)
    ranking: list[tuple[Term | TextColumn, float]] = [*ranked(without_text(card), targets)]
    ranking += [(texts[name], size) for name, size in text_mean_effects(card).items()]
    return sorted(ranking, key=lambda e: -(e[0].weight if np.isnan(e[1]) else e[1]))


def mean_effect_text(size: float) -> str:
    """Write a mean effect, if it is known."""
    return "" if np.isnan(size) else f"{size:.3f}"
