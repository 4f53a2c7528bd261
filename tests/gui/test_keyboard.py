"""What the mouse can do, the keys can too."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QSlider,
    QTableView,
    QWidget,
)

from gui.figures.look import Look
from gui.plotting.canvas import Canvas
from gui.plotting.marks import Figure, Heatmap, Points

from ..helpers import WINE
from .driver import CTRL

Key = Qt.Key
CONTROLS = (QAbstractButton, QComboBox, QAbstractSpinBox, QSlider, QLineEdit)
# In release 1.0, with Iris.
MOST_CONTROLS = {
    "Overview": 30, "Explore": 25, "Variables": 26, "Outliers": 19, "Accuracy": 18, "Steps": 22,
    "Data": 15,
}  # fmt: skip


def on_show(app, kinds):
    return {
        widget
        for widget in app.window.findChildren(QWidget)
        if widget.isVisible()
        and isinstance(widget, kinds)
        and not isinstance(widget.parent(), QComboBox | QAbstractSpinBox | QTableView)
    }


def activate(app):
    app.window.activateWindow()
    app.wait(app.window.isActiveWindow)


def press(app, *keys):
    for key in keys:
        QTest.keyClick(QApplication.focusWidget(), key)
        app.settle()


def tab_to(app, widget):
    activate(app)
    for _ in range(200):
        if QApplication.focusWidget() is widget:
            return
        QTest.keyClick(QApplication.focusWidget() or app.window, Key.Key_Tab)
    raise AssertionError(f"Tab does not reach {widget.accessibleName()}")


def test_iris_shows_no_more_controls_than_it_ever_did(iris):
    assert iris.tabs() == list(MOST_CONTROLS)
    for name, most in MOST_CONTROLS.items():
        iris.tab(name)
        assert len(on_show(iris, CONTROLS)) <= most, name


def test_tab_reaches_every_control_and_figure(app):
    app.drop(WINE)
    for name in app.tabs():
        app.tab(name)
        for widget in on_show(app, (*CONTROLS, Canvas, QTableView)):
            # In a group of which one is chosen, Tab goes to that one and the arrows to the rest.
            is_alternative = isinstance(widget, QAbstractButton) and widget.group()
            if widget.isEnabled() and not is_alternative:
                tab_to(app, widget)


def test_ctrl_and_a_digit_count_the_tabs_on_show(app):
    app.drop(WINE)
    activate(app)
    for number, name in enumerate(app.tabs(), 1):
        QTest.keyClick(app.window, str(number), CTRL)
        assert app.window.tabs.tabText(app.window.tabs.currentIndex()) == name
    assert name == "Rotation"


def test_the_arrow_keys_move_the_probe(iris):
    iris.tab("Explore")
    tab_to(iris, iris.panel("Probe").canvas)
    press(iris, *[Key.Key_Right] * 4, Key.Key_Down, Key.Key_Down)
    probe = [mark for mark in iris.chart("Probe").marks if isinstance(mark, Points)][-1]
    # One standard deviation of PC1 and half of one of PC2, by R's prcomp.
    assert [probe.x[0], probe.y[0]] == pytest.approx([1.7083611, -0.9560494 / 2])
    iris.menu("Edit", "Undo probe")
    assert "PC1 = 0, PC2 = 0" in iris.panel("Probe").caption.text()


def test_the_confusion_matrix_follows_the_order_of_the_groups_and_the_keys(iris):
    def counts():
        cells = next(m for m in iris.chart("Confusion").marks if isinstance(m, Heatmap))
        return np.array([[int(text or 0) for text in row] for row in cells.texts])

    iris.tab("Accuracy")
    usual = counts()
    iris.panel("Confusion").choose("order", Look, group_order=("virginica", "setosa"))
    iris.settle()
    assert [*iris.chart("Confusion").y.ticks.values()] == ["virginica", "setosa", "versicolor"]
    np.testing.assert_array_equal(counts(), usual[np.ix_([2, 0, 1], [2, 0, 1])])
    tab_to(iris, iris.panel("Confusion").canvas)
    press(iris, Key.Key_Right)
    assert len(iris.selected()) == usual[2, 2] and min(iris.selected()) >= 100
    press(iris, Key.Key_Right, Key.Key_Down)
    assert iris.selected() == list(range(50))


def test_groups_are_hidden_from_the_menu(iris):
    iris.menu(iris.panel("Scores").menu, "Groups shown", "setosa")
    assert iris.points("Scores").ids.tolist() == list(range(50, 150))


def test_enter_sorts_a_table(iris):
    iris.tab("Data")
    table = iris.panel("Data").table
    tab_to(iris, table)
    press(iris, Key.Key_Right, Key.Key_Right, Key.Key_Return)
    assert table.rows.listing.heading(2).startswith("PC1")
    assert table.rows.listing.ids[0] == 22  # the lowest on PC1
    press(iris, Key.Key_Return)
    assert table.rows.listing.ids[0] == 118


def test_a_remote_control_turns_the_pages_of_the_lesson(iris):
    iris.tab("Steps")
    tab_to(iris, iris.control("Next"))
    press(iris, Key.Key_PageDown, Key.Key_PageDown, Key.Key_PageUp)
    assert iris.control("Step").currentIndex() == 1


def test_the_keys_zoom_every_chart_of_a_figure(iris):
    canvas, chart = iris.panel("Scores").canvas, iris.chart("Scores")
    canvas.show_figure(Figure([[chart, chart]]), canvas.theme)
    before = np.array([plot.box.viewRect().width() for plot in canvas.shown])
    QTest.keyClick(canvas, Key.Key_Plus)
    after = [plot.box.viewRect().width() for plot in canvas.shown]
    assert len(after) == 2 and after == pytest.approx(0.8 * before, rel=0.01)
