"""A validation in words and tables, for the terminal and for the page alike."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...common.messages import counted, listing
from ...model.words import text_columns_of, without_text
from ..effects import rows_text
from ..text_table import TextTable, joined, paragraphs
from .drift import LARGE, SLIGHT, WITHIN_CHANCE, verdict
from .findings import Findings
from .measures import FEWEST_OF_CLASS, FEWEST_ROWS, RATES

LONGEST_NAME, MOST_LISTED, MOST_CLASSES, MOST_WORDS = 22, 25, 8, 10
SCORE = "(score)"
MEASURES = {
    "accuracy": "Accuracy",
    "log_loss": "Log loss",
    "brier": "Brier score",
    "auc": "AUC",
    "gini": "Gini",
    "ks": "KS",
    "calibration_slope": "Calibration slope",
    "calibration_intercept": "Calibration intercept",
    "false_positive_rate": "False positive rate",
    "false_negative_rate": "False negative rate",
}
LISTED_CUTOFFS = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
IN_TRAINING = (
    "These are training rows. The figures show how well the model fits what it has seen, so they "
    "are too optimistic. Use other rows to learn how well it predicts."
)
NOT_KNOWN = (
    "It is not known whether the model was trained on these rows. If it was, the figures are too "
    "optimistic."
)
#: Less than this, in the calibration's slope or intercept, changes few decisions.
MISCALIBRATED = 0.1
#: The usual least for a validation, in each of two classes.
FEW_OF_CLASS = 100


class Answer(NamedTuple):
    """A part of the answer to "Can I trust it?"."""

    topic: str
    text: str
    is_warning: bool = False


class Section(NamedTuple):
    """A table, and what a reader needs to know about it."""

    title: str
    table: TextTable
    text: str


def title(found: Findings) -> str:
    """Say what kind of check this is."""
    if found.in_training:
        return "Fit on training rows"
    if found.resampling:
        return found.resampling.capitalize()
    if found.drift is None:
        return "Validation"
    return "Drift" if found.measures is None else "Validation and drift"


def source(found: Findings) -> str:
    """Say which rows the figures come from."""
    rows = counted(found.n_rows, "row") + (f" of {found.name}" if found.name else "")
    target = found.card.target
    if found.resampling:
        others = "Each row was predicted by a model that was fitted in the same way without it."
        return (
            f"From {found.resampling} on {rows}. {others} On rows from elsewhere, the model may "
            "do worse."
        )
    if found.held_out:
        rows += " that were held out from training"
    if not found.n_labelled and not found.in_training:
        return f"From {rows}. None has a class in '{target}', so only the drift is measured."
    if 0 < found.n_labelled < found.n_rows:
        rows += f". The measures are on the {found.n_labelled:,} that have a class"
    if found.held_out:
        return f"From {rows}."
    return f"From {rows}. {IN_TRAINING if found.in_training else NOT_KNOWN}"


def answers(found: Findings) -> Iterator[Answer]:
    """Say in a sentence each what the tables show."""
    if found.measures is not None and found.intervals is not None:
        if found.confusion is not None and found.target is not None:
            sizes = found.confusion.iloc[[*found.card.sides]].sum(axis=1)
            if sizes.min() < FEW_OF_CLASS:
                text = f"Fewer than {FEW_OF_CLASS} rows have the class '{sizes.idxmin()}', so the"
                yield Answer("Rows", f"{text} figures are rough.", True)
        auc, (low, high) = found.measures["auc"], found.intervals["auc"]
        if not math.isnan(auc):
            better = "better than guessing" if low > 0.5 else "not shown to be better than guessing"
            text = f"The AUC is {auc:.3f} ({low:.3f} to {high:.3f}), which is {better}."
            yield Answer("Ranking", text, not low > 0.5)
        yield _decisions_answer(found)
        if not math.isnan(found.measures.get("calibration_intercept", math.nan)):
            yield _calibration_answer(found.measures, found.intervals, found.target)
    if found.groups is not None:
        yield _groups_answer(found.groups)
    if found.drift is not None and not found.in_training and found.drift["psi"].notna().any():
        if names := shifted(found, SLIGHT):
            yield Answer("Drift", f"The rows differ from training in {listing(names)}.", True)
        else:
            yield Answer("Drift", "There is no clear shift from the training rows.")


def shifted(found: Findings, limit: float) -> list[str]:
    """Name the score and the attributes in use whose PSI is above a limit, and beyond chance."""
    assert found.drift is not None
    drift = found.drift[found.drift["used"]].sort_values("psi", ascending=False)
    names = list(drift.index[(drift["psi"] > limit) & (drift["psi"] > drift["chance"])])
    return [SCORE, *names] if found.score_psi > max(limit, found.score_chance) else names


def _decisions_answer(found: Findings) -> Answer:
    assert found.measures and found.intervals and found.baseline and found.confusion is not None
    accuracy, guessing = found.measures["accuracy"], found.baseline["accuracy"]
    text = (
        f"{accuracy:.1%} of the predictions are right, against {guessing:.1%} by always guessing."
    )
    if found.target is not None and (row := found.confusion.loc[found.target]).any():
        text += f" The model finds {row[found.target] / row.sum():.0%} of '{found.target}'."
    # A cut-off gives up accuracy on purpose.
    return Answer(
        "Decisions", text, not found.cutoff and found.intervals["accuracy"][0] <= guessing
    )


def _calibration_answer(
    measures: dict[str, float], intervals: dict[str, tuple[float, float]], target: str | None
) -> Answer:
    faults = []
    for name, ideal, below, above in (
        ("calibration_slope", 1, "too extreme", "too cautious"),
        ("calibration_intercept", 0, "too high on average", "too low on average"),
    ):
        low, high = intervals[name]
        if abs(measures[name] - ideal) > MISCALIBRATED and (ideal < low or high < ideal):
            faults.append(below if high < ideal else above)
    slope, intercept = (f"{measures[f'calibration_{n}']:z.2f}" for n in ("slope", "intercept"))
    text = f"are {' and '.join(faults)}" if faults else "show no clear fault"
    figures = f"slope {slope.replace('nan', 'unknown')}, intercept {intercept}"
    return Answer(
        "Calibration", f"The probabilities of '{target}' {text} ({figures}).", bool(faults)
    )


def _groups_answer(groups: pd.DataFrame) -> Answer:
    """Name, for each rate, the largest two groups whose intervals lie apart."""
    large = groups[~groups["too_small"]].sort_values("rows", ascending=False, kind="stable")
    if len(large) < 2:
        return Answer("Subgroups", "Fewer than two groups are large enough to judge.", True)
    texts = []
    for name in RATES if RATES[0] in groups else ["accuracy"]:
        above = np.greater.outer(*large[[f"{name}_low", f"{name}_high"]].to_numpy().T)
        if above.any():
            pair = min(np.argwhere(above).tolist(), key=max)
            both = (f"{large[name].iloc[i]:.0%} for '{large.index[i]}'" for i in pair)
            texts.append(f"The {MEASURES[name].lower()} is {' and '.join(both)}.")
    alike = "The groups' error rates do not clearly differ: their intervals all overlap."
    return Answer("Subgroups", " ".join(texts) or alike, bool(texts))


def measures_section(found: Findings) -> Section:
    """Set the measures, with their intervals, beside those of always guessing."""
    assert found.measures and found.intervals and found.baseline
    rows = []
    for name, value in found.measures.items():
        low, high = map(_figure, found.intervals[name])
        guessing = _figure(found.baseline[name]) if name in found.baseline else ""
        interval = "" if low == "-" else f"{low} to {high}"
        rows.append((MEASURES[name], _figure(value), interval, guessing))
    text = "Always guessing predicts the commonest class of training, with the classes' shares as"
    text += " probabilities. For log loss and the Brier score, lower is better."
    if found.target is None:
        text += " The AUC is the mean of each class's against the rest."
    else:
        text += " The ideal slope is 1, and the ideal intercept is 0."
    if found.cutoff is not None:
        text += f" The accuracy is at the cut-off of {found.cutoff.text}."
    head = ("Measure", "Model", "95% interval", "Always guessing")
    return Section("Measures", TextTable(head, rows), text)


def groups_sections(found: Findings, most: int) -> Iterator[Section]:
    """List the `most` largest groups: their mistakes, and then their other measures."""
    if (groups := found.groups) is None:
        return
    shown = groups[groups["rows"].rank(method="first", ascending=False) <= most]
    text = "In brackets are the 95% intervals."
    if found.target is not None:
        text += f" The rates take '{found.target}' as the positive class."
    if shown["too_small"].any():
        either = f", and {FEWEST_OF_CLASS} of each class" if found.target is not None else ""
        text += f" A group needs {FEWEST_ROWS} rows{either}."
    if len(shown) < len(groups):
        text += f" These are the {most} largest of {len(groups)} groups."

    def table(names: Sequence[str], part: pd.DataFrame) -> TextTable:
        rows = []
        for value, own in part.iterrows():
            cells = [_estimate(own[n], own[f"{n}_low"], own[f"{n}_high"]) for n in names]
            if own["too_small"]:
                cells = ["too few rows", *[""] * len(names[1:])]
            rows.append((str(value), rows_text(own["rows"]), *cells))
        return TextTable(
            (str(groups.index.name or "Group"), "Rows", *(MEASURES[n] for n in names)), rows
        )

    if found.target is None:
        yield Section("Subgroups", table(["accuracy", "log_loss", "auc"], shown), text)
        return
    yield Section("Subgroups", table(RATES, shown), text)
    if len(large := shown[~shown["too_small"]]):
        yield Section("", table(["accuracy", "auc"], large), "")
        yield Section("", table(["calibration_slope", "calibration_intercept"], large), "")


def cutoffs_section(found: Findings) -> Section | None:
    """Say what some cut-offs would do, and the model's own."""
    if (cutoffs := found.cutoffs) is None:
        return None
    own = found.cutoff.probability if found.cutoff else None
    listed = cutoffs["probability"].isin(LISTED_CUTOFFS) & (cutoffs["flagged"] > 0)
    shown = cutoffs[listed | (cutoffs["probability"] == own)].to_numpy().tolist()
    rows = [
        (f"{100 * p:.4g}%{' (chosen)' if p == own else ''}", *map(_share, shares), _figure(benefit))
        for p, *shares, benefit in shown
    ]
    text = (
        f"A row is flagged as '{found.target}' if its probability reaches the cut-off. A cut-off "
        "of 20% means that a missed case costs as much as four false alarms. The net benefit is "
        "the number of cases found, minus the cost of the false alarms, per row."
    )
    head = ("Cut-off", "Flagged", "Precision", "Recall", "Net benefit")
    return Section("Cut-offs", TextTable(head, rows), text)


def decisions_section(found: Findings) -> Section | None:
    """Count the rows by class and decision, unless the classes are too many to read."""
    assert found.confusion is not None
    counts = found.confusion.to_numpy()
    shown = np.flatnonzero(counts.any(axis=0) | counts.any(axis=1) | np.isfinite(found.card.prior))
    if len(shown) > MOST_CLASSES:
        return None
    counts, names = counts[np.ix_(shown, shown)], [found.card.classes[k] for k in shown]
    rows = [
        (name, *map(rows_text, own), _share(own[i] / own.sum()) if own.any() else "")
        for i, (name, own) in enumerate(zip(names, counts, strict=True))
    ]
    rows.append(("Share of rows", *map(_share, counts.sum(axis=0) / counts.sum()), ""))
    rule = found.cutoff.rule if found.cutoff else "The most probable class is predicted."
    head = ("Class", *(f"Predicted {name}" for name in names), "Right")
    return Section("Decisions", TextTable(head, rows), rule)


def bands_section(found: Findings) -> Section:
    """Set the predicted rate beside the observed one, in bands of the score."""
    assert found.bands is not None
    rows: list[tuple[str, ...]] = [
        (_span(low, high), rows_text(n), _share(predicted), _share(observed))
        for low, high, n, predicted, observed, *_ in found.bands.to_numpy().tolist()
    ]
    score = "Probability" if found.target is None else f"P({found.target})"
    text = f"The rates are those of '{found.target}'."
    if found.target is None:
        text = (
            "The probability is that of the predicted class, and the rates are those of right "
            "predictions."
        )
    return Section("Score bands", TextTable((score, "Rows", "Predicted", "Observed"), rows), text)


def drift_section(found: Findings, drift: pd.DataFrame, most: int) -> Section:
    """List the score, and then the `most` features that have moved furthest, those in use first."""
    drift = drift[drift["used"] | drift["psi"].notna()]
    # Thousands of words would crowd out the columns beside them.
    is_column = drift.index.isin(without_text(found.card).positions)
    order = ["is_column", "used", "psi"]
    drift = drift.assign(is_column=is_column).sort_values(order, ascending=False, kind="stable")
    score = pd.Series({"psi": found.score_psi, "chance": found.score_chance})
    rows = [] if math.isnan(found.score_psi) else [_drift_row(SCORE, score)]
    if text_columns_of(found.card):
        most = min(most, int(is_column.sum()) + MOST_WORDS)
    rows += [_drift_row(str(name), row) for name, row in drift.head(most).iterrows()]
    head = ("Attribute", "PSI", "Shift", "Missing", "In training", "Unseen", "Outside")
    filled = [i for i in range(len(head)) if i < 2 or any(row[i] for row in rows)]
    table = TextTable(tuple(head[i] for i in filled), [tuple(r[i] for i in filled) for r in rows])
    notes = _drift_notes(found, len(drift), most, {row[2] for row in rows})
    return Section("Drift", table, " ".join(notes))


def _drift_row(name: str, row: pd.Series) -> tuple[str, ...]:
    missing, before, unseen, outside = (
        row.get(column, math.nan) for column in ("blank", "blank in training", "unseen", "outside")
    )
    shares = map(_share, (missing, before)) if missing > 0 or before > 0 else ("", "")
    rare = (_share(share) if share > 0 else "" for share in (unseen, outside))
    shift = verdict(row["psi"], row["chance"]) if row.get("used", True) else "no effect"
    return (name, _figure(row["psi"]), shift, *shares, *rare)


def _drift_notes(found: Findings, n_listed: int, most: int, shifts: set[str]) -> Iterator[str]:
    yield (
        "PSI is the population stability index against the training rows. By convention, a shift "
        f"is slight from {SLIGHT} and large from {LARGE}. The other columns are shares of the "
        "rows: missing values here and in training, unseen values, and numbers outside the range "
        "seen in training."
    )
    if WITHIN_CHANCE in shifts:
        yield '"Within chance" means that a sample of this size can differ so much by chance alone.'
    if n_listed > most and text_columns_of(found.card):
        yield "Of a text's words, those that have moved furthest are listed."
    elif n_listed > most:
        yield f"These are the {most} of {n_listed:,} attributes that have moved furthest."
    if n_idle := len(found.card.features) - n_listed:
        yield f"Not listed: {counted(n_idle, 'attribute')} without effect."
    yield from _unrecorded(found)


def _unrecorded(found: Findings) -> Iterator[str]:
    """Say what cannot be measured for a model of an earlier release, or one made by hand."""
    card = found.card
    if math.isnan(found.score_psi):
        yield "The model has no record of its training rows' scores, so the score has no PSI."
    if any(term.counts is None for term in card.terms[: len(card.features)]):
        yield "An attribute has no PSI if the model lacks its training counts."
    if any(f.cuts and f.is_required and not f.span for f in card.features):
        yield "The model has no record of the numbers' ranges, so values outside them go unnoticed."
    if not card.about.deciles and any(f.span and f.is_required for f in card.features):
        yield "The model has no deciles, so a number's PSI uses its few bins and may miss a shift."


def sections(found: Findings, most: int = MOST_LISTED) -> list[Section]:
    """Return all the tables that these rows allow."""
    parts: list[Section | None] = []
    if found.measures is not None:
        parts += [measures_section(found), *groups_sections(found, most), cutoffs_section(found)]
        parts += [decisions_section(found), bands_section(found)]
    if found.drift is not None:
        parts.append(drift_section(found, found.drift, most))
    return list(filter(None, parts))


def as_text(found: Findings) -> str:
    """Return everything as plain text that fits a terminal, and is short for any model."""

    heading = f"{title(found)}: the model for '{found.card.target}'"
    blocks = [paragraphs([heading, source(found), *found.notes])]
    blocks.append(paragraphs(f"{topic}: {text}" for topic, text, _ in answers(found)))
    for section in sections(found):
        blocks += [section.table.lines(least=LONGEST_NAME), paragraphs([section.text])]
    return joined(blocks)


def _estimate(value: float, low: float, high: float) -> str:
    if math.isnan(value):
        return "-"
    return f"{value:z.2f}" if math.isnan(low) else f"{value:z.2f} ({low:z.2f} to {high:z.2f})"


def _figure(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:z.3f}"


def _span(low: float, high: float) -> str:
    return " to ".join(dict.fromkeys(map(_share, (low, high))))


def _share(value: float) -> str:
    """Write a share without rounding it to none or all."""
    if math.isnan(value):
        return ""
    return "<0.1%" if 0 < value < 0.0005 else ">99.9%" if 0.9995 <= value < 1 else f"{value:.1%}"
