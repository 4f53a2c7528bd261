"""Painting a chart. The screen and every exported format go through these same functions."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from .frame import LINE_HEIGHT, Align, Frame
from .labelling import notes_on, paint_labels
from .legend import paint_legend
from .marks import Chart, Points
from .painters import PAINTERS
from .theme import TEXT

NOTE_TEXT, NOTE_HEIGHT = 10, 13


def paint_chart(painter: QPainter, chart: Chart, frame: Frame) -> None:
    inner = frame.inner
    if inner.width() < 4 or inner.height() < 4:
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for mark in chart.marks:
        if type(mark) in PAINTERS:
            painter.save()
            if not isinstance(mark, Points):  # those out of view are not painted at all
                painter.setClipRect(inner.adjusted(-1, -1, 1, 1))
            PAINTERS[type(mark)](painter, mark, frame)
            painter.restore()
    _titles(painter, chart, frame)
    if chart.legend and frame.legend:
        paint_legend(painter, chart.legend, frame.legend, frame)
    paint_labels(painter, chart, frame)


def _titles(painter: QPainter, chart: Chart, frame: Frame) -> None:
    inner, outer = frame.inner, frame.outer
    top = outer.top()
    if chart.title:
        frame.write_over(painter, top, chart.title, bold=True)
        top += LINE_HEIGHT
    if notes := notes_on(chart, frame):
        box = QRectF(outer.left(), top, inner.right() - outer.left(), NOTE_HEIGHT)
        frame.write(
            painter, box, "; ".join(notes), Align.AlignRight, "muted", NOTE_TEXT, shrinks=True
        )
    if chart.x and not chart.x.hidden:
        frame.write_over(painter, outer.bottom() - LINE_HEIGHT, chart.x.title)
    for axis, edge in ((chart.y, outer.left()), (chart.right, outer.right() - LINE_HEIGHT)):
        if axis and axis.title and not axis.hidden:
            painter.save()
            painter.translate(edge, outer.bottom())
            painter.rotate(-90)
            box = frame.centred(axis.title, outer.bottom() - inner.center().y(), 0, outer.height())
            shade = axis.colour
            frame.write(painter, box, axis.title, shade=shade, size=TEXT, shrinks=True)
            painter.restore()
