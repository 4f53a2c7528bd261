"""One chart in a pyqtgraph scene: a view box for pan and zoom, its axes, and the marks."""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPen, QPixmap

from .frame import Frame, shortened, text_width
from .legend import legend_width
from .marks import Axis, Chart
from .painting import LINE_HEIGHT, paint_chart
from .theme import LIGHT, SMALL_TEXT, Theme, colour, figure_font

TICK, RULER = 4, 2  # an axis item is a thin strip; its labels stick out of it
Strokes = tuple[Any, list[Any], list[Any]]  # pyqtgraph's line, ticks and texts of an axis


class Ruler(pg.AxisItem):
    """An axis with one level of round ticks, and numbers shown as they are."""

    def __init__(self, side: str, parent: pg.GraphicsWidget) -> None:
        self.axis, self.ink = Axis(), LIGHT
        super().__init__(side, parent=parent, maxTickLength=TICK)
        self.enableAutoSIPrefix(False)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.setStyle(
            tickFont=figure_font(), tickAlpha=255, hideOverlappingLabels=False, tickTextOffset=3
        )
        (self.setHeight if side == "bottom" else self.setWidth)(RULER)

    def take(self, axis: Axis | None, longest: float, theme: Theme) -> float:
        """Become this axis. Returns the room that it needs."""
        self.setVisible(axis is not None)
        if axis is None:
            return 0
        self.axis, self.ink = axis, theme
        if axis.ticks is None:
            self.setTicks(None)
            step = max(abs(axis.span[1] - axis.span[0]) / 12, axis.whole)
            texts = self.tickStrings(list(axis.span), 1, step)
        else:
            texts = [shortened(text, longest) for text in axis.ticks.values()]
            self.setTicks([list(zip(axis.ticks, texts))])
        labels = (
            LINE_HEIGHT
            if self.orientation == "bottom"
            else max(map(text_width, texts), default=0) + 7
        )
        return (labels + TICK + 2 * (not axis.title) if texts else 2) + (LINE_HEIGHT + 1) * bool(
            axis.title
        )

    def tickValues(self, low: float, high: float, length: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((low, high))
        length = (
            self.geometry().width() if self.orientation == "bottom" else self.geometry().height()
        )
        rough = (high - low) / max(length / (80 if self.orientation == "bottom" else 55), 4.5)
        if not 0 < rough < math.inf:
            return []
        power = 10.0 ** math.floor(math.log10(rough))
        step = max(
            next(m * power for m in (1, 2, 5, 10) if m * power >= 0.65 * rough), self.axis.whole
        )
        return [
            (
                step,
                [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)][:50],
            )
        ]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        largest, last = (
            max(map(abs, values), default=0) or 1,
            math.floor(math.log10(spacing) + 1e-9),
        )
        plain = last >= -5 and largest < 1e6
        form = f".{max(-last, 0)}f" if plain else f".{math.floor(math.log10(largest)) - last + 1}g"
        return [
            (format(v, form) if v else "0").replace("-", "−", int(v < 0)) + self.axis.suffix
            for v in values
        ]

    def strokes(self) -> Strokes | None:
        with QPainter(scrap := QImage(1, 1, QImage.Format.Format_RGB32)) as painter:
            found = self.generateDrawSpecs(painter)
        del scrap
        return found

    def paint(self, painter: QPainter, *_: object) -> None:
        paint_axis(painter, self.strokes(), self.ink)

    def boundingRect(self) -> QRectF:
        wide, high = (100, 24) if self.orientation == "bottom" else (200, 10)
        return self.rect().adjusted(-wide, -high, wide, high)

    def wheelEvent(self, event: Any) -> None:
        event.ignore()

    def mouseDragEvent(self, event: Any) -> None:
        event.ignore()


def paint_axis(painter: QPainter, strokes: Strokes | None, theme: Theme) -> None:
    if not strokes:
        return
    line, ticks, texts = strokes
    painter.setPen(QPen(colour(theme, "muted"), 1))
    for _, start, end in (line, *ticks):
        painter.drawLine(start, end)
    # Names down the side get smaller before any is left out.
    steps = [abs(a[0].top() - b[0].top()) for a, b in pairwise(texts)]
    size = round(min(steps)) if 7.5 <= min(steps, default=0) < SMALL_TEXT else SMALL_TEXT
    painter.setFont(figure_font(size))
    last = QRectF()
    for box, flags, text in texts:
        slack = (box.height() - size + 1) / 2
        if not (tight := box.adjusted(-2, slack, 2, -slack)).intersects(last):
            painter.drawText(box, int(flags), text)
            last = tight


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
        self._picture: QPixmap | None = None
        self.box.sigRangeChanged.connect(self.repaint)
        self.box.sigRangeChangedManually.connect(self._note_move)

    def take(self, chart: Chart, size: QSizeF, theme: Theme) -> QMarginsF:
        """Become this chart. Returns the room that its axes, titles and legend need."""
        same = (chart.x, chart.y, chart.equal) == (self.chart.x, self.chart.y, self.chart.equal)
        self.chart, self.theme, self.moved = chart, theme, self.moved and same
        self.box.setMouseEnabled(*(bool(chart.x) and axis in chart.zoom for axis in "xy"))
        left, below, right = (
            ruler.take(axis, min(0.3 * size.width(), 170), theme)
            for ruler, axis in zip(self.rulers, (chart.y, chart.x, chart.right))
        )
        lines = bool(chart.title) + bool(chart.legend and chart.legend.above)
        roomy = bool(chart.x and chart.x.ticks != {})
        right = legend_width(chart.legend, QRectF(QPointF(), size)) or right or 15 * roomy
        return QMarginsF(left, LINE_HEIGHT * lines + 5 * bool(roomy or lines), right, below)

    def place(self, area: QRectF, margins: QMarginsF) -> None:
        chart = self.chart
        self.setGeometry(QRectF(area.toRect()))
        self.outer, inner = self.rect(), self.rect().marginsRemoved(margins)
        inner.setSize(inner.size().expandedTo(QSizeF(2, 2)))
        if (
            chart.equal and chart.x and chart.y and not chart.zoom
        ):  # a fixed picture keeps its shape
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
        )

    def retire(self) -> None:
        """Hide until needed again, and let go of the data."""
        self.chart, self.painted, self._picture = Chart([]), None, None
        self.hide()

    def repaint(self, *_: object) -> None:
        self._picture = None
        self.update()

    def _note_move(self, *_: object) -> None:
        self.moved = True

    def paint(self, painter: QPainter, *_: object) -> None:
        # Kept as a picture, so that a lasso or a tooltip over it costs nothing.
        density = painter.device().devicePixelRatioF()
        if self._picture is None or self._picture.devicePixelRatio() != density:
            picture = QPixmap((self.size() * density).toSize())
            picture.setDevicePixelRatio(density)
            picture.fill(colour(self.theme, "paper"))
            self.painted = self.frame(density)
            if not picture.isNull():
                with QPainter(picture) as own:
                    paint_chart(own, self.chart, self.painted)
            self._picture = picture
        painter.drawPixmap(0, 0, self._picture)
