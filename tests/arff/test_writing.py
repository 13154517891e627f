import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from Orange.data import Domain, Table, TimeVariable

from orangecontrib.weightedbayes.arff import ArffError, ArffReader, ArffWarning
from tests.arff.contents import cells, contents, read, saved
from tests.arff.forms import FORMS, file
from tests.arff.generated import tables

pytestmark = pytest.mark.filterwarnings("error::orangecontrib.weightedbayes.arff.ArffWarning")


def written(folder, data, name="written.arff"):
    ArffReader.write(str(folder / name), data)  # Table.save knows no compressed format.
    return Table(str(folder / name))


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(tables(), st.sampled_from(["t.arff", "t.arff.gz"]))
def test_a_written_table_reads_back_equal(tmp_path_factory, data, name):
    back = written(tmp_path_factory.getbasetemp(), data, name)
    assert contents(back) == contents(data)
    assert back.domain == data.domain
    assert back.is_sparse() == (data.is_sparse() and len(data) > 0)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_survives_saving(tmp_path, form):
    data = read(tmp_path, FORMS[form][0])
    assert contents(written(tmp_path, data)) == contents(data)


def test_the_text(tmp_path):
    text = (
        "% Trees of <b>one</b> field\n%\n% a&b\n@relation 'my orchard'\n\n"
        "@attribute remark string\n"
        '@attribute planted date "yyyy-MM-dd"\n'
        "@attribute 'tree\\'s height' numeric\n"
        "@attribute fruit {yes,'?'}\n\n@data\n"
        "'bent, alive',2020-03-01,1.25,'?',{2}\n?,?,2,?,{1}\n"
    )
    read(tmp_path, text).save(str(tmp_path / "written.arff"))
    assert (tmp_path / "written.arff").read_text("utf-8") == text


def test_metas_go_first_so_that_the_target_stays_last(tmp_path):
    iris = Table("iris")
    *attributes, meta = iris.domain.attributes
    back = written(tmp_path, iris.transform(Domain(attributes, iris.domain.class_var, [meta])))
    assert back.domain == Domain([meta, *attributes], iris.domain.class_var)
    assert contents(back) == contents(iris)


def test_sparse_metas(tmp_path):
    iris = Table("iris")
    moved = iris.transform(Domain([], iris.domain.class_var, iris.domain.attributes))
    assert contents(written(tmp_path, moved.to_sparse(sparse_metas=True))) == contents(iris)


def test_a_zone_is_kept(tmp_path):
    data = read(tmp_path, file("date 'yyyy-MM-dd HH Z'", "'2020-03-01 08 +0900',no"))
    assert str(written(tmp_path, data)[0, "a"]) == "2020-03-01 08:00:00+0900"


def test_rounding_to_milliseconds_is_not_silent(tmp_path):
    data = Table.from_numpy(Domain([TimeVariable("t", have_time=1)]), np.array([[1.00025]]))
    with pytest.warns(ArffWarning, match="'t' are rounded"):
        assert cells(written(tmp_path, data), "t") == [1]


@pytest.mark.parametrize(
    "seconds, weight, message", [(1e15, 1, "outside the years"), (0, np.inf, "Row 1 .* weight")]
)
def test_a_refused_table_leaves_the_old_file(tmp_path, seconds, weight, message):
    data = Table.from_numpy(Domain([TimeVariable("t")]), np.array([[seconds]]), W=np.ones(1))
    with data.unlocked():
        data.W[0] = weight
    path = saved(tmp_path, "old")
    with pytest.raises(ArffError, match=message):
        data.save(str(path))
    assert path.read_text("utf-8") == "old"


def test_a_failed_save_leaves_the_earlier_file_whole(tmp_path):
    resource = pytest.importorskip("resource")
    path = tmp_path / "t.arff"
    Table("iris")[:5].save(str(path))
    before, data = path.read_bytes(), Table("titanic")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))  # As on a full disk.
    try:
        with pytest.raises(OSError):
            data.save(str(path))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]
