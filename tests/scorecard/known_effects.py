"""Scorecards made by hand, whose effects are known."""

import numpy as np

from orangecontrib.weightedbayes.features import Categorical, Numeric, Word
from orangecontrib.weightedbayes.model.terms import Term
from orangecontrib.weightedbayes.scorecard import Scorecard

DAY = 86_400
HOSTILE = ["$\\bad{$", "<script>alert(1)</script>", "_a\"'&amp;\x00\n", "가격 $1$"]


def loans():
    """The log odds of "bad": amount -1, 0, 2 and 0.5 if blank; job 1, -1; a pair of both."""

    def term(names, effects, rows):
        effects, rows = np.array(effects, dtype=float), np.array(rows, dtype=float)
        scores = np.stack([-effects / 2, effects / 2], axis=-1) + 3
        counts = np.stack([rows / 4, rows * 3 / 4], axis=-1)
        return Term(names, scores, counts, np.full(scores.shape, 0.05), 1.0)

    features = (
        Numeric("amount", cuts=(100.0, 300.0), span=(0.0, 1000.0)),
        Categorical("job", ("clerk", "cook")),
    )
    terms = (
        term(("amount",), [-1, 0, 2, 0.5], [40, 20, 20, 20]),
        term(("job",), [1, -1, 0], [60, 40, 0]),
        term(
            ("amount", "job"),
            np.arange(12).reshape(4, 3) / 100 * [1, 1, 0],
            [[20, 20, 0], [20, 0, 0], [10, 10, 0], [10, 10, 0]],
        ),
    )
    return Scorecard(("good", "bad"), np.log([0.7, 0.3]), features, terms, "loan")


def random_card(features, n_classes=2, pairs=(), classes=None, known=True):
    """Without `known` it has neither counts nor errors, as one written by hand."""
    random = np.random.default_rng(0)

    def term(*own):
        shape = *(feature.size + 1 for feature in own), n_classes
        extra = (random.integers(0, 9, shape) * 1.0, random.random(shape) / 5) if known else ()
        return Term(tuple(f.name for f in own), random.normal(size=shape), *extra, weight=1.0)

    terms = [*map(term, features), *(term(features[a], features[b]) for a, b in pairs)]
    classes = tuple(classes or (f"c{i}" for i in range(n_classes)))
    return Scorecard(classes, np.zeros(n_classes), tuple(features), tuple(terms))


def hostile(n_classes=2):
    features = [
        Categorical(HOSTILE[0], tuple(HOSTILE)),
        Numeric(HOSTILE[1], cuts=(1.0,)),
    ]
    return random_card(features, n_classes, [(0, 1)], [*HOSTILE, "e", "f"][:n_classes][::-1])


def words(n_words):
    return random_card([Word(f"w{i}", cuts=(1e-30, 2.0)) for i in range(n_words)])
