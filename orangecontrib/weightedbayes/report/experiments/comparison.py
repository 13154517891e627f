"""One measure of an experiment, with each learner set against a baseline."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TextIO

import numpy as np
from scipy.stats import rankdata

from ...common.messages import counted
from ...common.writing import as_text
from ..text_table import TextTable
from . import paper, significance
from .measures import Measure
from .significance import LEVEL, p_text

#: Weka's marks, except that they follow the measure's direction.
MARKS = {1: "v", 0: " ", -1: "*"}


@dataclass(frozen=True)
class Comparison:
    """Scores as they are shown. What failed or has not been run is NaN."""

    measure: Measure
    names: list[str]
    learners: list[str]
    baseline: int
    means: np.ndarray  # (data sets, learners)
    deviations: np.ndarray  # (data sets, learners)
    ps: np.ndarray  # (data sets, learners), from the t-test against the baseline
    published: np.ndarray  # (data sets, the paper's columns or none)

    @property
    def scored(self) -> np.ndarray:
        """The learners that have any score. One that always fails must not cost the summary."""
        return ~np.isnan(self.means).all(axis=0)

    @property
    def complete(self) -> np.ndarray:
        """The data sets on which all those have a score. Only these can be summed up."""
        return ~np.isnan(self.means[:, self.scored]).any(axis=1) & self.scored.any()

    @cached_property
    def marks(self) -> np.ndarray:
        """1 where a learner is significantly better than the baseline, -1 where worse, else 0."""
        return np.where(self.ps <= LEVEL, self._signs(self.means), 0).astype(int)

    @property
    def ranks(self) -> np.ndarray:
        """The scored learners' places on each complete data set, from 1 for the best."""
        # Rounding error must not break a tie.
        means = self.means[np.ix_(self.complete, self.scored)].round(9)
        return rankdata(-means if self.measure.higher_is_better else means, axis=1)

    def table(self, spread: bool) -> TextTable:
        """Return a row per data set, then an empty one and the summary.

        With `spread`, a cell also has the standard deviation and the t-test's mark.
        """
        text = self.measure.text
        head = [self.measure.title, *self.learners, *paper.COLUMNS[: self.published.shape[1]]]
        rows = []
        for i, name in enumerate(self.names):
            cells = self._with_spread(i) if spread else map(text, self.means[i])
            rows.append([name, *cells, *map(text, self.published[i])])
        if self.complete.any():
            means = np.hstack([self.means, self.published])[self.complete].mean(axis=0)
            rows += [[], ["Mean", *map(text, means)], *self._tests(spread)]
        return TextTable(head, [row + [""] * (len(head) - len(row)) for row in rows])

    def notes(self, spread: bool) -> list[str]:
        """Say what the table's marks and summary mean."""
        notes, n_complete = [], self.complete.sum()
        if n_complete and not self.complete.all():
            count = counted(n_complete, "data set")
            notes.append(f"The summary covers the {count} on which every learner has a score.")
        if n_complete and len(self.learners) > 1:
            test = "the corrected paired t-test over the folds"
            if n_complete > 1:
                test = "Wilcoxon's signed-rank test over the data sets"
            notes.append(
                f"Each learner is tested against {self.learners[self.baseline]}. The p-values are "
                f"from {test}."
            )
        if spread and len(self.learners) > 1:
            notes.append(
                f"v is better and * is worse, by the corrected resampled t-test at {LEVEL}."
            )
        return notes

    def _signs(self, means: np.ndarray) -> np.ndarray:
        signs = np.sign(means - means[:, self.baseline : self.baseline + 1])
        return signs if self.measure.higher_is_better else -signs

    def _with_spread(self, row: int) -> list[str]:
        text = self.measure.text
        cells = zip(self.means[row], self.deviations[row], self.marks[row], strict=True)
        return [
            "-" if np.isnan(mean) else f"{text(mean)} ± {text(deviation)} {MARKS[mark]}"
            for mean, deviation, mark in cells
        ]

    def _tests(self, spread: bool) -> list[list[str]]:
        """Return the rows that set each learner against the baseline, over the data sets."""
        if len(self.learners) < 2:
            return []
        means, ps = self.means[self.complete], self.ps[self.complete][0]
        if len(means) > 1:
            ps = [significance.over_data_sets(own - means[:, self.baseline]) for own in means.T]
        printed = np.char.mod(f"%.{self.measure.decimals}f", means).astype(float)
        rows = [["Wins/ties/losses", *_records(self._signs(printed))], ["p", *map(p_text, ps)]]
        if spread:
            rows.append(["Significant (v/ /*)", *_records(self.marks[self.complete])])
        for row in rows:
            for learner in np.flatnonzero(~(self.scored & self.scored[self.baseline])):
                row[1 + learner] = "-"
            row[1 + self.baseline] = ""
        rows[0][1 + self.baseline] = "baseline"
        return rows


def _records(signs: np.ndarray) -> list[str]:
    return ["/".join(str((own == sign).sum()) for sign in (1, 0, -1)) for own in signs.T]


def write_csv(file: TextIO, comparisons: dict[str, Comparison], spread: bool) -> None:
    """Write a line per measure and data set. `spread` adds columns of deviations and of marks."""
    first = next(iter(comparisons.values()))
    published = paper.COLUMNS[: max(each.published.shape[1] for each in comparisons.values())]
    more = [f"{name} {kind}" for kind in ("sd", "mark") for name in first.learners if spread]
    # Quotes keep a name in one cell where a spreadsheet splits at semicolons.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(as_text, ["data", "measure", *first.learners, *published, *more]))
    for measure, shown in comparisons.items():
        for i, name in enumerate(shown.names):
            beside = _cells(shown.published[i]) or [""] * len(published)
            line = [as_text(name), measure, *_cells(shown.means[i]), *beside]
            if spread:
                line += [*_cells(shown.deviations[i]), *(MARKS[m].strip() for m in shown.marks[i])]
            writer.writerow(line)


def _cells(figures: np.ndarray) -> Sequence[float | str]:
    return ["" if np.isnan(figure) else figure for figure in figures.round(6).tolist()]
