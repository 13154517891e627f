"""The workbook, recalculated by LibreOffice, against the scorecard's own predictions."""

import math
import shutil
import subprocess
import zipfile
from functools import partial
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest
from Orange.data import Table
from Orange.preprocess import Normalize

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.common.messages import DataWarning
from orangecontrib.weightedbayes.features import Categorical, DateFormat, Datetime, Numeric, Word
from orangecontrib.weightedbayes.model.terms import About
from tests.scorecard.cards import (
    AWKWARD,
    NEW_YEAR,
    awkward,
    card_of,
    cycled,
    every_kind,
    with_codes_and_groups,
    with_equal_bins,
    with_levels,
)
from tests.scorecard.compact import ROWS, TOTALS, compact_card
from tests.scorecard.fitted import CASES, TEXTBOOK, fit

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
HEAD, PROBABILITIES, FIRST_CLASS = 8, 9, 5


def first_rows(make, n_rows):
    card, frame = make()
    return card, frame[:n_rows]


def edges():
    card, frame = every_kind(class_counts=np.array([9, 1]))
    on_and_beside_cuts = frame["amount"].to_numpy()[[0, 3, 4, 5, 7, 13, 15, 16, 17, 22]]
    return card, frame[:10].assign(amount=on_and_beside_cuts)


def tie():
    card = card_of([], "abc", intercept=np.array([-np.inf, 1, 1]))
    return card, pd.DataFrame({"unused": [1]})


def numbered():
    features = [
        Categorical("c", ("01", "2.0", "1-2")),
        Numeric("x", cuts=(np.inf,)),
    ]
    return card_of(features), cycled({"c": ["01", 1, "2.00", "1-2"], "x": [1e300, " NA", None]})


def respelt():
    known = ("red", "Red", "New York", "(other)")
    features = [Categorical(name, known, other=name == "pooled") for name in ("c", "pooled")]
    cells = ["\tRed\xa0", "RED", "new york ", "New  York", "n/a"]
    return card_of(features, pairs=[("c", "pooled")]), cycled({"c": cells, "pooled": cells[::-1]})


def unreadable():
    features = [Numeric("x", cuts=(1.0,)), Numeric("y", cuts=(1.0,), levels=("(other)",))]
    features.append(Datetime("day", cuts=(0.0,), format=DateFormat("%Y%m%d")))
    return card_of(features), cycled({"x": ["many"], "y": ["1.5"], "day": [20230229]})


def mistyped():
    cells = ["1O.5", " O.5", "no. 5", "<7", "≥7", "pending"]
    return card_of([Numeric("x", cuts=(1.0,), levels=("(other)",))]), cycled({"x": cells})


def dates_as_digits():
    day = Datetime("day", cuts=(NEW_YEAR,), form="date", format=DateFormat("%Y%m%d"))
    return card_of([day]), cycled({"day": [20231231, 20240101]})


def compact(n_classes):
    return compact_card(n_classes, worth=0.1), ROWS.astype(object).where(ROWS.notna(), None)


def on_the_cutoff(target):
    card, frame = first_rows(every_kind, 5)
    least = np.sort(card.predict_proba(frame)[:, target])[3]
    return card.with_cutoff(card.classes[target], least), frame


MODELS = {
    "cut-off for the first": partial(on_the_cutoff, 0),
    "cut-off for the second": partial(on_the_cutoff, 1),
    **{name: partial(first_rows, partial(fit, name), 2) for name in CASES},
    **TEXTBOOK,
    "every kind": edges,
    "huge scores": partial(first_rows, partial(every_kind, "abc", scale=1e3), 1),
    "awkward": partial(first_rows, awkward, 1),
    "tie": tie,
    "numbered": numbered,
    "respelt": respelt,
    "codes and groups": with_codes_and_groups,
    "levels": with_levels,
    "mistyped": mistyped,
    "digits": dates_as_digits,
    "equal bins": with_equal_bins,
    "compact": partial(compact, 2),
    "compact of three": partial(first_rows, partial(compact, 3), 1),
}


def typed(source, target, card, case):
    """Copy a workbook with a case's values in the calculator, and no formula's stored result."""
    book = openpyxl.load_workbook(source)
    for name, value, *_ in book.worksheets[0].iter_rows(min_row=HEAD + 1):
        if name.value in card.positions:
            value.value = case[name.value]
            if isinstance(value.value, str):
                value.data_type = "s"
    # openpyxl writes 16 digits, unless a number comes as text.
    for sheet in book.worksheets[:3]:
        for cell in (c for row in sheet.iter_rows() for c in row if isinstance(c.value, float)):
            cell.value, cell.data_type = repr(cell.value), "n"
    book.save(target)


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    """By model: the calculator as it was written, as LibreOffice shows it, and for each case."""
    folder, files = tmp_path_factory.mktemp("workbooks"), {}
    for name, make in (MODELS | {"unreadable": unreadable}).items():
        card, frame = make()
        card.to_excel(written := folder / f"{name}.xlsx")
        files[name] = [folder / f"{name} {i}.xlsx" for i in range(len(frame) + 1)]
        openpyxl.load_workbook(written).save(files[name][0])
        for path, case in zip(files[name][1:], frame.to_dict("records"), strict=True):
            typed(written, path, card, case)
    sheets = iter(by_libreoffice(sum(files.values(), []), folder))
    return {
        name: [shown(folder / f"{name}.xlsx"), *(next(sheets) for _ in paths)]
        for name, paths in files.items()
    }


def by_libreoffice(paths, folder):
    """Recalculate workbooks, and return their calculators."""
    if not (program := shutil.which("soffice")):
        pytest.skip("No LibreOffice: install Debian's libreoffice-calc.")
    command = [program, f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    command += ["--convert-to", "xlsx", "--outdir", folder / "out", *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return [shown(folder / "out" / path.name) for path in paths]


def shown(path):
    return openpyxl.load_workbook(path, data_only=True).worksheets[0]


@pytest.mark.parametrize("name", MODELS)
def test_formulas_give_our_probabilities_and_decision(recalculated, name):
    card, frame = MODELS[name]()
    sheets = recalculated[name][2:]
    columns = range(FIRST_CLASS, FIRST_CLASS + len(card.classes))
    found = [[sheet.cell(PROBABILITIES, column).value for column in columns] for sheet in sheets]
    np.testing.assert_allclose(found, card.predict_proba(frame), rtol=0, atol=1e-9)
    assert [sheet["B4"].value for sheet in sheets] == card.predict(frame).tolist()


@pytest.mark.parametrize("name", MODELS)
def test_stored_results_are_what_the_formulas_give(recalculated, name):
    stored, computed = (sum(sheet.values, ()) for sheet in recalculated[name][:2])
    # A formula's empty text reads back as None from one writer, and as "" from the other.
    stored, computed = ([c if c != "" else None for c in cells] for cells in (stored, computed))
    assert stored == pytest.approx(computed, abs=1e-9)


def test_points_are_600_at_fifty_to_one_and_20_more_for_double(recalculated):
    card, frame = edges()
    probabilities, good = card.predict_proba(frame), 0
    odds = probabilities[:, good] / probabilities[:, 1 - good]
    for sheet, expected in zip(recalculated["every kind"][2:], odds, strict=True):
        assert sheet["B6"].value == pytest.approx(600 + 20 * math.log2(expected / 50))
        assert sum(cell.value for cell in sheet["G"][11:]) == pytest.approx(sheet["B6"].value)


def test_a_value_that_cannot_be_read_gets_no_decision_and_an_unseen_one_is_named(recalculated):
    sheet = recalculated["unreadable"][2]
    assert [sheet[c].value for c in ("C13", "B4")] == [
        "Not understood",
        "None: correct the red value",
    ]
    assert sheet["C14"].value == sheet["C15"].value == "Not understood"
    assert not any(sheet[c].value for c in ("B5", "B6", "E9", "F9", "F11", "G11"))
    assert [s["C14"].value for s in recalculated["numbered"][2:5]] == ["< inf", *["(missing)"] * 2]
    assert recalculated["respelt"][3]["C13"].value == "Not seen in training: no evidence"


def test_a_compact_models_calculator_adds_its_whole_points(recalculated, tmp_path):
    for sheet, total in zip(recalculated["compact"][2:], TOTALS, strict=True):
        assert sheet["B6"].value == total == sum(cell.value for cell in sheet["G"][11:])
    card, frame = compact(3)
    totals = [cell.value for cell in recalculated["compact of three"][2][11][7:10]]
    assert totals == card.total_points(frame)[0].tolist()
    card.to_excel(tmp_path / "a.xlsx")
    lines = list(openpyxl.load_workbook(tmp_path / "a.xlsx")["Points"].values)[4:12]
    assert lines == list(card.points_frame().itertuples(index=False, name=None))


@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_the_tables_hold_the_effects_that_are_shown_elsewhere(tmp_path, classes):
    card = card_of([Categorical("c", ("x", "y"))], classes)
    card.to_excel(tmp_path / "a.xlsx")
    table = pd.read_excel(tmp_path / "a.xlsx", "Scores")
    for k, name in enumerate(classes):
        scores = card.terms[0].scores
        others = np.delete(scores, k, axis=1).mean(axis=1)
        np.testing.assert_allclose(table[f"Effect on {name}"], scores[:, k] - others)


def test_neighbouring_bins_with_equal_scores_are_listed_as_one(tmp_path):
    with_equal_bins()[0].to_excel(tmp_path / "a.xlsx")
    singles, pairs = (pd.read_excel(tmp_path / "a.xlsx", name) for name in ("Scores", "Pairs"))
    assert singles["Value"][:4].tolist() == ["< 11", "11 - 15", "≥ 15", "(missing)"]
    assert singles["Training rows"][:4].tolist() == [2, 8, 2, 2]
    assert pairs["First value"].unique().tolist() == ["< 13", "≥ 13", "(missing)"]


@pytest.mark.parametrize("odd", ["\0", "\x01", "\x0b", "\x1b", "\uffff", "\ud800", "<r>\x02</r>"])
def test_a_control_character_in_any_name_leaves_the_file_sound(tmp_path, odd):
    features = [Categorical(f"{odd}{i}", (odd, "b")) for i in range(2)]
    pairs, about = [(f"{odd}0", f"{odd}1")], About(data=odd, warnings=(odd,))
    card = card_of(features, [odd, f"{odd}b"], pairs, target=odd, about=about)
    card.to_excel(path := tmp_path / "a.xlsx")
    with zipfile.ZipFile(path) as archive:
        assert all(ElementTree.fromstring(archive.read(name)).tag for name in archive.namelist())


def test_the_scale_of_the_points_can_be_chosen(tmp_path):
    card = card_of([], intercept=np.log([1, 40]))
    card.to_excel(tmp_path / "a.xlsx", points=500, odds=10, points_to_double=30)
    card.to_excel(tmp_path / "b.xlsx", odds=1 / 40, good="no")
    assert [shown(tmp_path / f"{n}.xlsx")["B6"].value for n in "ab"] == pytest.approx([560, 600])
    with pytest.raises(ValueError, match="odds and points_to_double must be above 0"):
        card.to_excel(tmp_path / "c.xlsx", odds=0)


def test_there_are_no_points_until_an_unsettled_good_class_is_chosen(recalculated, tmp_path):
    sheet = recalculated["tie"][2]
    assert not sheet["B6"].value and sheet["C6"].value.startswith("Choose the good class")
    assert recalculated["every kind"][2]["C6"].value == "More points favour no"
    with pytest.raises(ValueError, match="Name it with --good"):
        compact_card().to_excel(tmp_path / "a.xlsx", odds=10)


def test_text_stays_text_and_the_weights_are_drawn(tmp_path):
    awkward()[0].to_excel(path := tmp_path / "model.xlsx")
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["Calculator", "Scores", "Pairs", "Weights", "About"]
    for sheet in book.worksheets[:4]:
        cells = [cell for row in sheet.iter_rows() for cell in row]
        assert set(AWKWARD[:-1]) <= {cell.value for cell in cells if cell.data_type == "s"}
        assert not any(
            cell.hyperlink or cell.value == "=1+1" and cell.data_type == "f" for cell in cells
        )
    assert b"Weights!$B$2:$B$19" in zipfile.ZipFile(path).read("xl/charts/chart1.xml")


def test_a_model_with_preprocessors_says_which_columns_it_expects(tmp_path):
    card = WeightedNaiveBayesLearner(preprocessors=[Normalize()])(Table("iris")).scorecard
    with pytest.warns(DataWarning, match="after preprocessors"):
        card.to_excel(tmp_path / "model.xlsx")
    book = openpyxl.load_workbook(tmp_path / "model.xlsx")
    assert "preprocessed" in book["Calculator"]["A2"].value
    assert "'petal width'" in {row[0]: row[1] for row in book["About"].values}["Preprocessors"]


@pytest.mark.parametrize(
    "features, message",
    [
        ([Word(f"w{i}", cuts=(0.5,)) for i in range(2000)], "2,000 attributes"),
        ([Categorical("id", tuple(map(str, range(200_000))))], "400,002 scores"),
        ([Categorical("c", ("x" * 40_000,))], "at most 32,767 characters"),
    ],
)
def test_a_refusal_leaves_the_old_file(tmp_path, features, message):
    (path := tmp_path / "model.xlsx").write_text("old", "utf-8")
    with pytest.raises(ValueError, match=message):
        card_of(features).to_excel(path)
    assert [file.read_text("utf-8") for file in tmp_path.iterdir()] == ["old"]
