"""A table of just messages and labels, in Orange's widgets that need attributes."""

import pickle
from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose
from Orange.classification import LogisticRegressionLearner
from Orange.data import DiscreteVariable, Domain, Table
from Orange.widgets.data.owrank import OWRank
from Orange.widgets.evaluate.owtestandscore import OWTestAndScore
from Orange.widgets.model.owcalibratedlearner import OWCalibratedLearner
from Orange.widgets.model.owstack import OWStackedLearner
from sklearn.feature_extraction.text import CountVectorizer

from orangecontrib.weightedbayes import TextNaiveBayesLearner, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.learners import converting
from orangecontrib.weightedbayes.learners.text import with_word_counts
from orangecontrib.weightedbayes.widgets.owtextnaivebayes import OWTextNaiveBayes
from tests.tables import probs
from tests.texts import NEW, NEW_Y, X, Y, as_table


def bare(frame, y):
    data = as_table(frame, y)
    return data.transform(Domain([], data.domain.class_var, data.domain.metas))


# A word that two messages share is known only to the folds that train on both.
MESSAGES = bare(X.assign(note=[f"{n} pair{i // 2}" for i, n in enumerate(X["note"])]), Y)[:120]
LATER = bare(NEW, NEW_Y)


@pytest.fixture
def outputs(orange):
    widget = orange.create_widget(OWTextNaiveBayes)
    orange.fit(widget, MESSAGES)
    return orange.output(widget.Outputs.data), orange.output(widget.Outputs.learner)


def test_the_output_holds_scikit_learns_counts(outputs):
    counter = CountVectorizer()
    expected = counter.fit_transform(MESSAGES.get_column("note")).toarray()
    names = [f"note: {word}" for word in counter.get_feature_names_out()]
    assert [v.name for v in outputs[0].domain.attributes] == names
    assert_allclose(outputs[0].X.toarray(), expected)


def test_test_and_score_gives_each_fold_only_its_own_messages(orange, outputs):
    widget = orange.create_widget(OWTestAndScore, {"resampling": 0, "n_folds": 2})
    orange.send_signal(widget.Inputs.train_data, outputs[0])
    orange.send_signal(widget.Inputs.learner, outputs[1], 1)
    results = orange.output(widget.Outputs.evaluations_results)
    assert len(results.folds) == 5
    for fold in results.folds:
        held_out = results.row_indices[fold]
        alone = TextNaiveBayesLearner()(MESSAGES[np.setdiff1d(np.arange(120), held_out)])
        assert_allclose(results.probabilities[0, fold], probs(alone, MESSAGES[held_out]), atol=1e-6)


def test_the_columns_of_held_out_words_tell_another_learner_nothing():
    learner, counted = LogisticRegressionLearner(), with_word_counts(MESSAGES)
    alone = learner(with_word_counts(MESSAGES[::2]))
    assert_allclose(probs(learner(counted[::2]), counted), probs(alone, MESSAGES), atol=1e-3)


def test_rank_lists_the_words_and_its_choice_is_obeyed(orange, outputs):
    rank = orange.create_widget(OWRank, {"selected_methods": set()})
    orange.send_signal(rank.Inputs.scorer, outputs[1], 1)
    orange.send_signal(rank.Inputs.data, outputs[0])
    scores, card = orange.output(rank.Outputs.scores), outputs[1](MESSAGES).scorecard
    found = dict(zip(scores.get_column("Feature"), scores.X[:, -1], strict=True))
    assert {t.name: found[t.name] for t in card.terms} == {t.name: t.weight for t in card.terms}
    domain, chosen = outputs[0].domain, ["note: broken", "note: fine"]
    reduced = Domain([domain[name] for name in chosen], domain.class_var, domain.metas)
    assert list(outputs[1](outputs[0].transform(reduced)).scorecard.positions) == chosen


@pytest.mark.parametrize("kind", [OWCalibratedLearner, OWStackedLearner])
def test_a_wrapped_model_scores_new_messages(orange, outputs, kind):
    widget = orange.create_widget(kind)
    if kind is OWStackedLearner:
        orange.send_signal(widget.Inputs.learners, outputs[1], 1)
        orange.send_signal(widget.Inputs.learners, LogisticRegressionLearner(), 2)
    else:
        orange.send_signal(widget.Inputs.base_learner, outputs[1])
    model = orange.fit(widget, outputs[0])
    assert not widget.Error.active and (model(LATER) == NEW_Y).mean() > 0.8


def test_new_messages_are_split_once_for_all_words(outputs):
    with patch.object(converting, "all_words", wraps=converting.all_words) as splitting:
        counted = MESSAGES.transform(outputs[0].domain)
    assert splitting.call_count == 1 and (counted.X != outputs[0].X).nnz == 0


def test_a_saved_model_holds_no_word_of_one_message(outputs):
    assert b"secret" not in pickle.dumps(outputs[1](outputs[0]))


def test_messages_that_the_file_widget_made_categories():
    note = DiscreteVariable("note", tuple(MESSAGES.get_column("note")))
    domain = Domain([note], MESSAGES.domain.class_var)
    counted = with_word_counts(Table.from_numpy(domain, np.arange(120.0)[:, None], MESSAGES.Y))
    expected = probs(TextNaiveBayesLearner()(MESSAGES), LATER)
    assert_allclose(probs(TextNaiveBayesLearner()(counted), LATER), expected)


@pytest.mark.filterwarnings("ignore::orangecontrib.weightedbayes.DataWarning")
def test_a_learner_for_tables_takes_the_counts_as_numbers():
    counted, learner = with_word_counts(MESSAGES), WeightedNaiveBayesLearner()
    model = learner(counted)
    assert_allclose(probs(model, MESSAGES), probs(model, counted))
    assert (model(LATER) == NEW_Y).mean() > 0.75


def test_a_greater_than_sign_in_a_name_hides_no_message(orange):
    widget = orange.create_widget(OWTextNaiveBayes)
    orange.fit(widget, Table("heart_disease"))
    assert "'fasting blood sugar > 120'" in str(widget.Warning.doubtful_data).splitlines()[0]
