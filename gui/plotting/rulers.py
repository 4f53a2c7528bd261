"""The axes: pyqtgraph lays out their ticks, and they are painted alike on screen and in print."""

import math
from itertools import pairwise
from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen

from engine.base.numerals import fixed, readable
from engine.base.shortening import telling_part

from .frame import LINE_HEIGHT, shortened, text_width
from .marks import Axis, round_ticks
from .theme import LIGHT, SMALL_TEXT, Theme, colour, figure_font

TICK, RULER = 4, 2  # an axis item is a thin strip; its labels stick out of it
LOWEST_ROW = 9  # names down the side get this small before any is left out
SLANT = 45  # degrees, of names that do not fit side by side


class Strokes(NamedTuple):
    line: Any
    ticks: list[Any]
    texts: list[tuple[QRectF, Any, str]]
    slanted: bool


def _shortened_apart(names: list[str], width: float) -> list[str]:
    """Names that differ only in their middles must not come out the same."""
    short = [shortened(name, width) for name in names]
    if len(set(short)) == len(set(names)):
        return short
    return [
        shortened(telling_part(name, names, len(own) - 1), width) if short.count(own) > 1 else own
        for name, own in zip(names, short)
    ]


class Ruler(pg.AxisItem):
    """An axis with one level of round ticks, and numbers shown as they are."""

    def __init__(self, side: str, parent: pg.GraphicsWidget) -> None:
        self.axis, self.ink, self.slanted = Axis(), LIGHT, False
        super().__init__(side, parent=parent, maxTickLength=TICK)
        self.enableAutoSIPrefix(False)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.setStyle(
            tickFont=figure_font(), tickAlpha=255, hideOverlappingLabels=False, tickTextOffset=3
        )
        (self.setHeight if side == "bottom" else self.setWidth)(RULER)

    def take(self, axis: Axis | None, longest: float, theme: Theme, length: float = 0) -> float:
        """Become this axis, of about this length. Returns the room that it needs."""
        self.setVisible(bool(axis and not axis.hidden))
        if axis is None or axis.hidden:
            return 0
        self.axis, self.ink, self.slanted = axis, theme, False
        below = self.orientation == "bottom"
        if axis.ticks is None:
            self.setTicks(None)
            step = max(abs(axis.span[1] - axis.span[0]) / 12, axis.whole)
            texts = self.tickStrings(list(axis.span), 1, step)
        else:
            texts = list(axis.ticks.values())
            if below and axis.named and texts:
                self.slanted = max(map(text_width, texts)) + 4 > length / len(texts)
            if self.slanted or not below:
                texts = _shortened_apart(texts, longest)
            self.setTicks([list(zip(axis.ticks, texts))])
        widest = max(map(text_width, texts), default=0)
        room = widest + 7
        if below:
            room = widest * math.sin(math.radians(SLANT)) + 9 if self.slanted else LINE_HEIGHT
        room = room + TICK if texts else 2
        return room + LINE_HEIGHT + 1 if axis.title else room + 2

    def tickValues(self, low: float, high: float, length: float) -> list[tuple[float, list[float]]]:
        box = self.geometry()
        count = box.width() / 80 if self.orientation == "bottom" else box.height() / 55
        step, ticks = round_ticks(min(low, high), max(low, high), max(count, 4.5), self.axis.whole)
        return [(step, ticks)] if ticks else []

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        largest, last = (
            max(map(abs, values), default=0) or 1,
            math.floor(math.log10(spacing) + 1e-9),
        )
        if last < -5 or largest >= 1e9:
            digits = max(math.floor(math.log10(largest)) - last + 1, 1)
            return [readable(value, digits) + self.axis.suffix for value in values]
        texts = [fixed(value, max(-last, 0)) if value else "0" for value in values]
        if largest < 10_000:  # as wavelengths and years are written
            texts = [text.replace(",", "") for text in texts]
        return [text + self.axis.suffix for text in texts]

    def strokes(self) -> Strokes | None:
        with QPainter(scrap := QImage(1, 1, QImage.Format.Format_RGB32)) as painter:
            found = self.generateDrawSpecs(painter)
        del scrap
        return Strokes(found[0], found[1], found[2], self.slanted) if found else None

    def paint(self, painter: QPainter, *_: object) -> None:
        paint_axis(painter, self.strokes(), self.ink)

    def boundingRect(self) -> QRectF:
        wide, high = (200, 200) if self.orientation == "bottom" else (300, 10)
        return self.rect().adjusted(-wide, -high, wide, high)

    def wheelEvent(self, event: Any) -> None:
        event.ignore()

    def mouseDragEvent(self, event: Any) -> None:
        event.ignore()


def paint_axis(painter: QPainter, strokes: Strokes | None, theme: Theme) -> None:
    if not strokes:
        return
    painter.setPen(QPen(colour(theme, "muted"), 0.8))
    for _, start, end in (strokes.line, *strokes.ticks):
        painter.drawLine(start, end)
    painter.setPen(colour(theme, "ink"))
    if strokes.slanted:
        _paint_slanted(painter, strokes)
        return
    steps = [abs(a[0].top() - b[0].top()) for a, b in pairwise(strokes.texts)]
    size = int(min(steps)) if 7 <= min(steps, default=0) < SMALL_TEXT else SMALL_TEXT
    painter.setFont(figure_font(size))
    last = QRectF()
    for box, flags, text in strokes.texts:
        slack = (box.height() - size + 1) / 2
        if not (tight := box.adjusted(-2, slack, 2, -slack)).intersects(last):
            painter.drawText(box, int(flags), text)
            last = tight


def _paint_slanted(painter: QPainter, strokes: Strokes) -> None:
    painter.setFont(figure_font())
    last = -math.inf
    for box, _, text in strokes.texts:
        if box.center().x() - last >= SMALL_TEXT + 2:
            last = box.center().x()
            painter.save()
            painter.translate(last + 3, box.top() + 6)
            painter.rotate(-SLANT)
            painter.drawText(QPointF(-text_width(text), 0), text)
            painter.restore()
