"""How a notebook shows a scorecard: as a small table, whatever its size."""

from collections.abc import Iterable, Sequence
from html import escape

from ..common.messages import counted, listing
from ..model.card import Card
from .effects import known_classes, ranked, shown_classes
from .points import points_html
from .vocabulary import MEAN_EFFECT, weight_and_mean_effect, weight_text

MOST_TERMS, MOST_WARNINGS = 10, 3
FOR, AGAINST, PLAIN = "#d9534a", "#3a8fd1", "#7b68dd"


def line_html(texts: Iterable[str], tag: str = "td", markup: str = "") -> str:
    cells = "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)
    return f"<tr>{cells}{markup}</tr>"


def bar_html(share: float, color: str) -> str:
    return f'<td><div style="width:{120 * share:.0f}px;height:.8em;background:{color}"></div></td>'


def box_html(title: str, head: Sequence[str], lines: Sequence[str], notes: Sequence[str]) -> str:
    table = f"<table><thead>{line_html(head, 'th')}</thead><tbody>{''.join(lines)}</tbody></table>"
    below = "".join(f"<div>{escape(note)}</div>" for note in notes if note)
    # The classes keep notebooks from reading dollar signs in names as formulas.
    return f'<div class="tex2jax_ignore mathjax_ignore"><b>{escape(title)}</b>{table}{below}</div>'


def more(count: int, noun: str) -> str:
    return f"… and {counted(count, f'more {noun}')}" if count > 0 else ""


def headline(card: Card) -> str:
    """Say in a line what was fitted on what."""
    about = card.about
    name = f"{about.learner.capitalize()} naive Bayes" if about.learner else "Scorecard"
    sizes = [counted(len(card.features), "attribute")]
    sizes += [counted(len(card.pairs), "pair")] if card.pairs else []
    sizes += [counted(about.rows, "row")] if about.rows else []
    return f"{name} for '{card.target}': {', '.join(sizes)}"


def scorecard_html(card: Card) -> str:
    """Show what was fitted, the strongest terms and the warnings."""
    if card.points is not None:
        return points_html(card)
    about, ranking = card.about, ranked(card, shown_classes(card))[:MOST_TERMS]
    lines = [
        line_html(
            [t.name, weight_text(t.weight), f"{s:.3f}"],
            markup=bar_html(s / (ranking[0][1] or 1), PLAIN),
        )
        for t, s in ranking
    ]
    notes = [
        more(len(card.terms) - MOST_TERMS, "term"),
        weight_and_mean_effect(card),
        f"Classes: {listing([card.classes[i] for i in known_classes(card)], 8)}.",
        card.cutoff.rule if card.cutoff else "",
        "The attributes are columns that preprocessors made." if card.preprocessed else "",
        *(f"Warning: {text}" for text in about.warnings[:MOST_WARNINGS]),
        more(len(about.warnings) - MOST_WARNINGS, "warning"),
    ]
    return box_html(headline(card), ["Term", "Weight", MEAN_EFFECT, ""], lines, notes)
