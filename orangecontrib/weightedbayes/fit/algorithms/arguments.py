"""The learners' arguments: declaring them once, and checks whose ValueError names the argument."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import field, fields
from inspect import Parameter, Signature
from numbers import Integral, Real
from typing import Any

from pandas.api.types import is_list_like

from ...common.names import suggestion
from ...features import TYPES, Feature
from ...features.cells import name_of
from ..binning import BINNINGS
from ..dataset import LARGEST

DISCRETIZATIONS = tuple(BINNINGS)
NUMERICS = ("discretize", "gaussian", "kernel")
SCORINGS = ("leave-one-out", "training")
ROW_WEIGHTS = ("auto", "counts", "relative")
MISSING = ("ignore", "learn")
MAX_BINS = 1000
#: These follow a learner's own arguments, and Orange's `preprocessors`.
SHARED = ("class_weight", "row_weights", "missing", "monotone")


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


def not_negative(name: str, value: Any) -> Any:
    """Accept a number from 0 to `LARGEST`."""
    if isinstance(value, bool) or not (isinstance(value, Real) and 0 <= float(value) <= LARGEST):
        raise ValueError(f"{name} must be a number from 0 to {LARGEST}, not {value!r}.")
    return value


def whole(name: str, value: Any, least: int, most: float = math.inf) -> int:
    """Accept a whole number from `least` to `most`."""
    if isinstance(value, bool) or not (isinstance(value, Integral) and least <= int(value) <= most):
        span = f"of {least} or more" if most == math.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number {span}, not {value!r}.")
    return int(value)


def by_name(given: Mapping[Any, Any]) -> dict[str, Any]:
    """Copy a mapping whose keys are names, labels or Orange's variables."""
    return {str(getattr(key, "name", key)): value for key, value in given.items()}


def attribute_weights(weights: Mapping[Any, Any]) -> dict[str, float]:
    """Accept weights by attribute, but none that is negative or no number."""
    for name, weight in by_name(weights).items():
        if weight is None or isinstance(weight, Real) and math.isnan(weight):
            raise ValueError(f"The weight of '{name}' is missing.")
        if not (isinstance(weight, Real) and 0 <= float(weight) <= LARGEST):
            negative = isinstance(weight, Real) and weight < 0
            problem = "negative" if negative else f"not a finite number up to {LARGEST}"
            raise ValueError(f"The weight of '{name}' is {problem} ({weight}).")
    return {name: float(weight) for name, weight in by_name(weights).items()}


def class_weight(value: Any) -> str | dict[str, float] | None:
    """Accept None, "balanced", or a cost above 0 for each of some classes."""
    if isinstance(value, Mapping):
        return {
            str(label): float(positive(f"class_weight of '{label}'", cost))
            for label, cost in value.items()
        }
    others = ", None, or a mapping from classes to the cost of a mistake"
    return None if value is None else one_of("class_weight", value, ["balanced"], others)


def monotone(value: Any) -> dict[str, int] | None:
    """Accept None, or a direction for each of some attributes; 0 leaves one free."""
    if value is None:
        return None
    if not isinstance(value, Mapping):
        raise ValueError(f"monotone must be a mapping from attributes to +1 or -1, not {value!r}.")
    for name, direction in by_name(value).items():
        if isinstance(direction, bool) or not (
            isinstance(direction, Real) and direction in (1, 0, -1)
        ):
            raise ValueError(f"monotone must be +1 or -1 for '{name}', not {direction!r}.")
    return {name: int(direction) for name, direction in by_name(value).items()}


def types(value: Any) -> dict[str, str] | None:
    """Accept None, or a kind for each of some columns."""
    if value is None:
        return None
    if not isinstance(value, Mapping):
        raise ValueError(f"types must be a mapping from columns to kinds, not {value!r}.")
    return {n: one_of(f"The type of '{n}'", kind, TYPES) for n, kind in by_name(value).items()}


def special(value: Any) -> dict[str, list[Any]] | list[float] | None:
    """Accept None, codes for each of some columns, or a list of codes for all numbers."""
    if isinstance(value, Mapping) or not is_list_like(value):
        return lists_by_column("special", value)
    codes = list(value)
    if len(codes) > MAX_BINS or not all(isinstance(c, Real) and math.isfinite(c) for c in codes):
        raise ValueError(
            "special must be a mapping from columns to lists, or a short list of numbers that are "
            f"codes in all columns, not {value!r}."
        )
    return list(map(float, codes))


def lists_by_column(name: str, value: Any) -> dict[str, list[Any]] | None:
    """Accept None, or a list for each of some columns; and return it as JSON can hold it."""
    if value is None:
        return None
    if not isinstance(value, Mapping) or not all(map(is_list_like, value.values())):
        raise ValueError(f"{name} must be a mapping from columns to lists, not {value!r}.")

    def plain(item: Any) -> Any:
        if item is None and name == "bins":  # it stands for missing values
            return None
        if is_list_like(item):
            return [part if isinstance(part, str | None) else name_of(part) for part in item]
        return float(item) if isinstance(item, Real) and math.isfinite(item) else str(item)

    found = {column: list(map(plain, items)) for column, items in by_name(value).items()}
    if long := [column for column, items in found.items() if len(items) > MAX_BINS]:
        raise ValueError(f"{name} has more than {MAX_BINS:,} entries for '{long[0]}'.")
    return found


def keyword(default: Any) -> Any:
    """Declare an argument that can be given only by name."""
    return field(default=default, metadata={"keyword": True})


def parameters_of(algorithm: Any, preprocessors: bool = False) -> list[Parameter]:
    """Return an algorithm's arguments: its own and its bases', the shared ones, the keywords."""
    declared = {f.name: f for f in fields(algorithm)}
    nearest = dict.fromkeys(n for kind in algorithm.__mro__ for n in vars(kind) if n in declared)
    keywords = [name for name in declared if declared[name].metadata.get("keyword")]
    own = [name for name in nearest if name not in (*SHARED, *keywords)]

    def listed(names: Any, kind: Any = Parameter.POSITIONAL_OR_KEYWORD) -> list[Parameter]:
        found = (declared[name] for name in names if name in declared)
        return [Parameter(f.name, kind, default=f.default, annotation=f.type) for f in found]

    orange = [Parameter("preprocessors", Parameter.POSITIONAL_OR_KEYWORD, default=None)]
    positional = listed(own) + orange * preprocessors + listed(SHARED)
    return positional + listed(keywords, Parameter.KEYWORD_ONLY)


def declare(owner: Any, parameters: list[Parameter]) -> None:
    """Give a class a constructor with these parameters, which hands them to `_set_arguments`.

    The defaults become class attributes, so a pickle from before an argument existed has it too.
    """
    signature = Signature([Parameter("self", Parameter.POSITIONAL_OR_KEYWORD), *parameters])

    def __init__(self: Any, *args: Any, **keywords: Any) -> None:
        given = signature.bind(self, *args, **keywords)
        given.apply_defaults()
        self._set_arguments({p.name: given.arguments[p.name] for p in parameters})

    __init__.__signature__ = signature  # type: ignore[attr-defined]
    __init__.__qualname__ = f"{owner.__name__}.__init__"
    owner.__init__ = __init__
    for parameter in parameters:
        if not hasattr(owner, parameter.name):
            setattr(owner, parameter.name, parameter.default)


def places(argument: str, names: Iterable[str], features: Iterable[Feature]) -> dict[str, int]:
    """Return the features' indices by name, having checked that these names are among them."""
    found = {feature.name: i for i, feature in enumerate(features)}
    for name in names:
        if name not in found:
            hint = suggestion(name, found)
            raise ValueError(
                f"{argument} names '{name}', but the data has no such attribute.{hint}"
            )
    return found
