import csv
import errno
import shutil
import sys
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from Orange.classification import (
    LogisticRegressionLearner,
    NaiveBayesLearner,
    RandomForestLearner,
    TreeLearner,
)
from Orange.data import Table
from Orange.evaluation import AUC, CA, CrossValidation, LogLoss
from scipy import stats

from orangecontrib.weightedbayes import (
    CompactNaiveBayesLearner,
    PairwiseNaiveBayesLearner,
    RefinedNaiveBayesLearner,
    SelectiveNaiveBayesLearner,
    TreeAugmentedNaiveBayesLearner,
    WeightedNaiveBayesLearner,
    compare,
)
from orangecontrib.weightedbayes.learners import SCHEMES
from orangecontrib.weightedbayes.report.experiments import comparison, significance
from tests.tables import mixed


def saved(name, data=None):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    (Table("iris") if data is None else data).save(name)
    return name


def written(name="out.csv"):
    with open(name, newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def figures():
    return np.array([row[2:] for row in written()[1:]], dtype=float)


def test_every_learner_and_measure_equals_oranges_own_evaluation(run):
    learners = {
        **{scheme: WeightedNaiveBayesLearner(scheme) for scheme in SCHEMES},
        "sbc": SelectiveNaiveBayesLearner(),
        "sbc:training": SelectiveNaiveBayesLearner("training"),
        "tan": TreeAugmentedNaiveBayesLearner(),
        "refined": RefinedNaiveBayesLearner(),
        "pairwise": PairwiseNaiveBayesLearner(),
        "compact": CompactNaiveBayesLearner(),
        "orange-nb": NaiveBayesLearner(),
        "orange-tree": TreeLearner(binarize=True, min_samples_leaf=2, min_samples_split=5),
        "logistic": LogisticRegressionLearner(),
        "forest": RandomForestLearner(n_estimators=100, random_state=4),
        "kl:mean": WeightedNaiveBayesLearner("kl", "mean"),
    }
    options = "--learners all,kl:mean --measure all --folds 3 --seed 4 --csv out.csv"
    done = run("compare", "heart_disease", *options.split())
    assert (done.status, done.err) == (0, "")
    assert written()[0] == ["data", "measure", *learners]
    results = CrossValidation(k=3, random_state=4)(Table("heart_disease"), list(learners.values()))
    expected = [100 * CA(results), LogLoss(results), AUC(results)]
    np.testing.assert_allclose(figures(), expected, atol=1e-5)
    np.testing.assert_allclose(np.array(done.rows("heart_disease"), float), expected, atol=0.051)


def test_the_summary_over_data_sets(run):
    for seed in range(7):
        saved(f"sets/{seed}.arff", mixed(150, seed))
    options = "--learners kl,uniform --baseline uniform --measure log-loss --folds 2 --csv out.csv"
    done = run("compare", "sets", *options.split())
    kl, uniform = figures().T
    assert done.row("Mean") == [f"{kl.mean():.3f}", f"{uniform.mean():.3f}"]
    counts = [(kl < uniform).sum(), (kl == uniform).sum(), (kl > uniform).sum()]
    assert done.row("Wins/ties/losses") == ["/".join(map(str, counts)), "baseline"]
    assert done.row("p") == [f"{stats.wilcoxon(kl, uniform).pvalue:.3f}"]


def test_repeats_are_averaged_and_one_data_set_is_tested_over_its_folds(run):
    learners = [WeightedNaiveBayesLearner(), NaiveBayesLearner()]
    repeats = [CrossValidation(k=5, random_state=seed)(Table("iris"), learners) for seed in (0, 1)]
    done = run("compare", "iris", "--learners", "kl,orange-nb", "--folds", 5, "--repeats", 2)
    assert done.row("iris") == [f"{100 * a:.1f}" for a in np.mean(list(map(CA, repeats)), axis=0)]
    by_fold = np.array([CA(results.get_fold(i)) for results in repeats for i in range(5)])
    # Nadeau and Bengio's correction turns the plain test's 1/10 into 1/10 + 1/4.
    t = stats.ttest_rel(*by_fold.T).statistic * (0.1 / 0.35) ** 0.5
    assert done.row("p") == [f"{2 * stats.t.sf(abs(t), 9):.3f}"]


def test_a_class_without_rows_has_a_log_loss_and_an_auc(run):
    saved("two.arff", Table("iris")[:100])
    done = run("compare", "two.arff", "--learners", "kl,logistic", "--measure", "log-loss,auc")
    losses, aucs = np.array(done.rows("two"), float)
    assert (losses < 0.1).all() and (aucs == 1).all()


def test_an_unreadable_file_costs_only_itself(run):
    saved("sets/a.arff")
    saved("sets/deeper/c.tab")
    Path("sets/b.arff").write_text("@relation r\n@attribute x real\n@data\ntall", "utf-8")
    for unrelated in ("README.txt", ".hidden.arff", "~$lock.xlsx"):
        Path("sets", unrelated).write_text("words", "utf-8")
    done = run("compare", "sets", "sets/a.arff", "--learners", "kl")
    assert done.status == 1 and done.err.count("\n") == 1 and "b.arff: Line 4" in done.err
    assert done.rows("a") == done.rows("c") == done.rows("Mean") == [["94.0"]]


def test_a_failing_learner_costs_only_its_cell(run, monkeypatch):
    def fit(self, data):
        if data.domain.class_var.name == "iris":
            raise RuntimeError("no fit")
        return original(self, data)

    original = NaiveBayesLearner.fit_storage
    monkeypatch.setattr(NaiveBayesLearner, "fit_storage", fit)
    done = run("compare", "iris", "titanic", "--learners", "kl,orange-nb")
    assert done.status == 1 and "iris: orange-nb: no fit" in done.err
    assert done.row("iris") == ["94.0", "-"] and done.row("Mean") == done.row("titanic")


def test_an_interrupted_run_keeps_the_finished_data_sets(run, monkeypatch):
    def fit(self, data):
        if data.domain.class_var.name == "survived":
            raise KeyboardInterrupt
        return original(self, data)

    original = NaiveBayesLearner.fit_storage
    monkeypatch.setattr(NaiveBayesLearner, "fit_storage", fit)
    done = run("compare", "iris", "titanic", "--learners", "kl,orange-nb", "--csv", "out.csv")
    assert done.status == 130 and done.row("iris")[0] == "94.0"
    assert [row[0] for row in written()] == ["data", "iris"]


def test_ignored_columns_are_left_out_where_they_occur(run):
    ignored = ["--ignore", "sex", "--ignore", "status", "--ignore", "age ", "--ignore", "colour"]
    done = run("compare", "iris", "titanic", "--learners", "kl", *ignored)
    assert done.row("iris") == ["94.0"]
    assert "titanic: There is no column to predict" in done.err
    assert "No data set has the column 'colour'" in done.err
    by_age = Table("titanic")[:, ["age", "survived"]]
    (accuracy,) = CA(CrossValidation(k=10)(by_age, [WeightedNaiveBayesLearner()]))
    done = run("compare", "titanic", "--learners", "kl", *ignored[:4])
    assert done.row("titanic") == [f"{100 * accuracy:.1f}"]


def test_an_empty_folder(run):
    assert "holds no ARFF" in run("compare", ".").refused()


def test_files_of_one_name_are_told_apart(run):
    done = run("compare", saved("a/x.arff"), saved("b/x.arff"), "--learners", "kl")
    assert done.rows(str(Path("a/x.arff"))) == done.rows(str(Path("b/x.arff"))) == [["94.0"]]


def test_csv_cells_are_not_formulas(run):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "a;=1"]
    for name in names:
        shutil.copy(saved("iris.arff"), f"{name}.arff")
    paths = [f"./{name}.arff" for name in names]
    run("compare", *paths, "--learners", "kl", "--folds", 2, "--csv", "out.csv")
    assert [row[0] for row in written()[1:]] == [f"'{name}" for name in names[:-1]] + names[-1:]
    assert '"a;=1"' in Path("out.csv").read_text("utf-8")


def test_results_never_replace_data(run):
    saved("sets/other.arff")
    before = Path(saved("sets/data.csv")).read_bytes()
    for path in ("sets/data.csv", "sets"):
        assert "cannot be written" in run("compare", path, "--csv", "sets/data.csv").refused()
    assert Path("sets/data.csv").read_bytes() == before


def test_a_glob_after_csv_costs_no_data_file(run):
    first, second = saved("a.csv"), saved("b.csv")
    before = Path(first).read_bytes()
    assert "a.csv is not an earlier result" in run("compare", "--csv", first, second).refused()
    assert Path(first).read_bytes() == before


def test_a_failed_write_keeps_the_earlier_results(run, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    command = "compare iris --learners kl --folds 2 --csv out.csv"
    assert run(*command.split()).status == 0
    before = Path("out.csv").read_bytes()
    monkeypatch.setattr(comparison, "as_text", full)
    assert "No space left" in run(*command.split()).err
    assert Path("out.csv").read_bytes() == before and len(list(Path().iterdir())) == 1


@pytest.mark.parametrize(
    "differences",
    [[1, 1, 1, 1, 0], [3, -1, 2, 2, -2, 0, 5], [-1, -2, -3, -4, -5, -6], [1, -1], [0]],
)
def test_wilcoxons_p_counts_every_way_to_sign_the_ranks(differences):
    signed = np.array([d for d in differences if d])
    ranks = stats.rankdata(abs(signed))
    sums = [abs(ranks @ signs) for signs in product([1, -1], repeat=len(ranks))]
    expected = np.mean(np.array(sums) >= abs(ranks @ np.sign(signed)))
    assert significance.over_data_sets(np.array(differences, float)) == pytest.approx(expected)


def test_earlier_results_in_the_folder_are_replaced_and_not_read(run):
    saved("sets/a.arff")
    for _ in range(2):
        done = run("compare", "sets", "--learners", "kl", "--csv", "sets/out.csv")
        assert (done.status, done.err, len(written("sets/out.csv"))) == (0, "", 2)


def test_the_plot_names_everything(run):
    options = "--learners kl,sbc --measure accuracy,auc --paper --folds 2 --plot out.svg"
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        run("compare", "iris", "titanic", *options.split())
    texts = {text.strip() for text in ElementTree.parse("out.svg").getroot().itertext()}
    assert {"iris", "titanic", "Mean", "kl", "sbc", "paper WNB", "AUC; higher is better"} <= texts


def test_a_terminal_gets_a_progress_bar(run, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    frames = run("compare", "iris", "--learners", "kl,sbc").err.split("\r")
    assert any(frame.startswith("[##########          ]  50% iris") for frame in frames)
    assert not frames[-2].strip()


@pytest.mark.parametrize(
    "options, status, message",
    [
        ("--learners kl,tre", 2, "no learner 'tre'"),
        ("--measure f1", 2, "'f1' is not one of accuracy"),
        ("--folds 1", 2, "from 2"),
        ("--repeats 0", 2, "from 1"),
        ("--csv nowhere/out.csv", 1, "no folder"),
        ("--learners kl --baseline sbc", 1, "'sbc' is not among kl"),
        ("--folds 151", 1, "150 rows cannot be split"),
    ],
)
def test_wrong_arguments(run, options, status, message):
    assert message in run("compare", "iris", *options.split()).refused(status)


def test_a_scheme_is_not_headed_as_a_tree_or_an_svm(run):
    options = "--learners tree,svm:mean,orange-tree --baseline tree --folds 2 --csv out.csv"
    done = run("compare", "iris", *options.split())
    assert "  tree-weighted NB  svm-weighted NB:mean  orange-tree\n" in done.out
    assert "tested against tree-weighted NB." in done.out
    assert written()[0][2:] == ["tree", "svm:mean", "orange-tree"]


def test_the_spread_is_that_of_a_script(run):
    learners = [WeightedNaiveBayesLearner("kl", "mean"), WeightedNaiveBayesLearner()]
    _, ours = compare(["heart_disease"], learners).summary("log_loss").itertuples()
    options = "--learners kl:mean,kl --spread --measure log-loss,seconds"
    done = run("compare", "heart_disease", *options.split())
    assert ours.p < 0.05
    assert done.row("heart_disease")[3:] == [f"{ours.mean:.3f}", "±", f"{ours.sd:.3f}", "v"]
    assert done.row("Significant (v/ /*)") == ["1/0/0"] and "Time per fold (s)" in done.out
