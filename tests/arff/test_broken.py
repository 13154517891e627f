import gzip
import subprocess
import sys
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from Orange.data import Table

from orangecontrib.weightedbayes.arff import ArffError, ArffWarning
from tests.arff.contents import read, saved
from tests.arff.forms import FORMS, file

BROKEN = [
    (file("numeric", "1,no\n\ntall,no"), "Line 7: the value 'tall' of attribute 'a' is not a num"),
    (file("numeric", "1_000,no"), "'1_000' of attribute 'a' is not a number"),
    (file("numeric", "١٢,no"), "of attribute 'a' is not a number"),
    (file("numeric", "'1,5',no"), "'1,5' of attribute 'a' is not a number"),
    (file("numeric", "1,No"), "Line 5: the value 'No' of attribute 'b' is not among .*{no, yes}"),
    (file("numeric", "1\nno"), "Line 5: the row has 1 of 2 values, and ends before attribute 'b'"),
    (file("numeric", ",no"), "Line 5: the row has 1 of 2 values"),
    (file("numeric", "1,5,no"), "Line 5: the row has 3 values, not 2: 'no' follows"),
    (file("numeric", "1,no,{heavy}"), "Line 5: .*heavy.* is not a weight"),
    (file("string", "'a\\\nb',no\nc,maybe"), "Line 7: the value 'maybe'"),
    (file("date yyyy-MM-dd", "2021-02-29,no"), "Line 5: the value '2021-02-29' of attribute 'a'"),
    (file("date 'HH z'", "'10 IST',no"), "'10 IST' .* Write the zone as an offset"),
    (file("date yyyy-qq", ""), "Line 2: attribute 'a' .* 'q' is not a pattern letter"),
    (file("numeric", "{0 1"), "Line 5: .* needs a }"),
    (file("numeric", "{0 1,1}"), "Line 5: .* '1' is left over"),
    (file("numeric", "{1 no,0 1}"), "Line 5: sparse indices must rise, but 0 follows 1"),
    (file("numeric", "{0 1,0 2}"), "Line 5: sparse indices must rise"),
    (file("numeric", "{2 1}"), "Line 5: the sparse index '2' is not a number from 0 to 1"),
    (file("numeric", "{-1 1}"), "Line 5: the sparse index '-1'"),
    (file("numeric", "{1 maybe}"), "Line 5: the value 'maybe' of attribute 'b'"),
    (file("{x,y", ""), "Line 2: attribute 'a' needs a }"),
    (file("{x,'x'}", ""), "Line 2: attribute 'a' declares the value 'x' twice"),
    (file("b numeric", ""), "Line 2: attribute 'a' has the type 'b'.*in quotes"),
    (file("relational", ""), "Line 2: attribute 'a' is relational"),
    (file("real\n@attribute a real", ""), "Line 3: attribute 'a' is declared twice"),
    ("@relation r\n@attribute a real\n1\n", "Line 3: expected @attribute or @data, not '1'"),
    ("@relation r\n@attribute a real\n", "ends before its @data"),
    ("a,b\n1,2\n", "Line 1: an ARFF file starts with @relation"),
    ("", "ends before its @relation"),
]


@pytest.mark.parametrize("text, message", BROKEN, ids=[message for _, message in BROKEN])
def test_the_error_names_the_place(tmp_path, text, message):
    with pytest.raises(ArffError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize("kept", [slice(-20), slice(1, None)], ids=["cut short", "not gzip"])
def test_a_damaged_archive_gives_no_table(tmp_path, kept):
    packed = gzip.compress(file("numeric", "".join(f"{i},no\n" for i in range(50_000))).encode())
    with pytest.raises(ArffError, match="damaged"):
        read(tmp_path, packed[kept], "table.arff.gz")


PIECES = [*"{}'\"%,? \n\r\t\\\0-+.e19é", "@data", "@attribute", "{2}", "date", "1e999", "\\\n"]
edits = st.tuples(
    st.integers(0, 200),
    st.integers(0, 5),
    st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=3),
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(sorted(FORMS)), st.lists(edits, min_size=1, max_size=3))
def test_damaged_text_gives_a_table_or_our_error(tmp_path_factory, form, changes):
    text = bytearray(FORMS[form][0].encode())
    for from_end, n_removed, added in changes:
        start = len(text) - from_end % (len(text) + 1)
        text[start : start + n_removed] = added
    try:
        with warnings.catch_warnings(action="ignore", category=ArffWarning):
            data = read(tmp_path_factory.getbasetemp(), bytes(text))
    except ArffError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert isinstance(data, Table)
        assert len(data) <= text.count(b"\n") + text.count(b"\r")


CAPPED = """
import resource, sys
from orangecontrib.weightedbayes.arff import ArffError, ArffReader
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 300 * 2**20,) * 2)
for path in sys.argv[1:]:
    try:
        print(ArffReader(path).read().X.shape)
    except ArffError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory in Linux's way")
def test_limits_hold_with_300_mb_to_spare(tmp_path):
    def wide(kind, n_rows):
        header = "".join(f"@attribute a{i} {kind}\n" for i in range(20_000))
        return f"@relation r\n{header}@data\n" + "{7 1}\n" * n_rows

    # Joined archives are one archive: this one holds a line of 2 GB.
    endless = gzip.compress(file("numeric", "").encode()) + gzip.compress(b"1," * 2**20) * 1000
    paths = [
        saved(tmp_path, endless, "line.arff.gz"),
        saved(tmp_path, file("numeric", "10," * 6_000_000), "values.arff"),
        saved(tmp_path, file("numeric", "{2000000000 1}"), "index.arff"),
        saved(tmp_path, wide("string", 20_000), "strings.arff"),
        saved(tmp_path, wide("numeric", 20_000), "sparse.arff"),
    ]
    done = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True)
    assert done.stdout.splitlines() == [
        "Line 5 is past the limit of 20,000,000 characters.",
        "Line 5 is past the limit of 2,000,000 values.",
        "Line 5: the sparse index '2000000000' is not a number from 0 to 1.",
        "The file has 20,000 rows of 20,000 string attributes, "
        "and the limit is 100,000,000 strings.",
        "(20000, 19999)",
    ], done.stderr
