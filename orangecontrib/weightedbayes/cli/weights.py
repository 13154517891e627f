"""`weightedbayes weights`: one data set's KL weights, and how well they predict."""

import warnings
from argparse import Namespace
from pathlib import Path

import numpy as np
from Orange.evaluation import Results

from ..common.messages import counted
from ..learners import DataWarning, SelectiveNaiveBayesLearner, WeightedNaiveBayesLearner
from . import plots, terminal
from .choices import Choices
from .evaluation import MEASURES, cross_validate, fold_warning
from .files import stem
from .loading import Loaded, load

FOLDS = 10
BAR_LENGTH = 30
#: A confusion matrix of more classes than this fits no screen.
MOST_CLASSES = 40
#: Past this many characters, the matrix's columns go by numbers.
WIDEST_HEADINGS = 60


def run(options: Namespace) -> int:
    """Print a data set's attribute weights, three learners' accuracy and a confusion matrix."""
    file = Path(options.file)
    try:
        loaded = load(file, Choices.of(options), must_have_ignored=True)
        folds = min(FOLDS, len(loaded.data))
        unstratified = fold_warning(loaded.data, folds)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error
    for text in filter(None, [*loaded.warnings, unstratified]):
        terminal.warning(text)

    with warnings.catch_warnings(action="ignore", category=DataWarning):
        weights = WeightedNaiveBayesLearner()(loaded.data).attribute_weights
    weights = dict(sorted(weights.items(), key=lambda item: -item[1]))
    if options.plot:
        plots.draw_weights(weights, stem(file), options.plot)
    results = _cross_validate(loaded, folds)
    accuracy = MEASURES["accuracy"]
    accuracies = [[name, accuracy.text(accuracy.score(r)) + "%"] for name, r in results.items()]

    print(terminal.printable(f"{stem(file)}: {_summary(loaded)}"))
    _section("Attribute weights (Kullback-Leibler; the largest is 1)", _bars(weights))
    _section(f"Accuracy in {folds}-fold cross-validation", terminal.table(accuracies))
    _section(
        "Confusion matrix of weighted naive Bayes (rows are actual, columns predicted)",
        _confusion(results["Weighted naive Bayes"]),
    )
    return 0


def _cross_validate(loaded: Loaded, folds: int) -> dict[str, Results]:
    learners = {
        "Plain naive Bayes": WeightedNaiveBayesLearner("uniform"),
        "Selective naive Bayes": SelectiveNaiveBayesLearner(),
        "Weighted naive Bayes": WeightedNaiveBayesLearner(),
    }
    results: dict[str, Results] = {}

    def progress(fraction: float) -> None:
        terminal.show_progress((len(results) + fraction) / len(learners), "cross-validating")

    for name, learner in learners.items():
        results[name] = cross_validate(loaded.data, learner, folds, 0, progress)
    terminal.clear_progress()
    return results


def _summary(loaded: Loaded) -> str:
    data = loaded.data
    return (
        f"{counted(len(data), 'row')}, {counted(len(data.domain.attributes), 'attribute')}, "
        f"target '{data.domain.class_var.name}' with {counted(len(np.unique(data.Y)), 'class')}"
    )


def _bars(weights: dict[str, float]) -> list[str]:
    labels = terminal.table([[name, f"{weight:.3f}"] for name, weight in weights.items()])
    bars = (terminal.bar(weight, BAR_LENGTH) for weight in weights.values())
    return [f"{label}  {bar}".rstrip() for label, bar in zip(labels, bars, strict=True)]


def _confusion(results: Results) -> list[str]:
    classes, indices = np.unique([results.actual, results.predicted[0]], return_inverse=True)
    if len(classes) > MOST_CLASSES:
        return [f"Not shown for more than {MOST_CLASSES} classes."]
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    np.add.at(counts, tuple(indices.reshape(2, -1)), 1)
    names = [results.domain.class_var.values[int(index)] for index in classes]
    headings = names
    if sum(len(name) + 2 for name in names) > WIDEST_HEADINGS:
        headings = [f"#{number}" for number in range(1, len(names) + 1)]
        names = [f"{heading} {name}" for heading, name in zip(headings, names, strict=True)]
    rows = [[name, *map(str, row)] for name, row in zip(names, counts, strict=True)]
    return terminal.table([["", *headings], *rows])


def _section(title: str, lines: list[str]) -> None:
    print("", title, *(f"  {line}" for line in lines), sep="\n")
