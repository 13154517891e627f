"""What the exports share: which parts of a scorecard they hold, and how many."""

from itertools import product
from typing import TypeGuard

from ..common.messages import listing, warn
from ..features import Feature
from ..model.card import Card
from ..model.mapping import Part, merged

#: Ends the name of each column that a query reads after preprocessors, so raw rows cannot run.
PREPROCESSED_END = " (preprocessed)"
MOST_ATTRIBUTES = 1_600  # as many columns as a PostgreSQL table can have
MOST_CLASSES = 600  # SQLite's 2,000 columns hold three for each
MOST_SCORES = 300_000
_NOT_AVAILABLE = map("".join, product(["", "#"], "n", ["", "/", "."], "a", ["", ".", "n", "t"]))
#: `NO_VALUE` and `NOTHING` of `features.cells`, for where there are no regular expressions.
NO_VALUE_WORDS = ("", *"?.~–—-", "--", "null", "none", "missing", r"\n", *_NOT_AVAILABLE)


def parts_that_count(card: Card, what: str) -> tuple[list[Feature], list[Part]]:
    """Return the features in use and the terms that have a score; refuse too many for `what`."""
    parts = [
        merged(card, term)
        for term in card.terms
        if term.scores.any() or (term.curve and term.weight)
    ]
    lines = card.points.lines if card.points else ()
    names = {name for part in parts for name in part.term.features}
    names |= {name for line in lines for name in line.features}
    features = [feature for feature in card.features if feature.name in names]
    if texts := sorted({f.source or "" for f in features if f.word is not None}):
        raise ValueError(
            f"The model counts the words of {listing(texts)}, which {what} cannot do. Save it as "
            "JSON, and score rows with that."
        )
    check_size(what, len(features), MOST_ATTRIBUTES, "attributes")
    check_size(what, len(card.classes), MOST_CLASSES, "classes")
    check_size(what, sum(part.term.size for part in parts), MOST_SCORES, "scores")
    if card.preprocessed:
        renamed = f' The query reads each as "<name>{PREPROCESSED_END}".' if what == "SQL" else ""
        warn(expected_columns(features, 20) + renamed)
    return features, parts


def check_size(what: str, count: int, most: int, noun: str) -> None:
    """Raise a ValueError if a model has more of something than the export `what` can hold."""
    if count > most:
        raise ValueError(
            f"The model is too large for {what}: it has {count:,} {noun}, and the limit is "
            f"{most:,}. Save it as JSON, or fit a smaller one."
        )


def expected_columns(features: list[Feature] | tuple[Feature, ...], most: int) -> str:
    """Say what a model that was fitted after preprocessors must be given."""
    return (
        "The model was fitted after preprocessors, which are not exported. It expects the "
        f"columns as they made them: {listing([feature.name for feature in features], most)}."
    )


def is_short_number(key: float | str | None) -> TypeGuard[float]:
    """Tell whether a category's plain form is a number, and not a code too long for a double."""
    return isinstance(key, int | float) and abs(key) < 1e15
