"""Densities and zero counts beside Weka's own."""

import re
import subprocess

import numpy as np
import pytest
from Orange.data import Table
from scipy.special import softmax
from scipy.stats import norm

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from tests.arff.contents import WEKA_JAR, needs_weka
from tests.learners.test_densities import shipped
from tests.tables import table_of

pytestmark = needs_weka


@pytest.fixture
def in_weka(tmp_path):
    def probabilities(classifier, train, test):
        paths = [str(tmp_path / name) for name in ("train.arff", "test.arff")]
        train.save(paths[0])
        test.save(paths[1])
        name, *options = classifier.split()
        command = ["java", "-Duser.language=en", "-cp", WEKA_JAR, f"weka.classifiers.bayes.{name}"]
        command += ["-t", paths[0], "-T", paths[1], "-p", "0", "-distribution", *options]
        output = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
        cells = re.findall(r"(\S+,\S+)\s*$", output.replace("*", ""), re.MULTILINE)
        return np.array([cell.split(",") for cell in cells], dtype=float)

    return probabilities


def plain(train, test, **arguments):
    model = WeightedNaiveBayesLearner("uniform", **arguments)(train)
    return model(test, model.Probs)


def test_the_normal_density_is_wekas_but_for_the_divisor(in_weka):
    random, y = np.random.RandomState(0), np.arange(40) % 2
    # Evenly spaced numbers are not moved by Weka's rounding.
    X = np.argsort(np.argsort(random.randn(40, 2) + y[:, None], axis=0), axis=0) + 100.0
    data = table_of(X, y)
    terms = WeightedNaiveBayesLearner(numeric="gaussian")(data).scorecard.terms
    logs = [norm.logpdf(X[:, [i]], t.means, t.sds * (19 / 20) ** 0.5) for i, t in enumerate(terms)]
    wekas = in_weka("NaiveBayes", data, data)
    np.testing.assert_allclose(softmax(sum(logs), axis=1), wekas, atol=0.001)
    np.testing.assert_allclose(plain(data, data, numeric="gaussian"), wekas, atol=0.015)


def test_the_books_day_with_wekas_smoothing(in_weka):
    days = shipped("weather-numeric"), shipped("weather-numeric-new-day")
    assert in_weka("NaiveBayes", *days)[0, 1] == pytest.approx(
        plain(*days, numeric="gaussian")[0, 1], abs=0.005
    )


def test_the_kernel_densities_differ_only_in_their_width(in_weka):
    random, y = np.random.RandomState(0), np.arange(1200) % 2
    X = random.randn(1200, 2) + np.outer(y * random.choice([-2, 2], 1200), [1, 0.5])
    train, test = table_of(X[:1000], y[:1000]), table_of(X[1000:], y[1000:])
    wekas = in_weka("NaiveBayes -K", train, test)
    assert np.abs(plain(train, test, numeric="kernel") - wekas).mean() < 0.02


def test_zero_counts_are_those_of_a_bayes_net_without_smoothing(in_weka):
    naive = "-Q weka.classifiers.bayes.net.search.local.K2 -- -P 1"
    counted = "-E weka.classifiers.bayes.net.estimate.SimpleEstimator -- -A 0"
    for data in shipped("weather"), Table("titanic"):
        wekas = in_weka(f"BayesNet -D {naive} {counted}", data, data)
        np.testing.assert_allclose(plain(data, data, alpha=0), wekas, atol=0.001)
