"""Unsaved work outlasts fits, other windows, bad files and crashes."""

import os
import shutil
import subprocess
import sys
import threading

import numpy as np
import pytest
from PIL import Image

from engine import DataError
from engine.project import editing, recovery
from engine.project.file import open_project
from gui.commands.recovery import Recovery
from gui.dialogs.asking import Answer

from ..helpers import DIGITS, IRIS, ROOT, WINE, low_rank
from .driver import Driver


@pytest.fixture
def gate(monkeypatch):
    """While it is cleared, fits wait."""
    gate, analyse = threading.Event(), editing.analyse
    gate.set()
    monkeypatch.setattr(editing, "analyse", lambda *given: gate.wait(120) and analyse(*given))
    yield gate
    gate.set()


@pytest.fixture
def saved(iris, user, tmp_path):
    user.paths.append(path := tmp_path / "work.screeline")
    iris.menu("File", "Save project")
    return path


def test_a_save_during_a_fit_stores_the_new_settings(iris, saved, gate):
    gate.clear()
    iris.press("Centre only", wait=False)
    iris.menu("File", "Save project", wait=False)
    assert iris.window.isWindowModified()
    gate.set()
    iris.settle()
    assert open_project(saved).result.scale == "none" and not iris.window.isWindowModified()


def test_quitting_during_a_fit_asks_and_stores_the_new_settings(iris, user, saved, gate):
    gate.clear()
    iris.press("Centre only", wait=False)
    user.answer = Answer.Save
    iris.menu("File", "Quit", wait=False)
    assert iris.window.isVisible() and len(user.questions) == 1
    gate.set()
    iris.wait(lambda: not iris.window.isVisible())
    assert open_project(saved).result.scale == "none"


def test_a_fit_that_fails_stops_the_quitting(iris, user, saved, monkeypatch):
    def refuse(*_):
        raise DataError("It cannot be done.")

    monkeypatch.setattr(editing, "analyse", refuse)
    iris.press("Centre only", wait=False)
    user.answer = Answer.Save
    iris.menu("File", "Quit")
    assert iris.window.isVisible() and "It cannot be done." in iris.text()
    assert "Not saved" in iris.window.status.currentMessage()


def test_a_second_window_asks_before_replacing_the_first_ones_save(iris, user, saved):
    second = Driver()
    second.drop(saved)
    for k in (3, 4):  # its own saves are no reason to ask
        iris.workspace.keep(k)
        iris.menu("File", "Save project")
    assert not user.questions
    second.workspace.keep(1)
    for answer, k in ((Answer.No, 4), (Answer.Yes, 1)):
        user.answer = answer
        second.menu("File", "Save project")
        assert "another window" in user.questions.pop() and open_project(saved).k == k
        assert second.window.isWindowModified() == (answer == Answer.No)
    second.close()


def test_the_question_comes_only_once_the_new_file_is_readable(iris, user, tmp_path):
    iris.workspace.keep(3)
    for index, size in enumerate([(8, 6), (8, 6), (6, 8)]):
        Image.new("L", size, 40 * index).save(tmp_path / f"{index}.png")
    iris.drop(tmp_path)
    assert not user.questions
    user.answer = Answer.Cancel
    iris.press("Resize them")
    assert len(user.questions) == 1 and (iris.analysis.dataset.name, iris.analysis.k) == (
        "iris.csv",
        3,
    )


def test_a_bad_file_does_not_stop_the_fit(iris, gate, tmp_path):
    gate.clear()
    iris.press("Centre only", wait=False)
    iris.drop(tmp_path / "absent.csv", wait=False)
    iris.wait(iris.window.banner.isVisible)
    gate.set()
    iris.settle()
    assert iris.analysis.result.scale == "none"


def test_a_project_that_is_saved_on_the_way_opens_as_saved(iris, user, saved):
    iris.workspace.keep(4)
    user.answer = Answer.Save
    iris.drop(saved)
    assert iris.analysis.k == 4 and not iris.workspace.history.count()


def test_files_from_two_drives_give_a_message(app, monkeypatch):
    def two_drives(_):
        raise ValueError("Paths don't have the same drive")

    monkeypatch.setattr(os.path, "commonpath", two_drives)
    app.drop(IRIS, WINE, DIGITS)
    assert "different drives" in app.text()


def test_eigen_images_replace_those_of_the_last_model(app, user, tmp_path):
    app.drop(DIGITS)
    user.answer = Answer.Yes
    for k, selected in ((12, 120), (2, 1)):
        app.workspace.keep(k)
        app.workspace.select("samples", np.arange(selected))
        user.paths.append(tmp_path)
        app.menu("Export", "Eigen-images")
        assert len(list(tmp_path.glob("*/*.tif"))) == 1 + k + selected


def keeping(app, home):
    keeper = Recovery(app.window.files, home)
    keeper.timer.setInterval(0)
    return keeper


def copied(app, keeper):
    app.settle()
    app.wait(lambda: not keeper.timer.isActive() and not keeper.worker.busy)
    return sorted(keeper.home.glob("*/*.screeline"))


def test_the_data_are_copied_once_and_only_while_work_is_unsaved(app, user, tmp_path):
    keeper = keeping(app, tmp_path / "recovery")
    app.drop(IRIS)
    assert not copied(app, keeper)
    app.workspace.keep(3)
    first = copied(app, keeper)
    app.press("Centre only")
    assert len(first) == 1 and copied(app, keeper) == first
    assert not keeping(app, keeper.home).offer() and not user.questions  # its window is alive
    user.paths.append(tmp_path / "work.screeline")
    app.menu("File", "Save project")
    assert not copied(app, keeper) and not list(keeper.home.iterdir())


def test_large_data_are_referred_to(app, tmp_path, monkeypatch):
    monkeypatch.setattr(recovery, "LARGEST_COPIED", 1e5)
    np.save(source := tmp_path / "large.npy", low_rank(2000, 200))
    keeper = keeping(app, tmp_path / "recovery")
    app.drop(source)
    app.workspace.keep(7)
    (copy,) = copied(app, keeper)
    assert copy.stat().st_size < source.stat().st_size / 5
    assert recovery.open_copy(copy.parent, lambda *_: None).k == 7


PROGRAM = """
import os, pathlib, sys
from gui.app.startup import application
app = application()
from PySide6.QtCore import QSettings, QTimer
from gui.app import running
from gui.dialogs import asking
home, ending = pathlib.Path(sys.argv[1]), sys.argv[2]
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
running.data_folder = lambda: home
running.report_unexpected = lambda *_: os._exit(5)
asking.ask = lambda *_: asking.Answer.Discard

def step():
    window = next(w for w in app.topLevelWidgets() if isinstance(w, running.MainWindow))
    if list(home.glob("recovery/*/choices.json")):
        {"kill": lambda: os._exit(9), "logout": app.exit, "close": window.close}[ending]()
    elif window.workspace.analysis and not window.workspace.unsaved:
        window.workspace.keep(3)

timer = QTimer(interval=50, timeout=step)
timer.start()
sys.exit(running.run_window(pathlib.Path(sys.argv[3])))
"""


@pytest.mark.parametrize("ending", ["kill", "logout", "close"])
def test_the_next_start_offers_what_a_real_process_left(app, user, tmp_path, ending):
    source = shutil.copy(IRIS, tmp_path)
    call = [sys.executable, "-c", PROGRAM, tmp_path, ending, source]
    assert subprocess.run(call, cwd=ROOT, timeout=300).returncode == (9 if ending == "kill" else 0)
    (tmp_path / "iris.csv").unlink()
    keeper = keeping(app, tmp_path / "recovery")
    if ending == "close":
        assert not list(keeper.home.iterdir())
        return
    user.answer = Answer.Cancel
    assert not keeper.offer() and "iris.csv" in user.questions[0]
    user.answer = Answer.Open
    assert keeper.offer() and len(copied(app, keeper)) == 1
    assert app.analysis.k == 3 and app.window.isWindowModified()
    keeper.close()
    assert not list(keeper.home.iterdir())
