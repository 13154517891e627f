"""A scorecard as one SELECT: the cells' values, their scores, and then the softmax of those."""

import textwrap
from collections.abc import Sequence

import sqlglot
from sqlglot import exp

from ...features import Feature
from ...model.card import Card
from ...model.merging import Part
from ...report.credit import CreditPoints, credit_scale
from ...report.points import offsets
from ..parts import MARK, PREPROCESSED_END, parts_that_count, possible_classes
from .categories import read_category
from .cells import is_blank
from .dialects import DIALECTS, dialect_named
from .numbers import read_number
from .scores import Scores
from .steps import Steps
from .times import read_time
from .writer import Writer, case, total

#: PostgreSQL raises an error where EXP would underflow.
LEAST_EXPONENT = -700
# Comments hold these sentences, and never a name or a category.
UNREADABLE = "A row gets NULL results if one of its numbers or dates cannot be read."
SHIFTED = (
    "The model was fitted with class weights. They shift the probabilities towards the classes "
    "that weigh more, so P is no estimate of how often a class occurs."
)
PREPROCESSED = (
    "The model was fitted after preprocessors, which are not exported. It expects the columns "
    f"as they made them, each with{PREPROCESSED_END} after its name."
)
CUT_OFF = "The prediction changes at a cut-off, a probability of {}, and not at the likelier class."
_READERS = {"category": read_category, "time": read_time}


def to_sql(card: Card, table: str, dialect: str, credit: CreditPoints | None = None) -> str:
    """Return the query that `Scorecard.to_sql` describes."""
    write = Writer(dialect := dialect_named(dialect), PREPROCESSED_END * card.preprocessed)
    source = write.name(*_table_parts(table, dialect))
    features, parts = parts_that_count(card, "SQL")
    _check_names(card, features, dialect)
    steps = Steps(write)

    values = {f.name: _READERS.get(f.kind, read_number)(steps, f) for f in features}
    unreadable = [
        (f"{values[f.name]} IS NULL AND NOT {is_blank(write, f)}", "NULL")
        for f in features
        if f.categories is None
    ]
    # Each result is multiplied by this: 1, or NULL.
    readable = steps.add("readable", "", case(unreadable, "1"))
    scores, points = _scores(steps, card, parts, values)
    has_credit = credit is not None
    if credit is not None:
        points = [_credit_points(write, card, scores, credit)]
    results = _softmax(steps, card, scores, readable) + [f"{p} * {readable}" for p in points]
    names = output_names(card, dialect, has_credit)
    outputs = list(zip(map(write.name, names), results, strict=True))

    notes = [UNREADABLE] * bool(unreadable) + [PREPROCESSED] * card.preprocessed
    notes += [] if card.class_shift is None or not card.class_shift.any() else [SHIFTED]
    notes += [CUT_OFF.format(card.cutoff.text)] if card.cutoff else []
    comments = [f"/* {textwrap.fill(note, 94, subsequent_indent='   ')} */" for note in notes]
    return "\n".join([MARK, *comments, steps.select(source, outputs)]).replace(write.BREAK, "\n")


def _scores(
    steps: Steps, card: Card, parts: Sequence[Part], values: dict[str, str]
) -> tuple[dict[int, str], list[str]]:
    """Return the score of each class that had rows, and a compact model's totals of points."""
    write, possible, totals = steps.write, possible_classes(card), []
    sums = Scores(write, card, values)
    if (points := card.points) is None:
        scores = {k: sums.of_tables(parts, k) for k in possible}
    else:
        scores = dict.fromkeys(possible, write.double("0"))
        for column, (k, offset) in enumerate(zip(points.classes, offsets(card), strict=True)):
            totals.append(steps.add("points", card.classes[k], sums.of_lines(points, column)))
            scores[k] = f"{write.double(totals[-1])} * {write.number(points.worth)}"
            scores[k] += f" + {write.number(offset)}" if offset else ""
    return {k: steps.add("score", card.classes[k], sql) for k, sql in scores.items()}, totals


def _credit_points(write: Writer, card: Card, scores: dict[int, str], asked: CreditPoints) -> str:
    good, factor, offset = credit_scale(card, asked)
    if good is None:
        one, other = (card.classes[k] for k in scores)
        raise ValueError(
            f"Credit points rise for the good class, which may be '{one}' or '{other}'. Name it "
            "with --good, with good= in Python, or under Good class in Export Model."
        )
    first, second = scores.values()
    return f"({write.number(offset)} + {write.number(factor)} * ({second} - {first}))"


def _softmax(steps: Steps, card: Card, scores: dict[int, str], readable: str) -> list[str]:
    """Return the prediction, and then each class's probability."""
    write = steps.write
    top = steps.add("top", "", write.greatest(list(scores.values())))
    odds = {}
    for k, score in scores.items():
        exponent = write.greatest([f"{score} - {top}", str(LEAST_EXPONENT)])
        odds[k] = steps.add("odds", card.classes[k], f"EXP({exponent})")
    all_odds = steps.add("all_odds", "", f"{total(list(odds.values()))} * {readable}")
    shares = [f"{odds.get(k, '0')} / {all_odds}" for k in range(len(card.classes))]
    if card.cutoff is None:
        winners = [(score, write.text(card.classes[k])) for k, score in scores.items()]
        return [case(winners, subject=f"{top} * {readable}"), *shares]
    # Both sides are tested, so that NULL gets neither class.
    share, least = shares[card.sides[0]], write.number(card.cutoff.lenient)
    tests = f"{share} >= {least}", f"{share} < {least}"
    return [
        case(zip(tests, (write.text(card.classes[k]) for k in card.sides), strict=True)),
        *shares,
    ]


def output_names(card: Card, dialect: str, has_credit: bool = False) -> list[str]:
    """Name the added columns, unlike each other and the known ones in any letter case."""
    # PostgreSQL cuts names at 63 bytes.
    classes = [name.encode()[:48].decode(errors="ignore") for name in card.classes]
    if dialect == "spark":  # it would put a variable in the place of ${x}
        classes = [name.replace("${", "$ {") for name in classes]
    wanted = ["prediction", *(f"P({name})" for name in classes)]
    wanted += ["points"] * has_credit
    if card.points is not None:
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
        raise ValueError(f"'{name}' is no table's name. Write it as table or schema.table.")
    return parts


def _check_names(card: Card, features: Sequence[Feature], dialect: str) -> None:
    """Refuse attributes that the database would take for one column, and text that ends a query."""
    seen: dict[bytes, str] = {}
    for feature in features:
        name = (feature.name + PREPROCESSED_END * card.preprocessed).encode()
        if dialect == "postgres" and card.preprocessed and name[:63] in feature.name.encode():
            raise ValueError(
                f"PostgreSQL would cut '{name.decode()}' short, and read the raw column. Shorten "
                "the name, and fit again."
            )
        key = name[:63] if dialect == "postgres" else name.lower()
        if seen.setdefault(key, feature.name) != feature.name:
            raise ValueError(
                f"{DIALECTS[dialect].title} cannot tell the columns '{seen[key]}' and "
                f"'{feature.name}' apart. Rename one, and fit again."
            )
    for text in *card.classes, *(t for f in features for t in (f.name, *(f.categories or ()))):
        if "\0" in text:
            raise ValueError(f"SQL cannot hold the null character in {text!r}.")
