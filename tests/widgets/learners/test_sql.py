"""The widgets with a table in a real PostgreSQL server."""

from Orange.data.sql.table import SqlTable

from orangecontrib.weightedbayes.widgets.owweightednaivebayes import OWWeightedNaiveBayes
from orangecontrib.weightedbayes.widgets.owweightofevidence import OWWeightOfEvidence
from tests.sql_tables import query


def test_the_learner_widget_counts_all_rows_and_downloads_none(orange, postgres, monkeypatch):
    table, downloads = query(postgres, 20_000), []
    monkeypatch.setattr(SqlTable, "download_data", lambda *args: downloads.append(args))
    widget = orange.create_widget(OWWeightedNaiveBayes)
    model = orange.fit(widget, table)
    assert model.scorecard.about.rows == 20_000
    (message,) = orange.messages(widget)  # both are odd exactly where y is true
    assert "gives the class away: 'km', 'sent'" in message
    widget.create_report_html()
    assert "20000" in widget.report_html and not downloads


def test_a_widget_that_shows_rows_goes_by_the_true_size(orange, postgres):
    widget = orange.create_widget(OWWeightOfEvidence)
    orange.send_signal(widget.Inputs.data, query(postgres, 99), widget=widget)
    assert len(widget.data) == 99
    orange.send_signal(widget.Inputs.data, query(postgres, 20_000), widget=widget)
    assert widget.data is None and "Download" in orange.messages(widget)[0]
