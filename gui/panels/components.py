"""The gallery of components."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from ..figures.components import gallery
from ..figures.scene import Scene
from ..widgets.controls import described, silently
from .figure_panel import FigurePanel


class ComponentsPanel(FigurePanel):
    def add_controls(self) -> None:
        self.bar = described(QScrollBar(), "Scroll through the components")
        self.bar.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.bar.valueChanged.connect(lambda row: self.look_at(page=row))
        self.middle.addWidget(self.bar)
        self._values: object = None

    def sync(self, scene: Scene) -> None:
        grid, page = self.glance.grid, self.glance.page
        if shape := scene.dataset.image_shape:
            width, height = max(self.width() - 32, 1), max(self.height() - 44, 1)
            rows = max(round(height / (105 if height < 400 else 150)), 1)
            columns = int(width / max((height / rows - 18) * shape[1] / shape[0] + 6, 76))
            grid = (max(columns, 1), rows)
        if self._values is not scene.dataset.values:
            self._values, page = scene.dataset.values, 0
        rows, in_view = gallery(scene, grid)
        last = max(rows - in_view, 0)
        self.glance = replace(self.glance, grid=grid, page=min(page, last))
        with silently(self.bar):
            self.bar.setRange(0, last)
            self.bar.setPageStep(in_view)
            self.bar.setValue(page)
        self.bar.setVisible(last > 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if turn := event.angleDelta().y():
            self.bar.setValue(self.bar.value() + (1 if turn < 0 else -1))
