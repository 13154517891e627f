"""The few strokes that charts are made of. Text is always drawn as text, never as markup."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from AnyQt.QtCore import QLineF, QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QPainter, QPen, QPolygonF

from .style import Font, Style, one_line

LEFT, CENTRE, RIGHT = Qt.AlignLeft, Qt.AlignHCenter, Qt.AlignRight


def _flags(*flags: Qt.AlignmentFlag | Qt.TextFlag) -> int:
    # PyQt6 has enumerations where PyQt5 has numbers.
    return sum(int(getattr(flag, "value", flag)) for flag in flags)


_WRAPPED = _flags(Qt.AlignLeft, Qt.AlignTop, Qt.TextWordWrap)


def paragraph_height(text: str, font: Font, width: float) -> int:
    """Return the height of a text that is wrapped to `width`."""
    return int(font.metrics.boundingRect(QRectF(0, 0, width, 0), _WRAPPED, text).height()) + 1


class Pen:
    """Paints on a horizontal strip of a chart, such as a row."""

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
        font = self._prepare(font, color)
        text = font.metrics.elidedText(one_line(text), Qt.ElideMiddle, right - left)
        flags = _flags(align, Qt.AlignVCenter, Qt.TextDontClip)
        self._painter.drawText(self._rect(left, right), flags, text)

    def paragraph(self, text: str, left: float, right: float, font: Font, color: QColor) -> None:
        """Write a text on as many lines as it takes."""
        self._prepare(font, color)
        self._painter.drawText(self._rect(left, right), _WRAPPED, text)

    def box(self, left: float, right: float, color: QColor) -> None:
        """Fill the strip between two positions."""
        self._painter.fillRect(self._rect(left, right).normalized(), color)

    def arrow(self, start: float, end: float, color: QColor) -> None:
        """Fill a bar that ends in a point, and is never too thin to see."""
        length, way = max(abs(end - start), 2), 1 if end >= start else -1
        neck, bottom = end - way * min(length, self.height / 3), self.top + self.height
        start, tip = end - way * length, (end, self.top + self.height / 2)
        corners = (start, self.top), (neck, self.top), tip, (neck, bottom), (start, bottom)
        with self._smooth(Qt.NoPen, color) as painter:
            painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))

    def dot(self, x: float, color: QColor, hollow: bool = False) -> None:
        """Mark a position in the middle of the strip."""
        with self._smooth(color, self._style.background if hollow else color) as painter:
            painter.drawEllipse(QPointF(x, self.top + self.height / 2), 4.5, 4.5)

    def slant(self, top: float, bottom: float, color: QColor, dashed: bool = False) -> None:
        """Join a position at the strip's top to one at its bottom."""
        pen = QPen(color, 2, Qt.DotLine if dashed else Qt.SolidLine, Qt.FlatCap)
        with self._smooth(pen, color) as painter:
            painter.drawLine(QLineF(top, self.top, bottom, self.top + self.height))

    def frame(self, left: float, right: float, fill: QColor, outline: QColor) -> None:
        """Draw a box with round corners."""
        with self._smooth(outline, fill) as painter:
            painter.drawRoundedRect(self._rect(left, right).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)

    def route(
        self,
        corners: Sequence[tuple[float, float]],
        color: QColor,
        head: float = 0,
        dashed: bool = False,
    ) -> None:
        """Join points (x, depth in the strip), and end in an arrowhead that is `head` long."""
        points = [QPointF(int(x) + 0.5, self.top + int(y) + 0.5) for x, y in corners]
        pen = QPen(color, 1, Qt.DashLine if dashed else Qt.SolidLine)
        with self._smooth(pen, color) as painter:
            painter.drawPolyline(QPolygonF(points))
            if head:
                back = QLineF(points[-1], points[-2]).angle()
                barbs = [
                    points[-1] + QLineF.fromPolar(head, back + turn).p2() for turn in (-25, 25)
                ]
                painter.setPen(Qt.NoPen)
                painter.drawPolygon(QPolygonF([points[-1], *barbs]))

    def curve(self, points: Sequence[tuple[float, float]], color: QColor) -> None:
        """Join points (x, depth in the strip) with a thick line."""
        with self._smooth(QPen(color, 2), color) as painter:
            painter.drawPolyline(QPolygonF([QPointF(x, self.top + y) for x, y in points]))

    def area(self, corners: Sequence[tuple[float, float]], color: QColor) -> None:
        """Fill a shape so lightly that others show through it."""
        with self._smooth(Qt.NoPen, QColor(*color.getRgb()[:3], 60)) as painter:
            painter.drawPolygon(QPolygonF([QPointF(x, self.top + y) for x, y in corners]))

    def upright(self, x: float, color: QColor, dashed: bool = False) -> None:
        """Draw a line from the strip's top to its bottom."""
        x = int(x) + 0.5
        self._line(QLineF(x, self.top, x, self.top + self.height), color, dashed)

    def level(self, left: float, right: float, color: QColor) -> None:
        """Draw a line along the middle of the strip."""
        y = int(self.top + self.height / 2) + 0.5
        self._line(QLineF(left, y, right, y), color, False)

    @contextmanager
    def _smooth(self, outline: QPen | QColor | Qt.PenStyle, fill: QColor) -> Iterator[QPainter]:
        self._painter.save()
        self._painter.setRenderHint(QPainter.Antialiasing)
        self._painter.setPen(outline)
        self._painter.setBrush(fill)
        yield self._painter
        self._painter.restore()

    def _line(self, line: QLineF, color: QColor, dashed: bool) -> None:
        pen = QPen(color, 1, Qt.SolidLine, Qt.FlatCap)
        if dashed:
            # A whole number of dashes, so that the lines of neighbouring rows join up.
            pen.setDashPattern([self.height / max(1, round(self.height / 7)) / 2] * 2)
        self._painter.setPen(pen)
        self._painter.drawLine(line)

    def _prepare(self, font: Font | None, color: QColor | None) -> Font:
        font = font or self._style.label_font
        self._painter.setFont(font.qt)
        self._painter.setPen(self._style.ink if color is None else color)
        return font

    def _rect(self, left: float, right: float) -> QRectF:
        return QRectF(left, self.top, right - left, self.height)
