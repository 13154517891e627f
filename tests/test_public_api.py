"""What users' programs rely on. Add to these lists; never change or remove an entry."""

import inspect
import pkgutil

import pytest
from Orange.classification.naive_bayes import NaiveBayesModel
from Orange.data import Table

from orangecontrib.weightedbayes import SelectiveNaiveBayesLearner
from orangecontrib.weightedbayes.cli.__init__ import parser

BINNING = "alpha=1.0, discretization='mdl', n_bins=4"
COUNTING = f"{BINNING}, preprocessors=None"
STEERING = "class_weight=None, row_weights='auto', missing="
TREE = "alpha=1.0, backoff=5.0, scaling='fitted', discretization='mdl', n_bins=4"
SIGNATURES = {
    "WeightedNaiveBayesLearner": f"weighting='kl', scaling='auto', {COUNTING}",
    "SelectiveNaiveBayesLearner": f"scoring='leave-one-out', max_attributes=None, {COUNTING}",
    "RefinedNaiveBayesLearner": "regularization=1.0, preprocessors=None",
    "WeightedNaiveBayesLearner.__call__": "self, data, progress_callback=None",
    "WeightedNaiveBayesModel.__call__": "self, data, ret=0",
    "WeightedNaiveBayesModel.explain": "self, data",
    "WeightedNaiveBayesModel.breakdown": "self, name",
    "WeightedNaiveBayesModel.weights_table": "self",
    "WeightedNaiveBayesModel.values_table": "self",
    "learners.resampled_weights": "model, n_resamples=30, progress_callback=None",
    "learners.weights_from_table": "table",
    "arff.ArffReader.read": "self",
    "arff.ArffReader.write_file": "filename, data",
    "Scorecard.to_html": "self",
    "Scorecard.terms_frame": "self, target=None",
    "Scorecard.effects_frame": "self, *names, target=None",
    "Scorecard.plot": "self, *names, target=None, figure=None",
    "PairwiseNaiveBayesLearner": "max_pairs=None, regularization=1.0, preprocessors=None, "
    "class_weight=None, row_weights='auto', missing='learn', monotone=None",
    "TextNaiveBayesLearner": "weighting='auto', preprocessors=None, "
    "class_weight=None, row_weights='auto'",
    "ScorecardModel.from_scorecard": "scorecard",
    "ScorecardModel.reasons": "self, data, target, n=4",
    "Scorecard.predict": "self, frame",
    "Scorecard.predict_proba": "self, frame",
    "Scorecard.explain": "self, frame",
    "Scorecard.reasons": "self, frame, target, n=4",
    "Scorecard.to_json": "self",
    "Scorecard.from_json": "text",
    "Scorecard.to_sql": "self, table, dialect='postgres'",
    "Scorecard.to_excel": "self, path",
    "Scorecard.save": "self, path",
    "Scorecard.load": "path",
    "Scorecard.summary": "self",
    "Scorecard.points_frame": "self",
    "Scorecard.total_points": "self, frame",
    "ScorecardModel.summary": "self",
    "Scorecard.with_cutoff": "self, target, probability",
    "Scorecard.validate": "self, frame",
    "CompactNaiveBayesLearner": "max_lines=30, max_conditions=2, preprocessors=None, "
    f"{STEERING}'learn', monotone=None",
    "estimators.CompactNB": f"max_lines=30, max_conditions=2, {STEERING}'learn', monotone=None",
    "TreeAugmentedNaiveBayesLearner": f"{TREE}, preprocessors=None, {STEERING}'ignore'",
    "estimators.TreeAugmentedNB": f"{TREE}, {STEERING}'ignore'",
    "compare": "datasets, learners, folds=10, repeats=1, seed=0",
    "experiments.Experiment.summary": "self, measure='accuracy', baseline=None",
    "cli.main": "argv=None",
    "estimators.WeightedNB": f"weighting='kl', scaling='auto', {BINNING}, {STEERING}'ignore'",
    "estimators.SelectiveNB": "scoring='leave-one-out', max_attributes=None, "
    f"{BINNING}, {STEERING}'ignore'",
    "estimators.RefinedNB": f"regularization=1.0, {STEERING}'ignore', monotone=None",
    "estimators.PairwiseNB": "max_pairs=None, regularization=1.0, "
    f"{STEERING}'learn', monotone=None",
    "estimators.TextNB": "weighting='auto', class_weight=None, row_weights='auto'",
    "estimators.WeightedNB.fit": "self, X, y, sample_weight=None",
    "estimators.WeightedNB.partial_fit": "self, X, y, classes=None, sample_weight=None",
}
TABLE_KEYWORDS = "types bins special"
KEYWORDS = {
    "Weighted": f"{TABLE_KEYWORDS} numeric",
    "Selective": f"{TABLE_KEYWORDS} numeric",
    "TreeAugmented": TABLE_KEYWORDS,
    "Refined": f"{TABLE_KEYWORDS} monotone_class",
    "Pairwise": f"{TABLE_KEYWORDS} monotone_class pairs",
    "Compact": f"{TABLE_KEYWORDS} monotone_class keep",
    "Text": "types",
}
BASES = {
    "WeightedNaiveBayesModel": NaiveBayesModel,
    "DataWarning": UserWarning,
    "arff.ArffError": ValueError,
    "arff.ArffWarning": UserWarning,
}
CHOICES = {
    "learners.SCHEMES": "kl kl-unsplit uniform tree svm correlation likelihood",
    "learners.SCALINGS": "auto fitted max mean none",
    "learners.DISCRETIZATIONS": "mdl equal-frequency equal-width",
    "learners.SCORINGS": "leave-one-out training",
}
READING = "--sheet s --encoding cp1252 --header 2 --range A1:F9 --decimal comma --dates day-first"
TRAINING = f"--target t --ignore i --weight w --type a=category {READING}"
LEARNER = (
    "--learner refined --weighting kl --scaling max --alpha 1 --discretization mdl --n-bins 3 "
    "--max-attributes 2 --regularization 1 --max-pairs 1 --missing learn --row-weights counts "
    "--class-weight a=2 --monotone a=+1 --monotone-class c --max-lines 5 --keep card.json "
    "--max-conditions 1 --bins a=1,2 --special a=-9 --pairs a,b --backoff 0 --numeric kernel"
)
SHARED_FLAGS = f"{TRAINING} --plot p.png"
COMMANDS = [
    "canvas",
    f"weights file {SHARED_FLAGS} {LEARNER} --tables",
    f"fit file --out m.json {TRAINING} {LEARNER} --stream --scheduler address --cutoff c=0.2",
    f"predict m.json file --out s.csv --keep k --reasons 2 --towards c {READING} "
    "--by-attribute --cutoff c=0.2 --force",
    f"check m.json file --out p.html --max-psi 0.2 --target t --weight w {READING} --cutoff c=0.2",
    "export m.json --out m.sql --table t --dialect mysql --points 1 --odds 2 "
    "--points-to-double 3 --good g --credit-points --cutoff c=0.2",
    f"compare a b {SHARED_FLAGS} --baseline kl --folds 3 --repeats 2 --seed 1 --paper --csv c.csv"
    " --measure accuracy,log-loss,auc,seconds --spread"
    " --learners kl,kl:mean,sbc,sbc:training,tan,refined,pairwise,compact,text,"
    "orange-nb,orange-tree,logistic,forest",
]


def public(name):
    return pkgutil.resolve_name(f"orangecontrib.weightedbayes.{name}")


@pytest.mark.parametrize("name, pinned", SIGNATURES.items())
def test_a_signature_only_gains_optional_arguments(name, pinned):
    found = list(inspect.signature(public(name)).parameters.values())
    spelt = [str(parameter.replace(annotation=parameter.empty)) for parameter in found]
    expected = pinned.split(", ")
    assert spelt[: len(expected)] == expected
    assert all(parameter.default is not parameter.empty for parameter in found[len(expected) :])


@pytest.mark.parametrize("form", ["{}NaiveBayesLearner", "estimators.{}NB"])
@pytest.mark.parametrize("kind, keywords", KEYWORDS.items())
def test_keywords(form, kind, keywords):
    found = inspect.signature(public(form.format(kind))).parameters
    for keyword in keywords.split():
        assert found[keyword].default == ("discretize" if keyword == "numeric" else None)


@pytest.mark.parametrize("name, base", BASES.items())
def test_base_classes(name, base):
    assert issubclass(public(name), base)


@pytest.mark.parametrize("name, choices", CHOICES.items())
def test_choices(name, choices):
    assert set(choices.split()) <= set(public(name))


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.split()[0])
def test_flags(command):
    assert callable(parser().parse_args(command.split()).run)


def test_members_and_columns_of_results():
    data = Table("titanic")
    model = SelectiveNaiveBayesLearner()(data)
    members = "attribute_weights attributes weight_meaning scheme scaling class_prob warnings"
    assert set(members.split()) <= set(dir(model))
    (breakdown,), trace = model.breakdown("sex"), model.search_trace
    for record, fields in [
        (model.explain(data), "prior contributions attributes classes"),
        (trace, "baseline steps stop_reason rejected"),
        (trace.steps[0], "attribute accuracy"),
        (breakdown, "name values weight scores information"),
        (
            breakdown.information,
            "counts value_probs class_probs prior kl ig average split gain_ratio",
        ),
    ]:
        assert record._fields == tuple(fields.split())
    for table, columns in [
        (model.weights_table(), "Feature,Weight,Average KL,Split information,Gain ratio,Values"),
        (model.values_table(), "Feature,Value,Count,P(a),N(yes),P(yes | a),KL,IG,Score(yes)"),
        (trace.to_table(), "Feature,Step,Accuracy,Gain"),
    ]:
        assert [name for name in columns.split(",") if name not in table.domain] == []
