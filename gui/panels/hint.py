"""The name, and the picture if there is one, of what the mouse is over."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from engine import Result
from engine.project.project import Analysis

from ..figures.parts import picture
from ..figures.reconstruction import sample_title
from ..plotting.frame import image_of
from ..widgets.controls import column, label


def thumbnail(result: Result, position: int, side: int, density: float) -> QPixmap:
    image = image_of(picture(result, result.original([position])[0], 2 * side))
    pixels = round(side * density)
    made = QPixmap.fromImage(image.scaled(pixels, pixels, Qt.AspectRatioMode.KeepAspectRatio))
    made.setDevicePixelRatio(density)
    return made


class Hint(QFrame):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("hint")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.picture, self.text = label(), label()
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(layout := column(self.picture, self.text, gap=4, margins=[8, 6]))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)


def show_hint(
    window: QWidget, analysis: Analysis | None, kind: str, index: int, place: QPoint
) -> None:
    hint = window.findChild(Hint, options=Qt.FindChildOption.FindDirectChildrenOnly) or Hint(window)
    if not analysis or not kind:
        hint.hide()
        return
    result = analysis.new if kind == "new" and analysis.new else analysis.result
    pictured = kind != "variables" and bool(result.dataset.image_shape)
    if kind == "variables":
        hint.text.setText(result.dataset.worded([result.variable_names[index]])[0][:120])
    else:
        hint.text.setText(sample_title(result, result.position_of(index)))
    if pictured:
        hint.picture.setPixmap(
            thumbnail(result, result.position_of(index), 84, window.devicePixelRatioF())
        )
    hint.picture.setVisible(pictured)
    hint.adjustSize()
    at = window.mapFromGlobal(place)
    left = (
        at.x() + 14 if at.x() + 14 + hint.width() < window.width() else at.x() - 14 - hint.width()
    )
    hint.move(left, min(at.y() + 14, window.height() - hint.height()))
    hint.show()
    hint.raise_()
