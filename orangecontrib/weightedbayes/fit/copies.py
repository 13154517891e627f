"""Whether equal rows are separate observations, or copies of one.

Joins, oversampling and survey weights repeat a row without adding evidence. Taken as counts, the
repeats vouch for each other, and one person earns a bin or a pair. Equal rows also arise by chance,
and those are evidence. All is judged on *patterns*, the distinct rows with their summed weights in
each class. So the order of the rows cannot matter, nor whether a repeat is a row or a weight.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..common.matrices import Matrix, cells_per_row
from .row_keys import have_neighbours, row_keys

#: Fewer copies of the typical row than this do no harm, and many ordinary tables have them.
HARMLESS = 1.25
#: Fewer isolated patterns than this show nothing, nor do fewer than half as many that repeat.
FEWEST_ISOLATED = 20
#: Among patterns that chance repeats too, the signs of copies are weaker, and it takes more.
FEWEST_CROWDED = 50
#: Where the classes always agree, a rule may decide them. Mistaking it for copies costs little
#: from this many patterns on, and with this many rows were all as light as the lightest.
RULE_PATTERNS, RULE_ROWS = 100, 10_000
#: Copies agree in their class. This share of the disagreement of unrelated rows is let pass.
DISAGREEMENT = 0.3
#: The share of patterns that may be exceptions to "none".
STRAYS = 0.01
#: A row with over 5 times the copies that nine tenths of its class stay within is trimmed to that,
#: as extreme survey weights are. It would otherwise outweigh all the rest.
TRIM_QUANTILE, TRIM_FACTOR = 0.9, 5
#: So many columns tell the rows of most long tables apart, and so many rows show whether they do.
FIRST_COLUMNS, FIRST_ROWS = 8, 20_000
#: A glance takes enough rows to meet this many pairs of equal ones, were the copies just harmful.
#: It passes a table that shows fewer than half, which chance would do once in 10^8 times.
GLANCE_PAIRS = 100
#: It reads this many columns, which tell rows apart even where each has two values.
GLANCE_COLUMNS = 32
#: Neighbours are sought among the patterns with the lowest keys, a random sample of this size.
MOST_CELLS = 4_000_000
#: Among more columns than this, one that decides the class is no reason for rows to be equal.
NARROW = 8


class _Groups(NamedTuple):
    """A group is the rows of one pattern and one class. Each array has an entry for each."""

    weights: np.ndarray
    classes: np.ndarray
    patterns: np.ndarray
    pure: np.ndarray  # whether its pattern has no other class
    isolated: np.ndarray  # whether no other pattern differs from it in just one column

    def take(self, chosen: np.ndarray) -> "_Groups":
        return _Groups(*(part[chosen] for part in self))


def without_copies(X: Matrix, labels: np.ndarray, weights: np.ndarray | None) -> np.ndarray | None:
    """Return row weights that sum to the effective number of rows, or None if these already do.

    The first of equal rows gets all their weight, so that leaving it out leaves no copy behind.
    A row with a label of NaN or a weight of 0 is ignored; there must be another.
    """
    weights = np.ones(len(labels)) if weights is None else weights
    rows = np.flatnonzero(~np.isnan(labels) & (weights > 0))
    keys = None if _distinct_at_a_glance(X, rows, weights) else _keys_if_repeated(X, rows, weights)
    if keys is None:
        return None
    groups, row_groups = _merge(X, rows, keys, labels[rows].astype(np.intp), weights[rows])
    firsts = np.unique(row_groups, return_index=True)[1]
    if len(groups.weights) < 2 * len(np.unique(groups.classes)):
        return None  # where a class has just one pattern, its repeats are all that can be learnt
    if groups.pure.all() and X.shape[1] <= NARROW and groups.weights.size * X.shape[1] < MOST_CELLS:
        distinct = X[rows[firsts]]
        if _is_lookup(distinct if isinstance(distinct, np.ndarray) else distinct.toarray(), groups):
            return None
    sums, repeats = groups.weights, _common_divisors(groups)
    groups = groups._replace(weights=sums / repeats)
    copies = _copies_of_isolated(groups)
    if copies is None:
        copies = np.full(len(repeats), _copies_of_crowded(groups))
    copies *= np.average(repeats, weights=groups.weights * repeats)
    if (copies == 1).all():
        return None
    discounted = np.zeros(len(labels))
    discounted[rows[firsts]] = sums / copies
    return discounted


def _typical(weights: np.ndarray) -> float:
    """Return the mean weight, each counted by its weight. Dividing by it gives Kish's total."""
    return float(weights @ weights / weights.sum())


def _distinct_at_a_glance(X: Matrix, rows: np.ndarray, weights: np.ndarray) -> bool:
    """Tell from a random sample of a long table that its rows are far from harmful repeating."""
    size = int(np.sqrt(2 * GLANCE_PAIRS * len(rows) / (HARMLESS - 1)))
    if 2 * size > len(rows):
        return False
    some = rows[np.random.default_rng(0).choice(len(rows), size, replace=False)]
    keys = row_keys(X[some, :GLANCE_COLUMNS] if isinstance(X, np.ndarray) else X[some])
    totals = np.bincount(pd.factorize(keys)[0], weights[some])
    # Two equal rows are both in the sample with the square of one row's chance.
    of_pairs = (totals @ totals - weights[some] @ weights[some]) * (len(rows) / size) ** 2
    used = weights if len(rows) == len(weights) else weights[rows]
    return bool(_typical(used) + of_pairs / used.sum() < (1 + HARMLESS) / 2)


def _keys_if_repeated(X: Matrix, rows: np.ndarray, weights: np.ndarray) -> np.ndarray | None:
    """Return the rows' keys, unless some of the columns already show that few rows repeat."""
    keys = np.zeros(len(rows), dtype=np.uint64)
    highest = np.uint64(min(2**64 - 1, 2**64 * FIRST_ROWS // len(rows)))
    start, end = 0, FIRST_COLUMNS if isinstance(X, np.ndarray) else X.shape[1]
    while start < X.shape[1]:
        keys += row_keys(X, slice(start, end))[rows]
        some = np.flatnonzero(keys <= highest)
        totals = np.bincount(pd.factorize(keys[some])[0], weights[rows[some]])
        if len(totals) and _typical(totals) < HARMLESS:
            return None
        start, end = end, 2 * end
    return keys if start else None


def _merge(
    X: Matrix, rows: np.ndarray, keys: np.ndarray, y: np.ndarray, weights: np.ndarray
) -> tuple[_Groups, np.ndarray]:
    """Return the groups, and the group of each row."""
    n_classes = y.max() + 1
    row_patterns, distinct = pd.factorize(keys)
    row_groups, codes = pd.factorize(row_patterns * n_classes + y)
    patterns, classes = np.divmod(codes, n_classes)
    examples = np.empty(len(distinct), dtype=np.intp)
    examples[row_patterns] = rows
    most = int(np.clip(MOST_CELLS / max(cells_per_row(X), 1), 10 * FEWEST_ISOLATED, None))
    sampled = np.argpartition(distinct, min(most, len(distinct)) - 1)[:most]
    isolated = np.zeros(len(distinct), dtype=bool)
    isolated[sampled] = ~have_neighbours(X[examples[sampled]])
    pure = np.bincount(patterns)[patterns] == 1
    sums = np.bincount(row_groups, weights)
    return _Groups(sums, classes, patterns, pure, isolated[patterns]), row_groups


def _is_lookup(distinct: np.ndarray, groups: _Groups) -> bool:
    """Tell whether a column of codes decides the class, as a shop decides its region.

    Each code's repeats are then the evidence for it. It must be the only column that varies, or
    keep its class while the others change.
    """
    values = [pd.factorize(column, use_na_sentinel=False) for column in distinct.T]
    values = [(codes, known[~np.isnan(known)]) for codes, known in values if len(known) > 1]
    for codes, known in values:
        if len(values) == 1:
            is_code = (known == np.floor(known)).all() and np.ptp(known) < 2 * len(known)
        else:
            is_code = len(known) < 2 / 3 * len(codes) and groups.isolated.mean() < 0.5
        if is_code and pd.Series(groups.classes).groupby(codes).nunique().max() == 1:
            return True
    return False


def _common_divisors(groups: _Groups) -> np.ndarray:
    """Return how often each group's whole class was repeated. Many true counts share no divisor."""
    weights, classes = groups.weights, groups.classes
    if len(weights) < FEWEST_CROWDED or weights.max() > 2**53 or (weights % 1).any():
        return np.ones(len(weights))
    divisors = np.zeros(classes.max() + 1, dtype=np.int64)
    np.gcd.at(divisors, classes, weights.astype(np.int64))
    divisors[np.bincount(classes) < FEWEST_CROWDED] = np.gcd.reduce(divisors)
    return divisors[classes].astype(float)


def _copies_of_isolated(groups: _Groups) -> np.ndarray | None:
    """Return by what to divide each group, if isolated patterns repeat and their classes agree.

    Chance that repeats a row also makes rows that are nearly the same, so it seldom repeats an
    isolated one. But for trimming, all get one number: a survey's weights keep their proportions.
    """
    isolated = groups.take(groups.isolated)
    totals = np.bincount(isolated.patterns, isolated.weights)
    n_repeated = np.count_nonzero(totals >= HARMLESS)
    if np.count_nonzero(totals) < FEWEST_ISOLATED or n_repeated < FEWEST_ISOLATED / 2:
        return None
    shares = np.bincount(isolated.classes) / len(isolated.classes)
    n_mixed = len(np.unique(isolated.patterns[~isolated.pure]))
    if n_mixed >= DISAGREEMENT * (1 - shares @ shares) * n_repeated:
        return None
    caps = np.full(groups.classes.max() + 1, np.inf)
    for c in np.flatnonzero(shares):
        caps[c] = TRIM_FACTOR * np.quantile(isolated.weights[isolated.classes == c], TRIM_QUANTILE)
    excess = np.maximum(groups.weights / caps[groups.classes] * (groups.isolated & groups.pure), 1)
    if _typical(isolated.weights[isolated.pure]) < HARMLESS:
        return None
    return excess * _typical((groups.weights / excess)[groups.isolated & groups.pure])


def _copies_of_crowded(groups: _Groups) -> float:
    """Return the typical row's copies in a table where chance repeats rows too, or 1.

    True counts that are often 0 in a class are also often 1. Copies leave a gap there. So does a
    rule that decides the class, which must be ruled out.
    """
    pure, mixed = groups.take(groups.pure), groups.take(~groups.pure)
    strays = STRAYS * len(pure.weights)
    if len(pure.weights) < FEWEST_CROWDED or np.count_nonzero(groups.weights < 2) > strays:
        return 1.0
    totals = np.bincount(np.unique(mixed.patterns, return_inverse=True)[1], mixed.weights)
    usual = np.median(pure.weights)
    if len(totals) > strays:
        # A pattern of two classes has two originals or more. A rule knows nothing of sizes.
        by_rule = np.median(totals) < 1.5 * usual
    else:
        by_rule = len(pure.weights) < max(RULE_PATTERNS, RULE_ROWS / pure.weights.min())
    if by_rule or np.ptp(pure.classes) == 0:
        return 1.0
    return _typical(np.minimum(pure.weights, 2 * usual))  # the heavier have several originals
