"""A scorecard's versioned state, which JSON files and pickles hold. See doc/scorecard.md."""

import json
import math
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from .card import Scorecard
from .features import FORMS, KINDS, Feature
from .terms import About, Term

FORMAT = "weightedbayes-scorecard"
VERSION = 1
#: Sums of a million such scores stay finite.
LARGEST_SCORE = 1e300


def to_state(card: Scorecard) -> dict[str, Any]:
    """Return the scorecard as dicts, lists, texts, numbers and arrays."""
    return _known(
        format=FORMAT,
        version=VERSION,
        target=card.target,
        classes=card.classes,
        preprocessed=card.preprocessed,
        about=_known(**card.about._replace(settings=dict(card.about.settings))._asdict()),
        class_counts=card.class_counts,
        class_shift=card.class_shift,
        intercept=card.intercept,
        features=[_known(**feature._asdict()) for feature in card.features],
        terms=[
            _known(
                features=t.features,
                weight=t.weight,
                scores=t.scores,
                counts=t.counts,
                errors=t.errors,
            )
            for t in card.terms
        ],
    )


def _known(**fields: Any) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def to_json(card: Scorecard) -> str:
    """Write a line for each list of numbers or names, and floats with all their digits."""
    return _written(to_state(card), "\n") + "\n"


def _written(value: Any, newline: str) -> str:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    inner = newline + "  "
    if isinstance(value, Mapping) and value:
        fields = (f"{_dumps(key)}: {_written(item, inner)}" for key, item in value.items())
        return "{" + inner + f",{inner}".join(fields) + newline + "}"
    if not isinstance(value, list | tuple):
        return _dumps(value)
    if value and isinstance(value[0], list | tuple | Mapping):
        return "[" + inner + f",{inner}".join(_written(v, inner) for v in value) + newline + "]"
    # JSON has no infinity.
    return _dumps([str(v) if isinstance(v, float) and math.isinf(v) else v for v in value])


_dumps = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def from_json(text: str | bytes) -> Scorecard:
    """Read a scorecard, or raise a ValueError that says what is wrong with the text."""
    try:
        state = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"The model is damaged, or is not JSON: {error}.") from None
    return from_state(state)


def from_state(state: Any) -> Scorecard:
    """Check a state and make its scorecard. Pickles name this function: it must stay here."""
    if not isinstance(state, dict) or state.get("format") != FORMAT:
        raise ValueError(f'This is not a saved scorecard: its "format" is not "{FORMAT}".')
    version = state.get("version")
    if type(version) is int and version > VERSION:
        raise ValueError(
            f"The model has format version {version}, from a newer release. This one reads up to "
            f"version {VERSION}: upgrade Orange3-WeightedBayes."
        )
    try:
        _require(type(version) is int and version == VERSION, f"the version is {version!r}")
        return _card(state)
    except KeyError as error:
        raise ValueError(f"The model is damaged: {error} is missing.") from None
    except (ValueError, TypeError, IndexError, OverflowError) as error:
        raise ValueError(f"The model is damaged: {error}.") from None


def _require(holds: Any, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _typed(value: Any, kinds: Any, what: str) -> Any:
    _require(isinstance(value, kinds), f"{what} has the wrong type")
    return value


def _names(value: Any, what: str) -> tuple[str, ...]:
    names = tuple(_typed(name, str, what) for name in _typed(value, list | tuple, what))
    _require(len(set(names)) == len(names), f"{what} repeat a name")
    return names


def _array(
    value: Any, shape: tuple[int, ...], what: str, least: float = -LARGEST_SCORE
) -> np.ndarray:
    try:
        array = np.asarray(value, dtype=float)
    except (ValueError, TypeError):
        raise ValueError(f"{what} are no table of numbers") from None
    _require(array.shape == shape, f"{what} have the shape {array.shape}, not {shape}")
    _require(
        ((array >= least) & (array <= LARGEST_SCORE)).all(), f"{what} hold an impossible number"
    )
    return array


def _optional(
    state: dict, key: str, shape: tuple[int, ...], of: str = "", least: float = 0
) -> np.ndarray | None:
    return None if state.get(key) is None else _array(state[key], shape, f"the {key}{of}", least)


def _card(state: dict) -> Scorecard:
    classes = _names(state["classes"], "the classes")
    shape = (len(classes),)
    intercept = _array(state["intercept"], shape, "the intercept's scores", -math.inf)
    _require(np.isfinite(intercept).any(), "no class is possible")
    features = tuple(_feature(_typed(f, dict, "a feature")) for f in state["features"])
    names = _names([feature.name for feature in features], "the features")
    sizes = {feature.name: feature.size + 1 for feature in features}
    terms = tuple(_term(_typed(t, dict, "a term"), sizes, len(classes)) for t in state["terms"])
    singles, pairs = terms[: len(names)], terms[len(names) :]
    _require(
        [term.features for term in singles] == [(name,) for name in names]
        and all(len(term.features) == 2 for term in pairs),
        "the terms are not one for each feature, in order, and then the pairs",
    )
    return Scorecard(
        classes,
        intercept,
        features,
        terms,
        _typed(state["target"], str, "the target"),
        _optional(state, "class_counts", shape),
        _optional(state, "class_shift", shape, least=-LARGEST_SCORE),
        _typed(state["preprocessed"], bool, "preprocessed"),
        _about(_typed(state.get("about", {}), dict, "about")),
    )


def _feature(state: dict) -> Feature:
    name, kind = _typed(state["name"], str, "a feature's name"), state["kind"]
    _require(kind in KINDS, f"'{name}' is of the unknown kind {kind!r}")
    source = _typed(state.get("source"), str | None, f"the source of '{name}'")
    if kind == "category":
        return Feature(
            name, kind, _names(state["categories"], f"the categories of '{name}'"), source=source
        )
    cuts = tuple(map(float, _typed(state["cuts"], list | tuple, f"the cuts of '{name}'")))
    rising = all(low < high for low, high in pairwise((-math.inf, *cuts)))
    _require(rising, f"the cuts of '{name}' do not increase")
    span = None
    if state.get("span") is not None:
        low, high = span = float(state["span"][0]), float(state["span"][-1])
        _require(-math.inf < low <= high < math.inf, f"the span of '{name}' is impossible")
    form = state.get("form")
    _require(form is None or form in FORMS, f"'{name}' has the unknown form {form!r}")
    return Feature(name, kind, None, cuts, span, source, form)


def _term(state: dict, sizes: Mapping[str, int], n_classes: int) -> Term:
    names = _names(state["features"], "a term's features")
    _require(all(name in sizes for name in names), f"the term {list(names)} has an unknown feature")
    shape, of = (*(sizes[name] for name in names), n_classes), f" of {list(names)}"
    weight = float(state.get("weight", 0))
    _require(0 <= weight < math.inf, f"the weight{of} is impossible")
    scores = _array(state["scores"], shape, f"the scores{of}")
    counts, errors = (_optional(state, key, shape, of) for key in ("counts", "errors"))
    return Term(names, scores, counts, errors, weight)


def _about(state: dict) -> About:
    kinds = {"settings": dict, "rows": int, "search": dict, "warnings": list | tuple}
    given = {key: state[key] for key in About._fields if state.get(key) is not None}
    about = About(**{key: _typed(value, kinds.get(key, str), key) for key, value in given.items()})
    search = about.search
    if search is not None:
        rejected = search["rejected"]
        search = {
            "baseline": float(search["baseline"]),
            "steps": [[str(name), float(accuracy)] for name, accuracy in search["steps"]],
            "stop_reason": str(search["stop_reason"]),
            "rejected": rejected and [str(rejected[0]), float(rejected[-1])],
        }
    _dumps([dict(about.settings), search])  # refuses NaN
    warnings = tuple(_typed(text, str, "a warning") for text in about.warnings)
    return about._replace(search=search, warnings=warnings)
