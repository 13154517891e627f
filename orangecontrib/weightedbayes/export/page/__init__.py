"""A scorecard as one HTML page that needs no other file and no network."""

import math
from importlib.resources import files
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined

from ...model.card import Card
from ...model.terms import Term
from ...model.words import text_columns_of, without_text
from ...report import vocabulary
from ...report.display import ranking_table
from ...report.effects import known_classes, shown_classes
from ...report.points import Credit, PointsCard
from ...report.text_table import width
from ...report.validation import Validation, report
from .fit import classes_table, columns_table, fit_table, set_by_hand
from .images import validation_image
from .terms import term_section, terms_to_show

MOST_DRIFTED = 60
#: A sheet of A4 has room for so many printed lines of a card, of so many letters, in type of 10 pt.
SHEET_LINES, SHEET_LETTERS = 44, 88


def to_html(card: Card, validation: Validation | None = None, credit: Credit = None) -> str:
    """Return the page. Too large a model raises a ValueError, or shows just its `validation`."""
    if validation is not None and not isinstance(validation, Validation):
        raise ValueError(
            "The page needs the result of validate, as in card.to_html(card.validate(rows))."
        )
    if validation is not None and validation.card is not card and validation.card != card:
        raise ValueError("The validation is of another model, or was made with another cut-off.")
    if credit is not None and card.points is None:
        raise ValueError("Only a compact model's page has credit points. Leave their options out.")
    targets = shown_classes(card) if card.cutoff is None else [card.sides[0]]
    try:
        used, too_large = terms_to_show(card, targets), False
    except ValueError:
        if validation is None:
            raise
        used, too_large = [], True

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    columns = dict.fromkeys(n for t, _ in used if isinstance(t, Term) for n in t.features)
    (ranking, bars), settings = ranking_table(card, used), card.about.settings
    return environment.from_string(template).render(
        card=card,
        too_large=too_large,
        checks=_checks(card, validation),
        about=card.about,
        points=PointsCard(card, credit).html() if card.points else "",
        points_size=_type_size(PointsCard(card)) if card.points else None,
        words=vocabulary,
        targets=[card.classes[i] for i in targets],
        fit=fit_table(card),
        classes=classes_table(card),
        weight_name=vocabulary.weight_name(card),
        ranking=ranking.html(bars=bars, links=[f"#term-{i + 1}" for i in range(len(used))]),
        by_hand=list(set_by_hand(card)),
        start=card.effects(np.nan_to_num(card.intercept, neginf=0), targets[0]),
        monotone={n: d for n, d in (settings.get("monotone") or {}).items() if d},
        # Models of release 0.2.0 name no class, and mean the last.
        monotone_class=settings.get("monotone_class") or card.classes[known_classes(card)[-1]],
        pooled=[feature.name for feature in card.features if feature.other],
        terms=[term_section(card, term, size, targets, validation) for term, size in used],
        texts=list(text_columns_of(card).values()),
        unused=[name for name in without_text(card).positions if name not in columns],
        columns=columns_table(card, columns),
    )


def _checks(card: Card, validation: Validation | None) -> list[dict[str, Any]]:
    """Return the given validation and the one that the model keeps; the better evidence first."""
    given = [validation]
    if validation is None or not validation.resampling:
        given.append(Validation.recorded(card))
    return sorted(map(_check, filter(None, given)), key=lambda check: not check["validates"])


def _check(found: Validation) -> dict[str, Any]:
    """Return the section on how the model does on some rows."""
    return {
        "title": report.title(found),
        "source": report.source(found),
        "notes": found.notes,
        "answers": list(report.answers(found)),
        "sections": report.sections(found, MOST_DRIFTED),
        "curves": "" if found.measures is None else validation_image(found),
        "validates": found.measures is not None and not found.in_training,
    }


def _type_size(card: PointsCard) -> float:
    """Return the largest size of type, from 10 pt down to 6, in which a card fits on one sheet."""
    table = card.lines_table()
    _, *numbers = zip(table.head, *table.rows, strict=True)
    taken = sum(max(map(width, column)) + 2 for column in numbers)
    for size in np.arange(10, 6, -0.5).tolist():
        letters = SHEET_LETTERS * 10 / size
        room = max(letters - taken, letters / 3)
        lines = sum(math.ceil(width(rule) / room) for rule, *_ in table.rows)
        around = 10 + width(card.instructions()) / letters  # titles, and the table of probabilities
        if lines + around <= SHEET_LINES * 10 / size:
            return size
    return 6
