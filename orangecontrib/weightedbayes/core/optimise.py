"""SciPy's L-BFGS-B, with progress and cancelling."""

from collections.abc import Callable
from itertools import count

import numpy as np
from scipy.optimize import Bounds, minimize

from .blocks import Progress

Objective = Callable[[np.ndarray], tuple[float, np.ndarray]]


def minimise(
    objective: Objective,
    start: np.ndarray,
    progress: Progress,
    lower: np.ndarray | float = -np.inf,
    upper: np.ndarray | float = np.inf,
) -> np.ndarray:
    """Return the point within the bounds at which `objective`, a value and a gradient, is least."""
    calls = count()

    def reporting(point: np.ndarray) -> tuple[float, np.ndarray]:
        # The number of steps is not known ahead, so the fraction only nears 1.
        progress(1 - 0.97 ** next(calls))
        return objective(point)

    options = {"maxiter": 500, "ftol": 1e-12}
    bounds = Bounds(lower, upper)
    return minimize(reporting, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
