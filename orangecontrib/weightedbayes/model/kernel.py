"""A kernel density for each class, as a table over a fine grid. It holds no rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..common.messages import require
from .gaussian import DensityTerm
from .terms import LARGEST_SCORE, check_shape, is_within


def interpolated(numbers: np.ndarray, grid: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Read a table (points, classes) between its points; gives (classes, rows)."""
    return np.array([np.interp(numbers, grid, column) for column in table.T])


@dataclass(frozen=True, eq=False)
class KernelTerm(DensityTerm):
    """Scores a number with `weight * ln(share * density)`.

    Attributes
    ----------
    grid : array of shape (points,)
        Increasing numbers. One beyond the ends is scored as if it were at the end.
    logs : array of shape (points, classes)
        The log densities, which are linear between the points.
    """

    kind, title = "kernel", "kernel density"
    _arrays = (*DensityTerm._arrays, "grid", "logs")

    grid: Any = None
    logs: Any = None

    @property
    def size(self) -> int:
        """The number of scores that it stores."""
        return self.scores.size + self.logs.size

    def log_densities(self, numbers: np.ndarray) -> np.ndarray:
        """Return each class's log density at these numbers; shape (classes, rows)."""
        return interpolated(numbers, self.grid, self.logs)

    def _typical(self, n_numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        masses = np.exp(self.logs - self.logs.max(axis=0)) * np.gradient(self.grid)[:, None]
        return self.grid, masses / masses.sum(axis=0) * n_numbers

    def _check_curve(self, n_classes: int) -> None:
        what = f"the grid of '{self.name}'"
        require(np.ndim(self.grid) == 1 and len(self.grid) > 1, f"{what} is no list of numbers")
        rises = is_within(self.grid, -LARGEST_SCORE) and (np.diff(self.grid) > 0).all()
        require(rises, f"{what} does not increase")
        check_shape(self.logs, (len(self.grid), n_classes), f"the logs of '{self.name}'")
        require((np.abs(self.logs) < 1e6).all(), f"the logs of '{self.name}' are impossible")
