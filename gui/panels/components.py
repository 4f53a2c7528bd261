"""The gallery of components."""

import math
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from engine.project.project import Analysis

from ..figures.components import components
from ..figures.parts import MOST_BARS, is_curve
from ..state.workspace import Workspace
from ..widgets.controls import described, silently
from .figure_panel import FigurePanel
from .panel import Work


class ComponentsPanel(FigurePanel):
    title = "Components"
    tip = (
        "The eigenvectors: red is positive and blue negative. Scroll for more; faded ones are "
        "not kept."
    )
    follows = ("k",)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.bar = described(QScrollBar(), "Scroll through the components")
        self.bar.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.bar.valueChanged.connect(self.refresh)
        self.middle.addWidget(self.bar)
        self._grid = (1, 3)
        self._values: object = None

    def sync(self, analysis: Analysis) -> None:
        shape, count = analysis.dataset.image_shape, analysis.result.count
        self._grid = (
            1,
            3 if is_curve(analysis.result) or len(analysis.result.columns) <= MOST_BARS else 2,
        )
        if shape:
            width, height = max(self.width() - 32, 1), max(self.height() - 44, 1)
            rows = max(round(height / (105 if height < 400 else 150)), 1)
            columns = int(width / max((height / rows - 18) * shape[1] / shape[0] + 6, 76))
            self._grid, count = (max(columns, 1), rows), count + 1
        with silently(self.bar):
            self.bar.setRange(0, max(math.ceil(count / self._grid[0]) - self._grid[1], 0))
            self.bar.setPageStep(self._grid[1])
            if self._values is not analysis.dataset.values:
                self._values = analysis.dataset.values
                self.bar.setValue(0)
        self.bar.setVisible(self.bar.maximum() > 0)

    def choices(self) -> tuple[Any, ...]:
        return self.bar.value(), self._grid

    def work(self, analysis: Analysis) -> Work:
        return partial(
            components, analysis, first=self.bar.value() * self._grid[0], grid=self._grid
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if turn := event.angleDelta().y():
            self.bar.setValue(self.bar.value() + (1 if turn < 0 else -1))
