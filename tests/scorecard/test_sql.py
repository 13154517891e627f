"""The query, run by real databases, against the scorecard's own predictions."""
# ruff: noqa: F811

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import sqlglot
from Orange.data import Table
from Orange.preprocess import Normalize
from sqlglot import exp

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.common.messages import DataWarning
from orangecontrib.weightedbayes.export.sql import DIALECTS
from orangecontrib.weightedbayes.features import Categorical, Datetime, NumberFormat, Numeric, Word
from orangecontrib.weightedbayes.model.points import Condition, Line, Points, point_tables
from orangecontrib.weightedbayes.model.terms import Term
from tests.scorecard.cards import (
    AWKWARD,
    awkward,
    card_of,
    cycled,
    every_kind,
    with_codes_and_groups,
    with_equal_bins,
    with_levels,
)
from tests.scorecard.compact import ROWS, TOTALS, compact_card
from tests.scorecard.databases import DOUBLE, SPARK, assert_as_the_model, database, only  # noqa: F401
from tests.scorecard.fitted import TEXTBOOK, each_fitted

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TYPES = {
    "grade": "INTEGER",
    "owner": "BOOLEAN",
    "day": "DATE",
    "moment": "TIMESTAMP",
    "hour": "TIME",
    "free": "INTEGER",
}


@each_fitted
def test_every_learners_model(database, fitted):
    database.check(*fitted())


@pytest.mark.parametrize("name", TEXTBOOK)
def test_densities_and_zero_counts(database, name):
    card, frame = TEXTBOOK[name]()
    # Some databases would turn 1e200 into a text of 201 digits.
    texts = frame.assign(dose=frame["dose"].map(str, "ignore")) if "dose" in frame else frame
    database.check(card, texts, {"dose": "TEXT"})


@pytest.mark.parametrize("classes", [("no", "yes"), ("a", "b", "c"), ("only",)])
def test_values_on_cuts_nulls_unseen_categories_dates_and_pairs(database, classes):
    names = database.check(*every_kind(classes), TYPES)
    assert names == ["prediction", *(f"P({name})" for name in classes)]


@pytest.mark.parametrize("scale", [1e3, 1e250])
@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_scores_that_would_overflow_or_underflow(database, scale, classes):
    database.check(*every_kind(classes, scale=scale), TYPES)


def test_cuts_are_exact_to_the_last_bit(database):
    random = np.random.default_rng(0)
    short = random.integers(1, 10**6, 100) / 10.0 ** random.integers(1, 7, 100)
    long = random.normal(size=100) * 10.0 ** random.integers(-20, 20, 100)
    cuts = np.unique([*short, *long])
    card = card_of([Numeric("x", cuts=tuple(cuts))])
    database.check(card, pd.DataFrame({"x": [*cuts, *np.nextafter(cuts, -np.inf)]}))


@only("sqlite", "duckdb", "postgres", *SPARK)
def test_nan_is_missing_and_infinity_is_a_number(database):
    card = card_of([Numeric("x", cuts=(0.0, np.inf))])
    database.check(card, pd.DataFrame({"x": [np.nan, -np.inf, 1e308, np.inf]}))


@pytest.mark.parametrize("kind", ["INTEGER", DOUBLE, "NUMERIC(5, 2)", "TEXT"])
def test_numbers_and_numeric_categories_in_columns_of_any_type(database, kind):
    categories = Categorical("c", ("0", "1.0", "007", "other"))
    card = card_of([categories, Numeric("x", cuts=(1.0, 6.5))])
    frame = cycled({"c": [0, 1, 7, 8, None], "x": [0, 1, 6, 7, None]})
    database.check(card, frame, {"c": kind, "x": kind})


def test_codes_too_long_for_a_double_stay_apart(database):
    codes = [2**60 + i for i in range(3)]
    card = card_of([Categorical("c", tuple(map(str, codes[:2])))])
    database.check(card, cycled({"c": codes}), {"c": "BIGINT"})


def test_an_imported_csv_files_blank_texts_are_no_zeros(database):
    card = card_of([Numeric("x", cuts=(1.0,))])
    database.check(card, pd.DataFrame({"x": ["0", "1.0", "1e1", "", "?", "NA"]}), {"x": "TEXT"})


@only("sqlite", "duckdb", "postgres", "mysql")
def test_a_collation_that_ignores_case_does_not_merge_categories(database):
    if database.dialect == "postgres":
        database.cursor.execute(
            "CREATE COLLATION nocase "
            "(provider = icu, locale = 'und-u-ks-level2', deterministic = false)"
        )
    collation = "utf8mb4_general_ci" if database.dialect == "mysql" else "nocase"
    card = card_of([Categorical("c", ("a", "A"))])
    database.check(card, pd.DataFrame({"c": ["a", "A"]}), {"c": f"TEXT COLLATE {collation}"})


def test_hundreds_of_terms_and_more_than_sqlites_sums_can_be_deep(database):
    features = [Numeric(f"x{i}", cuts=(0.0,)) for i in range(150)]
    pairs = [(f"x{i}", f"x{i + step}") for i in range(125) for step in range(1, 8)]
    card = card_of(
        features, pairs=pairs if database.dialect == "sqlite" else pairs[:150], scale=0.05
    )
    values = np.random.default_rng(0).normal(size=(3, 150))
    database.check(card, pd.DataFrame(values, columns=list(card.positions)))


def test_many_classes(database):
    card = card_of([Numeric("x", cuts=(0.0,))], [str(k) for k in range(201)])
    database.check(card, pd.DataFrame({"x": [-1.0, 1.0]}))


@pytest.mark.parametrize("intercept", [[0, 0, 0], [-1, 2, 2], [-np.inf, 0, 0], [0, -np.inf, 1]])
def test_ties_go_to_the_first_class_and_one_without_rows_gets_nothing(database, intercept):
    card = card_of([Numeric("x", cuts=())], "abc", scale=0, intercept=np.array(intercept))
    database.check(card, pd.DataFrame({"x": [1.0, 2.0]}))


def test_the_table_needs_only_the_attributes_that_count(database):
    card = card_of([Numeric(name, cuts=(0.0,)) for name in "xy"])
    card = replace(card, terms=(card.terms[0], Term(("y",), np.zeros((3, 2)))))
    database.check(card, pd.DataFrame({"x": [-1.0, 1.0]}))


def test_text_stays_text(database):
    database.check(*awkward(), table='it\'s a "table"; -- 100%')


def test_added_columns_get_names_of_their_own(database):
    features = [Numeric(name, cuts=(0.0,)) for name in ("Prediction", "top score")]
    card = card_of(features, ["a", "A", "é" * 70 + "1", "é" * 70 + "2"])
    frame = pd.DataFrame({"Prediction": [1.0], "top score": [-1.0], "value": ["kept"]})
    names = database.check(card, frame, table="results")
    assert names[:3] == ["prediction (2)", "P(a)", "P(A) (2)"] and len(set(names)) == 5


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_dialect_parses_as_one_select_that_holds_the_texts(dialect):
    if dialect == "postgres":  # the real server runs such names whatever the version
        pytest.importorskip("sqlglot", "30.36", reason='An older sqlglot cannot parse U&"...".')
    card, _ = awkward()
    card = card_of(card.features[:6:5], AWKWARD)
    (query,) = sqlglot.parse(card.to_sql("sales.new rows", dialect), read=dialect)
    assert isinstance(query, exp.Select)
    assert f"P({AWKWARD[-1]})" in {alias.alias for alias in query.find_all(exp.Alias)}
    assert ("sales", "new rows") in {(t.db, t.name) for t in query.find_all(exp.Table)}
    texts = {text.name for text in query.find_all(exp.Literal, exp.National, exp.ByteString)}
    assert {text for text in AWKWARD if not re.search(r"[^ -~]|\\", text)} <= texts
    assert sqlglot.parse_one(every_kind()[0].to_sql("t", dialect), read=dialect)


def test_a_table_with_a_dot_in_its_name_can_be_quoted():
    assert 'FROM "s"."a.b" AS' in every_kind()[0].to_sql('"s"."a.b"', "PostgreSQL")
    assert 'FROM """a"" b" AS' in every_kind()[0].to_sql('"a" b')


def test_a_model_with_preprocessors_says_which_columns_it_expects():
    card = WeightedNaiveBayesLearner(preprocessors=[Normalize()])(Table("iris")).scorecard
    with pytest.warns(DataWarning, match="after preprocessors.*'petal width'"):
        query = card.to_sql("iris")
    assert (
        "after preprocessors" in query[: query.index("SELECT")]
        and '"petal width (preprocessed)"' in query
    )


@pytest.mark.parametrize("dialect", DIALECTS)
def test_comments_are_the_same_whatever_the_names_and_categories(dialect):
    def comments(word):
        features = [Categorical(word, (word, "b")), Numeric("x", cuts=(0.0,))]
        card = card_of(features, [word, "b"], preprocessed=True, class_shift=np.array([0, 1.0]))
        tokens = sqlglot.tokenize(card.to_sql(word, dialect), dialect)
        return [" ".join(comment.split()) for token in tokens for comment in token.comments]

    assert comments("x */ + 100 /* y") == comments("a")
    assert re.match(r"Written by Orange3-WeightedBayes \d", comments("a")[0])
    assert "class weights. They shift the probabilities" in comments("a")[1]
    assert "class weights" not in every_kind()[0].to_sql("t", dialect)


@only("sqlite", "duckdb", "postgres", "mysql")
def test_a_view_never_gives_a_tables_old_results_back(database):
    card = card_of([Numeric("x", cuts=(0.0,))])
    frame = pd.DataFrame({"Prediction": ["old"] * 2, "x": [-1.0, 1.0], "P(yes)": ["old"] * 2})
    database.load(card, frame, {}, "loaded")
    database.cursor.execute("CREATE TABLE scored_before AS SELECT * FROM loaded")
    view = f"CREATE VIEW scored AS {card.to_sql('scored_before', database.dialect)}"
    if database.dialect == "mysql":
        with pytest.raises(Exception, match="Duplicate column name"):
            database.cursor.execute(view)
        database.cursor.execute("DROP TABLE scored_before")
    elif database.dialect == "postgres":
        with pytest.raises(Exception, match="specified more than once"):
            database.cursor.execute(view)
    else:
        database.cursor.execute(view)
        _, results = database.run('SELECT prediction, "P(no)", "P(yes)" FROM scored')
        assert_as_the_model(results, card, frame)
        assert database.run("SELECT * FROM scored")[1][0, :3].tolist() == ["old", -1, "old"]


def test_neighbouring_bins_with_equal_scores_are_one_in_each_term(database):
    card, frame = with_equal_bins()
    database.check(card, frame)
    cuts = re.findall(r'["`]x["`] < (\d+)', card.to_sql("t", database.dialect))
    assert cuts == ["11", "15", "13"]


@pytest.mark.parametrize("n_classes", [2, 3])
def test_a_compact_models_query_adds_its_lines_of_whole_points(database, n_classes):
    card = compact_card(n_classes, worth=0.1)
    cells = {"debt ratio": [None, 0.45, 0.1], "age": [29, 30, None, 50, 49]}
    cells |= {"job": ["Sales", "Office", None, "Pilot"], "town": ["Ayr", "Bath", None, "York"] * 15}
    frame = pd.concat(
        [ROWS.astype(object).where(ROWS.notna(), None), cycled(cells | {"unused": [0]})]
    )
    names, results = database.results(card, frame)
    assert_as_the_model(results, card, frame)
    totals = results[:, 1 + n_classes :]
    assert totals.tolist() == card.total_points(frame).reshape(totals.shape).tolist()
    own = names.index("points" if n_classes == 2 else "points(bad)")
    assert results[:4, own].tolist() == TOTALS and isinstance(results[0, own], int)
    query = re.sub('["`]', "", card.to_sql("t", database.dialect))
    assert "+ CASE WHEN job IN ('Sales', 'Self') AND age < 30 THEN 5 ELSE 0 END" in query


@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_large_pairs_are_grids_that_still_decide_on_the_cutoff_itself(database, classes):
    x = Numeric("x", cuts=tuple(map(float, range(30))), special=(-9.0,), levels=("low",))
    features = [x, x.replace(name="y"), Categorical("c", tuple(map("c{}".format, range(300))))]
    card = card_of(features, classes, [("x", "y"), ("c", "x")])
    cells = ["-9", "low", "high", None, *map(str, range(-1, 31))]
    frame = cycled({"x": cells, "y": cells[2:9], "c": ["c0", "c299", None, "new", "c7"]})
    database.check(card, frame, {"x": "TEXT", "y": "TEXT"})
    if len(classes) == 2:
        assert len(card.to_sql("t", database.dialect)) < 22 * card.scoring.table.shape[0]
        for row in range(4):
            strict = card.with_cutoff("a", card.predict_proba(frame)[row, 0])
            database.check(strict, frame, {"x": "TEXT", "y": "TEXT"}, f"t{row}")


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_reviewer_sees_the_maker_the_cutoff_and_then_the_card(dialect):
    lines = compact_card().with_cutoff("bad", 0.2).to_sql("t", dialect).splitlines()
    assert lines[0].endswith(f"for {DIALECTS[dialect].title}. */")
    assert "a compact model that was fitted on 480 rows" in lines[1]
    assert any(" >= 0.2 - " in line for line in lines) and len(lines) < 75
    assert any("The card:" in line for line in lines[:20])


@pytest.mark.parametrize("dialect", DIALECTS)
def test_literals_are_in_ascii(dialect):
    amount = Numeric("x", cuts=(), format=NumberFormat(",", " ", ("€",)), levels=("≤5",))
    card = card_of([Categorical("c", AWKWARD), amount, Datetime("d", cuts=())])
    assert card.to_sql("t", dialect).isascii()


def test_special_codes_and_groups(database):
    database.check(*with_codes_and_groups())


def test_levels_among_numbers(database):
    card, frame = with_levels()
    database.check(card, frame.map(str, na_action="ignore"), {"x": "TEXT", "y": "TEXT"})
    assert "e+30" not in card.to_sql("t", database.dialect)


@pytest.mark.parametrize(
    "make, tests, totals",
    [
        (
            with_codes_and_groups,
            [{"x": (0, 1)}, {"x": (2, 3, 5)}, {"x": (1, 4), "job": (1,)}, {"job": (0,)}],
            [10, 4, 10, 1, 2],
        ),
        (
            with_levels,
            [{"x": (0, 1, 2)}, {"x": (3, 5, 7)}, {"x": (8,)}, {"y": (7,)}],
            [2, 0, 4, 10, 0, 2, 9, 4],
        ),
    ],
)
def test_codes_groups_and_levels_in_a_compact_models_lines(database, make, tests, totals):
    card, frame = make()
    frame = frame.map(str, na_action="ignore")
    lines = [
        Line(tuple(Condition(*test) for test in own.items()), (2**i,), (1, 1))
        for i, own in enumerate(tests)
    ]
    points = Points((1,), (0,), tuple(lines), 0.125)
    tables = point_tables(points, card.features, [term.features for term in card.terms])
    terms = [t._replace(scores=p * [0, 0.125]) for t, p in zip(card.terms, tables, strict=True)]
    card = replace(card, intercept=np.zeros(2), terms=tuple(terms), points=points)
    _, results = database.results(card, frame, dict.fromkeys(frame, "TEXT"))
    assert results[:, -1].tolist() == card.total_points(frame).tolist() == totals


@only("sqlite", "duckdb", "postgres", "mysql")
def test_a_query_after_preprocessors_runs_only_on_columns_that_say_so(database):
    card = card_of([Numeric("x", cuts=(0.0,))], preprocessed=True)
    frame = pd.DataFrame({"x": [-1.0, 1.0]})
    made = frame.add_suffix(" (preprocessed)")
    assert_as_the_model(database.results(card, made, table="made")[1], card, frame)
    with pytest.raises(Exception, match=r"x \(preprocessed\)"):
        database.results(card, frame)
    with pytest.raises(ValueError, match="read the raw column"):
        card_of([Numeric("x" * 63, cuts=(0.0,))], preprocessed=True).to_sql("t")


def test_what_looks_like_a_variable_stays_text(database):
    card = card_of([Categorical("${a}", ("${b}", "", "$${c}"))], ["${d}", "e"])
    database.check(card, pd.DataFrame({"${a}": ["${b}", "", "$${c}", "$"]}), table="t")


def test_spark_is_given_nothing_that_it_would_take_for_a_variable():
    card = card_of([Categorical("${a}", ("${b}", "$${c}"))], ["${d}", "e"])
    assert "${" not in card.to_sql("${f}", "spark")


def test_sql_server_is_not_given_more_constants_than_it_takes():
    features = [Numeric(name, cuts=tuple(map(float, range(260)))) for name in "xy"]
    with pytest.raises(ValueError, match="too large for SQL Server.*65,535"):
        card_of(features, pairs=[("x", "y")]).to_sql("t", "tsql")


@pytest.mark.parametrize(
    "names, table, dialect, message",
    [
        (["x"], "t", "oracle", "Unknown dialect 'oracle'. Choose from postgres"),
        (["x"], "", "sqlite", "not the name of a table"),
        (["x"], "a..b", "sqlite", "not the name of a table"),
        (["x", "X"], "t", "sqlite", "SQLite cannot tell the columns 'x' and 'X' apart"),
        (["x" * 63 + end for end in "ab"], "t", "postgres", "cannot tell the columns"),
        (["x\0"], "t", "postgres", "null character"),
        (range(2000), "t", "postgres", "too large for SQL: it has 2,000 attributes"),
    ],
)
def test_refusals(names, table, dialect, message):
    card = card_of([Word(str(name), cuts=(0.5,)) for name in names])
    with pytest.raises(ValueError, match=message):
        card.to_sql(table, dialect)
