"""Classes are the same by every route, and labels that are given stay as they are."""

import numpy as np
import pandas as pd
import pytest

from orangecontrib.weightedbayes import Scorecard
from orangecontrib.weightedbayes.cli import main
from orangecontrib.weightedbayes.estimators import WeightedNB

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.weightedbayes.DataWarning")


def rows_of(labels):
    return pd.DataFrame({"x": [f"v{i}" for i in range(len(labels))] * 10, "y": labels * 10})


def by_the_command(frame, folder, *options):
    frame.to_csv(folder / "rows.csv", index=False)
    out = folder / "model.json"
    assert main(["fit", str(folder / "rows.csv"), "--out", str(out), *options]) == 0
    return Scorecard.load(out)


@pytest.mark.parametrize(
    "labels",
    [["Polish", "polish"], ["5%", "20%"], ["1.5", "1.50"], ["?", "NA", "nan"], ["1", "1.0", "1 "]],
)
@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_labels_that_are_given_are_classes_as_they_stand(labels, method):
    rows = rows_of(labels)
    estimator = getattr(WeightedNB(), method)(rows[["x"]], rows.y)
    assert list(estimator.classes_) == list(estimator.scorecard_.classes) == sorted(labels)
    assert estimator.score(rows[["x"]], rows.y) == 1


@pytest.mark.parametrize(
    "labels",
    [["AABB", "AaBb", "AAbb", "aabb"], ["NULL", "effect"], ["NA", "no", "yes"], ["5%", "20%"]],
)
@pytest.mark.parametrize("options", [[], ["--stream"]])
def test_a_file_has_the_classes_of_a_script(labels, options, tmp_path):
    rows = rows_of(labels)
    card, estimator = (
        by_the_command(rows, tmp_path, *options),
        WeightedNB().fit(rows[["x"]], rows.y),
    )
    assert card.classes == estimator.scorecard_.classes == tuple(sorted(labels))
    np.testing.assert_allclose(card.predict_proba(rows), estimator.predict_proba(rows))


def test_a_files_classes_merge_the_usual_letter_cases_and_na_among_numbers_is_missing(tmp_path):
    assert len(by_the_command(rows_of(["yes", "YES", "no"]), tmp_path).classes) == 2
    card = by_the_command(rows_of(["0", "1", "NA"]), tmp_path)
    assert (card.classes, card.about.rows) == (("0", "1"), 20)


def test_amounts_with_a_unit_are_no_target_of_a_file(tmp_path, capsys):
    rows_of([f"{50 + i} kg" for i in range(40)]).to_csv(tmp_path / "rows.csv", index=False)
    assert main(["fit", str(tmp_path / "rows.csv"), "--out", str(tmp_path / "model.json")])
    assert "is numeric" in capsys.readouterr().err
