"""A compact model as people read it: its lines, and the table from total to probability."""

import math
from collections.abc import Sequence
from html import escape

import numpy as np
import pandas as pd
from scipy.special import expit, logit, softmax

from ..common.matrices import Matrix
from ..common.messages import counted
from ..model.card import Card
from ..model.cutoff import Cutoff
from ..model.points import left_over, point_tables
from .credit import CreditPoints, in_credit_points
from .rules import rule_text
from .text_table import TextTable, joined, paragraphs

#: The credit scale on which to show a card, or None for its own points.
Credit = CreditPoints | None

BASE = "base"
#: The table runs over the totals whose probabilities lie within this of neither 0 nor 1.
NEARLY_SURE = 0.005
MOST_STEPS = 21
ROUNDED = " Each line is rounded, so a total gives the model's probability only roughly."


class PointsCard:
    """A compact model's lines, in its own points or on a credit scale.

    Attributes
    ----------
    points : Points
    offsets : array
        The scores of totals of 0, for the classes with points: what the base leaves over.
    names : list of str
        Those classes.
    """

    def __init__(self, card: Card, credit: Credit = None) -> None:
        if card.points is None:
            raise ValueError(
                "Only a compact model has lines of points. Fit one with the compact learner, or "
                "see effects_frame() for this model's scores."
            )
        self.card, self.credit, self._own_worth = card, credit, card.points.worth
        self.points = card.points if credit is None else in_credit_points(card, card.points, credit)
        over = left_over(self.points, card.intercept)
        self.offsets = np.where(np.abs(over) < 1e-9, 0, over * self.points.worth)
        self.names = [card.classes[i] for i in self.points.classes]
        self.is_single = len(self.names) == 1

    @property
    def favoured(self) -> str:
        """The one of two classes that more points speak for."""
        return self.names[0] if self.points.worth > 0 else self.card.classes[min(self.card.sides)]

    @property
    def title(self) -> str:
        """What the points speak for."""
        what = f" = {self.favoured}" if self.is_single else ""
        kind = "Points" if self.credit is None else "Credit points"
        return f"{kind} for {self.card.target}{what}: {counted(len(self.points.lines), 'line')}"

    @property
    def blocks(self) -> list[str]:
        """Each line's attribute. Lines that join two are a block of their own, named ""."""
        return ["" if line.features[1:] else line.features[0] for line in self.points.lines]

    def frame(self) -> pd.DataFrame:
        """Return each line's `rule` and points, the base first."""
        names = [f"points {name}" for name in self.names] if "rule" in self.names else self.names
        given = [self.points.base, *(line.points for line in self.points.lines)]
        frame = pd.DataFrame(given, columns=["points"] if self.is_single else names)
        frame.insert(0, "rule", [BASE, *(rule_text(self.card, line) for line in self.points.lines)])
        return frame

    def totals(self, X: Matrix) -> np.ndarray:
        """Add up matched rows; shape (rows,), or (rows, classes) with more than two classes."""
        scoring, points = self.card.scoring, self.points
        table = np.rint(scoring.table[:, points.classes] / points.worth).astype(int)
        totals = np.tile(points.base, (X.shape[0], 1))
        for lines, term in zip(scoring.lines(X).T, self.card.terms, strict=True):
            if term.scores.any():
                totals += table[lines]
        return totals[:, 0] if self.is_single else totals

    def probability_frame(self) -> pd.DataFrame:
        """Do as `Scorecard.probability_frame` says."""
        card, points = self.card, self.points
        reach = math.ceil(math.log(1 / NEARLY_SURE - 1) / abs(points.worth))
        if not self.is_single:
            behind = _round_steps(0, reach)
            return pd.DataFrame({"behind": behind, "share": np.exp(-points.worth * behind)})
        tables = point_tables(points, card.features, [term.features for term in card.terms])
        low, high = (points.base[0] + sum(int(end(t)) for t in tables) for end in (np.min, np.max))
        even = round(-self.offsets[0] / points.worth)
        if max(low, even - reach) < min(high, even + reach):
            low, high = max(low, even - reach), min(high, even + reach)
        totals = _round_steps(low, high)
        is_only_class = np.isfinite(card.intercept).sum() == 1
        probabilities = 1.0 if is_only_class else expit(totals * points.worth + self.offsets[0])
        return pd.DataFrame({"total": totals, "probability": probabilities})

    def lines_table(self) -> TextTable:
        """Write the base and each line: the rule, the points, its training rows and their class."""
        card, rows = self.card, []
        counts = [card.class_counts, *(line.counts for line in self.points.lines)]
        for (rule, *given), own in zip(self.frame().to_numpy(), counts, strict=True):
            rows.append((rule, *(f"{n:+}" if n else "0" for n in given), *self._rows_and_rate(own)))
        if self.is_single:
            return TextTable(("Rule", "Points", "Rows", f"Rate of {self.names[0]}"), rows)
        return TextTable(("Rule", *self.names, "Rows", "Commonest"), rows)

    def _rows_and_rate(self, counts: Sequence[float] | np.ndarray | None) -> tuple[str, str]:
        if counts is None or not (rows := sum(counts)):
            return "", ""
        shown = self.points.classes[0] if self.is_single else int(np.argmax(counts))
        rate = f"{counts[shown] / rows:.1%}"
        return f"{rows:,.0f}", rate if self.is_single else f"{self.card.classes[shown]} {rate}"

    def probability_table(self) -> TextTable:
        """Write `probability_frame`."""
        steps = self.probability_frame().itertuples(index=False)
        if not self.is_single:
            return TextTable(("Points behind", "Share"), [(str(n), f"{s:.3f}") for n, s in steps])
        of = f" of {self.names[0]}" if self.credit else ""
        return TextTable(("Total", f"Probability{of}"), [(str(n), f"{p:.1%}") for n, p in steps])

    def instructions(self) -> str:
        """Say how to score a case by hand, and how to decide it where there is a cut-off."""
        cutoff = self.card.cutoff
        return self._scoring() if cutoff is None else f"{self._scoring()} {self._deciding(cutoff)}"

    def _deciding(self, cutoff: Cutoff) -> str:
        points, start = self.points, f"{cutoff.rule} So predict '{cutoff.target}'"
        if not points.lines or not 0 < cutoff.lenient < cutoff.probability < 1:
            return cutoff.rule
        log_odds = logit(cutoff.lenient) * (1 if cutoff.target == self.names[0] else -1)
        total = (log_odds - self.offsets[0]) / points.worth
        if cutoff.target == self.favoured:
            return f"{start} from a total of {math.ceil(total)} up."
        return f"{start} up to a total of {math.floor(total)}."

    def _scoring(self) -> str:
        points, credit, over = self.points, self.credit, self.offsets
        if not points.lines:
            prior = softmax(self.card.intercept)
            each = ", ".join(f"{self.card.classes[i]} {prior[i]:.1%}" for i in points.classes)
            same = "every row gets the same probability"
            return f"No line improves the predictions, so {same}: {each}."
        adding = "Add to the base the points of every line that holds. "
        if points.conventional:
            adding += "Zero is the average case, so a value in no line, even a missing one, adds 0."
        else:
            adding += "A missing value meets only a condition that says so."
        if credit is not None:
            exact = self._own_worth / points.worth
            return (
                f"{adding} A total of {credit.points:g} means odds of {credit.odds:g} to 1 for "
                f"'{self.favoured}', and {credit.points_to_double:g} more double them."
            ) + (ROUNDED if abs(exact - round(exact)) > 1e-3 else "")
        if self.is_single:
            scaled = f"{points.worth:.5g} × total"
            log_odds = f"({scaled} {over[0]:+.5g})" if over[0] else scaled
            return f"{adding} The probability of '{self.names[0]}' is 1 / (1 + exp(-{log_odds}))."
        shares = "A class's share follows from how far it is behind the highest total"
        if over.any():
            factors = zip(self.names, np.exp(over), strict=True)
            listed = ", ".join(f"{name} {factor:.3f}" for name, factor in factors)
            shares += f", times what the whole points of the base leave over ({listed})"
        return f"{adding} {shares}. Its probability is its share over the sum of the shares."

    def text(self) -> str:
        """Return the card and its table of probabilities as plain text that fits a terminal."""
        (totals,) = self.probability_table().sideways(MOST_STEPS)
        title, instructions = paragraphs([self.title]), paragraphs([self.instructions()])
        return joined([title, self.lines_table().lines(), instructions, totals.lines()])

    def html(self) -> str:
        """Return the card and its table of probabilities as a fragment of HTML."""
        steps = "".join(part.html("totals") for part in self.probability_table().sideways(11))
        blocks = [None, *self.blocks]

        def border(row: int, _: int) -> str:
            if row < 1 or blocks[row] == blocks[row - 1]:
                return ""
            return f"border-top:{'1px solid' if blocks[row] else '3px double'} #555"

        lines = self.lines_table().html("lines", border)
        # The classes keep notebooks from reading dollar signs in names as formulas.
        return (
            f'<div class="points tex2jax_ignore mathjax_ignore"><b>{escape(self.title)}</b>'
            f"{lines}<p>{escape(self.instructions())}</p>{steps}</div>"
        )


def _round_steps(low: int, high: int) -> np.ndarray:
    """Cover a range with a few multiples of 1, 2, 5, 10 and so on."""
    steps = (digit * 10**power for power in range(19) for digit in (1, 2, 5))
    step = next(s for s in steps if math.ceil(high / s) - low // s < MOST_STEPS)
    return np.arange(low // step, math.ceil(high / step) + 1) * step
