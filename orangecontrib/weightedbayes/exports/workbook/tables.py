"""The sheets behind the calculator: the tables of scores, the weights and the model's record."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from ...columns.cells import spellings
from ...columns.features import BLANK, Feature
from ...model.card import Card
from ...model.terms import Term
from ..parts import expected_columns, is_short_number
from .points import Scale
from .sheet import LONGEST_TEXT, Sheet

#: The columns of a table's lines. A pair has its second value under KEY.
LABEL, KEY, SCORES = 1, 2, 3
MOST_BARS = 30
SHIFTED = "They shift the probabilities and points, which then no longer estimate frequencies."


class Table(NamedTuple):
    """Where a term's lines stand."""

    term: Term
    sheet: Sheet
    row: int

    def column(self, column: int, n_rows: int | None = None, skip: int = 0) -> str:
        """Return the address of a column of the lines, or of a part of it."""
        return self.sheet.span(self.row + skip, column, n_rows or self.term.scores[..., 0].size)


def write_tables(
    singles: Sheet,
    pairs: Sheet,
    card: Card,
    features: Sequence[Feature],
    terms: Sequence[Term],
    scale: Scale | None,
) -> list[Table]:
    """Write a table for each feature, in their order, and then for each pair."""
    own = [card.terms[card.positions[feature.name]] for feature in features]
    tables = _write(singles, card, own, ["Attribute", "Value", "From, or spelt as"], scale)
    if two := [term for term in terms if len(term.features) == 2]:
        tables += _write(pairs, card, two, ["Pair", "First value", "Second value"], scale)
    return tables


def _write(
    sheet: Sheet, card: Card, terms: Sequence[Term], heads: list[str], scale: Scale | None
) -> list[Table]:
    after = SCORES + len(card.classes)
    sheet.put_row(0, 0, heads, "head")
    numbers = [f"Score for {name}" for name in card.classes] + ["Points"] * bool(scale)
    counted = any(term.counts is not None for term in terms)
    sheet.put_row(0, SCORES, numbers + ["Training rows"] * counted, "head right")
    tables, row, labels = [], 1, set[str]()
    for term in terms:
        tables.append(Table(term, sheet, row))
        features = [card.feature(name) for name in term.features]
        axes = [(*feature.labels, BLANK) for feature in features]
        lines = product(*axes) if axes[1:] else zip(axes[0], _keys(features[0]), strict=True)
        labels.update(*axes)
        for i, line in enumerate(lines):
            scores = term.scores.reshape(-1, len(card.classes))[i]
            sheet.put(row, 0, term.name, "note" if i else "bold")
            sheet.put_row(row, LABEL, line, "left")
            sheet.put_row(row, SCORES, scores, "score")
            if scale:
                sheet.put(row, after, scale.of(scores, row, SCORES), "points")
            if term.counts is not None:
                rows = term.counts.reshape(-1, len(card.classes))[i].sum()
                sheet.put(row, after + bool(scale), rows, "whole")
            row += 1
    sheet.fit(0, (term.name for term in terms))
    sheet.fit(LABEL, labels)
    sheet.fit(KEY, labels, 18)
    sheet.raw.set_column(SCORES, after + 1, 15)
    sheet.raw.set_row(0, 32)
    sheet.raw.freeze_panes(1, 0)
    sheet.raw.repeat_rows(0)
    return tables


def _keys(feature: Feature) -> list[float | str | None]:
    """Return what a value is compared with: where each bin starts, or a category's plain form."""
    if feature.categories is None:
        return [None, *(cut if cut < math.inf else None for cut in feature.cuts or ()), None]
    keys: list[float | str | None] = [None] * (feature.size + 1)
    for key, code in spellings(feature.categories).items():
        text = feature.categories[code].strip().lower()
        keys[code] = f"{key:.15g}" if is_short_number(key) else text
    return keys


def write_weights(sheet: Sheet, card: Card) -> None:
    """Write the terms' weights, largest first, and draw the largest."""
    terms = sorted(card.terms, key=lambda term: -term.weight)
    sheet.put(0, 0, "Attribute or pair" if card.pairs else "Attribute", "head")
    sheet.put(0, 1, "Weight", "head right")
    for row, term in enumerate(terms, 1):
        sheet.put(row, 0, term.name)
        sheet.put(row, 1, term.weight, "score")
    sheet.fit(0, (term.name for term in terms), 18)
    if not (n_bars := min(len(terms), MOST_BARS)):
        return
    chart = sheet.book.add_chart({"type": "bar"})
    chart.add_series(
        {
            "name": "Weight",
            "categories": f"={sheet.span(1, 0, n_bars)}",
            "values": f"={sheet.span(1, 1, n_bars)}",
            "fill": {"color": "#6F63C9"},
            "gap": 40,
        }
    )
    title = "Weights" if n_bars == len(terms) else f"The {n_bars} largest weights"
    chart.set_title({"name": title, "name_font": {"size": 12}})
    chart.set_legend({"none": True})
    chart.set_y_axis({"reverse": True, "interval_unit": 1})
    grid = {"visible": True, "line": {"color": "#DDDDDD"}}
    chart.set_x_axis({"min": 0, "num_format": "General", "major_gridlines": grid})
    chart.set_size({"width": 680, "height": 110 + 20 * n_bars})
    sheet.raw.insert_chart("D1", chart, {"y_offset": 4})


def write_about(sheet: Sheet, card: Card) -> None:
    """Say what was fitted on what."""
    about = card.about
    settings = ", ".join(f"{name}={value!r}" for name, value in about.settings.items())
    lines = [
        ("Learner", about.learner and f"{about.learner.capitalize()} naive Bayes"),
        ("Settings", settings),
        ("Data", about.data),
        ("Training rows", f"{about.rows:,}" if about.rows else ""),
        ("Target", card.target),
        ("Scores", "Natural logarithms, which add up. The highest total is the decision."),
        ("Bins", "A value on a cut is in the bin above. Cuts of dates are in seconds since 1970."),
        ("Weights", about.weight_meaning),
        ("Class weights", "" if card.class_shift is None else SHIFTED),
        ("Preprocessors", expected_columns(card.features, 200) if card.preprocessed else ""),
        *(("Warning", text) for text in about.warnings),
    ]
    sheet.put(0, 0, "About the model", "title")
    for row, (label, text) in enumerate((line for line in lines if line[1]), 2):
        sheet.put(row, 0, label, "bold")
        sheet.put(row, 1, text[:LONGEST_TEXT], "paragraph")
    sheet.raw.set_column(0, 0, 16)
    sheet.raw.set_column(1, 1, 100)
