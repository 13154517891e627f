"""Users' texts in a widget's messages and its report, where they must stay text."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
from Orange.widgets.widget import Msg, OWWidget

from ...model.card import Card

OPEN_MESSAGE = "Click here to read the message."
MOST_FACTORS = 6


def say(message: Msg, text: str | Exception) -> None:
    """Show a message with the text in its place, or withdraw it if the text is empty.

    The canvas and the message bar look for markup in the first line only. So a message that quotes
    names like `<b>x</b>` there is moved to the second.
    """
    if not text:
        message.clear()
        return
    whole = message.format(str(text) or repr(text))
    first = whole.partition("\n")[0]
    message.formatted = f"{OPEN_MESSAGE}\n{whole}" if "<" in first or "&" in first else whole
    message.group.activate_msg(message)


def say_all(message: Msg, texts: Sequence[str], heading: str, most: int | None = None) -> None:
    """Show several texts. The message bar has room for one line, which then counts them."""
    lines = list(texts[:most])
    if len(lines) < len(texts):
        lines.append(f"And {len(texts) - len(lines)} more.")
    if len(texts) > 1:
        lines.insert(0, f"{heading}: {len(texts)} notices.")
    say(message, "\n".join(lines))


def class_factors(card: Card) -> str:
    """List the class weights, from the heaviest down; "" if they are all the same."""
    known = np.flatnonzero(np.isfinite(card.intercept))
    if card.class_shift is None or np.isclose(np.ptp(card.class_shift[known]), 0):
        return ""
    with np.errstate(over="ignore"):
        factors = np.exp(card.class_shift - card.class_shift[known].min())
    texts = [f"{card.classes[i]} × {factors[i]:.3g}" for i in known[np.argsort(-factors[known])]]
    more = f" and {len(texts) - MOST_FACTORS} more" if len(texts) > MOST_FACTORS else ""
    return ", ".join(texts[:MOST_FACTORS]) + more


def report_texts(widget: OWWidget, title: str, items: Mapping[str, Any]) -> None:
    """Report labelled values, but for those that are None, False or empty."""
    shown = {k: v for k, v in items.items() if v is not None and v is not False and v != ""}
    widget.report_items(title, {escape(k): escape(str(v)) for k, v in shown.items()})
