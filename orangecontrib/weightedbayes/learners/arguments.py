"""Checks of the learners' arguments. Each returns the value, or raises a ValueError naming it."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from ..core.binning import BINNINGS

DISCRETIZATIONS = tuple(BINNINGS)
MAX_BINS = 1000


def one_of(name: str, value: Any, choices: Collection[str], others: str = "") -> str:
    """Accept one of some strings. `others` tells what else the caller would have taken."""
    if not (isinstance(value, str) and value in choices):
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{name} must be one of {listed}{others}, not {value!r}.")
    return value


def positive(name: str, value: Any) -> Any:
    """Accept a finite number above 0."""
    if isinstance(value, bool) or not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise ValueError(f"{name} must be a finite number above 0, not {value!r}.")
    return value


def whole(name: str, value: Any, least: int, most: float = math.inf) -> int:
    """Accept a whole number from `least` to `most`."""
    if isinstance(value, bool) or not (isinstance(value, Integral) and least <= int(value) <= most):
        span = f"of {least} or more" if most == math.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number {span}, not {value!r}.")
    return int(value)


def listing(names: Collection[object], most: int = 5) -> str:
    """Quote names for a message, cutting a long list short."""
    shown = ", ".join(f"'{name}'" for name in list(names)[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"
