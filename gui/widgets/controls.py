"""Small widgets in the house style. Every control gets a tooltip and an accessible name."""

import html
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ..state.places import RESOURCES

W = TypeVar("W", bound=QWidget)
Part = QWidget | QLayout | int | None  # a number is a gap, and None takes up the slack


class _Choice(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the sidebar must not change the analysis


class _Number(QSpinBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        super().wheelEvent(event) if self.hasFocus() else event.ignore()


def as_tooltip(text: str) -> str:
    """Qt reads tooltips as HTML whenever they look like it."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def without_shortcuts(text: str) -> str:
    return text.replace("&", "&&")


def described(widget: W, name: str, tip: str = "") -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(as_tooltip(tip or name))
    return widget


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(RESOURCES / "icons" / f"{name}.svg"))


def label(text: str = "", style: str = "", wraps: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setObjectName(style)
    if wraps:
        made.setWordWrap(True)
        made.setMinimumWidth(40)  # or one long name would widen the window
    return made


def button(text: str, tip: str, action: Callable[[], object], style: str = "") -> QPushButton:
    made = described(QPushButton(without_shortcuts(text)), text, tip)
    made.setObjectName(style)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: action())
    if style == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
        made.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
    return made


def tool(
    picture: str, name: str, action: Callable[[], object] | None = None, tip: str = ""
) -> QToolButton:
    made = described(QToolButton(), name, tip)
    made.setIcon(icon(picture))
    made.setIconSize(QSize(16, 16))
    if action:
        made.clicked.connect(lambda: action())
    return made


def open_under(menu: QMenu, opener: QWidget) -> None:
    menu.popup(opener.mapToGlobal(opener.rect().bottomLeft()))


def choice(
    name: str,
    tip: str,
    options: Mapping[Any, str],
    chosen: Callable[[Any], object] | None = None,
    letters: int = 10,
) -> QComboBox:
    """`chosen` hears only of what the user does."""
    made = described(_Choice(), name, tip)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(letters)
    made.setMaxVisibleItems(16)
    offer(made, options)
    if chosen:
        made.activated.connect(lambda index: chosen(made.itemData(index)))
    return made


def offer(box: QComboBox, options: Mapping[Any, str]) -> None:
    if box.property("options") != (listed := repr(options)):
        box.setProperty("options", listed)
        box.clear()
        for value, text in options.items():
            box.addItem(text[:80], value)


def show_choice(box: QComboBox, value: Any) -> None:
    box.setCurrentIndex(next((i for i in range(box.count()) if box.itemData(i) == value), 0))


def name_picker(name: str, tip: str, typed: Callable[[str], object]) -> QComboBox:
    """A list of likely names, in which any other can be typed."""
    made = choice(name, f"{tip} Any name can be typed.", {}, letters=9)
    made.setEditable(True)
    made.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    made.activated.connect(lambda index: typed(made.itemData(index)))
    if edit := made.lineEdit():
        edit.returnPressed.connect(lambda: made.findText(edit.text()) >= 0 or typed(edit.text()))
    return made


def show_name(picker: QComboBox, name: str) -> None:
    picker.setCurrentIndex(picker.findText(name))
    picker.setEditText(name)
    if edit := picker.lineEdit():
        edit.setCursorPosition(0)


def number(
    name: str,
    tip: str,
    low: int,
    high: int,
    changed: Callable[[int], object] | None = None,
    prefix: str = "",
) -> QSpinBox:
    made = described(_Number(), name, tip)
    made.setRange(low, high)
    made.setPrefix(prefix)
    if prefix == "PC":
        made.setFixedWidth(76)
    made.setKeyboardTracking(False)
    made.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    if changed:
        made.valueChanged.connect(changed)
    return made


@contextmanager
def silently(*widgets: QWidget) -> Iterator[None]:
    """For showing state in controls without their reporting it back as a change."""
    before = [widget.blockSignals(True) for widget in widgets]
    try:
        yield
    finally:
        for widget, blocked in zip(widgets, before):
            widget.blockSignals(blocked)


def _filled(
    layout: QBoxLayout, parts: Sequence[Part], gap: int, margins: Sequence[int]
) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(*(list(margins) * 4)[:4])
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, gap: int = 6, margins: Sequence[int] = (0,)) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, gap, margins)


def column(*parts: Part, gap: int = 6, margins: Sequence[int] = (0,)) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, gap, margins)


def holding(layout: QLayout, widget: QWidget | None = None, style: str = "") -> QWidget:
    widget = widget or QWidget()
    widget.setObjectName(style)
    widget.setLayout(layout)
    return widget


def emptied(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
