"""The legend: in columns beside or inside the plot, or in lines above it."""

import math
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from engine.base.colouring import ramp
from engine.base.numerals import readable

from .frame import Align, Frame, image_of, text_width, wrapped
from .marks import Entry, Legend, Scale
from .points import paint_marker

ROW, KEY, LINE_KEY, INDENT, SCALE_ROWS, MOST_LINES = 15, 14, 22, 10, 6, 3
WIDEST_COLUMN, WIDEST_LEGEND = 0.33, 0.42  # shares of the chart's width


class Layout(NamedTuple):
    size: QSizeF
    items: list[tuple[QRectF, str | Entry | Scale]]  # a string is a title


def _key_width(entry: Entry) -> float:
    return LINE_KEY if entry.shape is None else KEY


def _width(item: str | Entry) -> float:
    if isinstance(item, str):
        return text_width(item, bold=True) + 2
    return text_width(item.text) + _key_width(item) + 4


def _lines(entry: Entry, width: float) -> list[str]:
    return wrapped(entry.text, width - _key_width(entry) - 2)


def _more(count: int) -> Entry:
    return Entry(f"+{count:,}", "paper")


def is_above(legend: Legend) -> bool:
    return legend.above and not legend.scale


def lay_out_legend(legend: Legend, chart: QSizeF) -> Layout:
    sections = [legend, *legend.more]
    return _in_lines(sections, chart.width()) if is_above(legend) else _in_columns(sections, chart)


def _in_lines(sections: list[Legend], width: float) -> Layout:
    parts: list[str | Entry] = []
    for section in sections:
        parts += [section.title, *section.entries] if section.title else section.entries
    items: list[tuple[QRectF, str | Entry | Scale]] = []
    left, line = 0.0, 0
    for index, part in enumerate(parts):
        own = min(_width(part), width)
        if left and left + own > width:
            left, line = 0, line + 1
        if line == MOST_LINES:
            items[-1] = (items[-1][0], _more(len(parts) - index + 1))
            break
        items.append((QRectF(left, line * ROW, own, ROW), part))
        left += own + 8
    used = max((box.right() for box, _ in items), default=0)
    return Layout(QSizeF(used, ROW * min(line + 1, MOST_LINES)), items)


def _in_columns(sections: list[Legend], chart: QSizeF) -> Layout:
    items: list[tuple[QRectF, str | Entry | Scale]] = []
    widest, top = WIDEST_COLUMN * chart.width(), 0.0
    for index, section in enumerate(sections):
        if section.title:
            items.append((QRectF(0, top, min(_width(section.title), widest), ROW), section.title))
            top += ROW
        if scale := section.scale:
            ends = max(text_width(readable(end)) for end in (scale.low, scale.high))
            height = min(SCALE_ROWS * ROW, max(chart.height() - top - 2 * ROW, 2 * ROW))
            items.append((QRectF(0, top, ends + 16, height), scale))
            top += height
        # A later section keeps the room that it needs, up to half.
        later = sum(len(other.entries) + 1.5 for other in sections[index + 1 :]) * ROW
        rows = max(int((chart.height() - 8 - top - min(later, chart.height() / 2)) / ROW), 1)
        count = len(section.entries)
        width = min(max(map(_width, section.entries[:200]), default=1), widest)
        columns = max(min(math.ceil(count / rows), int(WIDEST_LEGEND * chart.width() / width)), 1)
        rows = min(rows, math.ceil(count / columns))
        entries = list(section.entries[: rows * columns])
        if count > len(entries):
            entries[-1] = _more(count - len(entries) + 1)
        heights = [len(_lines(entry, width)) * ROW for entry in entries]
        if columns > 1 or top + sum(heights) + later > chart.height():  # no room to wrap names
            heights = [ROW] * len(entries)
        for place, entry in enumerate(entries):
            column, row = divmod(place, rows)
            down = top + sum(heights[:row])
            items.append((QRectF(column * width, down, width, heights[place]), entry))
        top += sum(heights[:rows]) + ROW / 2
    return Layout(QSizeF(max((box.right() for box, _ in items), default=0), top - ROW / 2), items)


def paint_legend(painter: QPainter, legend: Legend, layout: Layout, frame: Frame) -> None:
    inner, box = frame.inner, QRectF(QPointF(), layout.size)
    if is_above(legend):
        left = max(min(inner.left(), frame.outer.right() - box.width()), frame.outer.left())
        if box.width() > frame.outer.width():  # a narrow map has spare room on both sides
            left = frame.outer.center().x() - box.width() / 2
        box.moveBottomLeft(QPointF(left, inner.top() - 3))
    elif not legend.corner:
        box.moveTopLeft(inner.topRight() + QPointF(INDENT, 0))
    else:
        room = inner.adjusted(6, 2, -2, -4)
        box.moveLeft(room.left() if "left" in legend.corner else room.right() - box.width())
        box.moveTop(room.top() if "top" in legend.corner else room.bottom() - box.height())
        painter.fillRect(box.adjusted(-2, -1, 1, 1), frame.colour("paper", 0.85))
        frame.taken.append(box)
    for place, item in layout.items:
        place = place.translated(box.topLeft())
        if isinstance(item, str):
            frame.write(painter, place, item, Align.AlignLeft, bold=True, shrinks=True)
        elif isinstance(item, Scale):
            _scale(painter, item, place, frame)
        else:
            _entry(painter, item, place, frame)


def _entry(painter: QPainter, entry: Entry, box: QRectF, frame: Frame) -> None:
    key = QPointF(box.left() + 5, box.top() + ROW / 2)
    if entry.shape is None:
        painter.setPen(frame.pen(entry.colour, 1.6, entry.dashed))
        painter.drawLine(QLineF(key - QPointF(5, 0), key + QPointF(LINE_KEY - 9, 0)))
    else:
        shade = frame.theme.get(entry.colour, entry.colour)
        paint_marker(painter, key, entry.shape, 7.5, shade, opacity=0.2 if entry.hidden else 1)
    words, shade = box.adjusted(_key_width(entry), 0, -2, 0), "faint" if entry.hidden else "ink"
    words.setHeight(ROW)
    for row, text in enumerate(_lines(entry, box.width()) if box.height() > ROW else [entry.text]):
        line = words.translated(0, row * ROW)
        frame.write(painter, line, text, Align.AlignLeft, shade, shrinks=True)
    if entry.hidden is not None:
        frame.hotspots.append((box, ("group", entry.group)))


def _scale(painter: QPainter, scale: Scale, box: QRectF, frame: Frame) -> None:
    bar = QRectF(box.left(), box.top() + 4, 10, box.height() - 10)
    painter.drawImage(bar, image_of(ramp(scale.colours)[::-1, None].repeat(4, axis=1)))
    painter.setPen(frame.pen("edge", 0.5))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(bar)
    for value, top in ((scale.high, bar.top() - 2), (scale.low, bar.bottom() - ROW + 2)):
        words = QRectF(bar.right() + 4, top, box.width() - 14, ROW)
        frame.write(painter, words, readable(value), Align.AlignLeft, "muted")
