"""The axes: their ticks and the room that those need, alike on screen and in print."""

import math
from itertools import pairwise
from typing import Literal, NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from engine.base.numerals import fixed, readable
from engine.base.shortening import telling_part

from .frame import LINE_HEIGHT, Align, Frame, shortened, text_width
from .marks import Axis, round_ticks
from .theme import SMALL_TEXT, Theme, colour, figure_font

Side = Literal["left", "bottom", "right"]

TICK, TEXT_GAP, TEXT_HEIGHT = 5, 3, 10
LOWEST_ROW = 9  # names down the side get this small before any is left out
SLANT = 45  # degrees, of names that do not fit side by side
ALIGNMENTS = {
    "left": Align.AlignRight | Align.AlignVCenter,
    "bottom": Align.AlignHCenter | Align.AlignTop,
    "right": Align.AlignLeft | Align.AlignVCenter,
}


class Strokes(NamedTuple):
    """An axis as it lies on the page."""

    side: Side
    lines: list[QLineF]
    texts: list[tuple[QRectF, str]]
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


def _numerals(values: list[float], step: float, suffix: str) -> list[str]:
    largest, last = max(map(abs, values), default=0) or 1, math.floor(math.log10(step) + 1e-9)
    if last < -5 or largest >= 1e9:
        digits = max(math.floor(math.log10(largest)) - last + 1, 1)
        return [readable(value, digits) + suffix for value in values]
    texts = [fixed(value, max(-last, 0)) if value else "0" for value in values]
    if largest < 10_000:  # as wavelengths and years are written
        texts = [text.replace(",", "") for text in texts]
    return [text + suffix for text in texts]


class Ruler:
    """An axis with one level of round ticks, and numbers shown as they are."""

    def __init__(self, side: Side, axis: Axis, longest: float, length: float = 0) -> None:
        """`longest` is the room for a name, and `length` about that of the axis."""
        self.side, self.axis, self.slanted = side, axis, False
        if axis.ticks is None:
            step = max(abs(axis.span[1] - axis.span[0]) / 12, axis.whole)
            self._texts = _numerals(list(axis.span), step, axis.suffix)  # the widest, roughly
            return
        self._texts = list(axis.ticks.values())
        if side == "bottom" and axis.named and self._texts:
            self.slanted = max(map(text_width, self._texts)) + 4 > length / len(self._texts)
        if self.slanted or side != "bottom":
            self._texts = _shortened_apart(self._texts, longest)

    @property
    def room(self) -> float:
        """Beside the plotting area, with the title."""
        widest = max(map(text_width, self._texts), default=0)
        room = widest + 11
        if self.side == "bottom":
            room = widest * math.sin(math.radians(SLANT)) + 13 if self.slanted else LINE_HEIGHT + 4
        room = room if self._texts else 2
        return room + LINE_HEIGHT + 1 if self.axis.title else room + 2

    def _ticks(self, frame: Frame) -> list[tuple[float, str]]:
        """Those in view."""
        if self.side == "bottom":
            (low, high), count = sorted(frame.x_span), frame.inner.width() / 80
        else:
            (low, high), count = sorted(frame.y_span), frame.inner.height() / 55
        if self.axis.ticks is not None:
            return [tick for tick in zip(self.axis.ticks, self._texts) if low <= tick[0] <= high]
        step, values = round_ticks(low, high, max(count, 4.5), self.axis.whole)
        return list(zip(values, _numerals(values, step, self.axis.suffix)))

    def strokes(self, frame: Frame) -> Strokes:
        inner, rim = frame.inner, frame.inner.adjusted(-1, -1, 1, 1)
        spine = {
            "left": QLineF(rim.topLeft(), rim.bottomLeft()),
            "bottom": QLineF(rim.bottomLeft(), rim.bottomRight()),
            "right": QLineF(rim.topRight(), rim.bottomRight()),
        }
        strokes = Strokes(self.side, [spine[self.side]], [], self.slanted)
        for value, text in self._ticks(frame):
            box = QRectF(0, 0, text_width(text), TEXT_HEIGHT)
            if self.side == "bottom":
                start = QPointF(float(frame.across(value)), inner.bottom())
                outwards, reach = QPointF(0, 1), box.height() / 2
            else:
                left = self.side == "left"
                start = QPointF(inner.left() if left else inner.right(), float(frame.down(value)))
                outwards, reach = QPointF(-1 if left else 1, 0), box.width() / 2
            box.moveCenter(start + outwards * (TICK + TEXT_GAP + reach))
            strokes.lines.append(QLineF(start, start + outwards * TICK))
            strokes.texts.append((box, text))
        return strokes


def paint_axis(painter: QPainter, strokes: Strokes, theme: Theme) -> None:
    painter.setPen(QPen(colour(theme, "muted"), 0.8))
    painter.drawLines(strokes.lines)
    painter.setPen(colour(theme, "ink"))
    if strokes.slanted:
        _paint_slanted(painter, strokes)
        return
    steps = [abs(a[0].top() - b[0].top()) for a, b in pairwise(strokes.texts)]
    size = int(min(steps)) if 7 <= min(steps, default=0) < SMALL_TEXT else SMALL_TEXT
    painter.setFont(figure_font(size))
    last, flags = QRectF(), int(ALIGNMENTS[strokes.side] | Qt.TextFlag.TextDontClip)
    for box, text in strokes.texts:
        slack = (box.height() - size + 1) / 2
        if not (tight := box.adjusted(-2, slack, 2, -slack)).intersects(last):
            painter.drawText(box, flags, text)
            last = tight


def _paint_slanted(painter: QPainter, strokes: Strokes) -> None:
    painter.setFont(figure_font())
    last = -math.inf
    for box, text in strokes.texts:
        if box.center().x() - last >= SMALL_TEXT + 2:
            last = box.center().x()
            painter.save()
            painter.translate(last + 3, box.top() + 6)
            painter.rotate(-SLANT)
            painter.drawText(QPointF(-text_width(text), 0), text)
            painter.restore()
