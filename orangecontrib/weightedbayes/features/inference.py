"""Decides each column's kind and format from the training rows, whatever route they came by."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..common.matrices import Matrix
from ..common.messages import listing
from ..common.names import require
from .base import Feature, Ignored, Text
from .categorical import MANY_CATEGORIES, Categorical, case_variants, has_meaningful_case
from .cells import MISSING, NO_VALUE, NOTHING, is_unseen, name_of
from .dates import DIGITS, DateFormat, date_formats
from .matching import columns_of
from .numbers import is_currency, number_formats
from .numeric import Datetime, Numeric
from .profiles import Profile
from .text import text_columns

_CAPITALS = re.compile(r"(?!(?:YES|NO|TRUE|FALSE|POS|NEG|OK|LOW|HIGH|GOOD|BAD|MALE)$)[A-Z]{2,5}")
_DOUBTS = {
    "numbers": (
        "decimals or thousands. On the command line, give --decimal point or --decimal comma"
    ),
    "dates": (
        "the day or the month first. On the command line, give --dates day-first or month-first"
    ),
}


class Schema(NamedTuple):
    """A feature for each column, as yet without categories or bins, and what to tell the user."""

    features: tuple[Feature, ...]
    notes: tuple[str, ...] = ()


def infer(
    profiles: Mapping[str, Profile],
    types: Mapping[str, str] | None = None,
    finds_text: bool = False,
    *,
    decimal: str | None = None,
    dates: str | None = None,
) -> Schema:
    """Decide by the cells, except where `types` says otherwise.

    `decimal` and `dates` are the command's options, which choose between two formats that both fit.
    With `finds_text`, as for the text learner, sentences are text unless `types` names other text.
    """
    types = types or {}
    features = [_feature(name, p, types.get(name), decimal, dates) for name, p in profiles.items()]
    if finds_text and "text" not in types.values():
        texts = text_columns(features, profiles, types)
        features = [Text(f.name) if f.name in texts else f for f in features]
    notes = []
    if nested := [name for name in profiles if profiles[name].nested and name not in types]:
        notes.append(f"Left out, as their cells are lists or records: {listing(nested, 50)}.")
    for feature in features:
        if isinstance(feature, Categorical) and not feature.as_written:
            notes += category_notes(feature, profiles[feature.name])
    return Schema(tuple(features), tuple(notes))


def schema_of(
    frame: pd.DataFrame, types: Mapping[str, str] | None = None, finds_text: bool = False
) -> Schema:
    """Decide for the columns of a DataFrame, whose names must differ."""
    names = [str(name) for name in frame.columns]
    if twice := [name for name, uses in Counter(names).items() if uses > 1]:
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
    decided, notes = infer(profiles, types, finds_text)
    by_name = {feature.name: feature for feature in decided}
    return Schema(tuple(by_name.get(name) or Numeric(name) for name in names), notes)


def checked_types(types: Mapping[str, str] | None, names: Collection[str]) -> dict[str, str]:
    """Return the types under the columns' own names, or raise a ValueError for a wrong name."""
    try:
        return {require(name, list(names)): kind for name, kind in (types or {}).items()}
    except ValueError as error:
        raise ValueError(f"A type is set for a column that the data lacks. {error}") from None


def texts_of(frame: pd.DataFrame, features: Sequence[Feature]) -> dict[str, pd.Series]:
    """Return the columns of free text, which the fit splits into words."""
    return {f.name: frame.iloc[:, i] for i, f in enumerate(features) if isinstance(f, Text)}


def read_columns(
    frame: pd.DataFrame, features: Sequence[Feature]
) -> tuple[tuple[Feature, ...], Matrix]:
    """Return the features of training rows with their categories, and the rows as floats."""
    if all(type(feature) is Numeric for feature in features):
        typed = columns_of(frame, features)
        if len(typed.places) == len(features):  # wide tables stay quick, and sparse ones sparse
            return tuple(features), typed.ready
    X, complete = np.empty(frame.shape, order="F"), []
    for i, ((_, column), feature) in enumerate(zip(frame.items(), features, strict=True)):
        feature, values = feature.learn(column)
        X[:, i] = values if feature.categories is None else np.where(values < 0, np.nan, values)
        complete.append(feature)
    return tuple(complete), X


def categorical(name: str, profile: Profile, declared: bool = False) -> Categorical:
    """Make a categorical feature. It lists the commonest form of each word that has several."""
    if declared:
        return Categorical(name, as_written=True)
    rows = Counter[str]()
    for cell, n_rows in zip(profile.cells, profile.rows, strict=True):
        rows[name_of(cell)] += n_rows
    variants = [] if has_meaningful_case(rows) else case_variants(rows)
    # Beside True or False, the digit is the name.
    known = {max(own, key=lambda word: (word.isdecimal(), rows[word])) for own in variants}
    # Among EU and APAC, NA is a place.
    words = rows.keys() - MISSING
    if "NA" in rows and words and all(map(_CAPITALS.fullmatch, words)):
        known.add("NA")
    return Categorical(name, tuple(sorted(known)))


def category_notes(feature: Categorical, profile: Profile) -> list[str]:
    """Say which of a column's words are merged, taken for missing, or easily confused."""
    name, words, notes = feature.name, set(map(name_of, profile.cells)), []
    advice = "set the column's type to category"
    if "NA" in words and "NA" not in feature.categories:
        notes.append(f"In '{name}', 'NA' is read as missing. If it is a category, {advice}.")
    if len(words) > MANY_CATEGORIES or has_meaningful_case(words):
        shown = []  # a long list may hold people's names
    else:
        shown = case_variants(words)[:1]
    if set(feature.categories) - MISSING:
        such = f", such as {listing(shown[0])}," if shown else ""
        notes.append(
            f"In '{name}', words that differ only in letter case{such} count as one category. "
            f"To keep them apart, {advice}."
        )
    first: dict[str, str] = {}
    for word in sorted(words - MISSING) if len(words) <= MANY_CATEGORIES else ():
        key = "".join(unicodedata.normalize("NFKC", word).casefold().rstrip(".").split())
        if first.setdefault(key, word).casefold() != word.casefold():
            return [*notes, f"In '{name}', '{first[key]}' and '{word}' count as two values."]
    return notes


def _feature(
    name: str, profile: Profile, wanted: str | None, decimal: str | None, dates: str | None
) -> Feature:
    if wanted == "text":
        return Text(name)
    if wanted == "ignore" or profile.nested:
        return Ignored(name)
    if wanted == "category" or (profile.declared and not wanted):
        return categorical(name, profile, declared=True)
    if profile.rows.any():
        profile = profile.only(profile.rows > 0)
    words = list(map(name_of, profile.cells))
    is_filled = [not NO_VALUE.fullmatch(word) and word.casefold() not in NOTHING for word in words]
    filled = profile.only(np.array(is_filled, dtype=bool))
    if not wanted and set(words) <= MISSING:
        return Numeric(name)
    if not wanted and any(isinstance(cell, bool | np.bool_) for cell in filled.cells):
        return categorical(name, profile)
    rows = np.maximum(filled.rows, 1)
    has_digit = np.array([bool(re.search(r"\d|-\s*$", str(c))) for c in filled.cells], dtype=bool)
    if wanted or 2 * rows[has_digit].sum() > rows.sum():
        for kind in [wanted] if wanted else ["number", "time"]:
            if kind == "number":
                candidates = _numeric(name, filled, decimal)
            else:
                candidates = _datetimes(name, filled, dates, bool(wanted))
            best, values = _best(candidates, filled.cells, rows)
            fits = ~is_unseen(values[0])
            if wanted and len(fits) and not fits.any() and isinstance(filled.cells[0], str):
                raise ValueError(
                    f"The type of '{name}' is set to {wanted}, but it holds no {best[0].holds}: "
                    f"its cells are like '{str(filled.cells[0])[:40]}'."
                )
            is_most = 2 * rows[fits].sum() > rows.sum()
            if wanted or (is_most and not _are_bands(best[0], fits, has_digit)):
                return _chosen(best, values, filled.cells, decimal if kind == "number" else dates)
    return categorical(name, profile)


def _numeric(name: str, filled: Profile, decimal: str | None) -> list[Numeric]:
    """List the ways to read a column as numbers. The option rules out no format that fits best."""
    formats = number_formats(filled.cells, filled.rows, None)
    preferred = number_formats(filled.cells, filled.rows, decimal) if decimal else []
    return [Numeric(name, format=own) for own in dict.fromkeys([*preferred, *formats])]


def _datetimes(name: str, filled: Profile, dates: str | None, is_wanted: bool) -> list[Numeric]:
    """List the ways to read a column as dates. Eight digits are a number, unless `types` says."""
    texts = np.array(list(map(name_of, filled.cells)), dtype=object)
    preferred = date_formats(texts, dates) if dates else []
    features: list[Numeric] = []
    for own in dict.fromkeys([*preferred, *date_formats(texts, None), DateFormat()]):
        if own.pattern == "":
            features.append(Datetime(name, form="time of day"))
        elif own.pattern != DIGITS or is_wanted:
            features.append(Datetime(name, form="date", format=own))
    return features


def _best(
    candidates: Sequence[Numeric], cells: np.ndarray, rows: np.ndarray
) -> tuple[list[Numeric], list[np.ndarray]]:
    """Return the candidates whose formats fit the most rows, and what each makes of the cells."""
    values = [candidate.fitting(cells) for candidate in candidates]
    fitting = np.array([rows[~is_unseen(found)].sum() for found in values])
    best = np.flatnonzero(fitting == fitting.max())
    return [candidates[i] for i in best], [values[i] for i in best]


def _are_bands(feature: Numeric, fits: np.ndarray, has_digit: np.ndarray) -> bool:
    """Tell a short list such as "1 year", "2 years" and "7+ years" from numbers with a unit."""
    units = getattr(feature.format, "units", ())
    return bool(units) and len(fits) <= MANY_CATEGORIES and bool((has_digit & ~fits).any())


def _chosen(
    best: Sequence[Numeric], values: Sequence[np.ndarray], cells: np.ndarray, option: Any
) -> Numeric:
    """Return the plainest of the features that fit best, or stop if they disagree."""
    differ = np.zeros(len(cells), dtype=bool)
    for found in values[1:]:
        differ |= (found != values[0]) & ~np.isnan(found) & ~np.isnan(values[0])
    if option or not differ.any():
        return best[0]
    example = str(min(cells[differ]))
    if best[0].holds == "numbers":
        # Every mark is before three digits. Money has no three decimals, and nor has a column in
        # which several numbers of the hundreds have none.
        bare = values[0][~differ]
        is_money = any(map(is_currency, best[0].format.units))
        n_hundreds = np.count_nonzero((bare >= 100) & (bare < 999))
        if is_money or n_hundreds >= min(3, len(cells) / 5):
            return next(feature for feature in best if feature.format.thousands)
        if best[0].format.decimal == "." and not (bare > 0).any():
            return best[0]  # the plain format; thousands would only change the unit
    raise ValueError(
        f"In column '{best[0].name}', '{example}' may have {_DOUBTS[best[0].holds]}; "
        "in a script, convert the column first."
    )
