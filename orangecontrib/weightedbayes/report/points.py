"""A compact model as people read it: its lines, and the table from total to probability."""

import math
from collections.abc import Sequence
from html import escape

import numpy as np
import pandas as pd

from ..common.matrices import Matrix
from ..common.messages import counted
from ..common.softmax import softmax
from ..model.card import Card
from ..model.points import Points, intercept_in_points, point_tables
from .credit import CreditPoints, in_credit_points
from .rules import rule_text
from .text_table import WIDTH, TextTable, wrapped

#: The credit scale on which to show a card, or None for its own points.
Credit = CreditPoints | None

BASE = "base"
#: The table runs over the totals whose probabilities lie within this of neither 0 nor 1.
NEARLY_SURE = 0.005
MOST_STEPS = 21
ROUNDED = " Each line is rounded, so a total gives the model's probability only roughly."


def points_of(card: Card, credit: Credit = None) -> Points:
    """Return a compact model's lines, or raise a ValueError for another model."""
    if card.points is None:
        raise ValueError(
            "Only a compact model has lines of points. Fit one with the compact learner, or see "
            "effects_frame() for this model's scores."
        )
    return card.points if credit is None else in_credit_points(card, card.points, credit)


def point_columns(card: Card) -> list[str]:
    """Name the columns of points: "points", or the classes if there are more than two."""
    classes = points_of(card).classes
    if len(classes) == 1:
        return ["points"]
    names = [card.classes[i] for i in classes]
    return [f"points {name}" for name in names] if "rule" in names else names


def points_frame(card: Card) -> pd.DataFrame:
    """Return each line's `rule` and points, the base first."""
    points = points_of(card)
    given = [points.base, *(line.points for line in points.lines)]
    frame = pd.DataFrame(given, columns=point_columns(card))
    frame.insert(0, "rule", [BASE, *(rule_text(card, line) for line in points.lines)])
    return frame


def total_points(card: Card, X: Matrix) -> np.ndarray:
    """Return the totals of matched rows; shape (rows,), or (rows, classes) with more than two."""
    points = points_of(card)
    tables = point_tables(points, card.features, [term.features for term in card.terms])
    n = len(points.classes)
    # Laid out as `Scoring.table` is, whose last line is for no evidence.
    table = np.concatenate([*(t.reshape(-1, n) for t in tables), np.zeros((1, n), int)])
    totals = np.tile(points.base, (X.shape[0], 1))
    for lines, own in zip(card.scoring.lines(X).T, tables, strict=True):
        if own.any():
            totals += table[lines]
    return totals[:, 0] if n == 1 else totals


def offsets(card: Card, credit: Credit = None) -> np.ndarray:
    """Return the scores of totals of 0, for the classes with points: what the base leaves over."""
    points = points_of(card, credit)
    base = np.array(points.base) - (points.base[0] if len(points.base) > 1 else 0)
    over = intercept_in_points(card.intercept, points.worth) - base
    return np.where(np.abs(over) < 1e-9, 0, over * points.worth)


def probabilities_of(card: Card, totals: np.ndarray, credit: Credit = None) -> np.ndarray:
    """Return the probabilities of all the classes, from totals as `total_points` gives them."""
    points = points_of(card, credit)
    scores = np.tile(np.where(np.isfinite(card.intercept), 0, -np.inf), (len(totals), 1))
    totals = np.reshape(totals, (len(totals), len(points.classes)))
    scores[:, points.classes] = totals * points.worth + offsets(card, credit)
    return softmax(scores)[0]


def probability_frame(card: Card, credit: Credit = None) -> pd.DataFrame:
    """Return the short table from `total` to `probability`, of the class that gets the points.

    With more classes it is from the points `behind` the highest total to a class's `share`: its
    probability is its share over the sum of all the classes' shares.
    """
    points = points_of(card, credit)
    reach = math.ceil(math.log(1 / NEARLY_SURE - 1) / abs(points.worth))
    if len(points.classes) > 1:
        behind = _round_steps(0, reach)
        return pd.DataFrame({"behind": behind, "share": np.exp(-points.worth * behind)})
    tables = point_tables(points, card.features, [term.features for term in card.terms])
    low, high = (points.base[0] + sum(int(end(t)) for t in tables) for end in (np.min, np.max))
    even = round(-offsets(card, credit)[0] / points.worth)
    if max(low, even - reach) < min(high, even + reach):
        low, high = max(low, even - reach), min(high, even + reach)
    totals = _round_steps(low, high)
    probabilities = probabilities_of(card, totals, credit)[:, points.classes[0]]
    return pd.DataFrame({"total": totals, "probability": probabilities})


def _round_steps(low: int, high: int) -> np.ndarray:
    """Cover a range with a few multiples of 1, 2, 5, 10 and so on."""
    steps = (digit * 10**power for power in range(19) for digit in (1, 2, 5))
    step = next(s for s in steps if math.ceil(high / s) - low // s < MOST_STEPS)
    return np.arange(low // step, math.ceil(high / step) + 1) * step


def curve_frame(card: Card) -> pd.DataFrame:
    """Return the AUC, log loss and accuracy on held-out rows, by the number of lines."""
    return pd.DataFrame(points_of(card).curve, columns=["lines", "auc", "log_loss", "accuracy"])


def title(card: Card, credit: Credit = None) -> str:
    """Say what the points speak for."""
    points = points_of(card, credit)
    what = f" = {favoured(card, points)}" if len(points.classes) == 1 else ""
    kind = "Points" if credit is None else "Credit points"
    return f"{kind} for {card.target}{what}: {counted(len(points.lines), 'line')}"


def favoured(card: Card, points: Points) -> str:
    """Name the one of two classes that more points speak for."""
    return card.classes[points.classes[0] if points.worth > 0 else min(card.sides)]


def block_names(points: Points) -> list[str]:
    """Name each line's attribute. Lines that join two are a block of their own, named ""."""
    return ["" if line.features[1:] else line.features[0] for line in points.lines]


def lines_table(card: Card, credit: Credit = None) -> TextTable:
    """Write the base and each line: the rule, the points, its training rows and their class."""
    points = points_of(card, credit)
    single = len(points.classes) == 1
    head = ("Points",) if single else tuple(card.classes[i] for i in points.classes)
    rate_head = f"Rate of {card.classes[points.classes[0]]}" if single else "Commonest"

    def row(rule: str, given: Sequence[int], counts: Sequence[float] | None) -> tuple[str, ...]:
        cells = (rule, *(f"{n:+}" if n else "0" for n in given))
        if counts is None or not (rows := sum(counts)):
            return (*cells, "", "")
        shown = points.classes[0] if single else int(np.argmax(counts))
        rate = f"{counts[shown] / rows:.1%}"
        return (*cells, f"{rows:,.0f}", rate if single else f"{card.classes[shown]} {rate}")

    everyone = None if card.class_counts is None else card.class_counts.tolist()
    rows = [row(BASE, points.base, everyone)]
    rows += [row(rule_text(card, line), line.points, line.counts) for line in points.lines]
    return TextTable(("Rule", *head, "Rows", rate_head), rows)


def probability_table(card: Card, credit: Credit = None) -> TextTable:
    """Write `probability_frame`."""
    steps = probability_frame(card, credit).itertuples(index=False)
    if len(points_of(card, credit).classes) > 1:
        return TextTable(("Points behind", "Share"), [(str(n), f"{s:.3f}") for n, s in steps])
    of = f" of {card.classes[max(card.sides)]}" if credit else ""
    return TextTable(("Total", f"Probability{of}"), [(str(n), f"{p:.1%}") for n, p in steps])


def instructions(card: Card, credit: Credit = None) -> str:
    """Say how to score a case by hand, and how to decide it where there is a cut-off."""
    return " ".join(filter(None, (_scoring(card, credit), _deciding(card, credit))))


def _deciding(card: Card, credit: Credit = None) -> str:
    if (cutoff := card.cutoff) is None:
        return ""
    points = points_of(card, credit)
    if not points.lines or not 0 < cutoff.lenient < cutoff.probability < 1:
        return cutoff.rule
    log_odds = math.log(cutoff.lenient / (1 - cutoff.lenient))
    earns_points = card.sides[0] == points.classes[0]
    total = ((log_odds if earns_points else -log_odds) - offsets(card, credit)[0]) / points.worth
    if earns_points == (points.worth > 0):
        return f"{cutoff.rule} So predict '{cutoff.target}' from a total of {math.ceil(total)} up."
    return f"{cutoff.rule} So predict '{cutoff.target}' up to a total of {math.floor(total)}."


def _scoring(card: Card, credit: Credit = None) -> str:
    points, over = points_of(card, credit), offsets(card, credit)
    if not points.lines:
        (prior,) = probabilities_of(card, np.array([points.base]), credit)
        each = ", ".join(f"{card.classes[i]} {prior[i]:.1%}" for i in points.classes)
        return f"No line improves the predictions, so every row gets the same probability: {each}."
    adding = "Add to the base the points of every line that holds. "
    if points.conventional:
        adding += "Zero is the average case, so a value in no line, even a missing one, adds 0."
    else:
        adding += "A missing value meets only a condition that says so."
    if credit is not None:
        exact = points_of(card).worth / points.worth
        return (
            f"{adding} A total of {credit.points:g} means odds of {credit.odds:g} to 1 for "
            f"'{favoured(card, points)}', and {credit.points_to_double:g} more double them."
        ) + (ROUNDED if abs(exact - round(exact)) > 1e-3 else "")
    if len(points.classes) == 1:
        scaled = f"{points.worth:.5g} × total"
        log_odds = f"({scaled} {over[0]:+.5g})" if over[0] else scaled
        return (
            f"{adding} The probability of '{card.classes[points.classes[0]]}' is "
            f"1 / (1 + exp(-{log_odds}))."
        )
    shares = "A class's share follows from how far it is behind the highest total"
    if over.any():
        factors = zip(points.classes, np.exp(over), strict=True)
        listed = ", ".join(f"{card.classes[i]} {factor:.3f}" for i, factor in factors)
        shares += f", times what the whole points of the base leave over ({listed})"
    return f"{adding} {shares}. Its probability is its share over the sum of the shares."


def points_text(card: Card) -> str:
    """Return the card and its table of probabilities as plain text that fits a terminal."""
    (totals,) = probability_table(card).sideways(MOST_STEPS)
    blocks = [
        wrapped(title(card), WIDTH),
        lines_table(card).lines(),
        wrapped(instructions(card), WIDTH),
        totals.lines(),
    ]
    return "\n\n".join(map("\n".join, blocks))


def points_html(card: Card, credit: Credit = None) -> str:
    """Return the card and its table of probabilities as a fragment of HTML."""
    steps = "".join(part.html("totals") for part in probability_table(card, credit).sideways(11))
    blocks = [None, *block_names(points_of(card))]

    def border(row: int, _: int) -> str:
        if row < 1 or blocks[row] == blocks[row - 1]:
            return ""
        return f"border-top:{'1px solid' if blocks[row] else '3px double'} #555"

    lines = lines_table(card, credit).html("lines", border)
    # The classes keep notebooks from reading dollar signs in names as formulas.
    return (
        f'<div class="points tex2jax_ignore mathjax_ignore"><b>{escape(title(card, credit))}</b>'
        f"{lines}<p>{escape(instructions(card, credit))}</p>{steps}</div>"
    )
