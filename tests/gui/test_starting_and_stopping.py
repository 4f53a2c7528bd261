"""What keeps the window quick to appear, and quick to move on."""

import subprocess
import sys
import threading

from engine.base.errors import DataError
from gui.state.worker import Worker

from ..helpers import ROOT


def test_the_start_page_does_without_the_slow_libraries():
    code = """
import sys, main
main.application(headless=True)
from gui.app.running import MainWindow
window = MainWindow()
print(*{"pyqtgraph", "polars", "scipy"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).split() == []


def test_what_a_stopped_job_left_unfinished_ends_on_its_own_thread(app):
    ended_on, errors = [], []

    def pool():
        try:
            yield
        finally:
            ended_on.append(threading.current_thread())

    def work(progress):
        outcomes = pool()
        next(outcomes)
        raise DataError("Stopped.")

    Worker(app.window).submit(work, print, errors.append)
    app.wait(lambda: errors)
    assert ended_on and ended_on[0] is not threading.main_thread()
