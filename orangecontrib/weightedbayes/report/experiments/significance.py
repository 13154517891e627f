"""Whether one learner's scores differ from another's by more than chance."""

import numpy as np
from scipy import stats

LEVEL = 0.05


def over_data_sets(differences: np.ndarray) -> float:
    """Return Wilcoxon's exact two-sided signed-rank p, for a difference per data set."""
    if np.isnan(differences).any():
        return np.nan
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


def over_ranks(ranks: np.ndarray) -> float:
    """Return Friedman's p for ranks of shape (data sets, learners). It needs three learners."""
    if ranks.shape[1] < 3 or not np.ptp(ranks):
        return np.nan
    return float(stats.friedmanchisquare(*ranks.T).pvalue)


def critical_difference(n_data_sets: int, n_learners: int) -> float:
    """Return how far apart two mean ranks must be in Nemenyi's test (Demšar 2006)."""
    q = stats.studentized_range.ppf(1 - LEVEL, n_learners, np.inf) / np.sqrt(2)
    return float(q * np.sqrt(n_learners * (n_learners + 1) / (6 * n_data_sets)))


def groups(ranks: np.ndarray, critical: float) -> list[tuple[float, float]]:
    """Return the first and last of each longest run of sorted ranks that differ too little."""
    lasts = np.searchsorted(ranks, ranks + critical) - 1
    return [
        (ranks[first], ranks[last])
        for first, last in enumerate(lasts)
        if last > first and last not in lasts[:first]
    ]


def p_text(p: float) -> str:
    """Write a p-value."""
    return "-" if np.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"
