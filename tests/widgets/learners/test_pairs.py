"""Choosing the pairwise learner's pairs in its widget."""

from Orange.data import Table

from orangecontrib.weightedbayes.widgets.owpairwisenaivebayes import OWPairwiseNaiveBayes


def pairs_of(orange, widget):
    return [set(pair.features) for pair in orange.output(widget.Outputs.model).scorecard.pairs]


def test_a_pair_of_the_datas_is_dropped_and_added_again(orange):
    widget = orange.create_widget(OWPairwiseNaiveBayes)
    orange.fit(widget, Table("titanic"))
    control, found = widget.pairs_button, pairs_of(orange, widget)
    assert control.view.count() == len(found) > 1
    control.view.setCurrentRow(0)
    control.drop_button.click()
    assert sorted(map(sorted, pairs_of(orange, widget))) == sorted(map(sorted, found[1:]))
    for combo, name in zip((control.first, control.second), found[0], strict=True):
        combo.setCurrentText(name)
    control.add_button.click()
    assert found[0] in pairs_of(orange, widget) and not control.add_button.isEnabled()
    assert "Chosen pairs" in orange.report(widget)
    control.automatic_button.click()
    assert pairs_of(orange, widget) == found and widget.learner.pairs is None


def test_pairs_are_saved_by_name_and_give_way_to_a_direction(orange):
    first = orange.create_widget(OWPairwiseNaiveBayes)
    first.limit_pairs, first.max_pairs = True, 1
    first.choose_pairs([("age", "gender"), ("thal", "chest pain")])
    settings = orange.saved_settings(first) | {"directions": {"age": 1}}
    widget = orange.create_widget(OWPairwiseNaiveBayes, stored_settings=settings)
    orange.fit(widget, Table("iris")[::3])
    assert not pairs_of(orange, widget) and "age × gender" in str(orange.messages(widget))
    orange.fit(widget, Table("heart_disease"))
    assert pairs_of(orange, widget) == [{"thal", "chest pain"}]
    assert "monotone" in orange.messages(widget)[0]
    directions = widget.directions_view.model()
    directions.setData(directions.index(0, 1), 0)
    assert len(pairs_of(orange, widget)) == 2 and not orange.messages(widget)
