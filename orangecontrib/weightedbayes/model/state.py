"""A scorecard's versioned state, which JSON files and pickles hold. See doc/scorecard.md."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from ..common.messages import require
from ..features import feature_from_state
from ..features.base import refuse_unknown
from .card import Card, Made
from .cutoff import Cutoff
from .gaussian import GaussianTerm
from .kernel import KernelTerm
from .migrations import migrated
from .points import Condition, Line, Points, Trial
from .terms import About, ScoreBands, Term

FORMAT = "weightedbayes-scorecard"
VERSION = 3
#: The class of each kind of term.
TERMS: dict[str, type[Term]] = {"table": Term, "gaussian": GaussianTerm, "kernel": KernelTerm}


def to_state(card: Card, for_json: bool = False) -> dict[str, Any]:
    """Return the scorecard as dicts, lists, texts, numbers and arrays."""
    return _known(
        format=FORMAT,
        version=VERSION,
        target=card.target,
        classes=card.classes,
        preprocessed=card.preprocessed,
        cutoff=card.cutoff and card.cutoff._asdict(),
        about=_about_state(card.about),
        class_counts=card.class_counts,
        class_shift=card.class_shift,
        intercept=card.intercept,
        points=card.points and _points_state(card.points),
        features=[feature.state() for feature in card.features],
        terms=[term.json_state() if for_json else term.state() for term in card.terms],
    )


def _about_state(about: About) -> dict[str, Any]:
    bands = about.score_bands and about.score_bands._asdict()
    deciles = {name: own._asdict() for name, own in (about.deciles or {}).items()} or None
    plain = {"settings": dict(about.settings), "score_bands": bands, "deciles": deciles}
    return _known(**about._asdict() | plain)


def _points_state(points: Points) -> dict[str, Any]:
    lines = [
        line._asdict() | {"conditions": [condition._asdict() for condition in line.conditions]}
        for line in points.lines
    ]
    return points._asdict() | {"lines": lines, "curve": [t._asdict() for t in points.curve]}


def _known(**given: Any) -> dict[str, Any]:
    return {key: value for key, value in given.items() if value is not None}


def to_json(card: Card) -> str:
    """Write a line for each feature and term, and the scores with all their digits."""
    return _written(to_state(card, for_json=True), "\n") + "\n"


def _written(value: Any, newline: str) -> str:
    inner = newline + "  "
    if isinstance(value, Mapping) and value:
        items = (f"{_dumps(key)}: {_written(item, inner)}" for key, item in value.items())
        return "{" + inner + f",{inner}".join(items) + newline + "}"
    if isinstance(value, list | tuple) and value and isinstance(value[0], Mapping):
        return "[" + inner + f",{inner}".join(_dumps(_plain(v)) for v in value) + newline + "]"
    return _dumps(_plain(value))


def _plain(value: Any) -> Any:
    """Turn arrays into lists, and infinities, which JSON does not have, into texts."""
    if isinstance(value, np.ndarray):
        return value.tolist() if np.isfinite(value).all() else _plain(value.tolist())
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return str(value) if isinstance(value, float) and math.isinf(value) else value


_dumps = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


def from_json(text: str | bytes, kind: type[Made]) -> Made:
    """Read a scorecard, or raise a ValueError that says what is wrong with the text."""
    try:
        state = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"The model is damaged, or is not JSON: {error}.") from None
    return from_state(state, kind)


def from_state(state: Any, kind: type[Made]) -> Made:
    """Check a state and make its scorecard."""
    if not isinstance(state, dict) or state.get("format") != FORMAT:
        raise ValueError(f'This is not a saved scorecard: its "format" is not "{FORMAT}".')
    version = state.get("version")
    if type(version) is int and version > VERSION:
        raise ValueError(
            f"The model has format version {version}, from a newer release. This one reads up to "
            f"version {VERSION}: upgrade Orange3-WeightedBayes."
        )
    try:
        require(type(version) is int and version >= 1, f"the version is {version!r}")
        return _card(migrated(state), kind)
    except KeyError as error:
        raise ValueError(f"The model is damaged: {error} is missing.") from None
    except (ValueError, TypeError, AttributeError, IndexError, OverflowError) as error:
        raise ValueError(f"The model is damaged: {error}.") from None


def _typed(value: Any, kinds: Any, what: str) -> Any:
    require(isinstance(value, kinds), f"{what} has the wrong type")
    return value


def _list(value: Any, what: str) -> tuple[Any, ...]:
    return tuple(_typed(value, list | tuple, what))


def _card(state: dict, kind: type[Made]) -> Made:
    """Check the types that JSON leaves open. The scorecard checks the rest for itself."""
    refuse_unknown(state, ["format", "version", *(f.name for f in fields(Card))], "it")
    return kind(
        _list(state["classes"], "the classes"),
        _typed(state["intercept"], list | np.ndarray, "the intercept"),
        tuple(feature_from_state(_typed(f, dict, "a feature")) for f in state["features"]),
        tuple(_term(_typed(t, dict, "a term")) for t in state["terms"]),
        _typed(state["target"], str, "the target"),
        state.get("class_counts"),
        state.get("class_shift"),
        _typed(state["preprocessed"], bool, "preprocessed"),
        _about(_typed(state.get("about", {}), dict, "about")),
        None if state.get("points") is None else _points(_typed(state["points"], dict, "points")),
        None if state.get("cutoff") is None else _cutoff(_typed(state["cutoff"], dict, "cutoff")),
    )


def _cutoff(state: dict) -> Cutoff:
    refuse_unknown(state, Cutoff._fields, "the cutoff")
    return Cutoff(state["target"], state["probability"])


def _points(state: dict) -> Points:
    lines = tuple(
        Line(**line | {"conditions": tuple(Condition(**c) for c in line["conditions"])})
        for line in state["lines"]
    )
    curve = tuple(Trial(**trial) for trial in state.get("curve", ()))
    read: dict[str, Any] = {"lines": lines, "curve": curve}
    return Points(**state | read)


def _term(state: dict) -> Term:
    names = [_typed(name, str, "a term's feature") for name in _list(state["features"], "a term")]
    state = dict(state)
    kind = state.pop("kind", "table")
    require(kind in TERMS, f"the term {names} is of the unknown kind {kind!r}")
    refuse_unknown(state, [f.name for f in fields(TERMS[kind])], f"the term {names}")
    given: dict[str, Any] = {"scores": state["scores"], "weight": float(state.get("weight", 0))}
    return TERMS[kind](**state | given)


def _bands(state: dict) -> ScoreBands:
    return ScoreBands(*(tuple(map(float, _list(state[key], key))) for key in ScoreBands._fields))


def _about(state: dict) -> About:
    kinds: dict[str, Any] = {"rows": int}
    kinds |= dict.fromkeys(["factor", "power", "largest"], float | int)
    kinds |= dict.fromkeys(["settings", "search", "text_weights", "score_bands"], dict)
    kinds |= dict.fromkeys(["deciles", "cross_validation"], dict)
    kinds |= dict.fromkeys(["warnings", "left_out"], list | tuple)
    given = {key: state[key] for key in About._fields if state.get(key) is not None}
    about = About(**{key: _typed(value, kinds.get(key, str), key) for key, value in given.items()})
    bands = _bands(given["score_bands"]) if given.get("score_bands") else None
    deciles = {name: _bands(own) for name, own in given.get("deciles", {}).items()}
    about, search = about._replace(score_bands=bands, deciles=deciles or None), about.search
    if search is not None:
        rejected = search["rejected"]
        search = {
            "baseline": float(search["baseline"]),
            "steps": [[str(name), float(accuracy)] for name, accuracy in search["steps"]],
            "stop_reason": str(search["stop_reason"]),
            "rejected": rejected and [str(rejected[0]), float(rejected[-1])],
        }
    weights = list(map(float, (about.text_weights or {}).values()))
    _dumps([dict(about.settings), search, weights])  # refuses NaN
    warnings = tuple(_typed(text, str, "a warning") for text in about.warnings)
    left_out = tuple(_typed(name, str, "a column that is left out") for name in about.left_out)
    return about._replace(search=search, warnings=warnings, left_out=left_out)
