"""What the program meets on a lab's desktop: small screens, no terminal, and handed-over files."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QApplication, QComboBox, QWidget

from gui.app import console
from gui.state.worker import RUNNING
from gui.window.main_window import SMALLEST_SIZE

from ..helpers import DIGITS, IRIS, ROOT


def python(code, *arguments, **variables):
    call = [sys.executable, "-c", code, *arguments]
    environment = os.environ | variables
    return subprocess.check_output(call, cwd=ROOT, env=environment, timeout=300)


def test_redirected_output_is_utf8_whatever_the_code_page():
    code = "from gui.app.console import *; prepare_streams(); tell('\\u03b413C')"
    assert python(code, PYTHONIOENCODING="cp1252").decode("utf-8").strip() == "δ13C"


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has programs without streams")
def test_the_windowed_program_shows_its_errors_in_a_box(monkeypatch):
    shown = []
    monkeypatch.setattr(console.ctypes.windll.user32, "MessageBoxW", lambda *a: shown.append(a[1]))
    monkeypatch.setattr(sys, "stderr", None)
    console.tell("Qt could not be loaded", failure=True)
    assert shown == ["Qt could not be loaded"]


def test_a_file_handed_over_as_on_macos_is_opened(tmp_path):
    code = """
import os, pathlib, sys
from gui.app.startup import application
app = application()
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from gui.app import running
running.data_folder = lambda: pathlib.Path(sys.argv[2])
running.report_unexpected = lambda *_: os._exit(5)
QTimer.singleShot(0, lambda: app.sendEvent(app, QFileOpenEvent(sys.argv[1])))
titles = lambda: [window.title() for window in app.topLevelWindows()]
timer = QTimer(interval=50, timeout=lambda: "iris.csv" in str(titles()) and app.exit())
timer.start()
running.run_window(None)
print(ascii(titles()))
"""
    assert b"iris.csv" in python(code, IRIS, tmp_path)


def test_the_side_panel_gives_its_room_to_the_plots(iris):
    before = iris.window.tabs.width()
    iris.menu("View", "Side panel")
    assert iris.window.tabs.width() > before + 200
    iris.menu("View", "Side panel")
    assert iris.window.tabs.width() == before


def cut_off(window):
    """The controls that lie outside their parents, or are too narrow for their text."""
    found = []
    for control in window.findChildren(QWidget):
        if (
            not isinstance(control, (QAbstractButton, QComboBox))
            or not control.isVisible()
            or not control.accessibleName()
        ):
            continue
        holder, whole = control.parentWidget(), True
        while holder and not isinstance(holder.parentWidget(), QAbstractScrollArea):
            whole &= holder.rect().contains(QRect(control.mapTo(holder, QPoint()), control.size()))
            holder = None if holder.isWindow() else holder.parentWidget()
        if not whole or (
            control.inherits("QPushButton") and control.width() < control.sizeHint().width() - 8
        ):
            found.append(control.accessibleName())
    return found


@pytest.mark.parametrize("images", [False, True])
def test_every_tab_and_dialog_fits_the_smallest_screen(app, tmp_path, images):
    with np.load(DIGITS) as digits:
        np.savez(few := tmp_path / "few.npz", **{name: digits[name][::50] for name in digits})
    app.window.resize(SMALLEST_SIZE)
    app.settle()
    assert not cut_off(app.window)
    app.drop(few if images else IRIS)
    tabs = app.window.tabs
    for index in filter(tabs.isTabVisible, range(tabs.count())):
        tabs.setCurrentIndex(index)
        app.settle()
        assert app.window.size() == SMALLEST_SIZE and not cut_off(app.window), tabs.tabText(index)
    app.tab("Overview")
    for entry in (("File", "Import options"), ("Export", "Tables"), ("Export", "Figure", "Scores")):
        app.menu(*entry)
        dialog = QApplication.activeModalWidget()
        QTest.qWait(400)  # its preview begins after a pause
        app.wait(lambda: not RUNNING)
        dialog.resize(SMALLEST_SIZE)
        app.settle()
        assert dialog.size().boundedTo(SMALLEST_SIZE) == dialog.size(), entry
        assert not cut_off(dialog), entry
        dialog.reject()
