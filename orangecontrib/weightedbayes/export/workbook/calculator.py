"""The first sheet: a case's values, and formulas from them to the decision."""

from collections.abc import Sequence

import numpy as np

from ...features import MISSING_LABEL, Feature
from ...model.card import Card
from ...report.effects import known_classes
from ...report.points import PointsCard
from .inputs import INPUTS, UNREADABLE_LINE, Cells, bin_of, spaced
from .points import Scale, whole_points
from .sheet import Formula, Sheet, cell
from .tables import LABEL, ON_DENSITY, UNSEEN_LINE, VETO, Table, effects_of, point_heads, shown

NAME, VALUE, READ_AS, LINE, EFFECTS = range(5)
VETOES, DECISION, HEAD, PROBABILITY, ODDS, TOTAL, START = 2, 3, 7, 8, 9, 10, 11
NOT_READ, NOT_SEEN = "Not understood", "Not seen in training: no evidence"
NO_DECISION = "None: correct the red value"
ALL_VETOED = "Zero counts rule out every class, so the prior is given."
NO_GOOD_CLASS = "Choose the good class on the Points sheet"


class Calculator:
    """Writes the sheet for a case whose values are missing, but for words, which start at 0."""

    def __init__(self, sheet: Sheet, card: Card, scale: Scale | PointsCard | None) -> None:
        self.sheet, self.card, self.scale = sheet, card, scale
        self.possible = known_classes(card)
        #: The first column of points, and two hidden ones for a value's tidy text and number.
        self.points = EFFECTS + len(card.classes)
        self.hidden = self.points + len(point_heads(scale))
        self.row, self.total = START, np.zeros(len(card.classes))
        self.total_points = np.array(scale.points.base if isinstance(scale, PointsCard) else ())
        self.inputs: dict[str, tuple[int, Feature]] = {}  # by name: the row, and its table's bins

    def write(self, tables: Sequence[Table]) -> None:
        """Write a row for the prior and for each table, and the results above them."""
        sheet, card = self.sheet, self.card
        if isinstance(self.scale, PointsCard):
            sheet.put_row(START, self.points, self.scale.points.base, "whole points")
            self._constant("Base", card.intercept)
        else:
            self._constant("Prior", card.prior)
            if card.class_shift is not None:
                self._constant("Class weights", card.class_shift)
        for table in tables:
            self._effects(table, self._pair(table) if table.features[1:] else self._input(table))
        self._probabilities(any(np.isinf(table.term.scores).any() for table in tables))
        self._results()
        self._lay_out(tables)

    def _lay_out(self, tables: Sequence[Table]) -> None:
        sheet = self.sheet
        sheet.fit(NAME, (table.term.name for table in tables), 22)
        labels = [label for _, feature in self.inputs.values() for label in feature.labels]
        sheet.fit(VALUE, [*labels, *self.card.classes], 28)
        sheet.fit(READ_AS, [*labels, NOT_SEEN])
        sheet.raw.set_column(LINE, LINE, 6)
        sheet.raw.set_column(EFFECTS, self.hidden - 1, 14)
        sheet.raw.set_column(self.hidden, self.hidden + 1, None, None, {"hidden": True})
        sheet.raw.freeze_panes(PROBABILITY + 1, 0)
        for text, style in (NOT_READ, "alarm"), (NOT_SEEN, "bold"):
            rule = {"type": "cell", "criteria": "==", "value": f'"{text}"'}
            rule["format"] = sheet.formats[style]
            sheet.raw.conditional_format(START, READ_AS, self.row, READ_AS, rule)

    def _constant(self, name: str, scores: np.ndarray) -> None:
        effects = effects_of(self.card, scores)
        self.sheet.put(self.row, NAME, name)
        for k in self.possible:
            self.sheet.put(self.row, EFFECTS + k, effects[k], "score")
        self._end_row(effects)

    def _effects(self, table: Table, line: Formula) -> None:
        sheet, row = self.sheet, self.row
        sheet.put(row, NAME, table.term.name)
        sheet.put(row, LINE, line, "note")

        def put(k: int, value: float | str, style: str) -> None:
            formula = table.effect(k, cell(row, LINE), self._cells(row).number)
            sheet.put(row, EFFECTS + k, Formula(formula, value), style)

        scores = table.term.scores.reshape(-1, len(self.total))[int(line.value) - 1]
        if table.term.curve and int(line.value) <= table.features[0].n_bins:
            (scores,) = table.term.curve(np.zeros(1))
        effects = effects_of(self.card, scores)
        for k in self.possible:
            put(k, shown(effects[k]), "score")
        if isinstance(self.scale, PointsCard):
            self.total_points += (own := whole_points(self.scale, scores))
            for k, points in enumerate(own, len(self.total)):
                put(k, points, "whole points")
        self._end_row(effects)

    def _end_row(self, effects: np.ndarray) -> None:
        if isinstance(self.scale, Scale):
            points = self.scale.of(effects, self.row, EFFECTS, start=self.row == START)
            self.sheet.put(self.row, self.points, points, "points")
        self.total += effects
        self.row += 1

    def _cells(self, row: int) -> Cells:
        return Cells(*(cell(row, column) for column in (VALUE, self.hidden, self.hidden + 1)))

    def _input(self, table: Table) -> Formula:
        """Write a feature's yellow cell and how it is read, and return the formula of its line."""
        sheet, row, (feature,) = self.sheet, self.row, table.features
        self.inputs[feature.name] = row, feature
        cells = self._cells(row)
        style, check, number, line = INPUTS[feature.kind](feature, table, cells)
        start = 0 if feature.is_count else ""
        sheet.put(row, VALUE, 0 if feature.is_count else None, style)
        sheet.put_row(
            row, self.hidden, [Formula(spaced(cells.value), str(start)), Formula(number, start)]
        )
        sheet.raw.data_validation(row, VALUE, row, VALUE, check)
        place, entry = cell(row, LINE), _first_entry(feature)
        known = f'IF({place}={UNSEEN_LINE},"{NOT_SEEN}",INDEX({table.column(LABEL)},{place}))'
        if table.density:
            known = f'IF(AND({place}>0,{place}<={feature.n_bins}),"{ON_DENSITY}",{known})'
        label = f'IF({place}={UNREADABLE_LINE},"{NOT_READ}",{known})'
        sheet.put(row, READ_AS, Formula(label, (*feature.labels, MISSING_LABEL)[entry]), "note")
        return Formula(line, entry + 1)

    def _pair(self, table: Table) -> Formula:
        """Return the formula of a pair's line. Its bins need not be those of its features' own."""
        places, entries = [], []
        for axis, feature in enumerate(table.features):
            row, single = self.inputs[feature.name]
            places.append(entry := cell(row, LINE))
            if feature.cuts != single.cuts:  # the levels and the missing value follow the bins
                number, shift = self._cells(row).number, feature.size - single.size
                entry = f"IF(ISNUMBER({number}),{bin_of(table, axis, number)},{entry}{shift:+})"
            entries.append(entry)
        width = table.term.scores.shape[1]
        line = f"({entries[0]}-1)*{width}+{entries[1]}"
        i, j = map(_first_entry, table.features)
        known = f"MIN({','.join(places)})>{UNSEEN_LINE}"
        return Formula(f"IF({known},{line},{UNSEEN_LINE})", i * width + j + 1)

    def _if_readable(self, formula: Formula, otherwise: str = "") -> Formula:
        readable = f"MIN({self._down(LINE)})>{UNREADABLE_LINE}"
        return Formula(f'IF({readable},{formula.text},"{otherwise}")', formula.value)

    def _across(self, row: int) -> str:
        return f"{cell(row, EFFECTS)}:{cell(row, self.points - 1)}"

    def _down(self, column: int) -> str:
        return f"{cell(START, column)}:{cell(self.row - 1, column)}"

    def _odds(self) -> np.ndarray:
        """Return each class's odds against the best. Effects differ by n / (n - 1) of their log."""
        n = len(self.possible)
        total = np.where(np.isfinite(self.card.intercept + self.total), self.total, -np.inf)
        return np.exp((total - total.max()) * max(n - 1, 1) / n)

    def _count_vetoes(self) -> str:
        """Write a hidden row of each class's vetoes, and return the test that all have some."""
        sheet, card, are_vetoed = self.sheet, self.card, np.isnan(self.total)
        for k in self.possible:
            count = f'COUNTIF({self._down(EFFECTS + k)},"{VETO}")'
            sheet.put(VETOES, EFFECTS + k, Formula(count, int(are_vetoed[k])))
        sheet.raw.set_row(VETOES, None, None, {"hidden": True})
        test, note = f"MIN({self._across(VETOES)})>0", ""
        if are_vetoed[self.possible].all():
            self.total, note = effects_of(card, card.intercept), ALL_VETOED
        sheet.put(HEAD - 1, NAME, Formula(f'IF({test},"{ALL_VETOED}","")', note), "alarm")
        return test

    def _probabilities(self, has_vetoes: bool) -> None:
        sheet, card, n = self.sheet, self.card, len(self.possible)
        sheet.put(HEAD - 1, EFFECTS, "Effect on", "note right")
        sheet.put_row(HEAD, NAME, ["Attribute", "Value", "Read as"], "head")
        sheet.put_row(HEAD, LINE, ["Line", *card.classes, *point_heads(self.scale)], "head right")
        sheet.put(PROBABILITY, NAME, "Probabilities", "bold")
        sheet.put(ODDS, NAME, "Odds against the best", "note")
        sheet.put(TOTAL, NAME, "Total", "bold")
        whole = isinstance(self.scale, PointsCard)
        # Equal totals of whole points are a tie, whatever the last bits of their effects.
        self.total = self.total.round(12) if whole else self.total

        def put(row: int, column: int, text: str, value: float, style: str = "score") -> None:
            sheet.put(row, column, self._if_readable(Formula(text, shown(value))), style)

        all_vetoed = self._count_vetoes() if has_vetoes else ""
        odds = self._odds()
        for k in range(len(card.classes)):
            column = EFFECTS + k
            if k in self.possible:
                terms = f"SUM({self._down(column)})"
                if has_vetoes:
                    last = START if card.class_shift is None else START + 1
                    prior = f"SUM({cell(START, column)}:{cell(last, column)})"
                    terms = (
                        f'IF({all_vetoed},{prior},IF({cell(VETOES, column)}>0,"{VETO}",{terms}))'
                    )
                put(TOTAL, column, f"ROUND({terms},12)" if whole else terms, self.total[k])
                behind = f"({cell(TOTAL, column)}-MAX({self._across(TOTAL)}))*{n - 1}/{n}"
                own = f"IF(ISNUMBER({cell(TOTAL, column)}),EXP(MAX({behind},-700)),0)"
                put(ODDS, column, own, odds[k])
            else:
                sheet.put(ODDS, column, 0, "score")
            share = f"{cell(ODDS, column)}/SUM({self._across(ODDS)})"
            put(PROBABILITY, column, share, odds[k] / odds.sum(), "percent")
        for column, points in enumerate(self.total_points, self.points):
            put(TOTAL, column, f"SUM({self._down(column)})", points, "whole points")

    def _decision(self) -> tuple[Formula, Formula]:
        """Return the predicted class, and its probability."""
        card, shares = self.card, self._odds() / self._odds().sum()
        if card.cutoff is None:
            totals, chosen = self._across(TOTAL), int(shares.argmax())
            name = f"INDEX({self._across(HEAD)},MATCH(MAX({totals}),{totals},0))"
            share = f"MAX({self._across(PROBABILITY)})"
        else:
            target, other = card.sides
            chosen = target if shares[target] >= card.cutoff.lenient else other
            reached = f"{cell(PROBABILITY, EFFECTS + target)}>={card.cutoff.lenient:.17G}"
            name, share = (
                f"IF({reached},{cell(row, EFFECTS + target)},{cell(row, EFFECTS + other)})"
                for row in (HEAD, PROBABILITY)
            )
        return Formula(name, card.classes[chosen]), Formula(share, float(shares[chosen]))

    def _results(self) -> None:
        sheet, card, scale = self.sheet, self.card, self.scale
        sheet.put(0, NAME, f"Calculator for {card.target}", "title")
        hint = "Pick or type a case's values in the yellow cells. An empty cell is a missing value."
        if card.preprocessed:
            hint += " They must be preprocessed: see About."
        sheet.put(1, NAME, hint, "note")

        def put(row: int, label: str, formula: Formula, style: str, otherwise: str = "") -> None:
            sheet.put(DECISION + row, NAME, label, "result")
            sheet.put(DECISION + row, VALUE, self._if_readable(formula, otherwise), style)

        decision, probability = self._decision()
        put(0, "Decision", decision, "result", NO_DECISION)
        put(1, "Its probability", probability, "result percent")
        if card.cutoff is not None:
            sheet.put(DECISION, READ_AS, f"Cut-off: {card.cutoff.rule}", "note")
        if card.class_shift is not None:
            sheet.put(DECISION + 1, READ_AS, "Shifted by class weights: see About", "note")
        if isinstance(scale, Scale):
            points = scale.of(self.total, TOTAL, EFFECTS, start=True)
            sheet.put(TOTAL, self.points, self._if_readable(points), "points")
            put(2, "Credit points", points, "result whole")
            good = card.classes[scale.classes[scale.factor > 0]]
            sense = Formula(
                f'IF(PointsFactor=0,"{NO_GOOD_CLASS}","More points favour "&Points!B4)',
                f"More points favour {good}" if scale.factor else NO_GOOD_CLASS,
            )
            sheet.put(DECISION + 2, READ_AS, sense, "note")
        elif scale and scale.is_single:
            points = Formula(cell(TOTAL, self.points), int(self.total_points[0]))
            put(2, "Total points", points, "result whole")
            sheet.put(DECISION + 2, READ_AS, f"More points favour {scale.favoured}", "note")


def _first_entry(feature: Feature) -> int:
    """Return the entry of the case that the sheet starts with."""
    return feature.entry(0) if feature.is_count else feature.size
