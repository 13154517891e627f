"""A model as plain text that fits a terminal, and stays short however large the model is."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from ..common.messages import counted, listing
from ..features import Feature
from ..model.card import Card
from ..model.gaussian import DensityTerm
from ..model.mapping import merged
from ..model.scoring import without_vetoes
from ..model.terms import TIMES, Term
from ..model.words import TextColumn, text_columns_of
from .conditionals import conditionals, moment_texts, probability_text, smoothing
from .display import cautions, headline
from .effects import ONE_OCCURRENCE, entry_labels, known_classes, rows_text, strongest_words
from .points import PointsCard
from .scaling import measure_name, scaling_step, unscaled
from .text_table import GAP, WIDEST_CELL, WIDTH, TextTable, joined, paragraphs, shortened, width
from .vocabulary import EFFECT, is_counting, starts_at_prior, weight_name, weight_text

#: The lines of all tables together. The terms that do not fit are only named.
MOST_LINES = 140
MOST_TEXTS = 3
MOST_VALUES, MOST_CELLS, MOST_NAMED, MOST_WORDS = 12, 8, 12, 8
#: In cells: the least that the values' and a class's names may be cut to.
LEAST_LABEL, LEAST_HEAD = 16, 7


class Line(NamedTuple):
    """A label and, for each class, its rows and a figure. Without figures it spans the page."""

    label: str
    rows: Sequence[str] = ()
    figures: Sequence[str] = ()


def summary(card: Card) -> str:
    """Return the prior, and for each term its weight and its table by class."""
    if card.points is not None:
        return joined([[PointsCard(card).text()], paragraphs(cautions(card))])
    commonness = card.prior if card.class_counts is None else card.class_counts
    classes = sorted(known_classes(card), key=lambda i: -commonness[i])
    classes = sorted(classes[: (WIDTH - LEAST_LABEL) // (LEAST_HEAD + len(GAP))])
    singles = [(t, f) for t, f in zip(card.terms, card.features, strict=False) if not f.is_count]
    uncut = {t.name: t for t, f in singles if f.cuts == () and not t.scores.any()}
    terms = [*(term for term, _ in singles if term.name not in uncut), *card.pairs]
    terms.sort(key=lambda term: -term.weight)

    lines, n_shown = list(_prior(card, classes)), 0
    probabilities = conditionals(card) if is_counting(card) else None
    for term in terms:
        table = list(_table(card, term, classes, probabilities))
        if len(lines) + len(table) > MOST_LINES:
            break
        lines, n_shown = lines + table, n_shown + 1

    table_text, with_rows = _laid_out([card.classes[i] for i in classes], lines)
    key = [headline(card), *_key(card, with_rows), card.cutoff.rule if card.cutoff else ""]
    notes = _notes(card, terms[n_shown:], list(uncut.values()), classes)
    return joined([paragraphs(key), table_text, list(_words(card, classes)), paragraphs(notes)])


def _key(card: Card, with_rows: bool) -> list[str]:
    """Say what the figures are, and how they make a prediction."""
    rows = "its rows, and " if with_rows else ""
    if not is_counting(card):
        return [f"Under each class: {rows}the effect.", EFFECT]
    added = "without Laplace smoothing"
    if alpha := smoothing(card):
        added = f"with {alpha:g} added to each count (Laplace smoothing)"
    titles = sorted({term.title for term in card.terms if isinstance(term, DensityTerm)})
    densities = f"For a number, P(a | c) is the {' or '.join(titles)}." if titles else ""
    return [
        f"Under each class: {rows}P(a | c), {added}. {densities}",
        "A class's score is ln P(c), plus each attribute's weight times ln P(a | c).",
    ]


def _prior(card: Card, classes: Sequence[int]) -> Iterator[Line]:
    shares = list(map(probability_text, softmax(card.prior)[classes]))
    name = "Prior P(c)" if starts_at_prior(card) else "Base P(c)"
    yield Line(name, _rows(card.class_counts, classes), shares)
    if not is_counting(card):
        yield Line("  its effect", (), _effects(card, card.prior, classes))
    if card.class_shift is not None and is_counting(card):
        factors = np.exp(card.class_shift[classes] - card.class_shift[known_classes(card)].min())
        yield Line("Class weights", (), [f"x {factor:.3g}" for factor in factors])
    elif card.class_shift is not None:
        yield Line("Class weights", (), _effects(card, card.class_shift, classes))


def _table(
    card: Card, term: Term, classes: Sequence[int], probabilities: np.ndarray | None
) -> Iterator[Line]:
    """Yield a term's title and values. `probabilities` are the `conditionals`, if it uses them."""
    features = tuple(map(card.feature, term.features))
    if probabilities is None:
        term, features = merged(card, term)
    scores = term.scores.reshape(-1, len(card.classes))
    counts = None if term.counts is None else term.counts.reshape(scores.shape)
    entries, left_out = _chosen(card, features, scores, counts, term.curve is not None)
    weight = weight_text(term.weight)
    if (name := measure_name(card)) and (value := unscaled(card, term.weight)):
        weight += f", {name} {weight_text(value)}"
    after = f": {weight_name(card)} {weight}{left_out}"
    yield Line("")
    yield Line(shortened(term.name, WIDTH - len(after)) + after)
    if isinstance(term, DensityTerm):
        texts = [moment_texts(features[0], term.means[k], term.sds[k], 5) for k in classes]
        for name, own in zip(term.parameters, zip(*texts, strict=True), strict=True):
            yield Line(f"  {name}", (), own)
    labels = [TIMES.join(pair) for pair in product(*map(entry_labels, features))]
    start = card.scoring.coding.starts[card.positions[term.features[0]]]
    for i in entries:
        if probabilities is None:
            figures = _effects(card, scores[i], classes)
        else:
            figures = list(map(probability_text, probabilities[start + i, classes]))
        yield Line(f"  {labels[i]}", _rows(None if counts is None else counts[i], classes), figures)


def _chosen(
    card: Card,
    features: Sequence[Feature],
    scores: np.ndarray,
    counts: np.ndarray | None,
    has_curve: bool,
) -> tuple[np.ndarray, str]:
    """Return the entries to list, and words on those that are left out."""
    rows = np.zeros(len(scores)) if counts is None else counts.sum(axis=1)
    feature, is_pair = features[0], len(features) > 1
    listed = (rows > 0) | scores.any(axis=1)
    if not is_pair:
        listed[:-1] = True
    n_bins = feature.n_bins if feature.has_axis and not is_pair else 0
    bins, notes = np.arange(0 if has_curve else n_bins), ""
    if len(bins) > MOST_VALUES + 1:
        # Bins at even steps show the curve's shape, where the strongest would show only its ends.
        bins = np.linspace(0, n_bins - 1, MOST_VALUES).round().astype(int)
        notes = f"; {MOST_VALUES} of {n_bins} bins"
    others, most = n_bins + np.flatnonzero(listed[n_bins:]), MOST_CELLS if is_pair else MOST_VALUES
    if len(others) > most + 1:
        notes += f"; the strongest {most} of {counted(len(others), 'cell' if is_pair else 'value')}"
        spread = np.ptp(without_vetoes(scores)[:, known_classes(card)], axis=1)
        sizes = (spread + 1e-12) * (1 if counts is None else rows)
        others = np.sort(others[np.argsort(-sizes[others], kind="stable")[:most]])
    return np.r_[bins, others], notes


def _rows(counts: np.ndarray | None, classes: Sequence[int]) -> list[str]:
    return [] if counts is None else [rows_text(counts[i]) for i in classes]


def _effects(card: Card, scores: np.ndarray, classes: Sequence[int]) -> list[str]:
    effects = (float(card.effects(scores, i)) for i in classes)
    return [f"{effect:+z.3f}" if abs(effect) < 99 else f"{effect:+.0e}" for effect in effects]


def _laid_out(heads: Sequence[str], lines: Sequence[Line]) -> tuple[list[str], bool]:
    """Put the lines under the classes' names; also tell whether there was room for the rows."""
    for_figures = max(len(text) for line in lines for text in line.figures)
    for_rows = max((len(text) for line in lines for text in line.rows), default=0)
    most = (WIDTH - LEAST_LABEL) // len(heads) - len(GAP)
    with_rows = 0 < for_rows <= most - for_figures - len(GAP)
    heads = [shortened(head, min(most, WIDEST_CELL)) for head in heads]
    for_cell = for_rows + len(GAP) + for_figures if with_rows else for_figures
    for_label = WIDTH - sum(max(for_cell, width(head)) + len(GAP) for head in heads)
    table = []
    for label, rows, figures in lines:
        cells = [figure.rjust(for_figures) for figure in figures]
        if with_rows and rows:
            cells = [n + GAP + cell for n, cell in zip(rows, cells, strict=True)]
        if cells and " - " in label and width(label) > for_label:
            # A range of times would lose a digit of each end.
            low, _, high = label.partition(" - ")
            table.append([f"{low} -"])
            label = f"  {high}"
        table.append([shortened(label, for_label), *cells] if cells else [label])
    return TextTable(["", *heads], table).lines(least=LEAST_LABEL), with_rows


def _words(card: Card, classes: Sequence[int]) -> Iterator[str]:
    """Yield each text column's weight, and for the heaviest the words that speak for each class."""
    texts = sorted(text_columns_of(card).values(), key=lambda text: -text.weight)
    notes = [f": weight {weight_text(t.weight)}; {counted(t.n_words, 'word')}" for t in texts]
    if not texts and (bag := {f.name: i for i, f in enumerate(card.features) if f.is_count}):
        texts, notes = [TextColumn(counted(len(bag), "word"), "", bag, 1)], [":"]
    for number, (text, note) in enumerate(zip(texts, notes, strict=True)):
        if 0 < number <= MOST_TEXTS:
            yield ""
        yield shortened(text.name, WIDTH - len(note)) + note
        for target in classes if number < MOST_TEXTS else ():
            words = strongest_words(card, text, [target], MOST_WORDS, only_for=True)
            effects = zip(words.names, card.effects(words.scores, target), strict=True)
            listed = ", ".join(f"{shortened(word, 24)} {size:+.2f}" for word, size in effects)
            line = f"For {shortened(card.classes[target], 30)}: {listed or 'none'}"
            first, *others = paragraphs([line], WIDTH - 4)
            yield from (f"  {first}", *(f"    {other}" for other in others))
    if texts:
        yield f"These are the strongest words. {ONE_OCCURRENCE}"


def _notes(
    card: Card, unlisted: Sequence[Term], uncut: Sequence[Term], classes: Sequence[int]
) -> Iterator[str]:
    about = card.about
    if unlisted:
        named = [f"{shortened(t.name, 30)} {weight_text(t.weight)}" for t in unlisted[:MOST_NAMED]]
        rest = ", ..." if len(unlisted) > MOST_NAMED else "."
        more = counted(len(unlisted), "more term")
        yield f"{more}, by {weight_name(card)}: {', '.join(named)}{rest}"
    if uncut:
        names = listing([shortened(term.name, 30) for term in uncut], MOST_NAMED)
        yield f"Weight 0, as discretized to one interval: {names}."
    if len(classes) < (n_known := len(known_classes(card))):
        yield f"These are the {len(classes)} commonest of {n_known:,} classes."
    if about.weight_meaning:
        yield f"{weight_name(card).capitalize()}s: {about.weight_meaning}"
    if about.factor is not None:
        yield scaling_step(card)
    yield from cautions(card)
