"""The manual's pictures show widgets that are at work, and have nothing to complain of."""

from scripts.take_screenshots import database, texts


def test_the_text_widget_has_words_and_no_warning(orange):
    widget = texts()
    assert len(widget.model.scorecard.features) > 50 and not orange.messages(widget)


def test_database_table_is_connected_to_a_table(orange, postgres):
    widget = database(postgres)
    assert widget.tables.currentText() == "loans" and not orange.messages(widget)
    assert len(widget.get_table()) == 1000
