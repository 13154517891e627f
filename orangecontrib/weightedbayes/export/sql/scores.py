"""From a row's values to its scores. This is the one file of the query that knows the terms."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ...features import Feature
from ...model.card import Card
from ...model.merging import Part
from ...model.points import Condition, Points
from ...report.points import offsets
from ...report.rules import runs
from ..parts import possible_classes
from .cells import Reading
from .steps import Steps
from .writer import case, total

#: A pair with more scores is written as a grid of whole numbers, which takes a sixth of the room.
MOST_SPELT_OUT = 40
#: The rounding in all grids together moves a sum by less than this.
MOST_ROUNDING = 1e-9
#: The most scores in a row of a grid, since SQL Server takes 254 arguments; and the largest one.
LONGEST_ROW, LARGEST_IN_GRID = 250, 1e4


class Scores:
    """Writes a scorecard's sums over the `readings` of its features, which are by name.

    Attributes
    ----------
    by_class : dict
        The score of each class that had rows. Of two the first has 0, and the second the log odds.
    totals : list of str
        A compact model's totals of points.
    rounding : float
        How far a score may lie from the model's, besides the last bits.
    """

    def __init__(
        self, steps: Steps, card: Card, parts: Sequence[Part], readings: Mapping[str, Reading]
    ) -> None:
        self.steps, self.write, self.card, self.readings = steps, steps.write, card, readings
        self.possible = possible_classes(card)
        self._entries: dict[Feature, str] = {}
        n_grids = 0 if card.points else sum(map(_is_grid, parts))
        self.decimals = math.ceil(math.log10(max(n_grids, 10) / 2 / MOST_ROUNDING))
        self.rounding = n_grids / 2 / 10**self.decimals
        self.totals: list[str] = []
        self.by_class = dict.fromkeys(self.possible, self.write.double("0"))
        if card.points is None:
            self._add_terms(parts)
        else:
            self._add_lines(card.points)

    def _add_terms(self, parts: Sequence[Part]) -> None:
        for part in filter(_is_grid, parts):  # their features' own terms then need no cut points
            for feature in part.features:
                self._entry(feature)
        has_two = len(self.possible) == 2
        for k in self.possible[1:] if has_two else self.possible:
            terms = [self.write.number(float(self._own(self.card.intercept, k)))]
            terms += filter("0".__ne__, (self._term(part, k) for part in parts))
            sql, note = self.write.double(total(terms)), "The model: the prior, and each term."
            if has_two:
                self.by_class[k] = self.steps.add("log_odds", sql, note=note)
            else:
                self.by_class[k] = self.steps.add("score", sql, self.card.classes[k], note)

    def _own(self, scores: np.ndarray, k: int) -> np.ndarray:
        """Return a class's scores; of two classes, less the first one's."""
        return scores[..., k] - (scores[..., self.possible[0]] if len(self.possible) == 2 else 0)

    def _term(self, part: Part, k: int) -> str:
        """Write what a term adds to a class's score."""
        table = self._own(part.term.scores, k)
        if _is_grid(part):
            return self._grid(table, part.features)
        return self._table(table, part.features)

    def _table(self, scores: np.ndarray, features: Sequence[Feature]) -> str:
        if not features or not scores.any():
            return self.write.number(scores.flat[0])
        feature, *others = features
        lines = [self._table(line, others) for line in scores]
        if feature in self._entries and not others and feature.size <= LONGEST_ROW:
            return f"COALESCE({self._picked(feature, lines)}, 0)"
        return self._look_up(feature, lines, "0")

    def _grid(self, scores: np.ndarray, features: Sequence[Feature]) -> str:
        """Write a row of whole numbers for each entry of one feature. Equal rows are one."""
        down, across = features
        if across.size > LONGEST_ROW or across.size < down.size <= LONGEST_ROW:
            down, across, scores = across, down, scores.T
        wholes = np.rint(scores * 10**self.decimals).astype(np.int64)
        rows = {str(n): self._picked(across, map(str, row)) for n, row in enumerate(wholes, 1)}
        entry = self._entry(down)
        by_row = case(rows.items(), subject=entry), case(_grouped_by_result(entry, rows.items()))
        return f"1e-{self.decimals} * COALESCE({min(by_row, key=len)}, 0)"

    def _picked(self, feature: Feature, items: Iterable[str]) -> str:
        return self.write.dialect.pick.format(n=self._entry(feature), items=",".join(items))

    def _entry(self, feature: Feature) -> str:
        """Number a value's bin or category from 1, with a missing value last."""
        if feature not in self._entries:
            numbers = [str(n) for n in range(1, feature.size + 2)]
            note = "The number of each value's bin or category, by which it finds its scores."
            sql = self._look_up(feature, numbers, "NULL")
            self._entries[feature] = self.steps.add("bin", sql, feature.name, note)
        return self._entries[feature]

    def _look_up(self, feature: Feature, results: Sequence[str], unseen: str) -> str:
        """Choose among the results for a feature's entries, or that for an unseen value."""
        reading = self.readings[feature.name]
        number, word, words = reading.number, reading.word, reading.by_entry(feature)
        known = ((words[entry], results[entry]) for entry in words if results[entry] != unseen)
        branches = _grouped_by_result(word, known)
        if not number:
            if results[-1] != unseen:
                branches.append((f"{word} IS NULL", results[-1]))
            return case(branches, unseen)
        if word:
            branches.append((f"{word} IS NOT NULL", unseen))
        branches.append((f"{number} IS NULL", results[-1]))
        for code, result in zip(feature.special, results[feature.n_bins :], strict=False):
            branches.append((f"{number} = {self.write.cut(code)}", result))
        for cut, result, above in zip(feature.cuts or (), results, results[1:], strict=False):
            if result != above:
                branches.append((f"{number} < {self._cut(feature, cut)}", result))
        return case(branches, results[feature.n_bins - 1])

    def _add_lines(self, points: Points) -> None:
        """Add up each column of whole points, with a CASE for each line of the card."""
        for column, (k, offset) in enumerate(zip(points.classes, offsets(self.card), strict=True)):
            terms = [str(points.base[column])]
            for line in points.lines:
                if line.points[column]:
                    test = " AND ".join(map(self._condition, line.conditions))
                    terms.append(f"CASE WHEN {test} THEN {line.points[column]} ELSE 0 END")
            of = self.card.classes[k] if points.classes[1:] else ""
            note = "The card: the base, and the points of each line that holds."
            self.totals.append(self.steps.add("total_points", total(terms), of, note))
            score = f"{self.write.number(points.worth)} * {self.write.double(self.totals[-1])}"
            self.by_class[k] = f"({score} + {self.write.number(offset)})" if offset else score

    def _condition(self, condition: Condition) -> str:
        feature, entries = self.card.feature(condition.feature), condition.entries
        reading = self.readings[feature.name]
        number, word, words = reading.number, reading.word, reading.by_entry(feature)
        tests = self._numbers_among(feature, number, entries) if number else []
        if meant := [words[entry] for entry in entries if entry in words]:
            tests.append(_among(word, meant))
        if feature.size in entries:
            tests.append(" AND ".join(f"{value} IS NULL" for value in (number, word) if value))
        return f"({' OR '.join(tests)})" if tests[1:] else tests[0]

    def _numbers_among(self, feature: Feature, number: str, entries: Sequence[int]) -> list[str]:
        """Test for each run of bins, without the special codes, and for each code that is meant."""
        cuts = [self._cut(feature, cut) for cut in feature.cuts or ()]
        codes = [self._cut(feature, code) for code in feature.special]
        tests = []
        for first, last in runs([entry for entry in entries if entry < feature.n_bins]):
            bounds = [f"{number} >= {cuts[first - 1]}"] if first else []
            if last < len(cuts):
                bounds.append(f"{number} < {cuts[last]}")
            if codes:
                bounds.append(f"{number} NOT IN ({', '.join(codes)})")
            tests.append(" AND ".join(bounds) or f"{number} IS NOT NULL")
        if meant := [code for entry, code in enumerate(codes, feature.n_bins) if entry in entries]:
            tests.append(_among(number, meant))
        return tests

    def _cut(self, feature: Feature, value: float) -> str:
        """Write a cut point. That of a date is in seconds, so a comment shows the date."""
        literal = self.write.cut(value)
        return f"{literal} /* {feature.text(value)} */" if feature.form else literal


def _is_grid(part: Part) -> bool:
    scores = part.term.scores
    if len(part.features) != 2 or min(feature.size for feature in part.features) > LONGEST_ROW:
        return False
    return scores[..., 0].size > MOST_SPELT_OUT and bool(np.abs(scores).max() < LARGEST_IN_GRID)


def _among(x: str, literals: Sequence[str]) -> str:
    return f"{x} IN ({', '.join(literals)})" if literals[1:] else f"{x} = {literals[0]}"


def _grouped_by_result(x: str, results: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Make one branch of all the literals that `x` may be which have the same result."""
    alike: dict[str, list[str]] = {}
    for literal, result in results:
        alike.setdefault(result, []).append(literal)
    return [(_among(x, literals), result) for result, literals in alike.items()]
