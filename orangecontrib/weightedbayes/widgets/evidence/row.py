"""One row's prediction, taken apart into contributions for a class and against a rival."""

from typing import Any

import numpy as np
from Orange.data import Table
from scipy.special import expit, logit, logsumexp

from ...common.messages import collecting_cautions, counted, listing
from ...learners.results import make_table
from ...model.card import Card
from ...model.points import Points
from ...model.words import text_columns_of
from ...report.conditionals import smoothing_note
from ...report.parts import rest_name
from ...report.points import PointsCard
from ...report.vocabulary import starts_at_prior
from ..charts.chart import Chart
from ..charts.style import class_colors, told_apart
from ..effects.overlay import class_names
from ..shared.unused import OTHER_BINS, can_be_cut
from .contributions import Contribution, term_contributions
from .factors import factors
from .marking import marked
from .scored import ScoredRows
from .sum_chart import SumChart
from .waterfall import (
    CALIBRATION,
    OTHER_CLASSES,
    EvidenceChart,
    equation,
    probability_text,
    running_totals,
)

PRIOR, BASE, CLASS_WEIGHTS = "Prior", "Base", "Class weights"
ZERO = "This is the zero-frequency problem, which Laplace smoothing avoids."


class Evidence:
    """Explains one row. A class left empty or unknown is chosen by default.

    Attributes
    ----------
    predicted, true, explained, rival : str
        Classes; `true` is "" if unknown, and `rival` if the model knows one class only.
    parts : list of Contribution
        The prior or base; the attributes and pairs from the strongest down; and, where there are
        any, the class weights, the other classes and the calibration. They add up to the log odds
        of `explained` against all other classes.
    """

    def __init__(self, scored: ScoredRows, row: int, explained: str = "", rival: str = "") -> None:
        self._scored, model, card = scored, scored.model, scored.model.scorecard
        self._row = row
        self.classes, known = class_names(card), np.isfinite(card.intercept)
        self.probabilities = dict(zip(card.classes, scored.probabilities[row], strict=True))
        self.predicted, self.true = card.classes[scored.predicted[row]], scored.true_class(row)
        with collecting_cautions():  # `scored` has them already
            explanation = model.explain_matched(scored.X[row : row + 1])
            uncalibrated = card.scoring.probabilities(scored.X[row : row + 1])[0]
        self._posteriors = dict(zip(card.classes, uncalibrated, strict=True))
        prior, scores = explanation.prior[known], explanation.contributions[0][:, known]
        totals = prior + scores.sum(axis=0)
        likeliest = [self.classes[i] for i in np.argsort(-totals, kind="stable")]
        self.explained = next(
            c for c in (explained, self.predicted, *likeliest) if c in self.classes
        )
        self._rival_is_explained = rival == self.explained
        self._vetoed = [c for c, total in zip(self.classes, totals, strict=True) if np.isinf(total)]
        others = set(self.classes) - {self.explained}
        others = others - set(self._vetoed) or others  # nothing can be measured against a zero
        wanted = rival, self.true, self.predicted, *likeliest
        self.rival = next((c for c in wanted if c in others), "")

        mine = self.classes.index(self.explained)
        theirs = self.classes.index(self.rival or self.explained)
        sizes = _difference(scores[:, mine], scores[:, theirs])
        terms, places = term_contributions(scored, row, explanation.attributes, scores, sizes)
        self._n_terms, self._scores = len(terms), np.vstack([prior, scores[places]])
        self.parts = [_start(card, prior[mine] - prior[theirs]), *terms]
        if card.class_shift is not None:
            self.parts.append(_step(CLASS_WEIGHTS, sizes[-1], "the costs of mistakes"))
            self._scores = np.vstack([self._scores, scores[-1]])
        against = logsumexp(np.delete(totals, mine)) if self.rival else totals[mine]
        if len(self.classes) > 2:
            size = _difference(totals[theirs], against)
            self.parts.append(_step(OTHER_CLASSES, size, "the share of the remaining classes"))
        self._log_odds = totals[mine] - against
        if scored.unwrapped.calibrations and self.rival:
            calibrated = logit(self.probabilities[self.explained])
            size, self._log_odds = _difference(calibrated, self._log_odds), calibrated
            self.parts.append(_step(CALIBRATION, size, "what Calibrated Learner changes"))

    def chart(self, title: str, n_shown: int | None = None) -> Chart:
        """Return the waterfall, with all but the `n_shown` strongest terms as one part."""
        if not self.rival:
            only = f"All training rows were '{self.explained}', so its probability is always 1."
            return Chart(title, notes=[only])
        parts, model = list(self.parts), self._scored.model
        if n_shown is not None and self._n_terms > n_shown + 1:
            rest = slice(1 + n_shown, 1 + self._n_terms)
            kind = (
                "term" if model.scorecard.pairs or text_columns_of(model.scorecard) else "attribute"
            )
            name = rest_name(self._n_terms - n_shown, "word" if self._n_words else kind)
            parts[rest] = [Contribution(name, "", sum(part.size for part in parts[rest]))]
        sides, threshold = (self.explained, self.rival), None
        if cutoff := self._scored.unwrapped.cutoff:
            ours = self.explained == cutoff.target
            threshold = cutoff.probability if ours else 1 - cutoff.probability
        target, notes, outcome = model.domain.class_var, self._notes(), self._outcome()
        return EvidenceChart(title, parts, self._log_odds, target, sides, notes, outcome, threshold)

    def sum_chart(self, title: str, n_shown: int | None = None) -> Chart:
        """Return naive Bayes' product, with all but the `n_shown` strongest factors as one."""
        lines, outcome = factors(self._scored, self._row, n_shown), self._outcome()
        card = self._scored.model.scorecard
        notes = [*self._zero_notes(), *filter(None, [smoothing_note(card)])]
        if any(line.unused and can_be_cut(card, line.name) for line in lines):
            notes.append(f"One interval holds every value, so its probability is 1. {OTHER_BINS}")
        if self._scored.unwrapped.calibrations:
            outcome = f"After calibration: {outcome}"
        return SumChart(title, lines, self._posteriors, notes, outcome)

    def marked_texts(self) -> str:
        """Return the row's texts as HTML, each word in the colour of the side that it is on."""
        model, values = self._scored.model, self._scored.values
        target, sizes = model.domain.class_var, {part.name: part.size for part in self.parts}
        sides = (self.explained, self.rival or self.explained)
        colors = told_apart(*(class_colors(target)[target.values.index(side)] for side in sides))
        texts = [
            (t, values.text(t.name, self._row)) for t in text_columns_of(model.scorecard).values()
        ]
        return marked(texts, sizes, colors)

    def _outcome(self) -> str:
        sides = filter(None, (self.explained, self.rival))
        outcome = ", ".join(map(self._probability, sides))
        if cutoff := self._scored.unwrapped.cutoff:
            target = cutoff.target
            outcome += (
                f". P({target}) {'reaches' if self.predicted == target else 'is below'} the "
                f"threshold of {cutoff.text}, so the model predicts {self.predicted}."
            )
        return outcome

    def _probability(self, name: str) -> str:
        is_certain = name in self._vetoed or 0 < len(self._vetoed) == len(self.classes) - 1
        is_certain &= not self._scored.unwrapped.calibrations
        return equation(f"P({name})", probability_text(self.probabilities[name], is_certain))

    def _zero_notes(self) -> list[str]:
        scored, row = self._scored, self._row
        if scored.model.scorecard.scoring.undecided(scored.X[row : row + 1])[0]:
            return [f"A count of 0 rules out every class, so the model gives the prior. {ZERO}"]
        if self._vetoed:
            names = listing(self._vetoed)
            return [f"A count of 0 rules out {names}, whatever the other attributes say. {ZERO}"]
        return []

    @property
    def _n_words(self) -> int:
        return int(self._scored.values.is_word.sum())

    def _notes(self) -> list[str]:
        notes = self._zero_notes()
        if self._n_words:
            notes.append(
                f"The document has {self._n_terms:,} of the model's "
                f"{counted(self._n_words, 'word')}. A word that it lacks adds nothing."
            )
        if text_columns_of(self._scored.model.scorecard):
            notes.append(
                "A word's value is the number of times that it occurs. Words that are not marked "
                "add nothing."
            )
        if (points := self._scored.model.scorecard.points) is not None and points.lines:
            notes.append(self._about_points(points))
        if self._rival_is_explained:
            notes.append(
                f"'{self.explained}' cannot be compared with itself, so it is compared with "
                f"'{self.rival}'."
            )
        if len(self.classes) > 2:
            notes.append(
                f"The lines above '{OTHER_CLASSES}' compare only '{self.explained}' with "
                f"'{self.rival}'. In Attribute Effects and in Reasons, an effect compares a class "
                "with the average of all other classes."
            )
        else:
            notes.append(f"A contribution is a change in the log odds of '{self.explained}'.")
        if note := smoothing_note(self._scored.model.scorecard):
            notes.append(note)
        if self.true and self.true not in self.classes:
            notes.append(f"No training row was '{self.true}', so the model never predicts it.")
        return notes

    def _about_points(self, points: Points) -> str:
        """Tie the contributions to the card that is added up by hand."""
        card, row = self._scored.model.scorecard, self._scored.X[self._row : self._row + 1]
        totals = zip(points.classes, PointsCard(card).totals(row).ravel(), strict=True)
        named = [
            f"{total} for '{card.classes[i]}'"
            for i, total in totals
            if card.classes[i] in (self.explained, self.rival)
        ]
        return (
            f"On the card, the row's points add up to {' and '.join(named)}. "
            f"One point is a contribution of {points.worth:.3f}."
        )

    def table(self) -> Table:
        """Return a row per contribution, with the total so far and each class's score."""
        sizes = np.array([part.size for part in self.parts])
        scores = np.zeros((len(sizes), len(self.classes)))
        scores[: len(self._scores)] = self._scores
        totals = running_totals(self.parts, self._log_odds)
        numbers = {"Contribution": sizes, "Log odds": totals, "Probability": expit(totals)}
        if not self.rival:
            sizes[:], totals[:], numbers["Probability"] = np.nan, np.nan, np.ones(len(sizes))
        numbers |= {f"Score({c})": scores[:, i] for i, c in enumerate(self.classes)}
        texts = {
            "Feature": [p.name if p.is_attribute else f"({p.name.lower()})" for p in self.parts],
            "Value": [part.value for part in self.parts],
            "Bin": [part.bin for part in self.parts],
        }
        table = make_table("Evidence", texts, numbers)
        table.attributes = {"For": self.explained, "Against": self.rival}
        return table


def _step(name: str, size: float, remark: str) -> Contribution:
    return Contribution(name, "", float(size), remark, False)


def _start(card: Card, size: float) -> Contribution:
    if starts_at_prior(card):
        return _step(PRIOR, size, "the classes' shares in training, with any smoothing")
    remark = "before any attribute or word" if card.points is None else "when no line applies"
    return _step(BASE, size, remark)


def _difference(ours: Any, theirs: Any) -> Any:
    """Subtract scores. Two that are both infinite do not differ."""
    return np.subtract(ours, theirs, out=np.zeros(np.shape(ours)), where=ours != theirs)
