"""Real databases that load rows and run a scorecard's query."""

import os
import sqlite3
from contextlib import closing
from functools import cache
from importlib.util import find_spec

import numpy as np
import pytest

DOUBLE = "DOUBLE PRECISION"
MYSQL_TYPES = {"TIMESTAMP": "DATETIME(6)", "REAL": "FLOAT"}
SPARK_TYPES = {DOUBLE: "DOUBLE", "TEXT": "STRING", "TIME": "STRING"}
#: Spark is slow and large, so it is tried only where someone has installed it.
SPARK = ["spark"] if find_spec("pyspark") else []


class Database:
    def __init__(self, dialect, connection):
        self.dialect, self.cursor = dialect, connection.cursor()

    def quoted(self, name):
        mark = "`" if self.dialect in ("mysql", "spark") else '"'
        return mark + name.replace(mark, 2 * mark) + mark

    def load(self, card, frame, types, table):
        """Make a table. Numbers and times are doubles, and the rest text, but for `types`."""
        types = {f.name: DOUBLE for f in card.features if f.categories is None} | types
        if self.dialect == "mysql":
            types = {name: MYSQL_TYPES.get(kind, kind) for name, kind in types.items()}
        columns = ", ".join(f"{self.quoted(n)} {types.get(n, 'TEXT')}" for n in frame)
        self.cursor.execute(f"CREATE TEMPORARY TABLE {self.quoted(table)} ({columns})")
        rows = frame.astype(object).to_numpy().tolist()
        mark, into = "?", self.quoted(table)
        if self.dialect in ("postgres", "mysql"):
            mark, into = "%s", into.replace("%", "%%")
        if self.dialect == "sqlite":
            rows = [[str(c) if hasattr(c, "isoformat") else c for c in row] for row in rows]
        row = f"({', '.join([mark] * frame.shape[1])})"
        self.cursor.execute(
            f"INSERT INTO {into} VALUES {', '.join([row] * len(rows))}", sum(rows, [])
        )

    def run(self, sql):
        """Return the names of the columns, and the rows."""
        self.cursor.execute(sql)
        names = [column[0] for column in self.cursor.description]
        return names, np.array(self.cursor.fetchall(), dtype=object)

    def results(self, card, frame, types=None, table="new rows"):
        """Return the names of the columns that the query adds, and their cells."""
        self.load(card, frame, types or {}, table)
        names, rows = self.run(card.to_sql(table, self.dialect))
        assert names[: frame.shape[1]] == list(frame)
        if self.dialect == "mysql":  # in CREATE TABLE AS, a warning is an error
            assert not self.run("SHOW WARNINGS")[1].tolist()
        return names[frame.shape[1] :], rows[:, frame.shape[1] :]

    def check(self, card, frame, types=None, table="new rows"):
        """Compare the results with the scorecard's, and return the names of the added columns."""
        names, results = self.results(card, frame, types, table)
        assert_as_the_model(results, card, frame)
        return names


class Spark(Database):
    def __init__(self, session):
        self.dialect, self.session = "spark", session

    def load(self, card, frame, types, table):
        types = {f.name: DOUBLE for f in card.features if f.categories is None} | types
        kinds = [types.get(name, "TEXT") for name in frame]

        def literal(cell, kind):
            text = "NULL" if cell is None else f"DECODE(X'{str(cell).encode().hex()}', 'UTF-8')"
            return f"CAST({text} AS {SPARK_TYPES.get(kind, kind)})"

        rows = (", ".join(map(literal, row, kinds)) for row in frame.astype(object).to_numpy())
        loaded = self.session.sql(f"VALUES ({'), ('.join(rows)})").toDF(*frame)
        # A checkpoint keeps it from working the query out while it plans.
        loaded.localCheckpoint().createOrReplaceTempView(self.quoted(table))

    def run(self, sql):
        results = self.session.sql(sql)
        return results.columns, np.array([list(row) for row in results.collect()], dtype=object)


@cache
def spark_session():
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = {"spark.ui.enabled": False, "spark.driver.host": "127.0.0.1"}
    settings |= {"spark.sql.ansi.enabled": True, "spark.sql.session.timeZone": "UTC"}
    return SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()


def assert_as_the_model(results, card, frame):
    probabilities = results[:, 1 : 1 + len(card.classes)].astype(float)
    np.testing.assert_allclose(probabilities, card.predict_proba(frame), rtol=0, atol=1e-9)
    assert results[:, 0].tolist() == card.predict(frame).tolist()


def only(*dialects):
    return pytest.mark.parametrize("database", dialects, indirect=True)


@pytest.fixture(params=["sqlite", "duckdb", "postgres", "mysql", *SPARK])
def database(request):
    if request.param == "spark":
        yield Spark(spark_session())
        return
    if request.param == "postgres":
        login = request.getfixturevalue("postgres")
        connection = pytest.importorskip("psycopg2").connect(**login)
        connection.cursor().execute("SET jit = off")  # temporary tables look large to the planner
    elif request.param == "mysql":
        login = request.getfixturevalue("mysql")
        connection = pytest.importorskip("pymysql").connect(**login)
    elif request.param == "duckdb":
        connection = pytest.importorskip("duckdb").connect(config={"threads": 1})
    else:
        connection = sqlite3.connect(":memory:")
    with closing(connection):
        yield Database(request.param, connection)
