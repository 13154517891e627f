"""The sheets behind the calculator: the tables of effects, the weights and the model's record.

Only this file and `densities` know how a term scores: see `Table.effect`.
"""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ...features import MISSING_LABEL, Feature
from ...features.cells import by_plain_form, name_of
from ...model.card import Card
from ...model.mapping import Part
from ...model.terms import Term
from ...report.effects import importances, shown_classes
from ...report.points import PointsCard
from ...report.vocabulary import EFFECT, MEAN_EFFECT, weight_and_mean_effect, weight_name
from ..parts import expected_columns, is_short_number
from .densities import Effect
from .points import Scale, whole_points
from .sheet import LONGEST_TEXT, Sheet, escaped

#: The columns of a table's lines. A pair has its second value under KEY.
LABEL, KEY, EFFECTS = 1, 2, 3
#: Lines count from 1. This stands for that of a value that training did not see.
UNSEEN_LINE = 0
MOST_BARS = 30
#: Stands for the effect of a zero count. Sums pass over a text.
VETO = "ruled out"
ON_DENSITY = "A number: see Densities"
HIGHEST_WINS = ", and the highest total is the decision"
SHIFTED = "They shift the probabilities and points, which then no longer estimate frequencies."
BINS = "A value equal to a cut point is in the bin above it. Dates are in seconds since 1970."
UNKNOWN_VALUES = "A category that was not seen in training gives no evidence, and adds 0."
#: A formula turns these into spaces, which it can then trim.
SPACES = "\t\n\r\xa0\u2009\u202f\u3000"


class Table(NamedTuple):
    """Where a term's lines stand, and which column has the cut points of each of its features."""

    term: Term
    features: tuple[Feature, ...]
    sheet: Sheet
    row: int
    cuts: Sequence[int]
    #: The first cell of the list of its feature's categories or levels.
    first_member: tuple[int, int]
    #: What scores a number in place of its bin's line.
    density: Effect | None = None

    def members(self, column: int = 0) -> str:
        """Return the address of the words that a cell may hold; 1, of their keys; 2, of lines."""
        row, first = self.first_member
        return self.sheet.span(row, first + column, max(len(self.features[0].members), 1))

    def effect(self, k: int, line: str, number: str) -> str:
        """Return the formula of a case's effect on class `k`, or past the classes of its points.

        `line` and `number` are the addresses of the case's line, and of its value as a number,
        which only a term that is no table needs.
        """
        found = f"INDEX({self.column(EFFECTS + k)},{line})"
        if self.density:
            found = f"IF({line}>{self.features[0].n_bins},{found},{self.density(k, number)})"
        return f"IF({line}>{UNSEEN_LINE},{found},0)"

    def column(self, column: int) -> str:
        """Return the address of a column of the lines."""
        return self.sheet.span(self.row, column, self.term.scores[..., 0].size)


def effects_of(card: Card, scores: np.ndarray) -> np.ndarray:
    """Turn scores of shape (..., classes) into the effects on each class.

    A vetoed class gets NaN, and the others' effects compare only them.
    """
    known = np.isfinite(card.intercept)
    vetoes, left = np.isinf(scores) & known, np.isfinite(scores) & known
    means = np.sum(scores, -1, where=left) / np.maximum(left.sum(axis=-1), 1)
    scores = np.where(vetoes, means[..., None], scores)
    effects = np.stack([card.effects(scores, k) for k in range(len(card.classes))], axis=-1)
    return np.where(vetoes, np.nan, effects)


def shown(effect: float) -> float | str:
    """Return what a cell holds for one of `effects_of`."""
    return VETO if math.isnan(effect) else float(effect)


def point_heads(scale: Scale | PointsCard | None) -> list[str]:
    """Name the columns of points, which follow the effects."""
    if isinstance(scale, PointsCard) and not scale.is_single:
        return [f"Points for {name}" for name in scale.names]
    return ["Points"] if scale else []


def write_tables(
    sheet: Sheet, card: Card, parts: Sequence[Part], scale: Scale | PointsCard | None
) -> list[Table]:
    """Write a table for each part. They are all of single features, or all of pairs."""
    heads, cut_heads = ["Attribute", "Value", "From"], []
    if any(part.features[1:] for part in parts):
        heads = ["Pair", "First value", "Second value"]
        cut_heads = ["First's cut points", "Second's cut points"]
    numbers = [f"Effect on {name}" for name in card.classes] + point_heads(scale)
    if any(part.term.counts is not None for part in parts):
        numbers.append("Training rows")
    end = EFFECTS + len(numbers)
    sheet.put_row(0, 0, heads, "head")
    sheet.put_row(0, EFFECTS, numbers + cut_heads, "head right")
    tables, row, member_row = [], 1, 1
    for term, features in parts:
        cuts = (end, end + 1) if cut_heads else (KEY,)
        tables.append(table := Table(term, features, sheet, row, cuts, (member_row, end + 1)))
        _write_lines(table, card, scale)
        row += term.scores[..., 0].size
        if not cut_heads and features[0].members:
            _write_members(table)
            member_row += len(features[0].members)
    labels = {label for part in parts for feature in part.features for label in feature.labels}
    sheet.fit(0, (part.term.name for part in parts))
    sheet.fit(LABEL, labels)
    sheet.fit(KEY, labels, 18)
    sheet.raw.set_column(EFFECTS, end + 3, 15)
    sheet.raw.set_row(0, 32)
    sheet.raw.freeze_panes(1, 0)
    sheet.raw.repeat_rows(0)
    return tables


def _write_lines(table: Table, card: Card, scale: Scale | PointsCard | None) -> None:
    term, features, sheet, start, cut_columns, *_ = table
    after = EFFECTS + len(card.classes)
    scores = term.scores.reshape(-1, len(card.classes))
    effects = effects_of(card, scores)
    for i, line in enumerate(product(*((*feature.labels, MISSING_LABEL) for feature in features))):
        row = start + i
        sheet.put(row, 0, term.name, "note" if i else "bold")
        sheet.put_row(row, LABEL, line, "left")
        is_on_curve = term.curve is not None and i < features[0].n_bins
        if is_on_curve:
            sheet.put(row, EFFECTS, ON_DENSITY, "note")
        else:
            sheet.put_row(row, EFFECTS, map(shown, effects[i]), "score")
        if isinstance(scale, PointsCard):
            sheet.put_row(row, after, whole_points(scale, scores[i]), "whole points")
        elif scale and not is_on_curve:
            sheet.put(row, after, scale.of(effects[i], row, EFFECTS), "points")
        if term.counts is not None:
            rows = term.counts.reshape(scores.shape)[i].sum()
            sheet.put(row, after + len(point_heads(scale)), rows, "whole")
    for feature, column in zip(features, cut_columns, strict=True):
        for row, cut in enumerate(filter(math.isfinite, feature.cuts or ()), start + 1):
            sheet.put(row, column, cut, "note" if features[1:] else "left")


def _write_members(table: Table) -> None:
    """List the categories or levels, with what stays of each however it is written."""
    members, (start, column) = table.features[0].members, table.first_member
    keys = {i: key for key, i in by_plain_form(list(members)).items()}
    spaces = str.maketrans(dict.fromkeys(SPACES, " "))
    table.sheet.put_row(0, column, ["A cell may hold", "Also written as", "Its line"], "head")
    for i, (name, entry) in enumerate(members.items()):
        key = keys.get(i)
        if key is not None and not is_short_number(key):
            key = name_of(name).lower().translate(spaces)
        table.sheet.put_row(start + i, column, [name, key, entry + 1], "left")


def write_weights(sheet: Sheet, card: Card) -> None:
    """Write the terms' weights, largest first, and draw the largest."""
    sized = zip(card.terms, importances(card, shown_classes(card)), strict=True)
    ranked = sorted(sized, key=lambda pair: -pair[0].weight)
    terms = [term for term, _ in ranked]
    sheet.put(0, 0, "Attribute or pair" if card.pairs else "Attribute", "head")
    name = weight_name(card)
    sheet.put_row(0, 1, [name.capitalize(), MEAN_EFFECT], "head right")
    for row, (term, mean_effect) in enumerate(ranked, 1):
        sheet.put(row, 0, term.name)
        sheet.put_row(row, 1, [term.weight, mean_effect], "score")
    sheet.put(0, 4, weight_and_mean_effect(card), "note")
    sheet.raw.set_column(1, 2, 13)
    sheet.fit(0, (term.name for term in terms), 18)
    if not (n_bars := min(len(terms), MOST_BARS)):
        return
    chart = sheet.book.add_chart({"type": "bar"})
    chart.add_series(
        {
            "name": name.capitalize(),
            "categories": f"={sheet.span(1, 0, n_bars)}",
            "categories_data": [escaped(term.name) for term in terms[:n_bars]],
            "values": f"={sheet.span(1, 1, n_bars)}",
            "fill": {"color": "#6F63C9"},
            "gap": 40,
        }
    )
    title = f"{name.capitalize()}s" if n_bars == len(terms) else f"The {n_bars} largest {name}s"
    chart.set_title({"name": title, "name_font": {"size": 12}})
    chart.set_legend({"none": True})
    chart.set_y_axis({"reverse": True, "interval_unit": 1})
    grid = {"visible": True, "line": {"color": "#DDDDDD"}}
    chart.set_x_axis({"min": 0, "num_format": "General", "major_gridlines": grid})
    chart.set_size({"width": 680, "height": 110 + 20 * n_bars})
    sheet.raw.insert_chart("E2", chart, {"y_offset": 4})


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
        ("Effects", f"{EFFECT} They add up{'' if card.cutoff else HIGHEST_WINS}."),
        ("Cut-off", card.cutoff.rule if card.cutoff else ""),
        ("Bins", BINS),
        ("Unknown values", UNKNOWN_VALUES),
        (f"{weight_name(card).capitalize()}s", about.weight_meaning),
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
