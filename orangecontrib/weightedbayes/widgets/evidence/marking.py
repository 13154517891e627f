"""A row's own text, with its words marked by what they add."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import groupby
from operator import itemgetter

from AnyQt.QtCore import QSizeF
from AnyQt.QtGui import QColor
from AnyQt.QtWidgets import QTextEdit

from ...features import MISSING_LABEL
from ...features.tokens import places_of
from ...model.words import TextColumn
from ..charts.style import see_through

#: More of a text than this is not shown, though it counts.
LONGEST = 20_000
#: The opacity of the weakest mark and of the strongest.
FAINT, STRONG = 0.1, 0.75
#: In log odds. In a text of weaker words than this, none gets the strongest mark.
STRONG_SIZE = 1.0
MOST_LINES = 7


def marked(
    texts: Sequence[tuple[TextColumn, str]], parts: Mapping[str, float], colors: Sequence[QColor]
) -> str:
    """Return texts as HTML. `colors` are those of the named `parts` above 0 and below."""
    starts = tuple(f"{column.name}: " for column, _ in texts)
    sizes = [abs(size) for name, size in parts.items() if name.startswith(starts)]
    strongest = max([STRONG_SIZE, *sizes])
    paragraphs = []
    for column, text in texts:
        # Pairs of letters overlap, and each letter then shows the stronger of its two.
        shown = text[:LONGEST]
        shares = [0.0] * len(shown)
        for word, start, end in places_of(shown, column.rule):
            if word in column.words:
                share = parts.get(f"{column.name}: {word}", 0) / strongest
                shares[start:end] = [max(old, share, key=abs) for old in shares[start:end]]
        body = "".join(_pieces(shown, shares, colors)) or MISSING_LABEL
        if len(text) > LONGEST:
            body += " …"
        paragraphs.append(f"<b>{escape(column.name)}:</b> {body}")
    return "".join(f'<p style="white-space: pre-wrap; margin: 2px">{p}</p>' for p in paragraphs)


def _pieces(text: str, shares: Sequence[float], colors: Sequence[QColor]) -> Iterator[str]:
    for share, letters in groupby(zip(shares, text, strict=True), key=itemgetter(0)):
        piece = escape("".join(letter for _, letter in letters))
        if share:
            color = see_through(colors[share < 0], FAINT + (STRONG - FAINT) * abs(share))
            piece = f'<span style="background-color: {color}">{piece}</span>'
        yield piece


class TextView(QTextEdit):
    """Shows marked texts in as few lines as they need, and takes no room without any."""

    def __init__(self) -> None:
        super().__init__(readOnly=True)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.hide()

    def show_html(self, html: str) -> None:
        """Show what `marked` returns."""
        self.setHtml(html)
        self.setVisible(bool(html))

    def _fit(self, size: QSizeF) -> None:
        height = min(int(size.height()), MOST_LINES * self.fontMetrics().lineSpacing())
        self.setFixedHeight(height + 2 * self.frameWidth() + 2)
