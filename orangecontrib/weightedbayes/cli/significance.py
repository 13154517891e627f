"""Whether one learner's scores differ from another's by more than chance."""

import numpy as np
from scipy import stats


def over_data_sets(differences: np.ndarray) -> float:
    """Return the two-sided p of Wilcoxon's signed-rank test, for a difference per data set."""
    # Rounding error must not break a tie.
    differences = differences.round(9)
    return float(stats.wilcoxon(differences).pvalue) if differences.any() else 1.0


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
