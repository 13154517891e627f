"""From a row's values to its scores. This is the one file of the query that knows the terms."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ...features import Feature
from ...model.card import Card
from ...model.gaussian import GaussianTerm
from ...model.kernel import KernelTerm
from ...model.mapping import Part
from ...model.points import Condition, Points
from ...report.effects import known_classes
from ...report.points import PointsCard
from ...report.rules import runs
from .cells import Reading
from .steps import Steps
from .writer import case, total

#: PostgreSQL raises an error where EXP would overflow or underflow.
LARGEST_EXPONENT = 700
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
        self.possible = known_classes(card)
        self._entries: dict[Feature, str] = {}
        self._densities: dict[str, tuple[dict[int, str], str]] = {}
        finite = list(map(_without_vetoes, parts))
        n_grids = 0 if card.points else sum(map(_is_grid, finite))
        self.decimals = math.ceil(math.log10(max(n_grids, 10) / 2 / MOST_ROUNDING))
        self.rounding = n_grids / 2 / 10**self.decimals
        self.totals: list[str] = []
        self.by_class = dict.fromkeys(self.possible, self.write.double("0"))
        if card.points is None:
            self._add_terms(finite, self._vetoes(parts))
        else:
            self._add_lines(card.points)

    def _add_terms(self, parts: Sequence[Part], vetoes: Mapping[int, str]) -> None:
        for part in filter(_is_grid, parts):  # their features' own terms then need no cut points
            for feature in part.features:
                self._entry(feature)
        has_two = len(self.possible) == 2
        for k in self.possible[1:] if has_two else self.possible:
            terms = [self.write.number(float(self._own(self.card.intercept, k)))]
            terms += filter("0".__ne__, (self._term(part, k) for part in parts))
            sql, note = self.write.double(total(terms)), "The model: the prior, and each term."
            if vetoes:
                sql = self._unless_vetoed(k, sql, terms[0], vetoes)
            if has_two:
                self.by_class[k] = self.steps.add("log_odds", sql, note=note)
            else:
                self.by_class[k] = self.steps.add("score", sql, self.card.classes[k], note)

    def _vetoes(self, parts: Sequence[Part]) -> dict[int, str]:
        """Count the terms that rule each class out, since SQL has no -inf."""
        note, counts = "The number of zero counts, each of which rules the class out.", {}
        for k in self.possible:
            tables = ((np.isinf(term.scores[..., k]), features) for term, features in parts)
            if terms := [self._table(own * 1.0, features) for own, features in tables if own.any()]:
                counts[k] = self.steps.add("vetoes", total(terms), self.card.classes[k], note)
        return counts

    def _unless_vetoed(self, k: int, score: str, prior: str, vetoes: Mapping[int, str]) -> str:
        """Put a vetoed class far behind. Where all are, the prior is left."""
        branches, has_two = [], len(self.possible) == 2
        if len(vetoes) == len(self.possible):
            branches.append((" AND ".join(f"{own} > 0" for own in vetoes.values()), prior))
        if k in vetoes:
            branches.append((f"{vetoes[k]} > 0", str(-LARGEST_EXPONENT) if has_two else "-1e300"))
        if has_two and (first := vetoes.get(self.possible[0])):
            branches.append((f"{first} > 0", str(LARGEST_EXPONENT)))
        return case(branches, score)

    def _own(self, scores: np.ndarray, k: int) -> np.ndarray:
        """Return a class's scores; of two classes, less the first one's."""
        return scores[..., k] - (scores[..., self.possible[0]] if len(self.possible) == 2 else 0)

    def _term(self, part: Part, k: int) -> str:
        """Write what a term adds to a class's score."""
        table = self._own(part.term.scores, k)
        if isinstance(term := part.term, GaussianTerm | KernelTerm):
            (feature,), others = part.features, list(map(self.write.number, table[term.n_bins :]))
            if isinstance(term, KernelTerm):
                cuts, numbers = tuple(term.grid.tolist()), self._kernel(term, k)
            else:
                cuts, numbers = (), [self._normal(term, k)]
            return self._look_up(feature.replace(cuts=cuts), numbers + others, "0")
        if _is_grid(part):
            return self._grid(table, part.features)
        return self._table(table, part.features)

    def _kernel(self, term: KernelTerm, k: int) -> list[str]:
        """Write the score below the grid, the straight line in each step, and that above it."""
        number, x = self.write.number, self.readings[term.name].number
        scores = self._own(term.curve(term.grid), k)
        steps = zip(term.grid, np.diff(term.grid), scores, np.diff(scores), strict=False)
        lines = [
            f"{number(score)} + {number(rise)} * (({x} - {number(start)}) / {number(width)})"
            for start, width, score, rise in steps
        ]
        return [number(scores[0]), *lines, number(scores[-1])]

    def _normal(self, term: GaussianTerm, k: int) -> str:
        """Write a class's weighted log density, less the first class's or else the best one's."""
        if term.name not in self._densities:
            write, (low, high) = self.write, map(self.write.number, term.reach)
            x = write.greatest([self.readings[term.name].number, low])
            note = "A number is limited to a million standard deviations from the mean."
            x = self.steps.add("near", f"{write.dialect.least}({x}, {high})", term.name, note)
            logs = {i: self._log_density(term, i, x) for i in self.possible}
            base = logs[self.possible[0]]
            if len(logs) > 2:  # so that the other terms are not lost in rounding
                base = self.steps.add("best", write.greatest(list(logs.values())), term.name)
            self._densities[term.name] = logs, base
        logs, base = self._densities[term.name]
        return f"{self.write.number(term.weight)} * ({logs[k]} - {base})"

    def _log_density(self, term: GaussianTerm, k: int, x: str) -> str:
        """Write ln(share * N(x; mean, sd)), without the constant that all classes have."""
        number, mean, sd = self.write.number, term.means[k], term.sds[k]
        distance = f"({x} - {number(mean)})"
        if abs(mean) < 1e-80 * sd:  # PostgreSQL raises an error where a square underflows
            distance = self.write.greatest([f"ABS{distance}", number(1e-100 * sd)])
        peak = number(math.log(term.shares[k]) - math.log(sd))
        return f"({peak} - POWER({distance} / {number(sd)}, 2) / 2)"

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
            note = "The index of each value's bin or category, which is used to look up its scores."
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
        """Score each class from its total of whole points."""
        offsets = PointsCard(self.card).offsets
        for column, (k, offset) in enumerate(zip(points.classes, offsets, strict=True)):
            self.totals.append(self.total_points(points, column, "total_points"))
            score = f"{self.write.number(points.worth)} * {self.write.double(self.totals[-1])}"
            self.by_class[k] = f"({score} + {self.write.number(offset)})" if offset else score

    def total_points(self, points: Points, column: int, name: str) -> str:
        """Add up a column of whole points, with a CASE for each line of the card."""
        terms = [str(points.base[column])]
        for line in points.lines:
            if line.points[column]:
                test = " AND ".join(map(self._condition, line.conditions))
                terms.append(f"CASE WHEN {test} THEN {line.points[column]} ELSE 0 END")
        of = self.card.classes[points.classes[column]] if points.classes[1:] else ""
        note = "The card: the base, and the points of each line that applies."
        return self.steps.add(name, total(terms), of, note)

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


def _without_vetoes(part: Part) -> Part:
    scores = part.term.scores
    return part._replace(term=part.term._replace(scores=np.where(np.isinf(scores), 0, scores)))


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
