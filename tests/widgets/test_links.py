"""A link dragged between two widgets joins the signals that a user means, with no question."""

import pytest
from orangecanvas.scheme import Scheme

from scripts.running import registry

LEARNERS = [
    "Weighted Naive Bayes",
    "Selective Naive Bayes",
    "Tree-Augmented Naive Bayes",
    "Refined Naive Bayes",
]
FROM_LEARNERS = {
    "Test and Score": ("Learner", "Learner"),
    "Predictions": ("Model", "Predictors"),
    "Rank": ("Learner", "Scorer"),
    "Attribute Weights": ("Model", "Model"),
    "Edit Bins": ("Model", "Model"),
    "Weight of Evidence": ("Model", "Model"),
}
LINKS = [
    *((source, sink, ends) for source in LEARNERS for sink, ends in FROM_LEARNERS.items()),
    *(("File", sink, ("Data", "Data")) for sink in LEARNERS),
    *(("Preprocess", sink, ("Preprocessor", "Preprocessor")) for sink in LEARNERS),
    *(("Edit Bins", sink, ("Bins", "Bins")) for sink in LEARNERS),
    *(("Text Naive Bayes", sink, ends) for sink, ends in FROM_LEARNERS.items()),
    ("Import Model", "Tree-Augmented Naive Bayes", ("Model", "Saved Model")),
    ("File", "Edit Bins", ("Data", "Data")),
    ("Confusion Matrix", "Weight of Evidence", ("Selected Data", "Data")),
    ("Attribute Weights", "Data Table", ("Reduced Data", "Data")),
]


@pytest.fixture(scope="module")
def descriptions():
    return {description.name: description for description in registry().widgets()}


@pytest.mark.parametrize("source, sink, ends", LINKS)
def test_the_best_link_is_the_right_one_and_has_no_equal(orange, descriptions, source, sink, ends):
    scheme = Scheme()
    nodes = [scheme.new_node(descriptions[name]) for name in (source, sink)]
    if source == "Preprocess":  # as for Orange's learners, the data is linked first
        file = scheme.new_node(descriptions["File"])
        scheme.new_link(file, file.output_channel("Data"), nodes[1], nodes[1].input_channel("Data"))
    (output, target, best), *others = scheme.propose_links(*nodes)
    assert (output.name, target.name) == ends
    assert all(weight < best for *_, weight in others)
