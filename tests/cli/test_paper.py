import csv
from pathlib import Path

import numpy as np
import pytest
from Orange.data import Table

from tests.shared_data import SHARED

PAGE = Path(__file__).resolve().parents[2] / "doc" / "paper.md"


def rows_of(name):
    if not (SHARED / "uci" / name).is_file():
        pytest.skip(f"the rest needs ../shared/uci/{name}")
    with (SHARED / "uci" / name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    "name, published",
    [
        ("Iris.arff", ["94.0", "97.3", "94.0"]),
        ("dataset_31_credit-g.arff", ["75.6", "74.1", "70.0"]),
        ("pima_diabetes.arff", ["75.3", "75.5", "68.8"]),
        ("lymphography.tab", ["85.3", "79.0", "75.5"]),
    ],
)
def test_usual_file_names(run, name, published):
    Table("iris").save(name)
    assert run("compare", name, "--paper", "--folds", 2).row(Path(name).stem)[3:] == published


def test_another_data_set_gets_no_published_figure(run):
    done = run("compare", "iris", "titanic", "--paper", "--folds", 2)
    assert done.row("titanic")[3:] == done.row("Mean")[3:] == ["-"] * 3
    assert "titanic: The paper has no data set of this name" in done.err


@pytest.fixture
def done(run):
    if not (SHARED / "uci" / "paper").is_dir():
        pytest.skip("needs the paper's data sets in ../shared/uci/paper")
    return run("compare", SHARED / "uci" / "paper", "--paper")


def test_the_experiment(done):
    assert done.status == 0
    assert done.row("Mean")[:3] == ["81.2", "80.3", "79.9"]
    assert "kl:mean is 1.6 points from paper WNB" in done.out
    assert done.out in PAGE.read_text(encoding="utf-8")
    for row in rows_of("published.csv"):
        assert done.row(row["data"])[3:] == [row["NB"], row["SBC"], row["WNB"]]
    # An independent implementation. Its SBC breaks ties by column order, keeps the scored row in
    # the prior, and puts a value that equals a cut in the lower bin, which shows on small sets.
    for row in rows_of("baselines.csv")[:12]:
        theirs = [float(row[f"prototype_{name}"]) for name in ("uniform", "sbc", "kl_mean")]
        gaps = np.abs(np.array(done.row(row["data"])[:3], float) - theirs)
        assert (gaps.round(1) <= [1, 3, 0.5]).all(), row["data"]
