"""The Database Table widget, with a real PostgreSQL server."""

import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from Orange.data import filter as filters
from Orange.data.sql.backend import Backend
from Orange.data.sql.table import SqlTable
from Orange.widgets.data.owselectcolumns import OWSelectAttributes

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.widgets.owdatabasetable import OWDatabaseTable
from orangecontrib.weightedbayes.widgets.owweightednaivebayes import OWWeightedNaiveBayes
from tests.sql_tables import PARCELS, with_target


@pytest.fixture
def connected(orange, postgres, monkeypatch):
    """Makes the widget as a saved workflow does. The settings' names are those of 0.2.0."""

    class Credentials:  # keeps the test's password out of the system's keyring
        username, password = postgres["user"], postgres["password"]

        def __init__(self, service):
            pass

    def make(**settings):
        server = {key: str(postgres[key]) for key in ("host", "port", "database")}
        return orange.create_widget(OWDatabaseTable, stored_settings=server | settings)

    monkeypatch.setattr("Orange.widgets.utils.owbasesql.CredentialManager", Credentials)
    return make


def create(login, statements):
    import psycopg2

    with closing(psycopg2.connect(**login)) as connection, connection:
        connection.cursor().execute(statements)


def test_a_workflow_from_the_database_to_a_model(orange, connected, monkeypatch):
    downloads = []
    monkeypatch.setattr(SqlTable, "download_data", lambda *args, **_: downloads.append(args))
    source = connected(source=1, query=PARCELS.format(20_000) + " -- all of them")
    assert not orange.messages(source)
    table = orange.get_output(source.Outputs.data, widget=source)
    columns = orange.create_widget(OWSelectAttributes)
    orange.send_signal(columns.Inputs.data, table, widget=columns)
    columns.used_attrs.remove(table.domain["y"])
    columns.class_attrs.append(table.domain["y"])
    columns.commit.now()
    chosen = orange.get_output(columns.Outputs.data, widget=columns)
    model = orange.fit(orange.create_widget(OWWeightedNaiveBayes), chosen)
    assert model.scorecard.about.rows == 20_000 and not downloads


def test_a_chosen_table_is_saved_by_name_and_names_stay_text(orange, postgres, connected):
    create(
        postgres,
        """CREATE SCHEMA "o'clock"; CREATE TABLE "o'clock"."<b>select ""it""\" AS
            SELECT 'v' || i % 3 AS "inches""\", i % 3 = 0 AS y FROM generate_series(1, 30) i""",
    )
    widget = connected(schema="o'clock")
    assert orange.get_output(widget.Outputs.data, widget=widget) is None
    widget.tables.setCurrentIndex(0)
    widget.tables.activated.emit(0)
    saved = widget.settingsHandler.pack_data(widget)
    assert saved["table"] == '<b>select "it"' and postgres["password"] not in str(saved)

    widget = connected(**saved)
    table = with_target(orange.get_output(widget.Outputs.data, widget=widget))
    (term,) = WeightedNaiveBayesLearner()(table).scorecard.terms
    assert term.name == 'inches"' and term.counts[:3].tolist() == [[0, 10], [10, 0], [10, 0]]
    widget.create_report_html()
    assert "&lt;b&gt;select" in widget.report_html

    widget = connected(**saved | {"discover": False})
    assert orange.get_output(widget.Outputs.data, widget=widget).domain['inches"'].is_string


def test_blanks_and_spaces_make_no_categories(orange, connected):
    query = r"""SELECT (ARRAY['ok', 'ok ', E'\tok\u00a0', 'bad', NULL, '', '?', 'bad'])[i % 8 + 1]
        AS y, NULLIF(i % 21, 0) AS floor, (ARRAY['None', 'a'])[i % 3]::char(6) AS note,
        NULL::text AS empty FROM generate_series(1, 80) i"""
    table = with_target(orange.output(connected(source=1, query=query).Outputs.data))
    assert table.domain["y"].values == ("bad", "ok")
    assert table.domain["floor"].values == tuple(str(i) for i in range(1, 21))
    assert table.domain["note"].values == ("None", "a") and table.domain["empty"].is_string
    card = WeightedNaiveBayesLearner()(table).scorecard
    assert card.classes == ("bad", "ok") and card.class_counts.tolist() == [20, 30]
    assert not any("domain lacks" in text for text in card.about.warnings)
    # Orange's own filters and downloads see the same cells.
    assert len(filters.SameValue("y", "ok")(table)) == 30
    assert np.isnan(table.Y).sum() == 30


@pytest.mark.parametrize("discover", [True, False])
def test_a_partitioned_table_is_listed_and_its_enums_are_used(
    orange, postgres, connected, discover
):
    schema = f"parts_{discover}".lower()
    create(
        postgres,
        f"""CREATE SCHEMA {schema}; SET search_path = {schema};
        CREATE TYPE size AS ENUM ('small', 'medium', 'large', 'large ', '');
        CREATE TYPE verdict AS ENUM ('yes', 'no');
        CREATE TABLE sales (id serial, size size, y verdict) PARTITION BY RANGE (id);
        CREATE TABLE sales_1 PARTITION OF sales FOR VALUES FROM (1) TO (21);
        CREATE TABLE sales_2 PARTITION OF sales DEFAULT;
        INSERT INTO sales (size, y) SELECT (enum_range(NULL::size))[i % 6],
            (enum_range(NULL::verdict))[1 + (i % 6 > 2)::int] FROM generate_series(1, 60) i""",
    )
    widget = connected(schema=schema, table="sales", discover=discover)
    listed = [widget.tables.itemText(i) for i in range(widget.tables.count())]
    assert listed == ["sales", "sales_1", "sales_2"]
    table = with_target(orange.output(widget.Outputs.data))
    assert table.domain["size"].values == ("small", "medium", "large")
    card = WeightedNaiveBayesLearner()(table).scorecard
    (term,) = (term for term in card.terms if term.name == "size")
    assert card.classes == ("yes", "no")
    assert term.counts.tolist() == [[10, 0], [10, 0], [0, 20], [10, 10]]


def test_oranges_own_widget_is_offered_postgresql_once(connected):
    connected()
    assert [kind.display_name for kind in Backend.available_backends()].count("PostgreSQL") == 1


def test_a_refused_query_is_named_until_it_is_mended(orange, connected):
    widget = connected(source=1, query="SELECT * FROM nowhere")
    assert '"nowhere" does not exist' in orange.messages(widget)[0]
    assert orange.get_output(widget.Outputs.data, widget=widget) is None
    widget.editor.setPlainText("SELECT 1.5 AS km;")
    widget.choose()
    assert not orange.messages(widget)
    assert len(orange.get_output(widget.Outputs.data, widget=widget)) == 1


def test_a_saved_table_that_is_gone_is_named(orange, connected):
    (message,) = orange.messages(connected(table="last year"))
    assert "not there" in message and "last year" in message
    assert not orange.messages(connected())


def test_a_refused_connection_is_named(orange, connected):
    widget = connected(database="elsewhere", source=1, query="SELECT 1")
    assert '"elsewhere" does not exist' in orange.messages(widget)[0]
    widget.choose()
    assert orange.get_output(widget.Outputs.data, widget=widget) is None


def test_without_the_driver_the_widget_opens_and_asks_for_it():
    script = f"""
import sys
sys.modules["psycopg2"] = None
from AnyQt.QtWidgets import QApplication
from {OWDatabaseTable.__module__} import OWDatabaseTable
application, widget = QApplication([]), OWDatabaseTable()
widget.servertext.setText("127.0.0.1")
widget.databasetext.setText("parcels")
widget.connect()
print(*widget.Error.active, flush=True)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "Install the package psycopg2" in done.stdout, done.stderr
