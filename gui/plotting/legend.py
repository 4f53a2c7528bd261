"""The legend: beside the plot in as many columns as it needs, or in a line above it."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from engine.base.colouring import ramp

from .frame import Align, Frame, image_of, text_width
from .marks import Chart, Entry, Legend, Scale
from .points import paint_marker

ROW, KEY, INDENT, SCALE_HEIGHT = 15, 15, 12, 6  # a colour bar is so many rows high


def _grid(legend: Legend, outer: QRectF) -> tuple[int, int, float]:
    """Rows, columns and the width of a column. It never takes more than 40% of the chart."""
    rows = max(
        int((outer.height() - 8) / ROW) - bool(legend.title) - SCALE_HEIGHT * bool(legend.scale), 1
    )
    widest = max((text_width(entry.text) for entry in legend.entries[:200]), default=0)
    width = min(widest + KEY + 8, 0.28 * outer.width())
    columns = max(
        min(math.ceil(len(legend.entries) / rows), int(0.4 * outer.width() / max(width, 1))), 1
    )
    return min(rows, math.ceil(len(legend.entries) / columns)), columns, width


def legend_width(legend: Legend | None, outer: QRectF) -> float:
    if not legend or legend.above:
        return 0
    _, columns, width = _grid(legend, outer)
    title = min(text_width(legend.title, bold=True) + 2, 0.24 * outer.width())
    ends = (
        [text_width(f"{end:.3g}") + 20 for end in (legend.scale.low, legend.scale.high)]
        if legend.scale
        else []
    )
    return INDENT + max(columns * width, title, *ends)


def paint_legend(painter: QPainter, chart: Chart, frame: Frame) -> None:
    legend, inner = chart.legend, frame.inner
    assert legend
    if legend.above:
        widths = [text_width(entry.text) + KEY + 12 for entry in legend.entries]
        left = max(min(inner.left(), frame.outer.right() - sum(widths)), frame.outer.left())
        squeeze = min((frame.outer.right() - left) / sum(widths), 1)
        for entry, width in zip(legend.entries, widths):
            _entry(painter, entry, QRectF(left, inner.top() - ROW - 3, width * squeeze, ROW), frame)
            left += width * squeeze
        return
    left, top = inner.right() + INDENT, inner.top()
    if legend.title:
        box = QRectF(left, top, frame.outer.right() - left, ROW)
        frame.write(painter, box, legend.title, Align.AlignLeft, bold=True)
        top += ROW
    if legend.scale:
        _scale(painter, legend.scale, QRectF(left, top + 4, 10, (SCALE_HEIGHT - 1) * ROW), frame)
        top += SCALE_HEIGHT * ROW
    rows, columns, width = _grid(legend, frame.outer)
    entries = list(legend.entries[: rows * columns])
    if more := len(legend.entries) - len(entries):
        entries[-1] = Entry(f"+{more + 1:,}", "paper")
    for index, entry in enumerate(entries):
        box = QRectF(left + index // rows * width, top + index % rows * ROW, width, ROW)
        _entry(painter, entry, box, frame)


def _entry(painter: QPainter, entry: Entry, box: QRectF, frame: Frame) -> None:
    key = QPointF(box.left() + 5, box.center().y())
    if entry.shape is None:
        painter.setPen(frame.pen(entry.colour, 2))
        painter.drawLine(QLineF(key - QPointF(5, 0), key + QPointF(6, 0)))
    else:
        shade = frame.theme.get(entry.colour, entry.colour)
        paint_marker(painter, key, entry.shape, 8, shade, opacity=0.2 if entry.hidden else 1)
    frame.write(
        painter,
        box.adjusted(KEY, 0, -2, 0),
        entry.text,
        Align.AlignLeft,
        "faint" if entry.hidden else "ink",
    )
    if entry.group:
        frame.hotspots.append((box, ("group", entry.text)))


def _scale(painter: QPainter, scale: Scale, bar: QRectF, frame: Frame) -> None:
    painter.drawImage(bar, image_of(ramp(scale.colours)[::-1, None].repeat(4, axis=1)))
    painter.setPen(frame.pen("edge", 0.5))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(bar)
    for value, top in ((scale.high, bar.top() - 2), (scale.low, bar.bottom() - ROW + 2)):
        box = QRectF(bar.right() + 4, top, frame.outer.right() - bar.right(), ROW)
        frame.write(painter, box, f"{value:.3g}".replace("-", "−"), Align.AlignLeft, "muted")
