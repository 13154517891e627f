"""The first sheet: a case's values, and formulas from them to the decision."""

import math
from collections.abc import Sequence

import numpy as np

from ...columns.cells import TRUTHS, spellings
from ...columns.features import BLANK, DAY, Feature
from ...model.card import Card
from ..parts import possible_classes
from .points import Scale
from .sheet import Formula, Sheet, cell
from .tables import KEY, LABEL, Table
from .tables import SCORES as TABLE_SCORES

NAME, VALUE, READ_AS, LINE, SCORES = range(5)
DECISION, HEAD, PROBABILITY, ODDS, TOTAL, START = 3, 7, 8, 9, 10, 11
#: The number that a spreadsheet gives to 1 January 1970.
EPOCH_DAY = 25_569
NOT_READ = "Not understood: scored as blank"


class Calculator:
    """Writes the sheet for a case that is blank, but for words, which start at 0."""

    def __init__(self, sheet: Sheet, card: Card, scale: Scale | None) -> None:
        self.sheet, self.card, self.scale = sheet, card, scale
        self.possible = possible_classes(card)
        self.points = SCORES + len(card.classes)
        self.row, self.total = START, np.zeros(len(card.classes))

    def write(self, features: Sequence[Feature], tables: Sequence[Table]) -> None:
        """Write a row for the prior and for each table, and the results above them."""
        sheet, card = self.sheet, self.card
        self._constant("Prior", card.prior)
        if card.class_shift is not None:
            self._constant("Class weights", card.class_shift)
        found: dict[str, tuple[int, int]] = {}  # each feature's row here, and its entry
        for feature, table in zip(features, tables, strict=False):
            entry = int(np.searchsorted(feature.cuts or (), 0, "right"))
            found[feature.name] = self.row, entry if feature.kind == "word" else feature.size
            self._input(feature, table, found[feature.name][1])
        for table in tables[len(features) :]:
            (first, i), (second, j) = (found[name] for name in table.term.features)
            width = table.term.scores.shape[1]
            line = f"({cell(first, LINE)}-1)*{width}+{cell(second, LINE)}"
            self._scores(table, Formula(line, i * width + j + 1))
        self._results()
        sheet.fit(NAME, (table.term.name for table in tables), 22)
        labels = [label for feature in features for label in feature.labels]
        sheet.fit(VALUE, [*labels, *card.classes], 20)
        sheet.fit(READ_AS, [*labels, NOT_READ])
        sheet.raw.set_column(LINE, LINE, 6)
        sheet.raw.set_column(SCORES, self.points, 14)
        sheet.raw.freeze_panes(PROBABILITY + 1, 0)
        alarm = {"type": "cell", "criteria": "==", "value": f'"{NOT_READ}"'}
        alarm["format"] = sheet.formats["alarm"]
        sheet.raw.conditional_format(START, READ_AS, self.row, READ_AS, alarm)

    def _constant(self, name: str, scores: np.ndarray) -> None:
        self.sheet.put(self.row, NAME, name)
        for k in self.possible:
            self.sheet.put(self.row, SCORES + k, scores[k], "score")
        self._end_row(scores)

    def _scores(self, table: Table, line: Formula) -> None:
        self.sheet.put(self.row, NAME, table.term.name)
        self.sheet.put(self.row, LINE, line, "note")
        scores = table.term.scores.reshape(-1, len(self.total))[int(line.value) - 1]
        for k in self.possible:
            text = f"INDEX({table.column(TABLE_SCORES + k)},{cell(self.row, LINE)})"
            self.sheet.put(self.row, SCORES + k, Formula(text, float(scores[k])), "score")
        self._end_row(scores)

    def _end_row(self, scores: np.ndarray) -> None:
        if self.scale:
            points = self.scale.of(scores, self.row, SCORES, start=self.row == START)
            self.sheet.put(self.row, self.points, points, "points")
        self.total += scores
        self.row += 1

    def _input(self, feature: Feature, table: Table, entry: int) -> None:
        sheet, row, value = self.sheet, self.row, cell(self.row, VALUE)
        blank = feature.size + 1
        if feature.categories is None:
            style = (feature.form or "date and time") if feature.kind == "time" else "number"
            line = f"IF(ISNUMBER({value}),{_bin(feature, table, value)},{blank})"
            check = {"validate": "custom", "value": f"=ISNUMBER({value})"}
            check["error_message"] = f"Type a {style}, or leave the cell empty."
        else:
            style, line = "category", _category(feature, table, value)
            check = {"validate": "list", "source": f"={table.column(LABEL, feature.size)}"}
            check["error_type"] = "warning"
            check["error_message"] = "The model does not know this value, and scores it as blank."
        sheet.put(row, VALUE, 0 if feature.kind == "word" else None, style)
        sheet.raw.data_validation(row, VALUE, row, VALUE, check)
        unread = f'AND({cell(row, LINE)}={blank},TRIM({value})<>"")'
        label = f'IF({unread},"{NOT_READ}",INDEX({table.column(LABEL)},{cell(row, LINE)}))'
        sheet.put(row, READ_AS, Formula(label, (*feature.labels, BLANK)[entry]), "note")
        self._scores(table, Formula(line, entry + 1))

    def _results(self) -> None:
        sheet, card = self.sheet, self.card
        sheet.put(0, NAME, f"Calculator for {card.target}", "title")
        hint = "Pick or type a case's values in the yellow cells. An empty cell is a missing value."
        if card.preprocessed:
            hint += " They must be preprocessed: see About."
        sheet.put(1, NAME, hint, "note")
        sheet.put_row(HEAD, NAME, ["Attribute", "Value", "Read as"], "head")
        sheet.put_row(HEAD, LINE, ["Line", *card.classes], "head right")
        sheet.put(PROBABILITY, NAME, "Probabilities", "bold")
        sheet.put(ODDS, NAME, "Odds against the best", "note")
        sheet.put(TOTAL, NAME, "Total score", "bold")

        def across(row: int) -> str:
            return f"{cell(row, SCORES)}:{cell(row, self.points - 1)}"

        totals, odds = across(TOTAL), np.exp(self.total - self.total.max())
        for k in range(len(card.classes)):
            column = SCORES + k
            if k in self.possible:
                terms = f"SUM({cell(START, column)}:{cell(self.row - 1, column)})"
                sheet.put(TOTAL, column, Formula(terms, float(self.total[k])), "score")
                power = f"EXP(MAX({cell(TOTAL, column)}-MAX({totals}),-700))"
                sheet.put(ODDS, column, Formula(power, float(odds[k])), "score")
            else:
                sheet.put(ODDS, column, 0, "score")
            share = f"{cell(ODDS, column)}/SUM({across(ODDS)})"
            sheet.put(PROBABILITY, column, Formula(share, float(odds[k] / odds.sum())), "percent")

        best = f"INDEX({across(HEAD)},MATCH(MAX({totals}),{totals},0))"
        results = [
            ("Decision", Formula(best, card.classes[odds.argmax()]), "result"),
            (
                "Its probability",
                Formula(f"MAX({across(PROBABILITY)})", float(1 / odds.sum())),
                "result percent",
            ),
        ]
        if self.scale:
            points = self.scale.of(self.total, TOTAL, SCORES, start=True)
            sheet.put(HEAD, self.points, "Points", "head right")
            sheet.put(TOTAL, self.points, points, "points")
            results.append(("Credit points", points, "result whole"))
            good = card.classes[self.scale.classes[self.scale.factor > 0]]
            sense = Formula('"More points favour "&Points!B4', f"More points favour {good}")
            sheet.put(DECISION + 2, READ_AS, sense, "note")
        for row, (label, formula, style) in enumerate(results, DECISION):
            sheet.put(row, NAME, label, "result")
            sheet.put(row, VALUE, formula, style)


def _bin(feature: Feature, table: Table, value: str) -> str:
    """Return the formula of a number's line."""
    if not (n_cuts := sum(map(math.isfinite, feature.cuts or ()))):
        return "1"
    if feature.kind == "time":
        days = value if feature.form == "time of day" else f"({value}-{EPOCH_DAY})"
        value = f"ROUND({days}*{DAY},3)"
    # This counts the cuts up to the value. Comparisons and MATCH would overlook the last digits.
    return f"1+INDEX(FREQUENCY({table.column(KEY, n_cuts, skip=1)},{value}),1)"


def _category(feature: Feature, table: Table, value: str) -> str:
    """Return the formula of a category's line. MATCH would ignore case, and read * as any text."""
    if not feature.size:
        return "1"
    labels, keys = table.column(LABEL, feature.size), table.column(KEY, feature.size)
    blank, lines = feature.size + 1, f"(ROW({labels})-ROW({table.column(LABEL, 1)})+1)"
    exact, plain = f'SUMPRODUCT(EXACT({value}&"",{labels})*{lines})', f"LOWER(TRIM({value}))"
    if spellings(feature.categories or ()).keys() & TRUTHS.values():
        plain = f'IF({plain}="true","1",IF({plain}="false","0",{plain}))'
    loose = f'SUMPRODUCT(EXACT({plain},{keys})*({keys}<>"")*{lines})'
    return f'IF({value}="",{blank},IF({exact}>0,{exact},IF({loose}>0,{loose},{blank})))'
