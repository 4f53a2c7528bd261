"""Getting Qt going, or saying what is missing. Qt itself would abort without a useful word."""

import atexit
import gc
import os
import re
import sys
import threading
from ctypes import CDLL
from pathlib import Path
from typing import TYPE_CHECKING

from engine.base.errors import DataError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

# Debian's package is named after the library and its version, except for these.
IRREGULAR_PACKAGES = {"libglib-2.0": "libglib2.0-0", "libgthread-2.0": "libglib2.0-0"}
OBJECTS_BETWEEN_COLLECTIONS = 200_000
# About having no screen, the locale, a worker's font cache, and Windows' bitmap fonts.
HARMLESS = "This plugin does not support|Detected locale|QBasicTimer::start|DirectWrite: Create"


def collect_seldom() -> None:
    """Looking for garbage among all that is imported takes a fifth of a start, and of an exit."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def missing_library(error: Exception) -> DataError:
    found = re.search(r"(lib[\w.+-]+?)\.so\.(\d+): cannot open", str(error))
    if not found:
        return DataError(f"Qt could not be loaded: {error}")
    name, version = found.groups()
    package = IRREGULAR_PACKAGES.get(name, f"{name.lower()}{'-' * name[-1].isdigit()}{version}")
    return DataError(
        f"The system library {name}.so.{version} is missing. "
        f"On Debian or Ubuntu, install it with: sudo apt install {package}"
    )


def application(headless: bool = False) -> "QApplication":
    try:
        from PySide6.QtCore import QLibraryInfo, qInstallMessageHandler
        from PySide6.QtGui import QFontDatabase
        from PySide6.QtWidgets import QApplication

        from .application import Application
    except ImportError as error:
        raise missing_library(error) from error
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    if sys.platform == "linux":
        if headless:
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        _check_display(Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)))
    qInstallMessageHandler(_qt_says)
    threading.stack_size(8 * 2**20)  # OpenBLAS overflows the default on macOS
    app = Application(["screeline"])
    app.setApplicationName("Screeline")
    app.setDesktopFileName("screeline")
    for font in (Path(__file__).parents[2] / "fonts").glob("*.ttf"):
        QFontDatabase.addApplicationFont(str(font))  # packaged, for a machine that has none
    return app


def _qt_says(_kind: object, _place: object, message: str) -> None:
    if sys.stderr and not re.match(HARMLESS, message):
        print(message, file=sys.stderr)


def _check_display(plugins: Path) -> None:
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if not platform and not os.environ.get("DISPLAY") and not os.environ.get("WAYLAND_DISPLAY"):
        raise DataError(
            "There is no display for the window. Without one, use: screeline run --help"
        )
    if platform == "xcb" or (not platform and not os.environ.get("WAYLAND_DISPLAY")):
        try:
            CDLL(str(plugins / "platforms" / "libqxcb.so"))
        except OSError as error:
            raise missing_library(error) from error
