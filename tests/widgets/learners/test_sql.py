"""The widgets with a table in a real PostgreSQL server."""

from Orange.data.sql.table import SqlTable
from Orange.widgets.data.owselectcolumns import OWSelectAttributes

from orangecontrib.weightedbayes.widgets.owdatabasetable import OWDatabaseTable
from orangecontrib.weightedbayes.widgets.owweightednaivebayes import OWWeightedNaiveBayes
from orangecontrib.weightedbayes.widgets.owweightofevidence import OWWeightOfEvidence
from tests.sql_tables import PARCELS, query


def test_the_learner_widget_counts_all_rows_and_downloads_none(orange, postgres, monkeypatch):
    table, downloads = query(postgres, 20_000), []
    monkeypatch.setattr(SqlTable, "download_data", lambda *args: downloads.append(args))
    widget = orange.create_widget(OWWeightedNaiveBayes)
    model = orange.fit(widget, table)
    assert model.scorecard.about.rows == 20_000 and not orange.messages(widget)
    widget.create_report_html()
    assert "20000" in widget.report_html and not downloads


def test_a_widget_that_shows_rows_goes_by_the_true_size(orange, postgres):
    widget = orange.create_widget(OWWeightOfEvidence)
    orange.send_signal(widget.Inputs.data, query(postgres, 99), widget=widget)
    assert len(widget.data) == 99
    orange.send_signal(widget.Inputs.data, query(postgres, 20_000), widget=widget)
    assert widget.data is None and "Download" in orange.messages(widget)[0]


def test_a_workflow_from_the_database_to_a_model(orange, postgres, monkeypatch):
    downloads = []
    monkeypatch.setattr(SqlTable, "download_data", lambda *args, **_: downloads.append(args))
    monkeypatch.setattr("Orange.widgets.utils.owbasesql.CredentialManager", Credentials)
    settings = {"data_source": OWDatabaseTable.CUSTOM_SQL, "sql": PARCELS.format(20_000)}
    settings["__version__"] = OWDatabaseTable.settings_version
    source = orange.create_widget(OWDatabaseTable, stored_settings=settings)
    source.servertext.setText(f"{postgres['host']}:{postgres['port']}")
    source.databasetext.setText(postgres["database"])
    source.usernametext.setText(postgres["user"])
    source.passwordtext.setText(postgres["password"])
    source.connect()
    source.open_table()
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


class Credentials:
    """Keeps the test's password out of the system's keyring."""

    username = password = None

    def __init__(self, service):
        pass
