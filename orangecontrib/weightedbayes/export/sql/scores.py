"""From a row's values to its scores: tables to look up, or a compact model's lines to add."""

import math
import sys
from collections.abc import Mapping, Sequence

import numpy as np

from ...features import Feature
from ...model.card import Card
from ...model.merging import Part
from ...model.points import Condition, Points
from ...report.rules import runs
from ..parts import possible_classes
from .categories import token
from .writer import Writer, case, total


class Scores:
    """Writes sums over `values`, which are by feature: a double or a category, or NULL."""

    def __init__(self, write: Writer, card: Card, values: Mapping[str, str]) -> None:
        self.write, self.card, self.values = write, card, values

    def of_tables(self, parts: Sequence[Part], k: int) -> str:
        """Add up a class's scores."""
        possible = possible_classes(self.card)

        def own(scores: np.ndarray) -> np.ndarray:
            # Of two classes the first can score 0, which leaves one sum: the log odds.
            return scores[..., k] - (scores[..., possible[0]] if len(possible) == 2 else 0)

        terms = [self.write.number(float(own(self.card.intercept)))]
        for term, features in parts:
            if (table := own(term.scores)).any():
                terms.append(self._look_up(table, features))
        return self.write.double(total(terms))

    def of_lines(self, points: Points, column: int) -> str:
        """Add up a column of whole points, with a CASE for each line of the card."""
        terms = [str(points.base[column])]
        for line in points.lines:
            if line.points[column]:
                test = " AND ".join(map(self._condition, line.conditions))
                terms.append(f"CASE WHEN {test} THEN {line.points[column]} ELSE 0 END")
        return total(terms)

    def _look_up(self, scores: np.ndarray, features: Sequence[Feature]) -> str:
        if not features or not scores.any():
            return self.write.number(scores.flat[0])
        feature, *others = features
        value = self.values[feature.name]
        *known, blank = (self._look_up(line, others) for line in scores)
        if feature.categories is None:
            bins = zip(feature.cuts or (), known, known[1:], strict=False)
            below = [(self._below(value, cut), own) for cut, own, above in bins if own != above]
            codes = zip(feature.codes, known[feature.n_bins :], strict=True)
            special = [(f"{value} = {self.write.number(code)}", own) for code, own in codes]
            return case([(f"{value} IS NULL", blank), *special, *below], known[feature.n_bins - 1])
        alike: dict[str, list[int]] = {}
        for entry, score in enumerate(known):
            alike.setdefault(score, []).append(entry)
        branches = [(self._among(feature, entries), score) for score, entries in alike.items()]
        branches.append((f"{value} IS NULL", blank))
        # What is left was not seen in training, and is no evidence.
        return case([branch for branch in branches if branch[1] != "0"], "0")

    def _condition(self, condition: Condition) -> str:
        feature, value = self.card.feature(condition.feature), self.values[condition.feature]
        entries = [entry for entry in condition.entries if entry < feature.size]
        if feature.categories is None:
            tests = self._numbers_among(feature, entries)
        else:
            tests = [self._among(feature, entries)] if entries else []
        tests += [f"{value} IS NULL"] if feature.size in condition.entries else []
        return f"({' OR '.join(tests)})" if tests[1:] else tests[0]

    def _numbers_among(self, feature: Feature, entries: Sequence[int]) -> list[str]:
        """Test for each run of bins, without the special codes, and for each code that is meant."""
        value, codes = self.values[feature.name], list(map(self.write.number, feature.codes))
        but = f" AND {value} NOT IN ({', '.join(codes)})" if codes else ""
        bins = [entry for entry in entries if entry < feature.n_bins]
        tests = [self._within(value, feature.cuts or (), *run) + but for run in runs(bins)]
        meant = (code for entry, code in enumerate(codes, feature.n_bins) if entry in entries)
        return tests + [f"{value} = {code}" for code in meant]

    def _within(self, value: str, cuts: Sequence[float], first: int, last: int) -> str:
        tests = []
        if first:
            tests.append(self._below(value, cuts[first - 1], negated=True))
        if last < len(cuts):
            tests.append(self._below(value, cuts[last]))
        return " AND ".join(tests) or f"{value} IS NOT NULL"

    def _below(self, value: str, cut: float, negated: bool = False) -> str:
        if cut == math.inf:  # SQL has no literal for it
            return f"{value} {'>' if negated else '<='} {self.write.number(sys.float_info.max)}"
        return f"{value} {'>=' if negated else '<'} {self.write.number(cut)}"

    def _among(self, feature: Feature, entries: Sequence[int]) -> str:
        names = [token(self.write, feature.labels[entry]) for entry in entries]
        test = f"IN ({', '.join(names)})" if names[1:] else f"= {names[0]}"
        return f"{self.values[feature.name]} {test}"
