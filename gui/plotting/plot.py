"""One chart in a pyqtgraph scene: a view box for pan and zoom, its axes, and the marks."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPixmap

from .excerpts import strongest_rows
from .frame import LINE_HEIGHT, Frame, PlacedLabel
from .legend import INDENT, Layout, is_above, lay_out_legend
from .marks import Axis, Chart, Labels
from .painting import NOTE_HEIGHT, paint_chart
from .rulers import LOWEST_ROW, RULER, Ruler
from .theme import LIGHT, Theme, colour

USUAL_MARGIN = 45  # that an axis takes
LONGEST_NAME = 0.38  # of the chart's width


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
        self.rulers = [Ruler(side, self) for side in ("left", "bottom", "right")]
        for ruler in self.rulers:
            ruler.linkToView(self.box)
        self.moved = False  # by the user, whose view then outlasts redrawing
        self.painted: Frame | None = None
        self._carried: list[PlacedLabel] | None = None
        self._legend: Layout | None = None
        self._picture: QPixmap | None = None
        self.box.sigRangeChanged.connect(self.repaint)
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
        longest = min(LONGEST_NAME * size.width(), 220)
        left = self.rulers[0].take(chart.y, longest, theme)
        right = beside or self.rulers[2].take(chart.right, longest, theme)
        if beside:
            self.rulers[2].hide()
        length = size.width() - left - right
        if chart.equal and not chart.zoom:
            length = min(length, size.height() - 2 * LINE_HEIGHT)
        below = self.rulers[1].take(chart.x, min(0.36 * size.height(), 150), theme, length)
        ticked = bool(chart.x and chart.x.ticks != {} and not chart.x.hidden)
        if chart.note or any(_may_be_cut(mark) for mark in chart.marks):
            above += NOTE_HEIGHT
        return QMarginsF(
            left, above + 5 if above or ticked else 0, right or (12 if ticked else 0), below
        )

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
        self.box.setGeometry(inner := QRectF(inner.toRect()))
        left, below, right = self.rulers
        left.setGeometry(inner.left() - RULER, inner.top(), RULER, inner.height())
        below.setGeometry(inner.left(), inner.bottom(), inner.width(), RULER)
        right.setGeometry(inner.right(), inner.top(), RULER, inner.height())
        if not self.moved:
            self.show_all()
        self.repaint()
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

    def retire(self) -> None:
        """Hide until needed again, and let go of the data."""
        self.chart, self.painted, self._picture = Chart([]), None, None
        self.hide()

    def repaint(self, *_: object) -> None:
        self._picture = None
        self.update()

    def hold_labels(self, held: bool) -> None:
        """Placing them anew for each step of a drag would make it slow, and them jump."""
        labels = self.painted.labels if held and self.painted else None
        if self._carried and not held:
            self.repaint()
        self._carried = labels or None

    def _note_move(self, *_: object) -> None:
        self.moved = True

    def paint(self, painter: QPainter, *_: object) -> None:
        # Kept as a picture, so that a lasso or a tooltip over it costs nothing.
        density = painter.device().devicePixelRatioF() * painter.worldTransform().m11()
        if self._picture is None or self._picture.devicePixelRatio() != density:
            picture = QPixmap((self.size() * density).toSize())
            picture.setDevicePixelRatio(density)
            picture.fill(colour(self.theme, "paper"))
            self.painted = replace(self.frame(density), carried=self._carried)
            if not picture.isNull():
                with QPainter(picture) as own:
                    paint_chart(own, self.chart, self.painted)
            self._picture = picture
        painter.drawPixmap(0, 0, self._picture)
