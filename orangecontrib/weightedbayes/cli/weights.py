"""`weightedbayes weights`: one data set's attribute weights, and how well they predict."""

from argparse import ArgumentParser, Namespace
from functools import partial
from heapq import nlargest
from pathlib import Path

import numpy as np
from Orange.data import Table
from sklearn.metrics import confusion_matrix

from ..common.blocks import stage
from ..common.messages import counted
from ..datasets import opening, orange_files
from ..datasets.listing import stem
from ..datasets.orange_files import Loaded
from ..experiments import Entrant, Plan
from ..experiments.folds import cross_validate
from ..features import MISSING_LABEL
from ..learners.model import ScorecardModel
from ..learners.results import PAPER_COLUMNS
from ..report.scaling import measure_name, scaling_step
from ..report.vocabulary import weight_name
from . import arguments, contenders, learning, terminal

FOLDS = 10
BAR_LENGTH, MOST_WORDS = 30, 15
#: A confusion matrix of more classes than this fits no screen.
MOST_CLASSES = 40
#: Past this many characters, the matrix's columns go by numbers.
WIDEST_HEADINGS = 60
#: The learners that are always shown. One that --learner names takes its place, or comes last.
TITLES = {
    "uniform": "Plain naive Bayes",
    "sbc": "Selective naive Bayes",
    "kl": "Weighted naive Bayes",
}


def add_options(command: ArgumentParser) -> None:
    """Declare the command's arguments."""
    command.add_argument(
        "file",
        nargs="?",
        default="heart_disease",
        metavar="FILE",
        help="a data file, or the name of one of Orange's data sets (default: %(default)s)",
    )
    arguments.add_plot(command, "the weights")
    command.add_argument(
        "--tables",
        action="store_true",
        help="also print each attribute's conditional probabilities",
    )
    arguments.add_training(command)
    learning.add_options(command)


def run(options: Namespace) -> int:
    """Print a data set's attribute weights, three learners' accuracy and a confusion matrix."""
    file, choices = Path(options.file), learning.choices(options)
    with opening.reading(terminal.warning, file):
        source = opening.opened(file, choices)
        loaded = orange_files.loaded(source, choices, kept=learning.named_columns(options))
        plan = Plan(min(FOLDS, len(loaded.data)))
        if refusal := plan.refusal(loaded.data):
            raise ValueError(refusal)
    learner = learning.learner(options, loaded)
    model = learner.fit_quietly(loaded.data, partial(terminal.show_progress, label="fitting"))
    card = model.scorecard
    for text in model.warnings:
        terminal.warning(text)
    if unstratified := plan.unstratified(loaded.data):
        terminal.warning(unstratified)

    weights = dict(sorted(model.attribute_weights.items(), key=lambda item: -item[1]))
    meaning = "Kullback-Leibler" if learning.name(options) == "kl" else learning.name(options)
    kind = weight_name(card)
    if options.plot:
        from . import plots  # matplotlib takes a while to import

        plots.draw_weights(weights, kind, meaning, stem(file), options.plot)
    chosen = TITLES.get(learning.name(options), f"Learner '{learning.name(options)}'")
    learners = {
        title: contenders.learner(name, shared=loaded.kept) for name, title in TITLES.items()
    }
    learners = learners if loaded.data.domain.attributes else {}  # of text alone they know nothing
    learners[chosen] = learner
    cells, splits = {}, plan.splits(loaded.data)
    shown = partial(terminal.show_progress, label="cross-validating")
    for i, (title, each) in enumerate(learners.items()):
        progress = stage(shown, i / len(learners), (i + 1) / len(learners))
        cells[title] = cross_validate(loaded, Entrant.of(each), splits, plan.seed, progress)
    terminal.clear_progress()
    commonest = np.unique(loaded.data.Y, return_counts=True)[1].max() / len(loaded.data)
    accuracies = [["Always the commonest class", f"{commonest:.1%}"]]
    accuracies += [[name, f"{cell.pooled[0]:.1%}"] for name, cell in cells.items()]

    print(terminal.printable(f"{stem(file)}: {_summary(loaded)}"))
    _section(f"Attribute {kind}s ({meaning})", _weights(model, weights))
    if words := [
        (term.weight, term.name)
        for feature, term in zip(card.features, card.terms, strict=False)
        if feature.word not in (None, MISSING_LABEL)
    ]:
        strongest = {name: weight for weight, name in nlargest(MOST_WORDS, words)}
        _section(f"The strongest of {counted(len(words), 'word')}", _bars(strongest))
    if options.tables:
        print("", model.summary(), sep="\n")
    _section(f"Accuracy in {plan.folds}-fold cross-validation", terminal.table(accuracies))
    _section(
        f"Confusion matrix of {chosen[0].lower()}{chosen[1:]} (rows are actual, columns predicted)",
        _confusion(loaded.data, cells[chosen].predicted),
    )
    return 0


def _summary(loaded: Loaded) -> str:
    data = loaded.data
    columns = data.domain.attributes + data.domain.metas
    return (
        f"{counted(len(data), 'row')}, {counted(len(columns), 'attribute')}, "
        f"target '{data.domain.class_var.name}' with {counted(len(np.unique(data.Y)), 'class')}"
    )


def _weights(model: ScorecardModel, weights: dict[str, float]) -> list[str]:
    """Draw the weights; where they are scaled from the paper's values, beside those."""
    name, step = measure_name(model.scorecard), scaling_step(model.scorecard)
    if name is None:
        return [*_bars(weights), step] if step else _bars(weights)
    values = model.weights_frame()[PAPER_COLUMNS[name]].fillna(0)
    rows = [[key, f"{values[key]:.3f}", f"{weight:.3f}"] for key, weight in weights.items()]
    heads, *labels = terminal.table([["", name, "weight"], *rows])
    return [heads, *_bars(weights, labels), step]


def _bars(weights: dict[str, float], labels: list[str] | None = None) -> list[str]:
    labels = labels or terminal.table([[name, f"{w:.3f}"] for name, w in weights.items()])
    largest = max(weights.values(), default=0) or 1
    bars = (terminal.bar(weight / largest, BAR_LENGTH) for weight in weights.values())
    return [f"{label}  {bar}".rstrip() for label, bar in zip(labels, bars, strict=True)]


def _confusion(data: Table, predicted: np.ndarray) -> list[str]:
    classes = np.union1d(data.Y, predicted)
    if len(classes) > MOST_CLASSES:
        return [f"Not shown for more than {MOST_CLASSES} classes."]
    counts = confusion_matrix(data.Y, predicted)
    names = [data.domain.class_var.values[int(index)] for index in classes]
    headings = names
    if sum(len(name) + 2 for name in names) > WIDEST_HEADINGS:
        headings = [f"#{number}" for number in range(1, len(names) + 1)]
        names = [f"{heading} {name}" for heading, name in zip(headings, names, strict=True)]
    rows = [[name, *map(str, row)] for name, row in zip(names, counts, strict=True)]
    return terminal.table([["", *headings], *rows])


def _section(title: str, lines: list[str]) -> None:
    print("", title, *(f"  {line}" for line in lines), sep="\n")
