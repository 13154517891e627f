"""SQL tables on a real server."""

import time
from contextlib import closing

import numpy as np
import pytest
from Orange.data import DiscreteVariable, Domain, Table
from Orange.data.filter import FilterContinuous, Values
from Orange.data.sql.table import SqlTable

from orangecontrib.weightedbayes import SelectiveNaiveBayesLearner, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.common.messages import DataWarning
from orangecontrib.weightedbayes.fit import sampling
from orangecontrib.weightedbayes.fit.sources import fitting
from orangecontrib.weightedbayes.learners import postgres as source
from orangecontrib.weightedbayes.learners.sql import DatabaseSample, in_memory
from tests.sources.frames import (
    assert_bands_are_those_of,
    assert_counts_are_those_of_its_bins,
    assert_same,
)
from tests.sql_tables import PARCELS, query, with_target

KL = WeightedNaiveBayesLearner()


def by_orange(table):
    copy = table.copy()
    copy.download_data(10**6, partial=True)
    return Table.from_numpy(table.domain, copy.X, copy.Y, copy.metas)


def execute(login, sql):
    import psycopg2

    with closing(psycopg2.connect(**login)) as connection, connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall()


@pytest.mark.parametrize("per_query", [2, 30])
@pytest.mark.parametrize(("drawn", "scaling"), [(50, "max"), (1000, "fitted")])
def test_the_database_counts_what_passes_the_filters(
    postgres, monkeypatch, per_query, drawn, scaling
):
    monkeypatch.setattr(sampling, "MOST_ROWS", drawn)
    monkeypatch.setattr(source, "COLUMNS_PER_QUERY", per_query)
    table = Values([FilterContinuous("km", FilterContinuous.Less, 40)])(query(postgres, 900))
    learner = WeightedNaiveBayesLearner(scaling=scaling, missing="learn", class_weight="balanced")
    rows = by_orange(table)
    assert 100 < len(rows) < 800
    monkeypatch.setattr(source.Postgres, "_table", None)
    monkeypatch.setattr(SqlTable, "download_data", None)
    assert_same(learner(table).scorecard, learner(rows).scorecard)


@pytest.mark.parametrize("surveyed", [20_000, 500])
def test_many_values_go_on_a_grid_even_if_the_sample_misses_them(postgres, monkeypatch, surveyed):
    monkeypatch.setattr(source, "SURVEY_ROWS", surveyed)
    monkeypatch.setattr(sampling, "MOST_ROWS", 5000)
    x = "hashint4(i) / 2e9 + hashint4(-i) / 2e9 + i % 2"
    sql = f"SELECT {x} AS x, i % 2 = 1 AS y FROM generate_series(1, 20000) i"
    table = with_target(SqlTable(postgres, sql))
    rows, model = in_memory(table), KL(table)
    accuracies = [(m(rows) == rows.Y).mean() for m in (model, KL(rows))]
    assert accuracies[0] == pytest.approx(accuracies[1], abs=0.002)
    assert_counts_are_those_of_its_bins(model.scorecard, rows.X_df, rows.Y.astype(int))
    assert_bands_are_those_of(model.scorecard, rows.X_df)


@pytest.mark.parametrize("n_rows", [99, 20_000])
def test_the_size_is_not_the_planners_guess(postgres, n_rows):
    table = query(postgres, n_rows)
    assert (table.approx_len() >= 10_000) == (n_rows == 99)
    for make in WeightedNaiveBayesLearner, SelectiveNaiveBayesLearner:
        model = make()(table)
        assert model.scorecard.about.rows == n_rows and "sample" not in "".join(model.warnings)
    assert len(model(table)) == len(model.explain(table).contributions) == n_rows


def test_other_learners_take_a_seeded_sample(postgres, monkeypatch):
    monkeypatch.setattr(fitting, "SAMPLE_ROWS", 300)
    with pytest.warns(DataWarning, match="sample of 300 of the 2,000 rows"):
        first, second = (SelectiveNaiveBayesLearner()(query(postgres, 2000)) for _ in range(2))
    assert first.scorecard == second.scorecard and first.scorecard.about.rows == 300


def test_a_sample_keeps_a_rare_class_with_weights_to_match(postgres, monkeypatch):
    monkeypatch.setattr(fitting, "SAMPLE_ROWS", 1000)
    sql = "SELECT i % 7 AS x, i % 500 = 0 AS y FROM generate_series(1, 20000) i"
    table = DatabaseSample(with_target(SqlTable(postgres, sql))).table
    assert np.bincount(table.Y.astype(int)).tolist() == [998, 40]
    assert np.average(table.Y, weights=table.W) == pytest.approx(1 / 500)


def test_the_factor_comes_from_a_sample_a_counter_is_left_out_and_a_real_is_what_it_shows(
    postgres, monkeypatch
):
    ratio = "((i % 3 * 2 + abs(hashint4(i)) % 7 + 1) / 10.0)::real"
    sql = f"""SELECT i, {ratio} AS a, {ratio} AS b, {ratio} AS c, i % 3 = 0 AS y
        FROM generate_series(1, 9000) i"""
    table = with_target(SqlTable(postgres, sql))
    whole = KL(table).scorecard
    monkeypatch.setattr(sampling, "MOST_ROWS", 2000)
    card = KL(table).scorecard
    assert card.about.left_out == ("i",) and card.features[0].span == (0.1, 1.1)
    assert whole.about.factor < 0.5
    assert card.about.factor == pytest.approx(whole.about.factor, rel=0.1)
    assert KL(table).scorecard == card


def test_names_and_values_stay_text_and_undeclared_values_are_named(postgres):
    name, values = 'a") %s {0}; --', ("it's", "100% \\")
    sql = """SELECT (ARRAY['it''s', '100% \\', 'new'])[i % 3 + 1] AS "a"") %s {0}; --",
        i % 3 = 0 AS y FROM generate_series(1, 30) i"""
    table = SqlTable(postgres, sql, type_hints=Domain([DiscreteVariable(name, values)]))
    with pytest.warns(DataWarning, match="domain lacks"):
        (term,) = KL(with_target(table)).scorecard.terms
    assert term.name == name
    np.testing.assert_array_equal(term.counts, [[0, 10], [10, 0], [10, 0]])


SLEEPING = "FROM pg_stat_activity WHERE wait_event = 'PgSleep'"


def slow(login):
    table = query(login, 9)
    table.table_name = f"({PARCELS.format(9)} AND pg_sleep(30 + 0 * i) IS NOT NULL) AS slow"
    return table


def test_cancelling_the_fit_cancels_the_query(postgres):
    def cancel(fraction):
        if execute(postgres, f"SELECT 1 {SLEEPING}"):
            raise InterruptedError

    start = time.monotonic()
    with pytest.raises(InterruptedError):
        KL(slow(postgres), cancel)
    assert not execute(postgres, f"SELECT 1 {SLEEPING}") and time.monotonic() < start + 30


def test_a_lost_connection_is_named(postgres):
    with pytest.raises(ConnectionError, match="connection to the database was lost"):
        KL(
            slow(postgres),
            lambda _: execute(postgres, f"SELECT pg_terminate_backend(pid) {SLEEPING}"),
        )
