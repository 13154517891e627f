"""The words of a compact model's lines, which say exactly which rows get their points.

A comparison never holds for a missing value, and a category that training did not see is none of
those that are named. So a line says "or missing" where missing values get it.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence

from ..features import Feature, Numeric
from ..model.card import Card
from ..model.points import Condition, Line

#: A name that holds one of these would read as part of the sentence around it.
_CONFUSING = re.compile(
    r'^$|^\s|\s$|[,"]|\b(or|and|nor)\b|^(not|neither)\b|^missing$', re.IGNORECASE
)


def rule_text(card: Card, line: Line) -> str:
    """Return a line's words, such as "job is Sales or Self, and age < 30"."""
    texts = [condition_text(card.feature(c.feature), c) for c in line.conditions]
    return (", and " if any(" or " in t or " nor " in t for t in texts) else " and ").join(texts)


def condition_text(feature: Feature, condition: Condition) -> str:
    """Return the words of one condition."""
    missing = feature.size in condition.entries
    entries = [entry for entry in condition.entries if entry < feature.size]
    if not entries:
        return f"{feature.name} is missing"
    if not isinstance(feature, Numeric):
        return f"{feature.name} is {_categories_text(feature, entries, missing)}"
    if len(entries) == feature.size:
        return f"{feature.name} is {'anything' if missing else 'not missing'}"
    return _numbers_text(feature, entries) + (" or missing" if missing else "")


def _numbers_text(feature: Numeric, entries: list[int]) -> str:
    """Name the ranges without the special codes that lie in them, and the codes that are meant."""
    bins, parts, name = [entry for entry in entries if entry < feature.n_bins], [], feature.name
    codes = {code: entry in entries for entry, code in enumerate(feature.special, feature.n_bins)}
    texts = dict(zip(codes, feature.exact_texts(feature.special), strict=True))
    for low, high in runs(bins):
        inside = [c for c in codes if low <= bisect_right(feature.cuts or (), c) <= high]
        whole = high - low + 1 == feature.n_bins
        text = f"{name} is any number" if whole else _range_text(feature, low, high)
        but = ", ".join(texts[code] for code in inside if not codes[code])
        parts.append(f"{text} (but not {but})" if but else text)
    if len(bins) < feature.n_bins:  # "any number" takes them in
        parts += [f"{name} = {texts[code]}" for code in codes if codes[code]]
    # A level is no number, so no range holds it. Quotes tell "<5" from a comparison.
    if levels := [f'"{level}"' for level, i in feature.members.items() if i in entries]:
        parts.append(f"{name} is {_any_of(levels)}")
    return " or ".join(parts)


def runs(entries: Sequence[int]) -> list[tuple[int, int]]:
    """Return the first and the last of each run of neighbouring entries."""
    firsts = [entry for entry in entries if entry - 1 not in entries]
    lasts = [entry for entry in entries if entry + 1 not in entries]
    return list(zip(firsts, lasts, strict=True))


def _range_text(feature: Numeric, first: int, last: int) -> str:
    cuts = feature.exact_texts(feature.cuts or ())
    if first == 0:
        return f"{feature.name} < {cuts[last]}"
    if last == len(cuts):
        return f"{feature.name} ≥ {cuts[first - 1]}"
    return f"{cuts[first - 1]} ≤ {feature.name} < {cuts[last]}"


def _categories_text(feature: Feature, entries: list[int], missing: bool) -> str:
    # "(other)" stands for all that have no name, so what is not meant is named instead.
    negated = feature.other and entries[-1] == feature.size - 1
    if negated:
        entries, missing = sorted(set(range(feature.size)) - set(entries)), not missing
    # A group's own name may leave some of its values out.
    groups = feature.groups or [(label,) for label in feature.labels]
    names = [_quoted(value) for entry in entries for value in groups[entry]]
    if missing:
        names.append("missing")
    if not names:
        return "anything"
    if negated:
        return f"neither {' nor '.join(names)}" if len(names) > 1 else f"not {names[0]}"
    return _any_of(names)


def _any_of(names: Sequence[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} or {last}" if first else last


def _quoted(name: str) -> str:
    return f'"{name}"' if _CONFUSING.search(name) else name
