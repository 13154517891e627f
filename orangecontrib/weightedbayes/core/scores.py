"""Where models saved by 0.1.0 look for `Scores`."""

import numpy as np

from ..common.coding import Coding


class Scores:
    """Holds a saved model's tables until `learners.released` has made a scorecard of them."""

    coding: Coding
    log_prior: np.ndarray
    table: np.ndarray
