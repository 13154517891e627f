"""`help` is enough for all that the manual names. test_manual.py runs the examples."""

import doctest
import inspect
import re
import sys

import pytest

import orangecontrib.weightedbayes as package
from orangecontrib.weightedbayes import arff, estimators, learners
from orangecontrib.weightedbayes.experiments import Experiment
from orangecontrib.weightedbayes.report.explanation import Explanation
from orangecontrib.weightedbayes.report.validation import Validation

#: What only Orange, scikit-learn or the widgets call.
PLUMBING = {
    "BayesLearner": "fit predict fit_storage fit_quietly incompatibility_reason score",
    "TextNaiveBayesLearner": "score",
    "ScorecardModel": "get_backmappers data_to_model_domain predict predict_storage match "
    "explain_matched",
    "Scorecard": "of",
    "Experiment": "changed run cell missing refusal errors_of notes_of results comparison",
}
EXPORTED = [getattr(m, name) for m in (package, estimators, learners) for name in m.__all__]
NAMED = {*filter(callable, EXPORTED), arff.ArffReader, Experiment} - {package.DataWarning}


def methods_of(kind):
    for name, member in inspect.getmembers(kind, inspect.isroutine):
        function = getattr(member, "__func__", member)
        if not (getattr(function, "__module__", None) or "").startswith(package.__name__):
            continue
        if name == "__call__" or not name.startswith("_"):
            owner, _, own_name = function.__qualname__.partition(".")
            if owner != "Card" and own_name not in PLUMBING.get(owner, "").split():
                yield function


METHODS = {m for kind in (*NAMED, Explanation) if inspect.isclass(kind) for m in methods_of(kind)}
PUBLIC = sorted((NAMED | METHODS) - {estimators.ScorecardClassifier}, key=lambda x: x.__qualname__)


def documented(public):
    section = re.search(
        r"^(?:Parameters|Attributes)\n-+\n((?:.+\n)+)", inspect.getdoc(public), re.M
    )
    heads = re.findall(r"^(\S.*?)(?: : .*)?$", section[1], re.M) if section else []
    return {name.strip("* ") for head in heads for name in head.split(",")}


@pytest.mark.parametrize("public", [*PUBLIC, Validation], ids=lambda x: x.__qualname__)
def test_every_parameter_is_described_and_doctest_finds_an_example(public):
    assert documented(public) == set(inspect.signature(public).parameters) - {"self", "cls"}
    found = doctest.DocTestFinder().find(sys.modules[public.__module__])
    name = f"{public.__module__}.{public.__qualname__}"
    assert any(test.name == name and test.examples for test in found)


@pytest.mark.parametrize("name", ["Refined", "Pairwise", "Compact"])
def test_the_logistic_models_say_so_in_their_first_line(name):
    for kind in getattr(package, f"{name}NaiveBayesLearner"), getattr(estimators, f"{name}NB"):
        assert re.search("logistic model.*form of naive Bayes", kind.__doc__.splitlines()[0])


def test_a_parameter_has_its_learners_own_meaning_and_default():
    assert 'missing : {"ignore", "learn"}, default=\'learn\'' in estimators.PairwiseNB.__doc__
    assert 'missing : {"ignore", "learn"}, default=\'ignore\'' in estimators.WeightedNB.__doc__
    assert "svm" in estimators.WeightedNB.__doc__ and "svm" not in estimators.TextNB.__doc__
