"""A large pairwise model: the sizes of its files, and Attribute Effects' longest pause with it."""

import gc
import os
from collections.abc import Callable
from pathlib import Path
from time import process_time
from typing import Any

from Orange.data import Domain, Table

from orangecontrib.weightedbayes import PairwiseNaiveBayesLearner

RUNS = 5


def report(scale: float, path: Path) -> None:
    """Print them for the pairwise model of hmeq or, without that file, of heart_disease."""
    data = Table("heart_disease")
    if scale >= 1 and path.exists():
        *attributes, target = (data := Table(str(path))).domain.variables
        data = data.transform(Domain(attributes, target))
    model = PairwiseNaiveBayesLearner()(data)
    card = model.scorecard
    print(f"\nThe pairwise model of {data.name}, with {len(card.pairs)} pairs")
    for kind, text in ("JSON", card.to_json()), ("SQL", card.to_sql("loans")):
        print(f"As {kind}: {len(text.encode()) / 1000:.0f} kB")
    _pauses(model, data)


def _pauses(model: Any, data: Table) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    try:
        from AnyQt.QtWidgets import QApplication

        from orangecontrib.weightedbayes.widgets.owattributeeffects import OWAttributeEffects
    except ImportError:
        print("Pauses: skipped, since Qt is not installed.")
        return
    application = QApplication.instance() or QApplication([])
    widget = OWAttributeEffects()
    widget.show()
    widget.insert_model(0, model)
    widget.set_data(data)

    print(f"\nAttribute Effects on new input, in processor seconds over {RUNS} runs")
    print(f"{'Plot':<24}{'Longest pause':>15}{'Drawn at once':>15}{'Ratio':>8}")
    collections = []
    for term in None, model.scorecard.terms[0], model.scorecard.terms[-1]:
        widget.term_names = list(term.features) if term else []
        pauses, wholes = [], []
        for _ in range(RUNS):
            collections.append(_seconds(gc.collect))  # of the last run's figures
            pauses.append(_seconds(widget.handleNewSignals))
            while widget.task is not None or widget.view.is_drawing:
                pauses.append(_seconds(application.processEvents))
            wholes.append(_seconds(widget.redraw) + _seconds(widget.view.draw))
        name, pause, whole = term.name if term else "Overview", max(pauses), max(wholes)
        print(f"{name:<24}{pause:>15.3f}{whole:>15.3f}{pause / whole:>8.2f}")
    print(f"A full garbage collection, which can fall in any step, adds {max(collections):.3f}.")
    widget.onDeleteWidget()


def _seconds(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return process_time() - start
