"""Which rows a line may speak of, and what it costs a reader."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .rows import Rows

MOST_NAMES = 6
#: A category, or a blank, with fewer rows is never named.
FEWEST_NAMED_ROWS = 5
#: A line over two attributes needs a table of all their cells.
MOST_PAIR_CELLS, USUAL_BINS = 20_000, 6
#: What must be gained, in deviance, for a second condition and for each name after the first.
SECOND_CONDITION_COST, NAME_COST = 2.0, 0.3
#: See `Language.intricacy`.
OR_BLANK_SHARE, PAIR_SHARE, BROAD_SHARE = 0.5, 0.3, 3.0
#: A number's blanks stand apart if they explain this share of the classes' variance.
TELLING_BLANKS = 0.02
MOST_OF_THE_ROWS = 0.618  # no round share, which a small table could meet exactly


class Test(NamedTuple):
    """Holds for the rows in some entries of an attribute's axis."""

    attribute: int
    entries: tuple[int, ...]


#: Tests of different attributes, in their order, that must all hold.
Rule = tuple[Test, ...]


class Limits(NamedTuple):
    """What the user asks of a card."""

    max_lines: int
    max_conditions: int
    learns_blanks: bool
    directions: Mapping[int, int]  # by attribute: the way in which it moves the later class


class Language:
    """The rules that can be written about some rows.

    Parameters
    ----------
    rows : Rows
    sizes : sequence of int
        Each attribute's number of bins or categories, which is also its entry for blanks.
    numeric, pooled : sequence of bool
        Whether an attribute has bins, and whether its last category is "(other)".
    limits : Limits

    Attributes
    ----------
    usable : list of arrays
        Each attribute's entries that a test may hold, without that for blanks.
    has_blanks : list of bool
        Whether a test may hold that too.
    fewest_rows : float
        A line holds for at least so many rows, and fails for as many.
    """

    def __init__(
        self,
        rows: Rows,
        sizes: Sequence[int],
        numeric: Sequence[bool],
        pooled: Sequence[bool],
        limits: Limits,
    ) -> None:
        self.rows, self.sizes, self.numeric, self.limits = rows, sizes, numeric, limits
        self.total = rows.weights.sum()
        self.fewest_rows = min(np.clip(self.total / 200, 20, 100), max(self.total / 10, 5))
        self.counts = [
            np.bincount(column, rows.weights, size + 1)
            for column, size in zip(rows.entries, sizes, strict=True)
        ]
        named = [counts >= FEWEST_NAMED_ROWS for counts in self.counts]
        self.has_blanks = [limits.learns_blanks and bool(each[-1]) for each in named]
        self.usable = [
            np.arange(size) if numeric[i] else np.flatnonzero(named[i][: size - pooled[i]])
            for i, size in enumerate(sizes)
        ]
        cells = np.where(numeric, USUAL_BINS, np.add(sizes, 1))
        free = np.array([i not in limits.directions for i in range(len(sizes))])
        #: Whether tests of two attributes may be joined. Two of one number make a range.
        self.joinable = (np.outer(cells, cells) <= MOST_PAIR_CELLS) & np.outer(free, free)
        np.fill_diagonal(self.joinable, free & np.array(numeric))
        self.joinable &= limits.max_conditions > 1
        self._apart = [numeric[i] and self._blanks_stand_apart(i) for i in range(len(sizes))]
        self._broad: dict[Rule, bool] = {}
        self._masks: dict[Test, np.ndarray] = {}

    def _blanks_stand_apart(self, attribute: int) -> bool:
        """Tell whether an attribute's blanks say so much that a reader expects their own line."""
        n_blank = self.counts[attribute][-1]
        if not self.has_blanks[attribute] or min(n_blank, self.total - n_blank) < self.fewest_rows:
            return False
        labels, weights = self.rows.labels(), self.rows.weights
        blank = self.rows.entries[attribute] == self.sizes[attribute]
        rates = labels @ weights / self.total
        excess = labels @ (weights * blank) - n_blank * rates
        explained = (excess**2).sum() / (n_blank * (self.total - n_blank))
        return explained > TELLING_BLANKS * (rates * (1 - rates)).sum()

    def blank_rules(self) -> list[Rule]:
        """Return "is blank" for each attribute that may be asked so."""
        return [(Test(i, (size,)),) for i, size in enumerate(self.sizes) if self.has_blanks[i]]

    def mask(self, rule: Rule) -> np.ndarray:
        """Tell which rows a rule holds for."""
        for test in rule:
            if test not in self._masks:
                self._masks[test] = self.holds(test, self.rows)
        if len(rule) == 2:
            return self._masks[rule[0]] & self._masks[rule[1]]
        return self._masks[rule[0]] if rule else np.ones(len(self.rows.y), bool)

    def holds(self, test: Test, rows: Rows) -> np.ndarray:
        """Tell which of any rows a test holds for."""
        inside = np.zeros(self.sizes[test.attribute] + 1, bool)
        inside.put(test.entries, True)
        return inside.take(rows.entries[test.attribute])

    def is_range(self, test: Test) -> bool:
        """Tell whether a test has a lower and an upper cut, and so is two conditions."""
        size, (first, *_), last = self.sizes[test.attribute], test.entries, test.entries[-1]
        return self.numeric[test.attribute] and first > 0 and last < size - 1

    def conditions(self, rule: Rule) -> list[Test]:
        """Return a rule's conditions, of which a range has two."""
        if len(rule) > 1 or not self.is_range(rule[0]):
            return list(rule)
        attribute, entries = rule[0]
        above, below = range(entries[0], self.sizes[attribute]), range(entries[-1] + 1)
        return [Test(attribute, tuple(above)), Test(attribute, tuple(below))]

    def opposite(self, test: Test) -> Test | None:
        """Return the condition that holds for the other rows, if it can be written."""
        attribute, inside = test.attribute, set(test.entries)
        usable, blank = self.usable[attribute], self.sizes[attribute]
        if not self.numeric[attribute] and len(usable) > 2 * MOST_NAMES:
            return None
        entries = [*usable.tolist(), *[blank] * self.has_blanks[attribute]]
        others = tuple(entry for entry in entries if entry not in inside)
        if not others or (not self.numeric[attribute] and len(others) > MOST_NAMES):
            return None
        return Test(attribute, others)

    def joined(self, parent: Rule, test: Test) -> Rule | None:
        """Return the rule of a condition, or none, and a further one, if it can be written."""
        test = self._unmixed(test)
        if not parent:
            return (self._plainer(test),)
        first = self._unmixed(parent[0])
        rows = (self.counts[each.attribute].take(each.entries).sum() for each in (first, test))
        if max(rows) > self.total - self.fewest_rows:
            return None  # it would say next to nothing
        if first.attribute != test.attribute:
            return (first, test) if first < test else (test, first)
        shared = set(first.entries).intersection(test.entries) - {self.sizes[test.attribute]}
        if not shared:
            return None
        both = Test(test.attribute, tuple(sorted(shared)))
        return (both,) if self.is_range(both) and self._unmixed(both) == both else None

    def _unmixed(self, test: Test) -> Test:
        """Put blanks that stand apart with the usual values, so that they need their own line.

        "debt ≥ 45 or blank" would save a line and hide the finding, and so would "debt < 45".
        """
        attribute, blank = test.attribute, self.sizes[test.attribute]
        known = tuple(entry for entry in test.entries if entry != blank)
        if not self._apart[attribute] or len(known) in (0, blank):
            return test
        counts = self.counts[attribute]
        usual = counts.take(known).sum() > counts[:blank].sum() * MOST_OF_THE_ROWS
        return Test(attribute, (*known, blank) if usual else known)

    def _plainer(self, test: Test) -> Test:
        """Choose between a line and its opposite, which the base makes up for.

        The line goes to the fewer rows, so that an unknown value is taken for the usual one.
        """
        other, counts = self.opposite(test), self.counts[test.attribute]
        if other is None or not self.limits.learns_blanks:
            return test
        if counts.take(test.entries + other.entries).sum() < self.total * (1 - 1e-9):
            return test  # some rows meet neither
        blank = self.sizes[test.attribute]

        def awkwardness(test: Test) -> tuple:
            rows = round(counts.take(test.entries).sum() / self.total, 9)
            return (
                test.entries != (blank,),
                rows > MOST_OF_THE_ROWS,
                self._or_blank(test),
                rows,
                -test.entries[0],
            )

        return min(test, other, key=awkwardness)

    def _or_blank(self, test: Test) -> bool:
        return len(test.entries) > 1 and test.entries[-1] == self.sizes[test.attribute]

    def cost(self, rule: Rule) -> float:
        """Return the deviance by which a rule must beat the plainest one."""
        names = sum(
            self._or_blank(test) if self.numeric[test.attribute] else len(test.entries) - 1
            for test in rule
        )
        second = len(rule) > 1 or self.is_range(rule[0])
        return SECOND_CONDITION_COST * second + NAME_COST * names

    def intricacy(self, rule: Rule) -> float:
        """Return by what share of the weakest line's gain a rule must beat a plain one.

        Two attributes that most rows meet are "this or that" in disguise, and harder still to read.
        """
        blanks = OR_BLANK_SHARE * sum(map(self._or_blank, rule))
        if len(rule) == 1:
            return blanks
        if rule not in self._broad:
            self._broad[rule] = self.rows.weights @ self.mask(rule) > self.total * MOST_OF_THE_ROWS
        return blanks + (BROAD_SHARE if self._broad[rule] else PAIR_SHARE)

    def sign(self, rule: Rule) -> int:
        """Return the sign that a rule's points must have to keep a direction, or 0."""
        attribute, entries = rule[0]
        direction = self.limits.directions.get(attribute, 0)
        return direction * ((self.sizes[attribute] - 1 in entries) - (0 in entries))
