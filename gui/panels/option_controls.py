"""Widgets and menu entries that derive from a figure's options."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QMenu, QSlider, QSpinBox, QWidgetAction

from engine.data.dataset import picked
from engine.project.project import Analysis

from ..figures.options import Control
from ..state.workspace import Workspace
from ..widgets.controls import (
    choice,
    described,
    holding,
    label,
    number,
    offer,
    row,
    show_choice,
    silently,
    without_shortcuts,
)

Changed = Callable[[Any], object]
MOST_NAMES_KEPT = 1000
Widget = QCheckBox | QComboBox | QSlider | QSpinBox


def widget_for(control: Control, changed: Changed) -> Widget:
    title, tip = control.title, control.tip
    if control.choices is not None:
        return choice(title, tip, {}, changed, 13)
    if control.component:
        return number(title, tip, 1, 1, lambda value: changed(value - 1), "PC")
    if not control.limits:
        box = described(QCheckBox(without_shortcuts(title)), title, tip)
        box.clicked.connect(lambda: changed(box.isChecked()))
        return box
    if control.slider:
        slider = described(QSlider(Qt.Orientation.Horizontal), title, tip)
        slider.setRange(*(round(limit / control.step) for limit in control.limits))
        slider.setMinimumWidth(80)
        slider.valueChanged.connect(lambda steps: changed(round(steps * control.step, 9)))
        return slider
    spin = number(title, tip, int(control.limits[0]), int(control.limits[1]), changed)
    spin.setSingleStep(int(control.step))
    spin.setSuffix(control.suffix)
    return spin


def show_value(widget: Widget, control: Control, value: Any, analysis: Analysis) -> None:
    with silently(widget):
        if isinstance(widget, QComboBox):
            offer(widget, control.choices_for(analysis))
            show_choice(widget, value)
        elif isinstance(widget, QCheckBox):
            widget.setChecked(value)
        elif isinstance(widget, QSlider):
            widget.setValue(round(value / control.step))
        elif control.component:
            widget.setMaximum(analysis.result.count)
            widget.setValue(value + 1)
        else:
            widget.setValue(round(value))


def add_switch(menu: QMenu, text: str, on: bool, action: Callable[[], object]) -> None:
    entry = menu.addAction(without_shortcuts(text[:60]))
    entry.setCheckable(True)
    entry.setChecked(on)
    entry.triggered.connect(lambda: action())


def add_entry(
    menu: QMenu, control: Control, value: Any, analysis: Analysis, changed: Changed
) -> None:
    if control.choices is not None:
        menu.addMenu(inner := QMenu(control.title, menu))
        for other, text in control.choices_for(analysis).items():
            add_switch(inner, text, other == value, partial(changed, other))
    elif control.limits or control.component:
        widget = widget_for(control, changed)
        show_value(widget, control, value, analysis)
        entry = QWidgetAction(menu)
        entry.setDefaultWidget(holding(row(label(control.title), None, widget, margins=[12, 2])))
        menu.addAction(entry)
    else:
        add_switch(menu, control.title, value, partial(changed, not value))
        menu.actions()[-1].setToolTip(control.tip)


def add_selection_switch(
    menu: QMenu, control: Control, value: tuple[str, ...], workspace: Workspace, changed: Changed
) -> None:
    """Switching it on keeps the names of what is selected now."""
    result, selected = workspace.current.result, workspace.selection[control.selection].nonzero()[0]
    names = result.dataset.sample_names if control.selection == "samples" else result.variable_names
    kept = () if value else tuple(picked(names, selected[:MOST_NAMES_KEPT]))
    add_switch(menu, control.title, bool(value), partial(changed, kept))
    menu.actions()[-1].setEnabled(bool(value or kept))


def empty(menu: QMenu) -> None:
    for inner in menu.findChildren(QMenu):
        inner.deleteLater()
    menu.clear()
