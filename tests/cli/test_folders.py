"""Many files are one table, whether they are read whole or in parts."""

import io
import json
import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from orangecontrib.weightedbayes import Scorecard
from orangecontrib.weightedbayes.estimators import WeightedNB

RANDOM = np.random.default_rng(0)
Y = RANDOM.integers(2, size=120)
ROWS = pd.DataFrame(
    {
        "km": RANDOM.normal(2 * Y).round(1),
        "depot": np.where(RANDOM.random(120) < 0.7, np.array(["north", "south"])[Y], "east"),
        "y": Y,
    }
)
FIRST, SECOND = ROWS[:50], ROWS[50:]


@pytest.fixture(params=[[], ["--stream"]], ids=["whole", "streamed"])
def fits_as(run, request):
    """Checks that the folder d gives the model of these rows, and returns the warnings."""
    Path("d").mkdir()

    def check(rows):
        done = run("fit", "d", "--out", "m.json", "--target", "y", *request.param)
        assert done.status == 0, done.err
        card = Scorecard.load("m.json")
        wanted = WeightedNB().fit(rows.drop(columns="y"), rows["y"]).scorecard_
        assert (card.classes, card.about.rows) == (wanted.classes, len(rows))
        assert set(card.features) == set(wanted.features)
        assert_allclose(card.predict_proba(rows), wanted.predict_proba(rows), atol=1e-6)
        return done.err

    return check


def test_formats_and_types_of_labels_may_differ(fits_as):
    ROWS[:30].astype({"y": float}).to_csv("d/a.csv", index=False)
    ROWS[30:60].astype({"y": str, "km": "float32"}).to_parquet("d/b.parquet")
    ROWS[60:90].rename(columns={"km": "KM"}).to_excel("d/c.xlsx", index=False)
    ROWS[90:].to_parquet("d/d.parquet")
    assert fits_as(ROWS) == ""


def test_a_column_that_the_first_file_lacks(fits_as):
    FIRST.drop(columns="km").to_csv("d/a.csv", index=False)
    SECOND.to_csv("d/b.csv", index=False)
    assert "'km' is absent from 1 file" in fits_as(ROWS.assign(km=SECOND["km"]))


@pytest.mark.parametrize("extension", ["csv", "parquet"])
def test_a_column_that_is_empty_at_first_and_an_index(fits_as, extension):
    rows = ROWS.assign(depot=SECOND["depot"]).set_axis(RANDOM.permutation(120))
    for name, part in {"a": rows[:50].astype({"depot": float}), "b": rows[50:]}.items():
        getattr(part, f"to_{extension}")(f"d/{name}.{extension}")
    fits_as(rows)


def test_a_nested_column(fits_as):
    ROWS.assign(tags=[[1, i] for i in range(120)], more=[{"a": 1}] * 120).to_parquet("d/a.parquet")
    assert "lists or records: 'tags', 'more'" in fits_as(ROWS)


def test_partition_folders_are_columns(run, fits_as):
    rows = ROWS.replace("east", "far/east")
    rows.to_parquet("d", partition_cols=["y", "depot"])
    fits_as(rows)
    scores = pd.read_csv(io.StringIO(run("predict", "m.json", "d").out))
    assert scores["depot"].value_counts().to_dict() == rows["depot"].value_counts().to_dict()
    assert "120 rows, 2 attributes, target 'y'" in run("weights", "d").out


def test_our_own_scores_are_no_training_rows(run, fits_as):
    ROWS.to_csv("d/a.csv", index=False)
    fits_as(ROWS)
    run("predict", "m.json", "d/a.csv", "--out", "d/scores.csv")
    assert "Skipped the scores" in fits_as(ROWS)


def test_a_delta_folders_replaced_files_do_not_count(fits_as):
    deltalake = pytest.importorskip("deltalake")
    rows = ROWS.replace("east", "far/east 100%").assign(depot=lambda r: r.depot.mask(r.index < 9))
    for part, mode in (SECOND, "error"), (rows[:50], "overwrite"), (rows[50:], "append"):
        deltalake.write_deltalake("d", part.reset_index(drop=True), mode=mode, partition_by="depot")
    fits_as(rows)


def test_a_delta_table_with_a_v2_checkpoint_and_partitions_only_in_its_log(fits_as):
    pytest.importorskip("deltalake")
    adds = []
    for i, (depot, part) in enumerate(ROWS.groupby("depot")):
        part.drop(columns="depot").to_parquet(path := Path(f"d/{i}.parquet"), index=False)
        file = {"path": path.name, "size": path.stat().st_size, "modificationTime": 0}
        adds.append({"add": file | {"partitionValues": {"depot": depot}, "dataChange": True}})
    kinds = {"km": "double", "depot": "string", "y": "long"}
    fields = [{"name": n, "type": t, "nullable": True, "metadata": {}} for n, t in kinds.items()]
    features = {"readerFeatures": ["v2Checkpoint"], "writerFeatures": ["v2Checkpoint"]}
    about = {
        "id": str(uuid.UUID(int=1)),
        "format": {"provider": "parquet", "options": {}},
        "schemaString": json.dumps({"type": "struct", "fields": fields}),
        "partitionColumns": ["depot"],
        "configuration": {},
    }
    log = {
        f"{9:020}.checkpoint.{uuid.UUID(int=2)}": [
            {"checkpointMetadata": {"version": 9}},
            {"protocol": {"minReaderVersion": 3, "minWriterVersion": 7} | features},
            {"metaData": about},
            *adds[:2],
        ],
        f"{10:020}": adds[2:],
    }
    Path("d/_delta_log").mkdir()
    for name, actions in log.items():
        Path(f"d/_delta_log/{name}.json").write_text("\n".join(map(json.dumps, actions)), "utf-8")
    fits_as(ROWS)


def test_a_delta_table_with_single_rows_deleted_is_refused(run):
    deltalake = pytest.importorskip("deltalake")
    deltalake.write_deltalake("d", ROWS, configuration={"delta.enableDeletionVectors": "true"})
    log = Path(f"d/_delta_log/{0:020}.json")
    actions = list(map(json.loads, log.read_bytes().splitlines()))
    (added,) = (action["add"] for action in actions if "add" in action)
    bitmap = "^Bg9^0rr910000000000iXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L"  # of six rows
    vector = {"storageType": "i", "pathOrInlineDv": bitmap, "sizeInBytes": 44, "cardinality": 6}
    added["deletionVector"] = vector
    log.write_text("\n".join(map(json.dumps, actions)), "utf-8")
    assert "marks single rows as deleted" in run("fit", "d", "--out", "m.json").refused()


def test_a_wrong_row_is_named_with_its_file(run):
    Path("d").mkdir()
    FIRST.to_csv("d/a.csv", index=False)
    Path("d/b.csv").write_text(SECOND.to_csv(index=False) + "1,5,north,0\n", "utf-8", newline="")
    assert "b.csv: Line 72 has 4 cells" in run("fit", "d", "--out", "m.json").refused()


def test_scores_with_outcomes_added_are_the_users_data(run, fits_as):
    ROWS.to_csv("past.csv", index=False)
    run("fit", "past.csv", "--out", "first.json")
    scoring = "predict", "first.json", "past.csv", "--out", "d/a.csv", "--keep", "km"
    run(*scoring, "--reasons", 1)
    pd.read_csv("d/a.csv").join(ROWS[["depot", "y"]]).to_csv("d/a.csv", index=False)
    assert "'reason 1', 'value 1', 'effect 1'." in fits_as(ROWS)
    assert "predicts 'y'" in run("fit", "d/a.csv", "--out", "m.json").out
    assert "has other columns" in run(*scoring).refused()


@pytest.mark.parametrize(
    "first, later",
    [(["272.40", "38.9"], ["272.40", "V58", "E11"]), (["1", "22", "4444"], ["007", "22"])],
)
def test_codes_whose_first_rows_look_like_numbers(fits_as, first, later):
    random = np.random.default_rng(0)
    codes = [*random.choice(first, 250), *random.choice(later, 250)]
    rows = pd.DataFrame({"code": codes, "km": random.normal(size=500), "y": [0, 1] * 250})
    rows[:250].to_csv("d/a.csv", index=False)
    rows[200:].to_csv("d/b.csv", index=False)
    fits_as(pd.concat([rows[:250], rows[200:]]))
    Path("d/b.csv").unlink()
    rows.to_csv("d/a.csv", index=False)
    fits_as(rows)


def test_a_new_column_or_an_empty_file_does_not_change_the_target(run):
    Path("d").mkdir()
    FIRST[["km", "y"]].to_csv("d/a.csv", index=False)
    SECOND.to_csv("d/b.csv", index=False)
    Path("d/c.csv").touch()
    done = run("fit", "d", "--out", "m.json")
    assert "predicts 'y' (2 classes) from 2 attributes, fitted on 120 rows" in done.out
