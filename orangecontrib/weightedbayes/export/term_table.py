"""A term's table on the page: each value's rows, observed rates and effects."""

from itertools import product

import numpy as np

from ..model.card import Card
from ..model.merging import merged
from ..model.terms import TIMES, Term
from ..model.words import TextColumn
from ..report.effects import effect_of, entry_labels, rows_text, strongest_words
from ..report.text_table import TextTable
from ..report.validation import Validation


def term_table(card: Card, term: Term, targets: list[int], found: Validation | None) -> TextTable:
    """Tabulate a term, with neighbouring bins of equal scores as one."""
    part = merged(card, term)
    names = {card.classes[i]: i for i in targets}
    cells = list(np.ndindex(part.term.scores.shape[:-1]))
    columns = [("Value", list(map(TIMES.join, product(*map(entry_labels, part.features)))))]
    if (counts := part.term.counts) is not None:
        columns.append(("Rows", _rows(counts)))
    for name, target in names.items():
        effect = effect_of(card, part.term, target)
        columns.append((f"Effect on {name}", list(map(effect.estimate, cells))))
    if counts is not None:
        columns += [(f"Rate of {name}", _rates(counts, i)) for name, i in names.items()]
    if found is not None and found.counts and not found.in_training:
        counts = merged(card, term._replace(counts=found.counts[term.features])).term.counts
        assert counts is not None
        columns.append(("Test rows" if found.n_labelled else "New rows", _rows(counts)))
        for name, target in names.items() if found.n_labelled else ():
            columns.append((f"Test rate of {name}", _rates(counts[..., :-1], target)))
    head, texts = zip(*columns, strict=True)
    return TextTable(head, list(zip(*texts, strict=True)))


def word_table(card: Card, text: TextColumn, targets: list[int], most: int) -> TextTable:
    """Tabulate the strongest words of a text column."""
    words = strongest_words(card, text, targets, most)
    columns = [("Word", list(words.names))]
    if words.rows.any():
        columns.append(("Rows", _rows(words.rows)))
        columns += [(f"Rate of {card.classes[i]}", _rates(words.rows, i)) for i in targets]
    for i in targets:
        effects = [f"{effect:+z.3f}" for effect in card.effects(words.scores, i)]
        columns.append((f"Effect on {card.classes[i]}", effects))
    head, texts = zip(*columns, strict=True)
    return TextTable(head, list(zip(*texts, strict=True)))


def _rows(counts: np.ndarray) -> list[str]:
    return list(map(rows_text, counts.sum(axis=-1).ravel().tolist()))


def _rates(counts: np.ndarray, target: int) -> list[str]:
    shares = zip(counts[..., target].ravel(), counts.sum(axis=-1).ravel(), strict=True)
    return [f"{own / rows:.1%}" if rows else "" for own, rows in shares]
