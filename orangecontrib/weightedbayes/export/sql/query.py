"""A scorecard as one SELECT: the cells' values, their scores, and then the softmax of those."""

import re
from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import Any

import sqlglot
from sqlglot import exp

from ...features import Feature
from ...model.card import Card
from ...model.cutoff import ROUNDING
from ...report.credit import CreditPoints, settled_scale
from ...report.points import PointsCard
from ..marks import MAKER
from ..parts import PREPROCESSED_END, parts_that_count
from .cells import Reading, read_categories
from .dates import read_dates
from .dialects import DIALECTS, dialect_named
from .numbers import read_numbers
from .scores import LARGEST_EXPONENT, Scores
from .steps import Steps
from .writer import Writer, case, comment, total

#: How each kind of feature reads its column.
READERS: dict[str, Callable[[Steps, Any], Reading]] = {
    "category": read_categories,
    "number": read_numbers,
    "time": read_dates,
    "word": read_numbers,
}


def to_sql(card: Card, table: str, dialect: str, credit: CreditPoints | None = None) -> str:
    """Return the query that `Scorecard.to_sql` describes."""
    dialect = dialect_named(dialect)
    write = Writer(dialect, PREPROCESSED_END if card.preprocessed else "")
    source = write.name(*_table_parts(table, dialect))
    features, parts = parts_that_count(card, "SQL")
    _check_names(card, features, dialect)

    steps = Steps(write)
    readings = {feature.name: READERS[feature.kind](steps, feature) for feature in features}
    scores = Scores(steps, card, parts, readings)
    mistakes = [(own.unreadable, "NULL") for own in readings.values() if own.unreadable]
    note = "NULL if a number or a date cannot be read. Every result is multiplied by this."
    readable = steps.add("readable", case(mistakes, "1"), note=note if mistakes else "")
    decide = _of_two_classes if len(scores.by_class) == 2 else _of_many_classes
    prediction, shares = decide(steps, card, scores, readable)

    points = scores.totals if credit is None else [_credit_points(write, card, scores, credit)]
    results = [prediction, *(shares.get(k, f"0 * {readable}") for k in range(len(card.classes)))]
    results += [f"{own} * {readable}" for own in points]
    names = map(write.name, output_names(card, dialect, credit is not None))
    query = steps.select(source, dict(zip(names, results, strict=True)))
    return f"{_header(card, dialect, scores)}\n{query}".replace(write.BREAK, "\n")


def _header(card: Card, dialect: str, scores: Scores) -> str:
    """Say what made the query. No comment holds a user's text, such as a name or a category."""
    learner, rows = card.about.learner, card.about.rows
    model = f"a {learner} model" if re.fullmatch("[a-z -]+", learner) else "a model"
    if isinstance(rows, int):
        model += f" that was fitted on {rows:,} rows"
    notes = [f"It scores each row with {model}. Each step uses the values of the next one below."]
    if card.cutoff is not None:
        notes.append(
            f"The prediction changes at a cut-off: a probability of {card.cutoff.probability!r}, "
            "minus a small margin for rounding."
        )
    if scores.rounding:
        notes.append(
            "The scores of large pairwise interactions are whole multiples of "
            f"1e-{scores.decimals}."
        )
    if card.preprocessed:
        notes.append(
            "The model was fitted after preprocessors, which are not exported. It expects the "
            f"columns as they made them, each with{PREPROCESSED_END} after its name."
        )
    if card.class_shift is not None and card.class_shift.any():
        notes.append(
            "The model was fitted with class weights. They shift the probabilities towards the "
            "classes with larger weights, so P does not estimate how often a class occurs."
        )
    maker = f"Written by {MAKER} {version(MAKER)} for {DIALECTS[dialect].title}."
    return f"{comment(maker)}\n{comment(' '.join(notes))}"


def _of_two_classes(
    steps: Steps, card: Card, scores: Scores, readable: str
) -> tuple[str, dict[int, str]]:
    """Return the prediction and the classes' probabilities, from the second one's log odds."""
    write, (first, second) = steps.write, scores.by_class
    exponent = write.greatest([scores.by_class[second], str(-LARGEST_EXPONENT)])
    exponent = f"{write.dialect.least}({exponent}, {LARGEST_EXPONENT})"
    odds = steps.add("odds", f"EXP({exponent}) * {readable}")
    shares = {first: f"1 / (1 + {odds})", second: f"{odds} / (1 + {odds})"}
    test = f"{odds} > 1"
    if card.cutoff is not None:
        # A row exactly on the cut-off must reach it, in whatever order its scores are added.
        least = card.cutoff.probability
        margin = max((ROUNDING + scores.rounding) * least * (1 - least), least * 4e-16)
        test = f"{shares[card.sides[0]]} >= {least!r} - {margin:.1e}"
    target, other = (write.text(card.classes[k]) for k in card.sides)
    return case([(test, target), (f"{odds} IS NOT NULL", other)]), shares


def _of_many_classes(
    steps: Steps, card: Card, scores: Scores, readable: str
) -> tuple[str, dict[int, str]]:
    """Return the prediction and the classes' probabilities, which are the scores' softmax."""
    write, odds = steps.write, {}
    top = steps.add("top_score", write.greatest(list(scores.by_class.values())))
    for k, score in scores.by_class.items():
        exponent = write.greatest([f"{score} - {top}", str(-LARGEST_EXPONENT)])
        odds[k] = steps.add("odds", f"EXP({exponent})", card.classes[k])
    all_odds = steps.add("all_odds", f"{total(list(odds.values()))} * {readable}")
    winners = [(score, write.text(card.classes[k])) for k, score in scores.by_class.items()]
    shares = {k: f"{own} / {all_odds}" for k, own in odds.items()}
    return case(winners, subject=f"{top} * {readable}"), shares


def _credit_points(write: Writer, card: Card, scores: Scores, asked: CreditPoints) -> str:
    if card.points is not None:
        return scores.total_points(PointsCard(card, asked).points, 0, "credit_points")
    _, factor, offset = settled_scale(card, asked)
    _, second = scores.by_class
    return f"({write.number(offset)} + {write.number(factor)} * {scores.by_class[second]})"


def output_names(card: Card, dialect: str, has_credit: bool = False) -> list[str]:
    """Name the added columns, unlike each other and the known ones in any letter case."""
    # PostgreSQL cuts names at 63 bytes.
    classes = [name.encode()[:48].decode(errors="ignore") for name in card.classes]
    if dialect == "spark":  # it would put a variable in the place of ${x}
        classes = [name.replace("${", "$ {") for name in classes]
    wanted = ["prediction", *(f"P({name})" for name in classes)]
    if has_credit:
        wanted.append("points")
    elif card.points is not None:
        scored = card.points.classes
        wanted += [f"points({classes[k]})" for k in scored] if scored[1:] else ["points"]
    taken, names = {name.casefold() for name in (card.target, *card.positions)}, []
    for first_choice in wanted:
        name, n = first_choice, 1
        while name.casefold() in taken:
            name = f"{first_choice} ({(n := n + 1)})"
        taken.add(name.casefold())
        names.append(name)
    return names


def _table_parts(name: str, dialect: str) -> list[str]:
    """Read `table` or `schema.table`. Only a name that starts with a quote is parsed as SQL."""
    parts = name.split(".")
    if name.startswith(('"', "`", "[")):
        try:
            table = sqlglot.parse_one(name, dialect=dialect, into=exp.Table)
            if table == exp.table_(*table.parts[::-1]):  # type: ignore
                parts = [part.name for part in table.parts]
        except (sqlglot.errors.SqlglotError, TypeError):
            pass  # then the quote is a letter of the name
    if len(parts) > 3 or not all(part.strip() for part in parts) or "\0" in name:
        raise ValueError(f"'{name}' is not the name of a table. Write it as table or schema.table.")
    return parts


def _check_names(card: Card, features: Sequence[Feature], dialect: str) -> None:
    """Refuse attributes that the database would take for one column, and text that ends a query."""
    seen: dict[bytes, str] = {}
    for feature in features:
        name = (feature.name + (PREPROCESSED_END if card.preprocessed else "")).encode()
        if dialect == "postgres" and card.preprocessed and name[:63] in feature.name.encode():
            raise ValueError(
                f"PostgreSQL would truncate the name '{name.decode()}', and read the raw column. "
                "Shorten the name, and fit again."
            )
        key = name[:63] if dialect == "postgres" else name.lower()
        if seen.setdefault(key, feature.name) != feature.name:
            raise ValueError(
                f"{DIALECTS[dialect].title} cannot tell the columns '{seen[key]}' and "
                f"'{feature.name}' apart. Rename one, and fit again."
            )
    for text in *card.classes, *(t for f in features for t in (f.name, *f.members)):
        if "\0" in text:
            raise ValueError(f"SQL cannot hold the null character in {text!r}.")
