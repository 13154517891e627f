"""Made-up applicants, with a code, a date, a category and blanks."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable

DAY = 86_400
JOBS = ("clerk", "driver", "<b>nurse</b>", "owner")


def applicants(n_rows=600, n_classes=2, weights=None, seed=0):
    rng = np.random.default_rng(seed)
    overdue = np.where(rng.random(n_rows) < 0.15, -9, rng.integers(0, 100, n_rows)).astype(float)
    opened = (19_000.0 + rng.integers(0, 700, n_rows)) * DAY
    job, income = rng.integers(0, 4, n_rows).astype(float), rng.lognormal(8, 1, n_rows)
    risk = np.where(overdue < 0, 3, overdue / 25) + job / 2 + (opened > 19_300 * DAY)
    risk += rng.normal(size=n_rows)
    y = np.searchsorted(np.quantile(risk, np.arange(1, n_classes) / n_classes), risk).astype(float)
    X = np.c_[overdue, opened, job, income]
    X[rng.random(X.shape) < 0.05 + 0.1 * (y[:, None] == 0)] = np.nan
    y[rng.random(n_rows) < 0.03] = np.nan
    W = {
        None: None,
        "counts": rng.integers(0, 4, n_rows).astype(float),
        "relative": rng.random(n_rows) / 100,
    }[weights]
    columns = [
        ContinuousVariable("overdue"),
        TimeVariable("opened", have_date=True),
        DiscreteVariable("job", JOBS),
        ContinuousVariable("income"),
    ]
    target = DiscreteVariable("grade", ["good", "bad", "worse"][:n_classes])
    return Table.from_numpy(Domain(columns, target), X, y, W=W)
