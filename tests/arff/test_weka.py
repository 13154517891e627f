"""Weka itself as the reference."""

from hypothesis import given, settings
from Orange.data import Table

from tests.arff.contents import contents, contents_in_weka, needs_weka, saved
from tests.arff.forms import FORMS
from tests.arff.generated import tables
from tests.shared_data import SHARED, needs_shared

pytestmark = needs_weka


def assert_read_as_in_weka(paths):
    for path, expected in zip(paths, contents_in_weka(paths), strict=True):
        same = contents(Table(str(path))) == expected  # pytest takes minutes to show a difference
        assert same, f"{path}: {str(expected)[:500]}"


def test_the_forms(tmp_path):
    paths = [saved(tmp_path, text, f"{form}.arff") for form, (text, _) in FORMS.items()]
    assert_read_as_in_weka(paths)


@needs_shared
def test_the_28_data_sets():
    paths = sorted(SHARED.glob("uci/*/*.arff"))
    assert len(paths) == 28
    assert_read_as_in_weka(paths)


def test_weka_reads_what_we_write(tmp_path):
    examples = [Table("zoo"), Table("heart_disease"), Table("housing"), Table("iris").to_sparse()]

    @settings(max_examples=150, derandomize=True, deadline=None, database=None)
    @given(tables())
    def collect(data):
        examples.append(data)

    collect()
    paths = [tmp_path / f"{i}.arff" for i in range(len(examples))]
    for data, path in zip(examples, paths, strict=True):
        data.save(str(path))
    for data, found in zip(examples, contents_in_weka(paths), strict=True):
        assert found == contents(data)
