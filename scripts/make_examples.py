"""Writes the example workflows and their data into the package."""

from pathlib import Path
from typing import Any

from Orange.widgets.evaluate.utils import DEFAULT_HINTS
from orangecanvas.scheme import SchemeNode

from orangecontrib.weightedbayes.common.writing import replacing
from orangecontrib.weightedbayes.examples import MAIN_WORKFLOW
from orangecontrib.weightedbayes.widgets.weights.controls import SELECT_MANUAL

from .lab_data import tables
from .sketch import Sketch

WEIGHTED, SELECTIVE, REFINED = (f"{k} Naive Bayes" for k in ("Weighted", "Selective", "Refined"))

# A widget starts with its user's last settings, so those that the lab's answers need are spelt out.
COUNTING = {"alpha": 1.0, "discretization": "mdl", "n_bins": 4, "auto_apply": True}
SETTINGS: dict[str, dict[str, Any]] = {
    WEIGHTED: {"weighting": "kl", "scaling": "auto", **COUNTING},
    SELECTIVE: {"scoring": "leave-one-out", "limit_attributes": False, **COUNTING},
    REFINED: {"regularization": 1.0, "auto_apply": True},
    "Naive Bayes": {"auto_apply": True},
    "Attribute Weights": {
        "show_derivation": True,
        "n_resamples": 30,
        "limit_shown": False,
        "auto_commit": True,
    },
    "Test and Score": {
        "resampling": 0,  # cross-validation,
        "n_folds": 3,  # with the fourth choice of folds: 10
        "cv_stratified": True,
        "score_table": {
            "show_score_hints": {
                **DEFAULT_HINTS,
                "LogLoss": True,
                **dict.fromkeys(["F1", "Precision", "Recall", "MatthewsCorrCoefficient"], False),
            }
        },
    },
    "Confusion Matrix": {"selected_quantity": 0, "autocommit": True},
}


def _add(sketch: Sketch, name: str, x: int, y: int, **settings: Any) -> SchemeNode:
    return sketch.add(name, x, y, **{**SETTINGS.get(name, {}), **settings})


def _compare(
    sketch: Sketch, file: SchemeNode, learners: list[SchemeNode], x: int, y: int
) -> SchemeNode:
    """Give the data to the learners, and both to a new Test and Score."""
    test = _add(sketch, "Test and Score", x, y)
    sketch.link(file, "Data", test)
    for learner in learners:
        sketch.link(file, "Data", learner)
        sketch.link(learner, "Learner", test)
    return test


def main_example() -> Sketch:
    """The paper's three learners side by side, and the weights."""
    sketch = Sketch(
        "Weighted Bayes",
        "Weighted, selective and plain naive Bayes predict heart disease. Test and Score compares "
        "them, and Attribute Weights shows how much each attribute counts.",
    )
    file = sketch.add_file(45, 190, "heart_disease.tab")
    names = WEIGHTED, SELECTIVE, "Naive Bayes"
    learners = [_add(sketch, n, 205, y) for n, y in zip(names, (90, 270, 380), strict=True)]
    test = _compare(sketch, file, learners, 380, 220)
    sketch.link(test, "Evaluation Results", _add(sketch, "Confusion Matrix", 550, 220))
    sketch.link(learners[0], "Model", _add(sketch, "Attribute Weights", 380, 70))
    sketch.note(5, 30, 140, "**303 patients**, and whether their arteries have narrowed.")
    sketch.note(
        445, 35, 170, "**Double-click** to see the weights. Click a bar to see how it arises."
    )
    sketch.note(
        350,
        320,
        265,
        "**Test and Score** compares the learners by 10-fold cross-validation. "
        "**Confusion Matrix** counts their mistakes.\n\nSelect a widget and press F1 for its help.",
    )
    return sketch


def weights_by_hand() -> Sketch:
    """The worked example."""
    sketch = Sketch(
        "Bayes Lab 1: Weights by Hand",
        "Fourteen days of weather, few enough to count on paper. Work out an attribute's weight, "
        "then check every step against the chart.",
    )
    file = sketch.add_file(45, 220, "data/weather.tab")
    learner = _add(sketch, WEIGHTED, 205, 220, scaling="none")
    selection = {"selection_method": SELECT_MANUAL, "selected_names": ["outlook"]}
    weights = _add(sketch, "Attribute Weights", 380, 220, **selection)
    sketch.link(file, "Data", _add(sketch, "Data Table", 205, 70, title="Days"), "Data")
    sketch.link(file, "Data", learner)
    sketch.link(learner, "Model", weights)
    sketch.link(weights, "Values", _add(sketch, "Data Table", 550, 220, title="Values"), "Data")
    sketch.note(
        270,
        40,
        340,
        "**1.** Open **Days**. For sunny, overcast and rainy days, count how often play is yes. "
        "Which outlook is furthest from the overall 9 in 14?",
    )
    sketch.note(
        10,
        310,
        280,
        "**2.** KL measures that distance. An attribute's weight is the average KL of its values, "
        "divided by its split information. Scaling is off here, so the bars equal your sums.",
    )
    sketch.note(
        330,
        310,
        280,
        "**3.** Open **Attribute Weights** and click a bar to check each step. "
        "**Values** holds the same figures as a table.",
    )
    return sketch


def comparing_learners() -> Sketch:
    """All three learners beside Orange's naive Bayes."""
    sketch = Sketch(
        "Bayes Lab 2: Comparing Learners",
        "Plain, weighted, selective and refined naive Bayes on heart disease. They are right "
        "about equally often, but differ in how far their probabilities can be trusted.",
    )
    _four_learners(sketch, sketch.add_file(45, 115, "heart_disease.tab"), {})
    sketch.note(
        300,
        10,
        310,
        "**1.** Compare **CA**, the accuracy, and **LogLoss**, which punishes confident mistakes. "
        "Lower is better. Which tells the learners apart?",
    )
    sketch.note(
        5,
        385,
        170,
        "**2.** Open **Attribute Weights**. Which attributes do all three models rely on?",
    )
    return sketch


def noise_and_copies() -> Sketch:
    """One table, then the same with useless columns, and with repeated ones."""
    sketch = Sketch(
        "Bayes Lab 3: Noise and Copies",
        "Columns of noise and copies of a column both mislead naive Bayes. KL weights handle the "
        "noise. Only the selective and the refined learner handle the copies.",
    )
    files = (f"data/parts{kind}.tab" for kind in ("", "-noise", "-copies"))
    _four_learners(sketch, sketch.add_file(45, 115, *files), {"show_derivation": False})
    sketch.note(
        335,
        10,
        280,
        "**2.** Keep **Test and Score** open while you change the table. Whose accuracy (CA) "
        "falls with the dice, and whose with the copies?",
    )
    sketch.note(
        5,
        10,
        315,
        "**1.** Five tests tell faulty parts from sound ones. In **File**, *parts-noise.tab* adds "
        "100 throws of a die, and *parts-copies.tab* 40 copies of the worst test.",
    )
    sketch.note(
        5,
        375,
        170,
        "**3.** See why in **Attribute Weights**: KL nearly silences the dice, but gives every "
        "copy the weight of the original.",
    )
    return sketch


def _four_learners(sketch: Sketch, file: SchemeNode, chart_settings: dict[str, Any]) -> None:
    names = "Naive Bayes", WEIGHTED, SELECTIVE, REFINED
    learners = [_add(sketch, name, 290, 175 + 92 * i) for i, name in enumerate(names)]
    _compare(sketch, file, learners, 540, 115)
    weights = _add(sketch, "Attribute Weights", 540, 400, **chart_settings)
    for learner in learners[1:]:
        sketch.link(learner, "Model", weights)


def evidence() -> Sketch:
    """From a mistake to its reasons, with one model both predicting and explaining."""
    sketch = Sketch(
        "Bayes Lab 4: Why This Mistake?",
        "Select a cell of the confusion matrix, and see which attributes pushed each of its "
        "patients towards the wrong class.",
    )
    file = sketch.add_file(35, 260, "heart_disease.tab")
    sample = {"sampling_type": 0, "sampleSizePercentage": 70, "use_seed": True, "stratify": False}
    sampler = _add(sketch, "Data Sampler", 135, 260, **sample)
    learner = _add(sketch, WEIGHTED, 265, 105)
    predictions = _add(sketch, "Predictions", 335, 340)
    # The selection holds unless the user has had a matrix of the same classes before.
    matrix = _add(sketch, "Confusion Matrix", 495, 340, selection=[(1, 0)])
    explanation = _add(sketch, "Weight of Evidence", 560, 105, limit_shown=False, auto_commit=True)
    sketch.link(file, "Data", sampler)
    sketch.link(sampler, "Data Sample", learner, "Data")
    sketch.link(sampler, "Remaining Data", predictions, "Data")
    sketch.link(learner, "Model", explanation)
    sketch.link(learner, "Model", predictions, "Predictors")
    sketch.link(predictions, "Evaluation Results", matrix)
    sketch.link(matrix, "Selected Data", explanation, "Data")
    sketch.note(
        5, 345, 210, "**1.** The model learns from 70% of the patients and predicts the others."
    )
    sketch.note(
        270,
        420,
        345,
        "**2.** In **Confusion Matrix**, click the cell of patients who are ill (actual 1) but "
        "were predicted healthy (0).",
    )
    sketch.note(
        310,
        5,
        305,
        "**3.** Open **Weight of Evidence** and choose a patient. The prior and the attributes' "
        "pushes add up to the predicted probability.",
    )
    return sketch


WORKFLOWS = {
    MAIN_WORKFLOW.name: main_example,
    "1-weights-by-hand.ows": weights_by_hand,
    "2-comparing-learners.ows": comparing_learners,
    "3-noise-and-copies.ows": noise_and_copies,
    "4-why-this-mistake.ows": evidence,
}


def write_examples(folder: Path) -> None:
    """Write the workflows into a folder, and their tables into its data/."""
    (folder / "data").mkdir(exist_ok=True)
    for name, table in tables().items():
        with replacing(folder / "data" / name) as temporary:
            table.save(str(temporary))
    for name, sketch in WORKFLOWS.items():
        sketch().save(folder / name)


if __name__ == "__main__":
    write_examples(MAIN_WORKFLOW.parent)
