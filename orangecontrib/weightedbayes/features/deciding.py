"""The one step that decides each column's kind and spelling, whatever route its rows came by."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..common.matrices import Matrix
from ..common.messages import listing
from ..common.names import require
from .cells import read_training
from .dates import is_time_of_day, last_year_of
from .evidence import Evidence, spelt, way_of
from .features import Feature, Spelling
from .matching import columns_of
from .numbers import unit_of
from .profiles import Profile
from .screening import MANY_CATEGORIES
from .text import is_free_text
from .words import EMPTY, MISSING, NO_VALUE, caseless, name_of, usual_cases

#: Among more distinct numbers than this, a few words are mistakes and not categories.
MEASUREMENTS = 20
_CODE = re.compile(r"[A-Z]+[ /-]?\d+|\d+-?[A-Z]+")
_CAPITALS = re.compile(r"(?!(?:YES|NO|TRUE|FALSE|POS|NEG|OK|LOW|HIGH|GOOD|BAD|MALE)$)[A-Z]{2,5}")


class Schema(NamedTuple):
    """A feature for each column, as yet without categories or cuts, and what to tell the user.

    A column that is not to be read has the kind "ignore".
    """

    features: tuple[Feature, ...]
    notes: tuple[str, ...] = ()


def decide(
    profiles: Mapping[str, Profile],
    types: Mapping[str, str] | None = None,
    given: Spelling | None = None,
    finds_text: bool = False,
) -> Schema:
    """Decide by the cells, except where `types` says otherwise.

    `given` settles a decimal mark or an order of dates that a column's own cells leave in doubt.
    Failing that the other columns do, and failing that it is a ValueError or a note. With
    `finds_text`, as for the text learner, sentences are text unless `types` names other text.
    """
    types, notes = types or {}, list[str]()
    found = [_kind(name, profile, types.get(name), notes) for name, profile in profiles.items()]
    evident = {evidence.evident for _, evidence in found if evidence}
    features = []
    for feature, evidence in found:
        if evidence:
            way = evidence.evident or way_of(given or Spelling(), feature.kind)
            way = way or _only(evident & set(evidence.fitting)) or _by_size(evidence)
            if way is None and evidence.in_doubt:
                if feature.kind == "number" or feature.name in types:
                    raise ValueError(evidence.doubt(feature.name))
                notes.append(f"{evidence.doubt(feature.name)} Until then its cells are only words.")
                feature = Feature(feature.name, "category", ())
            elif _is_worth_keeping(way, evidence):
                feature = feature._replace(spelling=spelt(feature.spelling, way))
        features.append(feature)
    if finds_text and "text" not in types.values():
        features = _with_text(features, profiles, types)
    words = [f for f in features if f.categories is not None and not profiles[f.name].declared]
    for finding, names in {
        "Left out, as their cells are lists or records": [
            name for name in profiles if profiles[name].nested and name not in types
        ],
        "'NA' is read as missing. If it is a category, set the type to category for": [
            f.name for f in words if "NA" in profiles[f.name].cells and "NA" not in f.labels
        ],
    }.items():
        notes += [f"{finding}: {listing(names, 50)}."] if names else []
    notes += [note for f in words if (note := lookalikes(f.name, profiles[f.name]))]
    return Schema(tuple(features), tuple(notes))


def schema_of(
    frame: pd.DataFrame,
    types: Mapping[str, str] | None = None,
    given: Spelling | None = None,
    finds_text: bool = False,
) -> Schema:
    """Decide for the columns of a DataFrame, whose names must differ."""
    names = [str(name) for name in frame.columns]
    if len(set(names)) < len(names):
        twice = [name for name in dict.fromkeys(names) if names.count(name) > 1]
        raise ValueError(f"The data has more than one column named {listing(twice)}.")
    types = checked_types(types, names)
    # Wide tables are numeric throughout, and need no look.
    profiles = {
        name: Profile() if types.get(name) == "ignore" else Profile.of(frame.iloc[:, i])
        for i, (name, dtype) in enumerate(zip(names, frame.dtypes, strict=True))
        if name in types or dtype.kind not in "fiu" or dtype == "category"
    }
    if finds_text and len(profiles) == 1 < len(names):  # which is then not the only column
        profiles = {name: Profile.of(frame.iloc[:, i]) for i, name in enumerate(names)}
    decided, notes = decide(profiles, types, given, finds_text)
    by_name = {feature.name: feature for feature in decided}
    return Schema(tuple(by_name.get(name) or Feature(name, "number") for name in names), notes)


def checked_types(types: Mapping[str, str] | None, names: Collection[str]) -> dict[str, str]:
    """Return the types under the columns' own names, or raise a ValueError for a wrong name."""
    try:
        return {require(name, list(names)): kind for name, kind in (types or {}).items()}
    except ValueError as error:
        raise ValueError(f"A type is set for a column that the data lacks. {error}") from None


def texts_of(frame: pd.DataFrame, features: Sequence[Feature]) -> dict[str, pd.Series]:
    """Return the columns of free text, which a recipe splits into words."""
    return {f.name: frame.iloc[:, i] for i, f in enumerate(features) if f.kind == "text"}


def read_columns(
    frame: pd.DataFrame, features: Sequence[Feature]
) -> tuple[tuple[Feature, ...], Matrix]:
    """Return the features of a frame's columns with their categories, and the rows as floats."""
    plain = columns_of(frame, features) if all(f.kind == "number" for f in features) else None
    if plain and len(plain.places) == len(
        features
    ):  # wide tables stay quick, and sparse ones sparse
        return tuple(features), plain.ready
    X, complete = np.empty(frame.shape, order="F"), []
    for i, ((_, column), feature) in enumerate(zip(frame.items(), features, strict=True)):
        feature, values = read_training(column, feature)
        X[:, i] = values if feature.categories is None else np.where(values < 0, np.nan, values)
        complete.append(feature)
    return tuple(complete), X


def categorical(name: str, profile: Profile, declared: bool = False) -> Feature:
    """Make a categorical feature. It lists the words such as NA that are categories here, and the
    spelling that stands for a word in all its letter cases.
    """
    words = set(map(name_of, profile.cells))
    kept = words & (MISSING - EMPTY) if declared else set()
    if not declared:
        kept |= set(usual_cases(map(name_of, profile.cells), profile.rows).values())
    # Among EU and APAC, NA is a place.
    if "NA" in words and words - MISSING and all(map(_CAPITALS.fullmatch, words - MISSING)):
        kept.add("NA")
    return Feature(name, "category", tuple(sorted(kept)))


def _with_text(
    features: list[Feature], profiles: Mapping[str, Profile], types: Mapping[str, str]
) -> list[Feature]:
    """Take the columns of sentences for text, or the only column if it holds words."""
    texts = [f.name for f in features if f.categories is not None and f.name not in types]
    texts = [name for name in texts if len(features) == 1 or is_free_text(profiles[name])]
    return [Feature(f.name, "text") if f.name in texts else f for f in features]


def _kind(
    name: str, profile: Profile, wanted: str | None, notes: list[str]
) -> tuple[Feature, Evidence | None]:
    """Return a column's feature, and for numbers and times what is left to choose."""
    if wanted in ("ignore", "text") or profile.nested:
        return Feature(name, wanted if wanted == "text" else "ignore"), None
    if wanted == "category" or (profile.declared and not wanted):
        return categorical(name, profile, declared=True), None
    if profile.rows.any():
        profile = profile.only(profile.rows > 0)
    blank = [isinstance(c, str) and NO_VALUE.fullmatch(name_of(c)) for c in profile.cells]
    filled = profile.only(~np.array(list(map(bool, blank)), dtype=bool))
    if wanted:
        return _as_time(name, filled) if wanted == "time" else _as_number(name, filled)
    if not len(filled.cells) and set(map(name_of, profile.cells)) <= MISSING:
        return Feature(name, "number"), None
    if not _are_codes(filled):
        for feature, evidence in (read(name, filled) for read in (_as_number, _as_time)):
            rows = np.maximum(filled.rows, 1)
            if rows[evidence.known].sum() > rows[evidence.strays].sum():
                if _strays_are_mistakes(feature, evidence, profile.rows.sum(), notes):
                    return feature, evidence
                break
    return categorical(name, profile), None


def _as_number(name: str, filled: Profile) -> tuple[Feature, Evidence]:
    feature = Feature(name, "number", spelling=Spelling(unit=unit_of(list(filled.cells))))
    return feature, Evidence.of(filled, "number", feature.spelling)


def _as_time(name: str, filled: Profile) -> tuple[Feature, Evidence]:
    form = "time of day" if len(filled.cells) and all(map(is_time_of_day, filled.cells)) else "date"
    spelling = Spelling(last_year=last_year_of(filled.cells))
    return Feature(name, "time", form=form, spelling=spelling), Evidence.of(
        filled, "time", spelling
    )


def _are_codes(filled: Profile) -> bool:
    """Know truth values, and postcodes by their leading zeros."""
    if any(isinstance(cell, bool | np.bool_) for cell in filled.cells):
        return True
    words = list(map(name_of, filled.cells))
    padded = any(len(word) > 1 and word[0] == "0" and word.isdecimal() for word in words)
    return padded and not any(mark in word for word in words for mark in ".,:")


def _strays_are_mistakes(
    feature: Feature, evidence: Evidence, n_rows: int, notes: list[str]
) -> bool:
    """Tell measurements, at whose few stray cells reading will stop, from codes, bands and text."""
    profile, strays = evidence.profile, evidence.strays
    if not strays.any():
        return True
    n_strays, words = profile.rows[strays].sum(), sorted(map(str, profile.cells[strays]))
    known = evidence.values[evidence.fitting[0]][evidence.known]
    measured = feature.kind == "time" or bool((known != np.floor(known)).any())
    few = n_strays <= max(1, min(n_rows / 10, 3), n_rows / 50)
    many = len(known) > (5 if n_strays == 1 else MEASUREMENTS)
    if few and many and (measured or not any(map(_CODE.fullmatch, words))):
        return True
    if measured:
        held = "dates" if feature.kind == "time" else "numbers"
        notes.append(
            f"Column '{feature.name}' holds {held}, but also cells such as '{words[0][:40]}', so "
            "all of its cells are only words."
        )
    return False


def _only(ways: Collection[str | None]) -> str | None:
    return next(iter(ways)) if len(ways) == 1 else None


def _by_size(evidence: Evidence) -> str | None:
    """Settle 3.161 or 3,161. Beside 985, which shows no decimals, the mark groups thousands."""
    if evidence.kind == "time" or not (doubtful := evidence.in_doubt):
        return None
    commas = "," in doubtful[0]
    whole = np.abs(evidence.values["point"][~evidence.differing & evidence.known])
    written = all(isinstance(cell, str) for cell in evidence.profile.cells)
    if written and (whole >= 100).any() and len(doubtful) >= 3:
        return "point" if commas else "comma"
    return "point" if not commas or any(sign in doubtful[0] for sign in "$£¥₩₹원円元") else None


def _is_worth_keeping(way: str | None, evidence: Evidence) -> bool:
    """Leave out what plain numbers and ISO dates say, so that they equal typed ones."""
    cells = evidence.profile.cells[evidence.differing]
    return any("," in cell for cell in cells) if way == "point" else len(cells) > 0


def lookalikes(name: str, profile: Profile) -> str | None:
    """Warn of two categories that look like one, unless they may be someone's name."""
    first: dict[str, str] = {}
    for value in sorted(
        {caseless(n): n for n in map(name_of, profile.cells) if n not in MISSING}.values()
    ):
        key = "".join(unicodedata.normalize("NFKC", value).casefold().rstrip(".").split())
        if first.setdefault(key, value) != value and len(profile.cells) <= MANY_CATEGORIES:
            return f"In '{name}', '{first[key]}' and '{value}' count as two values."
    return None
