"""What deserves a warning in training data. Each check returns its warnings' texts."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy.special import chdtrc, entr

from ...common.messages import listing
from ..counts import Counts
from ..sample import NUMERIC, remainder
from ..summary import Summary

#: From this typical count on, one row looks like enough evidence for a bin of its own.
HEAVY_ROW = 5
#: Blanks "clearly predict" if chance would do as well in fewer tables than this...
BLANKS_CHANCE = 1e-4
#: ...and they tell at least this share of the class's entropy.
BLANKS_SHARE = 0.02
FEWEST_WORDS = 50


def light_rows(sample: Summary) -> list[str]:
    """Warn of counts so small that smoothing decides."""
    total = sample.class_counts.sum()
    if sample.n_rows == 1 or total >= 2:
        return []
    return [
        f"The row weights sum to {total:.3g}. Weights act as counts, so smoothing outweighs the "
        'data: even them out, or set row_weights to "relative".'
    ]


def heavy_rows(sample: Summary, row_weights: str) -> list[str]:
    """Warn of large weights that are taken as counts, unless the user says that they are."""
    if not (sample.n_values == NUMERIC).any():
        return []
    weights = sample.weight_sums()
    typical = round(weights.typical, 9)
    if typical < HEAVY_ROW or row_weights == "relative":
        return []
    if weights.whole == (row_weights == "counts"):
        return []
    return [
        f"Row weights of about {typical:,.0f} are taken as counts of identical rows, so numeric "
        "attributes may be overfitted. For survey or importance weights set row_weights to "
        '"relative"; whole numbers that really are counts take "counts".'
    ]


def telling_blanks(
    counts: Counts, names: Sequence[str], n_rows: int, but: Collection[str] = ()
) -> list[str]:
    """Name the attributes whose blanks are ignored though they predict the class, by a G-test."""
    classes, total = counts.classes, counts.classes.sum()
    blank = remainder(classes, counts.known)
    tested = np.flatnonzero(blank.any(axis=1))
    if not len(tested) or len(classes) < 2:
        return []
    joint = np.stack([blank[tested], counts.known[tested]], axis=1) / total
    entropy = entr(classes / total).sum()
    shared = entropy + entr(joint.sum(axis=2)).sum(axis=1) - entr(joint).sum(axis=(1, 2))
    chance = chdtrc(len(classes) - 1, 2 * min(total, n_rows) * np.maximum(shared, 0))
    telling = np.zeros(len(names), dtype=bool)
    telling[tested] = (chance * len(tested) < BLANKS_CHANCE) & (shared >= BLANKS_SHARE * entropy)
    telling[[name in but for name in names]] = False  # their special codes pass for blanks
    if not telling.any():
        return []
    return [
        f"The blanks in {_named(names, telling)} predict the class, but are ignored. "
        'To use them as evidence, set missing to "learn" (in a widget, Blanks to Learn).'
    ]


def uncut_words(sample: Summary, counts: Counts) -> list[str]:
    """Point to the text learner where columns look like word counts, and few of them got a cut."""
    numeric = counts.coding.is_numeric
    n_cut = np.count_nonzero(counts.coding.sizes[numeric] > 1)
    if numeric.sum() < max(FEWEST_WORDS, 0.9 * len(numeric)) or n_cut > 0.2 * numeric.sum():
        return []
    if not sample.share_above_zero() <= 0.25:
        return []
    return [
        f"The attributes look like word counts, and MDL found a cut in only {n_cut:,} of "
        f"{numeric.sum():,}. For text use Text Naive Bayes (TextNaiveBayesLearner or TextNB)."
    ]


def _named(names: Sequence[str], chosen: np.ndarray) -> str:
    return listing([names[i] for i in np.flatnonzero(chosen)], most=20)
