"""The scores of `compare`, as printed tables and as a CSV file."""

import csv
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..common.messages import counted
from ..common.writing import as_text
from . import outputs, paper, significance, terminal
from .evaluation import MEASURES


class Row(NamedTuple):
    """A data set's scores for each measure. A learner that failed has NaN.

    `scores` have the shape (learners,), and `by_fold` (learners, repeats x folds).
    """

    name: str
    scores: dict[str, np.ndarray]
    by_fold: dict[str, np.ndarray]
    published: tuple[float, ...] | None


@dataclass
class Comparison:
    """The data sets that have been run so far."""

    learners: list[str]
    baseline: str
    measures: list[str]
    folds: int
    rows: list[Row] = field(default_factory=list)

    def scores(self, measure: str) -> np.ndarray:
        """Return the scores, of shape (data sets, learners)."""
        return np.array([row.scores[measure] for row in self.rows])

    def published(self) -> np.ndarray:
        """Return the paper's accuracies, a row per data set; no columns if there are none."""
        width = len(paper.COLUMNS) * any(row.published for row in self.rows)
        return np.array([row.published or [np.nan] * width for row in self.rows])

    def lines(self, measure: str) -> list[str]:
        """Return a measure's table, and the notes below it."""
        text, scores = MEASURES[measure].text, self.scores(measure)
        published = self.published()[:, : None if measure == "accuracy" else 0]
        figures = np.hstack([scores, published])
        # Means over different data sets would not be comparable.
        complete = ~np.isnan(scores).any(axis=1)
        table = [[MEASURES[measure].title, *self.learners, *paper.COLUMNS[: published.shape[1]]]]
        table += [
            [row.name, *map(text, line)] for row, line in zip(self.rows, figures, strict=True)
        ]
        notes = []
        if complete.any():
            table += [[], ["Mean", *map(text, figures[complete].mean(axis=0))]]
            if not complete.all():
                count = counted(complete.sum(), "data set")
                notes.append(f"The summary is over the {count} on which every learner has a score.")
            if len(self.learners) > 1:
                tests, note = self._tests(measure, np.flatnonzero(complete))
                table, notes = table + tests, [*notes, note]
        padded = [row + [""] * (len(table[0]) - len(row)) for row in table]
        notes += self._distances(scores, published) if published.size else []
        return terminal.table(padded) + ([""] + notes if notes else [])

    def write_csv(self, path: Path) -> None:
        """Write a line per measure and data set, with a column per learner."""
        published = self.published()
        with outputs.table_file(path) as file:
            # Quotes keep a name in one cell where a spreadsheet splits at semicolons.
            writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerow(["data", "measure", *self.learners, *paper.COLUMNS[: len(published.T)]])
            for measure in self.measures:
                beside = published if measure == "accuracy" else published * np.nan
                figures = np.hstack([self.scores(measure), beside]).round(6).tolist()
                for row, line in zip(self.rows, figures, strict=True):
                    cells = ["" if np.isnan(figure) else figure for figure in line]
                    writer.writerow([as_text(row.name), measure, *cells])

    def _tests(self, measure: str, rows: np.ndarray) -> tuple[list[list[str]], str]:
        """Return the rows that set each learner against the baseline, and what they mean."""
        shown, base = MEASURES[measure], self.learners.index(self.baseline)
        scores, by_fold = self.scores(measure)[rows], self.rows[rows[0]].by_fold[measure]
        printed = np.vectorize(shown.text)(scores).astype(float)
        signs = np.sign(printed - printed[:, [base]]) * (1 if shown.higher_is_better else -1)
        records, ps = [], []
        for i in range(len(self.learners)):
            records.append("/".join(str((signs[:, i] == sign).sum()) for sign in (1, 0, -1)))
            if len(rows) > 1:
                p = significance.over_data_sets(scores[:, i] - scores[:, base])
            else:
                p = significance.over_folds(by_fold[i] - by_fold[base], self.folds)
            ps.append("-" if np.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}")
        records[base], ps[base] = "baseline", ""
        test = (
            "Wilcoxon's signed-rank test over the data sets"
            if len(rows) > 1
            else "the corrected paired t-test over the folds"
        )
        note = f"Against {self.baseline}; p is from {test}."
        return [["Wins/ties/losses", *records], ["p", *ps]], note

    def _distances(self, scores: np.ndarray, published: np.ndarray) -> list[str]:
        notes = []
        for learner, ours in zip(self.learners, scores.T, strict=True):
            if (column := paper.counterpart(learner)) is None:
                continue
            distances = np.abs(ours - published[:, column])
            if len(distances := distances[~np.isnan(distances)]):
                notes.append(
                    f"{learner} is {distances.mean():.1f} points from {paper.COLUMNS[column]}, "
                    f"on average over {counted(len(distances), 'data set')}."
                )
        return notes
