"""Seeded messy tables give the same scorecard by every route, and are scored alike by each."""

import io
from contextlib import redirect_stdout

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose
from Orange.data import DiscreteVariable, Domain, StringVariable, Table

from orangecontrib.weightedbayes import Scorecard, WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.cli import main
from orangecontrib.weightedbayes.estimators import WeightedNB
from orangecontrib.weightedbayes.io import files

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
def test_every_route_gives_the_same_scorecard_and_the_same_scores(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(files, "TEXT_CELLS", 3000)
    clean, typed, y = messy(seed)
    rows = typed.join(y)
    rows.to_csv("t.csv", index=False, sep=",;\t"[seed])
    rows.to_parquet("t.parquet")
    clean.join(y).to_excel("t.xlsx", index=False)
    (tmp_path / "folder").mkdir()
    rows[:200].to_csv("folder/a.csv.gz", index=False)
    rows[200:].to_parquet("folder/b.parquet")

    wanted = WeightedNB().fit(clean, y).scorecard_
    assert wanted.about.left_out == ("row", "email") and wanted.feature("shop").other
    kinds = ["number", "number", "time", "number", "category", "category", "category", "category"]
    assert [feature.kind for feature in wanted.features] == kinds
    text = {"pandas": typed, "polars": pl.from_pandas(typed), "Arrow": pa.table(typed)}
    cards = {name: WeightedNB().fit(X, y).scorecard_ for name, X in text.items()}
    cards |= {name: by_command(name) for name in ("t.csv", "t.parquet", "folder")}
    cards |= {f"streamed {name}": by_command(name, "--stream") for name in ("t.csv", "folder")}
    cards["Dask"] = WeightedNB().fit(dd.from_pandas(rows, npartitions=3), "status").scorecard_
    cards["batches"] = in_batches(typed, y)
    types = {
        f.name: f.kind
        for f in wanted.features
        if f.name not in ("amount", "opened", "rate", "shop")
    }
    declared = typed.assign(town=typed["town"].replace(BLANKS, ""))  # a declared NA is a category
    model = WeightedNaiveBayesLearner(types=types)(table := as_text_metas(declared, y))
    cards["Orange"] = model.scorecard
    assert len({card.features for card in cards.values()}) == 1  # their spellings too
    cards["typed polars"] = WeightedNB().fit(pl.from_pandas(clean), pl.from_pandas(y)).scorecard_
    cards["workbook"] = by_command("t.xlsx")
    for route, card in cards.items():
        assert_same(card, wanted, route)

    card, expected = by_command("t.csv"), wanted.predict_proba(clean)
    backwards = list(typed)[::-1]
    for new in clean, typed, text["polars"][backwards], text["Arrow"].select(backwards):
        assert_allclose(card.predict_proba(new), expected, atol=1e-6)
    assert_allclose(model(table, model.Probs), expected, atol=1e-6)
    for i, row in enumerate(typed[:20].to_dict("records")):
        assert_allclose(card.predict_proba(row), expected[[i]], atol=1e-6)
    for name in "t.csv", "t.parquet", "t.xlsx", "folder":
        with redirect_stdout(out := io.StringIO()):
            assert main(["predict", "m.json", name]) == 0
        scores = pd.read_csv(io.StringIO(out.getvalue()))
        assert_allclose(scores["P(bad)"], expected[:, 0], atol=1e-6, err_msg=name)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_categories_that_oranges_reader_takes_for_text_are_used(tmp_path):
    rows, path = np.arange(120), str(tmp_path / "staff.csv")
    frame = pd.DataFrame(
        {
            "years": np.array(["1", "2", "3", "4", ">4"])[rows % 5],
            "car": np.where(rows < 80, "", np.array(["van", "bike", "bus", "taxi"])[rows % 4]),
            "town": [f"town {chr(65 + i % 8)}{chr(97 + i % 5)}" for i in rows],
            "name": [f"person {chr(65 + i % 11)}{chr(97 + i % 13)}" for i in rows],
            "S#note": np.array(["stays", "leaves"])[rows % 2],
            "c#left": np.array(["no", "yes"])[rows % 2],
        }
    )
    frame.to_csv(path, index=False)
    data = Table(path)
    assert not data.domain.attributes
    card = WeightedNaiveBayesLearner()(data).scorecard
    assert {f.name: f.size for f in card.features} == {"years": 5, "car": 4, "town": 40}


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_numbers_and_times_that_oranges_reader_takes_for_text_are_used(tmp_path):
    rows, path = np.arange(120), str(tmp_path / "calls.csv")
    moments = pd.date_range("2024-01-01 04:19:25", periods=120, freq="7h")
    frame = pd.DataFrame(
        {
            "utc": moments.strftime("%Y-%m-%dT%H:%M:%S.000000Z"),
            "seoul": moments.strftime("%Y-%m-%d %H:%M:%S+09:00"),
            "cost": np.where(rows % 9, (rows / 8).astype(str), "None"),
            "S#day": moments.strftime("%Y-%m-%d"),
            "S#size": rows / 4,
            "S#flag": rows % 2,
            "c#late": np.where(rows < 60, "no", "yes"),
        }
    )
    frame.to_csv(path, index=False)
    card = WeightedNaiveBayesLearner()(Table(path)).scorecard
    kinds = {f.name: f.kind for f in card.features}
    assert kinds == {"utc": "time", "seoul": "time", "cost": "number"}


@pytest.mark.parametrize("extra", [[], ["new", "gift"], {"street": "Main", "number": 1}])
def test_a_record_with_a_nested_field_is_one_row(extra):
    model = WeightedNB().fit({"km": list(range(40))}, ["near"] * 20 + ["far"] * 20)
    assert model.predict({"km": 35, "extra": extra}).tolist() == ["far"]


@pytest.mark.parametrize(
    "first, later, kind, classes",
    [
        (["no", "yes"], ["NO", "Yes"], object, ("no", "yes")),
        (["no", "yes"], ["no ", "yes\xa0"], object, ("no", "yes")),
        (["False", "True"], ["0", "1"], object, ("0", "1")),
        (["RED", "Red"], ["RED", "Red"], "category", ("RED", "Red")),
    ],
)
def test_later_rows_may_spell_the_classes_otherwise(
    first, later, kind, classes, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(files, "TEXT_CELLS", 400)
    X = pd.DataFrame({"km": np.random.default_rng(0).normal(np.arange(N) % 2)})
    y = pd.Series(first * 300 + later * 150, dtype=kind, name="y")
    X.join(y).to_csv("t.csv", index=False)
    typed = ["--type", "y=category"] * (kind == "category")
    parts = dd.from_pandas(X.join(y), npartitions=3)
    wanted = WeightedNB().fit(X, y).scorecard_
    assert (wanted.classes, wanted.class_counts.tolist()) == (classes, [450, 450])
    assert_same(in_batches(X, y), wanted, "batches")
    assert_same(WeightedNB().fit(parts, "y").scorecard_, wanted, "Dask")
    assert WeightedNB("tree").fit(parts, "y").scorecard_.classes == classes
    assert_same(by_command("t.csv", *typed), wanted, "file")
    assert_same(by_command("t.csv", "--stream", *typed), wanted, "stream")
