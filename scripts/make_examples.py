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

WEIGHTED, SELECTIVE, TAN, REFINED, PAIRWISE, COMPACT, TEXT = (
    f"{kind} Naive Bayes"
    for kind in (
        "Weighted",
        "Selective",
        "Tree-Augmented",
        "Refined",
        "Pairwise",
        "Compact",
        "Text",
    )
)

# A widget starts with its user's last settings, so those that the lab's answers need are spelt out.
LEARNING = {"class_weighting": "equal", "row_weights": "auto", "auto_apply": True}
COUNTING = {"alpha": 1.0, "discretization": "mdl", "n_bins": 4, "missing": "ignore", **LEARNING}
SETTINGS: dict[str, dict[str, Any]] = {
    WEIGHTED: {"numeric": "discretize", "weighting": "kl", "scaling": "auto", **COUNTING},
    SELECTIVE: {
        "numeric": "discretize",
        "scoring": "leave-one-out",
        "limit_attributes": False,
        **COUNTING,
    },
    TAN: {"backoff": 5.0, "scaling": "fitted", **COUNTING},
    REFINED: {"regularization": 1.0, "missing": "ignore", **LEARNING},
    PAIRWISE: {"regularization": 1.0, "missing": "learn", "limit_pairs": False, **LEARNING},
    COMPACT: {"max_lines": 10, "max_conditions": 2, "missing": "learn", **LEARNING},
    TEXT: {"weighting": "auto", **LEARNING},
    "Naive Bayes": {"auto_apply": True},
    "Attribute Weights": {
        "show_derivation": True,
        "show_chance": True,
        "n_resamples": 30,
        "limit_shown": False,
        "auto_commit": True,
    },
    "Attribute Effects": {"show_intervals": True, "auto_commit": True},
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
    "Experimenter": {"folds": 10, "seed": 0, "stratifies_rare": True, "measure": "accuracy"},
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
    bars = _add(sketch, "Attribute Weights", 380, 70, show_derivation=False, show_chance=False)
    sketch.link(learners[0], "Model", bars)
    sketch.note(
        5, 30, 140, "The class says whether the arteries of **303 patients** have narrowed."
    )
    sketch.note(
        445, 35, 170, "**Double-click** to see the weights. *Show calculation* explains a bar."
    )
    sketch.note(
        350,
        320,
        265,
        "**Test and Score** compares the learners by 10-fold cross-validation. "
        "**Confusion Matrix** counts their mistakes.\n\nSelect a widget and press F1 for its help.",
    )
    return sketch


def plain_naive_bayes() -> Sketch:
    """The textbook's chapter: counts, zero counts, the normal density and TAN."""
    sketch = Sketch(
        "Bayes Lab 0: Plain Naive Bayes",
        "Classify a new day on paper, as the textbook does, and check each step. Then meet the "
        "zero-frequency problem, Laplace smoothing, the normal density and TAN.",
    )

    def file(title: str, x: int, y: int, *names: str) -> SchemeNode:
        node = sketch.add_file(x, y, *(f"data/{name}.tab" for name in names))
        node.title = title
        return node

    def calculation(title: str, y: int, learner: SchemeNode, rows: SchemeNode) -> None:
        shown = {"show_sum": True, "limit_shown": False, "auto_commit": True}
        node = _add(sketch, "Weight of Evidence", 470, y, title=title, **shown)
        sketch.link(learner, "Model", node)
        sketch.link(rows, "Data", node)

    def learner(kind: str, title: str, y: int, rows: SchemeNode, **settings: Any) -> SchemeNode:
        node = _add(sketch, kind, 200, y, title=title, learner_name=title, **settings)
        sketch.link(rows, "Data", node)
        return node

    textbook = {"weighting": "uniform", "alpha": 0.0}
    days = file("Weather", 50, 135, "weather")
    new_days = file("New Days", 335, 45, "weather-new-days")
    sketch.link(days, "Data", _add(sketch, "Data Table", 200, 45, title="Days"), "Data")
    plain = learner(WEIGHTED, "Plain Naive Bayes", 135, days, **textbook)
    calculation("Calculation", 110, plain, new_days)
    tan = learner(TAN, "TAN", 245, days, backoff=0.0, scaling="none", selected="humidity")
    calculation("TAN Calculation", 210, tan, new_days)
    test = _add(sketch, "Test and Score", 470, 310, n_folds=2)  # the third choice: 5 folds
    sketch.link(file("Two Tables", 50, 335, "weather", "seedlings"), "Data", test)
    for node in plain, tan:
        sketch.link(node, "Learner", test)

    numbers = file("Numeric Weather", 50, 445, "weather-numeric")
    normal = learner(WEIGHTED, "Normal Naive Bayes", 445, numbers, numeric="gaussian", **textbook)
    new_day = file("Numeric New Day", 335, 530, "weather-numeric-new-day")
    calculation("Numeric Calculation", 520, normal, new_day)
    selection = {"selection_method": SELECT_MANUAL, "selected_names": ["temperature"]}
    densities = _add(sketch, "Attribute Weights", 470, 420, title="Densities", **selection)
    sketch.link(normal, "Model", densities)
    notes = {
        30: "**Questions 1 to 5.** Count in **Days**, and multiply on paper. Then open "
        "**Calculation** and choose a new day, to check your product and the posterior.",
        190: "**Questions 8 and 9.** **TAN** lets an attribute depend on one other. "
        "**Test and Score** shows when that helps, and when it is overfitting.",
        420: "**Questions 6 and 7.** Here temperature and humidity are numbers. **Densities** "
        "draws a normal density for each class.",
    }
    for y, text in notes.items():
        sketch.note(555, y, 220, text)
    return sketch


def weights_by_hand() -> Sketch:
    """The worked example."""
    sketch = Sketch(
        "Bayes Lab 1: Weights by Hand",
        "Work out an attribute's weight on paper, from fourteen days of weather. Then check every "
        "step against the chart.",
    )
    file = sketch.add_file(45, 190, "data/weather.tab")
    learner = _add(sketch, WEIGHTED, 205, 190, scaling="none")
    selection = {"selection_method": SELECT_MANUAL, "selected_names": ["outlook"]}
    weights = _add(sketch, "Attribute Weights", 380, 190, **selection)
    day = {"row_index": 2, "show_sum": True, "limit_shown": False, "auto_commit": True}
    explanation = _add(sketch, "Weight of Evidence", 380, 400, **day)
    sketch.link(file, "Data", _add(sketch, "Data Table", 205, 50, title="Days"), "Data")
    sketch.link(file, "Data", learner)
    sketch.link(learner, "Model", weights)
    sketch.link(weights, "Values", _add(sketch, "Data Table", 550, 190, title="Values"), "Data")
    sketch.link(learner, "Model", explanation)
    sketch.link(file, "Data", explanation)
    sketch.note(
        270,
        20,
        340,
        "**Question 1.** Open **Days**. For each outlook, count how often play is yes. KL measures "
        "how far that is from the prior, 9/14.",
    )
    sketch.note(
        5,
        370,
        240,
        "**Question 2.** An attribute's weight is the average KL of its values, "
        "divided by its split information. Scaling is off here, so the bars equal your results.",
    )
    sketch.note(
        345,
        265,
        275,
        "**Questions 3 and 4.** Open **Attribute Weights** and click a bar to check each step. "
        "**Values** holds the same figures as a table.",
    )
    sketch.note(
        450, 370, 170, "**Question 5.** Can a small weight solve the zero-frequency problem?"
    )
    return sketch


def comparing_learners() -> Sketch:
    """All three learners beside Orange's naive Bayes."""
    sketch = Sketch(
        "Bayes Lab 2: Comparing Learners",
        "Plain, weighted, selective and refined naive Bayes predict heart disease. They are right "
        "about equally often, but their posterior probabilities are not equally good.",
    )
    _, weighted, *_ = _four_learners(sketch, sketch.add_file(45, 115, "heart_disease.tab"), {})
    # With one bar each, all the attributes fit on the screen.
    sketch.link(weighted, "Model", _add(sketch, "Attribute Weights", 540, 267, title="KL Weights"))
    sketch.note(
        300,
        10,
        310,
        "**Question 6.** Compare **CA**, the accuracy, and **LogLoss**, which punishes confident "
        "mistakes: lower is better.",
    )
    sketch.note(
        5,
        375,
        170,
        "**Questions 7 to 9.** **KL Weights** shows the weighted model, and **Attribute Weights** "
        "all three side by side.",
    )
    return sketch


def noise_and_copies() -> Sketch:
    """One table, then the same with useless columns, and with repeated ones."""
    sketch = Sketch(
        "Bayes Lab 3: Noise and Copies",
        "Columns of noise cause overfitting, and copies of a column break conditional "
        "independence. See which learners cope with each.",
    )
    files = (f"data/parts{kind}.tab" for kind in ("", "-noise", "-copies"))
    _four_learners(sketch, sketch.add_file(45, 115, *files), {"show_derivation": False})
    sketch.note(
        335,
        10,
        280,
        "**Question 10.** Keep **Test and Score** open while you change the table. Whose accuracy "
        "(CA) falls with the dice, and whose with the copies?",
    )
    sketch.note(
        5,
        10,
        315,
        "Five tests tell faulty parts from sound ones. In **File**, *parts-noise.tab* adds "
        "100 throws of a die, and *parts-copies.tab* 40 copies of the worst test.",
    )
    sketch.note(
        5,
        375,
        170,
        "**Questions 11 to 14.** **Attribute Weights** shows how each learner weights the dice "
        "and the copies.",
    )
    return sketch


def _four_learners(
    sketch: Sketch, file: SchemeNode, chart_settings: dict[str, Any]
) -> list[SchemeNode]:
    names = "Naive Bayes", WEIGHTED, SELECTIVE, REFINED
    learners = [_add(sketch, name, 290, 175 + 92 * i) for i, name in enumerate(names)]
    _compare(sketch, file, learners, 540, 115)
    weights = _add(sketch, "Attribute Weights", 540, 400, **chart_settings)
    for learner in learners[1:]:
        sketch.link(learner, "Model", weights)
    return learners


def evidence() -> Sketch:
    """From a mistake to its reasons, with one model both predicting and explaining."""
    sketch = Sketch(
        "Bayes Lab 4: Why This Mistake?",
        "Select a cell of the confusion matrix, and see which attributes moved each of its "
        "patients towards the wrong class.",
    )
    file = sketch.add_file(35, 260, "heart_disease.tab")
    sample = {"sampling_type": 0, "sampleSizePercentage": 70, "use_seed": True, "stratify": False}
    sampler = _add(sketch, "Data Sampler", 135, 260, **sample)
    learner = _add(sketch, WEIGHTED, 265, 105)
    predictions = _add(sketch, "Predictions", 335, 340)
    # The selection holds unless the user has had a matrix of the same classes before.
    matrix = _add(sketch, "Confusion Matrix", 495, 340, selection=[(1, 0)])
    explanation = _add(sketch, "Weight of Evidence", 540, 105, limit_shown=False, auto_commit=True)
    sketch.link(file, "Data", sampler)
    sketch.link(sampler, "Data Sample", learner, "Data")
    sketch.link(sampler, "Remaining Data", predictions, "Data")
    sketch.link(learner, "Model", explanation)
    sketch.link(learner, "Model", predictions, "Predictors")
    sketch.link(predictions, "Evaluation Results", matrix)
    sketch.link(matrix, "Selected Data", explanation, "Data")
    sketch.note(5, 345, 210, "The model learns from 70% of the patients and predicts the others.")
    sketch.note(
        270,
        420,
        345,
        "**Question 15.** In **Confusion Matrix**, click the cell of patients who are ill "
        "(actual 1) but were predicted healthy (0).",
    )
    sketch.note(
        310,
        5,
        305,
        "**Questions 16 to 18.** Open **Weight of Evidence** and choose a patient. The prior and "
        "the contributions add up to the posterior log odds.",
    )
    return sketch


def effects_and_pairs() -> Sketch:
    """A curve, and two attributes that matter only together."""
    sketch = Sketch(
        "Bayes Lab 5: Effects and Pairs",
        "What makes a seedling thrive? See each attribute's effect as a curve, and find an "
        "interaction: two attributes that tell nothing alone and much together.",
    )
    file = sketch.add_file(45, 115, "data/seedlings.tab")
    refined, pairwise = _add(sketch, REFINED, 265, 190), _add(sketch, PAIRWISE, 265, 285)
    _compare(sketch, file, [refined, pairwise], 520, 115)
    effects = _add(sketch, "Attribute Effects", 520, 285)
    sketch.link(pairwise, "Model", effects)
    sketch.note(5, 20, 260, "The class says which of **800 seedlings** thrived.")
    sketch.note(
        330, 20, 285, "**Question 19.** Compare the learners' **CA** in **Test and Score**."
    )
    sketch.note(
        350,
        365,
        265,
        "**Questions 20 and 21.** In **Attribute Effects**, click a term in the list to see it.",
    )
    sketch.note(
        5,
        365,
        300,
        "**Question 22.** **Pairwise Naive Bayes** can force an effect to rise or fall.",
    )
    return sketch


def one_page() -> Sketch:
    """A card of points to add up on paper, and what it costs."""
    sketch = Sketch(
        "Bayes Lab 6: A Model on One Page",
        "Score a patient with pencil and paper from a few lines of whole points. Then see what "
        "so small a model costs in accuracy.",
    )
    file = sketch.add_file(45, 115, "heart_disease.tab")
    refined, compact = _add(sketch, REFINED, 265, 175), _add(sketch, COMPACT, 265, 270)
    _compare(sketch, file, [refined, compact], 520, 115)
    predictions = _add(sketch, "Predictions", 520, 380)
    sketch.link(compact, "Model", predictions, "Predictors")
    patients = _add(sketch, "Data Table", 265, 380, title="Patients", auto_commit=True)
    sketch.link(file, "Data", patients, "Data")
    sketch.link(patients, "Data", predictions, "Data")
    sketch.note(
        5,
        10,
        290,
        "**Question 23.** The card is in **Compact Naive Bayes**, the patient in **Patients**, "
        "and the check in **Predictions**.",
    )
    sketch.note(
        330,
        10,
        285,
        "**Question 24.** **Test and Score** sets the card against a model with a table for "
        "every attribute.",
    )
    return sketch


def an_experiment() -> Sketch:
    """The paper's three learners, the control and TAN, on the data sets that Orange ships."""
    sketch = Sketch(
        "Bayes Lab 7: An Experiment",
        "Compare five learners on five data sets, and test each difference. Choose a folder of the "
        "paper's files to see its figures beside yours.",
    )
    experimenter = _add(sketch, "Experimenter", 410, 235, repeats=3)
    for i, name in enumerate(["heart_disease", "iris", "titanic", "zoo", "brown-selected"]):
        file = sketch.add_file(50 + 100 * i, 45, f"{name}.tab")
        file.title = name
        sketch.link(file, "Data", experimenter)
    learners: dict[str, tuple[str, dict[str, Any]]] = {
        "NB": (WEIGHTED, {"weighting": "uniform", "scaling": "none"}),
        "SBC": (SELECTIVE, {}),
        "WNB": (WEIGHTED, {"scaling": "mean"}),
        "Control": (WEIGHTED, {"weighting": "uniform", "scaling": "fitted"}),
        "TAN": (TAN, {}),
    }
    for i, (name, (kind, settings)) in enumerate(learners.items()):
        learner = _add(sketch, kind, 50 + 100 * i, 420, title=name, learner_name=name, **settings)
        sketch.link(learner, "Learner", experimenter)
    sketch.link(experimenter, "Evaluation Results", _add(sketch, "Confusion Matrix", 570, 235))
    sketch.note(
        5,
        150,
        190,
        "**Questions 25 to 28.** Open **Experimenter**. NB, SBC and WNB are the paper's learners. "
        "The control has equal weights times one fitted factor.",
    )
    sketch.note(5, 280, 190, "For the paper's table, delete the five files and choose its folder.")
    return sketch


def spam_filter() -> Sketch:
    """A table of nothing but messages and labels, in the widgets that need attributes."""
    sketch = Sketch(
        "Bayes: A Spam Filter",
        "Tell spam from ordinary messages by their words. Test and Score cross-validates the "
        "learner beside logistic regression, and Rank lists the words.",
    )
    file = sketch.add_file(45, 190, "data/messages.tab")
    learner, rival = _add(sketch, TEXT, 185, 190), _add(sketch, "Logistic Regression", 185, 320)
    test, rank = _add(sketch, "Test and Score", 400, 250), _add(sketch, "Rank", 400, 90)
    sketch.link(file, "Data", learner)
    sketch.link(learner, "Data", test)
    sketch.link(learner, "Learner", test)
    sketch.link(rival, "Learner", test)
    sketch.link(learner, "Data", rank)
    sketch.link(learner, "Learner", rank, "Scorer")
    sketch.link(test, "Evaluation Results", _add(sketch, "Confusion Matrix", 550, 250))
    sketch.note(5, 50, 260, "Each of **300 made-up messages** is labelled ham or spam.")
    sketch.note(
        290,
        340,
        325,
        "**Test and Score** and **Rank** need attributes. So they take the output **Data** of "
        "**Text Naive Bayes**, which has an attribute for each word.",
    )
    return sketch


WORKFLOWS = {
    MAIN_WORKFLOW.name: main_example,
    "0a-plain-naive-bayes.ows": plain_naive_bayes,
    "1-weights-by-hand.ows": weights_by_hand,
    "2-comparing-learners.ows": comparing_learners,
    "3-noise-and-copies.ows": noise_and_copies,
    "4-why-this-mistake.ows": evidence,
    "5-effects-and-pairs.ows": effects_and_pairs,
    "6-one-page.ows": one_page,
    "7-an-experiment.ows": an_experiment,
    "8-spam-filter.ows": spam_filter,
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
