"""What a saved workflow relies on. Never rewrite the file or these names: add a migration."""

from pathlib import Path

import pytest
from orangecanvas.utils import name_lookup

from orangecontrib.weightedbayes import Scorecard, widgets
from scripts.running import our_widgets, registry

SAVED = Path(__file__).resolve().parents[1] / "saved" / "0.1.0" / "workflow.ows"

LOOKS = {("Annotations", "Title", "Title"): "Mine", ("Fonts", "Label", "Font size"): 11}
SETTINGS = {
    "Weighted Naive Bayes": {
        "learner_name": "by gain",
        "auto_apply": False,
        "weighting": "kl-unsplit",
        "scaling": "mean",
        "alpha": 0.5,
        "discretization": "equal-frequency",
        "n_bins": 3,
    },
    "Selective Naive Bayes": {
        "learner_name": "best three",
        "auto_apply": False,
        "scoring": "training",
        "limit_attributes": True,
        "max_attributes": 3,
        "alpha": 2.0,
        "discretization": "equal-width",
        "n_bins": 6,
    },
    "Refined Naive Bayes": {"learner_name": "smooth", "auto_apply": False, "regularization": 2.5},
    "Attribute Weights": {
        "lead_model": 1,
        "limit_shown": True,
        "n_shown": 8,
        "show_derivation": False,
        "show_whiskers": True,
        "n_resamples": 5,
        "selection_method": 2,
        "n_best": 3,
        "selected_names": ["thal", "age"],
        "derived_name": "age",
        "auto_commit": False,
        "visual_settings": LOOKS,
    },
    "Weight of Evidence": {
        "row_index": 7,
        "for_class": "1",
        "against_class": "0",
        "limit_shown": False,
        "n_shown": 6,
        "auto_commit": False,
        "visual_settings": LOOKS,
    },
}
STEERING = {"class_weighting": "costs", "class_costs": {"1": 5.0}, "row_weights": "relative"}
#: What 0.2.0 added.
NEWER_SETTINGS = {
    "Weighted Naive Bayes": {**STEERING, "missing": "learn"},
    "Pairwise Naive Bayes": {
        **STEERING,
        "missing": "ignore",
        "limit_pairs": True,
        "max_pairs": 2,
        "directions": {"age": 1, "max HR": -1},
    },
    "Text Naive Bayes": {"weighting": "kl", "class_weighting": "balanced"},
    "Attribute Effects": {"target_class": "0", "term_names": ["thal"], "show_intervals": False},
    "Weight of Evidence": {"n_reasons": 2},
    "Export Model": {"table": "clinic.patients", "dialect": "duckdb"},
}
SETTINGS_OF_0_3_0 = {
    "Edit Bins": {
        "edits": {
            "age": {"kind": "number", "cuts": (45.0, 60.0)},
            "major vessels colored": {"kind": "number", "special": (3.0,)},
            "thal": {"kind": "category", "groups": (("fixed defect", "reversable defect"),)},
        },
        "attribute": "thal",
        "target_class": "0",
        "learns_blanks": True,
    },
    "Weighted Naive Bayes": {"scaling": "fitted", "column_types": {"gender": "ignore"}},
    "Refined Naive Bayes": {"directions": {"max HR": 1}, "monotone_class": "0"},
    "Pairwise Naive Bayes": {"chosen_pairs": [("age", "gender")]},
    "Compact Naive Bayes": {"max_lines": 6, "max_conditions": 1},
    "Text Naive Bayes": {"column_types": {"note": "text"}},
    "Attribute Weights": {"by_class": True, "show_chance": False},
    "Weight of Evidence": {"show_sum": True, "by_attribute": True},
    "Export Model": {
        "has_cutoff": True,
        "cutoff_class": "1",
        "cutoff_percent": 30.0,
        "good_class": "0",
        "points": 500,
        "odds": 20,
        "points_to_double": 40,
        "query_points": True,
    },
    "Database Table": {"source": 1, "query": "SELECT * FROM loans", "discover": False},
}
SETTINGS_OF_0_4_0 = {
    "Weighted Naive Bayes": {"numeric": "gaussian", "alpha": 0.0},
    "Selective Naive Bayes": {"numeric": "kernel"},
    "Tree-Augmented Naive Bayes": {"backoff": 0.0, "scaling": "none", "selected": "thal"},
    "Compact Naive Bayes": {"shows_credit": True, "good_class": "0", "points": 500, "odds": 20},
    "Edit Bins": {"edits": {"age": {"kind": "number", "cuts": (45.0, 60.0), "missing": 1}}},
    "Experimenter": {"folds": 3, "repeats": 2, "seed": 7, "measure": "auc"},
    "Export Model": {"by": "gender"},
}

LEARNER_INPUTS = {"data": "Data", "preprocessor": "Preprocessor"}
TABLE_INPUTS = {**LEARNER_INPUTS, "bins": "Bins"}
LEARNER_OUTPUTS = {"learner": "Learner", "model": "Model"}
#: A link records the identifier and the name of the signal at each end.
SIGNALS = {
    "owweightednaivebayes.OWWeightedNaiveBayes": (
        {**TABLE_INPUTS, "weights": "Weights", "scorer": "Scorer"},
        LEARNER_OUTPUTS,
    ),
    "owselectivenaivebayes.OWSelectiveNaiveBayes": (
        TABLE_INPUTS,
        {**LEARNER_OUTPUTS, "search_trace": "Search Trace"},
    ),
    "owtreeaugmentednaivebayes.OWTreeAugmentedNaiveBayes": (
        {**TABLE_INPUTS, "saved_model": "Saved Model"},
        LEARNER_OUTPUTS,
    ),
    "owrefinednaivebayes.OWRefinedNaiveBayes": (TABLE_INPUTS, LEARNER_OUTPUTS),
    "owattributeweights.OWAttributeWeights": (
        {"model": "Model", "data": "Data"},
        {
            "reduced_data": "Reduced Data",
            "scores": "Scores",
            "features": "Features",
            "values": "Values",
        },
    ),
    "owweightofevidence.OWWeightOfEvidence": (
        {"model": "Model", "data": "Data"},
        {"evidence": "Evidence", "reasons": "Reasons"},
    ),
    "owpairwisenaivebayes.OWPairwiseNaiveBayes": (TABLE_INPUTS, LEARNER_OUTPUTS),
    "owcompactnaivebayes.OWCompactNaiveBayes": (TABLE_INPUTS, LEARNER_OUTPUTS),
    "owtextnaivebayes.OWTextNaiveBayes": (LEARNER_INPUTS, LEARNER_OUTPUTS | {"data": "Data"}),
    "owattributeeffects.OWAttributeEffects": (
        {"model": "Model", "data": "Data"},
        {"selected_data": "Selected Data", "annotated_data": "Data"},
    ),
    "oweditbins.OWEditBins": ({"data": "Data", "model": "Model"}, {"bins": "Bins"}),
    "owexportmodel.OWExportModel": (
        {"model": "Model", "test_data": "Test Data", "results": "Evaluation Results"},
        {},
    ),
    "owexperimenter.OWExperimenter": (
        {"data": "Data", "learner": "Learner"},
        {"scores": "Scores", "summary": "Summary", "evaluation_results": "Evaluation Results"},
    ),
    "owimportmodel.OWImportModel": ({}, {"model": "Model"}),
    "owdatabasetable.OWDatabaseTable": ({}, {"data": "Data"}),
}


def test_modules_classes_and_signals_keep_their_names():
    found = {
        widget.qualified_name.removeprefix("orangecontrib.weightedbayes.widgets."): tuple(
            {signal.id: signal.name for signal in side} for side in (widget.inputs, widget.outputs)
        )
        for widget in our_widgets()
    }
    assert found == SIGNALS


def test_the_toolbox_has_two_categories_side_by_side():
    found = {c.name: [w.name for w in registry().widgets(c)] for c in registry().categories()}
    assert list(found).index("Scorecards") == list(found).index("Weighted Bayes") + 1
    assert found["Weighted Bayes"] == [
        *(f"{name} Naive Bayes" for name in ("Weighted", "Selective", "Tree-Augmented", "Text")),
        *("Attribute Weights", "Weight of Evidence", "Experimenter"),
    ]
    assert found["Scorecards"] == [
        *(f"{name} Naive Bayes" for name in ("Refined", "Pairwise", "Compact")),
        *("Edit Bins", "Attribute Effects", "Export Model", "Import Model", "Database Table"),
    ]


def test_each_widget_and_category_has_its_icon():
    for widget in (*our_widgets(), *map(registry().category, ("Weighted Bayes", "Scorecards"))):
        assert Path(widgets.__file__).parent.joinpath(widget.icon).is_file()


def test_no_saved_setting_is_a_default():
    for description in our_widgets():
        kind = name_lookup(description.qualified_name)
        settings = SETTINGS.get(description.name, {}) | NEWER_SETTINGS.get(description.name, {})
        settings |= SETTINGS_OF_0_3_0.get(description.name, {})
        settings |= SETTINGS_OF_0_4_0.get(description.name, {})
        for name in "show_derivation", "show_chance":  # on by default when they were saved
            settings.pop(name, None)
        for name, value in settings.items():
            assert getattr(kind, name).default != value, name


def test_the_first_releases_workflow_keeps_its_settings_and_results(example):
    workflow = example(SAVED)
    for title, settings in SETTINGS.items():
        assert {name: getattr(workflow[title], name) for name in settings} == settings
    for title in list(SETTINGS)[:3]:
        model, settings = workflow[title].model, SETTINGS[title]
        assert model.name == settings["learner_name"]
        shared = settings.keys() & model.learner.params.keys()
        assert shared and all(model.learner.params[name] == settings[name] for name in shared)

    trace = workflow.received("Trace", "Data")
    assert list(trace.get_column("Feature")) == ["thal", "major vessels colored", "chest pain"]
    reduced = workflow.received("Reduced", "Data")
    assert [attribute.name for attribute in reduced.domain.attributes] == ["thal", "age"]
    evidence = workflow.received("Evidence", "Data")
    assert evidence.get_column("Probability")[-1] == pytest.approx(0.04288, abs=1e-6)


def test_the_second_releases_workflow_keeps_its_settings_and_results(example):
    workflow = example(SAVED.parents[1] / "0.2.0" / "workflow.ows")
    for title, settings in NEWER_SETTINGS.items():
        assert {name: getattr(workflow[title], name) for name in settings} == settings
    fitted = workflow["Pairwise Naive Bayes"].model.scorecard.about.settings
    assert (fitted["class_weight"], fitted["monotone"]) == ({"1": 5}, {"age": 1, "max HR": -1})
    assert set(workflow.received("Selected", "Data").get_column("thal")) == {0}
    assert workflow.received("Predictions", "Predictors").scorecard.target == "diameter narrowing"


def test_the_third_releases_workflow_has_every_widget_and_keeps_its_settings(example):
    workflow = example(SAVED.parents[1] / "0.3.0" / "workflow.ows")
    assert sum(title.endswith("Naive Bayes") for title in workflow.widgets) == 6
    assert {"Attribute Effects", "Import Model"} <= workflow.widgets.keys()
    for title, settings in SETTINGS_OF_0_3_0.items():
        assert {name: getattr(workflow[title], name) for name in settings} == settings
    cards = {
        kind: workflow[f"{kind} Naive Bayes"].model.scorecard
        for kind in ("Weighted", "Selective", "Refined", "Pairwise", "Compact", "Text")
    }
    assert cards["Selective"].feature("age").cuts == (45, 60)
    assert cards["Selective"].feature("thal").size == 2
    assert cards["Refined"].feature("major vessels colored").special == (3,)
    assert cards["Refined"].about.settings["monotone_class"] == "0"
    assert "gender" in cards["Selective"].positions.keys() - cards["Weighted"].positions.keys()
    assert [set(pair.features) for pair in cards["Pairwise"].pairs] == [{"age", "gender"}]
    assert 0 < len(cards["Compact"].points.lines) <= 6
    assert "note: steady" in cards["Text"].positions
    assert workflow.received("Predictions", "Predictors").scorecard.cutoff == ("bad", 0.3)


def test_the_fourth_releases_workflow_keeps_its_settings_and_its_kept_card(example):
    workflow = example(SAVED.parents[1] / "0.4.0" / "workflow.ows")
    for title, settings in SETTINGS_OF_0_4_0.items():
        assert {name: getattr(workflow[title], name) for name in settings} == settings
    compact = workflow["Compact Naive Bayes"]
    kept, card = Scorecard.from_json(compact.kept), compact.model.scorecard
    assert set(card.points_frame()["rule"]) == set(kept.points_frame()["rule"])
    assert workflow["Selective Naive Bayes"].model.scorecard.feature("age").cuts == (45, 60)
    assert workflow["Tree-Augmented Naive Bayes"].model.scorecard.pairs
