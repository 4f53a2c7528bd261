"""Works the real window with the mouse and keyboard, for tests, benchmarks and screenshots."""

import time
from dataclasses import fields, is_dataclass

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMenu, QWidget

from gui.figures.scene import Scene
from gui.plotting.marks import Points
from gui.state.worker import RUNNING
from gui.window.main_window import MainWindow

LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
PLAIN, SHIFT, CTRL = (
    getattr(Qt.KeyboardModifier, f"{key}Modifier") for key in ("No", "Shift", "Control")
)


def contents(value):
    if is_dataclass(value):
        return {field.name: contents(getattr(value, field.name)) for field in fields(value)}
    return [*map(contents, value)] if isinstance(value, list | tuple) else value


class Driver:
    def __init__(self, size=(1366, 730)):
        self.window = MainWindow()
        self.window.resize(*size)
        self.window.show()
        self.workspace = self.window.workspace

    @property
    def analysis(self):
        return self.workspace.current

    def wait(self, until, seconds=120):
        deadline = time.monotonic() + seconds
        while not until():
            assert time.monotonic() < deadline, "waited in vain"
            QApplication.processEvents()
            time.sleep(0.001)

    def settle(self):
        def idle():
            return all(job.quiet for job in RUNNING.values())

        calm = 0
        while calm < 3:  # a delivery can start more work, and so can painting
            QApplication.processEvents()
            calm = calm + 1 if idle() else 0
            self.wait(idle)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def drop(self, *paths, wait=True):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(QPointF(99, 99), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
            QApplication.sendEvent(self.window, event)
        self.settle() if wait else QApplication.processEvents()

    def tabs(self):
        tabs = self.window.tabs
        return [tabs.tabText(i) for i in range(tabs.count()) if tabs.isTabVisible(i)]

    def tab(self, name):
        bar = self.window.tabs.tabBar()
        index = next(i for i in range(bar.count()) if bar.tabText(i) == name)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
        self.settle()

    def panel(self, title):
        return next(panel for panel in self.window.tabs.panels if panel.title == title)

    def chart(self, title, index=0):
        return self.panel(title).canvas.figure.charts[index]

    def points(self, title):
        return next(
            m for m in self.chart(title).marks if isinstance(m, Points) and m.of == "samples"
        )

    def control(self, name, inside=None, kind=QWidget):
        found = [
            w
            for w in (inside or self.window).findChildren(kind)
            if w.accessibleName() == name and w.isVisible()
        ]
        assert found, f"no control called {name}"
        return found[0]

    def press(self, name, inside=None, wait=True):
        button = self.control(name, inside, QAbstractButton)
        QTest.mouseClick(button, LEFT, pos=QPointF(8, button.height() / 2).toPoint())
        if wait:
            self.settle()

    def type(self, name, text, inside=None, enter=True):
        control = self.control(name, inside)
        QTest.keyClick(control, Qt.Key.Key_A, CTRL)
        QTest.keyClicks(control, text)
        QTest.keyClick(control, Qt.Key.Key_Return if enter else Qt.Key.Key_Tab)
        self.settle()

    def choose(self, name, text, inside=None):
        box = self.control(name, inside)
        box.showPopup()
        box.view().setCurrentIndex(
            box.model().index(box.findText(text, Qt.MatchFlag.MatchStartsWith), 0)
        )
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()

    def menu(self, *path, wait=True):
        holder = self.window.menuBar() if isinstance(path[0], str) else path[0]
        for text in (step for step in path if isinstance(step, str)):
            if isinstance(holder, QMenu):
                holder.aboutToShow.emit()
            action = next(a for a in holder.actions() if a.text().replace("&", "").startswith(text))
            holder = next(
                (m for m in self.window.findChildren(QMenu) if m.menuAction() is action), action
            )
        assert isinstance(holder, QAction) and holder.isEnabled()
        holder.trigger()
        if wait:
            self.settle()

    def pixel(self, title, x, y, chart=0):
        canvas = self.panel(title).canvas
        place = canvas.shown[chart].box.mapViewToScene(QPointF(float(x), float(y)))
        return canvas.viewportTransform().map(place)

    def labels(self, title, chart=0):
        for _ in range(2):  # labels are placed after the first painting
            self.settle()
            self.panel(title).canvas.grab()
        return self.panel(title).canvas.shown[chart].painted.labels

    def assert_fresh(self, panel):
        """What the panel shows is what a new build of its figure gives."""
        fresh = panel.kind.draw(Scene.around(self.analysis, panel.glancing()))
        np.testing.assert_equal(contents(panel.canvas.figure), contents(fresh), panel.title)

    def hotspot(self, title, action):
        self.panel(title).canvas.grab()
        for plot in self.panel(title).canvas.shown:
            for box, own in plot.painted.hotspots:
                if own == action:
                    return (
                        self.panel(title).canvas.viewportTransform().map(box.center() + plot.pos())
                    )
        raise AssertionError(f"nothing to click for {action}")

    def mouse(self, title, kind, place, held, keys=PLAIN):
        port = self.panel(title).canvas.viewport()
        button = NO_BUTTON if kind == QEvent.Type.MouseMove else LEFT
        QApplication.sendEvent(
            port, QMouseEvent(kind, place, port.mapToGlobal(place), button, held, keys)
        )

    def hover(self, title, place):
        self.mouse(title, QEvent.Type.MouseMove, place, NO_BUTTON)

    def drag(self, title, *places, keys=PLAIN, wait=True):
        """With one place, a click."""
        self.hover(title, places[0])
        self.mouse(title, QEvent.Type.MouseButtonPress, places[0], LEFT, keys)
        for place in places[1:]:
            self.mouse(title, QEvent.Type.MouseMove, place, LEFT, keys)
        self.mouse(title, QEvent.Type.MouseButtonRelease, places[-1], NO_BUTTON, keys)
        if wait:
            self.settle()

    def selected(self, of="samples"):
        return self.workspace.selection[of].nonzero()[0].tolist()

    def text(self):
        return " ".join(
            label.text() for label in self.window.findChildren(QLabel) if label.isVisible()
        )

    def close(self):
        self.workspace.saved = self.workspace.analysis and self.analysis.project
        self.window.close()
        self.wait(lambda: not RUNNING)
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
