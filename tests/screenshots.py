"""Makes the manual's pictures. Usage: python -m tests.screenshots"""

import tempfile

from PySide6.QtCore import QSettings

from gui.app.startup import application

from .helpers import ROOT

if __name__ == "__main__":
    application(headless=True)
    from .gui.driver import Driver

    with tempfile.TemporaryDirectory() as settings:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        app, folder = Driver(), ROOT / "docs" / "images"
        app.press("Digits")
        app.wait(lambda: app.panel("Scree").rules)
        app.settle()
        app.window.grab().save(str(folder / "overview.png"))
        app.menu("File", "Open sample", "Wine")
        app.tab("Variables")
        app.window.grab().save(str(folder / "variables.png"))
        app.close()
