"""How a notebook shows a scorecard and an explanation: as small tables, whatever their size."""

from collections.abc import Iterable, Sequence
from html import escape

import numpy as np
from scipy.special import softmax

from ..common.messages import counted, listing
from .card import Scorecard
from .effects import known_classes, ranked, shown_classes
from .explanation import Explanation

MOST_TERMS, MOST_ROWS, MOST_PARTS, MOST_WARNINGS = 10, 5, 6, 3
FOR, AGAINST, PLAIN = "#d9534a", "#3a8fd1", "#7b68dd"


def _line(texts: Iterable[str], tag: str = "td", markup: str = "") -> str:
    cells = "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)
    return f"<tr>{cells}{markup}</tr>"


def _bar(share: float, color: str) -> str:
    return f'<td><div style="width:{120 * share:.0f}px;height:.8em;background:{color}"></div></td>'


def _box(title: str, head: Sequence[str], lines: Sequence[str], notes: Sequence[str]) -> str:
    table = f"<table><thead>{_line(head, 'th')}</thead><tbody>{''.join(lines)}</tbody></table>"
    below = "".join(f"<div>{escape(note)}</div>" for note in notes if note)
    # The classes keep notebooks from reading dollar signs in names as formulas.
    return f'<div class="tex2jax_ignore mathjax_ignore"><b>{escape(title)}</b>{table}{below}</div>'


def _more(count: int, noun: str) -> str:
    return f"… and {counted(count, f'more {noun}')}" if count > 0 else ""


def scorecard_html(card: Scorecard) -> str:
    """Show what was fitted, the strongest terms and the warnings."""
    about, ranking = card.about, ranked(card, shown_classes(card))[:MOST_TERMS]
    name = f"{about.learner.capitalize()} naive Bayes" if about.learner else "Scorecard"
    sizes = [counted(len(card.features), "attribute")]
    sizes += [counted(len(card.pairs), "pair")] if card.pairs else []
    sizes += [counted(about.rows, "row")] if about.rows else []
    lines = [
        _line([t.name, f"{t.weight:.3f}", f"{s:.3f}"], markup=_bar(s / (ranking[0][1] or 1), PLAIN))
        for t, s in ranking
    ]
    notes = [
        _more(len(card.terms) - MOST_TERMS, "term"),
        f"Classes: {listing([card.classes[i] for i in known_classes(card)], 8)}.",
        "The attributes are columns that preprocessors made." if card.preprocessed else "",
        *(f"Warning: {text}" for text in about.warnings[:MOST_WARNINGS]),
        _more(len(about.warnings) - MOST_WARNINGS, "warning"),
    ]
    title = f"{name} for '{card.target}': {', '.join(sizes)}"
    return _box(title, ["Term", "Weight", "Importance", ""], lines, notes)


def explanation_html(explanation: Explanation) -> str:
    """Show for the first rows what decides between the predicted class and the runner-up."""
    n_rows = len(explanation.contributions)
    boxes = [_row_html(explanation, row) for row in range(min(n_rows, MOST_ROWS))]
    rest = _more(n_rows - MOST_ROWS, "row") if n_rows else "An explanation of no rows"
    return f'<div style="display:flex;flex-wrap:wrap;gap:1em 2em">{"".join(boxes)}</div>{rest}'


def _row_html(explanation: Explanation, row: int) -> str:
    prior, parts, classes = explanation.prior, explanation.contributions[row], explanation.classes
    scores = prior + parts.sum(axis=0)
    order = np.argsort(-scores, kind="stable")
    best, rival = order[0], order[min(1, np.isfinite(scores).sum() - 1)]
    pushes = parts[:, best] - parts[:, rival]
    strongest = np.argsort(-np.abs(pushes), kind="stable")
    shown = [("(prior)", prior[best] - prior[rival])]
    shown += [(explanation.attributes[i], pushes[i]) for i in strongest[:MOST_PARTS]]
    if len(rest := strongest[MOST_PARTS:]):
        shown.append((f"({counted(len(rest), 'other')})", pushes[rest].sum()))
    end = max(abs(push) for _, push in shown) or 1
    lines = [
        _line([name, f"{push:+.3f}"], markup=_bar(abs(push) / end, FOR if push > 0 else AGAINST))
        for name, push in shown
    ]
    title = f"Row {row}: {classes[best]}, probability {softmax(scores)[best]:.3f}"
    return _box(title, ["Part", f"Log odds against {classes[rival]}", ""], lines, [])
