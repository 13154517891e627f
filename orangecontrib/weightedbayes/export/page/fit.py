"""What the page says of the fit: its settings, constraints, classes and columns."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from scipy.special import softmax

from ...common.messages import listing
from ...model.card import Card
from ...model.words import text_columns_of, without_text
from ...report.conditionals import has_missing_in_bin
from ...report.effects import rows_text
from ...report.text_table import TextTable
from ...report.vocabulary import pair_name

#: These are told in words, as constraints.
CONSTRAINTS = ("monotone", "monotone_class", "class_weight", "bins", "special", "pairs")


def fit_table(card: Card) -> TextTable:
    """Say what was fitted on what."""
    about, n_attributes = card.about, len(without_text(card).features) + len(text_columns_of(card))
    rows = [
        ("Learner", f"{about.learner} naive Bayes" if about.learner else "not recorded"),
        ("Settings", "; ".join(_settings(card)) or "not recorded"),
        ("Data", about.data or "no name recorded"),
        ("Training rows", "not recorded" if about.rows is None else f"{about.rows:,}"),
        ("Attributes", f"{n_attributes:,}"),
    ]
    if about.left_out:
        rows.append(("Columns left out", ", ".join(about.left_out)))
    if card.pairs or about.learner == "pairwise":
        rows.append((f"{pair_name(card).capitalize()}s", str(len(card.pairs))))
    return TextTable((), rows)


def _settings(card: Card) -> Iterator[str]:
    for name, value in card.about.settings.items():
        if isinstance(value, Mapping):
            value = ", ".join(f"{key}: {entry}" for key, entry in value.items())
        if name not in CONSTRAINTS and value is not None:
            yield f"{name} = {value}"


def set_by_hand(card: Card) -> Iterator[str]:
    """Tell in words which cut points, groups, codes and pairs the data did not choose."""
    settings = card.about.settings
    for feature in card.features:
        name = f"“{feature.name}”"
        if feature.name in (settings.get("bins") or {}):
            for group in feature.groups:
                if len(group) > 1:
                    yield f"In {name}, these count as one: {', '.join(f'“{v}”' for v in group)}."
            if cuts := ", ".join(map(feature.text, feature.cuts or ())):
                yield f"{name} has only the cut points {cuts}."
            elif feature.categories is None:
                yield f"{name} has no cut points."
        if has_missing_in_bin(card, feature.name):
            yield f"In {name}, missing values count as one of its bins."
        for code in map(feature.text, feature.special):
            yield f"In {name}, {code} is a special code, with a score of its own."
    if pairs := settings.get("pairs"):
        named = "; ".join(f"“{first}” with “{second}”" for first, second in pairs)
        yield f"These pairwise interactions were chosen by hand: {named}."
    elif pairs is not None:
        yield "No pairwise interaction was allowed."


def classes_table(card: Card) -> TextTable:
    """Tabulate each class's rows, prior, weight and starting score."""
    known, counts = np.isfinite(card.intercept), card.class_counts
    when = "when no line applies" if card.points else "before any attribute"
    columns = {
        "Class": list(card.classes),
        "Rows": [""] * len(known) if counts is None else list(map(rows_text, counts)),
        f"Probability {when}": [f"{prior:.1%}" for prior in softmax(card.prior)],
    }
    if card.class_shift is not None:
        costs = np.exp(card.class_shift - card.class_shift[known].min())
        columns["Class weight"] = np.where(known, [f"{cost:.4g}" for cost in costs], "").tolist()
    scores = [f"{score:+.3f}" for score in card.intercept]
    columns["Starting score"] = np.where(known, scores, "never predicted").tolist()
    return TextTable.of_columns(columns)


def columns_table(card: Card, names: Iterable[str]) -> TextTable:
    """Tabulate what the named columns, and any texts, held in training."""
    rows = []
    for feature in map(card.feature, names):
        held = " to ".join(map(feature.text, feature.span or ()))
        if feature.categories is not None:
            held = f"{feature.size:,} categories"
        elif feature.levels:
            held += f"; also {listing(feature.levels)}"
        rows.append((feature.name, feature.form or feature.kind, held, feature.source or ""))
    rows += [(t.name, "text", f"{t.n_words:,} words", "") for t in text_columns_of(card).values()]
    head = ("Column", "Kind", "In training", "Made from")[: 4 if card.preprocessed else 3]
    return TextTable(head, [row[: len(head)] for row in rows])
