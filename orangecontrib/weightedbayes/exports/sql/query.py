"""A scorecard as one SELECT: values, bins, scores, and then their softmax."""

from collections.abc import Sequence

import numpy as np
import sqlglot
from sqlglot import exp

from ...columns.features import Feature
from ...model.card import Card
from ..parts import expected_columns, parts_that_count, possible_classes
from .dialects import DIALECTS, dialect_named
from .expressions import Writer
from .steps import ROW, Node, Steps

#: PostgreSQL raises an error where EXP would underflow.
LEAST_EXPONENT = -700


def to_sql(card: Card, table: str, dialect: str) -> str:
    """Return the query that `Scorecard.to_sql` describes."""
    dialect = dialect_named(dialect)
    source = _table(table, dialect)
    features, terms = parts_that_count(card, "SQL")
    _check_names(card, features, dialect)
    write, steps, possible = Writer(dialect), Steps(dialect), possible_classes(card)
    classes = [card.classes[k] for k in possible]

    values = steps.add("value", [(f.name, write.value(f)) for f in features])
    found = [(f.name, write.bin(f, value)) for f, value in zip(features, values, strict=True)]
    bins = steps.add("bin", found)
    axes = {f.name: (column, f.labels) for f, column in zip(features, bins, strict=True)}

    def score(k: int) -> Node:
        def own(scores: np.ndarray) -> np.ndarray:
            # Of two classes the first can score 0, which leaves one sum: the log odds.
            return scores[..., k] - (scores[..., possible[0]] if len(possible) == 2 else 0)

        parts = [write.number(float(own(card.intercept)))]
        for term in terms:
            if (table := own(term.scores)).any():
                parts.append(write.look_up(table, [axes[name] for name in term.features]))
        return exp.cast(write.sum(parts), "DOUBLE")

    scores = steps.add("score", [(card.classes[k], score(k)) for k in possible])
    (top,) = steps.add("top", [("score", write.greatest(scores))], keep=True)
    powers = [exp.Exp(this=write.greatest([s - top, exp.convert(LEAST_EXPONENT)])) for s in scores]
    odds = steps.add("odds", list(zip(classes, powers, strict=True)), keep=True)
    (total,) = steps.add("total", [("odds", write.sum(odds))], keep=True)

    prediction = write.case(top, zip(scores, map(write.text, classes), strict=True))
    shares: list[Node] = [exp.cast(exp.convert(0), "DOUBLE") for _ in card.classes]
    for k, part in zip(possible, odds, strict=True):
        shares[k] = exp.Div(this=part, expression=total.copy(), typed=True)
    query = steps.select(source, list(zip(output_names(card), [prediction, *shares], strict=True)))
    if card.preprocessed:
        query.add_comments([expected_columns(features, len(features))])
    return write.generator.generate(query, copy=False)


def output_names(card: Card) -> list[str]:
    """Name the added columns, unlike each other and the known ones in any letter case."""
    taken = {name.casefold() for name in (card.target, *card.positions)}
    names = []
    # PostgreSQL cuts names at 63 bytes.
    short = (name.encode()[:52].decode(errors="ignore") for name in card.classes)
    for wanted in "prediction", *(f"P({name})" for name in short):
        name, n = wanted, 1
        while name.casefold() in taken:
            name = f"{wanted} ({(n := n + 1)})"
        taken.add(name.casefold())
        names.append(name)
    return names


def _table(name: str, dialect: str) -> exp.Table:
    """Read `table` or `schema.table`. Only a name that starts with a quote is parsed as SQL."""
    parts: Sequence[str | Node] = name.split(".")
    if name.startswith(('"', "`", "[")):
        try:
            table: Node = sqlglot.parse_one(name, dialect=dialect, into=exp.Table)
            if table == exp.table_(*table.parts[::-1]):
                parts = table.parts
        except (sqlglot.errors.SqlglotError, TypeError):
            pass  # then the quote is a letter of the name
    if len(parts) > 3 or not all(str(part).strip() for part in parts):
        raise ValueError(f"'{name}' is no table's name. Write it as table or schema.table.")
    return exp.table_(*parts[::-1], quoted=True, alias=exp.to_identifier(ROW))  # type: ignore


def _check_names(card: Card, features: Sequence[Feature], dialect: str) -> None:
    """Refuse attributes that the database would take for one column, and text that ends a query."""
    seen: dict[bytes, str] = {}
    for feature in features:
        name = feature.name.encode()
        key = name[:63] if dialect == "postgres" else name.lower()
        if seen.setdefault(key, feature.name) != feature.name:
            raise ValueError(
                f"{DIALECTS[dialect].title} cannot tell the columns '{seen[key]}' and "
                f"'{feature.name}' apart. Rename one, and fit again."
            )
    for text in *card.classes, *(t for f in features for t in (f.name, *(f.categories or ()))):
        if "\0" in text:
            raise ValueError(f"SQL cannot hold the null character in {text!r}.")
