"""Marking a stretch of the horizontal axis by dragging across a plot."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QMouseEvent

from .canvas import Canvas
from .theme import colour

GRASP = 6  # pixels within which an edge is taken hold of


class Stretch(QObject):
    """While it is `active`, the left button draws it and does not select."""

    dragged = Signal(float, float)

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.canvas, self.active = canvas, False
        self.ends: tuple[float, float] | None = None
        self._regions: list[pg.LinearRegionItem] = []  # one for each plot
        self._anchor: float | None = None
        canvas.viewport().installEventFilter(self)

    def show(self, ends: tuple[float, float] | None) -> None:
        self.ends, theme = ends, self.canvas.theme
        for plot in self.canvas.plots[len(self._regions) :] if ends else ():
            self._regions.append(region := pg.LinearRegionItem(movable=False))
            plot.box.addItem(region, ignoreBounds=True)
        for region in self._regions:
            region.setVisible(bool(ends))
            region.setRegion(ends or (0, 1))
            region.setBrush(colour(theme, "accent", 0.15))
            for edge in region.lines:
                edge.setPen(colour(theme, "accent"), width=2)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (self.active and isinstance(event, QMouseEvent) and self.canvas.shown):
            return False
        box = self.canvas.shown[0].box
        x = box.mapSceneToView(self.canvas.mapToScene(event.position().toPoint())).x()
        left_button = event.button() == Qt.MouseButton.LeftButton
        if event.type() == QEvent.Type.MouseButtonPress and left_button:
            near, far = sorted(self.ends or (x, x), key=lambda end: abs(end - x))
            self._anchor = far if abs(near - x) < GRASP * box.viewPixelSize()[0] else x
        elif self._anchor is None:
            return False
        elif event.type() == QEvent.Type.MouseMove:
            self.dragged.emit(*sorted((self._anchor, x)))
        elif left_button:
            self._anchor = None
        return True
