"""What `Scorecard.plot` draws, read back from the figure."""

import shutil
import subprocess
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from matplotlib.dates import date2num
from matplotlib.figure import Figure
from matplotlib.text import Text

from orangecontrib.weightedbayes.features import Categorical, Datetime, Numeric
from orangecontrib.weightedbayes.report.plotting.real_axis import RealAxis
from tests.scorecard.cards import card_of
from tests.scorecard.known_effects import DAY, HOSTILE, hostile, loans, random_card, words

pytestmark = pytest.mark.filterwarnings("error", "ignore:Glyph")


def texts(figure):
    figure.savefig(BytesIO(), format="raw", dpi=20)
    return [text.get_text() for text in figure.findobj(Text) if text.get_visible()]


def labels(ticks):
    return [tick.get_text() for tick in ticks]


def test_a_curve_is_the_change_in_the_predicted_log_odds():
    card = random_card([Numeric("x", cuts=(1.0, 5.0, 6.0), span=(-3.0, 9.0))])
    (axes,) = card.plot("x").axes
    x, y = (part.reshape(-1, 2) for part in axes.lines[0].get_data())
    assert x.tolist() == [[-3, 1], [1, 5], [5, 6], [6, 9]]
    first, second = card.predict_proba(pd.DataFrame({"x": [*x[:, 0], None]})).T
    blank = axes.containers[0].lines[0]
    assert [*y[:, 0], *blank.get_ydata()] == pytest.approx(np.log(second / first))
    assert blank.get_xdata()[0] > 9 and labels(axes.get_xticklabels())[-1] == "(missing)"


def test_bands_and_rows_of_a_curve():
    figure = loans().plot("amount", target="good")
    band = figure.axes[0].collections[0].get_paths()[0].vertices
    assert (band[:, 1].min(), band[:, 1].max()) == pytest.approx((-2.196, 1.196), abs=1e-4)
    assert {"40", "20", "Effect on 'good'"} <= set(texts(figure))


def test_bars():
    (axes,) = loans().plot("job").axes
    assert [bar.get_width() for bar in axes.containers[0]] == [1, -1, 0]
    assert labels(axes.get_yticklabels()) == ["clerk", "cook", "(missing)"]


@pytest.mark.parametrize("name", ["amount × job", "job × amount", ("job", "amount")])
def test_a_pair_is_a_map(name):
    (axes,) = loans().plot(name).axes
    cells = axes.collections[0].get_array().reshape(2, 4)
    np.testing.assert_allclose(cells * 100, [[0, 3, 6, 9], [1, 4, 7, 10]], atol=1e-9)
    assert labels(axes.get_xticklabels()) == ["100", "300", "(missing)"]


@pytest.mark.parametrize(
    "form, span, tick, moment",
    [
        ("date", (10_000 * DAY, 14_000 * DAY), "2000", (2000, 1, 1)),
        ("date", (0, 4 * DAY), "1970-01-03", (1970, 1, 3)),
        ("date and time", (0, DAY), "1970-01-01\n00:00", (1970, 1, 1)),
        ("time of day", (3600, 20 * 3600), "12:00", (1970, 1, 1, 12)),
    ],
)
def test_a_time_has_dates_on_its_axis(form, span, tick, moment):
    feature = Datetime("t", cuts=(sum(span) / 2,), span=span, form=form)
    (axes,) = random_card([feature]).plot("t").axes
    ticks = dict(zip(labels(axes.get_xticklabels()), axes.get_xticks(), strict=True))
    assert ticks[tick] == pytest.approx(date2num(datetime(*moment, tzinfo=UTC)))


def shares_of_width(axes, values):
    x = axes.transData.transform([(value, 0) for value in values])[:, 0]
    return np.diff(x) / axes.bbox.width


def fitted_on(values):
    """A card whose ten bins hold a tenth of the values each."""
    cuts = tuple(np.unique(np.quantile(values, np.arange(1, 10) / 10)))
    make = partial(Datetime, form="date") if values.max() > 1e11 else Numeric
    card = random_card([make("x", cuts=cuts, span=(values.min(), values.max()))])
    rows = np.bincount(np.searchsorted(cuts, values, "right"), minlength=len(cuts) + 2)
    return replace(card, terms=[card.terms[0]._replace(counts=np.c_[rows, rows])])


NORMAL = np.random.default_rng(0).normal(size=5000)


@pytest.mark.parametrize(
    "values",
    [
        np.exp(2 * NORMAL),
        -np.exp(2 * NORMAL),
        np.sinh(3 * NORMAL),
        np.r_[40 + 10 * NORMAL, 999_999],
        np.r_[1.7e9 + 3e7 * NORMAL, 2.5e11],
    ],
    ids=["amount", "negative", "two tails", "code", "date"],
)
def test_the_rows_of_a_skewed_number_can_be_seen(values):
    figure = fitted_on(values).plot("x")
    (axes,) = figure.axes
    assert any(text.startswith("Not to scale") for text in texts(figure))
    assert shares_of_width(axes, np.quantile(values, [0.1, 0.9])) > 0.5
    assert len(axes.get_xticks()) > 4 and shares_of_width(axes, axes.get_xticks()).min() > 0.07
    if values.max() < 1e11:
        written = list(map(float, labels(axes.get_xticklabels())[:-1]))
        assert written == pytest.approx(axes.get_xticks()[:-1])


def test_a_stretched_axis_labels_its_cut_and_no_long_ends():
    axis = RealAxis([Numeric("x", cuts=(5e-5,), span=(1e-9 / 3, 2 / 3))])
    assert axis.ticks(7)[0] == axis.ticks(4)[0] == [5e-5]
    axis = RealAxis([Numeric("x", cuts=(-12.5,), span=(-3902300.0, 177648.0))])
    assert len(axis.ticks(7)[0]) == 3
    assert -12.5 in axis.ticks(4)[0]


def test_a_tick_has_only_the_digits_of_its_round_number():
    _, written = RealAxis([Numeric("x", cuts=(), span=(0.1, 0.75))]).ticks(7)
    assert written == ["0.1", "0.2", "0.3", "0.4", "0.5", "0.6", "0.7"]


def test_no_tick_lies_deep_inside_a_bin_of_zeros():
    cuts = tuple(np.geomspace(2, 5000, 30).round().tolist())
    rows = np.r_[2550, np.full(30, 15)]
    places, _ = RealAxis([Numeric("x", cuts=cuts, span=(0.0, 3e4))], rows).ticks(7)
    assert places[0] == 0 and places[1] >= 2 and len(places) > 3


@pytest.mark.parametrize("values", [NORMAL, np.abs(NORMAL), np.arange(99.0)])
def test_other_numbers_keep_a_linear_axis(values):
    assert fitted_on(values).plot("x").axes[0].get_xscale() == "linear"


@pytest.mark.filterwarnings("error:Glyph")
def test_korean_is_drawn_with_an_installed_font(caplog):
    if not shutil.which("fc-list") or not subprocess.check_output(["fc-list", ":lang=ko"]):
        pytest.skip("fontconfig knows no Korean font")
    features = [Categorical("날씨", ("맑음", "비")), Numeric("기온", cuts=(1.0,))]
    card = replace(random_card(features, 3, [(0, 1)]), classes=("예", "아니오", "모름"))
    assert "맑음" in texts(card.plot("날씨", "기온", "날씨 × 기온")) + texts(card.plot())
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


ODD = [
    Numeric("no cut", cuts=()),
    Numeric("constant", cuts=(), span=(5.0, 5.0)),
    Numeric("no span", cuts=(0.0,)),
    Numeric("huge", cuts=(0.0, 1e308), span=(-1.7e308, 1.7e308)),
    Numeric("tiny", cuts=(2e-300,), span=(1e-300, 3e-300)),
    Numeric("close", cuts=(1e15 + 0.5,), span=(1e15, 1e15 + 1)),
    Datetime("far", cuts=(1e13,), span=(0.0, 1e14), form="date"),
    Datetime("old", cuts=(-6e10,), span=(-6.1e10, 0.0), form="date"),
    Datetime("instant", cuts=(0.5,), span=(0.0, 1.0), form="date and time"),
    Categorical("empty", ()),
]


@pytest.mark.parametrize("feature", ODD, ids=lambda feature: feature.name)
def test_odd_attributes_are_drawn_with_distinct_ticks(feature):
    card = random_card([feature, ODD[2].replace(name="b")], pairs=[(0, 1)], known=False)
    figure = card.plot(feature.name, (feature.name, "b"))
    assert feature.name in texts(figure)
    ticks = labels(figure.axes[0].get_xticklabels())
    assert len(ticks) == len(set(ticks)) > 1


def test_of_very_many_values_the_strongest_are_drawn_and_the_rest_counted():
    card = random_card([Categorical("id", tuple(map(str, range(5000))))])
    scores, counts = card.terms[0].scores.copy(), card.terms[0].counts.copy()
    scores[4321], counts[4321] = (0, 50), 9
    card = replace(card, terms=[card.terms[0]._replace(scores=scores, counts=counts)])
    assert {"4321", "30 of 5,000 values"} <= set(texts(card.plot("id")))


def test_many_classes_are_a_map_and_a_pair_has_a_tile_for_each():
    card = random_card([Categorical(name, ("x", "y")) for name in "ab"], 26, [(0, 1)])
    single, pair = card.plot("a", "a × b").axes
    scores = card.terms[0].scores[0]
    assert single.collections[0].get_array().reshape(26, 3)[0, 0] == pytest.approx(
        scores[0] - scores[1:].mean()
    )
    assert set(card.classes) <= set(labels(single.get_yticklabels()))
    assert labels(pair.texts) == list(card.classes) and len(pair.collections) == 26
    scores = card.terms[2].scores[1, 0]
    assert pair.collections[25].get_array().reshape(3, 3)[0, 1] == pytest.approx(
        scores[25] - scores[:25].mean()
    )


@pytest.mark.parametrize("n_classes", [2, 4, 6])
def test_names_are_not_read_as_formulas(n_classes):
    card = hostile(n_classes)
    shown = texts(card.plot(*[term.features for term in card.terms])) + texts(card.plot())
    assert {HOSTILE[0], HOSTILE[1], HOSTILE[3]} <= set(shown)


def test_the_overview_is_in_order_of_importance():
    figure = Figure()
    assert loans().plot(figure=figure) is figure
    assert [axes.get_title("left") for axes in figure.axes] == ["job", "amount", "amount × job"]


def test_the_overview_of_words_is_one_plot():
    card = words(100)
    (axes,) = card.plot().axes
    names = labels(axes.get_yticklabels())
    assert names == list(card.terms_frame().index[:25])
    first, second = card.predict_proba(pd.DataFrame({names[0]: [0, 1]})).T
    assert axes.containers[0][0].get_width() == pytest.approx(np.diff(np.log(second / first))[0])
    ticks = card.plot("w0").axes[0].get_yticklabels()
    assert labels(ticks) == ["absent", "present, < 2", "≥ 2"]


def test_a_model_without_attributes_says_so():
    assert texts(random_card([]).plot()) == ["No attribute has an effect."]


def test_wrong_names():
    with pytest.raises(ValueError, match="no attribute or pair 'amout'. Is it 'amount'"):
        loans().plot("amout")
    with pytest.raises(ValueError, match="'worse' is none of the classes"):
        loans().plot(target="worse")
    with pytest.raises(ValueError, match="at most 48 plots"):
        loans().plot(*["job"] * 49)


CODED = Numeric("x", cuts=(1.0, 5.0), span=(0.0, 9.0), special=(-9.0, 3.0))


def test_special_codes_are_points_beside_the_curve():
    card = random_card([CODED])
    (axes,) = card.plot("x").axes
    first, second = card.predict_proba(pd.DataFrame({"x": [0, 2, 6, -9, 3, None]})).T
    points = [container.lines[0] for container in axes.containers]
    drawn = [*axes.lines[0].get_ydata()[::2], *(point.get_ydata()[0] for point in points)]
    assert drawn == pytest.approx(np.log(second / first))
    assert all(point.get_xdata()[0] > 9 for point in points)
    assert labels(axes.get_xticklabels())[-3:] == ["= -9", "= 3", "(missing)"]


def test_a_long_list_of_categories_is_not_filled_up_with_idle_ones():
    card = random_card([Categorical("shop", tuple(f"s{i}" for i in range(60)))])
    scores = np.zeros((61, 2))
    scores[[7, 50], 1] = 1
    card = replace(card, terms=(card.terms[0]._replace(scores=scores),))
    (axes,) = card.plot("shop").axes
    assert labels(axes.get_yticklabels()) == ["s7", "s50", "(missing)"]
    assert axes.get_ylabel() == "2 of 60 values"


def test_the_names_along_a_classes_tile_are_evenly_spaced():
    features = [Categorical("x", ("a", "b")), Categorical("y", (*"ABCDEFGHIJKLM",))]
    (axes,) = random_card(features, 4, [(0, 1)]).plot("x × y").axes
    assert labels(axes.get_yticklabels()) == [*"BDFHJL", "(missing)"] * 2


def test_the_commonest_levels_stand_beside_a_curve_under_their_names():
    feature = Numeric("x", cuts=(1.0,), span=(0.0, 2.0), levels=tuple(f"V{i}" for i in range(40)))
    card = card_of([feature, Categorical("c", ("a", "b"))], pairs=[("x", "c")])
    counts = np.outer(np.arange(43), [1, 1])
    card = replace(card, terms=(card.terms[0]._replace(counts=counts), *card.terms[1:]))
    (axes,) = card.plot("x").axes
    names = [text.get_text() for text in axes.get_xticklabels()]
    assert [name for name in names if name[0] == "V"] == [f"V{i}" for i in range(28, 40)]
    assert "12 commonest of 40" in axes.get_xlabel() and axes.get_xlim()[0] == 0
    assert "(14 of 42 values)" in card.plot("x × c").axes[0].get_xlabel()
    rows = pd.DataFrame({"x": feature.levels, "c": "a"})
    assert "e+30" not in card.summary() + card.reasons(rows, "yes").to_string() + card.to_html()


def test_the_last_date_of_a_stretched_axis_keeps_clear_of_missing():
    days = 19_000 + np.array([0, 900, 901, 902, 903, 1800])
    first, *cuts, last = (days * float(DAY)).tolist()
    when = Datetime("when", cuts=tuple(cuts), span=(first, last), form="date")
    figure = random_card([when]).plot("when")
    figure.set_size_inches(6, 3)
    figure.draw_without_rendering()
    *_, date, missing = (text.get_window_extent() for text in figure.axes[0].get_xticklabels())
    assert figure.axes[0].get_xscale() == "function" and date.x1 + 5 < missing.x0
