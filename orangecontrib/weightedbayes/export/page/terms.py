"""The page's section for each term: its plot and its table."""

from itertools import product
from typing import Any

import numpy as np

from ...model.card import Card
from ...model.gaussian import DensityTerm
from ...model.mapping import merged
from ...model.terms import TIMES, Term
from ...model.words import TextColumn
from ...report import effects
from ...report.conditionals import moment_texts
from ...report.plotting.figure import drawn_effects
from ...report.text_table import TextTable
from ...report.validation import Validation
from ...report.vocabulary import weight_text
from ..parts import check_size
from .images import term_image

#: Each term takes a plot, which takes a tenth of a second or more.
MOST_TERMS = 300
#: A pair with more cells x classes is drawn, but has no table.
MOST_PAIR_FIGURES = 400
#: In all tables: values x classes.
MOST_FIGURES = 200_000
MOST_CLASSES = 200
#: Of each text column.
MOST_WORDS = 100

Shown = Term | TextColumn


def terms_to_show(card: Card, targets: list[int]) -> list[tuple[Shown, float]]:
    """Return the terms that have an effect, the strongest first; refuse too many."""
    check_size("a page", len(targets), MOST_CLASSES, "classes")
    ranking, known = effects.ranked_columns(card, targets), effects.known_classes(card)
    # A value that no training row had can have an effect, and yet add nothing to the mean.
    used = [(t, size) for t, size in ranking if size or isinstance(t, Term) and _acts(t, known)]
    check_size("a page", len(used), MOST_TERMS, "attributes and pairs with an effect")
    n_figures = sum(_n_figures(term, len(targets)) for term, _ in used)
    check_size("a page", n_figures, MOST_FIGURES, "effects (values x classes)")
    return used


def _acts(term: Term, classes: list[int]) -> bool:
    return bool(np.ptp(term.scores[..., classes], axis=-1).max() > 1e-12)


def _n_figures(term: Shown, n_classes: int) -> int:
    if isinstance(term, TextColumn):
        return MOST_WORDS * n_classes
    count = term.scores[..., 0].size * n_classes
    return count if len(term.features) == 1 or count <= MOST_PAIR_FIGURES else 0


def term_section(
    card: Card, term: Shown, importance: float, targets: list[int], found: Validation | None
) -> dict[str, Any]:
    """Return what the template shows of a term."""
    return {
        "name": term.name,
        "weight": weight_text(term.weight),
        "importance": effects.mean_effect_text(importance),
        "image": term_image(drawn_effects(card, term, targets)),
        "density": _density_table(card, term) if isinstance(term, DensityTerm) else None,
        "table": _table(card, term, targets, found) if _n_figures(term, len(targets)) else None,
    }


def _table(card: Card, term: Shown, targets: list[int], found: Validation | None) -> TextTable:
    """Tabulate a text's strongest words, or a term with its bins of equal scores as one."""
    if isinstance(term, TextColumn):
        words = effects.strongest_words(card, term, targets, MOST_WORDS)
        columns = {"Word": list(words.names)}
        listed = Term((), words.scores, words.rows if words.rows.any() else None)
    else:
        listed, features = merged(card, term)
        columns = {"Value": list(map(TIMES.join, product(*map(effects.entry_labels, features))))}
    names, cells = {card.classes[i]: i for i in targets}, list(np.ndindex(listed.scores.shape[:-1]))
    if listed.counts is not None:
        columns["Rows"] = _rows(listed.counts)
    for name, target in names.items():
        effect = effects.effect_of(card, listed, target)
        where = ", at a bin's middle" if listed.curve else ""
        columns[f"Effect on {name}{where}"] = list(map(effect.estimate, cells))
    if listed.counts is not None:
        columns |= {f"Rate of {name}": _rates(listed.counts, i) for name, i in names.items()}
    if isinstance(term, Term) and found is not None and found.counts and not found.in_training:
        counts = merged(card, term._replace(counts=found.counts[term.features])).term.counts
        assert counts is not None
        columns["Test rows" if found.n_labelled else "New rows"] = _rows(counts)
        for name, target in names.items() if found.n_labelled else ():
            columns[f"Test rate of {name}"] = _rates(counts[..., :-1], target)
    return TextTable.of_columns(columns)


def _density_table(card: Card, term: DensityTerm) -> TextTable:
    """Tabulate each class's mean and standard deviation, with the digits to compute from."""
    feature, rows = card.feature(term.name), []
    for k in effects.known_classes(card):
        rows.append((card.classes[k], *moment_texts(feature, term.means[k], term.sds[k], 12)))
    return TextTable((f"{term.title.capitalize()} in", "Mean", "Standard deviation"), rows)


def _rows(counts: np.ndarray) -> list[str]:
    return list(map(effects.rows_text, counts.sum(axis=-1).ravel().tolist()))


def _rates(counts: np.ndarray, target: int) -> list[str]:
    shares = zip(counts[..., target].ravel(), counts.sum(axis=-1).ravel(), strict=True)
    return [f"{own / rows:.1%}" if rows else "" for own, rows in shares]
