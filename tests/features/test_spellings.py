"""Cells, read against what Python's own formatting wrote into them."""

from datetime import UTC, date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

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
def test_other_spellings(cells, values):
    assert_array_equal(read(cells)[1], values)


@pytest.mark.parametrize(
    "cells", ["c12|c7", "shop 1|shop 17", "Q1|Q2", "1_000|2_000", "1st|2nd", "3+|4+", "5 kg|5 m"]
)
def test_names_with_digits_are_no_numbers(cells):
    assert read(cells.split("|"))[0].kind == "category"


@pytest.mark.parametrize("first, n_years", [(-90, 70), (-3, 9), (-40, 40)])
def test_two_digit_years_are_past_unless_they_run_on_a_little(first, n_years):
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


def test_letter_case_is_one_word_but_in_codes():
    assert read(["north", "North", "north", "NORTH", "No", "no", "no"])[0].categories == (
        "no",
        "north",
    )
    assert read(["AA", "Aa", "aa", "x7b", "X7B"])[0].size == 5
    assert read(["north", "North"], "category")[0].size == 2
