"""Scorecards that are hard to export, and rows for them."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from orangecontrib.weightedbayes.features import Categorical, Datetime, Numeric, Word
from orangecontrib.weightedbayes.model.terms import Term
from orangecontrib.weightedbayes.scorecard import Scorecard

AWKWARD = (
    "O'Brien",
    'say "hi"',
    "=1+1",
    "back\\slash",
    "50%s ? :x $1",
    "*/ 1 /* --",
    "a*",
    "a~b",
    "two\n  THEN lines",
    "<r><t>rich</t></r>",
    "<b>&amp;</b>",
    "[`x`];",
    "날씨 Čas",
    "#N/A",
    "{=A1}",
    "https://example.org",
    "_x0041_",
)
CUTS = (-1e12, -0.1, 1e-7, 0.1 + 0.2, 2.45, (9.4 + 9.7) / 2, 3913.5)
NEW_YEAR = 1_704_067_200.0  # of 2024


def card_of(features, classes=("no", "yes"), pairs=(), scale=1.0, **fields):
    """A scorecard of random scores."""
    random = np.random.default_rng(0)
    sizes = {feature.name: feature.size + 1 for feature in features}
    terms = tuple(
        Term(
            names,
            scale * random.normal(size=(*(sizes[name] for name in names), len(classes))),
            weight=random.random(),
        )
        for names in [*((name,) for name in sizes), *pairs]
    )
    fields.setdefault("intercept", random.normal(size=len(classes)))
    return Scorecard(tuple(classes), features=tuple(features), terms=terms, **fields)


def every_kind(classes=("no", "yes"), **fields):
    """A scorecard with each kind of feature and two pairs, and rows on and beside all its edges."""
    features = [
        Numeric("amount", cuts=CUTS),
        Categorical("colour", ("red", "Red", "green", "Blue")),
        Categorical("grade", ("1", "2", "3.0")),
        Categorical("owner", ("False", "True")),
        Datetime("day", cuts=(-86_400.0, NEW_YEAR), form="date"),
        Datetime("moment", cuts=(NEW_YEAR + 0.5, NEW_YEAR + 3601), form="date and time"),
        Datetime("hour", cuts=(3600.0, 43_201.0), form="time of day"),
        Word("free", cuts=(0.5,)),
        Numeric("flat", cuts=()),
    ]
    card = card_of(features, classes, [("amount", "colour"), ("grade", "day")], **fields)
    beside = [math.nextafter(cut, side) for cut in CUTS for side in (-np.inf, np.inf)]
    moments = ["00:00:00", "00:00:00.499", "00:00:00.5", "01:00:00", "01:00:01"]
    cells = {
        "amount": [*CUTS, *beside, 0.0, None],
        "colour": ["red", "Red", "RED", "green", " GREEN ", "Blue", "blue", "gr*", "", None],
        "grade": [1, 2, 3, 4, None],
        "owner": [True, False, None],
        "day": [
            *(pd.Timestamp(d).date() for d in ("1969-12-30", "1969-12-31", "2023-12-31", "2024")),
            None,
        ],
        "moment": [*(pd.Timestamp(f"2024-01-01 {t}").to_pydatetime() for t in moments), None],
        "hour": [*(pd.Timestamp(t).time() for t in ("0:59:59", "1:00", "12:00", "12:00:01")), None],
        "free": [0, 1, 7, None],
        "flat": [1.5, None],
    }
    return card, cycled(cells)


def with_equal_bins():
    """A scorecard whose x changes its own score at 11 and 15, and its pair's at 13; and rows."""
    features = [
        Numeric("x", cuts=(11.0, 12.0, 13.0, 14.0, 15.0)),
        Categorical("c", ("a", "b")),
    ]
    card = card_of(features, pairs=[("x", "c")])
    x, c, pair = card.terms
    x = x._replace(scores=x.scores[[0, 1, 1, 1, 1, 5, 6]], counts=np.ones_like(x.scores))
    pair = pair._replace(scores=pair.scores[[0, 0, 0, 3, 3, 3, 6]])
    frame = cycled({"x": [10.0, 12.0, 13.0, 15.0, None], "c": ["a", "b", None, "new"]})
    return replace(card, terms=(x, c, pair)), frame


def with_codes_and_groups():
    """A scorecard with special codes, grouped categories and their pair; and rows."""
    groups = (("Sales", "Self"), ("Office", "7"))
    features = [
        Numeric("x", cuts=(0.0, 10.0), special=(-9.0, 5.5)),
        Categorical("job", ("Sales, Self", "Office, 7"), groups=groups),
    ]
    card = card_of(features, pairs=[("x", "job")])
    pair = card.terms[2]._replace(scores=card.terms[2].scores[[0, 1, 1, 3, 4, 5]])
    jobs = ["self ", "7.0", "Sales, Self", "Pilot", "Office"]
    frame = cycled({"x": [-9.0, 5.5, 11.0, -8.0, None], "job": jobs})
    return replace(card, terms=(*card.terms[:2], pair)), frame


def with_levels():
    """A scorecard whose numbers have words among them, pooled and not, and their pair; and rows."""
    levels = ("< 1", "<0.5", "None")
    x = Numeric("x", cuts=(1.0, 2.0), special=(-9.0,), levels=(*levels, "(other)"))
    card = card_of([x, x.replace(name="y", levels=levels)], pairs=[("x", "y")])
    pair = card.terms[2]._replace(scores=card.terms[2].scores[[0, 1, 1, 3, 4, 5, 6, 7, 8]])
    cells = ["<0.5 ", "none", "missing", "soon", "< 1", -9, 1.5, None]
    frame = cycled({"x": cells, "y": cells[4:] + cells[:4]})
    return replace(card, terms=(*card.terms[:2], pair)), frame


def awkward():
    """A scorecard whose names, categories and classes look like SQL, formulas and markup."""
    features = [Categorical(name, AWKWARD) for name in AWKWARD]
    card = card_of(features, AWKWARD, [AWKWARD[:2]], target=AWKWARD[2] + " target")
    cells = [*AWKWARD, "ab", None]
    return card, cycled({name: cells[i:] + cells[:i] for i, name in enumerate(AWKWARD)})


def cycled(cells):
    """Rows in which each column goes through all its cells."""
    n_rows = max(map(len, cells.values()))
    columns = {name: [own[i % len(own)] for i in range(n_rows)] for name, own in cells.items()}
    return pd.DataFrame(columns, dtype=object)
