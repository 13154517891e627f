"""Checks of the learners' arguments. Each returns the value, or raises a ValueError naming it."""

import math
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any

from ..core.binning import BINNINGS

DISCRETIZATIONS = tuple(BINNINGS)
MAX_BINS = 1000
#: The bound on weights and smoothing, so that their sums and squares stay finite.
LARGEST = 1e100


def one_of(name: str, value: Any, choices: Collection[str], others: str = "") -> str:
    """Accept one of some strings. `others` tells what else the caller would have taken."""
    if not (isinstance(value, str) and value in choices):
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{name} must be one of {listed}{others}, not {value!r}.")
    return value


def positive(name: str, value: Any) -> Any:
    """Accept a number above 0, up to `LARGEST`."""
    if isinstance(value, bool) or not (isinstance(value, Real) and 0 < float(value) <= LARGEST):
        raise ValueError(
            f"{name} must be a finite number above 0 (at most {LARGEST}), not {value!r}."
        )
    return value


def whole(name: str, value: Any, least: int, most: float = math.inf) -> int:
    """Accept a whole number from `least` to `most`."""
    if isinstance(value, bool) or not (isinstance(value, Integral) and least <= int(value) <= most):
        span = f"of {least} or more" if most == math.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number {span}, not {value!r}.")
    return int(value)


def preprocessors(value: Any) -> tuple:
    """Accept None, a preprocessor or several; gives a tuple."""
    given = () if value is None else tuple(value) if isinstance(value, Iterable) else (value,)
    for item in given:
        if isinstance(item, type) or not callable(item):
            raise ValueError(f"preprocessors must be objects such as Impute(), not {item!r}.")
    return given
