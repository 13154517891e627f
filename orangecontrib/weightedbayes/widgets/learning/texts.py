"""Texts as a widget's messages."""

from collections.abc import Sequence
from html import escape


def as_text(message: str, heading: str) -> str:
    """Keep a message that quotes names like `<b>x</b>` from being drawn as HTML.

    The canvas and the message bar look for markup in the first line only, so such a message is
    moved to the second.
    """
    return message if escape(message, quote=False) == message else f"{heading}\n{message}"


def as_one_message(texts: Sequence[str], heading: str, most: int | None = None) -> str:
    """Join texts. The message bar has room for one line, so that line says that there are more."""
    if len(texts) < 2:
        return as_text("".join(texts), heading)
    shown = texts[:most]
    rest = [f"And {len(texts) - len(shown)} more."] if len(shown) < len(texts) else []
    return "\n".join([f"{heading.rstrip('.')}: {len(texts)} notices.", *shown, *rest])
