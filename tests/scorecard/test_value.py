"""A scorecard checks itself when it is made, and nothing edits it afterwards."""

import json
import pickle
from copy import copy, deepcopy
from dataclasses import FrozenInstanceError, fields, replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from orangecontrib.weightedbayes.features import Numeric
from orangecontrib.weightedbayes.model.card import Card
from orangecontrib.weightedbayes.model.mapping import with_bins_merged
from orangecontrib.weightedbayes.scorecard import Condition, Scorecard, Term
from tests.scorecard.compact import compact_card

CARD = compact_card()
PLAIN = replace(CARD, points=None)
BARE = Card(**{field.name: getattr(CARD, field.name) for field in fields(Card)})


def with_term(place, **changes):
    terms = list(CARD.terms)
    terms[place] = terms[place]._replace(**changes)
    return {"terms": terms}


def with_line(**changes):
    first, *others = CARD.points.lines
    return {"points": CARD.points._replace(lines=(first._replace(**changes), *others))}


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"terms": (CARD.terms[1], CARD.terms[0], *CARD.terms[2:])}, "one for each feature"),
        ({"terms": CARD.terms[1:]}, "one for each feature"),
        ({"terms": (*CARD.terms, CARD.terms[-1])}, "a pair has two terms"),
        ({"features": CARD.features[::-1]}, "one for each feature"),
        (with_term(0, scores=np.zeros((2, 2))), r"shape \(2, 2\), not \(3, 2\)"),
        (with_term(0, scores=np.full((3, 2), np.nan)), "impossible number"),
        (with_term(0, scores=np.full((3, 2), np.inf)), "impossible number"),
        (with_term(0, counts=-np.ones((3, 2))), "impossible number"),
        ({"classes": ("a", "a")}, "repeat a name"),
        ({"intercept": [-np.inf, -np.inf]}, "no class is possible"),
    ],
)
def test_parts_that_do_not_fit_are_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        replace(PLAIN, **changes)


@pytest.mark.parametrize(
    "changes, message",
    [
        (with_term(0, scores=2 * CARD.terms[0].scores), "differ from the points"),
        ({"terms": CARD.terms[:-1]}, "no term holds the line"),
        ({"intercept": [0, 1]}, "base differs"),
        ({"points": CARD.points._replace(worth=0)}, "worth of a point"),
        ({"points": CARD.points._replace(classes=(0,))}, "wrong classes"),
        (with_line(points=(19,)), "differ from the points"),
        (with_line(points=(19.5,)), "not whole"),
        (with_line(counts=(1,)), "counts of the line"),
        (with_line(conditions=(Condition("debt ratio", (3,)),)), "entries that"),
        (with_line(conditions=(Condition("debt", (0,)),)), "unknown feature"),
    ],
)
def test_lines_must_say_what_the_terms_score(changes, message):
    with pytest.raises(ValueError, match=message):
        replace(CARD, **changes)


@pytest.mark.parametrize("card", [CARD, BARE], ids=["public", "bare"])
@pytest.mark.parametrize("way", [replace, copy, deepcopy, lambda c: pickle.loads(pickle.dumps(c))])
def test_nothing_is_edited_in_place(card, way):
    made = way(card)
    assert made == card and type(made) is type(card)
    term = made.terms[-1]
    for array in made.intercept, made.class_counts, term.scores, term.counts, made.scoring.table:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
    with pytest.raises(FrozenInstanceError):
        made.points = None
    with pytest.raises(TypeError):
        made.positions["age"] = 0
    assert hash(made.points) == hash(card.points)  # so it holds no list


def test_what_a_card_was_made_from_can_change_without_it():
    cuts, scores = [1.0], np.zeros((3, 2))
    view = scores[:]
    view.flags.writeable = False
    card = Scorecard(("a", "b"), [0, 0], [Numeric("x", cuts=cuts)], [Term(["x"], view)])
    cuts[0], scores[0, 0] = 5.0, 5.0
    assert card.features[0].cuts == (1.0,) and not card.terms[0].scores.any()


@pytest.mark.parametrize(
    "path", [(), ("terms", 0), ("features", 0), ("points",), ("points", "lines", 0)]
)
def test_an_unknown_key_is_refused_unless_it_is_about_the_fit(path):
    state = holder = json.loads(CARD.to_json())
    state["about"]["author"] = "the bank"
    assert Scorecard.from_json(json.dumps(state)) == CARD
    for key in path:
        holder = holder[key]
    holder["temperature"] = 2
    with pytest.raises(ValueError, match="damaged.*temperature"):
        Scorecard.from_json(json.dumps(state))


def test_bins_are_merged_where_all_their_terms_agree():
    x, z = Numeric("x", cuts=(1, 2, 3, 4)), Numeric("z", cuts=(0,))
    own = np.outer([1, 1, 1, 2, 2, 2], [0, 1])
    pair = np.zeros((3, 6, 2))
    pair[0, 2:5, 1] = 3
    errors = np.outer(np.arange(6), [1, 1])
    terms = Term(("x",), own, np.ones((6, 2)), errors), Term(("z",), np.zeros((3, 2)))
    card = Scorecard(("a", "b"), [0, 0], (x, z), (*terms, Term(("z", "x"), pair)))
    merged = with_bins_merged(card)
    assert [feature.cuts for feature in merged.features] == [(2, 3), (0,)]
    assert merged.terms[0].counts[:, 0].tolist() == [2, 1, 2, 1]
    assert merged.terms[0].errors[:, 0].tolist() == [1, 2, 4, 5]
    rows = pd.DataFrame({"x": [0, 1, 2, 3, 4, None] * 2, "z": [-1] * 6 + [1] * 6})
    assert_array_equal(merged.predict_proba(rows), card.predict_proba(rows))
    assert with_bins_merged(merged) is merged and with_bins_merged(CARD) is CARD
