"""Cells, read against what Python's own formatting wrote into them."""

from datetime import UTC, date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from orangecontrib.weightedbayes import DataWarning, Scorecard
from orangecontrib.weightedbayes.estimators import (
    CompactNB,
    PairwiseNB,
    RefinedNB,
    SelectiveNB,
    TreeAugmentedNB,
    WeightedNB,
)
from orangecontrib.weightedbayes.features import is_unseen
from orangecontrib.weightedbayes.features.cells import as_shown
from orangecontrib.weightedbayes.features.inference import read_columns, schema_of

RANDOM = np.random.default_rng(0)
CENTS = RANDOM.integers(-(10**9), 10**9, 200)


def read(cells, kind=None):
    frame = pd.DataFrame({"x": cells})
    (feature,), X = read_columns(frame, schema_of(frame, kind and {"x": kind}).features)
    return feature, X[:, 0]


@pytest.mark.parametrize("marks", [",.", ".,", " ,", "'.", "\xa0,", "\u202f,"])
@pytest.mark.parametrize("form", ["{}", "${}", "{} €", "Rp {}", "{} kg", "CHF {}", "R$ {}", "{}원"])
def test_amounts(marks, form):
    table = str.maketrans(",.", marks)
    cells = [form.format(f"{cents / 100:,.2f}".translate(table)) for cents in CENTS]
    assert_array_equal(read(cells)[1], CENTS / 100)


@pytest.mark.parametrize(
    "cells, values",
    [
        (["1 year", "2 years", "10 Years"], [1, 2, 10]),
        (["28.7%", "5 %", "-0.1%"], [0.287, 0.05, -0.001]),
        (["985", "3,161", "1,002", "12,500"], [985, 3161, 1002, 12500]),
        (["12,500원", "3,000원"], [12500, 3000]),
        (["1.250", "3.161", "0.500"], [1.25, 3.161, 0.5]),
        (["12,34,567", "1,00,000"], [1234567, 100000]),
        (["1", "inf", "-", "2"], [1, np.inf, np.nan, 2]),
        ([" $ -   ", " $ -   ", " $ 1,200.50 ", " $ (3.00)", "-"], [0, 0, 1200.5, -3, np.nan]),
        (["0", "0", "0", "5 kg", "12 kg"], [0, 0, 0, 5, 12]),
        (["\\N", "\\N", "\\N", "5", "1.5"], [np.nan, np.nan, np.nan, 5, 1.5]),
        (["9:05", "11:30 PM", "12:00 AM"], [32700, 84600, 0]),
    ],
)
def test_other_formats(cells, values):
    assert_array_equal(read(cells)[1], values)


@pytest.mark.parametrize(
    "cells", ["c12|c7", "shop 1|shop 17", "Q1|Q2", "1_000|2_000", "1st|2nd", "3+|4+", "5 kg|5 m"]
)
def test_names_with_digits_are_no_numbers(cells):
    assert read(cells.split("|"))[0].kind == "category"


@pytest.mark.parametrize("first, n_years", [(-90, 70), (-3, 9), (-40, 40), (-7, 35), (-99, 99)])
def test_two_digit_years_are_one_run(first, n_years):
    start = datetime(date.today().year + first, 1, 13, tzinfo=UTC)
    days = [start + timedelta(int(n)) for n in RANDOM.integers(365 * n_years, size=400)]
    cells = [day.strftime("%d/%m/%y") for day in days]
    assert_array_equal(read(cells)[1], [day.timestamp() for day in days])


def test_a_short_float_is_the_number_that_it_shows():
    kind = np.float32
    values = RANDOM.normal(size=20_000) * 10.0 ** RANDOM.integers(-4, 4, 20_000)
    short = np.r_[values, values.round(2), 0, np.inf, np.nan].astype(kind)
    shown = as_shown(short)
    assert_array_equal(shown.astype(kind), short)
    assert np.mean(shown[:-1] == short[:-1].astype(str).astype(float)) > 0.999  # but for ties
    assert_array_equal(as_shown(np.float32(np.arange(9999) / 100)), np.arange(9999) / 100)


@pytest.mark.parametrize(
    "pattern",
    [
        "%Y-%m-%d",
        "%d.%m.%Y",
        "%m/%d/%y",
        "%d %b %Y",
        "%d%b%Y",
        "%A, %B %d, %Y",
        "%Y년 %m월 %d일",
        "%Y/%m/%d %H:%M",
        "%d-%b-%y",
        "%m/%d/%Y %I:%M:%S %p",
        "%d%b%Y:%H:%M:%S",
        "%Y-%m-%dT%H:%M:%S%z",
        "%b-%Y",
        "%Y-%m",
        "%m/%Y",
    ],
)
def test_dates(pattern):
    start = datetime(date.today().year - 20, 1, 1, tzinfo=UTC)
    cells = [(start + timedelta(minutes=int(n))).strftime(pattern) for n in abs(CENTS) // 100]
    wanted = [datetime.strptime(cell, pattern).replace(tzinfo=UTC).timestamp() for cell in cells]
    feature, values = read(cells)
    assert_array_equal(values, wanted)
    assert_array_equal(feature.read(pd.Series(cells)), wanted)


def test_eight_digits_are_a_date_only_if_the_type_says_so():
    wanted = [datetime(2023, 12, day, tzinfo=UTC).timestamp() for day in (30, 31)]
    for cells in ["20231230", "20231231"], [20231230, 20231231]:
        assert read(cells)[0].kind == "number"
        feature, values = read(cells, "time")
        assert values.tolist() == wanted
        assert feature.read(pd.Series(["2023-12-30", "20231231"])).tolist() == wanted


@pytest.mark.parametrize(
    "cells, option",
    [
        (["26.503", "31.127", "24.881", "29.004", "22.719", "999"], "--decimal"),
        (["26,503", "31,127", "-999"], "--decimal"),
        (["1,234", "2,345"], "--decimal"),
        (["01/02/2024", "03/04/2024"], "--dates"),
    ],
)
def test_two_formats_that_fit_and_differ_stop_the_fit(cells, option):
    with pytest.raises(ValueError, match=f"In column 'x'.*{option}"):
        read(cells)


def test_a_negative_code_makes_no_thousands_of_decimals():
    assert read(["26.503", "31.127", "-999"])[1].tolist() == [26.503, 31.127, -999]


@pytest.mark.parametrize(
    "training, new, odd",
    [
        (["02/13/2020", "03/01/2020"], "02/10/2020", "13/01/2020"),
        (["13/02/2020", "01/03/2020"], "02/10/2020", "01/13/2020"),
        (["1,200.50", "3.25"], "3,500", "3,5"),
        (["1.200,50", "3,25"], "3.500", "3,500.5"),
    ],
)
def test_one_cell_changes_no_other(training, new, odd):
    feature, _ = read(training)
    alone, among = feature.read(pd.Series([new])), feature.read(pd.Series([new, odd, odd]))
    assert alone[0] == among[0] and is_unseen(among[1:]).all()


@pytest.mark.parametrize(
    "cells, levels",
    [
        ("0.7|<0.5|1.25|3.5|<0.5|0.9", ("<0.5",)),
        ("None|None|None|None|1|2|3", ("None",)),
        ("428|V57|250.01|414|E888|401", ("E888", "V57")),
        ("$100|$250|$30|¥100", None),
        ("005|359|090", ()),
        ("01002|90210|02134", ()),
        ("2024-01-31|2024-02-01|open|2024-03-05", ("open",)),
    ],
)
def test_words_among_numbers_are_levels(cells, levels):
    feature, values = read(cells := cells.split("|"))
    assert len(set(values)) == len(set(cells))
    if levels is not None:
        assert feature.categories is None and feature.levels == levels
        assert [feature.text(v) for v, c in zip(values, cells, strict=True) if c in levels] == [
            cell for cell in cells if cell in levels
        ]


@pytest.mark.parametrize(
    "learner", [WeightedNB, SelectiveNB, TreeAugmentedNB, RefinedNB, PairwiseNB, CompactNB]
)
def test_every_learner_scores_a_level_by_itself(learner):
    numbers = RANDOM.gamma(2, 1, 900).round(2) + 0.5
    cells = np.where(np.arange(900) % 5, numbers.astype(str), "<0.5")
    y = np.where((cells == "<0.5") | (numbers > 3), "ill", "well")
    card = learner().fit(pd.DataFrame({"lab": cells}), y).scorecard_
    card = Scorecard.from_json(card.to_json())
    assert card.feature("lab").labels[-1] == "<0.5" and card.feature("lab").span[0] >= 0
    assert card.predict({"lab": ["<0.5 ", "0.6", "7"]}).tolist() == ["ill", "well", "ill"]
    with pytest.warns(DataWarning, match="does not know.*'>90'"):
        card.predict({"lab": [">90"]})


def test_a_type_that_no_cell_has_is_refused():
    with pytest.raises(ValueError, match="set to number, but it holds no numbers"):
        read(["red", "green"], "number")


def test_letter_case_is_merged_only_where_it_cannot_mean_anything():
    cells = ["north", "North", "north", "NORTH", "No", "no", "no"]
    assert read(cells)[0].categories == ("no", "north")
    (note,) = schema_of(pd.DataFrame({"x": cells})).notes
    assert "'North', 'north'" in note and "letter case" in note
    assert read(["AA", "Aa", "aa", "x7b", "X7B"])[0].size == 5
    assert read(["AABB", "AaBb", "AAbb", "aabb"])[0].size == 4
    assert read(["AABB", "AaBb", "yes", "Yes"])[0].size == 4


def test_declared_categories_stay_as_they_are_written():
    cells = ["250.0", "250.00", "north", "North", "NA", "NULL"]
    feature, values = read(cells, "category")
    assert feature.categories == tuple(sorted(cells))
    assert_array_equal(feature.read(pd.Series([f"{cell} " for cell in cells])), values)
    assert read(pd.Categorical(["?", "NA", "(missing)"]))[0].size == 3
