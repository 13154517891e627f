"""What deserves a warning in training data. Each check returns its warnings' texts."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc, entr

from ...common.matrices import as_matrix
from ...common.messages import listing
from ...features import Numeric
from ..counts import Counts
from ..dataset import Dataset
from ..sample import NUMERIC, Summary, remainder
from ..sampling import by_position

#: From this typical count on, one row looks like enough evidence for a bin of its own.
HEAVY_ROW = 5
#: Missing values "clearly predict" if chance would do as well in fewer tables than this...
MISSING_CHANCE = 1e-4
#: ...and they tell at least this share of the class's entropy.
MISSING_SHARE = 0.02
FEWEST_WORDS = 50
#: Many rows repeat if a row has this many twins on average, where chance would give it so few.
MANY_TWINS, TWIN_BY_CHANCE, FEWEST_COMPARED = 0.5, 1e-4, 1000
#: A column gives the class away if it leaves this share of the errors of always guessing the
#: commonest class. It takes so many rows of the other classes, and so many for each of its values.
GIVEAWAY_ERRORS, FEWEST_GIVEN_AWAY, FEWEST_PER_VALUE = 0.005, 20, 10
#: The widgets show this as information.
REPEATED_ROWS = (
    "Many rows repeat exactly, and each counts as a row of its own. If they are copies, as after "
    "a join, remove them. Copies make a model overconfident, and its test scores too good."
)
#: Numbers that often stand for "no record", and the share of a column's rows that is a heap.
_NINES = [sign * (10**n - k) for sign in (1, -1) for n in range(2, 8) for k in (1, 2, 3, 4)]
USUAL_CODES = np.sort([-1.0, -2, -7, -8, -9, *_NINES])
HEAP_SHARE, FEWEST_IN_HEAP = 0.005, 3
#: Up to so many other values, a column with -1 or -2 is more likely a scale of answers.
SCALE_VALUES = 5


def light_rows(sample: Summary) -> list[str]:
    """Warn of counts so small that smoothing decides."""
    total = sample.class_counts.sum()
    if sample.n_rows == 1 or total >= 2:
        return []
    return [
        f"The row weights sum to {total:.3g}. They act as counts, so Laplace smoothing outweighs "
        'the data. Make them more even, or set row_weights to "relative" (in a widget, Row '
        "weights)."
    ]


def whole_weights(data: Dataset, row_weights: str) -> list[str]:
    """Say how heavy row weights were taken, where they may have been meant otherwise."""
    if data.weights is None and data.counted_weights is None:
        return []
    weights = data.weight_sums()
    typical = round(weights.typical, 9)
    if not weights.are_counts(row_weights):
        if row_weights == "relative" or not weights.whole:
            return []
        return [
            "The row weights are whole numbers, but hardly any is 1, so they are taken as survey "
            f"weights: the rows count as {weights.total / typical:,.0f}. If a weight is a number "
            'of identical rows, set row_weights to "counts" (in a widget, Row weights).'
        ]
    is_declared = weights.whole and row_weights == "counts"
    if typical < HEAVY_ROW or is_declared or not (data.n_values == NUMERIC).any():
        return []
    return [
        f"Row weights of about {typical:,.0f} are taken as counts of identical rows, so numeric "
        'attributes may be overfitted. If they are survey weights, set row_weights to "relative" '
        '(in a widget, Row weights). If they really are counts, set it to "counts".'
    ]


def repeated_rows(data: Dataset) -> list[str]:
    """Say so if many rows repeat exactly, in columns that could well tell them all apart."""
    X, n_rows = data.X, data.weight_sums().n_rows
    if not isinstance(X, np.ndarray) or not X.size:
        return []
    sizes = data.n_values
    if sizes.min() >= 0 and np.log1p(sizes).sum() < np.log(n_rows / TWIN_BY_CHANCE):
        return []  # a few categories cannot tell the rows apart
    # So many rows hold about 50 equal pairs if each row is there twice.
    rows = by_position(len(X), max(FEWEST_COMPARED, int(10 * np.sqrt(n_rows))))
    X = np.ascontiguousarray(X[rows[data.usable[rows]]])
    repeats = Counter(X.view(f"V{X.itemsize * X.shape[1]}").ravel().tolist()).values()
    if sum([n * (n - 1) for n in repeats]) * n_rows < MANY_TWINS * max(len(X), 1) ** 2:
        return []
    # How often two rows agree in each column. In order, a value equals those since its first.
    ordered, places = np.sort(np.where(np.isnan(X), np.inf, X).T), np.arange(1, len(X))
    firsts = np.maximum.accumulate(places * (ordered[:, 1:] != ordered[:, :-1]), axis=1)
    agreements = (len(X) + 2 * (places - firsts).sum(axis=1)) / len(X) ** 2
    return [REPEATED_ROWS] if n_rows * agreements.prod() <= TWIN_BY_CHANCE else []


def odd_codes(data: Dataset) -> list[str]:
    """Name the usual codes that heap up in several columns, apart from their other values."""
    numeric = [i for i, f in enumerate(data.features) if f.kind == "number"]
    if len(numeric) < 2 or not isinstance(data.X, np.ndarray):
        return []
    X = data.X[by_position(len(data.X), FEWEST_COMPARED)][:, numeric]
    are_codes = USUAL_CODES.take(USUAL_CODES.searchsorted(X), mode="clip") == X
    fewest = max(HEAP_SHARE * len(X), FEWEST_IN_HEAP)
    heaped = (are_codes.sum(axis=0) >= fewest).nonzero()[0]
    if len(heaped) < 2:
        return []
    columns: dict[float, list[str]] = {}
    for i in heaped:
        feature, values = data.features[numeric[i]], X[:, i]
        others = np.unique(values[~are_codes[:, i] & np.isfinite(values)])
        others = others[~np.isin(others, feature.codes)]
        if len(others) < 2:
            continue
        low, high = others[0], others[-1]
        room = max(high / 2 - low / 2, 10)  # between a code and the other values
        for code, rows in zip(*np.unique(values[are_codes[:, i]], return_counts=True), strict=True):
            lone_negative = code < 0 <= low and (code < -2 or len(others) > SCALE_VALUES)
            is_apart = lone_negative or (abs(code) > 2 and not low - room <= code <= high + room)
            if is_apart and rows >= fewest and code not in feature.codes:
                columns.setdefault(code, []).append(feature.name)
    codes = sorted(code for code, names in columns.items() if len(names) > 1)
    if not codes:
        return []
    places = "; ".join(f"{code:.0f} in {listing(columns[code], 5)}" for code in codes)
    listed = [f"{code:.0f}" for code in codes]
    return [
        f"The same unusual number is frequent in several columns: {places}. If it is a code, such "
        f"as for 'no record', mark it in Edit Bins, with special=[{', '.join(listed)}], or with "
        f"--special={','.join(listed)}."
    ]


def giveaways(counts: Counts, names: Sequence[str], n_rows: int) -> list[str]:
    """Name the attributes that each decide the class alone, as one made from the class does."""
    total, commonest = counts.classes.sum(), counts.classes.max()
    if len(names) < 2 or n_rows * (1 - commonest / total) < FEWEST_GIVEN_AWAY:
        return []
    right = counts.coding.sum_by_attribute(counts.table.max(axis=1))
    alone = total - right <= GIVEAWAY_ERRORS * (total - commonest)
    alone &= counts.n_seen * FEWEST_PER_VALUE <= n_rows
    if not alone.any():
        return []
    return [
        f"One column alone gives the class away: {_named(names, alone)}. If it was made from the "
        "class, or is known only after it, set its type to ignore."
    ]


def telling_missing_values(counts: Counts, names: Sequence[str], n_rows: int) -> list[str]:
    """Name the attributes whose ignored missing values predict the class, by a G-test."""
    classes, total = counts.classes, counts.classes.sum()
    missing = remainder(classes, counts.known)
    tested = np.flatnonzero(missing.any(axis=1))
    if not len(tested) or len(classes) < 2:
        return []
    joint = np.stack([missing[tested], counts.known[tested]], axis=1) / total
    entropy = entr(classes / total).sum()
    shared = entropy + entr(joint.sum(axis=2)).sum(axis=1) - entr(joint).sum(axis=(1, 2))
    chance = chdtrc(len(classes) - 1, 2 * min(total, n_rows) * np.maximum(shared, 0))
    telling = np.zeros(len(names), dtype=bool)
    telling[tested] = (chance * len(tested) < MISSING_CHANCE) & (shared >= MISSING_SHARE * entropy)
    if not telling.any():
        return []
    return [
        f"The missing values in {_named(names, telling)} predict the class, but are ignored. To "
        'use them as evidence, set missing to "learn" (in a widget, Missing values under More '
        "options)."
    ]


def uncut_words(data: Dataset, counts: Counts) -> list[str]:
    """Point to the text learner where columns look like word counts, and few of them got a cut."""
    numeric = counts.coding.is_numeric
    n_numeric = numeric.sum() + sum(isinstance(f, Numeric) for f in data.finals.values())
    n_cut = np.count_nonzero(counts.coding.sizes[numeric] > 1)
    if n_numeric < max(FEWEST_WORDS, 0.9 * len(numeric)) or n_cut > 0.2 * n_numeric:
        return []
    X = as_matrix(data.X)[:1000]
    cells = X if isinstance(X, np.ndarray) else X.data
    if data.preprocessed or (cells < 0).any() or np.count_nonzero(cells) > 0.25 * np.prod(X.shape):
        return []
    return [
        "The attributes look like word counts, and this learner does poorly on those. For text "
        "use Text Naive Bayes (TextNaiveBayesLearner or TextNB)."
    ]


def _named(names: Sequence[str], chosen: np.ndarray) -> str:
    return listing([names[i] for i in np.flatnonzero(chosen)], most=20)
