"""Wrong arguments and unusable tables raise a ValueError that names the cause."""

import numpy as np
import pytest
from Orange.classification import LogisticRegressionLearner
from Orange.data import Domain, Table
from Orange.preprocess import Impute, Normalize

from tests.tables import LEARNERS, each_learner, mixed, reweighted, weather

WRONG = {
    "weighted": {
        "weighting": ["KLD", None, 3, ["kl"]],
        "scaling": ["sum", None],
        "alpha": [-1, np.nan, np.inf, 1e308, "1", True],
        "preprocessors": [[Impute], Impute, "x", 3, [None]],
        "discretization": ["entropy", None],
        "n_bins": [1, 2.5, 1001, "4"],
    },
    "selective": {
        "scoring": ["loo"],
        "max_attributes": [0, -1, 1.5, True],
        "alpha": [-1],
        "numeric": ["normal"],
    },
    "refined": {"regularization": [0, -1, np.nan, np.inf, 1e308, None]},
}


@pytest.mark.parametrize(
    "kind, name, value",
    [(k, name, v) for k, wrong in WRONG.items() for name, values in wrong.items() for v in values],
)
def test_wrong_arguments(kind, name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        LEARNERS[kind](**{name: value})
    if name != "preprocessors":
        learner = LEARNERS[kind]()
        setattr(learner, name, value)
        with pytest.raises(ValueError, match=f"^{name} must be"):
            learner(weather())


def test_only_tables_are_explained():
    data = weather()
    with pytest.raises(ValueError, match="Expected an Orange Table, not ndarray"):
        LEARNERS["weighted"]()(data).explain(data.X)


@pytest.mark.parametrize(
    "arguments",
    [
        {"preprocessors": Impute()},
        {"preprocessors": Normalize()},
        {"weighting": LogisticRegressionLearner()},
    ],
)
def test_row_weights_are_named_where_oranges_code_fails_on_them(arguments):
    learner, data = LEARNERS["weighted"](**arguments), mixed()
    assert any(learner(data).attribute_weights.values())
    with pytest.raises(ValueError, match="The data has row weights"):
        learner(reweighted(data, [2] * len(data)))


def unusable_tables():
    data = weather()
    attributes, target = data.domain.attributes, data.domain.class_var
    return {
        "no rows": data[:0],
        "No row has a known class": Table.from_numpy(data.domain, data.X, data.Y * np.nan),
        "Row 1 has the class -1,": Table.from_numpy(data.domain, data.X, -data.Y),
        "Row 1 has the class 2,": Table.from_numpy(data.domain, data.X, 2 * data.Y),
        "no target": data.transform(Domain(attributes)),
        "'MEDV' is numeric": Table("housing"),
        "several targets": data.transform(Domain(attributes[1:], [attributes[0], target])),
        "row 2 has a weight of -1": reweighted(data, [1, -1] + [1] * 12),
        "row 14 has a weight of nan": reweighted(data, [1] * 13 + [np.nan]),
        "row 1 has a weight of inf": reweighted(data, [np.inf] + [1] * 13),
        "row 1 has a weight of 1e": reweighted(data, [1e300] * 14),
        "has a weight of 0": reweighted(data, [0] * 14),
        "Expected an Orange Table": data.X,
    }


@each_learner
@pytest.mark.parametrize("message", unusable_tables())
def test_unusable_tables(learner, message):
    with pytest.raises(ValueError, match=message):
        learner(unusable_tables()[message])
