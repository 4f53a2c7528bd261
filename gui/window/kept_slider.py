"""The slider for the number of components kept."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSlider, QStyleOptionSlider

from ..figures.scree import Spacing

HANDLE = 16  # points, as in style.qss
FINE = 10_000  # steps along the groove


class KeptSlider(QSlider):
    """Spaced like the scree plot, so that 3 of 700 is as easy to reach as 300. Its value is k."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(1, 1)

    def _along(self, k: int) -> float:
        return float(Spacing(self.maximum()).place(k)) - 1

    def initStyleOption(self, option: QStyleOptionSlider) -> None:
        super().initStyleOption(option)
        share = self._along(self.value()) / (self._along(self.maximum()) or 1)
        option.minimum, option.maximum = 0, FINE
        option.sliderPosition = option.sliderValue = round(FINE * share)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            share = (event.position().x() - HANDLE / 2) / max(self.width() - HANDLE, 1)
            place = 1 + min(max(share, 0), 1) * self._along(self.maximum())
            self.setValue(round(Spacing(self.maximum()).number(place)))
