"""A validation in words and tables, for the terminal and for the page alike."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...common.messages import counted
from ...model.words import text_columns_of, without_text
from ..effects import rows_text
from ..plain_text import padded, printable, width, wrapped
from ..points import TextTable
from .drift import LARGE, SLIGHT, WITHIN_CHANCE, verdict
from .findings import Findings

WIDTH, LONGEST_NAME, MOST_LISTED, MOST_CLASSES = 79, 22, 25, 8
MOST_WORDS = 10
SCORE = "(score)"
MEASURES = {
    "accuracy": "Accuracy",
    "log_loss": "Log loss",
    "auc": "AUC",
    "gini": "Gini",
    "ks": "KS",
}
IN_TRAINING = (
    "These are training rows. The figures show how well the model fits what "
    "it has seen, and flatter it. Use other rows to learn how well it predicts."
)


class Section(NamedTuple):
    """A table, and what a reader needs to know about it."""

    title: str
    table: TextTable
    text: str


def title(found: Findings) -> str:
    """Say what kind of check this is."""
    if found.in_training:
        return "Fit on training rows"
    return "Drift" if found.measures is None else "Validation and drift"


def source(found: Findings) -> str:
    """Say which rows the figures come from."""
    rows = counted(found.n_rows, "row") + (f" of {found.name}" if found.name else "")
    target = found.card.target
    if not found.n_labelled:
        return f"From {rows}. None has a class in '{target}', so only the drift is measured."
    if found.n_labelled < found.n_rows:
        return f"From {rows}. The measures are on the {found.n_labelled:,} that have a class."
    return f"From {rows}."


def cautions(found: Findings) -> list[str]:
    """Return what must be read before the figures."""
    return [IN_TRAINING, *found.notes] if found.in_training else list(found.notes)


def measures_section(found: Findings) -> Section:
    """Set the measures beside those of always guessing."""
    assert found.measures is not None and found.baseline is not None
    rows: list[tuple[str, ...]] = [
        (MEASURES[name], _figure(value), _figure(found.baseline[name]))
        for name, value in found.measures.items()
    ]
    text = "Always guessing predicts the commonest class of training, with the classes' shares as"
    text += " probabilities. Lower log loss is better."
    if found.target is None:
        text += " The AUC is the mean of each class's against the rest."
    if found.card.cutoff is not None:
        text += " The accuracy is at the cut-off."
    return Section("Measures", TextTable(("Measure", "Model", "Always guessing"), rows), text)


def decisions_section(found: Findings) -> Section | None:
    """Count the rows by class and decision, unless the classes are too many to read."""
    assert found.confusion is not None
    counts = found.confusion.to_numpy()
    shown = np.flatnonzero(counts.any(axis=0) | counts.any(axis=1) | np.isfinite(found.card.prior))
    if len(shown) > MOST_CLASSES:
        return None
    counts, names = counts[np.ix_(shown, shown)], [found.card.classes[k] for k in shown]
    rows = [
        (name, *map(rows_text, own), _share(own[i] / own.sum()) if own.any() else "")
        for i, (name, own) in enumerate(zip(names, counts, strict=True))
    ]
    rows.append(("Share of rows", *map(_share, counts.sum(axis=0) / counts.sum()), ""))
    rule = found.card.cutoff.rule if found.card.cutoff else "The likeliest class is predicted."
    head = ("Class", *(f"Predicted {name}" for name in names), "Right")
    return Section("Decisions", TextTable(head, rows), rule)


def bands_section(found: Findings) -> Section:
    """Set the predicted rate beside the observed one, in bands of the score."""
    assert found.bands is not None
    rows: list[tuple[str, ...]] = [
        (_span(low, high), rows_text(n), _share(predicted), _share(observed))
        for low, high, n, predicted, observed in found.bands.to_numpy().tolist()
    ]
    score = "Probability" if found.target is None else f"P({found.target})"
    text = f"The rates are those of '{found.target}'."
    if found.target is None:
        text = "The probability is the predicted class's, and the rates are of right predictions."
    return Section("Score bands", TextTable((score, "Rows", "Predicted", "Observed"), rows), text)


def drift_section(found: Findings, most: int) -> Section:
    """List the score, and then the `most` features that have moved furthest, those in use first."""
    drift = found.drift[found.drift["used"] | found.drift["psi"].notna()]
    # Thousands of words would crowd out the columns beside them.
    is_column = drift.index.isin(without_text(found.card).positions)
    order = ["is_column", "used", "psi"]
    drift = drift.assign(is_column=is_column).sort_values(order, ascending=False, kind="stable")
    score = pd.DataFrame({"psi": found.score_psi, "chance": found.score_chance}, [SCORE])
    rows = [_drift_row(SCORE, score.iloc[0])] if not math.isnan(found.score_psi) else []
    if text_columns_of(found.card):
        most = min(most, int(is_column.sum()) + MOST_WORDS)
    rows += [_drift_row(str(name), row) for name, row in drift.head(most).iterrows()]
    head = ("Attribute", "PSI", "Shift", "Blank", "In training", "Unseen", "Outside")
    filled = [i for i in range(len(head)) if i < 2 or any(row[i] for row in rows)]
    table = TextTable(tuple(head[i] for i in filled), [tuple(r[i] for i in filled) for r in rows])
    notes = list(_drift_notes(found, len(drift), most))
    if any(row[2] == WITHIN_CHANCE for row in rows):
        notes.insert(1, "Within chance means that so few rows can differ that much by sampling.")
    return Section("Drift", table, " ".join(notes))


def _drift_row(name: str, row: pd.Series) -> tuple[str, ...]:
    blank, before, unseen, outside = (
        row.get(column, math.nan) for column in ("blank", "blank in training", "unseen", "outside")
    )
    blanks = map(_share, (blank, before)) if blank > 0 or before > 0 else ("", "")
    rare = (_share(share) if share > 0 else "" for share in (unseen, outside))
    shift = verdict(row["psi"], row["chance"]) if row.get("used", True) else "no effect"
    return (name, _figure(row["psi"]), shift, *blanks, *rare)


def _drift_notes(found: Findings, n_listed: int, most: int) -> Iterator[str]:
    yield (
        "PSI is the population stability index against the training rows. By custom a shift is "
        f"slight from {SLIGHT} and large from {LARGE}. The other columns are shares of the rows: "
        "blanks here and in training, unseen values, and numbers outside the span of training."
    )
    if n_listed > most and text_columns_of(found.card):
        yield "Of a text's words, those that have moved furthest are listed."
    elif n_listed > most:
        yield f"These are the {most} of {n_listed:,} attributes that have moved furthest."
    if n_idle := len(found.drift) - n_listed:
        yield f"Not listed: {counted(n_idle, 'attribute')} without effect."
    yield from _unrecorded(found)


def _unrecorded(found: Findings) -> Iterator[str]:
    """Say what cannot be measured for a model of an earlier release, or one made by hand."""
    card = found.card
    if math.isnan(found.score_psi):
        yield "The model has no record of its training rows' scores, so the score has no PSI."
    if any(term.counts is None for term in card.terms[: len(card.features)]):
        yield "Attributes whose training counts it does not hold have no PSI."
    numbers = [f.name for f in card.features if f.cuts and f.is_required and not f.span]
    if found.drift.loc[numbers, "used"].any():
        yield "It has no record of the numbers' spans, so values outside them are not counted."
    if not card.about.deciles and any(f.span and f.is_required for f in card.features):
        yield "The model has no deciles, so a number's PSI uses its few bins and may miss a shift."


def sections(found: Findings, most: int = MOST_LISTED) -> list[Section]:
    """Return all the tables that these rows allow."""
    if found.measures is None:
        return [drift_section(found, most)]
    parts = measures_section(found), decisions_section(found), bands_section(found)
    return [*filter(None, parts), drift_section(found, most)]


def as_text(found: Findings) -> str:
    """Return everything as plain text that fits a terminal, and is short for any model."""
    opening = [f"{title(found)}: the model for '{found.card.target}'", source(found)]
    blocks = [[line for text in (*opening, *cautions(found)) for line in wrapped(text, WIDTH)]]
    for section in sections(found):
        blocks += [_aligned(section.table), wrapped(section.text, WIDTH)]
    return "\n\n".join("\n".join(lines) for lines in blocks)


def _aligned(table: TextTable) -> list[str]:
    rows = [table.head, *table.rows]
    first, *others = (
        max(width(printable(c)) for c in column) for column in zip(*rows, strict=True)
    )
    while sum(others) + 2 * len(others) + min(first, LONGEST_NAME) > WIDTH and max(others) > 13:
        others[others.index(max(others))] -= 1
    first = min(first, max(WIDTH - sum(others) - 2 * len(others), 13))
    lines = []
    for name, *cells in rows:
        figures = (padded(cell, room, right=True) for cell, room in zip(cells, others, strict=True))
        lines.append("  ".join([padded(name, first), *figures]).rstrip())
    return lines


def _figure(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:z.3f}"


def _span(low: float, high: float) -> str:
    return " to ".join(dict.fromkeys(map(_share, (low, high))))


def _share(value: float) -> str:
    """Write a share without rounding it to none or all."""
    if math.isnan(value):
        return ""
    return "<0.1%" if 0 < value < 0.0005 else ">99.9%" if 0.9995 <= value < 1 else f"{value:.1%}"
