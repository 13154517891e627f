"""A scorecard as one HTML page that needs no other file and no network."""

import math
import warnings
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from io import BytesIO
from itertools import product
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from scipy.special import softmax

from ..common.messages import listing
from ..model.card import Card
from ..model.gaussian import DensityTerm
from ..model.mapping import merged
from ..model.terms import TIMES, Term
from ..model.words import TextColumn, text_columns_of, without_text
from ..report.conditionals import moment_texts
from ..report.display import ranking_table
from ..report.effects import (
    Effect,
    effect_of,
    entry_labels,
    known_classes,
    mean_effect_text,
    ranked_columns,
    rows_text,
    shown_classes,
    strongest_words,
)
from ..report.plotting import Theme, draw_term
from ..report.plotting.figure import WIDTH, drawn_effects, height_of
from ..report.plotting.theme import using
from ..report.plotting.validation import SIZE, draw_validation
from ..report.points import Credit, instructions, lines_table, points_html
from ..report.text_table import TextTable, width
from ..report.validation import Validation, report
from ..report.vocabulary import (
    EFFECT,
    MEAN_EFFECT,
    SCORE_AND_EFFECT,
    pair_name,
    weight_and_mean_effect,
    weight_name,
    weight_text,
)

#: Each term takes a plot, which takes a tenth of a second or more.
MOST_TERMS = 300
#: A pair with more cells x classes is drawn, but has no table.
MOST_PAIR_FIGURES = 400
#: In all tables: values x classes.
MOST_FIGURES = 200_000
MOST_CLASSES = 200
MOST_DRIFTED = 60
#: Of each text column.
MOST_WORDS = 100
#: These are told in words, as constraints.
CONSTRAINTS = ("monotone", "monotone_class", "class_weight", "bins", "special", "pairs")
#: A sheet of A4 has room for so many printed lines of a card, of so many letters, in type of 10 pt.
SHEET_LINES, SHEET_LETTERS = 44, 88


def to_html(card: Card, validation: Validation | None = None, credit: Credit = None) -> str:
    """Return the page. Too large a model raises a ValueError, or shows just its `validation`."""
    if validation is not None and not isinstance(validation, Validation):
        raise ValueError(
            "The page needs the result of validate, as in card.to_html(card.validate(rows))."
        )
    if validation is not None and validation.card is not card and validation.card != card:
        raise ValueError("The validation is of another model, or was made with another cut-off.")
    if credit is not None and card.points is None:
        raise ValueError("Only a compact model's page has credit points. Leave their options out.")
    targets, known = shown_classes(card), known_classes(card)
    if card.cutoff is not None:
        targets = [card.sides[0]]
    try:
        used, too_large = _used(card, targets), False
    except ValueError:
        if validation is None:
            raise
        used, too_large = [], True

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    table = without_text(card)
    columns = dict.fromkeys(n for t, _ in used if isinstance(t, Term) for n in t.features)
    ranking, bars = ranking_table(card, used)
    return environment.from_string(template).render(
        card=card,
        too_large=too_large,
        checks=_checks(card, validation),
        about=card.about,
        points=points_html(card, credit) if card.points else "",
        points_size=_type_size(card) if card.points else None,
        words={
            "mean_effect": MEAN_EFFECT,
            "effect": EFFECT,
            "score": SCORE_AND_EFFECT,
            "weight": weight_and_mean_effect(card),
        },
        targets=[card.classes[i] for i in targets],
        fit=_fit(card),
        classes=_classes(card),
        weight_name=weight_name(card),
        ranking=ranking.html(bars=bars, links=[f"#term-{i + 1}" for i in range(len(used))]),
        by_hand=list(_set_by_hand(card)),
        start=card.effects(np.nan_to_num(card.intercept, neginf=0), targets[0]),
        monotone={n: d for n, d in (card.about.settings.get("monotone") or {}).items() if d},
        # Models of release 0.2.0 name no class, and mean the last.
        monotone_class=card.about.settings.get("monotone_class") or card.classes[known[-1]],
        pooled=[feature.name for feature in card.features if feature.other],
        terms=[_term(card, term, size, targets, validation) for term, size in used],
        texts=list(text_columns_of(card).values()),
        unused=[feature.name for feature in table.features if feature.name not in columns],
        columns=_columns(card, columns),
    )


def _used(card: Card, targets: list[int]) -> list[tuple[Term | TextColumn, float]]:
    """Return the terms that have an effect, the strongest first; refuse too many."""
    ranking, known = ranked_columns(card, targets), known_classes(card)
    _check_size(sum(size > 0 for _, size in ranking), len(targets))
    # A value that no training row had can have an effect, and yet add nothing to the mean.
    used = [(t, size) for t, size in ranking if size or isinstance(t, Term) and _acts(t, known)]
    _check_size(len(used), len(targets), sum(_n_figures(term, len(targets)) for term, _ in used))
    return used


def _checks(card: Card, validation: Validation | None) -> list[dict[str, Any]]:
    """Return the given validation and the one that the model keeps; the better evidence first."""
    given = [validation]
    if validation is None or not validation.resampling:
        given.append(Validation.recorded(card))
    return sorted(map(_check, filter(None, given)), key=lambda check: not check["validates"])


def _check(found: Validation) -> dict[str, Any]:
    """Return the section on how the model does on some rows."""
    curves = ""
    if found.measures is not None:
        draw_validation(figure := Figure(SIZE, layout="constrained"), found, Theme())
        curves = _embedded(figure)
    return {
        "title": report.title(found),
        "source": report.source(found),
        "notes": found.notes,
        "answers": list(report.answers(found)),
        "sections": report.sections(found, MOST_DRIFTED),
        "curves": curves,
        "validates": found.measures is not None and not found.in_training,
    }


def _type_size(card: Card) -> float:
    """Return the largest size of type, from 10 pt down to 6, in which a card fits on one sheet."""
    table = lines_table(card)
    _, *numbers = zip(table.head, *table.rows, strict=True)
    taken = sum(max(map(width, column)) + 2 for column in numbers)
    for size in np.arange(10, 6, -0.5).tolist():
        letters = SHEET_LETTERS * 10 / size
        room = max(letters - taken, letters / 3)
        lines = sum(math.ceil(width(rule) / room) for rule, *_ in table.rows)
        around = 10 + width(instructions(card)) / letters  # titles, and the table of probabilities
        if lines + around <= SHEET_LINES * 10 / size:
            return size
    return 6


def _acts(term: Term, classes: list[int]) -> bool:
    return bool(np.ptp(term.scores[..., classes], axis=-1).max() > 1e-12)


def _n_figures(term: Term | TextColumn, n_classes: int) -> int:
    if isinstance(term, TextColumn):
        return MOST_WORDS * n_classes
    count = term.scores[..., 0].size * n_classes
    return count if len(term.features) == 1 or count <= MOST_PAIR_FIGURES else 0


def _check_size(n_terms: int, n_classes: int, n_figures: int = 0) -> None:
    for count, most, what in (
        (n_terms, MOST_TERMS, "attributes and pairs with an effect"),
        (n_classes, MOST_CLASSES, "classes"),
        (n_figures, MOST_FIGURES, "effects (values x classes)"),
    ):
        if count > most:
            raise ValueError(
                f"The model is too large for a page: it has {count:,} {what}, and the limit is "
                f"{most:,}. Save it as JSON, or fit it on fewer attributes."
            )


def _settings(settings: Mapping[str, Any]) -> dict[str, str]:
    def written(value: Any) -> str:
        if isinstance(value, Mapping):
            return ", ".join(f"{key}: {entry}" for key, entry in value.items())
        return str(value)

    told = (name for name in settings if name not in CONSTRAINTS and settings[name] is not None)
    return {name: written(settings[name]) for name in told}


def _set_by_hand(card: Card) -> Iterator[str]:
    """Tell in words which cut points, groups, codes and pairs the data did not choose."""
    settings = card.about.settings
    for feature in card.features:
        name = f"“{feature.name}”"
        if feature.name in (settings.get("bins") or {}):
            for group in feature.groups:
                if len(group) > 1:
                    yield f"In {name}, these count as one: {', '.join(f'“{v}”' for v in group)}."
            if feature.categories is None:
                cuts = ", ".join(map(feature.text, feature.cuts or ()))
                yield (
                    f"{name} has only the cut points {cuts}."
                    if cuts
                    else (f"{name} has no cut points.")
                )
            if any(
                None in (b if isinstance(b, list) else [b]) for b in settings["bins"][feature.name]
            ):
                yield f"In {name}, missing values count as one of its bins."
        for code in map(feature.text, feature.codes):
            yield f"In {name}, {code} is a special code, with a score of its own."
    if (pairs := settings.get("pairs")) is not None:
        named = "; ".join(f"“{first}” with “{second}”" for first, second in pairs)
        yield (
            f"These pairwise interactions were chosen by hand: {named}."
            if pairs
            else ("No pairwise interaction was allowed.")
        )


def _fit(card: Card) -> TextTable:
    about, n_attributes = card.about, len(without_text(card).features) + len(text_columns_of(card))
    settings = "; ".join(f"{name} = {value}" for name, value in _settings(about.settings).items())
    rows = [
        ("Learner", f"{about.learner} naive Bayes" if about.learner else "not recorded"),
        ("Settings", settings or "not recorded"),
        ("Data", about.data or "no name recorded"),
        ("Training rows", "not recorded" if about.rows is None else f"{about.rows:,}"),
        ("Attributes", f"{n_attributes:,}"),
    ]
    if about.left_out:
        rows.append(("Columns left out", ", ".join(about.left_out)))
    if card.pairs or about.learner == "pairwise":
        rows.append((f"{pair_name(card).capitalize()}s", str(len(card.pairs))))
    return TextTable((), rows)


def _classes(card: Card) -> TextTable:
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
    return TextTable(list(columns), list(zip(*columns.values(), strict=True)))


def _columns(card: Card, names: Iterable[str]) -> TextTable:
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


def _term(
    card: Card,
    term: Term | TextColumn,
    importance: float,
    targets: list[int],
    found: Validation | None,
) -> dict[str, Any]:
    table: TextTable | None
    if isinstance(term, TextColumn):
        table = word_table(card, term, targets, MOST_WORDS)
    else:
        table = term_table(card, term, targets, found) if _n_figures(term, len(targets)) else None
    return {
        "name": term.name,
        "weight": weight_text(term.weight),
        "importance": mean_effect_text(importance),
        "image": _image(drawn_effects(card, term, targets)),
        "density": density_table(card, term) if isinstance(term, DensityTerm) else None,
        "table": table,
    }


def _image(effects: list[Effect]) -> str:
    figure = Figure((WIDTH, height_of(effects)), layout="constrained")
    draw_term(figure, effects, Theme(), titled=False)
    return _embedded(figure)


def _embedded(figure: Figure) -> str:
    """Return an SVG image, in which a browser runs nothing, whatever the names hold."""
    # Text is left to the browser, which has fonts for more scripts. The salt makes pages repeat.
    settings = {"svg.fonttype": "none", "svg.hashsalt": "page"}
    figure.set_dpi(150)
    with using(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        # `savefig` would draw everything twice.
        FigureCanvasSVG(figure).print_svg(svg := BytesIO(), metadata={"Date": None})
    return "data:image/svg+xml;base64," + b64encode(svg.getvalue()).decode()


def term_table(card: Card, term: Term, targets: list[int], found: Validation | None) -> TextTable:
    """Tabulate a term, with neighbouring bins of equal scores as one."""
    part = merged(card, term)
    names = {card.classes[i]: i for i in targets}
    cells = list(np.ndindex(part.term.scores.shape[:-1]))
    columns = [("Value", list(map(TIMES.join, product(*map(entry_labels, part.features)))))]
    if (counts := part.term.counts) is not None:
        columns.append(("Rows", _rows(counts)))
    for name, target in names.items():
        effect = effect_of(card, part.term, target)
        where = ", at a bin's middle" if term.curve else ""
        columns.append((f"Effect on {name}{where}", list(map(effect.estimate, cells))))
    if counts is not None:
        columns += [(f"Rate of {name}", _rates(counts, i)) for name, i in names.items()]
    if found is not None and found.counts and not found.in_training:
        counts = merged(card, term._replace(counts=found.counts[term.features])).term.counts
        assert counts is not None
        columns.append(("Test rows" if found.n_labelled else "New rows", _rows(counts)))
        for name, target in names.items() if found.n_labelled else ():
            columns.append((f"Test rate of {name}", _rates(counts[..., :-1], target)))
    head, texts = zip(*columns, strict=True)
    return TextTable(head, list(zip(*texts, strict=True)))


def density_table(card: Card, term: DensityTerm) -> TextTable:
    """Tabulate each class's mean and standard deviation, with the digits to compute from."""
    feature, rows = card.feature(term.name), []
    for k in known_classes(card):
        rows.append((card.classes[k], *moment_texts(feature, term.means[k], term.sds[k], 12)))
    return TextTable((f"{term.title.capitalize()} in", "Mean", "Standard deviation"), rows)


def word_table(card: Card, text: TextColumn, targets: list[int], most: int) -> TextTable:
    """Tabulate the strongest words of a text column."""
    words = strongest_words(card, text, targets, most)
    columns = [("Word", list(words.names))]
    if words.rows.any():
        columns.append(("Rows", _rows(words.rows)))
        columns += [(f"Rate of {card.classes[i]}", _rates(words.rows, i)) for i in targets]
    for i in targets:
        effects = [f"{effect:+z.3f}" for effect in card.effects(words.scores, i)]
        columns.append((f"Effect on {card.classes[i]}", effects))
    head, texts = zip(*columns, strict=True)
    return TextTable(head, list(zip(*texts, strict=True)))


def _rows(counts: np.ndarray) -> list[str]:
    return list(map(rows_text, counts.sum(axis=-1).ravel().tolist()))


def _rates(counts: np.ndarray, target: int) -> list[str]:
    shares = zip(counts[..., target].ravel(), counts.sum(axis=-1).ravel(), strict=True)
    return [f"{own / rows:.1%}" if rows else "" for own, rows in shares]
