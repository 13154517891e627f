"""The paper's experiment in a script and in the widget, beside Weka's Experimenter."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
from Orange.data import Table

from orangecontrib.weightedbayes import (
    SelectiveNaiveBayesLearner,
    WeightedNaiveBayesLearner,
    compare,
)

from .tan import WEKA_JAR

LEARNERS = {
    "NB": WeightedNaiveBayesLearner("uniform"),
    "SBC": SelectiveNaiveBayesLearner(),
    "WNB": WeightedNaiveBayesLearner("kl", "mean"),
}
LINE = "{:<28}{:>10.1f}{:>10.1f}  {}"


def report(scale: float, folder: Path) -> None:
    """Print the times of 10 x 10 folds, with reading. Weka has only the first of the learners."""
    if not folder.is_dir():
        print(f"Experiment: skipped, since there is no {folder}.")
        return
    repeats = max(1, round(10 * scale))
    print(f"\n{f'Experiment, {repeats} x 10 folds':<28}{'Clock, s':>10}{'CPU, s':>10}")
    if WEKA_JAR.is_file() and shutil.which("javac"):
        _in_weka(folder, repeats)
    for names in ["NB"], list(LEARNERS):
        clock, cpu = perf_counter(), process_time()
        scores = compare(folder, {name: LEARNERS[name] for name in names}, repeats=repeats).scores
        clock, cpu = perf_counter() - clock, process_time() - cpu
        share, accuracy = scores["seconds"].sum() / clock, scores["accuracy"].mean()
        note = f"accuracy {accuracy:.1%}; {share:.0%} of the time is the learners'"
        print(LINE.format(f"Script: {', '.join(names)}", clock, cpu, note), flush=True)
    _in_widget(folder, repeats)


def _in_weka(folder: Path, repeats: int) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        source, out = Path(__file__).with_name("WekaExperiment.java"), f"{temporary}/scores.arff"
        files = map(str, sorted(folder.glob("*.arff")))
        command = ["java", "-cp", str(WEKA_JAR), str(source), str(repeats), out, *files]
        times = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        accuracy = Table(out).get_column("Percent_correct").mean()
    print(LINE.format("Weka: NB", *map(float, times.split()), f"accuracy {accuracy:.1f}%"))


def _in_widget(folder: Path, repeats: int) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    try:
        from AnyQt.QtCore import QEventLoop, QTimer
        from AnyQt.QtWidgets import QApplication

        from orangecontrib.weightedbayes.widgets.owexperimenter import OWExperimenter
    except ImportError:
        return
    application = QApplication.instance() or QApplication([])
    widget, timer, loop, ticks = OWExperimenter(), QTimer(), QEventLoop(), []
    widget.folds, widget.repeats, widget.stratifies_rare = 10, repeats, True
    for i, learner in enumerate(LEARNERS.values()):
        widget.insert_learner(i, learner)
    widget.show()
    application.processEvents()

    def tick() -> None:
        ticks.append(perf_counter())
        if widget.task is None:
            loop.quit()

    timer.timeout.connect(tick)
    clock, cpu = perf_counter(), process_time()
    widget.set_folder(str(folder))
    timer.start(20)
    loop.exec()
    note = f"longest pause {np.diff([clock, *ticks]).max():.2f} s"
    print(LINE.format("Widget: NB, SBC, WNB", perf_counter() - clock, process_time() - cpu, note))
    widget.onDeleteWidget()
