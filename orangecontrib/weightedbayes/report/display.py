"""How a notebook shows a scorecard: as a small table, whatever its size."""

import math
from collections.abc import Iterator, Sequence
from html import escape
from itertools import islice

from ..common.messages import counted, listing
from ..model.card import Card
from ..model.terms import Term
from ..model.words import TextColumn, text_columns_of, without_text
from .effects import known_classes, mean_effect_text, ranked_columns, shown_classes, strongest_words
from .points import PointsCard
from .text_table import WIDTH, TextTable, shortened
from .vocabulary import MEAN_EFFECT, pair_name, weight_and_mean_effect, weight_name, weight_text

MOST_TERMS, MOST_WARNINGS = 10, 3
MOST_WORDS, MOST_WORD_LISTS = 8, 6
FOR, AGAINST, PLAIN = "#d9534a", "#3a8fd1", "#7b68dd"


def box_html(
    title: str, table: TextTable, bars: Sequence[tuple[float, str]], notes: Sequence[str] = ()
) -> str:
    """Return a titled table with a bar in each row, and notes below it."""
    body = table.html(bars=bars) + "".join(f"<div>{escape(note)}</div>" for note in notes if note)
    # The classes keep notebooks from reading dollar signs in names as formulas.
    return f'<div class="tex2jax_ignore mathjax_ignore"><b>{escape(title)}</b>{body}</div>'


def more(count: int, noun: str) -> str:
    return f"… and {counted(count, f'more {noun}')}" if count > 0 else ""


def headline(card: Card) -> str:
    """Say in a line what was fitted on what."""
    about = card.about
    name = f"{about.learner.capitalize()} naive Bayes" if about.learner else "Scorecard"
    sizes = sizes_of(card) + ([counted(about.rows, "row")] if about.rows else [])
    return f"{name} for '{card.target}': {', '.join(sizes)}"


def sizes_of(card: Card) -> list[str]:
    """Say how many attributes, words and interactions a scorecard has."""
    n_columns = len(without_text(card).features)
    n_words = sum(text.n_words for text in text_columns_of(card).values())
    sizes = [counted(n_columns, "attribute")] if n_columns or not n_words else []
    sizes += [counted(n_words, "word")] if n_words else []
    return sizes + ([counted(len(card.pairs), pair_name(card))] if card.pairs else [])


def cautions(card: Card) -> Iterator[str]:
    """Say which columns were left out or preprocessed, and give the first warnings."""
    about = card.about
    if about.left_out:
        yield f"Left out: {listing([shortened(name, 30) for name in about.left_out])}."
    if card.preprocessed:
        yield "The attributes are columns that preprocessors made."
    yield from (f"Warning: {shortened(text, 5 * WIDTH)}" for text in about.warnings[:MOST_WARNINGS])
    if len(about.warnings) > MOST_WARNINGS:
        yield f"And {counted(len(about.warnings) - MOST_WARNINGS, 'more warning')}."


def ranking_table(
    card: Card, ranking: Sequence[tuple[Term | TextColumn, float]]
) -> tuple[TextTable, list[tuple[float, str]]]:
    """Tabulate terms with their mean effects, and give each one a bar."""
    rows = [(term.name, weight_text(term.weight), mean_effect_text(size)) for term, size in ranking]
    # A text alone has no mean effect to draw, only a weight.
    lengths = [term.weight if math.isnan(size) else size for term, size in ranking]
    longest = max(lengths, default=0) or 1
    head = "Term", weight_name(card).capitalize(), MEAN_EFFECT
    return TextTable(head, rows), [(length / longest, PLAIN) for length in lengths]


def scorecard_html(card: Card) -> str:
    """Show what was fitted, the strongest terms and the warnings."""
    if card.points is not None:
        return PointsCard(card).html()
    ranking = ranked_columns(card, shown_classes(card))
    table, bars = ranking_table(card, ranking[:MOST_TERMS])
    word_lists = (note for t, _ in ranking if isinstance(t, TextColumn) for note in _words(card, t))
    notes = [
        more(len(ranking) - MOST_TERMS, "term"),
        *islice(word_lists, MOST_WORD_LISTS),
        weight_and_mean_effect(card),
        f"Classes: {listing([card.classes[i] for i in known_classes(card)], 8)}.",
        card.cutoff.rule if card.cutoff else "",
        *cautions(card),
    ]
    return box_html(headline(card), table, bars, notes)


def _words(card: Card, text: TextColumn) -> Iterator[str]:
    for i in known_classes(card):
        if words := strongest_words(card, text, [i], MOST_WORDS, only_for=True).names:
            yield f"Words of '{text.name}' for {card.classes[i]}: {listing(words, MOST_WORDS)}."
