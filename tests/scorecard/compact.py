"""Compact scorecards that are written out, with every form that a line can take."""

import numpy as np
import pandas as pd
from scipy.special import softmax

from orangecontrib.weightedbayes.features import Categorical, Numeric
from orangecontrib.weightedbayes.model.points import Trial, point_tables
from orangecontrib.weightedbayes.report.points import PointsCard
from orangecontrib.weightedbayes.scorecard import (
    About,
    Condition,
    Line,
    Points,
    Scorecard,
    Term,
)

FEATURES = (
    Numeric("debt ratio", cuts=(0.45,), span=(0, 2)),
    Numeric("age", cuts=(30.0, 50.0), span=(18, 90)),
    Categorical("job", ("Office", "Sales", "Self")),
    Categorical("town", ("Ayr", "Bath", "(other)"), other=True),
    Numeric("unused", cuts=(), span=(0, 1)),
)
#: The words of each line, its conditions and its points.
LINES = {
    "debt ratio is missing": ({"debt ratio": (2,)}, 20),
    "debt ratio ≥ 0.45": ({"debt ratio": (1,)}, 8),
    "age < 50 or missing": ({"age": (0, 1, 3)}, 2),
    "30 ≤ age < 50": ({"age": (1,)}, -3),
    "job is Office or missing": ({"job": (0, 3)}, -4),
    "job is Sales or Self, and age < 30": ({"job": (1, 2), "age": (0,)}, 5),
    "town is neither Ayr nor missing": ({"town": (1, 2)}, 1),
}
ROWS = pd.DataFrame(
    {
        "debt ratio": [None, 0.45, 0.1, 0.2],
        "age": [29, 30, None, 50],
        "job": ["Sales", "Office", None, "Pilot"],
        "town": ["Ayr", "Bath", None, "York"],
        "unused": [0, 1, None, 0],
    }
)
TOTALS = [15, -8, -14, -11]


def compact_card(n_classes=2, worth=0.125):
    """With three classes, the second gets the points of `LINES` and the third their opposite."""
    classes = (1,) if n_classes == 2 else (0, 1, 2)

    def spread(points):
        return (points,) if n_classes == 2 else (0, points, -points)

    lines = tuple(
        Line(tuple(Condition(*c) for c in tests.items()), spread(points), (30, 10, 20)[:n_classes])
        for tests, points in LINES.values()
    )
    curve = tuple(Trial(n, 0.9 - 0.4 / (n + 1), 0.3 + 0.2 / (n + 1), 0.8) for n in range(8))
    points = Points(classes, spread(-12), lines, worth, curve)
    names = [(feature.name,) for feature in FEATURES] + [("age", "job")]
    terms = []
    for own, table in zip(names, point_tables(points, FEATURES, names), strict=True):
        scores = np.zeros((*table.shape[:-1], n_classes))
        scores[..., classes] = table * worth
        counts = np.full(scores.shape, 240 / scores[..., 0].size)
        terms.append(Term(own, scores, counts, weight=float(table.any())))
    return Scorecard(
        ("good", "bad", "late")[:n_classes],
        np.array([0, -12, 12][:n_classes]) * worth,
        FEATURES,
        tuple(terms),
        "loan",
        np.full(n_classes, 240),
        about=About("compact", {"max_lines": 20, "max_conditions": 2}, rows=240 * n_classes),
        points=points,
    )


def probabilities_of(card, totals):
    """What a reader of the card works out from the totals."""
    scores = np.zeros((len(totals), len(card.classes)))
    own = totals.reshape(len(totals), -1) * card.points.worth + PointsCard(card).offsets
    scores[:, card.points.classes] = own
    return softmax(scores, axis=1)
