"""One chart in a pyqtgraph scene: a view box for pan and zoom, its axes, and the marks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPixmap

from ..state.worker import Worker
from .excerpts import strongest_rows
from .frame import LINE_HEIGHT, Frame, PlacedLabel
from .labelling import placed_labels
from .legend import INDENT, Layout, is_above, lay_out_legend
from .marks import Axis, Chart, Heatmap, Labels, Points
from .painting import NOTE_HEIGHT, paint_chart
from .rulers import LOWEST_ROW, Ruler, Side, Strokes, paint_axis
from .theme import LIGHT, Theme, colour

USUAL_MARGIN = 45  # that an axis takes
LONGEST_NAME = 0.38  # of the chart's width
POINTS_A_TURN = 200_000
SPILL = 40  # how far the ticks' texts may stick out of the plot


def _may_be_cut(mark: object) -> bool:
    return isinstance(mark, Labels) and len(mark.x) > mark.excerpt.all_up_to


def _with_roomier_legend(chart: Chart, size: QSizeF) -> Chart:
    legend, x, y = chart.legend, chart.x, chart.y
    if not (legend and legend.movable and x and y) or legend.scale:
        return chart
    above = replace(legend, above=True)
    lines, columns = (lay_out_legend(each, size).size for each in (above, legend))
    across, up = (abs(axis.span[1] - axis.span[0]) for axis in (x, y))
    width, height = size.width() - USUAL_MARGIN, size.height() - USUAL_MARGIN
    scale_above = min(width / across, (height - lines.height()) / up)
    scale_beside = min((width - columns.width()) / across, height / up)
    return (
        replace(chart, legend=above)
        if scale_above > scale_beside and lines.height() <= 2 * LINE_HEIGHT
        else chart
    )


class Plot(pg.GraphicsWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart, self.theme = Chart([]), LIGHT
        self.outer = QRectF()
        self.selection: Mapping[str, np.ndarray] = {}
        self.box = pg.ViewBox(self, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.rulers: dict[Side, Ruler] = {}
        self.moved = False  # by the user, whose view then outlasts redrawing
        self.painted: Frame | None = None
        self.waits = False  # for its turn to be painted afresh
        self._held = False
        self._labels: list[PlacedLabel] = []  # as they were last placed
        self._labels_due = False
        self._placer = Worker(self)
        self._legend: Layout | None = None
        self._picture: QPixmap | None = None
        self._stale = True
        self._axes: list[Strokes] = []
        self.box.sigRangeChanged.connect(self._rearranged)
        self.box.sigRangeChangedManually.connect(self._note_move)

    def take(self, chart: Chart, size: QSizeF, theme: Theme) -> QMarginsF:
        """Become this chart. Returns the room that its axes, titles and legend need."""
        chart = _with_roomier_legend(chart, size)
        legend = chart.legend
        self._legend = lay_out_legend(legend, size) if legend else None
        above = beside = 0.0
        if legend and self._legend and is_above(legend):
            above = self._legend.size.height()
        elif legend and self._legend and not legend.corner:
            beside = self._legend.size.width() + INDENT
        above += LINE_HEIGHT if chart.title else 0
        rows = (size.height() - above - NOTE_HEIGHT - 2 * LINE_HEIGHT - 10) / LOWEST_ROW
        chart = strongest_rows(chart, max(int(rows), 2))
        same = (chart.x, chart.y, chart.equal) == (self.chart.x, self.chart.y, self.chart.equal)
        self.chart, self.theme, self.moved = chart, theme, self.moved and same
        self.box.setMouseEnabled(*(bool(chart.x) and axis in chart.zoom for axis in "xy"))
        is_table = any(isinstance(mark, Heatmap) for mark in chart.marks)  # its rows may be phrases
        longest = LONGEST_NAME * size.width() if is_table else min(LONGEST_NAME * size.width(), 220)
        self.rulers = {}
        left = self._add_ruler("left", chart.y, longest)
        right = beside or self._add_ruler("right", chart.right, longest)
        length = size.width() - left - right
        if chart.equal and not chart.zoom:
            length = min(length, size.height() - 2 * LINE_HEIGHT)
        below = self._add_ruler("bottom", chart.x, min(0.36 * size.height(), 150), length)
        ticked = bool(chart.x and chart.x.ticks != {} and not chart.x.hidden)
        if chart.note or any(_may_be_cut(mark) for mark in chart.marks):
            above += NOTE_HEIGHT
        return QMarginsF(
            left, above + 5 if above or ticked else 0, right or (12 if ticked else 0), below
        )

    def _add_ruler(self, side: Side, axis: Axis | None, longest: float, length: float = 0) -> float:
        """Returns the room that it needs."""
        if axis is None or axis.hidden:
            return 0
        self.rulers[side] = Ruler(side, axis, longest, length)
        return self.rulers[side].room

    def place(self, area: QRectF, margins: QMarginsF) -> None:
        chart = self.chart
        self.setGeometry(QRectF(area.toRect()))
        self.outer, inner = self.rect(), self.rect().marginsRemoved(margins)
        inner.setSize(inner.size().expandedTo(QSizeF(2, 2)))
        if chart.equal and chart.x and chart.y and (chart.limited or not chart.zoom):
            shape = QSizeF(*(abs(axis.span[1] - axis.span[0]) for axis in (chart.x, chart.y)))
            spare = (
                inner.size() - shape.scaled(inner.size(), Qt.AspectRatioMode.KeepAspectRatio)
            ) / 2
            trim = QMarginsF(spare.width(), spare.height(), spare.width(), spare.height())
            self.outer, inner = self.outer.marginsRemoved(trim), inner.marginsRemoved(trim)
        self.box.setGeometry(QRectF(inner.toRect()))
        if not self.moved:
            self.show_all()
        self._rearranged()
        self.show()

    def show_all(self) -> None:
        self.moved = False
        x, y = ((axis or Axis()).span for axis in (self.chart.x, self.chart.y))
        self.box.setAspectLocked(False)
        self.box.invertX(x[0] > x[1])
        self.box.invertY(y[0] > y[1])
        self.box.setRange(xRange=sorted(x), yRange=sorted(y), padding=0)
        if self.chart.equal:
            self.box.setAspectLocked(True)
            self.box.setRange(xRange=sorted(x), yRange=sorted(y), padding=0)

    def frame(self, density: float = 1, for_print: bool = False) -> Frame:
        x, y = self.box.viewRange()
        x, y = x[::-1] if self.box.xInverted() else x, y[::-1] if self.box.yInverted() else y
        return Frame(
            self.outer,
            self.box.geometry(),
            tuple(x),
            tuple(y),
            self.theme,
            self.selection,
            density,
            for_print,
            self._legend,
        )

    def axes(self) -> list[Strokes]:
        frame = self.frame()
        return [self.rulers[side].strokes(frame) for side in get_args(Side) if side in self.rulers]

    def retire(self) -> None:
        """Hide until needed again, and let go of the data."""
        self.chart, self.painted, self._picture, self._labels = Chart([]), None, None, []
        self._placer.drop()
        self.hide()

    def repaint(self) -> None:
        self._stale = True
        self.update()

    @property
    def points_to_paint(self) -> int:
        marks = self.chart.marks if self._stale else ()
        return sum(len(mark.x) for mark in marks if isinstance(mark, Points))

    def hold_labels(self, held: bool) -> None:
        """Placing them anew for each step of a drag would make it slow, and them jump."""
        self._held = held
        if not held and self._labels_due:
            self.repaint()

    def _rearranged(self, *_: object) -> None:
        self._placer.drop()
        self._labels_due = any(isinstance(mark, Labels) for mark in self.chart.marks)
        self.repaint()

    def _note_move(self, *_: object) -> None:
        self.moved = True

    def boundingRect(self) -> QRectF:
        return self.rect().adjusted(-SPILL, -SPILL, SPILL, SPILL)

    def paint(self, painter: QPainter, *_: object) -> None:
        # Kept as a picture, so that a lasso or a tooltip over it costs nothing.
        density = painter.device().devicePixelRatioF() * painter.worldTransform().m11()
        fits = self._picture is not None and self._picture.devicePixelRatio() == density
        if (self._stale or not fits) and not self.waits:
            self._paint_afresh(density)
        if self._picture is not None:
            painter.drawPixmap(0, 0, self._picture)
            for strokes in self._axes:
                paint_axis(painter, strokes, self.theme)

    def _paint_afresh(self, density: float) -> None:
        """Labels are placed on a worker. Until then, the old ones follow their marks."""
        chart, frame = self.chart, replace(self.frame(density), carried=self._labels)
        picture = QPixmap((self.size() * density).toSize())
        picture.setDevicePixelRatio(density)
        picture.fill(colour(self.theme, "paper"))
        if not picture.isNull():
            with QPainter(picture) as own:
                paint_chart(own, chart, frame)
        self._picture, self._axes, self.painted, self._stale = picture, self.axes(), frame, False
        if self._labels_due and not self._held and not self._placer.busy:
            self._placer.submit(lambda _: placed_labels(chart, frame), self._show_labels, _ignore)

    def _show_labels(self, labels: list[PlacedLabel]) -> None:
        self._labels, self._labels_due = labels, False
        self.repaint()


def _ignore(_: Exception) -> None:
    """Labels that were cancelled are still due, and are placed at the next painting."""


def take_turns(plots: list[Plot], exposed: QRectF) -> bool:
    """Let only the first few of many large plots be painted at once. Whether any has to wait."""
    points = 0
    for plot in plots:
        own = plot.points_to_paint if plot.geometry().intersects(exposed) else 0
        plot.waits = own > 0 and points >= POINTS_A_TURN
        points += own
    return any(plot.waits for plot in plots)
