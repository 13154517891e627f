"""The law of reading, on seeded messy tables.

Every route gives the same scorecard, and a row scores the same alone, in any batch, in any
partition, by every route and in every export.
"""

import io
import pickle
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose
from Orange.data import DiscreteVariable, Domain, StringVariable, Table

from orangecontrib.weightedbayes import Scorecard, ScorecardModel, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.cli import main
from orangecontrib.weightedbayes.estimators import CompactNB, PairwiseNB, WeightedNB
from orangecontrib.weightedbayes.io import files
from tests.scorecard import test_workbook as workbooks
from tests.scorecard.databases import database  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.weightedbayes.DataWarning")

N = 900
GERMAN = str.maketrans(".,", ",.")
AMOUNTS = ["${:,.2f}".format, lambda v: f"{v:,.2f} €".translate(GERMAN), "{:.2f} kg".format]
DATES = ["%d.%m.%Y", "%m/%d/%y", "%d %b %Y"]
BLANKS = ["", "NA", "?", "null"]


def messy(seed):
    """Returns a table as clean values, and as someone might have typed it."""
    random = np.random.default_rng(seed)
    y = random.integers(2 + seed % 2, size=N)
    common = random.random(N) < 0.85
    clean = pd.DataFrame(
        {
            "row": np.arange(N),
            "email": [f"p{i}@example.org" for i in random.permutation(N)],
            "amount": random.gamma(3, 500 + 400 * y).round(2),
            "rate": random.integers(10, 200, N) + 40 * y,
            "opened": pd.Timestamp("1985")
            + pd.to_timedelta(random.integers(4000, size=N) + 900 * y, "D"),
            "flag": (random.random(N) < 0.3 + 0.2 * y).astype(int),
            "tick": np.where(random.random(N) < 0.2 + 0.3 * y, 1, np.nan),
            "postcode": np.array(["01002", "02134", "10001", "90210"])[
                random.integers(2, size=N) + y
            ],
            "shop": [
                f"s{i}"
                for i in np.where(common, random.integers(40, size=N) + 10 * y, np.arange(N) + 99)
            ],
            "lab": np.where(
                random.random(N) < 0.1 + 0.15 * y, "<0.5", random.gamma(2, 1 + y).round(1) + 0.5
            ),
            "town": np.array(["Ulm", "Zürich", "서울", "Kiel"])[random.integers(2, size=N) + y],
        }
    )
    typed = clean.astype(str).assign(
        amount=clean["amount"].map(AMOUNTS[seed % 3]),
        rate=[f"{v / 10}%" for v in clean["rate"]],
        opened=clean["opened"].dt.strftime(DATES[seed % 3]),
        tick=np.where(clean["tick"] == 1, "1", ""),
        town=clean["town"] + random.choice(["", " ", "\xa0"], N),
    )
    clean["rate"] /= 1000
    for name in "amount", "opened", "town":
        blank = random.random(N) < 0.1
        clean[name], typed[name] = (
            clean[name].mask(blank),
            typed[name].mask(blank, random.choice(BLANKS, N)),
        )
    return clean, typed, pd.Series(np.array(["bad", "good", "late"])[y], name="status")


def by_command(*arguments):
    assert main(["fit", *arguments, "--out", "m.json"]) == 0
    return Scorecard.load("m.json")


def in_batches(X, y):
    estimator = WeightedNB()
    for start in range(0, N, 300):
        estimator.partial_fit(X[start : start + 300], y[start : start + 300])
    return estimator.scorecard_


def as_text_metas(X, y):
    target = DiscreteVariable(y.name, sorted(set(y)))
    domain = Domain([], target, list(map(StringVariable, X)))
    return Table.from_numpy(domain, np.empty((N, 0)), y.map(target.to_val).to_numpy(), X.to_numpy())


def assert_same(card, wanted, route):
    def plain(features):
        return [{k: v for k, v in feature.state().items() if k != "format"} for feature in features]

    assert (card.classes, plain(card.features)) == (wanted.classes, plain(wanted.features)), route
    for ours, theirs in zip(card.terms, wanted.terms, strict=True):
        assert_allclose(ours.counts, theirs.counts, err_msg=route)
        assert_allclose(ours.scores, theirs.scores, atol=1e-6, err_msg=route)


@pytest.mark.parametrize("seed", range(3))
def test_every_route_gives_the_same_scorecard(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(files, "TEXT_CELLS", 3000)
    clean, typed, y = messy(seed)
    rows = typed.join(y)
    save(rows, seed)
    clean.join(y).to_excel("t.xlsx", index=False)

    wanted = WeightedNB().fit(clean, y).scorecard_
    assert wanted.about.left_out == ("row", "email") and wanted.feature("shop").other
    kinds = "number number time number category number category number category"
    assert [feature.kind for feature in wanted.features] == kinds.split()
    text = {"pandas": typed, "polars": pl.from_pandas(typed), "Arrow": pa.table(typed)}
    cards = {name: WeightedNB().fit(X, y).scorecard_ for name, X in text.items()}
    cards |= {name: by_command(name) for name in ("t.csv", "t.parquet", "folder")}
    cards |= {f"streamed {name}": by_command(name, "--stream") for name in ("t.csv", "folder")}
    cards["Dask"] = WeightedNB().fit(dd.from_pandas(rows, npartitions=3), "status").scorecard_
    cards["batches"] = in_batches(typed, y)
    assert len({card.features for card in cards.values()}) == 1  # their formats too
    cards["typed polars"] = WeightedNB().fit(pl.from_pandas(clean), pl.from_pandas(y)).scorecard_
    cards["workbook"] = by_command("t.xlsx")
    for route, card in cards.items():
        assert_same(card, wanted, route)

    # Orange keeps such columns as text metas, which count only if their types are set.
    types = {f.name: f.kind for f in wanted.features}
    declared = typed[list(types)].assign(town=typed["town"].replace(BLANKS, ""))
    by_orange = WeightedNaiveBayesLearner(types=types)(as_text_metas(declared, y)).scorecard
    assert_same(by_orange, WeightedNB(types=types).fit(declared, y).scorecard_, "Orange")


def save(rows, seed):
    rows.to_csv("t.csv", index=False, sep=",;\t"[seed])
    rows.to_parquet("t.parquet")
    Path("folder").mkdir()
    rows[:200].to_csv("folder/a.csv.gz", index=False)
    rows[200:].to_parquet("folder/b.parquet")


@cache
def case(seed):
    """Returns a model, new rows with some unseen cells, and each row's probabilities alone."""
    _, typed, y = messy(seed)
    model = [WeightedNB(), PairwiseNB(pairs=[("lab", "town")]), CompactNB()][seed]
    model.fit(typed[:650], y[:650])
    new = typed[650:].reset_index(drop=True)
    new.loc[::7, "town"], new.loc[::11, "lab"] = "Oslo", ">90"
    new.loc[::5, "amount"], new.loc[::6, "opened"] = "1234.5", "1999-12-31"  # the plain formats
    alone = np.vstack([model.scorecard_.predict_proba(row) for row in new.to_dict("records")])
    assert len(np.unique(alone[:, 0])) > 30
    return model, new, alone


@pytest.mark.parametrize("seed", range(3))
def test_a_row_scores_the_same_in_any_company_and_by_every_route(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model, new, alone = case(seed)
    model.scorecard_.save("m.json")
    card, random = Scorecard.load("m.json"), np.random.default_rng(seed)
    for rows in np.split(random.permutation(len(new)), [2, 9, 60]):
        assert_allclose(card.predict_proba(new.iloc[rows]), alone[rows], atol=1e-12)
    mistyped = new[:1].assign(amount="3,5.1", opened="31/31/2020")
    assert_allclose(card.predict_proba(pd.concat([mistyped, new]))[1:], alone, atol=1e-12)

    backwards = new[list(new)[::-1]]
    found = {
        "polars": card.predict_proba(pl.from_pandas(backwards)),
        "Arrow": card.predict_proba(pa.table(backwards)),
        "pickle": pickle.loads(pickle.dumps(model)).predict_proba(new),
        "Dask": model.predict_proba(dd.from_pandas(new, npartitions=4)).compute(),
    }
    in_orange = ScorecardModel.from_scorecard(card)
    metas = Domain([], metas=list(map(StringVariable, new)))
    table = Table.from_numpy(metas, np.empty((len(new), 0)), metas=new.to_numpy())
    found["Orange"] = in_orange(table, in_orange.Probs)
    for route, probabilities in found.items():
        assert_allclose(probabilities, alone, atol=1e-12, err_msg=route)
    save(new, seed)
    for name in "t.csv", "t.parquet", "folder":
        with redirect_stdout(out := io.StringIO()):
            assert main(["predict", "m.json", name]) == 0
        scores = pd.read_csv(io.StringIO(out.getvalue()))
        assert_allclose(scores["P(bad)"], alone[:, 0], atol=1e-6, err_msg=name)


@pytest.mark.parametrize("seed", range(3))
def test_a_row_scores_the_same_in_a_query(seed, database):  # noqa: F811
    model, new, alone = case(seed)
    _, results = database.results(model.scorecard_, new, dict.fromkeys(new, "TEXT"))
    assert_allclose(results[:, 1 : 1 + alone.shape[1]].astype(float), alone, rtol=0, atol=1e-9)


def test_a_row_scores_the_same_in_a_workbook(tmp_path):
    """A spreadsheet turns the numbers and dates that are typed into it into values."""
    paths, expected = [], []
    for seed in range(3):
        model, new, alone = case(seed)
        card = model.scorecard_
        card.to_excel(book := tmp_path / f"{seed}.xlsx")
        entered = messy(seed)[0][650:].reset_index(drop=True)[["amount", "rate", "opened"]]
        for name in "flag", "tick", "postcode":
            entered[name] = pd.to_numeric(new[name])
        entered = new.assign(**entered.astype(object).where(entered.notna(), None))
        entered["lab"] = [cell if cell[0] in "<>" else float(cell) for cell in new["lab"]]
        for row in 1, 7, 11, 13:
            paths.append(tmp_path / f"{seed} {row}.xlsx")
            workbooks.typed(book, paths[-1], card, entered.iloc[row].to_dict())
            expected.append(alone[row, 0])
    sheets = workbooks.by_libreoffice(paths, tmp_path)
    found = [sheet.cell(workbooks.PROBABILITIES, workbooks.FIRST_CLASS).value for sheet in sheets]
    assert_allclose(found, expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("extra", [[], ["new", "gift"], {"street": "Main", "number": 1}])
def test_a_record_with_a_nested_field_is_one_row(extra):
    model = WeightedNB().fit({"km": list(range(40))}, ["near"] * 20 + ["far"] * 20)
    assert model.predict({"km": 35, "extra": extra}).tolist() == ["far"]


@pytest.mark.parametrize(
    "first, later, classes",
    [
        (["no", "yes"], ["NO", "Yes"], ("no", "yes")),
        (["no", "yes"], ["no ", "yes\xa0"], ("no", "yes")),
        (["False", "True"], ["0", "1"], ("0", "1")),
    ],
)
def test_a_files_classes_are_merged_and_given_labels_are_not(
    first, later, classes, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(files, "TEXT_CELLS", 400)
    X = pd.DataFrame({"km": np.random.default_rng(0).normal(np.arange(N) % 2)})
    y = pd.Series(first * 300 + later * 150, name="y")
    X.join(y).to_csv("t.csv", index=False)
    merged = by_command("t.csv")
    assert (merged.classes, merged.class_counts.tolist()) == (classes, [450, 450])
    assert_same(by_command("t.csv", "--stream"), merged, "stream")

    given = WeightedNB().fit(X, y).scorecard_
    assert given.classes == tuple(sorted(first + later))
    assert_same(in_batches(X, y), given, "batches")
    parts = dd.from_pandas(X.join(y), npartitions=3)
    assert_same(WeightedNB().fit(parts, "y").scorecard_, given, "Dask")
