"""Running the window: the log, unexpected errors, the garbage collector and a clean exit."""

import gc
import importlib
import logging
import os
import sys
from contextlib import suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from engine import __version__
from engine.base.threads import start

from ..commands.recovery import Recovery
from ..state.places import data_folder, log_file
from ..state.worker import stop_all
from ..window.main_window import MainWindow
from .application import Application

FIRST_PAINT = 100  # milliseconds, in which the start page reaches the screen


def run_window(path: Path | None) -> int:
    prepare_process()
    window = MainWindow()
    window.show_on_screen()
    if isinstance(app := QApplication.instance(), Application):
        app.file_opened.connect(window.files.open)
    recovery = Recovery(window.files, data_folder() / "recovery")

    def begin() -> None:
        if not recovery.offer() and path:
            window.files.open(path)
        QTimer.singleShot(0 if path else FIRST_PAINT, window, get_ready)

    def get_ready() -> None:
        """While the file is being read, or the user is choosing one."""
        window.tabs.page()
        if not path:
            start(partial(importlib.import_module, "engine.readers.formats.delimited"))

    QTimer.singleShot(0, window, begin)
    code = QApplication.exec()
    ended = stop_all(2)
    # A logout also ends the program, but without the question about unsaved work.
    if window.closed_cleanly or not window.workspace.unsaved:
        recovery.close()
    if not ended:
        logging.shutdown()
        os._exit(code)  # a thread is inside LAPACK, and cannot be interrupted
    return code


def prepare_process() -> None:
    with suppress(OSError):  # a read-only home is no reason not to run
        log_file().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(
            log_file(), maxBytes=10**6, backupCount=1, encoding="utf-8", delay=True
        )
        logging.basicConfig(handlers=[handler], format=f"%(asctime)s {__version__} %(message)s")
    sys.excepthook = report_unexpected
    prepare_threads()
    collector = QTimer(QApplication.instance(), interval=1000)
    collector.timeout.connect(collect_garbage)
    collector.start()


def prepare_threads() -> None:
    # The GUI thread gets the GIL back quickly from a busy worker. Windows waits in whole
    # milliseconds, and would spin on less.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0005)
    # NumPy's BLAS is loaded, and follows `threads.blas`. SciPy's may load in the middle of a job.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Left to itself the collector may run on a worker, and destroy Qt objects there.
    gc.disable()
    gc.freeze()


def collect_garbage() -> None:
    young, middle, old = gc.get_count()
    if young > 700:
        gc.collect(2 if old > 10 else 1 if middle > 10 else 0)


def report_unexpected(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    logging.error("Unexpected error", exc_info=(kind, error, trace))
    if isinstance(QApplication.activeModalWidget(), QMessageBox):
        return  # one dialog is enough; the log has them all
    text = (
        f"Something went wrong inside Screeline ({kind.__name__}: {str(error)[:300]}).\n\n"
        f"Your files have not been changed. The details are in {log_file()}"
    )
    window = next(
        (w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow) and w.isVisible()),
        None,
    )
    box = QMessageBox(QMessageBox.Icon.Critical, "Unexpected error", text, parent=window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open() if window else box.exec()
