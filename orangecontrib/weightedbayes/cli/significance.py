"""Whether one learner's scores differ from another's by more than chance."""

import numpy as np
from scipy import stats


def over_data_sets(differences: np.ndarray) -> float:
    """Return Wilcoxon's exact two-sided signed-rank p, for a difference per data set."""
    # Rounding error must not break a tie.
    differences = differences.round(9)
    differences = differences[differences != 0]
    # SciPy's method for ties and zeros depends on its version. So count the ways to sign the ranks,
    # which are doubled to make them whole.
    ranks = (2 * stats.rankdata(np.abs(differences))).astype(int)
    chances = np.zeros(ranks.sum() + 1)
    chances[0] = 1
    for rank in ranks:
        chances = (chances + np.roll(chances, rank)) / 2
    smaller = min(ranks[differences > 0].sum(), ranks[differences < 0].sum())
    return min(1.0, 2 * float(chances[: smaller + 1].sum()))


def over_folds(differences: np.ndarray, folds: int) -> float:
    """Return the two-sided p of Nadeau and Bengio's t-test, for a difference per fold.

    Folds share training rows, so the variance is raised by the ratio of test to training rows.
    """
    differences = differences[~np.isnan(differences)].round(9)
    if len(differences) < 2:
        return np.nan
    variance = differences.var(ddof=1) * (1 / len(differences) + 1 / (folds - 1))
    if not variance:
        return float(not differences.any())
    return float(2 * stats.t.sf(abs(differences.mean()) / variance**0.5, len(differences) - 1))
