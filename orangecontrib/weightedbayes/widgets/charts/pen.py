"""The few strokes that charts are made of. Text is always drawn as text, never as markup."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from AnyQt.QtCore import QLineF, QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QPainter, QPen, QPolygonF, QTextCursor, QTextDocument, QTextOption

from .style import Font, Style, one_line

LEFT, CENTRE, RIGHT = Qt.AlignLeft, Qt.AlignHCenter, Qt.AlignRight
#: In pixels: above and below a text, and between its paragraphs.
PADDING, SPACING = 6, 3


class Text(QTextDocument):
    """Paragraphs of plain text, which Qt wraps to a width."""

    def __init__(self, width: int, ink: QColor) -> None:
        super().__init__(documentMargin=0, textWidth=width)
        self._end, self._ink = QTextCursor(self), ink
        spaced = self._end.blockFormat()
        spaced.setBottomMargin(SPACING)
        self._end.setBlockFormat(spaced)

    def add(self, text: str, font: Font, color: QColor | None = None) -> None:
        """Go on with the text. A line break at its very start is dropped."""
        look = self._end.charFormat()
        look.setFont(font.qt)
        look.setForeground(color or self._ink)
        self._end.insertText(text.lstrip("\n") if self.isEmpty() else text, look)

    def add_paragraph(self, text: str, font: Font) -> None:
        """Add a paragraph, unless it is empty."""
        if text:
            self.add(f"\n{text}", font)

    @property
    def height(self) -> int:
        """With the padding."""
        return PADDING if self.isEmpty() else int(self.size().height()) + 2 * PADDING


class Pen:
    """Paints on a horizontal strip of a chart, such as a row. A point is (x, depth in it)."""

    def __init__(self, painter: QPainter, style: Style, top: float, height: float) -> None:
        self._painter, self._style, self.top, self.height = painter, style, top, height

    def strip(self, offset: float, height: float) -> "Pen":
        """Return a pen for a part of this strip."""
        return Pen(self._painter, self._style, self.top + offset, height)

    def middle(self, height: float) -> "Pen":
        """Return a pen for a narrower strip along the middle of this one."""
        return self.strip((self.height - height) // 2, height)

    def text(
        self,
        text: str,
        left: float,
        right: float,
        align: Qt.AlignmentFlag = LEFT,
        font: Font | None = None,
        color: QColor | None = None,
    ) -> None:
        """Write a line; if it is too long, its middle goes, as names often differ at the end."""
        font = font or self._style.label_font
        text = font.metrics.elidedText(one_line(text), Qt.ElideMiddle, right - left)
        option = QTextOption(align | Qt.AlignVCenter)
        option.setWrapMode(QTextOption.NoWrap)
        self._painter.setFont(font.qt)
        self._painter.setPen(color or self._style.ink)
        self._painter.drawText(self._rect(left, right), text, option)

    def upright_text(self, text: str, x: float, font: Font) -> None:
        """Write a line upwards, so that it ends at the strip's top."""
        with self._smooth(Qt.NoPen) as painter:
            painter.rotate(-90)
            turned = Pen(painter, self._style, x - font.height / 2, font.height)
            turned.text(text, -self.top - self.height, -self.top, RIGHT, font)

    def paragraphs(self, text: Text, left: float) -> None:
        """Write a wrapped text."""
        with self._smooth(Qt.NoPen) as painter:
            painter.translate(left, self.top + PADDING)
            text.drawContents(painter)

    def box(self, left: float, right: float, color: QColor) -> None:
        """Fill the strip between two positions."""
        self._painter.fillRect(self._rect(left, right).normalized(), color)

    def arrow(self, start: float, end: float, color: QColor) -> None:
        """Fill a bar that ends in a point, and is never too thin to see."""
        length, way = max(abs(end - start), 2), 1 if end >= start else -1
        neck, bottom = end - way * min(length, self.height / 3), self.height
        start, tip = end - way * length, (end, self.height / 2)
        corners = (start, 0), (neck, 0), tip, (neck, bottom), (start, bottom)
        with self._smooth(Qt.NoPen, color) as painter:
            painter.drawPolygon(self._polygon(corners))

    def dot(self, x: float, color: QColor, hollow: bool = False, radius: float = 4.5) -> None:
        """Mark a position in the middle of the strip."""
        with self._smooth(color, self._style.background if hollow else color) as painter:
            painter.drawEllipse(QPointF(x, self.top + self.height / 2), radius, radius)

    def frame(self, left: float, right: float, fill: QColor, outline: QColor) -> None:
        """Draw a box with round corners."""
        with self._smooth(outline, fill) as painter:
            painter.drawRoundedRect(self._rect(left, right).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)

    def line(
        self,
        points: Sequence[tuple[float, float]],
        color: QColor,
        dashed: bool = False,
        width: float = 1,
    ) -> None:
        """Join points."""
        pen = QPen(color, width, Qt.DashLine if dashed else Qt.SolidLine, Qt.FlatCap)
        with self._smooth(pen) as painter:
            painter.drawPolyline(self._polygon(points))

    def route(self, points: Sequence[tuple[int, int]], color: QColor, dashed: bool = False) -> None:
        """Join whole pixels with a sharp line, and end in an arrowhead."""
        centres = [(x + 0.5, y + 0.5) for x, y in points]
        self.line(centres, color, dashed)
        tip, before = self._polygon(centres[-1:-3:-1])
        back = QLineF(tip, before).angle()
        barbs = [tip + QLineF.fromPolar(8, back + turn).p2() for turn in (-25, 25)]
        with self._smooth(Qt.NoPen, color) as painter:
            painter.drawPolygon(QPolygonF([tip, *barbs]))

    def upright(self, x: float, color: QColor, dashed: bool = False) -> None:
        """Draw a line from the strip's top to its bottom."""
        self.line([(int(x) + 0.5, 0), (int(x) + 0.5, self.height)], color, dashed)

    def level(self, left: float, right: float, color: QColor, dashed: bool = False) -> None:
        """Draw a line along the middle of the strip."""
        y = int(self.top + self.height / 2) + 0.5 - self.top
        self.line([(left, y), (right, y)], color, dashed)

    @contextmanager
    def _smooth(
        self, outline: QPen | QColor | Qt.PenStyle, fill: QColor | Qt.BrushStyle = Qt.NoBrush
    ) -> Iterator[QPainter]:
        self._painter.save()
        self._painter.setRenderHint(QPainter.Antialiasing)
        self._painter.setPen(outline)
        self._painter.setBrush(fill)
        yield self._painter
        self._painter.restore()

    def _polygon(self, points: Sequence[tuple[float, float]]) -> QPolygonF:
        return QPolygonF([QPointF(x, self.top + y) for x, y in points])

    def _rect(self, left: float, right: float) -> QRectF:
        return QRectF(left, self.top, right - left, self.height)
