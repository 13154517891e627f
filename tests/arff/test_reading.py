import bz2
import gzip
import json
import lzma
import subprocess
import sys
from contextlib import nullcontext

import numpy as np
import pytest
import scipy.sparse as sp
from Orange.data import Table

from orangecontrib.weightedbayes.arff import ArffError, ArffWarning
from tests.arff.contents import cells, contents, read, saved
from tests.arff.forms import FORMS, file
from tests.shared_data import SHARED, needs_shared

pytestmark = pytest.mark.filterwarnings("error::orangecontrib.weightedbayes.arff.ArffWarning")

ORCHARD = """% Trees of <b>one</b> field
% a&b
@relation 'my orchard'
@attribute remark string
@attribute planted date yyyy-MM-dd
@attribute height numeric
@attribute fruit {yes,no,unused}
@data
'bent, but alive',1970-01-03,1.25,no,{2}
?,?,2,yes
"""


@pytest.mark.parametrize("form", FORMS)
def test_form(tmp_path, form):
    text, expected = FORMS[form]
    assert cells(read(tmp_path, text), "a") == expected


def test_roles_types_and_weights(tmp_path):
    data = read(tmp_path, ORCHARD)
    assert [v.name for v in data.domain.attributes] == ["planted", "height"]
    assert [v.name for v in data.domain.metas] == ["remark"]
    assert data.domain.class_var.name == "fruit"
    assert [str(data[0, name]) for name in ("planted", "height")] == ["1970-01-03", "1.25"]
    assert contents(data) == {
        "name": "my orchard",
        "weights": [2, 1],
        "columns": {
            "remark": ["string", ["bent, but alive", None]],
            "planted": ["date", [2 * 86400, None]],
            "height": ["numeric", [1.25, 2]],
            "fruit": [["yes", "no", "unused"], ["no", "yes"]],
        },
    }


def test_a_last_number_is_the_target_and_a_last_string_is_not(tmp_path):
    header = "@relation r\n@attribute a {x}\n@attribute b %s\n@data\nx,1"
    assert read(tmp_path, header % "numeric").domain.has_continuous_class
    assert read(tmp_path, header % "string").domain.class_var is None


def test_sparse_rows_stay_sparse(tmp_path):
    header = "".join(f"@attribute a{i} numeric\n" for i in range(1000))
    data = read(tmp_path, f"@relation r\n{header}@data\n{{5 1,7 0}}\n{{999 2}}")
    assert sp.issparse(data.X) and data.X.nnz == 1 and data.X[0, 5] == 1
    assert data.Y.tolist() == [0, 2]


def test_an_omitted_string_is_missing(tmp_path):
    assert cells(read(tmp_path, file("string", "{0 word}\n{1 yes}")), "a") == ["word", None]


def test_an_attribute_weight_is_kept(tmp_path):
    assert read(tmp_path, file("numeric {0.5}", "1,no")).domain["a"].attributes == {"weight": 0.5}


def test_a_long_comment_is_shown_in_part_and_kept_whole(tmp_path):
    comment = "".join(f"% line {i}\n" for i in range(100))
    entries = read(tmp_path, comment + file("numeric", "")).attributes
    assert entries["Description"].endswith("line 5 ...")
    assert entries["Comment"].endswith("line 99")


@pytest.mark.parametrize("extension, module", [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed(tmp_path, extension, module):
    packed = read(tmp_path, module.compress(ORCHARD.encode()), f"table.arff.{extension}")
    assert contents(packed) == contents(read(tmp_path, ORCHARD))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encodings(tmp_path, encoding):
    text = file("{Besançon,점토}", "Besançon,no\n점토,no")
    assert cells(read(tmp_path, text.encode(encoding)), "a") == ["Besançon", "점토"]


@pytest.mark.parametrize("word", ["Besançon", "größe", "crème", "°C", "São", "5€"])
def test_latin_1_is_read_and_named(tmp_path, word):
    with pytest.warns(ArffWarning, match="Read as (Windows|ISO)-"):
        data = read(tmp_path, file("string", f"{word},no").encode("cp1252"))
    assert cells(data, "a") == [word]


@pytest.mark.parametrize("word, n_before", [("점토", 160_000), ("a+AOk-b", 0), ("~{<:Ky2;S{~}", 0)])
def test_a_file_that_starts_in_ascii_is_utf8(tmp_path, word, n_before):
    text = file("string", "abc,no\n" * n_before + f"'{word}',no")
    assert cells(read(tmp_path, gzip.compress(text.encode()), "t.arff.gz"), "a")[-1] == word


@pytest.mark.parametrize(
    "text, expected, message",
    [
        (file("numeric", "1,no\n-Infinity,no"), [1, None], "Line 6.*'a' is infinite"),
        (file("numeric", "1e999,no"), [None], "Line 5.*'1e999'.*infinite"),
        (file("date yyyy", "1970-05,no"), [0], "Line 5.*'1970-05'.*the rest is ignored"),
        (file("numeric", "1,'no"), [1], "Line 5: a quote is not closed"),
        (
            file("string", f"{'a' * 999},no\n" * 1100).encode() + b"\xe9,no",
            ["a" * 999] * 1100 + ["\ufffd"],
            "Line 1105 .* could not be decoded",
        ),
    ],
    ids=["infinity", "overflow", "past the pattern", "open quote", "late Latin-1"],
)
def test_a_loss_is_never_silent(tmp_path, text, expected, message):
    with pytest.warns(ArffWarning, match=message):
        assert cells(read(tmp_path, text), "a") == expected


def test_an_attribute_without_a_name(tmp_path):
    with pytest.warns(ArffWarning, match="called 'Unnamed'"):
        data = read(tmp_path, "@relation r\n@attribute '' real\n@data\n1")
    assert cells(data, "Unnamed") == [1]


def test_opens_in_a_script_that_loaded_another_file_first(tmp_path):
    script = (
        "import sys; from Orange.data import Table; Table('iris');"
        "import orangecontrib.weightedbayes; print(Table(sys.argv[1]).name)"
    )
    command = [sys.executable, "-c", script, saved(tmp_path, ORCHARD)]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "my orchard\n"


@needs_shared
def test_the_public_forms():
    folder = SHARED / "arff-forms"
    forms = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    assert set(forms) == {path.stem for path in folder.glob("*.arff")}
    for name, expected in forms.items():
        path = str(folder / f"{name}.arff")
        if "error_mentions" in expected:
            with pytest.raises(ArffError) as error:
                Table(path)
            assert all(word in str(error.value) for word in expected["error_mentions"]), name
            continue
        with pytest.warns(ArffWarning, match="Read as") if "latin" in name else nullcontext():
            data = Table(path)
        assert sorted(contents(data)["columns"]) == sorted(expected["names"]), name
        rows = zip(*(cells(data, column) for column in expected["names"]), strict=True)
        assert list(map(list, rows)) == expected["rows"], name
        assert np.array_equal(data.W.ravel(), expected.get("weights", [])), name
